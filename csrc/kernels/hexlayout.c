/* Between hex cells and the world. The layout is `params`; where that is NULL, each row has its own
 * in the second input. Uses the cells of hexgrid.c. */
#include "kernels/hexlayout.h"
#include "kernels/loop.h"
#include "simd/quat.h"

#define SQRT_3 1.7320508075688772

typedef struct {
    wvec3 origin, q_step, r_step, u_dual, v_dual, corners[2];
} wide_layout;

/* In a layout's plane: x times one axis and y times the other, all times `size`. */
DV_INLINE wvec3 in_plane(const waxes *axes, double x, double y, wd size)
{
    return wvec3_advance(wvec3_mul(axes->x, wd_scale(size, x)), axes->y, wd_scale(size, y));
}

/* origins, unit quaternions, cell radii and gaps, to layouts. `params` is true for flat tops. */
static void hexlayout_prepare(const dv_batch *batch)
{
    /* For a size of 1: the two steps, the two duals and the two corners. */
    static const double POINTY[][2] = {{SQRT_3, 0},     {SQRT_3 / 2, 1.5}, {2 / SQRT_3, 0},
                                       {1 / SQRT_3, 1}, {SQRT_3 / 2, 0.5}, {0, 1}};
    static const double FLAT[][2] = {{1.5, SQRT_3 / 2}, {0, SQRT_3}, {1, 1 / SQRT_3},
                                     {0, 2 / SQRT_3},   {1, 0},      {0.5, SQRT_3 / 2}};
    const double (*plane)[2] = *(const bool *)batch->params ? FLAT : POINTY;
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 origin = wvec3_load(batch->in[0] + 3 * i);
        waxes axes = wquat_axes(wquat_load(batch->in[1] + 4 * i));
        wd radius = wd_load(batch->in[2] + i), gap = wd_load(batch->in[3] + i);
        wd size = wd_add(radius, wd_div(gap, wd_splat(SQRT_3)));
        wd taint = wd_add(wd_add(wvec3_taint(origin), wvec3_taint(axes.x)),
                          wd_taint(wd_scale(size, SQRT_3)));
        taint = wd_or_nan(wd_less(wd_zero(), wd_min(radius, size)), taint);

        dv_hex_layout *out = (dv_hex_layout *)batch->out[0] + i;
        dv_vec3 *fields[] = {&out->q_step, &out->r_step,     &out->u_dual,
                             &out->v_dual, &out->corners[0], &out->corners[1]};
        wd sizes[] = {size, wd_div(wd_splat(1), size), radius};
        wvec3_store_columns(&out->origin.x, DV_HEX_LAYOUT_WIDTH, wvec3_tainted(origin, taint));
        for (size_t k = 0; k < DV_LENGTH(fields); k++) {
            wvec3 way = in_plane(&axes, plane[k][0], plane[k][1], sizes[k / 2]);
            wvec3_store_columns(&fields[k]->x, DV_HEX_LAYOUT_WIDTH, wvec3_tainted(way, taint));
        }
    }
}

/* Layouts that lie `width` doubles apart. */
DV_SIMD_INLINE void load_layouts(wide_layout *out, const double *in, size_t width)
{
    wvec3 *fields[] = {&out->origin, &out->q_step,     &out->r_step,    &out->u_dual,
                       &out->v_dual, &out->corners[0], &out->corners[1]};
    for (size_t k = 0; k < DV_LENGTH(fields); k++)
        *fields[k] = wvec3_load_columns(in + 3 * k, width);
}

/* Brings `layout` up to date for the rows from i on. */
DV_INLINE void follow_layouts(wide_layout *layout, const dv_batch *batch, size_t i)
{
    if (!batch->params)
        load_layouts(layout, batch->in[1] + DV_HEX_LAYOUT_WIDTH * i, DV_HEX_LAYOUT_WIDTH);
    else if (i == 0)
        load_layouts(layout, batch->params, 0);
}

DV_INLINE wvec3 cell_center(const wide_layout *layout, wcell cell)
{
    return wvec3_advance(wvec3_advance(layout->origin, layout->q_step, cell.q), layout->r_step,
                         cell.r);
}

