/* When a system emits: at a rate, in bursts, as a steady flow, or at its parents. */
#include "particles/stages.h"

#include "base/random.h"

#define ROUNDING 1e-7 /* of a birth: what a sum of many steps' fractions may fall short by */

/* The part of the step in which the system emits. */
typedef struct time_interval {
    double begin; /* of all its emitting */
    double from, to;
} time_interval;

static time_interval emitting_interval(const wk_birth_queue *queue)
{
    const wk_system *system = queue->system;
    const wk_time_step *time_step = &queue->particles->time_step;
    const double begin = system->start > -system->warm_up ? system->start : -system->warm_up;
    const double stop =
        system->of_fire ? system->stop : wk_clamp(queue->particles->instance->stop, -HUGE_VAL, system->stop);
    return (time_interval){begin, wk_clamp(time_step->from, begin, HUGE_VAL), wk_clamp(time_step->to, -HUGE_VAL, stop)};
}

/* What is not a particle's own is drawn for a purpose and a turn. */
static wk_moment moment_of(const wk_birth_queue *queue, double time, uint32_t turn)
{
    return wk_emitter_moment(queue->system, time, wk_hash(queue->system_state->storage.key, turn));
}

/* The shape's projected area at the scale of its centre, cut down by how much of its box lies outside the picture. A
 * point covers one pixel, and a line is one wide. */
static double pixels_covered(const wk_birth_queue *queue, const wk_moment *moment)
{
    const wk_camera *camera = queue->particles->time_step.camera;
    const wk_body *body = &queue->system->body;
    const wk_frame frame = wk_emitter_frame(queue->particles->instance, queue->system, moment->time, moment->seed);
    const wk_shape shape = wk_shape_in(&frame, body, moment);
    const projection seen = projected(camera, splat3(shape.centre));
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
    const double pixels = fmax(wk_projected_area(&shape, body->shape.mesh, wk_from_floats(view)) * scale,
                               shape.type == WK_LINE ? 2 * (double)length2(reach[0], reach[1]) : 1);
    return wk_clamp(pixels * (double)inside, 0, (double)(sides[0] * sides[1]));
}

static void schedule_rate(wk_birth_queue *queue, const time_interval *now)
{
    const wk_system *system = queue->system;
    wk_system_state *system_state = queue->system_state;
    const double seconds = now->to - now->from;
    wk_moment moment = moment_of(queue, now->to, queue->particles->time_step.number);
    double births = system->rate.present ? wk_integral(&system->rate, &moment, now->from) : 0;
    double climb = 0;
    if (system->rate.key_count > 0) {
        climb = wk_number(&system->rate, &moment);
        moment.time = now->from;
        climb -= wk_number(&system->rate, &moment);
        moment.time = now->to;
    }
    if (system->rate_per_pixel.present && queue->particles->time_step.camera != NULL) {
        births += wk_integral(&system->rate_per_pixel, &moment, now->from) * pixels_covered(queue, &moment);
    } else if (system->rate_per_pixel.present) {
        births += 1000 * seconds; /* some, so that a camera can be found for them */
    }
    births *= system_state->share;
    const double count = floor(system_state->owed + births + ROUNDING);
    if (count > 0) {
        const double mean = births / seconds;
        climb = wk_clamp(climb * system_state->share, -2 * mean, 2 * mean);
        queue->particles->backend->add_births(
            queue,
            &(wk_birth_batch){
                .time = now->from, .first = 1 - system_state->owed, .rate = mean - climb / 2, .slope = climb / seconds},
            count);
    }
    system_state->owed += births - count;
}

