/* Numbers, colours, and the forms in which they may vary. */
#include "base/platform.h"
#include "base/random.h"
#include "base/srgb.h"
#include "scene/reader.h"

#include <stdlib.h>
#include <string.h>

#define LINES_PER_SPAN 24 /* of a spline; they stray from it by about a thousandth of its rise */

const wk_word *wk_find_word(const wk_word *words, const wk_node *node)
{
    for (; words != NULL && words->text != NULL && node->kind == WK_SCALAR; words++) {
        if (wk_same_word(words->text, node->text)) {
            return words;
        }
    }
    return NULL;
}

/* Decimal only: strtod alone would also take nan, inf and hexadecimal. */
bool wk_parse_number(const char *text, double *out)
{
    char *end = NULL;
    *out = strtod(text, &end);
    return end != text && *end == '\0' && text[strspn(text, "0123456789+-.eE")] == '\0' && isfinite(*out);
}

wick_status wk_read_number(wk_reader *in, const wk_parameter *row, const wk_node *node, double *out)
{
    const wk_word *word = wk_find_word(row->words, node);
    if (word != NULL) {
        *out = word->meaning;
        return WICK_OK;
    }
    bool whole = row->type == WK_INTEGER || (row->flags & WK_WHOLE) != 0;
    if (node->kind != WK_SCALAR || node->quoted || !wk_parse_number(node->text, out) || *out < row->low ||
        *out > row->high || (whole && *out != floor(*out))) {
        return WK_REJECT_TYPE(in, row, node);
    }
    return WICK_OK;
}

wick_status wk_read_numbers(wk_reader *in, const wk_parameter *row, const wk_node *node, double *out)
{
    int count = wk_components(row);
    if (count == 1 || (node->kind == WK_SCALAR && (row->flags & WK_ONE_FOR_ALL) != 0)) {
        WK_TRY(wk_read_number(in, row, node, out));
        for (int component = 1; component < count; component++) {
            out[component] = out[0];
        }
        return WICK_OK;
    }
    if (node->kind != WK_LIST || node->count != count) {
        return WK_REJECT_TYPE(in, row, node);
    }
    WK_EACH_CHILD (item, node) {
        WK_TRY(wk_read_number(in, row, item, &out[item->index]));
    }
    return WICK_OK;
}

wick_status wk_read_flag(wk_reader *in, const wk_node *node, bool *out)
{
    static const wk_word words[] = {{"true", 1}, {"false", 0}, {"yes", 1}, {"no", 0}, {"on", 1}, {"off", 0}, {NULL, 0}};
    static const wk_parameter flag = {.type = WK_FLAG};
    const wk_word *word = wk_find_word(words, node);
    if (word == NULL) {
        return WK_REJECT_TYPE(in, &flag, node);
    }
    *out = word->meaning != 0;
    return WICK_OK;
}

static bool parse_hex_color(const char *text, double out[4])
{
    size_t digits = strlen(text) - 1;
    if ((digits != 6 && digits != 8) || strspn(text + 1, "0123456789abcdefABCDEF") != digits) {
        return false;
    }
    unsigned long bytes = strtoul(text + 1, NULL, 16);
    bytes = digits == 6 ? bytes << 8 | 255 : bytes;
    for (int channel = 0; channel < 4; channel++) {
        double encoded = (double)(bytes >> (24 - 8 * channel) & 255) / 255;
        out[channel] = channel < 3 ? wk_srgb_to_linear(encoded, wk_power) : encoded;
    }
    return true;
}

