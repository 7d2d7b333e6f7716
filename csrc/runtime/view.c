#include "runtime/view.h"
#include "runtime/dispatch.h"

/* With two axes always there, every view is a stack of planes. */
void dv_view_begin(dv_view *view, const void *data, dv_type type)
{
    view->data = data;
    view->type = type;
    view->axes = 2;
    view->shape[0] = view->shape[1] = 1;
    view->strides[0] = view->strides[1] = 0;
}

void dv_view_add_axis(dv_view *view, size_t length, ptrdiff_t stride)
{
    if (length == 1)
        return;
    int last = view->axes - 1;
    if (view->shape[last] == 1 || view->strides[last] == stride * (ptrdiff_t)length) {
        view->shape[last] *= length; /* the two axes run on as one */
    } else {
        last = view->axes++;
        view->shape[last] = length;
    }
    view->strides[last] = stride;
}

void dv_view_of_doubles(dv_view *view, const double *values, size_t count)
{
    dv_view_begin(view, values, DV_FLOAT64);
    dv_view_add_axis(view, count, sizeof(double));
}

static bool is_line(const dv_view *view) { return view->axes == 2; }

/* Where an element lies, and at which row and column of its plane. */
static const char *locate(size_t *row, size_t *column, const dv_view *view, size_t index)
{
    const char *at = view->data;
    int last = view->axes - 1;
    *row = *column = 0;
    for (int axis = last; index > 0; axis--) {
        size_t place = index, length = view->shape[axis];
        if (index < length)
            index = 0;
        else
            place = index % length, index /= length;
        at += (ptrdiff_t)place * view->strides[axis];
        if (axis == last)
            *column = place;
        else if (axis == last - 1)
            *row = place;
    }
    return at;
}

const void *dv_view_direct(const dv_view *view, dv_type type, size_t first, size_t count)
{
    int last = view->axes - 1;
    size_t size = type == DV_FLOAT32 ? sizeof(float) : sizeof(double), row, column;
    if (view->type != type || view->strides[last] != (ptrdiff_t)size)
        return NULL;
    if (is_line(view))
        return view->data + first * size;
    const char *at = locate(&row, &column, view, first);
    return column + count <= view->shape[last] ? at : NULL;
}

DV_INLINE void convert(double *out, const char *in, dv_type type)
{
    switch (type) {
    case DV_FLOAT64:
        memcpy(out, in, sizeof *out);
        break;
    case DV_FLOAT32:
        *out = *(const float *)in;
        break;
    case DV_INT32:
        *out = *(const int32_t *)in;
        break;
    case DV_INT64:
        *out = (double)*(const int64_t *)in;
        break;
    case DV_UINT64:
        *out = (double)*(const uint64_t *)in;
        break;
    }
}

void dv_view_pick(double *out, const dv_view *view, const size_t *indices, size_t count)
{
    size_t row, column;
    for (size_t i = 0; i < count && is_line(view); i++)
        dv_prefetch_line((uintptr_t)(view->data + (ptrdiff_t)indices[i] * view->strides[1]));
    for (size_t i = 0; i < count; i++) {
        const char *at = is_line(view) ? view->data + (ptrdiff_t)indices[i] * view->strides[1]
                                       : locate(&row, &column, view, indices[i]);
        convert(out + i, at, view->type);
    }
}

DV_INLINE void convert_run(double *out, size_t step, const char *in, ptrdiff_t stride, size_t count,
                           dv_type type)
{
    /* Four at a time: so short a loop would be at the mercy of where its code happens to lie. */
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        for (size_t k = 0; k < 4; k++)
            convert(out + (i + k) * step, in + (ptrdiff_t)(i + k) * stride, type);
    }
    for (; i < count; i++)
        convert(out + i * step, in + (ptrdiff_t)i * stride, type);
}

/* The common types each get a loop without a switch in it. */
static void copy_run(double *out, size_t step, const char *in, ptrdiff_t stride, size_t count,
                     dv_type type)
{
    if (type == DV_FLOAT64 && step == 1 && stride == sizeof(double))
        memcpy(out, in, count * sizeof(double));
    else if (type == DV_FLOAT32 && step == 1 && stride == sizeof(float))
        dv_kernels->widen_floats(out, (const float *)in, count);
    else if (type == DV_INT32 && step == 1 && stride == sizeof(int32_t))
        convert_run(out, 1, in, sizeof(int32_t), count, DV_INT32);
    else if (type == DV_FLOAT64)
        convert_run(out, step, in, stride, count, DV_FLOAT64);
    else if (type == DV_FLOAT32)
        convert_run(out, step, in, stride, count, DV_FLOAT32);
    else if (type == DV_INT64)
        convert_run(out, step, in, stride, count, DV_INT64);
    else
        convert_run(out, step, in, stride, count, type);
}

void dv_view_copy(double *out, const dv_view *view, size_t first, size_t count)
{
    int last = view->axes - 1;
    size_t columns = view->shape[last];
    ptrdiff_t across = view->strides[last], down = view->strides[last - 1];
    while (count > 0) {
        size_t row, column, done = dv_min_size(count, columns);
        const char *at = locate(&row, &column, view, first);
        if (column == 0 && count >= 2 * columns && columns < 16) {
            /* Rows as short as a point are copied a column at a time. */
            size_t rows = dv_min_size(count / columns, view->shape[last - 1] - row);
            for (size_t i = 0; i < columns; i++)
                copy_run(out + i, columns, at + (ptrdiff_t)i * across, down, rows, view->type);
            done = rows * columns;
        } else {
            done = dv_min_size(done, columns - column);
            copy_run(out, 1, at, across, done, view->type);
        }
        out += done;
        first += done;
        count -= done;
    }
}
