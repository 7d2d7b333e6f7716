/* Hex maps. A map's tables live in a capsule, out of Python's reach, so the drivers trust them. */
#include "python/call.h"

#include "algorithms/hexmap.h"

static const char CAPSULE_NAME[] = "directive._core.hexmap";
static const dv_hexmap NO_MAP;

static const dv_hexmap *read_map(dv_call *call)
{
    PyObject *capsule = dv_next(call, "map");
    dv_require_shape(call, PyCapsule_IsValid(capsule, CAPSULE_NAME), "made by hexmap_build");
    return call->failed ? &NO_MAP : PyCapsule_GetPointer(capsule, CAPSULE_NAME);
}

static const int32_t *read_cells(dv_call *call, const char *name, size_t *count)
{
    PyArrayObject *array = (PyArrayObject *)dv_next(call, name);
    dv_require_shape(call, dv_is_dense(array, 2, NPY_INT32) && PyArray_DIM(array, 1) == 2,
                     "dense int32 pairs");
    *count = call->failed ? 0 : (size_t)PyArray_DIM(array, 0);
    return call->failed ? NULL : PyArray_DATA(array);
}

/* An item of any type for each cell, and its number of bytes. */
static const void *read_items(dv_call *call, const char *name, const dv_hexmap *map, size_t *size)
{
    PyArrayObject *array = (PyArrayObject *)dv_next(call, name);
    bool is_dense = PyArray_Check((PyObject *)array) && PyArray_NDIM(array) == 1 &&
                    PyArray_IS_C_CONTIGUOUS(array);
    dv_require_shape(call, is_dense && (size_t)PyArray_DIM(array, 0) == map->count,
                     "dense, with one item a cell");
    *size = call->failed ? 0 : (size_t)PyArray_ITEMSIZE(array);
    return call->failed ? NULL : PyArray_DATA(array);
}

/* Of shape (rows, width), or (rows,) if `width` is 0. NULL after a failure. */
static PyArrayObject *new_rows(dv_call *call, int type, size_t rows, int width)
{
    return dv_new_array(call, width ? 2 : 1, (npy_intp[]){(npy_intp)rows, width}, type);
}

/* Any cells, to a new int32 array. The first argument is their name. */
DV_BINDING(hexmap_cells)
{
    static const char *const names[] = {"cells", "sources", "start", "end", NULL};
    static const double no_shear[2] = {0, 0};
    dv_input(call, names[dv_choice(call, "name", names)], 2);
    dv_output(call, NPY_INT32, 2);
    dv_output_verdicts(call, "cells must be integers that fit int32");
    return dv_map_rows(call, dv_kernels->hexgrid_shear, no_shear, 1);
}

/* The capsule's context is a list of the arrays that hold the map and its tables. */
static void release_map(PyObject *capsule) { Py_DecRef(PyCapsule_GetContext(capsule)); }

static void *add_table(dv_call *call, PyObject *tables, size_t words)
{
    PyArrayObject *table = new_rows(call, NPY_INT32, words, 0);
    if (table && PyList_Append(tables, (PyObject *)table) < 0)
        call->failed = true;
    return call->failed ? NULL : PyArray_DATA(table);
}

static PyObject *seal(dv_call *call, const dv_hexmap *map, PyObject *tables)
{
    void *kept = add_table(call, tables, sizeof *map / sizeof(int32_t));
    PyObject *capsule = kept ? dv_own(call, PyCapsule_New(kept, CAPSULE_NAME, release_map)) : NULL;
    if (capsule) {
        memcpy(kept, map, sizeof *map);
        PyCapsule_SetContext(capsule, Py_NewRef(tables));
    }
    return capsule;
}

/* Zeros for None. */
static dv_cell read_wrap(dv_call *call)
{
    if (dv_skip_none(call))
        return (dv_cell){0, 0};
    double n[4];
    dv_numbers(call, "wrap", n, DV_TWO, "2 integers (q, r)");
    dv_require_shape(call, n[0] == floor(n[0]) && n[1] == floor(n[1]), "2 integers (q, r)");
    double longer = fmax(fabs(n[0]), fabs(n[1]));
    dv_require(call, longer >= 1 && longer <= DV_LONGEST_WRAP, "a step of 1 to 2**24 cells");
    return call->failed ? (dv_cell){0, 0} : (dv_cell){(int64_t)n[0], (int64_t)n[1]};
}

static void refuse_repeat(dv_call *call, const dv_hexmap *map, int32_t repeat)
{
    dv_cell cell = dv_cell_at(map->cells, (size_t)repeat);
    dv_refuse(call, dv_parameter_error,
              "cells must be distinct%s, got cells[%d] = cells[%d] = [%d, %d]",
              map->wraps ? " once wrapped" : "", dv_hexmap_find(map, cell), repeat, (int)cell.q,
              (int)cell.r);
}

