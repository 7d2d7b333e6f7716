#include "python/call.h"

#include <stdarg.h>

PyObject *dv_parameter_error;
size_t dv_thread_setting = 0;
size_t dv_size_limit = SIZE_MAX >> 32 ? (size_t)((uint64_t)8 << 30) : PY_SSIZE_T_MAX;

void dv_begin(dv_call *call, PyObject *const *args, Py_ssize_t count)
{
    call->args = args;
    call->args_left = count;
    call->name = "";
    call->value = Py_None;
    call->stand_in = call->report = NULL;
    call->failed = false;
    call->owned_count = call->input_count = call->output_count = 0;
    call->frames.array = NULL;
    call->generated = -1;
    call->out = Py_None;
    call->verdict = NULL;
}

PyObject *dv_end(dv_call *call, PyObject *result)
{
    if (call->args_left > 0)
        dv_refuse(call, PyExc_TypeError, "too many arguments");
    result = call->failed ? NULL : Py_NewRef(result);
    while (call->owned_count > 0)
        Py_DecRef(call->owned[--call->owned_count]);
    return result;
}

PyObject *dv_next(dv_call *call, const char *name)
{
    if (call->args_left == 0)
        dv_refuse(call, PyExc_TypeError, "missing argument %s", name);
    if (call->failed)
        return Py_None;
    call->args_left--;
    call->name = name;
    call->value = call->stand_in ? call->stand_in : *call->args;
    call->stand_in = NULL;
    call->args++;
    return call->value;
}

bool dv_skip_none(dv_call *call)
{
    if (call->args_left == 0 || *call->args != Py_None)
        return false;
    dv_next(call, "");
    return true;
}

void *dv_own(dv_call *call, void *object)
{
    if (!object) {
        call->failed = true;
    } else if (call->owned_count == DV_LENGTH(call->owned)) {
        Py_DecRef(object);
        dv_refuse(call, PyExc_SystemError, "a binding holds too many references");
        return NULL;
    } else {
        call->owned[call->owned_count++] = object;
    }
    return object;
}

void dv_refuse(dv_call *call, PyObject *exception, const char *format, ...)
{
    if (call->failed)
        return;
    va_list values;
    va_start(values, format);
    PyErr_FormatV(exception, format, values);
    va_end(values);
    call->failed = true;
}

void dv_refuse_last(dv_call *call, PyObject *exception, const char *expected)
{
    dv_refuse(call, exception, "%s must be %s, got %.80R", call->name, expected, call->value);
}

void dv_require(dv_call *call, bool holds, const char *expected)
{
    if (!holds)
        dv_refuse_last(call, dv_parameter_error, expected);
}

void dv_require_shape(dv_call *call, bool holds, const char *expected)
{
    if (!holds)
        dv_refuse_last(call, PyExc_ValueError, expected);
}

void dv_require_room(dv_call *call, double bytes, const char *what)
{
    if (bytes <= (double)dv_size_limit)
        return;
    char size[48];
    PyOS_snprintf(size, sizeof size, bytes < 1e18 ? "%.0f" : "over %.0e", fmin(bytes, 1e18));
    dv_refuse(call, PyExc_ValueError,
              "%s would take %s bytes, and the limit is %zu; directive.set_size_limit changes it",
              what, size, dv_size_limit);
}

static bool signal_raised(dv_run *run)
{
    dv_call *call = (dv_call *)run;
    PyEval_RestoreThread(call->released);
    bool raised = PyErr_CheckSignals() < 0;
    call->released = PyEval_SaveThread();
    return raised;
}

void dv_read_report(dv_call *call) { call->report = dv_next(call, "progress"); }

static bool report_taken(dv_run *run, double fraction)
{
    dv_call *call = (dv_call *)run;
    if (call->released)
        PyEval_RestoreThread(call->released);
    PyObject *answer = PyObject_CallFunction(call->report, "d", fraction);
    bool taken = answer != NULL;
    Py_DecRef(answer);
    if (call->released)
        call->released = PyEval_SaveThread();
    return taken;
}

bool dv_start_work(dv_call *call, double cost)
{
    if (call->failed)
        return false;
    bool is_long = cost > 1e4;
    call->run = (dv_run){.threads = dv_thread_setting,
                         .interrupted = is_long ? signal_raised : NULL,
                         .reported = call->report ? report_taken : NULL};
    call->released = is_long ? PyEval_SaveThread() : NULL;
    return true;
}

void dv_end_work(dv_call *call)
{
    if (call->released)
        PyEval_RestoreThread(call->released);
    switch (call->run.status) {
    case DV_INTERRUPTED:
        call->failed = true; /* with the exception of the signal handler, or of `report` */
        break;
    case DV_NO_MEMORY:
        dv_refuse(call, PyExc_MemoryError, "not enough memory for working space");
        break;
    case DV_NO_RESULT:
        dv_refuse(call, call->no_result.exception, "%s", call->no_result.message);
        break;
    default:
        break;
    }
}
