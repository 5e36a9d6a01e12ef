#include "nn/fast/winograd.h"

#include <string.h>

#include "base/size.h"
#include "nn/fast/forms.h"

enum {
    BLOCK = TL_CHANNEL_BLOCK,
    TAPS = 9,
    BAND_FLOATS = 1 << 17 /* of both sides' pixels, to fit the second-level cache */
};

/* The source's or the target's side, within a worker's scratch. */
typedef struct {
    const tl_side *images;
    size_t blocks;
    size_t tile;       /* pixels along the side of a tile */
    size_t lead, halo; /* rows and columns that the forms need before the tiles, and in all */
    size_t pixels, pitch, pixel_step; /* where they begin, and the floats of a row and of a block */
    size_t forms, form_step;          /* where they begin, and the floats of a block */
} side;

/* A worker's scratch begins with the weight's forms, and a share is laid out as those are. */
typedef struct {
    const tl_convolution *pass;
    float slope;
    const tl_filtering *filtering;
    size_t tiles_per_row;
    side source, target;
} winograd_plan;

bool tl_winograd_serves(const tl_convolution *pass) {
    return pass->stride == 2 && pass->fine.channels % BLOCK == 0 &&
           pass->coarse.channels % BLOCK == 0 && tl_is_padded_3_by_3(pass);
}

static float *pixels_of(const side *of, tl_band at, size_t block) {
    return at.scratch + of->pixels + block * of->pixel_step;
}

/* The rows of the image that the band's tiles need, and their place among the pixels. */
static tl_block_rows rows_of(const side *of, tl_band at, size_t block) {
    const size_t top = at.first * of->tile, above = at.first == 0 ? of->lead : 0;
    const size_t end = top + at.rows * of->tile + of->halo - of->lead;
    return (tl_block_rows){top + above - of->lead, tl_size_min(end, of->images->shape.rows),
                           pixels_of(of, at, block) + above * of->pitch + of->lead * BLOCK,
                           of->pitch};
}

static void clear(float *pixel, const float *end) {
    for (; pixel < end; pixel += BLOCK)
        memset(pixel, 0, BLOCK * sizeof *pixel);
}

/* Reads the band's pixels, with zeros for those that lie outside the image. */
static void pack_side(const side *of, tl_band at) {
    const tl_blocked_kernels *kernels = TL_SIMD_SELECT(tl_blocked_table);
    for (size_t block = 0; block < of->blocks; block++) {
        const tl_block_rows rows = rows_of(of, at, block);
        kernels->pack(tl_side_from(of->images, at.image, block * BLOCK), rows);
        float *pixels = pixels_of(of, at, block), *gap = pixels;
        for (size_t y = 0; y < rows.end - rows.first; y++) {
            clear(gap, rows.pixels + y * of->pitch);
            gap = rows.pixels + y * of->pitch + of->images->shape.cols * BLOCK;
        }
        clear(gap, pixels + (at.rows * of->tile + of->halo) * of->pitch);
    }
}

static void unpack_target(const winograd_plan *plan, tl_band at) {
    const tl_blocked_kernels *kernels = TL_SIMD_SELECT(tl_blocked_table);
    const side *of = &plan->target;
    const float *bias = plan->pass->bias;
    float *target = plan->pass->target;
    for (size_t block = 0; block < of->blocks; block++)
        kernels->unpack(rows_of(of, at, block), bias ? bias + block * BLOCK : NULL, plan->slope,
                        of->images->shape,
                        target + tl_side_offset(of->images, at.image, block * BLOCK));
}

/* Some tiles of a band, counted row by row, whose forms are in the scratch together. */
typedef struct {
    tl_band band;
    size_t first, count;
} tile_run;

/* Goes between a side's pixels and its forms, by one of the kernels of forms.h. */
static void transform(const winograd_plan *plan, void (*kernel)(bool, tl_tile_row), const side *of,
                      tile_run run) {
    for (size_t done = 0, count; done < run.count; done += count) {
        const size_t row = (run.first + done) / plan->tiles_per_row;
        const size_t col = (run.first + done) % plan->tiles_per_row;
        const size_t corner = of->tile * (row * of->pitch + col * BLOCK);
        float *forms = run.band.scratch + of->forms + done * BLOCK;
        count = tl_size_min(run.count - done, plan->tiles_per_row - col);
        for (size_t block = 0; block < of->blocks; block++)
            kernel(plan->pass->upward, (tl_tile_row){count, pixels_of(of, run.band, block) + corner,
                                                     of->pitch, forms + block * of->form_step});
    }
}

static tl_blocked form_of(const side *of, const tile_run *run, size_t form) {
    return (tl_blocked){run->band.scratch + of->forms + form * TL_FORM_STEP, run->count, of->blocks,
                        of->form_step};
}

/* Takes the 49 products. Each joins three forms, and gives either the target's, or else the
 * gradient by the weight's. */
static void multiply_forms(const winograd_plan *plan, const tile_run *run, bool for_share) {
    const tl_blocked_kernels *kernels = TL_SIMD_SELECT(tl_blocked_table);
    const tl_filtering *f = plan->filtering;
    const size_t channels = plan->source.blocks * BLOCK;
    const size_t pairs = channels * plan->target.blocks * BLOCK;
    float *weights = for_share ? run->band.share : run->band.scratch;
    uint64_t written = 0; /* a bit for each form of the target */
    for (const tl_product_forms *y = f->products; y < f->products + TL_PRODUCTS; y++)
        for (const tl_product_forms *x = f->products; x < f->products + TL_PRODUCTS; x++) {
            const size_t form = y->target * f->target_forms + x->target;
            const tl_blocked target = form_of(&plan->target, run, form);
            const tl_blocked source =
                form_of(&plan->source, run, y->source * f->source_forms + x->source);
            float *items = weights + (y->weight * TL_WEIGHT_FORMS + x->weight) * pairs;
            const tl_blocked weight = {items, channels, target.blocks, channels * BLOCK};
            if (for_share)
                kernels->add_transposed(&source, &target, &weight, run->band.queue);
            else
                kernels->multiply(&source, &weight, written >> form & 1, &target, run->band.queue);
            written |= (uint64_t)1 << form;
        }
}

