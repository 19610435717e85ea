#include "render/cast.h"

#include "base/sort.h"
#include "cpu/figure_jobs.h"
#include "kernels/chance.h"

static bool link_ribbons(wk_cast *cast, wk_budget *budget, size_t room)
{
    if (!wk_reserve(budget, &cast->link_memory, room * sizeof(wk_link)) ||
        !wk_reserve(budget, &cast->entries, 2 * room * sizeof(uint64_t))) {
        return false;
    }
    uint64_t *entries = cast->entries.data;
    wk_link *links = cast->link_memory.data;
    for (int index = 0; index < cast->count; index++) {
        entries[index] = wk_entry(cast->traits[index].strand, index);
        links[index] = (wk_link){-1, -1};
    }
    wk_sort(entries, cast->count);
    for (int rank = 1; rank < cast->count; rank++) {
        if (entries[rank] >> 32 == entries[rank - 1] >> 32) {
            links[wk_entry_index(entries[rank])].older = wk_entry_index(entries[rank - 1]);
            links[wk_entry_index(entries[rank - 1])].newer = wk_entry_index(entries[rank]);
        }
    }
    cast->links = links;
    return true;
}

bool wk_cast_system(wk_cast *cast, const wk_particles *particles, int system)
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
    wk_portray(particles, system, cast->particle_memory.data, traits);
    cast->particles = cast->particle_memory.data;
    cast->traits = traits;
    return style != WK_RIBBON_STYLE || link_ribbons(cast, budget, room);
}

void wk_cast_free(wk_cast *cast, wk_budget *budget)
{
    WK_RELEASE_ALL(budget, &cast->particle_memory, &cast->trait_memory, &cast->link_memory, &cast->entries);
}

int wk_cell_of(const wk_system *system, const wick_particle *particle)
{
    const wk_draw_settings *draw = &system->draw;
    if (wk_is_puff(draw)) {
        return (int)(redrawn((uint32_t)particle->id, WK_FOR_PUFF) % (WK_PUFF_COLUMNS * WK_PUFF_COLUMNS));
    }
    const double cells = draw->cells[0] * draw->cells[1];
    const double age = (double)particle->age * (1 + 1e-6);
    if (draw->cell_rate > 0) {
        return (int)fmod(floor(age * draw->cell_rate), cells);
    }
    return (int)wk_clamp(age / (double)particle->life * cells, 0, cells - 1);
}
