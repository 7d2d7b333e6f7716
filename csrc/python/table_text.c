/* The rows of a table as text. Python sends a short block at a time, so this keeps the GIL, which
 * reading text and the interpreter's own conversion of doubles both need. */
#include "python/call.h"

#include "algorithms/digits.h"

enum {
    MOST_DECIMALS = 30,
    NUMBER_ROOM = 1 + 309 + 1 + MOST_DECIMALS, /* the lowest double; the tiniest takes less */
};

_Static_assert((int)NUMBER_ROOM >= (int)DV_MAX_DIGITS, "there is room for any number");

typedef struct {
    int decimals;   /* negative for the fewest digits that read back the same */
    bool exponents; /* whether those may have one */
} notation;

/* One part of every row: the same text each time, or a cell of a column. */
typedef struct {
    enum { FIXED_TEXT, TEXTS, INTEGERS, DOUBLES } kind;
    const char *data;
    Py_ssize_t size; /* bytes of the text, or from one cell to the next */
} row_part;

typedef struct {
    char *start;
    size_t used, size;
} text_buffer;

/* Where that many more bytes can go, or NULL with an exception. */
DV_INLINE char *room_for(text_buffer *text, size_t bytes)
{
    if (bytes >= text->size - text->used) {
        size_t size = 2 * (text->used + bytes) + 4096;
        char *start = PyMem_Realloc(text->start, size);
        if (!start)
            return (char *)PyErr_NoMemory();
        text->start = start, text->size = size;
    }
    return text->start + text->used;
}

DV_INLINE char *copy(char *out, const char *from, size_t count)
{
    if (count == 1) /* most are commas, and not worth a call */
        *out = *from;
    else
        memcpy(out, from, count);
    return out + count;
}

static char *zeros(char *out, size_t count) { return (char *)memset(out, '0', count) + count; }

/* Spells out "-1.25e+20" or "3e-07". With a positive exponent, all digits are before the point. */
static char *write_without_exponent(char *out, const char *text)
{
    const char *first = text + (*text == '-'), *mark = strchr(text, 'e');
    const char *others = first[1] == '.' ? first + 2 : mark;
    size_t count = (size_t)(mark - others), exponent = (size_t)atoi(mark + 2);
    out = copy(out, text, (size_t)(first - text));
    if (mark[1] == '-')
        out = zeros(copy(out, "0.", 2), exponent - 1);
    out = copy(copy(out, first, 1), others, count);
    return mark[1] == '-' ? out : copy(zeros(out, exponent - count), ".0", 2);
}

/* Any double, by the interpreter's conversion. NULL, with an exception, if that fails. */
static char *write_rare_double(char *out, double value, notation style)
{
    if (value == -INFINITY)
        return copy(out, "-1e999", 6); /* to a spreadsheet, -inf is a formula */
    char *text = style.decimals < 0 ? PyOS_double_to_string(value, 'r', 0, Py_DTSF_ADD_DOT_0, NULL)
                                    : PyOS_double_to_string(value, 'f', style.decimals, 0, NULL);
    if (!text)
        return (char *)PyErr_NoMemory();
    bool as_it_is = style.exponents || !strchr(text, 'e');
    out = as_it_is ? copy(out, text, strlen(text)) : write_without_exponent(out, text);
    PyMem_Free(text);
    return out;
}

DV_INLINE char *write_double(char *out, double value, notation style)
{
    char *end = style.decimals < 0 ? dv_write_shortest(out, value)
                                   : dv_write_fixed(out, value, style.decimals);
    return end ? end : write_rare_double(out, value, style);
}

/* Writes after the text so far, and returns the new end. NULL, with an exception, on failure. */
DV_INLINE char *write_part(text_buffer *text, const row_part *part, npy_intp row, notation style)
{
    const char *source = part->kind == FIXED_TEXT ? part->data : part->data + row * part->size;
    if (part->kind == INTEGERS || part->kind == DOUBLES) {
        char *out = room_for(text, NUMBER_ROOM);
        if (!out)
            return NULL;
        return part->kind == DOUBLES ? write_double(out, *(const double *)source, style)
                                     : dv_write_integer(out, *(const int64_t *)source);
    }
    Py_ssize_t size = part->size;
    if (part->kind == TEXTS)
        source = PyUnicode_AsUTF8AndSize(*(PyObject *const *)source, &size);
    char *out = source ? room_for(text, (size_t)size) : NULL;
    return out ? copy(out, source, (size_t)size) : NULL;
}

static row_part read_part(dv_call *call, PyObject *item, size_t rows)
{
    row_part part = {FIXED_TEXT, NULL, 0};
    if (PyUnicode_Check(item)) {
        part.data = PyUnicode_AsUTF8AndSize(item, &part.size);
        call->failed |= !part.data;
        return part;
    }
    PyArrayObject *column = (PyArrayObject *)item;
    bool is_column = PyArray_Check(item) && PyArray_NDIM(column) == 1 &&
                     (size_t)PyArray_DIM(column, 0) == rows && PyArray_ISBEHAVED_RO(column);
    int type = is_column ? PyArray_TYPE(column) : NPY_BOOL;
    part.kind = type == NPY_OBJECT ? TEXTS : type == NPY_FLOAT64 ? DOUBLES : INTEGERS;
    dv_require_shape(call, part.kind != INTEGERS || PyArray_EquivTypenums(type, NPY_INT64),
                     "text, and whole columns of text, int64 or float64");
    if (!call->failed)
        part.data = PyArray_DATA(column), part.size = PyArray_STRIDE(column, 0);
    return part;
}

static const row_part *read_parts(dv_call *call, size_t *count, size_t rows)
{
    PyObject *given = dv_next(call, "parts");
    PyObject *items = call->failed ? NULL : dv_own(call, PySequence_Tuple(given));
    *count = items ? (size_t)PyTuple_Size(items) : 0;
    row_part *parts = dv_scratch(call, (double)*count * sizeof *parts);
    for (size_t k = 0; k < *count && !call->failed; k++)
        parts[k] = read_part(call, PyTuple_GetItem(items, (Py_ssize_t)k), rows);
    return parts;
}

static notation read_notation(dv_call *call)
{
    notation style = {.decimals = -1};
    if (!dv_skip_none(call)) {
        size_t decimals = dv_count(call, "decimals");
        dv_require(call, decimals <= MOST_DECIMALS, "from 0 to 30");
        style.decimals = (int)dv_min_size(decimals, MOST_DECIMALS);
    }
    style.exponents = dv_flag(call, "exponents");
    return style;
}

/* Takes the number of rows, the parts of a row, the decimals or None, and whether exponents are
 * allowed. Returns the rows end to end, as UTF-8. */
DV_BINDING(table_text)
{
    size_t count, rows = dv_count(call, "rows");
    const row_part *parts = read_parts(call, &count, rows);
    notation style = read_notation(call);
    text_buffer text = {0};
    bool is_sound = !call->failed && room_for(&text, 4 * rows * count);
    for (size_t row = 0; row < rows && is_sound; row++) {
        for (size_t k = 0; k < count && is_sound; k++) {
            char *end = write_part(&text, &parts[k], (npy_intp)row, style);
            is_sound = end != NULL;
            text.used = is_sound ? (size_t)(end - text.start) : 0;
        }
    }
    PyObject *bytes =
        is_sound ? PyBytes_FromStringAndSize(text.start, (Py_ssize_t)text.used) : NULL;
    PyMem_Free(text.start);
    return dv_end(call, dv_own(call, bytes));
}

PyMethodDef dv_table_text_methods[] = {DV_METHOD(table_text), {0}};
