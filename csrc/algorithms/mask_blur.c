/* A Gaussian blur, along X and then along Y.
 *
 * A narrow one is a plain convolution. A wide one is two Gaussians of sigma / sqrt 2: the first is
 * worked out only at knots half a sigma apart, and the second spreads those back over the samples.
 * What so few knots cannot hold has a weight of exp(-2 pi^2), or 3e-9, and the cost of a sample
 * does not depend on sigma.
 */
#include "algorithms/mask.h"
#include "runtime/dispatch.h"

enum {
    WIDEST_PLAIN = 8, /* sigma, in samples */
    PLAIN_REACH = 4,  /* in sigmas, as is usual */
    KNOT_REACH = 6,   /* further, or each knot that came into reach would leave a step */
    KNOT_TAPS = 40,   /* for each sample, of both steps together, or a few fewer */
};

/* Resamples a line. Inputs and outputs are the middles of equal cells over the same stretch, so
 * both have the same mirror images. `sigma` and `reach` are in inputs. */
typedef struct {
    dv_filter filter;
    double sigma, reach;
    double *weights;
} gaussian;

static size_t mirrored(int64_t index, size_t count)
{
    size_t place = (size_t)(index < 0 ? -1 - index : index);
    place = place < 2 * count ? place : place % (2 * count);
    return place < count ? place : 2 * count - 1 - place;
}

/* Makes them multiples of 2^-52 that add up to exactly 1, so that a plateau of 1 stays 1. */
static void normalize(double *weights, size_t count)
{
    double total = 0, rest = 1;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    size_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        weights[i] = weights[i] / total + 1 - 1;
        rest -= weights[i];
        largest = weights[i] > weights[largest] ? i : largest;
    }
    weights[largest] += rest;
}

/* What falls beyond the line's ends is added to the inputs that it mirrors. */
static dv_taps taps_around(double *weights, const gaussian *step, double center)
{
    size_t inputs = step->filter.inputs;
    int64_t low = (int64_t)ceil(center - step->reach), high = (int64_t)floor(center + step->reach);
    size_t first = low > 0 ? (size_t)low : 0, count = dv_min_size((size_t)high + 1, inputs) - first;
    memset(weights, 0, count * sizeof *weights);
    for (int64_t start = low; start <= high; start += DV_BELL) {
        double bell[DV_BELL];
        dv_kernels->mask_bell(bell, (double)start - center, step->sigma);
        for (int64_t i = 0; i < DV_BELL && start + i <= high; i++)
            weights[mirrored(start + i, inputs) - first] += bell[i];
    }
    normalize(weights, count);
    return (dv_taps){first, count, weights};
}

/* In a plain convolution, all outputs that reach neither end share their weights. */
static void list_taps(dv_run *run, gaussian *step)
{
    size_t inputs = step->filter.inputs, outputs = step->filter.outputs;
    size_t widest = dv_min_size((size_t)(2 * step->reach) + 2, inputs),
           radius = (size_t)step->reach;
    bool is_plain = inputs == outputs;
    dv_taps *taps = step->filter.taps = malloc(outputs * sizeof *taps);
    double *next = step->weights = dv_allocate_doubles(run, widest * (is_plain ? widest : outputs));
    if (!taps)
        dv_fail(run, DV_NO_MEMORY);
    double stretch = (double)inputs / (double)outputs;
    for (size_t i = 0; i < outputs && dv_keep_going(run, 5 * step->reach); i++) {
        if (is_plain && i > radius && i + radius < inputs) {
            taps[i] = taps[i - 1];
            taps[i].first++;
        } else {
            taps[i] = taps_around(next, step, ((double)i + 0.5) * stretch - 0.5);
            next += taps[i].count;
        }
    }
}

