/* A ray against the faces of a leaf, between which it must not leak.
 *
 * Space is sheared so that the ray runs along an axis (Woop, Benthin and Wald 2013). A vertex then
 * lands in the same place for every face that has it, and an edge's function has the same size on
 * both its sides, so no ray passes between neighbours.
 *
 * That test is noise for a face seen edge on, as when a ray slides along a wall. So such a face is
 * passed over, and all others are widened by a few times its width. That also closes the crack
 * where a vertex lies on another face's edge. */
#pragma once

#include "kernels/mesh_walk.h"

/* As a share of the largest coordinates involved: 128 times their rounding. */
#define MESH_TOLERANCE 0x1p-46

typedef struct {
    /* Its places are origin + t way, where the longest part of `way` is way[z], which is 1 or -1.
     */
    double origin[3], way[3];
    int x, y, z;
    double step;      /* the length of `way`; a line of sight has no use for it */
    double widening;  /* of faces, across the ray */
    double tolerance; /* a point so near a face is on it */

    double t;       /* nothing further matters */
    mesh_face face; /* the one that is hit there */
    double of_b, of_c;

    bool is_sight;               /* it ends at t, and any face on the way will do */
    bool start_dives, end_dives; /* that end is on a face, and the other is behind it */
} mesh_ray;

/* Sets all that does not depend on its purpose. Returns the longest part of the direction. */
DV_INLINE double aim_ray(mesh_ray *ray, const dv_mesh_tree *tree, const double *origin,
                         const double *direction)
{
    int z = fabs(direction[1]) > fabs(direction[0]);
    z = fabs(direction[2]) > fabs(direction[z]) ? 2 : z;
    int x = (z + 1) % 3, y = (z + 2) % 3;
    double longest = fabs(direction[z]), size[3];
    for (int axis = 0; axis < 3; axis++) {
        ray->origin[axis] = origin[axis], ray->way[axis] = direction[axis] / longest;
        size[axis] = dv_max(fabs(origin[axis]), fabs(tree->middle[axis]) + tree->size);
    }
    double slant = fabs(ray->way[x]) + fabs(ray->way[y]);
    ray->x = x, ray->y = y, ray->z = z;
    ray->widening = MESH_TOLERANCE * (dv_max(size[x], size[y]) + slant * size[z]);
    ray->tolerance = MESH_TOLERANCE * dv_max(dv_max(size[x], size[y]), size[z]);
    ray->face.index = DV_NO_FACE;
    ray->is_sight = ray->start_dives = ray->end_dives = false;
    return longest;
}

DV_INLINE bool has_way(const mesh_ray *ray)
{
    return is_within_reach(ray->origin) && isfinite(ray->way[0] + ray->way[1] + ray->way[2]);
}

DV_INLINE dv_vec3 way_of(const mesh_ray *ray)
{
    return (dv_vec3){ray->way[0], ray->way[1], ray->way[2]};
}

/* For a point that is `t` from where the ray meets a face: 1 if it is in the face's plane and the
 * ray heads out of its front, -1 if the ray heads in, and 0 if the point is off it. */
DV_INLINE int heading_from(const mesh_ray *ray, const mesh_face *face, double t)
{
    double rise = dv_vec3_dot(normal_of(face), way_of(ray));
    return fabs(t * rise) > ray->tolerance ? 0 : rise < 0 ? -1 : 1;
}

DV_INLINE void sight_meets(mesh_ray *ray, const mesh_face *face, double t)
{
    int at_start = heading_from(ray, face, t), at_end = heading_from(ray, face, t - ray->t);
    ray->start_dives |= at_start < 0, ray->end_dives |= at_end > 0;
    if (!at_start && !at_end && t > 0 && t < ray->t)
        ray->face = *face;
}

/* A grazing ray may start in a face's plane and still be far from the face. */
DV_INLINE void ray_meets(mesh_ray *ray, const mesh_face *face, double t, double of_b, double of_c)
{
    int at_start = fabs(t) <= 0x1p20 * ray->tolerance ? heading_from(ray, face, t) : 0;
    t = at_start < 0 ? 0 : t;
    double distance = t * ray->step, best = ray->t * ray->step;
    if (at_start <= 0 && t >= 0 &&
        (distance < best || (distance == best && face->index < ray->face.index)))
        ray->t = t, ray->face = *face, ray->of_b = of_b, ray->of_c = of_c;
}

