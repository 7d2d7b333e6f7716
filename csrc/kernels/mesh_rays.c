/* Rays and lines of sight through a mesh's tree.
 *
 * In a large mesh nearly every step of a ray waits for memory. So several are in flight, and take
 * turns: each asks for what its next step needs, and then lets the others go. */
#include "kernels/mesh_ray.h"

/* The ray as the boxes see it: from near the mesh, and with an origin of its own for the side of a
 * box that it enters by and for the side that it leaves by, which widens all boxes (Ize 2013). */
typedef struct {
    wf enter_from[3], leave_from[3], per_step[3];
    size_t entry[3]; /* 0 for the low side, and 1 for the high */
    double skipped;  /* the t of that origin */
} box_ray;

/* False if it passes the mesh by. */
DV_INLINE bool aim_at_boxes(box_ray *boxes, const mesh_ray *ray, const dv_mesh_tree *tree)
{
    double to_middle = (tree->middle[ray->z] - ray->origin[ray->z]) * ray->way[ray->z];
    double per_size = 1 / tree->size;
    double slack = dv_min(MESH_BOX_SLACK + 8 * ray->tolerance * per_size, 1e10);
    boxes->skipped = dv_max(to_middle - 2 * tree->size - 8 * ray->tolerance, 0);
    for (int axis = 0; axis < 3; axis++) {
        double way = ray->way[axis], start = ray->origin[axis] + way * boxes->skipped;
        start = (start - tree->middle[axis]) * per_size;
        if (!(fabs(start) < 5 + 4 * slack))
            return false;
        boxes->entry[axis] = signbit(way) != 0;
        boxes->enter_from[axis] = wf_splat((float)(start + copysign(slack, way)));
        boxes->leave_from[axis] = wf_splat((float)(start - copysign(slack, way)));
        boxes->per_step[axis] = wf_splat(1 / (float)copysign(dv_max(fabs(way), 1e-18), way));
    }
    return true;
}

DV_INLINE float box_limit(const box_ray *boxes, const mesh_ray *ray, const dv_mesh_tree *tree)
{
    return (float)dv_clamp((ray->t - boxes->skipped) / tree->size, -1, 1e30);
}

typedef struct {
    box_ray boxes;
    mesh_ray ray;
    size_t row;
    uint32_t child; /* where it goes next */
    bool has_asked; /* for the vertices of that leaf */
    float limit;
    mesh_stack stack;
} mesh_flight;

DV_INLINE bool enter_node(mesh_flight *flight, const dv_mesh_node *node)
{
    const box_ray *boxes = &flight->boxes;
    wf enter = wf_splat(0), leave = wf_splat(flight->limit);
    DV_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        wf near = wf_load(node->box[boxes->entry[axis]][axis]);
        wf far = wf_load(node->box[1 - boxes->entry[axis]][axis]);
        enter = wf_max(wf_mul(wf_sub(near, boxes->enter_from[axis]), boxes->per_step[axis]), enter);
        leave = wf_min(wf_mul(wf_sub(far, boxes->leave_from[axis]), boxes->per_step[axis]), leave);
    }
    unsigned bits = children_within(enter, leave);
    if (bits)
        flight->child = enter_best(&flight->stack, node, enter, bits);
    return bits || go_back(&flight->child, &flight->stack, flight->limit);
}

DV_INLINE bool enter_leaf(mesh_flight *flight, const dv_mesh_tree *tree, const dv_mesh_leaf *leaf)
{
    cast_at_leaf(&flight->ray, tree, leaf);
    if (flight->ray.is_sight && flight->ray.face.index != DV_NO_FACE)
        return false;
    flight->limit = box_limit(&flight->boxes, &flight->ray, tree);
    return go_back(&flight->child, &flight->stack, flight->limit);
}

/* False once it has arrived. */
DV_INLINE bool take_turn(mesh_flight *flight, const dv_mesh_tree *tree)
{
    if (flight->child & DV_IS_LEAF) {
        const dv_mesh_leaf *leaf = &tree->leaves[flight->child - DV_IS_LEAF];
        flight->has_asked = !flight->has_asked;
        if (flight->has_asked) {
            for (size_t k = 0; k < 3 * DV_MESH_LEAF; k++)
                dv_prefetch_line((uintptr_t)&tree->vertices[leaf->corner[k % 3][k / 3]].y);
            return true;
        }
        if (!enter_leaf(flight, tree, leaf))
            return false;
    } else if (!enter_node(flight, &tree->nodes[flight->child])) {
        return false;
    }
    bool is_leaf = flight->child & DV_IS_LEAF;
    uintptr_t leaf = (uintptr_t)tree->leaves + flight->child % DV_IS_LEAF * sizeof(dv_mesh_leaf);
    uintptr_t node = (uintptr_t)tree->nodes + flight->child * sizeof(dv_mesh_node);
    uintptr_t line = is_leaf ? leaf : node, step = is_leaf ? 0 : 64;
    for (size_t k = 0; k < 4; k++)
        dv_prefetch_line(line + k * step);
    return true;
}

