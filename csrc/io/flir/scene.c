#include "io/flir/scene.h"

#include <float.h>
#include <math.h>

typedef struct {
    const char *what, *option;
    double least, most;
    double usual; /* stands in where the setting has no effect, and is the example in the error */
} setting;

/* Kelvin typed as degrees Celsius lie above this range, and the reverse lies below it. */
#define SURROUNDINGS_C -100, 200, 20

static const setting EMISSIVITY = {"the emissivity", "emissivity", FLT_MIN, 1, 0.95};
static const setting DISTANCE = {"the distance in metres", "distance_m", 0, 1e4, 1};
static const setting HUMIDITY = {"the humidity", "humidity", 0, 1, 0.5};
static const setting TRANSMISSION = {"the window's transmission", "window_transmission", 0, 1, 1};
static const setting REFLECTED = {"the reflected temperature in °C", "reflected_c", SURROUNDINGS_C};
static const setting AIR = {"the air's temperature in °C", "air_c", SURROUNDINGS_C};
static const setting WINDOW = {"the window's temperature in °C", "window_c", SURROUNDINGS_C};

static tl_status settle(tl_context *ctx, setting rule, double wanted, bool matters, double *value) {
    if (!isnan(wanted))
        *value = wanted;
    else if (!matters)
        *value = rule.usual;
    else if (!(*value >= rule.least && *value <= rule.most))
        return TL_FAIL(ctx,
                       "the file gives %s as %.5g, which is not credible; give the true one, as in "
                       "%s = %g",
                       rule.what, *value, rule.option, rule.usual);
    return TL_OK;
}

tl_status tl_settle_scene(tl_context *ctx, tl_scene wanted, tl_scene *scene) {
    /* A camera that knows nothing of windows leaves their fields at 0. */
    if (scene->window_transmission == 0)
        scene->window_transmission = 1;
    TL_TRY(settle(ctx, EMISSIVITY, wanted.emissivity, true, &scene->emissivity));
    TL_TRY(settle(ctx, DISTANCE, wanted.distance_m, true, &scene->distance_m));
    TL_TRY(
        settle(ctx, TRANSMISSION, wanted.window_transmission, true, &scene->window_transmission));
    TL_TRY(settle(ctx, REFLECTED, wanted.reflected_c, scene->emissivity < 1, &scene->reflected_c));
    TL_TRY(settle(ctx, AIR, wanted.air_c, scene->distance_m > 0, &scene->air_c));
    TL_TRY(settle(ctx, HUMIDITY, wanted.humidity, scene->distance_m > 0, &scene->humidity));
    return settle(ctx, WINDOW, wanted.window_c, scene->window_transmission < 1, &scene->window_c);
}
