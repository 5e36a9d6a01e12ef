#include "base/interrupt.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

enum { CLEAN_UP_SECONDS = 5 };

/* The lock guards changes to the list and to the handler. A signal handler cannot take a lock, so
 * it counts itself in `handling`, and whoever takes something from it waits until that is zero. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static tl_listener *_Atomic listeners;
static atomic_int handling;
static struct sigaction host_handler;
static atomic_bool owed_to_host;

static void note_interrupt(int signal_number) {
    (void)signal_number;
    handling++;
    owed_to_host = true;
    for (tl_listener *listener = listeners; listener; listener = listener->next) {
        listener->heard = true;
        void *work = listener->work;
        if (work)
            listener->stop(work);
    }
    handling--;
}

static void wait_for_handlers(void) {
    while (handling > 0)
        sched_yield();
}

static void take_over(void) {
    const struct sigaction ours = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &ours, &host_handler);
    if (host_handler.sa_handler == SIG_IGN)
        sigaction(SIGINT, &host_handler, NULL);
}

/* A handler that the host has installed meanwhile, from another thread, stays. */
static void give_back(void) {
    struct sigaction current;
    sigaction(SIGINT, NULL, &current);
    if (current.sa_handler == note_interrupt)
        sigaction(SIGINT, &host_handler, NULL);
}

/* People often press Ctrl-C several times, and one that arrives at the REPL's prompt kills it. So
 * wait until a quarter of a second passes without one, for at most 0.7 s in all. */
static void absorb_further_interrupts(void) {
    enum { TICK_NANOSECONDS = 50000000, QUIET_TICKS = 5, MOST_TICKS = 14 };
    for (int tick = 0, quiet = 0; tick < MOST_TICKS && quiet < QUIET_TICKS; tick++) {
        owed_to_host = false;
        struct timespec left = {.tv_nsec = TICK_NANOSECONDS};
        while (nanosleep(&left, &left) != 0)
            continue;
        quiet = owed_to_host ? 0 : quiet + 1;
    }
    owed_to_host = true;
}

/* The host's handler runs before this returns, also on a thread that blocks the signal. */
static void tell_host(void) {
    sigset_t only, before;
    sigemptyset(&only);
    sigaddset(&only, SIGINT);
    pthread_sigmask(SIG_UNBLOCK, &only, &before);
    raise(SIGINT);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void tl_listen(tl_listener *listener) {
    pthread_mutex_lock(&lock);
    listener->heard = false;
    listener->next = listeners;
    listeners = listener;
    if (!listener->next)
        take_over();
    pthread_mutex_unlock(&lock);
}

void tl_stop_listening(tl_listener *listener) {
    pthread_mutex_lock(&lock);
    if (owed_to_host)
        absorb_further_interrupts();
    const bool has_company = listeners != listener || listener->next;
    if (!has_company || owed_to_host) {
        give_back();
        wait_for_handlers();
        if (atomic_exchange(&owed_to_host, false))
            tell_host();
        if (has_company)
            take_over();
    }
    tl_listener *_Atomic *link = &listeners;
    while (*link != listener)
        link = &(*link)->next;
    *link = listener->next;
    wait_for_handlers();
    pthread_mutex_unlock(&lock);
}

void *tl_listener_swap_work(tl_listener *listener, void *work) {
    void *old = atomic_exchange(&listener->work, work);
    wait_for_handlers();
    return old;
}

static atomic_int ending_signal;

static void end_now(int alarm_signal) {
    (void)alarm_signal;
    signal(ending_signal, SIG_DFL);
    raise(ending_signal);
}

/* Only the first counts: timeout(1) and service managers send two, and a second Ctrl-C kills. */
static void begin_to_end(int signal_number) {
    int none = 0;
    if (atomic_compare_exchange_strong(&ending_signal, &none, signal_number)) {
        signal(SIGALRM, end_now);
        alarm(CLEAN_UP_SECONDS);
        raise(SIGINT);
    }
}

/* Unlike SIG_IGN, a handler is not passed on to the programs that this one starts. */
static void carry_on(int signal_number) {
    (void)signal_number;
}

/* A signal that is ignored stays so, as under nohup. */
static void handle(int signal_number, void (*handler)(int)) {
    if (signal(signal_number, handler) == SIG_IGN)
        signal(signal_number, SIG_IGN);
}

void tl_catch_endings(void) {
    handle(SIGTERM, begin_to_end);
    handle(SIGHUP, begin_to_end);
    handle(SIGPIPE, carry_on);
    handle(SIGXFSZ, carry_on);
}

int tl_ending_signal(void) {
    return ending_signal;
}
