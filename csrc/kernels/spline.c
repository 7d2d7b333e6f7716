/* A spline's locations and rotations by distance. Distances are clamped to the spline, and one that
 * is not finite gives NaN. */
#include "kernels/spline.h"
#include "kernels/loop.h"
#include "kernels/look.h"
#include "simd/cubic.h"
#include "simd/slerp.h"

/* Each lane's step of the distance table: t is t_from at distance `from`, and rises evenly. */
typedef struct {
    wd from, to, t_from, t_rate;
    size_t last_entry; /* of the last lane */
    uint64_t per_step; /* 2^32 / steps, rounded up; 0 if the table is too long for that to serve */
    dv_indices segment;
    wcubic cubic;
} spline_cursor;

DV_INLINE spline_cursor unset_cursor(const dv_spline *spline)
{
    double steps = (double)spline->steps;
    bool is_short = ((double)spline->segments + 1) * steps * steps < 0x1p32;
    return (spline_cursor){.from = wd_splat(INFINITY),
                           .per_step = is_short ? UINT32_MAX / spline->steps + (uint64_t)1 : 0,
                           .segment = {{SIZE_MAX}}};
}

/* Distances mostly come in order, so the search first tries the stretch of the table ahead. */
DV_INLINE dv_indices find_entries(const dv_spline *spline, size_t from, wd reach)
{
    static const size_t WINDOWS[] = {4, 64};
    size_t entries = spline->segments * spline->steps + 1;
    wm is_ahead = wd_less(wd_splat(spline->distances[from]), reach);
    for (size_t k = 0; k < DV_LENGTH(WINDOWS); k++) {
        size_t end = dv_min_size(from + WINDOWS[k], entries);
        if (wm_all(wm_and(is_ahead, wd_less_equal(reach, wd_splat(spline->distances[end])))))
            return dv_search(spline->distances, from, end - from, reach);
    }
    return dv_search(spline->distances, 0, entries, reach);
}

DV_SIMD_INLINE void seek(spline_cursor *cursor, const dv_spline *spline, wd reach)
{
    dv_indices entry = find_entries(spline, cursor->last_entry, reach);
    double steps[WD_LANES], t_step = 1 / (double)spline->steps;
    size_t moved = 0;
    for (size_t k = 0; k < WD_LANES; k++) {
        size_t segment = cursor->per_step ? (size_t)(entry.row[k] * cursor->per_step >> 32)
                                          : entry.row[k] / spline->steps;
        moved |= segment ^ cursor->segment.row[k];
        cursor->segment.row[k] = segment;
        steps[k] = (double)(int64_t)(entry.row[k] - segment * spline->steps);
    }
    cursor->last_entry = entry.row[WD_LANES - 1];
    wd_gather2(&cursor->from, &cursor->to, spline->distances, 1, entry);
    /* Lane by lane: one wide load would have to wait for all the narrow stores. */
    cursor->t_from = wd_scale(wd_gather(steps, 1, dv_indices_from(0, 1)), t_step);
    cursor->t_rate = wd_div(wd_splat(t_step), wd_sub(cursor->to, cursor->from));
    if (moved)
        cursor->cubic = wcubic_gather(spline->cubics, cursor->segment);
}

/* Moves the cursor to these distances, unless it is there already, and returns their t. A distance
 * that only rounding keeps short of a point counts as at it, and so faces the way onward. */
DV_INLINE wd follow(spline_cursor *cursor, const dv_spline *spline, wd distance)
{
    wd reach = wd_mul_add(distance, wd_splat(1 + 0x1p-46), wd_splat(DBL_MIN));
    if (!wm_all(wm_and(wd_less(cursor->from, reach), wd_less_equal(reach, cursor->to))))
        seek(cursor, spline, reach);
    return wd_mul_add(wd_sub(distance, cursor->from), cursor->t_rate, cursor->t_from);
}

static void list_distances(double *out, const dv_batch *batch, const dv_stations *stations)
{
    const double *in = batch->in[0];
    size_t count = batch->count;
    if (in) {
        wd length = wd_splat(
            stations->spline.distances[stations->spline.segments * stations->spline.steps]);
        for (size_t i = 0; i < count; i += WD_LANES)
            wd_store(out + i, wd_clamp(wd_tainted(wd_load(in + i), wd_zero()), wd_zero(), length));
        return;
    }
    wd first = wd_splat(stations->first), step = wd_splat(stations->step),
       last = wd_splat(stations->last);
    wd row = wd_count_from((double)batch->first), last_row = wd_splat(stations->last_row);
    for (size_t i = 0; i < count; i += WD_LANES) {
        wd_store(out + i, wd_select(wd_less(row, last_row), wd_mul_add(row, step, first), last));
        row = wd_add(row, wd_splat(WD_LANES));
    }
}

