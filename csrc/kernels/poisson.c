#include "kernels/poisson.h"
#include "simd/hash.h"
#include "simd/wide.h"

/* The cells around one that can hold a point within the radius: 5 by 5, less the corners. */
// clang-format off
static const struct { int x, y; } NEIGHBORS[] = {
              {-1, -2}, {0, -2}, {1, -2},
    {-2, -1}, {-1, -1}, {0, -1}, {1, -1}, {2, -1},
    {-2,  0}, {-1,  0},          {1,  0}, {2,  0},
    {-2,  1}, {-1,  1}, {0,  1}, {1,  1}, {2,  1},
              {-1,  2}, {0,  2}, {1,  2},
};
// clang-format on

/* Negative where two places are closer than the radius. */
DV_INLINE wi clearance(wi place, const uint32_t *other)
{
    wi squared_radius = wi_splat(2 * DV_POISSON_STEPS * DV_POISSON_STEPS);
    return wi_sub(wi_squared_distance(place, wi_load(other)), squared_radius);
}

DV_INLINE wi ones_if_negative(wi a) { return wi_sub(wi_splat(0), wi_shift_right(a, 31)); }

/* A stretch of one row of the planes. */
typedef struct {
    size_t row, begin, end;
} plane_span;

/* dv_poisson_corner, for the columns from this one on. */
DV_INLINE wi corners_from(size_t column, size_t row)
{
    wi columns = wi_and(wi_count_from((uint32_t)column), wi_splat(15));
    return wi_or(wi_shift_left(columns, DV_POISSON_BITS), wi_splat(dv_poisson_corner(0, row)));
}

/* What next_hashes starts from, to give dv_hash(state, first) and so on. */
DV_INLINE wn hash_states(uint64_t state, uint64_t first)
{
    static const uint64_t AFTER[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
    return wn_add(wn_splat(state + first * DV_HASH_STEP), wn_mul(wn_load(AFTER), DV_HASH_STEP));
}

/* dv_hash of consecutive keys, whose `states` it moves on to the next ones. As a double's bits. */
DV_INLINE wd next_hashes(wn *states)
{
    wn x = *states;
    *states = wn_add(x, wn_splat(WD_LANES * DV_HASH_STEP));
    x = wn_mul(wn_xor(x, wn_shift_right(x, 30)), DV_HASH_FIRST_FACTOR);
    x = wn_mul(wn_xor(x, wn_shift_right(x, 27)), DV_HASH_SECOND_FACTOR);
    return wd_from_bits(wn_xor(x, wn_shift_right(x, 31)));
}

/* `key` is the row's, and `first` the world's number for the planes' first column. A hash's lowest
 * bits are the steps along X, the next those along Y, and its top 24 the priority. */
static void propose_points(const dv_poisson_planes planes, plane_span span, uint64_t key,
                           uint64_t first)
{
    wn states = hash_states(key, first + span.begin);
    for (size_t i = span.begin; i < span.end; i += WF_LANES) {
        size_t at = span.row * planes.stride + i;
        wd low = next_hashes(&states), high = next_hashes(&states);
        wi steps = wi_low_words(low, high), x = wi_and(steps, wi_splat(DV_POISSON_STEPS - 1));
        wi y = wi_and(wi_shift_left(steps, 16 - DV_POISSON_BITS),
                      wi_splat((DV_POISSON_STEPS - 1) << 16));
        wi_store(planes.proposed + at, wi_or(corners_from(i, span.row), wi_or(x, y)));
        wi_store(planes.priority + at,
                 wi_add(wi_shift_right(wi_high_words(low, high), 8), wi_splat(1)));
    }
}

/* A proposal too close to a point, its own cell's included, gets the priority 0. */
static void withdraw_crowded(const dv_poisson_planes planes, plane_span span)
{
    ptrdiff_t stride = (ptrdiff_t)planes.stride;
    for (size_t i = span.begin; i < span.end; i += WF_LANES) {
        size_t at = span.row * planes.stride + i;
        const uint32_t *points = planes.accepted + at;
        wi place = wi_load(planes.proposed + at), crowded = clearance(place, points);
        DV_UNROLL
        for (size_t k = 0; k < DV_LENGTH(NEIGHBORS); k++) {
            const uint32_t *other = points + NEIGHBORS[k].y * stride + NEIGHBORS[k].x;
            crowded = wi_or(crowded, clearance(place, other));
        }
        wi_store(planes.priority + at,
                 wi_clear(wi_load(planes.priority + at), ones_if_negative(crowded)));
    }
}

/* Negative where the proposal at `other` is too close, and has at least this priority. */
DV_INLINE wi contest(const dv_poisson_planes *planes, wi place, wi priority, size_t other)
{
    return wi_clear(clearance(place, planes->proposed + other),
                    wi_sub(wi_load(planes->priority + other), priority));
}

static void accept_winners(const dv_poisson_planes planes, plane_span span)
{
    for (size_t i = span.begin; i < span.end; i += WF_LANES) {
        size_t at = span.row * planes.stride + i;
        wi priority = wi_load(planes.priority + at), loses = wi_sub(priority, wi_splat(1));
        if (wi_all_negative(loses))
            continue;
        wi place = wi_load(planes.proposed + at);
        DV_UNROLL
        for (size_t k = 0; k < DV_LENGTH(NEIGHBORS); k++) {
            size_t other = at + (size_t)NEIGHBORS[k].y * planes.stride + (size_t)NEIGHBORS[k].x;
            loses = wi_or(loses, contest(&planes, place, priority, other));
        }
        wi change = wi_xor(place, wi_load(planes.accepted + at));
        wi_store(planes.accepted + at, wi_xor(place, wi_and(change, ones_if_negative(loses))));
    }
}

/* What is known shrinks by two cells with each half of a round, and so does the work. */
static void poisson_block(const dv_poisson_planes *planes, const dv_cell_block *block, uint64_t key)
{
    size_t columns = block->columns + 2 * DV_POISSON_MARGIN;
    size_t rows = block->rows + 2 * DV_POISSON_MARGIN, inset = 0;
    uint64_t left = (uint64_t)block->x - DV_POISSON_MARGIN;
    uint64_t top = (uint64_t)block->y - DV_POISSON_MARGIN;
    for (size_t row = 0, stride = planes->stride; row < rows; row++) {
        for (size_t i = 0; i < columns; i += WF_LANES)
            wi_store(planes->accepted + row * stride + i,
                     wi_xor(corners_from(i, row), wi_splat(DV_POISSON_VACANT)));
    }
    for (uint64_t round = 0; round < DV_POISSON_ROUNDS; round++) {
        inset += 2;
        for (size_t row = inset; row < rows - inset; row++) {
            plane_span span = {row, inset, columns - inset};
            propose_points(*planes, span, dv_hash(dv_hash(key, round), top + row), left);
            if (round > 0)
                withdraw_crowded(*planes, span);
        }
        inset += 2;
        for (size_t row = inset; row < rows - inset; row++)
            accept_winners(*planes, (plane_span){row, inset, columns - inset});
    }
}
