/* Through portals. A row that is not finite gives NaN, and crosses nothing. */
#include "kernels/portals.h"
#include "kernels/loop.h"
#include "simd/quat.h"

DV_INLINE wvec3 map_vector(const waxes *axes, const waxes *exit_axes, wvec3 way)
{
    return waxes_combine(exit_axes, waxes_resolve(axes, way));
}

/* Points through the one dv_portal in `params`. With its two origins at zero, vectors. */
static void portals_map(const dv_batch *batch)
{
    const dv_portal *portal = batch->params;
    waxes axes = waxes_splat(portal->axes), exit_axes = waxes_splat(portal->exit_axes);
    wvec3 entry = wvec3_splat(portal->entry), exit = wvec3_splat(portal->exit);
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 way = wvec3_sub(wvec3_load(batch->in[0] + 3 * i), entry);
        wvec3_store(out + 3 * i,
                    wvec3_tainted(wvec3_add(exit, map_vector(&axes, &exit_axes, way)), wd_zero()));
    }
}

/* The ways of bodies in one step, and the first opening that each has been found to meet. */
typedef struct {
    wvec3 start, end;
    wvec3 emerging;   /* the normal of the exit that it starts on, or zero */
    wd share, portal; /* of the way; infinite while there is none */
} wsegment;

/* For a group in which some body passes the portal's plane from the front. */
DV_INLINE void try_opening(wsegment *segment, const dv_portal *portal, size_t index, wm passes)
{
    waxes axes = waxes_splat(portal->axes);
    wvec3 entry = wvec3_splat(portal->entry);
    wvec3 from = waxes_resolve(&axes, wvec3_sub(segment->start, entry));
    wvec3 to = waxes_resolve(&axes, wvec3_sub(segment->end, entry));
    wd share = wd_saturate(wd_div(from.x, wd_sub(from.x, to.x))),
       slack = wd_splat(dv_portal_slack(portal));
    wvec3 hit = wvec3_mix(from, to, share);
    wm inside = wm_and(wd_less_equal(wd_abs(hit.y), wd_add(wd_splat(portal->half_width), slack)),
                       wd_less_equal(wd_abs(hit.z), wd_add(wd_splat(portal->half_height), slack)));
    /* What comes out of one side of a two-sided door does not fall straight into the other. */
    wm back_to_back = wm_and(wd_less(wvec3_dot(axes.x, segment->emerging), wd_splat(1e-9 - 1)),
                             wd_less_equal(from.x, wd_scale(slack, 4)));
    wm first = wm_and(wm_and(wm_clear(passes, back_to_back), wd_less(to.x, from.x)),
                      wm_and(inside, wd_less(share, segment->share)));
    segment->share = wd_select(first, share, segment->share);
    segment->portal = wd_select(first, wd_splat((double)index), segment->portal);
}

DV_INLINE wsegment segment_of(wvec3 start, wvec3 end, wvec3 emerging)
{
    return (wsegment){start, end, emerging, wd_splat(INFINITY), wd_zero()};
}

/* The inputs are locations, velocities, seconds and `emerging` normals. */
DV_INLINE wvec3 end_of(const dv_batch *batch, size_t i, wvec3 start)
{
    wvec3 end = wvec3_advance(start, wvec3_load(batch->in[1] + 3 * i), wd_load(batch->in[2] + i));
    return wvec3_tainted(end, wd_zero());
}

/* Finds what the segments meet. Of two portals met at once, the earlier in the list wins. */
static void find_first_hits(wsegment *segments, size_t groups, const dv_portal_list *list)
{
    for (size_t p = 0; p < list->count && groups > 0; p++) {
        const dv_portal *portal = &list->portals[p];
        wvec3 normal = wvec3_splat(portal->axes.x);
        wd slack = wd_splat(dv_portal_slack(portal));
        wd behind = wd_sub(wvec3_dot(normal, wvec3_splat(portal->entry)), slack),
           still_on = wd_sub(behind, slack);
        /* Listed first and tried afterwards, as a branch on each would often be mispredicted. */
        wm passes[DV_TILE / WD_LANES];
        size_t found[DV_TILE / WD_LANES], count = 0;
        for (size_t g = 0; g < groups; g++) {
            passes[g] = wm_and(wd_less_equal(still_on, wvec3_dot(normal, segments[g].start)),
                               wd_less(wvec3_dot(normal, segments[g].end), behind));
            found[count] = g;
            count += wm_any(passes[g]);
        }
        for (size_t k = 0; k < count; k++)
            try_opening(&segments[found[k]], portal, p, passes[found[k]]);
    }
}

