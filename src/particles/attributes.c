#include "particles/stages.h"

#include "compute/one_lane.h"
#include "particles/tails.h"

static wk_attribute_args attribute_args(const wk_particles *particles, int system)
{
    const wk_system_state *system_state = &particles->system_states[system];
    const double now = particles->time_step.to;
    return (wk_attribute_args){
        .system = wk_system_at(particles->instance->scene, system),
        .storage = &system_state->storage,
        .time = now,
        .tail_ages = {(float)fmin(now - system_state->tail_times[0], 1e9),
                      (float)fmin(now - system_state->tail_times[1], 1e9)},
        .normal_follows_flow = wk_normal_follows_flow(wk_system_at(particles->instance->scene, system)),
    };
}

void wk_evaluate_particles(const wk_particles *particles, int system, wk_vector origin, wick_particle *out,
                           wk_style_data *style_data)
{
    wk_attribute_args args = attribute_args(particles, system);
    args.particles = out;
    args.style_data = style_data;
    wk_to_floats(wk_minus(particles->instance->origin, origin), args.shift);
    wk_number_blocks(args.storage);
    WK_RUN(particles->machine, evaluate_particles, &args, args.storage->block_count);
}

static void include_block(const wk_attribute_args *args, wk_block *block, wk_box *box)
{
    for (int axis = 0; axis < 3; axis++) {
        const float *values = wk_array(block, WK_POSITION + axis);
        float low = values[0];
        float high = values[0];
        for (int index = 1; index < block->count; index++) {
            low = minimum(low, values[index]);
            high = maximum(high, values[index]);
        }
        box->low.v[axis] = fmin(box->low.v[axis], (double)low);
        box->high.v[axis] = fmax(box->high.v[axis], (double)high);
    }
    for (int index = 0; index < block->count && args->storage->channels.older != 0; index++) {
        const float age = life_interval_at(args->storage, block, index, args->time).age;
        const real3 tail = tail_of(args, block, index, present_state(args->storage, block, index), age,
                                   at_most(age, (float)args->system->draw.length));
        wk_include_ball(box, (float[3]){tail.x, tail.y, tail.z}, 0);
    }
}

/* From a particle to the farthest corner of what is drawn. A spline of sizes may overshoot its keys. */
static double reach_of(const wk_system *system)
{
    wk_value size = system->size;
    size.keys = size.lines;
    size.key_count = size.line_count;
    const double aspect = system->draw.style == WK_MESH_STYLE ? sqrt(2) : fmax(system->draw.aspect, 1);
    return wk_greatest(&size, 0) / 2 * sqrt(1 + aspect * aspect);
}

void wk_include_particles(const wk_particles *particles, wk_box *box)
{
    for (int system = 0; system < particles->instance->scene->particles.count; system++) {
        const wk_attribute_args args = attribute_args(particles, system);
        wk_box own = wk_empty_box();
        wk_fetch_storage(particles->machine, args.storage);
        for (int which = 0; which < args.storage->block_count; which++) {
            include_block(&args, wk_block_at(args.storage, which), &own);
        }
        const wk_vector half = wk_times((wk_vector){{1, 1, 1}}, reach_of(args.system));
        if (!wk_is_empty(&own)) {
            wk_include(box, wk_along(particles->instance->origin, own.low, 1), half);
            wk_include(box, wk_along(particles->instance->origin, own.high, 1), half);
        }
    }
}
