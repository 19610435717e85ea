/* A fire k times as large is the same fire if its times are sqrt(k) times as long (Froude similarity; Quintiere 1989).
 * So each number of an included scene is scaled by its unit. */
#include "scene/resolve.h"
#include "scene/rows.h"

#define JUST_BEFORE 1e-6 /* seconds */

typedef struct placing {
    wk_reader *in;
    const wk_inclusion *place;
    double pace; /* the factor on times */
    bool real_fuels;
} placing;

/* Each number becomes `factor` times itself, plus the shift of its component. */
typedef struct mapping {
    double factor, shift[3];
} mapping;

static bool is(const char *text, const char *wanted)
{
    return text != NULL && strcmp(text, wanted) == 0;
}

static double number_in(const wk_node *section, const char *key, double fallback)
{
    const wk_node *node = wk_child(section, key);
    double number = fallback;
    return node != NULL && node->kind == WK_SCALAR && wk_parse_number(node->text, &number) ? number : fallback;
}

/* Of the size. */
static double power_of(const placing *own, const wk_section *section, const wk_parameter *row, const wk_node *owner)
{
    static const wk_word powers[] = {{"m", 1},        {"1/m", -1},   {"s", 0.5},          {"1/s", -0.5}, {"m/s", 0.5},
                                     {"m^2/s", 1.5},  {"kW", 2.5},   {"kg", 3},           {"kg/s", 2.5}, {"K/s", -0.5},
                                     {"rad/s", -0.5}, {"1/m^2", -2}, {"degrees/s", -0.5}, {NULL, 0}};
    const wk_node *type = wk_child(owner, "type");
    /* A body's `scale` stretches its shape and its mottling. */
    if (is(row->name, "scale") || is(row->name, "shell")) {
        return 1;
    }
    if (section == &wk_shape_section || is(row->name, "mottle_size") || is(row->name, "unit")) {
        return 0;
    }
    /* These are given one metre away. */
    if (is(row->name, "magnitude") || (is(row->name, "strength") && type != NULL && is(type->text, "attract"))) {
        return is(row->name, "magnitude") ? number_in(owner, "tightness", 1) - 0.5 : number_in(owner, "falloff", 2);
    }
    if (is(row->name, "intensity") || is(row->name, "solid_fuel")) {
        return is(row->name, "solid_fuel")
                   ? 3 * own->real_fuels
                   : 2 * (type != NULL && !is(type->text, "sun") && !is(type->text, "environment"));
    }
    const wk_word *found =
        row->unit != NULL ? wk_find_word(powers, &(wk_node){.kind = WK_SCALAR, .text = row->unit}) : NULL;
    return found != NULL ? found->meaning : 0;
}

static mapping mapping_of(const placing *own, const wk_section *section, const wk_parameter *row, const wk_node *owner)
{
    mapping map = {own->place->size == 1 ? 1 : wk_power(own->place->size, power_of(own, section, row, owner)), {0}};
    const bool relative = wk_child(owner, "attach_to") != NULL || wk_child(owner, "parent") != NULL;
    for (int axis = 0; axis < 3; axis++) {
        if ((is(row->name, "position") && !relative) || section == &wk_bounds_section) {
            map.shift[axis] = own->place->position[axis];
        } else if (section == &wk_mask_section && is(row->name, "height")) {
            map.shift[axis] = own->place->position[2];
        } else if (is(row->name, "start") || is(row->name, "stop") ||
                   (is(row->name, "time_offset") && wk_child(owner, "file") != NULL)) {
            map.shift[axis] = own->place->start;
        }
    }
    return map;
}

/* What is no number is left for the reader to judge. */
static wick_status map_text(const placing *own, const char **text, double factor, double shift)
{
    double number = 0;
    if ((factor != 1 || shift != 0) && wk_parse_number(*text, &number)) {
        char written[32];
        *text = wk_arena_text(own->in->arena, written,
                              (size_t)snprintf(written, sizeof written, "%.15g", number * factor + shift));
    }
    return *text != NULL ? WICK_OK : WK_NO_MEMORY(own->in->error);
}

static wick_status map_value(const placing *own, const mapping *map, wk_node *node, int component)
{
    if (node->kind == WK_SCALAR) {
        return map_text(own, &node->text, map->factor, map->shift[wk_min(component, 2)]);
    }
    const bool timed = is(node->key, "over_time") && node->kind == WK_MAP;
    for (wk_node *child = node->first; child != NULL; child = child->next) {
        const mapping spread = {map->factor, {0}};
        if (!is(child->key, "vary_ratio")) {
            WK_TRY(map_value(own, is(node->key, "vary") || is(child->key, "vary") ? &spread : map, child,
                             node->kind == WK_LIST ? child->index : 0));
        }
        WK_TRY(timed ? map_text(own, &child->key, own->pace, own->place->start) : WICK_OK);
    }
    if (timed) {
        wk_remove_entry(node, NULL);
    }
    return WICK_OK;
}

