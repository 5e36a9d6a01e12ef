/* Pixels travel row after row, so a lost packet is a run of them in that order. The receiver fills
 * it with one low value or with NaN, or leaves an earlier frame in its place. Both tests rest on
 * values that are exactly equal, which neither heat nor motion can bring about. */
#include "prepare/torn.h"

#include "base/size.h"
#include "base/statistics.h"
#include "prepare/recurrence.h"

enum { SHORTEST_RUN = 16, WINDOW = 5 }; /* pixels; frames */
enum { LIVELY_PART = 4 };               /* one in so many of a stale run's pixels is lively */
/* Rounding makes steps in a smooth picture too: of a few quanta, or in the last digits of float32.
 */
static const float FAR_QUANTA = 4, FAR_SHARE = 1e-4F;

typedef struct {
    const tl_reel *reel;
    tl_frame_list frames;
    float quantum;
    tl_recurrence recurrence;
    bool *lively; /* [frames.count, probes], of the recurrence's probes */
    tl_tear *torn;
} tear_job;

static const float *frame_at(const tear_job *job, size_t place) {
    return tl_reel_at(job->reel, job->frames, place);
}

/* What a pixel reads in most of the frames round this one; -INFINITY stands for no reading. */
static float usual_value(const tear_job *job, size_t place, size_t pixel) {
    const size_t count = tl_size_min(WINDOW, job->frames.count);
    const size_t first =
        tl_size_min(place - tl_size_min(place, WINDOW / 2), job->frames.count - count);
    float values[WINDOW];
    size_t readings = 0;
    for (size_t k = 0; k < count; k++) {
        values[readings] = frame_at(job, first + k)[pixel];
        readings += tl_is_reading(values[readings]);
    }
    return 2 * readings > count ? (float)tl_quantile(values, readings, 0.5) : -INFINITY;
}

static bool are_alike(float a, float b) {
    return a == b || (!tl_is_reading(a) && !tl_is_reading(b));
}

/* How high a run's pixels must usually read for its one value to be a filler; INFINITY if it cannot
 * be. A filler makes a step in the picture, which is in neither the scene nor the other frames. */
static float least_usual_value(const tear_job *job, size_t place, size_t first, size_t end) {
    const float *frame = frame_at(job, place);
    const float value = frame[first], far = FAR_QUANTA * job->quantum + FAR_SHARE * fabsf(value);
    if (!tl_is_reading(value))
        return -INFINITY;
    const size_t pixels = tl_reel_pixels(job->reel);
    const size_t beside =
        first > 0 && (end == pixels || !(frame[end] > frame[first - 1])) ? first - 1 : end;
    const float step = frame[beside] - value;
    if (!(step > far))
        return INFINITY;
    const float scene_change = fabsf(usual_value(job, place, beside) - frame[beside]);
    return value + far + fmaxf(step / 2, 2 * scene_change);
}

static bool is_filler(const tear_job *job, size_t place, size_t first, size_t end) {
    const float least = least_usual_value(job, place, first, end);
    const float *one = frame_at(job, place > 0 ? place - 1 : 2);
    const float *another = frame_at(job, place + 1 < job->frames.count ? place + 1 : place - 2);
    size_t lost = 0;
    for (size_t i = first; i < end && lost < SHORTEST_RUN; i++)
        if (one[i] > least || another[i] > least) /* as most frames must be, and quicker to see */
            lost += usual_value(job, place, i) > least;
    return lost >= SHORTEST_RUN;
}

/* How many pixels of a run have detail, and change at other times. */
static size_t count_lively(const tear_job *job, size_t place, const float *earlier, size_t first,
                           size_t end) {
    const float *frame = frame_at(job, place);
    const float *later = place + 1 < job->frames.count ? frame_at(job, place + 1) : earlier;
    size_t lively = 0;
    for (size_t i = first + 1; i < end; i++)
        lively += tl_is_reading(frame[i]) & (frame[i] != frame[i - 1]) & (frame[i] != earlier[i]) &
                  (frame[i] != later[i]);
    return lively;
}

/* Whether a run could not equal an earlier frame by standing still. */
static bool is_lively(const tear_job *job, size_t place, const float *earlier, size_t first,
                      size_t end) {
    const size_t lively = count_lively(job, place, earlier, first, end);
    return lively >= SHORTEST_RUN && LIVELY_PART * lively > end - first;
}

static bool is_stale(const tear_job *job, size_t place, size_t first, size_t end) {
    return is_lively(job, place, frame_at(job, place > 1 ? place - 2 : place + 1), first, end);
}

typedef bool run_test(const tear_job *job, size_t place, size_t first, size_t end);

typedef struct {
    size_t first, end;
} pixel_run;

