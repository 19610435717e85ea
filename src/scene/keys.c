/* A scene's keys as they stand, from the table. */
#include "base/abi.h"
#include "scene/reader.h"
#include "wick/authoring.h"

#include <string.h>

_Static_assert((int)WICK_LIGHT == WK_LIGHT && (int)WICK_EXPORT == WK_EXPORT, "the stages are the same");
_Static_assert(sizeof(wick_keyframe) == sizeof(wk_key), "and so are keyframes");

typedef struct walk {
    void (*visit)(void *context, const wick_key *key);
    void *context;
    const wk_node *root;
    const wk_moment *moment; /* NULL unless every key is wanted */
    const wk_value *pace;    /* which is keyed in the film's seconds */
    double film_seconds;
    char path[WICK_LONGEST_PATH];
} walk;

static size_t step_into(walk *own, const char *name)
{
    const size_t length = strlen(own->path);
    wk_append(own->path, sizeof own->path, "%s%s", length > 0 ? "." : "", name);
    return length;
}

static void read_value(const walk *own, const wk_value *value, wick_key *key)
{
    key->present = value->present;
    key->keyed = value->key_count > 0;
    key->keyframes = (const wick_keyframe *)value->keys;
    key->keyframe_count = value->key_count;
    key->keying = !key->keyed ? WICK_CONSTANT : value->over_life ? WICK_OVER_LIFE : WICK_OVER_TIME;
    key->smooth = value->smooth;
    key->loop = value->loop;
    key->vary_ratio = value->vary_ratio;
    memcpy(key->vary, value->vary, sizeof key->vary);
    if (own->moment != NULL && key->keying == WICK_OVER_TIME) {
        wk_value steady = *value;
        steady.varies = false;
        steady.vary_ratio = 0;
        wk_moment moment = *own->moment;
        moment.time = value == own->pace ? own->film_seconds : moment.time;
        wk_evaluate(&steady, &moment, key->count, key->numbers);
        return;
    }
    for (int component = 0; component < key->count; component++) {
        key->numbers[component] = value->line_count > 0 ? value->lines->value[component] : value->mean[component];
        for (int index = 1; index < value->line_count; index++) {
            const wk_key *line = &value->lines[index];
            const double share = (line->at - line[-1].at) / (value->lines[value->line_count - 1].at - value->lines->at);
            key->numbers[component] +=
                share * ((line->value[component] + line[-1].value[component]) / 2 - value->lines->value[component]);
        }
    }
}

/* False if the row holds something else. */
static bool read_field(const walk *own, const wk_parameter *row, const void *field, wick_key *key)
{
    switch (row->type) {
    case WK_NUMBER:
        key->kind = (row->flags & WK_WHOLE) != 0 ? WICK_WHOLE_NUMBERS : WICK_NUMBERS;
        memcpy(key->numbers, field, (size_t)key->count * sizeof(double));
        return true;
    case WK_INTEGER:
        key->kind = WICK_WHOLE_NUMBERS;
        key->numbers[0] = *(const int *)field;
        key->words[0] = row->words != NULL && (int)row->words->meaning == *(const int *)field ? row->words->text : NULL;
        return true;
    case WK_FLAG:
        key->kind = WICK_FLAG;
        key->numbers[0] = *(const bool *)field ? 1 : 0;
        return true;
    case WK_WORD:
        key->kind = WICK_WORD;
        for (int index = 0; index < WICK_MOST_KEY_WORDS && row->words[index].text != NULL; index++) {
            key->words[index] = row->words[index].text;
            key->numbers[0] = (int)row->words[index].meaning == *(const int *)field ? index : key->numbers[0];
        }
        return true;
    case WK_BACKGROUND:
    case WK_COLOR:
        key->kind = WICK_COLOR;
        key->count = ((const wk_value *)field)->mean[3] != 1 && ((const wk_value *)field)->present ? 4 : 3;
        read_value(own, field, key);
        return true;
    case WK_AMOUNTS:
    case WK_VALUE:
        read_value(own, field, key);
        return true;
    default:
        return false;
    }
}

