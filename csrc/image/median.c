/* The sliding window of Huang, Yang and Tang (1979), on ranks in place of grey levels. The values
 * that one tile needs are sorted once. The window is then a set of ranks, one bit for each, and a
 * step to the right changes two columns of it. */
#include "image/median.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "base/sort.h"
#include "image/neighbors.h"
#include "image/row_filters.h"

enum { WORD_BITS = 64, LEAST_TILE_SIDE = 32 };

typedef struct {
    uint64_t bits;
    size_t count; /* of the bits that are set */
} rank_word;

typedef struct {
    rank_word *words;
    size_t count;
    size_t word, before; /* where the last search ended, and the members in earlier words */
} rank_set;

typedef struct {
    const tl_context *ctx;
    tl_matrix32 image, out;
    size_t radius, tile_side;
    size_t room;         /* the most pixels in a tile with its margin */
    tl_sort_item *items; /* [threads, 2, room] */
    uint32_t *ranks;     /* [threads, room] */
    rank_word *words;    /* [threads, room / WORD_BITS + 1] */
} median_job;

/* A tile with its margin. */
typedef struct {
    tl_box box;
    tl_sort_item *sorted; /* [known] */
    uint32_t *ranks;      /* [box.cols, box.rows], column by column; `known` for a NaN */
    size_t known;
} ranked_box;

static tl_status rank_values(const median_job *job, ranked_box *ranked) {
    const tl_box box = ranked->box;
    for (size_t y = 0; y < box.rows; y++)
        for (size_t x = 0; x < box.cols; x++) {
            const float value = job->image.data[(box.top + y) * job->image.cols + box.left + x];
            if (!isnan(value))
                ranked->sorted[ranked->known++] = (tl_sort_item){value, x * box.rows + y};
        }
    TL_TRY(tl_sort(job->ctx, ranked->sorted, ranked->known, ranked->sorted + job->room));
    for (size_t i = 0; i < box.rows * box.cols; i++)
        ranked->ranks[i] = (uint32_t)ranked->known;
    for (size_t rank = 0; rank < ranked->known; rank++)
        ranked->ranks[ranked->sorted[rank].index] = (uint32_t)rank;
    return TL_OK;
}

/* Adds the pixels of column x that lie in the window's rows, or with a change of -1 removes them.
 */
static inline void change_column(rank_set *set, const ranked_box *ranked, tl_box window, size_t x,
                                 size_t change) {
    const tl_box box = ranked->box;
    const uint32_t *ranks = ranked->ranks + (x - box.left) * box.rows + window.top - box.top;
    for (size_t y = 0; y < window.rows; y++)
        if (ranks[y] < ranked->known) {
            const size_t word = ranks[y] / WORD_BITS;
            set->words[word].bits ^= (uint64_t)1 << ranks[y] % WORD_BITS;
            set->words[word].count += change;
            set->count += change;
            set->before += word < set->word ? change : 0;
        }
}

/* The member that has `place` smaller ones. The search starts where the last one ended. */
static size_t member_at(rank_set *set, size_t place) {
    while (set->before > place)
        set->before -= set->words[--set->word].count;
    while (set->before + set->words[set->word].count <= place)
        set->before += set->words[set->word++].count;
    uint64_t bits = set->words[set->word].bits;
    for (size_t skipped = set->before; skipped < place; skipped++)
        bits &= bits - 1;
    return set->word * WORD_BITS + (size_t)__builtin_ctzll(bits);
}

static float median_of(rank_set *set, const tl_sort_item *sorted) {
    if (set->count == 0)
        return NAN;
    const double upper = sorted[member_at(set, set->count / 2)].value;
    if (set->count % 2 == 1)
        return (float)upper;
    return (float)((sorted[member_at(set, set->count / 2 - 1)].value + upper) / 2);
}

