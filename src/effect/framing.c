#include "effect/framing.h"

#include "fire/fire.h"
#include "render/colors.h"

#define VOXELS_ACROSS_SOURCE 24

/* Gas is in the picture if a layer of it, half as thick as the source is wide, would be this opaque or this bright. */
#define VISIBLE_DEPTH 0.3
#define VISIBLE_LIGHT 0.1

#define GLOW_STEP_K 50
#define GLOW_STEPS 128

typedef struct visibility {
    double per_soot, per_tint, gas_glow, absorbed;
    double glow[GLOW_STEPS];
} visibility;

static void include(wk_box *box, wk_vector centre, wk_vector half)
{
    for (int axis = 0; axis < 3; axis++) {
        box->low.v[axis] = fmin(box->low.v[axis], centre.v[axis] - half.v[axis]);
        box->high.v[axis] = fmax(box->high.v[axis], centre.v[axis] + half.v[axis]);
    }
}

static void include_sources(const wick_scene *scene, double time, wk_box *box)
{
    for (int index = 0; index < scene->fire.sources.count; index++) {
        const wk_source *source = (const wk_source *)scene->fire.sources.items + index;
        wk_moment moment = wk_source_moment(scene, source, wk_clamp(time, source->start, source->stop));
        wk_shape shape = wk_pose(scene, &source->body, &moment);
        wk_thicken(&shape, scene->fire.voxel_size);
        include(box, (wk_vector){{(double)shape.centre[0], (double)shape.centre[1], (double)shape.centre[2]}},
                wk_half_box(&shape));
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
                       .absorbed = density * (1 - wk_triple(&look->smoke_color, &moment).v[0])};
    for (int step = 0; step < GLOW_STEPS; step++) {
        double kelvin = scene->fire.air_temperature + step * GLOW_STEP_K;
        seen.glow[step] =
            light * wk_largest(wk_color_of(look, kelvin)) *
            wk_glow_strength(wk_number(&look->brightness, &moment), wk_number(&look->contrast, &moment), kelvin);
    }
    return seen;
}

static bool can_be_seen(const visibility *seen, const wk_fire *fire, const wk_tile *tile, int voxel)
{
    double soot = (double)wk_channel(tile, WK_SOOT)[voxel];
    int step = (int)wk_clamp((double)wk_channel(tile, WK_HEAT)[voxel] / GLOW_STEP_K + 0.5, 0, GLOW_STEPS - 1);
    double light = step > 0 ? seen->glow[step] * (seen->gas_glow + seen->absorbed * soot) : 0;
    for (int channel = 0; channel < 3 && fire->step.layout.tint != 0; channel++) {
        light += seen->per_tint * (double)wk_channel(tile, fire->step.layout.tint + channel)[voxel];
    }
    return light > 1 || soot * seen->per_soot > 1;
}

static void include_fire(const wk_fire *fire, double time, wk_box *box)
{
    const visibility seen = visibility_at(fire->scene, time);
    const double size = fire->voxel_size;
    for (int index = 0; index < fire->grid.count; index++) {
        const wk_tile *tile = wk_tile_in_order(&fire->grid, index);
        for (int voxel = 0; voxel < WK_VOXELS && wk_gas_notes_of(tile)->occupied; voxel++) {
            if (can_be_seen(&seen, fire, tile, voxel)) {
                wk_vector centre;
                for (int axis = 0; axis < 3; axis++) {
                    centre.v[axis] = (tile->at[axis] * WK_SIDE + wk_coordinate(voxel, axis) + 0.5) * size;
                }
                include(box, centre, (wk_vector){{size, size, size}});
            }
        }
    }
}

wick_status wk_find_subject(const wick_scene *scene, wk_machine *machine, wk_box *subject, wick_error *error)
{
    if (scene->fire.sources.count == 0) {
        *subject = (wk_box){{{-1, -1, 0}}, {{1, 1, 2}}};
        return WICK_OK;
    }
    *subject = (wk_box){{{HUGE_VAL, HUGE_VAL, HUGE_VAL}}, {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}}};
    wk_fire fire;
    wick_status status = wk_fire_start(
        &fire, scene, fmax(scene->fire.voxel_size, scene->source_size / VOXELS_ACROSS_SOURCE), machine, error);
    for (int frame = 1; frame <= scene->facts.frames && status == WICK_OK; frame++) {
        status = wk_fire_advance(&fire, frame, error);
        include_sources(scene, wk_frame_time(scene, frame), subject);
        include_fire(&fire, wk_frame_time(scene, frame), subject);
    }
    wk_fire_free(&fire);
    return status;
}
