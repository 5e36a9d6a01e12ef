#include "base/simd.h"

#include <string.h>

static const char *const names[] = {"portable", "avx2", "avx512"};
static tl_simd_set chosen;

static tl_simd_set best_set(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
        return TL_SIMD_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return TL_SIMD_AVX2;
#endif
    return TL_SIMD_PORTABLE;
}

tl_status tl_simd_choose(tl_context *ctx, const char *name) {
    const tl_simd_set best = best_set();
    if (!name || !*name)
        name = names[best];
    for (tl_simd_set set = TL_SIMD_PORTABLE; set <= TL_SIMD_AVX512; set++) {
        if (strcmp(name, names[set]) != 0)
            continue;
        if (set > best)
            return TL_FAIL(ctx, "THERMOLUA_SIMD is %s, but this processor stops at %s", name,
                           names[best]);
        chosen = set;
        return TL_OK;
    }
    return TL_FAIL(ctx, "THERMOLUA_SIMD must be portable, avx2 or avx512, got '%s'", name);
}

tl_simd_set tl_simd_chosen(void) {
    return chosen;
}

const char *tl_simd_name(void) {
    return names[chosen];
}
