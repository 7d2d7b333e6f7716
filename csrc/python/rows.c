#include "python/call.h"

/* The leading axes that all operands share, with room for one of frames and one of components. */
typedef struct {
    int axes;
    npy_intp lengths[NPY_MAXDIMS + 2];
} shape;

static int leading_axes(const dv_operand *input)
{
    return PyArray_NDIM(input->array) - (input->width > 0);
}

static size_t row_length(const dv_operand *operand)
{
    return operand->width > 0 ? (size_t)operand->width : 1;
}

static size_t row_bytes(const dv_operand *output)
{
    return row_length(output) * (output->type == NPY_BOOL ? 1 : sizeof(double));
}

static npy_intp last_length(PyArrayObject *array)
{
    return PyArray_NDIM(array) > 0 ? PyArray_DIM(array, PyArray_NDIM(array) - 1) : -1;
}

int dv_input_of_either(dv_call *call, const char *name, int width, int other_width)
{
    PyArrayObject *array = dv_array(call, name);
    if (!array)
        return width;
    npy_intp length = last_length(array);
    if (width > 0 && length == 0 && PyArray_NDIM(array) == 1) { /* [] is no rows */
        array = dv_own(call, PyArray_SimpleNew(2, ((npy_intp[]){0, width}), NPY_FLOAT64));
    } else if (width > 0 && length != width && length != other_width) {
        if (width == other_width)
            dv_refuse(call, PyExc_ValueError, "%s must have shape (..., %d), got %R", name, width,
                      dv_shape_of(call, array));
        dv_refuse(call, PyExc_ValueError, "%s must have shape (..., %d) or (..., %d), got %R", name,
                  width, other_width, dv_shape_of(call, array));
    } else if (width > 0) {
        width = (int)length;
    }
    call->inputs[call->input_count++] = (dv_operand){array, name, width, 0};
    return width;
}

void dv_input(dv_call *call, const char *name, int width)
{
    dv_input_of_either(call, name, width, width);
}

void dv_frames(dv_call *call, const char *name, int width)
{
    PyArrayObject *array = dv_array(call, name);
    if (!array)
        return;
    dv_require(call, PyArray_NDIM(array) <= 2 && last_length(array) == width, "prepared rows");
    if (PyArray_TYPE(array) != NPY_FLOAT64 || !PyArray_IS_C_CONTIGUOUS(array))
        array = dv_dense_copy(call, array);
    call->frames = (dv_operand){array, name, width, 0};
}

void dv_generate(dv_call *call, double count) { call->generated = count; }

void dv_output(dv_call *call, int type, int width)
{
    call->outputs[call->output_count++] = (dv_operand){NULL, "out", width, type};
}

void dv_output_or_out(dv_call *call, int width)
{
    dv_output(call, NPY_FLOAT64, width);
    call->out = dv_next(call, "out");
}

static bool stretch(npy_intp *length, npy_intp other)
{
    if (*length == 1)
        *length = other;
    return other == 1 || other == *length;
}

static void broadcast_inputs(dv_call *call, shape *rows)
{
    rows->axes = 0;
    for (int i = 0; i < call->input_count; i++) {
        while (rows->axes < leading_axes(&call->inputs[i]))
            rows->lengths[rows->axes++] = 1;
    }
    for (int i = 0; i < call->input_count; i++) {
        const dv_operand *input = &call->inputs[i];
        int skipped = rows->axes - leading_axes(input);
        for (int axis = skipped; axis < rows->axes && !call->failed; axis++) {
            if (!stretch(&rows->lengths[axis], PyArray_DIM(input->array, axis - skipped)))
                dv_refuse(call, PyExc_ValueError,
                          "%s of shape %R does not broadcast with %s of shape %R", input->name,
                          dv_shape_of(call, input->array), call->inputs[0].name,
                          dv_shape_of(call, call->inputs[0].array));
        }
    }
}

static bool has_many_frames(const dv_call *call)
{
    return call->frames.array && PyArray_NDIM(call->frames.array) == 2;
}