/* Returns the number of steps. */
static size_t plan_steps(gaussian steps[2], size_t samples, double sigma)
{
    if (sigma <= WIDEST_PLAIN) {
        double radius = floor(PLAIN_REACH * sigma + 0.5);
        steps[0] = (gaussian){{samples, samples, NULL}, radius > 0 ? sigma : 1, radius, NULL};
        return 1;
    }
    /* From twice the line's length on, one knot is left, and holds the line's mean. */
    double length = (double)samples, capped = sigma < 2 * length ? sigma : 2 * length;
    size_t knots = (size_t)ceil(2 * length / capped);
    double down = capped / sqrt(2), up = down * (double)knots / length;
    steps[0] = (gaussian){{samples, knots, NULL}, down, KNOT_REACH * down, NULL};
    steps[1] = (gaussian){{knots, samples, NULL}, up, KNOT_REACH * up, NULL};
    return 2;
}

/* Sample i of line k is at i along + k across, in `in` and in `out`, which may be the same. */
typedef struct {
    double *out;
    const double *in;
    size_t samples, lines, along, across;
    size_t step_count;
    gaussian steps[2];
} blur_pass;

/* A bundle with too few lines is filled up with zeros. */
static void read_bundle(double *bundle, const blur_pass *pass, size_t first, size_t lines)
{
    const double *in = pass->in + first * pass->across;
    if (lines < DV_BUNDLE)
        memset(bundle, 0, pass->samples * DV_BUNDLE * sizeof *bundle);
    for (size_t i = 0; i < pass->samples; i++) {
        for (size_t k = 0; k < lines; k++)
            bundle[i * DV_BUNDLE + k] = in[i * pass->along + k * pass->across];
    }
}

static void write_bundle(const blur_pass *pass, const double *bundle, size_t first, size_t lines)
{
    double *out = pass->out + first * pass->across;
    for (size_t i = 0; i < pass->samples; i++) {
        for (size_t k = 0; k < lines; k++)
            out[i * pass->along + k * pass->across] = bundle[i * DV_BUNDLE + k];
    }
}

static void blur_bundles(void *context, size_t begin, size_t end, dv_run *run)
{
    const blur_pass *pass = context;
    size_t size = pass->samples * DV_BUNDLE;
    double *space = dv_allocate_doubles(run, 2 * size + 8);
    if (!space)
        return;
    double *aligned = space + (0 - (uintptr_t)space) % 64 / sizeof *space;
    double *bundles[] = {aligned, aligned + size};
    for (size_t first = begin * DV_BUNDLE; first < end * DV_BUNDLE; first += DV_BUNDLE) {
        size_t lines = dv_min_size(pass->lines - first, DV_BUNDLE);
        read_bundle(bundles[0], pass, first, lines);
        for (size_t i = 0; i < pass->step_count; i++)
            dv_kernels->mask_filter(bundles[1 - i], bundles[i], &pass->steps[i].filter);
        write_bundle(pass, bundles[pass->step_count % 2], first, lines);
    }
    free(space);
}

static void blur_lines(dv_run *run, blur_pass pass, double sigma)
{
    pass.step_count = plan_steps(pass.steps, pass.samples, sigma);
    for (size_t i = 0; i < pass.step_count; i++)
        list_taps(run, &pass.steps[i]);
    double cost = 4.0 * DV_BUNDLE * (double)pass.samples;
    dv_parallel_for(run, blur_bundles, &pass, dv_ceil_div(pass.lines, DV_BUNDLE), cost);
    for (size_t i = 0; i < pass.step_count; i++) {
        free(pass.steps[i].filter.taps);
        free(pass.steps[i].weights);
    }
}

void dv_blur(dv_run *run, double *out, const dv_heightfield *grid, double sigma)
{
    size_t columns = grid->x.samples, rows = grid->y.samples;
    blur_lines(run,
               (blur_pass){out, grid->heights, .samples = columns, .lines = rows, .along = 1,
                           .across = columns},
               sigma / grid->x.spacing);
    blur_lines(
        run,
        (blur_pass){out, out, .samples = rows, .lines = columns, .along = columns, .across = 1},
        sigma / grid->y.spacing);
}

double dv_blur_space(const dv_heightfield *grid)
{
    size_t longest = grid->x.samples > grid->y.samples ? grid->x.samples : grid->y.samples;
    return (double)longest * (2 * DV_BUNDLE + KNOT_TAPS) * sizeof(double);
}
