#include "algorithms/street.h"
#include "runtime/dispatch.h"
#include "simd/hash.h"

/* A stretch has room for at least this many of the widest buildings. */
#define SHORTEST_STRETCH 6

/* One side of a stretch. */
typedef struct {
    dv_streets *job;
    const dv_street_piece *pieces;
    size_t piece_count;
    double length;
    bool is_first, is_last; /* no other stretch adjoins it there */
    double side;            /* 1 for the right, -1 for the left */
    double hair;            /* added to every distance, to outweigh rounding */
} street_row;

/* Where a building might stand. */
typedef struct {
    dv_footprint box;
    double along, z;
    uint64_t hash; /* of its piece */
} street_lot;

static const dv_street_piece *piece_at(const street_row *row, double along)
{
    const dv_street_piece *piece = row->pieces;
    for (size_t count = row->piece_count; count > 1; count -= count / 2)
        piece += piece[count / 2].along <= along ? count / 2 : 0;
    while (piece > row->pieces && piece->length == 0)
        piece--;
    return piece;
}

/* With its front at the setback. At a cusp the tangents mean little, and the chord stands in. */
static street_lot lot_at(const street_row *row, double along, double half_depth, double half_width)
{
    const dv_street_piece *piece = piece_at(row, along);
    double share = (along - piece->along) / piece->length;
    dv_vec3 chord = dv_vec3_sub(piece->to, piece->from);
    dv_vec3 foot = dv_vec3_advance(piece->from, chord, share);
    dv_vec3 way =
        dv_vec3_advance(piece->first_way, dv_vec3_sub(piece->last_way, piece->first_way), share);
    if (!(dv_vec3_dot(way, chord) > 0.5 * piece->length))
        way = chord;
    double length = row->side * sqrt(way.x * way.x + way.y * way.y);
    double cosine = way.y / length, sine = -way.x / length;
    double away = row->job->setback + half_depth + row->hair;
    return (street_lot){
        {foot.x - cosine * away, foot.y - sine * away, cosine, sine, half_depth, half_width},
        along,
        foot.z,
        piece->hash};
}

typedef struct {
    const dv_footprint_tree *tree;
    const dv_footprint *box;
    double least;
} clearance;

static void measure_strip(void *context, size_t slot)
{
    clearance *found = context;
    dv_footprint strip = dv_footprint_in(found->tree, slot);
    found->least = dv_min(found->least, dv_separation(found->box, &strip));
}

/* Inside a bend a building's corners come nearer than its front, so it steps back, by up to a
 * quarter of its width. False if that does not clear all streets. */
static bool step_back(const street_row *row, dv_footprint *box)
{
    double setback = row->job->setback, stepped = 0;
    for (int attempt = 1; attempt <= 8; attempt++) {
        dv_footprint grown = *box;
        grown.half_x += setback, grown.half_y += setback;
        clearance found = {&row->job->tree, box, setback};
        dv_kernels->footprints_search(found.tree, &grown, 0, measure_strip, &found);
        if (found.least >= setback)
            return true;
        double step = (setback - found.least) * (1 + attempt * attempt / 16.0) + row->hair;
        if ((stepped += step) > box->half_y / 2 + 1)
            break;
        box->x -= box->cosine * step, box->y -= box->sine * step;
    }
    return false;
}

/* What the next building must satisfy. */
typedef struct {
    const dv_building_kind *kind;
    const dv_footprint *neighbour; /* or NULL */
    double gap;                    /* from that */
    double pitch;                  /* how far on it would stand along a straight street */
} street_order;

/* Returns 0 if the building fits there, and otherwise how much further on to try. */
static double try_lot(street_lot *lot, const street_row *row, const street_order *order,
                      double along)
{
    *lot = lot_at(row, along, order->kind->half_depth, order->kind->half_width);
    if (!step_back(row, &lot->box))
        return order->pitch / 16;
    if (!order->neighbour || dv_separation(order->neighbour, &lot->box) >= order->gap)
        return 0;
    double lack = order->gap - dv_gaps_between(order->neighbour, &lot->box).y + row->hair;
    return dv_clamp(lack, order->pitch / 64, order->pitch);
}

static bool is_snug(const street_lot *lot, const street_order *order)
{
    return order->neighbour &&
           dv_separation(order->neighbour, &lot->box) <= order->gap + order->pitch / 256;
}

/* The first place from `along` on. Along a straight street, the first step leads exactly there. */
static bool find_lot(dv_run *run, street_lot *lot, const street_row *row, const street_order *order,
                     double along)
{
    double last = row->length * (1 + 0x1p-24) - order->kind->half_width, failed = along, step;
    if (along > last)
        return false;
    while ((step = try_lot(lot, row, order, along)) != 0) {
        if (along == last || !dv_keep_going(run, 1000))
            return false;
        failed = along, along = dv_min(along + step, last);
    }
    while (lot->along - failed > order->pitch / 256 && !is_snug(lot, order)) {
        street_lot nearer;
        if (try_lot(&nearer, row, order, (failed + lot->along) / 2) == 0)
            *lot = nearer;
        else
            failed = nearer.along;
    }
    return true;
}

