/* What does not move is traced once: the G-buffer is kept for as long as the camera, the solids and the lamps stay
 * where they are. */
#include "render/renderer.h"

/* All that it depends on is a run of 32-bit numbers. */
typedef struct signature {
    uint32_t *next;
    bool changed;
} signature;

static void sign(signature *kept, const void *bytes, size_t size)
{
    kept->changed |= memcmp(kept->next, bytes, size) != 0;
    memcpy(kept->next, bytes, size);
    kept->next += size / sizeof *kept->next;
}

#define SIGN(kept, value) sign(kept, &(value), sizeof(value))

static bool view_has_changed(wk_renderer *renderer)
{
    const wk_world *world = &renderer->film.world;
    signature kept = {renderer->signature.data, !renderer->has_hits};
    SIGN(&kept, world->camera);
    for (const wk_surface *surface = world->surfaces; surface < world->surfaces + world->surface_count; surface++) {
        const wk_shape *shape = &surface->shape;
        sign(&kept, shape, offsetof(wk_shape, corner_count));
        sign(&kept, &(uintptr_t){(uintptr_t)shape->mesh.vertices}, sizeof(uintptr_t));
        SIGN(&kept, shape->mesh.share);
        SIGN(&kept, surface->slide);
    }
    for (int index = 0; index < wk_min(world->sharp_count, WK_KEPT_LAMPS); index++) {
        sign(&kept, world->lamps[index].place, offsetof(wk_lamp, intensity) - offsetof(wk_lamp, place));
    }
    return kept.changed;
}

/* Rays read a little past an entry. */
static bool reserve_hits(wk_renderer *renderer, int set, size_t count)
{
    wk_budget *budget = &renderer->machine->budget;
    if (count >= INT32_MAX / (sizeof(wk_hit) / sizeof(float)) ||
        !wk_reserve(budget, &renderer->hits[set], (count + 1) * sizeof(wk_hit)) ||
        !wk_reserve(budget, &renderer->surface_ids[set], (count + 1) * sizeof(int32_t))) {
        return false;
    }
    renderer->film.hits[set] = renderer->hits[set].data;
    renderer->film.surface_ids[set] = renderer->surface_ids[set].data;
    return true;
}

static bool trace_edges(wk_renderer *renderer)
{
    wk_machine *machine = renderer->machine;
    wk_film *film = &renderer->film;
    if (!wk_reserve(&machine->budget, &renderer->edge_starts, ((size_t)film->height + 1) * sizeof(int64_t))) {
        return false;
    }
    film->edge_starts = renderer->edge_starts.data;
    WK_RUN(machine, count_edges, film, film->height);
    if (!wk_prefix_sum(machine, film->edge_starts, film->height)) {
        return false;
    }
    film->edge_count = (int)wk_fetched(machine, film->edge_starts + film->height);
    if (!wk_reserve(&machine->budget, &renderer->edge_pixels, ((size_t)film->edge_count + 1) * sizeof(int32_t)) ||
        !reserve_hits(renderer, 1, (size_t)film->edge_count * WK_EDGE_RAYS)) {
        return false;
    }
    film->edge_pixels = renderer->edge_pixels.data;
    WK_RUN(machine, list_edges, film, film->height);
    WK_RUN(machine, find_edge_hits, film, wk_batches(film->edge_count * WK_EDGE_RAYS));
    return true;
}

bool wk_need_hits(wk_renderer *renderer)
{
    wk_film *film = &renderer->film;
    renderer->has_hits &= film->world.surface_count == renderer->hit_surfaces;
    renderer->hit_surfaces = film->world.surface_count;
    if (film->world.surface_count == 0) {
        film->edge_count = 0;
        return true;
    }
    const size_t bytes =
        sizeof(wk_camera) + (size_t)film->world.surface_count * sizeof(wk_surface) + WK_KEPT_LAMPS * sizeof(wk_lamp);
    if (!wk_reserve(&renderer->machine->budget, &renderer->signature, bytes)) {
        return false;
    }
    if (!renderer->has_hits) {
        memset(renderer->signature.data, 0, bytes);
    }
    if (view_has_changed(renderer)) {
        renderer->has_hits = renderer->has_shafts = false;
        if (!reserve_hits(renderer, 0, (size_t)film->width * (size_t)film->height)) {
            return false;
        }
        WK_RUN(renderer->machine, find_hits, film, wk_bucket_count(film));
        renderer->has_hits = trace_edges(renderer);
    }
    return renderer->has_hits;
}
