#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <time.h>

#include "base/openmp.h"
#include "base/size.h"

/* A training step opens a parallel loop every few hundred microseconds, and waking a sleeping
 * thread takes about fifty. Spinning for longer than this only takes the core from others. */
enum { SPIN_NANOSECONDS = 100000 };

typedef struct {
    tl_task *task;
    void *job;
    size_t count, threads;
    const atomic_bool *interrupt;
    /* The tasks are cut into even shares. A worker begins with its own and goes on to the others'.
     */
    size_t shares;
    struct share {
        _Alignas(TL_ALIGNMENT) atomic_size_t taken;
    } * share;
} loop;

static struct {
    pthread_mutex_t in_use; /* held by the one caller that the pool serves */
    pthread_mutex_t lock;   /* guards changes to what follows */
    pthread_cond_t opened, drained;
    loop *open;               /* NULL once the caller has run out of tasks */
    atomic_size_t generation; /* counts the loops opened */
    atomic_size_t inside;     /* workers that have joined the loop and not yet left */
    size_t started;           /* threads made so far */
    atomic_size_t numbered;   /* threads that have taken their number */
} pool = {.in_use = PTHREAD_MUTEX_INITIALIZER,
          .lock = PTHREAD_MUTEX_INITIALIZER,
          .opened = PTHREAD_COND_INITIALIZER,
          .drained = PTHREAD_COND_INITIALIZER};

static atomic_size_t thread_count;

size_t tl_thread_count(void) {
    if (atomic_load(&thread_count) == 0) {
        cpu_set_t usable;
        const bool known = sched_getaffinity(0, sizeof usable, &usable) == 0;
        tl_set_thread_count(known ? (size_t)CPU_COUNT(&usable) : 1);
    }
    return atomic_load(&thread_count);
}

void tl_set_thread_count(size_t threads) {
    atomic_store(&thread_count, tl_size_min(tl_size_max(threads, 1), TL_MAX_THREADS));
}

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Spins until (*value == target) is `wanted`, or the time for spinning is up. */
static void spin_until(const atomic_size_t *value, size_t target, bool wanted) {
    const int64_t deadline = nanoseconds() + SPIN_NANOSECONDS;
    while ((atomic_load(value) == target) != wanted && nanoseconds() < deadline)
        continue;
}

/* Spins before it blocks, since the lock is held for only a few instructions and sleeping costs far
 * more. */
static void lock_pool(void) {
    for (int attempt = 0; attempt < 1000; attempt++)
        if (pthread_mutex_trylock(&pool.lock) == 0)
            return;
    pthread_mutex_lock(&pool.lock);
}

static void run_tasks(loop *work, size_t worker) {
    for (size_t turn = 0; turn < work->shares; turn++) {
        const size_t share = (worker + turn) % work->shares;
        const size_t first =
            work->count / work->shares * share + tl_size_min(share, work->count % work->shares);
        const size_t length = work->count / work->shares + (share < work->count % work->shares);
        while (!(work->interrupt && atomic_load(work->interrupt))) {
            const size_t taken = atomic_fetch_add(&work->share[share].taken, 1);
            if (taken >= length)
                break;
            work->task(work->job, first + taken, worker);
        }
    }
}

static void *serve(void *unused) {
    (void)unused;
    const size_t worker = ++pool.numbered; /* the caller is worker 0 */
    tl_openmp_set_threads(1);
    for (size_t seen = 0;;) {
        lock_pool();
        while (pool.generation == seen)
            pthread_cond_wait(&pool.opened, &pool.lock);
        seen = pool.generation;
        loop *work = pool.open && worker < pool.open->threads ? pool.open : NULL;
        pool.inside += work != NULL;
        pthread_mutex_unlock(&pool.lock);
        if (!work)
            continue;
        run_tasks(work, worker);
        lock_pool();
        if (--pool.inside == 0)
            pthread_cond_signal(&pool.drained);
        pthread_mutex_unlock(&pool.lock);
        spin_until(&pool.generation, seen, false);
    }
    return NULL;
}

/* The thread takes no signals. False if the system refuses it. */
static bool start_thread(pthread_t *thread, void *(*run)(void *argument), void *argument) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

/* If the system refuses a thread, the others do its share. */
static void start_workers(size_t workers) {
    pthread_t thread;
    for (; pool.started < workers && start_thread(&thread, serve, NULL); pool.started++)
        pthread_detach(thread);
}

static void run_loop(loop *work) {
    work->threads = tl_size_min(work->threads, work->count);
    if (work->threads < 2 || pthread_mutex_trylock(&pool.in_use) != 0) {
        run_tasks(work, 0);
        return;
    }
    if (pool.started < work->threads - 1)
        start_workers(work->threads - 1);
    lock_pool();
    pool.open = work;
    pool.generation++;
    pthread_mutex_unlock(&pool.lock);
    pthread_cond_broadcast(&pool.opened);

    run_tasks(work, 0);

    spin_until(&pool.inside, 0, true);
    lock_pool();
    pool.open = NULL;
    while (pool.inside > 0)
        pthread_cond_wait(&pool.drained, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
    pthread_mutex_unlock(&pool.in_use);
}

tl_status tl_parallel(const tl_context *ctx, size_t count, tl_task *task, void *job) {
    run_loop(&(loop){task, job, count, ctx->threads, ctx->interrupt, 1, &(struct share){0}});
    return tl_poll(ctx);
}

void tl_parallel_whole(const tl_context *ctx, size_t count, tl_task *task, void *job) {
    struct share shares[TL_MAX_THREADS];
    for (size_t share = 0; share < ctx->threads; share++)
        atomic_init(&shares[share].taken, 0);
    run_loop(&(loop){task, job, count, ctx->threads, NULL, ctx->threads, shares});
}

enum { POLL_NANOSECONDS = 1000000 };

typedef struct {
    tl_work work;
    tl_context context;
    atomic_bool stop, done;
    tl_status status;
} side_job;

static void *run_aside(void *argument) {
    side_job *side = argument;
    side->status = side->work.run(&side->context, side->work.job);
    tl_release(&side->context, NULL);
    side->done = true;
    return NULL;
}

tl_status tl_beside(tl_context *ctx, tl_work main, tl_work aside) {
    side_job side = {.work = aside};
    tl_context_init(&side.context);
    side.context.threads = 1;
    side.context.interrupt = &side.stop;
    pthread_t thread;
    if (ctx->threads < 2 || !start_thread(&thread, run_aside, &side)) {
        TL_TRY(main.run(ctx, main.job));
        return aside.run(ctx, aside.job);
    }
    tl_status status = main.run(ctx, main.job);
    while (status == TL_OK && !side.done) {
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
        status = tl_poll(ctx);
    }
    side.stop = true;
    pthread_join(thread, NULL);
    TL_TRY(status);
    return side.status == TL_OK ? TL_OK : TL_FAIL(ctx, "%s", side.context.message);
}