static void add_frames(dv_call *call, shape *rows)
{
    npy_intp count = PyArray_DIM(call->frames.array, 0);
    if (rows->axes <= 1) {
        rows->lengths[1] = rows->axes ? rows->lengths[0] : 0;
        rows->axes++;
    } else if (rows->lengths[0] != count && rows->lengths[0] != 1) {
        dv_refuse(call, PyExc_ValueError,
                  "%s must have a first axis of %zd, one for each %s, got %R", call->inputs[0].name,
                  (Py_ssize_t)count, call->frames.name, dv_shape_of(call, call->inputs[0].array));
    }
    rows->lengths[0] = count;
}

/* Returns the number of rows, which may be more than any integer type holds. */
static double find_shape(dv_call *call, shape *rows)
{
    if (call->generated >= 0) {
        rows->axes = 1;
        rows->lengths[0] =
            call->generated < (double)NPY_MAX_INTP ? (npy_intp)call->generated : NPY_MAX_INTP;
        return call->generated;
    }
    broadcast_inputs(call, rows);
    if (has_many_frames(call))
        add_frames(call, rows);
    double count = 1;
    for (int axis = 0; axis < rows->axes; axis++)
        count *= (double)rows->lengths[axis];
    return count;
}

/* Puts the output's last axis behind the rows' shape, and returns the number of axes in all. */
static int output_axes(shape *rows, const dv_operand *output)
{
    rows->lengths[rows->axes] = output->width;
    return rows->axes + (output->width > 0);
}

static void check_out(dv_call *call, shape *rows)
{
    PyArrayObject *out = (PyArrayObject *)call->out;
    int axes = output_axes(rows, &call->outputs[0]);
    if (!PyArray_Check(call->out))
        dv_refuse(call, PyExc_TypeError, "out must be a NumPy array, got %R", Py_TYPE(call->out));
    else if (PyArray_TYPE(out) != NPY_FLOAT64 || !PyArray_ISNOTSWAPPED(out))
        dv_refuse(call, PyExc_TypeError, "out must have dtype float64, got %S", PyArray_DESCR(out));
    else if (PyArray_NDIM(out) != axes ||
             !PyArray_CompareLists(PyArray_DIMS(out), rows->lengths, axes))
        dv_refuse(call, PyExc_ValueError, "out must have shape %R, got %R",
                  dv_shape(call, axes, rows->lengths), dv_shape_of(call, out));
    else if (!PyArray_ISWRITEABLE(out))
        dv_refuse(call, PyExc_ValueError, "out must be writable, got a read-only array");
}

/* Whether writing the dense `out` row by row could change an input's row before it is read. */
static bool clobbers(PyArrayObject *out, PyArrayObject *input)
{
    uintptr_t begin = (uintptr_t)PyArray_DATA(out), low = (uintptr_t)PyArray_DATA(input);
    if (low == begin && PyArray_IS_C_CONTIGUOUS(input) && PyArray_SAMESHAPE(input, out) &&
        PyArray_ITEMSIZE(input) == PyArray_ITEMSIZE(out))
        return false;
    uintptr_t high = low + (uintptr_t)PyArray_ITEMSIZE(input);
    for (int axis = 0; axis < PyArray_NDIM(input); axis++) {
        npy_intp span = (PyArray_DIM(input, axis) - 1) * PyArray_STRIDE(input, axis);
        *(span < 0 ? &low : &high) += (uintptr_t)span;
    }
    return low < begin + (uintptr_t)PyArray_NBYTES(out) && begin < high;
}

