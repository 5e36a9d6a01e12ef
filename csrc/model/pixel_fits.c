#include "model/pixel_fits.h"

#include <math.h>

#include "base/parallel.h"
#include "linalg/matrix.h"
#include "model/response.h"

/* An onset ends at this share of the peak, and the model is good to the second share of it. */
static const double ONSET_SHARE = 0.7, MODEL_ERROR = 0.02;

typedef struct {
    tl_stack curves;
    tl_matrix table;
    const double *noise;
    double level;
    const float *mask;
    float *entries, *errors;
} table_job;

typedef struct {
    double entry, error;
} reading;

static double value_at(const table_job *job, size_t span, size_t pixel) {
    return job->curves.data[span * tl_stack_pixels(job->curves) + pixel];
}

static reading read_column(const table_job *job, size_t span, size_t pixel) {
    const double value = value_at(job, span, pixel);
    size_t above = 0, below = job->table.rows - 1;
    while (below - above > 1) {
        const size_t middle = (above + below) / 2;
        *(tl_row(job->table, middle)[span] > value ? &above : &below) = middle;
    }
    const double top = tl_row(job->table, above)[span];
    const double fall = fmax(top - tl_row(job->table, below)[span], 1e-12);
    return (reading){(double)above + fmin(fmax((top - value) / fall, 0), 1),
                     job->noise[span] / fall};
}

static void read_row(void *data, size_t y, size_t worker) {
    (void)worker;
    const table_job *job = data;
    for (size_t pixel = y * job->curves.cols; pixel < (y + 1) * job->curves.cols; pixel++) {
        size_t span = 1;
        while (span + 1 < job->curves.frames && !(value_at(job, span, pixel) >= job->level))
            span++;
        const double before = value_at(job, span - 1, pixel), after = value_at(job, span, pixel);
        const bool crosses = before < job->level && after > job->level && span > 1;
        const double late = crosses ? (job->level - before) / (after - before) : 1;
        const reading second = read_column(job, span, pixel);
        const reading first = crosses ? read_column(job, span - 1, pixel) : second;
        job->entries[pixel] = (float)((1 - late) * first.entry + late * second.entry);
        job->errors[pixel] = (float)hypot((1 - late) * first.error, late * second.error);
    }
}

tl_status tl_read_crossings(tl_context *ctx, tl_stack curves, tl_matrix table, const double *noise,
                            double level, float *entries, float *errors) {
    table_job job = {curves, table, noise, level, NULL, entries, errors};
    return tl_parallel(ctx, curves.rows, read_row, &job);
}

static size_t match_onset(const table_job *job, size_t pixel) {
    double curve[TL_MAX_SPANS] = {0}, weights[TL_MAX_SPANS], peak = 0;
    for (size_t span = 0; span < job->curves.frames; span++) {
        curve[span] = value_at(job, span, pixel);
        peak = fmax(peak, fabs(curve[span]));
    }
    const double end = fmin(ONSET_SHARE * peak, job->level);
    size_t count = 0, best = 0;
    do
        weights[count] = 1 / (pow(job->noise[count], 2) + pow(MODEL_ERROR * end, 2));
    while (++count < job->curves.frames && fabs(curve[count - 1]) < end);
    double least = INFINITY;
    for (size_t entry = 0; entry < job->table.rows; entry++) {
        const double *model = tl_row(job->table, entry);
        double cost = 0;
        for (size_t span = 0; span < count; span++)
            cost += weights[span] * (curve[span] - model[span]) * (curve[span] - model[span]);
        best = cost < least ? entry : best;
        least = cost < least ? cost : least;
    }
    return best;
}

static void match_row(void *data, size_t y, size_t worker) {
    (void)worker;
    const table_job *job = data;
    for (size_t pixel = y * job->curves.cols; pixel < (y + 1) * job->curves.cols; pixel++)
        job->entries[pixel] = job->mask[pixel] > 0 ? (float)match_onset(job, pixel) : NAN;
}

tl_status tl_match_onsets(tl_context *ctx, tl_stack curves, tl_matrix table, const double *noise,
                          double level, const float *mask, float *entries) {
    table_job job = {curves, table, noise, level, mask, entries, NULL};
    return tl_parallel(ctx, curves.rows, match_row, &job);
}

typedef struct {
    const float *entries;
    tl_matrix table;
    tl_stack curves;
} lookup_job;

static void look_up_row(void *argument, size_t row, size_t worker) {
    (void)worker;
    const lookup_job *job = argument;
    const size_t cols = job->curves.cols, last = job->table.rows - 1;
    for (size_t pixel = row * cols; pixel < (row + 1) * cols; pixel++) {
        const double entry = fmin(fmax(job->entries[pixel], 0), (double)last);
        const size_t below = (size_t)entry;
        const double *from = tl_row(job->table, below);
        const double *to = tl_row(job->table, below + (below < last));
        for (size_t span = 0; span < job->curves.frames; span++)
            tl_stack_frame(job->curves, span).data[pixel] =
                (float)(from[span] + (entry - (double)below) * (to[span] - from[span]));
    }
}

tl_status tl_table_curves(tl_context *ctx, const float *entries, tl_matrix table, tl_stack curves) {
    return tl_parallel(ctx, curves.rows, look_up_row, &(lookup_job){entries, table, curves});
}
