/* Between the world and the screen. A frame is one camera, a dv_eye. Pixels start top left.
 * A point that is not finite, or so far away that its pixel would overflow, gives NaN and false. */
#include "kernels/screen.h"
#include "kernels/batch.h"
#include "simd/quat.h"

#define EYE_FIELD(eyes, field) ((eyes) + offsetof(dv_eye, field) / sizeof(double))

DV_INLINE void store_eye_vector(double *out, wvec3 a)
{
    wd_store_column(out, DV_EYE_WIDTH, a.x);
    wd_store_column(out + 1, DV_EYE_WIDTH, a.y);
    wd_store_column(out + 2, DV_EYE_WIDTH, a.z);
}

/* 1 / tan(fov / 2), from the whole angle: exactly 1 at 90 degrees, and never a cancellation. */
DV_INLINE wd zoom_of(wd fov)
{
    wd sine, cosine;
    wd_sincos(&sine, &cosine, fov);
    wd sum = wd_add(wd_splat(1), wd_abs(cosine));
    return wd_select(wd_less(cosine, wd_zero()), wd_div(sine, sum), wd_div(sum, sine));
}

/* Locations, unit quaternions and spans (an angle of view, or an orthographic width) to dv_eyes. */
static void screen_eyes(const dv_batch *batch)
{
    const dv_lens *lens = batch->params;
    double spanned = lens->aspect > 0 ? lens->aspect * lens->height : lens->width;
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        double *eyes = (double *)batch->out[0] + i * DV_EYE_WIDTH;
        waxes axes = wquat_axes(wquat_load(batch->in[1] + 4 * i));
        wd span = wd_load(batch->in[2] + i);
        wd focal = lens->orthographic ? wd_div(wd_splat(lens->width), span)
                                      : wd_scale(zoom_of(span), spanned / 2);
        store_eye_vector(EYE_FIELD(eyes, location), wvec3_load(batch->in[0] + 3 * i));
        store_eye_vector(EYE_FIELD(eyes, forward), axes.x);
        store_eye_vector(EYE_FIELD(eyes, right), axes.y);
        store_eye_vector(EYE_FIELD(eyes, down), wvec3_sub(wvec3_splat((dv_vec3){0, 0, 0}), axes.z));
        wd_store_column(EYE_FIELD(eyes, focal), DV_EYE_WIDTH, focal);
        wd_store_column(EYE_FIELD(eyes, half_width), DV_EYE_WIDTH, wd_splat(lens->width / 2));
        wd_store_column(EYE_FIELD(eyes, half_height), DV_EYE_WIDTH, wd_splat(lens->height / 2));
        wd_store_column(EYE_FIELD(eyes, near_plane), DV_EYE_WIDTH, wd_splat(lens->near_plane));
        wd_store_column(EYE_FIELD(eyes, orthographic), DV_EYE_WIDTH, wd_splat(lens->orthographic));
    }
}

typedef struct {
    wvec3 location, forward, right, down; /* right and down are as long as the focal length */
    wd half_width, half_height, area;
    bool orthographic;
} wide_eye;

DV_INLINE wide_eye widen_eye(const dv_eye *eye)
{
    return (wide_eye){wvec3_splat(eye->location),
                      wvec3_splat(eye->forward),
                      wvec3_splat(dv_vec3_scale(eye->right, eye->focal)),
                      wvec3_splat(dv_vec3_scale(eye->down, eye->focal)),
                      wd_splat(eye->half_width),
                      wd_splat(eye->half_height),
                      wd_splat(eye->half_width * eye->half_height),
                      eye->orthographic != 0};
}

/* How far (x, y) reaches towards the border: `area` on it. Without a division, a point that lies
 * exactly on the border is found there. */
DV_INLINE wd reach_of(const wide_eye *eye, wd x, wd y)
{
    return wd_max(wd_mul(wd_abs(x), eye->half_height), wd_mul(wd_abs(y), eye->half_width));
}

/* A point whose pixel is (x / w, y / w) from the centre. */
typedef struct {
    wd x, y, w, depth, reach;
    wm on_screen;
} sighting;

