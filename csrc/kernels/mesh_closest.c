/* The closest place on a mesh. */
#include "kernels/mesh_walk.h"

typedef struct {
    double distance;
    dv_vec3 location;
    mesh_face face;
} mesh_foot;

typedef struct {
    wd square;
    wvec3 location;
} wfoot;

DV_INLINE void take_if_closer(wfoot *best, wvec3 location, wvec3 point, wm is_usable)
{
    wvec3 way = wvec3_sub(location, point);
    wd square = wvec3_dot(way, way);
    wm is_closer = wm_and(is_usable, wd_less(square, best->square));
    *best = (wfoot){wd_select(is_closer, square, best->square),
                    wvec3_select(is_closer, location, best->location)};
}

DV_INLINE void try_edge(wfoot *best, wvec3 from, wvec3 to, wvec3 point)
{
    wvec3 edge = wvec3_sub(to, from);
    wd share = wd_div(wvec3_dot(wvec3_sub(point, from), edge), wvec3_dot(edge, edge));
    take_if_closer(best, wvec3_mix(from, to, wd_saturate(share)), point, wd_equal(share, share));
}

/* The best of the inside and the three edges. Each of those places lies on the face, however thin
 * it is, which picking one by the point's region would not ensure. */
DV_SIMD_INLINE wfoot feet_on(wvec3 a, wvec3 b, wvec3 c, wvec3 point)
{
    wvec3 ab = wvec3_sub(b, a), ac = wvec3_sub(c, a), way = wvec3_sub(point, a);
    wvec3 normal = wvec3_cross(ab, ac);
    wd square = wvec3_dot(normal, normal);
    wd of_b = wd_div(wvec3_dot(wvec3_cross(way, ac), normal), square);
    wd of_c = wd_div(wvec3_dot(wvec3_cross(ab, way), normal), square);
    wm is_inside = wm_and(wd_less_equal(wd_zero(), wd_min(of_b, of_c)),
                          wd_less_equal(wd_add(of_b, of_c), wd_splat(1)));
    wfoot best = {wd_splat(INFINITY), a};
    try_edge(&best, a, b, point);
    try_edge(&best, b, c, point);
    try_edge(&best, c, a, point);
    take_if_closer(&best, wvec3_advance(wvec3_advance(a, ab, of_b), ac, of_c), point, is_inside);
    return best;
}

/* False if it has no face that is as close as the best. */
DV_INLINE bool search_mesh_leaf(mesh_foot *best, const dv_mesh_tree *tree, const dv_mesh_leaf *leaf,
                                dv_vec3 point)
{
    const double *xyz = &tree->vertices->x;
    wfoot feet = feet_on(wvec3_gather(xyz, 3, corners_in(leaf, 0)),
                         wvec3_gather(xyz, 3, corners_in(leaf, 1)),
                         wvec3_gather(xyz, 3, corners_in(leaf, 2)), wvec3_splat(point));
    wd limit = wd_splat(best->distance * best->distance * (1 + 0x1p-50));
    unsigned bits = faces_in(wd_less_equal(feet.square, limit));
    if (!bits)
        return false;
    double distance[WD_LANES];
    dv_vec3 location[WD_LANES];
    wd_store(distance, wd_sqrt(feet.square));
    wvec3_store(&location->x, feet.location);
    for (; bits; bits &= bits - 1) {
        unsigned k = dv_lowest_bit(bits);
        if (distance[k] < best->distance ||
            (distance[k] == best->distance && leaf->face[k] < best->face.index))
            *best = (mesh_foot){distance[k], location[k], face_in(tree, leaf, k)};
    }
    return true;
}

DV_INLINE wf squares_to_boxes(const dv_mesh_node *node, const wf place[3])
{
    wf sum = wf_splat(0);
    for (int axis = 0; axis < 3; axis++) {
        wf below = wf_sub(wf_load(node->box[0][axis]), place[axis]);
        wf above = wf_sub(place[axis], wf_load(node->box[1][axis]));
        wf gap = wf_max(wf_max(below, above), wf_splat(0));
        sum = wf_mul_add(gap, gap, sum);
    }
    return sum;
}

static mesh_foot foot_on_mesh(const dv_mesh_tree *tree, const double *point)
{
    wf place[3];
    double magnitude = 0;
    for (int axis = 0; axis < 3; axis++) {
        double offset = (point[axis] - tree->middle[axis]) / tree->size;
        place[axis] = wf_splat((float)dv_clamp(offset, -1e15, 1e15));
        magnitude += fabs(tree->middle[axis]);
    }
    double slack = MESH_BOX_SLACK + 0x1p-48 * magnitude / tree->size;
    mesh_foot best = {.distance = INFINITY, .face.index = DV_NO_FACE};
    mesh_stack stack;
    stack.count = 0;
    float limit = FLT_MAX;
    for (uint32_t child = 0;;) {
        if (child & DV_IS_LEAF) {
            const dv_mesh_leaf *leaf = &tree->leaves[child - DV_IS_LEAF];
            if (search_mesh_leaf(&best, tree, leaf, (dv_vec3){point[0], point[1], point[2]})) {
                double reach = best.distance * ((1 + 0x1p-20) / tree->size) + slack;
                limit = (float)dv_min(reach * reach, FLT_MAX);
            }
        } else {
            wf squares = squares_to_boxes(&tree->nodes[child], place);
            unsigned bits = children_within(squares, wf_splat(limit));
            if (bits) {
                child = enter_best(&stack, &tree->nodes[child], squares, bits);
                continue;
            }
        }
        if (!go_back(&child, &stack, limit))
            return best;
    }
}

/* Points to distances, locations, normals and faces. */
static void mesh_closest(const dv_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        const double *point = batch->in[0] + 3 * i;
        mesh_foot foot = {.distance = NAN, .face.index = DV_NO_FACE};
        if (is_within_reach(point))
            foot = foot_on_mesh(batch->params, point);
        if (foot.face.index == DV_NO_FACE)
            put_nothing(batch->out, i, foot.distance);
        else
            put_found(batch->out, i, foot.distance, foot.location, &foot.face);
    }
}
