/* The stages that only a directed fire has. Each launches nothing for a scene that does without it. */
#include "fluid/stages.h"

bool wk_is_masked(const wk_fire *fire, int kind)
{
    return fire->instance->scene->fire.masks.of[kind].body.item.node != NULL;
}

static void run_masked(wk_fire *fire, wk_kernel kernel, int kind, const wk_value *value, double most)
{
    if (wk_is_masked(fire, kind)) {
        const wk_moment moment = wk_scene_moment(fire->instance->scene, fire->step.time + (double)fire->step.dt / 2);
        const wk_gas_force force = {
            .placed.mask = wk_place_mask(fire->instance, &fire->instance->scene->fire.masks.of[kind], moment.time),
            .strength = (float)fmin(wk_number(value, &moment), most)};
        wk_launch(fire->machine, kernel, (&(wk_directed_args){&fire->step, &force, kind}), fire->step.grid->count);
    }
}

void wk_apply_directed_forces(wk_fire *flow)
{
    const wk_fire_settings *settings = &flow->instance->scene->fire;
    const wk_step *step = &flow->step;
    run_masked(flow, WK_KERNEL_apply_directed_force, WK_MASKED_VORTICITY, &settings->vorticity,
               WK_MOST_CONFINEMENT / (double)step->dt);
    run_masked(flow, WK_KERNEL_apply_directed_force, WK_MASKED_TURBULENCE, &settings->turbulence, HUGE_VAL);
    run_masked(flow, WK_KERNEL_apply_directed_force, WK_MASKED_BUOYANCY, &settings->buoyancy, HUGE_VAL);
    for (int index = 0; index < flow->directed_forces; index++) {
        const wk_directed_args args = {step, step->forces + step->force_count + index, WK_MASKED_KINDS};
        WK_RUN(flow->machine, apply_directed_force, &args, step->grid->count);
    }
}

void wk_fade_under_masks(wk_fire *fire)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    run_masked(fire, WK_KERNEL_fade_under_mask, WK_MASKED_COOLING, &settings->cooling, HUGE_VAL);
    run_masked(fire, WK_KERNEL_fade_under_mask, WK_MASKED_DISSIPATION, &settings->dissipation, HUGE_VAL);
    run_masked(fire, WK_KERNEL_fade_under_mask, WK_MASKED_SOOT_DECAY, &settings->soot_decay, HUGE_VAL);
}

void wk_boil_water(wk_fire *fire)
{
    const wk_step *step = &fire->step;
    if (fire->instance->scene->has_water && step->feed_count > 0) {
        WK_RUN(fire->machine, clear_channels, (&(wk_clear_args){step->grid, WK_WATER, 1}), step->grid->count);
        WK_RUN_IN_TURN(fire->machine, deposit_water, step, step->feed_count);
        WK_RUN(fire->machine, boil_water, step, step->grid->count);
    }
}

void wk_blow_gas(wk_fire *fire)
{
    const wk_step *step = &fire->step;
    bool swells = false;
    bool inherits = false;
    for (int index = 0; index < step->emitter_count; index++) {
        swells |= wk_swells(&step->emitters[index]);
        inherits |= step->emitters[index].inherit != 0 && step->level != WK_FINE_LEVEL;
    }
    WK_RUN(fire->machine, blow_gas, step, swells ? step->grid->count : 0);
    WK_RUN(fire->machine, carry_gas, step, inherits ? step->grid->count : 0);
}

void wk_push_gas(wk_fire *flow)
{
    const wk_step *step = &flow->step;
    if (flow->instance->scene->pushed && step->feed_count > 0) {
        WK_RUN(flow->machine, clear_channels, (&(wk_clear_args){step->grid, WK_IMPULSE, 4}), step->grid->count);
        WK_RUN_IN_TURN(flow->machine, deposit_impulses, step, step->feed_count);
        WK_RUN(flow->machine, push_gas, step, step->grid->count);
    }
}
