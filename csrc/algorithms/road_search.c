/* Hybrid A* (Dolgov 2008) over control polygons. Points lie anywhere, but only the first road to
 * reach a square of the map with a given heading goes on. A step is queued at an estimate of its
 * cost, and surveyed only when its turn comes. */
#include "algorithms/road_parts.h"

enum { TURNS = 7, FIRST_HEADINGS = 64 };

/* A control point, and the road that leads to it. The first is the place, and its own parent. */
typedef struct {
    dv_xy point;
    dv_climb climb;
    double cost, length;
    uint32_t parent, depth;
    uint32_t leap; /* an earlier ancestor, as in a skew-binary list (Myers 1983) */
} node;

typedef struct {
    dv_run *run;
    const dv_road_site *site;
    double greed;
    node *nodes;
    size_t count, capacity;
    dv_queue queue;   /* of steps: a node times TURNS plus a turn, after the first headings */
    uint64_t *closed; /* a hash table of states, with 0 for none */
    size_t closed_count, closed_capacity;
    dv_xy turns[TURNS]; /* cosines and sines */
    double sectors;     /* of headings, in a quarter turn */
    struct {
        double cost;
        uint32_t last;
        const dv_junction *junction;
    } best;
} search;

/* Roads */

static bool add_node(search *s, node fresh)
{
    if (s->count == s->capacity) {
        size_t capacity = s->capacity + s->capacity / 2 + 256;
        s->nodes = dv_road_resize(s->run, s->site->job, s->nodes, (double)capacity, sizeof fresh);
        if (s->run->status != DV_OK)
            return false;
        s->capacity = capacity;
    }
    s->nodes[s->count++] = fresh;
    return true;
}

static bool is_clear_of_itself(const search *s, const node *fresh)
{
    for (const node *old = &s->nodes[fresh->parent];;) {
        double distance = xy_distance(old->point, fresh->point);
        if (distance < dv_road_gap(s->site, fresh->length - old->length))
            return false;
        if (old->depth == 0)
            return true;
        const node *far = &s->nodes[old->leap];
        bool is_safe = old->length - far->length < distance - s->site->clearance;
        old = is_safe ? far : &s->nodes[old->parent];
    }
}

/* Adds a node after `parent`, if the rules allow it. `left` is the length of road still to come. */
static bool extend(search *s, uint32_t parent, dv_xy point, double left)
{
    const node *last = &s->nodes[parent], *leap = &s->nodes[last->leap];
    node fresh = {.point = point, .climb = last->climb, .parent = parent, .depth = last->depth + 1};
    dv_span span;
    if (!dv_keep_going(s->run, 500) ||
        !dv_span_survey(&span, s->site,
                        (dv_xy[]){s->nodes[last->parent].point, last->point, point}))
        return false;
    fresh.cost = last->cost + dv_span_cross(&fresh.climb, s->site, &span);
    fresh.length = last->length + xy_distance(last->point, point);
    bool is_even = last->depth - leap->depth == leap->depth - s->nodes[leap->leap].depth;
    fresh.leap = is_even ? leap->leap : parent;
    double gap = dv_road_gap(s->site, dv_min(fresh.length, left));
    return fresh.cost < s->best.cost && dv_is_clear_of_network(s->site, point, gap) &&
           is_clear_of_itself(s, &fresh) && add_node(s, fresh);
}

/* Goes straight from a node to a junction, and keeps the road if it is the best so far. */
static void try_to_join(search *s, uint32_t from, const dv_junction *junction)
{
    size_t count = s->count;
    dv_xy start = s->nodes[from].point, way = xy_sub(junction->at, start);
    double length = xy_length(way), chords = dv_max(floor(length / s->site->step + 0.5), 1);
    bool is_sound = dv_junction_cost(s->site, junction, start, junction->height) < INFINITY;
    for (double i = 1; is_sound && i <= chords + 1; i++) {
        dv_xy point = i < chords ? xy_advance(start, way, i / chords) : junction->at;
        is_sound = extend(s, from, point, xy_distance(point, junction->at));
        from = (uint32_t)s->count - 1;
    }
    if (is_sound) {
        const node *last = &s->nodes[from];
        double cost = last->cost + dv_junction_cost(s->site, junction, start, last->climb.level);
        dv_range heights = range_meet(last->climb.last, range_around(junction->height, 0));
        if (cost < s->best.cost && !range_is_empty(heights)) {
            s->best.cost = cost, s->best.last = from, s->best.junction = junction;
            return;
        }
    }
    s->count = count;
}

