/* Links particle systems to their parents, and fills in the defaults that depend on other keys. */
#include "scene/resolve.h"

#define USUAL_RATE 100
#define USUAL_BATCH 10
#define KINDLING_HEAT 800 /* kelvin */
#define SPARK_SIZE 0.003  /* metres, in a fire of the reference size */
#define SPARK_BRIGHTNESS 4
#define SPARK_VARIETY 0.8 /* the `vary_ratio` of both */

static wk_system *system_at(wick_scene *scene, int index)
{
    return (wk_system *)scene->particles.items + index;
}

static void give(wk_value *value, double high, double number)
{
    value->high = high;
    wk_make_constant(value, &number, 1);
}

static wick_status find_parent(wk_reader *in, wick_scene *scene, wk_system *system)
{
    wk_parent *parent = &system->parent;
    parent->index = -1;
    system->of_fire = wk_given(&parent->item, "fire");
    if (parent->item.node != NULL && system->of_fire == (parent->system != NULL)) {
        return WK_REJECT(in->error, parent->item.node,
                         "needs one of system and fire, as in {system: shells, at: death}");
    }
    if (parent->system == NULL) {
        return WICK_OK;
    }
    wk_speller speller = {.written = parent->system};
    parent->index = wk_find_named(&scene->particles, sizeof(wk_system), &speller);
    if (parent->index < 0) {
        return WK_REJECT(in->error, wk_child(parent->item.node, "system"), "no particle system is named \"%.60s\"; %s",
                         parent->system, wk_advice(&speller));
    }
    system_at(scene, parent->index)->children |= 1U << parent->at;
    return WICK_OK;
}

static void resolve_births(wick_scene *scene, wk_system *system)
{
    const wk_item *item = &system->body.item;
    system->warm_up = fmax(system->warm_up, scene->warm_up);
    scene->earliest = fmin(scene->earliest, -system->warm_up);
    system->start = wk_given(item, "start") ? system->start : -system->warm_up;
    system->stop = wk_given(item, "stop") ? system->stop : HUGE_VAL;
    if (system->rate.present || system->rate_per_pixel.present || system->count.present || wk_given(item, "steady")) {
        return;
    }
    if (system->parent.index >= 0 && system->parent.at != WK_ALONG_TRAIL) {
        give(&system->count, WK_MOST_PARTICLES, USUAL_BATCH);
    } else {
        give(&system->rate, WK_MOST_PARTICLES, USUAL_RATE);
    }
}

static void resolve_drawing(wk_draw_settings *draw)
{
    draw->textured = draw->texture != NULL;
    if (!wk_given(&draw->item, "blend")) {
        draw->blend = draw->style == WK_POINT_STYLE || draw->style == WK_STREAK_STYLE ? WK_ADD : WK_ALPHA;
    }
    if (!wk_given(&draw->item, "falloff")) {
        draw->falloff = draw->style == WK_STREAK_STYLE ? WK_LINEAR_FALLOFF : WK_NO_FALLOFF;
    }
    if (!wk_given(&draw->item, "aspect")) {
        draw->aspect = draw->style == WK_ELLIPSE_STYLE ? 0.5 : 1;
    }
    if (!wk_given(&draw->item, "lit")) {
        draw->lit = draw->style == WK_SURFACE_STYLE || draw->style == WK_SPHERE_STYLE;
    }
    if (!wk_given(&draw->item, "glow")) {
        draw->glow = draw->blend == WK_ADD && !draw->lit ? 1 : 0;
    }
    if (wk_is_drawn_with_solids(draw)) {
        draw->lit = true;
        draw->glow = 0;
        draw->shadows = false;
    }
}

static bool is_directed(const wk_system *system)
{
    bool directed = system->feeds_fire.momentum.present;
    for (int index = 0; index < system->forces.count; index++) {
        const wk_force_settings *force = (const wk_force_settings *)system->forces.items + index;
        directed |= force->mask.body.item.node != NULL || force->type == WK_DRAG || force->type == WK_CURVE_FORCE;
    }
    return directed;
}