DV_BINDING(hexmap_build)
{
    dv_hexmap map = {0};
    const int32_t *cells = read_cells(call, "cells", &map.count);
    dv_cell wrap = read_wrap(call);
    if (map.count > INT32_MAX)
        dv_refuse(call, PyExc_ValueError, "a map holds at most %d cells, got %zu", INT32_MAX,
                  map.count);
    PyObject *tables = call->failed ? NULL : dv_own(call, PyList_New(0));
    map.cells = add_table(call, tables, 2 * map.count);
    if (dv_start_work(call, DV_HEXMAP_PASS_COST * (double)map.count)) {
        dv_hexmap_measure(&call->run, &map, cells, wrap);
        dv_end_work(call);
    }

    dv_require_room(call, 4 * (8 * (double)map.count + (double)map.slot_count), "the map");
    map.slots = add_table(call, tables, map.slot_count);
    map.neighbors = add_table(call, tables, 6 * map.count);
    int32_t repeat = DV_NO_CELL;
    if (dv_start_work(call, DV_HEXMAP_LINK_COST * (double)map.count)) {
        repeat = dv_hexmap_link(&call->run, &map);
        dv_end_work(call);
    }
    if (repeat != DV_NO_CELL)
        refuse_repeat(call, &map, repeat);
    return dv_end(call, seal(call, &map, tables));
}

DV_BINDING(hexmap_index)
{
    const dv_hexmap *map = read_map(call);
    dv_input(call, "cells", 2);
    dv_output_or_out(call, NPY_INT64, 0);
    dv_output_verdicts(call, "cells must be integers that fit int32");
    return dv_map_rows(call, dv_hexmap_index, map, map->is_hashed ? DV_HEXMAP_LINK_COST : 4);
}

DV_BINDING(hexmap_neighbors)
{
    const dv_hexmap *map = read_map(call);
    PyArrayObject *out = new_rows(call, NPY_INT64, map->count, 6);
    if (dv_start_work(call, 6 * DV_HEXMAP_PASS_COST * (double)map->count)) {
        dv_hexmap_neighbors(&call->run, PyArray_DATA(out), map);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)out);
}

DV_BINDING(hexmap_regions)
{
    const dv_hexmap *map = read_map(call);
    size_t size;
    const char *labels = read_items(call, "labels", map, &size);
    PyArrayObject *out = new_rows(call, NPY_INT64, map->count, 0);
    if (dv_start_work(call, DV_HEXMAP_LINK_COST * (double)map->count)) {
        dv_hexmap_regions(&call->run, PyArray_DATA(out), map, labels, size);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)out);
}

static void refuse_cost(dv_call *call, const dv_hex_search *search, size_t place)
{
    size_t row = search->cost_step == 6 ? place / 6 : place;
    dv_cell cell = dv_cell_at(search->map->cells, row);
    PyObject *cost = dv_own(call, PyFloat_FromDouble(search->cost[place]));
    char side[8] = "";
    if (search->cost_step == 6)
        snprintf(side, sizeof side, ", %d", (int)(place % 6));
    dv_refuse(call, dv_parameter_error,
              "cost[%zu%s] must be zero or more, got %R for cell [%d, %d]", row, side, cost,
              (int)cell.q, (int)cell.r);
}

/* Reads `cost`, flat: one for all, one a cell or six a cell. Readies a search without a source. */
static void begin_search(dv_call *call, dv_hex_search *search)
{
    size_t count = search->map->count, costs;
    search->cost = dv_lookup_table(call, "cost", 0, &costs);
    search->cost_step = costs == count ? 1 : costs == 6 * count ? 6 : 0;
    dv_require_shape(call, search->cost_step || costs == 1, "one for all, or one or six a cell");
    if (search->cost_step == 6 && !search->totals)
        search->totals = dv_scratch(call, (double)count * sizeof *search->totals);
    search->heap = dv_scratch(call, dv_hex_search_room(search) * sizeof *search->heap);
    search->open = dv_scratch(call, (double)(count + 1));
    int64_t bad = -1;
    if (dv_start_work(call, DV_HEXMAP_PASS_COST * (double)(count + costs))) {
        bad = dv_hex_search_begin(&call->run, search);
        dv_end_work(call);
    }
    if (bad >= 0)
        refuse_cost(call, search, (size_t)bad);
}

/* Reads the sources and the cost, and searches the whole map. Sources that are not in it are
 * skipped: HexMap has refused them. */
static void spread_from_sources(dv_call *call, dv_hex_search *search)
{
    size_t count;
    const int32_t *sources = read_cells(call, "sources", &count);
    dv_require(call, count <= INT32_MAX, "fewer than 2**31");
    begin_search(call, search);
    if (dv_start_work(call, DV_HEXMAP_SEARCH_COST * (double)(search->map->count + count))) {
        for (size_t i = 0; i < count && dv_loop_goes_on(&call->run, i, DV_HEXMAP_LINK_COST); i++)
            dv_hex_search_seed(search, dv_hexmap_find(search->map, dv_cell_at(sources, i)),
                               (int32_t)i);
        dv_hex_search_spread(&call->run, search, DV_NO_CELL);
        dv_end_work(call);
    }
}

