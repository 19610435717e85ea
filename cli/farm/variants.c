/* A farm's plan: each combination of the `--vary` values, and the files that it gets. */
#include "farm.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* Up to the next comma that no brackets or quotes enclose. */
static size_t value_length(const char *text)
{
    int depth = 0;
    char quote = '\0';
    size_t length = 0;
    for (; text[length] != '\0' && (text[length] != ',' || depth > 0 || quote != '\0'); length++) {
        if (quote != '\0') {
            quote = (char)(text[length] == quote ? '\0' : quote);
        } else if (strchr("\"'", text[length]) != NULL &&
                   (length == 0 || isalnum((unsigned char)text[length - 1]) == 0)) {
            quote = text[length];
        } else {
            depth += (strchr("[{", text[length]) != NULL) - (strchr("]}", text[length]) != NULL);
        }
    }
    return length;
}

/* Of "KEY=A,B,C": how many values it has, and where one of them starts. */
static int find_value(const char *varied, int wanted, const char **value)
{
    const char *rest = strchr(varied, '=');
    int count = 0;
    do {
        *value = count++ == wanted ? rest + 1 : *value;
        rest += 1 + value_length(rest + 1);
    } while (*rest != '\0');
    return count;
}

/* Up to the first dot or field of the file's own name. */
static int stem_of(const char *pattern)
{
    const size_t dot = (size_t)(name_in(pattern) - pattern) + strcspn(name_in(pattern), ".");
    return (int)(field_start(pattern) < dot ? field_start(pattern) : dot);
}

/* The names are checked as `run` checks them. */
static int name_files(const farm *all, variant *own, int number)
{
    outputs as_typed = {0};
    const int status = plan_outputs(all->given, &own->in, &as_typed);
    close_outputs(&as_typed);
    for (char *const *pattern = all->given->outputs; *pattern != NULL; pattern++) {
        strings *list = wick_is_video(*pattern) ? &own->videos : &own->files;
        const int stem = stem_of(*pattern);
        if (all->count > 1) {
            add_string(list, "%.*s-v%d%s%s", stem, *pattern, number, (*pattern)[stem] != '.' ? "_" : "",
                       *pattern + stem);
        } else {
            add_string(list, "%s", *pattern);
        }
    }
    return status;
}

static uint64_t digest_of(const farm *all, const variant *own)
{
    const int frames[] = {own->in.first, own->in.last, own->in.step};
    const uint64_t parts[] = {wick_scene_digest(own->in.scene, WICK_OF_SCENE), own->input_hash, all->program_hash,
                              (uint64_t)own->in.device};
    uint64_t digest = XXH3_64bits(parts, sizeof parts);
    for (int index = 0; index < own->files.count; index++) {
        const char *file = own->files.list[index];
        const bool numbered = wick_is_numbered(file);
        digest = XXH3_64bits_withSeed(file, strlen(file), digest);
        digest = numbered ? digest : XXH3_64bits_withSeed(frames, sizeof frames, digest);
    }
    return digest;
}

static int place_records(const farm *all, variant *own)
{
    const bool needs_pictures = own->videos.count > 0 || all->count > 1;
    snprintf(own->folder, sizeof own->folder, "%s/%016" PRIx64 "%s", all->folder, digest_of(all, own),
             needs_pictures ? "p" : "");
    own->pictures = needs_pictures ? add_string(&own->files, "%s/######.png", own->folder) : NULL;
    return own->files.failed || own->videos.failed
               ? out_of_memory()
               : plan_outputs(&(options){.outputs = own->files.list}, &own->in, &own->to);
}

static int plan_variant(const farm *all, int index)
{
    variant *own = &all->variants[index];
    int period = all->count; /* the last key varies fastest */
    for (int key = 0; key < count_of(all->given->varied); key++) {
        const char *varied = all->given->varied[key];
        const char *value = "";
        const int count = find_value(varied, -1, &value);
        period = period > count ? period / count : 1;
        find_value(varied, index / period % count, &value);
        add_string(&own->settings, "%.*s=%.*s", (int)strcspn(varied, "="), varied, (int)value_length(value), value);
    }
    const int status = own->settings.failed ? out_of_memory() : read_variant(all->given, own->settings.list, &own->in);
    return status == EXIT_DONE ? name_files(all, own, index + 1) : status;
}

int plan_farm(farm *all)
{
    const options *given = all->given;
    if (given->cache == NULL || given->cache[0] == '\0' || strlen(given->cache) > sizeof all->folder / 2 ||
        given->outputs == NULL) {
        return complain(EXIT_BAD_INPUT,
                        "farm needs --cache DIR, in a place that every node sees, and at least one -o FILE");
    }
    int count = 1;
    for (int key = 0; key < count_of(given->varied); key++) {
        const char *value = NULL;
        if (strchr(given->varied[key], '=') == NULL) {
            return complain(EXIT_BAD_INPUT, "--vary %s: expected KEY=A,B,C", given->varied[key]);
        }
        count *= find_value(given->varied[key], -1, &value);
        if (count > MOST_VARIANTS || key == MOST_VARIED) {
            return complain(EXIT_BAD_INPUT, "--vary is over the limit of %d keys and %d variants", MOST_VARIED,
                            MOST_VARIANTS);
        }
    }
    const char *first = given->outputs[0];
    snprintf(all->folder, sizeof all->folder, "%s/farm", given->cache);
    snprintf(all->sheet, sizeof all->sheet, "%.*s-sheet.png", stem_of(first), first);
    all->variants = calloc((size_t)count, sizeof *all->variants);
    if (all->variants == NULL) {
        return out_of_memory();
    }
    all->count = count;
    int status = EXIT_DONE;
    for (int index = 0; index < count && status == EXIT_DONE; index++) {
        const input *in = &all->variants[index].in;
        status = plan_variant(all, index);
        all->frames += status == EXIT_DONE ? (in->last - in->first) / in->step + 1 : 0;
    }
    status = status == EXIT_DONE ? hash_inputs(all) : status;
    for (int index = 0; index < count && status == EXIT_DONE; index++) {
        status = place_records(all, &all->variants[index]);
    }
    return status;
}

void free_farm(farm *all)
{
    for (int index = 0; index < all->count; index++) {
        variant *own = &all->variants[index];
        close_outputs(&own->to);
        free_list(own->files.list);
        free_list(own->videos.list);
        free_list(own->settings.list);
        free_input_files(&own->inputs);
        free_input(&own->in);
    }
    free(all->variants);
}
