/* The grids of a dv_land: making them, setting their rings, and running kernels over them.
 * Once the run has failed, all but dv_free_land do nothing. */
#pragma once

#include "kernels/erosion.h"
#include "runtime/parallel.h"

/* A land with the memory that its grids point into. */
typedef struct {
    dv_land land;
    void *given, *kept, *working;
    uint32_t *order; /* of the samples, each before those that it drains to */
    void *space;     /* for algorithms/flow.h; it is the memory of `load` and `graded` */
} dv_stage;

/* The most bytes that a stage takes for each sample. */
enum { DV_STAGE_BYTES = 9 * 8 + 4 + 4 };

/* Of a land whose size is set: first `original` and `softness`, and later the rest. All are 0. */
void dv_allocate_given(dv_run *run, dv_stage *stage);
void dv_allocate_rest(dv_run *run, dv_stage *stage);

/* Frees `rock` and all that belongs to a step but `area`; or everything. */
void dv_free_working(dv_stage *stage);
void dv_free_stage(dv_stage *stage);

/* The index of a sample of the map. */
DV_INLINE size_t dv_land_index(const dv_land *land, size_t column, size_t row)
{
    return (row + 1) * land->columns + column + 1;
}

/* A ghost sample's value, from those of the border sample beside it and the next one in. */
typedef double dv_ghost_rule(double border, double inner, const dv_land *land);

double dv_ghost_zero(double border, double inner, const dv_land *land);
double dv_ghost_level(double border, double inner, const dv_land *land);
double dv_ghost_sloping(double border, double inner, const dv_land *land);
void dv_set_ring(double *grid, const dv_land *land, dv_ghost_rule *rule);

void dv_land_apply(dv_run *run, dv_land_kernel *kernel, double *out, const double *in,
                   const dv_land *land);

/* Blurs `in` with a Gaussian whose variance is `times` cells squared. `out` may be `in`. */
void dv_land_blur(dv_run *run, double *out, double *in, double *spare, const dv_land *land,
                  int times);

/* Simplex noise from -1 to 1, with features of that many cells. */
void dv_land_noise(dv_run *run, double *out, const dv_land *land, double scale, uint64_t seed);

/* Averages a grid of a finer land. Values that are NaN are left out, and give NaN if all are. */
void dv_land_shrink(dv_run *run, double *out, const dv_land *land, const double *in,
                    const dv_land *finer);
