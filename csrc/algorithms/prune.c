/* Taking the rows from the strongest down would jump all over memory. The same rows stay in any
 * order that settles one only when no stronger one is left around it. So we go from place to place,
 * and climb from each row to its strongest neighbour until there is none. */
#include "algorithms/prune.h"
#include "runtime/dispatch.h"
#include "simd/hash.h"

enum { SEARCH_COST = 200 };

/* A row's weakness is one long number: how far its rank is below the highest, in as few bits as all
 * need, and then the hash of its id. That is one to one, so no two ids tie. */
typedef struct {
    const dv_pruning *job;
    uint64_t highest;
    int rank_bits;
} weakness;

static weakness plan_weakness(const dv_pruning *job)
{
    int64_t highest = INT64_MIN, lowest = INT64_MAX;
    for (size_t row = 0; row < job->rows && job->ranks; row++) {
        highest = job->ranks[row] > highest ? job->ranks[row] : highest;
        lowest = job->ranks[row] < lowest ? job->ranks[row] : lowest;
    }
    weakness plan = {job, (uint64_t)highest, 0};
    for (uint64_t span = plan.highest - (uint64_t)lowest; job->ranks && span; span /= 2)
        plan.rank_bits++;
    return plan;
}

/* Its bits, 32 at a time from the top. */
DV_INLINE uint32_t digit_of(const weakness *plan, uint32_t row, int digit)
{
    uint64_t high = dv_hash(plan->job->key, (uint64_t)plan->job->ids[row]), low = 0;
    if (plan->rank_bits) {
        uint64_t behind = plan->highest - (uint64_t)plan->job->ranks[row];
        low = high << (64 - plan->rank_bits);
        high = behind << (64 - plan->rank_bits) | high >> 1 >> (plan->rank_bits - 1);
    }
    return (uint32_t)((digit < 2 ? high : low) >> (digit % 2 ? 0 : 32));
}

typedef struct {
    dv_footprint_tree *tree;
    uint8_t *stays;
    weakness plan;
    uint32_t *first_digits; /* by slot */
    uint32_t *around;       /* the slots that a search has found */
    size_t count;
} pruner;

static bool is_stronger(const pruner *job, uint32_t a, uint32_t b)
{
    uint32_t row_a = dv_row_in(job->tree, a), row_b = dv_row_in(job->tree, b);
    for (int digit = 1; digit < 4; digit++) {
        uint32_t of_a = digit_of(&job->plan, row_a, digit),
                 of_b = digit_of(&job->plan, row_b, digit);
        if (of_a != of_b)
            return of_a < of_b;
    }
    return row_a < row_b;
}

static void note_neighbour(void *context, size_t slot)
{
    pruner *job = context;
    job->around[job->count++] = (uint32_t)slot;
}

/* Among a slot and those that overlap it. */
static uint32_t strongest_around(pruner *job, uint32_t slot)
{
    dv_footprint own = dv_footprint_in(job->tree, slot);
    job->count = 0;
    dv_kernels->footprints_search(job->tree, &own, 0, note_neighbour, job);
    uint32_t least = job->first_digits[slot];
    for (size_t i = 0; i < job->count; i++) {
        uint32_t other = job->around[i], digit = job->first_digits[other];
        bool wins = digit < least;
        if ((digit == least) & (other != slot))
            wins = is_stronger(job, other, slot);
        slot = wins ? other : slot, least = wins ? digit : least;
    }
    return slot;
}

/* `path` has room for all slots. */
static void climb_from(dv_run *run, pruner *job, uint32_t *path, uint32_t start)
{
    path[0] = start;
    for (size_t length = 1; length > 0 && run->status == DV_OK;) {
        uint32_t slot = path[length - 1];
        if (!dv_is_present(job->tree, slot)) {
            length--;
            continue;
        }
        uint32_t strongest = strongest_around(job, slot);
        if (strongest != slot) {
            path[length++] = strongest;
        } else {
            job->stays[dv_row_in(job->tree, slot)] = true;
            dv_remove_footprint(job->tree, slot);
            for (size_t i = 0; i < job->count; i++)
                dv_remove_footprint(job->tree, job->around[i]);
        }
        dv_keep_going(run, SEARCH_COST + 5 * (double)job->count);
    }
}

static void evict(void *context, size_t slot) { dv_remove_footprint(context, slot); }

void dv_prune(dv_run *run, uint8_t *stays, dv_pruning *job)
{
    dv_footprint_tree *tree = &job->tree;
    for (size_t i = 0; i < job->obstacle_count && dv_loop_goes_on(run, i, SEARCH_COST); i++)
        dv_kernels->footprints_search(tree, &job->obstacles[i], 0, evict, tree);
    memset(stays, true, job->rows);
    for (size_t slot = 0; slot < tree->count; slot++)
        stays[dv_row_in(tree, slot)] = !job->ids && dv_is_present(tree, slot);
    if (!job->ids)
        return;

    uint32_t *by_row = job->spare, *path = by_row;
    pruner state = {tree, stays, plan_weakness(job), by_row + job->rows, by_row + 2 * job->rows, 0};
    for (size_t row = 0; row < job->rows; row++)
        by_row[row] = digit_of(&state.plan, (uint32_t)row, 0);
    for (size_t slot = 0; slot < tree->count; slot++)
        state.first_digits[slot] = by_row[dv_row_in(tree, slot)];
    for (size_t slot = 0; slot < tree->count && run->status == DV_OK; slot++) {
        if (slot % (1 << 18) == 0)
            dv_report(run, 0.3 + 0.7 * (double)slot / (double)tree->count);
        climb_from(run, &state, path, (uint32_t)slot);
    }
}
