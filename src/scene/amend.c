/* One effect's own copy of a scene, and changes to it by a key's dotted path. */
#include "scene/resolve.h"

#include <string.h>

static bool has_row(const wk_section *section, const void *item, const wk_parameter *row)
{
    return row->only_for == 0 || wk_row_applies(row, *(const int *)((const char *)item + section->rows[0].offset));
}

/* The size of the items of a row that is a list of things with values, or 0. */
static size_t item_size(const wk_parameter *row)
{
    if (row->type == WK_AMOUNTS) {
        return sizeof(wk_amount);
    }
    return row->type == WK_NAMED || row->type == WK_LISTED ? row->section->size : 0;
}

static bool copy_lists(wk_arena *arena, const wk_section *section, char *item)
{
    bool copied = true;
    for (const wk_parameter *row = section->rows; row < section->rows + section->count && copied; row++) {
        if (row->type == WK_SECTION) {
            copied = copy_lists(arena, row->section, item + row->offset);
        } else if (item_size(row) > 0) {
            wk_list *list = (wk_list *)(item + row->offset);
            list->items = wk_arena_copy(arena, list->items, (size_t)list->count * item_size(row));
            copied = list->items != NULL;
            for (int index = 0; index < list->count && row->section != NULL && copied; index++) {
                copied = copy_lists(arena, row->section, (char *)list->items + (size_t)index * item_size(row));
            }
        }
    }
    return copied;
}

/* Makes a list's bodies ride on the copy's solids. */
static void attach_to_copy(const wk_list *bodies, size_t size, const wick_scene *scene, const wick_scene *copy)
{
    for (int index = 0; index < bodies->count; index++) {
        wk_body *body = (wk_body *)((char *)bodies->items + (size_t)index * size);
        if (body->parent != NULL) {
            const ptrdiff_t solid = (const wk_solid *)body->parent - (const wk_solid *)scene->solids.items;
            body->parent = &((const wk_solid *)copy->solids.items)[solid].body;
        }
    }
}

wick_scene *wk_copy_scene(const wick_scene *scene, wk_arena *arena)
{
    wick_scene *copy = wk_arena_copy(arena, scene, sizeof *scene);
    if (copy == NULL || !copy_lists(arena, &wk_scene_section, (char *)copy)) {
        return NULL;
    }
    attach_to_copy(&copy->solids, sizeof(wk_solid), scene, copy);
    attach_to_copy(&copy->fire.sources, sizeof(wk_source), scene, copy);
    attach_to_copy(&copy->volumes, sizeof(wk_volume_settings), scene, copy);
    attach_to_copy(&copy->particles, sizeof(wk_system), scene, copy);
    if (!wk_list_masks(arena, copy)) {
        return NULL;
    }
    for (int index = 0; index < copy->masks.count; index++) {
        attach_to_copy(&(wk_list){((wk_mask_settings **)copy->masks.items)[index], 1}, 0, scene, copy);
    }
    /* With a spare place, which a tint may take. */
    const size_t size = (size_t)scene->export.grids.count * sizeof(wk_choice);
    copy->export.grids.items = wk_arena_take(arena, size + sizeof(wk_choice));
    if (copy->export.grids.items == NULL) {
        return NULL;
    }
    memcpy(copy->export.grids.items, scene->export.grids.items, size);
    return copy;
}

/* What follows `name` and its dot at the start of the path, or NULL. Names may hold dots themselves. */
static const char *after(const char *path, const char *name)
{
    size_t length = strlen(name);
    if (strncmp(path, name, length) != 0 || (path[length] != '.' && path[length] != '\0')) {
        return NULL;
    }
    return path + length + (path[length] == '.' ? 1 : 0);
}

/* The outcome of a search: a value with its row, or the deepest point of failure. */
typedef struct finding {
    const wk_parameter *row;
    wk_value *value;
    const wk_list *list; /* the outermost that holds it, or NULL */
    void *owner;         /* and its item there */
    char name[64];
    wk_speller speller;
} finding;

static void start_spelling(finding *found, const char *path)
{
    snprintf(found->name, sizeof found->name, "%.*s", (int)strcspn(path, "."), path);
    found->speller = (wk_speller){.written = found->name};
}

