/* When to pose an animation. Each key is a pose, each step is two, and curved motion gets more in between. */
#include "base/maths.h"
#include "io/mesh/rig.h"

#include <stdlib.h>
#include <string.h>

/* Poses a second. At a multiple of the usual rate, every frame of a film at 24, 30 or 60 a second is a pose. */
#define FEWEST_RATE 24
#define USUAL_RATE 120
#define FINEST_RATE 960
#define USUAL_POSED_VERTICES 4e6 /* a mesh that would have more gets less than the usual rate */
#define CHEAP_POSED_VERTICES 2.5e5

/* Seconds. Keys nearer than this are one, since rounding would swamp the velocity between them. */
#define NEAREST_KEYS 1e-4

typedef struct breakpoint {
    double time;
    bool step;
} breakpoint;

/* One pass over the curves: it counts their keys, and lists them if it has room. */
typedef struct key_list {
    size_t count;
    breakpoint *keys;
    bool curved;
} key_list;

static void gather_curve_keys(const wk_curve *curve, bool is_translation, key_list *all)
{
    const bool steps = curve->interpolation == WK_STEP_KEYS;
    all->curved |= curve->interpolation == WK_SPLINE_KEYS && curve->count > 1;
    for (ptrdiff_t key = 0; key < curve->count && curve->count > 1; key++, all->count++) {
        const float *value = curve->values + key * curve->stride;
        const bool changes = key > 0 && memcmp(value, value - curve->stride, (size_t)curve->width * sizeof *value) != 0;
        all->curved |= changes && !steps && !is_translation;
        if (all->keys != NULL) {
            const double time = steps ? wk_time_of_step(curve->times[key]) : curve->times[key];
            all->keys[all->count] = (breakpoint){fmax(time, 0), steps && changes};
        }
    }
}

static key_list gather_keys(const wk_rig *rig, key_list all)
{
    for (const wk_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++) {
        for (int path = 0; path < WK_PATHS && joint->needed && joint->animated; path++) {
            gather_curve_keys(&joint->paths[path], path == WK_TRANSLATION, &all);
        }
        for (int which = 0; which < WK_LENS_CURVES && joint->needed; which++) {
            gather_curve_keys(&joint->camera.curves[which], false, &all);
        }
        for (int index = 0; index < joint->weight_count && joint->chosen; index++) {
            gather_curve_keys(&joint->weights[index], false, &all);
        }
    }
    return all;
}

static int earlier(const void *a, const void *b)
{
    const double gap = ((const breakpoint *)a)->time - ((const breakpoint *)b)->time;
    return (gap > 0) - (gap < 0);
}

/* Leaves out the keys that lie within `nearest` of the last one kept, though never a step or the end. */
static void decimate_keys(key_list *all, double nearest)
{
    size_t kept = 0;
    for (size_t index = 1; index < all->count; index++) {
        const breakpoint key = all->keys[index];
        const double gap = key.time - all->keys[kept].time;
        if (gap < NEAREST_KEYS) {
            all->keys[kept].step |= key.step;
        } else if (gap >= nearest || key.step || index == all->count - 1) {
            all->keys[++kept] = key;
        }
    }
    all->count = kept + 1;
}

static double rate_for(double size, double seconds)
{
    const double multiple = floor(CHEAP_POSED_VERTICES / (size * seconds * USUAL_RATE));
    return multiple > 1 ? fmin(multiple * USUAL_RATE, FINEST_RATE)
                        : wk_clamp(USUAL_POSED_VERTICES / (size * seconds), FEWEST_RATE, USUAL_RATE);
}

/* Returns how many there are, and writes them if `out` is not NULL. Nothing moves before `start`. */
static double list_poses(const key_list *all, double start, double rate, wk_pose_time *out)
{
    double count = 0;
    for (const breakpoint *key = all->keys; key < all->keys + all->count; key++) {
        const breakpoint *last = key > all->keys ? key - 1 : key;
        const double gap = key->time - last->time;
        const double pieces = key->time > start ? fmax(round(gap * rate), 1) : 1;
        for (int piece = 1; out != NULL && piece <= pieces; piece++) {
            const double time = piece < pieces ? last->time + gap * piece / pieces : key->time;
            *out++ = (wk_pose_time){time, fmax(last->time + NEAREST_KEYS, piece < pieces || !key->step ? time : 0)};
        }
        const bool twice = key->step && key > all->keys;
        if (twice && out != NULL) {
            *out++ = (wk_pose_time){key->time, key->time + NEAREST_KEYS};
        }
        count += pieces + (twice ? 1 : 0);
    }
    return count;
}

wick_status wk_plan_poses(wk_mesh_file *file, const wk_rig *rig, double size, double most, bool even, wk_timeline *out)
{
    key_list all = gather_keys(rig, (key_list){.count = 1});
    WK_ALLOCATE(file, all.keys, all.count);
    all = gather_keys(rig, (key_list){.count = 1, .keys = all.keys});
    qsort(all.keys, all.count, sizeof *all.keys, earlier);
    const double start = all.count > 1 && !even ? all.keys[1].time : 0;
    const double end = all.keys[all.count - 1].time;
    const double rate = rate_for(size, end - start);
    all.keys[0].time = rig->starts_at_zero ? 0 : start;
    if (even && all.count > 1) {
        all = (key_list){2, all.keys, true};
        all.keys[1] = (breakpoint){.time = end};
    }
    const double between = all.curved ? rate : 0;
    decimate_keys(&all, 0);
    if (size * list_poses(&all, start, between, NULL) > most) {
        decimate_keys(&all, 0.999 / rate);
    }
    const double count = list_poses(&all, start, between, NULL);
    if (size * count > most) {
        return WK_CANNOT_READ(file, "%.0f vertices in %.0f poses are over the limit of %.0f in all; %s", size, count,
                              most, "shorten or simplify it");
    }
    out->count = (int)count;
    WK_ALLOCATE(file, out->poses, out->count);
    list_poses(&all, start, between, out->poses);
    return WICK_OK;
}
