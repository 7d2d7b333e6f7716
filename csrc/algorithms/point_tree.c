#include "algorithms/point_tree.h"
#include "simd/hash.h"

typedef struct {
    double at[2];
} pair;

static dv_box box_around(const pair *points, size_t count)
{
    dv_box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            double at = points[i].at[axis];
            box.low[axis] = at < box.low[axis] ? at : box.low[axis];
            box.high[axis] = at > box.high[axis] ? at : box.high[axis];
        }
    }
    return box;
}

/* Moves the points that are below `bound` to the front, without branching on them. */
static size_t partition(pair *points, size_t count, int axis, double bound)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        pair point = points[i];
        points[i] = points[below], points[below] = point;
        below += point.at[axis] < bound;
    }
    return below;
}

/* Quickselect: afterwards, none of the first `rank` points lies beyond any of the others. */
static void split_at(dv_run *run, pair *points, size_t count, size_t rank, int axis)
{
    while (rank > 0 && rank < count && dv_keep_going(run, 2 * (double)count)) {
        double pivot = points[dv_hash(count, rank) % count].at[axis];
        size_t below = partition(points, count, axis, pivot);
        if (below == 0) { /* the pivot is the least, so it is its equals that can be set aside */
            below = partition(points, count, axis, nextafter(pivot, INFINITY));
            if (rank <= below || below == 0)
                return;
        }
        if (rank < below)
            count = below;
        else
            points += below, count -= below, rank -= below;
    }
}

static void build_node(dv_run *run, dv_box *boxes, size_t node, pair *points, size_t count)
{
    dv_box box = boxes[node] = box_around(points, count);
    if (count <= DV_LEAF || run->status != DV_OK)
        return;
    split_at(run, points, count, count / 2, box.high[1] - box.low[1] > box.high[0] - box.low[0]);
    build_node(run, boxes, 2 * node, points, count / 2);
    build_node(run, boxes, 2 * node + 1, points + count / 2, count - count / 2);
}

void dv_build_point_tree(dv_run *run, dv_point_tree *tree, const double *pairs, size_t count)
{
    pair *points = (pair *)tree->pairs;
    tree->count = 0;
    for (size_t i = 0; i < count; i++) {
        pair point = {{pairs[2 * i], pairs[2 * i + 1]}};
        points[tree->count] = point;
        tree->count += isfinite(point.at[0]) && isfinite(point.at[1]);
    }
    build_node(run, tree->boxes, 1, points, tree->count);
    for (size_t i = tree->count; tree->count > 0 && i < dv_tree_pairs(tree->count); i++)
        points[i] = points[i - 1];
}
