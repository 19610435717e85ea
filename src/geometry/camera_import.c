/* A camera from a file, as keys of the scene's. */
#include "geometry/file_space.h"

#include <string.h>

static void give_keys(wk_value *value, const wk_key *keys, int count, bool loop)
{
    *value = (wk_value){.keys = keys,
                        .key_count = count,
                        .lines = keys,
                        .line_count = count,
                        .present = true,
                        .loop = loop,
                        .low = -WK_FARTHEST_VERTEX,
                        .high = WK_FARTHEST_VERTEX};
}

/* A value's keys need distinct times, so the first side of a jump comes a nanosecond early. */
static double time_of_camera_pose(const wick_asset *asset, int index)
{
    const double *times = asset->pose_times;
    if (times == NULL) {
        return index > 0 ? index / asset->camera.poses_per_second : 0;
    }
    return times[index] - (index + 1 < asset->camera.pose_count && times[index + 1] == times[index] ? 1e-9 : 0);
}

static wick_lens lens_at(const wick_asset *asset, int index)
{
    return asset->lenses != NULL ? asset->lenses[index]
                                 : (wick_lens){.fov = asset->camera.fov, .height = asset->camera.height};
}

/* One of the camera's keys, and the floats of wick_lens that give it. */
typedef struct lens_key {
    const char *name;
    wk_value *value;
    size_t offset;
    int components;
    double unit;
    bool wanted;
} lens_key;

/* `poses` have the times. */
static wick_status keep_lens_key(wk_reader *in, const wk_node *node, const wick_asset *asset, const wk_key *poses,
                                 bool loop, const lens_key *key)
{
    const int count = asset->camera.pose_count;
    wk_key *keys = wk_arena_take(in->arena, (size_t)count * sizeof *keys);
    if (keys == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    bool changes = false;
    for (int index = 0; index < count; index++) {
        const wick_lens lens = lens_at(asset, index);
        const float *numbers = (const float *)((const char *)&lens + key->offset);
        keys[index].at = poses[index].at;
        for (int part = 0; part < key->components; part++) {
            keys[index].value[part] = (double)numbers[part] * key->unit;
            changes |= keys[index].value[part] != keys->value[part];
            if (!isfinite(keys[index].value[part]) || (key->components == 1 && numbers[part] < 0)) {
                return WK_REJECT(in->error, node, "the camera in %.200s has the %s %g", asset->file, key->name,
                                 keys[index].value[part]);
            }
        }
    }
    if (changes || key->offset >= offsetof(wick_lens, focal_length)) {
        give_keys(key->value, keys, count, loop);
        key->value->low = key->components == 1 && key->offset != offsetof(wick_lens, f_stop) ? 1e-6 : key->value->low;
    } else {
        wk_make_constant(key->value, keys->value, 1);
    }
    return WICK_OK;
}

static wick_status keep_lens(wk_reader *in, const wk_node *node, const wick_asset *asset, const wk_key *poses,
                             wk_camera_settings *camera)
{
    const wick_lens first = lens_at(asset, 0);
    const double unit = wk_conversion_of(&camera->item, &camera->import, asset).unit;
    const bool open = !wk_given(&camera->item, "fov") && !camera->height.present && !camera->focal_length.present;
    const bool flat = first.height > 0;
    const bool angled = first.fov > 0 && first.fov < 180;
    if (!flat && !angled && !(first.focal_length > 0 && first.sensor > 0)) {
        return WK_REJECT(in->error, node, "%.200s gives no usable camera: it has no angle of view", asset->file);
    }
#define LENS(name) #name, &camera->name, offsetof(wick_lens, name)
    const lens_key keys[] = {{LENS(height), 1, unit, open && flat},
                             {LENS(fov), 1, 1, open && !flat && angled},
                             {LENS(focal_length), 1, 1, open && !flat && !angled},
                             {LENS(sensor), 1, 1, first.sensor > 0},
                             {LENS(shift), 2, 1, asset->lenses != NULL},
                             {LENS(f_stop), 1, 1, first.f_stop > 0 && first.focus > 0},
                             {LENS(focus), 1, unit, first.focus > 0}};
    for (const lens_key *key = keys; key < keys + WK_COUNT(keys); key++) {
        if (key->wanted && !wk_given(&camera->item, key->name)) {
            WK_TRY(keep_lens_key(in, node, asset, poses, camera->import.loop, key));
        }
    }
    return WICK_OK;
}

/* The scene's own keys take the place of the file's. */
static wick_status keep_camera(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    wk_camera_settings *camera = out;
    const wick_camera *given = &asset->camera;
    const wk_conversion into = wk_conversion_of(&camera->item, &camera->import, asset);
    const int count = given->pose_count;
    if (given->poses == NULL || count < 1 || count > WK_MOST_FRAMES ||
        !(asset->lenses != NULL || given->height > 0 || (given->fov > 0 && given->fov < 180))) {
        return WK_REJECT(in->error, node, "%.200s gives no usable camera: it has %d poses and a view of %g degrees",
                         asset->file, count, (double)given->fov);
    }
    WK_TRY(wk_check_axes(in, node, asset));
    WK_TRY(wk_check_times(in, node, asset, count, given->poses_per_second));
    wk_key *keys = wk_arena_take(in->arena, 3 * (size_t)count * sizeof *keys);
    if (keys == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    const size_t stride = asset->pose_stride > 0 ? asset->pose_stride : sizeof *given->poses;
    for (int index = 0; index < count; index++) {
        const wick_camera_pose *pose = WICK_ELEMENT(const wick_camera_pose, given->poses, stride, index);
        const wk_vector position = wk_converted(pose->position, into.axes, into.unit);
        const wk_vector parts[3] = {position, wk_along(position, wk_converted(pose->forward, into.axes, 1), 1),
                                    wk_converted(pose->up, into.axes, 1)};
        for (int part = 0; part < 3; part++) {
            if (!(wk_length(parts[part]) <= WK_FARTHEST_VERTEX)) {
                return WK_REJECT(in->error, node, "the camera's place in %.200s is not a number (NaN), or too far away",
                                 asset->file);
            }
            keys[part * count + index].at = time_of_camera_pose(asset, index) + camera->import.time_offset;
            memcpy(keys[part * count + index].value, parts[part].v, sizeof parts[part].v);
        }
    }
    wk_value *const values[3] = {&camera->position, &camera->look_at, &camera->up};
    for (int part = 0; part < 3; part++) {
        if (!wk_given(&camera->item, (const char *[]){"position", "look_at", "up"}[part])) {
            give_keys(values[part], keys + (ptrdiff_t)part * count, count, camera->import.loop);
        }
    }
    return keep_lens(in, node, asset, keys, camera);
}

wick_status wk_load_camera(wk_reader *in, const wick_loader *loader, wk_camera_settings *camera)
{
    const wick_asset wanted = {.kind = WICK_CAMERA, .part = camera->import.object};
    return camera->import.file != NULL
               ? wk_load(in, loader, wk_child(camera->item.node, "file"), wanted, keep_camera, camera)
               : WICK_OK;
}
