/* Prints the float32 FLOP/s that THREADS threads reach on multiply-adds in registers. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/vector.h"

/* Enough independent sums to hide the latency of every unit. */
enum { SUMS = 12, STEPS = 50000000, TRIALS = 5, MOST_THREADS = 256 };

static void *multiply_and_add(void *result) {
    const float factor = *(float *)result;
    tl_vector sums[SUMS];
    for (int i = 0; i < SUMS; i++)
        sums[i] = tl_splat((float)i);
    for (int step = 0; step < STEPS; step++) {
        TL_UNROLL
        for (int i = 0; i < SUMS; i++)
            sums[i] = sums[i] * factor + factor;
    }
    for (int i = 0; i < SUMS; i++)
        *(float *)result += tl_sum_lanes(sums[i]);
    return NULL;
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int argc, char **argv) {
    const long count = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (count < 1 || count > MOST_THREADS) {
        fprintf(stderr, "usage: peak THREADS, from 1 to %d\n", MOST_THREADS);
        return 2;
    }
    pthread_t threads[MOST_THREADS];
    float results[MOST_THREADS];
    double best = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const double start = seconds();
        for (long i = 0; i < count; i++) {
            results[i] = 0.5F;
            if (pthread_create(&threads[i], NULL, multiply_and_add, &results[i]) != 0)
                return 1;
        }
        for (long i = 0; i < count; i++)
            pthread_join(threads[i], NULL);
        const double rate = 2.0 * TL_LANES * SUMS * STEPS * (double)count / (seconds() - start);
        best = rate > best ? rate : best;
    }
    printf("%.0f\n", best);
    return 0;
}
