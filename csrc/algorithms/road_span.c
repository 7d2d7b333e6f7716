/* What one span asks of a road. Its parabola is followed through every square of a grid that it
 * crosses, so nothing slips between samples. */
#include "algorithms/road_parts.h"

#define SLIVER                                                                                     \
    1e-9 /* of a square or of a span: what rounding may put on the wrong side of a line */

/* (a t + b) t + c, for t from 0 to 1. */
typedef struct {
    dv_xy a, b, c;
} parabola;

/* One coordinate of a parabola, in samples, and how far it has been followed. */
typedef struct {
    double a, b, c;
    double squares;
    double square; /* -1 and `squares` reach out for ever */
    double way;    /* 1 or -1 */
    double leaves; /* the t at which it does */
} axis_walk;

/* The surface over a square: height + u along_u + v along_v + u v twist. */
typedef struct {
    double height, along_u, along_v, twist;
} patch;

DV_INLINE double square_of(double at, double squares)
{
    if (at < -SLIVER || at > squares + SLIVER)
        return at < 0 ? -1 : squares;
    return dv_min((double)(int64_t)at, squares - 1);
}

DV_INLINE patch patch_of(const dv_heightfield *grid, double column, double row, double outside)
{
    if (column < 0 || row < 0 || column + 1 >= (double)grid->x.samples ||
        row + 1 >= (double)grid->y.samples)
        return (patch){.height = outside};
    const double *near = grid->heights + (int64_t)row * (int64_t)grid->x.samples + (int64_t)column;
    const double *far = near + grid->x.samples;
    return (patch){near[0] + grid->base, near[1] - near[0], far[0] - near[0],
                   (far[1] - far[0]) - (near[1] - near[0])};
}

DV_INLINE double patch_at(patch p, double u, double v)
{
    return p.height + u * p.along_u + v * (p.along_v + u * p.twist);
}

double dv_grid_at(const dv_heightfield *grid, dv_xy point, double outside)
{
    if (!grid->heights)
        return outside;
    double u = (point.x - grid->x.origin) / grid->x.spacing;
    double v = (point.y - grid->y.origin) / grid->y.spacing;
    double column = square_of(u, (double)(grid->x.samples - 1));
    double row = square_of(v, (double)(grid->y.samples - 1));
    return patch_at(patch_of(grid, column, row, outside), u - column, v - row);
}

/* It leaves by the line ahead, unless it turns round first. */
DV_INLINE void find_exit(axis_walk *walk)
{
    for (;; walk->way = -walk->way) {
        double line = walk->square + (walk->way > 0), gap = line - walk->c;
        double discriminant = walk->b * walk->b + 4 * walk->a * gap;
        if (discriminant > 0 && line >= 0 && line <= walk->squares) {
            double speed = walk->way * sqrt(discriminant);
            walk->leaves = walk->way * walk->b > 0 ? 2 * gap / (walk->b + speed)
                                                   : (speed - walk->b) / (2 * walk->a);
            return;
        }
        if (!(walk->way * walk->a < 0)) {
            walk->leaves = INFINITY;
            return;
        }
    }
}

DV_INLINE axis_walk start_walk(dv_grid_axis axis, double a, double b, double c)
{
    axis_walk walk = {.a = a / axis.spacing,
                      .b = b / axis.spacing,
                      .c = (c - axis.origin) / axis.spacing,
                      .squares = (double)(axis.samples - 1)};
    walk.square = square_of(walk.c, walk.squares);
    walk.way = (walk.b != 0 ? walk.b : walk.a) < 0 ? -1 : 1;
    find_exit(&walk);
    return walk;
}

DV_INLINE void step_over(axis_walk *walk)
{
    walk->square += walk->way;
    find_exit(walk);
}

DV_INLINE double within_square(const axis_walk *walk, double t)
{
    return (walk->a * t + walk->b) * t + walk->c - walk->square;
}

DV_INLINE double top_speed(const axis_walk *walk)
{
    return dv_max(fabs(walk->b), fabs(2 * walk->a + walk->b));
}

typedef struct {
    dv_range bounds;
    double mean; /* not finite if it crosses a hole */
} section;

/* Of a grid's surface under a parabola, less `tilt` times t. Within a square it strays from a
 * straight line by no more than its second derivative allows. */
static section section_of(const dv_heightfield *grid, const parabola *curve, double tilt,
                          double outside)
{
    axis_walk u = start_walk(grid->x, curve->a.x, curve->b.x, curve->c.x);
    axis_walk v = start_walk(grid->y, curve->a.y, curve->b.y, curve->c.y);
    double twisting = top_speed(&u) * top_speed(&v) + fabs(u.a) + fabs(v.a);
    section found = {{INFINITY, -INFINITY}, 0};
    for (double from = 0;;) {
        double to = dv_min(dv_min(u.leaves, v.leaves), 1);
        if (to - from > SLIVER) {
            patch p = patch_of(grid, u.square, v.square, outside);
            double first = patch_at(p, within_square(&u, from), within_square(&v, from));
            double last = patch_at(p, within_square(&u, to), within_square(&v, to));
            first -= tilt * from, last -= tilt * to;
            double curving = fabs(p.along_u * u.a + p.along_v * v.a) + fabs(p.twist) * twisting;
            double bulge = curving * squared(to - from) / 4;
            found.bounds.low = dv_min(found.bounds.low, dv_min(first, last) - bulge);
            found.bounds.high = dv_max(found.bounds.high, dv_max(first, last) + bulge);
            found.mean += (first + last) / 2 * (to - from);
            from = to;
        }
        if (to == 1)
            return found;
        if (u.leaves <= v.leaves)
            step_over(&u);
        else
            step_over(&v);
    }
}

