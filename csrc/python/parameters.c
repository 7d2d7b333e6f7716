#include "python/call.h"

#include "kernels/single.h"
#include "simd/hash.h"

bool dv_flag(dv_call *call, const char *name)
{
    PyObject *value = dv_next(call, name);
    if (!PyLong_Check(value) && !PyArray_IsScalar(value, Bool) && !PyArray_IsScalar(value, Integer))
        dv_refuse_last(call, PyExc_TypeError, "True or False");
    int truth = call->failed ? 0 : PyObject_IsTrue(value);
    call->failed |= truth < 0;
    return truth > 0;
}

bool dv_read_plain(double *out, PyObject *item)
{
    int overflow = 0;
    if (PyFloat_CheckExact(item))
        *out = PyFloat_AsDouble(item);
    else if (PyLong_CheckExact(item))
        *out = (double)PyLong_AsLongLongAndOverflow(item, &overflow);
    else
        return false;
    return !overflow;
}

int dv_read_quickly(double out[4], PyObject *value)
{
    if (!PyTuple_CheckExact(value))
        return dv_read_plain(out, value) ? 0 : -1;
    Py_ssize_t length = PyTuple_Size(value);
    for (Py_ssize_t i = 0; i < length; i++) {
        if (i == 4 || !dv_read_plain(out + i, PyTuple_GetItem(value, i)))
            return -1;
    }
    return length > 0 ? (int)length : -1;
}

static int read_array(dv_call *call, double out[4], unsigned lengths, const char *expected)
{
    if (call->value == Py_None || PyUnicode_Check(call->value))
        dv_refuse_last(call, PyExc_TypeError, expected);
    PyArrayObject *array = dv_as_array(call, call->value, false);
    if (!array)
        return 0;
    npy_intp size = PyArray_SIZE(array), length = PyArray_NDIM(array) == 0 ? 0 : size;
    if (PyArray_NDIM(array) > 1 || size < 1 || size > 4 || !(lengths >> length & 1)) {
        dv_refuse(call, PyExc_ValueError, "%s must be %s, got shape %R", call->name, expected,
                  dv_shape_of(call, array));
        return 0;
    }
    dv_view view;
    dv_view_of(&view, array);
    dv_view_copy(out, &view, 0, (size_t)size);
    return (int)length;
}

int dv_numbers(dv_call *call, const char *name, double out[4], unsigned lengths,
               const char *expected)
{
    out[0] = out[1] = out[2] = out[3] = 0;
    int length = dv_read_quickly(out, dv_next(call, name));
    if (length < 0 && !call->failed)
        length = read_array(call, out, lengths, expected);
    if (call->failed)
        return 0;
    dv_require_shape(call, lengths >> length & 1, expected);
    dv_require(call, isfinite(out[0]) && isfinite(out[1]) && isfinite(out[2]) && isfinite(out[3]),
               "finite");
    return call->failed ? 0 : length;
}

double dv_number(dv_call *call, const char *name)
{
    double numbers[4];
    dv_numbers(call, name, numbers, DV_BARE, "a number");
    return numbers[0];
}

double dv_positive(dv_call *call, const char *name)
{
    double number = dv_number(call, name);
    dv_require(call, number > 0, "positive");
    return number;
}

dv_vec3 dv_vector(dv_call *call, const char *name)
{
    double numbers[4];
    dv_numbers(call, name, numbers, DV_THREE, "3 numbers (x, y, z)");
    return (dv_vec3){numbers[0], numbers[1], numbers[2]};
}

dv_vec3 dv_direction(dv_call *call, const char *name)
{
    dv_vec3 unit = dv_vec3_unit(dv_vector(call, name));
    dv_require(call, dv_vec3_is_finite(unit), "a vector other than zero");
    return unit;
}

dv_quat dv_quaternion(dv_call *call, const char *name)
{
    if (dv_skip_none(call))
        return (dv_quat){0, 0, 0, 1};
    double n[4];
    int length = dv_numbers(call, name, n, DV_THREE | DV_FOUR,
                            "3 numbers (pitch, yaw, roll) or 4 (a quaternion's x, y, z, w)");
    dv_quat q = length == 3 ? dv_quat_from_rotator((dv_vec3){n[0], n[1], n[2]})
                            : dv_quat_unit((dv_quat){n[0], n[1], n[2], n[3]});
    dv_require(call, !isnan(q.w), "a quaternion other than zero");
    return q;
}

dv_axes dv_rotation(dv_call *call, const char *name)
{
    if (dv_skip_none(call))
        return (dv_axes){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    return dv_quat_axes(dv_quaternion(call, name));
}

int dv_choice(dv_call *call, const char *name, const char *const *choices)
{
    PyObject *value = dv_next(call, name);
    if (call->failed)
        return 0;
    bool is_text = PyUnicode_Check(value);
    for (int i = 0; is_text && choices[i]; i++) {
        if (PyUnicode_CompareWithASCIIString(value, choices[i]) == 0)
            return i;
    }
    char expected[256] = "";
    for (int i = 0; choices[i]; i++) {
        size_t used = strlen(expected);
        const char *joint = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
        PyOS_snprintf(expected + used, sizeof expected - used, "%s'%s'", joint, choices[i]);
    }
    if (!is_text)
        dv_refuse_last(call, PyExc_TypeError, expected);
    dv_require(call, false, expected);
    return 0;
}

static size_t read_count(dv_call *call, PyObject *item, const char *expected)
{
    PyObject *index = PyBool_Check(item) || call->failed ? NULL : PyNumber_Index(item);
    if (!index) {
        if (!call->failed && PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_TypeError))
            call->failed = true;
        else if (!call->failed)
            PyErr_Clear();
        dv_refuse_last(call, PyExc_TypeError, expected);
        return 0;
    }
    Py_ssize_t count = PyNumber_AsSsize_t(index, NULL); /* which saturates */
    Py_DecRef(index);
    dv_require(call, count >= 0, "zero or more");
    return call->failed ? 0 : (size_t)count;
}

size_t dv_count(dv_call *call, const char *name)
{
    return read_count(call, dv_next(call, name), "an integer");
}

uint64_t dv_bits(dv_call *call, const char *name)
{
    PyObject *number = dv_next(call, name);
    uint64_t bits = call->failed ? 0 : PyLong_AsUnsignedLongLongMask(number);
    call->failed = PyErr_Occurred() != NULL;
    return bits;
}

uint64_t dv_key(dv_call *call)
{
    uint64_t key = 0;
    while (call->args_left > 0 && !call->failed)
        key = dv_hash(key, dv_bits(call, "key"));
    return key;
}

int dv_counts(dv_call *call, const char *name, size_t *out, int least, int most)
{
    char expected[40];
    PyOS_snprintf(expected, sizeof expected, least == most ? "%d integers" : "%d or %d integers",
                  least, most);
    PyObject *value = dv_next(call, name);
    Py_ssize_t length = call->failed || !PySequence_Check(value) || PyBytes_Check(value)
                            ? -1
                            : PySequence_Size(value);
    if (length < 0 && !call->failed) {
        PyErr_Clear();
        dv_refuse_last(call, PyExc_TypeError, expected);
    }
    dv_require_shape(call, least <= length && length <= most, expected);
    PyObject *items = call->failed ? NULL : dv_own(call, PySequence_Tuple(value));
    if (items)
        dv_require_shape(call, PyTuple_Size(items) == length, expected);
    for (Py_ssize_t i = 0; i < length && !call->failed; i++)
        out[i] = read_count(call, PyTuple_GetItem(items, i), expected);
    return call->failed ? 0 : (int)length;
}
