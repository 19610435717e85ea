#include "particles/stages.h"

void wk_evaluate_particles(const wk_particles *particles, int system, wk_vector origin, wick_particle *out,
                           wk_style_data *style_data)
{
    const wk_system_state *system_state = &particles->system_states[system];
    const double now = particles->time_step.to;
    wk_attribute_args args = {
        .system = wk_system_at(particles->instance->scene, system),
        .storage = &system_state->storage,
        .time = now,
        .tail_ages = {(float)fmin(now - system_state->tail_times[0], 1e9),
                      (float)fmin(now - system_state->tail_times[1], 1e9)},
        .normal_follows_flow = wk_normal_follows_flow(wk_system_at(particles->instance->scene, system)),
        .particles = out,
        .style_data = style_data,
    };
    wk_to_floats(wk_minus(particles->instance->origin, origin), args.shift);
    wk_number_blocks(&system_state->storage);
    WK_RUN(particles->machine, evaluate_particles, &args, system_state->storage.block_count);
}

static void include_block(wk_block *block, float radius, wk_vector origin, wk_box *box)
{
    float low[3];
    float high[3];
    for (int axis = 0; axis < 3; axis++) {
        const float *values = wk_array(block, WK_POSITION + axis);
        low[axis] = high[axis] = values[0];
        for (int index = 1; index < block->count; index++) {
            low[axis] = minimum(low[axis], values[index]);
            high[axis] = maximum(high[axis], values[index]);
        }
    }
    const wk_vector half = wk_times((wk_vector){{1, 1, 1}}, (double)radius);
    wk_include(box, wk_along(origin, wk_from_floats(low), 1), half);
    wk_include(box, wk_along(origin, wk_from_floats(high), 1), half);
}

void wk_include_particles(const wk_particles *particles, wk_box *box)
{
    const wick_scene *scene = particles->instance->scene;
    for (int system = 0; system < scene->particles.count; system++) {
        const wk_particle_storage *storage = &particles->system_states[system].storage;
        const float radius = (float)wk_greatest(&wk_system_at(scene, system)->size, 0) / 2;
        wk_fetch_storage(particles->machine, storage);
        for (int which = 0; which < storage->block_count; which++) {
            include_block(wk_block_at(storage, which), radius, particles->instance->origin, box);
        }
    }
}
