#include "geometry/mesh.h"

#include "base/random.h"
#include "compute/doubles.h"
#include "geometry/mesh_queries.h"
#include "scene/scene.h"

#include <stdlib.h>

#define VOLUME_TRIALS 2048
#define FEWEST_INSIDE 4
#define MOST_INNER_POINTS 262144

/* Walks a lattice through the box, and returns how many of its points are inside. `out` may be NULL. */
static int walk_inside(const wk_mesh *mesh, int trials, int wanted, float (*out)[3])
{
    const wk_posed_mesh first = wk_mesh_at(mesh, 0, false);
    int found = 0;
    for (int trial = 0; trial < trials && found < wanted; trial++) {
        wk_vector point = mesh->box.low;
        for (int axis = 0; axis < 3; axis++) {
            point.v[axis] += (mesh->box.high.v[axis] - point.v[axis]) * wk_lattice(trial, 3, axis);
        }
        if (out != NULL) {
            wk_to_floats(point, out[found]);
        }
        found += wk_mesh_contains(&first, point) ? 1 : 0;
    }
    return found;
}

bool wk_find_inner_points(wk_arena *arena, wk_mesh *mesh, double wanted)
{
    const int count = (int)fmin(wanted, MOST_INNER_POINTS);
    if (count <= mesh->inner_count || mesh->pose_count > 1) {
        return true;
    }
    mesh->inner = wk_arena_take(arena, (size_t)count * sizeof *mesh->inner);
    mesh->inner_count = mesh->inner != NULL ? walk_inside(mesh, 32 * MOST_INNER_POINTS, count, mesh->inner) : 0;
    return mesh->inner != NULL;
}

static void measure_poses(wk_mesh *mesh)
{
    const ptrdiff_t pitch = 3 * (ptrdiff_t)mesh->vertex_count;
    mesh->box = wk_empty_box();
    for (int pose = 0; pose < mesh->pose_count; pose++) {
        const float pace = pose > 0 ? (float)wk_pose_rate(mesh, pose - 1) : 0;
        for (int corner = 0; corner < 3 * mesh->count; corner++) {
            const float *vertex = mesh->vertices + pitch * pose + 3 * (ptrdiff_t)mesh->triangles[corner];
            for (int axis = 0; axis < 3; axis++) {
                mesh->half.v[axis] = fmax(mesh->half.v[axis], fabs((double)vertex[axis]));
            }
            if (pose == 0) {
                wk_include_ball(&mesh->box, vertex, 0);
            } else {
                const float speed = length3(minus3(splat3(vertex), splat3(vertex - pitch)));
                mesh->speeds[pose - 1] = maximum(mesh->speeds[pose - 1], speed * pace);
            }
        }
    }
}

bool wk_complete_mesh(wk_arena *arena, wk_mesh *mesh)
{
    mesh->areas = wk_arena_take(arena, (size_t)mesh->count * sizeof *mesh->areas);
    mesh->speeds = wk_arena_take(arena, (size_t)mesh->pose_count * sizeof *mesh->speeds);
    if (mesh->areas == NULL || mesh->speeds == NULL) {
        return false;
    }
    measure_poses(mesh);
    if (!wk_build_mesh_bvh(arena, mesh)) {
        return false;
    }
    const wk_posed_mesh first = wk_mesh_at(mesh, 0, false);
    double sum = 0;
    for (int index = 0; index < mesh->count; index++) {
        sum += wk_length(vector_of(area_vector(triangle_at(&first, first.vertices, index)))) / 2;
        mesh->areas[index] = sum;
    }
    const wk_vector sides = wk_minus(mesh->box.high, mesh->box.low);
    const int inside = walk_inside(mesh, VOLUME_TRIALS, VOLUME_TRIALS, NULL);
    mesh->volume = inside >= FEWEST_INSIDE ? sides.v[0] * sides.v[1] * sides.v[2] * inside / VOLUME_TRIALS : 0;
    return true;
}

typedef struct triangle {
    float corners[3][3];
} triangle;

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
static int cut_slab(const float *corners, int count, float bottom, float top, triangle *out)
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
        out[index] = (triangle){{{left.bottom, bottom}, {right.bottom, bottom}, {right.top, top}}};
        out[index + 1] = (triangle){{{right.top, top}, {left.top, top}, {left.bottom, bottom}}};
    }
    return found;
}

bool wk_mesh_of_polygon(wk_arena *arena, const float *corners, int count, wk_mesh *mesh)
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
    if (total == 0) {
        return true;
    }
    triangle *triangles = wk_arena_take(arena, (size_t)total * sizeof *triangles);
    *mesh = (wk_mesh){total, 3 * total, 1, .vertices = (float *)triangles};
    mesh->triangles = wk_arena_take(arena, 3 * (size_t)total * sizeof *mesh->triangles);
    if (triangles == NULL || mesh->triangles == NULL) {
        return false;
    }
    for (int index = 1, made = 0; index < count; index++) {
        made += cut_slab(corners, count, heights[index - 1], heights[index], triangles + made);
    }
    for (int corner = 0; corner < 3 * total; corner++) {
        mesh->triangles[corner] = corner;
    }
    return wk_complete_mesh(arena, mesh);
}
