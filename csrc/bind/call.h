/* The one way from Lua into the core.
 *
 * A binding checks its arguments and makes its outputs as userdata first, since those steps may
 * raise. Then TL_CALL runs the core, frees the arena, and only then raises. */
#pragma once

#include <lua.h>

#include "base/context.h"

typedef struct {
    tl_context context;
    lua_State *L;
    int progress;            /* stack index of the progress function, or 0 */
    bool callback_raised;    /* its error is then on top of the stack */
    int host_openmp_threads; /* given back after the call, for the host's own parallel loops */
} tl_call;

enum { TL_NO_PROGRESS = 0 };

/* `progress` is the stack index of a function, false or nil. `expression` gives a tl_status, may
 * use `ctx` (the context) and `call`, and must not touch Lua except through tl_call_back. */
#define TL_CALL(L, progress, expression)                                                           \
    do {                                                                                           \
        tl_call call;                                                                              \
        tl_context *ctx __attribute__((unused)) = tl_call_begin((L), &call, (progress));           \
        tl_call_end(&call, (expression));                                                          \
    } while (0)

tl_context *tl_call_begin(lua_State *L, tl_call *call, int progress);
void tl_call_end(tl_call *call, tl_status status);

/* Runs `body` under lua_pcall in the middle of a call, with `data` as a light userdata at index 1
 * and the binding's value at stack index `value` at index 2. If it raises, the result is
 * TL_CANCELLED, and tl_call_end raises the same error. */
tl_status tl_call_back(tl_call *call, lua_CFunction body, void *data, int value);

/* Runs the Lua function at stack index `function` to its end: Ctrl-C waits, also in the calls into
 * the core that it makes. An error is passed on as by tl_call_back. */
tl_status tl_call_whole(tl_call *call, int function);

/* Raises a printf-style message, with no position: the Lua layer adds the public name. */
_Noreturn void tl_raise(lua_State *L, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
