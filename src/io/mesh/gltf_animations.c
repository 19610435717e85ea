/* glTF's animations. They all play together, since Blender writes one for each object. Where several move the same
 * property, the first does. */
#include "io/mesh/gltf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static wick_status read_times(const wk_gltf *gltf, const cJSON *sampler, wk_curve *curve)
{
    wk_accessor input = {0};
    WK_TRY(wk_read_floats(gltf, wk_member(sampler, "input"), 1, &input));
    WK_ALLOCATE(gltf->file, curve->times, input.count);
    for (int key = 0; key < input.count; key++) {
        curve->times[key] = (double)input.values[key];
        if (!isfinite(curve->times[key]) || (key > 0 && curve->times[key] < curve->times[key - 1])) {
            return WK_CANNOT_READ(gltf->file, "an animation's key at %g s is out of order", curve->times[key]);
        }
    }
    curve->count = input.count;
    return WICK_OK;
}

/* It drives `count` curves, whose values lie side by side. */
static wick_status read_sampler(const wk_gltf *gltf, const cJSON *sampler, wk_curve *curves, int count)
{
    const char *kind = wk_text_member(sampler, "interpolation", "LINEAR");
    wk_curve keys = {.width = curves->width, .stride = curves->width * count};
    if (strcmp(kind, "STEP") == 0) {
        keys.interpolation = WK_STEP_KEYS;
    } else if (strcmp(kind, "CUBICSPLINE") == 0) {
        keys.interpolation = WK_SPLINE_KEYS;
    } else if (strcmp(kind, "LINEAR") != 0) {
        return WK_CANNOT_READ(gltf->file, "it has %.40s keys; expected STEP, LINEAR or CUBICSPLINE", kind);
    }
    wk_accessor output = {0};
    WK_TRY(read_times(gltf, sampler, &keys));
    WK_TRY(wk_read_floats(gltf, wk_member(sampler, "output"), keys.width, &output));
    const double wanted = (double)keys.count * count * (keys.interpolation == WK_SPLINE_KEYS ? 3 : 1);
    if (output.count < wanted) {
        return WK_CANNOT_READ(gltf->file, "an animation of %d %s keys has %d values; expected %.0f", keys.count, kind,
                              output.count, wanted);
    }
    for (int index = 0; index < count; index++) {
        curves[index] = keys;
        curves[index].values = output.values + index;
    }
    return WICK_OK;
}

static const char *pointer_of(const cJSON *target)
{
    return wk_text_member(wk_member(wk_member(target, "extensions"), "KHR_animation_pointer"), "pointer", "");
}

/* The node's index, and the path; KHR_animation_pointer gives both as in /nodes/2/scale. NULL for any other target. */
static const char *path_of(const cJSON *target, cJSON *node)
{
    const char *pointer = pointer_of(target);
    *node = (cJSON){.type = cJSON_Number, .valuedouble = wk_number_member(target, "node", -1)};
    if (strncmp(pointer, "/nodes/", 7) != 0) {
        return wk_member(target, "node") != NULL ? wk_text_member(target, "path", NULL) : NULL;
    }
    char *end = NULL;
    node->valuedouble = (double)strtol(pointer + 7, &end, 10);
    return *end == '/' ? end + 1 : NULL;
}

static wick_status read_curves(const wk_gltf *gltf, const cJSON *animation, const cJSON *channel, const wk_joint *joint,
                               wk_curve *curves, int count)
{
    const cJSON *place = wk_member(channel, "sampler");
    const cJSON *sampler = cJSON_GetArrayItem(wk_member(animation, "samplers"), place != NULL ? place->valueint : -1);
    return sampler != NULL ? read_sampler(gltf, sampler, curves, count)
                           : WK_CANNOT_READ(gltf->file, "the animation of %.60s has no sampler", joint->name);
}

/* KHR_animation_pointer zooms a camera, as in /cameras/0/perspective/yfov. */
static wick_status read_zoom(const wk_gltf *gltf, const cJSON *animation, const cJSON *channel, wk_rig *rig)
{
    const char *pointer = pointer_of(wk_member(channel, "target"));
    if (strncmp(pointer, "/cameras/", 9) != 0) {
        return WICK_OK;
    }
    char *path = NULL;
    const long index = strtol(pointer + 9, &path, 10);
    const int which = strcmp(path, "/perspective/yfov") == 0    ? WK_YFOV
                      : strcmp(path, "/orthographic/ymag") == 0 ? WK_YMAG
                                                                : -1;
    for (wk_joint *joint = rig->joints; joint < rig->joints + rig->count && which >= 0; joint++) {
        wk_curve *curve = &joint->camera.curves[which];
        if (joint->camera.present && joint->camera.index == index && curve->count == 0) {
            curve->width = 1;
            WK_TRY(read_curves(gltf, animation, channel, joint, curve, 1));
        }
    }
    return WICK_OK;
}

static wick_status read_channel(const wk_gltf *gltf, const cJSON *animation, const cJSON *channel, wk_rig *rig)
{
    static const char *const names[WK_PATHS] = {"translation", "rotation", "scale"};
    cJSON index;
    const char *path = path_of(wk_member(channel, "target"), &index);
    if (path == NULL) {
        return read_zoom(gltf, animation, channel, rig);
    }
    wk_gltf_item *node = NULL;
    WK_TRY(wk_find_gltf_item(gltf, WK_NODES, &index, &node));
    wk_joint *joint = &rig->joints[node->joint];
    wk_curve *curves = joint->weights;
    int count = strcmp(path, "weights") == 0 ? joint->weight_count : 0;
    for (int kind = 0; kind < WK_PATHS; kind++) {
        if (strcmp(path, names[kind]) == 0) {
            curves = &joint->paths[kind];
            count = 1;
            joint->animated = true;
        }
    }
    return count == 0 || curves->count > 1 ? WICK_OK : read_curves(gltf, animation, channel, joint, curves, count);
}

wick_status wk_read_gltf_animations(const wk_gltf *gltf, wk_rig *rig)
{
    for (const cJSON *own = wk_first_in(gltf->json, "animations"); own != NULL; own = own->next) {
        for (const cJSON *channel = wk_first_in(own, "channels"); channel != NULL; channel = channel->next) {
            WK_TRY(read_channel(gltf, own, channel, rig));
        }
    }
    return WICK_OK;
}
