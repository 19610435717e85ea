/* The real fuels, and which of the two models a scene burns by. */
#include "scene/resolve.h"
#include "scene/rows.h"

#include <string.h>

#define LEAST_POOL_FLUX 0.016 /* kg/m^2/s; a small pool is heated by convection, and not by its flame's glow */
#define DEFAULT_YIELD 0.005   /* a small fire's smoke is then too thin to need voxels, and a large one's is thick */

/* Each for a kilogram, and growing as the cube root of the mass. */
#define QUICKEST_RELEASE 0.05 /* seconds */
#define FIREBALL_SECONDS 0.45 /* Roberts 1982 */
#define SPRAY_SECONDS 0.4     /* in which the drops of a burst boil away */
#define SPRAY_RADIUS 2.8      /* metres that they fly */

typedef struct real_fuel {
    double heat_of_combustion; /* MJ/kg */
    double oxygen_per_kg, radiant_share, soot_yield;
    double sooting;         /* the most of the unburnt fuel that is soot within the flame */
    double ignition;        /* K */
    double pool_flux;       /* kg/m^2/s, of a large pool */
    double pool_extinction; /* 1/m, in Babrauskas's (1983) law for smaller ones; 0 if the size does not matter */
    double heat_capacity;   /* kJ/kg/K, of its vapour near 900 K */
} real_fuel;

/* clang-format off */
const wk_word wk_real_fuel_words[] = {
    {"methane", 1}, {"propane", 2}, {"methanol", 3}, {"heptane", 4}, {"petrol", 5}, {"diesel", 6}, {"wood", 7},
    {"wax", 8}, {NULL, 0}};

static const real_fuel real_fuels[] = {
    {50.0, 3.99, 0.21, 0,     0.01, 810, 0.078, 1.1, 4.4},
    {46.3, 3.63, 0.28, 0.01,  0.05, 740, 0.099, 1.4, 3.8},
    {19.9, 1.50, 0.22, 0,     0,    710, 0.016, 0,   2.6},
    {44.6, 3.51, 0.31, 0.02,  0.08, 490, 0.080, 1.1, 3.6},
    {43.7, 3.4,  0.3,  0.06,  0.15, 550, 0.055, 2.1, 3.5},
    {43.0, 3.4,  0.3,  0.1,   0.2,  500, 0.039, 3.5, 3.5},
    {15.0, 1.2,  0.3,  0.015, 0.03, 700, 0.011, 0,   2.0},
    {43.8, 3.45, 0.17, 0,     0.15, 520, 0.022, 0,   3.5},
};
/* clang-format on */
_Static_assert(WK_COUNT(real_fuels) + 1 == WK_COUNT(wk_real_fuel_words), "each has a name");

double wk_pool_mass_flow(const wk_fuel *fuel, double area)
{
    const double depth = fuel->pool_extinction * sqrt(4 * area / WK_PI);
    return area * (depth > 0 ? fmax(fuel->pool_flux * (1 - wk_exp(-depth)), LEAST_POOL_FLUX) : fuel->pool_flux);
}

/* 0 if there is none. */
static int real_fuel_named(const char *name)
{
    const wk_word *word = wk_real_fuel_words;
    while (word->text != NULL && (name == NULL || strcmp(word->text, name) != 0)) {
        word++;
    }
    return (int)word->meaning;
}

bool wk_is_wood(const wk_fuel *fuel)
{
    return fuel->like == real_fuel_named("wood");
}

static void complete(wk_fuel *fuel)
{
    const real_fuel *like = &real_fuels[fuel->like - 1];
    const wk_item *item = &fuel->item;
    fuel->heat_of_combustion =
        wk_given(item, "heat_of_combustion") ? fuel->heat_of_combustion : like->heat_of_combustion;
    fuel->soot_yield = wk_given(item, "soot_yield") ? fuel->soot_yield : like->soot_yield;
    fuel->radiant_share = wk_given(item, "radiant_share") ? fuel->radiant_share : like->radiant_share;
    fuel->oxygen_per_kg = like->oxygen_per_kg * fuel->heat_of_combustion / like->heat_of_combustion;
    fuel->sooting = fmax(like->sooting, 2 * fuel->soot_yield);
    fuel->heat_capacity = like->heat_capacity;
    fuel->pool_flux = like->pool_flux;
    fuel->pool_extinction = like->pool_extinction;
    if (!wk_given(item, "ignition")) {
        wk_make_constant(&fuel->ignition, &like->ignition, 1);
    }
}

