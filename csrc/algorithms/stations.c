#include "algorithms/stations.h"

static dv_progression regular(double count, double first, double step)
{
    return (dv_progression){count, first, step, first + (count - 1) * step};
}

dv_progression dv_stations_by_count(dv_spline_range range, double count)
{
    double span = range.end - range.start;
    if (range.is_loop)
        return regular(count, range.start, span / fmax(count, 1));
    if (range.with_ends && count > 1)
        return (dv_progression){count, range.start, span / (count - 1), range.end};
    double step = span / (count + 1);
    return regular(count, range.start + step, step);
}

dv_progression dv_stations_by_spacing(dv_spline_range range, double spacing, bool is_even)
{
    double span = range.end - range.start, count = fmax(ceil(fmin(span / spacing, 1e30)), 1);
    dv_progression stations = regular(count, range.start, is_even ? span / count : spacing);
    if (range.is_loop || !range.with_ends)
        return stations;
    bool is_apart = range.end - stations.last > fmax(1e-4, 1e-9 * span);
    stations.count += is_apart;
    stations.last = range.end;
    return stations;
}
