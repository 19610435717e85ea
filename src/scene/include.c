/* `include`: the parts of other scenes are copied into a scene's tree before it is read, under their inclusion's name.
 */
#include "scene/resolve.h"
#include "scene/rows.h"

#define MOST_NESTING 8

typedef struct expansion {
    wk_reader *in;
    const wick_loader *loader;
    int count;
    size_t bytes;
} expansion;

/* One scene on its way into another. */
typedef struct merge {
    wk_reader *in;
    const char *name;
    wk_node *host, *guest;
} merge;

#define EACH_ENTRY(entry, owner) \
    for (wk_node *entry = (owner) != NULL ? (owner)->first : NULL, *following = NULL; \
         (entry) != NULL && (following = (entry)->next, true); (entry) = following)

static bool has_text(const wk_node *map, const char *key, const char *text)
{
    const wk_node *node = wk_child(map, key);
    return node != NULL && node->kind == WK_SCALAR && strcmp(node->text, text) == 0;
}

static wick_status prefix(wk_reader *in, const char *start, size_t length, const char *joint, const char **text)
{
    const size_t size = length + strlen(joint) + strlen(*text) + 1;
    char *joined = wk_arena_take(in->arena, size);
    if (joined == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    snprintf(joined, size, "%.*s%s%s", (int)length, start, joint, *text);
    *text = joined;
    return WICK_OK;
}

static wick_status qualify(const merge *own, const char **name)
{
    return prefix(own->in, own->name, strlen(own->name), "-", name);
}

/* The files that an included file names are relative to it. */
static wick_status rebase_files(wk_reader *in, wk_node *node, const char *path)
{
    static const wk_word keys[] = {{"file", 0},       {"texture", 0}, {"picture", 0}, {"scene", 0},
                                   {"background", 0}, {"ocio", 0},    {NULL, 0}};
    const char *last = strrchr(path, '/');
    if (last == NULL) {
        return WICK_OK;
    }
    const bool names_file = node->kind == WK_SCALAR && node->key != NULL && strchr(node->text, '.') != NULL &&
                            !wk_parse_number(node->text, &(double){0}) &&
                            wk_find_word(keys, &(wk_node){.kind = WK_SCALAR, .text = node->key}) != NULL;
    WK_TRY(names_file && node->text[0] != '/' ? prefix(in, path, (size_t)(last - path), "/", &node->text) : WICK_OK);
    EACH_ENTRY (child, node) {
        WK_TRY(rebase_files(in, child, path));
    }
    return WICK_OK;
}

static bool same_tree(const wk_node *a, const wk_node *b)
{
    bool same = b != NULL && a->kind == b->kind && a->count == b->count &&
                (a->kind != WK_SCALAR || strcmp(a->text, b->text) == 0);
    for (const wk_node *child = a->first, *other = same ? b->first : NULL; child != NULL && same;
         child = child->next, other = other->next) {
        same = same_tree(child, a->kind == WK_MAP ? wk_child(b, child->key) : other);
    }
    return same;
}

/* Makes it if there is none. */
static wick_status entry_of(const merge *own, wk_node *map, const char *key, wk_node_kind kind, wk_node **entry)
{
    *entry = wk_child(map, key);
    if (*entry == NULL) {
        *entry = wk_arena_take(own->in->arena, sizeof **entry);
        if (*entry == NULL) {
            return WK_NO_MEMORY(own->in->error);
        }
        **entry = (wk_node){.key = key, .origin = own->guest->origin};
        wk_append_child(map, *entry);
    }
    (*entry)->kind = (*entry)->kind == WK_NOTHING ? kind : (*entry)->kind;
    return (*entry)->kind == kind ? WICK_OK
                                  : WK_REJECT(own->in->error, *entry, "expected a %s", kind == WK_MAP ? "map" : "list");
}

/* Gives a section the keys that it leaves out. */
static void fill_in(const wk_section *section, wk_node *to, wk_node *from)
{
    to->kind = to->kind == WK_NOTHING ? WK_MAP : to->kind;
    EACH_ENTRY (entry, to->kind == WK_MAP && from != NULL && from->kind == WK_MAP ? from : NULL) {
        wk_node *own = wk_child(to, entry->key);
        if (own == NULL) {
            wk_append_child(to, entry);
        }
        for (const wk_parameter *row = section->rows; row < section->rows + section->count && own != NULL; row++) {
            if (row->type == WK_SECTION && row->words == NULL && strcmp(row->name, entry->key) == 0) {
                fill_in(row->section, own, entry);
            }
        }
    }
}

/* A fuel that the host has under the same name is shared if it is the same, and else renamed. */
static bool clashes(const merge *own, const char *fuel)
{
    const wk_node *guests = wk_child(wk_child(wk_child(own->guest, "fire"), "fuels"), fuel);
    const wk_node *hosts = wk_child(wk_child(wk_child(own->host, "fire"), "fuels"), fuel);
    return guests != NULL && hosts != NULL && !same_tree(guests, hosts);
}

/* An amount that names no fuel is of its own scene's first. */
static wick_status name_fuel(const merge *own, wk_node *owner, const char *key)
{
    const wk_node *fuels = wk_child(wk_child(own->guest, "fire"), "fuels");
    wk_node *amount = wk_child(owner, key);
    if (fuels == NULL || fuels->kind != WK_MAP || fuels->first == NULL || amount == NULL) {
        return WICK_OK;
    }
    if (amount->kind == WK_SCALAR && !wk_parse_number(amount->text, &(double){0})) {
        return clashes(own, amount->text) ? qualify(own, &amount->text) : WICK_OK;
    }
    if (amount->kind == WK_SCALAR || wk_child(amount, "mean") != NULL || wk_child(amount, "over_time") != NULL ||
        wk_child(amount, "over_life") != NULL) {
        wk_node *share = amount;
        wk_remove_entry(owner, share);
        WK_TRY(entry_of(own, owner, key, WK_MAP, &amount));
        share->key = fuels->first->key;
        wk_append_child(amount, share);
    }
    EACH_ENTRY (share, amount->kind == WK_MAP ? amount : NULL) {
        WK_TRY(clashes(own, share->key) ? qualify(own, &share->key) : WICK_OK);
    }
    wk_remove_entry(amount, NULL);
    return WICK_OK;
}

static wick_status follow_names(const merge *own, wk_node *node)
{
    const char *owner = node->parent != NULL ? node->parent->key : NULL;
    if (node->kind == WK_SCALAR && node->key != NULL &&
        (strcmp(node->key, "attach_to") == 0 ||
         (strcmp(node->key, "system") == 0 && owner != NULL && strcmp(owner, "parent") == 0))) {
        return qualify(own, &node->text);
    }
    if (owner != NULL && strcmp(owner, "sources") == 0 && node->kind == WK_MAP && wk_child(node, "fuel") == NULL &&
        wk_child(node, "solid_fuel") == NULL) {
        wk_node *all = NULL;
        WK_TRY(entry_of(own, node, "fuel", WK_SCALAR, &all));
        all->text = "1";
    }
    WK_TRY(name_fuel(own, node, "fuel"));
    WK_TRY(name_fuel(own, node, "solid_fuel"));
    EACH_ENTRY (child, node) {
        WK_TRY(follow_names(own, child));
    }
    return WICK_OK;
}

/* A scene has one ground and one sun. */
static bool is_there_already(const wk_node *part, const wk_node *others)
{
    const bool is_plane = has_text(wk_child(part, "shape"), "type", "plane") && wk_child(part, "rotation") == NULL;
    bool found = false;
    WK_EACH_CHILD (other, others) {
        const bool same_scene = other->origin == part->origin;
        found |= !same_scene && is_plane && has_text(wk_child(other, "shape"), "type", "plane") &&
                 wk_child(other, "rotation") == NULL;
        found |= !same_scene && has_text(part, "type", "sun") && has_text(other, "type", "sun");
    }
    return found;
}

/* Where the host has a part of the same name, that overrides its keys. */
static wick_status move_parts(const merge *own, const wk_section *section, const char *key, wk_node *from, wk_node *to)
{
    wk_node *parts = wk_child(from, key);
    wk_node *joined = NULL;
    if (parts == NULL || parts->kind != WK_MAP) {
        return WICK_OK;
    }
    const bool are_fuels = strcmp(key, "fuels") == 0;
    WK_TRY(entry_of(own, to, key, WK_MAP, &joined));
    wk_remove_entry(from, parts);
    EACH_ENTRY (child, parts) {
        const wk_node *namesake = wk_child(joined, child->key);
        WK_TRY(!are_fuels || (namesake != NULL && !same_tree(child, namesake)) ? qualify(own, &child->key) : WICK_OK);
        if (wk_child(joined, child->key) != NULL) {
            fill_in(wk_row_named(section, key)->section, wk_child(joined, child->key), child);
        } else if (!is_there_already(child, joined)) {
            wk_append_child(joined, child);
        }
    }
    return WICK_OK;
}

static wick_status move_forces(const merge *own, wk_node *from, wk_node *to)
{
    wk_node *forces = wk_child(from, "forces");
    wk_node *others = NULL;
    if (forces == NULL || forces->kind != WK_LIST) {
        return WICK_OK;
    }
    WK_TRY(entry_of(own, to, "forces", WK_LIST, &others));
    EACH_ENTRY (force, forces) {
        bool known = false;
        WK_EACH_CHILD (other, others) {
            known |= same_tree(force, other);
        }
        if (!known) {
            wk_append_child(others, force);
        }
    }
    return WICK_OK;
}

static wick_status merge_fire(const merge *own, wk_node *fire)
{
    const wk_section *section = wk_row_named(&wk_scene_section, "fire")->section;
    wk_node *hosts = NULL;
    WK_TRY(entry_of(own, own->host, "fire", WK_MAP, &hosts));
    WK_TRY(move_parts(own, section, "fuels", fire, hosts));
    WK_TRY(move_parts(own, section, "sources", fire, hosts));
    WK_TRY(move_forces(own, fire, hosts));
    wk_remove_entry(fire, wk_child(fire, "bounds"));
    wk_remove_entry(fire, wk_child(fire, "sparse"));
    fill_in(section, hosts, fire);
    return WICK_OK;
}

static wick_status merge_scene(const merge *own, bool warms_up)
{
    static const char *const parts[] = {"particles", "solids", "volumes", "lights"};
    static const char *const left_behind[] = {"fps",     "duration", "time_scale", "seed",    "loop",
                                              "preview", "camera",   "export",     "include", "fire"};
    wk_node *fire = wk_child(own->guest, "fire");
    WK_TRY(follow_names(own, own->guest));
    WK_TRY(fire != NULL && fire->kind == WK_MAP ? merge_fire(own, fire) : WICK_OK);
    for (int index = 0; index < WK_COUNT(parts); index++) {
        WK_TRY(move_parts(own, &wk_scene_section, parts[index], own->guest, own->host));
    }
    for (int index = 0; index < WK_COUNT(left_behind); index++) {
        wk_remove_entry(own->guest, wk_child(own->guest, left_behind[index]));
    }
    wk_remove_entry(own->guest, warms_up ? NULL : wk_child(own->guest, "warm_up"));
    fill_in(&wk_scene_section, own->host, own->guest);
    return WICK_OK;
}

typedef struct parsing {
    expansion *all;
    wk_node *root;
} parsing;

static wick_status parse_included(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    parsing *own = out;
    own->all->bytes += asset->text_length;
    if (asset->text == NULL) {
        return WK_REJECT(in->error, node, "is no preset, and the loader gives no scene of that name");
    }
    if (own->all->bytes > WICK_MOST_SCENE_BYTES) {
        return WK_REJECT(in->error, node, "takes the included scenes over the limit of %d bytes",
                         WICK_MOST_SCENE_BYTES);
    }
    const char *origin = wk_arena_text(in->arena, node->text, strlen(node->text));
    WK_TRY(origin != NULL ? wk_parse(in->arena, origin, true, asset->text, asset->text_length, &own->root, in->error)
                          : WK_NO_MEMORY(in->error));
    return own->root->kind == WK_MAP ? rebase_files(in, own->root, origin)
                                     : WK_REJECT(in->error, node, "is no scene: it holds no map of keys");
}

static wick_status open_included(expansion *all, const wk_inclusion *place, wk_node **root)
{
    const wk_node *node = wk_child(place->item.node, "scene");
    const wick_preset *preset = wick_preset_named(place->scene);
    parsing own = {.all = all};
    if (preset == NULL && strpbrk(place->scene, "./") == NULL) {
        wk_speller speller = {.written = place->scene};
        for (int index = 0; wick_preset_at(index) != NULL; index++) {
            wk_consider(&speller, wick_preset_at(index)->name);
        }
        return WK_REJECT(all->in->error, node, "is no preset, nor a file with an extension; %s", wk_advice(&speller));
    }
    WK_TRY(preset != NULL
               ? parse_included(all->in, node, &(wick_asset){.text = preset->text, .text_length = strlen(preset->text)},
                                &own)
               : wk_load(all->in, all->loader, node, (wick_asset){.kind = WICK_SCENE}, parse_included, &own));
    *root = own.root;
    wk_node *changes = wk_child(place->item.node, "set");
    if (changes != NULL && changes->kind != WK_MAP) {
        return WK_REJECT(all->in->error, changes,
                         "expected a map from dotted paths to values, such as {fire.wind: [1, 0, 0]}");
    }
    EACH_ENTRY (change, changes) {
        WK_TRY(wk_set_path(all->in->arena, own.root, change->key, strlen(change->key), *change, all->in->error));
    }
    return WICK_OK;
}

/* Unless it gives its own, a scene lasts until the last that it includes has ended. */
static void lengthen(wk_node *root, wk_node *duration)
{
    wk_node *own = wk_child(root, "duration");
    double seconds[2] = {0, 0};
    if (own == NULL) {
        wk_append_child(root, duration);
    } else if (wk_parse_number(own->text, &seconds[0]) && wk_parse_number(duration->text, &seconds[1]) &&
               seconds[1] > seconds[0]) {
        own->text = duration->text;
    }
}

static wick_status expand(expansion *all, wk_node *root, int depth)
{
    const wk_node *included = wk_child(root, "include");
    const bool timed = wk_child(root, "duration") != NULL;
    EACH_ENTRY (entry, included != NULL && included->kind == WK_MAP ? included : NULL) {
        wk_inclusion place = {0};
        merge own = {all->in, entry->key, .host = root};
        if (depth == MOST_NESTING || ++all->count > WK_MOST_INCLUDES) {
            return WK_REJECT(
                all->in->error, entry,
                "is past the limit of %d inclusions, or of %d within one another; does a scene include itself?",
                WK_MOST_INCLUDES, MOST_NESTING);
        }
        WK_TRY(wk_read_section(all->in, wk_row_named(&wk_scene_section, "include")->section, entry, &place));
        WK_TRY(open_included(all, &place, &own.guest));
        WK_TRY(expand(all, own.guest, depth + 1));
        WK_TRY(wk_place_included(all->in, &place, own.guest));
        wk_node *duration = wk_child(own.guest, "duration");
        WK_TRY(merge_scene(&own, !wk_given(&place.item, "start")));
        if (!timed) {
            lengthen(root, duration);
        }
    }
    return WICK_OK;
}

wick_status wk_expand_includes(wk_reader *in, const wick_loader *loader, wk_node *root)
{
    return expand(&(expansion){in, .loader = loader}, root, 0);
}
