#include "algorithms/pyramid.h"

/* With s = 1 / side, a level has fewer than (columns s + 1)(rows s + 1) blocks, and that is at most
 * columns rows s^2 + 3 (columns + rows) s. Its start is the sum of this over all coarser sides. */
dv_pyramid dv_plan_pyramid(dv_heightfield field)
{
    size_t columns = field.x.samples - 1, rows = field.y.samples - 1, top = 2;
    while (top < columns || top < rows)
        top *= 2;
    return (dv_pyramid){.field = field,
                        .top = top,
                        .area = (double)(dv_ceil_div(columns * rows, 3)),
                        .rim = 3 * (double)(columns + rows)};
}

typedef struct {
    dv_height_range *ranges;
    size_t columns, rows;
} pyramid_level;

static pyramid_level level_of(dv_height_range *ranges, const dv_pyramid *pyramid, size_t side)
{
    return (pyramid_level){ranges + dv_level_start(pyramid, side),
                           dv_ceil_div(pyramid->field.x.samples - 1, side),
                           dv_ceil_div(pyramid->field.y.samples - 1, side)};
}

typedef struct {
    const dv_heightfield *field;
    pyramid_level level, below;
} level_job;

/* A bound of b's that is NaN changes nothing. */
DV_INLINE dv_height_range joined(dv_height_range a, dv_height_range b)
{
    return (dv_height_range){b.low < a.low ? b.low : a.low, b.high > a.high ? b.high : a.high};
}

/* Widened by what rays allow for rounding. A sample that is not finite belongs to no cell. */
DV_INLINE dv_height_range range_of_column(const double *const lines[3], size_t column)
{
    dv_height_range range = {INFINITY, -INFINITY};
    for (size_t k = 0; k < 3; k++) {
        double height = lines[k][column];
        double room = fabs(height) * (4 * DV_RAY_ROUNDING) + (height - height);
        range = joined(range, (dv_height_range){height - room, height + room});
    }
    return range;
}

/* Rows of the finest level, whose blocks have three samples each way and share the outer ones. */
static void measure_samples(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const level_job *job = context;
    const dv_heightfield *field = job->field;
    size_t columns = job->level.columns, width = field->x.samples;
    for (size_t row = begin; row < end; row++) {
        const double *lines[3];
        for (size_t k = 0; k < 3; k++)
            lines[k] = field->heights + dv_min_size(2 * row + k, field->y.samples - 1) * width;
        dv_height_range left = range_of_column(lines, 0), *out = job->level.ranges + row * columns;
        for (size_t i = 0; i < columns; i++) {
            dv_height_range right = range_of_column(lines, dv_min_size(2 * i + 2, width - 1));
            out[i] = joined(joined(left, range_of_column(lines, 2 * i + 1)), right);
            left = right;
        }
    }
}

/* Rows of a coarser level, from the one below. */
static void join_blocks(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const level_job *job = context;
    pyramid_level level = job->level, below = job->below;
    for (size_t row = begin; row < end; row++) {
        const dv_height_range *first = below.ranges + 2 * row * below.columns;
        const dv_height_range *second = 2 * row + 1 < below.rows ? first + below.columns : first;
        dv_height_range *out = level.ranges + row * level.columns;
        for (size_t i = 0; i < level.columns; i++) {
            size_t left = 2 * i, right = dv_min_size(left + 1, below.columns - 1);
            out[i] = joined(joined(first[left], first[right]), joined(second[left], second[right]));
        }
    }
}

static double widest_range(dv_run *run, pyramid_level level)
{
    double widest = 0;
    for (size_t i = 0; i < level.columns * level.rows && dv_loop_goes_on(run, i, 1); i++) {
        double width = level.ranges[i].high - level.ranges[i].low;
        widest = width > widest ? width : widest;
    }
    return widest < DBL_MAX ? widest : DBL_MAX;
}

double dv_build_pyramid(dv_run *run, dv_height_range *ranges, const dv_pyramid *pyramid)
{
    pyramid_level finest = level_of(ranges, pyramid, 2);
    level_job job = {.field = &pyramid->field, .level = finest};
    dv_parallel_for(run, measure_samples, &job, finest.rows, 8 * (double)finest.columns);
    for (size_t side = 4; side <= pyramid->top; side *= 2) {
        job.below = job.level;
        job.level = level_of(ranges, pyramid, side);
        dv_parallel_for(run, join_blocks, &job, job.level.rows, 2 * (double)job.level.columns);
    }
    return widest_range(run, finest);
}
