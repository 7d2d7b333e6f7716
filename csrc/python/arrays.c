#include "python/call.h"

/* Raises the pending TypeError, ValueError or OverflowError again, with the argument's name. */
static void blame_argument(dv_call *call)
{
    PyObject *kinds[] = {PyExc_TypeError, PyExc_ValueError, PyExc_OverflowError};
    for (size_t i = 0; i < DV_LENGTH(kinds) && !call->failed; i++) {
        if (!PyErr_ExceptionMatches(kinds[i]))
            continue;
        PyObject *type, *error, *traceback;
        PyErr_Fetch(&type, &error, &traceback);
        PyErr_NormalizeException(&type, &error, &traceback);
        dv_refuse(call, kinds[i] == PyExc_TypeError ? PyExc_TypeError : PyExc_ValueError,
                  "%s must be a regular array of real numbers: %S", call->name, error);
        Py_DecRef(type), Py_DecRef(error), Py_DecRef(traceback);
    }
    call->failed = true;
}

static PyArrayObject *own_converted(dv_call *call, PyObject *array)
{
    if (!array)
        blame_argument(call);
    return dv_own(call, array);
}

static PyArrayObject *cast(dv_call *call, PyArrayObject *array, int type)
{
    dv_require_room(call, 8.0 * (double)PyArray_SIZE(array), "the converted array");
    if (call->failed)
        return NULL;
    int flags =
        NPY_ARRAY_CARRAY | NPY_ARRAY_ENSURECOPY | NPY_ARRAY_ENSUREARRAY | NPY_ARRAY_FORCECAST;
    return own_converted(call, PyArray_FromArray(array, PyArray_DescrFromType(type), flags));
}

PyArrayObject *dv_dense_copy(dv_call *call, PyArrayObject *array)
{
    return call->failed ? NULL : cast(call, array, NPY_FLOAT64);
}

static void refuse_if_masked(dv_call *call, PyObject *subclassed)
{
    PyObject *module = PyImport_ImportModule("numpy.ma");
    PyObject *masked = module ? PyObject_CallMethod(module, "is_masked", "(O)", subclassed) : NULL;
    if (!masked)
        call->failed = true;
    else if (masked == Py_True)
        dv_refuse(call, PyExc_ValueError,
                  "%s must have no masked entries; use its filled() or compressed()", call->name);
    Py_DecRef(masked), Py_DecRef(module);
}

/* NumPy drops the mask of an array, whether that comes alone or within lists and tuples. */
static void refuse_masks(dv_call *call, PyObject *object, int depth)
{
    if (!PyList_Check(object) && !PyTuple_Check(object)) {
        if (!PyFloat_CheckExact(object) && !PyArray_CheckExact(object) && PyArray_Check(object))
            refuse_if_masked(call, object);
        return;
    }
    if (depth == NPY_MAXDIMS)
        dv_refuse(call, PyExc_ValueError, "%s must be a regular array, got endless nesting",
                  call->name);
    bool is_list = PyList_Check(object);
    for (Py_ssize_t i = 0; !call->failed; i++) {
        if (i >= (is_list ? PyList_Size(object) : PyTuple_Size(object))) /* a list may shrink */
            return;
        PyObject *item =
            Py_NewRef(is_list ? PyList_GetItem(object, i) : PyTuple_GetItem(object, i));
        refuse_masks(call, item, depth + 1);
        Py_DecRef(item);
    }
}

typedef enum { NO_NUMBER, WHOLE_NUMBER, REAL_NUMBER } number_kind;

static number_kind kind_of_array(PyArrayObject *array)
{
    bool whole = PyArray_ISINTEGER(array) || PyArray_ISBOOL(array);
    return whole ? WHOLE_NUMBER : PyArray_ISFLOAT(array) ? REAL_NUMBER : NO_NUMBER;
}

static number_kind kind_of_item(PyObject *item)
{
    if (PyArray_Check(item))
        return PyArray_NDIM((PyArrayObject *)item) ? NO_NUMBER
                                                   : kind_of_array((PyArrayObject *)item);
    if (PyLong_Check(item) || PyArray_IsScalar(item, Bool) ||
        (PyArray_IsScalar(item, Integer) && !PyArray_IsScalar(item, Timedelta)))
        return WHOLE_NUMBER;
    if (PyArray_IsScalar(item, Generic))
        return PyArray_IsScalar(item, Floating) ? REAL_NUMBER : NO_NUMBER;
    return PyType_GetSlot(Py_TYPE(item), Py_nb_float) ? REAL_NUMBER : NO_NUMBER;
}

