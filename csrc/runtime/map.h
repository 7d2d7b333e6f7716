/* Runs a row kernel over whole arrays. */
#pragma once

#include "kernels/batch.h"
#include "runtime/parallel.h"
#include "runtime/view.h"

typedef struct {
    dv_view view;
    size_t width; /* doubles a row */
    bool shared;  /* every row is the same memory */
} dv_map_input;

/* frames x rows rows. Inputs are already broadcast to that, and outputs are dense. */
typedef struct {
    dv_row_kernel *kernel;
    const void *params;
    size_t frames, rows;
    size_t tile, slot_rows; /* of a batch, and with padding; dv_run_map chooses them */
    size_t done;            /* batches before the present parallel-for; its own too */
    const char *frame_data; /* may be NULL */
    size_t frame_size;      /* bytes */

    int input_count, output_count;
    dv_map_input inputs[DV_MAX_OPERANDS];
    struct {
        char *data;
        size_t size; /* bytes a row */
    } outputs[DV_MAX_OPERANDS];
} dv_map;

/* `cost` is that of one row. A run that takes reports is told the fraction of the rows done. */
void dv_run_map(dv_run *run, dv_map *map, double cost);
