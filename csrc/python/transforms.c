/* Transforms has checked its parts, and its quaternions are unit ones or NaN. */
#include "python/call.h"

#include "kernels/transforms.h"

static void read_parts(dv_call *call)
{
    dv_input(call, "transforms", 3);
    dv_input(call, "rotation", 4);
    dv_input(call, "scale", 3);
}

/* A lone target is a parameter, and so must be finite. */
static void read_target(dv_call *call)
{
    dv_points(call, "target");
    PyArrayObject *target = call->failed ? NULL : call->inputs[call->input_count - 1].array;
    if (!target || PyArray_NDIM(target) > 1)
        return;
    double xyz[3];
    dv_view view;
    dv_view_of(&view, target);
    dv_view_copy(xyz, &view, 0, 3);
    dv_require(call, dv_vec3_is_finite((dv_vec3){xyz[0], xyz[1], xyz[2]}), "finite");
}

DV_BINDING(transforms_facing)
{
    dv_facing facing;
    dv_points(call, "location");
    read_target(call);
    facing.up = dv_direction(call, "up");
    facing.away = dv_flag(call, "away");
    facing.offset = dv_quaternion(call, "rotation_offset");
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_FLOAT64, 4);
    return dv_map_rows(call, dv_kernels->transforms_facing, &facing, 4);
}

static PyObject *map_points(dv_call *call, dv_row_kernel *kernel)
{
    dv_points(call, "points");
    read_parts(call);
    return dv_map_to_doubles(call, 3, kernel, NULL, 2);
}

DV_BINDING(transforms_apply) { return map_points(call, dv_kernels->transforms_apply); }

DV_BINDING(transforms_apply_inverse)
{
    return map_points(call, dv_kernels->transforms_apply_inverse);
}

DV_BINDING(transforms_invert_scales)
{
    dv_input(call, "scale", 0);
    return dv_map_to_new(call, 0, dv_kernels->transforms_invert_scales, NULL, 0.5);
}

DV_BINDING(transforms_compose_rotations)
{
    for (int i = 0; i < 2; i++) {
        dv_input(call, "rotation", 4);
        dv_input(call, "scale", 3);
    }
    return dv_map_to_new(call, 4, dv_kernels->transforms_compose_rotations, NULL, 3);
}

DV_BINDING(transforms_to_matrices)
{
    read_parts(call);
    dv_output_block_or_out(call, NPY_FLOAT64, 4, 4);
    return dv_map_rows(call, dv_kernels->transforms_to_matrices, NULL, 10);
}

DV_BINDING(transforms_from_matrices)
{
    for (int row = 0; row < 4; row++)
        dv_input(call, "matrices", 3);
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_FLOAT64, 4);
    dv_output(call, NPY_FLOAT64, 3);
    return dv_map_rows(call, dv_kernels->transforms_from_matrices, NULL, 20);
}

/* Whether a part is one row, or a row for each of the location's and none of them repeated. */
static bool is_plain_part(PyArrayObject *part, PyArrayObject *location)
{
    if (!PyArray_Check((PyObject *)part) || PyArray_NDIM(part) == 0)
        return false;
    int leading = PyArray_NDIM(part) - 1;
    return leading == 0 ||
           (PyArray_NDIM(location) == leading + 1 && PyArray_IS_C_CONTIGUOUS(part) &&
            PyArray_SIZE(part) > 0 && PyArray_DIM(part, 0) > 1 &&
            PyArray_CompareLists(PyArray_DIMS(part), PyArray_DIMS(location), leading));
}

/* The usual case of Transforms._adopt, which in Python costs more than a hundred rows of any
 * kernel. Takes the class, the names of its four slots, and three parts. If those are plain, it
 * freezes them, and returns a new instance that holds them and their shape. Otherwise it returns
 * None. */
DV_BINDING(transforms_adopt_plain)
{
    PyObject *kind = dv_next(call, "kind"), *values[4];
    dv_require_shape(call, PyType_Check(kind), "a class");
    PyObject *slots = dv_next(call, "slots");
    dv_require_shape(call, PyTuple_Check(slots) && PyTuple_Size(slots) == 4, "four names");
    bool is_plain = true;
    for (int i = 0; i < 3; i++) {
        values[i] = dv_next(call, "part");
        is_plain =
            is_plain && is_plain_part((PyArrayObject *)values[i], (PyArrayObject *)values[0]);
    }
    if (!is_plain)
        return dv_end(call, Py_None);
    for (int i = 0; i < 3; i++)
        PyArray_CLEARFLAGS((PyArrayObject *)values[i], NPY_ARRAY_WRITEABLE);
    PyArrayObject *location = (PyArrayObject *)values[0];
    values[3] = dv_shape(call, PyArray_NDIM(location) - 1, PyArray_DIMS(location));
    PyObject *made =
        call->failed ? NULL : dv_own(call, PyType_GenericNew((PyTypeObject *)kind, NULL, NULL));
    for (int i = 0; i < 4 && !call->failed; i++)
        call->failed = PyObject_GenericSetAttr(made, PyTuple_GetItem(slots, i), values[i]) < 0;
    return dv_end(call, made);
}

PyMethodDef dv_transforms_methods[] = {
    DV_METHOD(transforms_facing),
    DV_METHOD(transforms_apply),
    DV_METHOD(transforms_apply_inverse),
    DV_METHOD(transforms_invert_scales),
    DV_METHOD(transforms_compose_rotations),
    DV_METHOD(transforms_to_matrices),
    DV_METHOD(transforms_from_matrices),
    DV_METHOD(transforms_adopt_plain),
    {0},
};
