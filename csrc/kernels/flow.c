/* Steepest descent among eight neighbours (O'Callaghan and Mark 1984). */
#include "kernels/flow.h"
#include "simd/wide.h"

typedef struct {
    ptrdiff_t offset[DV_FLOW_NEIGHBORS];
    double steepness[DV_FLOW_NEIGHBORS]; /* of a unit drop; at least 1, so none underflows */
} descent;

/* Of `count` samples off the border, up to a wide value's. */
DV_SIMD_INLINE void store_ways(uint8_t *ways, const double *heights, size_t count,
                               const descent *to)
{
    wd own = wd_load_some(heights, count), way = wd_splat(DV_FLOW_PIT);
    DV_UNROLL
    for (int k = 3; k >= 0; k--) {
        wm level = wd_equal(own, wd_load_some(heights + to->offset[k], count));
        way = wd_select(level, wd_splat(DV_FLOW_LEVEL + k), way);
    }
    wd steepest = wd_zero(), taint = wd_zero();
    DV_UNROLL
    for (int k = 0; k < DV_FLOW_NEIGHBORS; k++) {
        wd other = wd_load_some(heights + to->offset[k], count);
        wd slope = wd_scale(wd_sub(own, other), to->steepness[k]);
        way = wd_select(wd_less(steepest, slope), wd_splat(k), way);
        steepest = wd_max(slope, steepest);
        taint = wd_add(taint, wd_taint(other));
    }
    way = wd_select(wd_is_finite(taint), way, wd_splat(DV_FLOW_OFF));
    double lanes[WD_LANES];
    wd_store(lanes, wd_select(wd_is_finite(own), way, wd_splat(DV_FLOW_HOLE)));
    for (size_t k = 0; k < count; k++)
        ways[k] = (uint8_t)lanes[k];
}

static uint8_t way_from_border(double height)
{
    return isfinite(height) ? DV_FLOW_OFF : DV_FLOW_HOLE;
}

/* Fills in rows begin .. end - 1 of `ways`. Of equal slopes, the first wins. */
static void flow_descend(uint8_t *ways, const dv_heightfield *field, size_t begin, size_t end)
{
    dv_flow_steps steps = dv_flow_steps_of(field);
    descent to;
    for (int k = 0; k < DV_FLOW_NEIGHBORS; k++) {
        to.offset[k] = steps.offset[k];
        to.steepness[k] = steps.length[0] / steps.length[k];
    }
    size_t columns = field->x.samples, last = columns - 1;
    for (size_t row = begin; row < end; row++) {
        const double *heights = field->heights + row * columns;
        uint8_t *out = ways + row * columns;
        size_t i = 1;
        if (row > 0 && row + 1 < field->y.samples) {
            for (; i + WD_LANES <= last; i += WD_LANES)
                store_ways(out + i, heights + i, WD_LANES, &to);
            if (i < last)
                store_ways(out + i, heights + i, last - i, &to);
            i = last;
        }
        for (; i < columns; i++)
            out[i] = way_from_border(heights[i]);
        out[0] = way_from_border(heights[0]);
    }
}
