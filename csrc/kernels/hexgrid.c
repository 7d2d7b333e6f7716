/* Hex cells, without a place in the world. The generators have no input. The other kernels end with
 * an output of verdicts, and give zeros for a row whose cells, or results, are not int32. */
#include "kernels/hexgrid.h"
#include "kernels/loop.h"

typedef struct {
    wd q, r;
} wcell;

DV_INLINE wcell wcell_load(const double *in)
{
    wcell cell;
    wd_load2(&cell.q, &cell.r, in);
    return cell;
}

/* Whether a cell, and all within `margin` steps of it, are within int32. */
DV_INLINE wm wcell_fits(wcell cell, double margin)
{
    wd low = wd_splat(INT32_MIN + margin), high = wd_splat(INT32_MAX - margin);
    /* In opposite orders, so that a NaN in either comes through one of them. */
    return wm_and(wd_less_equal(low, wd_min(cell.q, cell.r)),
                  wd_less_equal(wd_max(cell.r, cell.q), high));
}

DV_INLINE wm wcell_is_valid(wcell cell, double margin)
{
    wm whole = wm_and(wd_equal(wd_floor(cell.q), cell.q), wd_equal(wd_floor(cell.r), cell.r));
    return wm_and(whole, wcell_fits(cell, margin));
}

/* Stores a kernel's cells and verdicts, from row i on. */
DV_INLINE void wcell_store(int32_t *cells, uint8_t *verdicts, size_t i, wcell cell, wm valid)
{
    wd_store2_int32(cells + 2 * i, wd_keep(valid, cell.q), wd_keep(valid, cell.r));
    wm_store(verdicts + i, valid);
}

/* The cell that holds a fractional one. The three cube coordinates are rounded, and whichever that
 * moved most is rebuilt from the other two. The ties fall as the plugin's do. */
DV_SIMD_INLINE wcell wcell_round(wcell at)
{
    wd sum = wd_add(at.q, at.r);
    wd q = wd_round_away(at.q), r = wd_round_away(at.r), whole_sum = wd_round_away(sum);
    wd q_moved = wd_abs(wd_sub(q, at.q)), r_moved = wd_abs(wd_sub(r, at.r));
    wd sum_moved = wd_abs(wd_sub(whole_sum, sum)), error = wd_sub(whole_sum, wd_add(q, r));
    wm rebuild_q = wd_less(wd_max(r_moved, sum_moved), q_moved);
    wm rebuild_r = wm_clear(wd_less(sum_moved, r_moved), rebuild_q);
    return (wcell){wd_add(q, wd_keep(rebuild_q, error)), wd_add(r, wd_keep(rebuild_r, error))};
}

DV_INLINE void put_cell(const dv_batch *batch, size_t i, int64_t q, int64_t r)
{
    int32_t *out = batch->out[0];
    out[2 * i] = (int32_t)q;
    out[2 * i + 1] = (int32_t)r;
}

/* Columns run fastest. Odd rows are shifted by half a cell, or odd columns if the tops are flat. */
static void hexgrid_rectangle(const dv_batch *batch)
{
    const dv_hex_shape shape = *(const dv_hex_shape *)batch->params;
    int64_t column = (int64_t)batch->first % shape.size, row = (int64_t)batch->first / shape.size;
    for (size_t i = 0; i < batch->count; i++) {
        if (shape.flat_top)
            put_cell(batch, i, column, row - (column >> 1));
        else
            put_cell(batch, i, column - (row >> 1), row);
        if (++column == shape.size)
            column = 0, row++;
    }
}

/* The cell with this index, in the half of a hexagon up to its centre. Row k there starts at index
 * k (2 radius + k + 1) / 2. */
static dv_cell hexagon_cell(int64_t index, int64_t radius)
{
    double edge = (double)radius + 0.5;
    int64_t row = (int64_t)(sqrt(edge * edge + 2 * (double)index) - edge) + 1;
    while (row * (2 * radius + row + 1) / 2 > index)
        row--;
    return (dv_cell){index - row * (2 * radius + row + 1) / 2 - row, row - radius};
}

/* By r, and then by q. The second half is the first, turned about the centre. */
static void hexgrid_hexagon(const dv_batch *batch)
{
    const dv_hex_shape shape = *(const dv_hex_shape *)batch->params;
    int64_t radius = shape.size, first = (int64_t)batch->first, last = 3 * radius * (radius + 1);
    dv_cell at = hexagon_cell(2 * first <= last ? first : last - first, radius);
    if (2 * first > last)
        at = (dv_cell){-at.q, -at.r};
    for (size_t i = 0; i < batch->count; i++) {
        put_cell(batch, i, shape.start.q + at.q, shape.start.r + at.r);
        if (++at.q > (at.r < 0 ? radius : radius - at.r)) {
            at.r++;
            at.q = at.r < 0 ? -radius - at.r : -radius;
        }
    }
}