static PyArrayObject *from_whole_numbers(dv_call *call, PyArrayObject *objects)
{
    PyArrayObject *array =
        dv_own(call, PyArray_SimpleNew(PyArray_NDIM(objects), PyArray_DIMS(objects), NPY_INT64));
    PyObject **items = PyArray_DATA(objects);
    for (npy_intp i = 0, count = PyArray_SIZE(objects); i < count && !call->failed; i++) {
        int overflow = 0;
        PyObject *number = PyNumber_Long(items[i]);
        call->failed = !number;
        if (number)
            ((int64_t *)PyArray_DATA(array))[i] = PyLong_AsLongLongAndOverflow(number, &overflow);
        if (overflow)
            dv_refuse(call, PyExc_OverflowError, "%s must fit int64 to be summed exactly",
                      call->name);
        Py_DecRef(number);
    }
    return call->failed ? NULL : array;
}

/* Python objects, such as fractions or very large integers. NumPy alone would parse text, and take
 * None for NaN. */
static PyArrayObject *from_objects(dv_call *call, PyArrayObject *objects, bool exact)
{
    if (!(objects = cast(call, objects, NPY_OBJECT)))
        return NULL;
    PyObject **items = PyArray_DATA(objects);
    for (npy_intp i = 0, count = PyArray_SIZE(objects); i < count; i++) {
        number_kind kind = kind_of_item(items[i]);
        if (kind == NO_NUMBER) {
            dv_refuse(call, PyExc_TypeError, "%s must hold real numbers, got %.80R", call->name,
                      items[i]);
            return NULL;
        }
        exact = exact && kind == WHOLE_NUMBER;
    }
    return exact ? from_whole_numbers(call, objects) : cast(call, objects, NPY_FLOAT64);
}

/* NumPy makes doubles of a sequence of integers in which signed ones meet unsigned ones. */
static bool may_have_rounded(PyObject *object, PyArrayObject *array)
{
    if (PyArray_TYPE(array) != NPY_FLOAT64 || !PyArray_CHKFLAGS(array, NPY_ARRAY_OWNDATA) ||
        PyArray_SIZE(array) == 0 || PyObject_HasAttrString(object, "__array__"))
        return false;
    double first = *(const double *)PyArray_DATA(array);
    return first == floor(first);
}

/* The narrowest type that a view reads and that holds every value. */
static int readable_type(PyArrayObject *array)
{
    npy_intp size = PyArray_ITEMSIZE(array);
    if (PyArray_ISFLOAT(array))
        return size <= 4 ? NPY_FLOAT32 : NPY_FLOAT64;
    if (PyArray_ISUNSIGNED(array))
        return size < 4 ? NPY_INT32 : size < 8 ? NPY_INT64 : NPY_UINT64;
    return size <= 4 ? NPY_INT32 : NPY_INT64;
}

/* SciPy's Rotation, which is known by that method, stands for its quaternions (x, y, z, w). */
static PyObject *quaternions_or_itself(dv_call *call, PyObject *object)
{
    bool is_common = PyArray_CheckExact(object) || PyTuple_CheckExact(object) ||
                     PyList_CheckExact(object) || PyFloat_Check(object) || PyLong_Check(object);
    if (is_common || !PyObject_HasAttrString(object, "as_quat"))
        return object;
    return dv_own(call, PyObject_CallMethod(object, "as_quat", NULL));
}

PyArrayObject *dv_as_array(dv_call *call, PyObject *object, bool exact)
{
    if (call->failed || !(object = quaternions_or_itself(call, object)))
        return NULL;
    PyArrayObject *array = (PyArrayObject *)object;
    if (!PyArray_CheckExact(object)) {
        refuse_masks(call, object, 0);
        array = call->failed ? NULL : own_converted(call, PyArray_FROM_O(object));
        if (array && exact && may_have_rounded(object, array))
            array = own_converted(call, PyArray_FROM_OT(object, NPY_OBJECT));
        if (array && (PyObject *)array != object) /* __array__ may return a masked one */
            refuse_masks(call, (PyObject *)array, 0);
        if (call->failed)
            return NULL;
    }
    if (PyArray_ISOBJECT(array))
        return from_objects(call, array, exact);
    if (kind_of_array(array) == NO_NUMBER) {
        dv_refuse(call, PyExc_TypeError, "%s must hold real numbers, got %s of dtype %S",
                  call->name, PyArray_ISSTRING(array) ? "text" : "values", PyArray_DESCR(array));
        return NULL;
    }
    int type = readable_type(array);
    bool same = PyArray_TYPE(array) == type || PyArray_EquivTypenums(PyArray_TYPE(array), type);
    return same && PyArray_ISBEHAVED_RO(array) ? array : cast(call, array, type);
}