/* The first of the keys that the section gives, or NULL. The list ends with NULL. */
static const wk_node *first_given(const wk_item *item, const char *const *keys)
{
    while (*keys != NULL && !wk_given(item, *keys)) {
        keys++;
    }
    return *keys != NULL ? wk_child(item->node, *keys) : NULL;
}

static const char *const paper_keys[] = {"heat", "burn_rate", "oxygen", "soot", "release", "ember", NULL};

bool wk_is_paper_key(const char *key)
{
    const char *const *known = paper_keys;
    while (*known != NULL && strcmp(*known, key) != 0) {
        known++;
    }
    return *known != NULL;
}

static wick_status check_declared(wk_reader *in, wk_fuel *fuel)
{
    static const char *const of_real[] = {"heat_of_combustion", "soot_yield", "radiant_share", NULL};
    const wk_node *wrong = first_given(&fuel->item, fuel->like != 0 ? paper_keys : of_real);
    if (wrong != NULL) {
        return WK_REJECT(in->error, wrong, "%s",
                         fuel->like != 0
                             ? "is a key of the paper's fuels; a real one has heat_of_combustion, soot_yield, "
                               "radiant_share, ignition, tint and pyrolysis"
                             : "is a key of real fuels; say which this is like, as in like: propane");
    }
    if (fuel->like != 0) {
        complete(fuel);
    }
    return WICK_OK;
}

/* Where one of them names a real fuel that the scene does not declare, or NULL. */
static const wk_node *names_real_fuel(const wk_fire_settings *fire, const wk_list *amounts)
{
    for (int index = 0; index < amounts->count; index++) {
        const wk_item *item = &((const wk_amount *)amounts->items)[index].item;
        if (real_fuel_named(item->name) != 0 &&
            wk_find_named(&fire->fuels, sizeof(wk_fuel), &(wk_speller){.written = item->name}) < 0) {
            return item->node;
        }
    }
    return NULL;
}

/* The first place where the scene needs real fuels, or NULL. */
static const wk_node *needs_real_fuels(const wick_scene *scene)
{
    static const char *const amounts[] = {"power", "mass", NULL};
    const wk_fire_settings *fire = &scene->fire;
    const wk_node *found = NULL;
    for (int index = 0; index < fire->fuels.count && found == NULL; index++) {
        found = wk_child(((const wk_fuel *)fire->fuels.items)[index].item.node, "like");
    }
    for (int index = 0; index < fire->sources.count && found == NULL; index++) {
        const wk_source *source = (const wk_source *)fire->sources.items + index;
        found = first_given(&source->body.item, amounts);
        found = found != NULL ? found : names_real_fuel(fire, &source->fuel);
        found = found != NULL ? found : names_real_fuel(fire, &source->solid_fuel);
    }
    for (int index = 0; index < scene->particles.count && found == NULL; index++) {
        const wk_feed_settings *feed = &wk_system_at(scene, index)->feeds_fire;
        found = first_given(&feed->item, amounts);
        found = found != NULL ? found : names_real_fuel(fire, &feed->fuel);
    }
    return found;
}

static bool has_fire(const wick_scene *scene)
{
    bool found = scene->fire.sources.count > 0;
    for (int index = 0; index < scene->particles.count; index++) {
        found |= wk_system_at(scene, index)->feeds_fire.item.node != NULL;
    }
    return found;
}

wick_status wk_choose_combustion(wk_reader *in, wick_scene *scene)
{
    wk_fire_settings *fire = &scene->fire;
    const wk_node *need = needs_real_fuels(scene);
    const wk_fuel *of_paper = NULL;
    for (int index = 0; index < fire->fuels.count; index++) {
        wk_fuel *fuel = (wk_fuel *)fire->fuels.items + index;
        WK_TRY(check_declared(in, fuel));
        of_paper = of_paper == NULL && fuel->like == 0 ? fuel : of_paper;
    }
    if (!wk_given(&fire->item, "combustion")) {
        fire->combustion = need != NULL || (of_paper == NULL && has_fire(scene)) ? WK_REAL_FUELS : WK_PAPER_FUELS;
    } else if (need != NULL && fire->combustion == WK_PAPER_FUELS) {
        return WK_REJECT(in->error, need, "needs real fuels; remove it, or remove fire.combustion");
    }
    if (of_paper != NULL && fire->combustion == WK_REAL_FUELS) {
        return WK_REJECT(
            in->error, need != NULL ? need : of_paper->item.node,
            "needs real fuels, and \"%.60s\" is one of the paper's; give it a like, such as like: propane, "
            "in place of its keys",
            of_paper->item.name);
    }
    if (fire->velocity_voxel_scale == 3) {
        return WK_REJECT(in->error, wk_child(fire->item.node, "velocity_voxel_scale"),
                         "expected 1, 2, 4 or auto, found 3");
    }
    return WICK_OK;
}

