/* An array of any type, shape and strides, read as one flat sequence of doubles in C order.
 * Broadcasting is a stride of zero; reducing along an axis is putting that axis last. */
#ifndef DV_RUNTIME_VIEW_H
#define DV_RUNTIME_VIEW_H

#include "simd/platform.h"

typedef enum { DV_FLOAT64, DV_FLOAT32, DV_INT32, DV_INT64, DV_UINT64 } dv_type;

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

/* Converts elements first .. first + count - 1. With DV_FLOAT64 it copies bits, whatever they are.
 */
void dv_view_copy(double *out, const dv_view *view, size_t first, size_t count);

/* Where those elements lie, if they are side by side and doubles already; else NULL. */
const double *dv_view_direct(const dv_view *view, size_t first, size_t count);

/* Those elements, in `buffer` only if they have to be copied. */
DV_INLINE const double *dv_view_read(double *buffer, const dv_view *view, size_t first,
                                     size_t count)
{
    const double *direct = dv_view_direct(view, first, count);
    if (direct)
        return direct;
    dv_view_copy(buffer, view, first, count);
    return buffer;
}

#endif
