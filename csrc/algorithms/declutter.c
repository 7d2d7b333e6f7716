#include "algorithms/declutter.h"
#include "simd/hash.h"

#define NOBODY SIZE_MAX

/* The survivors so far, hashed by their square of a grid. The squares are twice the longest reach
 * across, so whatever is near a marker lies in the four around the corner that it is closest to. */
typedef struct {
    size_t *heads, mask;    /* the latest survivor of each bucket */
    size_t *next, *markers; /* for each survivor: the one before it in its bucket, and who it is */
    size_t count;
    double reach;
} survivors;

static int64_t square_at(const survivors *all, double place)
{
    double square = floor(place / all->reach / 2);
    return square > 0x1p62    ? INT64_C(1) << 62
           : square > -0x1p62 ? (int64_t)square
                              : -(INT64_C(1) << 62);
}

static size_t *bucket_of(const survivors *all, int64_t x, int64_t y)
{
    return &all->heads[dv_hash((uint64_t)x << 32 | (uint64_t)x >> 32, (uint64_t)y) & all->mask];
}

static size_t first_near(const survivors *all, const double *positions, double x, double y,
                         double spacing)
{
    size_t first = NOBODY;
    int64_t left = square_at(all, x - spacing), right = square_at(all, x + spacing);
    int64_t top = square_at(all, y - spacing), bottom = square_at(all, y + spacing);
    for (int64_t i = left; i <= right && i < left + 3; i++) { /* rounding can widen the span */
        for (int64_t j = top; j <= bottom && j < top + 3; j++) {
            for (size_t k = *bucket_of(all, i, j); k != NOBODY; k = all->next[k]) {
                double dx = positions[2 * all->markers[k]] - x,
                       dy = positions[2 * all->markers[k] + 1] - y;
                if (k < first && dx * dx + dy * dy < spacing * spacing)
                    first = k;
            }
        }
    }
    return first;
}

static size_t survive(survivors *all, size_t marker, double x, double y)
{
    size_t *head = bucket_of(all, square_at(all, x), square_at(all, y));
    all->markers[all->count] = marker;
    all->next[all->count] = *head;
    return *head = all->count++;
}

DV_INLINE bool is_placed(const double *positions, size_t marker)
{
    return isfinite(positions[2 * marker]) && isfinite(positions[2 * marker + 1]);
}

/* What a frame knows of the one before it, for each marker. Both are NULL in a film's first. */
typedef struct {
    const int64_t *leaders;
    size_t *held; /* for so many more frames */
} memory;

/* Sets the leaders, but leaves -1 for a marker that is held merged and is near no survivor. */
static void choose_leaders(const dv_clutter *clutter, size_t frame, survivors *all, memory before)
{
    size_t count = clutter->markers, offset = frame * count;
    const double *positions = clutter->positions + 2 * offset;
    const double *order = clutter->order + (clutter->order_is_shared ? 0 : offset);
    int64_t *leaders = clutter->leaders + offset;
    memset(all->heads, 0xFF, (all->mask + 1) * sizeof *all->heads);
    memset(leaders, 0xFF, count * sizeof *leaders);
    all->count = 0;
    for (size_t rank = 0; rank < count; rank++) {
        size_t marker = order[rank] >= 0 && order[rank] < (double)count ? (size_t)order[rank] : 0;
        if (!is_placed(positions, marker) || leaders[marker] >= 0)
            continue;
        double x = positions[2 * marker], y = positions[2 * marker + 1];
        int64_t led = before.leaders ? before.leaders[marker] : -1;
        bool was_merged = led >= 0 && (size_t)led != marker;
        bool is_held = led >= 0 && before.held[marker] > 0;

        size_t survivor = NOBODY;
        if (was_merged || !is_held)
            survivor = first_near(all, positions, x, y, was_merged ? all->reach : clutter->spacing);
        if (survivor == NOBODY && was_merged && is_held && is_placed(positions, (size_t)led))
            continue;
        if (survivor == NOBODY)
            survivor = survive(all, marker, x, y);
        leaders[marker] = (int64_t)all->markers[survivor];
    }
}

/* Sends those held markers wherever their last leader went, and starts a hold for each change. */
static void follow_holds(const dv_clutter *clutter, size_t frame, memory before)
{
    const double *positions = clutter->positions + 2 * frame * clutter->markers;
    int64_t *leaders = clutter->leaders + frame * clutter->markers;
    for (size_t marker = 0; marker < clutter->markers; marker++) {
        int64_t led = before.leaders[marker], self = (int64_t)marker;
        if (leaders[marker] < 0 && led >= 0 && is_placed(positions, marker))
            leaders[marker] = leaders[led];
        size_t held = before.held[marker];
        if (led < 0 || leaders[marker] < 0)
            held = 0;
        else if ((led == self) != (leaders[marker] == self))
            held = clutter->hold;
        before.held[marker] = held - (held > 0);
    }
}

static void count_followers(const dv_clutter *clutter, size_t frame)
{
    const int64_t *leaders = clutter->leaders + frame * clutter->markers;
    int64_t *counts = clutter->counts + frame * clutter->markers;
    memset(counts, 0, clutter->markers * sizeof *counts);
    for (size_t marker = 0; marker < clutter->markers; marker++) {
        if (leaders[marker] >= 0)
            counts[leaders[marker]]++;
    }
}

DV_INLINE bool remembers(const dv_clutter *clutter)
{
    return clutter->hysteresis > 0 || clutter->hold > 1;
}

/* If frames remember, this is given them all, and is no task of a parallel-for. */
static void declutter_frames(void *context, size_t begin, size_t end, dv_run *run)
{
    const dv_clutter *clutter = context;
    size_t count = clutter->markers, buckets = 1;
    while (buckets < count)
        buckets *= 2;
    size_t *space = (size_t *)dv_allocate_doubles(run, buckets + 3 * count);
    if (!space)
        return;
    size_t *lists = space + buckets, *held = lists + 2 * count;
    survivors all = {space,         buckets - 1, lists,
                     lists + count, 0,           clutter->spacing + clutter->hysteresis};
    for (size_t frame = begin; frame < end; frame++) {
        memory before = {NULL, NULL};
        if (remembers(clutter) && frame % clutter->film > 0)
            before = (memory){clutter->leaders + (frame - 1) * count, held};
        else
            memset(held, 0, count * sizeof *held);
        choose_leaders(clutter, frame, &all, before);
        if (before.leaders)
            follow_holds(clutter, frame, before);
        count_followers(clutter, frame);
        if (remembers(clutter) && !dv_keep_going(run, DV_DECLUTTER_COST * (double)count))
            break;
    }
    free(space);
}

void dv_declutter(dv_run *run, dv_clutter *clutter)
{
    if (remembers(clutter))
        declutter_frames(clutter, 0, clutter->frames, run);
    else
        dv_parallel_for(run, declutter_frames, clutter, clutter->frames,
                        DV_DECLUTTER_COST * (double)clutter->markers);
}
