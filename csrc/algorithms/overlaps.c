#include "algorithms/overlaps.h"
#include "runtime/dispatch.h"

enum { SEARCH_COST = 200, PAIR_COST = 5, LONGEST_STINT = 1 << 16 };

/* A lower bound that takes no search: footprints that all cover one point overlap each other. */
static double pairs_in_crowds(const dv_footprint_tree *tree)
{
    double pairs = 0, crowd = 0, x = NAN, y = NAN;
    for (size_t slot = 0; slot < tree->count; slot++) {
        dv_footprint one = dv_footprint_in(tree, slot);
        double inner = 0.99 * dv_min(one.half_x, one.half_y);
        if ((one.x - x) * (one.x - x) + (one.y - y) * (one.y - y) < inner * inner)
            pairs += ++crowd;
        else
            x = one.x, y = one.y, crowd = 0;
    }
    return pairs;
}

typedef struct {
    dv_overlaps *job;
    size_t first; /* slot */
} overlap_stint;

static void count_pair(void *context, size_t slot)
{
    (void)slot;
    ++*(size_t *)context;
}

static void count_pairs(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const overlap_stint *stint = context;
    const dv_footprint_tree *tree = &stint->job->tree;
    for (size_t slot = stint->first + begin; slot < stint->first + end; slot++) {
        dv_footprint one = dv_footprint_in(tree, slot);
        size_t count = 0;
        uint32_t next = dv_row_in(tree, slot) + 1;
        dv_kernels->footprints_search(tree, &one, next, count_pair, &count);
        stint->job->starts[next] = count;
    }
}

/* A search may find nothing or a million, so each stint goes by what the one before it cost. */
double dv_count_overlaps(dv_run *run, dv_overlaps *job, double most)
{
    const dv_footprint_tree *tree = &job->tree;
    double pairs = (double)tree->count * (double)tree->count / 2 > most ? pairs_in_crowds(tree) : 0;
    if (pairs > most)
        return pairs;
    memset(job->starts, 0, (job->rows + 1) * sizeof *job->starts);
    double cost = SEARCH_COST;
    pairs = 0;
    for (size_t first = 0, size = 64; first < tree->count && pairs <= most; first += size) {
        dv_report(run, 0.1 + 0.4 * (double)first / (double)tree->count);
        size = dv_min_size(tree->count - first, 1 + (size_t)(LONGEST_STINT * SEARCH_COST / cost));
        size = dv_min_size(size, 4 * first + 64);
        dv_parallel_for(run, count_pairs, &(overlap_stint){job, first}, size, cost);
        double before = pairs;
        for (size_t slot = first; slot < first + size; slot++)
            pairs += (double)job->starts[dv_row_in(tree, slot) + 1];
        cost = SEARCH_COST + PAIR_COST * (pairs - before) / (double)size;
    }
    for (size_t row = 0; row < job->rows; row++)
        job->starts[row + 1] += job->starts[row];
    return pairs;
}

typedef struct {
    const dv_footprint_tree *tree;
    dv_keyed *next;
} partner_list;

static void list_partner(void *context, size_t slot)
{
    partner_list *list = context;
    list->next++->key = dv_row_in(list->tree, slot);
}

/* A row's partners are sorted where its pairs will be, which have room for twice as many. */
static void list_pairs(void *context, size_t begin, size_t end, dv_run *run)
{
    const overlap_stint *stint = context;
    const dv_overlaps *job = stint->job;
    for (size_t slot = stint->first + begin; slot < stint->first + end; slot++) {
        uint32_t row = dv_row_in(&job->tree, slot);
        size_t count = job->starts[row + 1] - job->starts[row], last = job->tree.count - 1;
        dv_prefetch_line(
            (uintptr_t)&job->starts[dv_row_in(&job->tree, dv_min_size(slot + 4, last))]);
        if (!count)
            continue;
        int64_t (*pairs)[2] = job->pairs + job->starts[row];
        dv_keyed *partners = (dv_keyed *)pairs;
        dv_footprint one = dv_footprint_in(&job->tree, slot);
        dv_prefetch_line((uintptr_t)pairs);
        dv_kernels->footprints_search(&job->tree, &one, row + 1, list_partner,
                                      &(partner_list){&job->tree, partners});
        dv_sort(run, partners, partners + count, count);
        while (count-- > 0) {
            int64_t pair[] = {row, partners[count].key};
            memcpy(pairs[count], pair, sizeof pair);
        }
    }
}

void dv_list_overlaps(dv_run *run, dv_overlaps *job)
{
    size_t count = job->tree.count;
    double cost =
        SEARCH_COST + 4 * PAIR_COST * (double)job->starts[job->rows] / ((double)count + 1);
    for (size_t first = 0; first < count; first += LONGEST_STINT) {
        dv_report(run, 0.5 + 0.5 * (double)first / (double)count);
        dv_parallel_for(run, list_pairs, &(overlap_stint){job, first},
                        dv_min_size(count - first, LONGEST_STINT), cost);
    }
}

typedef struct {
    bool *is_blocked;
    const dv_footprint *footprints;
    const dv_footprint_tree *tree;
} blocking;

static void find_blocked(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const blocking *job = context;
    for (size_t row = begin; row < end; row++) {
        size_t count = 0;
        dv_kernels->footprints_search(job->tree, &job->footprints[row], 0, count_pair, &count);
        job->is_blocked[row] = count > 0;
    }
}

void dv_find_blocked(dv_run *run, bool *is_blocked, const dv_footprint *footprints, size_t count,
                     const dv_footprint_tree *tree)
{
    dv_parallel_for(run, find_blocked, &(blocking){is_blocked, footprints, tree}, count,
                    10 * SEARCH_COST);
}