DV_BINDING(hexmap_cost_field)
{
    const dv_hexmap *map = read_map(call);
    PyArrayObject *out = new_rows(call, NPY_FLOAT64, map->count, 0);
    spread_from_sources(call,
                        &(dv_hex_search){.map = map, .totals = out ? PyArray_DATA(out) : NULL});
    return dv_end(call, (PyObject *)out);
}

DV_BINDING(hexmap_territories)
{
    const dv_hexmap *map = read_map(call);
    PyArrayObject *out = new_rows(call, NPY_INT64, map->count, 0);
    spread_from_sources(call,
                        &(dv_hex_search){.map = map, .owners = out ? PyArray_DATA(out) : NULL});
    return dv_end(call, (PyObject *)out);
}

static int32_t read_index(dv_call *call, const char *name, const dv_hexmap *map)
{
    size_t index = dv_count(call, name);
    dv_require(call, index < map->count, "the index of a cell");
    return call->failed ? DV_NO_CELL : (int32_t)index;
}

DV_BINDING(hexmap_path)
{
    const dv_hexmap *map = read_map(call);
    int32_t start = read_index(call, "start", map), end = read_index(call, "end", map);
    dv_hex_search search = {.map = map, .from = dv_scratch(call, 4 * (double)map->count)};
    begin_search(call, &search);
    size_t length = 0;
    if (dv_start_work(call, DV_HEXMAP_SEARCH_COST * (double)map->count)) {
        dv_hex_search_seed(&search, start, 0);
        if (dv_hex_search_spread(&call->run, &search, end))
            length = dv_hex_search_length(&call->run, &search, end);
        dv_end_work(call);
    }
    PyArrayObject *out = new_rows(call, NPY_INT32, length, 2);
    if (dv_start_work(call, DV_HEXMAP_LINK_COST * (double)length)) {
        dv_hex_search_trace(&call->run, PyArray_DATA(out), &search, end, length);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)out);
}

/* The starts and the ends are each one for all, or one a line. */
DV_BINDING(hexmap_visible)
{
    dv_hex_sight sight = {.map = read_map(call)};
    size_t starts, ends, size;
    sight.starts = read_cells(call, "start", &starts);
    sight.ends = read_cells(call, "end", &ends);
    dv_require_shape(call, starts == ends || starts == 1 || ends == 1, "as many as the starts");
    sight.count = starts == 1 ? ends : starts;
    sight.start_step = starts != 1, sight.end_step = ends != 1;
    sight.blocked = read_items(call, "blocked", sight.map, &size);
    dv_require_shape(call, size == 1, "flags");
    if (!dv_skip_none(call)) {
        sight.heights = dv_lookup_table(call, "heights", 0, &size);
        dv_require_shape(call, size == sight.map->count, "one a cell");
    }
    sight.eye = dv_number(call, "eye");

    PyArrayObject *out = new_rows(call, NPY_BOOL, sight.count, 0);
    double cost = out ? dv_hex_sight_cost(&sight) : 0;
    if (dv_start_work(call, cost * (double)sight.count)) {
        sight.visible = PyArray_DATA(out);
        dv_hex_sight_trace(&call->run, &sight, cost);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)out);
}

/* Returns all corners, where each loop's end among them (with spare rows), and how many loops. */
DV_BINDING(hexmap_outline)
{
    const dv_hexmap *map = read_map(call);
    size_t edges = 0, loops = 0;
    if (dv_start_work(call, 6 * DV_HEXMAP_PASS_COST * (double)map->count)) {
        edges = dv_hexmap_count_rim(&call->run, map);
        dv_end_work(call);
    }
    dv_require(call, !map->wraps, "one that does not wrap"); /* or loops could be shorter than 6 */
    PyArrayObject *corners = new_rows(call, NPY_FLOAT64, edges, 2);
    PyArrayObject *ends = new_rows(call, NPY_INT64, edges / 6, 0);
    uint8_t *walked = dv_scratch(call, (double)map->count);
    if (dv_start_work(call, DV_HEXMAP_LINK_COST * (double)(edges + map->count))) {
        loops =
            dv_hexmap_outline(&call->run, PyArray_DATA(corners), PyArray_DATA(ends), map, walked);
        dv_end_work(call);
    }
    if (call->failed)
        return dv_end(call, NULL);
    return dv_end(call, dv_own(call, Py_BuildValue("OOn", corners, ends, (Py_ssize_t)loops)));
}

PyMethodDef dv_hexmap_methods[] = {
    DV_METHOD(hexmap_cells),
    DV_METHOD(hexmap_build),
    DV_METHOD(hexmap_index),
    DV_METHOD(hexmap_neighbors),
    DV_METHOD(hexmap_regions),
    DV_METHOD(hexmap_cost_field),
    DV_METHOD(hexmap_territories),
    DV_METHOD(hexmap_path),
    DV_METHOD(hexmap_visible),
    DV_METHOD(hexmap_outline),
    {0},
};