static void schedule_bursts(wk_birth_queue *queue, const time_interval *now, bool can_emit)
{
    const wk_system *system = queue->system;
    wk_system_state *system_state = queue->system_state;
    system_state->next_burst = fmax(system_state->next_burst, now->begin);
    while (system_state->next_burst <= now->to + WK_SAME_TIME) {
        const wk_moment moment = moment_of(queue, system_state->next_burst, system_state->bursts++);
        const double count = ceil(floor(wk_number(&system->count, &moment) + 0.5) * system_state->share);
        queue->particles->backend->add_births(queue, &(wk_birth_batch){.time = moment.time, .total = (int64_t)count},
                                              can_emit ? count : 0);
        system_state->next_burst += system->every.present ? wk_number(&system->every, &moment) : HUGE_VAL;
    }
}

static void schedule_steady(wk_birth_queue *queue, const time_interval *now)
{
    const wk_system *system = queue->system;
    const wick_scene *scene = queue->particles->instance->scene;
    wk_system_state *system_state = queue->system_state;
    const double all = ceil(system->steady * system_state->share);
    const bool frames = system->life_frames.present;
    wk_value life = frames ? system->life_frames : system->life;
    life.vary[0] = life.vary_ratio = 0;
    const wk_moment moment = moment_of(queue, now->begin, 0);
    const double rate = all / (wk_number(&life, &moment) *
                               (frames ? wk_frame_time(scene, 1) / wk_number(&system->attenuation, &moment) : 1));
    /* Those whom a budget refused are owed. */
    queue->particles->backend->add_births(queue, &(wk_birth_batch){.time = now->from},
                                          fmax((double)(system_state->started - system_state->storage.count), 0));
    const double due = fmin(floor((now->to - now->begin) * rate + ROUNDING) + 1, all) - (double)system_state->started;
    if (due > 0) {
        queue->particles->backend->add_births(
            queue, &(wk_birth_batch){.time = now->begin, .first = (double)system_state->started, .rate = rate}, due);
        system_state->started += (int64_t)due;
    }
}

/* False if the grid is empty. */
static bool weigh_fire(wk_birth_queue *queue)
{
    wk_particles *particles = queue->particles;
    const wk_grid *grid = particles->time_step.air.grid;
    if (!wk_reserve(&particles->machine->budget, &particles->weights,
                    ((size_t)grid->count + 2) * sizeof(wk_cdf_entry))) {
        particles->failed_system = particles->most == 0 ? 1 + (int)(queue->system_state - particles->system_states) : 0;
        return false;
    }
    const wk_weigh_tiles_args args = {grid, queue->system->parent.fire == WK_IN_FLAME ? WK_FLAME : WK_SOOT,
                                      particles->weights.data};
    wk_distribution tiles = {0};
    WK_RUN(particles->machine, weigh_tiles, &args, grid->count);
    const bool made = wk_make_cdf(particles->machine, args.cdf, grid->count, &tiles);
    queue->emission.cdf = args.cdf;
    queue->emission.most_quanta = tiles.most_quanta;
    return made && tiles.quanta > 0;
}

void wk_schedule_births(wk_birth_queue *queue)
{
    const wk_system *system = queue->system;
    const time_interval now = emitting_interval(queue);
    if (now.to < now.from - WK_SAME_TIME ||
        queue->particles->instance->stop <= (system->of_fire ? -HUGE_VAL : now.from)) {
        return;
    }
    const bool can_emit = !system->of_fire || weigh_fire(queue);
    if ((system->rate.present || system->rate_per_pixel.present) && now.to > now.from && can_emit) {
        schedule_rate(queue, &now);
    }
    if (system->count.present) {
        schedule_bursts(queue, &now, can_emit);
    }
    if (system->steady > 0) {
        schedule_steady(queue, &now);
    }
}

bool wk_schedule_rebirths(wk_birth_queue *queue, bool first_round)
{
    wk_particle_storage *storage = &queue->system_state->storage;
    const time_interval now = emitting_interval(queue);
    const uint64_t next_id = storage->next_id;
    queue->emission.last_rebirth = queue->particles->instance->stop > now.from ? now.to : -HUGE_VAL;
    queue->particles->backend->replace_dead(queue, first_round);
    return storage->next_id != next_id;
}
