/* Every kernel, as a table of functions. There is one table for each instruction set. */
#ifndef DV_KERNELS_TABLE_H
#define DV_KERNELS_TABLE_H

#include "kernels/batch.h"
#include "kernels/select.h"
#include "kernels/stats.h"

typedef void dv_prepare_kernel(void);
typedef void dv_widen_kernel(double *out, const float *in, size_t count);

#define DV_KERNELS(X)                                                                              \
    X(dv_widen_kernel, widen_floats)                                                               \
    X(dv_prepare_kernel, noise_prepare)                                                            \
    X(dv_row_kernel, noise_perlin_2d)                                                              \
    X(dv_row_kernel, noise_perlin_3d)                                                              \
    X(dv_row_kernel, noise_offset)                                                                 \
    X(dv_prepare_kernel, points_prepare)                                                           \
    X(dv_row_kernel, points_grid)                                                                  \
    X(dv_row_kernel, points_between)                                                               \
    X(dv_row_kernel, points_arc)                                                                   \
    X(dv_row_kernel, points_disc)                                                                  \
    X(dv_row_kernel, points_sphere)                                                                \
    X(dv_row_kernel, quat_from_rotator)                                                            \
    X(dv_row_kernel, quat_to_rotator)                                                              \
    X(dv_row_kernel, quat_unit)                                                                    \
    X(dv_row_kernel, quat_facing)                                                                  \
    X(dv_row_kernel, screen_eyes)                                                                  \
    X(dv_row_kernel, screen_project)                                                               \
    X(dv_row_kernel, screen_unproject)                                                             \
    X(dv_row_kernel, screen_indicators)                                                            \
    X(dv_sift_kernel, select_sift)                                                                 \
    X(dv_sift_floats_kernel, select_sift_floats)                                                   \
    X(dv_sift_kernel, select_ties)                                                                 \
    X(dv_add_kernel, stats_add)                                                                    \
    X(dv_tally_kernel, stats_sum)                                                                  \
    X(dv_tally_kernel, stats_sum_int64)                                                            \
    X(dv_tally_kernel, stats_sum_uint64)                                                           \
    X(dv_tally_kernel, stats_squares)                                                              \
    X(dv_tally_kernel, stats_spread)                                                               \
    X(dv_tally_kernel, stats_weighted)                                                             \
    X(dv_tally_kernel, stats_directions)                                                           \
    X(dv_tally_kernel, stats_extent)                                                               \
    X(dv_row_kernel, stats_remap)                                                                  \
    X(dv_row_kernel, stats_shares)

typedef struct {
#define DV_FIELD(type, name) type *name;
    DV_KERNELS(DV_FIELD)
#undef DV_FIELD
} dv_kernel_table;

#endif
