/* Eigensolvers, the SVD, linear systems and least squares. Vectors come back as rows. */
#include <lauxlib.h>
#include <string.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/numerics/scaled.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "linalg/matrix.h"
#include "linalg/sign.h"
#include "linalg/solve.h"
#include "linalg/spectral/eigh.h"
#include "linalg/spectral/eigsh.h"
#include "linalg/spectral/svd.h"

static tl_matrix check_symmetric(lua_State *L, int index) {
    const bool narrow = tl_check_tensor(L, index, "A").dtype == TL_FLOAT32;
    const tl_matrix a = tl_check_square(L, index, "A");
    tl_check_finite(L, index, "A");
    TL_CALL(L, TL_NO_PROGRESS, tl_require_symmetric(ctx, a, narrow ? 1e-5 : 1e-9));
    return a;
}

static int eigh(lua_State *L) {
    const tl_matrix a = check_symmetric(L, 1);
    const size_t k = lua_isnoneornil(L, 2) ? a.rows : tl_check_size(L, 2, "k", 1, a.rows);
    double *values = tl_push_vector(L, k);
    const tl_matrix vectors = tl_push_matrix(L, k, a.rows);
    TL_CALL(L, TL_NO_PROGRESS, tl_eigh(ctx, a, values, vectors));
    return 2;
}

static int eigsh_matrix(lua_State *L) {
    const tl_matrix a = check_symmetric(L, 1);
    const size_t k = tl_check_size(L, 2, "k", 1, a.rows);
    double *values = tl_push_vector(L, k);
    const tl_matrix vectors = tl_push_matrix(L, k, a.rows);
    TL_CALL(L, TL_NO_PROGRESS, tl_eigsh_matrix(ctx, a, values, vectors));
    return 2;
}

typedef struct {
    tl_matrix in, out;
} block;

/* The function gets a new tensor each time, so it may keep or change it. */
static int apply_to_rows(lua_State *L) {
    const block *b = lua_touserdata(L, 1);
    const size_t n = b->in.cols;
    for (size_t row = 0; row < b->in.rows; row++) {
        lua_pushvalue(L, 2);
        memcpy(tl_push_vector(L, n), tl_row(b->in, row), n * sizeof(double));
        lua_call(L, 1, 1);
        memcpy(tl_row(b->out, row), tl_check_vector(L, -1, "the function's result", n),
               n * sizeof(double));
        tl_check_finite(L, -1, "the function's result");
        lua_pop(L, 1);
    }
    return 0;
}

/* The function is the binding's first argument. */
static tl_status apply_function(tl_context *ctx, void *call, tl_matrix in, tl_matrix out) {
    TL_TRY(tl_poll(ctx));
    return tl_call_back(call, apply_to_rows, &(block){in, out}, 1);
}

static int eigsh_function(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    const size_t n = tl_check_size(L, 3, "size", 1, SIZE_MAX), k = tl_check_size(L, 2, "k", 1, n);
    const tl_eigsh_options options = {.seed = (uint64_t)luaL_checkinteger(L, 4)};
    double *values = tl_push_vector(L, k);
    const tl_matrix vectors = tl_push_matrix(L, k, n);
    tl_eigsh_report report;
    TL_CALL(L, TL_NO_PROGRESS,
            tl_eigsh(ctx, (tl_operator){apply_function, &call}, options, values, vectors, &report));
    return 2;
}

static int svd(lua_State *L) {
    const tl_tensor a = tl_check_matrix_view(L, 1, "A");
    tl_check_finite(L, 1, "A");
    const size_t m = a.shape.extent[0], n = a.shape.extent[1], k = tl_size_min(m, n);
    const tl_matrix left = tl_push_matrix(L, k, m);
    double *values = tl_push_vector(L, k);
    const tl_matrix right = tl_push_matrix(L, k, n);
    TL_CALL(L, TL_NO_PROGRESS, tl_svd(ctx, a, left, values, right));
    return 3;
}

static int least_squares(lua_State *L) {
    const tl_tensor a = tl_check_matrix_view(L, 1, "A");
    const tl_matrix b = tl_check_matrix(L, 2, "B");
    if (b.rows != a.shape.extent[0])
        tl_raise(L, "B must have A's %zu rows, got %zu", a.shape.extent[0], b.rows);
    tl_check_finite(L, 1, "A");
    tl_check_finite(L, 2, "B");
    const tl_matrix x = tl_push_matrix(L, a.shape.extent[1], b.cols);
    size_t rank;
    TL_CALL(L, TL_NO_PROGRESS, tl_least_squares(ctx, a, b, x, &rank));
    tl_check_finite(L, -1, "the solution");
    lua_pushinteger(L, (lua_Integer)rank);
    return 2;
}

static int solve(lua_State *L) {
    const tl_matrix a = tl_check_square(L, 1, "A"), b = tl_check_matrix(L, 2, "B");
    if (b.rows != a.rows)
        tl_raise(L, "B must have A's %zu rows, got %zu", a.rows, b.rows);
    tl_check_finite(L, 1, "A");
    tl_check_finite(L, 2, "B");
    const tl_matrix x = tl_push_matrix(L, b.rows, b.cols);
    TL_CALL(L, TL_NO_PROGRESS, tl_solve(ctx, a, b, x));
    tl_check_finite(L, -1, "the solution");
    return 1;
}

static int orient(lua_State *L) {
    const tl_tensor components = tl_check_tensor(L, 1, "the components");
    lua_settop(L, 1);
    double *signs = tl_push_vector(L, components.shape.extent[0]);
    TL_CALL(L, TL_NO_PROGRESS, tl_orient(ctx, components, signs));
    return 2;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {{"eigh", eigh},
                                         {"eigsh_matrix", eigsh_matrix},
                                         {"eigsh_function", eigsh_function},
                                         {"svd", svd},
                                         {"least_squares", least_squares},
                                         {"orient", orient},
                                         {"solve", solve},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
