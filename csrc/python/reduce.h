/* The ending of a binding that reduces an array along axes. */
#pragma once

#include "python/call.h"

#include "algorithms/columns.h"

typedef struct {
    dv_reduction job;
    const dv_column_statistic *column_wise; /* NULL, unless the statistic has that form too */
    PyArrayObject *values;
    bool reduced[NPY_MAXDIMS]; /* for each of their axes */
    const char *name;
    dv_type type; /* of the values */
    int axes;     /* of the result */
    npy_intp shape[NPY_MAXDIMS];
} dv_table;

/* Reads `axis` (None, an integer or a tuple of them) and cuts `values`, the argument before it,
 * into series. */
void dv_read_axis(dv_call *call, dv_table *table, PyArrayObject *values);

/* For a statistic with several results: puts their axes in front of the result's. */
void dv_stack_results(dv_call *call, dv_table *table, int axes, const npy_intp *lengths);

/* Fails if there are series and they are empty. Where that is let pass, their results are 0. */
void dv_require_values(dv_call *call, const dv_table *table);

/* Ends the call with results of the 8-byte NumPy `type`. `cost` is rough nanoseconds a value. */
PyObject *dv_reduce(dv_call *call, dv_table *table, dv_statistic *statistic, const void *params,
                    int type, double cost);
