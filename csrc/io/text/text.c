/* Tables of numbers in text, one frame a file or many; docs/exports.md has the rules. This file
 * groups rows into frames. io/text/layout.c finds the table's form, and io/text/rows.c the rows. */
#include <fenv.h>
#include <math.h>
#include <string.h>

#include "base/size.h"
#include "io/formats.h"
#include "io/list.h"
#include "io/text/decimal.h"

/* Rows with nothing between them. */
typedef struct {
    size_t rows, line;
    bool headed;
} block;

typedef struct {
    block *items;
    size_t count;
    size_t headed; /* how many follow a heading; the first always counts */
    size_t even;   /* how many from the first on are of one height, of over 2 rows */
    bool torn;     /* the file ends within a row, which is left out */
} block_list;

/* A line too short for its values is refused here, before any room is made for them. */
static tl_status check_suspect_row(tl_context *ctx, const tl_rows *rows, block_list *blocks) {
    const tl_line line = rows->line;
    if (!line.unfinished && (size_t)(line.end - line.text) + 1 >= rows->layout->cols)
        return TL_OK;
    TL_SCRATCH(ctx, double, values, rows->layout->cols);
    const tl_status status = tl_rows_parse(ctx, rows, values);
    blocks->torn = status != TL_OK && line.unfinished && blocks->count > 1;
    return blocks->torn ? TL_OK : status;
}

/* Whether the frames that are wanted have ended, and two more to be sure of their height. */
static bool seen_enough(const block_list *blocks, bool by_headings, size_t frame_limit) {
    return (by_headings ? blocks->headed : blocks->even) >= tl_size_add(frame_limit, 2);
}

/* Walks on from the first row. On the way it settles the layout's decimal mark. */
static tl_status find_blocks(tl_context *ctx, tl_rows *rows, size_t frame_limit,
                             tl_text_layout *layout, block_list *blocks) {
    tl_list list = {0};
    tl_decimal_doubt doubt = {0};
    bool in_doubt = false;
    while (rows->line.text && !(in_doubt && doubt.rows == TL_SAMPLE_ROWS)) {
        const bool headed = rows->before == TL_BREAK_HEADING ||
                            (layout->height && (rows->count - 1) % layout->height == 0);
        if (headed || rows->before == TL_BREAK_EMPTY || !blocks->items) {
            const block *items = blocks->items, next = {0, rows->line.number, headed};
            blocks->even += items && blocks->even + 1 == blocks->count && items->rows > 2 &&
                            items[blocks->even].rows == items->rows;
            const bool by_headings = blocks->headed > 1 || layout->height;
            if (!in_doubt && headed == by_headings && seen_enough(blocks, headed, frame_limit))
                break;
            TL_TRY(tl_list_append(ctx, &list, &next, sizeof next));
            *blocks =
                (block_list){list.items, list.count, blocks->headed + headed, blocks->even, false};
        }
        if (!layout->notation.decimal)
            tl_decimal_weigh(rows, &doubt, &layout->notation);
        in_doubt = doubt.mark && !layout->notation.decimal;
        TL_TRY(check_suspect_row(ctx, rows, blocks));
        blocks->items[blocks->count - 1].rows += !blocks->torn;
        TL_TRY(tl_rows_next(ctx, rows));
    }
    if (!blocks->items)
        return TL_FAIL(ctx, "expected a table of numbers, got only headings");
    if (!in_doubt)
        return TL_OK;
    return TL_FAIL(ctx,
                   "line %zu: in numbers like 1%c234 the mark may be a decimal one or group "
                   "thousands; give decimal = \"%c\", or \"%c\" for thousands",
                   doubt.line, doubt.mark, doubt.mark, doubt.mark == '.' ? ',' : '.');
}

/* Empty lines part frames if the height of the blocks between them recurs. Otherwise they are
 * strays within one frame, and the result is 0. */
static size_t recurring_height(const block_list *blocks) {
    size_t tallest = 0, as_tall = 0, twins = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        const size_t rows = blocks->items[i].rows;
        as_tall = rows > tallest ? 1 : as_tall + (rows == tallest);
        tallest = tl_size_max(tallest, rows);
        twins = i > 0 && rows > 2 && rows == blocks->items[i - 1].rows ? rows : twins;
    }
    return as_tall > 1 && tallest > 1 && tallest * as_tall > 4 ? tallest : twins;
}

/* One empty line fits one frame with a stray line, and also two frames if the second is no taller.
 * Among a series of files the others will tell if a frame is cut short. */
static tl_status find_height(tl_context *ctx, const block_list *blocks, bool alone,
                             tl_description *description, size_t *height) {
    const block *items = blocks->items;
    const bool by_empty_lines = blocks->headed == 1 && blocks->count > 1;
    const size_t upper = items[0].rows, lower = blocks->count == 2 ? items[1].rows : 0;
    if (by_empty_lines && upper > 2 && (lower == upper || (alone && lower && lower < upper)))
        return TL_FAIL(ctx,
                       "line %zu: the empty line above may part two frames, of %zu and %zu rows, "
                       "or be a stray in one; give frame_rows = %zu or %zu",
                       items[1].line, upper, lower, upper, upper + lower);
    *height = by_empty_lines ? recurring_height(blocks) : 0;
    if (by_empty_lines)
        tl_note(description, *height ? "empty lines were taken as the ends of frames"
                                     : "empty lines within the table were passed over");
    if (*height == 0)
        for (size_t i = 0; i < blocks->count && (i == 0 || !items[i].headed); i++)
            *height += items[i].rows;
    return TL_OK;
}

