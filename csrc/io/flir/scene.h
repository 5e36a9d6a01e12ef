/* The conditions of a FLIR measurement: the caller's, and else the file's if they can be true. */
#pragma once

#include "io/reader.h"

/* `scene` holds the file's settings, and gets those to use. A stored setting that cannot be true is
 * an error that names its option, unless it has no effect on the temperatures. */
tl_status tl_settle_scene(tl_context *ctx, tl_scene wanted, tl_scene *scene);
