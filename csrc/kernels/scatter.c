/* Draws that belong to an instance's id, what is made of them, and masks in the plane. */
#include "kernels/scatter.h"
#include "kernels/loop.h"
#include "simd/exp.h"
#include "simd/hash.h"
#include "simd/quat.h"

/* Generates uniforms in [0, 1). */
static void scatter_draws(const dv_batch *batch)
{
    const dv_id_draws job = *(const dv_id_draws *)batch->params;
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i++) {
        uint64_t id = (uint64_t)job.ids[dv_min_size(batch->first + i, job.count - 1)];
        uint64_t own = dv_hash(job.key, id);
        for (size_t k = 0; k < job.width; k++)
            out[i * job.width + k] = dv_hash_fraction(dv_hash(own, k));
    }
}

/* Choice by weight, as a race of exponential clocks (weighted rendezvous hashing): the highest
 * weight / -log(uniform) wins, so a new entrant takes rows from the others and moves none between
 * them. Takes the leaders as (log of the score, number), and the uniforms and weights of the
 * entrant whose number is in `params`, and gives the new leaders. */
static void scatter_contest(const dv_batch *batch)
{
    wd entrant = wd_splat(*(const double *)batch->params), least = wd_splat(DBL_MIN);
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wd best, leader, weight = wd_load(batch->in[2] + i);
        wd_load2(&best, &leader, batch->in[0] + 2 * i);
        wd time = wd_negate(wd_log2(wd_max(wd_load(batch->in[1] + i), least)));
        wd score = wd_sub(wd_log2(wd_max(weight, least)), wd_log2(time));
        wm usable = wm_and(wd_less(wd_zero(), weight), wd_is_finite(weight));
        wm wins = wm_and(usable, wd_less(best, score));
        wd_store2(out + 2 * i, wd_select(wins, score, best), wd_select(wins, entrant, leader));
    }
}

/* Quaternions and three uniforms, to the quaternions spun about their own Z and then leant. */
static void scatter_turn(const dv_batch *batch)
{
    const dv_variation range = *(const dv_variation *)batch->params;
    double *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 draws = wvec3_load(batch->in[1] + 3 * i);
        wquat spin = wquat_identity(), lean = spin;
        wd_sincos(&spin.z, &spin.w,
                  wd_mix(wd_splat(range.least_yaw / 2), wd_splat(range.most_yaw / 2), draws.x));
        if (range.tilt != 0) {
            wd sine; /* the root spreads the tips evenly over a disc */
            wd_sincos(&sine, &lean.w, wd_scale(wd_sqrt(draws.y), range.tilt / 2));
            wd_sincos(&lean.y, &lean.x, wd_scale(draws.z, 360));
            lean.x = wd_mul(lean.x, sine), lean.y = wd_mul(lean.y, sine);
            spin = wquat_product(lean, spin);
        }
        wquat_store(out + 4 * i, wquat_product(wquat_load(batch->in[0] + 4 * i), spin));
    }
}

DV_INLINE wm is_in_box(const dv_box *box, wd x, wd y)
{
    wm by_x = wm_and(wd_less_equal(wd_splat(box->low[0]), x), wd_less(x, wd_splat(box->high[0])));
    wm by_y = wm_and(wd_less_equal(wd_splat(box->low[1]), y), wd_less(y, wd_splat(box->high[1])));
    return wm_and(wm_and(by_x, by_y), wd_is_finite(x));
}

/* Whether an odd number of these edges lies to the +X side. An edge has its lower end and not its
 * upper, so polygons that share edges share no point. */
DV_INLINE wm crosses_oddly(const dv_edge *edges, size_t count, wd x, wd y)
{
    wd parity = wd_zero();
    for (const dv_edge *edge = edges; edge < edges + count; edge++) {
        wd low = wd_splat(edge->low_y), high = wd_splat(edge->high_y);
        wm spans = wm_and(wd_less_equal(low, y), wd_less(y, high));
        wm is_left = wd_less(wd_mul(wd_sub(x, wd_splat(edge->low_x)), wd_sub(high, low)),
                             wd_scale(wd_sub(y, low), edge->run));
        parity = wd_xor(parity, wd_keep(wm_and(spans, is_left), wd_splat(1)));
    }
    return wd_less(wd_zero(), parity);
}

/* Which of the `asked` lanes are inside. Those that lie in one band are answered together, and as
 * scatters come row by row, that is often all of them. Where it is not, a pass over all edges may
 * cost less than a band for each lane. */
DV_INLINE wm is_inside(const dv_polygon *shape, wm asked, wd x, wd y)
{
    wd place = wd_scale(wd_sub(y, wd_splat(shape->box.low[1])), shape->bands_per_cm);
    wd bands = wd_floor(wd_min(place, wd_splat(shape->last_band)));
    double each[WD_LANES];
    wd_store(each, bands);
    bool is_small = shape->edge_count <= WD_LANES * shape->band_cost;
    if (shape->last_band == 0 || (is_small && !wm_all(wd_equal(bands, wd_splat(each[0])))))
        return wm_and(asked, crosses_oddly(shape->edges, shape->edge_count, x, y));

    wm found = wm_clear(asked, asked);
    for (unsigned lane = 0, left = wm_bits(asked); left >> lane; lane++) {
        if (left >> lane & 1) {
            const size_t *start = shape->starts + (int64_t)each[lane];
            wm in_band = wm_and(asked, wd_equal(bands, wd_splat(each[lane])));
            wm is_odd = crosses_oddly(shape->filed + start[0], start[1] - start[0], x, y);
            found = wm_or(found, wm_and(in_band, is_odd));
            left &= ~wm_bits(in_band);
        }
    }
    return found;
}

