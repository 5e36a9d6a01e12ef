/* The half of the MATLAB reader that calls matio, and so runs in a child process. */
#pragma once

#include "io/array/remote.h"

tl_library_opener tl_mat_open;
