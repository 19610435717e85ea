/* What a farm's jobs do. */
#include "farm.h"

#include <stdlib.h>
#include <string.h>

#define SHEET_CELL_WIDTH 480 /* pixels, at most */

const char *const stage_names[STAGES] = {"simulate", "render", "finish"};

static int simulate(const farm *all, const variant *own)
{
    player play = {0};
    bool going = start_player(&play, all->given, &own->in, own->in.last);
    for (int frame = own->in.first; frame <= own->in.last && going; frame += own->in.step) {
        going = frame_is_done(own, frame) || seek_frame(&play, frame);
    }
    going &= finish_writing(&play);
    const int status = going ? EXIT_DONE : report_run_error(&play.error);
    stop_player(&play);
    return status;
}

/* A picture of a file that has changed meanwhile must not be recorded under its old hash. */
static bool is_current(const variant *own, wick_error *error)
{
    return inputs_are_unchanged(own) || fail(error, "a file that the scene reads has changed during the run");
}

/* A frame or a file that fails does not stop the others. */
static int render(const farm *all, variant *own, int task, int *turn)
{
    player play = {0};
    int status = EXIT_DONE;
    bool given_up = false;
    for (int frame = own->in.first; frame <= own->in.last && !is_interrupted(); frame += own->in.step) {
        if ((*turn)++ % all->jobs != task || given_up || frame_is_done(own, frame)) {
            continue;
        }
        forget_failures(&own->to);
        play.only_replays = !is_critical(all, SIMULATE);
        const bool reached = (play.effect != NULL || start_player(&play, all->given, &own->in, own->in.last)) &&
                             seek_frame(&play, frame);
        const bool made = reached && make_frame(&play, &own->to, frame) && finish_writing(&play);
        given_up = made ? !is_current(own, &play.error) : !reached && play.only_replays;
        if (!made || given_up || !record_frame(own, frame, &play.error)) {
            status = complain(EXIT_FAILED, "frame %d: %s", frame, play.error.message);
            stop_player(&play);
            play = (player){0};
        }
        status = report_failures(&own->to, &play.bar) == EXIT_DONE ? status : EXIT_FAILED;
    }
    stop_player(&play);
    return is_interrupted() ? EXIT_FAILED : status;
}

/* The image is to be unloaded by `loader`. */
static bool load_picture(const variant *own, int frame, const wick_loader *loader, wick_asset *asset, wick_error *error)
{
    char path[PATH_MAX];
    path_of(&own->to, &own->to.list[own->to.count - 1], frame, path);
    *asset = (wick_asset){.size = sizeof *asset, .kind = WICK_IMAGE, .file = path};
    const bool loaded = loader->load(loader->context, asset, error) == WICK_OK;
    asset->file = NULL;
    return loaded;
}

static bool encode(const variant *own, const char *path, wick_error *error)
{
    const wick_scene_facts *facts = wick_scene_describe(own->in.scene);
    const wick_loader loader = wick_file_loader("");
    wick_video *video = NULL;
    bool going = wick_video_open(path, facts, facts->fps / own->in.step, &video, error) == WICK_OK;
    for (int frame = own->in.first; frame <= own->in.last && going; frame += own->in.step) {
        wick_asset asset;
        going = (!is_interrupted() || fail(error, "interrupted")) && load_picture(own, frame, &loader, &asset, error);
        if (going) {
            const wick_picture picture = {.size = sizeof picture,
                                          .width = asset.image.width,
                                          .height = asset.image.height,
                                          .display = asset.image.rgba};
            going = wick_video_add(video, &picture, error) == WICK_OK;
            loader.unload(loader.context, &asset);
        }
    }
    if (!going) {
        wick_video_abandon(video);
    }
    return going && wick_video_finish(video, error) == WICK_OK;
}

