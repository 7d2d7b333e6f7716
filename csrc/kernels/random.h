/* Random draws. All start from uniform doubles in [0, 1). */
#pragma once

#include "simd/platform.h"

/* One step of the engine's FRandomStream, or a jump ahead by many: state -> factor state + term. */
typedef struct {
    uint32_t factor, term;
} dv_jump;

DV_INLINE uint32_t dv_jump_from(uint32_t state, dv_jump jump)
{
    return state * jump.factor + jump.term;
}

DV_INLINE dv_jump dv_jump_of(uint64_t steps)
{
    dv_jump whole = {1, 0}, part = {196314165, 907633515};
    for (; steps > 0; steps /= 2) {
        if (steps % 2)
            whole = (dv_jump){whole.factor * part.factor, dv_jump_from(whole.term, part)};
        part = (dv_jump){part.factor * part.factor, dv_jump_from(part.term, part)};
    }
    return whole;
}

/* A draw u picks the first index whose running total exceeds u * total.
 * The search starts at guide[floor(u * buckets)] (Chen and Asau's guide table). */
typedef struct {
    const double *running;
    const size_t *guide;
    double total, buckets;
} dv_weighted_sampler;

/* Takes `count` triples of uniforms as points in the cube of -1 .. 1, and moves those within the
 * unit ball to the front. Returns how many they are. */
typedef size_t dv_ball_kernel(double *triples, size_t count);
