/* The order of sending: all the power is summed, and then the photons are shared out along it. */
#include "base/random.h"
#include "kernels/photons.h"
#include "render/renderer.h"

static bool start_sending(wk_renderer *renderer, uint32_t kind, wk_sending *job)
{
    const wk_photon_settings *settings = &renderer->scene->render.photons;
    wk_photon_store *store = &renderer->photons;
    const size_t bytes = (size_t)settings->count * sizeof(wk_photon);
    *job = (wk_sending){.shot = &renderer->shot,
                        .key = wk_hash((uint32_t)settings->seed, kind),
                        .count = settings->count,
                        .min_temperature = settings->min_temperature};
    store->flying_count = 0;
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
        if (!wk_cast_system(&renderer->cast, particles, system) ||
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

bool wk_send_from_fire(wk_renderer *renderer, const wk_particles *particles)
{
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
    const wk_medium *medium = &shot->medium;
    wk_sending job;
    if (!start_sending(renderer, WK_FROM_LAMPS, &job)) {
        return false;
    }
    wk_box box = wk_empty_box();
    if (medium->brick_count > 0) {
        for (int axis = 0; axis < 3; axis++) {
            job.low[axis] = medium->origin[axis] + medium->low[axis] * medium->voxel_size;
            job.high[axis] = medium->origin[axis] + medium->high[axis] * medium->voxel_size;
        }
        box = (wk_box){wk_from_floats(job.low), wk_from_floats(job.high)};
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
