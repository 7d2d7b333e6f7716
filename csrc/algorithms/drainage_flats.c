/* Winding ways across flats.
 *
 * The shortest ways to an outlet run side by side along the grid, and hug the shore. Here a front
 * spreads from the outlets, and each sample drains to the one from which the front first reaches
 * it. The front lingers at a sample for a hashed time, and for longer in the shallows, so the ways
 * gather into a tree whose trunks follow the drowned valleys. They never cross.
 *
 * Times are small integers, so the queue is a wheel of lists (Dial 1969) and the work is linear. */
#include "algorithms/drainage.h"
#include "simd/hash.h"

enum { SLOTS = 256 };

#define NO_SAMPLE UINT32_MAX

typedef struct {
    dv_patch flat;
    uint8_t *ways;
    double slowest[DV_FLOW_NEIGHBORS]; /* the longest wait after a step that way */

    uint32_t slots[SLOTS]; /* the first sample that is due at each time */
    uint32_t *next;        /* for each sample, the next in its slot */
    size_t now, waiting;
} front;

/* `way` leads back to where the front came from. */
DV_INLINE void reach(front *at, size_t sample, int way)
{
    const dv_patch *flat = &at->flat;
    double depth = flat->depth > 0 ? flat->level - flat->ground->heights[sample] : 0;
    double shallow = depth < flat->depth ? 1 - depth / flat->depth : depth == 0;
    double luck = dv_hash_fraction(dv_hash(0, sample));
    double wait = at->slowest[way] * (0.1 + 0.9 * shallow * shallow) * luck * luck;
    uint32_t *slot = &at->slots[(at->now + 1 + (size_t)(int)wait) % SLOTS];
    at->next[sample] = *slot;
    *slot = (uint32_t)sample;
    at->waiting++;
    at->ways[sample] = (uint8_t)way;
}

/* An outlet is as high as the flat, but has a way down. Straight steps to one come first. */
static void start_at_outlets(dv_run *run, front *at)
{
    static const uint8_t PREFERRED[DV_FLOW_NEIGHBORS] = {1, 3, 4, 6, 0, 2, 5, 7};
    const dv_patch *flat = &at->flat;
    for (size_t i = 0; i < flat->count && dv_loop_goes_on(run, i + 1, 5); i++) {
        size_t sample = flat->members[i];
        for (int k = 0; k < DV_FLOW_NEIGHBORS; k++) {
            size_t neighbor = sample + flat->steps.offset[PREFERRED[k]];
            if (flat->marks[neighbor] == DV_UNMARKED && flat->filled[neighbor] == flat->level) {
                reach(at, sample, PREFERRED[k]);
                break;
            }
        }
    }
}

static void spread(dv_run *run, front *at)
{
    for (size_t turn = 1; at->waiting > 0 && dv_loop_goes_on(run, turn, 30); turn++) {
        while (at->slots[at->now] == NO_SAMPLE)
            at->now = (at->now + 1) % SLOTS;
        size_t sample = at->slots[at->now];
        at->slots[at->now] = at->next[sample];
        at->waiting--;
        DV_UNROLL
        for (int way = 0; way < DV_FLOW_NEIGHBORS; way++) {
            size_t neighbor = sample - at->flat.steps.offset[way];
            if (at->ways[neighbor] >= DV_FLOW_PIT)
                reach(at, neighbor, way);
        }
    }
}

static void mark_flats(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const front *at = context;
    uint8_t *restrict marks = at->flat.marks;
    const uint8_t *restrict ways = at->ways;
    for (size_t i = begin; i < end; i++)
        marks[i] = ways[i] >= DV_FLOW_PIT ? DV_MARKED : DV_UNMARKED;
}

void dv_drainage_route(dv_run *run, uint8_t *ways, const double *filled,
                       const dv_heightfield *ground, void *space)
{
    dv_heightfield surface = *ground;
    surface.heights = filled;
    dv_flow_descend(run, ways, &surface);

    size_t samples = dv_flow_samples(ground);
    front at = {.ways = ways, .next = space};
    at.flat = dv_patch_in(at.next + samples, filled, ground);
    for (int way = 0; way < DV_FLOW_NEIGHBORS; way++)
        at.slowest[way] = (SLOTS - 2) * at.flat.steps.length[way] / at.flat.steps.length[0];
    for (size_t slot = 0; slot < SLOTS; slot++)
        at.slots[slot] = NO_SAMPLE;

    dv_parallel_for(run, mark_flats, &at, samples, 0.2);
    while (dv_next_patch(run, &at.flat)) {
        start_at_outlets(run, &at);
        spread(run, &at);
    }
}