/* The run round a pixel in which two arrays of `count` are alike; empty if they differ there. */
static pixel_run alike_round(const float *a, const float *b, size_t count, size_t pixel) {
    pixel_run run = {pixel, pixel};
    while (run.end < count && are_alike(a[run.end], b[run.end]))
        run.end++;
    while (run.end > pixel && run.first > 0 && are_alike(a[run.first - 1], b[run.first - 1]))
        run.first--;
    return run;
}

static bool is_part(const tear_job *job, size_t length) {
    return length >= SHORTEST_RUN && length < tl_reel_pixels(job->reel);
}

/* Tries each long run in which the frame is like `other`, by probing a pixel in every so many. */
static bool any_run(const tear_job *job, size_t place, const float *other, run_test *test) {
    const size_t extra = test == is_filler; /* which compares each pixel with the next */
    const size_t count = tl_reel_pixels(job->reel) - extra;
    const float *frame = frame_at(job, place);
    for (size_t probe = 0; probe < count; probe += SHORTEST_RUN - extra) {
        if (!are_alike(frame[probe], other[probe]))
            continue;
        const pixel_run run = alike_round(frame, other, count, probe);
        if (is_part(job, run.end + extra - run.first) &&
            test(job, place, run.first, run.end + extra))
            return true;
        probe = run.end;
    }
    return false;
}

static void search_frame(void *argument, tl_stop stop) {
    const tear_job *job = argument;
    const size_t place = stop.place;
    const float *frame = frame_at(job, place), *before = frame_at(job, place - (place > 0));
    if (any_run(job, place, frame + 1, is_filler))
        job->torn[place] = TL_FRAME_FILLED;
    else if (place > 0 && any_run(job, place, before, is_stale))
        job->torn[place] = TL_FRAME_STALE;
    const tl_recurrence *found = &job->recurrence;
    tl_recurrence_add(found, place, frame);
    for (size_t probe = 0; probe < found->probes; probe++) {
        const size_t first = probe * found->spacing;
        job->lively[place * found->probes + probe] =
            LIVELY_PART * count_lively(job, place, before, first, first + TL_PROBE_PIXELS) >=
            TL_PROBE_PIXELS;
    }
}

/* A receiver takes turns with many buffers, so a stale run may be of any age. Coarse values that
 * stand still recur all the time, so an older frame is fetched only for a lively probe. */
static tl_status compare_with_older(tl_context *ctx, const tear_job *job, size_t place) {
    const tl_recurrence *found = &job->recurrence;
    pixel_run run = {0, 0};
    for (size_t probe = 0; probe < found->probes && job->torn[place] == TL_FRAME_WHOLE; probe++) {
        const size_t entry = place * found->probes + probe, pixel = probe * found->spacing;
        const size_t age = found->ages[entry];
        if (age < 2 || pixel < run.end || !job->lively[entry])
            continue;
        const size_t needed[] = {
            tl_listed(job->frames, place - age), tl_listed(job->frames, place - 1),
            tl_listed(job->frames, place),
            tl_listed(job->frames, tl_size_min(place + 1, job->frames.count - 1))};
        const tl_frame_list list = {needed, sizeof needed / sizeof *needed};
        TL_TRY(tl_reel_load(ctx, job->reel, list, 0, list.count));
        run = alike_round(frame_at(job, place), frame_at(job, place - age),
                          tl_reel_pixels(job->reel), pixel);
        if (is_part(job, run.end - run.first) &&
            is_lively(job, place, frame_at(job, place - 1), run.first, run.end))
            job->torn[place] = TL_FRAME_STALE;
    }
    return tl_poll(ctx);
}

tl_status tl_find_torn(tl_context *ctx, const tl_reel *reel, tl_frame_list frames, float quantum,
                       tl_tear *torn) {
    for (size_t place = 0; place < frames.count; place++)
        torn[place] = TL_FRAME_WHOLE;
    if (frames.count < 3)
        return TL_OK;
    tear_job job = {.reel = reel, .frames = frames, .quantum = quantum, .torn = torn};
    TL_TRY(tl_recurrence_start(ctx, frames.count, tl_reel_pixels(reel), &job.recurrence));
    TL_SCRATCH(ctx, bool, lively, tl_size_mul(frames.count, job.recurrence.probes));
    job.lively = lively;
    TL_TRY(tl_visit_frames(ctx, (tl_pass){reel, frames, .margin = WINDOW - 1}, search_frame, &job));
    TL_TRY(tl_recurrence_finish(ctx, &job.recurrence));
    for (size_t place = 0; place < frames.count; place++)
        TL_TRY(compare_with_older(ctx, &job, place));
    return TL_OK;
}