/* The values of the cubics, whether they hold locations or scales. */
static void spline_values(const dv_batch *batch)
{
    const dv_stations stations = *(const dv_stations *)batch->params;
    double distances[DV_TILE], *out = batch->out[0];
    list_distances(distances, batch, &stations);
    spline_cursor cursor = unset_cursor(&stations.spline);
    for (size_t i = 0, count = batch->count; i < count; i += WD_LANES) {
        dv_prefetch(out, 3, i, WD_LANES);
        wd t = follow(&cursor, &stations.spline, wd_load(distances + i));
        wvec3_store(out + 3 * i, wcubic_at(&cursor.cubic, t));
    }
}

/* The engine's slerp without the choice of the shorter way, for quaternions of any length. Where
 * the two are all but equal or opposite, it is a. */
DV_SIMD_INLINE wquat slerp_full_path(wquat a, wquat b, wd t)
{
    wd c = wd_clamp(wquat_dot(a, b), wd_splat(-1), wd_splat(1)), s = wd_sine_of(c), sine, cosine;
    wd_sincos(&sine, &cosine, wd_mul(t, wd_atan2(s, c)));
    wd of_b = wd_div(sine, s);
    return wquat_select(wd_less(s, wd_splat(1e-4)), a,
                        wquat_weigh(a, wd_sub(cosine, wd_mul(c, of_b)), b, of_b));
}

/* Shoemake's squad, as the engine has it: only the final result is normalised. */
DV_SIMD_INLINE wquat squad(const dv_spline_frames *frames, dv_indices segment, wd t)
{
    enum { NEXT = 4 }; /* doubles on to the quaternion of the segment's end */
    wquat direct = wquat_slerp_unnormalized(wquat_gather(frames->turns, segment),
                                            wquat_gather(frames->turns + NEXT, segment), t);
    wquat pull = slerp_full_path(wquat_gather(frames->controls, segment),
                                 wquat_gather(frames->controls + NEXT, segment), t);
    return wquat_unit(
        slerp_full_path(direct, pull, wd_scale(wd_mul(t, wd_sub(wd_splat(1), t)), 2)));
}

/* The chords of these segments. That of the very end is the last segment's. */
DV_SIMD_INLINE wvec3 spline_chords(const dv_spline *spline, dv_indices segment)
{
    dv_indices from, to;
    for (size_t k = 0; k < WD_LANES; k++) {
        to.row[k] = dv_min_size(segment.row[k] + 1, spline->segments);
        from.row[k] = to.row[k] - (to.row[k] > 0);
    }
    return wvec3_sub(wvec3_gather(&spline->cubics->d.x, DV_CUBIC_WIDTH, to),
                     wvec3_gather(&spline->cubics->d.x, DV_CUBIC_WIDTH, from));
}

static void spline_rotations(const dv_batch *batch)
{
    const dv_spline_frames *frames = batch->params;
    const dv_spline *spline = &frames->stations.spline;
    double ts[DV_TILE]; /* distances at first */
    dv_indices segments[DV_TILE / WD_LANES];
    look_batch looks;
    list_distances(ts, batch, &frames->stations);
    spline_cursor cursor = unset_cursor(spline);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wd t = follow(&cursor, spline, wd_load(ts + i));
        wvec3 tangent = wcubic_tangent(&cursor.cubic, t);
        wm halted = wd_less(wvec3_dot(tangent, tangent), wd_splat(1e-8));
        if (wm_any(halted))
            tangent = wvec3_select(halted, spline_chords(spline, cursor.segment), tangent);
        look_along(&looks, i, tangent);
        wd_store(ts + i, t);
        segments[i / WD_LANES] = cursor.segment;
    }
    wvec3 z = wvec3_splat((dv_vec3){0, 0, 1});
    wvec3 up = wquat_rotate(wquat_gather(frames->turns, dv_indices_from(0, 0)), z);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        if (frames->controls)
            up = wquat_rotate(squad(frames, segments[i / WD_LANES], wd_load(ts + i)), z);
        look_up(&looks, i, up);
    }
    look_finish(batch->out[0], &looks, batch->count, frames->before, frames->after);
}
