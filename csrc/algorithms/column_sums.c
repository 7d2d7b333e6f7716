/* The column-wise statistics that are made of sums, added in the order that runtime/fold.c and
 * kernels/stats.c have for one series. */
#include "algorithms/columns.h"
#include "algorithms/stats.h"
#include "runtime/dispatch.h"

typedef struct {
    dv_terms_kernel *add_terms;
    dv_finish_kernel *finish;
    bool is_spread; /* a value has two terms, measured from the first of its block */
    bool is_total;  /* the sum is not divided */
} recipe;

/* Rows first .. end - 1, which are at most a block. */
typedef struct {
    dv_columns columns;
    const recipe *recipe;
    size_t first, end;
    const double *origins;
    double first_row[DV_MOST_COLUMNS], buffers[DV_TERM_ROWS][DV_MOST_COLUMNS];
} block;

static const double *read_row(double *buffer, dv_columns columns, size_t row)
{
    return dv_view_read(buffer, columns.rows, row * columns.job->count + columns.first,
                        columns.count);
}

static void fill_accumulator(double *out, block *work, size_t row)
{
    static DV_ALIGNED const double zeros[2 * DV_MOST_COLUMNS] = {0};
    for (const double *sums = zeros; row < work->end; sums = out) {
        dv_term_rows rows = {.count = 0};
        for (; rows.count < DV_TERM_ROWS && row < work->end; rows.count++, row += DV_ACCUMULATORS)
            rows.row[rows.count] = read_row(work->buffers[rows.count], work->columns, row);
        rows.continues = row + (DV_TERM_ROWS - 1) * DV_ACCUMULATORS < work->end;
        work->recipe->add_terms(out, sums, &rows, work->origins, work->columns.count);
    }
}

/* Adds up `count` accumulators, as a balanced tree. The first has a value. */
static void sum_accumulators(double *out, block *work, const uint8_t *accumulators, size_t count)
{
    if (count == 1) {
        fill_accumulator(out, work, work->first + accumulators[0]);
        return;
    }
    sum_accumulators(out, work, accumulators, count / 2);
    if (work->first + accumulators[count / 2] < work->end) {
        DV_ALIGNED double others[2 * DV_MOST_COLUMNS];
        sum_accumulators(others, work, accumulators + count / 2, count / 2);
        size_t terms = (work->recipe->is_spread ? 2 : 1) * work->columns.count;
        dv_kernels->columns_sum(out, out, &(dv_term_rows){{others}, 1, false}, NULL, terms);
    }
}

static void sum_block(double *sums, block *work, dv_columns columns, const recipe *how,
                      size_t first)
{
    work->columns = columns;
    work->recipe = how;
    work->first = first;
    work->end = dv_min_size(first + DV_BLOCK, columns.job->length);
    work->origins = how->is_spread ? read_row(work->first_row, columns, first) : NULL;
    sum_accumulators(sums, work, DV_JOIN_ORDER, DV_ACCUMULATORS);
}

static void finish(dv_run *run, dv_columns columns, const recipe *how, const double *sums,
                   const double *origins)
{
    double *out = columns.job->out + columns.first;
    double divisor = how->is_total ? 1 : (double)columns.job->length;
    if (!how->finish(out, sums, origins, divisor, columns.count))
        dv_redo_non_finite(run, columns, out);
}

static void reduce_one_block(dv_run *run, dv_columns columns, const void *params)
{
    block work;
    DV_ALIGNED double sums[2 * DV_MOST_COLUMNS];
    sum_block(sums, &work, columns, params, 0);
    finish(run, columns, params, sums, work.origins);
}

/* Series of more than a block. Each chunk of each has a partial result, so that threads can share
 * the rows of a narrow table. */
enum { PARTIALS_AT_ONCE = 16 * DV_MOST_COLUMNS };

typedef struct {
    dv_columns all;
    const recipe *recipe;
    size_t strips, first_chunk;
    dv_partial *partials; /* a row for each chunk from that one on */
} tall_table;

static void merge(dv_partial *into, const dv_partial *next, const recipe *how)
{
    if (how->is_spread)
        dv_merge_spreads(into, next);
    else
        into->sums[0] += next->sums[0];
}

