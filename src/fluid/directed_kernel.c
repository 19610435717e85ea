/* Forces, cooling and fading under masks, and the forces that most fires do without. Each has a launch of its own. */
#include "compute/random.h"
#include "fluid/forces.h"
#include "geometry/forces/curve.h"
#include "geometry/forces/mask.h"
#include "grid/parents.h"

WK_INLINE real speed_at(const wk_step *step, const wk_tile *tile, int i)
{
    if (step->level != WK_FINE_LEVEL) {
        return length3(plus3(load3(tile, WK_VELOCITY, i), splat3(step->wind)));
    }
    const wk_parent_tile parent = wk_parent_of(step->other, step->refinement, tile);
    float parts[3][WK_LANES];
    WK_EACH_LANE (lane) {
        EACH_AXIS (axis) {
            parts[axis][lane] = wk_channel(parent.tile, WK_VELOCITY + axis)[wk_parent_voxel(&parent, i + lane)];
        }
    }
    return length3(plus3(make3(load(parts[0]), load(parts[1]), load(parts[2])), splat3(step->wind)));
}

WK_INLINE real weight_at(const wk_directed_args *args, const wk_tile *tile, int i)
{
    const wk_placed_mask *mask = &args->force->placed.mask;
    if (!mask->present) {
        return splat(1.0f);
    }
    return mask_weight(mask, voxel_centres(tile, i, args->step->voxel_size), load(wk_channel(tile, WK_HEAT) + i),
                       load(wk_channel(tile, WK_SOOT) + i),
                       has_ramp(mask, WK_OVER_SPEED) ? speed_at(args->step, tile, i) : splat(0.0f));
}

/* From 0 where the soot is even, to 1 where it ends within a voxel. */
WK_INLINE real edge_share(const wk_step *step, const wk_tile *tile, int i)
{
    const neighborhood soot = around_in_fire(step, tile, WK_SOOT);
    real most = load(soot.own + i);
    real least = most;
    UNROLLED
    for (int face = 0; face < 6; face++) {
        most = maximum(most, beside(&soot, i, face / 2, face % 2 * 2 - 1));
        least = minimum(least, beside(&soot, i, face / 2, face % 2 * 2 - 1));
    }
    return (most - least) / (most + (step->cutoff / step->per_soot + 1e-12f));
}

/* The same all through a block. The blocks lie anew in each pulse. */
WK_INLINE real3 disturbance_at(const wk_gas_force *force, real3 point)
{
    const word pulse = (word)splat_integer((int)force->pulse);
    const real3 at = along3(in_unit_ball(pulse, 0), point, splat(force->per_block));
    return any_direction(mixed(mixed(mixed(pulse + (word)floored(at.x)) + (word)floored(at.y)) + (word)floored(at.z)),
                         0);
}

/* What it would add to the velocity in the step, with no mask. */
WK_INLINE real3 change_at(const wk_directed_args *args, const wk_tile *tile, int i)
{
    const wk_step *step = args->step;
    const wk_gas_force *force = args->force;
    const real3 point = voxel_centres(tile, i, step->voxel_size);
    const real3 velocity = load3(tile, WK_VELOCITY, i);
    const float kick = force->strength * step->dt;
    if (args->kind == WK_MASKED_TURBULENCE) {
        return turbulence_at(step, tile, i, kick);
    }
    if (args->kind == WK_MASKED_VORTICITY) {
        const neighborhood spins = around_in_fire(step, tile, SPIN_LENGTH);
        return confinement_at(tile, &spins, i, kick);
    }
    if (args->kind == WK_MASKED_BUOYANCY) {
        return make3(
            splat(0.0f), splat(0.0f),
            buoyant_acceleration(load(wk_channel(tile, WK_HEAT) + i), step->air_k, step->lifted_lightness, kick));
    }
    if (force->placed.force.type == WK_DRAG) {
        return times3(velocity, splat(-force->share));
    }
    if (force->placed.force.type == WK_DISTURBANCE) {
        return times3(disturbance_at(force, point), kick * edge_share(step, tile, i));
    }
    if (force->placed.force.type == WK_CURVE_FORCE) {
        const guidance led = curve_guidance(&force->placed, point);
        return times3(minus3(minus3(led.velocity, splat3(step->wind)), velocity), force->share * led.weight);
    }
    return minus3(forced_velocity(step, force, point, velocity), velocity);
}

/* The air about the gas must go along a curve too, or it would hold the gas back. */
WK_KERNEL(apply_directed_force, wk_directed_args, args)
{
    const wk_tile *tile = wk_tile_in_order(args->step->grid, item);
    const bool moves_air = args->kind == WK_MASKED_KINDS && args->force->placed.force.type == WK_CURVE_FORCE;
    EACH_VECTOR_IN (i, 0, moves_air || wk_tile_info_of(tile)->occupied ? WK_VOXELS : 0) {
        const integer present =
            (moves_air ? EVERY_LANE : has_gas(tile, i)) & (load(wk_channel(tile, WK_CELL) + i) == WK_CELL_GAS);
        const real weight = any_lane(present) ? only_if(present, weight_at(args, tile, i)) : splat(0.0f);
        if (any_lane(weight > 0.0f)) {
            const real3 change = change_at(args, tile, i);
            const real3 velocity = load3(tile, WK_VELOCITY, i);
            store3(tile, WK_VELOCITY, i, choose3(weight > 0.0f, along3(velocity, change, weight), velocity));
        }
    }
}

WK_KERNEL(fade_under_mask, wk_directed_args, args)
{
    const wk_step *step = args->step;
    const wk_tile *tile = wk_tile_in_order(step->grid, item);
    EACH_VECTOR_IN (i, 0, wk_tile_info_of(tile)->occupied ? WK_VOXELS : 0) {
        const real weight = any_lane(has_gas(tile, i)) ? weight_at(args, tile, i) : splat(0.0f);
        const real kept = exponential(-args->force->strength * step->dt * weight);
        GLOBAL float *heat = wk_channel(tile, WK_HEAT) + i;
        if (args->kind == WK_MASKED_COOLING) {
            store(heat,
                  blend(load(heat), cooled_excess(load(heat), step->range_k, args->force->strength, step->dt), weight));
        } else if (args->kind == WK_MASKED_DISSIPATION) {
            for (int channel = WK_HEAT; channel < WK_FUEL + step->layout.fuels; channel++) {
                scale_by(wk_channel(tile, channel) + i, kept);
            }
        } else {
            scale_by(wk_channel(tile, WK_SOOT) + i, kept);
            for (int channel = WK_FUEL + step->layout.fuels; channel < step->layout.carried_end; channel++) {
                scale_by(wk_channel(tile, channel) + i, kept);
            }
        }
    }
}
