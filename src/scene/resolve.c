#include "scene/resolve.h"

#include <string.h>

#define RAMP_CONTRAST 3
#define USUAL_GLOW 0.75   /* a flame's temperature, over the 2000 K of `brightness` */
#define FILM_SHUTTER 0.25 /* a camera that exposes for a flame closes sooner than at the usual half */

int wk_find_named(const wk_list *list, size_t item_size, wk_speller *speller)
{
    const wk_node *first = list->count > 0 ? ((const wk_item *)list->items)->node : NULL;
    const wk_node *entry = first != NULL ? wk_child(first->parent, speller->written) : NULL;
    if (entry != NULL) {
        return entry->index;
    }
    for (int index = 0; index < list->count; index++) {
        const wk_item *item = (const void *)((const char *)list->items + (size_t)index * item_size);
        if (strcmp(item->name, speller->written) == 0) {
            return index;
        }
        wk_consider(speller, item->name);
    }
    return -1;
}

wick_status wk_attach(wk_reader *in, const wick_scene *scene, wk_body *body)
{
    if (body->attach_to == NULL) {
        return WICK_OK;
    }
    const wk_node *node = wk_child(body->item.node, "attach_to");
    wk_speller speller = {.written = body->attach_to};
    int index = wk_find_named(&scene->solids, sizeof(wk_solid), &speller);
    if (index < 0) {
        return WK_REJECT(in->error, node, "no solid is named \"%.60s\"; %s", body->attach_to, wk_advice(&speller));
    }
    body->parent = &((const wk_solid *)scene->solids.items)[index].body;
    for (const wk_body *above = body->parent; above != NULL; above = above->parent) {
        if (above == body) {
            return WK_REJECT(in->error, node, "makes the solid ride on itself; remove one attach_to from the circle");
        }
    }
    return WICK_OK;
}

static wick_status resolve_fuel(wk_reader *in, wk_fire_settings *fire, wk_amount *amount, bool solid)
{
    if (fire->combustion == WK_REAL_FUELS) {
        return wk_resolve_real_fuel(in, fire, amount, solid);
    }
    if (amount->item.name == NULL) {
        const wk_section *section = wk_row_named(&wk_scene_section, "fire")->section;
        return fire->fuels.count > 0 ? WICK_OK
                                     : wk_read_text(in, wk_row_named(section, "fuels"), "{default: {}}", fire);
    }
    wk_speller speller = {.written = amount->item.name};
    amount->fuel = wk_find_named(&fire->fuels, sizeof(wk_fuel), &speller);
    return amount->fuel >= 0
               ? WICK_OK
               : WK_REJECT(in->error, amount->item.node, "no such fuel under fire.fuels; %s", wk_advice(&speller));
}

wick_status wk_resolve_fuels(wk_reader *in, wk_fire_settings *fire, const wk_list *amounts, bool solid)
{
    for (int index = 0; index < amounts->count; index++) {
        WK_TRY(resolve_fuel(in, fire, (wk_amount *)amounts->items + index, solid));
    }
    return WICK_OK;
}

static wick_status resolve_source(wk_reader *in, wick_scene *scene, wk_source *source)
{
    const wk_item *item = &source->body.item;
    source->start = wk_given(item, "start") ? source->start : -scene->warm_up;
    source->stop = wk_given(item, "stop") ? source->stop : HUGE_VAL;
    scene->has_fire = true;
    WK_TRY(wk_attach(in, scene, &source->body));
    if (source->solid_fuel.count > 0) {
        source->fuel.count = wk_given(item, "fuel") ? source->fuel.count : 0;
        source->temperature.mean[0] = wk_given(item, "temperature") ? source->temperature.mean[0] : 0;
        source->only_solid = source->fuel.count == 0 && !wk_given(item, "temperature") && !wk_given(item, "soot") &&
                             !wk_blows(source) && !source->divergence.present;
    }
    if (wk_given(item, "direction") && !source->speed.present) {
        return WK_REJECT(in->error, wk_child(item->node, "direction"), "needs a speed to go with it");
    }
    source->outward = wk_given(item, "direction") && wk_child(item->node, "direction")->kind == WK_SCALAR;
    scene->colored |= source->smoke_color.present;
    WK_TRY(wk_check_amount_of_fuel(in, item, source->fuel.count > 0));
    WK_TRY(scene->fire.combustion == WK_REAL_FUELS ? wk_time_release(in, source) : WICK_OK);
    WK_TRY(wk_resolve_fuels(in, &scene->fire, &source->solid_fuel, true));
    return wk_resolve_fuels(in, &scene->fire, &source->fuel, false);
}

