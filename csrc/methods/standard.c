#include "methods/standard.h"

#include <math.h>

#include "base/size.h"
#include "base/stage.h"

enum { BLOCK = 256 };

typedef struct {
    tl_stack frames, moments;
} moments_job;

static void moments_of_block(void *data, size_t block, size_t worker) {
    (void)worker;
    const moments_job *job = data;
    const size_t pixels = tl_stack_pixels(job->frames), first = block * BLOCK;
    const size_t count = tl_size_min(BLOCK, pixels - first);
    const float *start = job->frames.data + first;
    const double frames = (double)job->frames.frames;
    double mean[BLOCK] = {0}, sums[4][BLOCK] = {{0}}; /* of the powers 2 to 5 */
    for (size_t frame = 0; frame < job->frames.frames; frame++)
        for (size_t i = 0; i < count; i++)
            mean[i] += start[frame * pixels + i];
    for (size_t i = 0; i < count; i++)
        mean[i] /= frames;
    for (size_t frame = 0; frame < job->frames.frames; frame++)
        for (size_t i = 0; i < count; i++) {
            const double x = start[frame * pixels + i] - mean[i], square = x * x;
            sums[0][i] += square;
            sums[1][i] += square * x;
            sums[2][i] += square * square;
            sums[3][i] += square * square * x;
        }
    for (size_t i = 0; i < count; i++) {
        const double deviation = sqrt(sums[0][i] / frames);
        double scale = sums[0][i];
        for (size_t k = 0; k < 3; k++) {
            scale *= deviation;
            job->moments.data[k * pixels + first + i] =
                scale > 0 ? (float)(sums[k + 1][i] / scale) : 0;
        }
    }
}

tl_status tl_higher_moments(tl_context *ctx, tl_stack frames, tl_stack moments) {
    const size_t blocks = tl_size_blocks(tl_stack_pixels(frames), BLOCK);
    return tl_parallel_stage(ctx, "moments", blocks, moments_of_block,
                             &(moments_job){frames, moments});
}

static void row_to_polar(void *data, size_t row, size_t worker) {
    (void)worker;
    const tl_stack *spectrum = data;
    float *first = spectrum->data + row * spectrum->cols;
    float *second = first + spectrum->frames / 2 * tl_stack_pixels(*spectrum);
    for (size_t col = 0; col < spectrum->cols; col++) {
        const float real = first[col], imaginary = second[col];
        first[col] = atan2f(imaginary, real);
        second[col] = hypotf(real, imaginary);
    }
}

tl_status tl_to_phase_and_amplitude(tl_context *ctx, tl_stack spectrum) {
    return tl_parallel_stage(ctx, "phases", spectrum.frames / 2 * spectrum.rows, row_to_polar,
                             &spectrum);
}

typedef struct {
    tl_stack frames;
    tl_sound_model sound;
} contrast_job;

static void frame_to_contrast(void *data, size_t frame, size_t worker) {
    (void)worker;
    const contrast_job *job = data;
    const tl_sound_model *sound = &job->sound;
    const double level = sound->levels[frame], gain = sound->frame_gains[frame];
    float *values = tl_stack_frame(job->frames, frame).data;
    for (size_t i = 0; i < tl_stack_pixels(job->frames); i++) /* adding 0 turns -0 into 0 */
        values[i] =
            (float)((values[i] - level * sound->pattern[i]) * gain * sound->pixel_gains[i] + 0);
}

tl_status tl_to_contrast(tl_context *ctx, tl_stack frames, tl_sound_model sound) {
    return tl_parallel_stage(ctx, "contrast", frames.frames, frame_to_contrast,
                             &(contrast_job){frames, sound});
}

static void exponentiate_row(void *data, size_t row, size_t worker) {
    (void)worker;
    const tl_stack *images = data;
    float *values = images->data + row * images->cols;
    for (size_t col = 0; col < images->cols; col++)
        values[col] = expf(values[col]);
}

tl_status tl_exponentiate(tl_context *ctx, tl_stack images) {
    return tl_parallel(ctx, images.frames * images.rows, exponentiate_row, &images);
}
