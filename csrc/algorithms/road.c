/* The order of the steps: a guide, a search, smoothing, and heights. */
#include "algorithms/road_parts.h"

/* The first attempt looks for the best road, and is all that easy ground needs. The others take
 * what they can get, with ever shorter steps and at last with the tightest bends. */
typedef struct {
    double across; /* the most natural steps across the map */
    double step;   /* in natural steps */
    double radius; /* in least radii */
    double greed;
    size_t most_nodes;
} attempt;

// clang-format off
static const attempt ATTEMPTS[] = {
    { 512, 1.0, 2, 1.2, 1 << 17},
    {2048, 1.0, 2, 4.0, 1 << 19},
    {2048, 0.6, 2, 4.0, 1 << 19},
    {2048, 0.5, 1, 4.0, 1 << 20},
    {2048, 0.3, 1, 4.0, 1 << 19},
};
// clang-format on

void *dv_road_resize(dv_run *run, const dv_road_job *job, void *array, double count, size_t size)
{
    if (count * (double)size > (double)job->size_limit)
        dv_fail(run, DV_NO_RESULT);
    void *resized = run->status == DV_OK ? realloc(array, (size_t)count * size) : NULL;
    if (!resized)
        dv_fail(run, DV_NO_MEMORY);
    return resized ? resized : array;
}

/* The step with which a hairpin of twice the least radius takes three chords, unless the map is too
 * small or too large. */
static double natural_step(const dv_road_job *job, double most_across)
{
    double width = dv_axis_length(job->ground.x), height = dv_axis_length(job->ground.y);
    double side = dv_max(sqrt(width * height), dv_max(width, height) / 16);
    double step = dv_clamp(side / 32, job->min_radius / 2, 2.5 * job->min_radius);
    return dv_max(step, side / most_across);
}

/* The cheaper of the straight road and the one that the search finds. */
static dv_road_plan plan_road(dv_run *run, const dv_road_site *site, const attempt *how)
{
    dv_road_plan straight = dv_road_straight(run, site);
    double distance = xy_distance(site->job->place, site->job->junctions->at);
    if (straight.cost <= 1.001 * distance || site->guide->is_barred)
        return straight;
    dv_road_plan found = dv_road_search(run, site, how->greed, how->most_nodes);
    if (found.points)
        dv_road_smooth(run, site, &found);
    bool is_straight = straight.points && straight.cost <= found.cost;
    free(is_straight ? found.points : straight.points);
    return is_straight ? straight : found;
}

static dv_vec3 control_point(const dv_road_plan *plan, const double *heights, size_t i)
{
    return (dv_vec3){plan->points[i].x, plan->points[i].y, heights[i]};
}

/* A knot lies in the middle of each chord, which is its tangent. The two straight spans at the ends
 * get an even pace instead. */
static void write_knots(dv_road_knot *knots, const dv_road_plan *plan, const double *heights)
{
    size_t last = plan->count - 2;
    for (size_t i = 0; i <= last; i++) {
        dv_vec3 from = control_point(plan, heights, last + 1 - i);
        dv_vec3 to = control_point(plan, heights, last - i), chord = dv_vec3_sub(to, from);
        knots[i] = (dv_road_knot){dv_vec3_scale(dv_vec3_add(from, to), 0.5), chord, chord};
    }
    dv_vec3 first = dv_vec3_scale(knots[1].arrive, 0.5);
    dv_vec3 final = dv_vec3_scale(knots[last - 1].leave, 0.5);
    knots[0].arrive = knots[0].leave = knots[1].arrive = first;
    knots[last].arrive = knots[last].leave = knots[last - 1].leave = final;
}

static dv_road_knot *build(dv_run *run, const dv_road_site *site, const dv_road_plan *plan)
{
    double *heights = dv_road_profile(run, site, plan);
    dv_road_knot *knots = dv_road_resize(run, site->job, NULL, (double)plan->count, sizeof *knots);
    if (knots)
        write_knots(knots, plan, heights);
    free(heights);
    return knots;
}

/* The job as the search sees it from one end. */
typedef struct {
    dv_road_job job;
    dv_road_guide guide;
    double scale; /* for which the guide was made */
} approach;

static dv_road_knot *try_road(dv_run *run, size_t *count, approach *from, const attempt *how)
{
    const dv_road_job *job = &from->job;
    double scale = natural_step(job, how->across);
    if (scale != from->scale) {
        free(from->guide.space);
        from->guide = dv_road_guide_of(run, job, 2 * scale);
        from->scale = scale;
    }
    dv_road_site site = dv_road_site_of(run, job, &from->guide, scale, how->step * scale,
                                        how->radius * job->min_radius);
    dv_road_plan plan = plan_road(run, &site, how);
    dv_road_knot *knots = plan.points ? build(run, &site, &plan) : NULL;
    *count = knots ? plan.count - 1 : 0;
    free(plan.points), free(site.first);
    return knots;
}

static dv_road_knot turned_round(dv_road_knot knot)
{
    return (dv_road_knot){knot.at, dv_vec3_scale(knot.leave, -1), dv_vec3_scale(knot.arrive, -1)};
}

static void reverse(dv_road_knot *knots, size_t count)
{
    for (size_t i = 0; 2 * i < count; i++) {
        dv_road_knot first = knots[i];
        knots[i] = turned_round(knots[count - 1 - i]);
        knots[count - 1 - i] = turned_round(first);
    }
}

/* Places that are too close for a loop between them cannot always both be on the ground. */
static void share_rise(dv_junction *a, dv_junction *b, const dv_road_job *job)
{
    double distance = xy_distance(a->at, b->at), rise = b->height - a->height;
    if (distance >= DV_ROAD_LOOP * job->separation)
        return;
    double excess = fabs(rise) - 0.99 * job->max_grade * distance;
    double shift = copysign(dv_clamp(excess / 2, 0, 0.99 * job->max_cut), rise);
    a->height += shift, b->height -= shift;
}

/* The search gets out of a hard spot more readily than into one. So between two lone places it
 * takes turns from both. The higher comes first: to find a way up, it would try all the lowland. */
dv_road_knot *dv_road(dv_run *run, size_t *count, bool *is_barred, const dv_road_job *job)
{
    dv_junction place = {.at = job->place, .height = dv_grid_at(&job->ground, job->place, NAN)};
    approach ends[2] = {{.job = *job}, {.job = *job}};
    ends[1].job.junctions = &place, ends[1].job.place = job->junctions->at;
    bool is_lone = job->junction_count == 1;
    dv_junction first = job->junctions[0];
    if (is_lone) {
        share_rise(&first, &place, job);
        ends[0].job.junctions = &first;
    }
    size_t higher = is_lone && job->junctions->height > place.height;

    dv_road_knot *knots = NULL;
    *is_barred = false;
    for (size_t i = 0; i < DV_LENGTH(ATTEMPTS) && !knots && !*is_barred; i++) {
        size_t turns = is_lone && i > 0 ? 2 : 1;
        for (size_t turn = 0; turn < turns && !knots && run->status == DV_OK; turn++) {
            knots = try_road(run, count, &ends[higher ^ turn], &ATTEMPTS[i]);
            if (higher ^ turn)
                reverse(knots, *count);
        }
        *is_barred = !knots && ends[higher].guide.is_barred;
    }
    free(ends[0].guide.space), free(ends[1].guide.space);
    return knots;
}
