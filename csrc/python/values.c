/* The conversion layer, lent to the value types. */
#include "python/call.h"

/* A new C-contiguous float64 array of `value`, which errors call `name`. */
DV_BINDING(copy_as_doubles)
{
    PyObject *text = dv_next(call, "name");
    const char *name = call->failed ? NULL : PyUnicode_AsUTF8AndSize(text, NULL);
    call->failed |= !name;
    return dv_end(call, (PyObject *)dv_dense_copy(call, dv_array(call, name)));
}

PyMethodDef dv_values_methods[] = {DV_METHOD(copy_as_doubles), {0}};
