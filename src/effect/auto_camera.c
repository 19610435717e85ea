/* Finds what an automatic camera must show. */
#include "effect/effect.h"
#include "geometry/affine.h"
#include "light/blackbody.h"

#define VOXELS_ACROSS_SOURCE 24
#define DRAFT_PARTICLES 20000 /* in each system */

#define VISIBLE_ALPHA 0.02f

/* Gas is in the picture if a layer of it, half as thick as the source is wide, would be this opaque or this bright. */
#define VISIBLE_DEPTH 0.3
#define VISIBLE_LIGHT 0.1
#define HEADROOM 0.12       /* over a real flame, whose tallest puff the draft may not have */
#define VISIBLE_FLAME 0.003 /* of a voxel's oxygen, burnt in the slowest time of mixing */

#define GLOW_STEP_K 50
#define GLOW_STEPS 128

typedef struct visibility {
    double per_soot, per_tint, gas_glow, absorbed;
    double glow[GLOW_STEPS];
} visibility;

static void include_sources(const wk_instance *instance, double time, wk_box *box)
{
    const wick_scene *scene = instance->scene;
    for (int index = 0; index < scene->fire.sources.count; index++) {
        const wk_source *source = (const wk_source *)scene->fire.sources.items + index;
        wk_moment moment = wk_body_moment(&source->body, wk_clamp(time, source->start, source->stop));
        wk_shape shape = wk_pose(&source->body, &moment, instance->origin);
        wk_thicken(&shape, scene->fire.voxel_size);
        const wk_box source_box = wk_box_of(&shape);
        wk_include_box(box, (wk_box){wk_along(source_box.low, instance->origin, 1),
                                     wk_along(source_box.high, instance->origin, 1)});
    }
}

/* Scaled so that 1 can be seen. */
static visibility visibility_at(const wick_scene *scene, double time)
{
    const wk_look *look = &scene->fire.look;
    const wk_moment moment = wk_scene_moment(scene, time);
    const double layer = scene->source_size / 2;
    const double light = layer * wk_power(2, wk_number(&scene->render.exposure, &moment)) / VISIBLE_LIGHT;
    const double density = wk_number(&look->smoke_density, &moment);
    visibility seen = {.per_soot = density * layer / VISIBLE_DEPTH,
                       .per_tint = light,
                       .gas_glow = wk_number(&look->gas_glow, &moment),
                       .absorbed = density * wk_emissivity(look, &moment)};
    for (int step = 0; step < GLOW_STEPS; step++) {
        double kelvin = scene->fire.air_temperature + step * GLOW_STEP_K;
        seen.glow[step] =
            light * wk_largest(wk_color_of(look, kelvin)) *
            wk_glow_strength(wk_number(&look->brightness, &moment), wk_number(&look->contrast, &moment), kelvin);
    }
    return seen;
}

static double light_of(const visibility *seen, const wk_fire *fire, const wk_tile *tile, int voxel)
{
    double soot = (double)wk_channel(tile, WK_SOOT)[voxel];
    int step = (int)wk_clamp((double)wk_channel(tile, WK_HEAT)[voxel] / GLOW_STEP_K + 0.5, 0, GLOW_STEPS - 1);
    double light = step > 0 ? seen->glow[step] * (seen->gas_glow + seen->absorbed * soot) : 0;
    for (int channel = 0; channel < 3 && fire->step.layout.tint != 0; channel++) {
        light += seen->per_tint * (double)wk_channel(tile, fire->step.layout.tint + channel)[voxel];
    }
    return light;
}

/* A real fire's smoke has no end, so there only the flame counts. */
static bool is_visible(const visibility *seen, const wk_fire *fire, const wk_tile *tile, int voxel)
{
    if (fire->step.layout.is_real && fire->step.layout.fuels > 0) {
        return (double)wk_channel(tile, WK_FLAME)[voxel] > VISIBLE_FLAME * (double)fire->step.falling_rate;
    }
    return light_of(seen, fire, tile, voxel) > 1 || (double)wk_channel(tile, WK_SOOT)[voxel] * seen->per_soot > 1;
}

static void include_fire(const wk_fire *fire, double time, wk_box *box)
{
    const visibility seen = visibility_at(fire->instance->scene, time);
    const double size = fire->voxel_size;
    for (int index = 0; index < fire->grid.count; index++) {
        const wk_tile *tile = wk_tile_in_order(&fire->grid, index);
        for (int voxel = 0; voxel < WK_VOXELS && wk_tile_info_of(tile)->occupied; voxel++) {
            if (is_visible(&seen, fire, tile, voxel)) {
                wk_vector centre;
                for (int axis = 0; axis < 3; axis++) {
                    centre.v[axis] = (tile->at[axis] * WK_SIDE + wk_coordinate(voxel, axis) + 0.5) * size;
                }
                wk_include(box, wk_along(centre, fire->instance->origin, 1), (wk_vector){{size, size, size}});
            }
        }
    }
}

