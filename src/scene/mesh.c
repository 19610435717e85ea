#include "scene/mesh.h"

#include "base/random.h"
#include "scene/scene.h"

#include <stdlib.h>

#define CROSSINGS_PER_TRIANGLE 16 /* on average; long thin triangles make the columns wider instead */
#define SOLIDITY_TRIALS 2048
#define MOST_INNER_POINTS 262144

wk_vector wk_area_vector(const wk_triangle *triangle)
{
    wk_vector first = wk_from_floats(triangle->corners[0]);
    return wk_times(wk_cross(wk_minus(wk_from_floats(triangle->corners[1]), first),
                             wk_minus(wk_from_floats(triangle->corners[2]), first)),
                    0.5);
}

static int column_of(const wk_mesh *mesh, int axis, double at)
{
    double share = (at - mesh->box.low.v[axis]) / (mesh->box.high.v[axis] - mesh->box.low.v[axis]);
    return (int)wk_clamp(share * mesh->side, 0, mesh->side - 1);
}

/* Ends included. */
typedef struct columns {
    int low[2], high[2];
} columns;

static columns columns_under(const wk_mesh *mesh, const wk_triangle *triangle)
{
    columns under = {{mesh->side, mesh->side}, {0, 0}};
    for (int index = 0; index < 6; index++) {
        int axis = index % 2;
        int column = column_of(mesh, axis, (double)triangle->corners[index / 2][axis]);
        under.low[axis] = wk_min(under.low[axis], column);
        under.high[axis] = wk_max(under.high[axis], column);
    }
    return under;
}

static size_t count_crossings(const wk_mesh *mesh)
{
    size_t sum = 0;
    for (int index = 0; index < mesh->count; index++) {
        columns under = columns_under(mesh, &mesh->triangles[index]);
        sum += (size_t)(under.high[0] + 1 - under.low[0]) * (size_t)(under.high[1] + 1 - under.low[1]);
    }
    return sum;
}

/* Counts each column's triangles; or, once `starts` holds the lists' ends, fills the lists from the back. */
static void file_triangles(wk_mesh *mesh, bool counting)
{
    for (int index = 0; index < mesh->count; index++) {
        columns under = columns_under(mesh, &mesh->triangles[index]);
        for (int y = under.low[1]; y <= under.high[1]; y++) {
            for (int column = y * mesh->side + under.low[0]; column <= y * mesh->side + under.high[0]; column++) {
                if (counting) {
                    mesh->starts[column]++;
                } else {
                    mesh->crossing[--mesh->starts[column]] = index;
                }
            }
        }
    }
}

static bool make_columns(wk_arena *arena, wk_mesh *mesh)
{
    mesh->side = 1 + (int)sqrt(mesh->count);
    while (count_crossings(mesh) > (size_t)mesh->count * CROSSINGS_PER_TRIANGLE) {
        mesh->side /= 2;
    }
    const int count = mesh->side * mesh->side;
    mesh->starts = wk_arena_take(arena, (size_t)(count + 1) * sizeof(int32_t));
    mesh->crossing = wk_arena_take(arena, count_crossings(mesh) * sizeof(int32_t));
    if (mesh->starts == NULL || mesh->crossing == NULL) {
        return false;
    }
    file_triangles(mesh, true);
    for (int column = 1; column <= count; column++) {
        mesh->starts[column] += mesh->starts[column - 1];
    }
    file_triangles(mesh, false);
    return true;
}

bool wk_mesh_holds(const wk_mesh *mesh, wk_vector point)
{
    const int column = column_of(mesh, 0, point.v[0]) + mesh->side * column_of(mesh, 1, point.v[1]);
    bool odd[2] = {false, false};
    for (int entry = mesh->starts[column]; entry < mesh->starts[column + 1]; entry++) {
        const wk_triangle *triangle = &mesh->triangles[mesh->crossing[entry]];
        wk_vector a = wk_minus(wk_from_floats(triangle->corners[0]), point);
        wk_vector b = wk_minus(wk_from_floats(triangle->corners[1]), point);
        wk_vector c = wk_minus(wk_from_floats(triangle->corners[2]), point);
        wk_vector weights = {{wk_cross(b, c).v[2], wk_cross(c, a).v[2], wk_cross(a, b).v[2]}};
        weights = wk_times(weights, weights.v[0] < 0 ? -1 : 1);
        if (weights.v[0] > 0 && weights.v[1] > 0 && weights.v[2] > 0) {
            odd[wk_dot(weights, (wk_vector){{a.v[2], b.v[2], c.v[2]}}) > 0] ^= true;
        }
    }
    return odd[0] && odd[1];
}

