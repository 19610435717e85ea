#include "cli.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define DEFAULT_MEMORY_SHARE 0.8

static int read_frames(const char *text, input *in)
{
    int frames = wick_scene_describe(in->scene)->frames;
    in->first = in->step = 1;
    in->last = frames;
    if (text == NULL) {
        return EXIT_DONE;
    }
    const char *rest = text;
    in->first = parse_number(&rest);
    in->last = skip_char(&rest, '-') ? parse_number(&rest) : in->first;
    in->step = skip_char(&rest, ':') ? parse_number(&rest) : 1;
    if (*rest != '\0' || in->first < 1 || in->last < in->first || in->last > frames || in->step < 1) {
        return complain(EXIT_BAD_INPUT, "--frames %s: expected A, A-B or A-B:STEP within the scene's frames, 1 to %d",
                        text, frames);
    }
    in->last -= (in->last - in->first) % in->step;
    return EXIT_DONE;
}

static int read_memory(const char *text, input *in)
{
    static const char units[] = "KMGT";
    if (text == NULL) {
        in->max_memory = (size_t)((double)usable_memory() * DEFAULT_MEMORY_SHARE);
        return EXIT_DONE;
    }
    char *rest = NULL;
    double bytes = strtod(text, &rest);
    rest += strspn(rest, " ");
    const char *unit = *rest != '\0' ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit != NULL) {
        bytes *= (double)((uint64_t)1024 << 10 * (unit - units));
        rest++;
    }
    bool ends_well = *rest == '\0' || strcasecmp(rest, "B") == 0 || strcasecmp(rest, "iB") == 0;
    if (!ends_well || !(bytes >= 1024 * 1024 && bytes < 1e18)) {
        return complain(EXIT_BAD_INPUT, "--max-memory %s: expected a size of at least 1M, such as 500M or 8G", text);
    }
    in->max_memory = (size_t)bytes;
    return EXIT_DONE;
}

int read_machine_options(const options *given, input *in)
{
    const char *rest = given->threads;
    in->threads = rest != NULL ? parse_number(&rest) : usable_cores();
    if (rest != NULL && (*rest != '\0' || in->threads < 1 || in->threads > WICK_MOST_THREADS)) {
        return complain(EXIT_BAD_INPUT, "--threads %s: expected a whole number from 1 to %d", given->threads,
                        WICK_MOST_THREADS);
    }
    in->device = -1;
    if (given->device != NULL && strcmp(given->device, "cpu") != 0) {
        rest = strncmp(given->device, "gpu", 3) == 0 ? given->device + 3 : "?";
        in->device = skip_char(&rest, ':') ? parse_number(&rest) : 0;
        if (*rest != '\0' || in->device < 0) {
            return complain(EXIT_BAD_INPUT, "--device %s: expected cpu, gpu or gpu:N; `wick devices` lists them",
                            given->device);
        }
    }
    wick_error error;
    return wick_isa_in_use(&in->isa, &error) == WICK_OK ? read_memory(given->max_memory, in) : report_error(&error);
}

/* Stands between the scene and the file loader, to learn which files the scene names. */
static wick_status note_and_load(const void *context, wick_asset *asset, wick_error *error)
{
    input *in = (input *)context;
    const char kind = (char)('0' + asset->kind);
    int index = in->assets.count - 1;
    while (index >= 0 && (in->assets.list[index][0] != kind || strcmp(in->assets.list[index] + 1, asset->file) != 0)) {
        index--;
    }
    if (index < 0) {
        add_string(&in->assets, "%c%s", kind, asset->file);
    }
    return in->loader.load(in->loader.context, asset, error);
}

static void unload(const void *context, wick_asset *asset)
{
    const input *in = context;
    in->loader.unload(in->loader.context, asset);
}

wick_scene_text scene_text_of(const options *given, const input *in)
{
    char **settings = in->migrated.list != NULL ? in->migrated.list : given->settings;
    return (wick_scene_text){sizeof(wick_scene_text),       given->scene_name,  in->text,    in->length,
                             (const char *const *)settings, count_of(settings), &in->loader, NULL};
}

const wick_preset *preset_meant_by(const char *scene_name)
{
    struct stat facts;
    return stat(scene_name, &facts) == 0 && !S_ISDIR(facts.st_mode) ? NULL : wick_preset_named(scene_name);
}

static int read_scene(const options *given, input *in)
{
    const bool exists = access(given->scene_name, F_OK) == 0;
    const wick_preset *preset = preset_meant_by(given->scene_name);
    in->scene_name = given->scene_name;
    in->loader = wick_file_loader(given->scene_name);
    in->is_preset = preset != NULL;
    wick_error error;
    if (given->text != NULL || in->is_preset || ends_in(given->scene_name, ".vdb")) {
        const char *known = given->text == NULL && preset != NULL ? preset->text : given->text;
        in->text = known != NULL ? strdup(known) : scene_of_volume(given->scene_name);
        if (in->text == NULL) {
            return out_of_memory();
        }
        in->length = strlen(in->text);
    } else if (!exists && strpbrk(given->scene_name, "." SLASHES) == NULL) {
        return complain(EXIT_BAD_INPUT, "\"%s\" is neither a file nor a preset; `wick new` lists the presets",
                        given->scene_name);
    } else if (!read_scene_bytes(given->scene_name, &in->text, &in->length, &error)) {
        return report_error(&error);
    }
    const wick_loader noting = {note_and_load, unload, in};
    wick_scene_text text = scene_text_of(given, in);
    text.loader = &noting;
    return wick_scene_read(&text, &in->scene, &error) == WICK_OK ? EXIT_DONE : report_error(&error);
}

