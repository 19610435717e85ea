/* When a system bears: at a rate, in bursts, as a steady flow, or at its parents. */
#include "particles/stages.h"

#include "base/random.h"
#include "passes/litters.h"

#define ROUNDING 1e-7 /* of a birth: what a sum of many steps' fractions may fall short by */

/* The part of the step in which the system emits. */
typedef struct spell {
    double begin; /* of all its emitting */
    double from, to;
} spell;

static spell spell_of(const wk_nursery *nursery)
{
    const wk_system *system = nursery->system;
    const wk_tick *tick = &nursery->particles->tick;
    const double begin = system->start > -system->warm_up ? system->start : -system->warm_up;
    const double stop =
        system->of_fire ? system->stop : wk_clamp(nursery->particles->take->stop, -HUGE_VAL, system->stop);
    return (spell){begin, wk_clamp(tick->from, begin, HUGE_VAL), wk_clamp(tick->to, -HUGE_VAL, stop)};
}

/* What is not a particle's own is drawn for a purpose and a turn. */
static wk_moment moment_of(const wk_nursery *nursery, double time, uint32_t turn)
{
    wk_moment moment =
        wk_spell_moment(nursery->particles->take->scene, nursery->system->start, nursery->system->stop, time);
    moment.draw = wk_hash(nursery->brood->swarm.key, turn);
    return moment;
}

/* The shape's shadow at the scale of its centre, cut down by how much of its box lies outside the picture. A point
 * covers one pixel, and a line is one wide. */
static double pixels_covered(const wk_nursery *nursery, const wk_moment *moment)
{
    const wk_camera *camera = nursery->particles->tick.camera;
    const wk_body *body = &nursery->system->body;
    const wk_frame frame = wk_emitter_frame(nursery->particles->take, nursery->system, moment->time, moment->draw);
    const wk_shape shape = wk_shape_in(&frame, body, moment);
    const sighting seen = sighted(camera, splat3(shape.centre));
    const float middle[2] = {seen.x, seen.y};
    const float sides[2] = {(float)camera->width, (float)camera->height};
    float reach[2] = {0.5f, 0.5f};
    float inside = seen.depth >= WK_NEAREST_DEPTH ? 1 : 0;
    for (int side = 0; side < 2; side++) {
        const real3 along = transformed3(shape.axes, splat3(side == 0 ? camera->right : camera->down));
        const real3 spans = product3(along, splat3(shape.half_size));
        reach[side] = at_least((fabsf(spans.x) + fabsf(spans.y) + fabsf(spans.z)) / camera->pixel * seen.scale, 0.5f);
        inside *= (clamped(middle[side] + reach[side], 0, sides[side]) -
                   clamped(middle[side] - reach[side], 0, sides[side])) /
                  (2 * reach[side]);
    }
    float view[3];
    wk_put3(view, 1, sight_line(camera, splat3(shape.centre)));
    /* Away from the middle of a perspective picture, things are drawn larger. */
    const double scale = (double)(seen.scale * seen.scale * seen.distance / at_least(seen.depth, WK_NEAREST_DEPTH));
    const double pixels = fmax(wk_shadow_area(&shape, body->shape.mesh, wk_from_floats(view)) * scale,
                               shape.type == WK_LINE ? 2 * (double)length2(reach[0], reach[1]) : 1);
    return wk_clamp(pixels * (double)inside, 0, (double)(sides[0] * sides[1]));
}

static void schedule_rate(wk_nursery *nursery, const spell *now)
{
    const wk_system *system = nursery->system;
    wk_brood *brood = nursery->brood;
    const double seconds = now->to - now->from;
    wk_moment moment = moment_of(nursery, now->to, nursery->particles->tick.number);
    double births = system->rate.present ? wk_integral(&system->rate, &moment, now->from) : 0;
    double climb = 0;
    if (system->rate.key_count > 0) {
        climb = wk_number(&system->rate, &moment);
        moment.time = now->from;
        climb -= wk_number(&system->rate, &moment);
        moment.time = now->to;
    }
    if (system->rate_per_pixel.present && nursery->particles->tick.camera != NULL) {
        births += wk_integral(&system->rate_per_pixel, &moment, now->from) * pixels_covered(nursery, &moment);
    } else if (system->rate_per_pixel.present) {
        births += 1000 * seconds; /* some, so that a camera can be found for them */
    }
    births *= brood->share;
    const double count = floor(brood->owed + births + ROUNDING);
    if (count > 0) {
        const double mean = births / seconds;
        climb = wk_clamp(climb * brood->share, -2 * mean, 2 * mean);
        wk_order_births(
            nursery,
            &(wk_litter){
                .time = now->from, .first = 1 - brood->owed, .rate = mean - climb / 2, .slope = climb / seconds},
            count);
    }
    brood->owed += births - count;
}

static void schedule_bursts(wk_nursery *nursery, const spell *now, bool can_bear)
{
    const wk_system *system = nursery->system;
    wk_brood *brood = nursery->brood;
    brood->next_burst = fmax(brood->next_burst, now->begin);
    while (brood->next_burst <= now->to + WK_SAME_TIME) {
        const wk_moment moment = moment_of(nursery, brood->next_burst, brood->bursts++);
        const double count = ceil(floor(wk_number(&system->count, &moment) + 0.5) * brood->share);
        wk_order_births(nursery, &(wk_litter){.time = moment.time, .total = (int64_t)count}, can_bear ? count : 0);
        brood->next_burst += system->every.present ? wk_number(&system->every, &moment) : HUGE_VAL;
    }
}

