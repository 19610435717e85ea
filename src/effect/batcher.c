/* A game's effects, through a batcher. */
#include "base/abi.h"
#include "effect/effect.h"
#include "light/sheet/sheet.h"
#include "render/batches/batches.h"

#include <string.h>

static wick_status make_textures(wick_batcher *batcher, wick_pool *pool, wick_error *error)
{
    const wick_allocator *allocator = batcher->budget.allocator;
    wick_pool *own_pool = NULL;
    WK_TRY(wk_lay_out_textures(batcher, error));
    WK_TRY(pool == NULL ? wk_pool_create(&(wick_jobs){.threads = 1, .allocator = allocator}, &own_pool, error)
                        : WICK_OK);
    wk_machine machine = {&wk_cpu_backend, pool != NULL ? pool : own_pool, .budget.allocator = allocator};
    const bool painted = wk_paint_textures(batcher, &machine);
    wick_pool_destroy(own_pool);
    return painted ? WICK_OK : WK_NO_MEMORY(error);
}

wick_status wick_batcher_create(const wick_scene *scene, const wick_batcher_options *options, wick_batcher **batcher,
                                wick_error *error)
{
    wick_batcher_options copy = {.size = sizeof copy};
    *batcher = NULL;
    if (scene == NULL || (options != NULL && !WK_READ_SIZED(&copy, options, solids))) {
        return WK_FAIL(error, WICK_BAD_INPUT, "a batcher needs a scene, and its options need their size");
    }
    wick_batcher *made = wk_allocate(copy.allocator, sizeof *made);
    if (made == NULL) {
        return WK_NO_MEMORY(error);
    }
    *made = (wick_batcher){scene, .budget.allocator = copy.allocator, .solids = copy.solids};
    const wick_status status = make_textures(made, copy.pool, error);
    if (status != WICK_OK) {
        wick_batcher_destroy(made);
        return status;
    }
    *batcher = made;
    return WICK_OK;
}

void wick_batcher_destroy(wick_batcher *batcher)
{
    if (batcher != NULL) {
        wk_batcher_free(batcher);
        wk_deallocate(batcher->budget.allocator, batcher, sizeof *batcher);
    }
}

static wick_status add_gases(wick_batcher *batcher, wick_effect *effect, wick_error *error)
{
    const int first = batcher->boxes.count;
    if (!effect->instance.scene->has_fire && !wk_gives_volumes(effect)) {
        return WICK_OK;
    }
    if (wk_gives_volumes(effect)) {
        WK_TRY(wk_load_gases(effect, WK_TO_BATCH, error));
        for (int index = 0; index < effect->extras->gases.count; index++) {
            wk_batch_gas(batcher, &effect->extras->gases.gases[index], index);
        }
    } else {
        wk_gas fire = wk_gas_of_fire(effect->fire);
        WK_TRY(wk_need_whole_fire(effect->fire, error));
        wk_shape_sheet(&fire, effect->time, WK_TO_BATCH);
        wk_batch_gas(batcher, &fire, 0);
    }
    wk_take_firelight(batcher, first);
    return WICK_OK;
}

static wick_status add_effect(wick_batcher *batcher, wick_effect *effect, const wick_view *view, bool with_solids,
                              wick_error *error)
{
    const wick_scene *scene = effect->instance.scene;
    WK_TRY(wk_need_extras(effect, error));
    wk_draw_list *list = &effect->extras->quads.draw_list;
    batcher->origin = effect->instance.origin;
    batcher->camera = wk_camera_of_view(view, batcher->origin);
    batcher->time = effect->time;
    wk_take_lights(batcher, scene);
    WK_TRY(add_gases(batcher, effect, error));
    if (with_solids) {
        wk_batch_solids(batcher, scene);
    }
    for (int system = 0; system < scene->particles.count; system++) {
        WK_TRY(wk_fill_draw_list(list, &effect->particles, system, batcher->origin) ? WICK_OK : WK_NO_MEMORY(error));
        wk_fetch_draw_list(list, &effect->machine);
        if (list->system->draw.style == WK_MESH_STYLE) {
            wk_batch_debris(batcher, list, effect->particles.system_states[system].storage.key);
        } else {
            wk_batch_particles(batcher, list);
        }
    }
    return wk_outcome(&effect->machine, WICK_OK, false, error);
}

wick_status wick_batcher_fill(wick_batcher *batcher, wick_effect *const *effects, int count, const wick_view *view,
                              const wick_drawing **drawing, wick_error *error)
{
    wick_view own_view;
    batcher->axes = count > 0 ? effects[0]->machine.axes : 0;
    WK_TRY(wk_read_view(view, batcher->axes, &own_view, error));
    wk_begin_drawing(batcher);
    for (int index = 0; index < count; index++) {
        if (effects[index]->scene != batcher->scene || effects[index]->machine.axes != batcher->axes) {
            return WK_FAIL(error, WICK_BAD_INPUT,
                           "effect %d has another scene than its batcher, or other axes than the first", index);
        }
        WK_TRY(add_effect(batcher, effects[index], &own_view, batcher->solids && index == 0, error));
    }
    wk_end_drawing(batcher);
    if (batcher->full) {
        return WK_FAIL(error, WICK_OUT_OF_MEMORY, "no memory is left for the batches, or a buffer would pass 2 GiB");
    }
    *drawing = &batcher->drawing;
    return WICK_OK;
}

/* The build turns each file in integrations/shaders/ into an entry. */
static const struct {
    const char *name, *text;
} shaders[] = {
#include "shaders.inc"
};

const char *wick_shader(const char *name)
{
    for (int index = 0; index < WK_COUNT(shaders) && name != NULL; index++) {
        if (strcmp(shaders[index].name, name) == 0) {
            return shaders[index].text;
        }
    }
    return NULL;
}
