/* Pattern search on a plan. Stretches of every length are nudged, and a nudge stays if the road
 * still keeps the rules and costs less. So the plan is sound at every moment. */
#include "algorithms/road_parts.h"

enum {
    ROUNDS = 18,
    WIDEST = 32, /* control points on either side of a nudge's middle */
    WAKE = 24,   /* spans after a nudge, over which its effect on the earthworks is counted */
};
#define LONGEST_CHORD 1.3 /* in steps */
#define STEERING_COST 0.2

/* What is known of each control point, and of the span round it. */
typedef struct {
    dv_run *run;
    const dv_road_site *site;
    dv_road_plan *plan;
    dv_span *spans;
    dv_range *ahead;  /* see dv_road_look_ahead */
    double *along;    /* the distance by road, as it was when the sweep began */
    dv_xy *trial;     /* the points, but for those being nudged */
    dv_span *changed; /* the spans round those */
    dv_climb climb;   /* before span `reached` */
    size_t reached;
} smoother;

/* Points first .. last move, and the spans from one before to one after them change. */
typedef struct {
    size_t middle, width, first, last;
} stretch;

/* Of the changes of curvature, which a driver feels and an eye sees as wiggles. */
static double steering_cost(const smoother *s, const dv_xy *points, stretch at)
{
    double sum = 0;
    for (size_t i = at.first > 4 ? at.first - 3 : 1; i <= at.last && i + 4 < s->plan->count; i++) {
        dv_xy jerk =
            xy_advance(xy_sub(points[i + 3], points[i]), xy_sub(points[i + 1], points[i + 2]), 3);
        sum += xy_dot(jerk, jerk);
    }
    double step = s->site->step;
    return STEERING_COST * squared(squared(s->site->sweep / step)) * sum / step;
}

/* Of a stretch and its wake, with those points and spans. Infinite if no heights are left. */
static double cost_of(const smoother *s, const dv_xy *points, const dv_span *spans, stretch at)
{
    size_t final = s->plan->count - 2, end = dv_min_size(at.last + WAKE, final);
    dv_climb climb = s->climb;
    double cost = steering_cost(s, points, at);
    for (size_t i = at.first - 1; i <= end && cost < INFINITY; i++)
        cost += dv_span_cross(&climb, s->site, i <= at.last + 1 ? &spans[i] : &s->spans[i]);
    const dv_junction *junction = s->plan->junction;
    if (end == final)
        cost += dv_junction_cost(s->site, junction, points[final - 1], climb.level);
    dv_range rest = end == final ? range_around(junction->height, 0) : s->ahead[end];
    return range_is_empty(range_meet(climb.before, rest)) ? INFINITY : cost;
}

static bool is_clear(const smoother *s, size_t i)
{
    const dv_road_site *site = s->site;
    size_t count = s->plan->count;
    double from_end = dv_min(s->along[i], s->along[count - 1] - s->along[i]);
    if (!dv_is_clear_of_network(site, s->trial[i], dv_road_gap(site, from_end)))
        return false;
    for (size_t j = 0; j < count; j++) {
        double distance = xy_distance(s->trial[i], s->trial[j]);
        if (distance < dv_road_gap(site, fabs(s->along[i] - s->along[j])))
            return false;
        j += (size_t)dv_max((distance - site->clearance) / (1.5 * site->step), 0);
    }
    return true;
}

static bool is_better(smoother *s, stretch at, double *cost)
{
    for (size_t i = at.first - 1; i <= at.last + 1; i++) {
        double chord = xy_distance(s->trial[i], s->trial[i + 1]);
        double was = xy_distance(s->plan->points[i], s->plan->points[i + 1]);
        if (chord > dv_max(was, LONGEST_CHORD * s->site->step) ||
            !dv_span_survey(&s->changed[i], s->site, &s->trial[i - 1]))
            return false;
    }
    double fresh = cost_of(s, s->trial, s->changed, at);
    if (!(fresh < *cost))
        return false;
    for (size_t i = at.first; i <= at.last; i++) {
        if (!is_clear(s, i))
            return false;
    }
    *cost = fresh;
    return true;
}

/* 1 in the middle of a stretch, and falling smoothly to 0 at its ends. */
static double bump(stretch at, size_t i)
{
    double t = 1 - fabs((double)i - (double)at.middle) / (double)at.width;
    return t * t * (3 - 2 * t);
}

