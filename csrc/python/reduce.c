#include "python/reduce.h"

static void mark_axis(dv_call *call, bool *reduced, PyObject *item, int axes)
{
    PyArrayObject *array = PyArray_Check(item) ? (PyArrayObject *)item : NULL;
    if (PyBool_Check(item) || !PyIndex_Check(item) ||
        (array && (PyArray_NDIM(array) > 0 || !PyArray_ISINTEGER(array)))) {
        dv_refuse(call, PyExc_TypeError,
                  "axis must be None, an integer or a tuple of them, got %.80R", call->value);
        return;
    }
    Py_ssize_t axis = PyNumber_AsSsize_t(item, NULL);
    if (axis == -1 && PyErr_Occurred()) {
        call->failed = true;
    } else if (axis < -axes || axis >= axes) {
        dv_refuse(call, PyExc_ValueError, "axis must exist in %d-dimensional input, got %.80R",
                  axes, call->value);
    } else {
        axis += axis < 0 ? axes : 0;
        dv_require(call, !reduced[axis], "free of repeats");
        reduced[axis] = true;
    }
}

static void add_axes(dv_view *view, const dv_table *table, bool reduced)
{
    PyArrayObject *values = table->values;
    for (int i = 0; i < PyArray_NDIM(values); i++) {
        if (table->reduced[i] == reduced)
            dv_view_add_axis(view, (size_t)PyArray_DIM(values, i), PyArray_STRIDE(values, i));
    }
}

/* Views the values with the reduced axes last, so that each series is a stretch; or first. */
static void arrange(dv_view *view, const dv_table *table, bool reduced_last)
{
    dv_view_begin(view, PyArray_DATA(table->values), dv_type_of(table->values));
    add_axes(view, table, !reduced_last);
    add_axes(view, table, reduced_last);
}

void dv_read_axis(dv_call *call, dv_table *table, PyArrayObject *values)
{
    dv_reduction *job = &table->job;
    job->count = job->length = 1;
    table->type = DV_FLOAT64;
    table->axes = 0;
    table->column_wise = NULL;
    table->values = values;
    table->name = call->name;
    PyObject *axis = dv_next(call, "axis");
    if (call->failed)
        return;

    int axes = PyArray_NDIM(values);
    bool *reduced = table->reduced;
    for (int i = 0; i < axes; i++)
        reduced[i] = axis == Py_None;
    if (PyTuple_Check(axis)) {
        for (Py_ssize_t i = 0; i < PyTuple_Size(axis) && !call->failed; i++)
            mark_axis(call, reduced, PyTuple_GetItem(axis, i), axes);
    } else if (axis != Py_None) {
        mark_axis(call, reduced, axis, axes);
    }

    for (int i = 0; i < axes; i++) {
        if (reduced[i]) {
            job->length *= (size_t)PyArray_DIM(values, i);
        } else {
            job->count *= (size_t)PyArray_DIM(values, i);
            table->shape[table->axes++] = PyArray_DIM(values, i);
        }
    }
    table->type = dv_type_of(values);
    arrange(&job->view, table, true);
}

void dv_stack_results(dv_call *call, dv_table *table, int axes, const npy_intp *lengths)
{
    if (table->axes + axes > NPY_MAXDIMS)
        dv_refuse(call, PyExc_ValueError, "the result would have more axes than NumPy allows");
    if (call->failed || axes == 0)
        return;
    memmove(table->shape + axes, table->shape, (size_t)table->axes * sizeof(npy_intp));
    memcpy(table->shape, lengths, (size_t)axes * sizeof(npy_intp));
    table->axes += axes;
}

void dv_require_values(dv_call *call, const dv_table *table)
{
    if (table->job.length == 0 && table->job.count > 0)
        dv_refuse(call, dv_parameter_error, "%s must have at least one entry, got none",
                  table->name);
}

static void run_table(dv_run *run, dv_table *table, double cost)
{
    if (table->column_wise && table->job.count > 1) {
        dv_view rows;
        arrange(&rows, table, false);
        dv_run_column_wise(run, &table->job, table->column_wise, &rows, cost);
    } else {
        dv_run_reduction(run, &table->job, cost);
    }
}

PyObject *dv_reduce(dv_call *call, dv_table *table, dv_statistic *statistic, const void *params,
                    int type, double cost)
{
    double size = 1;
    for (int axis = 0; axis < table->axes; axis++)
        size *= (double)table->shape[axis];
    dv_require_room(call, size * sizeof(double), "the result");
    if (call->failed)
        return dv_end(call, NULL);

    /* A single result needs no array, whose making would take longer than a short series does. */
    double single;
    PyArrayObject *array = NULL;
    if (table->axes > 0 &&
        !(array = dv_own(call, PyArray_SimpleNew(table->axes, table->shape, type))))
        return dv_end(call, NULL);

    dv_reduction *job = &table->job;
    job->statistic = statistic;
    job->params = params;
    job->out = array ? PyArray_DATA(array) : &single;
    double values = (double)job->count * (double)job->length;
    if (job->length == 0) {
        memset(job->out, 0, (size_t)size * sizeof(double));
    } else if (size > 0 && dv_start_work(call, size * DV_SERIES_COST + values * cost)) {
        run_table(&call->run, table, cost);
        dv_end_work(call);
    }
    if (array || call->failed)
        return dv_end(call, (PyObject *)array);
    PyArray_Descr *dtype = dv_own(call, PyArray_DescrFromType(type));
    return dv_end(call, dtype ? dv_own(call, PyArray_Scalar(&single, dtype, NULL)) : NULL);
}
