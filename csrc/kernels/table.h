/* Every kernel, as a table of functions. There is one table for each instruction set. */
#pragma once

#include "kernels/batch.h"
#include "kernels/beds.h"
#include "kernels/columns.h"
#include "kernels/darts.h"
#include "kernels/erosion.h"
#include "kernels/flow.h"
#include "kernels/footprints.h"
#include "kernels/mask.h"
#include "kernels/pads.h"
#include "kernels/path.h"
#include "kernels/poisson.h"
#include "kernels/random.h"
#include "kernels/ripples.h"
#include "kernels/select.h"
#include "kernels/spline.h"
#include "kernels/stats.h"
#include "kernels/wind.h"

typedef void dv_widen_kernel(double *out, const float *in, size_t count);

#define DV_KERNELS(X)                                                                              \
    X(dv_widen_kernel, widen_floats)                                                               \
    X(dv_row_kernel, beds_tilts)                                                                   \
    X(dv_bed_reach_kernel, beds_reached)                                                           \
    X(dv_bed_kernel, beds_shape)                                                                   \
    X(dv_row_kernel, ceiling_follow)                                                               \
    X(dv_row_kernel, ceiling_jitter)                                                               \
    X(dv_row_kernel, ceiling_poses)                                                                \
    X(dv_terms_kernel, columns_sum)                                                                \
    X(dv_terms_kernel, columns_squares)                                                            \
    X(dv_terms_kernel, columns_spread)                                                             \
    X(dv_finish_kernel, columns_mean)                                                              \
    X(dv_finish_kernel, columns_rms)                                                               \
    X(dv_finish_kernel, columns_std)                                                               \
    X(dv_sort_kernel, columns_sort)                                                                \
    X(dv_between_kernel, columns_between)                                                          \
    X(dv_row_kernel, cursor_directions)                                                            \
    X(dv_darts_kernel, darts_block)                                                                \
    X(dv_row_kernel, ease_curve)                                                                   \
    X(dv_land_kernel, erosion_blur)                                                                \
    X(dv_land_kernel, erosion_crumble)                                                             \
    X(dv_land_kernel, erosion_flow)                                                                \
    X(dv_land_kernel, erosion_moved)                                                               \
    X(dv_land_kernel, erosion_outflow)                                                             \
    X(dv_land_kernel, erosion_power)                                                               \
    X(dv_land_kernel, erosion_refine)                                                              \
    X(dv_land_kernel, erosion_root)                                                                \
    X(dv_land_kernel, erosion_settle)                                                              \
    X(dv_descent_kernel, flow_descend)                                                             \
    X(dv_row_kernel, footprints_place)                                                             \
    X(dv_search_kernel, footprints_search)                                                         \
    X(dv_row_kernel, heightfield_heights)                                                          \
    X(dv_row_kernel, heightfield_normals)                                                          \
    X(dv_row_kernel, heightfield_slopes)                                                           \
    X(dv_row_kernel, heightfield_drape)                                                            \
    X(dv_row_kernel, heightfield_upright)                                                          \
    X(dv_row_kernel, heightfield_resample)                                                         \
    X(dv_row_kernel, heightfield_align)                                                            \
    X(dv_row_kernel, heightfield_fractal)                                                          \
    X(dv_row_kernel, fractal_noise)                                                                \
    X(dv_row_kernel, hexgrid_rectangle)                                                            \
    X(dv_row_kernel, hexgrid_hexagon)                                                              \
    X(dv_row_kernel, hexgrid_ring)                                                                 \
    X(dv_row_kernel, hexgrid_line)                                                                 \
    X(dv_row_kernel, hexgrid_neighbors)                                                            \
    X(dv_row_kernel, hexgrid_distance)                                                             \
    X(dv_row_kernel, hexgrid_shear)                                                                \
    X(dv_row_kernel, hexlayout_prepare)                                                            \
    X(dv_row_kernel, hexlayout_to_location)                                                        \
    X(dv_row_kernel, hexlayout_corners)                                                            \
    X(dv_row_kernel, hexlayout_from_location)                                                      \
    X(dv_row_kernel, hexlayout_from_xy)                                                            \
    X(dv_row_kernel, mask_values)                                                                  \
    X(dv_bell_kernel, mask_bell)                                                                   \
    X(dv_filter_kernel, mask_filter)                                                               \
    X(dv_gap_kernel, mask_gaps)                                                                    \
    X(dv_root_kernel, mask_roots)                                                                  \
    X(dv_row_kernel, mesh_faces)                                                                   \
    X(dv_row_kernel, mesh_lean)                                                                    \
    X(dv_row_kernel, mesh_cast)                                                                    \
    X(dv_row_kernel, mesh_visible)                                                                 \
    X(dv_row_kernel, mesh_closest)                                                                 \
    X(dv_row_kernel, noise_perlin_2d)                                                              \
    X(dv_row_kernel, noise_perlin_3d)                                                              \
    X(dv_row_kernel, noise_offset)                                                                 \
    X(dv_pads_kernel, pads_level)                                                                  \
    X(dv_row_kernel, path_sample)                                                                  \
    X(dv_row_kernel, path_locate)                                                                  \
    X(dv_measure_kernel, path_measure)                                                             \
    X(dv_row_kernel, points_grid)                                                                  \
    X(dv_row_kernel, points_between)                                                               \
    X(dv_row_kernel, points_arc)                                                                   \
    X(dv_row_kernel, points_disc)                                                                  \
    X(dv_row_kernel, points_sphere)                                                                \
    X(dv_row_kernel, points_yaws)                                                                  \
    X(dv_poisson_kernel, poisson_block)                                                            \
    X(dv_row_kernel, portals_map)                                                                  \
    X(dv_row_kernel, portals_sweep)                                                                \
    X(dv_row_kernel, portals_cross)                                                                \
    X(dv_row_kernel, portals_capture)                                                              \
    X(dv_row_kernel, quat_from_rotator)                                                            \
    X(dv_row_kernel, quat_to_rotator)                                                              \
    X(dv_row_kernel, quat_unit)                                                                    \
    X(dv_row_kernel, quat_inverse)                                                                 \
    X(dv_row_kernel, quat_multiply)                                                                \
    X(dv_row_kernel, quat_rotate)                                                                  \
    X(dv_row_kernel, quat_slerp)                                                                   \
    X(dv_row_kernel, random_frand)                                                                 \
    X(dv_row_kernel, random_weighted_index)                                                        \
    X(dv_row_kernel, random_in_annulus)                                                            \
    X(dv_ball_kernel, random_keep_in_ball)                                                         \
    X(dv_row_kernel, random_hashed)                                                                \
    X(dv_row_kernel, rays_cast)                                                                    \
    X(dv_row_kernel, rays_visible)                                                                 \
    X(dv_tick_kernel, ripples_tick)                                                                \
    X(dv_splash_kernel, ripples_splash)                                                            \
    X(dv_row_kernel, scalar_product)                                                               \
    X(dv_row_kernel, scalar_mix)                                                                   \
    X(dv_row_kernel, scalar_delta_angle)                                                           \
    X(dv_row_kernel, scalar_lerp_angle)                                                            \
    X(dv_row_kernel, scalar_ping_pong)                                                             \
    X(dv_row_kernel, scalar_smooth_step)                                                           \
    X(dv_row_kernel, scalar_smoother_step)                                                         \
    X(dv_row_kernel, scalar_range_falloff)                                                         \
    X(dv_row_kernel, scalar_finterp_to)                                                            \
    X(dv_row_kernel, scalar_vinterp_to)                                                            \
    X(dv_row_kernel, scalar_round_to_decimals)                                                     \
    X(dv_row_kernel, scatter_draws)                                                                \
    X(dv_row_kernel, scatter_contest)                                                              \
    X(dv_row_kernel, scatter_turn)                                                                 \
    X(dv_row_kernel, scatter_inside)                                                               \
    X(dv_row_kernel, scatter_distance)                                                             \
    X(dv_row_kernel, screen_eyes)                                                                  \
    X(dv_row_kernel, screen_project)                                                               \
    X(dv_row_kernel, screen_unproject)                                                             \
    X(dv_row_kernel, screen_indicators)                                                            \
    X(dv_sift_kernel, select_sift)                                                                 \
    X(dv_sift_floats_kernel, select_sift_floats)                                                   \
    X(dv_count_kernel, select_count)                                                               \
    X(dv_partition_kernel, select_partition)                                                       \
    X(dv_sift_kernel, select_ties)                                                                 \
    X(dv_row_kernel, spline_values)                                                                \
    X(dv_row_kernel, spline_rotations)                                                             \
    X(dv_row_kernel, spline_cubics)                                                                \
    X(dv_row_kernel, spline_lengths)                                                               \
    X(dv_row_kernel, spline_controls)                                                              \
    X(dv_row_kernel, spline_closest)                                                               \
    X(dv_tree_kernel, spline_tree)                                                                 \
    X(dv_block_kernel, stats_sum)                                                                  \
    X(dv_block_kernel, stats_sum_int64)                                                            \
    X(dv_block_kernel, stats_sum_uint64)                                                           \
    X(dv_block_kernel, stats_squares)                                                              \
    X(dv_block_kernel, stats_spread)                                                               \
    X(dv_block_kernel, stats_weighted)                                                             \
    X(dv_block_kernel, stats_directions)                                                           \
    X(dv_block_kernel, stats_extent)                                                               \
    X(dv_row_kernel, stats_remap)                                                                  \
    X(dv_row_kernel, stats_shares)                                                                 \
    X(dv_row_kernel, transforms_facing)                                                            \
    X(dv_row_kernel, transforms_apply)                                                             \
    X(dv_row_kernel, transforms_invert_scales)                                                     \
    X(dv_row_kernel, transforms_apply_inverse)                                                     \
    X(dv_row_kernel, transforms_compose_rotations)                                                 \
    X(dv_row_kernel, transforms_to_matrices)                                                       \
    X(dv_row_kernel, transforms_from_matrices)                                                     \
    X(dv_row_kernel, vector_angle_between)                                                         \
    X(dv_row_kernel, vector_signed_angle)                                                          \
    X(dv_row_kernel, vector_in_cone)                                                               \
    X(dv_row_kernel, vector_direction_and_distance)                                                \
    X(dv_row_kernel, vector_plane_distance)                                                        \
    X(dv_row_kernel, vector_rotate_2d)                                                             \
    X(dv_row_kernel, wind_at_points)                                                               \
    X(dv_row_kernel, wind_on_tiles)                                                                \
    X(dv_reach_kernel, wind_reach)

typedef struct {
    /* What these kernels ask of their callers. Both are powers of two, and change no result. */
    size_t padding;      /* rows come in multiples of this, and working space has it to spare */
    size_t column_group; /* columns come in multiples of this */

    void (*prepare)(void); /* fills their lookup tables */

#define DV_FIELD(type, name) type *name;
    DV_KERNELS(DV_FIELD)
#undef DV_FIELD
} dv_kernel_table;
