#include "kernels/cursor.h"
#include "kernels/loop.h"
#include "simd/trig.h"

/* The nodes' pixels, whether they are on screen (0 or 1) and their directions so far, to their new
 * int64 directions and whether those differ. */
static void cursor_directions(const dv_batch *batch)
{
    const dv_cursor *cursor = batch->params;
    wd zero = wd_zero(), up = wd_splat(DV_CURSOR_UP), right = wd_splat(DV_CURSOR_RIGHT);
    wd down = wd_splat(DV_CURSOR_DOWN), left = wd_splat(DV_CURSOR_LEFT), sine, cosine;
    wd_sincos(&sine, &cosine, wd_splat(45 + cursor->hysteresis));
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wd x, y, old = wd_load(batch->in[2] + i);
        wd_load2(&x, &y, batch->in[0] + 2 * i);
        x = wd_sub(wd_splat(cursor->x), x), y = wd_sub(wd_splat(cursor->y), y);
        wd nearest = wd_select(wd_less(wd_abs(x), wd_abs(y)), wd_select(wd_less(y, zero), up, down),
                               wd_select(wd_less(x, zero), left, right));

        wm upright = wm_or(wd_equal(old, up), wd_equal(old, down));
        wd along = wd_select(upright, y, x), across = wd_abs(wd_select(upright, x, y));
        along = wd_select(wm_or(wd_equal(old, up), wd_equal(old, left)), wd_negate(along), along);
        wm holds =
            wm_and(wd_less(zero, old), wd_less_equal(wd_mul(across, cosine), wd_mul(along, sine)));

        wd distance = wd_sqrt(wd_mul_add(x, x, wd_mul(y, y)));
        wm valid = wm_and(wd_less(zero, wd_load(batch->in[1] + i)),
                          wd_less(wd_splat(cursor->dead_zone), distance));
        wm changed = wm_clear(valid, wm_or(holds, wd_equal(nearest, old)));
        wd_store_int64((int64_t *)batch->out[0] + i, wd_select(changed, nearest, old));
        wm_store((uint8_t *)batch->out[1] + i, changed);
    }
}