/* Across the ray in X and Y, and along it in Z. */
DV_INLINE wvec3 sheared_corners(const mesh_ray *ray, const double *xyz, dv_indices at)
{
    wd z = wd_sub(wd_gather(xyz + ray->z, 3, at), wd_splat(ray->origin[ray->z]));
    wd x = wd_sub(wd_gather(xyz + ray->x, 3, at), wd_splat(ray->origin[ray->x]));
    wd y = wd_sub(wd_gather(xyz + ray->y, 3, at), wd_splat(ray->origin[ray->y]));
    z = wd_scale(z, ray->way[ray->z]);
    return (wvec3){wd_sub(x, wd_scale(z, ray->way[ray->x])),
                   wd_sub(y, wd_scale(z, ray->way[ray->y])), z};
}

DV_INLINE wd edge_function(wvec3 from, wvec3 to)
{
    return wd_sub(wd_mul(from.x, to.y), wd_mul(from.y, to.x));
}

/* What widening adds to it. */
DV_INLINE wd edge_slack(wvec3 from, wvec3 to, wd widening)
{
    return wd_mul(wd_add(wd_abs(wd_sub(to.x, from.x)), wd_abs(wd_sub(to.y, from.y))), widening);
}

DV_INLINE wm straddles(wd a, wd b, wd c, wd widening)
{
    return wm_and(wd_less_equal(wd_min(wd_min(a, b), c), widening),
                  wd_less_equal(wd_negate(widening), wd_max(wd_max(a, b), c)));
}

DV_SIMD_INLINE void cast_at_leaf(mesh_ray *ray, const dv_mesh_tree *tree, const dv_mesh_leaf *leaf)
{
    const double *xyz = &tree->vertices->x;
    wvec3 a = sheared_corners(ray, xyz, corners_in(leaf, 0));
    wvec3 b = sheared_corners(ray, xyz, corners_in(leaf, 1));
    wvec3 c = sheared_corners(ray, xyz, corners_in(leaf, 2));
    wd u = edge_function(b, c), v = edge_function(c, a), w = edge_function(a, b);
    wd area = wd_add(wd_add(u, v), w), widening = wd_splat(ray->widening), zero = wd_zero();
    u = wd_flip(u, area), v = wd_flip(v, area), w = wd_flip(w, area);
    wvec3 slack = {edge_slack(b, c, widening), edge_slack(c, a, widening),
                   edge_slack(a, b, widening)};
    wd least = wd_min(wd_min(wd_add(u, slack.x), wd_add(v, slack.y)), wd_add(w, slack.z));
    wm is_met = wm_and(wd_less_equal(zero, least),
                       wd_less(wd_scale(wvec3_largest(slack), 0.25), wd_abs(area)));
    if (!faces_in(is_met))
        return;

    /* Widened edges alone would draw a sharp corner far out. */
    is_met = wm_and(is_met,
                    wm_and(straddles(a.x, b.x, c.x, widening), straddles(a.y, b.y, c.y, widening)));
    u = wd_max(u, zero), v = wd_max(v, zero), w = wd_max(w, zero);
    area = wd_add(wd_add(u, v), w);
    wd beyond_a = wd_mul_add(v, wd_sub(b.z, a.z), wd_mul(w, wd_sub(c.z, a.z)));
    double t[WD_LANES], of_b[WD_LANES], of_c[WD_LANES];
    wd_store(t, wd_add(a.z, wd_div(beyond_a, area)));
    wd_store(of_b, wd_div(v, area));
    wd_store(of_c, wd_div(w, area));
    for (unsigned bits = faces_in(is_met); bits; bits &= bits - 1) {
        unsigned k = dv_lowest_bit(bits);
        mesh_face face = face_in(tree, leaf, k);
        if (ray->is_sight)
            sight_meets(ray, &face, t[k]);
        else
            ray_meets(ray, &face, t[k], of_b[k], of_c[k]);
    }
}

/* Taken from the face, so that it lies on it however far the ray has come. But a coordinate along
 * which the ray does not move stays exactly. */
DV_INLINE dv_vec3 place_hit(const mesh_ray *ray)
{
    dv_vec3 a = *ray->face.a;
    dv_vec3 place = dv_vec3_advance(a, dv_vec3_sub(*ray->face.b, a), ray->of_b);
    place = dv_vec3_advance(place, dv_vec3_sub(*ray->face.c, a), ray->of_c);
    return (dv_vec3){ray->t * ray->way[0] == 0 ? ray->origin[0] : place.x,
                     ray->t * ray->way[1] == 0 ? ray->origin[1] : place.y,
                     ray->t * ray->way[2] == 0 ? ray->origin[2] : place.z};
}