/* Walks a lattice through the box, and returns how many of its points are inside. `out` may be NULL. */
static int walk_inside(const wk_mesh *mesh, int trials, int wanted, float (*out)[3])
{
    int found = 0;
    for (int trial = 0; trial < trials && found < wanted; trial++) {
        wk_vector point = mesh->box.low;
        for (int axis = 0; axis < 3; axis++) {
            point.v[axis] += (mesh->box.high.v[axis] - point.v[axis]) * wk_lattice(trial, 3, axis);
        }
        if (out != NULL) {
            wk_to_floats(point, out[found]);
        }
        found += wk_mesh_holds(mesh, point) ? 1 : 0;
    }
    return found;
}

bool wk_find_inner_points(wk_arena *arena, wk_mesh *mesh, double wanted)
{
    const int count = (int)fmin(wanted, MOST_INNER_POINTS);
    mesh->inner = wk_arena_take(arena, (size_t)count * sizeof *mesh->inner);
    mesh->inner_count = mesh->inner != NULL ? walk_inside(mesh, 32 * MOST_INNER_POINTS, count, mesh->inner) : 0;
    return mesh->inner != NULL;
}

wk_mesh *wk_make_mesh(wk_arena *arena, wk_triangle *triangles, int count)
{
    wk_mesh *mesh = wk_arena_take(arena, sizeof *mesh);
    double *areas = wk_arena_take(arena, (size_t)count * sizeof *areas);
    if (mesh == NULL || areas == NULL) {
        return NULL;
    }
    *mesh = (wk_mesh){.count = count, .triangles = triangles, .areas = areas, .box = wk_empty_box()};
    for (int index = 0; index < count; index++) {
        areas[index] = (index > 0 ? areas[index - 1] : 0) + wk_length(wk_area_vector(&triangles[index]));
        for (int corner = 0; corner < 3; corner++) {
            wk_include_ball(&mesh->box, triangles[index].corners[corner], 0);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        mesh->half.v[axis] = fmax(-mesh->box.low.v[axis], mesh->box.high.v[axis]);
    }
    if (mesh->box.high.v[2] > mesh->box.low.v[2]) {
        if (!make_columns(arena, mesh)) {
            return NULL;
        }
        mesh->solid = walk_inside(mesh, SOLIDITY_TRIALS, 4, NULL) == 4;
    }
    return mesh;
}

/* Where an edge enters and leaves a slab. */
typedef struct crossing {
    float bottom, top;
} crossing;

static int lower(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static int more_left(const void *a, const void *b)
{
    const crossing *first = a;
    const crossing *second = b;
    int order = lower(&(float){first->bottom + first->top}, &(float){second->bottom + second->top});
    return order != 0 ? order : lower(&first->bottom, &second->bottom);
}

/* Returns how many triangles fill the polygon between two heights that have no corner between them. */
static int cut_slab(const float *corners, int count, float bottom, float top, wk_triangle *out)
{
    crossing edges[WK_MOST_CORNERS];
    int found = 0;
    for (int to = 0, from = 2 * count - 2; to < 2 * count && bottom < top; from = to, to += 2) {
        const float *a = corners + from;
        const float *b = corners + to;
        if (fminf(a[1], b[1]) <= bottom && fmaxf(a[1], b[1]) >= top) {
            float slope = (b[0] - a[0]) / (b[1] - a[1]);
            edges[found++] = (crossing){a[0] + slope * (bottom - a[1]), a[0] + slope * (top - a[1])};
        }
    }
    qsort(edges, (size_t)found, sizeof *edges, more_left);
    for (int index = 0; index + 1 < found && out != NULL; index += 2) {
        const crossing left = edges[index];
        const crossing right = edges[index + 1];
        out[index] = (wk_triangle){{{left.bottom, bottom}, {right.bottom, bottom}, {right.top, top}}};
        out[index + 1] = (wk_triangle){{{right.top, top}, {left.top, top}, {left.bottom, bottom}}};
    }
    return found;
}

wk_mesh *wk_mesh_of_polygon(wk_arena *arena, const float *corners, int count)
{
    float heights[WK_MOST_CORNERS];
    for (int index = 0; index < count; index++) {
        heights[index] = corners[2 * index + 1];
    }
    qsort(heights, (size_t)count, sizeof *heights, lower);
    int total = 0;
    for (int index = 1; index < count; index++) {
        total += cut_slab(corners, count, heights[index - 1], heights[index], NULL);
    }
    wk_triangle *triangles = wk_arena_take(arena, (size_t)total * sizeof *triangles);
    for (int index = 1, made = 0; index < count && triangles != NULL; index++) {
        made += cut_slab(corners, count, heights[index - 1], heights[index], triangles + made);
    }
    return triangles != NULL ? wk_make_mesh(arena, triangles, total) : NULL;
}
