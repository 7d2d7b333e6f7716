/* Streets as short straight pieces. */
#include "algorithms/street.h"

#define MOST_SAG 0.1 /* centimetres between a piece and the curve */

enum { MOST_PIECES = 1024 }; /* of one segment */

static dv_vec3 flat(dv_vec3 a) { return (dv_vec3){a.x, a.y, 0}; }
static double flat_length(dv_vec3 a) { return sqrt(a.x * a.x + a.y * a.y); }

static dv_vec3 flat_unit(dv_vec3 a)
{
    double length = flat_length(a);
    return length > 0 ? (dv_vec3){a.x / length, a.y / length, 0} : (dv_vec3){0, 0, 0};
}

static dv_vec3 place_at(const dv_cubic *curve, double t)
{
    dv_vec3 sum = dv_vec3_advance(curve->c, dv_vec3_advance(curve->b, curve->a, t), t);
    return dv_vec3_advance(curve->d, sum, t);
}

static dv_vec3 velocity_at(const dv_cubic *curve, double t)
{
    return dv_vec3_advance(curve->c, dv_vec3_advance(curve->b, curve->a, 1.5 * t), 2 * t);
}

static dv_vec3 acceleration_at(const dv_cubic *curve, double t)
{
    return dv_vec3_scale(dv_vec3_advance(curve->b, curve->a, 3 * t), 2);
}

/* Over a step h, a curve leaves its chord by at most h^2 / 8 times its greatest acceleration. */
size_t dv_count_street_pieces(dv_streets *job)
{
    job->starts[0] = 0;
    for (size_t i = 0; i < job->segment_count; i++) {
        dv_vec3 first = acceleration_at(&job->segments[i], 0);
        dv_vec3 last = acceleration_at(&job->segments[i], 1);
        double greatest = sqrt(dv_max(dv_vec3_dot(first, first), dv_vec3_dot(last, last)));
        double pieces = dv_clamp(ceil(sqrt(greatest / (8 * MOST_SAG))), 1, MOST_PIECES);
        job->starts[i + 1] = job->starts[i] + (size_t)pieces;
    }
    return job->starts[job->segment_count];
}

static double sag_along(dv_vec3 way, const dv_cubic *curve, double t, double step)
{
    double first = fabs(dv_vec3_dot(way, acceleration_at(curve, t)));
    double last = fabs(dv_vec3_dot(way, acceleration_at(curve, t + step)));
    return dv_max(first, last) * step * step / 8;
}

static double cut_segment(dv_street_piece *pieces, dv_footprint *strips, const dv_cubic *curve,
                          size_t count)
{
    double length = 0, step = 1 / (double)count;
    for (size_t i = 0; i < count; i++) {
        double t = (double)i / (double)count, next = (double)(i + 1) / (double)count;
        dv_vec3 from = place_at(curve, t), to = place_at(curve, next);
        dv_vec3 chord = flat(dv_vec3_sub(to, from)), way = flat_unit(chord);
        pieces[i] = (dv_street_piece){.from = from,
                                      .to = to,
                                      .first_way = flat_unit(velocity_at(curve, t)),
                                      .last_way = flat_unit(velocity_at(curve, next)),
                                      .length = flat_length(chord)};
        strips[i] =
            (dv_footprint){.x = from.x + chord.x / 2,
                           .y = from.y + chord.y / 2,
                           .cosine = way.x,
                           .sine = way.y,
                           .half_x = pieces[i].length / 2 + sag_along(way, curve, t, step),
                           .half_y = sag_along((dv_vec3){-way.y, way.x, 0}, curve, t, step)};
        length += pieces[i].length;
    }
    return length;
}

/* Buildings are at least half their pitch apart along the street, and a stretch has a segment. */
double dv_cut_streets(dv_run *run, dv_streets *job)
{
    double length = 0, narrowest = INFINITY;
    for (size_t i = 0; i < job->segment_count && run->status == DV_OK; i++) {
        size_t first = job->starts[i], count = job->starts[i + 1] - first;
        job->lengths[i] =
            cut_segment(job->pieces + first, job->strips + first, &job->segments[i], count);
        length += job->lengths[i];
        dv_keep_going(run, 50 * (double)count);
    }
    for (size_t i = 0; i < job->kind_count; i++)
        narrowest = dv_min(narrowest, 2 * job->kinds[i].half_width);
    double each = ceil(2.01 * length / (narrowest + job->gap)) + (double)job->segment_count;
    return each * (job->has_left + job->has_right);
}
