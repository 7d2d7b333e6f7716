/* From the top down, by the surface area heuristic over bins (Wald 2007). A node splits its largest
 * part again and again, until it has eight. */
#include "algorithms/mesh_tree.h"

enum {
    BINS = 16,
    LINE = 64,
    /* Below this depth parts are simply halved, and eleven such levels hold 2^31 faces. */
    DEEPEST_BY_AREA = DV_MESH_DEEPEST - 12,
};

/* Four floats a corner, so that compilers take them at once. */
typedef struct {
    float low[4], high[4];
} box;

static const box EMPTY = {{INFINITY, INFINITY, INFINITY, INFINITY},
                          {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

typedef struct {
    size_t first, count;
    box bounds;
} part;

typedef struct {
    dv_run *run;
    const dv_mesh *mesh;
    dv_mesh_tree tree;
    box *boxes;      /* in the order of the parts */
    uint32_t *faces; /* the same */
} builder;

DV_INLINE void include(box *restrict all, const box *restrict one)
{
    for (int k = 0; k < 4; k++)
        all->low[k] = all->low[k] < one->low[k] ? all->low[k] : one->low[k];
    for (int k = 0; k < 4; k++)
        all->high[k] = all->high[k] > one->high[k] ? all->high[k] : one->high[k];
}

DV_INLINE float half_area(const box *one)
{
    float x = one->high[0] - one->low[0], y = one->high[1] - one->low[1];
    return x * y + (x + y) * (one->high[2] - one->low[2]);
}

static part part_of(const builder *job, size_t first, size_t count)
{
    part whole = {first, count, EMPTY};
    for (size_t i = first; i < first + count; i++)
        include(&whole.bounds, &job->boxes[i]);
    return whole;
}

/* Equal bins along one axis, for the boxes' middles, which are doubled. */
typedef struct {
    int axis, count;
    float low, per_length;
} binning;

DV_INLINE int bin_of(const box *one, binning bins)
{
    return (int)((one->low[bins.axis] + one->high[bins.axis] - bins.low) * bins.per_length);
}

/* Along the axis on which the middles are spread the widest. False if they all but coincide. */
static bool plan_bins(binning *bins, const box *boxes, size_t count)
{
    box middles = EMPTY;
    for (size_t i = 0; i < count; i++) {
        box middle;
        for (int k = 0; k < 4; k++)
            middle.low[k] = middle.high[k] = boxes[i].low[k] + boxes[i].high[k];
        include(&middles, &middle);
    }
    float widest = 1e-30f;
    int each = count < 2 * BINS ? BINS / 4 : count < 8 * BINS ? BINS / 2 : BINS;
    for (int axis = 0; axis < 3; axis++) {
        float width = middles.high[axis] - middles.low[axis];
        if (width > widest)
            widest = width,
            *bins = (binning){axis, each, middles.low[axis], ((float)each - 0.01f) / width};
    }
    return widest > 1e-30f;
}

DV_INLINE float cost_of(const part *one)
{
    return half_area(&one->bounds) *
           (float)(int32_t)((one->count + DV_MESH_LEAF - 1) / DV_MESH_LEAF);
}

/* Returns the first bin of the second half. The first bin and the last are never empty. */
static int choose_cut(part halves[2], const box *boxes, size_t count, binning bins)
{
    part each[BINS], after[BINS];
    for (int bin = 0; bin < BINS; bin++)
        each[bin] = (part){0, 0, EMPTY};
    for (size_t i = 0; i < count; i++) {
        part *bin = &each[bin_of(&boxes[i], bins)];
        include(&bin->bounds, &boxes[i]);
        bin->count++;
    }
    part sum = {0, 0, EMPTY};
    for (int bin = bins.count - 1; bin > 0; bin--) {
        include(&sum.bounds, &each[bin].bounds);
        sum.count += each[bin].count;
        after[bin] = sum;
    }
    int cut = 1;
    float least = INFINITY;
    sum = halves[0] = each[0];
    for (int bin = 1; bin < bins.count; bin++) {
        float cost = cost_of(&sum) + cost_of(&after[bin]);
        if (cost < least)
            least = cost, cut = bin, halves[0] = sum;
        include(&sum.bounds, &each[bin].bounds);
        sum.count += each[bin].count;
    }
    halves[1] = after[cut];
    return cut;
}

DV_OUT_OF_LINE void split(part halves[2], builder *job, part whole, bool by_area)
{
    box *boxes = job->boxes + whole.first;
    uint32_t *faces = job->faces + whole.first;
    binning bins = {0};
    if (!by_area || !plan_bins(&bins, boxes, whole.count)) {
        halves[0] = part_of(job, whole.first, whole.count / 2);
        halves[1] = part_of(job, whole.first + whole.count / 2, whole.count - whole.count / 2);
        return;
    }
    int cut = choose_cut(halves, boxes, whole.count, bins);
    halves[0].first = whole.first, halves[1].first = whole.first + halves[0].count;
    for (size_t i = 0, other = halves[0].count; i < halves[0].count; i++) {
        if (bin_of(&boxes[i], bins) < cut)
            continue;
        while (bin_of(&boxes[other], bins) >= cut)
            other++;
        box moved = boxes[i];
        uint32_t face = faces[i];
        boxes[i] = boxes[other], faces[i] = faces[other];
        boxes[other] = moved, faces[other++] = face;
    }
}

static uint32_t add_leaf(builder *job, const part *faces)
{
    dv_mesh_leaf *leaf = &job->tree.leaves[job->tree.leaf_count];
    for (size_t k = 0; k < DV_MESH_LEAF; k++) {
        leaf->face[k] = job->faces[faces->first + dv_min_size(k, faces->count - 1)];
        for (int corner = 0; corner < 3; corner++)
            leaf->corner[corner][k] = (uint32_t)job->mesh->faces[leaf->face[k]][corner];
    }
    return DV_IS_LEAF | (uint32_t)job->tree.leaf_count++;
}

/* The part that most needs splitting, or NULL if all are leaves. */
static part *largest_of(part *parts, size_t count, bool by_area)
{
    part *largest = NULL;
    for (part *one = parts; one < parts + count; one++) {
        if (one->count > DV_MESH_LEAF &&
            (!largest || (by_area ? half_area(&one->bounds) > half_area(&largest->bounds)
                                  : one->count > largest->count)))
            largest = one;
    }
    return largest;
}

static uint32_t add_node(builder *job, const part *whole, int depth)
{
    part parts[DV_MESH_FAN] = {*whole}, *largest;
    size_t count = whole->count > 0;
    bool by_area = depth < DEEPEST_BY_AREA;
    while (count < DV_MESH_FAN && (largest = largest_of(parts, count, by_area))) {
        if (!dv_keep_going(job->run, 200 + 5 * (double)largest->count))
            return 0;
        part halves[2];
        split(halves, job, *largest, by_area);
        *largest = halves[0], parts[count++] = halves[1];
    }
    uint32_t index = (uint32_t)job->tree.node_count++;
    dv_mesh_node *node = &job->tree.nodes[index];
    for (size_t k = 0; k < DV_MESH_FAN; k++) {
        const box *bounds = k < count ? &parts[k].bounds : &EMPTY;
        for (int axis = 0; axis < 3; axis++)
            node->box[0][axis][k] = bounds->low[axis], node->box[1][axis][k] = bounds->high[axis];
        node->child[k] = k >= count                       ? 0
                         : parts[k].count <= DV_MESH_LEAF ? add_leaf(job, &parts[k])
                                                          : add_node(job, &parts[k], depth + 1);
    }
    return index;
}

static void find_span(double low[3], double high[3], const dv_mesh *mesh, size_t face)
{
    const int64_t *corners = mesh->faces[face];
    const double *a = &mesh->vertices[corners[0]].x, *b = &mesh->vertices[corners[1]].x;
    const double *c = &mesh->vertices[corners[2]].x;
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = dv_min(dv_min(a[axis], b[axis]), c[axis]);
        high[axis] = dv_max(dv_max(a[axis], b[axis]), c[axis]);
    }
}

/* Lists the faces that have an area, and sets the tree's middle and size by them. */
static size_t list_faces(builder *job)
{
    const dv_mesh *mesh = job->mesh;
    double least[] = {INFINITY, INFINITY, INFINITY}, most[] = {-INFINITY, -INFINITY, -INFINITY};
    size_t count = 0;
    for (size_t face = 0; face < mesh->face_count && dv_loop_goes_on(job->run, face, 10); face++) {
        const int64_t *corners = mesh->faces[face];
        dv_vec3 cross = dv_face_cross(mesh->vertices[corners[0]], mesh->vertices[corners[1]],
                                      mesh->vertices[corners[2]]);
        if (!(dv_vec3_dot(cross, cross) > 0))
            continue;
        double low[3], high[3];
        find_span(low, high, mesh, face);
        for (int axis = 0; axis < 3; axis++) {
            least[axis] = dv_min(least[axis], low[axis]);
            most[axis] = dv_max(most[axis], high[axis]);
        }
        job->faces[count++] = (uint32_t)face;
    }
    job->tree.size = count ? 0 : 1;
    for (int axis = 0; axis < 3 && count; axis++) {
        double middle = job->tree.middle[axis] = (least[axis] + most[axis]) / 2;
        job->tree.size = dv_max(job->tree.size, dv_max(most[axis] - middle, middle - least[axis]));
    }
    return count;
}

static void box_faces(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const builder *job = context;
    double per_size = 1 / job->tree.size, low[3], high[3];
    for (size_t i = begin; i < end; i++) {
        find_span(low, high, job->mesh, job->faces[i]);
        box one = {{0}, {0}};
        for (int axis = 0; axis < 3; axis++) {
            one.low[axis] = (float)((low[axis] - job->tree.middle[axis]) * per_size);
            one.high[axis] = (float)((high[axis] - job->tree.middle[axis]) * per_size);
        }
        job->boxes[i] = one;
    }
}

/* A node that is not full has only leaves, and five faces or more in them. */
static size_t most_nodes(size_t face_count) { return face_count / 5 + face_count / 7 + 2; }

double dv_mesh_tree_space(size_t face_count)
{
    return (double)face_count * (sizeof(box) + sizeof(dv_mesh_leaf) + sizeof(uint32_t)) +
           (double)most_nodes(face_count) * sizeof(dv_mesh_node);
}

dv_mesh_tree dv_build_mesh_tree(dv_run *run, void *space, const dv_mesh *mesh)
{
    builder job = {.run = run, .mesh = mesh, .tree.vertices = mesh->vertices, .boxes = space};
    job.tree.leaves = (dv_mesh_leaf *)(job.boxes + mesh->face_count);
    job.tree.nodes = (dv_mesh_node *)(job.tree.leaves + mesh->face_count);
    job.faces = (uint32_t *)(job.tree.nodes + most_nodes(mesh->face_count));
    size_t count = list_faces(&job);
    dv_parallel_for(run, box_faces, &job, count, 10);
    if (run->status == DV_OK) {
        part whole = part_of(&job, 0, count);
        add_node(&job, &whole, 0);
    }
    return job.tree;
}

dv_mesh_tree *dv_copy_mesh_tree(const dv_mesh_tree *tree)
{
    size_t leaves = tree->leaf_count * sizeof(dv_mesh_leaf);
    size_t nodes = tree->node_count * sizeof(dv_mesh_node);
    dv_mesh_tree *copy = malloc(sizeof *copy + LINE + leaves + nodes + sizeof(dv_mesh_node));
    if (!copy)
        return NULL;
    char *start = (char *)(copy + 1) + (0 - (uintptr_t)(copy + 1)) % LINE;
    *copy = *tree;
    copy->leaves = memcpy(start, tree->leaves, leaves);
    copy->nodes = memcpy(start + leaves, tree->nodes, nodes);
    memset(copy->nodes + copy->node_count, 0, sizeof(dv_mesh_node));
    return copy;
}
