/* What the steps of dv_road share. Costs are in centimetres of straight road on level ground. */
#pragma once

#include "algorithms/heap.h"
#include "algorithms/road.h"

DV_INLINE dv_xy xy_add(dv_xy a, dv_xy b) { return (dv_xy){a.x + b.x, a.y + b.y}; }
DV_INLINE dv_xy xy_sub(dv_xy a, dv_xy b) { return (dv_xy){a.x - b.x, a.y - b.y}; }
DV_INLINE dv_xy xy_scale(dv_xy a, double k) { return (dv_xy){a.x * k, a.y * k}; }
DV_INLINE dv_xy xy_advance(dv_xy a, dv_xy way, double k) { return xy_add(a, xy_scale(way, k)); }
DV_INLINE dv_xy xy_middle(dv_xy a, dv_xy b) { return xy_scale(xy_add(a, b), 0.5); }
DV_INLINE double xy_dot(dv_xy a, dv_xy b) { return a.x * b.x + a.y * b.y; }
DV_INLINE double xy_cross(dv_xy a, dv_xy b) { return a.x * b.y - a.y * b.x; }
DV_INLINE double xy_length(dv_xy a) { return sqrt(xy_dot(a, a)); }
DV_INLINE double xy_distance(dv_xy a, dv_xy b) { return xy_length(xy_sub(a, b)); }

DV_INLINE double squared(double a) { return a * a; }

typedef struct {
    double low, high;
} dv_range;

DV_INLINE dv_range range_around(double a, double by) { return (dv_range){a - by, a + by}; }
DV_INLINE dv_range range_widen(dv_range a, double by)
{
    return (dv_range){a.low - by, a.high + by};
}
DV_INLINE bool range_is_empty(dv_range a) { return !(a.low <= a.high); }
DV_INLINE double range_nearest(dv_range a, double to) { return dv_clamp(to, a.low, a.high); }
DV_INLINE dv_range range_meet(dv_range a, dv_range b)
{
    return (dv_range){dv_max(a.low, b.low), dv_min(a.high, b.high)};
}

/* The nearest square between two samples. */
DV_INLINE size_t dv_square_along(dv_grid_axis axis, double at)
{
    return (size_t)dv_clamp((at - axis.origin) / axis.spacing, 0, (double)axis.samples - 2);
}

/* The index of one of the four samples round a point. */
DV_INLINE size_t dv_corner_of(dv_grid_axis x, dv_grid_axis y, dv_xy point, size_t corner)
{
    return (dv_square_along(y, point.y) + corner / 2) * x.samples + dv_square_along(x, point.x) +
           corner % 2;
}

#define DV_ROAD_NONE UINT32_MAX /* for an index */

/* road.c */

/* Resizes an array as realloc does. If that fails, so does the run, and the array is as it was. */
void *dv_road_resize(dv_run *run, const dv_road_job *job, void *array, double count, size_t size);

/* road_queue.c: a priority queue. Of equal keys, the lower item comes first. */

typedef struct {
    float key;
    uint32_t item;
} dv_queued;

typedef struct {
    dv_heap_entry *heap; /* to be freed */
    size_t count, capacity;
} dv_queue;

void dv_queue_push(dv_run *run, const dv_road_job *job, dv_queue *queue, dv_queued entry);
dv_queued dv_queue_pop(dv_queue *queue);

/* road_links.c: the ways between the guide's nodes that lead past what is forbidden */

typedef struct {
    uint32_t to, next;
} dv_road_link;

/* The arrays are NULL if nothing is forbidden. */
typedef struct {
    dv_grid_axis node_x, node_y;
    double dear;
    bool *is_shore;  /* for each node: whether only its links are safe */
    uint32_t *first; /* and the first of those */
    dv_road_link *links;
    size_t count, capacity;

    dv_grid_axis x, y; /* of the raster */
    uint32_t *owners;  /* the node that each of its samples belongs to */
} dv_road_links;

/* A cost of `dear` or more counts as forbidden. */
dv_road_links dv_road_links_of(dv_run *run, const dv_road_job *job, dv_grid_axis x, dv_grid_axis y,
                               double dear);
void dv_road_links_free(dv_road_links *net);

/* The node of one of the raster's four samples round a point, or DV_ROAD_NONE. */
uint32_t dv_road_owner(const dv_road_links *net, dv_xy point, size_t corner);

/* road_guide.c: a coarse picture of the map, which steers the search */

typedef struct {
    dv_heightfield toll;  /* what the slope of the hillside adds to the cost of a centimetre */
    dv_heightfield to_go; /* an estimate of the cost from here to the network */
    double *space;        /* to be freed */
    bool is_barred;       /* what is forbidden cuts the place off from the network */
} dv_road_guide;

dv_road_guide dv_road_guide_of(dv_run *run, const dv_road_job *job, double spacing);

/* What driving at the steepest grade adds to the cost of a centimetre. It goes by the square. */
#define DV_ROAD_GRADE_COST 0.5

