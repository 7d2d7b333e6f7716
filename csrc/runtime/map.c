#include "runtime/map.h"
#include "runtime/dispatch.h"

static size_t padded_count(size_t count) { return dv_round_up(count, dv_kernels->padding); }

/* Repeats the first row until there are `count`, with copies of twice the length each time. */
static void repeat_row(double *rows, size_t width, size_t count)
{
    size_t done = dv_min_size(count, 4);
    for (size_t row = 1; row < done; row++) {
        for (size_t k = 0; k < width; k++)
            rows[row * width + k] = rows[k];
    }
    for (; done < count; done *= 2)
        memcpy(rows + done * width, rows, dv_min_size(done, count - done) * width * sizeof *rows);
}

/* Rows from `row` on, and then the last of them again as padding. */
static void stage_rows(double *stage, const dv_map_input *input, size_t row, size_t count,
                       size_t padded)
{
    size_t width = input->width;
    dv_view_copy(stage, &input->view, row * width, count * width);
    repeat_row(stage + (count - 1) * width, width, padded - count + 1);
}

/* The stage has a slot for each operand. */
static size_t stage_size(const dv_map *map)
{
    size_t bytes = 0;
    for (int i = 0; i < map->input_count; i++)
        bytes += map->inputs[i].width * sizeof(double);
    for (int i = 0; i < map->output_count; i++)
        bytes += map->outputs[i].size;
    return map->slot_rows * bytes / sizeof(double);
}

/* An input that all rows share is staged once, for every batch. */
static void stage_shared(const dv_map *map, double *stage)
{
    for (int i = 0; i < map->input_count; i++) {
        if (map->inputs[i].shared)
            stage_rows(stage, &map->inputs[i], 0, 1, map->slot_rows);
        stage += map->slot_rows * map->inputs[i].width;
    }
}

/* One batch. Whatever is not dense doubles goes through the stage, and all of a padded batch. */
static void run_batch(const dv_map *map, size_t frame, size_t first, double *stage)
{
    size_t count = dv_min_size(map->rows - first, map->tile), row = frame * map->rows + first;
    size_t padded = padded_count(count);
    dv_batch batch = {.first = first, .count = padded, .params = map->params};
    if (map->frame_data)
        batch.frame = map->frame_data + frame * map->frame_size;

    for (int i = 0; i < map->input_count; i++) {
        const dv_map_input *input = &map->inputs[i];
        size_t width = input->width;
        batch.shared[i] = input->shared;
        if (input->shared)
            batch.in[i] = stage;
        else if (count == padded)
            batch.in[i] = dv_view_direct(&input->view, DV_FLOAT64, row * width, count * width);
        if (!batch.in[i]) {
            stage_rows(stage, input, row, count, padded);
            batch.in[i] = stage;
        }
        stage += map->slot_rows * width;
    }
    for (int i = 0; i < map->output_count; i++) {
        size_t size = map->outputs[i].size;
        batch.out[i] = count == padded ? (void *)(map->outputs[i].data + row * size) : stage;
        stage += map->slot_rows * size / sizeof(double);
    }

    map->kernel(&batch);

    for (int i = 0; count < padded && i < map->output_count; i++) {
        size_t size = map->outputs[i].size;
        memcpy(map->outputs[i].data + row * size, batch.out[i], count * size);
    }
}

static void run_batches(void *context, size_t begin, size_t end, dv_run *run)
{
    const dv_map *map = context;
    begin += map->done;
    end += map->done;
    DV_ALIGNED double small[2048];
    size_t size = stage_size(map);
    double *stage = size <= DV_LENGTH(small) ? small : dv_allocate_doubles(run, size);
    if (stage)
        stage_shared(map, stage);
    size_t tiles = dv_ceil_div(map->rows, map->tile), frame = begin / tiles, tile = begin % tiles;
    for (size_t i = begin; stage && i < end; i++) {
        run_batch(map, frame, tile * map->tile, stage);
        if (++tile == tiles)
            tile = 0, frame++;
    }
    if (stage != small)
        free(stage);
}

void dv_run_map(dv_run *run, dv_map *map, double cost)
{
    enum { BATCH_COST = 40, LONGEST_BATCH = 4000000, REPORT_COST = 100000000 };
    /* Ctrl-C has to wait for a batch, so searches that may be slow get short ones. */
    size_t most =
        cost * DV_TILE > LONGEST_BATCH ? padded_count((size_t)(LONGEST_BATCH / cost) + 1) : DV_TILE;
    map->tile = dv_min_size(map->rows, most);
    map->slot_rows = padded_count(map->tile);
    double batch_cost = BATCH_COST + cost * (double)map->tile;
    size_t batches = map->frames * dv_ceil_div(map->rows, map->tile);
    /* Threads are joined for each report, so only a host that listens gets any. */
    size_t stint = run->reported ? (size_t)(REPORT_COST / batch_cost) + 1 : batches;
    for (map->done = 0; map->done < batches && run->status == DV_OK; map->done += stint) {
        dv_report(run, (double)map->done / (double)batches);
        dv_parallel_for(run, run_batches, map, dv_min_size(stint, batches - map->done), batch_cost);
    }
}
