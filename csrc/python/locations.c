/* Arguments that are places in the world. Transforms and Instances stand for their locations there,
 * and nowhere else: three numbers may as well be a rotation, a scale or a direction. */
#include "python/call.h"

PyObject *dv_located_type;

static bool is_next_located(const dv_call *call)
{
    if (call->failed || call->args_left == 0)
        return false;
    PyObject *next = *call->args;
    return !PyArray_CheckExact(next) && !PyTuple_CheckExact(next) &&
           PyObject_TypeCheck(next, (PyTypeObject *)dv_located_type);
}

void dv_expect_points(dv_call *call)
{
    if (is_next_located(call))
        call->stand_in = dv_own(call, PyObject_GetAttrString(*call->args, "location"));
}

void dv_points(dv_call *call, const char *name)
{
    dv_expect_points(call);
    dv_input(call, name, 3);
}

int dv_points_or_pairs(dv_call *call, const char *name)
{
    dv_expect_points(call);
    return dv_input_of_either(call, name, 2, 3);
}

dv_vec3 dv_point(dv_call *call, const char *name)
{
    dv_expect_points(call);
    PyArrayObject *rows = (PyArrayObject *)call->stand_in;
    if (rows && PyArray_Check(call->stand_in) && PyArray_SIZE(rows) == 3) /* such as trees[0] */
        call->stand_in = dv_own(call, PyArray_Ravel(rows, NPY_CORDER));
    return dv_vector(call, name);
}
