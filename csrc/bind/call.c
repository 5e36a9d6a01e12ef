#include "bind/call.h"

#include <lauxlib.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/interrupt.h"
#include "base/openmp.h"

/* Whether this thread is within tl_call_whole, whose outer call answers Ctrl-C afterwards. */
static _Thread_local bool postponing;

static void stop_callback(lua_State *L, lua_Debug *where) {
    (void)where;
    tl_raise(L, "interrupted!");
}

/* Lua code does not poll for Ctrl-C, so a coroutine that is running a callback is stopped with a
 * hook. Setting one is safe in a signal handler, as lua.c does the same. */
static void hook_callback(void *L) {
    lua_sethook(L, stop_callback, LUA_MASKCOUNT, 1000);
}

/* The interpreter's own handler only sets a hook, which a C call never reaches, and lets a second
 * Ctrl-C kill the process. So a thread listens itself for as long as its outermost call lasts. */
static _Thread_local tl_listener listener = {.stop = hook_callback};
static _Thread_local size_t depth;

void tl_raise(lua_State *L, const char *format, ...) {
    char message[TL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    lua_pushstring(L, message);
    lua_error(L);
    __builtin_unreachable();
}

tl_status tl_call_back(tl_call *call, lua_CFunction body, void *data, int value) {
    if (call->callback_raised)
        return TL_CANCELLED;
    lua_pushcfunction(call->L, body);
    lua_pushlightuserdata(call->L, data);
    lua_pushvalue(call->L, value);
    void *const outer = tl_listener_swap_work(&listener, call->L);
    call->callback_raised = lua_pcall(call->L, 2, 0, 0) != LUA_OK;
    tl_listener_swap_work(&listener, outer);
    if (lua_gethook(call->L) == stop_callback)
        lua_sethook(call->L, NULL, 0, 0);
    return call->callback_raised ? TL_CANCELLED : TL_OK;
}

tl_status tl_call_whole(tl_call *call, int function) {
    void *const outer = tl_listener_swap_work(&listener, NULL);
    const bool was_postponing = postponing;
    postponing = true;
    lua_pushvalue(call->L, function);
    call->callback_raised = lua_pcall(call->L, 0, 0, 0) != LUA_OK;
    postponing = was_postponing;
    tl_listener_swap_work(&listener, outer);
    return call->callback_raised ? TL_CANCELLED : TL_OK;
}

typedef struct {
    const char *stage;
    size_t done, total;
    bool go_on;
} progress_report;

static int call_progress_function(lua_State *L) {
    progress_report *report = lua_touserdata(L, 1);
    lua_pushinteger(L, (lua_Integer)report->done);
    lua_pushinteger(L, (lua_Integer)report->total);
    lua_pushstring(L, report->stage);
    lua_call(L, 3, 1);
    report->go_on = !lua_isboolean(L, -1) || lua_toboolean(L, -1);
    return 0;
}

static bool report_progress(void *whose, const char *stage, size_t done, size_t total) {
    tl_call *call = whose;
    progress_report report = {stage, done, total, false};
    return tl_call_back(call, call_progress_function, &report, call->progress) == TL_OK &&
           report.go_on;
}

static int do_nothing(lua_State *L) {
    (void)L;
    return 0;
}

/* The interpreter's own handler has been told of the signal. It raises an error at the next
 * function call, so this makes one. */
static void raise_interrupt(lua_State *L) {
    lua_pushcfunction(L, do_nothing);
    lua_call(L, 0, 0);
    tl_raise(L, "interrupted!");
}

tl_context *tl_call_begin(lua_State *L, tl_call *call, int progress) {
    luaL_checkstack(L, 4, NULL);
    call->L = L;
    call->progress = progress != TL_NO_PROGRESS && lua_toboolean(L, progress) ? progress : 0;
    call->callback_raised = false;
    tl_context *ctx = &call->context;
    tl_context_init(ctx);
    ctx->allocate = lua_getallocf(L, &ctx->owner);
    ctx->interrupt = postponing ? NULL : &listener.heard;
    ctx->report = call->progress ? report_progress : NULL;
    ctx->listener = call;
    if (depth++ == 0) {
        call->host_openmp_threads = tl_openmp_set_threads(1);
        tl_listen(&listener);
    }
    return ctx;
}

void tl_call_end(tl_call *call, tl_status status) {
    tl_release(&call->context, NULL);
    if (--depth == 0) {
        tl_openmp_set_threads(call->host_openmp_threads);
        tl_stop_listening(&listener);
    }
    if (listener.heard && !postponing)
        raise_interrupt(call->L);
    if (call->callback_raised)
        lua_error(call->L);
    if (status == TL_CANCELLED)
        tl_raise(call->L, "cancelled by the progress function");
    if (status != TL_OK)
        tl_raise(call->L, "%s", call->context.message);
}
