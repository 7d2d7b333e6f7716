/* Mesh has checked its values. What could lead outside an array is checked again here. */
#include "python/rays.h"

#include "algorithms/mesh_scatter.h"
#include "simd/hash.h"

static const char TREE[] = "directive._core.MeshTree";

DV_BINDING(mesh_faces)
{
    dv_vertex_table table;
    table.xyz = dv_lookup_table(call, "vertices", 3, &table.count);
    dv_require_shape(call, table.count > 0, "at least one");
    dv_input(call, "faces", 3);
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_FLOAT64, 0);
    return dv_map_rows(call, dv_kernels->mesh_faces, &table, 10);
}

DV_BINDING(mesh_lean)
{
    dv_input(call, "normals", 3);
    dv_input(call, "rotation", 4);
    double share = dv_number(call, "align");
    return dv_map_to_new(call, 4, dv_kernels->mesh_lean, &share, 15);
}

/* The next argument itself, which must be dense rows of three. */
static PyArrayObject *read_triples(dv_call *call, const char *name, int type)
{
    PyArrayObject *array = (PyArrayObject *)dv_next(call, name);
    bool fits = dv_is_dense(array, 2, type) && PyArray_DIM(array, 1) == 3;
    dv_require_shape(call, fits && PyArray_DIM(array, 0) < INT32_MAX, "under 2**31 dense triples");
    return call->failed ? NULL : array;
}

/* Reads the vertices and the faces, and returns the array of the first. */
static PyObject *read_mesh(dv_call *call, dv_mesh *mesh)
{
    PyArrayObject *vertices = read_triples(call, "vertices", NPY_FLOAT64);
    PyArrayObject *faces = read_triples(call, "faces", NPY_INT64);
    *mesh = (dv_mesh){0};
    if (call->failed)
        return NULL;
    const uint64_t *indices = PyArray_DATA(faces);
    size_t count = (size_t)PyArray_DIM(faces, 0);
    bool is_in_range = true;
    for (size_t i = 0; i < 3 * count; i++)
        is_in_range &= indices[i] < (uint64_t)PyArray_DIM(vertices, 0);
    dv_require(call, is_in_range, "indices of vertices");
    *mesh = (dv_mesh){PyArray_DATA(vertices), PyArray_DATA(faces), count};
    return (PyObject *)vertices;
}

static void free_tree(PyObject *capsule)
{
    free(PyCapsule_GetPointer(capsule, TREE));
    Py_DecRef(PyCapsule_GetContext(capsule));
}

/* Returns a capsule, which keeps the vertices alive. */
DV_BINDING(mesh_tree)
{
    dv_mesh mesh;
    PyObject *vertices = read_mesh(call, &mesh), *capsule = NULL;
    void *space = dv_scratch(call, dv_mesh_tree_space(mesh.face_count));
    dv_mesh_tree *tree = NULL;
    if (dv_start_work(call, 200 * (double)mesh.face_count)) {
        dv_mesh_tree built = dv_build_mesh_tree(&call->run, space, &mesh);
        if (call->run.status == DV_OK && !(tree = dv_copy_mesh_tree(&built)))
            dv_fail(&call->run, DV_NO_MEMORY);
        dv_end_work(call);
    }
    if (tree && !(capsule = PyCapsule_New(tree, TREE, free_tree)))
        free(tree);
    if (dv_own(call, capsule))
        PyCapsule_SetContext(capsule, Py_NewRef(vertices));
    return dv_end(call, capsule);
}

/* Reads what mesh_tree returned, and None or a function for progress. */
static const dv_mesh_tree *read_tree(dv_call *call)
{
    PyObject *capsule = dv_next(call, "tree");
    dv_require_shape(call, PyCapsule_IsValid(capsule, TREE), "a mesh's tree");
    if (!dv_skip_none(call))
        dv_read_report(call);
    return call->failed ? NULL : PyCapsule_GetPointer(capsule, TREE);
}