static wick_status give(const placing *own, wk_node *map, const char *key, const char *text, wk_node **given)
{
    WK_TRY(wk_parse(own->in->arena, map->origin, false, text, strlen(text), given, own->in->error));
    (*given)->key = key;
    map->kind = WK_MAP;
    wk_append_child(map, *given);
    return WICK_OK;
}

/* Whether a default must be written out to be scaled. Those that follow from other keys are scaled with them. */
static bool needs_default(const wk_section *section, const wk_parameter *row, const wk_node *owner, const mapping *map)
{
    const bool shifted = map->shift[0] != 0 || map->shift[1] != 0 || map->shift[2] != 0;
    const bool derived = wk_follows_the_source(row) || section == &wk_fuel_section ||
                         (section == &wk_mask_section && wk_child(owner, "shape") == NULL) ||
                         (is(row->name, "life") && wk_child(owner, "life_frames") != NULL) ||
                         (is(row->name, "size") && wk_child(wk_child(owner, "parent"), "fire") != NULL);
    return row->fallback != NULL && !derived &&
           (shifted || (map->factor != 1 && strpbrk(row->fallback, "123456789") != NULL));
}

static wick_status map_section(const placing *own, const wk_section *section, wk_node *node);

static wick_status map_row(const placing *own, const wk_section *section, const wk_parameter *row, wk_node *owner)
{
    wk_node *node = wk_child(owner, row->name);
    if (row->type == WK_SECTION) {
        return map_section(own, row->section, node);
    }
    if (row->section != NULL) {
        for (wk_node *item = node != NULL ? node->first : NULL; item != NULL; item = item->next) {
            WK_TRY(map_section(own, row->section, item));
        }
        return WICK_OK;
    }
    const mapping map = mapping_of(own, section, row, owner);
    if (node == NULL && needs_default(section, row, owner, &map)) {
        WK_TRY(give(own, owner, row->name, row->fallback, &node));
    }
    if (node == NULL && is(row->name, "start") && wk_given(&own->place->item, "start")) {
        WK_TRY(give(own, owner, row->name, "0", &node));
    }
    return node != NULL && row->type != WK_NAME ? map_value(own, &map, node, 0) : WICK_OK;
}

static wick_status map_section(const placing *own, const wk_section *section, wk_node *node)
{
    if (node == NULL || (node->kind != WK_MAP && node->kind != WK_NOTHING)) {
        return WICK_OK;
    }
    const wk_node *type_node = is(section->rows->name, "type") ? wk_child(node, "type") : NULL;
    const wk_word *type = type_node != NULL ? wk_find_word(section->rows->words, type_node) : NULL;
    for (const wk_parameter *row = section->rows; row < section->rows + section->count; row++) {
        if (row->only_for == 0 || (type != NULL && wk_row_applies(row, (int)type->meaning))) {
            WK_TRY(map_row(own, section, row, node));
        }
    }
    return WICK_OK;
}

/* A keyed lamp would hold its first value before that, and so shine before its scene has started. */
static wick_status delay_lamps(const placing *own, const wk_node *lights)
{
    for (const wk_node *light = lights != NULL ? lights->first : NULL; light != NULL; light = light->next) {
        wk_node *keys = wk_child(wk_child(light, "intensity"), "over_time");
        const char *before = "0";
        WK_TRY(map_text(own, &before, 1, own->place->start - JUST_BEFORE));
        const bool repeats = wk_child(wk_child(light, "intensity"), "loop") != NULL;
        WK_TRY(keys != NULL && keys->kind == WK_MAP && !repeats ? give(own, keys, before, "0", &(wk_node *){NULL})
                                                                : WICK_OK);
    }
    return WICK_OK;
}

static bool burns_real_fuels(const wk_node *fire)
{
    const wk_node *combustion = wk_child(fire, "combustion");
    const wk_node *fuels = wk_child(fire, "fuels");
    return combustion != NULL ? is(combustion->text, "real")
                              : fuels == NULL || fuels->first == NULL || wk_child(fuels->first, "like") != NULL;
}

wick_status wk_place_included(wk_reader *in, const wk_inclusion *place, wk_node *root)
{
    static const char *const parts[] = {"warm_up", "fire", "particles", "solids", "volumes", "lights", "render"};
    const placing own = {in, place, sqrt(place->size), burns_real_fuels(wk_child(root, "fire"))};
    for (int index = 0; index < WK_COUNT(parts); index++) {
        WK_TRY(map_row(&own, &wk_scene_section, wk_row_named(&wk_scene_section, parts[index]), root));
    }
    const double seconds = number_in(root, "duration", 2) * number_in(root, "time_scale", 1);
    wk_node *duration = wk_child(root, "duration");
    wk_remove_entry(root, duration);
    WK_TRY(give(&own, root, "duration", "0", &duration));
    WK_TRY(map_text(&own, &duration->text, 1, place->start + seconds * own.pace));
    return place->start > 0 ? delay_lamps(&own, wk_child(root, "lights")) : WICK_OK;
}