/* Segments in float32, which is enough to rule out nearly all of them at half the cost. */
typedef struct {
    wf start[3], end[3];
} coarse_segment;

DV_INLINE void narrow_vec3(wf out[3], wvec3 low, wvec3 high)
{
    out[0] = wf_narrow(low.x, high.x);
    out[1] = wf_narrow(low.y, high.y);
    out[2] = wf_narrow(low.z, high.z);
}

DV_INLINE wf coarse_dot(const wf a[3], const wf b[3])
{
    return wf_add(wf_add(wf_mul(a[0], b[0]), wf_mul(a[1], b[1])), wf_mul(a[2], b[2]));
}

/* Moves WF_LANES rows from i on as if there were no portals. */
DV_INLINE coarse_segment advance_bodies(const dv_batch *rows, size_t i)
{
    wvec3 start[2], end[2];
    for (size_t half = 0, k = i; half < 2; half++, k += WD_LANES) {
        start[half] = wvec3_load(rows->in[0] + 3 * k);
        end[half] = end_of(rows, k, start[half]);
        wvec3_store((double *)rows->out[0] + 3 * k, end[half]);
    }
    for (size_t k = 3 * i; k < 3 * (i + WF_LANES); k += WD_LANES)
        wd_store((double *)rows->out[1] + k, wd_load(rows->in[1] + k));
    coarse_segment segment;
    narrow_vec3(segment.start, start[0], start[1]);
    narrow_vec3(segment.end, end[0], end[1]);
    return segment;
}

/* A bit for each segment that may pass a plane, by a margin well beyond float32's rounding and any
 * slack. An overflow makes that margin infinite. */
DV_INLINE unsigned may_pass(const coarse_segment *segment, const dv_portal_sweep *sweep)
{
    wf miss = wf_splat(INFINITY); /* the least by which it misses any */
    for (size_t p = 0; p < sweep->list.count; p++) {
        const dv_coarse_plane *plane = &sweep->planes[p];
        wf normal[] = {wf_splat(plane->x), wf_splat(plane->y), wf_splat(plane->z)};
        wf offset = wf_splat(plane->offset);
        miss = wf_min(wf_max(wf_sub(offset, coarse_dot(normal, segment->start)),
                             wf_sub(coarse_dot(normal, segment->end), offset)),
                      miss);
    }
    miss = wf_max(miss, wf_splat(0));
    wf size =
        wf_add(coarse_dot(segment->start, segment->start), coarse_dot(segment->end, segment->end));
    wf margin = wf_mul(wf_add(size, wf_splat(sweep->extent * sweep->extent)), wf_splat(0x1p-38f));
    return wb_bits(wf_not_less(margin, wf_mul(miss, miss)));
}

/* Moves all rows, and lists those that may pass a plane. It is one loop, so that memory is asked
 * for at an even pace, and arrives during the arithmetic. */
static size_t broad_phase(size_t *candidates, const dv_batch *batch)
{
    const dv_batch rows = *batch;
    const dv_portal_sweep sweep = *(const dv_portal_sweep *)batch->params;
    unsigned bits[DV_TILE / WF_LANES];
    for (size_t i = 0; i < rows.count; i += WF_LANES) {
        dv_prefetch(rows.in[0], 3, i, WF_LANES);
        dv_prefetch(rows.in[1], 3, i, WF_LANES);
        coarse_segment segment = advance_bodies(&rows, i);
        dv_prefetch(rows.out[0], 3, i, WF_LANES);
        dv_prefetch(rows.out[1], 3, i, WF_LANES);
        bits[i / WF_LANES] = may_pass(&segment, &sweep);
    }
    size_t count = 0;
    for (size_t g = 0; g < rows.count / WF_LANES; g++) {
        for (size_t k = 0; bits[g] && k < WF_LANES; k++) {
            candidates[count] = g * WF_LANES + k;
            count += bits[g] >> k & 1;
        }
    }
    return count;
}

