/* Ways across flats: a breadth-first search from their outlets, ring by ring. Two neighbours that
 * both have no way down are equally high, so only the first ring looks at the surface. */
#include "algorithms/flow.h"

/* What the search knows of a sample. Neighbours are at most one ring apart, so rings are
 * counted modulo 3. */
enum { FIRST_RING, RINGS = 3, UNREACHED = RINGS, SLOPING };

enum { STRIP = 8192 };

/* Straight steps come first, and win over diagonal ones on equal ground. */
static const uint8_t PREFERRED[DV_FLOW_NEIGHBORS] = {1, 3, 4, 6, 0, 2, 5, 7};

typedef struct {
    uint8_t *ways, *state;
    const double *filled, *bed;
    uint32_t *queue;
    size_t count; /* in the queue */
    dv_flow_steps steps;
} search;

static void list_flats(dv_run *run, search *flats, size_t samples)
{
    uint8_t *restrict state = flats->state;
    const uint8_t *restrict ways = flats->ways;
    uint32_t *queue = flats->queue;
    size_t count = 0;
    for (size_t begin = 0; begin < samples && dv_keep_going(run, STRIP); begin += STRIP) {
        for (size_t i = begin, end = dv_min_size(begin + STRIP, samples); i < end; i++) {
            bool is_flat = ways[i] >= DV_FLOW_PIT;
            state[i] = is_flat ? UNREACHED : SLOPING;
            queue[count] = (uint32_t)i;
            count += is_flat;
        }
    }
    flats->count = count;
}

/* One bit for each way, in the order of preference, that leads to a sample in that state. */
DV_INLINE unsigned ways_to(const search *flats, size_t sample, uint8_t state)
{
    unsigned found = 0;
    DV_UNROLL
    for (int k = 0; k < DV_FLOW_NEIGHBORS; k++)
        found |= (unsigned)(flats->state[sample + flats->steps.offset[PREFERRED[k]]] == state) << k;
    return found;
}

/* The same for the outlets beside a flat sample. */
DV_INLINE unsigned ways_out(const search *flats, size_t sample)
{
    const double *own = flats->filled + sample;
    unsigned level = 0;
    DV_UNROLL
    for (int k = 0; k < DV_FLOW_NEIGHBORS; k++)
        level |= (unsigned)(own[flats->steps.offset[PREFERRED[k]]] <= *own) << k;
    return level & ways_to(flats, sample, SLOPING);
}

DV_INLINE int first_of(unsigned choices)
{
    unsigned bit = choices & (0 - choices);
    return ((bit & 0xF0) != 0) * 4 + ((bit & 0xCC) != 0) * 2 + ((bit & 0xAA) != 0);
}

/* Of at least one choice, the way to the lowest ground. */
DV_INLINE uint8_t deepest(const search *flats, size_t sample, unsigned choices)
{
    unsigned best = 0;
    double lowest = INFINITY;
    for (; choices; choices &= choices - 1) {
        unsigned way = PREFERRED[first_of(choices)];
        double bed = flats->bed[sample + flats->steps.offset[way]];
        best ^= (best ^ way) & (0 - (unsigned)(bed < lowest));
        lowest = bed < lowest ? bed : lowest;
    }
    return (uint8_t)best;
}

/* Leaves in the queue only the samples beside an outlet, and gives them their ways. */
static void keep_first_ring(dv_run *run, search *flats)
{
    size_t kept = 0;
    for (size_t i = 0; i < flats->count && dv_loop_goes_on(run, i, 5); i++) {
        uint32_t sample = flats->queue[i];
        unsigned choices = ways_out(flats, sample);
        if (choices) {
            flats->ways[sample] = deepest(flats, sample, choices);
            flats->state[sample] = FIRST_RING;
            flats->queue[kept++] = sample;
        }
    }
    flats->count = kept;
}

/* Gives each later ring its ways, and queues the next. */
static void spread(dv_run *run, search flats)
{
    size_t first_ring = flats.count;
    for (size_t i = 0; i < flats.count && dv_loop_goes_on(run, i, 20); i++) {
        uint32_t sample = flats.queue[i];
        uint8_t ring = flats.state[sample];
        uint8_t last = (ring + RINGS - 1) % RINGS, next = (ring + 1) % RINGS;
        if (i >= first_ring)
            flats.ways[sample] = deepest(&flats, sample, ways_to(&flats, sample, last));
        for (unsigned rest = ways_to(&flats, sample, UNREACHED); rest; rest &= rest - 1) {
            size_t neighbor = sample + flats.steps.offset[PREFERRED[first_of(rest)]];
            flats.state[neighbor] = next;
            flats.queue[flats.count++] = (uint32_t)neighbor;
        }
    }
}

void dv_flow_route(dv_run *run, uint8_t *ways, const double *filled, const dv_heightfield *ground,
                   void *space)
{
    dv_heightfield surface = *ground;
    surface.heights = filled;
    dv_flow_descend(run, ways, &surface);

    size_t samples = dv_flow_samples(ground);
    search flats = {.ways = ways, .filled = filled, .bed = ground->heights, .queue = space};
    flats.state = (uint8_t *)(flats.queue + samples);
    flats.steps = dv_flow_steps_of(ground);
    list_flats(run, &flats, samples);
    keep_first_ring(run, &flats);
    spread(run, flats);
}
