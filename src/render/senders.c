/* The order of sending: all the power is summed, and then the photons are shared out along it. */
#include "base/random.h"
#include "kernels/photons.h"
#include "render/renderer.h"

#define FEWEST_PHOTONS 2000 /* that thinning leaves */

static bool start_sending(wk_renderer *renderer, uint32_t kind, wk_sending *job)
{
    const wk_photon_settings *settings = &renderer->scene->render.photons;
    wk_photon_store *store = &renderer->photons;
    const size_t bytes = (size_t)settings->count * sizeof(wk_photon);
    *job = (wk_sending){.shot = &renderer->shot,
                        .key = wk_hash((uint32_t)settings->seed, kind),
                        .count = settings->count,
                        .min_temperature = settings->min_temperature};
    job->count = wk_max(job->count / wk_max(store->thinning, 1), wk_min(job->count, FEWEST_PHOTONS));
    store->flying_count = 0;
    store->widest_near = 0;
    if (!wk_reserve(&renderer->machine->budget, &store->flying, bytes)) {
        return false;
    }
    /* A device's sums may round so that a photon between two bricks is left to neither. */
    job->photons =
        renderer->machine->remote != NULL ? wk_zero(renderer->machine, store->flying.data, bytes) : store->flying.data;
    return true;
}

/* Adds the glowing particles' power to `total`; and once the unit is known, sends their photons. */
static bool visit_particles(wk_renderer *renderer, const wk_particles *particles, wk_sending job, double *total)
{
    wk_machine *machine = renderer->machine;
    const wk_cast *cast = &renderer->cast;
    for (int system = 0; system < renderer->scene->particles.count; system++) {
        const wk_draw_settings *draw = &wk_system_at(renderer->scene, system)->draw;
        if (draw->glow == 0) {
            continue;
        }
        if (!wk_cast_system(&renderer->cast, particles, system, renderer->origin) ||
            !wk_reserve(&machine->budget, &renderer->places, ((size_t)cast->count + 1) * sizeof(double))) {
            return false;
        }
        job.particles = cast->particles;
        job.particle_count = cast->count;
        job.strength = draw->glow * WK_PI * WK_PI * (double)wk_solidity(draw);
        job.shares = renderer->places.data;
        job.before = *total;
        WK_RUN(machine, weigh_glow, &job, wk_batches(cast->count));
        if (!wk_add_up(machine, job.shares, cast->count)) {
            return false;
        }
        *total += wk_fetched(machine, &job.shares[cast->count]);
        if (job.unit > 0) {
            job.first = wk_rank_at(&job, job.before, chance(job.key, WK_FOR_RANKS));
            job.end = wk_rank_at(&job, *total, chance(job.key, WK_FOR_RANKS));
            WK_RUN(machine, send_glow, &job, wk_batches(job.end - job.first));
        }
    }
    return true;
}

/* Leaves the bricks' power in the shares. */
static bool weigh_bricks(wk_renderer *renderer, wk_sending *job)
{
    wk_machine *machine = renderer->machine;
    wk_photon_store *store = &renderer->photons;
    const int bricks = renderer->shot.medium.brick_count;
    if (!wk_reserve(&machine->budget, &store->columns, ((size_t)bricks + 1) * sizeof(float[3][WK_COLUMNS])) ||
        !wk_reserve(&machine->budget, &store->shares, ((size_t)bricks + 2) * sizeof(double))) {
        return false;
    }
    job->columns = store->columns.data;
    job->shares = store->shares.data;
    WK_RUN(machine, survey_brick, job, bricks + 1);
    if (!wk_add_up(machine, job->shares, bricks + 1)) {
        return false;
    }
    renderer->shot.medium.thick = wk_fetched(machine, &job->shares[bricks + 1]) > 0;
    WK_RUN(machine, send_from_brick, job, bricks);
    return wk_add_up(machine, job->shares, bricks);
}

static double *power_of_medium(const wk_renderer *renderer, int medium)
{
    return &((wk_medium_store *)renderer->stores.data)[wk_medium_at(renderer, medium)->gas].power;
}

bool wk_weigh_media(wk_renderer *renderer)
{
    for (int index = 0; index < renderer->medium_count; index++) {
        wk_sending job;
        wk_focus_on(renderer, index);
        if (!start_sending(renderer, WK_FROM_FIRE, &job) || !weigh_bricks(renderer, &job)) {
            return false;
        }
        wk_medium_at(renderer, index)->thick = renderer->shot.medium.thick;
        *power_of_medium(renderer, index) =
            wk_fetched(renderer->machine, &job.shares[renderer->shot.medium.brick_count]);
    }
    return true;
}

/* 0 if it is not among the senders. */
static double power_sent(const wk_renderer *renderer, int medium, int focus)
{
    const wk_senders senders = renderer->photons.senders;
    const bool sends = senders == WK_ALL_MEDIA || (senders == WK_MEDIUM_IN_FOCUS) == (medium == focus);
    return sends ? *power_of_medium(renderer, medium) : 0;
}

/* Its photons follow those that have been sent. */
static bool send_from_medium(wk_renderer *renderer, int index, wk_sending job)
{
    wk_photon_store *store = &renderer->photons;
    const double unit = job.unit;
    job.photons += store->flying_count;
    job.count -= store->flying_count;
    job.unit = 0;
    wk_focus_on(renderer, index);
    if (!weigh_bricks(renderer, &job)) {
        return false;
    }
    job.unit = unit;
    WK_RUN(renderer->machine, send_from_brick, &job, renderer->shot.medium.brick_count);
    const wk_volley sent = {.photons = job.photons,
                            .count = wk_rank_at(&job, *power_of_medium(renderer, index), chance(job.key, WK_FOR_RANKS)),
                            .answers = renderer->answers.data};
    store->flying_count += sent.count;
    if (sent.count > 0) {
        WK_RUN(renderer->machine, measure_spread, &sent, 1);
        store->widest_near = fmaxf(store->widest_near, 0.8f * (float)wk_fetched(renderer->machine, sent.answers) +
                                                           2 * renderer->shot.medium.voxel_size);
    }
    return true;
}

