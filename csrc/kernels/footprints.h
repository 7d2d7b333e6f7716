/* The room that things take on the map: discs and turned boxes. Touching is no overlap, and every
 * test gives the same answer with its two footprints swapped. */
#pragma once

#include "simd/platform.h"

/* A row of doubles. A disc has no direction, and its radius for both halves. */
typedef struct {
    double x, y;
    double cosine, sine;   /* of its yaw */
    double half_x, half_y; /* with a half_x of 0, it takes no room */
} dv_footprint;

enum { DV_FOOTPRINT_WIDTH = sizeof(dv_footprint) / sizeof(double) };

/* For each mesh, half its length and half its width; or its radius and -1. */
typedef struct {
    const double *halves;
    size_t count;
} dv_footprint_sizes;

DV_INLINE bool dv_is_disc(const dv_footprint *a) { return a->cosine == 0 && a->sine == 0; }

/* The radius of a circle around it. */
DV_INLINE double dv_footprint_reach(const dv_footprint *a)
{
    double square = a->half_x * a->half_x + a->half_y * a->half_y;
    return dv_is_disc(a) ? a->half_x : sqrt(square) * (1 + 0x1p-40);
}

typedef struct {
    double low_x, low_y, high_x, high_y;
} dv_extent;

/* A little generous, so that it holds whatever the rounding of a test adds. */
DV_INLINE dv_extent dv_footprint_extent(const dv_footprint *a)
{
    double cosine = dv_is_disc(a) ? 1 : fabs(a->cosine), sine = fabs(a->sine);
    double x = (a->half_x * cosine + a->half_y * sine) * (1 + 0x1p-40);
    double y = (a->half_x * sine + a->half_y * cosine) * (1 + 0x1p-40);
    return (dv_extent){a->x - x, a->y - y, a->x + x, a->y + y};
}

/* The room between two boxes along their X axes, and along their Y axes: in each case the wider of
 * the two gaps, and negative where they overlap. Neither exceeds the boxes' distance. */
typedef struct {
    double x, y;
} dv_gaps;

DV_INLINE dv_gaps dv_gaps_along_axes_of(const dv_footprint *a, const dv_footprint *b)
{
    double x = b->x - a->x, y = b->y - a->y;
    double cosine = fabs(a->cosine * b->cosine + a->sine * b->sine);
    double sine = fabs(a->cosine * b->sine - a->sine * b->cosine);
    return (dv_gaps){
        fabs(x * a->cosine + y * a->sine) - (a->half_x + (b->half_x * cosine + b->half_y * sine)),
        fabs(y * a->cosine - x * a->sine) - (a->half_y + (b->half_x * sine + b->half_y * cosine))};
}

DV_INLINE dv_gaps dv_gaps_between(const dv_footprint *a, const dv_footprint *b)
{
    dv_gaps by_a = dv_gaps_along_axes_of(a, b), by_b = dv_gaps_along_axes_of(b, a);
    return (dv_gaps){dv_max(by_a.x, by_b.x), dv_max(by_a.y, by_b.y)};
}

/* Negative if the boxes overlap, by the separating axis theorem. */
DV_INLINE double dv_separation(const dv_footprint *a, const dv_footprint *b)
{
    dv_gaps gaps = dv_gaps_between(a, b);
    return dv_max(gaps.x, gaps.y);
}

/* A packed R-tree (Kamel and Faloutsos 1993): the footprints in the order of a Hilbert curve,
 * sixteen to a leaf, under nodes of sixteen. Its shape changes no result. */
enum { DV_FAN = 16, DV_MOST_LEVELS = 9 };

typedef struct {
    double x[DV_FAN], y[DV_FAN], reach[DV_FAN];
    uint32_t row[DV_FAN];
} dv_footprint_leaf;

typedef struct {
    double low_x[DV_FAN], low_y[DV_FAN], high_x[DV_FAN], high_y[DV_FAN]; /* of its children */
} dv_footprint_node;

/* Level 0 is the leaves, and the root is alone at level `top`, which is at least 1. A footprint's
 * slot is its place in the leaves, counted through. */
typedef struct {
    size_t count;        /* of the footprints that take room */
    dv_footprint *boxes; /* all of them by slot; or NULL if they are discs, which the leaves hold */
    int top;
    dv_footprint_leaf *leaves;
    dv_footprint_node *nodes[DV_MOST_LEVELS];
    uint16_t *present[DV_MOST_LEVELS]; /* for each leaf and node, a bit for each child */
} dv_footprint_tree;

DV_INLINE uint32_t dv_row_in(const dv_footprint_tree *tree, size_t slot)
{
    return tree->leaves[slot / DV_FAN].row[slot % DV_FAN];
}

DV_INLINE dv_footprint dv_footprint_in(const dv_footprint_tree *tree, size_t slot)
{
    const dv_footprint_leaf *leaf = &tree->leaves[slot / DV_FAN];
    size_t k = slot % DV_FAN;
    return tree->boxes ? tree->boxes[slot] : (dv_footprint){leaf->x[k],     leaf->y[k],    0, 0,
                                                            leaf->reach[k], leaf->reach[k]};
}

/* Is told of a footprint that was found. It may remove that one from the tree. */
typedef void dv_visitor(void *context, size_t slot);

/* Visits those that overlap `sought`, among the rows from `first_row` on. */
typedef void dv_search_kernel(const dv_footprint_tree *tree, const dv_footprint *sought,
                              uint32_t first_row, dv_visitor *visit, void *context);