DV_INLINE sighting sight(const wide_eye *eye, const double *points)
{
    sighting s;
    wvec3 way = wvec3_sub(wvec3_load(points), eye->location);
    s.x = wvec3_dot(way, eye->right);
    s.y = wvec3_dot(way, eye->down);
    s.depth = wvec3_dot(way, eye->forward);
    s.w = eye->orthographic ? wd_splat(1) : s.depth;
    s.reach = reach_of(eye, s.x, s.y);
    s.on_screen =
        wm_and(wd_less(wd_zero(), s.depth), wd_less_equal(s.reach, wd_mul(s.w, eye->area)));
    return s;
}

/* False for every non-finite point too: one such coordinate spoils both x and y. */
DV_INLINE wm in_range(wd reach) { return wd_less(reach, wd_splat(1e290)); }

DV_INLINE wd or_nan(wm usable, wd a) { return wd_select(usable, a, wd_splat(NAN)); }

/* Points to pixels (NaN unless in front), depths and on-screen flags. */
static void screen_project(const dv_batch *batch)
{
    const wide_eye eye = widen_eye(batch->frame);
    const double *points = batch->in[0];
    double *pixels = batch->out[0], *depths = batch->out[1];
    uint8_t *flags = batch->out[2];
    for (size_t i = 0, count = batch->count; i < count; i += WD_LANES) {
        sighting s = sight(&eye, points + 3 * i);
        wm usable = in_range(s.reach);
        wd w = or_nan(wm_and(usable, wd_less(wd_zero(), s.depth)), s.w);
        wd_store2(pixels + 2 * i, wd_add(eye.half_width, wd_div(s.x, w)),
                  wd_add(eye.half_height, wd_div(s.y, w)));
        wd_store(depths + i, or_nan(usable, s.depth));
        wm_store(flags + i, wm_and(usable, s.on_screen));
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
        x = or_nan(usable, x);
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

/* Points to marker pixels, arrow angles in (-90, 270] and on-screen flags. docs/screen.md gives the
 * rule. The angles take a pass of their own: together, the two loops would not fit in registers. */
static void screen_indicators(const dv_batch *batch)
{
    const dv_eye *camera = batch->frame;
    const dv_indicator_style style = *(const dv_indicator_style *)batch->params;
    const wide_eye eye = widen_eye(camera);
    const double *points = batch->in[0];
    double *pixels = batch->out[0], *angles = batch->out[1];
    uint8_t *flags = batch->out[2];
    size_t count = batch->count;
    wd inset = wd_scale(eye.area, style.edge), one = wd_splat(1);
    wd sink = wd_splat(eye.orthographic ? 0 : camera->focal);

    /* Where each arrow points. A marker without one points up, which is the angle 0. */
    double arrow_x[DV_TILE], arrow_y[DV_TILE];
    for (size_t i = 0; i < count; i += WD_LANES) {
        sighting s = sight(&eye, points + 3 * i);
        wd x = s.x, y = wd_sub(s.y, wd_mul(sink, wd_min(s.depth, wd_zero())));
        wd reach = reach_of(&eye, x, y);
        wm unmoved = s.on_screen;
        if (style.clamp_visible)
            unmoved = wm_and(unmoved, wd_less_equal(reach, wd_mul(s.w, inset)));

        wm aimless = wm_and(wd_equal(reach, wd_zero()), wm_not(unmoved)), usable = in_range(reach);
        if (wm_any(wm_or(aimless, wm_not(usable)))) {
            x = or_nan(usable, x);
            y = or_nan(usable, wd_select(aimless, one, y));
            reach = reach_of(&eye, x, y);
            unmoved = wm_and(unmoved, usable);
            s.on_screen = wm_and(s.on_screen, usable);
        }

        wd times = wd_select(unmoved, one, inset), over = wd_select(unmoved, s.w, reach);
        wd_store2(pixels + 2 * i, wd_add(eye.half_width, wd_div(wd_mul(x, times), over)),
                  wd_add(eye.half_height, wd_div(wd_mul(y, times), over)));
        wm_store(flags + i, s.on_screen);
        wd_store(arrow_x + i, wd_drop(unmoved, x));
        wd_store(arrow_y + i, wd_select(unmoved, wd_splat(-1), y));
    }
    for (size_t i = 0; i < count; i += WD_LANES) {
        wd angle = wd_add(wd_atan2(wd_load(arrow_y + i), wd_load(arrow_x + i)), wd_splat(90));
        wm wraps = wd_equal(angle, wd_splat(-90));
        wd_store(angles + i, wd_add(angle, wd_keep(wraps, wd_splat(360))));
    }
}
