/* The lines and cells of a small table with headings, by the rules of the text reader. */
#include "io/text/cells.h"

#include <lauxlib.h>
#include <string.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/topic.h"

/* Appends each line and a line feed to `text`, which has room for `most` bytes. */
static tl_status copy_lines(tl_context *ctx, const char *path, char *text, size_t most,
                            size_t *size) {
    const tl_file *file = NULL;
    TL_TRY(tl_file_open(ctx, path, &file));
    if (!tl_looks_like_text(file))
        return TL_FAIL(ctx, "expected a table as text; save it as CSV");
    tl_lines lines;
    TL_TRY(tl_lines_open(ctx, file, &lines));
    for (;;) {
        tl_line line;
        TL_TRY(tl_lines_next(ctx, &lines, &line));
        if (!line.text)
            return TL_OK;
        const size_t length = (size_t)(line.end - line.text);
        if (length >= most - *size)
            return TL_FAIL(ctx, "expected a table of under %zu bytes", most);
        *(char *)mempcpy(text + *size, line.text, length) = '\n';
        *size += length + 1;
    }
}

static int read_lines(lua_State *L) {
    const char *path = luaL_checkstring(L, 1);
    const size_t most = (size_t)tl_check_number(L, 2, "the most bytes", 1, 1 << 30);
    char *text = lua_newuserdatauv(L, most, 0);
    size_t size = 0;
    TL_CALL(L, TL_NO_PROGRESS, copy_lines(ctx, path, text, most, &size));
    lua_pushlstring(L, text, size);
    return 1;
}

static void push_cell(lua_State *L, const tl_cell *cell) {
    lua_createtable(L, 0, 3);
    lua_pushlstring(L, cell->text, (size_t)(cell->end - cell->text));
    lua_setfield(L, -2, "text");
    if (cell->kind == TL_CELL_NUMBER) {
        lua_pushnumber(L, cell->value);
        lua_setfield(L, -2, "value");
    }
    if (cell->mark) {
        lua_pushlstring(L, &cell->mark, 1);
        lua_setfield(L, -2, cell->may_be_whole ? "doubtful_mark" : "mark");
    }
}

static int split_cells(lua_State *L) {
    size_t length = 0;
    const char *text = luaL_checklstring(L, 1, &length);
    const char separator = *luaL_checkstring(L, 2), decimal = *luaL_optstring(L, 3, "");
    tl_cells cells = tl_cells_of((tl_line){.text = text, .end = text + length},
                                 (tl_notation){separator, decimal, decimal != 0});
    lua_newtable(L);
    tl_cell cell;
    for (lua_Integer index = 1; tl_next_cell(&cells, &cell); index++) {
        push_cell(L, &cell);
        lua_rawseti(L, -2, index);
    }
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {
        {"read_lines", read_lines}, {"split_cells", split_cells}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
