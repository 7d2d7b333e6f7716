/* The layer that every binding goes through.
 *
 * A binding reads its arguments in order, each by the name that the user knows, and ends with
 * dv_map_rows or its like, dv_reduce or dv_end. The first failure sets the Python exception; after
 * it, readers return harmless values and the ending returns NULL. So a binding has no error paths,
 * and since the call owns every reference that it takes, nothing to release.
 */
#pragma once

#define Py_LIMITED_API 0x030A0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_23_API_VERSION /* which 1.24 has too */
#define NPY_TARGET_VERSION NPY_1_23_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL dv_numpy_api
#ifndef DV_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include "runtime/dispatch.h"
#include "runtime/map.h"
#include "simd/geometry.h"

typedef struct {
    PyArrayObject *array;
    const char *name;
    int width;  /* length of the last axis; 0 if a row is one number and there is no such axis */
    int height; /* outputs only: the same for the axis before it */
    int type;   /* outputs only: NumPy's type number */
} dv_operand;

typedef struct {
    PyObject *exception;
    const char *message;
} dv_refusal;

typedef struct {
    dv_run run; /* first, so that a run leads back to its call */
    PyThreadState *released;
    PyObject *report;     /* what dv_report calls, if anything */
    dv_refusal no_result; /* to be set before work that may end in DV_NO_RESULT */

    PyObject *const *args;
    Py_ssize_t args_left;
    const char *name; /* of the argument read last */
    PyObject *value;
    PyObject *stand_in; /* if any, it is read in place of the next argument */
    bool failed;

    int owned_count;
    PyObject *owned[48];

    int input_count, output_count;
    dv_operand inputs[DV_MAX_OPERANDS], outputs[DV_MAX_OPERANDS], frames;
    double generated; /* rows, in a call without inputs */
    PyObject *out;
    const char *verdict; /* what rows must be, if the last output is to be checked */
} dv_call;

/* Defines a binding, whose body gets `dv_call *call`. */
#define DV_BINDING(name)                                                                           \
    static PyObject *name##_body(dv_call *call);                                                   \
    static PyObject *name##_entry(PyObject *module, PyObject *const *args, Py_ssize_t count)       \
    {                                                                                              \
        (void)module;                                                                              \
        dv_call call;                                                                              \
        dv_begin(&call, args, count);                                                              \
        return name##_body(&call);                                                                 \
    }                                                                                              \
    static PyObject *name##_body(dv_call *call)

#define DV_METHOD(name) {#name, (PyCFunction)(void (*)(void))name##_entry, METH_FASTCALL, NULL}

/* call.c: the life of a call */

extern size_t dv_thread_setting; /* 0 for one a processor */
extern size_t dv_size_limit;     /* bytes */

/* The ValueError for an argument whose type and shape are right, but not its value. It is what
 * the nodes answer with their fallbacks. */
extern PyObject *dv_parameter_error;

void dv_begin(dv_call *call, PyObject *const *args, Py_ssize_t count);

/* Releases the call, and returns a new reference to `result`, or NULL if anything failed. */
PyObject *dv_end(dv_call *call, PyObject *result);

/* The next argument, as it is. None after a failure. */
PyObject *dv_next(dv_call *call, const char *name);

/* Skips the next argument if it is None, and says so. */
bool dv_skip_none(dv_call *call);

/* Takes a new reference into the call's keeping. NULL, with an exception set, fails the call. */
void *dv_own(dv_call *call, void *object);

/* Fails with an exception; the format is PyErr_Format's. */
void dv_refuse(dv_call *call, PyObject *exception, const char *format, ...);

/* Fails with "<last argument> must be <expected>, got <its value>". */
void dv_refuse_last(dv_call *call, PyObject *exception, const char *expected);

/* The same, unless it `holds`. */
void dv_require(dv_call *call, bool holds, const char *expected);       /* of its value */
void dv_require_shape(dv_call *call, bool holds, const char *expected); /* of its length */

