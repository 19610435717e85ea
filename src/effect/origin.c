/* A floating origin. Floats count from a point near the effect's emitters, so they are as fine far out as at the
 * world's origin. */
#include "effect/effect.h"

#include "particles/birth/emit.h"

#define NEAR_VOXELS 1024

static void include_point(wk_box *box, wk_vector point)
{
    wk_include(box, point, (wk_vector){{0}});
}

wk_box wk_box_of_emitters(const wick_effect *effect, double from, double to)
{
    const wk_instance *instance = &effect->instance;
    const wick_scene *scene = instance->scene;
    wk_box box = wk_empty_box();
    for (int index = 0; index < scene->fire.sources.count; index++) {
        const wk_source *source = (const wk_source *)scene->fire.sources.items + index;
        if (source->start <= to && (from <= source->stop || source->only_solid)) {
            const wk_moment moment = wk_body_moment(&source->body, wk_clamp(from, source->start, source->stop));
            include_point(&box, wk_placed(instance, from, wk_body_frame(&source->body, &moment)).origin);
        }
    }
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        const wk_system_state *system_state = &effect->particles.system_states[index];
        const bool acts = system->start <= to && (from <= system->stop || system_state->storage.count > 0);
        if (acts && system->alive > 0 && system->parent.item.node == NULL) {
            include_point(&box, (system_state->fixed ? wk_placed(instance, from, system_state->pose.frame)
                                                     : wk_emitter_frame(instance, system, from, instance->seed))
                                    .origin);
        }
    }
    return box;
}

/* Tiles keep to one lattice wherever the origin is, and the solver knows a floor only at its own height of 0. */
static wk_vector suit_to_fire(const wk_fire *fire, wk_vector origin, double low, double high, double reach)
{
    const double tile = WK_SIDE * wk_flow_of(fire)->voxel_size;
    const bool stays_closed = high > -reach || wk_given(&fire->instance->scene->fire.item, "floor");
    origin.v[2] = fire->has_floor && stays_closed && low < 4 * reach ? 0 : origin.v[2];
    for (int axis = 0; axis < 3; axis++) {
        origin.v[axis] = wk_clamp(floor(origin.v[axis] / tile + 0.5), -WK_FARTHEST_TILE, WK_FARTHEST_TILE) * tile;
    }
    return origin;
}

bool wk_set_origin(wick_effect *effect, wk_vector origin)
{
    effect->instance.origin = origin;
    return wk_review_particles(&effect->particles);
}

wick_status wk_follow_emitters(wick_effect *effect, double from, double to, wick_error *error)
{
    const wk_box box = wk_box_of_emitters(effect, from, to);
    if (wk_is_empty(&box)) {
        return WICK_OK;
    }
    wk_fire *fire = effect->instance.scene->has_fire ? effect->fire : NULL;
    const wk_vector old = effect->instance.origin;
    const double near = fmin(effect->instance.scene->particles.count > 0 ? WK_NEAR_ORIGIN : HUGE_VAL,
                             fire != NULL ? NEAR_VOXELS * wk_leader_of(fire)->voxel_size : HUGE_VAL);
    const double reach = fmax(near, wk_largest(wk_minus(box.high, box.low)));
    wk_vector origin = wk_origin_near(wk_along(old, wk_middle(&box), 1), old, reach);
    if (fire != NULL) {
        origin = suit_to_fire(fire, origin, old.v[2] + box.low.v[2], old.v[2] + box.high.v[2], reach);
    }
    const wk_vector shift = wk_minus(old, origin);
    if (wk_dot(shift, shift) == 0 || !(wk_length(origin) <= WK_FARTHEST_ORIGIN)) {
        return WICK_OK;
    }
    const wk_frame unmoved = wk_world_frame();
    wk_frame moved = unmoved;
    moved.origin = shift;
    for (int system = 0; system < effect->instance.scene->particles.count; system++) {
        wk_carry_system(&effect->particles, system, &unmoved, &moved);
    }
    if (!wk_set_origin(effect, origin)) {
        return WK_NO_MEMORY(error);
    }
    return fire != NULL ? wk_shift_fire(fire, shift, error) : WICK_OK;
}
