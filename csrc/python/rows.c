#include "python/call.h"

/* The leading axes that all operands share, with room for one of frames and two of a row's. */
typedef struct {
    int axes;
    npy_intp lengths[NPY_MAXDIMS + 3];
} shape;

static int leading_axes(const dv_operand *input)
{
    return PyArray_NDIM(input->array) - (input->width > 0);
}

static size_t row_length(const dv_operand *operand)
{
    return (size_t)((operand->height > 0 ? operand->height : 1) *
                    (operand->width > 0 ? operand->width : 1));
}

static size_t row_bytes(const dv_operand *output)
{
    return row_length(output) * dv_item_size(output->type);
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
    call->inputs[call->input_count++] = (dv_operand){.array = array, .name = name, .width = width};
    return width;
}

void dv_input(dv_call *call, const char *name, int width)
{
    double row[4];
    if (call->failed || call->args_left == 0 || dv_read_quickly(row, *call->args) != width) {
        dv_input_of_either(call, name, width, width);
        return;
    }
    dv_next(call, name);
    PyArrayObject *array =
        dv_own(call, PyArray_SimpleNew(width > 0, &(npy_intp){width}, NPY_FLOAT64));
    if (array)
        memcpy(PyArray_DATA(array), row, (size_t)PyArray_NBYTES(array));
    call->inputs[call->input_count++] = (dv_operand){.array = array, .name = name, .width = width};
}

void dv_frames(dv_call *call, const char *name, int width)
{
    PyArrayObject *array = dv_array(call, name);
    if (!array)
        return;
    dv_require(call, PyArray_NDIM(array) <= 2 && last_length(array) == width, "prepared rows");
    if (PyArray_TYPE(array) != NPY_FLOAT64 || !PyArray_IS_C_CONTIGUOUS(array))
        array = dv_dense_copy(call, array);
    call->frames = (dv_operand){.array = array, .name = name, .width = width};
}

void dv_generate(dv_call *call, double count) { call->generated = count; }

void dv_output(dv_call *call, int type, int width)
{
    call->outputs[call->output_count++] = (dv_operand){.name = "out", .width = width, .type = type};
}

void dv_output_or_out(dv_call *call, int type, int width)
{
    dv_output(call, type, width);
    call->out = dv_next(call, "out");
}

void dv_output_block_or_out(dv_call *call, int type, int height, int width)
{
    dv_output_or_out(call, type, width);
    call->outputs[0].height = height;
}

void dv_output_verdicts(dv_call *call, const char *expected)
{
    dv_output(call, NPY_BOOL, 0);
    call->verdict = dv_flag(call, "strict") ? expected : NULL;
}

static bool stretch(npy_intp *length, npy_intp other)
{
    if (*length == 1)
        *length = other;
    return other == 1 || other == *length;
}

