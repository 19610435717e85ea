#include "particles/draw_list.h"

static bool link_ribbons(wk_draw_list *draw_list, wk_machine *machine, size_t room)
{
    if (!wk_reserve(&machine->budget, &draw_list->link_memory, room * sizeof(wk_link)) ||
        !wk_reserve(&machine->budget, &draw_list->entries, 2 * room * sizeof(uint64_t))) {
        return false;
    }
    const wk_ribbon_args args = {draw_list->style_data, draw_list->count, draw_list->entries.data,
                                 draw_list->link_memory.data};
    WK_RUN(machine, key_strands, &args, wk_batches(args.count));
    if (!wk_sort_entries(machine, args.entries, args.count, 32)) {
        return false;
    }
    WK_RUN(machine, link_strands, &args, wk_batches(args.count));
    draw_list->links = args.links;
    return true;
}

bool wk_fill_draw_list(wk_draw_list *draw_list, const wk_particles *particles, int system, wk_vector origin)
{
    wk_budget *budget = &particles->machine->budget;
    draw_list->system = wk_system_at(particles->instance->scene, system);
    draw_list->index = system;
    draw_list->count = (int)particles->system_states[system].storage.count;
    const size_t room = wk_room_of(&particles->system_states[system].storage);
    const int style = draw_list->system->draw.style;
    const bool with_style_data =
        wk_has_tail(draw_list->system) || style == WK_RIBBON_STYLE || style == WK_SURFACE_STYLE;
    if (!wk_reserve(budget, &draw_list->particle_memory, room * sizeof(wick_particle)) ||
        (with_style_data && !wk_reserve(budget, &draw_list->style_memory, room * sizeof(wk_style_data)))) {
        return false;
    }
    wk_style_data *style_data = with_style_data ? draw_list->style_memory.data : NULL;
    wk_evaluate_particles(particles, system, origin, draw_list->particle_memory.data, style_data);
    draw_list->particles = draw_list->particle_memory.data;
    draw_list->style_data = style_data;
    return style != WK_RIBBON_STYLE || link_ribbons(draw_list, particles->machine, room);
}

void wk_fetch_draw_list(const wk_draw_list *draw_list, const wk_machine *machine)
{
    const size_t count = (size_t)draw_list->count;
    wk_fetch(machine, draw_list->particle_memory.data, count * sizeof(wick_particle));
    wk_fetch(machine, draw_list->style_memory.data, draw_list->style_data != NULL ? count * sizeof(wk_style_data) : 0);
    wk_fetch(machine, draw_list->link_memory.data,
             draw_list->system->draw.style == WK_RIBBON_STYLE ? count * sizeof(wk_link) : 0);
}

void wk_draw_list_free(wk_draw_list *draw_list, wk_budget *budget)
{
    WK_RELEASE_ALL(budget, &draw_list->particle_memory, &draw_list->style_memory, &draw_list->link_memory,
                   &draw_list->entries);
}