_Static_assert(offsetof(wk_background, color) == 0, "a background is set as its colour");

static void find_in_section(const wk_section *section, char *item, const char *path, finding *found);

static void find_in_list(const wk_parameter *row, const wk_list *list, const char *path, finding *found)
{
    for (int index = 0; index < list->count; index++) {
        char *item = (char *)list->items + (size_t)index * item_size(row);
        char number[16] = "";
        const char *name = ((const wk_item *)item)->name;
        if (row->type == WK_LISTED) {
            snprintf(number, sizeof number, "%d", index);
        }
        const char *rest = after(path, name != NULL ? name : number);
        if (rest != NULL && row->section != NULL) {
            find_in_section(row->section, item, rest, found);
        } else if (rest != NULL && *rest == '\0') {
            found->row = row;
            found->value = &((wk_amount *)item)->share;
        }
        if (found->row != NULL) {
            found->list = list;
            found->owner = item;
            return;
        }
    }
    if (found->speller.written == NULL) {
        start_spelling(found, path);
        wk_find_named(row->type == WK_NAMED ? list : &(wk_list){0}, item_size(row), &found->speller);
    }
}

static void find_in_section(const wk_section *section, char *item, const char *path, finding *found)
{
    for (const wk_parameter *row = section->rows; row < section->rows + section->count; row++) {
        const char *rest = has_row(section, item, row) ? after(path, row->name) : NULL;
        if (rest == NULL) {
            continue;
        }
        if (row->type == WK_SECTION) {
            find_in_section(row->section, item + row->offset, rest, found);
        } else if (item_size(row) > 0) {
            find_in_list(row, (wk_list *)(item + row->offset), rest, found);
        } else {
            found->row = row;
            const bool takes_numbers = wk_takes_value_forms(row) && (row->flags & WK_FIXED) == 0;
            found->value = takes_numbers && *rest == '\0' ? (wk_value *)(item + row->offset) : NULL;
        }
        return;
    }
    start_spelling(found, path);
    for (const wk_parameter *row = section->rows; row < section->rows + section->count; row++) {
        if (has_row(section, item, row)) {
            wk_consider(&found->speller, row->name);
        }
    }
}

static wick_status set_value(const wk_parameter *row, wk_value *value, const char *path, const double *numbers,
                             int count, wick_error *error)
{
    const bool color = row->type == WK_COLOR || row->type == WK_BACKGROUND;
    const int wanted = color ? 3 + (count == 4) : wk_components(row);
    bool fits = count == wanted || (count == 1 && (color || (row->flags & WK_ONE_FOR_ALL) != 0));
    double all[WK_MOST_COMPONENTS];
    for (int index = 0; index < wanted && fits; index++) {
        all[index] = numbers[count == 1 ? 0 : index];
        fits = all[index] >= row->low && all[index] <= row->high;
    }
    if (!fits) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%.200s: expected %d number%s from %.10g to %.10g", path, wanted,
                       wanted > 1 ? "s" : "", row->low, row->high);
    }
    wk_make_constant(value, all, wanted);
    return WICK_OK;
}

static bool is_bounce(const wk_system *system, const wk_value *value)
{
    return value == &system->bounce.restitution || value == &system->bounce.friction;
}

static const char *objection_of_system(const wk_system *system, const wk_value *value, const wk_amendment *change)
{
    const wk_feed_settings *feed = &system->feeds_fire;
    if (value == &system->life && system->life_frames.present) {
        return "cannot stand beside life_frames; set that";
    }
    if (value == &system->attenuation && !system->life_frames.present) {
        return "needs life_frames to take from";
    }
    if ((value == &feed->soot || value == &feed->heat || value == &feed->power || value == &feed->mass) &&
        feed->item.node == NULL) {
        return "needs the scene to give the system feeds_fire";
    }
    if (value == &system->bounce.run && !system->bounce.stick) {
        return "needs stick: true";
    }
    if (is_bounce(system, value) && !wk_meets_solids(system) && change->playing &&
        (change->hears_hits || system->children != 0)) {
        return "cannot start to bounce while its hits would be heard; set it before the first step, or in the scene";
    }
    return NULL;
}

