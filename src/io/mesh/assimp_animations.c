/* The keys of an FBX or DAE file, as curves on the timeline of the program that wrote it. All its takes play together,
 * and where several move one object, that object's own does. */
#include "base/maths.h"
#include "io/mesh/assimp.h"

#include <assimp/cimport.h>

#define USUAL_TICKS_PER_SECOND 25 /* Assimp's, for a file that does not say */

typedef struct take {
    const struct aiAnimation *animation;
    double ticks_per_second;
    double start; /* seconds, of its tick 0 */
    int priority; /* the greatest gets a joint that several takes move; from 2 */
    bool baked;   /* by Blender */
} take;

static double ticks_per_second(const struct aiAnimation *animation)
{
    return animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : USUAL_TICKS_PER_SECOND;
}

/* Blender numbers the keys of an action or a strip from 0, and its import puts them back from frame 1, where its glTF
 * has them too. Only a take of the whole scene keeps its own frames. */
static double start_of(const wk_import *in, const struct aiAnimation *animation)
{
    const char *name = animation->mName.data;
    if (!in->fbx || !in->by_blender || (strncmp(name, "Scene", 5) == 0 && strchr(name, '|') == NULL)) {
        return 0;
    }
    double first = HUGE_VAL;
    for (unsigned index = 0; index < animation->mNumChannels; index++) {
        const struct aiNodeAnim *track = animation->mChannels[index];
        first = track->mNumPositionKeys > 0 ? fmin(first, track->mPositionKeys[0].mTime) : first;
    }
    for (unsigned index = 0; index < animation->mNumMorphMeshChannels; index++) {
        const struct aiMeshMorphAnim *morph = animation->mMorphMeshChannels[index];
        first = morph->mNumKeys > 0 ? fmin(first, morph->mKeys[0].mTime) : first;
    }
    const double fps = wk_metadata_number(in->scene, "CustomFrameRate", 0);
    return first == 0 ? 1 / (fps > 0 ? fps : ticks_per_second(animation)) : 0;
}

/* Returns its time, in ticks. */
static double read_key(const struct aiNodeAnim *track, int path, ptrdiff_t index, float *value)
{
    if (path == WK_ROTATION) {
        const struct aiQuaternion rotation = track->mRotationKeys[index].mValue;
        memcpy(value, (const float[]){rotation.x, rotation.y, rotation.z, rotation.w}, 4 * sizeof *value);
        return track->mRotationKeys[index].mTime;
    }
    const struct aiVectorKey *key = &(path == WK_SCALING ? track->mScalingKeys : track->mPositionKeys)[index];
    memcpy(value, &key->mValue, sizeof key->mValue);
    return key->mTime;
}

/* A path that has no keys stays at rest. */
static wick_status convert_track(wk_mesh_file *file, const take *from, const struct aiNodeAnim *track, wk_joint *joint)
{
    const unsigned counts[WK_PATHS] = {track->mNumPositionKeys, track->mNumRotationKeys, track->mNumScalingKeys};
    joint->animated = true;
    WK_TRY(wk_decompose_rest(file, joint));
    for (int path = 0; path < WK_PATHS; path++) {
        if (counts[path] == 0) {
            continue;
        }
        wk_curve *curve = &joint->paths[path];
        float *values;
        WK_ALLOCATE(file, curve->times, counts[path]);
        WK_ALLOCATE(file, values, (size_t)counts[path] * (size_t)curve->width);
        curve->values = values;
        curve->count = (int)counts[path];
        for (ptrdiff_t key = 0; key < curve->count; key++) {
            curve->times[key] =
                from->start + read_key(track, path, key, values + key * curve->width) / from->ticks_per_second;
        }
    }
    return WICK_OK;
}

static bool starts_at_rest(const struct aiNodeAnim *track, const wk_joint *joint)
{
    const struct aiMatrix4x4 *rest = &joint->rest;
    const struct aiVector3D place = {rest->a4, rest->b4, rest->c4};
    return track->mNumPositionKeys > 0 && aiVector3AreEqualEpsilon(&track->mPositionKeys[0].mValue, &place,
                                                                   1e-4f * (1 + aiVector3Length(&place))) != 0;
}

/* By default Blender tries every action on every object, names the takes `Object|Action`, and does not say which was in
 * use. But it names an action after the object that it was made for, and that mostly rests where its action starts. */
static int priority_of(const wk_import *in, const struct aiAnimation *animation)
{
    struct aiString owner = animation->mName;
    char *bar = in->by_blender ? strchr(owner.data, '|') : NULL;
    if (bar == NULL) {
        return 2;
    }
    *bar = 0;
    const wk_joint *joint = wk_joint_named(in->rig, owner.data);
    bool at_rest = false;
    for (unsigned index = 0; index < animation->mNumChannels && joint != NULL; index++) {
        const struct aiNodeAnim *track = animation->mChannels[index];
        at_rest |= strcmp(track->mNodeName.data, owner.data) == 0 && starts_at_rest(track, joint);
    }
    const size_t length = strlen(owner.data);
    const bool same_name = strncmp(bar + 1, owner.data, length) == 0 && strncmp(bar + 1 + length, "Action", 6) == 0;
    return 2 + (same_name ? 2 : 0) + (at_rest ? 1 : 0);
}