/* Joins the blocks into frames, and counts them. */
static tl_status count_frames(tl_context *ctx, const block_list *blocks, size_t height,
                              const tl_read_options *options, tl_description *description) {
    size_t rows = 0, line = 0;
    for (const block *item = blocks->items, *end = item + blocks->count; item < end; item++) {
        const block *next = item + 1;
        line = rows ? line : item->line;
        rows += item->rows;
        if (next < end && (blocks->headed > 1 ? !next->headed : rows + next->rows <= height))
            continue;
        if (rows < height && next == end)
            return tl_cut_short(ctx, options, description);
        if (rows != height)
            return TL_FAIL(ctx,
                           "line %zu: expected frames of %zu rows, got %zu in frame %zu, which "
                           "starts here; if they have another height, give frame_rows",
                           line, height, rows, description->frames + 1);
        description->frames++;
        rows = 0;
    }
    return blocks->torn ? tl_cut_short(ctx, options, description) : TL_OK;
}

/* Whether a table that nothing divides is unlike a camera's picture: far longer one way than the
 * other, or as wide as an MLX90640 (24 x 32) or a Lepton (60 x 80) has pixels, or wider. */
static bool may_hold_frames(size_t rows, size_t cols) {
    const size_t longer = tl_size_max(rows, cols), shorter = tl_size_min(rows, cols);
    return (longer >= 64 && longer > 4 * shorter) || (cols == 768 && rows != 1024) || cols >= 4800;
}

static tl_status describe(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                          tl_description *description) {
    TL_SCRATCH(ctx, tl_text_layout, layout, 1);
    const tl_block *mark = tl_mark(ctx);
    tl_rows rows;
    TL_TRY(tl_text_layout_find(ctx, file, options, description, layout));
    TL_TRY(tl_rows_open(ctx, file, layout, &rows));
    TL_TRY(tl_rows_next(ctx, &rows));
    const tl_text_header header = rows.header;
    const size_t width = options->frame_cols ? options->frame_cols : header.width;
    const bool flat = layout->cols == tl_size_mul(options->frame_rows, options->frame_cols);
    if (width && width != layout->cols && !flat)
        return TL_FAIL(ctx, "line %zu: the row has %zu values, which do not fit %s",
                       rows.line.number, layout->cols,
                       options->frame_cols ? "frame_shape as a row or as a frame; if the first is "
                                             "a time, give numbering = \"left\""
                                           : "the header's ImageWidth");
    layout->height = flat ? 1 : options->frame_rows ? options->frame_rows : layout->height;
    const bool stated = layout->height > 0;
    block_list blocks = {0};
    TL_TRY(find_blocks(ctx, &rows, options->frame_limit, layout, &blocks));
    if (!stated)
        TL_TRY(find_height(ctx, &blocks, options->alone, description, &layout->height));
    TL_TRY(count_frames(ctx, &blocks, layout->height, options, description));
    if (!stated && options->alone && !options->plain_array && rows.count == layout->height &&
        may_hold_frames(layout->height, layout->cols))
        return TL_FAIL(
            ctx,
            "this table may hold many frames, one on each line or one below the other; "
            "give frame_shape = { rows, cols }, or frame_shape = { %zu, %zu } for one picture",
            layout->height, layout->cols);
    description->rows = flat ? options->frame_rows : layout->height;
    description->cols = flat ? options->frame_cols : layout->cols;
    description->dtype = TL_FLOAT64;
    description->start = header.stamp;
    description->sequential = true;
    description->state = layout;
    memcpy(description->unit, header.unit, sizeof header.unit);
    tl_release(ctx, mark);
    return TL_OK;
}

/* A number that float32 cannot hold would become infinite, and so pass for a bad pixel. The
 * processor's flag tells whether storing the row overflowed, which saves a look at each value. */
static tl_status check_range(tl_context *ctx, const tl_rows *rows, const tl_selection *selection,
                             const double *values) {
    for (size_t i = 0; fetestexcept(FE_OVERFLOW) && i < rows->layout->cols; i++)
        if (isinf((float)(values[i] * selection->scale + selection->offset)) && isfinite(values[i]))
            return TL_FAIL(ctx,
                           "line %zu, column %zu: a recording is float32, which cannot hold %g; "
                           "give scale, or write NaN for a missing value",
                           rows->line.number, rows->layout->margin + i + 1, values[i]);
    return TL_OK;
}

static tl_status read_frames(tl_context *ctx, const tl_file *file,
                             const tl_description *description, const tl_selection *selection) {
    const tl_text_layout *layout = description->state;
    const size_t cols = description->cols, rows_in_line = layout->cols / cols;
    tl_rows rows;
    TL_TRY(tl_rows_open(ctx, file, layout, &rows));
    TL_SCRATCH(ctx, double, values, layout->cols);
    feclearexcept(FE_OVERFLOW);
    for (size_t index = 0; index < selection->count; index++) {
        const size_t before = tl_selected_frame(selection, index) * layout->height;
        for (size_t line = 0; line < layout->height; line++) {
            while (rows.count <= before + line) {
                TL_TRY(tl_rows_next(ctx, &rows));
                if (!rows.line.text)
                    return TL_FAIL(ctx, "the file changed while it was being read");
            }
            if (line == 0)
                selection->stamps[index] = rows.header.stamp;
            if (rows_in_line == 1 && !tl_selects_row(selection, line))
                continue;
            TL_TRY(tl_rows_parse(ctx, &rows, values));
            for (size_t row = 0; row < rows_in_line; row++)
                tl_store_values(selection, index, line + row, 0, values + row * cols, cols);
            TL_TRY(check_range(ctx, &rows, selection, values));
        }
        TL_TRY(tl_read_progress(ctx, selection, index + 1));
    }
    return TL_OK;
}

const tl_format tl_format_text = {
    .name = "text", .recognise = tl_looks_like_text, .describe = describe, .read = read_frames};
