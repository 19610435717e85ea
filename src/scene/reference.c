/* The parameter table as a Markdown page. */
#include "scene/parameters.h"
#include "scene/printer.h"

#define MOST_SECTIONS 32

typedef struct page {
    wk_printer out;
    const wk_section *printed[MOST_SECTIONS];
    int printed_count;
} page;

static void print_row(const wk_printer *out, const wk_section *section, const wk_parameter *row)
{
    static const char *const stages[] = {"simulation", "light", "picture", "export"};
    char takes[256];
    wk_describe_row(row, takes, sizeof takes);
    const bool varies = wk_takes_value_forms(row) && (row->flags & WK_FIXED) == 0;
    wk_print(out, "| `%s`%s | %s | %s | ", row->name, varies ? " ~" : "", takes, row->unit != NULL ? row->unit : "");
    if (row->fallback != NULL) {
        wk_print(out, "`%s`", row->fallback);
    } else if ((row->flags & WK_REQUIRED) != 0) {
        wk_print(out, "required");
    }
    if (row->size_power != 0) {
        wk_print(out, " k^%g", row->size_power);
    }
    if (row->bulk_power != 0) {
        wk_print(out, " b^%g", row->bulk_power);
    }
    if (row->has_real_default) {
        wk_print(out, " (real `%g`)", row->real_default);
    }
    wk_print(out, " | %s | %s", stages[row->outdates], row->help);
    const char *separator = " For: ";
    for (const wk_word *type = section->rows[0].words; row->only_for != 0 && type->text != NULL; type++) {
        if (wk_row_applies(row, (int)type->meaning)) {
            wk_print(out, "%s%s", separator, type->text);
            separator = ", ";
        }
    }
    wk_print(out, "%s |\n", row->only_for != 0 ? "." : "");
}

/* A section that stands in several places is printed at the first. */
static void print_section(page *to, const wk_section *section, const char *path)
{
    for (int index = 0; index < to->printed_count; index++) {
        if (to->printed[index] == section) {
            return;
        }
    }
    to->printed[to->printed_count++] = section;
    wk_print(&to->out, "\n## %s\n\n| Key | Takes | Unit | Default | Outdates | Meaning |\n|---|---|---|---|---|---|\n",
             *path != '\0' ? path : "The top level");
    for (int index = 0; index < section->count; index++) {
        print_row(&to->out, section, &section->rows[index]);
    }
    for (const wk_parameter *row = section->rows; row < section->rows + section->count; row++) {
        if (row->section != NULL) {
            char inner[128];
            snprintf(inner, sizeof inner, "%s%s%s%s", path, *path != '\0' ? "." : "", row->name,
                     row->type == WK_NAMED ? ".NAME" : (row->type == WK_LISTED ? ".N" : ""));
            print_section(to, row->section, inner);
        }
    }
}

void wick_write_reference(wick_text_sink *sink, void *context)
{
    page to = {.out = {sink, context}};
    wk_print(&to.out,
             "# Scene reference\n\n"
             "Every key, as `wick schema --markdown` prints it from the parameter table.\n\n"
             "- A key marked ~ takes every [value form](manual.md#values).\n"
             "- Defaults are written for a flat source %g m across. One marked k^p or b^p is multiplied by that power\n"
             "  of the largest source's [relative size k or bulk b](manual.md#the-papers-fuels).\n"
             "- With real fuels, a default in brackets replaces the other, at any size.\n"
             "- \"Outdates\" is the first stage whose results a change to the key alters.\n"
             "- A `shape`, `mask`, `bounds` or `forces` has the same keys wherever it stands, and is listed once.\n",
             WK_REFERENCE_SIZE);
    print_section(&to, &wk_scene_section, "");
}
