#include "python/reduce.h"

#include "algorithms/select.h"
#include "algorithms/stats.h"

/* Reads the values and `axis`, for a statistic that needs at least one value. */
static void read_table(dv_call *call, dv_table *table, const char *name)
{
    dv_read_axis(call, table, dv_array(call, name));
    dv_require_values(call, table);
}

static bool holds_integers(const dv_table *table)
{
    return table->type != DV_FLOAT64 && table->type != DV_FLOAT32;
}

static PyObject *reduce_integers(dv_call *call, dv_table *table, dv_statistic *statistic, int type)
{
    if (table->type != DV_INT32)
        table->job.view.type = DV_BITS64;
    return dv_reduce(call, table, statistic, &table->type, type, 3 * DV_SUM_COST);
}

static PyObject *reduce_floats(dv_call *call, dv_table *table, dv_statistic *statistic,
                               const dv_column_statistic *column_wise)
{
    table->column_wise = column_wise;
    return dv_reduce(call, table, statistic, NULL, NPY_FLOAT64, DV_SUM_COST);
}

DV_BINDING(stats_sum)
{
    dv_table table;
    dv_read_axis(call, &table, dv_as_array(call, dv_next(call, "values"), true));
    call->no_result = (dv_refusal){
        PyExc_OverflowError,
        "the sum of values does not fit a 64-bit integer; as floats it would be rounded"};
    if (holds_integers(&table))
        return reduce_integers(call, &table, dv_integer_sum,
                               table.type == DV_UINT64 ? NPY_UINT64 : NPY_INT64);
    return reduce_floats(call, &table, dv_sum, &dv_column_sum);
}

DV_BINDING(stats_mean)
{
    dv_table table;
    read_table(call, &table, "values");
    if (holds_integers(&table))
        return reduce_integers(call, &table, dv_integer_mean, NPY_FLOAT64);
    return reduce_floats(call, &table, dv_mean, &dv_column_mean);
}

DV_BINDING(stats_std)
{
    dv_table table;
    read_table(call, &table, "values");
    return reduce_floats(call, &table, dv_std, &dv_column_std);
}

DV_BINDING(stats_rms)
{
    dv_table table;
    read_table(call, &table, "values");
    return reduce_floats(call, &table, dv_rms, &dv_column_rms);
}

/* The angles and the strengths, stacked. */
DV_BINDING(stats_circular_mean)
{
    dv_table table;
    read_table(call, &table, "degrees");
    dv_stack_results(call, &table, 1, (npy_intp[]){2});
    return dv_reduce(call, &table, dv_circular_mean, NULL, NPY_FLOAT64, DV_CIRCULAR_COST);
}

/* `ranks` is working space, or NULL for a single percent. */
static PyObject *reduce_percentiles(dv_call *call, dv_table *table, const double *percents,
                                    size_t count, PyArrayObject *ranks)
{
    size_t pair[2];
    dv_percentile_plan plan = {percents, count, ranks ? PyArray_DATA(ranks) : pair, 0, 0};
    for (size_t i = 0; i < count; i++)
        dv_require(call, !isnan(percents[i]), "free of NaN");
    if (!call->failed && table->job.length > 0 && table->job.count > 0) {
        dv_plan_percentiles(&plan, table->job.length);
        call->failed = ranks && PyArray_Sort(ranks, 0, NPY_QUICKSORT) < 0;
    }
    dv_require_room(call, plan.space, "the working space");
    table->column_wise = &dv_column_percentiles;
    return dv_reduce(call, table, dv_percentiles, &plan, NPY_FLOAT64, plan.cost);
}

