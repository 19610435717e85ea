#include "scene/resolve.h"

static void offer(wick_scene *scene, wk_mask_settings *mask)
{
    if (mask->body.item.node != NULL && scene->masks.items != NULL) {
        ((wk_mask_settings **)scene->masks.items)[scene->masks.count] = mask;
    }
    scene->masks.count += mask->body.item.node != NULL ? 1 : 0;
}

static void offer_all(wick_scene *scene)
{
    scene->masks.count = 0;
    for (int kind = 0; kind < WK_MASKED_KINDS; kind++) {
        offer(scene, &scene->fire.masks.of[kind]);
    }
    for (int owner = -1; owner < scene->particles.count; owner++) {
        const wk_list *forces = owner < 0 ? &scene->fire.forces : &wk_system_at(scene, owner)->forces;
        for (int index = 0; index < forces->count; index++) {
            offer(scene, &((wk_force_settings *)forces->items)[index].mask);
        }
    }
}

bool wk_list_masks(wk_arena *arena, wick_scene *scene)
{
    scene->masks.items = NULL;
    offer_all(scene);
    scene->masks.items = wk_arena_take(arena, (size_t)scene->masks.count * sizeof(wk_mask_settings *));
    offer_all(scene);
    return scene->masks.items != NULL;
}

wick_status wk_resolve_masks(wk_reader *in, wick_scene *scene)
{
    static const char *const of_shape[] = {"position", "rotation", "scale", "attach_to", "softness"};
    for (int index = 0; index < scene->masks.count; index++) {
        wk_mask_settings *mask = ((wk_mask_settings **)scene->masks.items)[index];
        for (int key = 0; key < WK_COUNT(of_shape) && mask->body.shape.item.node == NULL; key++) {
            if (wk_given(&mask->body.item, of_shape[key])) {
                return WK_REJECT(in->error, wk_child(mask->body.item.node, of_shape[key]),
                                 "needs the mask to have a shape, such as {type: sphere, radius: 0.5}");
            }
        }
        WK_TRY(wk_attach(in, scene, &mask->body));
    }
    return WICK_OK;
}
