/* The closest point of a spline. One point is served at a time, and the lanes go across the four
 * boxes of a node, or four spans of the piece of curve that lies in one box. So this is a
 * four-lane kernel: any further lanes repeat the first, and find nothing that it does not. */
#include "kernels/loop.h"
#include "kernels/spline.h"
#include "simd/cubic.h"

DV_INLINE wd load_children(const double *in) { return wd_load_some(in, DV_SPLINE_ARITY); }

/* Where each of four spans of that width starts. */
DV_INLINE wd span_starts(double first, double width)
{
    static const double numbers[DV_SPLINE_ARITY] = {0, 1, 2, 3};
    return wd_mul_add(load_children(numbers), wd_splat(width), wd_splat(first));
}

typedef struct {
    wvec3 low, high;
} wbox;

DV_INLINE wbox wbox_include(wbox box, wvec3 p)
{
    return (wbox){{wd_min(box.low.x, p.x), wd_min(box.low.y, p.y), wd_min(box.low.z, p.z)},
                  {wd_max(box.high.x, p.x), wd_max(box.high.y, p.y), wd_max(box.high.z, p.z)}};
}

DV_INLINE wcubic wcubic_splat(const dv_cubic *cubics, size_t segment)
{
    return wcubic_gather(cubics, dv_indices_from(segment, 0));
}

/* A curve lies within the hull of its Bezier points. */
static void bound_quarters(double *node, const dv_cubic *cubics, size_t segment)
{
    wcubic cubic = wcubic_splat(cubics, segment);
    wd from = span_starts(0, 0.25), to = wd_add(from, wd_splat(0.25));
    wvec3 start = wcubic_at(&cubic, from), end = wcubic_at(&cubic, to);
    wbox box = wbox_include((wbox){start, start}, end);
    box = wbox_include(box, wvec3_advance(start, wcubic_tangent(&cubic, from), wd_splat(1.0 / 12)));
    box = wbox_include(box, wvec3_advance(end, wcubic_tangent(&cubic, to), wd_splat(-1.0 / 12)));
    wd sides[] = {box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z};
    for (size_t side = 0; side < DV_LENGTH(sides); side++)
        wd_store_some(node + side * DV_SPLINE_ARITY, sides[side], DV_SPLINE_ARITY);
}

/* A missing child gets a box that is inside out, and so infinitely far from anything. */
static void spline_tree(double *nodes, const dv_spline *spline)
{
    size_t first = dv_first_segment_node(spline->segments), count = first + spline->segments;
    for (size_t segment = 0; segment < spline->segments; segment++)
        bound_quarters(nodes + (first + segment) * DV_NODE_WIDTH, spline->cubics, segment);
    for (size_t child = DV_SPLINE_ARITY * first; child > 0; child--) {
        size_t parent = (child - 1) / DV_SPLINE_ARITY, place = (child - 1) % DV_SPLINE_ARITY;
        for (size_t side = 0; side < 6; side++) {
            double bound = side < 3 ? INFINITY : -INFINITY;
            for (size_t k = 0; k < DV_SPLINE_ARITY && child < count; k++) {
                double inner = nodes[child * DV_NODE_WIDTH + side * DV_SPLINE_ARITY + k];
                bound = (side < 3 ? inner < bound : inner > bound) ? inner : bound;
            }
            nodes[parent * DV_NODE_WIDTH + side * DV_SPLINE_ARITY + place] = bound;
        }
    }
}

/* A search for one point. Differences are multiplied by `weight`, which drops Z in the plane. */
typedef struct {
    wvec3 point, weight;
    double square, t; /* the best so far */
    size_t segment;
} closest_search;

DV_INLINE wd outside(const double *node, size_t axis, wd at)
{
    wd low = load_children(node + axis * DV_SPLINE_ARITY);
    wd high = load_children(node + (3 + axis) * DV_SPLINE_ARITY);
    return wd_max(wd_max(wd_sub(low, at), wd_sub(at, high)), wd_zero());
}

DV_INLINE wd box_squares(const double *node, const closest_search *search)
{
    wvec3 gap = {outside(node, 0, search->point.x), outside(node, 1, search->point.y),
                 wd_keep(wd_less(wd_zero(), search->weight.z), outside(node, 2, search->point.z))};
    return wvec3_dot(gap, gap);
}