static void try_junctions(search *s, uint32_t from)
{
    dv_xy point = s->nodes[from].point;
    dv_nearby nearby = dv_junctions_near(s->site, point);
    for (const dv_junction *junction; (junction = dv_next_junction(&nearby));) {
        if (xy_distance(junction->at, point) <= s->site->reach)
            try_to_join(s, from, junction);
    }
}

/* States */

/* Never 0. A heading is measured along a diamond, which takes no trigonometry. */
static uint64_t state_of(const search *s, const node *last, dv_xy chord)
{
    dv_xy point = xy_add(last->point, chord);
    const dv_heightfield *ground = &s->site->job->ground;
    double per_square = 1 / (0.7 * s->site->step);
    uint64_t column = (uint64_t)(int64_t)((point.x - ground->x.origin) * per_square + 4);
    uint64_t row = (uint64_t)(int64_t)((point.y - ground->y.origin) * per_square + 4);
    double share = chord.y / (fabs(chord.x) + fabs(chord.y));
    double quarters = chord.x < 0 ? 3 - share : 1 + share;
    return row << 40 | column << 16 | (uint64_t)(int64_t)(quarters * s->sectors);
}

/* Where the state is, or else where it belongs. The headings of a square lie close together. */
static uint64_t *slot_of(const search *s, uint64_t state)
{
    size_t slot = (size_t)(((state >> 2) * 0x9E3779B97F4A7C15u >> 34) + (state & 3));
    for (;; slot++) {
        uint64_t *entry = &s->closed[slot & (s->closed_capacity - 1)];
        if (*entry == state || *entry == 0)
            return entry;
    }
}

static bool grow_closed(search *s)
{
    size_t old_capacity = s->closed_capacity, capacity = old_capacity ? 2 * old_capacity : 1024;
    uint64_t *old = s->closed;
    uint64_t *table = dv_road_resize(s->run, s->site->job, NULL, (double)capacity, sizeof *table);
    if (!table)
        return false;
    s->closed = memset(table, 0, capacity * sizeof *table), s->closed_capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i])
            *slot_of(s, old[i]) = old[i];
    }
    free(old);
    return true;
}

/* Steps */

static dv_xy turned(dv_xy way, dv_xy turn)
{
    return (dv_xy){way.x * turn.x - way.y * turn.y, way.x * turn.y + way.y * turn.x};
}

static dv_xy turn_of(double half_sine)
{
    return (dv_xy){1 - 2 * squared(half_sine), 2 * half_sine * sqrt(1 - squared(half_sine))};
}

/* The sharpest turn has the least radius, or is of 60 degrees. Sectors are half as wide or less. */
static void choose_turns(search *s)
{
    static const double SHARES[TURNS] = {0, 0.15, -0.15, 0.45, -0.45, 1, -1};
    double ratio = s->site->radius / s->site->step;
    double half_sine = dv_min(0.999 / (sqrt(squared(ratio) + 1) + ratio), 0.5);
    for (size_t k = 0; k < TURNS; k++)
        s->turns[k] = turn_of(SHARES[k] * half_sine);
    s->sectors = dv_min(ceil(1.9 / half_sine), 256);
}

static uint32_t parent_of(uint32_t step)
{
    return step < FIRST_HEADINGS ? 0 : (step - FIRST_HEADINGS) / TURNS;
}

static dv_xy chord_into(const search *s, const node *last)
{
    return xy_sub(last->point, s->nodes[last->parent].point);
}

static dv_xy chord_of(const search *s, uint32_t step)
{
    if (step >= FIRST_HEADINGS)
        return turned(chord_into(s, &s->nodes[parent_of(step)]),
                      s->turns[(step - FIRST_HEADINGS) % TURNS]);
    dv_xy way = {FIRST_HEADINGS / 4 - step % (FIRST_HEADINGS / 4), step % (FIRST_HEADINGS / 4)};
    for (uint32_t quarter = 0; quarter < step / (FIRST_HEADINGS / 4); quarter++)
        way = turned(way, (dv_xy){0, 1});
    return xy_scale(way, s->site->step / xy_length(way));
}

