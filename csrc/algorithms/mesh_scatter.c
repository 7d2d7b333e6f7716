#include "algorithms/mesh_scatter.h"
#include "algorithms/sort.h"
#include "simd/hash.h"

enum { ROUNDS = 12 };

#define NONE UINT32_MAX
#define OPPOSITE -0.7 /* normals with a lesser dot product, over 134 degrees apart */

/* The points so far, in the buckets of a hashed grid. A cell is two radii wide, so what is near a
 * place lies in eight of them. */
typedef struct {
    dv_mesh_scatter *job;
    uint32_t *heads;
    size_t mask; /* of a bucket's number */
    double per_cell, least_square;
    dv_surface_point *darts; /* of this round; they follow the points */
} surface_grid;

/* Neighbours along X are neighbours in memory too. */
DV_INLINE uint32_t *bucket_of(const surface_grid *grid, uint64_t x, uint64_t y, uint64_t z)
{
    uint64_t line =
        (y * DV_HASH_FIRST_FACTOR + z * DV_HASH_SECOND_FACTOR) + (x >> 3) * DV_HASH_STEP;
    return &grid->heads[((line >> 32) + x) & grid->mask];
}

/* The cell along one axis, and the nearer of its two neighbours. The offset spares a floor. */
DV_INLINE void find_cells(uint64_t cells[2], const surface_grid *grid, double coordinate)
{
    uint64_t halves = (uint64_t)(int64_t)(2 * coordinate * grid->per_cell + 0x1p42);
    cells[0] = halves / 2;
    cells[1] = halves % 2 ? cells[0] + 1 : cells[0] - 1;
}

static bool is_crowded(const surface_grid *grid, const dv_surface_point *dart)
{
    const dv_mesh_scatter *job = grid->job;
    uint64_t x[2], y[2], z[2];
    find_cells(x, grid, dart->location.x);
    find_cells(y, grid, dart->location.y);
    find_cells(z, grid, dart->location.z);
    uint32_t heads[8];
    size_t count = 0;
    for (int k = 0; k < 8; k++) {
        heads[count] = *bucket_of(grid, x[k & 1], y[k >> 1 & 1], z[k >> 2]);
        count += heads[count] != NONE;
    }
    for (size_t k = 0; k < count; k++) {
        for (uint32_t i = heads[k]; i != NONE; i = job->points[i].next) {
            const dv_surface_point *point = &job->points[i];
            dv_vec3 way = dv_vec3_sub(point->location, dart->location);
            if (dv_vec3_dot(way, way) < grid->least_square &&
                dv_vec3_dot(job->normals[point->face], job->normals[dart->face]) >= OPPOSITE)
                return true;
        }
    }
    return false;
}

static void file_point(const surface_grid *grid, size_t index)
{
    dv_surface_point *point = &grid->job->points[index];
    uint64_t x[2], y[2], z[2];
    find_cells(x, grid, point->location.x);
    find_cells(y, grid, point->location.y);
    find_cells(z, grid, point->location.z);
    uint32_t *head = bucket_of(grid, x[0], y[0], z[0]);
    point->next = *head;
    *head = (uint32_t)index;
}