/* Over black. */
static void downsample(const wick_image *image, int width, int height, int pitch, uint8_t *cell)
{
    for (ptrdiff_t index = 0; index < (ptrdiff_t)3 * width * height; index++) {
        const ptrdiff_t x = index / 3 % width;
        const ptrdiff_t y = index / 3 / width;
        int sum = 0;
        for (ptrdiff_t part = 0; part < 16; part++) {
            const uint8_t *pixel =
                image->rgba + 4 * ((8 * x + 2 * (part % 4) + 1) * image->width / 8 / width +
                                   (8 * y + 2 * (part / 4) + 1) * image->height / 8 / height * image->width);
            sum += pixel[index % 3] * pixel[3];
        }
        cell[4 * (x + pitch * y) + index % 3] = (uint8_t)((sum + 8 * 255) / (16 * 255));
    }
}

/* A row for each variant, and a few of its frames in each. */
static bool make_sheet(const farm *all, wick_error *error)
{
    const wick_scene_facts *facts = wick_scene_describe(all->variants->in.scene);
    const wick_loader loader = wick_file_loader("");
    const int longest = facts->width > facts->height ? facts->width : facts->height;
    const int reduction = (longest + SHEET_CELL_WIDTH - 1) / SHEET_CELL_WIDTH;
    const int width = (facts->width + reduction - 1) / reduction;
    const int height = (facts->height + reduction - 1) / reduction;
    uint8_t *pixels = calloc((size_t)width * (size_t)height * (size_t)all->count, sizeof(uint8_t[SHEET_COLUMNS][4]));
    const wick_picture sheet = {
        .size = sizeof sheet, .width = SHEET_COLUMNS * width, .height = all->count * height, .display = pixels};
    *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    bool going = pixels != NULL;
    for (int cell = 0; cell < SHEET_COLUMNS * all->count && going; cell++) {
        const variant *own = &all->variants[cell / SHEET_COLUMNS];
        const int steps = (own->in.last - own->in.first) / own->in.step;
        wick_asset asset;
        going = load_picture(own, own->in.first + steps * (cell % SHEET_COLUMNS + 1) / SHEET_COLUMNS * own->in.step,
                             &loader, &asset, error);
        if (going) {
            const int corner = cell % SHEET_COLUMNS * width + sheet.width * (cell / SHEET_COLUMNS) * height;
            downsample(&asset.image, width, height, sheet.width, pixels + 4 * (ptrdiff_t)corner);
            loader.unload(loader.context, &asset);
        }
    }
    going = going && wick_write_png(all->sheet, &sheet, error) == WICK_OK;
    free(pixels);
    return going;
}

/* Makes whatever has all its pictures. */
static int finish(const farm *all)
{
    wick_error error;
    int status = EXIT_DONE;
    bool all_pictures = true;
    for (const variant *own = all->variants; own < all->variants + all->count; own++) {
        const bool ready = own->pictures == NULL || pictures_are_done(own);
        all_pictures &= ready;
        for (int index = 0; index < own->videos.count && ready; index++) {
            if (!output_is_done(own, 1, own->videos.list[index]) &&
                !(encode(own, own->videos.list[index], &error) &&
                  record_output(own, 1, own->videos.list[index], &error))) {
                status = complain(EXIT_FAILED, "%s", error.message);
            }
        }
    }
    if (all_pictures && !sheet_is_done(all) &&
        !(make_sheet(all, &error) && record_output(all->variants, all->count, all->sheet, &error))) {
        status = complain(EXIT_FAILED, "%s", error.message);
    }
    return all_pictures ? status : EXIT_FAILED;
}

/* The first variant with a simulation makes it for all that share it. */
static int simulate_shared(const farm *all, int task)
{
    const uint64_t digest = wick_scene_digest(all->variants[task].in.scene, WICK_OF_SIMULATION);
    int status = EXIT_DONE;
    for (int index = 0; index < all->count && status == EXIT_DONE; index++) {
        if (wick_scene_digest(all->variants[index].in.scene, WICK_OF_SIMULATION) == digest) {
            if (index < task) {
                break;
            }
            status = simulate(all, &all->variants[index]);
        }
    }
    return status;
}

int do_job(farm *all, stage kind, int task)
{
    catch_signals();
    if (kind != RENDER) {
        return kind == SIMULATE ? simulate_shared(all, task) : finish(all);
    }
    int status = EXIT_DONE;
    for (int index = 0, turn = 0; index < all->count; index++) {
        status = render(all, &all->variants[index], task, &turn) == EXIT_DONE ? status : EXIT_FAILED;
    }
    return status;
}
