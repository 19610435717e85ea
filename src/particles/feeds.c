#include "particles/stages.h"

static bool list_system(wk_particles *particles, wk_tracing *job)
{
    wk_machine *machine = particles->machine;
    const int count = (int)job->swarm->count;
    const size_t kept = (size_t)particles->feed_count * sizeof(wk_feed);
    if (!wk_reserve(&machine->budget, &particles->places, (wk_room_of(job->swarm) + 1) * sizeof(double))) {
        return false;
    }
    job->before = particles->places.data;
    wk_number_blocks(job->swarm);
    WK_RUN(machine, count_feeds, job, job->swarm->block_count);
    const double more = wk_add_up(machine, job->before, count) ? wk_fetched(machine, job->before + count) : HUGE_VAL;
    if (more + particles->feed_count > WK_MOST_PARTICLES ||
        !wk_enlarge(machine, &particles->feeds, kept + (size_t)more * sizeof(wk_feed), kept)) {
        return false;
    }
    job->feeds = (wk_feed *)particles->feeds.data + particles->feed_count;
    WK_RUN(machine, list_feeds, job, job->swarm->block_count);
    particles->feed_count += (int)more;
    return true;
}

bool wk_list_feeds(wk_particles *particles, double voxel_size)
{
    const wick_scene *scene = particles->take->scene;
    particles->feed_count = 0;
    for (int index = 0; index < scene->particles.count; index++) {
        wk_tracing job = {
            &particles->tick, wk_system_at(scene, index), &particles->broods[index].swarm, voxel_size, NULL, NULL};
        if (job.system->feeds_fire.item.node != NULL && job.swarm->count > 0 && !list_system(particles, &job)) {
            return false;
        }
    }
    return true;
}