/* From the corner at radius (-1, 1), along each of the six steps in turn. The radius is not 0. */
static void hexgrid_ring(const dv_batch *batch)
{
    const dv_hex_shape shape = *(const dv_hex_shape *)batch->params;
    int64_t side = (int64_t)batch->first / shape.size, along = (int64_t)batch->first % shape.size;
    for (size_t i = 0; i < batch->count; i++) {
        dv_cell corner = DV_HEX_STEPS[(side + 4) % 6], step = DV_HEX_STEPS[side % 6];
        put_cell(batch, i, shape.start.q + shape.size * corner.q + along * step.q,
                 shape.start.r + shape.size * corner.r + along * step.r);
        if (++along == shape.size)
            along = 0, side++;
    }
}

/* The nudge keeps a line off the cells' edges, except along (k, k). There rounding picks the side,
 * so the order of these operations has to be the plugin's. */
static void hexgrid_line(const dv_batch *batch)
{
    const dv_hex_shape *line = batch->params;
    wcell start = {wd_splat((double)line->start.q + 1e-6), wd_splat((double)line->start.r + 1e-6)};
    wcell end = {wd_splat((double)line->end.q + 1e-6), wd_splat((double)line->end.r + 1e-6)};
    wd steps = wd_splat(line->size > 0 ? (double)line->size : 1);
    int32_t *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wd index = wd_min(wd_count_from((double)(batch->first + i)), steps);
        wd t = wd_div(line->backwards ? wd_sub(steps, index) : index, steps);
        wcell cell = wcell_round((wcell){wd_mix(start.q, end.q, t), wd_mix(start.r, end.r, t)});
        wd_store2_int32(out + 2 * i, cell.q, cell.r);
    }
}

/* Cells, to the six around each. */
static void hexgrid_neighbors(const dv_batch *batch)
{
    int32_t cells[2 * DV_TILE];
    uint8_t *verdicts = batch->out[1];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wcell cell = wcell_load(batch->in[0] + 2 * i);
        wcell_store(cells, verdicts, i, cell, wcell_is_valid(cell, 1));
    }
    int32_t *out = batch->out[0];
    for (size_t i = 0, count = batch->count; i < count; i++) {
        int32_t keep = -(int32_t)verdicts[i];
        for (size_t side = 0; side < 6; side++) {
            out[12 * i + 2 * side] = cells[2 * i] + ((int32_t)DV_HEX_STEPS[side].q & keep);
            out[12 * i + 2 * side + 1] = cells[2 * i + 1] + ((int32_t)DV_HEX_STEPS[side].r & keep);
        }
    }
}

/* Two cells, to the int64 number of steps between them. */
static void hexgrid_distance(const dv_batch *batch)
{
    int64_t *out = batch->out[0];
    uint8_t *verdicts = batch->out[1];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wcell a = wcell_load(batch->in[0] + 2 * i), b = wcell_load(batch->in[1] + 2 * i);
        wd q = wd_sub(b.q, a.q), r = wd_sub(b.r, a.r);
        wm valid = wm_and(wcell_is_valid(a, 0), wcell_is_valid(b, 0));
        wd steps = wd_max(wd_max(wd_abs(q), wd_abs(r)), wd_abs(wd_add(q, r)));
        wd_store_int64(out + i, wd_keep(valid, steps));
        wm_store(verdicts + i, valid);
    }
}

/* Between axial and offset coordinates. `params` holds two doubles: how often half of r, rounded
 * down, is added to q, and half of q to r. */
static void hexgrid_shear(const dv_batch *batch)
{
    const double *times = batch->params;
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wcell cell = wcell_load(batch->in[0] + 2 * i);
        wcell moved = {wd_add(cell.q, wd_scale(wd_floor(wd_scale(cell.r, 0.5)), times[0])),
                       wd_add(cell.r, wd_scale(wd_floor(wd_scale(cell.q, 0.5)), times[1]))};
        wcell_store(batch->out[0], batch->out[1], i, moved,
                    wm_and(wcell_is_valid(cell, 0), wcell_fits(moved, 0)));
    }
}
