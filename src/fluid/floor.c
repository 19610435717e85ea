/* The floor is a default that suits a fire on the ground. A fire that is put lower must not be lost under it. */
#include "fluid/stages.h"

/* One that only touches the floor from below counts, and a flat one that lies on it does not. */
static bool is_under_floor(const wk_fire *fire, const wk_body *body, const wk_moment *moment)
{
    const wk_frame place = wk_placed(fire->instance, moment->time, wk_body_frame(body, moment));
    const wk_shape shape = wk_shape_in(&place, body, moment);
    const wk_box box = wk_box_of(&shape);
    const double level = -fire->instance->origin.v[2];
    return box.high.v[2] < level + fire->voxel_size / 2 && box.low.v[2] < level - fire->voxel_size / 2;
}

static bool any_under_floor(const wk_fire *fire, double time, double dt)
{
    const wick_scene *scene = fire->instance->scene;
    bool under = false;
    for (int index = 0; index < scene->fire.sources.count; index++) {
        const wk_source *source = (const wk_source *)scene->fire.sources.items + index;
        const wk_moment moment = wk_body_moment(&source->body, wk_clamp(time + dt, source->start, source->stop));
        under = under || (wk_source_acts(fire, source, time, dt) && is_under_floor(fire, &source->body, &moment));
    }
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        const wk_moment moment = wk_body_moment(&system->body, wk_clamp(time + dt, system->start, system->stop));
        const bool feeds = system->early && system->parent.item.node == NULL && system->start <= time + dt;
        under = under || (feeds && is_under_floor(fire, &system->body, &moment));
    }
    return under;
}

void wk_open_floor(wk_fire *fire, double time, double dt)
{
    if (fire->has_floor && !wk_given(&fire->instance->scene->fire.item, "floor")) {
        fire->has_floor = !any_under_floor(fire, time, dt);
        fire->step.floor = wk_floor_is_near(fire);
    }
}
