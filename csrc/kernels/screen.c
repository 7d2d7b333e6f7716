/* Between the world and the screen. A frame is one camera, a dv_eye. Pixels start top left.
 * A point that is not finite gives NaN and false. */
#include "kernels/screen.h"
#include "kernels/loop.h"
#include "simd/quat.h"

/* 1 / tan(fov / 2), from the whole angle: exactly 1 at 90 degrees, and never a cancellation. */
DV_INLINE wd zoom_of(wd fov)
{
    wd sine, cosine;
    wd_sincos(&sine, &cosine, wd_max(fov, wd_splat(0.001))); /* the engine's least angle */
    wd sum = wd_add(wd_splat(1), wd_abs(cosine));
    return wd_select(wd_less(cosine, wd_zero()), wd_div(sine, sum), wd_div(sum, sine));
}

/* Locations, unit quaternions and spans (an angle of view, or an orthographic width) to dv_eyes. */
static void screen_eyes(const dv_batch *batch)
{
    const dv_lens *lens = batch->params;
    double spanned = lens->aspect > 0 ? lens->aspect * lens->height : lens->width;
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        dv_eye *eyes = (dv_eye *)batch->out[0] + i;
        waxes axes = wquat_axes(wquat_load(batch->in[1] + 4 * i));
        wd span = wd_load(batch->in[2] + i);
        wd focal = lens->orthographic ? wd_div(wd_splat(lens->width), span)
                                      : wd_scale(zoom_of(span), spanned / 2);
        wvec3_store_columns(&eyes->location.x, DV_EYE_WIDTH, wvec3_load(batch->in[0] + 3 * i));
        wvec3_store_columns(&eyes->forward.x, DV_EYE_WIDTH, axes.x);
        wvec3_store_columns(&eyes->right.x, DV_EYE_WIDTH, axes.y);
        wvec3_store_columns(&eyes->down.x, DV_EYE_WIDTH,
                            wvec3_sub(wvec3_splat((dv_vec3){0, 0, 0}), axes.z));
        wd_store_column(&eyes->focal, DV_EYE_WIDTH, focal);
        wd_store_column(&eyes->half_width, DV_EYE_WIDTH, wd_splat(lens->width / 2));
        wd_store_column(&eyes->half_height, DV_EYE_WIDTH, wd_splat(lens->height / 2));
        wd_store_column(&eyes->near_plane, DV_EYE_WIDTH, wd_splat(lens->near_plane));
        wd_store_column(&eyes->orthographic, DV_EYE_WIDTH, wd_splat(lens->orthographic));
    }
}

/* Right and down are scaled so that both pairs of borders lie at +-depth * area. Nothing is divided
 * before the comparison, so a point that is exactly on the border is found there. */
typedef struct {
    wvec3 location, forward, right, down;
    wd half_width, half_height, area;
    wd sink; /* how far depth, where it is negative, pushes a marker down */
} wide_eye;

/* A power of two that brings every factor well below 1, so that far points do not overflow. */
DV_INLINE double headroom(const dv_eye *eye)
{
    double span = eye->half_width + eye->half_height;
    int exponent;
    frexp(8 * (eye->focal + span) * span * (span / eye->half_height), &exponent);
    return ldexp(1, -exponent);
}

DV_INLINE wide_eye widen_eye(const dv_eye *eye)
{
    double scale = headroom(eye), focal = eye->focal * scale;
    return (wide_eye){
        .location = wvec3_splat(eye->location),
        .forward = wvec3_splat(eye->forward),
        .right = wvec3_splat(dv_vec3_scale(eye->right, focal * eye->half_height)),
        .down = wvec3_splat(dv_vec3_scale(eye->down, focal * eye->half_width)),
        .half_width = wd_splat(eye->half_width),
        .half_height = wd_splat(eye->half_height),
        .area = wd_splat(eye->half_width * eye->half_height * scale),
        .sink = wd_splat(eye->orthographic != 0 ? 0 : -focal * eye->half_width),
    };
}

/* A point at (x / border, y / border) half viewports from the centre. */
typedef struct {
    wd x, y, depth;
    wd border; /* positive only in front of the camera */
} projection;

DV_INLINE projection project(const wide_eye *eye, const double *points, bool orthographic)
{
    wvec3 way = wvec3_sub(wvec3_load(points), eye->location);
    wd depth = wvec3_dot(way, eye->forward);
    wd border =
        orthographic ? wd_keep(wd_less(wd_zero(), depth), eye->area) : wd_mul(depth, eye->area);
    return (projection){wvec3_dot(way, eye->right), wvec3_dot(way, eye->down), depth, border};
}

DV_INLINE wd reach_of(wd x, wd y) { return wd_max(wd_abs(x), wd_abs(y)); }

/* One coordinate that is not finite spoils both x and y. */
DV_INLINE wm is_usable(wd x, wd y) { return wd_is_finite(wd_add(wd_abs(x), wd_abs(y))); }

