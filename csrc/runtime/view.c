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
        if (axis >= last - 1)
            *(axis == last ? column : row) = place;
    }
    return at;
}

const double *dv_view_direct(const dv_view *view, size_t first, size_t count)
{
    int last = view->axes - 1;
    if (view->type != DV_FLOAT64 || view->strides[last] != sizeof(double))
        return NULL;
    if (is_line(view))
        return (const double *)view->data + first;
    size_t row, column;
    const char *at = locate(&row, &column, view, first);
    return column + count <= view->shape[last] ? (const double *)at : NULL;
}

static void copy_run(double *out, size_t step, const char *in, ptrdiff_t stride, size_t count,
                     dv_type type)
{
    switch (type) {
    case DV_FLOAT64:
        for (size_t i = 0; i < count; i++)
            memcpy(out + i * step, in + (ptrdiff_t)i * stride, sizeof(double));
        break;
    case DV_FLOAT32:
        if (step == 1 && stride == sizeof(float)) {
            dv_kernels->widen_floats(out, (const float *)in, count);
            break;
        }
        for (size_t i = 0; i < count; i++)
            out[i * step] = *(const float *)(in + (ptrdiff_t)i * stride);
        break;
    case DV_INT32:
        for (size_t i = 0; i < count; i++)
            out[i * step] = *(const int32_t *)(in + (ptrdiff_t)i * stride);
        break;
    case DV_INT64:
        for (size_t i = 0; i < count; i++)
            out[i * step] = (double)*(const int64_t *)(in + (ptrdiff_t)i * stride);
        break;
    case DV_UINT64:
        for (size_t i = 0; i < count; i++)
            out[i * step] = (double)*(const uint64_t *)(in + (ptrdiff_t)i * stride);
        break;
    }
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