/* Cells, which may be fractional, to their centres. An overflow gives NaN. */
static void hexlayout_to_location(const dv_batch *batch)
{
    const dv_batch rows = *batch;
    wide_layout layout;
    for (size_t i = 0; i < rows.count; i += WD_LANES) {
        follow_layouts(&layout, &rows, i);
        wvec3 center = cell_center(&layout, wcell_load(rows.in[0] + 2 * i));
        wvec3_store((double *)rows.out[0] + 3 * i, wvec3_tainted(center, wd_zero()));
    }
}

/* Cells to their six corners, 60 degrees apart; all NaN if one overflows. */
static void hexlayout_corners(const dv_batch *batch)
{
    wide_layout layout;
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        follow_layouts(&layout, batch, i);
        wvec3 center = cell_center(&layout, wcell_load(batch->in[0] + 2 * i)), corners[6];
        wvec3 ways[] = {layout.corners[0], layout.corners[1],
                        wvec3_sub(layout.corners[1], layout.corners[0])};
        wd taint = wd_zero();
        for (size_t k = 0; k < 6; k++) {
            corners[k] = wvec3_advance(center, ways[k % 3], wd_splat(k < 3 ? 1 : -1));
            taint = wd_add(taint, wvec3_taint(corners[k]));
        }
        for (size_t k = 0; k < 6; k++)
            wvec3_store_columns((double *)batch->out[0] + 18 * i + 3 * k, 18,
                                wvec3_add(corners[k], (wvec3){taint, taint, taint}));
    }
}

/* The lines on which u, v or u - v is whole cut every cell into six triangles, so their floors name
 * the cell, to within a third. That is quicker than rounding, and serves what is not on a line. */
DV_INLINE wm cell_by_triangle(wcell *cell, wd u, wd v)
{
    wd w = wd_sub(u, v), u_floor = wd_floor(u), v_floor = wd_floor(v), w_floor = wd_floor(w);
    cell->q = wd_scale(wd_add(wd_add(u_floor, w_floor), wd_splat(1)), 1.0 / 3);
    cell->r = wd_scale(wd_sub(v_floor, w_floor), 1.0 / 3);
    wm inside = wm_and(wm_and(wd_less(u_floor, u), wd_less(v_floor, v)), wd_less(w_floor, w));
    return wm_and(inside, wd_less(wd_max(wd_abs(u), wd_abs(v)), wd_splat(0x1p30)));
}

DV_OUT_OF_LINE void pick_carefully(const dv_batch *batch, size_t i, const double *us,
                                   const double *vs)
{
    wd u = wd_load(us + i), v = wd_load(vs + i), w = wd_sub(u, v), three = wd_splat(3);
    wcell quick;
    wcell cell = wcell_round((wcell){wd_div(wd_add(u, w), three), wd_div(wd_sub(v, w), three)});
    wm served = cell_by_triangle(&quick, u, v);
    cell = (wcell){wd_select(served, wd_round(quick.q), cell.q),
                   wd_select(served, wd_round(quick.r), cell.r)};
    wcell_store(batch->out[0], batch->out[1], i, cell, wcell_fits(cell, 0));
}

DV_INLINE void pick_cells(const dv_batch *batch, size_t width)
{
    const dv_batch rows = *batch;
    wide_layout layout;
    double us[DV_TILE], vs[DV_TILE];
    memset(rows.out[1], 1, rows.count);
    for (size_t i = 0; i < rows.count + DV_LAG; i += WD_LANES) {
        if (dv_is_due(i, 0, rows.count)) {
            follow_layouts(&layout, &rows, i);
            dv_prefetch(rows.in[0], width, i, WD_LANES);
            wvec3 way = wvec3_sub(wvec3_load_either(rows.in[0] + width * i, width), layout.origin);
            wd_store(us + i, wvec3_dot(way, layout.u_dual));
            wd_store(vs + i, wvec3_dot(way, layout.v_dual));
        }
        if (dv_is_due(i, 1, rows.count)) {
            size_t k = i - DV_LAG;
            wcell cell;
            dv_prefetch(rows.out[0], 1, k, WD_LANES); /* a cell is as large as a double */
            if (wm_all(cell_by_triangle(&cell, wd_load(us + k), wd_load(vs + k))))
                wd_store2_int32((int32_t *)rows.out[0] + 2 * k, cell.q, cell.r);
            else
                pick_carefully(batch, k, us, vs);
        }
    }
}

/* Points to the cells that they lie over or under, and verdicts. */
static void hexlayout_from_location(const dv_batch *batch) { pick_cells(batch, 3); }
static void hexlayout_from_xy(const dv_batch *batch) { pick_cells(batch, 2); }
