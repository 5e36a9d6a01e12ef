#include "nn/loss.h"

#include <math.h>

typedef struct {
    double value, slope;
} loss_point;

static loss_point evaluate(tl_loss loss, double x, double target) {
    switch (loss) {
    case TL_SQUARED_ERROR: return (loss_point){(x - target) * (x - target), 2 * (x - target)};
    case TL_CROSS_ENTROPY: /* log(1 + e^x) - target x, in a form that cannot overflow */
        return (loss_point){fmax(x, 0) + log1p(exp(-fabs(x))) - target * x,
                            1 / (1 + exp(-x)) - target};
    case TL_HINGE:
        return target * x >= 1 ? (loss_point){0, 0} : (loss_point){1 - target * x, -target};
    case TL_LINEAR_LOSS: return (loss_point){-target * x, -target};
    }
    return (loss_point){NAN, NAN};
}

double tl_loss_mean(tl_loss loss, const double *x, const double *target, size_t count,
                    double *gradient) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const loss_point point = evaluate(loss, x[i], target[i]);
        sum += point.value;
        gradient[i] = point.slope / (double)count;
    }
    return sum / (double)count;
}
