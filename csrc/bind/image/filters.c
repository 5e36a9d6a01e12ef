/* Filters that make one image of another. */
#include <float.h>
#include <lauxlib.h>
#include <math.h>
#include <string.h>

#include "bind/arguments.h"
#include "bind/call.h"
#include "bind/storage.h"
#include "bind/topic.h"
#include "image/blur.h"
#include "image/convolve.h"
#include "image/flood.h"
#include "image/median.h"
#include "image/resample.h"

/* NULL where the argument is nil. */
static const float *check_weights(lua_State *L, int index, const char *name, tl_shape shape) {
    if (!lua_toboolean(L, index))
        return NULL;
    tl_check_has_shape(L, index, name, shape);
    return tl_check_matrix32(L, index, name).data;
}

static int smooth(lua_State *L) {
    const tl_stack images = tl_check_stack(L, 1, "the images");
    const double sigma = tl_check_number(L, 2, "sigma_px", 0, TL_MAX_SIGMA);
    const float *weights = check_weights(L, 3, "mask", TL_SHAPE(images.rows, images.cols));
    tl_stack out = images;
    out.data = tl_push_unfilled(L, TL_FLOAT32, TL_SHAPE(out.frames, out.rows, out.cols)).data;
    TL_CALL(L, TL_NO_PROGRESS, tl_blur_each(ctx, images, weights, sigma, out));
    return 1;
}

/* Gives pixels that are not finite no weight, and makes NaN of those with nothing in reach. */
static tl_status blur_known(tl_context *ctx, tl_matrix32 image, const float *given, double sigma,
                            tl_matrix32 out) {
    const size_t pixels = image.rows * image.cols;
    TL_SCRATCH(ctx, float, weights, pixels);
    bool all_count = true;
    for (size_t i = 0; i < pixels; i++) {
        weights[i] = !isfinite(image.data[i]) ? 0 : given ? given[i] : 1;
        all_count &= weights[i] > 0;
    }
    TL_TRY(tl_blur(ctx, image, given || !all_count ? weights : NULL, sigma, out));
    if (all_count)
        return TL_OK;
    const tl_matrix32 reach = {weights, image.rows, image.cols};
    TL_TRY(tl_blur(ctx, reach, NULL, sigma, reach));
    for (size_t i = 0; i < pixels; i++)
        out.data[i] = reach.data[i] > 0 ? out.data[i] : NAN;
    return TL_OK;
}

static int blur(lua_State *L) {
    const tl_matrix32 image = tl_check_matrix32(L, 1, "the image");
    const double sigma = tl_check_number(L, 2, "sigma_px", 0, TL_MAX_SIGMA);
    const float *weights = check_weights(L, 3, "weights", TL_SHAPE(image.rows, image.cols));
    const tl_matrix32 out = tl_push_matrix32(L, image.rows, image.cols);
    TL_CALL(L, TL_NO_PROGRESS, blur_known(ctx, image, weights, sigma, out));
    return 1;
}

static int median_filter(lua_State *L) {
    const tl_matrix32 image = tl_check_matrix32(L, 1, "the image");
    const size_t radius = tl_check_size(L, 2, "radius_px", 0, SIZE_MAX);
    const tl_matrix32 out = tl_push_matrix32(L, image.rows, image.cols);
    TL_CALL(L, TL_NO_PROGRESS, tl_median_filter(ctx, image, radius, out));
    return 1;
}

static int convolve_image(lua_State *L) {
    static const char *const borders[] = {"reflect", "nearest", "zero", NULL};
    const tl_matrix32 image = tl_check_matrix32(L, 1, "the image");
    const tl_matrix32 kernel = tl_check_matrix32(L, 2, "the kernel");
    const tl_border border = luaL_checkoption(L, 3, NULL, borders);
    tl_check_finite(L, 2, "the kernel");
    const tl_matrix32 out = tl_push_matrix32(L, image.rows, image.cols);
    TL_CALL(L, TL_NO_PROGRESS, tl_convolve(ctx, image, kernel, border, out));
    return 1;
}

static tl_status fill_copy(tl_context *ctx, tl_matrix32 image, tl_matrix32 out) {
    tl_flood_state flood;
    TL_TRY(tl_flood_start(ctx, image.rows, image.cols, &flood));
    memcpy(out.data, image.data, image.rows * image.cols * sizeof(float));
    return tl_fill_missing(ctx, out, &flood);
}

static int fill_missing(lua_State *L) {
    const tl_matrix32 image = tl_check_matrix32(L, 1, "the image");
    const tl_matrix32 out = tl_push_matrix32(L, image.rows, image.cols);
    TL_CALL(L, TL_NO_PROGRESS, fill_copy(ctx, image, out));
    return 1;
}

static tl_interpolation check_interpolation(lua_State *L, int index) {
    return tl_field_choice(L, index, "interpolation",
                           (const char *const[]){"linear", "cubic", NULL});
}

static int shift_image(lua_State *L) {
    static const char *const borders[] = {"nan", "nearest", NULL};
    const tl_matrix32 image = tl_check_matrix32(L, 1, "the image");
    const tl_image_shift shift = {.x = tl_check_number(L, 2, "x_px", -DBL_MAX, DBL_MAX),
                                  .y = tl_check_number(L, 3, "y_px", -DBL_MAX, DBL_MAX),
                                  .interpolation = check_interpolation(L, 4),
                                  .repeat_edge = tl_field_choice(L, 4, "border", borders) == 1};
    const tl_matrix32 out = tl_push_matrix32(L, image.rows, image.cols);
    TL_CALL(L, TL_NO_PROGRESS, tl_shift_image(ctx, image, shift, out));
    return 1;
}

/* x and y count from 1. */
static tl_status sample_each(const tl_context *ctx, tl_matrix32 image, const double *x,
                             const double *y, tl_interpolation interpolation, tl_tensor out) {
    const size_t count = tl_shape_count(out.shape);
    for (size_t i = 0; i < count; i++) {
        ((float *)out.data)[i] = tl_sample_image(image, x[i] - 1, y[i] - 1, interpolation);
        TL_TRY(tl_poll(ctx));
    }
    return TL_OK;
}

static int sample_image(lua_State *L) {
    const tl_matrix32 image = tl_check_matrix32(L, 1, "the image");
    const tl_tensor x = tl_check_dense(L, 2, "x", TL_FLOAT64, TL_ANY_RANK);
    const tl_tensor y = tl_check_dense(L, 3, "y", TL_FLOAT64, TL_ANY_RANK);
    const tl_interpolation interpolation = check_interpolation(L, 4);
    tl_check_has_shape(L, 3, "y", x.shape);
    const tl_tensor out = tl_push_tensor(L, TL_FLOAT32, x.shape);
    TL_CALL(L, TL_NO_PROGRESS, sample_each(ctx, image, x.data, y.data, interpolation, out));
    return 1;
}

TL_TOPIC(L) {
    static const luaL_Reg functions[] = {
        {"smooth", smooth},
        {"blur", blur},
        {"median_filter", median_filter},
        {"convolve_image", convolve_image},
        {"fill_missing", fill_missing},
        {"shift_image", shift_image},
        {"sample_image", sample_image},
        {NULL, NULL},
    };
    luaL_setfuncs(L, functions, 0);
}
