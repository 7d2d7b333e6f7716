/* Fractal noise: a weighted sum of layers, each on a lattice of its own.
 *
 * A position is split into a cell and a place within it in doubles, and the rest is done in floats.
 * So the detail is the same wherever a double can still tell places apart.
 */
#include "kernels/fractal.h"

#include "kernels/loop.h"
#include "kernels/fractal_cellular.h"
#include "kernels/fractal_layers.h"
#include "simd/vec3.h"

typedef struct {
    wspot spots[FRACTAL_ROWS / WF_LANES];
    double position[3][FRACTAL_ROWS], taint[FRACTAL_ROWS];
    double reach; /* no finite row is further than this from the origin */
    size_t count;
} fractal_rows;

DV_SIMD_INLINE void fractal_load(fractal_rows *rows, const double *in, int axes)
{
    wd reach = wd_zero();
    for (size_t i = 0, count = rows->count; i < count; i += WD_LANES) {
        dv_prefetch(in, (size_t)axes, i, WD_LANES);
        wvec3 at = wvec3_load_either(in + (size_t)axes * i, (size_t)axes);
        wd_store(rows->position[0] + i, at.x);
        wd_store(rows->position[1] + i, at.y);
        wd size = wd_add(wd_abs(at.x), wd_abs(at.y));
        if (axes == 3) {
            wd_store(rows->position[2] + i, at.z);
            size = wd_add(size, wd_abs(at.z));
        }
        wd_store(rows->taint + i, wvec3_taint(at));
        reach = wd_max(size, reach);
    }
    rows->reach = wd_greatest(reach);
}

/* A coordinate that overflowed would become NaN, whose bits differ between processors. */
static void fractal_confine(fractal_rows *rows, int axes)
{
    wd most = wd_splat(DV_FRACTAL_REACH);
    for (int axis = 0; axis < axes; axis++) {
        for (size_t i = 0; i < rows->count; i += WD_LANES) {
            double *position = rows->position[axis] + i;
            wd_store(position, wd_clamp(wd_load(position), wd_negate(most), most));
        }
    }
}

DV_INLINE wd lattice_coordinate(const fractal_rows *rows, size_t i, const wd along[3], int axes)
{
    wd y = wd_mul(wd_load(rows->position[1] + i), along[1]);
    wd flat = wd_mul_add(wd_load(rows->position[0] + i), along[0], y);
    return axes == 2 ? flat : wd_mul_add(wd_load(rows->position[2] + i), along[2], flat);
}

/* The nearest multiple of 2^19. */
DV_INLINE wd lattice_block(wd a)
{
    return wd_sub(wd_add(a, wd_splat(0x1.8p71)), wd_splat(0x1.8p71));
}

/* Added to 1.5 * 2^20, a coordinate within 2^18 is a fixed-point number: the high word counts
 * cells, and the low word is the place. Of a `distant` coordinate, whole blocks are first taken out
 * and counted apart, which changes no bit of a near one. Any bits at all make a valid spot. */
DV_SIMD_INLINE void find_spots_along(fractal_rows *rows, const dv_fractal_layer *layer, int axis,
                                     int axes, float unit, bool distant)
{
    const double *row = layer->matrix[axis];
    wd along[3] = {wd_splat(row[0]), wd_splat(row[1]), wd_splat(row[2])};
    wd shift = wd_splat(0x1.8p20 + layer->shift[axis]), whole = wd_splat(0x1.8p52);
    wi step = wi_splat(KEY_STEPS[axis]), key = wi_splat(layer->keys[axis]);
    for (size_t i = 0, count = rows->count; i < count; i += WF_LANES) {
        wd low = lattice_coordinate(rows, i, along, axes);
        wd high = lattice_coordinate(rows, i + WD_LANES, along, axes);
        wi cell = wi_splat(0);
        if (distant) {
            wd low_block = lattice_block(low), high_block = lattice_block(high);
            cell = wi_low_words(wd_add(low_block, whole), wd_add(high_block, whole));
            low = wd_sub(low, low_block);
            high = wd_sub(high, high_block);
        }
        low = wd_add(low, shift);
        high = wd_add(high, shift);
        cell = wi_add(cell, wi_high_words(low, high));
        wi centered = wi_xor(wi_low_words(low, high), wi_splat(0x80000000u));
        wspot *spot = &rows->spots[i / WF_LANES];
        spot->key[axis] = wi_add(wi_mul(cell, step), key);
        spot->place[axis] = wf_mul(wf_from_signed(centered), wf_splat(unit));
    }
}

/* `unit` is what a place counts for 2^-32 of a cell. */
static void find_spots(fractal_rows *rows, const dv_fractal_layer *layer, int axes, float unit)
{
    bool distant = rows->reach > layer->near_reach;
    for (int axis = 0; axis < axes; axis++) {
        if (distant)
            find_spots_along(rows, layer, axis, axes, unit, true);
        else if (axes == 2)
            find_spots_along(rows, layer, axis, 2, unit, false);
        else
            find_spots_along(rows, layer, axis, 3, unit, false);
    }
}

/* Where the sums go after the last octave. */
typedef struct {
    double *out;
    float bend_below, bend_above;
} fractal_ending;