static size_t choose_kind(const dv_streets *job, uint64_t hash)
{
    size_t kind = 0;
    while (kind + 1 < job->kind_count && job->kinds[kind].odds <= dv_hash_fraction(hash))
        kind++;
    return kind;
}

/* Where stretches meet, each keeps half the gap from a line across the row. */
static void fill_row(dv_run *run, const street_row *row)
{
    dv_streets *job = row->job;
    uint64_t key = dv_hash_number(row->pieces[0].hash, row->side * (job->setback + 1));
    street_lot before = {0}, lot;
    for (uint64_t number = 0; dv_keep_going(run, 2000); number++, before = lot) {
        uint64_t hash = dv_hash(key, number);
        const dv_building_kind *kind = &job->kinds[choose_kind(job, hash)];
        if (number == 0)
            before = lot_at(row, 0, kind->half_depth, 0);
        street_order order = {kind, &before.box, number ? job->gap : job->gap / 2, 0};
        order.pitch = before.box.half_y + order.gap + kind->half_width;
        double along = before.along + order.pitch / 2;
        if (number == 0 && row->is_first)
            order.neighbour = NULL, along = kind->half_width;
        if (!find_lot(run, &lot, row, &order, along))
            return;
        if (!row->is_last && lot.along > row->length - 2 * order.pitch - job->gap) {
            street_lot end = lot_at(row, row->length, kind->half_depth, 0);
            if (dv_separation(&lot.box, &end.box) < job->gap / 2)
                return;
        }
        job->buildings[job->count] = (dv_building){{lot.box.x, lot.box.y, lot.z},
                                                   {lot.box.cosine, lot.box.sine, 0},
                                                   (double)(kind - job->kinds)};
        job->ids[job->count++] = dv_hash_id(dv_hash_number(dv_hash(lot.hash, hash), kind->salt));
    }
}

static uint64_t hash_flat(uint64_t hash, dv_vec3 a)
{
    return dv_hash_number(dv_hash_number(hash, a.x), a.y);
}

/* Of the segments from `first` to before `end`. */
static void fill_stretch(dv_run *run, street_row row, size_t first, size_t end, double size)
{
    dv_streets *job = row.job;
    uint64_t hash = job->key;
    for (size_t i = first; i < end; i++) {
        const dv_cubic *curve = &job->segments[i];
        hash = hash_flat(hash_flat(hash, curve->a), curve->b);
        hash = hash_flat(hash_flat(hash, curve->c), curve->d);
        for (size_t k = job->starts[i]; k < job->starts[i + 1]; k++) {
            job->pieces[k].along = row.length, job->pieces[k].hash = hash;
            row.length += job->pieces[k].length;
        }
    }
    if (!(row.length > 0))
        return;
    dv_vec3 start = job->segments[first].d;
    row.pieces = job->pieces + job->starts[first];
    row.piece_count = job->starts[end] - job->starts[first];
    row.hair = 0x1p-34 * size + 0x1p-46 * (fabs(start.x) + fabs(start.y));
    for (row.side = -1; row.side <= 1; row.side += 2) {
        if (row.side < 0 ? job->has_left : job->has_right)
            fill_row(run, &row);
    }
}

/* Of the points that are at least `reach` from both ends, the one with the highest hash; or 0. */
static size_t choose_cut(const dv_streets *job, size_t first, size_t end, double reach)
{
    for (double behind = 0; behind < reach && first < end;)
        behind += job->lengths[first++];
    for (double ahead = 0; ahead < reach; ahead += job->lengths[--end]) {
        if (end <= first)
            return 0;
    }
    size_t cut = first;
    uint64_t highest = 0;
    for (size_t i = first; i <= end; i++) {
        uint64_t hash = hash_flat(job->key, job->segments[i].d);
        if (hash > highest)
            highest = hash, cut = i;
    }
    return cut;
}

/* Of the segments from `first` to before `end`, which `row` says may be a street's own ends. */
static void fill_street(dv_run *run, street_row row, size_t first, size_t end, double reach,
                        double size)
{
    size_t cut;
    while (dv_keep_going(run, 10 * (double)(end - first)) &&
           (cut = choose_cut(row.job, first, end, reach))) {
        fill_street(run, (street_row){.job = row.job, .is_first = row.is_first}, first, cut, reach,
                    size);
        first = cut, row.is_first = false;
    }
    if (run->status == DV_OK)
        fill_stretch(run, row, first, end, size);
    dv_report(run, (double)end / ((double)row.job->segment_count + 1));
}

void dv_line_streets(dv_run *run, dv_streets *job)
{
    double widest = 0, deepest = 0;
    for (size_t i = 0; i < job->kind_count; i++) {
        widest = dv_max(widest, 2 * job->kinds[i].half_width + job->gap);
        deepest = dv_max(deepest, 2 * job->kinds[i].half_depth + job->setback);
    }
    for (size_t street = 0, first = 0, end; street < job->street_count; street++, first = end) {
        bool is_open = job->streets[street].is_closed == 0;
        end = first + (size_t)job->streets[street].segments;
        fill_street(run, (street_row){.job = job, .is_first = is_open, .is_last = is_open}, first,
                    end, SHORTEST_STRETCH * widest, widest + deepest);
    }
}