DV_BINDING(stats_percentile)
{
    dv_table table;
    read_table(call, &table, "values");
    PyObject *percent = dv_next(call, "percent");
    double single;
    if (dv_read_plain(&single, percent))
        return reduce_percentiles(call, &table, &single, 1, NULL);

    PyArrayObject *percents = dv_dense_copy(call, dv_as_array(call, percent, false));
    npy_intp count = percents ? PyArray_SIZE(percents) : 0, rank_count = 2 * count;
    PyArrayObject *ranks =
        percents ? dv_own(call, PyArray_SimpleNew(1, &rank_count, NPY_UINTP)) : NULL;
    if (!ranks)
        return dv_end(call, NULL);
    dv_stack_results(call, &table, PyArray_NDIM(percents), PyArray_DIMS(percents));
    return reduce_percentiles(call, &table, PyArray_DATA(percents), (size_t)count, ranks);
}

static dv_refusal no_usable_weight(void)
{
    return (dv_refusal){dv_parameter_error, "weights must have a positive, finite entry, got none"};
}

/* All of an array as one series, read through `view`. */
static dv_series whole_series(dv_view *view, PyArrayObject *array)
{
    dv_view_of(view, array);
    return (dv_series){view, 0, (size_t)PyArray_SIZE(array), 0};
}

DV_BINDING(stats_weighted_mean)
{
    dv_table table;
    read_table(call, &table, "values");
    PyArrayObject *array = dv_array(call, "weights");
    if (!array)
        return dv_end(call, NULL);
    if (PyArray_NDIM(array) != 1 || (size_t)PyArray_SIZE(array) != table.job.length)
        dv_refuse(call, PyExc_ValueError,
                  "weights must have shape (%zu,), one a value along the axis, got %R",
                  table.job.length, dv_shape_of(call, array));
    dv_view view;
    dv_series weights = whole_series(&view, array);
    call->no_result = no_usable_weight();
    return dv_reduce(call, &table, dv_weighted_mean, &weights, NPY_FLOAT64, 2 * DV_SUM_COST);
}

/* Reads the one input of a normalising call. It is measured as a whole, and then mapped. */
static dv_series read_whole(dv_call *call, dv_view *view, const char *name)
{
    dv_input(call, name, 0);
    if (call->failed)
        return (dv_series){0};
    dv_series series = whole_series(view, call->inputs[0].array);
    if (series.count == 0)
        dv_refuse(call, dv_parameter_error, "%s must have at least one entry, got none", name);
    return series;
}

/* Reads `out`, and refuses a result that is too large before the measuring starts. */
static bool start_measuring(dv_call *call, dv_series series)
{
    dv_output_or_out(call, NPY_FLOAT64, 0);
    if (call->out == Py_None)
        dv_require_room(call, (double)series.count * sizeof(double), "the result");
    return dv_start_work(call, (double)series.count * DV_SUM_COST);
}

DV_BINDING(stats_normalize)
{
    dv_view view;
    dv_series values = read_whole(call, &view, "values");
    double minimum = dv_number(call, "minimum"), maximum = dv_number(call, "maximum");
    dv_remap remap = {0};
    if (start_measuring(call, values)) {
        remap = dv_plan_remap(&call->run, values, minimum, maximum);
        dv_end_work(call);
    }
    return dv_map_rows(call, dv_kernels->stats_remap, &remap, 0.5);
}

DV_BINDING(stats_normalize_weights)
{
    dv_view view;
    dv_series weights = read_whole(call, &view, "weights");
    dv_shares shares = {0};
    call->no_result = no_usable_weight();
    if (start_measuring(call, weights)) {
        shares = dv_plan_shares(&call->run, weights);
        dv_end_work(call);
    }
    return dv_map_rows(call, dv_kernels->stats_shares, &shares, 0.5);
}

PyMethodDef dv_stats_methods[] = {
    DV_METHOD(stats_sum),
    DV_METHOD(stats_mean),
    DV_METHOD(stats_std),
    DV_METHOD(stats_rms),
    DV_METHOD(stats_circular_mean),
    DV_METHOD(stats_percentile),
    DV_METHOD(stats_weighted_mean),
    DV_METHOD(stats_normalize),
    DV_METHOD(stats_normalize_weights),
    {0},
};
