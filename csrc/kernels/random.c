/* The engine's stream, and what is made of uniform draws. */
#include "kernels/random.h"
#include "kernels/loop.h"
#include "simd/hash.h"
#include "simd/trig.h"

/* The draws that follow the uint32 state in `params`. Each lane jumps over the others' draws. */
static void random_frand(const dv_batch *batch)
{
    dv_jump step = dv_jump_of(1), stride = dv_jump_of(WF_LANES);
    uint32_t states[WF_LANES],
        state = dv_jump_from(*(const uint32_t *)batch->params, dv_jump_of(batch->first));
    for (size_t k = 0; k < WF_LANES; k++)
        states[k] = state = dv_jump_from(state, step);
    double *out = batch->out[0];
    for (size_t i = 0, count = batch->count; i < count; i += WF_LANES) {
        for (size_t k = 0; k < WF_LANES; k++) {
            out[i + k] = (int32_t)(states[k] >> 9) * 0x1p-23;
            states[k] = dv_jump_from(states[k], stride);
        }
    }
}

/* Generates the fractions that the uint64 in `params` hashes to with 0, 1, 2 and so on. */
static void random_hashed(const dv_batch *batch)
{
    uint64_t key = *(const uint64_t *)batch->params;
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i++)
        out[i] = dv_hash_fraction(dv_hash(key, batch->first + i));
}

/* Uniforms to int64 indices. */
static void random_weighted_index(const dv_batch *batch)
{
    const dv_weighted_sampler sampler = *(const dv_weighted_sampler *)batch->params;
    double draws[DV_TILE]; /* apart from the input, which the indices may overwrite */
    for (size_t i = 0; i < batch->count; i += WD_LANES)
        wd_store(draws + i,
                 wd_min(wd_max(wd_load(batch->in[0] + i), wd_zero()), wd_splat(1 - 0x1p-53)));
    int64_t *out = batch->out[0];
    for (size_t i = 0, count = batch->count; i < count; i++) {
        size_t index = sampler.guide[(int64_t)(draws[i] * sampler.buckets)];
        double reach = draws[i] * sampler.total;
        index += sampler.running[index] <= reach; /* the likeliest step, without a branch */
        while (sampler.running[index] <= reach)
            index++;
        out[i] = (int64_t)index;
    }
}

/* Pairs of uniforms (for the angle, then the radius) and two radii, to xy points between those. */
static void random_in_annulus(const dv_batch *batch)
{
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wd a = wd_abs(wd_load(batch->in[1] + i)), b = wd_abs(wd_load(batch->in[2] + i));
        wd turn, area, sine, cosine, outer = wd_max(a, b);
        wd_load2(&turn, &area, batch->in[0] + 2 * i);
        wd_sincos(&sine, &cosine, wd_scale(turn, DV_FLOAT_TURN));
        /* As a share of the outer radius, whose square could overflow. */
        wd hole = wd_div(wd_min(a, b), wd_max(outer, wd_splat(DBL_MIN)));
        wd radius = wd_mul(outer, wd_sqrt(wd_mix(wd_mul(hole, hole), wd_splat(1), area)));
        wd taint = wd_add(wd_taint(a), wd_taint(b));
        wd_store2(out + 2 * i, wd_mul_add(radius, cosine, taint), wd_mul_add(radius, sine, taint));
    }
}

static size_t random_keep_in_ball(double *triples, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        double x = 2 * triples[3 * i] - 1, y = 2 * triples[3 * i + 1] - 1,
               z = 2 * triples[3 * i + 2] - 1;
        triples[3 * kept] = x, triples[3 * kept + 1] = y, triples[3 * kept + 2] = z;
        kept += x * x + y * y + z * z <= 1;
    }
    return kept;
}
