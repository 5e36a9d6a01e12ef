/* Kernel PCA within the span of a few landmarks (Williams and Seeger, 2001).
 *
 * With L L' the kernel among the landmarks, a sample's coordinates in that span are
 * L^-1 k(landmarks, x), and the components are the principal axes of those coordinates. One pass
 * sums their second moments, so no matrix of samples by landmarks is ever held.
 *
 * Noise fills every feature, and over its short distances the kernel is linear. Landmarks would
 * have to outnumber the features to follow it, and so to tell a faint component from it. So where
 * the problem allows, the kernel is split (see tile.h). Its linear part gives each feature a
 * coordinate of its own, which is exact, and the landmarks are left with the smooth rest. */
#pragma once

#include "learn/kpca/landmarks.h"
#include "learn/kpca/problem.h"

/* Fills the model's eigenvalues and its weights, and its slopes if the problem splits the kernel,
 * for axes of unit length. The model's points must be the landmarks, and their number one less than
 * a multiple of TL_STRIP. *missed gets the fraction of the kernel's trace that lies outside their
 * span. */
tl_status tl_nystrom(tl_context *ctx, const tl_kernel_problem *problem,
                     const tl_landmarks *landmarks, const tl_kernel_model *model, double *missed);
