/* Wind has checked the values in its rows. */
#include "python/call.h"

#include "kernels/wind.h"

static dv_wind read_gusts(dv_call *call)
{
    dv_wind wind = {0};
    wind.gusts = (const dv_gust *)dv_lookup_table(call, "gusts", DV_GUST_WIDTH, &wind.count);
    wind.blends = dv_flag(call, "blend");
    return wind;
}

DV_BINDING(wind_at_points)
{
    dv_wind wind = read_gusts(call);
    dv_points(call, "points");
    return dv_map_to_doubles(call, 3, dv_kernels->wind_at_points, &wind, 2 + (double)wind.count);
}

DV_BINDING(wind_on_tiles)
{
    dv_wind wind = read_gusts(call);
    size_t counts[2] = {0, 0};
    dv_counts(call, "dimensions", counts, 2, 2);
    wind.tiling = (dv_tiling){.columns = counts[0], .rows = counts[1]};
    wind.tiling.width = dv_number(call, "width");
    wind.tiling.depth = dv_number(call, "depth");

    size_t padded = wind.count + dv_kernels->padding;
    double *spans = dv_scratch(call, 4.0 * (double)padded * sizeof(double));
    double tiles = (double)counts[0] * (double)counts[1], overlaps = 0;
    if (spans) {
        double *rows = spans, *columns = spans + 2 * padded;
        dv_kernels->wind_reach(rows, columns, &wind);
        wind.row_spans = rows, wind.column_spans = columns;
        for (size_t g = 0; g < 2 * wind.count; g += 2)
            overlaps +=
                rows[g] < rows[g + 1] ? (rows[g + 1] - rows[g]) * (columns[g + 1] - columns[g]) : 0;
    }
    dv_generate(call, tiles);
    return dv_map_to_doubles(call, 3, dv_kernels->wind_on_tiles, &wind,
                             1 + 4 * overlaps / (tiles + 1));
}

PyMethodDef dv_wind_methods[] = {
    DV_METHOD(wind_at_points),
    DV_METHOD(wind_on_tiles),
    {0},
};