/* A default that is a map has nodes too, in a document of its own. */
static bool is_written(const walk *own, const wk_node *node)
{
    while (node != NULL && node != own->root) {
        node = node->parent;
    }
    return node != NULL;
}

static void offer_words(const wk_word *words, wick_key *key)
{
    for (int index = 0; words != NULL && index < WICK_MOST_KEY_WORDS && words[index].text != NULL; index++) {
        key->words[index] = words[index].text;
    }
}

static wick_key key_of(const walk *own, const wk_parameter *row, const wk_node *node, wick_key_kind kind)
{
    const wk_node *mean = wk_child(node, "mean");
    wick_key key = {.size = sizeof key,
                    .help = row->help,
                    .unit = row->unit,
                    .kind = kind,
                    .outdates = (wick_stage)row->outdates,
                    .present = node != NULL || row->fallback != NULL,
                    .given = is_written(own, node),
                    .listed = node != NULL && (mean != NULL ? mean : node)->kind == WK_LIST,
                    .may_change = wk_takes_value_forms(row) && (row->flags & WK_FIXED) == 0,
                    .count = wk_components(row),
                    .low = row->low,
                    .high = row->high};
    snprintf(key.path, sizeof key.path, "%s", own->path);
    snprintf(key.target, sizeof key.target, "%s%s", own->path, mean != NULL ? ".mean" : "");
    return key;
}

/* One that is no number, flag or word. */
static void visit_other(const walk *own, const wk_parameter *row, const void *field, const wk_node *node)
{
    wick_key key = key_of(own, row, node, WICK_YAML);
    key.may_change = false;
    if (row->type == WK_NAME) {
        key.kind = WICK_NAME;
        key.name = *(const char *const *)field;
    } else if (row->type == WK_RAMP && node != NULL) {
        key.kind = WICK_COLOR;
        key.count = 3;
        read_value(own, field, &key);
        key.keying = WICK_OVER_TEMPERATURE;
    } else if (row->type == WK_SECTION) {
        key.kind = WICK_SECTION;
        key.present = ((const wk_item *)field)->node != NULL;
    }
    offer_words(row->type == WK_AMOUNTS ? wk_real_fuel_words : row->words, &key);
    own->visit(own->context, &key);
}

static void visit_field(const walk *own, const wk_parameter *row, const void *field, const wk_node *node)
{
    wick_key key = key_of(own, row, node, WICK_NUMBERS);
    const bool worded =
        row->type == WK_VALUE && row->words != NULL && node != NULL && wk_find_word(row->words, node) != NULL;
    const wk_background *back = row->type == WK_BACKGROUND && own->moment != NULL ? field : NULL;
    const bool pictured = back != NULL && (back->file != NULL || back->transparent || back->environment);
    if (!worded && !pictured && read_field(own, row, field, &key)) {
        own->visit(own->context, &key);
    } else if (own->moment != NULL) {
        visit_other(own, row, field, node);
    }
}

static void visit_item(const walk *own, const wk_parameter *row, const wk_item *item)
{
    wick_key key = key_of(own, row, item->node, WICK_ITEM);
    key.name = item->name;
    key.given = key.given && item->node->spelling.end > 0 && item->node->origin == own->root->origin;
    own->visit(own->context, &key);
}

static void visit_section(walk *own, const wk_section *section, const char *item);

static void visit_list(walk *own, const wk_parameter *row, const wk_list *list, const wk_node *node)
{
    for (int index = 0; index < list->count; index++) {
        const char *item =
            (const char *)list->items + (size_t)index * (row->section != NULL ? row->section->size : sizeof(wk_amount));
        const wk_item *head = (const wk_item *)item;
        char number[16];
        snprintf(number, sizeof number, "%d", index);
        const bool alone = row->type == WK_AMOUNTS && head->name == NULL;
        const size_t length = alone ? strlen(own->path) : step_into(own, head->name != NULL ? head->name : number);
        if (row->section != NULL && own->moment != NULL) {
            visit_item(own, row, head);
        }
        if (row->section != NULL) {
            visit_section(own, row->section, item);
        } else if (own->moment == NULL || (node != NULL && node->kind == WK_MAP)) {
            visit_field(own, row, &((const wk_amount *)item)->share, alone ? node : head->node);
        }
        own->path[length] = '\0';
    }
}

