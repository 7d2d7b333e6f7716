/* The conversion layer, lent to Python. The first argument is what errors call the second. */
#include "python/call.h"

static const char *read_name(dv_call *call)
{
    PyObject *text = dv_next(call, "name");
    const char *name = call->failed ? NULL : PyUnicode_AsUTF8AndSize(text, NULL);
    call->failed |= !name;
    return name;
}

/* An array of a type that the kernels read, which may be the argument itself. */
DV_BINDING(as_array) { return dv_end(call, (PyObject *)dv_array(call, read_name(call))); }

/* The same, checked as an input is. The two widths that it may have come before it. */
DV_BINDING(as_rows)
{
    const char *name = read_name(call);
    int width = (int)dv_count(call, "width"), other_width = (int)dv_count(call, "other_width");
    dv_input_of_either(call, name, width, other_width);
    return dv_end(call, call->failed ? NULL : (PyObject *)call->inputs[0].array);
}

/* A new C-contiguous float64 array. */
DV_BINDING(copy_as_doubles)
{
    return dv_end(call, (PyObject *)dv_dense_copy(call, dv_array(call, read_name(call))));
}

DV_BINDING(as_flag) { return dv_end(call, dv_flag(call, read_name(call)) ? Py_True : Py_False); }

DV_BINDING(as_number)
{
    double number = dv_number(call, read_name(call));
    return dv_end(call, call->failed ? NULL : dv_own(call, PyFloat_FromDouble(number)));
}

DV_BINDING(as_count)
{
    size_t count = dv_count(call, read_name(call));
    return dv_end(call, call->failed ? NULL : dv_own(call, PyLong_FromSize_t(count)));
}

DV_BINDING(as_vector)
{
    dv_vec3 v = dv_vector(call, read_name(call));
    return dv_end(call, call->failed ? NULL : dv_own(call, Py_BuildValue("ddd", v.x, v.y, v.z)));
}

DV_BINDING(as_point)
{
    dv_vec3 v = dv_point(call, read_name(call));
    return dv_end(call, call->failed ? NULL : dv_own(call, Py_BuildValue("ddd", v.x, v.y, v.z)));
}

DV_BINDING(as_quaternion)
{
    dv_quat q = dv_quaternion(call, read_name(call));
    return dv_end(call,
                  call->failed ? NULL : dv_own(call, Py_BuildValue("dddd", q.x, q.y, q.z, q.w)));
}

/* Takes a number of bytes. */
DV_BINDING(require_room)
{
    const char *what = read_name(call);
    dv_require_room(call, dv_number(call, "bytes"), what);
    return dv_end(call, Py_None);
}

/* Takes no name, but an `out` and an array like the result. */
DV_BINDING(require_out)
{
    PyObject *out = dv_next(call, "out");
    PyArrayObject *like = dv_array(call, "like");
    if (like)
        dv_require_out(call, out, PyArray_TYPE(like), PyArray_NDIM(like), PyArray_DIMS(like));
    return dv_end(call, Py_None);
}

PyMethodDef dv_values_methods[] = {
    DV_METHOD(as_array),    DV_METHOD(copy_as_doubles), DV_METHOD(as_flag),
    DV_METHOD(as_number),   DV_METHOD(as_count),        DV_METHOD(as_vector),
    DV_METHOD(as_point),    DV_METHOD(as_quaternion),   DV_METHOD(as_rows),
    DV_METHOD(require_out), DV_METHOD(require_room),    {0},
};