/* Of two places equally close, the one nearer the start wins, whichever is met first. */
DV_INLINE void offer(closest_search *search, size_t segment, wd t, wvec3 gap)
{
    wd square = wvec3_dot(gap, gap);
    if (!wm_any(wd_less_equal(square, wd_splat(search->square))))
        return;
    double squares[WD_LANES], ts[WD_LANES];
    wd_store(squares, square);
    wd_store(ts, t);
    for (size_t k = 0; k < DV_SPLINE_ARITY; k++) {
        bool earlier =
            segment < search->segment || (segment == search->segment && ts[k] < search->t);
        if (squares[k] < search->square || (squares[k] == search->square && earlier))
            search->square = squares[k], search->t = ts[k], search->segment = segment;
    }
}

/* How the length of `gap` changes over a span of t. */
typedef struct {
    wd at_low, at_high; /* its rate at the ends, times some positive factor */
    wm dips, peaks;     /* whether it may fall and then rise, and may rise and then fall */
} gap_trend;

/* The rate is a quintic, and has no more changes of sign than its Bernstein coefficients have. */
DV_SIMD_INLINE gap_trend trend_of(const wcubic *gap, wd low, double width, wvec3 start, wvec3 end)
{
    wvec3 leave = wcubic_tangent(gap, low),
          arrive = wcubic_tangent(gap, wd_add(low, wd_splat(width)));
    wvec3 bend = wvec3_advance(gap->b, gap->a, wd_scale(low, 3));
    wvec3 places[] = {start, wvec3_advance(wvec3_scale(start, 3), leave, wd_splat(width)),
                      wvec3_advance(wvec3_scale(end, 3), arrive, wd_splat(-width)), end};
    wvec3 tangents[] = {leave, wvec3_scale(wvec3_advance(leave, bend, wd_splat(width)), 2), arrive};
    wd rates[6] = {wd_zero(), wd_zero(), wd_zero(), wd_zero(), wd_zero(), wd_zero()};
    for (size_t i = 0; i < DV_LENGTH(places); i++) {
        for (size_t j = 0; j < DV_LENGTH(tangents); j++)
            rates[i + j] = wd_add(rates[i + j], wvec3_dot(places[i], tangents[j]));
    }
    wm never = wd_less(low, low), fell = never, rose = never;
    gap_trend trend = {rates[0], rates[5], never, never};
    for (size_t k = 0; k < DV_LENGTH(rates); k++) {
        wm falls = wd_less(rates[k], wd_zero()), rises = wd_less(wd_zero(), rates[k]);
        trend.dips = wm_or(trend.dips, wm_and(fell, rises));
        trend.peaks = wm_or(trend.peaks, wm_and(rose, falls));
        fell = wm_or(fell, falls), rose = wm_or(rose, rises);
    }
    return trend;
}

/* Where `gap` stops shrinking between low and high, in the lanes that are `open`. Newton's method,
 * which bisects instead wherever it would leave the bracket. */
DV_SIMD_INLINE wd descend(const wcubic *gap, wd t, wd low, wd high, wm open)
{
    for (int round = 0; round < 48 && wm_any(open); round++) {
        wvec3 way = wcubic_at(gap, t), tangent = wcubic_tangent(gap, t);
        wvec3 bend = wvec3_advance(wvec3_scale(gap->b, 2), gap->a, wd_scale(t, 6));
        wd rate = wvec3_dot(way, tangent),
           growth = wd_add(wvec3_dot(tangent, tangent), wvec3_dot(way, bend));
        wm past = wd_less_equal(wd_zero(), rate);
        low = wd_select(past, low, t), high = wd_select(past, t, high);
        wd next = wd_sub(t, wd_div(rate, growth));
        wm sound = wm_and(wd_less(wd_zero(), growth),
                          wm_and(wd_less_equal(low, next), wd_less_equal(next, high)));
        wm converged = wm_and(sound, wd_less(wd_abs(wd_sub(next, t)), wd_splat(1e-8)));
        t = wd_select(open, wd_select(sound, next, wd_scale(wd_add(low, high), 0.5)), t);
        open = wm_clear(open, converged);
    }
    return t;
}