static void queue_step(search *s, uint32_t step)
{
    const dv_road_site *site = s->site;
    const dv_road_job *job = site->job;
    const node *last = &s->nodes[parent_of(step)];
    dv_xy chord = chord_of(s, step), end = xy_advance(last->point, chord, 0.5);
    double ground = dv_grid_at(&job->ground, end, NAN), level = last->climb.level;
    dv_range in_reach =
        range_widen(last->climb.last, job->max_cut + job->max_grade * site->step / 2);
    if (!(in_reach.low <= ground && ground <= in_reach.high) ||
        *slot_of(s, state_of(s, last, chord)))
        return;
    double rate =
        1 + dv_grid_at(&site->guide->toll, last->point, 0) + fabs(dv_grid_at(&job->cost, end, 0));
    double cost =
        last->cost + rate * site->step + dv_follow_ground(&level, site, ground, site->step);
    if (last->depth > 0)
        cost += dv_bend_cost(site, chord_into(s, last), chord, site->step);
    /* The guide takes the road to be on the ground, so what it lags behind is still to be climbed.
     */
    double to_go = fabs(dv_grid_at(&site->guide->to_go, end, 0)) +
                   rate * fabs(ground - level) / job->max_grade;
    double key = cost + s->greed * to_go;
    if (key < INFINITY)
        dv_queue_push(s->run, job, &s->queue, (dv_queued){(float)dv_min(key, FLT_MAX), step});
}

static void take_step(search *s, uint32_t step)
{
    if (2 * s->closed_count >= s->closed_capacity && !grow_closed(s))
        return;
    dv_xy chord = chord_of(s, step), point = xy_add(s->nodes[parent_of(step)].point, chord);
    uint64_t state = state_of(s, &s->nodes[parent_of(step)], chord), *slot = slot_of(s, state);
    if (*slot || !extend(s, parent_of(step), point, INFINITY))
        return;
    *slot = state, s->closed_count++;
    uint32_t fresh = (uint32_t)s->count - 1;
    try_junctions(s, fresh);
    for (uint32_t turn = 0; turn < TURNS; turn++)
        queue_step(s, FIRST_HEADINGS + fresh * TURNS + turn);
}

/* The whole search */

static bool begin(search *s, dv_run *run, const dv_road_site *site)
{
    *s = (search){.run = run, .site = site, .best.cost = INFINITY};
    return run->status == DV_OK &&
           add_node(s, (node){.point = site->job->place, .climb = dv_climb_start(site)});
}

static dv_road_plan finish(search *s)
{
    dv_road_plan plan = {.junction = s->best.junction, .cost = s->best.cost};
    if (plan.junction) {
        plan.count = s->nodes[s->best.last].depth + 2;
        plan.points = dv_road_resize(s->run, s->site->job, NULL, (double)plan.count, sizeof(dv_xy));
    }
    for (size_t i = plan.count, at = s->best.last; plan.points && i-- > 0; at = s->nodes[at].parent)
        plan.points[i] = s->nodes[at].point;
    free(s->nodes), free(s->queue.heap), free(s->closed);
    return plan;
}

dv_road_plan dv_road_straight(dv_run *run, const dv_road_site *site)
{
    search s;
    if (begin(&s, run, site))
        try_to_join(&s, 0, site->job->junctions);
    return finish(&s);
}

dv_road_plan dv_road_search(dv_run *run, const dv_road_site *site, double greed, size_t most_nodes)
{
    search s;
    if (!begin(&s, run, site) || !grow_closed(&s))
        return finish(&s);
    s.greed = greed;
    choose_turns(&s);
    try_junctions(&s, 0);
    for (uint32_t step = 0; step < FIRST_HEADINGS; step++)
        queue_step(&s, step);

    const dv_heightfield *to_go = &site->guide->to_go;
    double whole = dv_grid_at(to_go, site->job->place, 0) + site->step;
    for (size_t turn = 1; s.queue.count && s.count < most_nodes && dv_keep_going(run, 100);
         turn++) {
        dv_queued first = dv_queue_pop(&s.queue);
        if (first.key >= s.best.cost)
            break;
        take_step(&s, first.item);
        if (turn % 4096 == 0)
            dv_report(run,
                      0.9 * (1 - dv_grid_at(to_go, s.nodes[s.count - 1].point, whole) / whole));
    }
    return finish(&s);
}
