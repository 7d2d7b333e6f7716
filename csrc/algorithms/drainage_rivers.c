/* Rivers, as smooth curves that never climb.
 *
 * At a junction, the branch that drains most goes on as the same stem. Each stem is smoothed as a
 * whole, so that it has no corner there, and then cut into reaches. Places are in columns and rows
 * until the knots are written. */
#include "algorithms/drainage.h"

enum { PASSES = 16 };

/* How far a knot may stray from its sample, in columns plus rows. That keeps it in its valley. And
 * by that measure a sample is at least 1 from any other river, so their chords cannot cross. */
#define LEASH 0.49

typedef struct {
    double x, y;
} place;

typedef struct {
    const dv_rivers *rivers;
    dv_flow_steps steps;
    dv_reaches out;
    size_t reach_count, knot_count; /* so far */

    /* The stem in hand. */
    place *shifts; /* from each sample to its knot */
    uint32_t *samples;
    bool *pins; /* the ends of its reaches, which stay on their samples */
    size_t length;
} tracer;

/* Whether a river leaves this sample for a neighbour. */
DV_INLINE bool flows_on(const dv_rivers *rivers, size_t sample)
{
    return rivers->areas[sample] >= rivers->min_area && rivers->ways[sample] < DV_FLOW_NEIGHBORS;
}

typedef struct {
    int count;
    size_t largest; /* the first of those that drain most */
} branches;

/* The rivers that flow into a sample off the border. */
static branches branches_of(const dv_rivers *rivers, const dv_flow_steps *steps, size_t sample)
{
    branches found = {0, 0};
    for (int way = DV_FLOW_NEIGHBORS - 1; way >= 0; way--) {
        size_t donor = sample - steps->offset[way];
        if (rivers->ways[donor] != way || !flows_on(rivers, donor))
            continue;
        if (found.count++ == 0 || rivers->areas[donor] > rivers->areas[found.largest])
            found.largest = donor;
    }
    return found;
}

static place place_of(const dv_heightfield *field, size_t sample)
{
    uint32_t index = (uint32_t)sample, columns = (uint32_t)field->x.samples;
    return (place){index % columns, index / columns};
}

static bool is_on_border(const dv_heightfield *field, size_t sample)
{
    place at = place_of(field, sample);
    return at.x == 0 || at.x + 1 == (double)field->x.samples || at.y == 0 ||
           at.y + 1 == (double)field->y.samples;
}

void dv_rivers_count(dv_run *run, dv_rivers *rivers)
{
    const dv_flow_steps steps = dv_flow_steps_of(&rivers->filled);
    size_t samples = dv_flow_samples(&rivers->filled), links = 0, reaches = 0;
    for (size_t i = 0; i < samples && dv_loop_goes_on(run, i, 5); i++) {
        if (!flows_on(rivers, i))
            continue;
        if (is_on_border(&rivers->filled, i) ||
            !(rivers->areas[i + steps.offset[rivers->ways[i]]] > rivers->areas[i])) {
            dv_fail(run, DV_NO_RESULT);
            return;
        }
        links++;
        reaches += branches_of(rivers, &steps, i).count != 1;
    }
    rivers->reach_count = reaches;
    rivers->knot_count = links + reaches;
}

/* From a source down to an outlet, or to where it meets a larger stem. */
static void follow_stem(dv_run *run, tracer *t, size_t source)
{
    const dv_rivers *rivers = t->rivers;
    size_t own = source, last = 0;
    t->samples[0] = (uint32_t)source;
    t->pins[0] = true;
    while (dv_loop_goes_on(run, last + 1, 20)) {
        size_t next = own + t->steps.offset[rivers->ways[own]];
        t->samples[++last] = (uint32_t)next;
        if (!flows_on(rivers, next))
            break;
        branches above = branches_of(rivers, &t->steps, next);
        if (above.largest != own)
            break;
        t->pins[last] = above.count > 1;
        own = next;
    }
    t->pins[last] = true;
    t->length = last + 1;
}

DV_INLINE place leashed(double x, double y)
{
    double stray = fabs(x) + fabs(y), share = stray > LEASH ? LEASH / stray : 1;
    return (place){x * share, y * share};
}

/* From knot i of the stem to the next. */
DV_INLINE place chord_after(const tracer *t, size_t i)
{
    int way = t->rivers->ways[t->samples[i]];
    return (place){dv_flow_dx(way) + (t->shifts[i + 1].x - t->shifts[i].x),
                   dv_flow_dy(way) + (t->shifts[i + 1].y - t->shifts[i].y)};
}

/* How the chord changes at knot i. The stem's ends are free to turn. */
DV_INLINE place bend_at(const tracer *t, size_t i)
{
    if (i == 0 || i + 1 == t->length)
        return (place){0, 0};
    place before = chord_after(t, i - 1), after = chord_after(t, i);
    return (place){after.x - before.x, after.y - before.y};
}

