/* The model is that of Minkina and Dudzik, "Infrared Thermography: Errors and Uncertainties"
 * (2009). Without a window it gives the temperatures of FLIR's own software. A window is put half
 * way to the part, as Thermimage and flirpy have it. */
#include "io/flir/radiometry.h"

#include <math.h>

/* The counts that a black body gives. */
static double signal_of(const tl_calibration *camera, double celsius) {
    return camera->r1 / (camera->r2 * (exp(camera->b / (celsius + TL_ZERO_CELSIUS)) - camera->f)) -
           camera->o;
}

static double celsius_of(const tl_calibration *camera, double signal) {
    const double kelvin =
        camera->b / log(camera->r1 / (camera->r2 * (signal + camera->o)) + camera->f);
    return signal + camera->o > 0 && kelvin > 0 && isfinite(kelvin) ? kelvin - TL_ZERO_CELSIUS
                                                                    : NAN;
}

static double air_transmission(const tl_calibration *camera, double distance_m) {
    const double c = camera->scene.air_c, root = sqrt(distance_m);
    const double water = sqrt(camera->scene.humidity *
                              exp(1.5587 + c * (0.06939 + c * (-2.7816e-4 + c * 6.8455e-7))));
    return camera->x * exp(-root * (camera->alpha1 + camera->beta1 * water)) +
           (1 - camera->x) * exp(-root * (camera->alpha2 + camera->beta2 * water));
}

/* The radiation at the camera is share * (that of a black body as warm as the part) + glow. */
typedef struct {
    double share, glow;
} light_path;

/* Adds a layer on the camera's side. What it does not let through, it emits. */
static light_path through(const tl_calibration *camera, light_path path, double transmission,
                          double celsius) {
    return (light_path){transmission * path.share,
                        transmission * path.glow + (1 - transmission) * signal_of(camera, celsius)};
}

static light_path path_to_camera(const tl_calibration *camera) {
    const tl_scene scene = camera->scene;
    const light_path surface =
        through(camera, (light_path){1, 0}, scene.emissivity, scene.reflected_c);
    /* The air's transmission is no plain exponential, so two halves do not make the whole. */
    if (scene.window_transmission == 1)
        return through(camera, surface, air_transmission(camera, scene.distance_m), scene.air_c);
    const double half = air_transmission(camera, scene.distance_m / 2);
    const light_path window = through(camera, through(camera, surface, half, scene.air_c),
                                      scene.window_transmission, scene.window_c);
    return through(camera, window, half, scene.air_c);
}

size_t tl_temperature_table(const tl_calibration *calibration, double *celsius) {
    const light_path path = path_to_camera(calibration);
    size_t valid = 0;
    for (size_t counts = 0; counts < TL_COUNT_LEVELS; counts++) {
        const double signal = ((double)counts - path.glow) / path.share;
        celsius[counts] = path.share > 0 ? celsius_of(calibration, signal) : NAN;
        valid += !isnan(celsius[counts]);
    }
    return valid;
}
