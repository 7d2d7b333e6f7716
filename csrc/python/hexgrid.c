/* Hex cells, and their layouts. */
#include "python/call.h"

#include "algorithms/hexline.h"
#include "kernels/hexlayout.h"

static bool read_flat_top(dv_call *call)
{
    return dv_choice(call, "orientation", (const char *const[]){"pointy_top", "flat_top", NULL});
}

/* All within `margin` steps of the cell must fit int32. */
static dv_cell read_cell(dv_call *call, const char *name, double margin)
{
    double n[4];
    dv_numbers(call, name, n, DV_TWO, "2 integers (q, r)");
    dv_require_shape(call, n[0] == floor(n[0]) && n[1] == floor(n[1]), "2 integers (q, r)");
    dv_require(call,
               fmin(n[0], n[1]) - margin >= INT32_MIN && fmax(n[0], n[1]) + margin <= INT32_MAX,
               margin > 0 ? "at least the radius away from the limits of int32" : "within int32");
    return call->failed ? (dv_cell){0, 0} : (dv_cell){(int64_t)n[0], (int64_t)n[1]};
}

static PyObject *generate(dv_call *call, dv_row_kernel *kernel, const void *shape, double count)
{
    dv_generate(call, count);
    dv_output_or_out(call, NPY_INT32, 2);
    return dv_map_rows(call, kernel, shape, 1);
}

DV_BINDING(hexgrid_rectangle)
{
    size_t counts[2] = {0, 0};
    dv_counts(call, "dimensions", counts, 2, 2);
    double count = (double)counts[0] * (double)counts[1];
    dv_require(call, count == 0 || (counts[0] <= INT32_MAX && counts[1] <= INT32_MAX),
               "within int32");
    dv_hex_shape shape = {.size = (int64_t)counts[0], .flat_top = read_flat_top(call)};
    return generate(call, dv_kernels->hexgrid_rectangle, &shape, count);
}

static dv_hex_shape read_round(dv_call *call)
{
    dv_hex_shape shape = {.size = (int64_t)dv_count(call, "radius")};
    dv_require(call, shape.size <= INT32_MAX, "within int32");
    shape.start = read_cell(call, "center", (double)shape.size);
    return shape;
}

DV_BINDING(hexgrid_hexagon)
{
    dv_hex_shape shape = read_round(call);
    double radius = (double)shape.size;
    return generate(call, dv_kernels->hexgrid_hexagon, &shape, 1 + 3 * radius * (radius + 1));
}

DV_BINDING(hexgrid_ring)
{
    dv_hex_shape shape = read_round(call);
    if (shape.size == 0) /* the centre */
        return generate(call, dv_kernels->hexgrid_hexagon, &shape, 1);
    return generate(call, dv_kernels->hexgrid_ring, &shape, 6 * (double)shape.size);
}

DV_BINDING(hexgrid_line)
{
    dv_cell start = read_cell(call, "start", 0), end = read_cell(call, "end", 0);
    int64_t q = end.q - start.q, r = end.r - start.r;
    bool backwards = dv_flag(call, "symmetric") && (r < 0 || (r == 0 && q < 0));
    dv_hex_line exact = dv_hex_line_along(start, (dv_cell){q, r});
    int64_t ties = dv_flag(call, "both_sides") ? dv_hex_line_ties(&exact) : 0;
    if (ties > 0)
        return generate(call, dv_hex_line_both_sides, &exact, (double)(1 + exact.steps + ties));
    dv_hex_shape line = {.start = backwards ? end : start,
                         .end = backwards ? start : end,
                         .size = exact.steps,
                         .backwards = backwards};
    return generate(call, dv_kernels->hexgrid_line, &line, (double)line.size + 1);
}

DV_BINDING(hexgrid_neighbors)
{
    dv_input(call, "cells", 2);
    dv_output_block_or_out(call, NPY_INT32, 6, 2);
    dv_output_verdicts(call, "cells must be integers whose neighbours fit int32");
    return dv_map_rows(call, dv_kernels->hexgrid_neighbors, NULL, 3);
}

