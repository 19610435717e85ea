#include "io/mesh/rig.h"

#include "base/maths.h"

#include <assimp/cimport.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_TICKS_PER_SECOND 25 /* Assimp's, for a file that does not say */

static int list_joints(const struct aiNode *node, int parent, wk_joint *joints, int count)
{
    const int own = count++;
    if (joints != NULL) {
        joints[own] = (wk_joint){.node = node, .parent = parent};
    }
    for (unsigned child = 0; child < node->mNumChildren; child++) {
        count = list_joints(node->mChildren[child], own, joints, count);
    }
    return count;
}

wk_joint *wk_joint_named(const wk_rig *rig, const char *name)
{
    for (wk_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++) {
        if (strcmp(joint->node->mName.data, name) == 0) {
            return joint;
        }
    }
    return NULL;
}

/* A kind of key, whose time comes first. */
typedef struct keys {
    const char *first;
    size_t size;
    unsigned count;
} keys;

#define KEYS(array, count) ((keys){(const char *)(array), sizeof *(array), count})

static double tick_of(keys all, unsigned index)
{
    return *(const double *)(all.first + index * all.size);
}

static double last_tick(keys all)
{
    return all.count > 1 ? tick_of(all, all.count - 1) : 0;
}

/* The two keys about a moment, and the share of the way between them. */
typedef struct span {
    unsigned before, after;
    float share;
} span;

static span span_at(keys all, double tick)
{
    span found = {0, all.count - 1, 0};
    while (found.after - found.before > 1) {
        const unsigned middle = (found.before + found.after) / 2;
        *(tick_of(all, middle) <= tick ? &found.before : &found.after) = middle;
    }
    const double from = tick_of(all, found.before);
    found.share = (float)wk_clamp((tick - from) / (tick_of(all, found.after) - from), 0, 1);
    return found;
}

static void attach_tracks(const wk_rig *rig, const struct aiAnimation *animation)
{
    const double rate = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : USUAL_TICKS_PER_SECOND;
    for (unsigned index = 0; index < animation->mNumChannels; index++) {
        const struct aiNodeAnim *track = animation->mChannels[index];
        wk_joint *joint = wk_joint_named(rig, track->mNodeName.data);
        const double ticks = fmax(last_tick(KEYS(track->mPositionKeys, track->mNumPositionKeys)),
                                  fmax(last_tick(KEYS(track->mRotationKeys, track->mNumRotationKeys)),
                                       last_tick(KEYS(track->mScalingKeys, track->mNumScalingKeys))));
        if (joint != NULL && joint->seconds == 0) {
            joint->track = track;
            joint->ticks_per_second = rate;
            joint->seconds = ticks / rate;
        }
    }
    for (unsigned index = 0; index < animation->mNumMorphMeshChannels; index++) {
        const struct aiMeshMorphAnim *morph = animation->mMorphMeshChannels[index];
        wk_joint *joint = wk_joint_named(rig, morph->mName.data);
        if (joint != NULL && joint->morph == NULL && morph->mNumKeys > 0) {
            joint->morph = morph;
            joint->morph_ticks_per_second = rate;
        }
    }
}

bool wk_make_rig(const struct aiScene *scene, wk_rig *rig)
{
    *rig = (wk_rig){.scene = scene, .count = list_joints(scene->mRootNode, -1, NULL, 0)};
    rig->joints = calloc((size_t)rig->count, sizeof *rig->joints);
    if (rig->joints == NULL) {
        return false;
    }
    list_joints(scene->mRootNode, -1, rig->joints, 0);
    for (unsigned index = 0; index < scene->mNumAnimations; index++) {
        attach_tracks(rig, scene->mAnimations[index]);
    }
    for (wk_joint *joint = rig->joints + 1; joint < rig->joints + rig->count; joint++) {
        joint->seconds = fmax(joint->seconds, rig->joints[joint->parent].seconds);
    }
    return true;
}