static wick_status resolve_grids(wk_reader *in, wick_scene *scene)
{
    static const char prefix[] = "fuel_";
    wk_choice *grids = scene->export.grids.items;
    const wk_node *list = wk_child(scene->export.item.node, "grids");
    if (list == NULL) {
        if (scene->colored) {
            grids[scene->export.grids.count++] = (wk_choice){"smoke_color", WK_GRID_SMOKE_COLOR};
        }
        if (scene->tinted || wk_has_real_flames(scene)) {
            grids[scene->export.grids.count++] = (wk_choice){"flame_color", WK_GRID_FLAME_COLOR};
        }
        return WICK_OK;
    }
    if (list->count == 0) {
        return WK_REJECT(in->error, list, "is empty; name at least one grid, such as density");
    }
    WK_EACH_CHILD (item, list) {
        if (grids[item->index].meaning == WK_GRID_HEAT_RELEASE && scene->fire.combustion != WK_REAL_FUELS) {
            return WK_REJECT(in->error, item, "only real fuels have it; export flame, or use a fuel such as propane");
        }
        if (grids[item->index].meaning >= 0) {
            continue;
        }
        if (strncmp(item->text, prefix, strlen(prefix)) != 0) {
            return WK_REJECT_TYPE(in, wk_row_named(wk_row_named(&wk_scene_section, "export")->section, "grids"), item);
        }
        wk_speller speller = {.written = item->text + strlen(prefix)};
        int fuel = wk_find_named(&scene->fire.fuels, sizeof(wk_fuel), &speller);
        if (fuel < 0) {
            return WK_REJECT(in->error, item, "no fuel is named \"%.60s\"; %s", speller.written, wk_advice(&speller));
        }
        grids[item->index].meaning = WK_GRID_ONE_FUEL + fuel;
    }
    return WICK_OK;
}

/* A black body's contrast would hide all of a ramp but its hottest colour. The flame keeps its brightness. */
static void suit_look(wk_look *look)
{
    if ((look->colors.ramp.present || look->colors.picture != NULL) && !wk_given(&look->item, "contrast")) {
        const double dimming = wk_power(USUAL_GLOW, look->contrast.mean[0] - RAMP_CONTRAST);
        look->brightness.mean[0] *= wk_given(&look->item, "brightness") ? 1 : dimming;
        look->contrast.mean[0] = RAMP_CONTRAST;
    }
    if (look->bands > 0 && !wk_given(&look->item, "wrinkles")) {
        look->wrinkles.mean[0] = 0;
    }
}

static wk_moment life_from(const wick_scene *scene, double start, double stop)
{
    const wk_moment whole = wk_scene_moment(scene, 0);
    return (wk_moment){0, start, isfinite(stop) ? stop : fmax(whole.life_to, start), whole.seed};
}

void wk_set_lives(wick_scene *scene)
{
    wk_measure_film(scene);
    for (int index = 0; index < scene->masks.count; index++) {
        ((wk_mask_settings **)scene->masks.items)[index]->body.life = wk_scene_moment(scene, 0);
    }
    for (int index = 0; index < scene->solids.count; index++) {
        ((wk_solid *)scene->solids.items)[index].body.life = wk_scene_moment(scene, 0);
    }
    for (int index = 0; index < scene->volumes.count; index++) {
        ((wk_volume_settings *)scene->volumes.items)[index].body.life = wk_scene_moment(scene, 0);
    }
    for (int index = 0; index < scene->fire.sources.count; index++) {
        wk_source *source = (wk_source *)scene->fire.sources.items + index;
        source->body.life = life_from(scene, source->start, source->stop);
    }
    for (int index = 0; index < scene->particles.count; index++) {
        wk_system *system = (wk_system *)scene->particles.items + index;
        system->body.life = life_from(scene, system->start, system->stop);
    }
}

wick_status wk_resolve(wk_reader *in, wick_scene *scene)
{
    const int declared_fuels = scene->fire.fuels.count;
    scene->fire.look.space = &scene->space;
    for (int index = 0; index < scene->volumes.count; index++) {
        ((wk_volume_settings *)scene->volumes.items)[index].look.space = &scene->space;
    }
    scene->export.frame_velocity |=
        !wk_given(&scene->export.item, "frame_velocity") && !wk_given(&scene->export.item, "grids");
    wk_measure_film(scene);
    WK_TRY(wk_choose_combustion(in, scene));
    WK_TRY(wk_resolve_masks(in, scene));
    for (int index = 0; index < scene->solids.count; index++) {
        WK_TRY(wk_attach(in, scene, &((wk_solid *)scene->solids.items)[index].body));
    }
    for (int index = 0; index < scene->fire.sources.count; index++) {
        WK_TRY(resolve_source(in, scene, (wk_source *)scene->fire.sources.items + index));
    }
    WK_TRY(wk_resolve_systems(in, scene));
    wk_set_lives(scene);
    for (int index = 0; index < scene->fire.fuels.count; index++) {
        for (int channel = 0; channel < 3; channel++) {
            scene->tinted |= wk_greatest(&((const wk_fuel *)scene->fire.fuels.items)[index].tint, channel) > 0;
        }
    }
    wk_scale_defaults(in, scene, scene->fire.fuels.count > declared_fuels);
    wk_scale_systems(scene);
    suit_look(&scene->fire.look);
    wk_meter_exposure(scene);
    WK_TRY(scene->loop ? wk_plan_loop(scene, in->error) : WICK_OK);
    if (scene->preview) {
        wk_coarsen_for_preview(scene);
    } else if (scene->render.film && !wk_given(&scene->render.item, "shutter")) {
        scene->render.shutter = FILM_SHUTTER;
    }
    return resolve_grids(in, scene);
}