static void broadcast_inputs(dv_call *call, shape *rows)
{
    const dv_operand *owners[NPY_MAXDIMS]; /* of each axis's length */
    rows->axes = 0;
    for (int i = 0; i < call->input_count; i++) {
        while (rows->axes < leading_axes(&call->inputs[i]))
            rows->lengths[rows->axes++] = 1;
    }
    for (int i = 0; i < call->input_count; i++) {
        const dv_operand *input = &call->inputs[i];
        int skipped = rows->axes - leading_axes(input);
        for (int axis = skipped; axis < rows->axes && !call->failed; axis++) {
            if (rows->lengths[axis] == 1)
                owners[axis] = input;
            if (!stretch(&rows->lengths[axis], PyArray_DIM(input->array, axis - skipped)))
                dv_refuse(call, PyExc_ValueError,
                          "%s of shape %R does not broadcast with %s of shape %R", input->name,
                          dv_shape_of(call, input->array), owners[axis]->name,
                          dv_shape_of(call, owners[axis]->array));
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

/* Puts the output's own axes behind the rows' shape, and returns the number of axes in all. */
static int output_axes(shape *rows, const dv_operand *output)
{
    int axes = rows->axes;
    if (output->height > 0)
        rows->lengths[axes++] = output->height;
    if (output->width > 0)
        rows->lengths[axes++] = output->width;
    return axes;
}

void dv_require_out(dv_call *call, PyObject *object, int type, int axes, const npy_intp *lengths)
{
    PyArrayObject *out = (PyArrayObject *)object;
    if (!PyArray_Check(object))
        dv_refuse(call, PyExc_TypeError, "out must be a NumPy array, got %R", Py_TYPE(object));
    else if (!PyArray_EquivTypenums(PyArray_TYPE(out), type) || !PyArray_ISNOTSWAPPED(out))
        dv_refuse(call, PyExc_TypeError, "out must have dtype %S, got %S",
                  dv_own(call, PyArray_DescrFromType(type)), PyArray_DESCR(out));
    else if (PyArray_NDIM(out) != axes || !PyArray_CompareLists(PyArray_DIMS(out), lengths, axes))
        dv_refuse(call, PyExc_ValueError, "out must have shape %R, got %R",
                  dv_shape(call, axes, lengths), dv_shape_of(call, out));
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
        if (span < 0)
            low -= (uintptr_t)-span;
        else
            high += (uintptr_t)span;
    }
    return low < begin + (uintptr_t)PyArray_NBYTES(out) && begin < high;
}

/* Kernels write dense rows. Any other `out` is filled from a new array afterwards, and so is that
 * of a call whose rows may yet be refused. */
static void make_outputs(dv_call *call, shape *rows, double count)
{
    if (call->out != Py_None)
        dv_require_out(call, call->out, call->outputs[0].type, output_axes(rows, &call->outputs[0]),
                       rows->lengths);
    if (call->out != Py_None && !call->failed && !call->verdict &&
        PyArray_ISCARRAY((PyArrayObject *)call->out)) {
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

static void describe_input(dv_map_input *out, const dv_operand *input, const shape *rows)
{
    PyArrayObject *array = input->array;
    int leading = leading_axes(input);
    out->width = row_length(input);
    out->shared = true;
    dv_view_begin(&out->view, PyArray_DATA(array), dv_type_of(array));
    for (int axis = 0; axis < rows->axes; axis++) {
        int own = axis - (rows->axes - leading);
        npy_intp stride = own >= 0 && PyArray_DIM(array, own) != 1 ? PyArray_STRIDE(array, own) : 0;
        dv_view_add_axis(&out->view, (size_t)rows->lengths[axis], stride);
        out->shared &= stride == 0;
    }
    if (input->width > 0)
        dv_view_add_axis(&out->view, (size_t)input->width, PyArray_STRIDE(array, leading));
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
    for (int i = 0; i < call->input_count; i++)
        describe_input(&map->inputs[i], &call->inputs[i], rows);
    for (int i = 0; i < call->output_count; i++) {
        map->outputs[i].data = PyArray_DATA(call->outputs[i].array);
        map->outputs[i].size = row_bytes(&call->outputs[i]);
    }
}

/* Names the row, and what each input has there. */
static void refuse_row(dv_call *call, const dv_map *map, const shape *rows, size_t row)
{
    char place[24 * NPY_MAXDIMS] = "", *end = place;
    for (int axis = 0; axis < rows->axes; axis++) {
        size_t index = row;
        for (int inner = rows->axes - 1; inner > axis; inner--)
            index /= (size_t)rows->lengths[inner];
        end += sprintf(end, "%s%llu%s", axis == 0 ? "[" : ", ",
                       (unsigned long long)(index % (size_t)rows->lengths[axis]),
                       axis == rows->axes - 1 ? "]" : "");
    }
    PyObject *message = dv_own(call, PyUnicode_FromString(""));
    for (int i = 0; i < call->input_count && !call->failed; i++) {
        npy_intp width = (npy_intp)map->inputs[i].width;
        PyArrayObject *values = dv_own(call, PyArray_SimpleNew(1, &width, NPY_FLOAT64));
        if (values)
            dv_view_copy(PyArray_DATA(values), &map->inputs[i].view, row * (size_t)width,
                         (size_t)width);
        PyObject *list = values ? dv_own(call, PyArray_ToList(values)) : NULL;
        if (list)
            message = dv_own(call, PyUnicode_FromFormat("%U%s%s%s = %R", message, i ? " and " : "",
                                                        call->inputs[i].name, place, list));
    }
    dv_refuse(call, dv_parameter_error, "%s, got %U", call->verdict, message);
}

/* Takes the verdicts off the outputs, and fails at the first row that they reject. */
static void check_verdicts(dv_call *call, const dv_map *map, const shape *rows)
{
    PyArrayObject *verdicts = call->outputs[--call->output_count].array;
    const char *first = PyArray_DATA(verdicts);
    const char *rejected = memchr(first, 0, (size_t)PyArray_SIZE(verdicts));
    if (rejected)
        refuse_row(call, map, rows, (size_t)(rejected - first));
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
    dv_map map;
    if (count > 0 && !call->failed) {
        map.kernel = kernel;
        map.params = params;
        describe(&map, call, &rows);
        dv_start_work(call, count * cost);
        dv_run_map(&call->run, &map, cost);
        dv_end_work(call);
    }
    if (call->verdict && !call->failed)
        check_verdicts(call, &map, &rows);
    return dv_end(call, call->failed ? NULL : collect(call));
}

PyObject *dv_map_plain(dv_call *call, dv_row_kernel *kernel, const dv_signature *signature)
{
    for (size_t i = 0; i < DV_MAX_OPERANDS && signature->in[i].name; i++)
        dv_input(call, signature->in[i].name, signature->in[i].width);
    return dv_map_to_doubles(call, signature->out, kernel, NULL, signature->cost);
}
