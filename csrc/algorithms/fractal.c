/* Every number here is part of what a seed means. */
#include "algorithms/fractal.h"
#include "simd/hash.h"

/* Of one layer's values. `most` is the size that they reach if every gradient points at the same
 * spot; the others are from samples. */
typedef struct {
    double most, mean, deviation, mean_size, size_deviation;
} layer_measures;

static layer_measures measures_of(dv_fractal_kind kind, int axes)
{
    static const layer_measures measures[][2] = {
        [DV_PERLIN] = {{0.7072, 0, 0.216, 0.176, 0.124}, {0.8661, 0, 0.191, 0.157, 0.109}},
        [DV_SIMPLEX] = {{0.03032, 0, 0.01377, 0.0118, 0.00709},
                        {0.02643, 0, 0.00964, 0.00801, 0.00535}},
        [DV_CELLULAR] = {{0.5, -0.07, 0.19, 0.166, 0.115}, {0.5, 0.02, 0.173, 0.141, 0.101}},
    };
    return measures[kind][axes - 2];
}

/* The rotation that any four numbers stand for: as a quaternion, or in 2D the first two as a
 * direction. */
static void layer_turn(double turn[3][3], const double numbers[4], int axes)
{
    double x = numbers[0], y = numbers[1], z = numbers[2], w = numbers[3];
    if (axes == 2) {
        double length = sqrt(x * x + y * y), c = x / length, s = y / length;
        double flat[3][3] = {{c, -s, 0}, {s, c, 0}, {0, 0, 0}};
        memcpy(turn, flat, sizeof flat);
        return;
    }
    double k = 2 / (x * x + y * y + z * z + w * w);
    double solid[3][3] = {
        {1 - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w)},
        {k * (x * y + z * w), 1 - k * (x * x + z * z), k * (y * z - x * w)},
        {k * (x * z - y * w), k * (y * z + x * w), 1 - k * (x * x + y * y)},
    };
    memcpy(turn, solid, sizeof solid);
}

/* Each layer is turned and shifted in a way of its own, so that no lattice lines up with another,
 * with the world's axes or with a grid of samples. */
static dv_fractal_layer plan_layer(uint64_t state, dv_fractal_kind kind, int axes, double frequency)
{
    dv_fractal_layer layer = {.weight = 1};
    double numbers[4], turn[3][3];
    for (int k = 0; k < 4; k++)
        numbers[k] = dv_hash_fraction(dv_hash(state, k)) - 0.5;
    layer_turn(turn, numbers, axes);

    /* At 5/8 of the frequency, simplex noise has features of about the size of Perlin's. */
    frequency *= kind == DV_SIMPLEX ? 0.625 : 1;
    layer.near_reach = 0x1p17 / frequency; /* the skew stretches by less than 2 along an axis */
    double skew = kind == DV_SIMPLEX ? (sqrt(axes + 1) - 1) / axes : 0;
    for (int row = 0; row < axes; row++) {
        for (int k = 0; k < axes; k++) {
            double sum = turn[0][k] + turn[1][k] + turn[2][k];
            layer.matrix[row][k] = (turn[row][k] + skew * sum) * frequency;
        }
        layer.shift[row] = dv_hash_fraction(dv_hash(state, 4 + row));
        layer.keys[row] = (uint32_t)(dv_hash(state, 7 + row) >> 32);
    }
    return layer;
}

/* Octaves seldom peak together, so a sum divided by the most that it can be would stay near 0.
 * It is given a mean of 0 and a deviation of 1/2 instead, and then bent so that its two extremes
 * land on -1 and 1. */
static void plan_range(dv_fractal *plan, double gain)
{
    double weights[DV_MAX_OCTAVES], weight = 1, sum = 0, squares = 0;
    for (int k = 0; k < plan->octave_count; k++, weight *= gain) {
        weights[k] = weight;
        sum += weight;
        squares += weight * weight;
    }
    layer_measures one = measures_of(plan->kind, plan->axes);
    double mean = plan->ridged ? -one.mean_size : one.mean;
    double unit = 2 * (plan->ridged ? one.size_deviation : one.deviation) * sqrt(squares);
    for (int k = 0; k < plan->octave_count; k++) {
        double share = weights[k] / unit; /* denormal floats would be slow, and add nothing */
        plan->octaves[k].weight = share < 0x1p-60 ? 0 : (float)share;
    }
    double below = (one.most + mean) * sum / unit;
    double above = ((plan->ridged ? 0 : one.most) - mean) * sum / unit;
    plan->start = (float)(-mean * sum / unit);
    plan->bend_below = (float)(1 - 1 / (below * below));
    plan->bend_above = (float)(1 - 1 / (above * above));
}

void dv_plan_fractal(dv_fractal *plan, const dv_fractal_recipe *recipe)
{
    uint64_t state = dv_hash(recipe->seed, 0x6672616374616Cu); /* "fractal" */
    int axes = recipe->axes;
    plan->kind = recipe->kind;
    plan->axes = axes;
    plan->octave_count = recipe->octaves;
    plan->ridged = recipe->ridged;

    double frequency = 1 / recipe->scale;
    plan->warp = recipe->warp / measures_of(DV_SIMPLEX, axes).most;
    for (int k = 0; k < axes && plan->warp != 0; k++) {
        uint64_t own = dv_hash(state, DV_MAX_OCTAVES + k);
        plan->pushes[k] = plan_layer(own, DV_SIMPLEX, axes, frequency / 2);
    }
    for (int k = 0; k < recipe->octaves; k++, frequency *= recipe->lacunarity)
        plan->octaves[k] = plan_layer(dv_hash(state, k), recipe->kind, axes, frequency);
    plan_range(plan, recipe->gain);
}
