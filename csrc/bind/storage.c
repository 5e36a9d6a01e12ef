#include "bind/storage.h"

#include <lauxlib.h>
#include <string.h>
#include <time.h>

#include "base/elementwise.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/size.h"
#include "bind/call.h"

enum { ZEROED_PER_TASK = 2 << 20 };

typedef struct {
    char *data;
    size_t bytes;
} zero_job;

static void zero_part(void *argument, size_t part, size_t worker) {
    (void)worker;
    const zero_job *job = argument;
    const size_t first = part * ZEROED_PER_TASK;
    memset(job->data + first, 0, tl_size_min(ZEROED_PER_TASK, job->bytes - first));
}

void tl_require_memory(lua_State *L, size_t bytes) {
    if (bytes < TL_LARGE_BYTES)
        return;
    /* Collect unreachable tensors first. A collection costs less than touching this much memory. */
    lua_gc(L, LUA_GCCOLLECT);
    if (bytes > tl_memory_available()) {
        char message[TL_MESSAGE_SIZE];
        tl_memory_explain(message, sizeof message, bytes);
        tl_raise(L, "%s", message);
    }
}

static size_t thread_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (size_t)now.tv_sec * 1000000000 + (size_t)now.tv_nsec;
}

static size_t bytes_in_use(lua_State *L) {
    return (size_t)lua_gc(L, LUA_GCCOUNT) * 1024;
}

/* Lua lets garbage grow in proportion to what is alive, so beside a large recording every temporary
 * would get fresh pages, which cost far more than the arithmetic on them. Collecting sooner lets
 * the allocator hand out the same ones again. In the interpreter's generational mode one cheap step
 * frees what died young. Whatever outlasts such steps is collected whole, and less often in a
 * program with many objects. */
static void collect_in_time(lua_State *L, size_t bytes) {
    enum { STEP_BYTES = 16 << 20, LEAST_BYTES = 48 << 20, BYTES_PER_NANOSECOND = 16 };
    static _Thread_local size_t made, least_in_use, last_nanoseconds;
    made += bytes;
    if (made < STEP_BYTES || lua_gc(L, LUA_GCISRUNNING) != 1)
        return;
    made = 0;
    lua_gc(L, LUA_GCSTEP, 0);
    least_in_use = tl_size_min(least_in_use, bytes_in_use(L));
    if (bytes_in_use(L) - least_in_use <
        tl_size_max(LEAST_BYTES, BYTES_PER_NANOSECOND * last_nanoseconds))
        return;
    const size_t start = thread_nanoseconds();
    lua_gc(L, LUA_GCCOLLECT);
    last_nanoseconds = thread_nanoseconds() - start;
    least_in_use = bytes_in_use(L);
}

static void *push_bytes(lua_State *L, size_t bytes) {
    luaL_checkstack(L, 4, NULL);
    if (bytes < TL_LARGE_BYTES)
        collect_in_time(L, bytes);
    tl_require_memory(L, bytes);
    return tl_memory_adopt(lua_newuserdatauv(L, bytes + TL_ALIGNMENT, 0), bytes);
}

void *tl_push_storage(lua_State *L, size_t bytes) {
    zero_job job = {push_bytes(L, bytes), bytes};
    if (bytes <= ZEROED_PER_TASK)
        zero_part(&job, 0, 0);
    else
        TL_CALL(L, TL_NO_PROGRESS,
                tl_parallel(ctx, tl_size_blocks(bytes, ZEROED_PER_TASK), zero_part, &job));
    return job.data;
}

void tl_push_view(lua_State *L, int owner, tl_tensor view) {
    luaL_checkstack(L, 3, NULL);
    owner = lua_absindex(L, owner);
    *(tl_tensor *)lua_newuserdatauv(L, sizeof view, 1) = view;
    luaL_setmetatable(L, TL_TENSOR_TYPE);
    /* A view of a view holds the storage itself, so that no chain of headers builds up. */
    if (luaL_testudata(L, owner, TL_TENSOR_TYPE))
        lua_getiuservalue(L, owner, 1);
    else
        lua_pushvalue(L, owner);
    lua_setiuservalue(L, -2, 1);
}

static tl_tensor push_tensor(lua_State *L, tl_dtype dtype, tl_shape shape,
                             void *(*push)(lua_State *L, size_t bytes)) {
    const size_t count = tl_shape_count(shape);
    if (shape.rank == 0 || count == 0)
        tl_raise(L, "a tensor cannot be empty, got the shape %s", tl_shape_text(shape).text);
    void *data = push(L, tl_size_mul(count, tl_dtype_size(dtype)));
    const tl_tensor t = tl_tensor_dense(data, dtype, shape);
    tl_push_view(L, -1, t);
    lua_remove(L, -2);
    return t;
}

tl_tensor tl_push_tensor(lua_State *L, tl_dtype dtype, tl_shape shape) {
    return push_tensor(L, dtype, shape, tl_push_storage);
}

tl_tensor tl_push_unfilled(lua_State *L, tl_dtype dtype, tl_shape shape) {
    return push_tensor(L, dtype, shape, push_bytes);
}

double *tl_push_vector(lua_State *L, size_t length) {
    return tl_push_tensor(L, TL_FLOAT64, TL_SHAPE(length)).data;
}

tl_matrix tl_push_matrix(lua_State *L, size_t rows, size_t cols) {
    return (tl_matrix){tl_push_tensor(L, TL_FLOAT64, TL_SHAPE(rows, cols)).data, rows, cols};
}

tl_matrix32 tl_push_matrix32(lua_State *L, size_t rows, size_t cols) {
    return (tl_matrix32){tl_push_tensor(L, TL_FLOAT32, TL_SHAPE(rows, cols)).data, rows, cols};
}

tl_stack tl_push_stack(lua_State *L, size_t frames, size_t rows, size_t cols) {
    float *data = tl_push_tensor(L, TL_FLOAT32, TL_SHAPE(frames, rows, cols)).data;
    return (tl_stack){data, frames, rows, cols};
}

tl_tensor tl_push_copy(lua_State *L, const tl_tensor *source, tl_dtype dtype) {
    const tl_tensor copy = tl_push_unfilled(L, dtype, source->shape);
    TL_CALL(L, TL_NO_PROGRESS, tl_tensor_map(ctx, TL_COPY, source, &copy));
    return copy;
}