/* road_site.c: the job at one length of step, and the room that stretches leave each other */

typedef struct {
    const dv_road_job *job;
    const dv_road_guide *guide;
    double step;      /* the length of a chord in the search */
    double radius;    /* of the tightest bend */
    double sweep;     /* the radius of a bend that doubles the cost of a centimetre */
    double depth;     /* and the depth of the earthworks that do */
    double clearance; /* between control points, so that the curves keep their separation */
    double reach;     /* from which a road heads straight for a junction */
    size_t columns, rows;
    uint32_t *first, *next; /* lists of the junctions in squares of that size; free `first` */
} dv_road_site;

/* `scale` is a length by which bends and earthworks are judged. */
dv_road_site dv_road_site_of(dv_run *run, const dv_road_job *job, const dv_road_guide *guide,
                             double scale, double step, double radius);

/* Walks through the junctions within reach of a point, and some more. */
typedef struct {
    const dv_road_site *site;
    size_t corner;
    unsigned squares_seen;
    uint32_t next;
} dv_nearby;

dv_nearby dv_junctions_near(const dv_road_site *site, dv_xy point);
const dv_junction *dv_next_junction(dv_nearby *nearby); /* NULL after the last */

/* The least distance between two points that are this far apart by road. A half circle keeps it.
 * After the tightest hairpins the legs may part slowly, as they must on a steep hillside. */
DV_INLINE double dv_road_gap(const dv_road_site *site, double by_road)
{
    double gap = 0.6 * by_road;
    if (site->radius == site->job->min_radius)
        gap = dv_min(gap, 1.2 * site->radius + 0.1 * by_road);
    return dv_min(site->clearance, gap);
}

bool dv_is_clear_of_network(const dv_road_site *site, dv_xy point, double gap);

/* Of coming from that control point and at that height. Infinite if the angle is too sharp. */
double dv_junction_cost(const dv_road_site *site, const dv_junction *junction, dv_xy from,
                        double level);

/* road_span.c: the rules and the costs */

typedef struct {
    dv_range heights[3]; /* that its control points may have */
    double rises[2];     /* the most along its two chords */
    double length, cost; /* without the cost of climbing and earthworks */
    double ground;       /* at its end */
} dv_span;

/* The state of a road after some spans. */
typedef struct {
    dv_range before, last; /* the heights that its last two control points can have */
    double level;          /* of a road that stays as near the ground as the grade lets it */
} dv_climb;

/* The bilinear value, or `outside` beyond the border. */
double dv_grid_at(const dv_heightfield *grid, dv_xy point, double outside);

/* False if the span round the corner at points[1] breaks a rule at any height. */
bool dv_span_survey(dv_span *span, const dv_road_site *site, const dv_xy points[3]);

/* Takes a road over a span, and returns the whole cost. Infinite if no heights are left. */
double dv_span_cross(dv_climb *climb, const dv_road_site *site, const dv_span *span);

/* The least distance between two places, in separations, that leaves room for a loop. */
#define DV_ROAD_LOOP 1.5

/* The state at the place. */
dv_climb dv_climb_start(const dv_road_site *site);

DV_INLINE double dv_bend_cost(const dv_road_site *site, dv_xy in, dv_xy out, double length)
{
    dv_xy change = xy_sub(out, in);
    return squared(site->sweep / length) * xy_dot(change, change) / length;
}

/* Moves `level` towards the ground, and returns the cost of that climb and of the earthworks. */
DV_INLINE double dv_follow_ground(double *level, const dv_road_site *site, double ground,
                                  double length)
{
    double most = site->job->max_grade * length, rise = dv_clamp(ground - *level, -most, most);
    *level += rise;
    return length *
           (DV_ROAD_GRADE_COST * squared(rise / most) + squared((ground - *level) / site->depth));
}

/* road_search.c */

typedef struct {
    dv_xy *points; /* from the place to the junction, both doubled; NULL or to be freed */
    size_t count;
    const dv_junction *junction;
    double cost;
} dv_road_plan;

dv_road_plan dv_road_straight(dv_run *run, const dv_road_site *site);

/* `greed` multiplies the guide's estimates. At 1 the search wants the best road, and above that it
 * hurries to find any. */
dv_road_plan dv_road_search(dv_run *run, const dv_road_site *site, double greed, size_t most_nodes);

/* road_smooth.c */

/* Moves the points to where the road costs less and still keeps the rules. */
void dv_road_smooth(dv_run *run, const dv_road_site *site, dv_road_plan *plan);

/* road_profile.c. Span i is the one round control point i, so the first and the last are unused. */

void dv_road_survey(dv_span *spans, const dv_road_site *site, const dv_road_plan *plan);

/* The heights of each control point from which the rest of the road can be built. */
void dv_road_look_ahead(dv_range *heights, const dv_span *spans, const dv_road_plan *plan);

/* A height for each control point, to be freed. */
double *dv_road_profile(dv_run *run, const dv_road_site *site, const dv_road_plan *plan);