/* The curvature is greatest where the velocity, which goes evenly from `in` to `out`, is least. */
static bool is_wide_enough(dv_xy in, dv_xy out, double radius)
{
    dv_xy change = xy_sub(out, in);
    double area = fabs(xy_cross(in, out));
    if (!(xy_dot(in, out) > 0) || area == 0)
        return xy_dot(in, out) > 0;
    double slowest = dv_clamp(-xy_dot(in, change) / xy_dot(change, change), 0, 1);
    double speed = xy_length(xy_advance(in, change, slowest));
    return speed * speed * speed >= radius * area;
}

static bool add_masks(dv_span *span, const dv_road_job *job, const parabola *curve)
{
    if (job->avoid.heights) {
        section avoid = section_of(&job->avoid, curve, 0, 0);
        if (!isfinite(avoid.mean) || !(avoid.bounds.high < 0.5))
            return false;
    }
    if (job->cost.heights)
        span->cost += span->length * fabs(section_of(&job->cost, curve, 0, 0).mean);
    return isfinite(span->cost);
}

/* A road is a blend of its control points, so it is near the ground if they are near a line that
 * is. The line is as steep as the road will be, and `times` says where on it each point belongs. */
static bool add_ground(dv_span *span, const dv_road_job *job, const parabola *curve, dv_xy end,
                       const double times[3])
{
    span->ground = dv_grid_at(&job->ground, end, NAN);
    double rise = span->ground - dv_grid_at(&job->ground, curve->c, NAN);
    if (!isfinite(rise))
        return false;
    double most = job->max_grade * span->length, tilt = dv_clamp(rise, -most, most);
    section ground = section_of(&job->ground, curve, tilt, NAN);
    dv_range band = {ground.bounds.high - job->max_cut, ground.bounds.low + job->max_cut};
    for (int i = 0; i < 3; i++)
        span->heights[i] = (dv_range){band.low + tilt * times[i], band.high + tilt * times[i]};
    return isfinite(ground.mean) && !range_is_empty(band);
}

bool dv_span_survey(dv_span *span, const dv_road_site *site, const dv_xy points[3])
{
    static const double FIRST[] = {0, 0, 2}, INNER[] = {-0.5, 0.5, 1.5}, LAST[] = {-1, 1, 1};
    const dv_road_job *job = site->job;
    dv_xy in = xy_sub(points[1], points[0]), out = xy_sub(points[2], points[1]);
    dv_xy start = xy_middle(points[0], points[1]), end = xy_middle(points[1], points[2]);
    double in_length = xy_length(in), out_length = xy_length(out), grade = job->max_grade;
    const double *times = in_length == 0 ? FIRST : out_length == 0 ? LAST : INNER;
    parabola curve = {.b = xy_sub(end, start), .c = start};
    span->length = (in_length + out_length) / 2;
    span->cost = span->length * (1 + dv_grid_at(&site->guide->toll, points[1], 0));
    if (times == INNER) {
        if (!is_wide_enough(in, out, site->radius))
            return false;
        curve.a = xy_scale(xy_sub(out, in), 0.5), curve.b = in;
        span->cost += dv_bend_cost(site, in, out, span->length);
        /* Cutting the corner shortens the way, at most by the cosine of half the turn. */
        grade *= sqrt((1 + xy_dot(in, out) / (in_length * out_length)) / 2);
    }
    span->rises[0] = grade * in_length, span->rises[1] = grade * out_length;
    return add_ground(span, job, &curve, end, times) && add_masks(span, job, &curve);
}

double dv_span_cross(dv_climb *climb, const dv_road_site *site, const dv_span *span)
{
    dv_range first = range_meet(climb->before, span->heights[0]);
    dv_range second = range_meet(climb->last, span->heights[1]);
    second = range_meet(second, range_widen(first, span->rises[0]));
    dv_range third = range_meet(span->heights[2], range_widen(second, span->rises[1]));
    if (range_is_empty(first) || range_is_empty(second) || range_is_empty(third))
        return INFINITY;
    climb->before = second, climb->last = third;
    return span->cost + dv_follow_ground(&climb->level, site, span->ground, span->length);
}

/* A road starts on the ground, unless its other end is too near to leave room for a ramp. */
dv_climb dv_climb_start(const dv_road_site *site)
{
    const dv_road_job *job = site->job;
    const dv_junction *nearest = job->junctions;
    double ground = dv_grid_at(&job->ground, job->place, NAN);
    double offset = fabs(nearest->height - dv_grid_at(&job->ground, nearest->at, NAN));
    double room = job->junction_count > 1 ? job->separation + offset / job->max_grade
                                          : DV_ROAD_LOOP * job->separation;
    bool is_cramped = xy_distance(job->place, nearest->at) < room;
    dv_range heights = range_around(ground, is_cramped ? job->max_cut : 0);
    return (dv_climb){heights, heights, ground};
}
