#include "algorithms/declutter.h"
#include "simd/hash.h"

#define NOBODY SIZE_MAX

/* The survivors so far, hashed by their square of a grid. The squares are twice the spacing across,
 * so whatever is near a marker lies in the four around the corner that it is closest to. */
typedef struct {
    size_t *heads, mask;    /* the latest survivor of each bucket */
    size_t *next, *markers; /* for each survivor: the one before it in its bucket, and who it is */
    size_t count;
} survivors;

static int64_t square_at(double place, double spacing)
{
    double square = floor(place / spacing / 2);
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
    int64_t left = square_at(x - spacing, spacing), right = square_at(x + spacing, spacing);
    int64_t top = square_at(y - spacing, spacing), bottom = square_at(y + spacing, spacing);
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

static void declutter_frame(const dv_clutter *clutter, size_t frame, survivors *all)
{
    size_t count = clutter->markers, offset = frame * count;
    const double *positions = clutter->positions + 2 * offset;
    const double *order = clutter->order + (clutter->order_is_shared ? 0 : offset);
    int64_t *leaders = clutter->leaders + offset, *counts = clutter->counts + offset;
    memset(all->heads, 0xFF, (all->mask + 1) * sizeof *all->heads);
    memset(leaders, 0xFF, count * sizeof *leaders);
    memset(counts, 0, count * sizeof *counts);
    all->count = 0;
    for (size_t rank = 0; rank < count; rank++) {
        size_t marker = order[rank] >= 0 && order[rank] < (double)count ? (size_t)order[rank] : 0;
        double x = positions[2 * marker], y = positions[2 * marker + 1];
        if (!isfinite(x) || !isfinite(y))
            continue;
        size_t survivor = first_near(all, positions, x, y, clutter->spacing);
        if (survivor == NOBODY) {
            size_t *head =
                bucket_of(all, square_at(x, clutter->spacing), square_at(y, clutter->spacing));
            survivor = all->count++;
            all->markers[survivor] = marker;
            all->next[survivor] = *head;
            *head = survivor;
        }
        leaders[marker] = (int64_t)all->markers[survivor];
        counts[all->markers[survivor]]++;
    }
}

static void declutter_frames(void *context, size_t begin, size_t end, dv_run *run)
{
    const dv_clutter *clutter = context;
    size_t buckets = 1;
    while (buckets < clutter->markers)
        buckets *= 2;
    size_t *space = (size_t *)dv_allocate_doubles(run, buckets + 2 * clutter->markers);
    if (!space)
        return;
    survivors all = {space, buckets - 1, space + buckets, space + buckets + clutter->markers, 0};
    for (size_t frame = begin; frame < end; frame++)
        declutter_frame(clutter, frame, &all);
    free(space);
}

void dv_declutter(dv_run *run, dv_clutter *clutter)
{
    dv_parallel_for(run, declutter_frames, clutter, clutter->frames,
                    DV_DECLUTTER_COST * (double)clutter->markers);
}
