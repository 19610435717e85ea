#include "io/mesh/rig.h"

#include "base/maths.h"

#include <assimp/cimport.h>
#include <string.h>

/* The last key at or before a moment, or else the first. */
static int key_before(const wk_curve *curve, wk_pose_time at)
{
    const bool steps = curve->interpolation == WK_STEP_KEYS;
    int before = 0;
    for (int after = curve->count; after - before > 1;) {
        const int middle = (before + after) / 2;
        const bool past =
            steps ? wk_time_of_step(curve->times[middle]) <= at.of_steps : curve->times[middle] <= at.time;
        *(past ? &before : &after) = middle;
    }
    return before;
}

static struct aiQuaternion quaternion_of(const float *xyzw)
{
    return (struct aiQuaternion){xyzw[3], xyzw[0], xyzw[1], xyzw[2]};
}

/* Shoemake 1985, along the shorter arc. */
static void slerp(const float *from, const float *to, float share, float *out)
{
    struct aiQuaternion ends[2] = {quaternion_of(from), quaternion_of(to)};
    struct aiQuaternion between;
    aiQuaternionNormalize(&ends[0]);
    aiQuaternionNormalize(&ends[1]);
    aiQuaternionInterpolate(&between, &ends[0], &ends[1], share);
    memcpy(out, (const float[]){between.x, between.y, between.z, between.w}, 4 * sizeof *out);
}

/* The cubic Hermite spline of glTF 2.0, appendix C. Its tangents are rates a second. */
static void hermite(const wk_curve *curve, const float *from, double seconds, double t, float *out)
{
    const double weights[4] = {(2 * t - 3) * t * t + 1, seconds * t * (t - 1) * (t - 1), seconds * t * t * (t - 1),
                               (3 - 2 * t) * t * t};
    for (int part = 0; part < curve->width; part++) {
        double sum = 0;
        for (ptrdiff_t term = 0; term < 4; term++) {
            sum += weights[term] * (double)from[term * curve->stride + part];
        }
        out[part] = (float)sum;
    }
}

static void evaluate(const wk_curve *curve, wk_pose_time at, float *out)
{
    const ptrdiff_t key = key_before(curve, at);
    const bool spline = curve->interpolation == WK_SPLINE_KEYS;
    const float *from = curve->values + (spline ? 3 * key + 1 : key) * curve->stride;
    if (key == curve->count - 1 || curve->interpolation == WK_STEP_KEYS || at.time <= curve->times[key]) {
        memcpy(out, from, (size_t)curve->width * sizeof *out);
        return;
    }
    const double seconds = curve->times[key + 1] - curve->times[key];
    const double share = (at.time - curve->times[key]) / seconds;
    if (spline) {
        hermite(curve, from, seconds, share, out);
    } else if (curve->width == 4) {
        slerp(from, from + curve->stride, (float)share, out);
    } else {
        for (int part = 0; part < curve->width; part++) {
            out[part] = from[part] + (from[curve->stride + part] - from[part]) * (float)share;
        }
    }
}

wick_lens wk_lens_at(const wk_joint_camera *camera, wk_pose_time at)
{
    wick_lens lens = camera->lens;
    for (int which = 0; which < WK_LENS_CURVES; which++) {
        float value[4] = {0};
        if (camera->curves[which].count == 0) {
            continue;
        }
        evaluate(&camera->curves[which], at, value);
        if (which == WK_YFOV) {
            lens.fov = (float)((double)*value * 180 / WK_PI);
        } else if (which == WK_YMAG) {
            lens.height = fabsf(2 * *value);
        } else if (which == WK_FOCAL_LENGTH) {
            const double tangent = tan((double)lens.fov * WK_PI / 360) * (double)(lens.focal_length / *value);
            lens.fov = *value != lens.focal_length ? (float)(atan(tangent) * 360 / WK_PI) : lens.fov;
        } else {
            lens.shift[which - WK_SHIFT_X] = *value / lens.sensor;
        }
    }
    return lens;
}

wick_status wk_decompose_rest(wk_mesh_file *file, wk_joint *joint)
{
    struct aiVector3D scale;
    struct aiQuaternion rotation;
    struct aiVector3D position;
    aiDecomposeMatrix(&joint->rest, &scale, &rotation, &position);
    const float parts[WK_PATHS][4] = {{position.x, position.y, position.z},
                                      {rotation.x, rotation.y, rotation.z, rotation.w},
                                      {scale.x, scale.y, scale.z}};
    float(*values)[4];
    WK_ALLOCATE(file, values, WK_PATHS);
    memcpy(values, parts, sizeof parts);
    for (int path = 0; path < WK_PATHS; path++) {
        joint->paths[path] = wk_constant_curve(values[path], path == WK_ROTATION ? 4 : 3);
    }
    return WICK_OK;
}

