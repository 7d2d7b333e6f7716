#include "algorithms/digits.h"

enum { MOST_PLACES = 19 }; /* the highest power of ten that 64 bits hold */

// clang-format off
static const uint64_t POWERS_OF_FIVE[] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
    1220703125, 6103515625, 30517578125, 152587890625, 762939453125, 3814697265625,
    19073486328125, 95367431640625,
};
// clang-format on

DV_INLINE uint64_t power_of_ten(int exponent) { return POWERS_OF_FIVE[exponent] << exponent; }

/* The number mantissa / 2^shift. */
typedef struct {
    uint64_t mantissa;
    int shift;
} binary;

/* Of a finite number's size. */
DV_INLINE binary binary_of(double value)
{
    uint64_t bits, leading = (uint64_t)1 << 52;
    memcpy(&bits, &value, sizeof bits);
    uint64_t stored = bits % leading;
    int exponent = (int)(bits >> 52 & 0x7FF);
    return exponent ? (binary){leading + stored, 1075 - exponent} : (binary){stored, 1074};
}

/* Returns the high word of the product. */
DV_INLINE uint64_t multiply(uint64_t *low, uint64_t a, uint64_t b)
{
    uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    uint64_t inner = a1 * b0 + (a0 * b0 >> 32), outer = a0 * b1 + (uint32_t)inner;
    *low = a * b;
    return a1 * b1 + (inner >> 32) + (outer >> 32);
}

/* The number whole + rest / 2^64. The rest may be rough, but is on the right side of a half. */
typedef struct {
    uint64_t whole, rest;
} mixed;

/* x 10^places, which must be below 2^64, for fewer places than x's shift. */
DV_INLINE mixed move_point(binary x, int places)
{
    uint64_t low, high = multiply(&low, x.mantissa, POWERS_OF_FIVE[places]);
    int shift = x.shift - places;
    if (shift < 64)
        return (mixed){high << (64 - shift) | low >> shift, low << (64 - shift)};
    if (shift == 64)
        return (mixed){high, low};
    if (shift < 128)
        return (mixed){high >> (shift - 64), high << (128 - shift) | (low != 0)};
    return (mixed){0, 0};
}

/* To the nearest whole number. A tie goes up if the digits before it are odd. */
DV_INLINE uint64_t rounded(mixed x, uint64_t last_digits)
{
    return x.whole + (x.rest > ((uint64_t)1 << 63) - last_digits % 2);
}

/* Exactly `count` digits, with zeros in front if need be. */
DV_INLINE char *write_digits(char *out, uint64_t value, int count)
{
    static const char PAIRS[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    int left = count;
    for (; left >= 2; left -= 2, value /= 100)
        memcpy(out + left - 2, PAIRS + 2 * (value % 100), 2);
    if (left)
        *out = (char)('0' + value);
    return out + count;
}

/* Of a size up to 2^63. */
DV_INLINE char *write_whole(char *out, bool is_negative, uint64_t size)
{
    int count = 1;
    for (uint64_t next = 10; next <= size; next *= 10)
        count++;
    *out = '-';
    return write_digits(out + is_negative, size, count);
}

char *dv_write_integer(char *out, int64_t value)
{
    return write_whole(out, value < 0, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

char *dv_write_fixed(char *out, double value, int places)
{
    double size = fabs(value);
    if (!(size < 0x1p63) || places > MOST_PLACES)
        return NULL;
    uint64_t whole = (uint64_t)(int64_t)size;
    mixed moved = move_point(binary_of(size - (double)(int64_t)whole), places);
    uint64_t fraction = rounded(moved, places > 0 ? moved.whole : whole);
    if (fraction == power_of_ten(places))
        whole++, fraction = 0;
    out = write_whole(out, signbit(value), whole);
    if (places == 0)
        return out;
    *out++ = '.';
    return write_digits(out, fraction, places);
}

/* The idea is that of Giulietti's Schubfach. Move the point until neighbouring doubles are from 1
 * to 10 apart. What reads back as x, within half of that on either side, then includes the nearest
 * whole number, and at most one multiple of 10. If there is one, it is shorter than all the rest.
 *
 * In the sizes covered, the ends of that range are never whole. A power of two, whose lower
 * neighbour is nearer, is itself the multiple of 10. So neither needs a rule of its own. */
char *dv_write_shortest(char *out, double value)
{
    double size = fabs(value);
    if (size != 0 && !(size >= 1e-4 && size < 0x1p52))
        return NULL;
    uint64_t whole = (uint64_t)(int64_t)size;
    out = write_whole(out, signbit(value), whole);
    *out++ = '.';
    if (size == (double)(int64_t)whole)
        return write_digits(out, 0, 1);

    binary x = binary_of(size);
    int places = x.shift * 30103 / 100000 + 1; /* by the logarithm of 2 */
    uint64_t below = move_point((binary){2 * x.mantissa - 1, x.shift + 1}, places).whole;
    uint64_t above = move_point((binary){2 * x.mantissa + 1, x.shift + 1}, places).whole;
    mixed middle = move_point((binary){2 * x.mantissa, x.shift + 1}, places);
    uint64_t tens = above - above % 10,
             digits = tens > below ? tens : rounded(middle, middle.whole);
    out = write_digits(out, whole > 0 ? digits - whole * power_of_ten(places) : digits, places);
    while (out[-1] == '0')
        out--;
    return out;
}