static bool send_from_media(wk_renderer *renderer, const wk_particles *particles)
{
    wk_photon_store *store = &renderer->photons;
    const bool with_particles = store->senders != WK_MEDIUM_IN_FOCUS;
    const int focus = renderer->shot.focus;
    wk_sending job;
    double total = 0;
    if (!start_sending(renderer, WK_FROM_FIRE, &job) ||
        (with_particles && !visit_particles(renderer, particles, job, &total))) {
        return false;
    }
    for (int index = 0; index < renderer->medium_count; index++) {
        total += power_sent(renderer, index, focus);
    }
    if (!(total > 1e-20)) {
        return true;
    }
    store->unit = job.unit = total / job.count;
    double of_particles = 0;
    bool sent = !with_particles || visit_particles(renderer, particles, job, &of_particles);
    store->flying_count = wk_rank_at(&job, of_particles, chance(job.key, WK_FOR_RANKS));
    for (int index = 0; index < renderer->medium_count && sent; index++) {
        sent = power_sent(renderer, index, focus) == 0 || send_from_medium(renderer, index, job);
    }
    wk_focus_on(renderer, wk_max(focus, 0));
    renderer->shot.focus = focus;
    return sent;
}

bool wk_send_from_fire(wk_renderer *renderer, const wk_particles *particles)
{
    if (renderer->shot.media_count > 0) {
        return send_from_media(renderer, particles);
    }
    wk_photon_store *store = &renderer->photons;
    const int bricks = renderer->shot.medium.brick_count;
    wk_sending job;
    if (!start_sending(renderer, WK_FROM_FIRE, &job) || (bricks > 0 && !weigh_bricks(renderer, &job))) {
        return false;
    }
    double of_bricks = bricks > 0 ? wk_fetched(renderer->machine, &job.shares[bricks]) : 0;
    double total = of_bricks;
    if (!visit_particles(renderer, particles, job, &total)) {
        return false;
    }
    if (!(total > 1e-20)) {
        return true;
    }
    store->unit = job.unit = total / job.count;
    store->flying_count = wk_rank_at(&job, total, chance(job.key, WK_FOR_RANKS));
    WK_RUN(renderer->machine, send_from_brick, &job, bricks);
    return visit_particles(renderer, particles, job, &of_bricks);
}

/* A sun's is about what falls near the things that it lights. */
static double power_of(const wk_lamp *lamp, const wk_sending *job)
{
    const double radius = lamp->is_sun ? (double)job->radius : 1;
    return (double)sum3(splat3(lamp->intensity)) * 4 * WK_PI * radius * radius;
}

/* Half of the photons go by power, so that one bright lamp among thousands gets enough. The rest go evenly, since a
 * faint lamp may be alone in its room. One that is due less than a photon gets one by chance. */
static void share_out(wk_lamp *lamps, int count, const wk_sending *job, double total)
{
    double before = (double)chance(job->key, WK_FOR_RANKS);
    for (wk_lamp *lamp = lamps; lamp < lamps + count; lamp++) {
        const double due = 0.5 * job->count * (power_of(lamp, job) / total + 1.0 / count);
        lamp->first_photon = (int)before;
        before += due;
        lamp->photon_share = (float)(1 / (due < 1 ? due : (int)before - lamp->first_photon));
    }
}

bool wk_send_from_lamps(wk_renderer *renderer)
{
    const wk_shot *shot = &renderer->shot;
    wk_sending job;
    if (!start_sending(renderer, WK_FROM_LAMPS, &job)) {
        return false;
    }
    wk_box box = wk_empty_box();
    for (int index = 0; index < renderer->medium_count; index++) {
        wk_include_box(&box, wk_box_of_medium(wk_medium_at(renderer, index)));
    }
    if (shot->media_count > 0 && shot->focus >= 0) {
        job.beyond = (float)wk_length(wk_minus(box.high, box.low));
        box = wk_box_of_medium(&shot->medium);
    }
    if (!wk_is_empty(&box)) {
        wk_to_floats(box.low, job.low);
        wk_to_floats(box.high, job.high);
    }
    for (const wk_surface *surface = shot->surfaces; surface < shot->surfaces + shot->surface_count; surface++) {
        if (surface->shape.type != WK_PLANE) {
            wk_include_box(&box, wk_box_of(&surface->shape));
        }
    }
    if (wk_is_empty(&box)) {
        wk_include_ball(&box, shot->camera.position, 10);
    }
    wk_to_floats(wk_middle(&box), job.centre);
    job.radius = (float)wk_length(wk_minus(box.high, box.low)) / 2;
    double total = 0;
    for (const wk_lamp *lamp = shot->lamps; lamp < shot->lamps + shot->lamp_count; lamp++) {
        total += power_of(lamp, &job);
    }
    if (total > 1e-20) {
        share_out(renderer->lamps.data, shot->lamp_count, &job, total);
        renderer->photons.unit = job.unit = total / job.count;
        renderer->photons.flying_count = job.count;
        WK_RUN(renderer->machine, send_from_lamps, &job, wk_batches(job.count));
    }
    return true;
}
