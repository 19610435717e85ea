/* The commands that simulate nothing. */
#include "cli.h"

#include <string.h>

int check_command(const options *given)
{
    input in = {0};
    int status = read_input(given, &in);
    if (status == EXIT_DONE && given->quiet == 0) {
        const wick_scene_facts *facts = wick_scene_describe(in.scene);
        printf("%s: good; %d frame%s of %d by %d at %g fps\n", given->scene_name, facts->frames,
               facts->frames == 1 ? "" : "s", facts->width, facts->height, facts->fps);
    }
    free_input(&in);
    return status;
}

static void list_presets(void)
{
    for (int index = 0; wick_preset_at(index) != NULL; index++) {
        const wick_preset *preset = wick_preset_at(index);
        const char *summary = preset->text + strspn(preset->text, "# ");
        printf("%-22s%.*s\n", preset->name, (int)strcspn(summary, "\n"), summary);
    }
}

int new_command(const options *given)
{
    if (count_of(given->outputs) > (given->scene_name != NULL ? 1 : 0)) {
        return complain(EXIT_BAD_INPUT, "new copies one preset to one file, as in `wick new campfire -o fire.yaml`");
    }
    if (given->scene_name == NULL) {
        list_presets();
        return EXIT_DONE;
    }
    const wick_preset *preset = wick_preset_named(given->scene_name);
    if (preset == NULL) {
        return complain(EXIT_BAD_INPUT, "no preset is named \"%s\"; `wick new` lists them", given->scene_name);
    }
    if (given->outputs == NULL) {
        fputs(preset->text, stdout);
        return EXIT_DONE;
    }
    struct stat existing;
    if (lstat(given->outputs[0], &existing) == 0) {
        return complain(EXIT_BAD_INPUT, "%s exists already; remove it or pick another name", given->outputs[0]);
    }
    wick_error error;
    return wick_write_bytes(given->outputs[0], preset->text, strlen(preset->text), &error) == WICK_OK
               ? EXIT_DONE
               : report_error(&error);
}

static void print_to(void *file, const char *text)
{
    fputs(text, file);
}

int schema_command(const options *given)
{
    (given->markdown != 0 ? wick_write_reference : wick_write_schema)(print_to, stdout);
    return EXIT_DONE;
}

#define GIB (1024.0 * 1024 * 1024)

int devices_command(const options *given)
{
    (void)given;
    wick_isa isa = WICK_ISA_BASELINE;
    wick_error error;
    if (wick_isa_in_use(&isa, &error) != WICK_OK) {
        return report_error(&error);
    }
    printf("cpu    %d threads, %s, %.1f GiB of memory\n", usable_cores(), wick_isa_name(isa),
           (double)usable_memory() / GIB);
    wick_device_facts facts = {.size = sizeof facts};
    int index = 0;
    for (; wick_device_describe(index, &facts, &error) == WICK_OK; index++) {
        printf("gpu:%d  %s (%s), %d compute units, %.1f GiB of memory%s%s%s\n", index, facts.name, facts.platform,
               facts.compute_units, (double)facts.memory / GIB, facts.is_gpu ? "" : "; not a GPU",
               facts.lacks != NULL ? "; cannot be used, for want of " : "", facts.lacks != NULL ? facts.lacks : "");
    }
    if (index == 0) {
        complain(0, "%s", error.message);
    }
    return EXIT_DONE;
}