static void filter_row(const median_job *job, const ranked_box *ranked, tl_box row,
                       rank_word *words) {
    const size_t rows = job->image.rows, cols = job->image.cols;
    rank_set set = {.words = memset(words, 0, (ranked->known / WORD_BITS + 1) * sizeof *words)};
    size_t first = ranked->box.left, end = first; /* the columns that the set holds */
    for (size_t x = row.left; x < row.left + row.cols; x++) {
        const tl_box window = tl_box_widen((tl_box){x, row.top, 1, 1}, job->radius, rows, cols);
        for (; end < window.left + window.cols; end++)
            change_column(&set, ranked, window, end, 1);
        for (; first < window.left; first++)
            change_column(&set, ranked, window, first, (size_t)-1);
        job->out.data[row.top * cols + x] = median_of(&set, ranked->sorted);
    }
}

static void filter_tile(void *argument, size_t index, size_t worker) {
    const median_job *job = argument;
    const size_t rows = job->image.rows, cols = job->image.cols, side = job->tile_side;
    const size_t across = tl_size_blocks(cols, side);
    const size_t left = index % across * side, top = index / across * side;
    const tl_box tile = {left, top, tl_size_min(side, cols - left), tl_size_min(side, rows - top)};
    ranked_box ranked = {.box = tl_box_widen(tile, job->radius, rows, cols),
                         .sorted = job->items + worker * 2 * job->room,
                         .ranks = job->ranks + worker * job->room};
    if (rank_values(job, &ranked) != TL_OK)
        return;
    rank_word *words = job->words + worker * (job->room / WORD_BITS + 1);
    for (size_t y = top; y < top + tile.rows && tl_poll(job->ctx) == TL_OK; y++)
        filter_row(job, &ranked, (tl_box){left, y, tile.cols, 1}, words);
}

typedef struct {
    tl_matrix32 image, out;
    size_t stride;
    float *lines; /* [threads, 3, stride]: rows between margins of NaN */
} small_job;

static void filter_small_row(void *argument, size_t y, size_t worker) {
    const small_job *job = argument;
    const size_t cols = job->image.cols;
    float *lines = job->lines + worker * 3 * job->stride;
    for (size_t k = 0; k < 3; k++) {
        float *line = lines + k * job->stride;
        const size_t copied = y + k > 0 && y + k <= job->image.rows ? cols : 0;
        line[0] = NAN;
        if (copied)
            memcpy(line + 1, job->image.data + (y + k - 1) * cols, cols * sizeof *line);
        for (size_t x = 1 + copied; x < job->stride; x++)
            line[x] = NAN;
    }
    tl_median_of_nine(lines, job->stride, job->out.data + y * cols, cols);
}

/* Nine values are sorted sooner than a window is moved. */
static tl_status filter_small(tl_context *ctx, tl_matrix32 image, tl_matrix32 out) {
    const tl_block *mark = tl_mark(ctx);
    const size_t stride = image.cols + 2 + TL_MEDIAN_SLACK;
    TL_SCRATCH(ctx, float, lines, tl_size_mul(3 * tl_size_min(ctx->threads, image.rows), stride));
    TL_TRY(tl_parallel(ctx, image.rows, filter_small_row, &(small_job){image, out, stride, lines}));
    tl_release(ctx, mark);
    return TL_OK;
}

tl_status tl_median_filter(tl_context *ctx, tl_matrix32 image, size_t radius, tl_matrix32 out) {
    if (radius == 1)
        return filter_small(ctx, image, out);
    TL_TRY(tl_require_indexable(ctx, image.rows, image.cols));
    radius = tl_size_min(radius, tl_size_max(image.rows, image.cols));
    const size_t side = tl_size_max(LEAST_TILE_SIDE, 4 * radius), span = side + 2 * radius;
    const size_t room = tl_size_min(span, image.rows) * tl_size_min(span, image.cols);
    const size_t tiles = tl_size_blocks(image.rows, side) * tl_size_blocks(image.cols, side);
    const size_t workers = tl_size_min(ctx->threads, tiles);
    const tl_block *mark = tl_mark(ctx);
    TL_SCRATCH(ctx, tl_sort_item, items, workers * 2 * room);
    TL_SCRATCH(ctx, uint32_t, ranks, workers * room);
    TL_SCRATCH(ctx, rank_word, words, workers * (room / WORD_BITS + 1));
    median_job job = {ctx, image, out, radius, side, room, items, ranks, words};
    TL_TRY(tl_parallel(ctx, tiles, filter_tile, &job));
    tl_release(ctx, mark);
    return TL_OK;
}
