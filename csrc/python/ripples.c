#include "python/call.h"

#include "kernels/ripples.h"

/* Reads the three buffers. */
static dv_ripple_grid read_grid(dv_call *call)
{
    size_t shapes[3][2];
    double *buffers[3];
    for (size_t i = 0; i < 3; i++) {
        buffers[i] = dv_writable_table(call, "heights", shapes[i]);
        bool fits = shapes[i][0] > 2 && shapes[i][1] > 2;
        dv_require_shape(call, fits && !memcmp(shapes[i], shapes[0], sizeof shapes[0]),
                         "a grid with a rim, like the others");
    }
    return (dv_ripple_grid){buffers[0], buffers[1], buffers[2], shapes[0][1] - 2, shapes[0][0] - 2};
}

typedef struct {
    dv_ripple_grid grid;
    dv_wave wave;
} tick;

static void tick_rows(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const tick *job = context;
    dv_kernels->ripples_tick(&job->grid, &job->wave, begin, end);
}

DV_BINDING(ripples_tick)
{
    tick job = {.grid = read_grid(call)};
    double shares[4], row_cost = 0.4 * (double)job.grid.columns;
    dv_numbers(call, "wave", shares, DV_FOUR, "4 numbers");
    job.wave = (dv_wave){shares[0], shares[1], shares[2], shares[3]};
    if (dv_start_work(call, row_cost * (double)job.grid.rows)) {
        dv_parallel_for(&call->run, tick_rows, &job, job.grid.rows, row_cost);
        dv_end_work(call);
    }
    return dv_end(call, Py_None);
}

/* Takes the buffers, and rows of dv_splash. */
DV_BINDING(ripples_splash)
{
    dv_ripple_grid grid = read_grid(call);
    size_t count;
    const dv_splash *splashes =
        (const dv_splash *)dv_lookup_table(call, "splashes", DV_SPLASH_WIDTH, &count);
    double cells = (double)grid.rows * (double)grid.columns;
    if (dv_start_work(call, (double)count * cells)) {
        for (size_t i = 0; i < count && dv_keep_going(&call->run, cells); i++)
            dv_kernels->ripples_splash(&grid, &splashes[i]);
        dv_end_work(call);
    }
    return dv_end(call, Py_None);
}

PyMethodDef dv_ripples_methods[] = {
    DV_METHOD(ripples_tick),
    DV_METHOD(ripples_splash),
    {0},
};