/* Fails, before anything is allocated, if `what` would take more than the size limit. */
void dv_require_room(dv_call *call, double bytes, const char *what);

/* Reads a function that dv_report is to call with the fraction done. */
void dv_read_report(dv_call *call);

/* Work goes between these two, through call->run. If it costs enough, the GIL is released for it
 * and Ctrl-C is honoured. dv_start_work is false, and needs no ending, if the call has failed. */
bool dv_start_work(dv_call *call, double cost);
void dv_end_work(dv_call *call);

/* arrays.c: anything array-like, to an array that a dv_view reads */

/* Of the argument read last. NULL after a failure. With `exact`, integers never turn to floats. */
PyArrayObject *dv_as_array(dv_call *call, PyObject *object, bool exact);
PyArrayObject *dv_array(dv_call *call, const char *name);

/* Whether C can read it as it is, with that many axes and that NumPy type. It may be any object. */
bool dv_is_dense(PyArrayObject *array, int axes, int type);

/* A C-contiguous float64 copy. */
PyArrayObject *dv_dense_copy(dv_call *call, PyArrayObject *array);

/* A copy of the next argument, unless that is dense doubles already. It must have shape (N,) if
 * `width` is 0, and otherwise (N, width). NULL, and no rows, after a failure. */
const double *dv_lookup_table(dv_call *call, const char *name, int width, size_t *rows);

/* The next argument itself, to be changed in place: a two-dimensional array of dense doubles. */
double *dv_writable_table(dv_call *call, const char *name, size_t shape[2]);

/* A new array, in the call's keeping. NULL after a failure, or if it is over the size limit. */
PyArrayObject *dv_new_array(dv_call *call, int axes, const npy_intp *lengths, int type);

/* Working space that lasts as long as the call. NULL after a failure. */
void *dv_scratch(dv_call *call, double bytes);

/* Of the NumPy types that results have. */
DV_INLINE size_t dv_item_size(int type)
{
    return type == NPY_BOOL || type == NPY_UINT8 ? 1 : type == NPY_INT32 ? 4 : 8;
}

dv_type dv_type_of(PyArrayObject *array);
void dv_view_of(dv_view *view, PyArrayObject *array);

/* As a tuple, for a message. */
PyObject *dv_shape(dv_call *call, int axes, const npy_intp *lengths);
PyObject *dv_shape_of(dv_call *call, PyArrayObject *array);

/* parameters.c: arguments that hold for a whole call. Numbers must be finite. */

bool dv_flag(dv_call *call, const char *name);
double dv_number(dv_call *call, const char *name);
double dv_positive(dv_call *call, const char *name);
dv_vec3 dv_vector(dv_call *call, const char *name);
dv_vec3 dv_direction(dv_call *call, const char *name);  /* not zero; comes back as a unit vector */
dv_quat dv_quaternion(dv_call *call, const char *name); /* None, a rotator or a quaternion */
dv_axes dv_rotation(dv_call *call, const char *name);   /* the same, as axes */

/* One of the strings in `choices`, which end with NULL. Returns its index. */
int dv_choice(dv_call *call, const char *name, const char *const *choices);

/* The short cut for a plain Python number, finite or not. False, without failing, for others. */
bool dv_read_plain(double *out, PyObject *item);

/* The same for one or a tuple of up to four, at a tenth of NumPy's cost. Returns how many: 0 for a
 * bare one, and -1 for anything else. */
int dv_read_quickly(double out[4], PyObject *value);

/* Numbers of any of these `lengths`. Returns how many; 0 for a bare one, and on failure. */
enum { DV_BARE = 1 << 0, DV_TWO = 1 << 2, DV_THREE = 1 << 3, DV_FOUR = 1 << 4 };
int dv_numbers(dv_call *call, const char *name, double out[4], unsigned lengths,
               const char *expected);

