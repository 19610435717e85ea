#include "model/export.h"

#include <SDL.h>
#include <stdlib.h>
#include <string.h>

const char *const engine_names[] = {"any", "unity", "unreal", "godot", "godot3", NULL};
const char *const map_names[] = {"motion", "six-way", "emission", "normal", "depth", NULL};

struct export_job {
    options given;
    export_kind kind;
    char path[PATH_MAX], file[PATH_MAX], grid[32], cell[16], maps[64];
    char *text, *outputs[2];
    strings settings, errors;
    SDL_Thread *thread;
    SDL_atomic_t done, frames, pass, cancelled, ended;
    int status;
    sheet_player *flipbook;
};

static bool note_progress(void *context, int done, int frames)
{
    export_job *own = context;
    if (SDL_AtomicSet(&own->done, done) > done + 1) {
        SDL_AtomicAdd(&own->pass, 1);
    }
    SDL_AtomicSet(&own->frames, frames);
    return SDL_AtomicGet(&own->cancelled) == 0;
}

static int run_export(void *context)
{
    export_job *own = context;
    collect_errors(&own->errors);
    own->status = own->kind == FLIPBOOK ? flipbook_command(&own->given) : run_command(&own->given);
    if (own->kind == FLIPBOOK && own->status == EXIT_DONE) {
        wick_error error;
        own->flipbook = open_sheet_player(own->file, &error);
        if (own->flipbook == NULL) {
            report_error(&error);
        }
    }
    SDL_AtomicSet(&own->ended, 1);
    return 0;
}

static void set_flipbook_options(export_job *own, const export_settings *settings)
{
    snprintf(own->grid, sizeof own->grid, "%dx%d", settings->grid[0], settings->grid[1]);
    snprintf(own->cell, sizeof own->cell, "%d", settings->cell);
    for (int index = 0; map_names[index] != NULL; index++) {
        if ((settings->maps >> index & 1) != 0) {
            snprintf(own->maps + strlen(own->maps), sizeof own->maps - strlen(own->maps), "%s,", map_names[index]);
        }
    }
    own->given.grid = own->grid;
    own->given.cell = own->cell;
    own->given.maps = own->maps;
    own->given.engine = settings->engine > 0 ? (char *)engine_names[settings->engine] : NULL;
    own->given.camera = settings->scene_camera ? "scene" : "auto";
    own->given.fit = settings->scene_camera ? 0 : 1;
    own->given.loop = settings->loop ? 1 : 0;
}

export_job *start_export(const options *given, const document *source, const export_settings *settings)
{
    export_job *own = calloc(1, sizeof *own);
    if (own == NULL) {
        return NULL;
    }
    own->kind = settings->kind;
    own->text = strdup(source->scene_text);
    own->outputs[0] = memcpy(own->file, settings->files[own->kind], sizeof own->file);
    if (wick_is_video(own->file)) {
        add_string(&own->settings, "render.film=true");
    }
    if (settings->quick) {
        add_string(&own->settings, "preview=true");
    }
    own->given = (options){.scene_name = memcpy(own->path, source->path, sizeof own->path),
                           .text = own->text,
                           .outputs = own->outputs,
                           .settings = own->settings.list,
                           .threads = given->threads,
                           .device = given->device,
                           .max_memory = given->max_memory,
                           .quiet = 1,
                           .watcher = {note_progress, own}};
    if (own->kind == FLIPBOOK) {
        set_flipbook_options(own, settings);
    }
    own->thread = own->text != NULL && !own->settings.failed ? SDL_CreateThread(run_export, "export", own) : NULL;
    if (own->thread == NULL) {
        end_export(own);
        return NULL;
    }
    return own;
}

export_state state_of_export(export_job *own)
{
    export_state state = {SDL_AtomicGet(&own->done), SDL_AtomicGet(&own->frames), SDL_AtomicGet(&own->pass) + 1,
                          .ended = SDL_AtomicGet(&own->ended) != 0};
    if (state.ended) {
        state.succeeded = own->status == EXIT_DONE;
        state.message = own->errors.count > 0 ? own->errors.list[0] : NULL;
        state.message = !state.succeeded && SDL_AtomicGet(&own->cancelled) != 0 ? "Cancelled." : state.message;
        state.flipbook = own->flipbook;
    }
    return state;
}

void cancel_export(export_job *own)
{
    SDL_AtomicSet(&own->cancelled, 1);
}

void end_export(export_job *own)
{
    if (own != NULL) {
        cancel_export(own);
        SDL_WaitThread(own->thread, NULL);
        close_sheet_player(own->flipbook);
        free_list(own->settings.list);
        free_list(own->errors.list);
        free(own->text);
        free(own);
    }
}

static void note_existing(void *found, const char *path, const wick_error *failure)
{
    (void)failure;
    *(bool *)found |= file_stamp(path, PLAIN_STAMP) != 0;
}

bool replaces_files(const export_settings *settings)
{
    static const wick_sheet sheets[] = {WICK_SHEET_MOTION, WICK_SHEET_SIX_WAY_POSITIVE, WICK_SHEET_EMISSION,
                                        WICK_SHEET_NORMAL, WICK_SHEET_DEPTH};
    const char *file = settings->files[settings->kind];
    bool found = false;
    if (settings->kind == FLIPBOOK && (ends_in(file, ".png") || ends_in(file, ".exr"))) {
        unsigned maps = 0;
        for (int index = 0; map_names[index] != NULL; index++) {
            maps |= (settings->maps >> index & 1) << sheets[index];
        }
        wick_list_flipbook_files(file, maps, (wick_engine)settings->engine, note_existing, &found);
    } else if (wick_is_numbered(file)) {
        strings members = {0};
        list_sequence(file, &members);
        found = members.count > 0;
        free_list(members.list);
    } else {
        note_existing(&found, file, NULL);
    }
    return found;
}
