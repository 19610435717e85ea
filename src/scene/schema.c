/* The parameter table as a JSON Schema. The table's texts hold no quotes or backslashes, so none are escaped. */
#include "scene/parameters.h"
#include "scene/printer.h"

#include <string.h>

static void print_words(const wk_printer *out, const wk_word *words)
{
    for (const wk_word *word = words; word->text != NULL; word++) {
        wk_print(out, "%s\"%s\"", word == words ? "{\"enum\": [" : ", ", word->text);
    }
    wk_print(out, "]}");
}

static void print_number(const wk_printer *out, const wk_parameter *row)
{
    bool whole = row->type == WK_INTEGER || (row->flags & WK_WHOLE) != 0;
    wk_print(out, "{\"type\": \"%s\", \"minimum\": %.10g, \"maximum\": %.10g}", whole ? "integer" : "number", row->low,
             row->high);
}

static void print_numbers(const wk_printer *out, const wk_parameter *row, int fewest, int most)
{
    wk_print(out, "{\"type\": \"array\", \"minItems\": %d, \"maxItems\": %d, \"items\": ", fewest, most);
    print_number(out, row);
    wk_print(out, "}");
}

/* The ways to write one constant, with commas between them. */
static void print_constants(const wk_printer *out, const wk_parameter *row)
{
    bool color = row->type == WK_COLOR || row->type == WK_BACKGROUND || row->type == WK_RAMP;
    if (color) {
        wk_print(out, "{\"type\": \"string\", \"pattern\": \"^#([0-9a-fA-F]{2}){3,4}$\"}, ");
        print_numbers(out, row, 3, 4);
    } else if (row->components > 1) {
        print_numbers(out, row, row->components, row->components);
    } else {
        print_number(out, row);
    }
    if (color || (row->flags & WK_ONE_FOR_ALL) != 0) {
        wk_print(out, ", ");
        print_number(out, row);
    }
}

static void print_value_forms(const wk_printer *out, const wk_parameter *row)
{
    print_constants(out, row);
    wk_print(out, ", {\"allOf\": [{\"$ref\": \"#/definitions/form\"}], \"properties\": {\"mean\": {\"anyOf\": [");
    print_constants(out, row);
    wk_print(out, "]}}, \"patternProperties\": {\"^over_\": {\"additionalProperties\": {\"anyOf\": [");
    print_constants(out, row);
    wk_print(out, "]}}}}");
}

static void print_section(const wk_printer *out, const wk_section *section);

static void print_alternatives(const wk_printer *out, const wk_parameter *row)
{
    switch (row->type) {
    case WK_NUMBER:
    case WK_INTEGER:
        print_constants(out, row);
        break;
    case WK_FLAG:
    case WK_NAME:
        wk_print(out, "{\"type\": \"%s\"}", row->type == WK_FLAG ? "boolean" : "string");
        break;
    case WK_WORD:
        print_words(out, row->words);
        return;
    case WK_WORDS:
        wk_print(out, "{\"type\": \"array\", \"uniqueItems\": true, \"items\": {\"anyOf\": [");
        print_words(out, row->words);
        wk_print(out, "%s]}}", (row->flags & WK_OPEN) != 0 ? ", {\"type\": \"string\", \"pattern\": \"^fuel_\"}" : "");
        return;
    case WK_BACKGROUND:
        wk_print(out, "{\"const\": \"transparent\"}, {\"const\": \"environment\"}, "
                      "{\"type\": \"string\", \"pattern\": \"^[^#]|[.]\"}, ");
        print_value_forms(out, row);
        break;
    case WK_CORNERS:
        wk_print(out, "{\"type\": \"array\", \"minItems\": %d, \"maxItems\": %d, \"items\": ", row->fewest, row->most);
        print_constants(out, row);
        wk_print(out, "}");
        break;
    case WK_AMOUNTS:
        wk_print(out, "{\"type\": \"object\", \"additionalProperties\": {\"anyOf\": [");
        print_value_forms(out, row);
        wk_print(out, "]}}, {\"type\": \"string\", \"pattern\": \"^[A-Za-z]\"}, ");
        print_value_forms(out, row);
        break;
    case WK_RAMP:
        wk_print(out, "{\"type\": \"object\", \"minProperties\": 1, \"additionalProperties\": {\"anyOf\": [");
        print_constants(out, row);
        wk_print(out, "]}}");
        break;
    case WK_SETTINGS:
        wk_print(out, "{\"type\": \"object\"}");
        break;
    case WK_LISTED:
        wk_print(out, "{\"type\": [\"array\", \"null\"], \"maxItems\": %.0f, \"items\": {\"anyOf\": [", row->high);
        print_section(out, row->section);
        wk_print(out, "]}}");
        break;
    case WK_SECTION:
        print_section(out, row->section);
        break;
    case WK_NAMED:
        wk_print(out,
                 "{\"type\": [\"object\", \"null\"], \"maxProperties\": %.0f, \"additionalProperties\": {\"anyOf\": [",
                 row->high);
        print_section(out, row->section);
        wk_print(out, "]}}");
        break;
    default:
        print_value_forms(out, row);
    }
    if (row->words != NULL) {
        wk_print(out, ", ");
        print_words(out, row->words);
    }
}