static void schedule_steady(wk_nursery *nursery, const spell *now)
{
    const wk_system *system = nursery->system;
    const wick_scene *scene = nursery->particles->take->scene;
    wk_brood *brood = nursery->brood;
    const double all = ceil(system->steady * brood->share);
    const bool frames = system->life_frames.present;
    wk_value life = frames ? system->life_frames : system->life;
    life.vary[0] = life.vary_ratio = 0;
    const wk_moment moment = moment_of(nursery, now->begin, 0);
    const double rate = all / (wk_number(&life, &moment) *
                               (frames ? wk_frame_time(scene, 1) / wk_number(&system->attenuation, &moment) : 1));
    /* Those whom a budget refused are owed. */
    wk_order_births(nursery, &(wk_litter){.time = now->from}, fmax((double)(brood->started - brood->swarm.count), 0));
    const double due = fmin(floor((now->to - now->begin) * rate + ROUNDING) + 1, all) - (double)brood->started;
    if (due > 0) {
        wk_order_births(nursery, &(wk_litter){.time = now->begin, .first = (double)brood->started, .rate = rate}, due);
        brood->started += (int64_t)due;
    }
}

/* False if the grid is empty. */
static bool weigh_fire(wk_nursery *nursery)
{
    wk_particles *particles = nursery->particles;
    const wk_grid *grid = particles->tick.air.grid;
    if (!wk_reserve(&particles->machine->budget, &particles->weights, ((size_t)grid->count + 1) * sizeof(double))) {
        particles->starved = particles->most == 0 ? 1 + (int)(nursery->brood - particles->broods) : 0;
        return false;
    }
    const wk_weighing job = {grid, nursery->system->parent.fire == WK_IN_FLAME ? WK_FLAME : WK_SOOT,
                             particles->weights.data};
    nursery->bearing.weights = job.weights;
    WK_RUN(particles->machine, weigh_tiles, &job, grid->count);
    return wk_add_up(particles->machine, job.weights, grid->count) &&
           wk_fetched(particles->machine, job.weights + grid->count) > 0;
}

void wk_schedule_births(wk_nursery *nursery)
{
    const wk_system *system = nursery->system;
    const spell now = spell_of(nursery);
    if (now.to < now.from - WK_SAME_TIME ||
        nursery->particles->take->stop <= (system->of_fire ? -HUGE_VAL : now.from)) {
        return;
    }
    const bool can_bear = !system->of_fire || weigh_fire(nursery);
    if ((system->rate.present || system->rate_per_pixel.present) && now.to > now.from && can_bear) {
        schedule_rate(nursery, &now);
    }
    if (system->count.present) {
        schedule_bursts(nursery, &now, can_bear);
    }
    if (system->steady > 0) {
        schedule_steady(nursery, &now);
    }
}

static void replace_the_dead(wk_nursery *nursery, bool first_round)
{
    wk_swarm *swarm = &nursery->brood->swarm;
    const int first_block = first_round ? 0 : swarm->old_blocks - 1;
    int index = first_round ? 0 : swarm->old_count;
    swarm->old_blocks = swarm->block_count;
    swarm->old_count = swarm->block_count > 0 ? wk_block_at(swarm, swarm->block_count - 1)->count : 0;
    for (int which = first_block; which < swarm->old_blocks; which++, index = 0) {
        wk_block *block = wk_block_at(swarm, which);
        for (const int end = which + 1 < swarm->old_blocks ? block->count : swarm->old_count;
             index < end && block->dead_count > 0; index++) {
            wk_litter litter;
            nursery->particles->alive -= wk_marked(block->dead, index) ? 1 : 0;
            if (reborn_litter(&nursery->bearing, block, index, &litter) > 0) {
                wk_order_births(nursery, &litter, 1);
            }
        }
    }
}

bool wk_schedule_rebirths(wk_nursery *nursery, bool first_round)
{
    wk_swarm *swarm = &nursery->brood->swarm;
    const spell now = spell_of(nursery);
    const uint64_t next_id = swarm->next_id;
    nursery->bearing.last_rebirth = nursery->particles->take->stop > now.from ? now.to : -HUGE_VAL;
    if (nursery->particles->machine->remote != NULL) {
        const int first = first_round ? 0 : swarm->old_count;
        swarm->old_count = (int)swarm->count;
        wk_order_litters(nursery, first, swarm->old_count - first);
    } else {
        replace_the_dead(nursery, first_round);
    }
    return swarm->next_id != next_id;
}

void wk_schedule_children(wk_nursery *nursery)
{
    const int at = nursery->system->parent.at;
    const wk_swarm *parents = nursery->bearing.parents;
    if (nursery->particles->machine->remote != NULL) {
        wk_order_litters(nursery, 0, (int)parents->count);
        return;
    }
    for (int which = 0; which < parents->block_count; which++) {
        wk_block *block = wk_block_at(parents, which);
        const bool any = at == WK_ALONG_TRAIL || (at == WK_AT_DEATH ? block->dead_count : block->hit_count) > 0;
        for (int index = 0; index < block->count && any; index++) {
            wk_litter litter;
            const double count = child_litter(&nursery->bearing, which, index, &litter);
            if (count > 0) {
                wk_order_births(nursery, &litter, count);
            }
        }
    }
}
