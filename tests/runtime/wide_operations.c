/* Prints what each wide operation gives on one back end, for test_wide_operations.py.
 *
 * A line is an operation's name and its next results. Joined up, an operation's results do not
 * depend on the width.
 */
#include "simd/hash.h"
#include "simd/wide.h"

#include <stdio.h>

enum { ROWS = 2048 };

/* The first rows pair each of these with each. */
// clang-format off
static const double EDGES[] = {
    0.0, -0.0, NAN, -NAN, INFINITY, -INFINITY, 1, -1, 0.5, -0.5, 1.5, -2.5, 255, 256, -257,
    0x1.fffffffffffffp-2, 0x1.000001p0, 0x1.000003p0, 0x1p23, 0x1p31, -0x1p31, 0x1p32, 0x1p52,
    0x1p-1074, -0x1p-1022, 0x1p-149, -0x1p-127, FLT_MAX, 0x1p128, DBL_MAX, -DBL_MAX,
};
static const uint32_t WORD_EDGES[] = {
    0, 1, 7, 8, 0x7FFF, 0x8000, 0xFFFF, 0x1000001, 0x7FFFFFFF, 0x80000000, 0x80008000, 0xFFFFFFFF,
};
// clang-format on

static double doubles[2][4 * ROWS], halves[2][ROWS], signs[ROWS];
static float floats[2][ROWS];
static uint32_t words[2][ROWS], tops[ROWS];
static uint64_t longs[2][ROWS];
static dv_lattice lattice;

static void make_inputs(void)
{
    size_t edges = DV_LENGTH(EDGES), word_edges = DV_LENGTH(WORD_EDGES);
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < 4 * ROWS; i++) {
            double random = (double)(dv_hash(side, i) >> 11) * 0x1p-42 - 1024;
            doubles[side][i] = i < edges * edges ? EDGES[side ? i % edges : i / edges] : random;
        }
        for (size_t i = 0; i < ROWS; i++) {
            uint32_t random = (uint32_t)dv_hash(side, i);
            size_t edge = side ? i % word_edges : i / word_edges;
            words[side][i] = i < word_edges * word_edges ? WORD_EDGES[edge] : random;
            longs[side][i] = (uint64_t)words[side][i] << 32 | words[side][i - i % 3];
            floats[side][i] = (float)doubles[side][i];
            halves[side][i] = (double)(random >> i % 32) / 4 - 0x1p29 * (double)(i % 2);
        }
    }
    for (size_t i = 0; i < ROWS; i++) { /* between them, eight rows in a row have every mask */
        bool is_set = i / 8 >> i % 8 & 1;
        signs[i] = is_set ? -1 : 1;
        tops[i] = (words[0][i] >> 1) | (uint32_t)is_set << 31;
    }
}

static void make_lattice(void)
{
    for (size_t i = 0; i < 256; i++) {
        uint64_t random = dv_hash(2, i);
        lattice.permutation[i] = (uint8_t)random;
        lattice.edges_2d[i] = (uint8_t)(random >> 8);
        lattice.edges_3d[i] = (uint8_t)(random >> 16);
    }
    dv_lattice_prepare(&lattice);
#ifdef WITHOUT_VBMI
    lattice.has_vbmi = false;
#endif
}

static void print(const char *name, const void *items, size_t count, size_t size)
{
    fputs(name, stdout);
    for (size_t i = 0; i < count; i++) {
        unsigned long long bits = 0;
        memcpy(&bits, (const char *)items + i * size, size);
        printf(" %llx", bits);
    }
    putchar('\n');
}

/* The sign and payload of a NaN that arithmetic makes are the processor's own. */
static void print_doubles(const char *name, bool is_arithmetic, wd a)
{
    double lanes[WD_LANES];
    wd_store(lanes, a);
    for (size_t k = 0; k < WD_LANES; k++)
        lanes[k] = is_arithmetic && isnan(lanes[k]) ? NAN : lanes[k];
    print(name, lanes, WD_LANES, sizeof *lanes);
}

static void print_floats(const char *name, bool is_arithmetic, wf a)
{
    float lanes[WF_LANES];
    wf_store(lanes, a);
    for (size_t k = 0; k < WF_LANES; k++)
        lanes[k] = is_arithmetic && isnan(lanes[k]) ? NAN : lanes[k];
    print(name, lanes, WF_LANES, sizeof *lanes);
}

static void print_words(const char *name, wi a)
{
    uint32_t lanes[WF_LANES];
    wi_store(lanes, a);
    print(name, lanes, WF_LANES, sizeof *lanes);
}

static void print_bits(const char *name, unsigned bits, size_t count)
{
    uint8_t lanes[WF_LANES];
    for (size_t k = 0; k < count; k++)
        lanes[k] = bits >> k & 1;
    print(name, lanes, count, 1);
}

