/* The rules for particle systems and placed forces that span several keys. */
#include "scene/resolve.h"

static wick_status validate_force(const wick_scene *scene, const wk_force_settings *force, bool on_gas,
                                  wick_error *error)
{
    const wk_moment moment = wk_scene_moment(scene, 0);
    if (on_gas && (force->type == WK_ELECTROMAGNETIC || force->type == WK_EDDY)) {
        return WK_REJECT(error, wk_blamed(scene, &force->item, "type"),
                         "acts on particles only; the gas takes all but electromagnetic and eddy");
    }
    if (!on_gas && force->type == WK_DISTURBANCE) {
        return WK_REJECT(error, wk_blamed(scene, &force->item, "type"), "acts on the gas only; particles take random");
    }
    if (force->axis.present && force->axis.key_count == 0 && wk_length(wk_triple(&force->axis, &moment)) == 0) {
        return WK_REJECT(error, wk_blamed(scene, &force->item, "axis"), "has no length; [0, 0, 1] is upright");
    }
    if (force->grid != NULL && force->file == NULL) {
        return WK_REJECT(error, wk_blamed(scene, &force->item, "grid"), "needs a `file` to be read from");
    }
    return WICK_OK;
}

static wick_status validate_forces(const wick_scene *scene, const wk_list *forces, bool on_gas, wick_error *error)
{
    for (int index = 0; index < forces->count; index++) {
        WK_TRY(validate_force(scene, (const wk_force_settings *)forces->items + index, on_gas, error));
    }
    return WICK_OK;
}

static wick_status validate_keys(const wick_scene *scene, const wk_system *system, wick_error *error)
{
    const wk_item *item = &system->body.item;
    const bool child = system->parent.index >= 0;
    const bool has_parent = child || system->of_fire;
    const struct {
        const char *key;
        bool wrong;
        const char *why;
    } rules[] = {
        {"life_frames", wk_given(item, "life"), "cannot stand beside life; keep one of them"},
        {"attenuation", !system->life_frames.present, "needs life_frames to take from"},
        {"every", !system->count.present, "needs a count for each burst"},
        {"every", child, "cannot stand beside a parent system, whose particles set the times"},
        {"steady", has_parent, "cannot stand beside a parent; use rate or count"},
        {"steady", system->rate.present || system->rate_per_pixel.present || system->count.present,
         "cannot stand beside a rate or a count; give those a system of their own"},
        {"rate_per_pixel", has_parent, "cannot stand beside a parent; use rate"},
        {"rate", child && system->parent.at != WK_ALONG_TRAIL, "needs `at: trail`; a death or a hit bears a count"},
        {"attach_to", has_parent, "cannot stand beside a parent, from which the position is taken"},
        {"space", has_parent && system->space == WK_LOCAL_SPACE, "cannot be local beside a parent; try inherit: 1"},
        {"stop", system->stop < system->start, "lies before the start; make it later"},
        {"shape", system->body.shape.type == WK_PLANE, "a plane is for solids only; use a rectangle or a disc"},
        {"die_when", (system->deaths & WK_DIES_OUTSIDE) != 0 && system->bounds.item.node == NULL,
         "outside needs the system's bounds, as in {min: [-1, -1, 0], max: [1, 1, 2]}"},
        {"feeds_fire", system->feeds_fire.momentum.present && !(system->follow_fire.present && wk_given(item, "mass")),
         "its momentum needs the system to give follow_fire, and each particle's mass"},
        {"bounce", wk_given(&system->bounce.item, "run") && !system->bounce.stick, "its run needs stick: true"},
        {"draw", system->draw.shape.item.node != NULL && system->draw.shape.type == WK_PLANE,
         "a plane is for solids only; use a box"},
        {"parent", system->of_fire && !scene->has_fire, "the scene has no fire; give fire.sources"},
    };
    for (int index = 0; index < WK_COUNT(rules); index++) {
        if (rules[index].wrong && wk_given(item, rules[index].key)) {
            return WK_REJECT(error, wk_child(item->node, rules[index].key), "%s", rules[index].why);
        }
    }
    for (int axis = 0; axis < 3 && system->bounds.item.node != NULL; axis++) {
        if (system->bounds.max[axis] < system->bounds.min[axis]) {
            return WK_REJECT(error, wk_child(system->bounds.item.node, "max"), "its %c lies below that of min",
                             'x' + axis);
        }
    }
    return validate_forces(scene, &system->forces, false, error);
}

