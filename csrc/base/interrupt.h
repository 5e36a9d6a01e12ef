/* Ctrl-C, for any number of threads that are inside the library at once.
 *
 * A process has one handler of SIGINT. Ours stands in for the host's from the moment that the first
 * thread starts to listen until the last one stops. Every listener hears each Ctrl-C, and the
 * host's handler is then told of it once. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* A thread's own; it must stay in place while it listens. */
typedef struct tl_listener {
    atomic_bool heard; /* whether Ctrl-C has been pressed since tl_listen */
    /* Called by the signal handler, on any thread, to stop work that does not look at `heard`. */
    void (*stop)(void *work);
    void *_Atomic work; /* NULL if there is none */
    struct tl_listener *_Atomic next;
} tl_listener;

void tl_listen(tl_listener *listener);
void tl_stop_listening(tl_listener *listener);

/* Replaces the listener's work, and returns the old one, which no handler touches any longer. */
void *tl_listener_swap_work(tl_listener *listener, void *work);

/* For a program, and never for a library inside someone else's. SIGTERM and SIGHUP come to act as
 * Ctrl-C, so that the program can clean up, and end it only if that takes too long. A write to a
 * closed pipe, or past the limit on a file's size, fails and does not end it. */
void tl_catch_endings(void);

/* The SIGTERM or SIGHUP that tl_catch_endings has caught, or 0. */
int tl_ending_signal(void);
