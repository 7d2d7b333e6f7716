/* The Euclidean distance transform, after Meijster, Roerdink and Hesselink (2000): first the gap to
 * the nearest set sample in each column, and then along each row the lower envelope of a parabola
 * for every column.
 *
 * Lengths are in spacings along X. Where Y has the same spacing, all is then exact integers up to
 * the root. */
#include "algorithms/mask.h"
#include "runtime/dispatch.h"

enum { STRIP = 512 }; /* columns that are swept together */

typedef struct {
    double *out;
    const dv_heightfield *grid;
} transform;

/* The square of the distance, by way of this column, is (x - column)^2 + square. */
typedef struct {
    double column, square;
} parabola;

static double parabola_at(parabola p, double x)
{
    return (x - p.column) * (x - p.column) + p.square;
}

/* Whether b is nowhere lower than both a on its left and c on its right: whether it passes below a
 * no sooner than c passes below it. Multiplied out, so that nothing is divided. */
static bool is_hidden(parabola a, parabola b, parabola c)
{
    double left = b.column - a.column, right = c.column - b.column;
    return (b.square - a.square) * right - (c.square - b.square) * left >=
           left * right * (left + right);
}

/* Returns how many parabolas make up the envelope. */
static size_t find_envelope(parabola *envelope, const double *gaps, size_t columns, double aspect)
{
    size_t count = 0;
    for (size_t i = 0; i < columns; i++) {
        if (gaps[i] == INFINITY)
            continue;
        parabola next = {(double)i, (gaps[i] * aspect) * (gaps[i] * aspect)};
        while (count >= 2 && is_hidden(envelope[count - 2], envelope[count - 1], next))
            count--;
        envelope[count++] = next;
    }
    return count;
}

static void trace_envelope(double *squares, size_t columns, const parabola *envelope, size_t count)
{
    const parabola *lowest = envelope, *last = envelope + count - 1;
    for (size_t i = 0; i < columns; i++) {
        double x = (double)i;
        while (lowest < last && parabola_at(lowest[1], x) <= parabola_at(lowest[0], x))
            lowest++;
        squares[i] = parabola_at(*lowest, x);
    }
}

static void sweep_strips(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const transform *job = context;
    size_t columns = job->grid->x.samples, first = begin * STRIP;
    dv_kernels->mask_gaps(job->out + first, job->grid->heights + first, job->grid->y.samples,
                          columns, dv_min_size(end * STRIP, columns) - first);
}

/* A row without an envelope is infinite already. */
static void finish_rows(void *context, size_t begin, size_t end, dv_run *run)
{
    const transform *job = context;
    size_t columns = job->grid->x.samples;
    double spacing = job->grid->x.spacing, aspect = job->grid->y.spacing / spacing;
    parabola *envelope = (parabola *)dv_allocate_doubles(run, 2 * columns);
    for (size_t row = begin; envelope && row < end; row++) {
        double *line = job->out + row * columns;
        size_t count = find_envelope(envelope, line, columns, aspect);
        if (count > 0) {
            trace_envelope(line, columns, envelope, count);
            dv_kernels->mask_roots(line, columns, spacing);
        }
    }
    free(envelope);
}

void dv_distance_transform(dv_run *run, double *out, const dv_heightfield *grid)
{
    transform job = {out, grid};
    size_t columns = grid->x.samples, rows = grid->y.samples;
    double strip_cost = 2 * (double)rows * (double)dv_min_size(columns, STRIP);
    dv_parallel_for(run, sweep_strips, &job, dv_ceil_div(columns, STRIP), strip_cost);
    dv_parallel_for(run, finish_rows, &job, rows, 8 * (double)columns);
}
