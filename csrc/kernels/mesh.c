/* Faces and their normals. */
#include "kernels/mesh.h"
#include "kernels/loop.h"
#include "simd/quat.h"

DV_INLINE wvec3 vertices_at(const dv_vertex_table *table, wd indices)
{
    wd last = wd_splat((double)table->count - 1);
    return wvec3_gather(table->xyz, 3, dv_indices_of(wd_min(wd_max(indices, wd_zero()), last)));
}

/* Triples of indices to unit normals and areas. A face of no area has a normal of zeros. */
static void mesh_faces(const dv_batch *batch)
{
    const dv_vertex_table table = *(const dv_vertex_table *)batch->params;
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 corners = wvec3_load(batch->in[0] + 3 * i), a = vertices_at(&table, corners.x);
        wvec3 cross = wvec3_cross(wvec3_sub(vertices_at(&table, corners.y), a),
                                  wvec3_sub(vertices_at(&table, corners.z), a));
        wd length = wd_sqrt(wvec3_dot(cross, cross)), zero = wd_zero();
        wvec3 none = {zero, zero, zero}, normal = wvec3_add(wvec3_div(cross, length), none);
        wvec3_store((double *)batch->out[0] + 3 * i,
                    wvec3_select(wd_less(zero, length), normal, none));
        wd_store((double *)batch->out[1] + i, wd_scale(length, 0.5));
    }
}

/* Unit normals and quaternions, to those turned further about the level axis that takes Z to the
 * normal, by the share in `params`. To face straight down, they turn about X. */
static void mesh_lean(const dv_batch *batch)
{
    double share = *(const double *)batch->params, *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 normal = wvec3_load(batch->in[0] + 3 * i);
        wvec3 axis = {wd_negate(normal.y), normal.x, wd_zero()};
        wd sine, cosine, length = wvec3_length(axis);
        wd_sincos(&sine, &cosine, wd_scale(wd_atan2(length, normal.z), share / 2));
        axis = wvec3_select(wd_equal(length, wd_zero()), wvec3_splat((dv_vec3){1, 0, 0}),
                            wvec3_div(axis, length));
        wquat lean = {wd_mul(axis.x, sine), wd_mul(axis.y, sine), wd_zero(), cosine};
        wquat_store(out + 4 * i, wquat_product(lean, wquat_load(batch->in[1] + 4 * i)));
    }
}
