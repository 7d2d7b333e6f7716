/* From eroded land to the same land with smaller cells. */
#include "kernels/erosion.h"
#include "simd/gather.h"

/* Half of the original's detail is lost where the ground has moved so far, or is buried so deep. */
#define REFINE_WORN 0.01
#define REFINE_BURIED (DV_DEEP_SEDIMENT / 4)
#define REFINE_ROUGHNESS 0.35 /* of the drop across a cell */

/* A place on one axis of the coarser land. */
typedef struct {
    wd cell;     /* with the ring */
    wd fraction; /* from 0 to 1 */
    wd cubic[4]; /* Catmull-Rom weights, which go on a little past the border */
} coarse_place;

DV_INLINE coarse_place coarse_place_of(wd sample, size_t fine, size_t coarse)
{
    double last = (double)(coarse - 3);
    wd at = wd_scale(wd_sub(sample, wd_splat(1)), last / (double)(fine - 3));
    wd cell = wd_clamp(wd_floor(at), wd_zero(), wd_splat(last - 1));
    wd t = wd_sub(at, cell), s = wd_sub(wd_splat(1), t), bow = wd_scale(wd_mul(t, s), 0.5);
    wd before = wd_negate(wd_mul(bow, s)), after = wd_negate(wd_mul(bow, t));
    return (coarse_place){wd_add(cell, wd_splat(1)),
                          wd_saturate(t),
                          {before, wd_add(s, wd_sub(after, wd_scale(before, 2))),
                           wd_add(t, wd_sub(before, wd_scale(after, 2))), after}};
}

typedef struct {
    coarse_place x, y;
    dv_indices corner; /* the first of the cell's four */
    size_t line;
} coarse_spot;

DV_SIMD_INLINE wd coarse_cubic(const double *grid, const coarse_spot *spot)
{
    wd sum = wd_zero();
    for (size_t k = 0; k < 4; k++) {
        const double *row = grid + k * spot->line - spot->line;
        const wd *weights = spot->x.cubic;
        wd a, b, c, d;
        wd_gather2(&a, &b, row - 1, 1, spot->corner);
        wd_gather2(&c, &d, row + 1, 1, spot->corner);
        wd along = wd_add(wd_mul_add(a, weights[0], wd_mul(b, weights[1])),
                          wd_mul_add(c, weights[2], wd_mul(d, weights[3])));
        sum = wd_mul_add(along, spot->y.cubic[k], sum);
    }
    return sum;
}

DV_SIMD_INLINE wd coarse_linear(const double *grid, const coarse_spot *spot)
{
    wd a, b, c, d;
    wd_gather2(&a, &b, grid, 1, spot->corner);
    wd_gather2(&c, &d, grid + spot->line, 1, spot->corner);
    return wd_mix(wd_mix(a, b, spot->x.fraction), wd_mix(c, d, spot->x.fraction), spot->y.fraction);
}

/* The drop across one cell of the finer land. */
DV_SIMD_INLINE wd coarse_drop(const dv_land *land, const coarse_spot *spot)
{
    const dv_land *coarse = land->coarser;
    wd a, b, c, d;
    wd_gather2(&a, &b, coarse->height, 1, spot->corner);
    wd_gather2(&c, &d, coarse->height + spot->line, 1, spot->corner);
    wd x = wd_scale(wd_mix(wd_sub(b, a), wd_sub(d, c), spot->y.fraction), 1 / coarse->dx);
    wd y = wd_scale(wd_mix(wd_sub(c, a), wd_sub(d, b), spot->x.fraction), 1 / coarse->dy);
    return wd_scale(wd_sqrt(wd_mul_add(x, x, wd_mul(y, y))), coarse->across / land->across);
}

/* Samples are pushed about by the noise in land->load and land->graded. Otherwise whatever follows
 * the coarse grid would stay straight at every finer one. */
DV_SIMD_INLINE void find_spot(coarse_spot *spot, const dv_land *land, size_t i)
{
    const dv_land *coarse = land->coarser;
    wd sample = wd_count_from((double)i), line = wd_splat((double)land->columns);
    wd row = wd_floor(wd_div(sample, line)), column = wd_sub(sample, wd_mul(row, line));
    wd push = wd_splat(land->rates.unrest);
    column = wd_mul_add(wd_load(land->load + i), push, column);
    row = wd_mul_add(wd_load(land->graded + i), push, row);
    spot->x = coarse_place_of(column, land->columns, coarse->columns);
    spot->y = coarse_place_of(row, land->rows, coarse->rows);
    spot->line = coarse->columns;
    spot->corner =
        dv_indices_of(wd_mul_add(spot->y.cell, wd_splat((double)spot->line), spot->x.cell));
}

/* The heights with which a land starts, and its sediment. The holes of its original are closed.
 * `in` is noise that roughens the slopes, and coarser->water says how far the ground has moved.
 *
 * The original has detail that the coarser land could not hold. That comes back where the ground
 * has stayed, and is gone where it was worn away or buried. */
static void erosion_refine(double *out, const double *in, const dv_land *land, size_t begin,
                           size_t end)
{
    const dv_land *coarse = land->coarser;
    double talus = land->rates.talus;
    for (size_t i = begin; i < end; i += WD_LANES) {
        coarse_spot spot;
        find_spot(&spot, land, i);
        wd smooth = coarse_cubic(coarse->original, &spot), original = wd_load(land->original + i);
        original = wd_select(wd_is_finite(original), original, smooth);
        wd detail = wd_sub(original, smooth), sediment = coarse_linear(coarse->sediment, &spot);

        wd frailty = wd_add(wd_splat(land->rates.wear / REFINE_WORN),
                            wd_scale(wd_abs(detail), 1 / (talus * talus)));
        wd wear = wd_mul_add(coarse_linear(coarse->water, &spot), frailty,
                             wd_scale(sediment, land->rates.wear / REFINE_BURIED));
        wd lost = wd_mul(detail, wd_div(wear, wd_add(wear, wd_splat(1))));
        wd change = wd_sub(wd_sub(coarse_cubic(coarse->height, &spot), smooth), lost);

        /* Ground that is harder than the coarser land knew takes only its share. */
        wd softness = wd_load(land->softness + i);
        wd known = wd_max(coarse_linear(coarse->softness, &spot), wd_splat(DBL_MIN));
        wd share = wd_div(softness, wd_max(softness, known));
        wd rough = wd_scale(wd_mul(coarse_drop(land, &spot), wd_load(in + i)),
                            REFINE_ROUGHNESS * land->rates.unrest);
        change = wd_mul_add(change, share, wd_mul(rough, softness));
        wd_store(land->original + i, original);
        wd_store(land->sediment + i, wd_mul(sediment, share));
        wd_store(out + i, wd_add(original, change));
    }
}
