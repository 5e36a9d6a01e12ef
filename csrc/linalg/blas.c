#include "linalg/blas.h"

#include <cblas.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/size.h"

/* OpenBLAS exports these, but no header of its declares them. */
void *blas_memory_alloc(int place);
void blas_memory_free(void *buffer);

/* A buffer has 128 MiB and a few pages on x86-64, and no more on ARM. */
#define BUFFER_BYTES ((size_t)129 << 20)

enum {
    MOST_BUFFERS = 50, /* the fewest that any build of OpenBLAS has places for */
    SHARE_OF_ROOM = 4  /* the buffers of several threads take at most a quarter of the room */
};

/* The variable of the environment that is set while OpenBLAS loads, and what the user had in it. */
static const char *_Atomic borrowed;
static char users_value[64];

static void borrow(const char *variable) {
    const char *value = getenv(variable);
    snprintf(users_value, sizeof users_value, "%s", value ? value : "");
    setenv(variable, "1", true);
    borrowed = variable;
}

/* The programs that the host starts must see the environment that the user gave. */
static void restore_environment(void) {
    const char *variable = atomic_exchange(&borrowed, NULL);
    if (variable && *users_value)
        setenv(variable, users_value, true);
    else if (variable)
        unsetenv(variable);
}

void tl_blas_before_loading(void) {
    const size_t left = tl_address_space_left();
    if (openblas_get_parallel() != OPENBLAS_OPENMP) {
        borrow("OPENBLAS_NUM_THREADS");
    } else if (left < BUFFER_BYTES) {
        /* This build maps a buffer as it loads. Loading cannot be called off any more, so the only
         * other course is to hang. */
        char message[TL_MESSAGE_SIZE];
        tl_memory_explain(message, sizeof message, BUFFER_BYTES);
        fprintf(stderr, "thermolua: cannot start: %s\n", message);
        _exit(EXIT_FAILURE);
    } else if (left != SIZE_MAX) {
        /* The host's own OpenMP loops go by this too, so it is left alone unless memory is short.
         */
        borrow("OMP_NUM_THREADS");
    }
}

size_t tl_blas_make_room(size_t threads) {
    static atomic_size_t mapped;
    const size_t left = tl_address_space_left(), before = mapped;
    if (left == SIZE_MAX || threads <= before)
        return threads;
    const size_t fitting = before + left / BUFFER_BYTES;
    const size_t allowed = tl_size_max(fitting / SHARE_OF_ROOM, tl_size_min(fitting, 1));
    const size_t count = tl_size_min(tl_size_min(threads, allowed), MOST_BUFFERS);
    if (count <= before)
        return before;
    void *buffers[MOST_BUFFERS];
    for (size_t i = 0; i < count; i++)
        buffers[i] = blas_memory_alloc(0);
    for (size_t i = 0; i < count; i++)
        blas_memory_free(buffers[i]);
    mapped = count;
    return count;
}

tl_status tl_blas_start(tl_context *ctx) {
    restore_environment();
    /* The host may have loaded OpenBLAS before us. An OpenMP build goes by each calling thread's
     * own limit instead; see base/openmp.h. */
    if (openblas_get_parallel() == OPENBLAS_THREAD)
        openblas_set_num_threads(1);
    const size_t threads = tl_blas_make_room(ctx->threads);
    if (threads == 0) {
        tl_memory_explain(ctx->message, sizeof ctx->message, BUFFER_BYTES);
        return TL_FAILED;
    }
    tl_set_thread_count(threads);
    return TL_OK;
}
