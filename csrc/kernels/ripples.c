/* The damped wave equation, by leapfrog. */
#include "kernels/ripples.h"
#include "simd/wide.h"

/* Of `count` cells, up to a wide value's. The last traces of a wave are dropped, as denormal
 * numbers are slow on some processors. */
DV_INLINE wd next_heights(const double *now, const double *earlier, size_t count, size_t line,
                          dv_wave wave)
{
    wd beside = wd_add(wd_load_some(now - 1, count), wd_load_some(now + 1, count));
    wd above = wd_add(wd_load_some(now - line, count), wd_load_some(now + line, count));
    wd own = wd_add(wd_scale(wd_load_some(now, count), wave.own),
                    wd_scale(wd_load_some(earlier, count), wave.earlier));
    wd next = wd_add(own, wd_add(wd_scale(beside, wave.beside), wd_scale(above, wave.above)));
    return wd_drop(wd_less(wd_abs(next), wd_splat(1e-30)), next);
}

/* Fills in rows begin .. end - 1 of the next buffer. A row's last cells may be done twice. */
static void ripples_tick(const dv_ripple_grid *grid, const dv_wave *shares, size_t begin,
                         size_t end)
{
    const dv_wave wave = *shares;
    size_t columns = grid->columns, line = columns + 2;
    for (size_t row = begin; row < end; row++) {
        size_t first = (row + 1) * line + 1;
        const double *now = grid->now + first, *earlier = grid->earlier + first;
        double *next = grid->next + first;
        if (columns < WD_LANES) {
            wd_store_some(next, next_heights(now, earlier, columns, line, wave), columns);
            continue;
        }
        size_t last = columns - WD_LANES;
        for (size_t i = 0; i < last; i += WD_LANES)
            wd_store(next + i, next_heights(now + i, earlier + i, WD_LANES, line, wave));
        wd_store(next + last, next_heights(now + last, earlier + last, WD_LANES, line, wave));
    }
}

/* The number of cells, of `count`, whose middles lie before a place that is measured in cells. */
static size_t cells_before(double place, size_t count)
{
    return place > (double)count ? count : place > 0.5 ? (size_t)(place + 0.5) : 0;
}

/* Presses a smooth dent into the present and the earlier heights, so that it starts from rest. */
static void ripples_splash(const dv_ripple_grid *grid, const dv_splash *splash)
{
    double x = splash->x + (double)grid->columns / 2, across = splash->half_width;
    double y = splash->y + (double)grid->rows / 2, along = splash->half_height;
    size_t first = cells_before(x - across, grid->columns),
           last = cells_before(x + across, grid->columns);
    for (size_t row = cells_before(y - along, grid->rows);
         row < cells_before(y + along, grid->rows); row++) {
        double v = ((double)row + 0.5 - y) / along;
        size_t line = (row + 1) * (grid->columns + 2) + 1;
        for (size_t column = first; column < last; column++) {
            double u = ((double)column + 0.5 - x) / across, inside = 1 - (u * u + v * v);
            double dent = inside > 0 ? splash->depth * inside * inside : 0;
            grid->now[line + column] -= dent;
            grid->earlier[line + column] -= dent;
        }
    }
}
