/* A host with a handler of SIGINT, and a Lua state on each of two threads. Their calls into the
 * library overlap, and the first to begin is the first to end. With any argument, Ctrl-C comes
 * while both are inside. It prints what came of it. */
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    pthread_t thread;
    sem_t inside, go_on;
    int waited, interrupted;
} guest;

static volatile sig_atomic_t heard;

static void count_interrupt(int signal_number) {
    (void)signal_number;
    heard++;
}

static int wait_inside(lua_State *L) {
    guest *self = lua_touserdata(L, lua_upvalueindex(1));
    if (!self->waited++) {
        sem_post(&self->inside);
        sem_wait(&self->go_on);
    }
    return 0;
}

static void *run(void *argument) {
    guest *self = argument;
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    lua_pushlightuserdata(L, self);
    lua_pushcclosure(L, wait_inside, 1);
    lua_setglobal(L, "wait");
    if (luaL_dostring(L, "local tl = require 'thermolua'\n"
                         "tl.simulate { rows = 16, cols = 16, frames = 9, progress = wait }"))
        self->interrupted = strstr(lua_tostring(L, -1), "interrupted!") ? 1 : -1;
    lua_close(L);
    sem_post(&self->inside);
    return NULL;
}

int main(int count, char **words) {
    (void)words;
    guest guests[2] = {0};
    sigaction(SIGINT, &(struct sigaction){.sa_handler = count_interrupt}, NULL);
    for (guest *next = guests; next < guests + 2; next++) {
        sem_init(&next->inside, 0, 0);
        sem_init(&next->go_on, 0, 0);
        pthread_create(&next->thread, NULL, run, next);
        sem_wait(&next->inside);
    }
    if (count > 1)
        raise(SIGINT);
    for (guest *next = guests; next < guests + 2; next++) {
        sem_post(&next->go_on);
        pthread_join(next->thread, NULL);
    }
    struct sigaction now;
    sigaction(SIGINT, NULL, &now);
    printf("handler %s, heard %d, interrupted %d %d\n",
           now.sa_handler == count_interrupt ? "kept" : "lost", (int)heard, guests[0].interrupted,
           guests[1].interrupted);
    return 0;
}