/* Points to booleans, by the even-odd rule. */
static void scatter_inside(const dv_batch *batch)
{
    const dv_polygon shape = *(const dv_polygon *)batch->params;
    uint8_t *out = batch->out[0];
    for (size_t i = 0; i < batch->count; i += WD_LANES) {
        wvec3 point = wvec3_load_either(batch->in[0] + i * shape.width, shape.width);
        wm is_near = is_in_box(&shape.box, point.x, point.y);
        wm_store(out + i, wm_any(is_near) ? is_inside(&shape, is_near, point.x, point.y) : is_near);
    }
}

DV_INLINE double squared_distance_to_box(const dv_box *box, const double *point)
{
    double square = 0;
    for (int axis = 0; axis < 2; axis++) {
        double below = box->low[axis] - point[axis], above = point[axis] - box->high[axis];
        double gap = below > above ? below : above;
        gap += fabs(gap); /* twice its positive part, without a branch */
        square += gap * gap;
    }
    return square / 4;
}

/* A short leaf is read on into the next one, whose points are as real. */
DV_INLINE double squared_distance_to_leaf(const double *pairs, const double *point, double best)
{
    _Static_assert(DV_LEAF % WD_LANES == 0, "a leaf is whole wide values");
    wd least = wd_splat(best);
    for (size_t i = 0; i < DV_LEAF; i += WD_LANES) {
        wd x, y;
        wd_load2(&x, &y, pairs + 2 * i);
        x = wd_sub(x, wd_splat(point[0])), y = wd_sub(y, wd_splat(point[1]));
        least = wd_min(wd_mul_add(x, x, wd_mul(y, y)), least);
    }
    return wd_least(least);
}

/* A node, its points, and the squared distance to its box. */
typedef struct {
    size_t node, first, count;
    double square;
} branch;

/* Moves `way` on to its nearer half, and returns the other. */
DV_INLINE branch fork_at(branch *way, const dv_point_tree *tree, const double *point)
{
    size_t node = 2 * way->node, first = way->first, count = way->count;
    double a = squared_distance_to_box(&tree->boxes[node], point);
    double b = squared_distance_to_box(&tree->boxes[node + 1], point);
    size_t near = b < a, far = 1 - near;
    *way = (branch){node + near, first + near * (count / 2), (count + near) / 2, b < a ? b : a};
    return (branch){node + far, first + far * (count / 2), (count + far) / 2, a > b ? a : b};
}

/* The least of `best` and the squared distances to a branch's points. */
static double search_points(const dv_point_tree *tree, const double *point, const branch *whole,
                            double best)
{
    if (whole->count <= DV_LEAF)
        return squared_distance_to_leaf(tree->pairs + 2 * whole->first, point, best);
    branch near = *whole, far = fork_at(&near, tree, point);
    if (near.square < best)
        best = search_points(tree, point, &near, best);
    return far.square < best ? search_points(tree, point, &far, best) : best;
}

/* Points to their distances from the tree's nearest. Each step down waits for the one before, so
 * several points go down together. Each then searches those branches that it passed and still
 * needs.
 */
static void scatter_distance(const dv_batch *batch)
{
    enum { TOGETHER = WF_LANES, DEEPEST = 32 };
    const dv_point_tree *tree = batch->params;
    double *out = batch->out[0], bound = tree->reach * tree->reach;
    size_t depth = 0, width = tree->width;
    while (depth < DEEPEST && tree->count >> depth > DV_LEAF)
        depth++;
    for (size_t i = 0; i < batch->count; i += TOGETHER) {
        const double *points = batch->in[0] + i * width;
        branch ways[TOGETHER], passed[DEEPEST][TOGETHER];
        for (size_t k = 0; k < TOGETHER; k++)
            ways[k] = (branch){1, 0, tree->count, tree->count ? 0 : INFINITY};
        size_t levels = 0;
        for (bool within = true; levels < depth && within; levels++) {
            within = false;
            for (size_t k = 0; k < TOGETHER; k++) {
                passed[levels][k] = fork_at(&ways[k], tree, points + k * width);
                within |= ways[k].square < bound;
            }
        }
        for (size_t k = 0; k < TOGETHER; k++) {
            const double *point = points + k * width;
            double best = bound;
            if (!isfinite(point[0]) || !isfinite(point[1])) {
                out[i + k] = NAN;
                continue;
            }
            if (ways[k].square < best)
                best = search_points(tree, point, &ways[k], best);
            for (size_t level = levels; level-- > 0;) {
                if (passed[level][k].square < best)
                    best = search_points(tree, point, &passed[level][k], best);
            }
            out[i + k] = best < bound ? sqrt(best) : INFINITY;
        }
    }
}
