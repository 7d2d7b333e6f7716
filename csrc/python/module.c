/* directive._core: the bindings of every topic, in one flat module. */
#define DV_IMPORTS_NUMPY
#include "python/call.h"

// clang-format off
#define TOPICS(X) \
    X(beds) X(ceiling) X(cursor) X(drainage) X(ease) X(erosion) X(footprints) X(heightfield) \
    X(hexgrid) X(hexmap) X(mask) X(mesh) X(noise) X(path) X(points) X(portals) X(quat) X(random) \
    X(rays) X(ripples) X(route) X(scalar) X(scatter) X(screen) X(settings) X(spline) X(stats) \
    X(table_text) X(transforms) X(values) X(vector) X(wind)
// clang-format on

#define DECLARE(topic) extern PyMethodDef dv_##topic##_methods[];
#define LIST(topic) dv_##topic##_methods,
TOPICS(DECLARE)

static struct PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "directive._core",
    .m_doc = "The C kernels. Private: the topic modules name and document them.",
    .m_size = -1,
};

static PyType_Slot located_slots[] = {
    {Py_tp_doc, "Has a `location`, which is read wherever it is given for points."},
    {0},
};

static PyType_Spec located = {
    .name = "directive._core.Located",
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots = located_slots,
};

PyMODINIT_FUNC PyInit__core(void)
{
    import_array();

    dv_isa *isas;
    size_t count = dv_available_isas(&isas);
    dv_use_isa(&isas[count - 1]);

    PyMethodDef *topics[] = {TOPICS(LIST)};
    dv_parameter_error = PyErr_NewExceptionWithDoc(
        "directive._core.ParameterError",
        "An argument has the right type and shape, but no usable value.", PyExc_ValueError, NULL);
    dv_located_type = dv_parameter_error ? PyType_FromSpec(&located) : NULL;
    PyObject *module = dv_located_type ? PyModule_Create(&definition) : NULL;
    if (module && PyModule_AddObjectRef(module, "Located", dv_located_type) < 0)
        Py_CLEAR(module);
    if (module && PyModule_AddObjectRef(module, "ParameterError", dv_parameter_error) < 0)
        Py_CLEAR(module);
    for (size_t i = 0; module && i < DV_LENGTH(topics); i++) {
        if (PyModule_AddFunctions(module, topics[i]) < 0)
            Py_CLEAR(module);
    }
    return module;
}