/* At worst, as at the centre of a sphere, every leaf has to be searched. */
static double cost_of_search(const dv_mesh_tree *tree)
{
    return 200 + (tree ? (double)tree->leaf_count / 8 : 0);
}

static void output_found(dv_call *call)
{
    dv_output(call, NPY_FLOAT64, 0);
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_FLOAT64, 3);
    dv_output(call, NPY_INT64, 0);
}

DV_BINDING(mesh_cast)
{
    const dv_mesh_tree *tree = read_tree(call);
    dv_read_rays(call);
    dv_output(call, NPY_BOOL, 0);
    output_found(call);
    return dv_map_rows(call, dv_kernels->mesh_cast, tree, cost_of_search(tree));
}

DV_BINDING(mesh_visible)
{
    const dv_mesh_tree *tree = read_tree(call);
    dv_points(call, "start");
    dv_points(call, "end");
    dv_output(call, NPY_BOOL, 0);
    return dv_map_rows(call, dv_kernels->mesh_visible, tree, cost_of_search(tree));
}

DV_BINDING(mesh_closest)
{
    const dv_mesh_tree *tree = read_tree(call);
    dv_points(call, "points");
    output_found(call);
    return dv_map_rows(call, dv_kernels->mesh_closest, tree, 2 * cost_of_search(tree));
}

/* Reads the mesh, its normals and areas and the radius, and returns the darts of a round. */
static double read_surface(dv_call *call, dv_mesh_scatter *job)
{
    read_mesh(call, &job->mesh);
    size_t normals, areas;
    job->normals = (const dv_vec3 *)dv_lookup_table(call, "normals", 3, &normals);
    job->areas = dv_lookup_table(call, "areas", 0, &areas);
    dv_require_shape(call, normals == areas && areas == job->mesh.face_count, "one for each face");
    job->radius = dv_positive(call, "radius");
    double darts = 0;
    for (size_t i = 0; i < areas && !call->failed; i++)
        darts += fabs(job->areas[i]) / (job->radius * job->radius);
    dv_require_room(call, darts * DV_SURFACE_BYTES, "the points and their working space");
    dv_require(call, darts < 0x1p28, "large enough for the area to be under 2**28 radii squared");
    return darts;
}

/* Returns the locations, the faces and the ids. */
DV_BINDING(mesh_scatter)
{
    dv_mesh_scatter job = {0};
    double darts = read_surface(call, &job);
    dv_read_report(call);
    job.key = dv_hash_number(dv_key(call), job.radius);
    if (dv_start_work(call, 1000 * darts + 100 * (double)job.mesh.face_count)) {
        dv_scatter_on_mesh(&call->run, &job, darts);
        dv_end_work(call);
    }
    npy_intp shape[] = {(npy_intp)job.count, 3};
    PyArrayObject *locations = dv_new_array(call, 2, shape, NPY_FLOAT64);
    PyArrayObject *faces = dv_new_array(call, 1, shape, NPY_INT64);
    PyArrayObject *ids = dv_new_array(call, 1, shape, NPY_INT64);
    for (size_t i = 0; i < job.count && !call->failed; i++) {
        ((dv_vec3 *)PyArray_DATA(locations))[i] = job.points[i].location;
        ((int64_t *)PyArray_DATA(faces))[i] = job.points[i].face;
        ((int64_t *)PyArray_DATA(ids))[i] = dv_hash_id(dv_hash(job.points[i].hash, 2));
    }
    free(job.points);
    return dv_end(call, call->failed ? NULL : dv_own(call, PyTuple_Pack(3, locations, faces, ids)));
}

PyMethodDef dv_mesh_methods[] = {
    DV_METHOD(mesh_faces),   DV_METHOD(mesh_lean),    DV_METHOD(mesh_tree),    DV_METHOD(mesh_cast),
    DV_METHOD(mesh_visible), DV_METHOD(mesh_closest), DV_METHOD(mesh_scatter), {0},
};