/* A key lists only the targets that are keyed at its time. */
static wick_status convert_weight(wk_mesh_file *file, const take *from, const struct aiMeshMorphAnim *morph,
                                  unsigned target, wk_curve *curve)
{
    float *values;
    WK_ALLOCATE(file, values, morph->mNumKeys);
    wk_curve made = {.width = 1, .stride = 1, .values = values};
    WK_ALLOCATE(file, made.times, morph->mNumKeys);
    for (const struct aiMeshMorphKey *key = morph->mKeys; key < morph->mKeys + morph->mNumKeys; key++) {
        unsigned at = 0;
        while (at < key->mNumValuesAndWeights && key->mValues[at] != target) {
            at++;
        }
        if (at < key->mNumValuesAndWeights) {
            made.times[made.count] = from->start + key->mTime / from->ticks_per_second;
            values[made.count++] = (float)key->mWeights[at];
        }
    }
    /* Blender bakes every weight into every take, over that take's frames, so the longest has most of its motion. */
    if (made.count > 0 &&
        (curve->count == 0 || (from->baked && made.times[made.count - 1] > curve->times[curve->count - 1]))) {
        *curve = made;
    }
    return WICK_OK;
}

static wick_status convert_take(const wk_import *in, const take *from, int *priorities)
{
    const struct aiAnimation *animation = from->animation;
    for (unsigned index = 0; index < animation->mNumChannels; index++) {
        const struct aiNodeAnim *track = animation->mChannels[index];
        wk_joint *joint = wk_joint_named(in->rig, track->mNodeName.data);
        const bool moves = track->mNumPositionKeys > 1 || track->mNumRotationKeys > 1 || track->mNumScalingKeys > 1;
        const int priority = moves ? from->priority : 1;
        if (joint != NULL && priority > priorities[joint - in->rig->joints]) {
            priorities[joint - in->rig->joints] = priority;
            WK_TRY(convert_track(in->file, from, track, joint));
        }
    }
    for (unsigned index = 0; index < animation->mNumMorphMeshChannels; index++) {
        const struct aiMeshMorphAnim *morph = animation->mMorphMeshChannels[index];
        struct aiString name = morph->mName;
        char *star = in->fbx ? strrchr(name.data, '*') : NULL; /* before the number of the object's geometry */
        if (star != NULL) {
            *star = 0;
        }
        const wk_joint *joint = wk_joint_named(in->rig, name.data);
        for (int target = 0; joint != NULL && target < joint->weight_count; target++) {
            WK_TRY(convert_weight(in->file, from, morph, (unsigned)target, &joint->weights[target]));
        }
    }
    return WICK_OK;
}

/* Assimp gives 1 for every weight of an FBX file, so that is found by its channel's name, which may have its deformer's
 * and a dot in front. */
static wick_status find_fbx_weight(const wk_import *in, const wk_shape_weight *all, int count, const char *name,
                                   float *weight)
{
    const size_t length = strlen(name);
    bool found = false;
    for (const wk_shape_weight *own = all; own < all + count; own++) {
        const char *tail = wk_span_size(own->name) >= length ? own->name.end - length : NULL;
        if (tail == NULL || memcmp(tail, name, length) != 0 || (tail > own->name.start && tail[-1] != '.')) {
            continue;
        }
        if (found && own->weight != *weight) {
            return WK_CANNOT_READ(in->file, "two shapes named \"%.60s\" have different weights; rename one", name);
        }
        *weight = own->weight;
        found = true;
    }
    return WICK_OK;
}

static const struct aiMesh *first_mesh(const wk_import *in, const wk_joint *joint)
{
    return in->scene->mMeshes[in->nodes[joint - in->rig->joints]->mMeshes[0]];
}

/* Of the targets that no take moves. */
static wick_status fill_in_weights(const wk_import *in)
{
    wk_shape_weight *listed = NULL;
    int count = 0;
    for (const wk_joint *joint = in->rig->joints; joint < in->rig->joints + in->rig->count; joint++) {
        for (int index = 0; index < joint->weight_count; index++) {
            if (joint->weights[index].count > 0) {
                continue;
            }
            const struct aiAnimMesh *target = first_mesh(in, joint)->mAnimMeshes[index];
            float *weight;
            WK_ALLOCATE(in->file, weight, 1);
            joint->weights[index] = wk_constant_curve(weight, 1);
            if (in->fbx) {
                WK_TRY(listed == NULL ? wk_list_fbx_shape_weights(in->file, &listed, &count) : WICK_OK);
                WK_TRY(find_fbx_weight(in, listed, count, target->mName.data, weight));
            } else {
                *weight = target->mWeight != 1 ? target->mWeight : 0; /* Assimp turns DAE's usual 0 into 1 */
            }
        }
    }
    return WICK_OK;
}

double wk_start_of_takes(const wk_import *in)
{
    return in->scene->mNumAnimations > 0 ? start_of(in, in->scene->mAnimations[0]) : 0;
}

wick_status wk_convert_animations(const wk_import *in)
{
    for (wk_joint *joint = in->rig->joints; joint < in->rig->joints + in->rig->count; joint++) {
        joint->weight_count = joint->primitive_count > 0 ? joint->primitives[0].target_count : 0;
        WK_ALLOCATE(in->file, joint->weights, joint->weight_count);
    }
    int *priorities;
    WK_ALLOCATE(in->file, priorities, in->rig->count);
    for (unsigned index = 0; index < in->scene->mNumAnimations; index++) {
        const struct aiAnimation *animation = in->scene->mAnimations[index];
        const take own = {animation, ticks_per_second(animation), start_of(in, animation), priority_of(in, animation),
                          in->fbx && in->by_blender};
        WK_TRY(convert_take(in, &own, priorities));
    }
    return fill_in_weights(in);
}