/* Points to pixels (NaN unless in front), depths and on-screen flags. */
static void screen_project(const dv_batch *batch)
{
    const wide_eye eye = widen_eye(batch->frame);
    bool orthographic = ((const dv_eye *)batch->frame)->orthographic != 0;
    const double *points = batch->in[0];
    double *pixels = batch->out[0], *depths = batch->out[1];
    uint8_t *flags = batch->out[2];
    for (size_t i = 0, count = batch->count; i < count; i += WD_LANES) {
        dv_prefetch(points, 3, i, WD_LANES);
        projection s = project(&eye, points + 3 * i, orthographic);
        wm usable = is_usable(s.x, s.y);
        wd border = wd_or_nan(wm_and(usable, wd_less(wd_zero(), s.border)), s.border);
        wd_store2(pixels + 2 * i, wd_mul_add(wd_div(s.x, border), eye.half_width, eye.half_width),
                  wd_mul_add(wd_div(s.y, border), eye.half_height, eye.half_height));
        wd_store(depths + i, wd_or_nan(usable, s.depth));
        wm_store(flags + i, wd_less_equal(reach_of(s.x, s.y), border));
    }
}

/* Pixels to the points on the near plane that they show, and the unit directions onward. */
static void screen_unproject(const dv_batch *batch)
{
    const dv_eye eye = *(const dv_eye *)batch->frame;
    wvec3 location = wvec3_splat(eye.location), forward = wvec3_splat(eye.forward);
    wvec3 right = wvec3_splat(eye.right), down = wvec3_splat(eye.down);
    wd focal = wd_splat(eye.focal), near_plane = wd_splat(eye.near_plane);
    double *origins = batch->out[0], *directions = batch->out[1];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wd x, y;
        wd_load2(&x, &y, batch->in[0] + 2 * i);
        x = wd_div(wd_sub(x, wd_splat(eye.half_width)), focal);
        y = wd_div(wd_sub(y, wd_splat(eye.half_height)), focal);
        wm usable = wm_and(wd_is_finite(x), wd_is_finite(y));
        x = wd_or_nan(usable, x);
        wvec3 origin, direction;
        if (eye.orthographic != 0) {
            origin = wvec3_advance(wvec3_advance(location, right, x), down, y);
            origin = wvec3_advance(origin, forward, near_plane);
            direction = wvec3_select(usable, forward, origin);
        } else {
            wvec3 ray = wvec3_advance(wvec3_advance(forward, right, x), down, y);
            origin = wvec3_advance(location, ray, near_plane);
            direction = wvec3_unit(ray);
        }
        wvec3_store(origins + 3 * i, origin);
        wvec3_store(directions + 3 * i, direction);
    }
}

typedef struct {
    wide_eye eye;
    wd edge, inset_width, inset_height, aspect; /* by the least of the edges */
    wd squeezes[DV_SIDES];                      /* that edge, over each one */
} hud;

/* Markers, on their way through the three steps of screen_indicators. Without a lag between
 * them, they would make so long a chain of divisions that the processor could not overlap rows. */
typedef struct {
    wd x, y, border;   /* as in a projection */
    wd diagonal, turn; /* the arrow's angle is diagonal + atan(turn) */
} markers;

DV_INLINE void aim_markers(markers *m, const hud *h, const double *points, bool orthographic)
{
    projection s = project(&h->eye, points, orthographic);
    m->x = s.x;
    m->y = wd_add(s.y, wd_max(wd_mul(s.depth, h->eye.sink), wd_zero())); /* never -0 */
    m->border = s.border;
}

/* The tangent of the angle by which (|x|, |y|), in pixels, lies below the diagonal. */
DV_INLINE wd off_diagonal(const hud *h, wd x, wd y)
{
    wd across = wd_mul(wd_abs(x), h->aspect), down = wd_abs(y);
    return wd_div(wd_sub(down, across), wd_add(down, across));
}

DV_INLINE wd squeeze(wd offset, wd if_negative, wd if_positive)
{
    return wd_mul(offset, wd_select(wd_less(offset, wd_zero()), if_negative, if_positive));
}

