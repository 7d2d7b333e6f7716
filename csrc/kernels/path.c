/* Places along a polyline. Alphas are clamped, or wrapped around a closed path; one that is not
 * finite gives NaN. */
#include "kernels/path.h"
#include "kernels/loop.h"
#include "simd/vec3.h"

DV_INLINE dv_indices leg_ends(const dv_path *path, dv_indices legs)
{
    for (size_t k = 0; k < WD_LANES; k++)
        legs.row[k] = legs.row[k] + 1 < path->count ? legs.row[k] + 1 : 0;
    return legs;
}

static void path_measure(double *running, const dv_path *path)
{
    running[0] = 0;
    for (size_t i = 0; i < path->legs; i += WD_LANES) {
        dv_indices legs;
        for (size_t k = 0; k < WD_LANES; k++)
            legs.row[k] = dv_min_size(i + k, path->legs - 1);
        double lengths[WD_LANES];
        wd_store(lengths,
                 wvec3_length(wvec3_sub(wvec3_gather(path->points, 3, leg_ends(path, legs)),
                                        wvec3_gather(path->points, 3, legs))));
        for (size_t k = 0; k < WD_LANES && i + k < path->legs; k++)
            running[i + k + 1] = running[i + k] + lengths[k];
    }
}

/* The first leg whose end reaches each alpha's distance, and how far along that leg it is. */
DV_INLINE wd find_legs(dv_indices *legs, const dv_path *path, wd alpha)
{
    alpha = wd_tainted(alpha, wd_zero());
    alpha = path->closed ? wd_sub(alpha, wd_floor(alpha)) : wd_saturate(alpha);
    wd distance = wd_scale(alpha, path->running[path->legs]);
    *legs = dv_search(path->running, 0, path->legs, distance);
    wd start = wd_gather(path->running, 1, *legs), end = wd_gather(path->running + 1, 1, *legs);
    wd t = wd_keep(wd_less(start, end), wd_div(wd_sub(distance, start), wd_sub(end, start)));
    return wd_add(t, wd_taint(alpha));
}

/* Alphas to locations. */
static void path_sample(const dv_batch *batch)
{
    const dv_path path = *(const dv_path *)batch->params;
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        dv_indices legs;
        wd t = find_legs(&legs, &path, wd_load(batch->in[0] + i));
        wvec3_store(out + 3 * i, wvec3_mix(wvec3_gather(path.points, 3, legs),
                                           wvec3_gather(path.points, 3, leg_ends(&path, legs)), t));
    }
}

/* Alphas to the int64 indices of the points before and after, and the blend between those. */
static void path_locate(const dv_batch *batch)
{
    const dv_path path = *(const dv_path *)batch->params;
    int64_t *before = batch->out[0], *after = batch->out[1];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        dv_indices legs;
        wd_store((double *)batch->out[2] + i, find_legs(&legs, &path, wd_load(batch->in[0] + i)));
        dv_indices ends = leg_ends(&path, legs);
        for (size_t k = 0; k < WD_LANES; k++)
            before[i + k] = (int64_t)legs.row[k], after[i + k] = (int64_t)ends.row[k];
    }
}
