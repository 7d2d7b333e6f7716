/* The splines' tables come joined end to end. Spline has checked their values, and their sizes are
 * checked again here. */
#include "python/heightfield.h"

#include "algorithms/beds.h"

/* A row of the table of roads. */
typedef struct {
    double segments, half_width, has_controls;
    dv_quat rotation; /* of the spline's component */
} road_row;

/* What is left of a joined table. */
typedef struct {
    const double *next;
    size_t rows;
    int width;
} joined_table;

static joined_table read_joined(dv_call *call, const char *name, int width)
{
    joined_table table = {.width = width};
    table.next = dv_lookup_table(call, name, width, &table.rows);
    return table;
}

static const double *take(dv_call *call, joined_table *table, size_t rows)
{
    dv_require_shape(call, rows <= table->rows, "a whole table");
    if (call->failed)
        return NULL;
    const double *taken = table->next;
    table->next += rows * (size_t)table->width;
    table->rows -= rows;
    return taken;
}

/* Reads the local cubics, the turns and the controls. */
static void read_frames(dv_call *call, dv_bed *beds, const road_row *roads, size_t count)
{
    joined_table cubics = read_joined(call, "local", DV_CUBIC_WIDTH);
    joined_table turns = read_joined(call, "turns", 4), controls = read_joined(call, "controls", 4);
    for (size_t i = 0; i < count && !call->failed; i++) {
        dv_spline local = beds[i].tree.spline;
        local.cubics = (const dv_cubic *)take(call, &cubics, local.segments + 1);
        size_t rows = roads[i].has_controls ? local.segments + 2 : 1;
        beds[i].frames = (dv_spline_frames){
            .stations.spline = local,
            .turns = take(call, &turns, rows),
            .controls = roads[i].has_controls ? take(call, &controls, rows) : NULL,
            .before = roads[i].rotation,
            .after = {0, 0, 0, 1}};
    }
}

/* Reads the roads, the whole numbers from 0, the cubics, the nodes and, to bank, the frames. */
static void read_beds(dv_call *call, dv_bed_network *network)
{
    const road_row *roads = (const road_row *)dv_lookup_table(
        call, "roads", sizeof(road_row) / sizeof(double), &network->count);
    joined_table numbers = read_joined(call, "distances", 0);
    joined_table cubics = read_joined(call, "cubics", DV_CUBIC_WIDTH);
    joined_table nodes = read_joined(call, "nodes", DV_NODE_WIDTH);
    dv_bed *beds = dv_scratch(call, (double)network->count * sizeof *beds);
    for (size_t i = 0; i < network->count && !call->failed; i++) {
        bool fits = roads[i].segments >= 0 && roads[i].segments + 2 <= (double)numbers.rows;
        dv_require_shape(call, fits, "a whole table");
        size_t segments = fits ? (size_t)roads[i].segments : 0;
        dv_spline_tree tree = {.first_segment = dv_first_segment_node(segments),
                               .width = 2,
                               .reach = (roads[i].half_width + network->shoulder) * 1.01 + 1,
                               .planar = true};
        tree.spline = (dv_spline){(const dv_cubic *)take(call, &cubics, segments + 1), numbers.next,
                                  segments, 1};
        tree.nodes = take(call, &nodes, tree.first_segment + segments);
        beds[i] = (dv_bed){.tree = tree, .half_width = roads[i].half_width};
    }
    network->beds = beds;
    network->bank = call->args_left > 0;
    if (network->bank)
        read_frames(call, beds, roads, network->count);
}

DV_BINDING(beds_flatten)
{
    dv_bed_network network = {.ground = dv_read_heightfield(call)};
    network.shoulder = dv_number(call, "shoulder");
    dv_read_report(call);
    read_beds(call, &network);
    size_t count = 0;
    if (dv_start_work(call, DV_THREAD_COST)) {
        count = dv_cut_beds(&call->run, NULL, &network, dv_size_limit / sizeof(dv_bed_piece));
        dv_end_work(call);
    }
    dv_bed_piece *pieces = dv_scratch(call, (double)count * sizeof *pieces);
    PyArrayObject *heights = dv_new_grid(call, &network.ground, NPY_FLOAT64);
    if (dv_start_work(call, DV_THREAD_COST)) {
        dv_cut_beds(&call->run, pieces, &network, count);
        dv_flatten(&call->run, PyArray_DATA(heights), &network, pieces, count);
        dv_end_work(call);
    }
    return dv_end(call, (PyObject *)heights);
}

PyMethodDef dv_beds_methods[] = {DV_METHOD(beds_flatten), {0}};
