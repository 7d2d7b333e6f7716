/* The scales of a search, and how a road keeps away from the network until it joins it. */
#include "algorithms/road_parts.h"

#define SHARPEST_FORK 0.7 /* the cosine of the angle, which is a little over 45 degrees */

/* The squares have a spare one on every side. */
static size_t square_along(dv_grid_axis axis, double at, double side)
{
    return 1 + (size_t)(dv_clamp(at - axis.origin, 0, dv_axis_length(axis)) / side);
}

static size_t square_under(const dv_road_site *site, dv_xy point)
{
    const dv_heightfield *ground = &site->job->ground;
    return square_along(ground->y, point.y, site->reach) * site->columns +
           square_along(ground->x, point.x, site->reach);
}

dv_road_site dv_road_site_of(dv_run *run, const dv_road_job *job, const dv_road_guide *guide,
                             double scale, double step, double radius)
{
    dv_road_site site = {.job = job, .guide = guide, .step = step, .radius = radius};
    site.sweep = 2.5 * scale;
    site.depth = dv_clamp(job->max_cut, scale / 100, scale / 2);
    site.clearance = sqrt(squared(job->separation) + 0.6 * squared(step));
    site.reach = 1.5 * (site.clearance + step);
    site.columns = square_along(job->ground.x, INFINITY, site.reach) + 2;
    site.rows = square_along(job->ground.y, INFINITY, site.reach) + 2;
    size_t squares = site.columns * site.rows;
    site.first =
        dv_road_resize(run, job, NULL, (double)(squares + job->junction_count), sizeof *site.first);
    if (!site.first)
        return site;
    site.next = site.first + squares;
    for (size_t i = 0; i < squares; i++)
        site.first[i] = DV_ROAD_NONE;
    for (size_t i = job->junction_count; i-- > 0;) {
        uint32_t *first = &site.first[square_under(&site, job->junctions[i].at)];
        site.next[i] = *first;
        *first = (uint32_t)i;
    }
    return site;
}

dv_nearby dv_junctions_near(const dv_road_site *site, dv_xy point)
{
    return (dv_nearby){site, square_under(site, point) - site->columns - 1, 0, DV_ROAD_NONE};
}

const dv_junction *dv_next_junction(dv_nearby *nearby)
{
    const dv_road_site *site = nearby->site;
    while (nearby->next == DV_ROAD_NONE) {
        if (nearby->squares_seen == 9)
            return NULL;
        unsigned square = nearby->squares_seen++;
        nearby->next = site->first[nearby->corner + square / 3 * site->columns + square % 3];
    }
    const dv_junction *junction = &site->job->junctions[nearby->next];
    nearby->next = site->next[nearby->next];
    return junction;
}

bool dv_is_clear_of_network(const dv_road_site *site, dv_xy point, double gap)
{
    dv_nearby nearby = dv_junctions_near(site, point);
    for (const dv_junction *junction; (junction = dv_next_junction(&nearby));) {
        if (xy_distance(junction->at, point) < gap)
            return false;
    }
    return true;
}

double dv_junction_cost(const dv_road_site *site, const dv_junction *junction, dv_xy from,
                        double level)
{
    dv_xy branch = xy_sub(from, junction->at);
    double cosine = xy_dot(branch, junction->way) / xy_length(branch);
    cosine = junction->is_end ? dv_max(cosine, 0) : fabs(cosine);
    if (!(cosine <= SHARPEST_FORK))
        return INFINITY;
    return 4 * site->sweep * squared(cosine) +
           fabs(level - junction->height) / site->job->max_grade;
}