/* Not negative. Counts too large for any array come back as PY_SSIZE_T_MAX. */
size_t dv_count(dv_call *call, const char *name);

/* The low 64 bits of a Python integer. */
uint64_t dv_bits(dv_call *call, const char *name);

/* A hash of all remaining arguments, which are integers: a seed, a salt for the purpose, others. */
uint64_t dv_key(dv_call *call);

/* `least` to `most` counts. Returns how many; 0 on failure. */
int dv_counts(dv_call *call, const char *name, size_t *out, int least, int most);

/* locations.c: arguments that are places, for which Transforms and Instances give their locations
 */

extern PyObject *dv_located_type; /* the base of those two */

/* Says that the next argument is points, whichever function then reads it. */
void dv_expect_points(dv_call *call);

void dv_points(dv_call *call, const char *name);         /* an input of width 3 */
int dv_points_or_pairs(dv_call *call, const char *name); /* or of 2; returns which */
dv_vec3 dv_point(dv_call *call, const char *name);       /* a parameter; a batch of one will do */

/* rows.c: kernels that map rows to rows */

/* Fails unless the object is a writable array of that type and shape. */
void dv_require_out(dv_call *call, PyObject *object, int type, int axes, const npy_intp *lengths);

/* An input whose last axis has `width` elements, or none if that is 0. Other axes broadcast. */
void dv_input(dv_call *call, const char *name, int width);

/* An input of either width. Returns the one that it has. */
int dv_input_of_either(dv_call *call, const char *name, int width, int other_width);

/* One row of `width` doubles that all rows share, or F of them. Those put an axis of F in front of
 * inputs with up to one leading axis, and pair up with the first axis of any others. */
void dv_frames(dv_call *call, const char *name, int width);

/* In place of inputs: the number of rows to make. */
void dv_generate(dv_call *call, double count);

void dv_output(dv_call *call, int type, int width);

/* The only result, and the `out` argument that may name an array for it. */
void dv_output_or_out(dv_call *call, int type, int width);
void dv_output_block_or_out(dv_call *call, int type, int height, int width);

/* For results that cannot be NaN: a last output, in which the kernel says whether each row was
 * usable. Reads `strict`. If that is set, the first unusable row fails the call with the sentence
 * `expected`; if not, the verdicts are returned too. */
void dv_output_verdicts(dv_call *call, const char *expected);

/* Ends the call with the output, or a tuple of them. `cost` is rough nanoseconds a row. */
PyObject *dv_map_rows(dv_call *call, dv_row_kernel *kernel, const void *params, double cost);

/* The commonest ending: one float64 result of that width, which `out` may name. */
DV_INLINE PyObject *dv_map_to_doubles(dv_call *call, int width, dv_row_kernel *kernel,
                                      const void *params, double cost)
{
    dv_output_or_out(call, NPY_FLOAT64, width);
    return dv_map_rows(call, kernel, params, cost);
}

/* The same without an `out`. */
DV_INLINE PyObject *dv_map_to_new(dv_call *call, int width, dv_row_kernel *kernel,
                                  const void *params, double cost)
{
    dv_output(call, NPY_FLOAT64, width);
    return dv_map_rows(call, kernel, params, cost);
}

/* Of a kernel without parameters, whose binding reads only its inputs and `out`. */
typedef struct {
    struct {
        const char *name;
        int width;
    } in[DV_MAX_OPERANDS];
    int out; /* the width of its one float64 result */
    double cost;
} dv_signature;

PyObject *dv_map_plain(dv_call *call, dv_row_kernel *kernel, const dv_signature *signature);

/* Binds the kernel of that name. The other arguments fill its dv_signature. */
#define DV_PLAIN_BINDING(name, ...)                                                                \
    static const dv_signature name##_signature = {__VA_ARGS__};                                    \
    DV_BINDING(name) { return dv_map_plain(call, dv_kernels->name, &name##_signature); }