DV_BINDING(hexgrid_distance)
{
    dv_input(call, "a", 2);
    dv_input(call, "b", 2);
    dv_output_or_out(call, NPY_INT64, 0);
    dv_output_verdicts(call, "cells must be integers that fit int32");
    return dv_map_rows(call, dv_kernels->hexgrid_distance, NULL, 2);
}

static PyObject *shear(dv_call *call, const char *name, double sign)
{
    dv_input(call, name, 2);
    bool flat_top = read_flat_top(call);
    double times[] = {flat_top ? 0 : sign, flat_top ? sign : 0};
    dv_output_or_out(call, NPY_INT32, 2);
    dv_output_verdicts(call, "coordinates must be integers that fit int32, before and after");
    return dv_map_rows(call, dv_kernels->hexgrid_shear, times, 1);
}

DV_BINDING(hexgrid_to_offset) { return shear(call, "cells", 1); }
DV_BINDING(hexgrid_from_offset) { return shear(call, "offsets", -1); }

/* Every argument but the orientation may be a batch. A layout that makes no sense is NaN. */
DV_BINDING(hexlayout_prepare)
{
    dv_points(call, "origin");
    dv_input(call, "rotation", 4);
    dv_input(call, "cell_radius", 0);
    dv_input(call, "gap", 0);
    bool flat_top = read_flat_top(call);
    return dv_map_to_new(call, DV_HEX_LAYOUT_WIDTH, dv_kernels->hexlayout_prepare, &flat_top, 20);
}

/* Reads what hexlayout_prepare made. One layout becomes the kernel's parameters; many stay an
 * input. */
static const dv_hex_layout *read_layout(dv_call *call, dv_hex_layout *single)
{
    dv_input(call, "layout", DV_HEX_LAYOUT_WIDTH);
    if (call->failed || PyArray_NDIM(call->inputs[1].array) > 1)
        return NULL;
    dv_view view;
    dv_view_of(&view, call->inputs[--call->input_count].array);
    dv_view_copy((double *)single, &view, 0, DV_HEX_LAYOUT_WIDTH);
    return single;
}

DV_BINDING(hexlayout_to_location)
{
    dv_hex_layout single;
    dv_input(call, "cells", 2);
    const dv_hex_layout *layout = read_layout(call, &single);
    return dv_map_to_doubles(call, 3, dv_kernels->hexlayout_to_location, layout, 1.5);
}

DV_BINDING(hexlayout_corners)
{
    dv_hex_layout single;
    dv_input(call, "cells", 2);
    const dv_hex_layout *layout = read_layout(call, &single);
    dv_output_block_or_out(call, NPY_FLOAT64, 6, 3);
    return dv_map_rows(call, dv_kernels->hexlayout_corners, layout, 10);
}

DV_BINDING(hexlayout_from_location)
{
    dv_hex_layout single;
    bool flat = dv_points_or_pairs(call, "points") == 2;
    const dv_hex_layout *layout = read_layout(call, &single);
    dv_output_or_out(call, NPY_INT32, 2);
    dv_output_verdicts(call, "points must be finite, and in cells that fit int32");
    return dv_map_rows(call,
                       flat ? dv_kernels->hexlayout_from_xy : dv_kernels->hexlayout_from_location,
                       layout, 1.5);
}

PyMethodDef dv_hexgrid_methods[] = {
    DV_METHOD(hexgrid_rectangle),
    DV_METHOD(hexgrid_hexagon),
    DV_METHOD(hexgrid_ring),
    DV_METHOD(hexgrid_line),
    DV_METHOD(hexgrid_neighbors),
    DV_METHOD(hexgrid_distance),
    DV_METHOD(hexgrid_to_offset),
    DV_METHOD(hexgrid_from_offset),
    DV_METHOD(hexlayout_prepare),
    DV_METHOD(hexlayout_to_location),
    DV_METHOD(hexlayout_corners),
    DV_METHOD(hexlayout_from_location),
    {0},
};
