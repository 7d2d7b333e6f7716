/* An array of any type, shape and strides, read as one flat sequence of doubles in C order.
 * Broadcasting is a stride of zero; reducing along an axis is putting that axis last. */
#pragma once

#include "simd/platform.h"

typedef enum {
    DV_FLOAT64,
    DV_FLOAT32,
    DV_INT32,
    DV_INT64,
    DV_UINT64,
    DV_BITS64 = DV_FLOAT64, /* any 8 bytes, handed on as they are, just as doubles are */
} dv_type;

/* NumPy's 64, one for frames, and the two that every view starts with. */
enum { DV_MAX_AXES = 67 };

typedef struct {
    const char *data; /* aligned for its type */
    dv_type type;
    int axes;
    size_t shape[DV_MAX_AXES];
    ptrdiff_t strides[DV_MAX_AXES]; /* bytes */
} dv_view;

/* Starts a view of one element. Add the axes from the outermost in. */
void dv_view_begin(dv_view *view, const void *data, dv_type type);
void dv_view_add_axis(dv_view *view, size_t length, ptrdiff_t stride);

void dv_view_of_doubles(dv_view *view, const double *values, size_t count);

/* Converts elements first .. first + count - 1. */
void dv_view_copy(double *out, const dv_view *view, size_t first, size_t count);

/* Converts the elements at `count` scattered indices. */
void dv_view_pick(double *out, const dv_view *view, const size_t *indices, size_t count);

/* Where elements first .. first + count - 1 lie, if they have that type (DV_FLOAT64 or DV_FLOAT32)
 * and are side by side; else NULL. */
const void *dv_view_direct(const dv_view *view, dv_type type, size_t first, size_t count);

/* Those elements as doubles, in `buffer` only if they have to be copied. */
DV_INLINE const double *dv_view_read(double *buffer, const dv_view *view, size_t first,
                                     size_t count)
{
    const double *direct = dv_view_direct(view, DV_FLOAT64, first, count);
    if (direct)
        return direct;
    dv_view_copy(buffer, view, first, count);
    return buffer;
}
