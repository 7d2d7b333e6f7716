#include "python/call.h"

#include "kernels/ease.h"

DV_BINDING(ease_curve)
{
    /* Three of each family, in the order of the enumerations. */
    static const char *const KINDS[] = {
        "back_in",   "back_out",   "back_in_out",   "elastic_in", "elastic_out", "elastic_in_out",
        "bounce_in", "bounce_out", "bounce_in_out", "linear",     NULL,
    };
    dv_input(call, "alpha", 0);
    int kind = dv_choice(call, "kind", KINDS);
    dv_ease ease = {(dv_ease_family)(kind / 3), (dv_ease_ends)(kind % 3)};
    return dv_map_to_doubles(call, 0, dv_kernels->ease_curve, &ease,
                             ease.family == DV_EASE_ELASTIC ? 2 : 0.6);
}

PyMethodDef dv_ease_methods[] = {
    DV_METHOD(ease_curve),
    {0},
};