double wk_mesh_seconds(const wk_rig *rig, const wk_joint *joint, const struct aiMesh *mesh)
{
    double seconds = joint->seconds;
    for (unsigned index = 0; index < mesh->mNumBones; index++) {
        const wk_joint *bone = wk_joint_named(rig, mesh->mBones[index]->mName.data);
        seconds = fmax(seconds, bone != NULL ? bone->seconds : 0);
    }
    const struct aiMeshMorphAnim *morph = joint->morph;
    return morph != NULL ? fmax(seconds, last_tick(KEYS(morph->mKeys, morph->mNumKeys)) / joint->morph_ticks_per_second)
                         : seconds;
}

static struct aiVector3D moved(struct aiVector3D own, struct aiVector3D from, struct aiVector3D to, float share)
{
    return (struct aiVector3D){own.x + (to.x - from.x) * share, own.y + (to.y - from.y) * share,
                               own.z + (to.z - from.z) * share};
}

static void follow(const struct aiVectorKey *all, unsigned count, double tick, struct aiVector3D *out)
{
    if (count > 0) {
        const span at = span_at(KEYS(all, count), tick);
        *out = moved(all[at.before].mValue, all[at.before].mValue, all[at.after].mValue, at.share);
    }
}

static struct aiMatrix4x4 own_matrix(const wk_joint *joint, double time)
{
    struct aiMatrix4x4 matrix = joint->node->mTransformation;
    const struct aiNodeAnim *track = joint->track;
    if (track == NULL) {
        return matrix;
    }
    const double tick = time * joint->ticks_per_second;
    struct aiVector3D scaling;
    struct aiQuaternion rotation;
    struct aiVector3D position;
    aiDecomposeMatrix(&matrix, &scaling, &rotation, &position);
    follow(track->mScalingKeys, track->mNumScalingKeys, tick, &scaling);
    follow(track->mPositionKeys, track->mNumPositionKeys, tick, &position);
    if (track->mNumRotationKeys > 0) {
        const span at = span_at(KEYS(track->mRotationKeys, track->mNumRotationKeys), tick);
        aiQuaternionInterpolate(&rotation, &track->mRotationKeys[at.before].mValue,
                                &track->mRotationKeys[at.after].mValue, at.share);
        aiQuaternionNormalize(&rotation);
    }
    struct aiMatrix3x3 turn;
    struct aiMatrix4x4 stretch;
    aiMatrix3FromQuaternion(&turn, &rotation);
    aiMatrix4FromMatrix3(&matrix, &turn);
    aiMatrix4Scaling(&stretch, &scaling);
    aiMultiplyMatrix4(&matrix, &stretch);
    matrix.a4 = position.x;
    matrix.b4 = position.y;
    matrix.c4 = position.z;
    return matrix;
}

void wk_pose_rig(wk_rig *rig, double time)
{
    rig->time = time;
    for (wk_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++) {
        const struct aiMatrix4x4 own = own_matrix(joint, time);
        joint->to_world = joint->parent >= 0 ? rig->joints[joint->parent].to_world : own;
        if (joint->parent >= 0) {
            aiMultiplyMatrix4(&joint->to_world, &own);
        }
    }
}

static float weight_in(const struct aiMeshMorphKey *key, unsigned target)
{
    for (unsigned index = 0; index < key->mNumValuesAndWeights; index++) {
        if (key->mValues[index] == target) {
            return (float)key->mWeights[index];
        }
    }
    return 0;
}

