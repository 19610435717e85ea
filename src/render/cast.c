#include "render/cast.h"

static bool link_ribbons(wk_cast *cast, wk_machine *machine, size_t room)
{
    if (!wk_reserve(&machine->budget, &cast->link_memory, room * sizeof(wk_link)) ||
        !wk_reserve(&machine->budget, &cast->entries, 2 * room * sizeof(uint64_t))) {
        return false;
    }
    const wk_linking job = {cast->traits, cast->count, cast->entries.data, cast->link_memory.data};
    WK_RUN(machine, key_strands, &job, wk_batches(job.count));
    if (!wk_sort_entries(machine, job.entries, job.count, 32)) {
        return false;
    }
    WK_RUN(machine, link_strands, &job, wk_batches(job.count));
    cast->links = job.links;
    return true;
}

bool wk_cast_system(wk_cast *cast, const wk_particles *particles, int system, wk_vector origin)
{
    wk_budget *budget = &particles->machine->budget;
    cast->system = wk_system_at(particles->take->scene, system);
    cast->index = system;
    cast->count = (int)particles->broods[system].swarm.count;
    const size_t room = wk_room_of(&particles->broods[system].swarm);
    const int style = cast->system->draw.style;
    const bool with_traits = wk_has_tail(cast->system) || style == WK_RIBBON_STYLE || style == WK_SURFACE_STYLE;
    if (!wk_reserve(budget, &cast->particle_memory, room * sizeof(wick_particle)) ||
        (with_traits && !wk_reserve(budget, &cast->trait_memory, room * sizeof(wk_traits)))) {
        return false;
    }
    wk_traits *traits = with_traits ? cast->trait_memory.data : NULL;
    wk_portray(particles, system, origin, cast->particle_memory.data, traits);
    cast->particles = cast->particle_memory.data;
    cast->traits = traits;
    return style != WK_RIBBON_STYLE || link_ribbons(cast, particles->machine, room);
}

void wk_fetch_cast(const wk_cast *cast, const wk_machine *machine)
{
    const size_t count = (size_t)cast->count;
    wk_fetch(machine, cast->particle_memory.data, count * sizeof(wick_particle));
    wk_fetch(machine, cast->trait_memory.data, cast->traits != NULL ? count * sizeof(wk_traits) : 0);
    wk_fetch(machine, cast->link_memory.data,
             cast->system->draw.style == WK_RIBBON_STYLE ? count * sizeof(wk_link) : 0);
}

void wk_cast_free(wk_cast *cast, wk_budget *budget)
{
    WK_RELEASE_ALL(budget, &cast->particle_memory, &cast->trait_memory, &cast->link_memory, &cast->entries);
}