/* A ray that cannot be cast gets a t of NaN. */
DV_INLINE void aim_cast(mesh_ray *ray, const dv_batch *batch, size_t row)
{
    double most = batch->in[2][row];
    aim_ray(ray, batch->params, batch->in[0] + 3 * row, batch->in[1] + 3 * row);
    ray->step = sqrt(dv_vec3_dot(way_of(ray), way_of(ray)));
    ray->t = has_way(ray) && most >= 0 ? most / ray->step * (1 + 0x1p-50) : NAN;
}

DV_INLINE void finish_cast(mesh_ray *ray, const dv_batch *batch, size_t row)
{
    double distance = ray->t * ray->step;
    bool is_hit = ray->face.index != DV_NO_FACE && distance <= batch->in[2][row];
    ((uint8_t *)batch->out[0])[row] = is_hit;
    if (is_hit)
        put_found(batch->out + 1, row, distance, place_hit(ray), &ray->face);
    else
        put_nothing(batch->out + 1, row, isnan(ray->t) ? NAN : INFINITY);
}

/* Whichever way round the two points come, it looks from the same one. */
DV_INLINE void aim_sight(mesh_ray *ray, const dv_batch *batch, size_t row)
{
    const double *a = batch->in[0] + 3 * row, *b = batch->in[1] + 3 * row;
    int axis = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    const double *start = a[axis] < b[axis] ? a : b, *end = a[axis] < b[axis] ? b : a;
    double direction[] = {end[0] - start[0], end[1] - start[1], end[2] - start[2]};
    double longest = aim_ray(ray, batch->params, start, direction);
    ray->t = is_within_reach(a) && is_within_reach(b) ? longest : NAN;
    ray->is_sight = true;
}

/* Between two points on the surface, a line may run under it without crossing it. */
static bool runs_under(const mesh_ray *ray, const dv_mesh_tree *tree)
{
    double middle[3];
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = ray->origin[axis] + ray->way[axis] * (ray->t / 2);
    mesh_foot foot = foot_on_mesh(tree, middle);
    dv_vec3 way = dv_vec3_sub((dv_vec3){middle[0], middle[1], middle[2]}, foot.location);
    return dv_vec3_dot(way, normal_of(&foot.face)) < -ray->tolerance;
}

DV_INLINE void finish_sight(const mesh_ray *ray, const dv_batch *batch, size_t row)
{
    bool is_seen = !isnan(ray->t) && ray->face.index == DV_NO_FACE;
    if (is_seen && ray->start_dives && ray->end_dives)
        is_seen = !runs_under(ray, batch->params);
    ((uint8_t *)batch->out[0])[row] = is_seen;
}

DV_OUT_OF_LINE void finish_flight(mesh_flight *flight, const dv_batch *batch)
{
    if (flight->ray.is_sight)
        finish_sight(&flight->ray, batch, flight->row);
    else
        finish_cast(&flight->ray, batch, flight->row);
}

/* Starts the next row that comes near the mesh, and finishes any before it. False if none is left.
 */
DV_OUT_OF_LINE bool launch(mesh_flight *flight, const dv_batch *batch, size_t *next, bool is_sight)
{
    while (*next < batch->count) {
        flight->row = (*next)++;
        if (is_sight)
            aim_sight(&flight->ray, batch, flight->row);
        else
            aim_cast(&flight->ray, batch, flight->row);
        if (!isnan(flight->ray.t) && aim_at_boxes(&flight->boxes, &flight->ray, batch->params)) {
            flight->limit = box_limit(&flight->boxes, &flight->ray, batch->params);
            flight->child = 0, flight->stack.count = 0, flight->has_asked = false;
            return true;
        }
        finish_flight(flight, batch);
    }
    return false;
}

static void fly_rays(const dv_batch *batch, bool is_sight)
{
    enum { TOGETHER = 6 };
    const dv_mesh_tree tree = *(const dv_mesh_tree *)batch->params;
    mesh_flight flights[TOGETHER], *flying[TOGETHER];
    size_t count = 0, next = 0;
    for (; count < TOGETHER && launch(&flights[count], batch, &next, is_sight); count++)
        flying[count] = &flights[count];
    while (count > 0) {
        for (size_t k = 0; k < count; k++) {
            if (take_turn(flying[k], &tree))
                continue;
            finish_flight(flying[k], batch);
            if (!launch(flying[k], batch, &next, is_sight))
                flying[k] = flying[--count];
        }
    }
}

/* Origins, directions and the most distances, to flags, distances, locations, normals and faces. */
static void mesh_cast(const dv_batch *batch) { fly_rays(batch, false); }

/* Pairs of points to booleans. */
static void mesh_visible(const dv_batch *batch) { fly_rays(batch, true); }
