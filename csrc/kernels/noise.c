/* Unreal's Perlin noise (FMath::PerlinNoise2D and 3D), operation for operation in float32.
 *
 * It takes three steps: split each position into a lattice cell and a fraction, look up the
 * gradients at the cell's corners, and blend them.
 * A position that is not finite as a float32 gives NaN.
 */
#include "kernels/noise.h"
#include "kernels/loop.h"
#include "simd/vec3.h"

/* Unreal Engine's own permutation, by Epic Games: no other gives the engine's values. */
// clang-format off
static const uint8_t PERMUTATION[256] = {
     63,   9, 212, 205,  31, 128,  72,  59, 137, 203, 195, 170, 181, 115, 165,  40,
    116, 139, 175, 225, 132,  99, 222,   2,  41,  15, 197,  93, 169,  90, 228,  43,
    221,  38, 206, 204,  73,  17,  97,  10,  96,  47,  32, 138, 136,  30, 219,  78,
    224,  13, 193,  88, 134, 211,   7, 112, 176,  19, 106,  83,  75, 217,  85,   0,
     98, 140, 229,  80, 118, 151, 117, 251, 103, 242,  81, 238, 172,  82, 110,   4,
    227,  77, 243,  46,  12, 189,  34, 188, 200, 161,  68,  76, 171, 194,  57,  48,
    247, 233,  51, 105,   5,  23,  42,  50, 216,  45, 239, 148, 249,  84,  70, 125,
    108, 241,  62,  66,  64, 240, 173, 185, 250,  49,   6,  37,  26,  21, 244,  60,
    223, 255,  16, 145,  27, 109,  58, 102, 142, 253, 120, 149, 160, 124, 156,  79,
    186, 135, 127,  14, 121,  22,  65,  54, 153,  91, 213, 174,  24, 252, 131, 192,
    190, 202, 208,  35,  94, 231,  56,  95, 183, 163, 111, 147,  25,  67,  36,  92,
    236,  71, 166,   1, 187, 100, 130, 143, 237, 178, 158, 104, 184, 159, 177,  52,
    214, 230, 119,  87, 114, 201, 179, 198,   3, 248, 182,  39,  11, 152, 196, 113,
     20, 232,  69, 141, 207, 234,  53,  86, 180, 226,  74, 150, 218,  29, 133,   8,
     44, 123,  28, 146,  89, 101, 154, 220, 126, 155, 122, 210, 168, 254, 162, 129,
     33,  18, 209,  61, 191, 199, 157, 245,  55, 164, 167, 215, 246, 144, 107, 235,
};
// clang-format on

/* A gradient dotted with an offset is the sum of two signed terms, which four bits describe. */
enum { FLIP_FIRST = 8, FLIP_SECOND = 4, OTHER_FIRST = 2, OTHER_SECOND = 1 };

