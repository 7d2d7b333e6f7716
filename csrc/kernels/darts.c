#include "kernels/darts.h"
#include "simd/trig.h"

/* Places are measured from this far before their cell, so an empty slot, all zeros, is out of
 * reach.
 */
#define DART_OFFSET 8.0f

/* A disc has only the first three. */
typedef struct {
    wf x, y, half_x, half_y, cosine, sine;
} wshape;

DV_INLINE wshape wshape_load(const float *fields, size_t size, bool is_box)
{
    wshape shape = {wf_load(fields),
                    wf_load(fields + size),
                    wf_load(fields + 2 * size),
                    wf_splat(0),
                    wf_splat(0),
                    wf_splat(0)};
    if (is_box) {
        shape.half_y = wf_load(fields + 3 * size);
        shape.cosine = wf_load(fields + 4 * size), shape.sine = wf_load(fields + 5 * size);
    }
    return shape;
}

DV_INLINE wb meets_along_axes(const wshape *a, const wshape *b, wf x, wf y, wf cosine, wf sine)
{
    wf along = wf_abs(wf_mul_add(x, a->cosine, wf_mul(y, a->sine)));
    wf across = wf_abs(wf_sub(wf_mul(y, a->cosine), wf_mul(x, a->sine)));
    return wb_and(
        wf_less(along, wf_mul_add(b->half_x, cosine, wf_mul_add(b->half_y, sine, a->half_x))),
        wf_less(across, wf_mul_add(b->half_x, sine, wf_mul_add(b->half_y, cosine, a->half_y))));
}

/* `b` is in the cell that many columns and rows on. */
DV_INLINE wb shapes_meet(const wshape *a, const wshape *b, int columns, int rows, bool is_box)
{
    wf x = wf_sub(b->x, wf_sub(a->x, wf_splat((float)columns)));
    wf y = wf_sub(b->y, wf_sub(a->y, wf_splat((float)rows)));
    if (!is_box) {
        wf reach = wf_add(a->half_x, b->half_x);
        return wf_less(wf_mul_add(x, x, wf_mul(y, y)), wf_mul(reach, reach));
    }
    wf cosine = wf_abs(wf_mul_add(a->cosine, b->cosine, wf_mul(a->sine, b->sine)));
    wf sine = wf_abs(wf_sub(wf_mul(a->cosine, b->sine), wf_mul(a->sine, b->cosine)));
    return wb_and(meets_along_axes(a, b, x, y, cosine, sine),
                  meets_along_axes(b, a, x, y, cosine, sine));
}

DV_INLINE wf dart_steps(wi bits)
{
    return wf_from_signed(wi_and(bits, wi_splat(DV_DART_STEPS - 1)));
}

DV_INLINE void store_headings(float *cosines, float *sines, wi yaws)
{
    wd sine[2], cosine[2];
    wf_store(sines, wf_from_signed(yaws));
    for (size_t half = 0; half < 2; half++) {
        wd steps = wd_load_floats(sines + half * WD_LANES);
        wd_sincos(&sine[half], &cosine[half], wd_scale(steps, 360.0 / DV_DART_YAWS));
    }
    wf_store(cosines, wf_narrow(cosine[0], cosine[1]));
    wf_store(sines, wf_narrow(sine[0], sine[1]));
}

/* `states` are those of the span's first cells. */
static void throw_darts(const dv_dart_planes planes, plane_span span, const dv_darts darts,
                        wn states)
{
    wf step = wf_splat(1.0f / DV_DART_STEPS), offset = wf_splat(DART_OFFSET);
    wf slack = wf_splat(DV_DART_SLACK), range = wf_splat(1 - darts.least);
    for (size_t i = span.begin; i < span.end; i += WF_LANES) {
        size_t at = span.row * planes.stride + i, size = planes.size;
        wd first = next_hashes(&states), second = next_hashes(&states);
        wi low = wi_low_words(first, second), high = wi_high_words(first, second);
        wf share = wf_mul(dart_steps(wi_or(wi_shift_right(low, 24), wi_shift_left(high, 8))), step);
        wf growth = wf_mul_add(wf_mul(range, share), wf_sub(wf_splat(1), share), share);
        wf scale = wf_mul_add(growth, range, wf_splat(darts.least));
        float *dart = planes.shapes + at;
        wf_store(dart, wf_mul_add(dart_steps(low), step, offset));
        wf_store(dart + size, wf_mul_add(dart_steps(wi_shift_right(low, 12)), step, offset));
        wf_store(dart + 2 * size, wf_mul_add(scale, wf_splat(darts.half_x), slack));
        if (darts.is_box) {
            wf_store(dart + 3 * size, wf_mul_add(scale, wf_splat(darts.half_y), slack));
            store_headings(dart + 4 * size, dart + 5 * size, wi_shift_right(high, 16));
        }
        wf_store(planes.priority + at, wf_add(dart_steps(wi_shift_right(high, 4)), wf_splat(1)));
    }
}

