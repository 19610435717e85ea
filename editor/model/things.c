#include "model/things.h"

#include "model/values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const group groups[] = {
    {"Sources", "fire.sources",
     " fuel power shape.type shape.radius shape.height shape.size position rotation scale start stop "},
    {"Solids", "solids",
     " shape.type shape.file shape.radius shape.height shape.size position rotation scale color mottle "},
    {"Particles", "particles", " rate life speed spread size color brightness draw.style gravity position "},
    {"Forces", "fire.forces", " type strength size magnitude velocity coupling speed radius position axis "},
    {"Lights", "lights", " type file intensity color position direction rotation angle size "},
    {"Volumes", "volumes", " file position rotation scale look.brightness look.smoke_density look.smoke_color "},
    {"Fuels", "fire.fuels", " like soot_yield tint ignition "},
    {"Included scenes", "include", " scene position size start "},
    {"Scene", "", " duration warm_up fps loop time_scale seed "},
    {"Fire", "fire", " voxel_size wind buoyancy turbulence vorticity soot_decay floor "},
    {"Look", "fire.look", " colors colors.ramp brightness smoke_density smoke_color wrinkles bands "},
    {"Camera", "camera", " position look_at fov f_stop "},
    {"Render", "render", " size exposure bloom background ambient quality "},
    {"VDB export", "export", " grids up_axis scale "},
    {NULL, NULL, NULL}};

const starter starters[] = {
    {SOURCE, "Flame", "flame", "{shape: {type: disc, radius: 0.1}, power: 20}", "{shape: {type: disc, radius: 0.2}}"},
    {SOURCE, "Smoke", "smoke",
     "{shape: {type: sphere, radius: 0.1}, position: [0, 0, 0.12], fuel: {}, soot: 3, temperature: 400}", NULL},
    {SOURCE, "Fireball", "fireball",
     "{shape: {type: point}, position: [0, 0, 0.2], fuel: petrol, mass: 0.005, start: 0.1, stop: 0.1}",
     "{shape: {type: sphere, radius: 0.2}, position: [0, 0, 0.3], start: 0.1, stop: 0.2}"},
    {SOLID, "Ground", "ground", "{shape: {type: plane}, color: 0.15, mottle: 0.5}", NULL},
    {SOLID, "Box", "box", "{shape: {type: box, size: 0.2}, position: [0.4, 0, 0.1], color: 0.3}", NULL},
    {SOLID, "Sphere", "sphere", "{shape: {type: sphere, radius: 0.1}, position: [0, 0, 0.6], color: 0.3}", NULL},
    {SOLID, "Cylinder", "cylinder",
     "{shape: {type: cylinder, radius: 0.05, height: 0.4}, position: [-0.4, 0, 0.2], color: 0.3}", NULL},
    {SOLID, "Mesh from a file", NULL, NULL, NULL},
    {SYSTEM, "Embers from the flames", "embers",
     "{parent: {fire: flame}, rate: 40, life: {mean: 0.35, vary: 0.15}, follow_fire: 4, size: 0.004, "
     "color: {over_life: {0: \"#ffb050\", 1: \"#ff300000\"}}, draw: {style: streak, length: 0.015}}",
     NULL},
    {SYSTEM, "Sparks", "sparks",
     "{rate: 300, life: {mean: 0.7, vary: 0.3}, speed: {mean: 3, vary: 1}, spread: 30, gravity: [0, 0, -9.8], size: "
     "0.005, "
     "color: {over_life: {0: \"#ffd890\", 1: \"#ff400000\"}}, brightness: 4, draw: {style: streak, length: 0.02}}",
     NULL},
    {SYSTEM, "Puffs of smoke", "puffs",
     "{rate: 20, life: 2, speed: 0.6, spread: 12, size: {over_life: {0: 0.1, 1: 0.5}}, angle: {mean: 0, vary: 180}, "
     "color: {over_life: {0: \"#c0c0c0a0\", 1: \"#c0c0c000\"}}, draw: {sprite: puff}}",
     NULL},
    {FORCE, "Turbulence", "+", "{type: random, strength: 2, size: 0.2}", NULL},
    {FORCE, "Vortex", "+", "{type: vortex, position: [0, 0, 0.5], magnitude: 1}", NULL},
    {FORCE, "Attractor", "+", "{type: attract, position: [0.5, 0, 0.8], strength: 1}", NULL},
    {FORCE, "Flow", "+", "{type: flow, velocity: [1, 0, 0]}", NULL},
    {FORCE, "Drag", "+", "{type: drag}", NULL},
    {LIGHT, "Sun", "sun", "{type: sun}", NULL},
    {LIGHT, "Point", "lamp", "{type: point, position: [-0.6, -0.6, 1], intensity: 2}", NULL},
    {LIGHT, "Spot", "spot", "{type: spot, position: [0, 0, 1.2]}", NULL},
    {LIGHT, "Area", "panel", "{type: area, position: [0, 0, 1.2]}", NULL},
    {LIGHT, "Environment from a file", NULL, NULL, NULL},
    {VOLUME, "From a VDB file", NULL, NULL, NULL},
    {FUEL_KIND, "Like propane", "gas", "{like: propane}", "{}"},
    {THING_KINDS, NULL, NULL, NULL, NULL}};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