static void visit_section(walk *own, const wk_section *section, const char *item)
{
    const bool typed = strcmp(section->rows->name, "type") == 0;
    for (const wk_parameter *row = section->rows; row < section->rows + section->count; row++) {
        const wk_node *node = wk_child(((const wk_item *)item)->node, row->name);
        const char *field = item + row->offset;
        if (typed && !wk_row_applies(row, *(const int *)(item + section->rows->offset))) {
            continue;
        }
        const size_t length = step_into(own, row->name);
        if (own->moment != NULL &&
            (row->type == WK_AMOUNTS || (row->type == WK_SECTION && wk_is_absent_unless_given(row)))) {
            visit_other(own, row, field, node);
        }
        if (row->type == WK_NAMED || row->type == WK_LISTED || row->type == WK_AMOUNTS) {
            visit_list(own, row, (const wk_list *)field, node);
        } else if (row->type != WK_SECTION) {
            visit_field(own, row, field, node);
        } else if (((const wk_item *)field)->node != NULL || !wk_is_absent_unless_given(row)) {
            visit_section(own, row->section, field);
        }
        own->path[length] = '\0';
    }
}

void wick_scene_visit_keys(const wick_scene *scene, void (*visit)(void *context, const wick_key *key), void *context)
{
    visit_section(&(walk){visit, context, ((const wk_item *)scene)->node, .moment = NULL}, &wk_scene_section,
                  (const char *)scene);
}

double wick_scene_time(const wick_scene *scene, int frame)
{
    return wk_film_time(scene, frame);
}

void wick_scene_visit_every_key(const wick_scene *scene, int frame, void (*visit)(void *context, const wick_key *key),
                                void *context)
{
    const wk_moment moment = wk_scene_moment(scene, wk_film_time(scene, frame));
    visit_section(&(walk){visit, context, scene->item.node, &moment, &scene->pace, frame / scene->fps, ""},
                  &wk_scene_section, (const char *)scene);
}

typedef struct search {
    const char *path;
    wick_key *nearest;
    int distance;
} search;

static void consider_key(void *context, const wick_key *key)
{
    search *own = context;
    const int distance = own->distance > 0 ? wk_edit_distance(own->path, key->path) : 0;
    if (distance < own->distance) {
        wk_copy_fields(own->nearest, key);
        own->distance = distance;
    }
}

static void match_key(void *context, const wick_key *key)
{
    search *own = context;
    if (strcmp(own->path, key->path) == 0 || strcmp(own->path, key->target) == 0) {
        wk_copy_fields(own->nearest, key);
        own->distance = 0;
    }
}

wick_status wick_scene_key(const wick_scene *scene, const char *path, wick_key *key, wick_error *error)
{
    search own = {path, key, INT32_MAX};
    if (path == NULL || key == NULL || !WK_HAS_FIELD(key, words)) {
        return WK_FAIL(error, WICK_BAD_INPUT, "wick_scene_key needs a path, and a key with its size");
    }
    wick_scene_visit_keys(scene, match_key, &own);
    if (own.distance == 0) {
        return WICK_OK;
    }
    wick_scene_visit_keys(scene, consider_key, &own);
    return WK_FAIL(error, WICK_BAD_INPUT, "%.200s: the scene has no such number, flag or word; did you mean \"%s\"?",
                   path, key->path);
}

int wick_nearest_name(const char *written, const char *const *names, int count)
{
    int nearest = 0;
    for (int index = 1; index < count; index++) {
        nearest = wk_edit_distance(written, names[index]) < wk_edit_distance(written, names[nearest]) ? index : nearest;
    }
    return nearest;
}
