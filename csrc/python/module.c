/* directive._core: the bindings of every topic, in one flat module. */
#define DV_IMPORTS_NUMPY
#include "python/call.h"

extern PyMethodDef dv_ceiling_methods[], dv_cursor_methods[], dv_ease_methods[],
    dv_hexgrid_methods[], dv_noise_methods[], dv_path_methods[], dv_points_methods[],
    dv_portals_methods[], dv_quat_methods[], dv_random_methods[], dv_ripples_methods[],
    dv_scalar_methods[], dv_screen_methods[], dv_settings_methods[], dv_spline_methods[],
    dv_stats_methods[], dv_transforms_methods[], dv_values_methods[], dv_vector_methods[],
    dv_wind_methods[];

static struct PyModuleDef definition = {
    PyModuleDef_HEAD_INIT,
    .m_name = "directive._core",
    .m_doc = "The C kernels. Private: the topic modules name and document them.",
    .m_size = -1,
};

PyMODINIT_FUNC PyInit__core(void)
{
    import_array();

    dv_isa *isas;
    size_t count = dv_available_isas(&isas);
    dv_use_isa(&isas[count - 1]);

    PyMethodDef *topics[] = {
        dv_ceiling_methods,    dv_cursor_methods,   dv_ease_methods,    dv_hexgrid_methods,
        dv_noise_methods,      dv_path_methods,     dv_points_methods,  dv_portals_methods,
        dv_quat_methods,       dv_random_methods,   dv_ripples_methods, dv_scalar_methods,
        dv_screen_methods,     dv_settings_methods, dv_spline_methods,  dv_stats_methods,
        dv_transforms_methods, dv_values_methods,   dv_vector_methods,  dv_wind_methods,
    };
    dv_parameter_error = PyErr_NewExceptionWithDoc(
        "directive._core.ParameterError",
        "An argument has the right type and shape, but no usable value.", PyExc_ValueError, NULL);
    PyObject *module = dv_parameter_error ? PyModule_Create(&definition) : NULL;
    if (module && PyModule_AddObjectRef(module, "ParameterError", dv_parameter_error) < 0)
        Py_CLEAR(module);
    for (size_t i = 0; module && i < DV_LENGTH(topics); i++) {
        if (PyModule_AddFunctions(module, topics[i]) < 0)
            Py_CLEAR(module);
    }
    return module;
}