/* Lessens the sum of the squared bends, as in a draughtsman's spline, by successive
 * over-relaxation. Averaging neighbours would instead pull the stem taut around its corners. */
static void smooth_stem(dv_run *run, tracer *t)
{
    memset(t->shifts, 0, t->length * sizeof *t->shifts);
    for (int pass = 0; pass < PASSES && dv_keep_going(run, 15.0 * (double)t->length); pass++) {
        for (size_t i = 1; i + 1 < t->length; i++) {
            if (t->pins[i])
                continue;
            place before = bend_at(t, i - 1), own = bend_at(t, i), after = bend_at(t, i + 1);
            t->shifts[i] = leashed(t->shifts[i].x + (2 * own.x - before.x - after.x) / 4,
                                   t->shifts[i].y + (2 * own.y - before.y - after.y) / 4);
        }
    }
}

DV_INLINE double clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

DV_INLINE double mix(double from, double to, double share) { return from + (to - from) * share; }

/* The bilinear surface near a sample off the border. */
static double surface_at(const dv_heightfield *field, size_t sample, place shift)
{
    ptrdiff_t columns = (ptrdiff_t)field->x.samples, aside = shift.x < 0 ? -1 : 1;
    const double *own = field->heights + sample, *other = own + (shift.y < 0 ? -columns : columns);
    return mix(mix(own[0], own[aside], fabs(shift.x)), mix(other[0], other[aside], fabs(shift.x)),
               fabs(shift.y));
}

/* Knot i of the stem. It lies on the surface, but not above `ceiling` nor below the next sample. */
static dv_vec3 knot_at(const tracer *t, size_t i, double ceiling)
{
    const dv_heightfield *field = &t->rivers->filled;
    place at = place_of(field, t->samples[i]), shift = t->shifts[i];
    double z = field->heights[t->samples[i]] + field->base;
    if (!t->pins[i])
        z = clamp(surface_at(field, t->samples[i], shift) + field->base,
                  field->heights[t->samples[i + 1]] + field->base, ceiling);
    return (dv_vec3){field->x.origin + (at.x + shift.x) * field->x.spacing,
                     field->y.origin + (at.y + shift.y) * field->y.spacing, z};
}

/* Catmull and Rom's, but with at most twice the lesser fall. Up to three times, a cubic is
 * monotonic (Fritsch and Carlson 1980). */
static dv_vec3 tangent_between(dv_vec3 before, dv_vec3 after)
{
    dv_vec3 tangent = dv_vec3_scale(dv_vec3_add(before, after), 0.5);
    tangent.z = clamp(tangent.z, 2 * (before.z > after.z ? before.z : after.z), 0);
    return tangent;
}

/* A reach ends along its last chord, until the next of its stem gives both a common tangent. */
static void write_reach(tracer *t, size_t first, size_t last)
{
    dv_vec3 *points = t->out.points + t->knot_count, *tangents = t->out.tangents + t->knot_count;
    size_t links = last - first;
    points[0] = knot_at(t, first, INFINITY);
    for (size_t k = 1; k <= links; k++)
        points[k] = knot_at(t, first + k, points[k - 1].z);

    dv_vec3 before = first > 0 ? tangents[-1] : dv_vec3_sub(points[1], points[0]);
    for (size_t k = 0; k < links; k++) {
        dv_vec3 after = dv_vec3_sub(points[k + 1], points[k]);
        tangents[k] = tangent_between(before, after);
        before = after;
    }
    tangents[links] = before;
    if (first > 0)
        tangents[-1] = tangents[0];

    t->knot_count += links + 1;
    t->out.ends[t->reach_count] = (int64_t)t->knot_count;
    t->out.areas[t->reach_count++] = t->rivers->areas[t->samples[last - 1]];
}

void dv_rivers_trace(dv_run *run, dv_reaches reaches, const dv_rivers *rivers, void *space)
{
    tracer t = {rivers, dv_flow_steps_of(&rivers->filled), reaches, .shifts = space};
    t.samples = (uint32_t *)(t.shifts + rivers->knot_count);
    t.pins = (bool *)(t.samples + rivers->knot_count);
    size_t samples = dv_flow_samples(&rivers->filled);
    for (size_t i = 0; i < samples && dv_loop_goes_on(run, i, 2); i++) {
        if (!flows_on(rivers, i) || branches_of(rivers, &t.steps, i).count > 0)
            continue;
        follow_stem(run, &t, i);
        smooth_stem(run, &t);
        if (run->status != DV_OK)
            return;
        for (size_t first = 0, last = 1; last < t.length; last++) {
            if (t.pins[last]) {
                write_reach(&t, first, last);
                first = last;
            }
        }
    }
}