/* Keeps the trial points if they are better, and otherwise puts them back. */
static bool settle(smoother *s, stretch at, double *cost)
{
    size_t count = at.last + 1 - at.first;
    dv_xy *points = s->plan->points + at.first, *trial = s->trial + at.first;
    bool is_kept = dv_keep_going(s->run, 400.0 * (double)(count + 2)) && is_better(s, at, cost);
    memcpy(is_kept ? points : trial, is_kept ? trial : points, count * sizeof *points);
    if (is_kept)
        memcpy(s->spans + at.first - 1, s->changed + at.first - 1, (count + 2) * sizeof *s->spans);
    return is_kept;
}

static bool shift(smoother *s, stretch at, dv_xy by, double *cost)
{
    for (size_t i = at.first; i <= at.last; i++)
        s->trial[i] = xy_advance(s->trial[i], by, bump(at, i));
    return settle(s, at, cost);
}

/* Draws each point towards the middle of its neighbours. */
static bool relax(smoother *s, stretch at, double *cost)
{
    const dv_xy *points = s->plan->points;
    for (size_t i = at.first; i <= at.last; i++) {
        dv_xy pull = xy_sub(xy_middle(points[i - 1], points[i + 1]), points[i]);
        s->trial[i] = xy_advance(points[i], pull, bump(at, i) / 2);
    }
    return settle(s, at, cost);
}

static void improve(smoother *s, stretch at, double boldness)
{
    for (; s->reached + 1 < at.first; s->reached++)
        dv_span_cross(&s->climb, s->site, &s->spans[s->reached]);
    const dv_xy *points = s->plan->points;
    double cost = cost_of(s, points, s->spans, at);
    dv_xy along = xy_scale(xy_sub(points[at.middle + 1], points[at.middle - 1]),
                           boldness * (double)at.width / 2);
    dv_xy across = {-along.y, along.x};
    if (!shift(s, at, across, &cost))
        shift(s, at, xy_scale(across, -1), &cost);
    if (!shift(s, at, along, &cost))
        shift(s, at, xy_scale(along, -1), &cost);
    if (at.width == 4)
        relax(s, at, &cost);
}

static void rewind_to_place(smoother *s)
{
    s->climb = dv_climb_start(s->site);
    s->reached = 1;
}

/* From the place to the junction, so that what lies ahead is as it was at the start. */
static void sweep(smoother *s, size_t width, size_t phase, double boldness)
{
    const dv_road_plan *plan = s->plan;
    s->along[0] = 0;
    for (size_t i = 1; i < plan->count; i++)
        s->along[i] = s->along[i - 1] + xy_distance(plan->points[i - 1], plan->points[i]);
    dv_road_look_ahead(s->ahead, s->spans, plan);
    rewind_to_place(s);
    for (size_t middle = 2 + phase % width; middle + 2 < plan->count; middle += width) {
        stretch at = {middle, width, middle > width ? middle + 1 - width : 2,
                      dv_min_size(middle + width - 1, plan->count - 3)};
        improve(s, at, boldness);
    }
}

static void smooth(smoother *s)
{
    dv_road_plan *plan = s->plan;
    memcpy(s->trial, plan->points, plan->count * sizeof *s->trial);
    dv_road_survey(s->spans, s->site, plan);
    static const double BOLDNESS[] = {0.08, 0.025, 0.008};
    for (size_t round = 0; round < ROUNDS && s->run->status == DV_OK; round++) {
        double boldness = BOLDNESS[round % 3] * (1 - (double)round / ROUNDS);
        for (size_t width = WIDEST; width >= 2; width /= 2)
            sweep(s, width, 7 * round, boldness);
        dv_report(s->run, 0.9 + 0.1 * (double)round / ROUNDS);
    }
    rewind_to_place(s);
    plan->cost = 0;
    for (size_t i = 1; i + 1 < plan->count; i++)
        plan->cost += dv_span_cross(&s->climb, s->site, &s->spans[i]);
    plan->cost +=
        dv_junction_cost(s->site, plan->junction, plan->points[plan->count - 3], s->climb.level);
}

void dv_road_smooth(dv_run *run, const dv_road_site *site, dv_road_plan *plan)
{
    smoother s = {.run = run, .site = site, .plan = plan};
    double count = (double)plan->count;
    s.spans = dv_road_resize(run, site->job, NULL, count, sizeof *s.spans);
    s.changed = dv_road_resize(run, site->job, NULL, count, sizeof *s.changed);
    s.ahead = dv_road_resize(run, site->job, NULL, count, sizeof *s.ahead);
    s.along = dv_road_resize(run, site->job, NULL, count, sizeof *s.along);
    s.trial = dv_road_resize(run, site->job, NULL, count, sizeof *s.trial);
    if (run->status == DV_OK)
        smooth(&s);
    free(s.spans), free(s.changed), free(s.ahead), free(s.along), free(s.trial);
}
