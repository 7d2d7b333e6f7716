/* A line is some number of equal stretches from centre to centre. If a stretch has an even number
 * of steps, there is a tie in its middle, and there are no others. */
#include "algorithms/hexline.h"

int64_t dv_hex_line_ties(const dv_hex_line *line)
{
    int64_t stretches = line->steps;
    for (int64_t other = llabs(line->drift); other > 0;) { /* their greatest common divisor */
        int64_t rest = stretches % other;
        stretches = other, other = rest;
    }
    return stretches > 0 && line->steps / stretches % 2 == 0 ? stretches : 0;
}

void dv_hex_line_both_sides(const dv_batch *batch)
{
    const dv_hex_line *line = batch->params;
    int64_t length = line->steps / dv_hex_line_ties(line), rest;
    int32_t *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i++) {
        int64_t row = (int64_t)(batch->first + i);
        int64_t stretch = row / (length + 1), place = row % (length + 1);
        dv_cell cell =
            dv_hex_line_cell(line, stretch * length + place - (2 * place > length), &rest);
        if (2 * place == length)
            cell = dv_cell_advance(cell, line->aside, -1);
        out[2 * i] = (int32_t)cell.q;
        out[2 * i + 1] = (int32_t)cell.r;
    }
}
