/* The heights along a plan: near the ground, with gentle crests and dips, and within the limits. */
#include "algorithms/road_parts.h"

enum { PASSES = 200 };
#define STIFFNESS 12.0 /* of the profile, against the pull of the ground */

void dv_road_survey(dv_span *spans, const dv_road_site *site, const dv_road_plan *plan)
{
    for (size_t i = 1; i + 1 < plan->count; i++)
        dv_span_survey(&spans[i], site, &plan->points[i - 1]);
}

/* What the spans leave to control point i, of 1 .. count - 2. */
static dv_range band_of(const dv_span *spans, size_t count, size_t i)
{
    dv_range before = i > 1 ? spans[i - 1].heights[2] : spans[i].heights[0];
    dv_range after = i + 2 < count ? spans[i + 1].heights[0] : spans[i].heights[2];
    return range_meet(spans[i].heights[1], range_meet(before, after));
}

/* The most between control points i and i + 1. */
static double rise_after(const dv_span *spans, size_t i)
{
    return dv_min(spans[i].rises[1], spans[i + 1].rises[0]);
}

void dv_road_look_ahead(dv_range *heights, const dv_span *spans, const dv_road_plan *plan)
{
    heights[plan->count - 2] = range_around(plan->junction->height, 0);
    for (size_t i = plan->count - 3; i > 0; i--)
        heights[i] = range_meet(band_of(spans, plan->count, i),
                                range_widen(heights[i + 1], rise_after(spans, i)));
}

typedef struct {
    const dv_span *spans;
    size_t last;      /* the junction's control point; the place's is 1 */
    dv_range *limits; /* any height within them belongs to some sound profile */
    double *heights;
} profile;

static void narrow_forwards(const profile *p, dv_range *ranges)
{
    for (size_t i = 2; i <= p->last; i++)
        ranges[i] = range_meet(ranges[i], range_widen(ranges[i - 1], rise_after(p->spans, i - 1)));
}

static void narrow_backwards(const profile *p, dv_range *ranges)
{
    for (size_t i = p->last - 1; i > 0; i--)
        ranges[i] = range_meet(ranges[i], range_widen(ranges[i + 1], rise_after(p->spans, i)));
}

/* Fixes one height, as near to the wish as it can be. */
static void pin(const profile *p, size_t i, double wish)
{
    p->limits[i] = range_around(range_nearest(p->limits[i], wish), 0);
    narrow_forwards(p, p->limits);
    narrow_backwards(p, p->limits);
}

static double ground_at(const profile *p, size_t i)
{
    return (p->spans[i > 1 ? i - 1 : i].ground + p->spans[i].ground) / 2;
}

/* Halfway between the road that only fills and the one that only cuts. Neither is too steep, and
 * nor are the limits, so neither is the result. */
static void balance(const profile *p, dv_range *envelopes)
{
    for (size_t i = 1; i <= p->last; i++)
        envelopes[i] = range_around(ground_at(p, i), 0);
    narrow_forwards(p, envelopes);
    narrow_backwards(p, envelopes);
    for (size_t i = 1; i <= p->last; i++)
        p->heights[i] = range_nearest(p->limits[i], (envelopes[i].low + envelopes[i].high) / 2);
}

/* The change of grade at control point i, were the heights as they are. */
static double kink_at(const profile *p, const double *per_chord, size_t i)
{
    const double *z = p->heights;
    if (i == 1 || i == p->last)
        return 0;
    return (z[i + 1] - z[i]) * per_chord[i] - (z[i] - z[i - 1]) * per_chord[i - 1];
}

/* One pass of projected Gauss-Seidel on the squares of the kinks and of the earthworks. */
static void ease(const profile *p, const double *per_chord, double step)
{
    double *z = p->heights, pull = 1 / (STIFFNESS * squared(step));
    for (size_t i = 2; i < p->last; i++) {
        double in = per_chord[i - 1], out = per_chord[i];
        double slope = in * kink_at(p, per_chord, i - 1) - (in + out) * kink_at(p, per_chord, i) +
                       out * kink_at(p, per_chord, i + 1) + pull * (z[i] - ground_at(p, i));
        double wish = z[i] - slope / (squared(in) + squared(in + out) + squared(out) + pull);
        dv_range room = range_meet(range_around(z[i - 1], rise_after(p->spans, i - 1)),
                                   range_around(z[i + 1], rise_after(p->spans, i)));
        z[i] = range_nearest(range_meet(room, p->limits[i]), wish);
    }
}

static void set_limits(const profile *p, const dv_road_site *site, const dv_road_plan *plan)
{
    dv_road_look_ahead(p->limits, p->spans, plan);
    pin(p, 1, dv_climb_start(site).level);
    /* A branch sets out in the plane of the road that it leaves, so that their beds agree. */
    const dv_junction *junction = plan->junction;
    double along = xy_dot(xy_sub(plan->points[p->last - 1], junction->at), junction->way);
    if (site->job->junction_count > 1)
        pin(p, p->last - 1, junction->height + along * junction->grade);
}

double *dv_road_profile(dv_run *run, const dv_road_site *site, const dv_road_plan *plan)
{
    double count = (double)plan->count;
    dv_span *spans = dv_road_resize(run, site->job, NULL, count, sizeof *spans);
    dv_range *ranges = dv_road_resize(run, site->job, NULL, 2 * count, sizeof *ranges);
    double *heights = dv_road_resize(run, site->job, NULL, 2 * count, sizeof *heights);
    if (run->status == DV_OK) {
        profile p = {spans, plan->count - 2, ranges, heights};
        double *per_chord = heights + plan->count;
        for (size_t i = 1; i < p.last; i++)
            per_chord[i] = 1 / xy_distance(plan->points[i], plan->points[i + 1]);
        dv_road_survey(spans, site, plan);
        set_limits(&p, site, plan);
        balance(&p, ranges + plan->count);
        heights[1] = range_nearest(dv_climb_start(site).last, heights[1]);
        heights[p.last] = plan->junction->height;
        for (int pass = 0; pass < PASSES && dv_keep_going(run, 20 * count); pass++)
            ease(&p, per_chord, site->step);
        heights[0] = heights[1], heights[p.last + 1] = heights[p.last];
    }
    free(spans), free(ranges);
    return heights;
}
