/* From roads to pieces, by halving each segment. What lies off the map is dropped unsplit. */
#include "algorithms/beds.h"
#include "runtime/dispatch.h"

enum {
    PIECES_A_REACH = 6,
    MOST_SPLITS_OF_A_BEND = 4,
};

typedef struct {
    dv_run *run;
    const dv_bed_network *network;
    dv_bed_piece *out;
    size_t count, most, road, segment;
    double longest; /* of a piece */
    double margin;  /* more than rounding can move a place by */
} bed_cutter;

static double flat_length(dv_vec3 a) { return sqrt(a.x * a.x + a.y * a.y); }

/* The part of that width in t about `middle`, for t from -1/2 to 1/2. */
static dv_cubic part_of(const dv_cubic *whole, double middle, double width)
{
    dv_vec3 first = dv_vec3_advance(whole->b, whole->a, middle);
    dv_vec3 second = dv_vec3_advance(whole->c, first, middle);
    dv_vec3 bend = dv_vec3_advance(first, whole->a, middle);
    return (dv_cubic){dv_vec3_scale(whole->a, width * width * width),
                      dv_vec3_scale(dv_vec3_advance(bend, whole->a, middle), width * width),
                      dv_vec3_scale(dv_vec3_advance(second, bend, middle), width),
                      dv_vec3_advance(whole->d, second, middle)};
}

static bool is_within(const dv_grid_axis *axis, double at, double reach)
{
    return axis->origin - at <= reach && at - dv_axis_end(*axis) <= reach;
}

static void cut_part(bed_cutter *cutter, double middle, double width, int splits)
{
    const dv_bed_network *network = cutter->network;
    const dv_bed *bed = network->beds + cutter->road;
    dv_cubic curve = part_of(bed->tree.spline.cubics + cutter->segment, middle, width);
    double length = flat_length(curve.c);
    double bent = flat_length(curve.b) / 4 + flat_length(curve.a) / 8;
    double reach = length / 2 + bent + cutter->margin + bed->half_width + network->shoulder;
    if (!is_within(&network->ground.x, curve.d.x, reach) ||
        !is_within(&network->ground.y, curve.d.y, reach) || cutter->count > cutter->most ||
        !dv_keep_going(cutter->run, 20))
        return;
    bool is_long = length + 2 * bent > cutter->longest && width > 0x1p-50;
    if (is_long || (32 * bent > length && splits < MOST_SPLITS_OF_A_BEND)) {
        cut_part(cutter, middle - width / 4, width / 2, splits + 1);
        cut_part(cutter, middle + width / 4, width / 2, splits + 1);
        return;
    }
    length = length > cutter->margin ? length : cutter->longest;
    if (cutter->out) {
        cutter->out[cutter->count] = (dv_bed_piece){.curve = curve,
                                                    .along = (double)cutter->segment + middle,
                                                    .length = length,
                                                    .per_square = 1 / (length * length),
                                                    .bend = bent + 2 * cutter->margin,
                                                    .reach = reach,
                                                    .half_width = bed->half_width,
                                                    .road = cutter->road};
    }
    cutter->count++;
}

static double flat_size(dv_vec3 a) { return fabs(a.x) + fabs(a.y); }

/* The last row of cubics is the very end. It is a piece of its own if no segment leads there. */
static void cut_road(bed_cutter *cutter)
{
    const dv_bed_network *network = cutter->network;
    const dv_bed *bed = network->beds + cutter->road;
    const dv_spline *spline = &bed->tree.spline;
    double reach = bed->half_width + network->shoulder;
    double spacing = dv_max(network->ground.x.spacing, network->ground.y.spacing);
    for (size_t i = 0; i <= spline->segments; i++) {
        const dv_cubic *cubic = spline->cubics + i;
        double size = flat_size(cubic->a) + flat_size(cubic->b) + flat_size(cubic->c);
        cutter->segment = i;
        cutter->margin = 1e-13 * (size + flat_size(cubic->d) + reach);
        cutter->longest = dv_max(dv_max(reach / PIECES_A_REACH, spacing), cutter->margin);
        if (i < spline->segments)
            cut_part(cutter, 0.5, 1, 0);
        else if (i == 0 || flat_size(cubic[-1].a) + flat_size(cubic[-1].c) == 0)
            cut_part(cutter, 0, 0, 0);
    }
}

void dv_bed_tilts(double *out, const double *alongs, const dv_bed *bed)
{
    double rotations[4 * DV_BED_SAMPLES];
    dv_kernels->spline_rotations(&(dv_batch){
        .out = {rotations}, .in = {alongs}, .count = DV_BED_SAMPLES, .params = &bed->frames});
    dv_kernels->beds_tilts(&(dv_batch){.out = {out}, .in = {rotations}, .count = DV_BED_SAMPLES});
}

static void tilt_pieces(dv_run *run, dv_bed_piece *pieces, size_t count, const dv_bed *bed)
{
    for (size_t first = 0; first < count && dv_keep_going(run, 2000); first += DV_BED_SAMPLES) {
        double alongs[DV_BED_SAMPLES] = {0}, tilts[2 * DV_BED_SAMPLES];
        size_t some = dv_min_size(DV_BED_SAMPLES, count - first);
        for (size_t i = 0; i < some; i++)
            alongs[i] = pieces[first + i].along;
        dv_bed_tilts(tilts, alongs, bed);
        for (size_t i = 0; i < some; i++)
            memcpy(pieces[first + i].tilt, tilts + 2 * i, sizeof pieces->tilt);
    }
}

size_t dv_cut_beds(dv_run *run, dv_bed_piece *out, const dv_bed_network *network, size_t most)
{
    bed_cutter cutter = {.run = run, .network = network, .out = out, .most = most};
    for (; cutter.road < network->count; cutter.road++) {
        size_t first = cutter.count;
        cut_road(&cutter);
        if (out && network->bank)
            tilt_pieces(run, out + first, cutter.count - first, network->beds + cutter.road);
    }
    return cutter.count;
}