/* Without those born in the fire, which drift far and would dwarf it. */
static wick_status include_particles(wick_effect *draft, wk_box *box, wick_error *error)
{
    const wick_particles *all = NULL;
    WK_TRY(wick_effect_particles(draft, &all, error));
    for (int index = 0; index < all->system_count; index++) {
        const wick_system *system = &all->systems[index];
        if (wk_system_at(draft->instance.scene, index)->of_fire) {
            continue;
        }
        for (const wick_particle *particle = system->particles; particle < system->particles + system->count;
             particle++) {
            if (particle->color[3] > VISIBLE_ALPHA) {
                wk_include_ball(box, particle->position, particle->size / 2);
            }
        }
    }
    return WICK_OK;
}

static wick_status watch(wick_effect *draft, wk_box *subject, wk_box *volumes, wick_error *error)
{
    const wick_scene *scene = draft->instance.scene;
    draft->draft = true;
    wk_thin_particles(&draft->particles, DRAFT_PARTICLES);
    for (int frame = 1; frame <= scene->facts.frames; frame++) {
        WK_TRY(wick_effect_advance(draft, error));
        WK_TRY(include_particles(draft, subject, error));
        wk_include_volumes(scene, draft->time, volumes);
        if (scene->has_fire) {
            include_sources(&draft->instance, draft->time, subject);
            include_fire(draft->fire, draft->time, subject);
        }
    }
    return WICK_OK;
}

wick_status wk_need_subject(wick_effect *effect, wick_error *error)
{
    const wick_scene *scene = effect->instance.scene;
    const wk_machine *machine = &effect->machine;
    if (effect->has_subject || !wk_camera_needs_subject(scene)) {
        effect->has_subject = true;
        return WICK_OK;
    }
    const wick_effect_options options = {.pool = machine->pool,
                                         .allocator = machine->budget.allocator,
                                         .max_memory = machine->budget.limit,
                                         .keep_going = machine->keep_going,
                                         .context = machine->context};
    wick_effect *draft = NULL;
    wk_note_host_work(&effect->machine, WICK_FINDING_THE_CAMERA);
    const bool is_real = scene->fire.combustion == WK_REAL_FUELS;
    const double least = scene->fire.voxel_size * (is_real ? wk_max(scene->fire.velocity_voxel_scale, 2) : 1);
    WK_TRY(wk_make_effect(scene, &options, fmax(least, scene->source_size / VOXELS_ACROSS_SOURCE), &draft, error));
    draft->instance.seed = effect->instance.seed;
    effect->subject = effect->volumes = wk_empty_box();
    const wk_box emitters = wk_box_of_emitters(draft, scene->earliest, HUGE_VAL);
    effect->root = wk_is_empty(&emitters) ? (wk_vector){{0}} : wk_middle(&emitters);
    const wick_status status = wk_particles_start(&draft->particles)
                                   ? watch(draft, &effect->subject, &effect->volumes, error)
                                   : WK_NO_MEMORY(error);
    wick_effect_destroy(draft);
    if (is_real && !wk_is_empty(&effect->subject)) {
        effect->subject.high.v[2] += HEADROOM * (effect->subject.high.v[2] - effect->subject.low.v[2]);
    }
    effect->has_subject = status == WICK_OK;
    return status;
}

/* A pose turns jets with it but not what rises or falls, so both ways are kept in view. Volumes have no pose. */
wk_box wk_subject_at(const wick_effect *effect, double time)
{
    wk_instance instance = effect->instance;
    instance.to = instance.sweeping && time <= effect->time ? instance.from : instance.to;
    instance.sweeping = false;
    const wk_frame place = wk_world_placement(&instance, time);
    wk_box box = effect->volumes;
    for (int index = 0; index < 8 && !wk_is_empty(&effect->subject); index++) {
        const wk_vector corner = wk_corner_of(&effect->subject, index);
        const wk_vector posed = wk_point_in(&place, corner);
        const wk_vector upright = wk_along(wk_point_in(&place, effect->root), wk_minus(corner, effect->root), 1);
        wk_include(&box, posed, (wk_vector){{0}});
        wk_include(&box, upright, (wk_vector){{0}});
    }
    if (!(wk_largest(wk_minus(box.high, box.low)) > 1e-6)) {
        wk_include(&box, wk_is_empty(&box) ? wk_along(place.origin, (wk_vector){{0, 0, 1}}, 1) : box.low,
                   (wk_vector){{1, 1, 1}});
    }
    return box;
}

wick_status wk_need_camera(wick_effect *effect, double time, wick_error *error)
{
    if (effect->has_view) {
        effect->camera = wk_camera_of_view(&effect->view, effect->instance.origin);
        return WICK_OK;
    }
    WK_TRY(wk_need_subject(effect, error));
    const wk_box subject = wk_subject_at(effect, time);
    effect->camera = wk_aim_camera(effect->instance.scene, time, &subject, effect->instance.origin);
    return WICK_OK;
}
