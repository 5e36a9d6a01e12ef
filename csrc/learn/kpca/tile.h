/* The Gaussian kernel k, a tile of points by a tile of samples at a time.
 * Everything here gives k - 1, which keeps its digits where a wide kernel is nearly 1.
 *
 * With h(x) = k(x, origin), k(x, y) = h(x) h(y) exp(x.y). The term h(x) h(y) x.y of its series is
 * the kernel's linear part, and all the others together are its rest, which is a kernel too. */
#pragma once

#include "base/simd.h"
#include "learn/kpca/samples.h"

/* The stride is a cache line more than the width, so that the rows do not evict each other from the
 * cache. */
enum { TL_TILE = 256, TL_TILE_STRIDE = TL_TILE + 16 };

/* A tile's samples in one type. */
typedef struct {
    bool filled;
    tl_tensor values;        /* [features, width] */
    double squares[TL_TILE]; /* their squared lengths */
    double heights[TL_TILE]; /* h */
} tl_tile_copy;

/* Up to TL_TILE samples times their gain. Zeros fill the columns from `count` to `width`. */
typedef struct {
    const tl_kernel_samples *source;
    size_t first, count;
    size_t width;       /* a multiple of TL_STRIP */
    tl_tile_copy as[2]; /* by tl_dtype; each is read when it is first needed */
} tl_tile;

typedef enum { TL_WHOLE_KERNEL, TL_KERNEL_REST } tl_kernel_part;

/* One thread's workspace. */
typedef struct {
    tl_tile points, samples;
    void *block;   /* room for [TL_TILE, TL_TILE_STRIDE] of either type */
    double *spare; /* as much again, for tl_tile_kernel's own use */
} tl_tile_space;

/* One space for each worker, in scratch memory; NULL if that cannot be had. */
tl_tile_space *tl_tile_spaces(tl_context *ctx, const tl_kernel_samples *points,
                              const tl_kernel_samples *samples);

/* Turns to the samples from `first` on, unless the tile holds them already. */
void tl_tile_load(tl_tile *tile, const tl_kernel_samples *samples, size_t first);

/* The tile's samples in that type. */
const tl_tile_copy *tl_tile_as(tl_tile *tile, tl_dtype dtype);

/* A view of memory as [rows, the width of the space's samples]. */
tl_tensor tl_tile_rows(const tl_tile_space *space, void *memory, tl_dtype dtype, size_t rows);

/* The dot products of the loaded points and samples, and that part of their kernel less 1.
 * out: [points' count, samples' width]; its type sets the precision of the arithmetic. */
void tl_tile_products(tl_tile_space *space, const tl_tensor *out);
void tl_tile_kernel(tl_tile_space *space, tl_kernel_part part, const tl_tensor *out);

typedef struct {
    /* Fill the copy of that type, in a tile whose source and extents are set. */
    void (*fill32)(tl_tile *tile);
    void (*fill64)(tl_tile *tile);
    /* Turn dot products into that part of the kernel less 1, in place. */
    void (*finish32)(const tl_tile_space *space, tl_kernel_part part, const tl_tensor *products);
    void (*finish64)(const tl_tile_space *space, tl_kernel_part part, const tl_tensor *products);
    /* out[i][f] = h times feature first + f of sample i, or 0 past the last feature.
     * out: [samples' count, TL_STRIP], dense, and of the copy's type. */
    void (*linear_coordinates)(const tl_tile_copy *samples, size_t first, const tl_tensor *out);
    /* Updates each sample's nearest point, given their float32 dot products. Where a point's
     * squared distance from sample i is below distances[i], it replaces that, and its index goes to
     * nearest[i]. */
    void (*update_nearest)(const tl_tile_space *space, const tl_tensor *products, float *distances,
                           int32_t *nearest);
    /* squares[i] = the squared distance between columns i and `from` of points, for i < count. */
    void (*distances)(tl_matrix points, size_t from, size_t count, double *squares);
} tl_gaussian_kernels;

TL_SIMD_DECLARE(tl_gaussian_kernels, tl_gaussian_table);
