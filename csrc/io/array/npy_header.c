#include "io/array/npy_header.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/size.h"

/* What follows `'key':` in the dictionary; "" if the key is not there. */
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static tl_status parse_type(tl_context *ctx, const char *text, tl_variable *variable) {
    const char *flaw = "records";
    if (text[0] != '[') {
        if (strspn(text, "<>|=") != 1 || text[1] == '\0')
            return TL_FAIL(ctx, "the NPY header is damaged: it has no valid 'descr'");
        const char code = text[1];
        variable->type =
            (tl_sample_type){.kind = code == 'f'   ? TL_FLOATING
                                     : code == 'i' ? TL_SIGNED
                                                   : TL_UNSIGNED,
                             .size = tl_size_min(strtoul(text + 2, NULL, 10), UINT8_MAX),
                             .big_endian = text[0] == '>'};
        if (strchr("fiub", code) && tl_sample_is_known(variable->type))
            return TL_OK;
        flaw = code == 'c'          ? "complex"
               : code == 'O'        ? "Python objects"
               : strchr("SU", code) ? "text"
                                    : "another type";
    }
    snprintf(variable->flaw, sizeof variable->flaw, "%s", flaw);
    return TL_OK;
}

static tl_status parse_shape(tl_context *ctx, const char *text, tl_shape *shape) {
    if (*text++ != '(')
        return TL_FAIL(ctx, "the NPY header is damaged: it has no 'shape'");
    for (text += strspn(text, " "); *text != ')'; text += strspn(text, "L, ")) {
        if (*text < '0' || *text > '9')
            return TL_FAIL(ctx, "the NPY header is damaged: its 'shape' is not whole numbers");
        if (shape->rank == TL_MAX_RANK)
            return TL_FAIL(ctx, "the array has more than %d axes", TL_MAX_RANK);
        char *end;
        shape->extent[shape->rank++] = strtoull(text, &end, 10);
        text = end;
    }
    if (shape->rank == 0)
        *shape = TL_SHAPE(1);
    return TL_OK;
}

tl_status tl_npy_read_header(tl_context *ctx, const tl_file *file, tl_variable *variable,
                             size_t *start) {
    const int version = file->head[6];
    if (version < 1 || version > 3)
        return TL_FAIL(ctx, "expected NPY version 1 to 3, got %d", version);
    const size_t first = version == 1 ? 10 : 12, size = tl_unpack(file->head + 8, first - 8, false);
    *start = first + size;
    if (*start > TL_NPY_MOST_HEADER_BYTES)
        return TL_FAIL(ctx, "the NPY header is damaged: it claims %zu bytes", size);
    TL_SCRATCH(ctx, char, header, size + 1);
    TL_TRY(tl_file_read(ctx, file, first, size, header));
    header[size] = '\0';
    TL_TRY(parse_type(ctx, value_of(header, "descr"), variable));
    const char *order = value_of(header, "fortran_order");
    variable->column_major = strncmp(order, "True", 4) == 0;
    if (!variable->column_major && strncmp(order, "False", 5) != 0)
        return TL_FAIL(ctx, "the NPY header is damaged: it has no 'fortran_order'");
    return parse_shape(ctx, value_of(header, "shape"), &variable->shape);
}