static void morph_mesh(const wk_rig *rig, const wk_joint *joint, const struct aiMesh *mesh, struct aiVector3D *vertices,
                       struct aiVector3D *normals)
{
    const struct aiMeshMorphAnim *morph = joint->morph;
    for (unsigned index = 0; index < mesh->mNumAnimMeshes; index++) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[index];
        float weight = target->mWeight;
        if (morph != NULL) {
            const span at = span_at(KEYS(morph->mKeys, morph->mNumKeys), rig->time * joint->morph_ticks_per_second);
            weight = weight_in(&morph->mKeys[at.before], index);
            weight += (weight_in(&morph->mKeys[at.after], index) - weight) * at.share;
        }
        for (unsigned at = 0; at < mesh->mNumVertices && at < target->mNumVertices && weight != 0; at++) {
            if (target->mVertices != NULL) {
                vertices[at] = moved(vertices[at], mesh->mVertices[at], target->mVertices[at], weight);
            }
            if (target->mNormals != NULL && mesh->mNormals != NULL) {
                normals[at] = moved(normals[at], mesh->mNormals[at], target->mNormals[at], weight);
            }
        }
    }
}

/* Each vertex's matrix is the sum of its bones', times their weights, whose sum is then its last entry. */
static void blend_bones(const wk_rig *rig, const struct aiMesh *mesh, struct aiMatrix4x4 *blend)
{
    memset(blend, 0, mesh->mNumVertices * sizeof *blend);
    for (unsigned index = 0; index < mesh->mNumBones; index++) {
        const struct aiBone *bone = mesh->mBones[index];
        const wk_joint *joint = wk_joint_named(rig, bone->mName.data);
        if (joint == NULL) {
            continue;
        }
        struct aiMatrix4x4 matrix = joint->to_world;
        aiMultiplyMatrix4(&matrix, &bone->mOffsetMatrix);
        for (const struct aiVertexWeight *pull = bone->mWeights; pull < bone->mWeights + bone->mNumWeights; pull++) {
            for (int entry = 0; entry < 16 && pull->mVertexId < mesh->mNumVertices; entry++) {
                ((float *)&blend[pull->mVertexId])[entry] += ((const float *)&matrix)[entry] * pull->mWeight;
            }
        }
    }
}

/* A normal is carried by the matrix of cofactors, which has the inverse transpose's directions. */
static void transform(const struct aiMatrix4x4 *matrix, float *vertex, float *normal)
{
    const float *rows[3] = {&matrix->a1, &matrix->b1, &matrix->c1};
    const double shifts[3] = {(double)matrix->a4, (double)matrix->b4, (double)matrix->c4};
    const wk_vector place = wk_from_floats(vertex);
    const wk_vector way = wk_from_floats(normal);
    wk_vector own[3];
    for (int axis = 0; axis < 3; axis++) {
        float row[3];
        memcpy(row, rows[axis], sizeof row);
        own[axis] = wk_from_floats(row);
    }
    wk_vector turned;
    for (int axis = 0; axis < 3; axis++) {
        vertex[axis] = (float)((wk_dot(own[axis], place) + shifts[axis]) / (double)matrix->d4);
        turned.v[axis] = wk_dot(wk_cross(own[(axis + 1) % 3], own[(axis + 2) % 3]), way);
    }
    wk_to_floats(wk_times(turned, 1 / fmax(wk_length(turned), 1e-300)), normal);
}

void wk_pose_mesh(const wk_rig *rig, const wk_joint *joint, const struct aiMesh *mesh, struct aiMatrix4x4 *blend,
                  float *vertices, float *normals)
{
    memcpy(vertices, mesh->mVertices, mesh->mNumVertices * sizeof *mesh->mVertices);
    if (mesh->mNormals != NULL) {
        memcpy(normals, mesh->mNormals, mesh->mNumVertices * sizeof *mesh->mNormals);
    }
    morph_mesh(rig, joint, mesh, (struct aiVector3D *)vertices, (struct aiVector3D *)normals);
    if (mesh->mNumBones > 0) {
        blend_bones(rig, mesh, blend);
    }
    for (size_t at = 0; at < mesh->mNumVertices; at++) {
        const bool skinned = mesh->mNumBones > 0 && blend[at].d4 > 0;
        transform(skinned ? &blend[at] : &joint->to_world, vertices + 3 * at, normals + 3 * at);
    }
}
