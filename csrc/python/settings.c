/* The process-wide settings. */
#include "python/call.h"
#include "runtime/threads.h"

DV_BINDING(set_threads)
{
    bool automatic = dv_skip_none(call);
    size_t count = automatic ? 0 : dv_count(call, "count");
    dv_require(call, automatic || (count >= 1 && count <= DV_MAX_THREADS), "1 to 1024, or None");
    if (!call->failed)
        dv_thread_setting = count;
    return dv_end(call, Py_None);
}

DV_BINDING(set_size_limit)
{
    size_t bytes = dv_count(call, "nbytes");
    if (!call->failed)
        dv_size_limit = bytes;
    return dv_end(call, Py_None);
}

/* By its place in available_isas(). */
DV_BINDING(set_isa)
{
    dv_isa *isas;
    size_t available = dv_available_isas(&isas), index = dv_count(call, "index");
    dv_require(call, index < available, "that of an available instruction set");
    if (!call->failed)
        dv_use_isa(&isas[index]);
    return dv_end(call, Py_None);
}

DV_BINDING(available_isas)
{
    dv_isa *isas;
    size_t count = dv_available_isas(&isas);
    PyObject *names = dv_own(call, PyTuple_New((Py_ssize_t)count));
    for (size_t i = 0; i < count && !call->failed; i++) {
        PyObject *name = PyUnicode_FromString(isas[i].name);
        call->failed = !name || PyTuple_SetItem(names, (Py_ssize_t)i, name) < 0;
    }
    return dv_end(call, names);
}

/* The instruction set's name, the threads and the size limit. */
DV_BINDING(settings)
{
    dv_isa *isa;
    dv_available_isas(&isa);
    while (isa->kernels != dv_kernels)
        isa++;
    size_t threads = dv_thread_setting ? dv_thread_setting : dv_processor_count();
    return dv_end(call, dv_own(call, Py_BuildValue("snn", isa->name, (Py_ssize_t)threads,
                                                   (Py_ssize_t)dv_size_limit)));
}

PyMethodDef dv_settings_methods[] = {
    DV_METHOD(set_threads),    DV_METHOD(set_size_limit), DV_METHOD(set_isa),
    DV_METHOD(available_isas), DV_METHOD(settings),       {0},
};
