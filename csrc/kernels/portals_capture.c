/* What a camera sees of a portal. Clipping makes polygons of differing sizes, so this takes one
 * camera at a time. */
#include "kernels/loop.h"
#include "kernels/portals.h"
#include "kernels/screen.h"
#include "simd/vec3.h"

/* The engine's default for an orthographic camera. */
#define ORTHOGRAPHIC_FAR 2097152.0

/* Corners are (depth, right, down) from the camera. */
typedef struct {
    dv_vec3 corners[DV_MAX_CORNERS];
    size_t count;
} polygon;

typedef struct {
    double left, top, right, bottom; /* pixels */
} screen_rect;

/* Keeps what has normal . corner + offset >= 0 (Sutherland and Hodgman 1974). */
static polygon clipped(const polygon *whole, dv_vec3 normal, double offset)
{
    polygon part = {.count = 0};
    for (size_t i = 0; i < whole->count; i++) {
        dv_vec3 a = whole->corners[i], b = whole->corners[(i + 1) % whole->count];
        double at_a = dv_vec3_dot(normal, a) + offset, at_b = dv_vec3_dot(normal, b) + offset;
        if (at_a >= 0 && part.count < DV_MAX_CORNERS)
            part.corners[part.count++] = a;
        if (((at_a > 0 && at_b < 0) || (at_a < 0 && at_b > 0)) && part.count < DV_MAX_CORNERS)
            part.corners[part.count++] =
                dv_vec3_advance(a, dv_vec3_sub(b, a), at_a / (at_a - at_b));
    }
    return part;
}

/* Nothing, from behind. A camera in the very plane is taken to be a hair in front of it. */
static polygon seen_part(const dv_portal *portal, const dv_eye *eye)
{
    polygon part = {.count = 0};
    bool orthographic = eye->orthographic != 0;
    dv_vec3 center = dv_vec3_sub(portal->entry, eye->location);
    double ahead = -dv_vec3_dot(center, portal->axes.x), hair = 1000 * dv_portal_slack(portal);
    if (orthographic ? dv_vec3_dot(eye->forward, portal->axes.x) >= 0
                     : ahead < -dv_portal_slack(portal))
        return part;
    if (!orthographic && ahead < hair)
        center = dv_vec3_advance(center, portal->axes.x, ahead - hair);
    for (; part.count < 4; part.count++) {
        double y = part.count == 0 || part.count == 3 ? -1 : 1, z = part.count < 2 ? -1 : 1;
        dv_vec3 way = dv_vec3_advance(center, portal->axes.y, y * portal->half_width);
        way = dv_vec3_advance(way, portal->axes.z, z * portal->half_height);
        part.corners[part.count] =
            (dv_vec3){dv_vec3_dot(way, eye->forward), dv_vec3_dot(way, eye->right),
                      dv_vec3_dot(way, eye->down)};
    }
    for (int side = 0; side < 4; side++) {
        double half = (side < 2 ? eye->half_width : eye->half_height) / eye->focal,
               sign = side % 2 ? -1 : 1;
        dv_vec3 normal = {orthographic ? 0 : half, side < 2 ? sign : 0, side < 2 ? 0 : sign};
        part = clipped(&part, normal, orthographic ? half : 0);
    }
    return orthographic ? clipped(&part, (dv_vec3){1, 0, 0}, 0) : part;
}

/* A corner that clipping put on a border is there exactly, whatever it rounded to. */
static double pixel_of(double offset, double half)
{
    return offset < 1e-3 - half ? 0 : offset > half - 1e-3 ? 2 * half : half + offset;
}

static screen_rect bounds_of(const polygon *part, const dv_eye *eye)
{
    screen_rect rect = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < part->count; i++) {
        dv_vec3 corner = part->corners[i];
        double zoom = eye->orthographic != 0 ? eye->focal : eye->focal / corner.x;
        double x = pixel_of(corner.y * zoom, eye->half_width),
               y = pixel_of(corner.z * zoom, eye->half_height);
        rect = (screen_rect){x < rect.left ? x : rect.left, y < rect.top ? y : rect.top,
                             x > rect.right ? x : rect.right, y > rect.bottom ? y : rect.bottom};
    }
    return rect;
}

/* The engine's matrix (row vectors of right, up and forward; reversed Z) that draws only `rect`.
 * A mirror's camera has the rectangle on its other hand. */
static void fill_projection(double matrix[4][4], screen_rect rect, const dv_eye *eye, bool flipped)
{
    double width = rect.right - rect.left, height = rect.bottom - rect.top;
    size_t shift = eye->orthographic != 0 ? 3 : 2;
    memset(matrix, 0, 16 * sizeof(double));
    matrix[0][0] = 2 * eye->focal / width;
    matrix[1][1] = 2 * eye->focal / height;
    matrix[shift][0] =
        (2 * eye->half_width - rect.left - rect.right) / (flipped ? -width : width) + 0.0;
    matrix[shift][1] = (rect.top + rect.bottom - 2 * eye->half_height) / height;
    matrix[shift][3] = 1;
    if (eye->orthographic != 0) {
        matrix[2][2] = -1 / (ORTHOGRAPHIC_FAR - eye->near_plane);
        matrix[3][2] = ORTHOGRAPHIC_FAR / (ORTHOGRAPHIC_FAR - eye->near_plane);
    } else {
        matrix[3][2] = eye->near_plane;
    }
}

static void fill_with_nan(double *out, size_t count)
{
    while (count > 0)
        out[--count] = NAN;
}

/* dv_eyes, to whether they see the dv_portal in `params`, its rectangle on their screens, the world
 * corners of the part that they see, and their projections. What does not exist is NaN. */
static void portals_capture(const dv_batch *batch)
{
    const dv_portal *portal = batch->params;
    const dv_axes *out = &portal->exit_axes;
    bool flipped = wd_first(wvec3_dot(wvec3_cross(wvec3_splat(out->x), wvec3_splat(out->y)),
                                      wvec3_splat(out->z))) < 0;
    for (size_t i = 0; i < batch->count; i++) {
        dv_eye eye;
        memcpy(&eye, batch->in[0] + i * DV_EYE_WIDTH, sizeof eye);
        double *rect_out = (double *)batch->out[1] + 4 * i;
        double *corners = (double *)batch->out[2] + 3 * DV_MAX_CORNERS * i;
        double *matrix = (double *)batch->out[3] + 16 * i;
        fill_with_nan(rect_out, 4);
        fill_with_nan(corners, 3 * DV_MAX_CORNERS);
        fill_with_nan(matrix, 16);

        polygon part = seen_part(portal, &eye);
        screen_rect rect = bounds_of(&part, &eye);
        bool visible = rect.right - rect.left > 1e-9 && rect.bottom - rect.top > 1e-9;
        ((uint8_t *)batch->out[0])[i] = visible;
        if (!visible)
            continue;
        memcpy(rect_out, &rect, sizeof rect);
        fill_projection((double (*)[4])matrix, rect, &eye, flipped);
        for (size_t k = 0; k < part.count; k++) {
            dv_vec3 world = dv_vec3_advance(eye.location, eye.forward, part.corners[k].x);
            world = dv_vec3_advance(dv_vec3_advance(world, eye.right, part.corners[k].y), eye.down,
                                    part.corners[k].z);
            memcpy(corners + 3 * k, &world, sizeof world);
        }
    }
}