static wick_status count_system(const wick_scene *scene, wk_system *system, double *with_solids, wick_error *error)
{
    const wk_system *parent = system->parent.index >= 0 ? wk_system_at(scene, system->parent.index) : NULL;
    const double frame = wk_frame_time(scene, 1);
    double shortest = wk_least(&system->life, 0);
    system->longest_life = wk_greatest(&system->life, 0);
    if (system->life_frames.present) {
        shortest =
            fmax(frame * wk_least(&system->life_frames, 0) / wk_greatest(&system->attenuation, 0), WK_SHORTEST_LIFE);
        system->longest_life = frame * wk_greatest(&system->life_frames, 0) / wk_least(&system->attenuation, 0);
    }
    /* The dead are held to the end of their frame. */
    const double held = fmin(system->longest_life + frame, fmax(system->stop - system->start, 0));
    const double count = wk_greatest(&system->count, 0);
    const double rate = wk_greatest(&system->rate, 0);
    const char *key = count > rate * held ? "count" : "rate";
    if (parent == NULL) {
        /* Few emitters fill the picture, so the memory limit is what holds `rate_per_pixel`. */
        double per_pixel = wk_greatest(&system->rate_per_pixel, 0);
        double bursts = system->every.present ? count / wk_least(&system->every, 0) : 0;
        system->per_second = rate + per_pixel + bursts + system->steady / shortest;
        system->alive = (rate + per_pixel + bursts) * held + count + system->steady * (1 + frame / shortest);
        key = per_pixel > rate + bursts ? "rate_per_pixel" : key;
        key = system->steady > system->alive / 2 / (1 + frame / shortest) ? "steady" : key;
    } else {
        double batch = count + (system->parent.at == WK_ALONG_TRAIL ? rate * parent->longest_life : 0);
        double at_once = count + rate * fmin(parent->longest_life, held);
        system->per_second = parent->per_second * batch;
        system->alive = parent->alive * at_once + system->per_second * fmax(held - parent->longest_life, 0);
    }
    if (system->alive > WK_MOST_PARTICLES) {
        return WK_REJECT(error, wk_blamed(scene, &system->body.item, key),
                         "%skeeps up to %.3g particles alive, over the limit of %.0f; lower it or shorten their life",
                         parent != NULL ? "with its parents' births, " : "", system->alive, WK_MOST_PARTICLES);
    }
    *with_solids += wk_is_drawn_with_solids(&system->draw) ? system->alive : 0;
    if (*with_solids > WK_MOST_DEBRIS) {
        return WK_REJECT(
            error, wk_blamed(scene, &system->body.item, key),
            "makes up to %.3g meshes and scorch marks at once, over the limit of %d; lower it or shorten their life",
            *with_solids, WK_MOST_DEBRIS);
    }
    return WICK_OK;
}

wick_status wk_count_particles(wick_scene *scene, wick_error *error)
{
    double with_solids = 0;
    for (int rank = 0; rank < scene->particles.count; rank++) {
        WK_TRY(count_system(scene, (wk_system *)scene->particles.items + scene->order[rank], &with_solids, error));
    }
    return WICK_OK;
}

wick_status wk_validate_systems(const wick_scene *scene, wick_error *error)
{
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        WK_TRY(validate_keys(scene, system, error));
        if (system->warm_up / wk_frame_time(scene, 1) > WK_MOST_FRAMES) {
            return WK_REJECT(error, wk_blamed(scene, &system->body.item, "warm_up"),
                             "is longer than the limit of %d frames; shorten it", WK_MOST_FRAMES);
        }
    }
    return validate_forces(scene, &scene->fire.forces, true, error);
}
