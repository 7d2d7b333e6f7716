/* The uniform draws come from Python, which asks a stream or NumPy for them. */
#include "python/call.h"

#include "algorithms/weighted_sampling.h"

static uint32_t read_state(dv_call *call)
{
    double state = dv_number(call, "state");
    dv_require(call, state >= 0 && state <= UINT32_MAX, "within uint32");
    return call->failed ? 0 : (uint32_t)state;
}

/* The stream's next `count` draws. */
DV_BINDING(random_frand)
{
    uint32_t state = read_state(call);
    dv_generate(call, (double)dv_count(call, "count"));
    return dv_map_to_doubles(call, 0, dv_kernels->random_frand, &state, 0.4);
}

/* The stream's state after them. */
DV_BINDING(random_advance)
{
    uint32_t state = read_state(call);
    state = dv_jump_from(state, dv_jump_of(dv_count(call, "count")));
    return dv_end(call, call->failed ? NULL : dv_own(call, PyLong_FromUnsignedLong(state)));
}

/* Takes a count, and then the integers to hash. */
DV_BINDING(random_hashed)
{
    dv_generate(call, (double)dv_count(call, "count"));
    uint64_t key = dv_key(call);
    return dv_map_to_new(call, 0, dv_kernels->random_hashed, &key, 1);
}

/* Of the weights, as far as the last usable one. */
DV_BINDING(random_running_totals)
{
    size_t count;
    const double *weights = dv_lookup_table(call, "weights", 0, &count);
    count = dv_count_to_last_usable(weights, count);
    if (count == 0)
        dv_refuse(call, dv_parameter_error, "weights must have a positive, finite entry, got none");
    npy_intp length = (npy_intp)count;
    PyArrayObject *running = dv_new_array(call, 1, &length, NPY_FLOAT64);
    if (dv_start_work(call, (double)count)) {
        dv_running_totals(PyArray_DATA(running), weights, count);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)running);
}

/* A draw is below 1, so its share of the total is below the total, and every search ends. */
DV_BINDING(random_weighted_index)
{
    dv_weighted_sampler sampler;
    size_t count;
    sampler.running = dv_lookup_table(call, "running", 0, &count);
    sampler.total = count > 0 ? sampler.running[count - 1] : 0;
    dv_require(call, sampler.total >= DV_LEAST_TOTAL && sampler.total < INFINITY, "running totals");
    dv_input(call, "draws", 0);
    size_t draws = call->failed ? 0 : (size_t)PyArray_SIZE(call->inputs[0].array);
    sampler.buckets = dv_bucket_count(count, draws);
    size_t *guide = dv_scratch(call, sampler.buckets * sizeof *guide);
    sampler.guide = guide;
    if (dv_start_work(call, 2 * sampler.buckets + (double)count)) {
        dv_fill_guide(guide, &sampler);
        dv_end_work(call);
    }
    dv_output_or_out(call, NPY_INT64, 0);
    return dv_map_rows(call, dv_kernels->random_weighted_index, &sampler,
                       2 + (double)count / sampler.buckets);
}

DV_PLAIN_BINDING(random_in_annulus, .in = {{"draws", 2}, {"inner_radius", 0}, {"outer_radius", 0}},
                 .out = 2, .cost = 3)

/* Works in place, on few enough draws to keep the GIL. */
DV_BINDING(random_keep_in_ball)
{
    size_t shape[2];
    double *draws = dv_writable_table(call, "draws", shape);
    dv_require_shape(call, shape[1] == 3, "triples");
    size_t kept = call->failed ? 0 : dv_kernels->random_keep_in_ball(draws, shape[0]);
    return dv_end(call, call->failed ? NULL : dv_own(call, PyLong_FromSize_t(kept)));
}

PyMethodDef dv_random_methods[] = {
    DV_METHOD(random_frand),          DV_METHOD(random_advance),
    DV_METHOD(random_hashed),         DV_METHOD(random_running_totals),
    DV_METHOD(random_weighted_index), DV_METHOD(random_in_annulus),
    DV_METHOD(random_keep_in_ball),   {0},
};