/* To where the bodies would end up without portals, copies of their velocities, and whether they
 * meet an opening on the way. */
static void portals_sweep(const dv_batch *batch)
{
    size_t candidates[DV_TILE + WD_LANES], count = broad_phase(candidates, batch);
    memset(candidates + count, 0, WD_LANES * sizeof *candidates); /* row 0 pads the last group */
    wsegment segments[DV_TILE / WD_LANES];
    for (size_t i = 0; i < count; i += WD_LANES) {
        dv_indices at;
        memcpy(at.row, candidates + i, sizeof at.row);
        segments[i / WD_LANES] =
            segment_of(wvec3_gather(batch->in[0], 3, at), wvec3_gather(batch->out[0], 3, at),
                       wvec3_gather(batch->in[3], 3, at));
    }
    find_first_hits(segments, dv_ceil_div(count, WD_LANES),
                    &((const dv_portal_sweep *)batch->params)->list);
    uint8_t *hits = memset(batch->out[2], 0, batch->count);
    for (size_t i = 0; i < count; i++)
        hits[candidates[i]] =
            wm_bits(wd_is_finite(segments[i / WD_LANES].share)) >> i % WD_LANES & 1;
}

/* Given a field of the first portal, these read it from the portal of each lane. */

DV_INLINE wvec3 gather_vector(const dv_vec3 *first, dv_indices at)
{
    return wvec3_gather(&first->x, DV_PORTAL_WIDTH, at);
}

DV_INLINE waxes gather_axes(const dv_axes *first, dv_indices at)
{
    return (waxes){gather_vector(&first->x, at), gather_vector(&first->y, at),
                   gather_vector(&first->z, at)};
}

/* For bodies that do meet one: to its int64 index, the seconds until then, the places where they go
 * in and come out, and their new velocities. */
static void portals_cross(const dv_batch *batch)
{
    const dv_portal *portals = ((const dv_portal_list *)batch->params)->portals;
    wsegment segments[DV_TILE / WD_LANES];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 start = wvec3_load(batch->in[0] + 3 * i);
        segments[i / WD_LANES] =
            segment_of(start, end_of(batch, i, start), wvec3_load(batch->in[3] + 3 * i));
    }
    find_first_hits(segments, batch->count / WD_LANES, batch->params);
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        const wsegment *segment = &segments[i / WD_LANES];
        int64_t *index = (int64_t *)batch->out[0] + i;
        wd_store_int64(index, segment->portal);
        dv_indices at;
        for (size_t k = 0; k < WD_LANES; k++)
            at.row[k] = (size_t)index[k];
        waxes axes = gather_axes(&portals->axes, at);
        waxes exit_axes = gather_axes(&portals->exit_axes, at);

        wvec3 hit = wvec3_mix(segment->start, segment->end, segment->share);
        wvec3 spot = waxes_resolve(&axes, wvec3_sub(hit, gather_vector(&portals->entry, at)));
        spot.x = wd_zero();
        wvec3 out = wvec3_add(gather_vector(&portals->exit, at), waxes_combine(&exit_axes, spot));
        wd_store((double *)batch->out[1] + i, wd_mul(segment->share, wd_load(batch->in[2] + i)));
        wvec3_store((double *)batch->out[2] + 3 * i, hit);
        wvec3_store((double *)batch->out[3] + 3 * i, out);
        wvec3_store((double *)batch->out[4] + 3 * i,
                    map_vector(&axes, &exit_axes, wvec3_load(batch->in[1] + 3 * i)));
    }
}