static void fold_chunk(const tall_table *table, dv_columns columns, size_t row)
{
    const recipe *how = table->recipe;
    dv_partial *out = table->partials + row * table->all.count + (columns.first - table->all.first);
    size_t begin = (table->first_chunk + row) * DV_CHUNK;
    size_t end = dv_min_size(begin + DV_CHUNK, columns.job->length);
    for (size_t first = begin; first < end; first += DV_BLOCK) {
        block work;
        DV_ALIGNED double sums[2 * DV_MOST_COLUMNS];
        sum_block(sums, &work, columns, how, first);
        for (size_t i = 0; i < columns.count; i++) {
            dv_partial next = {.sums = {sums[i], 0}};
            if (how->is_spread)
                next = dv_spread_of(work.end - first, work.origins[i], sums[i],
                                    sums[columns.count + i]);
            if (first == begin)
                out[i] = next;
            else
                merge(&out[i], &next, how);
        }
    }
}

static void fold_chunks(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const tall_table *table = context;
    for (size_t i = begin; i < end; i++)
        fold_chunk(table, dv_strip(table->all, i % table->strips), i / table->strips);
}

/* A merged spread is finished as one whose first terms sum to nothing. */
static void finish_totals(dv_run *run, dv_columns columns, const recipe *how,
                          const dv_partial *totals)
{
    DV_ALIGNED double sums[2 * DV_MOST_COLUMNS] = {0}, origins[DV_MOST_COLUMNS];
    for (size_t i = 0; i < columns.count; i++) {
        if (how->is_spread)
            origins[i] = totals[i].spread.origin,
            sums[columns.count + i] = totals[i].spread.squares;
        else
            sums[i] = totals[i].sums[0];
    }
    finish(run, columns, how, sums, origins);
}

/* Of up to PARTIALS_AT_ONCE columns. */
static void reduce_tall(dv_run *run, dv_columns all, const recipe *how)
{
    size_t length = all.job->length, chunks = dv_ceil_div(length, DV_CHUNK);
    size_t most = dv_min_size(chunks, PARTIALS_AT_ONCE / all.count);
    size_t doubles = (1 + most) * all.count * (sizeof(dv_partial) / sizeof(double));
    dv_partial *totals = (dv_partial *)dv_allocate_doubles(run, doubles);
    if (!totals)
        return;
    tall_table table = {all, how, dv_ceil_div(all.count, dv_strip_width(all)), 0,
                        totals + all.count};
    size_t values = dv_min_size(all.count, dv_strip_width(all)) * dv_min_size(length, DV_CHUNK);
    for (; table.first_chunk < chunks && run->status == DV_OK; table.first_chunk += most) {
        size_t rows = dv_min_size(most, chunks - table.first_chunk);
        dv_parallel_for(run, fold_chunks, &table, table.strips * rows,
                        2 * DV_SUM_COST * (double)values);
        for (size_t i = 0; i < rows * all.count && run->status == DV_OK; i++) {
            if (table.first_chunk == 0 && i < all.count)
                totals[i] = table.partials[i];
            else
                merge(&totals[i % all.count], &table.partials[i], how);
        }
    }
    for (size_t i = 0; i < table.strips && run->status == DV_OK; i++)
        finish_totals(run, dv_strip(all, i), how, totals + i * dv_strip_width(all));
    free(totals);
}

static void reduce(dv_run *run, dv_columns all, recipe how)
{
    if (all.job->length <= DV_BLOCK) {
        dv_for_strips(run, all, reduce_one_block, &how, DV_SUM_COST);
        return;
    }
    for (size_t end = all.first + all.count; all.first < end && run->status == DV_OK;
         all.first += all.count) {
        all.count = dv_min_size(PARTIALS_AT_ONCE, end - all.first);
        reduce_tall(run, all, &how);
    }
}

static void sums(dv_run *run, dv_columns all)
{
    reduce(run, all, (recipe){dv_kernels->columns_sum, dv_kernels->columns_mean, .is_total = true});
}

static void means(dv_run *run, dv_columns all)
{
    reduce(run, all,
           (recipe){.add_terms = dv_kernels->columns_sum, .finish = dv_kernels->columns_mean});
}

static void root_mean_squares(dv_run *run, dv_columns all)
{
    reduce(run, all,
           (recipe){.add_terms = dv_kernels->columns_squares, .finish = dv_kernels->columns_rms});
}

static void deviations(dv_run *run, dv_columns all)
{
    reduce(run, all,
           (recipe){dv_kernels->columns_spread, dv_kernels->columns_std, .is_spread = true});
}

const dv_column_statistic dv_column_sum = {sums, 32, SIZE_MAX},
                          dv_column_mean = {means, 32, SIZE_MAX},
                          dv_column_rms = {root_mean_squares, 32, SIZE_MAX},
                          dv_column_std = {deviations, 40, SIZE_MAX};
