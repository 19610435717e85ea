/* A loop's last frames overlap its warm-up, which runs again beside them. The fire is nudged into the warm-up's, first
 * its flow and then what is left of the difference in its scalars. Its own particles stop being born, and the warm-up's
 * join them. So its last frame is the warm-up's last, from which frame 1 follows. */
#include "effect/effect.h"

/* Shares of the overlap. The flow is led alone at first, so that it flushes the old flames out and none are faded. */
#define FLOW_LED_BY 0.45
#define SCALARS_LED_FROM 0.4

static wick_status start_lead_in(wick_effect *effect, wick_error *error)
{
    const wk_machine *machine = &effect->machine;
    const wick_effect_options options = {.pool = machine->pool,
                                         .allocator = machine->budget.allocator,
                                         .max_memory = machine->budget.limit,
                                         .max_particles = effect->particles.most,
                                         .events = effect->particles.keeps_events,
                                         .keep_going = machine->keep_going,
                                         .collide = machine->collide,
                                         .context = machine->context,
                                         .device = effect->device};
    const wick_scene *scene = effect->instance.scene;
    WK_TRY(wk_make_effect(scene, &options, scene->fire.voxel_size, &effect->extras->lead_in, error));
    wick_effect *lead_in = effect->extras->lead_in;
    lead_in->scene = effect->scene;
    lead_in->instance = effect->instance;
    lead_in->instance.sweeping = false;
    lead_in->instance.origin = (wk_vector){{0}};
    lead_in->has_view = effect->has_view;
    lead_in->view = effect->view;
    lead_in->begun = lead_in->by_frames = true;
    lead_in->steps = (uint32_t)wk_first_frame(scene);
    return wk_particles_start(&lead_in->particles) ? WICK_OK : WK_NO_MEMORY(error);
}

/* Its frames count from the loop's end. */
static wick_status bring_lead_in_to(wick_effect *effect, int frame, wick_error *error)
{
    WK_TRY(effect->extras->lead_in == NULL ? start_lead_in(effect, error) : WICK_OK);
    wick_effect *lead_in = effect->extras->lead_in;
    while ((int)lead_in->steps < frame) {
        lead_in->particles.event_count = 0;
        WK_TRY(wk_run_frame(lead_in, (int)lead_in->steps++, error));
    }
    return wk_outcome(&lead_in->machine, WICK_OK, true, error);
}

bool wk_add_lead_in_feeds(wick_effect *effect)
{
    const wick_effect *lead_in = effect->extras != NULL ? effect->extras->lead_in : NULL;
    if (lead_in == NULL || lead_in->particles.feed_count == 0) {
        return true;
    }
    wk_particles *own = &effect->particles;
    const wk_particles *other = &lead_in->particles;
    const size_t kept = (size_t)own->feed_count * sizeof(wk_feed);
    const size_t more = (size_t)other->feed_count * sizeof(wk_feed);
    if (!wk_enlarge(&effect->machine, &own->feeds, kept + more, kept)) {
        return false;
    }
    wk_fetch(&lead_in->machine, other->feeds.data, more);
    wk_feed *added = (wk_feed *)own->feeds.data + own->feed_count;
    int count = 0;
    for (int index = 0; index < other->feed_count; index++) {
        added[count] = ((const wk_feed *)other->feeds.data)[index];
        const bool in_frame = added[count].times[0] >= other->time_step.from;
        for (int end = 0; end < 2; end++) {
            added[count].times[end] += own->time_step.from - other->time_step.from;
        }
        count += in_frame ? 1 : 0;
    }
    wk_send(&effect->machine, added, (size_t)count * sizeof *added);
    own->feed_count += count;
    return true;
}

/* Takes the warm-up's particles out of the effect's, or puts them in. They come first, as their ids do. */
static wick_status share_particles(wick_effect *effect, bool joins, wick_error *error)
{
    const wick_effect *lead_in = effect->extras->lead_in;
    effect->particles.alive = 0;
    for (int index = 0; index < effect->instance.scene->particles.count; index++) {
        wk_particle_storage *own = &effect->particles.system_states[index].storage;
        const wk_particle_storage *other = &lead_in->particles.system_states[index].storage;
        wk_fetch_storage(&lead_in->machine, other);
        if (other->count > 0 &&
            !wk_replace_oldest(&effect->machine, own, joins ? 0 : other->count, joins ? other : NULL)) {
            return WK_NO_MEMORY(error);
        }
        effect->particles.alive += own->count;
    }
    effect->stats.particles = effect->particles.alive;
    return WICK_OK;
}

/* Of what is left of the difference, so that that falls smoothly from 1 to 0 between two shares of the overlap. */
static double share_to_close(double before, double now, double first, double last)
{
    const double done[2] = {wk_clamp((before - first) / (last - first), 0, 1),
                            wk_clamp((now - first) / (last - first), 0, 1)};
    const double left[2] = {1 - done[0] * done[0] * (3 - 2 * done[0]), 1 - done[1] * done[1] * (3 - 2 * done[1])};
    return left[1] > 0 ? 1 - left[1] / left[0] : 1;
}

static wick_status start_again(wick_effect *effect, wick_error *error)
{
    WK_TRY(bring_lead_in_to(effect, 1, error));
    wick_effect *lead_in = effect->extras->lead_in;
    size_t length = 0;
    WK_TRY(wk_need_extras(lead_in, error));
    WK_TRY(wk_save_frame(lead_in, &lead_in->extras->state, &length, error));
    WK_TRY(wk_return_to_frame(effect, lead_in->extras->state.data, length, error));
    wick_effect_destroy(lead_in);
    effect->extras->lead_in = NULL;
    return WICK_OK;
}

wick_status wk_simulate_loop_frame(wick_effect *effect, wick_error *error)
{
    const wick_scene *scene = effect->instance.scene;
    const int left = scene->facts.frames - (int)effect->steps;
    WK_TRY(wk_warm_up(effect, error));
    if (left > scene->lead_in) {
        return wk_simulate_frame(effect, HUGE_VAL, error);
    }
    effect->broken = false;
    WK_TRY(wk_need_extras(effect, error));
    effect->broken = true;
    if (left <= 0) {
        return start_again(effect, error);
    }
    wk_note_host_work(&effect->machine, WICK_CLOSING_A_LOOP);
    WK_TRY(bring_lead_in_to(effect, -left, error));
    WK_TRY(share_particles(effect, false, error));
    WK_TRY(bring_lead_in_to(effect, 1 - left, error));
    WK_TRY(wk_simulate_frame(effect, HUGE_VAL, error));
    WK_TRY(share_particles(effect, true, error));
    if (!scene->has_fire || left > scene->overlap) {
        return WICK_OK;
    }
    const double before = 1 - (double)left / scene->overlap;
    const double now = 1 - (double)(left - 1) / scene->overlap;
    return wk_nudge_fire(effect->fire, effect->extras->lead_in->fire, share_to_close(before, now, 0, FLOW_LED_BY),
                         share_to_close(before, now, SCALARS_LED_FROM, 1), error);
}
