/* A module for the specs alone: calls a function with a budget of processor time, and with
 * allocations that fail. */
#include <lauxlib.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* Larger requests always fail, so that an extreme size cannot take the machine's memory. */
#define LARGEST_BLOCK ((size_t)256 << 20)

enum { PATIENCE_NANOSECONDS = 400000000, HANG_SECONDS = 20 };

static lua_State *state;
static lua_Alloc real_allocator;
static atomic_llong allocations, first_failure, last_failure;
static timer_t interrupt_timer, hang_timer;

static void *allocate(void *owner, void *block, size_t old_size, size_t new_size) {
    if (new_size > (block ? old_size : 0)) {
        const long long number = ++allocations;
        if (new_size > LARGEST_BLOCK || (number >= first_failure && number <= last_failure))
            return NULL;
    }
    return real_allocator(owner, block, old_size, new_size);
}

static void stop(lua_State *L, lua_Debug *event) {
    (void)event;
    lua_sethook(L, NULL, 0, 0);
    lua_pushliteral(L, "interrupted!");
    lua_error(L);
}

/* As the interpreter's own handler, but it stays in place. */
static void on_interrupt(int signal_number) {
    (void)signal_number;
    lua_sethook(state, stop, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, 1);
}

static void set_timer(timer_t timer, time_t seconds, long nanoseconds) {
    const struct itimerspec times = {.it_value = {seconds, nanoseconds}};
    timer_settime(timer, 0, &times, NULL);
}

/* call(first, last, f, ...) fails f's allocations of those numbers. A long call gets Ctrl-C, and
 * one that goes on regardless ends the process with SIGXCPU.
 * Gives the number of allocations, then what pcall gives. */
static int call(lua_State *L) {
    const lua_Integer first = luaL_checkinteger(L, 1), last = luaL_checkinteger(L, 2);
    set_timer(hang_timer, HANG_SECONDS, 0);
    set_timer(interrupt_timer, 0, PATIENCE_NANOSECONDS);
    allocations = 0;
    first_failure = first;
    last_failure = last;
    const int status = lua_pcall(L, lua_gettop(L) - 3, 1, 0);
    last_failure = 0;
    set_timer(interrupt_timer, 0, 0);
    set_timer(hang_timer, 0, 0);
    lua_sethook(L, NULL, 0, 0);
    lua_pushinteger(L, allocations);
    lua_pushboolean(L, status == LUA_OK);
    lua_rotate(L, -3, -1);
    return 3;
}

static timer_t new_timer(lua_State *L, int signal_number) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = signal_number};
    timer_t timer = NULL;
    if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) != 0)
        luaL_error(L, "cannot make a timer");
    return timer;
}

int luaopen_faults(lua_State *L) {
    void *owner = NULL;
    state = L;
    real_allocator = lua_getallocf(L, &owner);
    lua_setallocf(L, allocate, owner);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART},
              NULL);
    interrupt_timer = new_timer(L, SIGINT);
    hang_timer = new_timer(L, SIGXCPU);
    lua_pushcfunction(L, call);
    return 1;
}