/* `type` is NULL for a section that has none. */
static void print_object(const wk_printer *out, const wk_section *section, const wk_word *type)
{
    char required[128] = "";
    const char *separator = "";
    wk_print(out, "{\"additionalProperties\": false, \"properties\": {");
    for (const wk_parameter *row = section->rows; row < section->rows + section->count; row++) {
        if (type != NULL && !wk_row_applies(row, (int)type->meaning)) {
            continue;
        }
        wk_print(out, "%s\n\"%s\": {\"description\": \"%s", separator, row->name, row->help);
        if (row->unit != NULL) {
            wk_print(out, " Unit: %s.", row->unit);
        }
        if (row->fallback != NULL) {
            wk_print(out, " Default: %s%s.", row->fallback,
                     row->size_power != 0 || row->bulk_power != 0 ? ", following the source's size" : "");
        }
        if (row->has_real_default) {
            wk_print(out, " With real fuels: %g.", row->real_default);
        }
        wk_print(out, "\", \"anyOf\": [");
        if (type != NULL && row == section->rows) {
            wk_print(out, "{\"const\": \"%s\"}", type->text);
        } else {
            print_alternatives(out, row);
        }
        wk_print(out, "]}");
        separator = ",";
        if ((row->flags & WK_REQUIRED) != 0) {
            wk_append(required, sizeof required, "%s\"%s\"", required[0] != '\0' ? ", " : "", row->name);
        }
    }
    bool may_be_empty = required[0] == '\0' && section != &wk_scene_section;
    wk_print(out, "}, \"required\": [%s], \"type\": %s}", required,
             may_be_empty ? "[\"object\", \"null\"]" : "\"object\"");
}

/* One object, or one for each type with commas between them. */
static void print_section(const wk_printer *out, const wk_section *section)
{
    const wk_parameter *first = section->rows;
    if (strcmp(first->name, "type") != 0) {
        print_object(out, section, NULL);
        return;
    }
    for (const wk_word *type = first->words; type->text != NULL; type++) {
        wk_print(out, "%s", type == first->words ? "" : ", ");
        print_object(out, section, type);
    }
}

void wick_write_schema(wick_text_sink *sink, void *context)
{
    const wk_printer out = {sink, context};
    wk_print(&out, "{\"$schema\": \"http://json-schema.org/draft-07/schema#\", \"title\": \"Wick scene\",\n"
                   "\"definitions\": {\"form\": {\"type\": \"object\", \"additionalProperties\": false,\n"
                   "\"oneOf\": [{\"required\": [\"mean\"]}, {\"required\": [\"over_time\"]}, "
                   "{\"required\": [\"over_life\"]}],\n"
                   "\"properties\": {\"mean\": {}, \"vary\": {\"type\": [\"number\", \"array\", \"string\"]},\n"
                   "\"over_time\": {\"type\": \"object\", \"minProperties\": 1}, "
                   "\"over_life\": {\"type\": \"object\", \"minProperties\": 1},\n"
                   "\"loop\": {\"type\": \"boolean\"}, \"smooth\": {\"type\": \"boolean\"}, "
                   "\"vary_ratio\": {\"type\": \"number\", \"minimum\": 0, \"maximum\": 1}}}},\n"
                   "\"allOf\": [");
    print_section(&out, &wk_scene_section);
    wk_print(&out, "]}\n");
}