/* Kernels write dense rows. Any other `out` is filled from a new array afterwards. */
static void make_outputs(dv_call *call, shape *rows, double count)
{
    if (call->out != Py_None)
        check_out(call, rows);
    if (call->out != Py_None && !call->failed && PyArray_ISCARRAY((PyArrayObject *)call->out)) {
        call->outputs[0].array = (PyArrayObject *)call->out;
        for (int i = 0; i < call->input_count; i++) {
            if (count > 0 && clobbers(call->outputs[0].array, call->inputs[i].array))
                call->inputs[i].array = dv_dense_copy(call, call->inputs[i].array);
        }
        return;
    }
    size_t bytes = 0;
    for (int i = 0; i < call->output_count; i++)
        bytes += row_bytes(&call->outputs[i]);
    dv_require_room(call, count * (double)bytes, "the result");
    for (int i = 0; i < call->output_count && !call->failed; i++) {
        dv_operand *output = &call->outputs[i];
        int axes = output_axes(rows, output);
        output->array = dv_own(call, PyArray_SimpleNew(axes, rows->lengths, output->type));
    }
}

static void view_broadcast(dv_view *view, const dv_operand *input, const shape *rows)
{
    PyArrayObject *array = input->array;
    int leading = leading_axes(input);
    dv_view_begin(view, PyArray_DATA(array), dv_type_of(array));
    for (int axis = 0; axis < rows->axes; axis++) {
        int own = axis - (rows->axes - leading);
        bool varies = own >= 0 && PyArray_DIM(array, own) != 1;
        dv_view_add_axis(view, (size_t)rows->lengths[axis],
                         varies ? PyArray_STRIDE(array, own) : 0);
    }
    if (input->width > 0)
        dv_view_add_axis(view, (size_t)input->width, PyArray_STRIDE(array, leading));
}

static void describe(dv_map *map, const dv_call *call, const shape *rows)
{
    const dv_operand *first = &call->outputs[0];
    map->frames = has_many_frames(call) ? (size_t)rows->lengths[0] : 1;
    map->rows = (size_t)PyArray_SIZE(first->array) / row_length(first) / map->frames;
    map->frame_data = call->frames.array ? PyArray_DATA(call->frames.array) : NULL;
    map->frame_size = call->frames.array ? row_length(&call->frames) * sizeof(double) : 0;
    map->input_count = call->input_count;
    map->output_count = call->output_count;
    for (int i = 0; i < call->input_count; i++) {
        view_broadcast(&map->inputs[i].view, &call->inputs[i], rows);
        map->inputs[i].width = row_length(&call->inputs[i]);
    }
    for (int i = 0; i < call->output_count; i++) {
        map->outputs[i].data = PyArray_DATA(call->outputs[i].array);
        map->outputs[i].size = row_bytes(&call->outputs[i]);
    }
}

static PyObject *array_or_scalar(PyArrayObject *array)
{
    return PyArray_Return((PyArrayObject *)Py_NewRef((PyObject *)array));
}

static PyObject *collect(dv_call *call)
{
    PyArrayObject *first = call->outputs[0].array;
    if (call->out != Py_None) {
        if (call->out != (PyObject *)first &&
            PyArray_CopyInto((PyArrayObject *)call->out, first) < 0)
            call->failed = true;
        return call->out;
    }
    if (call->output_count == 1)
        return dv_own(call, array_or_scalar(first));
    PyObject *results = dv_own(call, PyTuple_New(call->output_count));
    for (int i = 0; i < call->output_count && !call->failed; i++) {
        PyObject *result = array_or_scalar(call->outputs[i].array);
        call->failed = !result || PyTuple_SetItem(results, i, result) < 0;
    }
    return results;
}

PyObject *dv_map_rows(dv_call *call, dv_row_kernel *kernel, const void *params, double cost)
{
    if (call->failed)
        return dv_end(call, NULL);
    shape rows;
    double count = find_shape(call, &rows);
    make_outputs(call, &rows, count);
    if (count > 0 && !call->failed) {
        dv_map map;
        map.kernel = kernel;
        map.params = params;
        describe(&map, call, &rows);
        dv_start_work(call, count * cost);
        dv_run_map(&call->run, &map, cost);
        dv_end_work(call);
    }
    return dv_end(call, call->failed ? NULL : collect(call));
}