static bool has_tint(const wick_scene *scene)
{
    bool tinted = false;
    for (int index = 0; index < scene->fire.fuels.count; index++) {
        for (int channel = 0; channel < 3; channel++) {
            tinted |= wk_greatest(&((const wk_fuel *)scene->fire.fuels.items)[index].tint, channel) > 0;
        }
    }
    return tinted;
}

/* Why the new value could not take effect, or NULL. */
static const char *objection(const wick_scene *scene, const finding *found, const wk_amendment *change)
{
    if (found->list == &scene->particles) {
        return objection_of_system(found->owner, found->value, change);
    }
    const bool is_real = scene->fire.combustion == WK_REAL_FUELS;
    if (found->list == &scene->fire.sources && found->value == &((const wk_source *)found->owner)->power &&
        (!is_real || wk_given(found->owner, "mass"))) {
        return "needs a source of real fuel that has no mass";
    }
    if (found->list == &scene->fire.sources && found->value == &((const wk_source *)found->owner)->direction &&
        !((const wk_source *)found->owner)->speed.present) {
        return "needs a speed to go with it";
    }
    if (found->list == &scene->fire.fuels && is_real && wk_is_paper_key(found->row->name)) {
        return "is a key of the paper's fuels, and this one is real";
    }
    if (found->value == &scene->camera.fov && scene->camera.height.present) {
        return "cannot stand beside height, which makes the camera orthographic; set that";
    }
    if (found->value == &scene->camera.fov && scene->camera.focal_length.present) {
        return "cannot stand beside focal_length; set that";
    }
    if (change->playing && !scene->tinted && has_tint(scene)) {
        return "a fire with no tint cannot gain one while it plays; set it before the first step, or in the scene";
    }
    return NULL;
}

/* The default grids end with a tint's. Volumes may need it too. */
static void toggle_tint(wick_scene *scene)
{
    wk_list *grids = &scene->export.grids;
    wk_choice *choices = grids->items;
    scene->tinted = !scene->tinted;
    if (wk_given(&scene->export.item, "grids")) {
        return;
    }
    if (choices[grids->count - 1].meaning != WK_GRID_FLAME_COLOR) {
        choices[grids->count++] = (wk_choice){"flame_color", WK_GRID_FLAME_COLOR};
    } else if (scene->volumes.count == 0 && !wk_has_real_flames(scene)) {
        grids->count--;
    }
}

/* What reading a scene derives from the key. */
static void derive(wick_scene *scene, const finding *found, const wk_amendment *change)
{
    scene->solids_amended |= found->list == &scene->solids;
    if (found->list == &scene->particles) {
        wk_system *system = found->owner;
        system->outward &= found->value != &system->direction;
        system->bounces |= is_bounce(system, found->value);
    } else if (found->list == &scene->fire.sources) {
        wk_source *source = found->owner;
        source->outward &= found->value != &source->direction;
        source->only_solid &= found->value != &source->temperature && found->value != &source->soot;
    } else if (!change->playing && scene->tinted != has_tint(scene)) {
        toggle_tint(scene);
    }
}

wick_status wk_amend_scene(wick_scene *scene, wk_amendment *change, wick_error *error)
{
    const char *path = change->path;
    finding found = {0};
    find_in_section(&wk_scene_section, (char *)scene, path, &found);
    if (found.row == NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%.200s: \"%s\" is unknown there; %s", path, found.name,
                       wk_advice(&found.speller));
    }
    if (found.value == NULL || !found.value->present) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%.200s: %s", path,
                       found.value == NULL ? "cannot change while an effect plays; set it when the scene is read"
                                           : "has no default, so the scene must give it a first value");
    }
    change->value = found.value;
    change->before = *found.value;
    WK_TRY(set_value(found.row, found.value, path, change->numbers, change->count, error));
    const char *why = objection(scene, &found, change);
    const wick_status status =
        why != NULL ? WK_FAIL(error, WICK_BAD_INPUT, "%.200s: %s", path, why) : wk_check_limits(scene, error);
    if (status == WICK_OK) {
        found.value->amended = true;
        derive(scene, &found, change);
    } else {
        *found.value = change->before;
    }
    return status;
}