/* The version of the cache's first frame of a scene, or 0. A state starts with its frame in format 1, and since then
 * with minus its version. */
static int cached_version(const char *folder, const wick_scene *scene)
{
    wick_cache *cache = NULL;
    wick_state state = {0};
    int32_t mark = 0;
    const bool exists =
        wick_cache_open(folder, scene, &cache, NULL) == WICK_OK && access(wick_cache_folder(cache), F_OK) == 0;
    for (int frame = 1; exists && frame <= wick_scene_describe(scene)->frames && state.length < sizeof mark; frame++) {
        wick_cache_read(cache, frame, &state, &(bool){false}, NULL);
    }
    if (state.length >= sizeof mark) {
        memcpy(&mark, state.bytes, sizeof mark);
    }
    wick_cache_close(cache);
    return mark > 0 ? 1 : -mark;
}

/* In a cache of format 1, a scene that declares no fuel burnt by the paper's model, and must go on doing so. */
static void follow_cache(const options *given, input *in)
{
    if (given->cache == NULL || access(given->cache, F_OK) != 0 || cached_version(given->cache, in->scene) != 0) {
        return;
    }
    add_strings(&in->migrated, given->settings);
    add_string(&in->migrated, "fire.combustion=paper");
    const wick_scene_text text = scene_text_of(given, in);
    wick_scene *scene = NULL;
    if (!in->migrated.failed && wick_scene_read(&text, &scene, NULL) == WICK_OK &&
        cached_version(given->cache, scene) == 1) {
        if (given->quiet == 0) {
            complain(0,
                     "the frames in %s have fire.combustion: paper, so this run has too; another cache gets real fuels",
                     given->cache);
        }
        wick_scene_destroy(in->scene);
        in->scene = scene;
        return;
    }
    wick_scene_destroy(scene);
    free_list(in->migrated.list);
    in->migrated = (strings){0};
}

/* Less its extension, and a sequence's field where that comes last. */
static size_t stem_length(const char *scene_name)
{
    const char *name = name_in(scene_name);
    const char *dot = strrchr(name, '.');
    if (dot == NULL || dot == name) {
        return strlen(name);
    }
    if (!wick_is_numbered(name) || access(scene_name, F_OK) == 0) {
        return (size_t)(dot - name);
    }
    char numbered[PATH_MAX];
    wick_number_path(name, 0, numbered, sizeof numbered);
    size_t length = field_start(name);
    if (numbered + length + strspn(numbered + length, "0") != strrchr(numbered, '.')) {
        return (size_t)(dot - name);
    }
    while (length > 1 && strchr("._-", name[length - 1]) != NULL) {
        length--;
    }
    return length > 0 ? length : 1;
}

int read_input(const options *given, input *in)
{
    snprintf(in->name, sizeof in->name, "%.*s", (int)stem_length(given->scene_name), name_in(given->scene_name));
    int status = read_machine_options(given, in);
    status = status == EXIT_DONE ? read_scene(given, in) : status;
    if (status == EXIT_DONE) {
        follow_cache(given, in);
    }
    return status == EXIT_DONE ? read_frames(given->frames, in) : status;
}

int read_variant(const options *given, char *const *more_settings, input *in)
{
    strings settings = {0};
    add_strings(&settings, given->settings);
    add_strings(&settings, more_settings);
    options changed = *given;
    changed.settings = settings.list;
    const int status = settings.failed ? out_of_memory() : read_input(&changed, in);
    free_list(settings.list);
    return status;
}

void free_input(input *in)
{
    wick_scene_destroy(in->scene);
    free(in->text);
    free_list(in->assets.list);
    free_list(in->migrated.list);
}

static void add_input_file(void *context, const char *path, bool is_sequence)
{
    input_files *files = context;
    add_string(is_sequence ? &files->sequences : &files->paths, "%s", path);
    if (is_sequence) {
        list_sequence(path, &files->paths);
    }
}

int list_input_files(const input *in, input_files *files)
{
    for (int index = 0; index < in->assets.count; index++) {
        const char *noted = in->assets.list[index];
        const wick_asset asset = {.size = sizeof asset, .kind = (wick_asset_kind)(noted[0] - '0'), .file = noted + 1};
        wick_error error;
        if (wick_list_files(in->scene_name, &asset, add_input_file, files, &error) != WICK_OK) {
            return report_error(&error);
        }
    }
    return in->assets.failed || files->paths.failed || files->sequences.failed ? out_of_memory() : EXIT_DONE;
}

void free_input_files(input_files *files)
{
    free_list(files->paths.list);
    free_list(files->sequences.list);
}
