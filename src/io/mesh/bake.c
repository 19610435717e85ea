/* From a rig to the poses that libwick takes. */
#include "base/abi.h"
#include "base/maths.h"
#include "io/mesh/rig.h"

#include <stdlib.h>
#include <string.h>

#define MOST_CAMERA_POSES 1000000
#define CAMERA_SIZE 10 /* a pose's cost, in vertices */

static void mark_ancestors(wk_rig *rig)
{
    for (int index = rig->count - 1; index >= 0; index--) {
        if (rig->joints[index].needed && rig->joints[index].parent >= 0) {
            rig->joints[rig->joints[index].parent].needed = true;
        }
    }
}

/* One zeroed block for the poses and, after them, their times. Sets their mean rate. */
static void *allocate_poses(const wk_timeline *line, size_t bytes_each, wick_asset *asset, double *per_second)
{
    const size_t count = (size_t)line->count;
    const size_t before = (count * bytes_each + sizeof(double) - 1) / sizeof(double);
    double *block = calloc(before + count, sizeof *block);
    if (block == NULL || count == 1) {
        return block;
    }
    for (size_t pose = 0; pose < count; pose++) {
        block[before + pose] = line->poses[pose].time;
    }
    *per_second = (double)(count - 1) / line->poses[count - 1].time;
    if (WK_HAS_FIELD(asset, pose_times)) {
        asset->pose_times = block + before;
    }
    return block;
}

typedef struct totals {
    int64_t vertices, triangles, blend;
} totals;

/* Also marks the joints that are needed. */
static totals count_chosen(wk_rig *rig)
{
    totals all = {0};
    for (wk_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++) {
        for (int index = 0; index < joint->primitive_count && joint->chosen; index++) {
            const wk_primitive *primitive = &joint->primitives[index];
            const int64_t blend = (int64_t)primitive->vertex_count + primitive->bone_count;
            all.vertices += primitive->vertex_count;
            all.triangles += primitive->triangle_count;
            all.blend = primitive->bone_count > 0 && blend > all.blend ? blend : all.blend;
            joint->needed = true;
            for (int bone = 0; bone < primitive->bone_count; bone++) {
                rig->joints[primitive->bones[bone].joint].needed = true;
            }
        }
    }
    mark_ancestors(rig);
    return all;
}

/* A mirror turns their corners clockwise, which is undone. Returns the end of what it wrote. */
static int32_t *copy_triangles(const wk_primitive *primitive, int32_t first_vertex, bool mirrored, int32_t *out)
{
    const int32_t *corners = primitive->triangles;
    for (int index = 0; index < primitive->triangle_count; index++, corners += 3) {
        *out++ = first_vertex + corners[0];
        *out++ = first_vertex + corners[mirrored ? 2 : 1];
        *out++ = first_vertex + corners[mirrored ? 1 : 2];
    }
    return out;
}

/* `triangles` may be NULL. */
static void pose_chosen(wk_rig *rig, wk_pose_time at, struct aiMatrix4x4 *blend, float *vertices, float *normals,
                        int32_t *triangles)
{
    wk_pose_rig(rig, at);
    ptrdiff_t first = 0;
    for (const wk_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++) {
        for (int index = 0; index < joint->primitive_count && joint->chosen; index++) {
            const wk_primitive *primitive = &joint->primitives[index];
            const bool mirrored =
                wk_pose_primitive(rig, joint, primitive, at, blend, vertices + 3 * first, normals + 3 * first);
            if (triangles != NULL) {
                triangles = copy_triangles(primitive, (int32_t)first, mirrored, triangles);
            }
            first += primitive->vertex_count;
        }
    }
}