DV_INLINE bool is_before(dv_vec3 a, dv_vec3 b)
{
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

/* From the least on, since tools do not agree on which comes first. */
DV_INLINE void find_corners(dv_vec3 corners[3], const dv_mesh *mesh, size_t face)
{
    const int64_t *indices = mesh->faces[face];
    int first = is_before(mesh->vertices[indices[1]], mesh->vertices[indices[0]]);
    first = is_before(mesh->vertices[indices[2]], mesh->vertices[indices[first]]) ? 2 : first;
    for (int k = 0; k < 3; k++)
        corners[k] = mesh->vertices[indices[(first + k) % 3]];
}

static uint64_t hash_face(const dv_mesh_scatter *job, size_t face)
{
    uint64_t hash = job->key;
    dv_vec3 corners[3];
    find_corners(corners, &job->mesh, face);
    for (int k = 0; k < 3; k++) {
        dv_vec3 place = corners[k];
        hash = dv_hash_number(dv_hash_number(dv_hash_number(hash, place.x), place.y), place.z);
    }
    return hash;
}

/* Rounded up or down at random. */
DV_INLINE size_t darts_of(const dv_mesh_scatter *job, size_t face, uint64_t hash)
{
    double expected = job->areas[face] / (job->radius * job->radius);
    return (size_t)(int64_t)(expected + dv_hash_fraction(hash));
}

static dv_surface_point throw_dart(const dv_mesh_scatter *job, size_t face, uint64_t hash)
{
    dv_vec3 corners[3];
    find_corners(corners, &job->mesh, face);
    double u = dv_hash_fraction(dv_hash(hash, 0)), v = dv_hash_fraction(dv_hash(hash, 1));
    double of_b = dv_min(u, v), of_c = dv_max(u, v) - of_b;
    dv_vec3 a = corners[0];
    dv_vec3 place = dv_vec3_advance(a, dv_vec3_sub(corners[1], a), of_b);
    place = dv_vec3_advance(place, dv_vec3_sub(corners[2], a), of_c);
    return (dv_surface_point){place, hash, (uint32_t)face, 0};
}

/* Makes room for a round's darts after the points, throws them, and returns their number. */
static size_t throw_round(dv_run *run, surface_grid *grid, const uint64_t *hashes, uint64_t round)
{
    dv_mesh_scatter *job = grid->job;
    size_t count = 0, faces = job->mesh.face_count;
    for (size_t face = 0; face < faces; face++)
        count += darts_of(job, face, dv_hash(hashes[face], round));
    dv_surface_point *points = realloc(job->points, (job->count + count + 1) * sizeof *points);
    if (!points) {
        dv_fail(run, DV_NO_MEMORY);
        return 0;
    }
    job->points = points;
    dv_surface_point *next = grid->darts = points + job->count;
    for (size_t face = 0; face < faces && dv_loop_goes_on(run, face, 10); face++) {
        uint64_t hash = dv_hash(hashes[face], round);
        for (size_t left = darts_of(job, face, hash); left > 0; left--)
            *next++ = throw_dart(job, face, dv_hash(hash, left));
    }
    return (size_t)(next - grid->darts);
}

/* Until a dart is filed, its `next` says whether it is out. */
static void withdraw_darts(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const surface_grid *grid = context;
    for (size_t i = begin; i < end; i++)
        grid->darts[i].next = is_crowded(grid, &grid->darts[i]);
}

/* Where the hashes' top halves tie, as for 1 in 4e9 pairs of darts, the lower face is first. */
static void land_darts(dv_run *run, surface_grid *grid, size_t thrown)
{
    dv_mesh_scatter *job = grid->job;
    size_t count = 0;
    for (size_t i = 0; i < thrown; i++)
        count += !grid->darts[i].next;
    dv_surface_point *flying = malloc((count + 1) * (sizeof *flying + 2 * sizeof(dv_keyed)));
    if (!flying) {
        dv_fail(run, DV_NO_MEMORY);
        return;
    }
    dv_keyed *order = (dv_keyed *)(flying + count + 1);
    for (size_t i = 0, kept = 0; i < thrown; i++) {
        flying[kept] = grid->darts[i];
        order[kept] = (dv_keyed){(uint32_t)(grid->darts[i].hash >> 32), (uint32_t)kept};
        kept += !grid->darts[i].next;
    }
    dv_sort(run, order, order + count, count);
    for (size_t i = 0; i < count && dv_loop_goes_on(run, i, 150); i++) {
        dv_prefetch_line((uintptr_t)&flying[order[dv_min_size(i + 8, count - 1)].row]);
        if (!is_crowded(grid, &flying[order[i].row])) {
            job->points[job->count] = flying[order[i].row];
            file_point(grid, job->count++);
        }
    }
    free(flying);
}

static void order_by_face(dv_run *run, dv_mesh_scatter *job)
{
    size_t count = job->count;
    dv_keyed *order = (dv_keyed *)dv_allocate_doubles(run, 2 * count + 1);
    dv_surface_point *ordered = malloc((count + 1) * sizeof *ordered);
    if (order && ordered) {
        for (size_t i = 0; i < count; i++)
            order[i] = (dv_keyed){job->points[i].face, (uint32_t)i};
        dv_sort(run, order, order + count, count);
        for (size_t i = 0; i < count && dv_loop_goes_on(run, i, 20); i++)
            ordered[i] = job->points[order[i].row];
    } else {
        dv_fail(run, DV_NO_MEMORY);
    }
    free(order), free(job->points);
    job->points = ordered;
}

void dv_scatter_on_mesh(dv_run *run, dv_mesh_scatter *job, double darts)
{
    size_t buckets = 64, faces = job->mesh.face_count;
    while ((double)buckets < 2 * darts)
        buckets *= 2;
    uint64_t *hashes = malloc(faces * sizeof *hashes + buckets * sizeof(uint32_t));
    if (!hashes) {
        dv_fail(run, DV_NO_MEMORY);
        return;
    }
    surface_grid grid = {.job = job,
                         .heads = memset(hashes + faces, 0xFF, buckets * sizeof(uint32_t)),
                         .mask = buckets - 1,
                         .per_cell = 1 / (2.02 * job->radius),
                         .least_square = job->radius * job->radius * (1 + 0x1p-40)};
    for (size_t face = 0; face < faces && dv_loop_goes_on(run, face, 40); face++)
        hashes[face] = hash_face(job, face);
    for (uint64_t round = 0; round < ROUNDS && run->status == DV_OK; round++) {
        dv_report(run, (double)round / ROUNDS);
        size_t thrown = throw_round(run, &grid, hashes, round);
        dv_parallel_for(run, withdraw_darts, &grid, thrown, 60);
        if (run->status == DV_OK)
            land_darts(run, &grid, thrown);
    }
    free(hashes);
    order_by_face(run, job);
}
