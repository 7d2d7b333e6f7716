#include "python/call.h"

DV_PLAIN_BINDING(scalar_product, .in = {{"a", 0}, {"b", 0}}, .out = 0, .cost = 0.4)
DV_PLAIN_BINDING(scalar_mix, .in = {{"start", 0}, {"end", 0}, {"alpha", 0}}, .out = 0, .cost = 0.5)
DV_PLAIN_BINDING(scalar_delta_angle, .in = {{"start", 0}, {"end", 0}}, .out = 0, .cost = 0.6)
DV_PLAIN_BINDING(scalar_lerp_angle, .in = {{"start", 0}, {"end", 0}, {"alpha", 0}}, .out = 0,
                 .cost = 0.7)
DV_PLAIN_BINDING(scalar_ping_pong, .in = {{"value", 0}, {"minimum", 0}, {"maximum", 0}}, .out = 0,
                 .cost = 1)
DV_PLAIN_BINDING(scalar_smooth_step, .in = {{"value", 0}, {"minimum", 0}, {"maximum", 0}}, .out = 0,
                 .cost = 0.7)
DV_PLAIN_BINDING(scalar_smoother_step, .in = {{"value", 0}, {"minimum", 0}, {"maximum", 0}},
                 .out = 0, .cost = 0.7)
DV_PLAIN_BINDING(scalar_range_falloff,
                 .in = {{"distance", 0}, {"inner_radius", 0}, {"outer_radius", 0}, {"exponent", 0}},
                 .out = 0, .cost = 2)
DV_PLAIN_BINDING(scalar_finterp_to, .in = {{"current", 0}, {"target", 0}, {"dt", 0}, {"speed", 0}},
                 .out = 0, .cost = 0.7)
DV_PLAIN_BINDING(scalar_round_to_decimals, .in = {{"value", 0}, {"decimals", 0}}, .out = 0,
                 .cost = 1)

DV_BINDING(scalar_vinterp_to)
{
    dv_points(call, "current");
    dv_points(call, "target");
    dv_input(call, "dt", 0);
    dv_input(call, "speed", 0);
    return dv_map_to_doubles(call, 3, dv_kernels->scalar_vinterp_to, NULL, 2);
}

PyMethodDef dv_scalar_methods[] = {
    DV_METHOD(scalar_product),           DV_METHOD(scalar_mix),
    DV_METHOD(scalar_delta_angle),       DV_METHOD(scalar_lerp_angle),
    DV_METHOD(scalar_ping_pong),         DV_METHOD(scalar_smooth_step),
    DV_METHOD(scalar_smoother_step),     DV_METHOD(scalar_range_falloff),
    DV_METHOD(scalar_finterp_to),        DV_METHOD(scalar_vinterp_to),
    DV_METHOD(scalar_round_to_decimals), {0},
};