PyArrayObject *dv_array(dv_call *call, const char *name)
{
    return dv_as_array(call, dv_next(call, name), false);
}

bool dv_is_dense(PyArrayObject *array, int axes, int type)
{
    return array && PyArray_Check((PyObject *)array) && PyArray_NDIM(array) == axes &&
           PyArray_ISCARRAY_RO(array) &&
           (PyArray_TYPE(array) == type || PyArray_EquivTypenums(PyArray_TYPE(array), type));
}

const double *dv_lookup_table(dv_call *call, const char *name, int width, size_t *rows)
{
    *rows = 0;
    PyArrayObject *array = dv_array(call, name);
    if (!array)
        return NULL;
    bool is_line = PyArray_NDIM(array) == 1;
    if (width == 0 && !is_line)
        dv_refuse(call, PyExc_ValueError, "%s must have shape (N,), got %R", name,
                  dv_shape_of(call, array));
    if (width > 0 && !(is_line && PyArray_SIZE(array) == 0) &&
        (PyArray_NDIM(array) != 2 || PyArray_DIM(array, 1) != width))
        dv_refuse(call, PyExc_ValueError, "%s must have shape (N, %d), got %R", name, width,
                  dv_shape_of(call, array));
    if (PyArray_TYPE(array) != NPY_FLOAT64 || !PyArray_IS_C_CONTIGUOUS(array))
        array = dv_dense_copy(call, array);
    if (call->failed)
        return NULL;
    *rows = (size_t)PyArray_DIM(array, 0);
    return PyArray_DATA(array);
}

double *dv_writable_table(dv_call *call, const char *name, size_t shape[2])
{
    PyArrayObject *array = (PyArrayObject *)dv_next(call, name);
    dv_require_shape(call, dv_is_dense(array, 2, NPY_FLOAT64) && PyArray_ISWRITEABLE(array),
                     "a writable table of dense doubles");
    for (int axis = 0; axis < 2; axis++)
        shape[axis] = call->failed ? 0 : (size_t)PyArray_DIM(array, axis);
    return call->failed ? NULL : PyArray_DATA(array);
}

PyArrayObject *dv_new_array(dv_call *call, int axes, const npy_intp *lengths, int type)
{
    double bytes = (double)dv_item_size(type);
    for (int axis = 0; axis < axes; axis++)
        bytes *= (double)lengths[axis];
    dv_require_room(call, bytes, "the result");
    return call->failed ? NULL : dv_own(call, PyArray_SimpleNew(axes, lengths, type));
}

void *dv_scratch(dv_call *call, double bytes)
{
    dv_require_room(call, bytes, "the working space");
    if (call->failed)
        return NULL;
    npy_intp size = (npy_intp)(bytes / sizeof(double)) + 1;
    PyArrayObject *space = dv_own(call, PyArray_SimpleNew(1, &size, NPY_FLOAT64));
    return space ? PyArray_DATA(space) : NULL;
}

dv_type dv_type_of(PyArrayObject *array)
{
    bool narrow = PyArray_ITEMSIZE(array) == 4;
    if (PyArray_ISFLOAT(array))
        return narrow ? DV_FLOAT32 : DV_FLOAT64;
    return PyArray_ISUNSIGNED(array) ? DV_UINT64 : narrow ? DV_INT32 : DV_INT64;
}

void dv_view_of(dv_view *view, PyArrayObject *array)
{
    dv_view_begin(view, PyArray_DATA(array), dv_type_of(array));
    for (int axis = 0; axis < PyArray_NDIM(array); axis++)
        dv_view_add_axis(view, (size_t)PyArray_DIM(array, axis), PyArray_STRIDE(array, axis));
}

PyObject *dv_shape(dv_call *call, int axes, const npy_intp *lengths)
{
    return call->failed ? NULL : dv_own(call, PyArray_IntTupleFromIntp(axes, lengths));
}

PyObject *dv_shape_of(dv_call *call, PyArrayObject *array)
{
    return dv_shape(call, PyArray_NDIM(array), PyArray_DIMS(array));
}