/* In 2D the terms are x and y, or else nothing. */
static unsigned gradient_2d(unsigned hash)
{
    static const int gradients[8][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                        {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    int x = gradients[hash & 7][0], y = gradients[hash & 7][1];
    return (x < 0) * FLIP_FIRST + (y < 0) * FLIP_SECOND + !x * OTHER_FIRST + !y * OTHER_SECOND;
}

/* In 3D the terms are x and z, or else y. */
static unsigned gradient_3d(unsigned hash)
{
    static const int gradients[16][3] = {
        {1, 0, 1},  {1, 1, 0},  {0, 1, 1},  {-1, 1, 0},  {-1, 0, 1},  {-1, -1, 0},
        {0, -1, 1}, {1, -1, 0}, {1, 0, -1}, {0, 1, -1},  {-1, 0, -1}, {0, -1, -1},
        {1, 1, 0},  {-1, 1, 0}, {0, -1, 1}, {0, -1, -1},
    };
    int x = gradients[hash & 15][0], y = gradients[hash & 15][1], z = gradients[hash & 15][2];
    return ((x ? x : y) < 0) * FLIP_FIRST + ((z ? z : y) < 0) * FLIP_SECOND + !x * OTHER_FIRST +
           !z * OTHER_SECOND;
}

static dv_lattice gradient_lattice;

static void noise_prepare(void)
{
    for (unsigned i = 0; i < 256; i++) {
        unsigned here = PERMUTATION[i], next = PERMUTATION[(i + 1) & 255];
        gradient_lattice.permutation[i] = (uint8_t)here;
        gradient_lattice.edges_2d[i] = (uint8_t)(gradient_2d(here) << 4 | gradient_2d(next));
        gradient_lattice.edges_3d[i] = (uint8_t)(gradient_3d(here) << 4 | gradient_3d(next));
    }
    dv_lattice_prepare(&gradient_lattice);
}

/* Each step below works on the WF_LANES points from i on. */
typedef struct {
    float x[DV_TILE], y[DV_TILE], z[DV_TILE]; /* fractions; the noise ends up in x */
    uint32_t cells[DV_TILE];                  /* X << 16 | Y << 8 | Z, and then the gradients */
} lattice;

DV_INLINE wi split_axis(float *fraction, wd low, wd high)
{
    wf position = wf_narrow(low, high), cell = wf_floor(position);
    wf_store(fraction, wf_sub(position, cell));
    return wi_low_byte(cell);
}

DV_INLINE void split_3d(lattice *at, size_t i, wvec3 low, wvec3 high)
{
    wi x = wi_shift_left(split_axis(at->x + i, low.x, high.x), 16);
    wi y = wi_shift_left(split_axis(at->y + i, low.y, high.y), 8);
    wi_store(at->cells + i, wi_or(wi_or(x, y), split_axis(at->z + i, low.z, high.z)));
}

DV_INLINE wf fade(wf t)
{
    wf inner = wf_add(wf_mul(t, wf_sub(wf_mul(t, wf_splat(6)), wf_splat(15))), wf_splat(10));
    return wf_mul(wf_mul(wf_mul(t, t), t), inner);
}

/* The value of corner number `corner`, whose gradient is that many nibbles below the top. */
DV_INLINE wf corner_value(wi gradients, int corner, wf first, wf other, wf second)
{
    first = wf_select_by_bit(gradients, 29 - 4 * corner, other, first);
    second = wf_select_by_bit(gradients, 28 - 4 * corner, other, second);
    return wf_add(wf_flip(first, wi_shift_left(gradients, 4 * corner)),
                  wf_flip(second, wi_shift_left(gradients, 4 * corner + 1)));
}

/* Along X from `corner` to the one `across` corners later. */
DV_INLINE wf edge_value(wi gradients, int corner, int across, wf x, wf other, wf second, wf u)
{
    return wf_blend(corner_value(gradients, corner, x, other, second),
                    corner_value(gradients, corner + across, wf_sub(x, wf_splat(1)), other, second),
                    u);
}

DV_INLINE void blend_3d(lattice *at, size_t i)
{
    wi gradients = wi_load(at->cells + i);
    wf x = wf_load(at->x + i), y = wf_load(at->y + i), z = wf_load(at->z + i), one = wf_splat(1);
    wf y1 = wf_sub(y, one), z1 = wf_sub(z, one), u = fade(x), v = fade(y);
    wf below = wf_blend(edge_value(gradients, 0, 4, x, y, z, u),
                        edge_value(gradients, 2, 4, x, y1, z, u), v);
    wf above = wf_blend(edge_value(gradients, 1, 4, x, y, z1, u),
                        edge_value(gradients, 3, 4, x, y1, z1, u), v);
    wf noise = wf_mul(wf_splat(0.97f), wf_blend(below, above, fade(z)));
    wf_store(at->x + i, wf_clamp(noise, wf_splat(-1), one));
}

DV_INLINE void split_2d(lattice *at, size_t i, const double *pairs)
{
    wd x_low, y_low, x_high, y_high;
    wd_load2(&x_low, &y_low, pairs + 2 * i);
    wd_load2(&x_high, &y_high, pairs + 2 * (i + WD_LANES));
    wi x = split_axis(at->x + i, x_low, x_high), y = split_axis(at->y + i, y_low, y_high);
    wi_store(at->cells + i, wi_or(wi_shift_left(x, 16), wi_shift_left(y, 8)));
}

DV_INLINE void blend_2d(lattice *at, size_t i)
{
    wi gradients = wi_load(at->cells + i);
    wf x = wf_load(at->x + i), y = wf_load(at->y + i), u = fade(x), nothing = wf_splat(0);
    wf low = edge_value(gradients, 0, 2, x, nothing, y, u);
    wf high = edge_value(gradients, 1, 2, x, nothing, wf_sub(y, wf_splat(1)), u);
    wf_store(at->x + i, wf_blend(low, high, fade(y)));
}

static void store_noise(double *out, const lattice *at, size_t count)
{
    for (size_t i = 0; i < count; i += WD_LANES)
        wd_store(out + i, wd_load_floats(at->x + i));
}

/* xy pairs to one double each. */
static void noise_perlin_2d(const dv_batch *batch)
{
    lattice at;
    const double *in = batch->in[0];
    size_t count = batch->count;
    for (size_t i = 0; i < count + 2 * DV_LAG; i += WF_LANES) {
        if (dv_is_due(i, 0, count))
            split_2d(&at, i, in);
        if (dv_is_due(i, 1, count))
            wi_look_up_2d(at.cells + (i - DV_LAG), &gradient_lattice);
        if (dv_is_due(i, 2, count))
            blend_2d(&at, i - 2 * DV_LAG);
    }
    store_noise(batch->out[0], &at, count);
}

/* xyz triples to one double each. */
static void noise_perlin_3d(const dv_batch *batch)
{
    lattice at;
    const double *in = batch->in[0];
    size_t count = batch->count;
    for (size_t i = 0; i < count + 2 * DV_LAG; i += WF_LANES) {
        if (dv_is_due(i, 0, count)) {
            dv_prefetch(in, 3, i, WF_LANES);
            split_3d(&at, i, wvec3_load(in + 3 * i), wvec3_load(in + 3 * (i + WD_LANES)));
        }
        if (dv_is_due(i, 1, count))
            wi_look_up_3d(at.cells + (i - DV_LAG), &gradient_lattice);
        if (dv_is_due(i, 2, count))
            blend_3d(&at, i - 2 * DV_LAG);
    }
    store_noise(batch->out[0], &at, count);
}

/* The plugin adds the golden ratio's fraction, so that a grid spaced like the lattice is not
 * sampled at the lattice's zeros. Multiplying by 1 / scale would round differently. */
DV_INLINE wd noise_coordinate(wd world, wd shift, wd scale)
{
    return wd_add(wd_div(wd_add(world, shift), scale), wd_splat(0.6180339887498949));
}

DV_INLINE wvec3 noise_position(const double *in, size_t i, wvec3 shift, wd scale)
{
    dv_prefetch(in, 3, i, WD_LANES);
    wvec3 world = wvec3_load(in + 3 * i);
    return (wvec3){noise_coordinate(world.x, shift.x, scale),
                   noise_coordinate(world.y, shift.y, scale),
                   noise_coordinate(world.z, shift.z, scale)};
}

/* Moves the points as they lie in memory, as do the `steps`, which spares turning rows into lanes.
 */
DV_INLINE void move_points(double *out, const double *in, const lattice *at, size_t i,
                           const double *steps)
{
    dv_prefetch(out, 3, i, WF_LANES);
    for (size_t half = 0; half < 2; half++) {
        size_t row = i + half * WD_LANES;
        wd noise = wd_load_floats(at->x + row);
        for (int part = 0; part < 3; part++) {
            size_t k = (size_t)part * WD_LANES;
            wd way = wd_mul(wd_load(steps + k), wd_thrice(noise, part));
            wd_store(out + 3 * row + k, wd_add(way, wd_load(in + 3 * row + k)));
        }
    }
}

/* xyz triples to xyz triples. The blend comes between the two halves of the divisions, so that the
 * divider and the other units are never idle for long. */
static void noise_offset(const dv_batch *batch)
{
    lattice at;
    wvec3 ring[2 * DV_LAG / WD_LANES];
    const dv_noise_offset *offset = batch->params;
    const double *in = batch->in[0];
    double *out = batch->out[0];
    size_t count = batch->count;
    wvec3 shift = wvec3_splat(offset->shift);
    DV_ALIGNED double steps[3 * WD_LANES];
    wvec3_store(steps, wvec3_splat(offset->step));
    wd scale = wd_splat(offset->scale);
    for (size_t i = 0; i < count + 4 * DV_LAG; i += WF_LANES) {
        wvec3 *fresh = &ring[i / WD_LANES % DV_LENGTH(ring)];
        const wvec3 *ready = &ring[(i - DV_LAG) / WD_LANES % DV_LENGTH(ring)];
        if (dv_is_due(i, 0, count))
            fresh[0] = noise_position(in, i, shift, scale);
        if (dv_is_due(i, 3, count))
            blend_3d(&at, i - 3 * DV_LAG);
        if (dv_is_due(i, 0, count))
            fresh[1] = noise_position(in, i + WD_LANES, shift, scale);
        if (dv_is_due(i, 1, count))
            split_3d(&at, i - DV_LAG, ready[0], ready[1]);
        if (dv_is_due(i, 2, count))
            wi_look_up_3d(at.cells + (i - 2 * DV_LAG), &gradient_lattice);
        if (dv_is_due(i, 4, count))
            move_points(out, in, &at, i - 4 * DV_LAG, steps);
    }
}
