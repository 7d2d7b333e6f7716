#include "python/call.h"

#include "algorithms/fractal.h"
#include "kernels/heightfield.h"
#include "kernels/noise.h"

DV_BINDING(noise_perlin)
{
    bool flat = dv_points_or_pairs(call, "positions") == 2;
    return dv_map_to_doubles(
        call, 0, flat ? dv_kernels->noise_perlin_2d : dv_kernels->noise_perlin_3d, NULL, 2);
}

DV_BINDING(noise_offset)
{
    dv_noise_offset offset;
    dv_points(call, "points");
    offset.scale = dv_positive(call, "scale");
    double amplitude = dv_number(call, "amplitude");
    offset.step = dv_vec3_scale(dv_direction(call, "direction"), amplitude);
    offset.shift = dv_vector(call, "shift");
    return dv_map_to_doubles(call, 3, dv_kernels->noise_offset, &offset, 4);
}

/* The limits keep every lattice coordinate, and the square of every octave's weight, finite. */
static void read_recipe(dv_call *call, dv_fractal_recipe *recipe)
{
    static const char *const kinds[] = {"perlin", "simplex", "cellular", NULL};
    recipe->scale = dv_positive(call, "scale");
    dv_require(call, recipe->scale >= 1e-100, "at least 1e-100");
    recipe->seed = dv_bits(call, "seed");
    recipe->kind = (dv_fractal_kind)dv_choice(call, "kind", kinds);
    size_t octaves = dv_count(call, "octaves");
    dv_require(call, 1 <= octaves && octaves <= DV_MAX_OCTAVES, "from 1 to 32");
    recipe->octaves = (int)dv_min_size(octaves, DV_MAX_OCTAVES);
    recipe->lacunarity = dv_positive(call, "lacunarity");
    dv_require(call, recipe->lacunarity <= 1000, "at most 1000");
    recipe->gain = dv_number(call, "gain");
    dv_require(call, 0 <= recipe->gain && recipe->gain <= 1000, "from 0 to 1000");
    recipe->ridged = dv_flag(call, "ridged");
    recipe->warp = dv_number(call, "warp");
    dv_require(call, fabs(recipe->warp) <= DV_FRACTAL_REACH, "from -1e100 to 1e100");
}

static double cost_of(const dv_fractal_recipe *recipe)
{
    static const double layer_costs[][2] = {
        [DV_PERLIN] = {2, 4}, [DV_SIMPLEX] = {2, 4}, [DV_CELLULAR] = {3, 10}};
    int layers = recipe->octaves + (recipe->warp != 0 ? recipe->axes : 0);
    return layers * layer_costs[recipe->kind][recipe->axes - 2];
}

DV_BINDING(noise_fractal)
{
    dv_fractal_recipe recipe;
    recipe.axes = dv_points_or_pairs(call, "positions");
    read_recipe(call, &recipe);
    dv_output_or_out(call, NPY_FLOAT64, 0);
    if (call->failed)
        return dv_end(call, NULL);
    dv_fractal plan;
    dv_plan_fractal(&plan, &recipe);
    return dv_map_rows(call, dv_kernels->fractal_noise, &plan, cost_of(&recipe));
}

/* The heights of a terrain, with its rows end to end. */
DV_BINDING(noise_fractal_field)
{
    size_t rows = dv_count(call, "rows");
    size_t columns = dv_count(call, "columns");
    dv_vec3 origin = dv_vector(call, "origin");
    double spacing[4];
    dv_numbers(call, "spacing", spacing, DV_TWO, "2 numbers");
    dv_fractal_field field = {.x = {origin.x, spacing[0], columns},
                              .y = {origin.y, spacing[1], rows}};
    field.amplitude = dv_number(call, "amplitude");
    dv_fractal_recipe recipe = {.axes = 2};
    read_recipe(call, &recipe);
    if (call->failed)
        return dv_end(call, NULL);
    dv_plan_fractal(&field.noise, &recipe);
    dv_generate(call, (double)rows * (double)columns);
    return dv_map_to_new(call, 0, dv_kernels->heightfield_fractal, &field, cost_of(&recipe));
}

PyMethodDef dv_noise_methods[] = {
    DV_METHOD(noise_perlin),
    DV_METHOD(noise_offset),
    DV_METHOD(noise_fractal),
    DV_METHOD(noise_fractal_field),
    {0},
};