static wick_status resolve_system(wk_reader *in, wick_scene *scene, wk_system *system)
{
    const wk_node *direction = wk_child(system->body.item.node, "direction");
    wk_feed_settings *feed = &system->feeds_fire;
    WK_TRY(wk_attach(in, scene, &system->body));
    WK_TRY(find_parent(in, scene, system));
    WK_TRY(wk_check_amount_of_fuel(in, &feed->item, feed->fuel.count > 0));
    WK_TRY(wk_resolve_fuels(in, &scene->fire, &feed->fuel, false));
    if (feed->fuel.count > 0 && !wk_given(&feed->item, "heat")) {
        give(&feed->heat, feed->heat.high, KINDLING_HEAT);
    }
    resolve_births(scene, system);
    resolve_drawing(&system->draw);
    system->bounces = system->bounce.item.node != NULL;
    system->directed = is_directed(system);
    if (system->bounce.stick && !wk_given(&system->bounce.item, "restitution")) {
        system->bounce.restitution.mean[0] = 0;
    }
    scene->colored |= feed->smoke_color.present || (feed->water.present && scene->fire.steam > 0);
    scene->has_water |= feed->water.present;
    scene->pushed |= feed->momentum.present;
    system->frame_seconds = wk_frame_time(scene, 1);
    system->outward = direction != NULL && direction->kind == WK_SCALAR;
    for (int index = 0; index < system->die_when.count; index++) {
        system->deaths |= (unsigned)((const wk_choice *)system->die_when.items)[index].meaning;
    }
    scene->has_fire |= feed->item.node != NULL;
    scene->watches |= system->rate_per_pixel.present || (system->deaths & WK_DIES_OFF_SCREEN) != 0;
    return WICK_OK;
}

/* Counts the parents above a system, and passes on to them what they must do for its sake. */
static wick_status climb(wk_reader *in, wick_scene *scene, wk_system *system, int *generation)
{
    const wk_node *node = wk_child(system->parent.item.node, "system");
    const bool feeds = system->feeds_fire.item.node != NULL;
    wk_system *above = system;
    system->early |= feeds;
    for (*generation = 0; above->parent.index >= 0; ++*generation) {
        if (*generation == scene->particles.count) {
            return WK_REJECT(in->error, node,
                             "leads into a loop of parents, through \"%.60s\"; remove one parent from it",
                             above->body.item.name);
        }
        above = system_at(scene, above->parent.index);
        above->early |= feeds;
    }
    if (*generation > WK_MOST_GENERATIONS) {
        return WK_REJECT(in->error, node, "makes a chain of %d parents, over the limit of %d", *generation,
                         WK_MOST_GENERATIONS);
    }
    if (!wk_given(&system->body.item, "start")) {
        system->start = -above->warm_up;
    }
    return WICK_OK;
}

wick_status wk_resolve_systems(wk_reader *in, wick_scene *scene)
{
    const int count = scene->particles.count;
    int *generations = wk_arena_take(in->arena, (size_t)count * sizeof *generations);
    int *order = wk_arena_take(in->arena, (size_t)count * sizeof *order);
    if (generations == NULL || order == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    scene->order = order;
    scene->earliest = -scene->warm_up;
    for (int index = 0; index < count; index++) {
        WK_TRY(resolve_system(in, scene, system_at(scene, index)));
    }
    for (int index = 0; index < count; index++) {
        WK_TRY(climb(in, scene, system_at(scene, index), &generations[index]));
    }
    for (int generation = 0; generation <= WK_MOST_GENERATIONS; generation++) {
        for (int index = 0; index < count; index++) {
            if (generations[index] == generation) {
                *order++ = index;
            }
        }
    }
    return WICK_OK;
}

static void give_varied(wk_value *value, double mean, uint32_t stream)
{
    value->mean[0] = mean;
    value->vary_ratio = SPARK_VARIETY;
    value->varies = true;
    value->stream = stream * 0x68e31da4U;
}

void wk_scale_systems(wick_scene *scene)
{
    for (int index = 0; index < scene->particles.count; index++) {
        wk_system *system = system_at(scene, index);
        if (!system->of_fire || system->parent.fire != WK_IN_FLAME) {
            continue;
        }
        if (!wk_given(&system->body.item, "size")) {
            give_varied(&system->size, SPARK_SIZE * scene->source_size / WK_REFERENCE_SIZE, 1);
        }
        system->draw.taper = wk_given(&system->draw.item, "taper") ? system->draw.taper : 1;
        if (!wk_given(&system->body.item, "brightness")) {
            give_varied(&system->brightness, SPARK_BRIGHTNESS, 2);
        }
    }
}
