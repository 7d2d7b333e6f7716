/* Each does to a lane what kernels/stats.c and algorithms/{stats,select}.c do to an ordinary
 * series, operation for operation. */
#include "kernels/columns.h"
#include "kernels/stats.h"
#include "simd/wide.h"

typedef enum { OF_VALUES, OF_SQUARES, OF_GAPS } column_terms;

DV_INLINE void add_rows(double *out, const double *sums, const dv_term_rows rows, size_t row_count,
                        const double *origins, size_t count, column_terms kind)
{
    uintptr_t ahead = 0; /* bytes from a row to its place in the next call */
    if (rows.continues)
        ahead = DV_TERM_ROWS * ((uintptr_t)rows.row[1] - (uintptr_t)rows.row[0]);
    for (size_t i = 0; i < count; i += WD_LANES) {
        wd first = wd_load(sums + i), second = kind == OF_GAPS ? wd_load(sums + count + i) : first;
        for (size_t k = 0; k < row_count; k++) {
            if (row_count == DV_TERM_ROWS)
                dv_prefetch_line((uintptr_t)(rows.row[k] + i) + ahead);
            wd x = wd_load(rows.row[k] + i);
            if (kind == OF_GAPS) {
                x = wd_sub(x, wd_load(origins + i));
                second = wd_mul_add(x, x, second);
            }
            first = wd_add(first, kind == OF_SQUARES ? wd_mul(x, x) : x);
        }
        wd_store(out + i, first);
        if (kind == OF_GAPS)
            wd_store(out + count + i, second);
    }
}

_Static_assert(DV_TERM_ROWS == 4, "each number of rows is compiled on its own");

DV_INLINE void add_terms_of(double *out, const double *sums, const dv_term_rows *rows,
                            const double *origins, size_t count, column_terms kind)
{
    if (rows->count == DV_TERM_ROWS)
        add_rows(out, sums, *rows, DV_TERM_ROWS, origins, count, kind);
    else if (rows->count == 3)
        add_rows(out, sums, *rows, 3, origins, count, kind);
    else if (rows->count == 2)
        add_rows(out, sums, *rows, 2, origins, count, kind);
    else
        add_rows(out, sums, *rows, 1, origins, count, kind);
}

static void columns_sum(double *out, const double *sums, const dv_term_rows *rows,
                        const double *origins, size_t count)
{
    add_terms_of(out, sums, rows, origins, count, OF_VALUES);
}

static void columns_squares(double *out, const double *sums, const dv_term_rows *rows,
                            const double *origins, size_t count)
{
    add_terms_of(out, sums, rows, origins, count, OF_SQUARES);
}

static void columns_spread(double *out, const double *sums, const dv_term_rows *rows,
                           const double *origins, size_t count)
{
    add_terms_of(out, sums, rows, origins, count, OF_GAPS);
}

/* Stores results, and clears the lanes of `finite` where they are not. */
DV_INLINE void store_result(double *out, unsigned *finite, wd result)
{
    wd_store(out, result);
    *finite &= wm_bits(wd_is_finite(result));
}

enum { ALL_LANES = (1 << WD_LANES) - 1 };

static bool columns_mean(double *out, const double *sums, const double *origins, double length,
                         size_t count)
{
    (void)origins;
    unsigned finite = ALL_LANES;
    for (size_t i = 0; i < count; i += WD_LANES)
        store_result(out + i, &finite, wd_div(wd_load(sums + i), wd_splat(length)));
    return finite == ALL_LANES;
}

static bool columns_rms(double *out, const double *sums, const double *origins, double length,
                        size_t count)
{
    (void)origins;
    unsigned finite = ALL_LANES;
    for (size_t i = 0; i < count; i += WD_LANES) {
        wd squares = wd_load(sums + i), root = wd_sqrt(wd_div(squares, wd_splat(length)));
        store_result(out + i, &finite,
                     wd_or_nan(wd_not_less(squares, wd_splat(DV_UNDERFLOW_SUM)), root));
    }
    return finite == ALL_LANES;
}

static bool columns_std(double *out, const double *sums, const double *origins, double length,
                        size_t count)
{
    unsigned finite = ALL_LANES;
    for (size_t i = 0; i < count; i += WD_LANES) {
        wd gaps = wd_load(sums + i), offset = wd_div(gaps, wd_splat(length));
        wd squares = wd_sub(wd_load(sums + count + i), wd_mul(gaps, offset));
        wm sound = wm_or(wd_not_less(squares, wd_splat(DV_UNDERFLOW_SUM)),
                         wd_not_less(wd_abs(wd_load(origins + i)), wd_splat(DV_UNDERFLOW_ORIGIN)));
        store_result(out + i, &finite,
                     wd_or_nan(sound, wd_sqrt(wd_div(squares, wd_splat(length)))));
    }
    return finite == ALL_LANES;
}

DV_INLINE void order_rows(double *low, double *high, size_t count)
{
    for (size_t i = 0; i < count; i += WD_LANES) {
        wd a = wd_load(low + i), b = wd_load(high + i);
        wd_store(low + i, wd_min(a, b));
        wd_store(high + i, wd_max(a, b));
    }
}

/* Batcher's merge exchange, whose comparisons do not depend on the values. */
static void columns_sort(double *taints, double *rows, size_t length, size_t count)
{
    for (size_t i = 0; i < count; i += WD_LANES) {
        wd taint = wd_zero();
        for (size_t row = 0; row < length; row++)
            taint = wd_add(taint, wd_taint(wd_load(rows + row * count + i)));
        wd_store(taints + i, taint);
    }
    size_t top = 1;
    while (2 * top < length)
        top *= 2;
    for (size_t bit = top; bit > 0; bit /= 2) {
        size_t gap = bit, side = 0;
        for (size_t span = top; gap > 0; gap = span - bit, span /= 2, side = bit) {
            for (size_t row = 0; row + gap < length; row++) {
                if ((row & bit) == side)
                    order_rows(rows + row * count, rows + (row + gap) * count, count);
            }
        }
    }
}

static bool columns_between(double *out, const double *low, const double *high,
                            const double *taints, double fraction, size_t count)
{
    unsigned finite = ALL_LANES;
    for (size_t i = 0; i < count; i += WD_LANES) {
        wd a = wd_load(low + i), b = wd_load(high + i);
        wd between = fraction == 0.5 ? wd_scale(wd_add(a, b), 0.5)
                                     : wd_add(a, wd_scale(wd_sub(b, a), fraction));
        store_result(out + i, &finite, wd_add(between, wd_load(taints + i)));
    }
    return finite == ALL_LANES;
}