/* Four spans of t from `first` on. One in which the distance may turn twice is split again. */
static void search_spans(closest_search *search, const wcubic *gap, size_t segment, double first,
                         double width)
{
    wd low = span_starts(first, width), high = wd_add(low, wd_splat(width));
    wvec3 start = wcubic_at(gap, low), end = wcubic_at(gap, high);
    offer(search, segment, low, start);
    offer(search, segment, high, end);
    gap_trend trend = trend_of(gap, low, width, start, end);
    wm single = wm_clear(trend.dips, trend.peaks);
    if (wm_any(single)) {
        wd share = wd_div(trend.at_low, wd_sub(trend.at_low, trend.at_high));
        share = wd_min(wd_max(share, wd_splat(0.01)), wd_splat(0.99));
        wd t = descend(gap, wd_select(single, wd_mix(low, high, share), low), low, high, single);
        offer(search, segment, t, wcubic_at(gap, t));
    }
    unsigned unclear = width > 0x1p-20 ? wm_bits(wm_and(trend.dips, trend.peaks)) : 0;
    for (int k = 0; k < DV_SPLINE_ARITY; k++) {
        if (unclear >> k & 1)
            search_spans(search, gap, segment, first + k * width, width / DV_SPLINE_ARITY);
    }
}

static void search_quarter(closest_search *search, const dv_cubic *cubics, size_t segment,
                           size_t quarter)
{
    wcubic curve = wcubic_splat(cubics, segment);
    wvec3 weight = search->weight;
    wcubic gap = {wvec3_times(curve.a, weight), wvec3_times(curve.b, weight),
                  wvec3_times(curve.c, weight),
                  wvec3_times(wvec3_sub(curve.d, search->point), weight)};
    search_spans(search, &gap, segment, (double)quarter / 4, 1.0 / 16);
}

/* The nearest box first, so that it rules out the others. */
static void search_node(closest_search *search, const dv_spline_tree *tree, size_t node)
{
    double squares[WD_LANES];
    wd_store(squares, box_squares(tree->nodes + node * DV_NODE_WIDTH, search));
    for (;;) {
        size_t first = squares[1] < squares[0], second = 2 + (squares[3] < squares[2]);
        size_t child = squares[second] < squares[first] ? second : first;
        if (squares[child] > search->square || squares[child] == INFINITY)
            return;
        squares[child] = INFINITY;
        if (node < tree->first_segment)
            search_node(search, tree, DV_SPLINE_ARITY * node + 1 + child);
        else
            search_quarter(search, tree->spline.cubics, node - tree->first_segment, child);
    }
}

/* The inverse of the table's lookup, so that sampling there gives the same place. */
static double distance_along(const dv_spline *spline, size_t segment, double t)
{
    double steps = t * (double)spline->steps, whole = floor(steps);
    const double *entry = spline->distances + segment * spline->steps + (size_t)whole;
    return steps == whole ? entry[0] : entry[0] + (steps - whole) * (entry[1] - entry[0]);
}

/* Points to their distances from the spline, the distances along it, and the locations there. A
 * point that is not finite, out of reach, or whose squared distance overflows, gives NaN. */
static void spline_closest(const dv_batch *batch)
{
    const dv_spline_tree *tree = batch->params;
    const dv_spline *spline = &tree->spline;
    double *distances = batch->out[0], *alongs = batch->out[1];
    wvec3 weight = wvec3_splat((dv_vec3){1, 1, !tree->planar});
    wvec3 end = wcubic_splat(spline->cubics, spline->segments).d;
    double bound = tree->reach * tree->reach;
    for (size_t i = 0; i < batch->count; i++) {
        const double *in = batch->in[0] + i * tree->width;
        dv_vec3 point = {in[0], in[1], tree->width == 3 ? in[2] : 0}, location = {NAN, NAN, NAN};
        closest_search search = {wvec3_splat(point), weight, bound, 0, 0};
        wvec3 to_end = wvec3_times(wvec3_sub(end, search.point), weight);
        offer(&search, spline->segments, wd_zero(), to_end);
        if (spline->segments > 0 && wd_first(wvec3_dot(to_end, to_end)) < INFINITY)
            search_node(&search, tree, 0);

        distances[i] = alongs[i] = NAN;
        if (search.square < bound) {
            wcubic cubic = wcubic_splat(spline->cubics, search.segment);
            location = wvec3_first(wcubic_at(&cubic, wd_splat(search.t)));
            distances[i] = sqrt(search.square);
            alongs[i] = distance_along(spline, search.segment, search.t);
        }
        memcpy((double *)batch->out[2] + 3 * i, &location, sizeof location);
    }
}