static wick_status add_fuel(wk_reader *in, wk_fire_settings *fire, const wk_amount *amount, const char *name, int like)
{
    if (fire->fuels.count == WK_MOST_FUELS) {
        return WK_REJECT(in->error, amount->item.node, "makes more fuels than the limit of %d", WK_MOST_FUELS);
    }
    wk_fuel *fuels = wk_arena_take(in->arena, (size_t)(fire->fuels.count + 1) * sizeof *fuels);
    if (fuels == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    for (int index = 0; index < fire->fuels.count; index++) {
        fuels[index] = ((const wk_fuel *)fire->fuels.items)[index];
    }
    wk_fuel *fuel = &fuels[fire->fuels.count];
    fire->fuels = (wk_list){fuels, fire->fuels.count + 1};
    WK_TRY(wk_read_section(in, &wk_fuel_section, NULL, fuel));
    fuel->item.name = name;
    fuel->like = like;
    complete(fuel);
    fuel->soot_yield = strcmp(name, "default") == 0 ? DEFAULT_YIELD : fuel->soot_yield;
    return WICK_OK;
}

wick_status wk_resolve_real_fuel(wk_reader *in, wk_fire_settings *fire, wk_amount *amount, bool solid)
{
    const wk_item *first = fire->fuels.count > 0 ? fire->fuels.items : NULL;
    const char *name = amount->item.name;
    if (name == NULL) {
        name = first != NULL && first->node != NULL ? first->name : "default";
    }
    const bool is_default = strcmp(name, "default") == 0;
    wk_speller speller = {.written = name};
    if (is_default && solid && (first == NULL || first->node == NULL)) {
        speller.written = "wood";
    }
    amount->fuel = wk_find_named(&fire->fuels, sizeof(wk_fuel), &speller);
    if (amount->fuel >= 0) {
        return WICK_OK;
    }
    const int like = real_fuel_named(is_default && !solid ? "heptane" : is_default ? "wood" : name);
    for (const wk_word *word = wk_real_fuel_words; word->text != NULL && like == 0; word++) {
        wk_consider(&speller, word->text);
    }
    amount->fuel = fire->fuels.count;
    return like != 0 ? add_fuel(in, fire, amount, speller.written, like)
                     : WK_REJECT(in->error, amount->item.node, "no such fuel; %s", wk_advice(&speller));
}

wick_status wk_check_amount_of_fuel(wk_reader *in, const wk_item *item, bool has_fuel)
{
    const wk_node *mass = wk_child(item->node, "mass");
    const wk_node *power = wk_child(item->node, "power");
    if ((mass != NULL || power != NULL) && !has_fuel) {
        return WK_REJECT(in->error, mass != NULL ? mass : power, "has no fuel to give; add one, as in fuel: propane");
    }
    return mass != NULL && power != NULL ? WK_REJECT(in->error, mass, "cannot stand beside power; keep one of them")
                                         : WICK_OK;
}

wick_status wk_time_release(wk_reader *in, wk_source *source)
{
    const wk_node *mass = wk_child(source->body.item.node, "mass");
    if (mass != NULL && !wk_given(&source->body.item, "stop")) {
        return WK_REJECT(in->error, mass, "needs a stop, by which it has all been given off, as in stop: 0.2");
    }
    if (source->stop == source->start && source->fuel.count > 0) {
        source->stop += mass != NULL ? QUICKEST_RELEASE * wk_power(fmax(source->mass, 1e-6), 1.0 / 3)
                                     : sqrt(wk_measure_source(source).size / WK_GRAVITY);
    }
    if (source->mass > 0) {
        const double root = wk_power(source->mass, 1.0 / 3);
        source->burst = wk_clamp(1.5 - (source->stop - source->start) / (FIREBALL_SECONDS * root), 0, 1);
        source->spray_radius = source->burst * SPRAY_RADIUS * root;
        source->stop = fmax(source->stop, source->start + source->burst * SPRAY_SECONDS * root);
    }
    return WICK_OK;
}