#define WD_ROUNDED(operation, ...) print_doubles(#operation, true, operation(__VA_ARGS__))
#define WD_EXACT(operation, ...) print_doubles(#operation, false, operation(__VA_ARGS__))
#define WF_ROUNDED(operation, ...) print_floats(#operation, true, operation(__VA_ARGS__))
#define WF_EXACT(operation, ...) print_floats(#operation, false, operation(__VA_ARGS__))
#define WI(operation, ...) print_words(#operation, operation(__VA_ARGS__))
#define WN(operation, ...) print_doubles(#operation, false, wd_from_bits(operation(__VA_ARGS__)))
#define WB(operation, ...)                                                                         \
    print_words(#operation, wi_sub_if(operation(__VA_ARGS__), wi_splat(0), wi_splat(1)))
#define WM(operation, ...)                                                                         \
    print_doubles(#operation, false, wd_keep(operation(__VA_ARGS__), wd_splat(-DBL_MAX)))

static void try_doubles(size_t i)
{
    wd a = wd_load(doubles[0] + i), b = wd_load(doubles[1] + i);
    WD_EXACT(wd_load, doubles[0] + i);
    size_t rows[WD_LANES];
    for (size_t k = 0; k < WD_LANES; k++)
        rows[k] = (i + k) * 37 % ROWS;
    WD_EXACT(wd_load_rows, doubles[0], 3, rows);
    wd x, y;
    wd_load_pairs(&x, &y, doubles[0], 3, rows);
    print_doubles("wd_load_pairs", false, x);
    print_doubles("wd_load_pairs,wd_store", false, y);
    WD_EXACT(wd_splat, doubles[0][i / 32 * 17]);
    print_doubles("wd_store", false, b);
    WD_ROUNDED(wd_load_floats, floats[0] + i);
    WD_ROUNDED(wd_add, a, b);
    WD_ROUNDED(wd_sub, a, b);
    WD_ROUNDED(wd_mul, a, b);
    WD_ROUNDED(wd_div, a, b);
    WD_ROUNDED(wd_sqrt, a);
    WD_ROUNDED(wd_floor, a);
    WD_ROUNDED(wd_round_to_float, a);
    WD_EXACT(wd_min, a, b);
    WD_EXACT(wd_max, a, b);
    WD_EXACT(wd_and, a, b);
    WD_EXACT(wd_xor, a, b);
    WD_EXACT(wd_clear_bits, a, b);
    WD_EXACT(wd_shift_left, a, (int)(i / 32));
    WD_EXACT(wd_shift_right, a, (int)(i / 32));
}

static void try_masks(size_t i)
{
    wd a = wd_load(doubles[0] + i), b = wd_load(doubles[1] + i);
    wm mask = wd_less(wd_load(signs + i), wd_splat(0)), other = wd_less(a, b);
    WM(wd_less, a, b);
    WM(wd_less_equal, a, b);
    WM(wd_not_less, a, b);
    WM(wd_equal, a, b);
    WM(wm_and, mask, other);
    WM(wm_or, mask, other);
    WM(wm_clear, mask, other);
    WD_EXACT(wd_keep, mask, a);
    WD_EXACT(wd_drop, mask, a);
    WD_EXACT(wd_select, mask, a, b);
    print_bits("wm_bits", wm_bits(mask), WD_LANES);

    double packed[WD_LANES];
    print("wd_store_packed", packed, wd_store_packed(packed, b, wm_bits(mask)), sizeof *packed);
    WN(wn_count, wn_load(longs[0] + i), other);
}

static void try_longs(size_t i, wn *sums)
{
    wn a = wn_load(longs[0] + i), b = wn_load(longs[1] + i);
    print_doubles("wd_from_bits", false, wd_from_bits(b));
    WN(wn_load, longs[0] + i);
    WN(wn_splat, longs[1][i / 32 * 5]);
    WN(wn_add, a, b);
    WN(wn_mul, a, longs[1][i / 32 * 5]);
    WN(wn_xor, a, b);
    WN(wn_shift_right, a, (int)(i / 32));
    *sums = wn_add(*sums, a);
    uint64_t total = wn_total(*sums);
    if ((i + WD_LANES) % 32 == 0)
        print("wn_total", &total, 1, sizeof total);
}

static void try_rows(size_t i)
{
    wd x, y, z, w;
    double rows[4 * WD_LANES];
    wd_load2(&x, &y, doubles[1] + 2 * i);
    wd_store2(rows, y, x);
    print("wd_load2,wd_store2", rows, 2 * WD_LANES, sizeof *rows);
    print_doubles("wd_load2", false, y);
    wd_load3(&x, &y, &z, doubles[1] + 3 * i);
    wd_store3(rows, z, x, y);
    print("wd_load3,wd_store3", rows, 3 * WD_LANES, sizeof *rows);
    print_doubles("wd_load3", false, z);
    for (int part = 0; part < 3; part++)
        WD_EXACT(wd_thrice, z, part);
    wd_load4(&x, &y, &z, &w, doubles[1] + 4 * i);
    wd_store4(rows, w, x, y, z);
    print("wd_load4,wd_store4", rows, 4 * WD_LANES, sizeof *rows);
    print_doubles("wd_load4", false, w);

    int32_t pairs[2 * WD_LANES];
    wd_store2_int32(pairs, wd_load(halves[0] + i), wd_load(halves[1] + i));
    print("wd_store2_int32", pairs, 2 * WD_LANES, sizeof *pairs);
}

static void try_floats(size_t i)
{
    wf a = wf_load(floats[0] + i), b = wf_load(floats[1] + i);
    wd low = wd_load(doubles[1] + i), high = wd_load(doubles[1] + i + WD_LANES);
    wi bits = wi_load(words[0] + i), top = wi_load(tops + i);
    WF_EXACT(wf_load, floats[0] + i);
    WF_EXACT(wf_splat, floats[0][i / 32 * 17]);
    print_floats("wf_store", false, b);
    WF_ROUNDED(wf_narrow, low, high);
    WF_ROUNDED(wf_add, a, b);
    WF_ROUNDED(wf_sub, a, b);
    WF_ROUNDED(wf_mul, a, b);
    WF_ROUNDED(wf_div, a, b);
    WF_ROUNDED(wf_sqrt, a);
    WF_ROUNDED(wf_floor, a);
    WF_EXACT(wf_min, a, b);
    WF_EXACT(wf_max, a, b);
    WF_EXACT(wf_select_by_bit, bits, (int)(i / 64), a, b);
    WF_EXACT(wf_flip, a, top);
    WF_EXACT(wf_keep, bits, a);
    /* Those that pick from eight see half of the table at a time. */
    wf low_half = wf_pick(floats[1], bits);
    wf picked = WF_CHOICES == 16
                    ? low_half
                    : wf_select_by_bit(bits, 3, wf_pick(floats[1] + 8, bits), low_half);
    print_floats("wf_pick", false, picked);
    WF_EXACT(wf_from_signed, bits);
    WI(wi_low_byte, wf_floor(a));
    WI(wi_low_words, low, high);
    WI(wi_high_words, low, high);
}

static void try_float_masks(size_t i)
{
    wf a = wf_load(floats[0] + i), b = wf_load(floats[1] + i);
    wi c = wi_load(words[0] + i), d = wi_load(words[1] + i);
    wb mask = wf_less(wf_from_signed(wi_load(tops + i)), wf_splat(0)), other = wf_less(a, b);
    WB(wf_less, a, b);
    WB(wf_not_less, a, b);
    WB(wb_and, mask, other);
    WB(wb_clear, mask, other);
    WF_EXACT(wf_select, mask, a, b);
    WF_ROUNDED(wf_sub_if, mask, a, b);
    WI(wi_sub_if, mask, c, d);
    print_bits("wb_bits", wb_bits(mask), WF_LANES);

    float packed[WF_LANES];
    print("wf_store_packed", packed, wf_store_packed(packed, b, wb_bits(mask)), sizeof *packed);
    uint32_t kept[WF_LANES];
    print("wi_store_packed", kept, wi_store_packed(kept, d, wb_bits(mask)), sizeof *kept);
}

static void try_lattice(size_t i)
{
    uint32_t cells[WF_LANES];
    wi_store(cells, wi_and(wi_load(words[0] + i), wi_splat(0xFFFF00)));
    wi_look_up_2d(cells, &lattice);
    print("wi_look_up_2d", cells, WF_LANES, sizeof *cells);
    wi_store(cells, wi_and(wi_load(words[0] + i), wi_splat(0xFFFFFF)));
    wi_look_up_3d(cells, &lattice);
    print("wi_look_up_3d", cells, WF_LANES, sizeof *cells);
}

static void try_words(size_t i)
{
    wi a = wi_load(words[0] + i), b = wi_load(words[1] + i);
    WI(wi_load, words[0] + i);
    WI(wi_splat, words[0][i / 32 * 3]);
    print_words("wi_store", b);
    WI(wi_add, a, b);
    WI(wi_sub, a, b);
    WI(wi_mul, a, b);
    WI(wi_and, a, b);
    WI(wi_or, a, b);
    WI(wi_xor, a, b);
    WI(wi_clear, a, b);
    WI(wi_shift_left, a, (int)(i / 64));
    WI(wi_shift_right, a, (int)(i / 64));
    WI(wi_squared_distance, a, b);
    print_bits("wi_top_bits", wi_top_bits(a), WF_LANES);
}

int main(void)
{
    make_inputs();
    make_lattice();
    wn sums = wn_zero();
    for (size_t i = 0; i < ROWS; i += WD_LANES) {
        try_doubles(i);
        try_masks(i);
        try_longs(i, &sums);
        try_rows(i);
    }
    for (size_t i = 0; i < ROWS; i += WF_LANES) {
        try_floats(i);
        try_float_masks(i);
        try_words(i);
        try_lattice(i);
    }
    return 0;
}