/* Bends WF_LANES sums into results. The clamp is for rounding only. */
DV_INLINE void finish_rows(const fractal_ending *ending, const float *sums,
                           const fractal_rows *rows, size_t i)
{
    float results[WF_LANES];
    wf one = wf_splat(1), x = wf_load(sums + i);
    wf bend = wf_select(wf_less(x, wf_splat(0)), wf_splat(ending->bend_below),
                        wf_splat(ending->bend_above));
    wf bent = wf_div(x, wf_sqrt(wf_mul_add(wf_mul(x, x), bend, one)));
    wf_store(results, wf_clamp(bent, wf_splat(-1), one));
    dv_prefetch(ending->out, 1, i, WF_LANES);
    for (size_t k = 0; k < WF_LANES; k += WD_LANES)
        wd_store(ending->out + i + k,
                 wd_add(wd_load_floats(results + k), wd_load(rows->taint + i + k)));
}

/* With an `ending`, the rows are finished in the same loop, which hides their root and division. */
DV_SIMD_INLINE void add_values(float *sums, const fractal_rows *rows, float weight, bool ridged,
                               const fractal_ending *ending, dv_fractal_kind kind, int axes)
{
    wf factor = wf_splat(ridged ? -weight : weight);
    float cells[FRACTAL_ROWS];
    if (kind == DV_CELLULAR && axes == 3)
        cellular_layer_3d(cells, rows->spots, rows->count);
    for (size_t i = 0, count = rows->count; i < count + (ending ? DV_LAG : 0); i += WF_LANES) {
        if (dv_is_due(i, 0, count)) {
            const wspot *at = &rows->spots[i / WF_LANES];
            wf value;
            if (kind == DV_PERLIN)
                value = axes == 2 ? perlin_layer_2d(at) : perlin_layer_3d(at);
            else if (kind == DV_SIMPLEX)
                value = axes == 2 ? simplex_layer_2d(at) : simplex_layer_3d(at);
            else
                value = axes == 2 ? cellular_layer_2d(at) : wf_load(cells + i);
            wf_store(sums + i,
                     wf_mul_add(ridged ? wf_abs(value) : value, factor, wf_load(sums + i)));
        }
        if (ending && dv_is_due(i, 1, count))
            finish_rows(ending, sums, rows, i - DV_LAG);
    }
}

/* Each case gets a loop of its own, which keeps its constants in registers. */
DV_OUT_OF_LINE void add_layer(float *sums, fractal_rows *rows, const dv_fractal_layer *layer,
                              bool ridged, const fractal_ending *ending, dv_fractal_kind kind,
                              int axes)
{
    find_spots(rows, layer, axes, kind == DV_CELLULAR ? 1 : 0x1p-32f);
    if (kind == DV_PERLIN && axes == 2)
        add_values(sums, rows, layer->weight, ridged, ending, DV_PERLIN, 2);
    else if (kind == DV_PERLIN)
        add_values(sums, rows, layer->weight, ridged, ending, DV_PERLIN, 3);
    else if (kind == DV_SIMPLEX && axes == 2)
        add_values(sums, rows, layer->weight, ridged, ending, DV_SIMPLEX, 2);
    else if (kind == DV_SIMPLEX)
        add_values(sums, rows, layer->weight, ridged, ending, DV_SIMPLEX, 3);
    else if (axes == 2)
        add_values(sums, rows, layer->weight, ridged, ending, DV_CELLULAR, 2);
    else
        add_values(sums, rows, layer->weight, ridged, ending, DV_CELLULAR, 3);
}

static void fractal_warp(fractal_rows *rows, const dv_fractal *plan)
{
    float pushes[3][FRACTAL_ROWS] = {{0}};
    for (int axis = 0; axis < plan->axes; axis++)
        add_layer(pushes[axis], rows, &plan->pushes[axis], false, NULL, DV_SIMPLEX, plan->axes);
    wd warp = wd_splat(plan->warp);
    rows->reach += fabs(plan->warp); /* three pushes add up to less than 1 */
    for (int axis = 0; axis < plan->axes; axis++) {
        for (size_t i = 0; i < rows->count; i += WD_LANES) {
            double *position = rows->position[axis] + i;
            wd_store(position,
                     wd_mul_add(wd_load_floats(pushes[axis] + i), warp, wd_load(position)));
        }
    }
}

static void fractal_sum(double *out, fractal_rows *rows, const dv_fractal *plan)
{
    float sums[FRACTAL_ROWS];
    fractal_ending ending = {out, plan->bend_below, plan->bend_above};
    for (size_t i = 0; i < rows->count; i += WF_LANES)
        wf_store(sums + i, wf_splat(plan->start));
    for (int k = 0; k < plan->octave_count; k++)
        add_layer(sums, rows, &plan->octaves[k], plan->ridged,
                  k + 1 == plan->octave_count ? &ending : NULL, plan->kind, plan->axes);
}

/* xy pairs or xyz triples, as the dv_fractal in `params` says, to one double each: from -1 to 1,
 * or NaN for a row that is not finite. */
static void fractal_noise(const dv_batch *batch)
{
    const dv_fractal *plan = batch->params;
    for (size_t first = 0; first < batch->count; first += FRACTAL_ROWS) {
        fractal_rows rows;
        rows.count = dv_min_size(batch->count - first, FRACTAL_ROWS);
        if (plan->axes == 2)
            fractal_load(&rows, batch->in[0] + 2 * first, 2);
        else
            fractal_load(&rows, batch->in[0] + 3 * first, 3);
        if (rows.reach > DV_FRACTAL_REACH)
            fractal_confine(&rows, plan->axes);
        if (plan->warp != 0)
            fractal_warp(&rows, plan);
        fractal_sum((double *)batch->out[0] + first, &rows, plan);
    }
}
