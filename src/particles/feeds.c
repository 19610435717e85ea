#include "particles/stages.h"

static wick_status list_system(wk_particles *particles, wk_feed_args *args, wick_error *error)
{
    wk_machine *machine = particles->machine;
    const int count = (int)args->storage->count;
    const size_t kept = (size_t)particles->feed_count * sizeof(wk_feed);
    if (!wk_reserve(&machine->budget, &particles->places, (wk_room_of(args->storage) + 2) * sizeof(int64_t))) {
        return WICK_OUT_OF_MEMORY;
    }
    args->before = particles->places.data;
    args->too_long = wk_zero(machine, args->before + count + 1, sizeof(int64_t));
    wk_number_blocks(args->storage);
    WK_RUN(machine, count_feeds, args, args->storage->block_count);
    if (!wk_prefix_sum(machine, args->before, count)) {
        return WICK_OUT_OF_MEMORY;
    }
    wk_fetch(machine, args->before + count, 2 * sizeof(int64_t));
    const int64_t more = args->before[count];
    if (*args->too_long > 0) {
        return WK_REJECT(error, args->system->feeds_fire.item.node,
                         "at %.3g s a particle sweeps more than the limit of %d voxels in a step; slow it, raise "
                         "fire.voxel_size (now %g m), or give fire.bounds",
                         args->time_step->from, WK_LONGEST_SWEEP, particles->instance->scene->fire.voxel_size);
    }
    if ((double)(more + particles->feed_count) > WK_MOST_PARTICLES ||
        !wk_enlarge(machine, &particles->feeds, kept + (size_t)more * sizeof(wk_feed), kept)) {
        return WICK_OUT_OF_MEMORY;
    }
    args->feeds = (wk_feed *)particles->feeds.data + particles->feed_count;
    WK_RUN(machine, list_feeds, args, args->storage->block_count);
    particles->feed_count += (int)more;
    return WICK_OK;
}

wick_status wk_list_feeds(wk_particles *particles, double voxel_size, wick_error *error)
{
    const wick_scene *scene = particles->instance->scene;
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        wk_feed_args args = {.time_step = &particles->time_step,
                             .system = system,
                             .fuels = system->feeds_fire.fuel.items,
                             .fuel_count = system->feeds_fire.fuel.count,
                             .storage = &particles->system_states[index].storage,
                             .voxel_size = voxel_size,
                             .longest =
                                 scene->fire.bounds.item.node != NULL ? HUGE_VAL : WK_LONGEST_SWEEP * voxel_size};
        for (int fuel = 0; fuel < scene->fire.fuels.count && scene->fire.combustion == WK_REAL_FUELS; fuel++) {
            const wk_fuel *own = (const wk_fuel *)scene->fire.fuels.items + fuel;
            args.pool_flux[fuel] = (float)own->pool_flux;
            args.kg_per_kj[fuel] = (float)(1e-3 / own->heat_of_combustion);
        }
        if (args.system->feeds_fire.item.node != NULL && args.storage->count > 0) {
            WK_TRY(list_system(particles, &args, error));
        }
    }
    return WICK_OK;
}
