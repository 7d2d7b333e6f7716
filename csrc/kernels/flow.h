/* The way that water takes from a sample. */
#pragma once

#include "kernels/heightfield.h"

/* Ways 0 to 7 lead to the eight neighbours, in the order of their indices. So way 7 - k is the
 * opposite of way k. */
enum {
    DV_FLOW_NEIGHBORS = 8,
    DV_FLOW_OFF = 8, /* off the map: from the border, or from beside a hole */
    DV_FLOW_HOLE,

    /* Where no neighbour is lower. Routing leaves none of these. */
    DV_FLOW_PIT,
    DV_FLOW_LEVEL, /* plus 0 to 3: the first way to an earlier neighbour of the same height */
    DV_FLOW_WAYS = DV_FLOW_LEVEL + 4,
};

/* The columns and the rows that a way to a neighbour crosses: -1, 0 or 1. */
DV_INLINE int dv_flow_dx(int way) { return (way + (way > 3)) % 3 - 1; }
DV_INLINE int dv_flow_dy(int way) { return (way + (way > 3)) / 3 - 1; }

/* Sample i drains to sample i + offset[way], which is itself if it has no receiver. */
typedef struct {
    ptrdiff_t offset[DV_FLOW_WAYS];
    double length[DV_FLOW_WAYS]; /* of that step, on the map */
} dv_flow_steps;

DV_INLINE dv_flow_steps dv_flow_steps_of(const dv_heightfield *field)
{
    dv_flow_steps steps = {{0}, {0}};
    for (int way = 0; way < DV_FLOW_NEIGHBORS; way++) {
        double x = dv_flow_dx(way) * field->x.spacing, y = dv_flow_dy(way) * field->y.spacing;
        steps.offset[way] = dv_flow_dy(way) * (ptrdiff_t)field->x.samples + dv_flow_dx(way);
        steps.length[way] = sqrt(x * x + y * y);
    }
    for (int way = DV_FLOW_LEVEL; way < DV_FLOW_WAYS; way++) {
        steps.offset[way] = steps.offset[way - DV_FLOW_LEVEL];
        steps.length[way] = steps.length[way - DV_FLOW_LEVEL];
    }
    return steps;
}

typedef void dv_descent_kernel(uint8_t *ways, const dv_heightfield *field, size_t begin,
                               size_t end);