DV_INLINE void place_markers(double *pixels, uint8_t *flags, markers *m, const hud *h,
                             bool clamp_visible, bool squeezed)
{
    wd x = m->x, y = m->y, border = m->border, turn = off_diagonal(h, x, y);
    if (!wm_all(wd_equal(turn, turn))) { /* rare: not finite, or in no direction at all */
        wm usable = is_usable(x, y), centered = wd_equal(reach_of(x, y), wd_zero());
        wm aimless = wm_and(centered, wd_less_equal(border, wd_zero()));
        x = wd_or_nan(usable, x);
        y = wd_or_nan(usable, wd_select(aimless, wd_splat(1), y));
        turn = off_diagonal(h, x, y);
    }
    wd reach = reach_of(x, y), over = wd_max(border, reach);
    wm on_screen = wd_less_equal(reach, border), stays = on_screen;
    if (squeezed)
        reach = reach_of(squeeze(x, h->squeezes[DV_LEFT], h->squeezes[DV_RIGHT]),
                         squeeze(y, h->squeezes[DV_TOP], h->squeezes[DV_BOTTOM]));
    if (clamp_visible)
        stays = wm_and(on_screen, wd_less_equal(reach, wd_mul(border, h->edge)));
    if (clamp_visible || squeezed)
        over = wd_select(stays, border, reach);
    wd half_width = h->eye.half_width, half_height = h->eye.half_height;
    wd_store2(
        pixels,
        wd_mul_add(wd_div(x, over), wd_select(stays, half_width, h->inset_width), half_width),
        wd_mul_add(wd_div(y, over), wd_select(stays, half_height, h->inset_height), half_height));
    wm_store(flags, on_screen);

    wd upper = wd_flip(wd_splat(45), x);
    m->diagonal =
        wd_drop(stays, wd_select(wd_less(y, wd_zero()), upper, wd_sub(wd_splat(180), upper)));
    m->turn = wd_drop(stays, wd_flip(wd_flip(turn, x), y));
}

DV_INLINE void turn_arrows(double *angles, const markers *m)
{
    wd angle = wd_add(m->diagonal, wd_atan(m->turn));
    wd_store(angles, wd_max(wd_splat(-90 + 0x1p-46), angle)); /* lest it round to -90 */
}

DV_INLINE void indicate(const dv_batch *batch, const hud *h, bool orthographic, bool clamp_visible,
                        bool squeezed)
{
    markers ring[4 * DV_LAG / WD_LANES];
    const double *points = batch->in[0];
    double *pixels = batch->out[0], *angles = batch->out[1];
    uint8_t *flags = batch->out[2];
    for (size_t i = 0, count = batch->count; i < count + 2 * DV_LAG; i += WD_LANES) {
        if (dv_is_due(i, 0, count)) {
            dv_prefetch(points, 3, i, WD_LANES);
            aim_markers(&ring[i / WD_LANES % DV_LENGTH(ring)], h, points + 3 * i, orthographic);
        }
        if (dv_is_due(i, 1, count)) {
            size_t k = i - DV_LAG;
            dv_prefetch(pixels, 2, k, WD_LANES);
            place_markers(pixels + 2 * k, flags + k, &ring[k / WD_LANES % DV_LENGTH(ring)], h,
                          clamp_visible, squeezed);
        }
        if (dv_is_due(i, 2, count)) {
            size_t k = i - 2 * DV_LAG;
            dv_prefetch(angles, 1, k, WD_LANES);
            turn_arrows(angles + k, &ring[k / WD_LANES % DV_LENGTH(ring)]);
        }
    }
}

/* The level direction that a camera faces. Straight down, that is the top of its screen. */
static dv_vec3 heading_of(const dv_eye *eye)
{
    bool upright = fabs(eye->forward.x) + fabs(eye->forward.y) < 1e-6;
    dv_vec3 way = upright ? dv_vec3_scale(eye->down, eye->forward.z) : eye->forward;
    return dv_vec3_scale((dv_vec3){way.x, way.y, 0}, 1 / sqrt(way.x * way.x + way.y * way.y));
}

/* A direction is a target infinitely far away, which an orthographic camera never has in view. A
 * bearing is never in view either, and has what is ahead at the top. */
static dv_eye eye_for(dv_eye eye, dv_marked marked)
{
    if (marked == DV_MARK_POINTS)
        return eye;
    eye.location = (dv_vec3){0, 0, 0};
    if (marked == DV_MARK_BEARINGS) {
        dv_vec3 ahead = heading_of(&eye);
        eye.right = (dv_vec3){-ahead.y, ahead.x, 0};
        eye.down = dv_vec3_scale(ahead, -1);
    }
    if (marked == DV_MARK_BEARINGS || eye.orthographic != 0)
        eye.forward = eye.location;
    return eye;
}

/* Points to marker pixels, arrow angles in (-90, 270] and on-screen flags, by the rule in
 * docs/screen.md. The usual case is compiled on its own, without the branches. */
static void screen_indicators(const dv_batch *batch)
{
    const dv_indicator_style *style = batch->params;
    const dv_eye eye = eye_for(*(const dv_eye *)batch->frame, style->marked);
    bool orthographic = eye.orthographic != 0, squeezed = false;
    double edge = dv_least_edge(style);
    hud h = {
        .eye = widen_eye(&eye),
        .edge = wd_splat(edge),
        .inset_width = wd_splat(eye.half_width * edge),
        .inset_height = wd_splat(eye.half_height * edge),
        .aspect = wd_splat(eye.half_width / eye.half_height),
    };
    for (size_t side = 0; side < DV_SIDES; side++) {
        squeezed |= style->edges[side] != edge;
        h.squeezes[side] = wd_splat(edge > 0 ? edge / style->edges[side] : 1);
    }
    if (orthographic || style->clamp_visible || squeezed)
        indicate(batch, &h, orthographic, style->clamp_visible, squeezed);
    else
        indicate(batch, &h, false, false, false);
}
