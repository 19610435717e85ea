/* Works out all that follows from a particle's id and age. */
#include "particles/args.h"
#include "particles/tails.h"

static real3 normal_of(const wk_attribute_args *args, wk_block *block, int i, real3 velocity)
{
    const kinematics tangents = state_at(block, args->storage->channels.tangents, i);
    const real3 spanned = cross3(tangents.position, tangents.velocity);
    const real3 streaming = cross3(velocity, tangents.position);
    return args->normal_follows_flow ? unit3(choose3(dot3(streaming, streaming) > 1e-12f, streaming, spanned))
                                     : spanned;
}

static void write_style_data(const wk_attribute_args *args, wk_block *block, int i, kinematics now, life_interval lives)
{
    const wk_system *system = args->system;
    const wk_channels *has = &args->storage->channels;
    const real ago = at_most(lives.age, has->older != 0 ? (float)wk_narrow(system->draw.length) : 0);
    const real3 tail = has->older != 0 ? tail_of(args, block, i, now, lives.age, ago) : now.position;
    const real3 normal = has->tangents != 0 ? normal_of(args, block, i, now.velocity) : zero3();
    lives.age -= ago;
    lives.time -= ago;
    const real size = number_at(&system->size, &lives);
    const real4 color = value_at(&system->color, 4, &lives);
    const real3 light = times3(first3(color), number_at(&system->brightness, &lives));
    for (int lane = 0; lane < wk_min(WK_LANES, block->count - i); lane++) {
        wk_style_data *style_data = &args->style_data[block->first + i + lane];
        get_lane(style_data->tail, plus3(tail, splat3(args->shift)), lane);
        get_lane(style_data->tail_color, light, lane);
        get_lane(style_data->normal, normal, lane);
        style_data->tail_color[3] = LANE(at_most(color.v[3], 1.0f), lane) * (1 - (float)wk_narrow(system->draw.taper));
        style_data->tail_size = LANE(size, lane) * (1 - (float)wk_narrow(system->draw.taper) / 2);
        style_data->strand = has->strand != 0 ? wk_word_at(block, has->strand, i + lane) : 0;
    }
}

WK_KERNEL(evaluate_particles, wk_attribute_args, args)
{
    const wk_system *system = args->system;
    const wk_particle_storage *storage = args->storage;
    wk_block *block = wk_block_at(storage, item);
    EACH_VECTOR_IN (i, 0, block->count) {
        const life_interval now = life_interval_at(storage, block, i, args->time);
        const life_interval so_far = {now.seed, splat(0.0f), now.life, -now.age, now.age, now.base};
        const kinematics state = present_state(storage, block, i);
        const real4 color = value_at(&system->color, 4, &now);
        const real alpha = at_most(color.v[3], 1.0f);
        const real brightness = number_at(&system->brightness, &now);
        const real size = number_at(&system->size, &now);
        const real spun =
            storage->channels.rested != 0 ? now.age - load(wk_array(block, storage->channels.rested) + i) : now.age;
        const real angle = number_at(&system->angle, &now) + mean_number(&system->spin, &so_far) * spun;
        for (int lane = 0; lane < wk_min(WK_LANES, block->count - i); lane++) {
            wick_particle *particle = &args->particles[block->first + i + lane];
            *particle = (struct wick_particle){
                .id = wk_whole_id(storage, wk_word_at(block, WK_ID, i + lane)),
                .color = {LANE(color.v[0], lane), LANE(color.v[1], lane), LANE(color.v[2], lane), LANE(alpha, lane)},
                .brightness = LANE(brightness, lane),
                .size = LANE(size, lane),
                .angle = LANE(angle, lane),
                .age = LANE(now.age, lane),
                .life = LANE(now.life, lane)};
            get_lane(particle->position, plus3(state.position, splat3(args->shift)), lane);
            get_lane(particle->velocity, state.velocity, lane);
        }
        if (args->style_data != NULL) {
            write_style_data(args, block, i, state, now);
        }
    }
}