/* `slots` has the most that are in use in any cell of the rows before, at and after the span. */
DV_INLINE void withdraw_darts(const dv_dart_planes planes, plane_span span, const uint8_t slots[3],
                              bool is_box)
{
    size_t slot_size = (is_box ? 6 : 3) * planes.size;
    for (size_t i = span.begin; i < span.end; i += WF_LANES) {
        size_t at = span.row * planes.stride + i;
        wshape dart = wshape_load(planes.shapes + at, planes.size, is_box);
        wf priority = wf_load(planes.priority + at);
        wb is_clear = wf_less(wf_splat(0), priority);
        for (int row = -1; row <= 1; row++) {
            const float *slot = planes.shapes + at + row * (ptrdiff_t)planes.stride;
            for (size_t k = 0; k < slots[row + 1]; k++) {
                slot += slot_size;
                DV_UNROLL
                for (int column = -1; column <= 1; column++) {
                    wshape other = wshape_load(slot + column, planes.size, is_box);
                    is_clear = wb_clear(is_clear, shapes_meet(&dart, &other, column, row, is_box));
                }
            }
        }
        wf_store(planes.priority + at, wf_select(is_clear, priority, wf_splat(0)));
    }
}

/* A bit for each of the darts from `at` on that is in flight and outranks its rivals. */
DV_INLINE unsigned winning_darts(const dv_dart_planes *planes, size_t at, bool is_box)
{
    wf priority = wf_load(planes->priority + at);
    wb wins = wf_less(wf_splat(0), priority);
    if (!wb_bits(wins))
        return 0;
    wshape dart = wshape_load(planes->shapes + at, planes->size, is_box);
    for (int row = -1; row <= 1; row++) {
        DV_UNROLL
        for (int column = -1; column <= 1; column++) {
            if (!row && !column)
                continue;
            ptrdiff_t other = (ptrdiff_t)at + row * (ptrdiff_t)planes->stride + column;
            wshape rival = wshape_load(planes->shapes + other, planes->size, is_box);
            wins = wb_clear(wins, wb_and(wf_not_less(wf_load(planes->priority + other), priority),
                                         shapes_meet(&dart, &rival, column, row, is_box)));
        }
    }
    return wb_bits(wins);
}

/* Keeps in `fullest` the most slots that a cell of the row uses. */
DV_INLINE void land_darts(uint8_t *fullest, const dv_dart_planes planes, plane_span span,
                          size_t round, size_t slots, bool is_box)
{
    size_t fields = is_box ? 6 : 3, first = span.row * planes.stride;
    for (size_t i = span.begin; i < span.end; i += WF_LANES) {
        for (unsigned bits = winning_darts(&planes, first + i, is_box); bits; bits &= bits - 1) {
            size_t column = i + dv_lowest_bit(bits), at = first + column;
            if (column >= span.end || planes.filled[at] == slots)
                continue;
            uint8_t filled = ++planes.filled[at];
            float *dart = planes.shapes + at, *slot = dart + filled * fields * planes.size;
            for (size_t k = 0; k < fields; k++)
                slot[k * planes.size] = dart[k * planes.size];
            planes.rounds[at] |= (uint32_t)1 << round;
            *fullest = filled > *fullest ? filled : *fullest;
        }
    }
}

/* What is known shrinks by a cell with each half of a round, and so does the work. The second half
 * follows one row behind the first, while that is in the cache. */
DV_INLINE void play_rounds(const dv_dart_planes *planes, const dv_cell_block *block,
                           const dv_darts *darts, bool is_box)
{
    size_t margin = 2 * darts->rounds;
    size_t columns = block->columns + 2 * margin, rows = block->rows + 2 * margin;
    uint64_t left = (uint64_t)block->x - margin, top = (uint64_t)block->y - margin;
    uint8_t fullest[256] = {0};
    for (size_t round = 0, inset = 1; round < darts->rounds; round++, inset += 2) {
        for (size_t row = inset; row < rows - inset; row++) {
            plane_span span = {row, inset, columns - inset};
            uint64_t key = dv_hash(dv_hash(darts->key, round), top + row);
            throw_darts(*planes, span, *darts, hash_states(key, left + inset));
            withdraw_darts(*planes, span, fullest + row - 1, is_box);
            span = (plane_span){row - 1, inset + 1, columns - inset - 1};
            if (span.row > inset)
                land_darts(fullest + span.row, *planes, span, round, dv_dart_slots(darts), is_box);
        }
    }
}

static void darts_block(const dv_dart_planes *planes, const dv_cell_block *block,
                        const dv_darts *darts)
{
    if (darts->is_box)
        play_rounds(planes, block, darts, true);
    else
        play_rounds(planes, block, darts, false);
}