wick_status wk_bake_mesh(wk_mesh_file *file, wk_rig *rig, wick_asset *asset)
{
    const totals all = count_chosen(rig);
    if (all.triangles == 0 || all.triangles > WICK_MOST_TRIANGLES) {
        return WK_CANNOT_READ(file, "it holds %.0f triangles; expected from 1 to the limit of %d",
                              (double)all.triangles, WICK_MOST_TRIANGLES);
    }
    wk_timeline line;
    struct aiMatrix4x4 *blend;
    WK_TRY(wk_plan_poses(file, rig, fmax((double)all.vertices, (double)all.triangles), WICK_MOST_POSED_VERTICES,
                         !WK_HAS_FIELD(asset, pose_times), &line));
    WK_ALLOCATE(file, blend, all.blend);
    const size_t pitch = 3 * (size_t)all.vertices;
    wick_mesh *out = &asset->mesh;
    int32_t *triangles = malloc(3 * (size_t)all.triangles * sizeof *triangles);
    *out = (wick_mesh){(int)all.vertices, (int)all.triangles, .triangles = triangles, .pose_count = line.count};
    float *vertices =
        triangles != NULL ? allocate_poses(&line, 2 * pitch * sizeof(float), asset, &out->poses_per_second) : NULL;
    if (vertices == NULL) {
        free(triangles);
        *out = (wick_mesh){0};
        return WK_NO_MEMORY(file->error);
    }
    float *normals = vertices + pitch * (size_t)line.count;
    out->vertices = vertices;
    out->normals = normals;
    for (size_t pose = 0; pose < (size_t)line.count; pose++) {
        pose_chosen(rig, line.poses[pose], blend, vertices + pitch * pose, normals + pitch * pose,
                    pose == 0 ? triangles : NULL);
    }
    return WICK_OK;
}

/* Without the joint's scale, which a camera ignores. */
static void transform_direction(const struct aiMatrix4x4 *matrix, const float own[3], float out[3])
{
    float rows[4][4];
    memcpy(rows, matrix, sizeof rows);
    wk_vector turned;
    for (int axis = 0; axis < 3; axis++) {
        turned.v[axis] = wk_dot(wk_from_floats(rows[axis]), wk_from_floats(own));
    }
    wk_to_floats(wk_unit(turned, wk_from_floats(own)), out);
}

wick_status wk_bake_camera(wk_mesh_file *file, wk_rig *rig, wick_asset *asset)
{
    wk_joint *holder = NULL;
    int found = 0;
    for (wk_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++) {
        if (joint->chosen && joint->camera.present) {
            holder = joint;
            found++;
        }
        joint->chosen = false;
    }
    if (found != 1) {
        return WK_CANNOT_READ(file, "it holds %d cameras; expected one, or `object` to name it", found);
    }
    holder->needed = true;
    mark_ancestors(rig);
    wk_timeline line;
    WK_TRY(wk_plan_poses(file, rig, CAMERA_SIZE, CAMERA_SIZE * MOST_CAMERA_POSES, !WK_HAS_FIELD(asset, pose_times),
                         &line));
    wick_camera *out = &asset->camera;
    *out =
        (wick_camera){.pose_count = line.count, .fov = holder->camera.lens.fov, .height = holder->camera.lens.height};
    wick_camera_pose *poses = allocate_poses(&line, sizeof *poses + sizeof(wick_lens), asset, &out->poses_per_second);
    wick_lens *lenses = poses != NULL ? (wick_lens *)(poses + line.count) : NULL;
    for (int pose = 0; pose < line.count && poses != NULL; pose++) {
        wk_pose_rig(rig, line.poses[pose]);
        const struct aiMatrix4x4 *at = &holder->to_world;
        poses[pose] = (wick_camera_pose){.position = {at->a4, at->b4, at->c4}};
        transform_direction(at, holder->camera.local_pose.forward, poses[pose].forward);
        transform_direction(at, holder->camera.local_pose.up, poses[pose].up);
        lenses[pose] = wk_lens_at(&holder->camera, line.poses[pose]);
    }
    if (WK_HAS_FIELD(asset, lenses)) {
        asset->lenses = lenses;
    }
    out->poses = poses;
    return poses != NULL ? WICK_OK : WK_NO_MEMORY(file->error);
}