thing_kind kind_of(const wick_key *item)
{
    thing_kind kind = SOURCE;
    while (item->name != NULL && kind < INCLUSION && !starts_with(item->path, groups[kind].path)) {
        kind++;
    }
    return item->name != NULL ? kind : FORCE;
}

static bool is_written(const document *own, const char *path)
{
    char *value = yaml_at(own, path);
    const bool found = value != NULL;
    free(value);
    return found;
}

/* The path that a new item of a list gets: an unused name like `name`, or for + the next index. */
static void find_place(const document *own, const char *list, const char *name, char made[WICK_LONGEST_PATH])
{
    const bool listed = strcmp(name, "+") == 0;
    int length = listed ? 0 : (int)strlen(name);
    snprintf(made, WICK_LONGEST_PATH, "%s.%s", list, listed ? "0" : name);
    while (length > 1 && isdigit((unsigned char)name[length - 1]) != 0) {
        length--;
    }
    wick_key sun = {.size = sizeof sun};
    const bool has_sun = wick_scene_key(own->scene, "lights.sun.type", &sun, NULL) == WICK_OK;
    for (int number = listed ? 1 : 2; is_written(own, made) || (has_sun && strcmp(made, "lights.sun") == 0); number++) {
        snprintf(made, WICK_LONGEST_PATH, "%s.%.*s%d", list, length, name, number);
    }
}

static bool add_item(document *own, const char *list, const char *name, const char *keys, char made[WICK_LONGEST_PATH])
{
    strings steps = {0};
    find_place(own, list, name, made);
    add_string(&steps, "%s.%s=%s", list, strcmp(name, "+") == 0 ? name : last_part(made), keys);
    own->in_gesture = false;
    return edit_document(own, steps);
}

bool add_thing(document *own, const starter *start, const char *selected, char made[WICK_LONGEST_PATH])
{
    char list[WICK_LONGEST_PATH];
    snprintf(list, sizeof list, "%s", groups[start->kind].path);
    if (start->kind == FORCE && starts_with(selected, "particles.")) {
        const size_t length = strlen("particles.") + strcspn(selected + strlen("particles."), ".");
        snprintf(list, sizeof list, "%.*s.forces", (int)length, selected);
    }
    wick_key model = {.size = sizeof model};
    wick_scene_key(own->scene, "fire.combustion", &model, NULL);
    const bool papers = strcmp(model.words[(int)model.numbers[0]], "paper") == 0 &&
                        start->keys_for_papers_fuels != NULL &&
                        (model.given || wick_scene_describe(own->scene)->has_fire || is_written(own, "fire.fuels"));
    return add_item(own, list, start->name, papers ? start->keys_for_papers_fuels : start->keys, made);
}

