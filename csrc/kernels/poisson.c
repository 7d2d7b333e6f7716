#include "kernels/poisson.h"
#include "simd/hash.h"

#define SQUARED_RADIUS (2.0f * DV_POISSON_STEPS * DV_POISSON_STEPS)
#define NO_POINT (-4.0f * DV_POISSON_STEPS) /* out of every cell's reach */

/* The cells that can hold a point within the radius are the 5 by 5 around, less their corners. */
DV_INLINE int reach_in_row(int dy) { return dy == -2 || dy == 2 ? 1 : 2; }

DV_INLINE wf squared_gap(wf x, wf y, const float *other_x, const float *other_y)
{
    wf dx = wf_sub(wf_load(other_x), x), dy = wf_sub(wf_load(other_y), y);
    return wf_add(wf_mul(dx, dx), wf_mul(dy, dy));
}

/* A stretch of one row of the planes. */
typedef struct {
    size_t row, begin, end;
} plane_span;

/* `key` is the row's, and `first` the world's number for the planes' first column. */
static void propose_points(const dv_poisson_planes *planes, plane_span span, uint64_t key,
                           uint64_t first)
{
    size_t start = span.row * planes->stride;
    float *x = planes->proposed_x + start, *y = planes->proposed_y + start;
    float *priority = planes->priority + start;
    for (size_t i = span.begin; i < span.end; i++) {
        uint64_t hash = dv_hash(key, first + i);
        x[i] = (float)(int32_t)(i << DV_POISSON_BITS | hash % DV_POISSON_STEPS);
        y[i] = (float)(int32_t)(span.row << DV_POISSON_BITS |
                                (hash >> DV_POISSON_BITS) % DV_POISSON_STEPS);
        priority[i] = (float)(int32_t)((hash >> 40) + 1);
    }
}

/* A proposal too close to a point, its own cell's included, gets the priority 0. */
static void withdraw_crowded(const dv_poisson_planes planes, plane_span span)
{
    for (size_t i = span.begin; i < span.end; i += WF_LANES) {
        size_t at = span.row * planes.stride + i;
        wf x = wf_load(planes.proposed_x + at), y = wf_load(planes.proposed_y + at);
        wf nearest = wf_splat(SQUARED_RADIUS);
        for (int dy = -2; dy <= 2; dy++) {
            for (int dx = -reach_in_row(dy); dx <= reach_in_row(dy); dx++) {
                size_t other = at + (size_t)dy * planes.stride + (size_t)dx;
                nearest = wf_min(nearest, squared_gap(x, y, planes.x + other, planes.y + other));
            }
        }
        wi is_clear = wf_not_less(nearest, wf_splat(SQUARED_RADIUS));
        wf_store(planes.priority + at,
                 wf_select(is_clear, wf_load(planes.priority + at), wf_splat(0)));
    }
}

static void accept_winners(const dv_poisson_planes planes, plane_span span)
{
    for (size_t i = span.begin; i < span.end; i += WF_LANES) {
        size_t at = span.row * planes.stride + i;
        wf priority = wf_load(planes.priority + at), rival = wf_splat(0);
        if (wi_top_bits(wf_not_less(rival, priority)) == 0xFF)
            continue;
        wf x = wf_load(planes.proposed_x + at), y = wf_load(planes.proposed_y + at);
        for (int dy = -2; dy <= 2; dy++) {
            for (int dx = -reach_in_row(dy); dx <= reach_in_row(dy); dx++) {
                size_t other = at + (size_t)dy * planes.stride + (size_t)dx;
                wf gap = squared_gap(x, y, planes.proposed_x + other, planes.proposed_y + other);
                wi is_apart = wf_not_less(gap, wf_splat(SQUARED_RADIUS));
                wf claim = wf_select(is_apart, wf_splat(0), wf_load(planes.priority + other));
                rival = dx || dy ? wf_max(rival, claim) : rival;
            }
        }
        wi loses = wf_not_less(rival, priority);
        wf_store(planes.x + at, wf_select(loses, wf_load(planes.x + at), x));
        wf_store(planes.y + at, wf_select(loses, wf_load(planes.y + at), y));
    }
}

/* What is known shrinks by two cells with each half of a round, and so does the work. */
static void poisson_block(const dv_poisson_planes *planes, const dv_cell_block *block, uint64_t key)
{
    size_t columns = block->columns + 2 * DV_POISSON_MARGIN;
    size_t rows = block->rows + 2 * DV_POISSON_MARGIN, inset = 0;
    uint64_t left = (uint64_t)block->x - DV_POISSON_MARGIN;
    uint64_t top = (uint64_t)block->y - DV_POISSON_MARGIN;
    for (size_t i = 0; i < rows * planes->stride; i++)
        planes->x[i] = planes->y[i] = NO_POINT;
    for (uint64_t round = 0; round < DV_POISSON_ROUNDS; round++) {
        inset += 2;
        for (size_t row = inset; row < rows - inset; row++) {
            plane_span span = {row, inset, columns - inset};
            propose_points(planes, span, dv_hash(dv_hash(key, round), top + row), left);
            if (round > 0)
                withdraw_crowded(*planes, span);
        }
        inset += 2;
        for (size_t row = inset; row < rows - inset; row++)
            accept_winners(*planes, (plane_span){row, inset, columns - inset});
    }
}
