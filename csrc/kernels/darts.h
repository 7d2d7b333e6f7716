/* Discs or turned boxes of mixed sizes, packed in a way that does not depend on where it is looked
 * at.
 *
 * The plane is cut into cells as wide as the largest shape. In each round every cell throws a dart:
 * a place, a size, a yaw and a priority, all hashed from the key, the round and the cell. A dart
 * lands if it clears all that have landed, unless it overlaps another such dart with at least its
 * priority. A round looks two cells far, so any block can be worked out exactly, from itself and a
 * margin of two cells a round. Lengths are in cells. */
#pragma once

#include "kernels/poisson.h"

enum {
    DV_MOST_ROUNDS = 32,
    DV_DART_STEPS = 1 << 12, /* of its X, its Y, its size and its priority */
    DV_DART_YAWS = 1 << 16,
};

/* Every shape is this much larger on each side, which outweighs all rounding: ours in floats, and
 * that of coordinates up to DV_DART_REACH cells from the origin. */
#define DV_DART_SLACK 0x1p-12f
#define DV_DART_REACH 0x1p38

/* What a hash stands for, in steps. The priority is the twelve bits below the yaw. */
DV_INLINE uint32_t dv_dart_x(uint64_t hash) { return hash % DV_DART_STEPS; }
DV_INLINE uint32_t dv_dart_y(uint64_t hash) { return (hash >> 12) % DV_DART_STEPS; }
DV_INLINE uint32_t dv_dart_size(uint64_t hash) { return (hash >> 24) % DV_DART_STEPS; }
DV_INLINE uint32_t dv_dart_yaw(uint64_t hash) { return (uint32_t)(hash >> 48); }

typedef struct {
    uint64_t key;
    size_t rounds;
    bool is_box;
    float half_x, half_y; /* at a scale of 1 */
    float least;          /* scale; the most is 1 */
} dv_darts;

/* From the least scale to the most, for a uniform share. Small darts land more often than large
 * ones, and this leans the other way by about as much, so that all sizes end up common. */
DV_INLINE double dv_dart_growth(const dv_darts *darts, double share)
{
    return share + (1 - darts->least) * share * (1 - share);
}

/* The floats that describe a shape; and how many shapes a cell takes, which is seldom reached. */
DV_INLINE size_t dv_dart_fields(const dv_darts *darts) { return darts->is_box ? 6 : 3; }
DV_INLINE size_t dv_dart_slots(const dv_darts *darts) { return darts->rounds / 2; }

/* Planes of `size` elements over a block and its margins, all zero at first. Each row is followed
 * by the kernel table's `padding`. */
typedef struct {
    float *shapes;    /* a plane for each field: of the darts in flight, and then of each slot */
    float *priority;  /* of the darts in flight; 0 once they are withdrawn */
    uint32_t *rounds; /* a bit for each round in which the cell's dart has landed */
    uint8_t *filled;  /* the slots in use */
    size_t stride, size;
} dv_dart_planes;

/* Leaves the block's darts in planes->rounds. The block has at most 256 rows, with its margins. */
typedef void dv_darts_kernel(const dv_dart_planes *planes, const dv_cell_block *block,
                             const dv_darts *darts);