bool add_file(document *own, const char *file, char made[WICK_LONGEST_PATH])
{
    const char *dot = strrchr(name_in(file), '.');
    char extension[16];
    snprintf(extension, sizeof extension, "%s ", dot != NULL ? dot : "none");
    for (char *letter = extension; *letter != '\0'; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    const thing_kind kind = strstr(MESH_EXTENSIONS, extension) != NULL ? SOLID
                            : strstr(".hdr .exr ", extension) != NULL  ? LIGHT
                            : strstr(".vdb ", extension) != NULL       ? VOLUME
                                                                       : THING_KINDS;
    if (kind == THING_KINDS) {
        return fail(&own->problem, "%.700s: expected a scene, a mesh, a VDB file, or an HDR or EXR picture", file);
    }
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(name_in(file), ".=+"), name_in(file));
    char *quoted = in_quotes(file);
    strings keys = {0};
    const bool added = quoted != NULL &&
                       add_string(&keys,
                                  kind == SOLID   ? "{shape: {type: mesh, file: %s}, color: 0.3}"
                                  : kind == LIGHT ? "{type: environment, file: %s}"
                                                  : "{file: %s}",
                                  quoted) != NULL &&
                       add_item(own, groups[kind].path, *name != '\0' ? name : "file", keys.list[0], made);
    free(quoted);
    free_list(keys.list);
    return added;
}

static void list_of(const char *path, char list[WICK_LONGEST_PATH])
{
    snprintf(list, WICK_LONGEST_PATH, "%.*s", (int)(last_part(path) - path - 1), path);
}

bool copy_thing(document *own, const char *path, char made[WICK_LONGEST_PATH])
{
    char list[WICK_LONGEST_PATH];
    char *keys = yaml_at(own, path);
    list_of(path, list);
    /* Only the default sun is not written. */
    const bool copied = add_item(own, list, strcmp(last_part(list), "forces") == 0 ? "+" : last_part(path),
                                 keys != NULL ? keys : "{type: sun}", made);
    free(keys);
    return copied;
}

typedef struct referrers {
    const document *source;
    const char *path, *name; /* the second is NULL if it goes */
    strings *steps;
} referrers;

static void follow_reference(void *context, const wick_key *key)
{
    const referrers *own = context;
    const char *old = last_part(own->path);
    const bool refers = starts_with(own->path, "solids.")
                            ? strcmp(last_part(key->path), "attach_to") == 0
                            : starts_with(own->path, "particles.") && ends_in(key->path, ".parent.system");
    if (refers && key->name != NULL && strcmp(key->name, old) == 0 &&
        (own->name != NULL || starts_with(own->path, "solids."))) {
        set_name(own->steps, key->path, own->name != NULL ? own->name : "");
    }
    if (starts_with(own->path, "fire.fuels.") && own->name != NULL && key->kind == WICK_YAML &&
        ends_in(key->path, "fuel")) {
        char share[2 * WICK_LONGEST_PATH];
        char *value = yaml_at(own->source, key->path);
        snprintf(share, sizeof share, "%s.%s", key->path, old);
        if (value != NULL && strcmp(value, old) == 0) {
            set_name(own->steps, key->path, own->name);
        } else if (is_written(own->source, share)) {
            add_string(own->steps, "=%s=%s", share, own->name);
        }
        free(value);
    }
}

bool rename_thing(document *own, const char *path, const char *name, char made[WICK_LONGEST_PATH])
{
    strings steps = {0};
    wick_scene_visit_every_key(own->scene, 1, follow_reference, &(referrers){own, path, name, &steps});
    add_string(&steps, "=%s=%s", path, name);
    snprintf(made, WICK_LONGEST_PATH, "%.*s%s", (int)(last_part(path) - path), path, name);
    own->in_gesture = false;
    return edit_document(own, steps);
}

typedef struct census {
    const char *list;
    int count;
} census;

static void count_item(void *context, const wick_key *key)
{
    census *own = context;
    own->count += key->kind == WICK_ITEM && starts_with(key->path, own->list) &&
                          last_part(key->path) == key->path + strlen(own->list) + 1
                      ? 1
                      : 0;
}

bool delete_thing(document *own, const char *path)
{
    char list[WICK_LONGEST_PATH];
    strings steps = {0};
    census siblings = {list, 0};
    list_of(path, list);
    wick_scene_visit_every_key(own->scene, 1, follow_reference, &(referrers){own, path, NULL, &steps});
    wick_scene_visit_every_key(own->scene, 1, count_item, &siblings);
    /* A scene that names no lights has a sun. */
    add_string(&steps, "%s=%s", siblings.count > 1 ? path : list,
               siblings.count <= 1 && strcmp(list, "lights") == 0 ? "{}" : "");
    own->in_gesture = false;
    return edit_document(own, steps);
}
