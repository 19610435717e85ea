/* What of a scene is needed to pose a body at a moment. A device compiles this too. */
#include "kernels/doubles.h"
#include "kernels/mesh.h"
#include "scene/scene.h"

wk_moment wk_scene_moment(const wick_scene *scene, double time)
{
    return (wk_moment){.time = time, .life_to = scene->duration * scene->time_scale, .draw = (uint32_t)scene->seed};
}

wk_moment wk_spell_moment(const wick_scene *scene, double start, double stop, double time)
{
    wk_moment moment = wk_scene_moment(scene, time);
    moment.life_from = start;
    moment.life_to = isfinite(stop) ? stop : fmax(moment.life_to, start);
    return moment;
}

wk_vector wk_half_size(const wk_geometry *shape, const wk_moment *moment)
{
    double tube = wk_number(&shape->thickness, moment) / 2;
    double radius = wk_number(&shape->radius, moment) + tube;
    wk_vector half = {{radius, radius, 0}};
    GLOBAL const float *corners = shape->points.items;
    switch (shape->type) {
    case WK_SPHERE:
        half.v[2] = radius;
        break;
    case WK_TORUS:
        half.v[2] = tube;
        break;
    case WK_LINE:
        half.v[2] = wk_number(&shape->length, moment) / 2;
        break;
    case WK_CYLINDER:
    case WK_CONE:
        half.v[2] = wk_number(&shape->height, moment) / 2;
        break;
    case WK_RECTANGLE:
    case WK_BOX:
        return wk_times(wk_triple(&shape->size, moment), 0.5);
    case WK_MESH:
        return shape->mesh->half;
    default:
        for (int index = 0; index < 2 * shape->points.count; index++) {
            half.v[index % 2] = fmax(half.v[index % 2], fabs((double)corners[index]));
        }
    }
    return half;
}

wk_posed_mesh wk_mesh_at(const wk_mesh *mesh, double time, bool loop)
{
    const int last = mesh->pose_count - 1;
    double at = last > 0 ? time * mesh->poses_per_second : 0;
    at -= loop && last > 0 ? last * floor(at / last) : 0;
    const bool moves = at >= 0 && at < last;
    const ptrdiff_t pose = (ptrdiff_t)wk_clamp(at, 0, last);
    wk_posed_mesh posed = {.branches = mesh->branches,
                           .triangles = mesh->triangles,
                           .branch_count = mesh->branch_count,
                           .box_pitch = 6 * mesh->branch_count,
                           .vertex_pitch = 3 * mesh->vertex_count,
                           .share = moves ? (float)(at - (double)pose) : 0,
                           .pace = moves ? (float)mesh->poses_per_second : 0,
                           .time = (float)time,
                           .speed = moves ? mesh->speeds[pose] : 0};
    posed.boxes = mesh->boxes + pose * posed.box_pitch;
    posed.vertices = mesh->vertices + pose * posed.vertex_pitch;
    posed.normals = mesh->normals != NULL ? mesh->normals + pose * posed.vertex_pitch : NULL;
    return posed;
}

wk_box wk_box_of_pose(const wk_posed_mesh *mesh)
{
    const bounds root = branch_bounds(mesh, 0);
    return (wk_box){vector_of(root.low), vector_of(root.high)};
}

bool wk_mesh_holds(const wk_posed_mesh *mesh, wk_vector point)
{
    return mesh_holds(mesh, make3((float)point.v[0], (float)point.v[1], (float)point.v[2]), 1) != 0;
}