struct aiMatrix4x4 wk_matrix_of_paths(const wk_curve paths[WK_PATHS], wk_pose_time at)
{
    float values[WK_PATHS][4] = {{0}};
    for (int path = 0; path < WK_PATHS; path++) {
        evaluate(&paths[path], at, values[path]);
    }
    struct aiQuaternion rotation = quaternion_of(values[WK_ROTATION]);
    const float square =
        rotation.w * rotation.w + rotation.x * rotation.x + rotation.y * rotation.y + rotation.z * rotation.z;
    if (fabsf(square - 1) > 1e-6f) {
        aiQuaternionNormalize(&rotation);
    }
    const float *scaling = values[WK_SCALING];
    struct aiMatrix3x3 rotation_matrix;
    struct aiMatrix4x4 matrix;
    struct aiMatrix4x4 scale;
    aiMatrix3FromQuaternion(&rotation_matrix, &rotation);
    aiMatrix4FromMatrix3(&matrix, &rotation_matrix);
    aiMatrix4Scaling(&scale, &(struct aiVector3D){scaling[0], scaling[1], scaling[2]});
    aiMultiplyMatrix4(&matrix, &scale);
    matrix.a4 = values[WK_TRANSLATION][0];
    matrix.b4 = values[WK_TRANSLATION][1];
    matrix.c4 = values[WK_TRANSLATION][2];
    return matrix;
}

void wk_pose_rig(wk_rig *rig, wk_pose_time at)
{
    for (wk_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++) {
        if (!joint->needed) {
            continue;
        }
        const struct aiMatrix4x4 own = joint->animated ? wk_matrix_of_paths(joint->paths, at) : joint->rest;
        joint->to_world = joint->parent >= 0 ? rig->joints[joint->parent].to_world : own;
        if (joint->parent >= 0) {
            aiMultiplyMatrix4(&joint->to_world, &own);
        }
    }
}

static void add_weighted(float *sum, const float *part, float weight, size_t count)
{
    for (size_t index = 0; part != NULL && weight != 0 && index < count; index++) {
        sum[index] += part[index] * weight;
    }
}

static void morph(const wk_joint *joint, const wk_primitive *primitive, wk_pose_time at, float *vertices,
                  float *normals)
{
    const size_t floats = 3 * (size_t)primitive->vertex_count;
    for (int index = 0; index < primitive->target_count && index < joint->weight_count; index++) {
        float weight[4] = {0};
        evaluate(&joint->weights[index], at, weight);
        add_weighted(vertices, primitive->targets[index].vertices, weight[0], floats);
        add_weighted(normals, primitive->normals != NULL ? primitive->targets[index].normals : NULL, weight[0], floats);
    }
}

/* Linear blend skinning. Each vertex's matrix is the sum of its bones', times their weights, whose sum is then its last
 * entry. */
static void blend_bones(const wk_rig *rig, const wk_primitive *primitive, struct aiMatrix4x4 *blend)
{
    struct aiMatrix4x4 *bones = blend + primitive->vertex_count;
    for (int index = 0; index < primitive->bone_count; index++) {
        bones[index] = rig->joints[primitive->bones[index].joint].to_world;
        aiMultiplyMatrix4(&bones[index], &primitive->bones[index].inverse_bind);
    }
    memset(blend, 0, (size_t)primitive->vertex_count * sizeof *blend);
    for (size_t index = 0; index < primitive->influence_count; index++) {
        const wk_influence *influence = &primitive->influences[index];
        add_weighted((float *)&blend[influence->vertex], (const float *)&bones[influence->bone], influence->weight, 16);
    }
}

/* A normal is carried by the matrix of cofactors, which is the inverse transpose times the determinant. Returns
 * whether the matrix mirrors. */
static bool transform(const struct aiMatrix4x4 *matrix, float *vertex, float *normal)
{
    float rows[4][4];
    memcpy(rows, matrix, sizeof rows);
    const wk_vector own[3] = {wk_from_floats(rows[0]), wk_from_floats(rows[1]), wk_from_floats(rows[2])};
    const wk_vector position = wk_from_floats(vertex);
    const wk_vector direction = wk_from_floats(normal);
    const bool mirrors = wk_dot(wk_cross(own[0], own[1]), own[2]) < 0;
    wk_vector turned;
    for (int axis = 0; axis < 3; axis++) {
        vertex[axis] = (float)((wk_dot(own[axis], position) + (double)rows[axis][3]) / (double)rows[3][3]);
        turned.v[axis] = wk_dot(wk_cross(own[(axis + 1) % 3], own[(axis + 2) % 3]), direction);
    }
    wk_to_floats(wk_times(turned, (mirrors ? -1 : 1) / fmax(wk_length(turned), 1e-300)), normal);
    return mirrors;
}

bool wk_pose_primitive(const wk_rig *rig, const wk_joint *joint, const wk_primitive *primitive, wk_pose_time at,
                       struct aiMatrix4x4 *blend, float *vertices, float *normals)
{
    const size_t count = (size_t)primitive->vertex_count;
    memcpy(vertices, primitive->vertices, 3 * count * sizeof *vertices);
    if (primitive->normals != NULL) {
        memcpy(normals, primitive->normals, 3 * count * sizeof *normals);
    }
    morph(joint, primitive, at, vertices, normals);
    if (primitive->bone_count > 0) {
        blend_bones(rig, primitive, blend);
    }
    size_t mirrored = 0;
    for (size_t index = 0; index < count; index++) {
        const bool skinned = primitive->bone_count > 0 && blend[index].d4 > 0;
        mirrored +=
            transform(skinned ? &blend[index] : &joint->to_world, vertices + 3 * index, normals + 3 * index) ? 1 : 0;
    }
    return 2 * mirrored > count;
}
