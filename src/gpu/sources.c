#include "gpu/sources.h"

#include "gpu/jobs.h"

#include <string.h>

typedef struct source {
    const char *name, *text;
} source;

static const source sources[] = {
#include "sources.inc"
};

/* Writes a file with those that it includes in their places, each only once. What is not built in is the host's alone,
 * and is left out. */
static void expand(const char *name, size_t length, bool *done, wk_text *out)
{
    int index = 0;
    while (index < WK_COUNT(sources) &&
           (strncmp(sources[index].name, name, length) != 0 || sources[index].name[length] != '\0')) {
        index++;
    }
    if (index == WK_COUNT(sources) || done[index]) {
        return;
    }
    done[index] = true;
    wk_write(out, "#line 1 \"%s\"\n", sources[index].name);
    const char *line = sources[index].text;
    for (int number = 1; *line != '\0'; number++) {
        const size_t width = strcspn(line, "\n");
        const size_t opening = strlen("#include \"");
        if (strncmp(line, "#include ", opening - 1) == 0) {
            expand(line + opening, width - opening - 1, done, out);
            wk_write(out, "#line %d \"%s\"\n", number + 1, sources[index].name);
        } else {
            wk_write(out, "%.*s\n", (int)width, line);
        }
        line += width + (line[width] != '\0' ? 1 : 0);
    }
}

char *wk_program_text(wk_pass pass)
{
    const char *const files[] = {"gpu/prelude.cl", wk_pass_plans[pass].file};
    bool done[WK_COUNT(sources)] = {false};
    wk_text text = {0};
    for (int index = 0; index < WK_COUNT(files); index++) {
        expand(files[index], strlen(files[index]), done, &text);
    }
    for (const wk_pass_plan *plan = wk_pass_plans; plan < wk_pass_plans + WK_PASS_COUNT; plan++) {
        if (strcmp(plan->file, files[1]) == 0) {
            wk_write(&text, "_Static_assert(sizeof(%s) == %zu, \"the host's layout\");\n", plan->job, plan->job_size);
        }
    }
    wk_write_layout_checks(&text);
    return wk_finished_text(&text);
}
