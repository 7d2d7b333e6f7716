#include "python/call.h"

#include "kernels/cursor.h"

DV_BINDING(cursor_directions)
{
    dv_input(call, "pixels", 2);
    dv_input(call, "on_screen", 0);
    dv_input(call, "directions", 0);
    double at[4];
    dv_numbers(call, "cursor", at, DV_TWO, "2 numbers (x, y)");
    dv_cursor cursor = {.x = at[0], .y = at[1]};
    cursor.hysteresis = dv_number(call, "hysteresis");
    cursor.dead_zone = dv_number(call, "dead_zone");
    dv_output(call, NPY_INT64, 0);
    dv_output(call, NPY_BOOL, 0);
    return dv_map_rows(call, dv_kernels->cursor_directions, &cursor, 2);
}

PyMethodDef dv_cursor_methods[] = {
    DV_METHOD(cursor_directions),
    {0},
};