/* The layer's input and the target take turns in the same pixels, run by run. */
static void run_band(const void *argument, tl_band at) {
    const winograd_plan *plan = argument;
    const tl_form_kernels *kernels = TL_SIMD_SELECT(tl_forms);
    const size_t tiles = at.rows * plan->tiles_per_row;
    pack_side(&plan->source, at);
    if (plan->pass->d_weight)
        pack_side(&plan->target, at);
    for (size_t first = 0; first < tiles; first += TL_MOST_TILES) {
        const tile_run run = {at, first, tl_size_min(TL_MOST_TILES, tiles - first)};
        transform(plan, kernels->source_forms, &plan->source, run);
        if (plan->pass->d_weight) {
            transform(plan, kernels->target_forms, &plan->target, run);
            multiply_forms(plan, &run, true);
        }
        if (plan->pass->target) {
            multiply_forms(plan, &run, false);
            transform(plan, kernels->target_pixels, &plan->target, run);
        }
    }
    if (plan->pass->target)
        unpack_target(plan, at);
}

/* items: the layer's weight, or its gradient. */
static tl_weight_taps taps_of(const tl_convolution *pass, float *items) {
    const size_t fine = pass->fine.channels, coarse = pass->coarse.channels;
    return pass->upward ? (tl_weight_taps){items, coarse, fine, fine * TAPS, TAPS}
                        : (tl_weight_taps){items, fine, coarse, TAPS, fine * TAPS};
}

/* Each worker makes the weight's forms itself, which is quicker than fetching another core's. */
static void prepare(const void *argument, float *scratch) {
    const tl_convolution *pass = ((const winograd_plan *)argument)->pass;
    if (pass->target)
        TL_SIMD_SELECT(tl_forms)->weight_forms(taps_of(pass, (float *)pass->weight), scratch);
}

static void add_gradient(const void *argument, float *total) {
    const tl_convolution *pass = ((const winograd_plan *)argument)->pass;
    TL_SIMD_SELECT(tl_forms)->add_weight_taps(taps_of(pass, pass->d_weight), total);
}

/* Gives the side its part of the scratch, after the `floats` that are taken. */
static void place_side(side *of, size_t tile_rows, size_t tile_cols, size_t forms, size_t *floats) {
    of->blocks = of->images->shape.channels / BLOCK;
    of->pitch = (tile_cols * of->tile + 1) * BLOCK; /* with room for the halo */
    of->pixel_step = (tile_rows * of->tile + of->halo) * of->pitch;
    of->form_step = forms * forms * TL_FORM_STEP;
    of->pixels = *floats;
    of->forms = of->pixels + of->blocks * of->pixel_step;
    *floats = of->forms + of->blocks * of->form_step;
}

tl_status tl_winograd_plan(tl_context *ctx, const tl_fused_pass *fused,
                           tl_band_algorithm *algorithm) {
    const tl_convolution *pass = fused->pass;
    const size_t pairs = pass->fine.channels * pass->coarse.channels;
    const size_t weight_floats = TL_WEIGHT_FORMS * TL_WEIGHT_FORMS * pairs;
    const size_t rows = tl_size_blocks(pass->coarse.rows, TL_TILE_SIDE);
    const size_t cols = tl_size_blocks(pass->coarse.cols, TL_TILE_SIDE);
    TL_SCRATCH(ctx, winograd_plan, plan, 1);
    *plan = (winograd_plan){pass, fused->slope, .tiles_per_row = cols};
    if (pass->upward) {
        plan->filtering = &TL_FILTERING_UP;
        plan->source = (side){&fused->source, .tile = TL_TILE_SIDE, .halo = 1};
        plan->target = (side){&fused->target, .tile = 2 * TL_TILE_SIDE};
    } else {
        plan->filtering = &TL_FILTERING_DOWN;
        plan->source = (side){&fused->source, .tile = 2 * TL_TILE_SIDE, .lead = 1, .halo = 1};
        plan->target = (side){&fused->target, .tile = TL_TILE_SIDE};
    }

    const size_t row_floats =
        cols * TL_TILE_SIDE * TL_TILE_SIDE * (4 * pass->fine.channels + pass->coarse.channels);
    const size_t to_share = tl_size_blocks(rows, tl_size_blocks(TL_FEWEST_BANDS, pass->batch));
    const size_t band_rows = tl_size_max(tl_size_min(BAND_FLOATS / row_floats, to_share), 1);
    size_t floats = weight_floats;
    place_side(&plan->source, band_rows, cols, plan->filtering->source_forms, &floats);
    place_side(&plan->target, band_rows, cols, plan->filtering->target_forms, &floats);
    *algorithm = (tl_band_algorithm){.grid_rows = rows,
                                     .bands_per_image = tl_size_blocks(rows, band_rows),
                                     .coarse_rows = TL_TILE_SIDE,
                                     .scratch_floats = floats,
                                     .share_floats = weight_floats,
                                     .plan = plan,
                                     .prepare = prepare,
                                     .run_band = run_band,
                                     .add_gradient = add_gradient};
    return TL_OK;
}