static wick_status read_constant(wk_reader *in, const wk_parameter *row, const wk_node *node, double *out)
{
    if (row->type != WK_COLOR && row->type != WK_BACKGROUND && row->type != WK_RAMP) {
        return wk_read_numbers(in, row, node, out);
    }
    if (node->kind == WK_SCALAR && node->text[0] == '#') {
        if (!parse_hex_color(node->text, out)) {
            return WK_REJECT_TYPE(in, row, node);
        }
        const wk_vector srgb = wk_from_doubles(out);
        for (int channel = 0; channel < 3 && in->space != NULL; channel++) {
            out[channel] = wk_clamp(wk_dot(in->space->from_rec709.rows[channel], srgb), 0, 1);
        }
        return WICK_OK;
    }
    wk_parameter channels = *row;
    channels.components = node->kind == WK_LIST && node->count == 4 ? 4 : 3;
    channels.flags |= WK_ONE_FOR_ALL;
    out[3] = 1;
    return wk_read_numbers(in, &channels, node, out);
}

static int earlier_key(const void *a, const void *b)
{
    double difference = ((const wk_key *)a)->at - ((const wk_key *)b)->at;
    return (difference > 0) - (difference < 0);
}

static wick_status read_keys(wk_reader *in, const wk_parameter *row, const wk_node *node, wk_value *out)
{
    if (node->kind != WK_MAP || node->count == 0) {
        return WK_REJECT(in->error, node, "expected a map from times to values, such as {0: 1, 0.5: 2}");
    }
    wk_key *keys = wk_arena_take(in->arena, (size_t)node->count * sizeof *keys);
    if (keys == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    WK_EACH_CHILD (entry, node) {
        wk_key *key = &keys[entry->index];
        if (!wk_parse_number(entry->key, &key->at) || fabs(key->at) > 1e9 ||
            (out->over_life && (key->at < 0 || key->at > 1))) {
            return WK_REJECT(in->error, entry, "expected %s as the key",
                             out->over_life         ? "a share of the life, from 0 to 1,"
                             : row->type == WK_RAMP ? "a temperature in kelvin"
                                                    : "a time in seconds");
        }
        WK_TRY(read_constant(in, row, entry, key->value));
    }
    qsort(keys, (size_t)node->count, sizeof *keys, earlier_key);
    for (int index = 1; index < node->count; index++) {
        if (keys[index].at - keys[index - 1].at < 1e-12) {
            return WK_REJECT(in->error, node, "the %s %g is repeated; keep one of them",
                             row->type == WK_RAMP ? "temperature" : "time", keys[index].at);
        }
    }
    out->keys = keys;
    out->key_count = node->count;
    return WICK_OK;
}

static wick_status read_vary(wk_reader *in, const wk_parameter *row, const wk_node *node, wk_value *out)
{
    wk_parameter spread = *row;
    spread.low = 0;
    spread.high = row->high - row->low;
    spread.flags |= WK_ONE_FOR_ALL;
    WK_TRY(read_constant(in, &spread, node, out->vary));
    if (node->kind != WK_LIST || node->count < WK_MOST_COMPONENTS) {
        out->vary[3] = 0;
    }
    for (int component = 0; component < WK_MOST_COMPONENTS; component++) {
        double vary = out->vary[component];
        if (vary > 0 && (out->mean[component] - vary < row->low || out->mean[component] + vary > row->high)) {
            return WK_REJECT(in->error, node, "takes the value outside its range of %g to %g; lower it", row->low,
                             row->high);
        }
    }
    return WICK_OK;
}

static wick_status read_modifier(wk_reader *in, const wk_parameter *row, const wk_node *node, wk_value *out)
{
    static const wk_parameter ratio = {.type = WK_NUMBER, .high = 1};
    if (strcmp(node->key, "vary_ratio") == 0) {
        return wk_read_number(in, &ratio, node, &out->vary_ratio);
    }
    bool varies = strcmp(node->key, "vary") == 0;
    if (varies != (out->key_count == 0)) {
        return WK_REJECT(in->error, node, "goes with %s",
                         varies ? "mean; beside keys, use vary_ratio" : "over_time or over_life, not with mean");
    }
    if (varies) {
        return read_vary(in, row, node, out);
    }
    return wk_read_flag(in, node, strcmp(node->key, "loop") == 0 ? &out->loop : &out->smooth);
}

/* Finds the one key that gives the value itself. */
static wick_status find_form(wk_reader *in, const wk_node *node, const wk_node **form)
{
    static const char *const names[] = {"mean", "over_time", "over_life", "vary", "vary_ratio", "loop", "smooth"};
    const int forms = 3;
    WK_EACH_CHILD (entry, node) {
        wk_speller speller = {.written = entry->key};
        int found = -1;
        for (int index = 0; index < WK_COUNT(names); index++) {
            wk_consider(&speller, names[index]);
            found = strcmp(names[index], entry->key) == 0 ? index : found;
        }
        if (found < 0) {
            return WK_REJECT(in->error, entry, "unknown key; give the whole value, or a form of it: %s",
                             wk_advice(&speller));
        }
        if (found < forms && *form != NULL) {
            return WK_REJECT(in->error, entry, "cannot stand beside %s; keep one of them", (*form)->key);
        }
        *form = found < forms ? entry : *form;
    }
    return *form != NULL ? WICK_OK : WK_REJECT(in->error, node, "needs one of mean, over_time and over_life");
}

static wick_status draw_lines(wk_reader *in, wk_value *value)
{
    value->lines = value->keys;
    value->line_count = value->key_count;
    if (!value->smooth || value->key_count < 2) {
        return WICK_OK;
    }
    value->line_count = (value->key_count - 1) * LINES_PER_SPAN + 1;
    wk_key *lines = wk_arena_take(in->arena, (size_t)value->line_count * sizeof *lines);
    if (lines == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    wk_value plain = *value;
    plain.vary_ratio = 0;
    for (int index = 0; index < value->line_count; index++) {
        const wk_key *key = &value->keys[index / LINES_PER_SPAN];
        lines[index] = *key;
        if (index % LINES_PER_SPAN != 0) {
            lines[index].at += (key[1].at - key->at) * (index % LINES_PER_SPAN) / LINES_PER_SPAN;
            wk_evaluate(&plain, &(wk_moment){.time = lines[index].at, .life_to = 1}, WK_MOST_COMPONENTS,
                        lines[index].value);
        }
    }
    value->lines = lines;
    return WICK_OK;
}

wick_status wk_read_value(wk_reader *in, const wk_parameter *row, const wk_node *node, wk_value *out)
{
    *out = (wk_value){.present = true, .low = row->low, .high = row->high};
    if (wk_find_word(row->words, node) != NULL) {
        return WICK_OK;
    }
    if (node->kind != WK_MAP) {
        return read_constant(in, row, node, out->mean);
    }
    for (const wk_node *part = node; part->parent != NULL; part = part->parent) {
        out->stream =
            part->key != NULL ? wk_hash_text(out->stream, part->key) : wk_hash(out->stream, (uint32_t)part->index);
    }
    const wk_node *form = NULL;
    WK_TRY(find_form(in, node, &form));
    out->over_life = strcmp(form->key, "over_life") == 0;
    WK_TRY(strcmp(form->key, "mean") == 0 ? read_constant(in, row, form, out->mean) : read_keys(in, row, form, out));
    WK_EACH_CHILD (entry, node) {
        if (entry != form) {
            WK_TRY(read_modifier(in, row, entry, out));
        }
    }
    out->varies = out->vary_ratio + out->vary[0] + out->vary[1] + out->vary[2] + out->vary[3] > 0;
    if (out->loop && out->key_count > 1 && out->keys[out->key_count - 1].at - out->keys->at < WK_SHORTEST_LOOP) {
        return WK_REJECT(in->error, form, "a loop's keys must span at least %g", WK_SHORTEST_LOOP);
    }
    return draw_lines(in, out);
}

wick_status wk_read_ramp(wk_reader *in, const wk_parameter *row, const wk_node *node, wk_value *out)
{
    *out = (wk_value){.present = true, .low = row->low, .high = row->high};
    WK_TRY(node->kind == WK_MAP && node->count > 0 ? read_keys(in, row, node, out) : WK_REJECT_TYPE(in, row, node));
    return draw_lines(in, out);
}
