/* The box and the bands only spare work. Neither changes a result, even in its rounding. */
#include "algorithms/polygon.h"

enum { EDGE_COST = 5, FEWEST_BANDS = 8 };

static void include_corner(dv_box *box, double x, double y)
{
    *box = (dv_box){{dv_min(x, box->low[0]), dv_min(y, box->low[1])},
                    {dv_max(x, box->high[0]), dv_max(y, box->high[1])}};
}

/* A point on the -X side of all corners has an even number of edges to its +X side, but only if
 * the test of each says so. That takes a margin for rounding, and products that stay in range. */
static double safe_left_side(const dv_box *box, double least_rise)
{
    double width = box->high[0] - box->low[0], height = box->high[1] - box->low[1];
    double margin = width * 0x1p-20;
    return margin * least_rise > 1e-300 && width * height < 1e300 ? box->low[0] - margin
                                                                  : -INFINITY;
}

/* A band holds the edges that a line along X crosses, and those that end in it. With this many
 * bands, the first kind outnumber the second by two to one, and an edge is filed about three
 * times. More bands than points would not repay the filing, and nor would just a few. */
static size_t count_bands(size_t edges, double total_rise, double height, size_t points)
{
    double crossings = total_rise / height;
    double bands = dv_min((double)points, 2 * (double)edges / crossings);
    return bands >= FEWEST_BANDS && height > 1e-200 ? (size_t)bands : 1;
}

/* It never falls as y rises, so an edge's bands are those from its lower end's to its upper's. */
static size_t band_of(const dv_polygon *polygon, double y)
{
    double place = (y - polygon->box.low[1]) * polygon->bands_per_cm;
    return (size_t)dv_min(place, polygon->last_band);
}

size_t dv_plan_polygon(dv_run *run, dv_polygon *polygon, const double *corners, size_t count,
                       size_t points)
{
    dv_box box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    dv_edge *edges = polygon->edges;
    double total_rise = 0, least_rise = INFINITY;
    size_t listed = 0;
    for (size_t i = 0; i < count && dv_loop_goes_on(run, i, EDGE_COST); i++) {
        const double *a = corners + 2 * (i > 0 ? i - 1 : count - 1), *b = corners + 2 * i;
        const double *low = a[1] < b[1] ? a : b, *high = a[1] < b[1] ? b : a;
        dv_edge edge = {low[0], low[1], high[1], high[0] - low[0]};
        if (edge.low_y < edge.high_y) { /* a level edge is never crossed */
            edges[listed++] = edge;
            include_corner(&box, edge.low_x, edge.low_y);
            include_corner(&box, high[0], edge.high_y);
            total_rise += edge.high_y - edge.low_y;
            least_rise = dv_min(least_rise, edge.high_y - edge.low_y);
        }
    }
    double height = box.high[1] - box.low[1];
    size_t bands = count_bands(listed, total_rise, height, points), filed = 0;
    polygon->edge_count = listed;
    polygon->box = box;
    polygon->box.low[0] = safe_left_side(&box, least_rise);
    polygon->bands_per_cm = bands > 1 ? (double)bands / height : 0;
    polygon->last_band = (double)(bands - 1);
    for (size_t i = 0; i < listed && dv_loop_goes_on(run, i, EDGE_COST); i++)
        filed += band_of(polygon, edges[i].high_y) - band_of(polygon, edges[i].low_y) + 1;
    polygon->band_cost = filed / bands + 4; /* its loop's end is hard to predict */
    return filed;
}

/* A counting sort. Band b is counted in starts[b + 2], so that after the running sum, starts[b + 1]
 * is where its next edge goes, and in the end where it stops. */
size_t dv_file_edges(dv_run *run, dv_polygon *polygon)
{
    const dv_edge *edges = polygon->edges;
    size_t *starts = polygon->starts, bands = (size_t)polygon->last_band + 1, fullest = 0;
    memset(starts, 0, (bands + 2) * sizeof *starts);
    for (size_t i = 0; i < polygon->edge_count && dv_loop_goes_on(run, i, EDGE_COST); i++) {
        size_t last = band_of(polygon, edges[i].high_y);
        for (size_t band = band_of(polygon, edges[i].low_y); band <= last; band++)
            starts[band + 2]++;
    }
    for (size_t band = 0; band < bands; band++) {
        fullest = starts[band + 2] > fullest ? starts[band + 2] : fullest;
        starts[band + 2] += starts[band + 1];
    }
    for (size_t i = 0; i < polygon->edge_count && dv_loop_goes_on(run, i, EDGE_COST); i++) {
        size_t last = band_of(polygon, edges[i].high_y);
        for (size_t band = band_of(polygon, edges[i].low_y); band <= last; band++)
            polygon->filed[starts[band + 1]++] = edges[i];
    }
    return fullest;
}
