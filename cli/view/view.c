/* `wick view`: the window's layout, its events and its loop. */
#include "window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BAR_HEIGHT = 30, BUTTON_WIDTH = 64, TAB_WIDTH = 104, HELP_HEIGHT = 2 * ROW_HEIGHT, IDLE_MILLISECONDS = 3 };
#define RADIANS_PER_PIXEL 0.006
#define ZOOM_PER_NOTCH 0.88

static const char keys[] =
    "Space plays, arrows step. Drag to orbit, right-drag to pan, wheel to zoom, C for the scene's camera. Drag a "
    "number, or click and type. A: all keys. F: full voxels. Ctrl+Z undoes, Ctrl+S saves.";
static const char *const mode_labels[VIEW_MODES] = {"1 Picture", "2 Temperature", "3 Velocity", "4 Tiles"};

typedef struct viewer {
    document scene;
    preview show;
    window on;
    panel controls;
    SDL_Rect viewport, tabs, bar, help;
    enum { NOTHING, ORBITING, PANNING, SCRUBBING } drag_mode;
    char problem[sizeof(wick_error)];
    bool panel_dirty, viewport_dirty, warned, closing;
    double rate, counted_since; /* pictures a second */
    int pictures;
} viewer;

static void lay_out(viewer *own)
{
    own->on.surface = SDL_GetWindowSurface(own->on.handle);
    if (own->on.surface == NULL) {
        own->closing = true;
        return;
    }
    const int width = SDL_max(own->on.surface->w - PANEL_WIDTH, 1);
    const int height = own->on.surface->h;
    own->tabs = (SDL_Rect){0, 0, width, BAR_HEIGHT};
    own->viewport = (SDL_Rect){0, BAR_HEIGHT, width, SDL_max(height - 2 * BAR_HEIGHT - HELP_HEIGHT, 1)};
    own->bar = (SDL_Rect){0, height - BAR_HEIGHT - HELP_HEIGHT, width, BAR_HEIGHT};
    own->help = (SDL_Rect){0, height - HELP_HEIGHT, width, HELP_HEIGHT};
    own->controls.box = (SDL_Rect){width, 0, PANEL_WIDTH, height};
    own->show.width = own->viewport.w;
    own->show.height = own->viewport.h;
    own->panel_dirty = own->viewport_dirty = true;
    invalidate_preview(&own->show);
}

static void show_problem(viewer *own, const char *message)
{
    snprintf(own->problem, sizeof own->problem, "%s", message);
    own->viewport_dirty = true;
    if (*message != '\0') {
        fprintf(stderr, "%s\n", message);
    }
}

/* After a change to the document, or a try at one. */
static void follow_document(viewer *own, bool good)
{
    if (!good || !own->scene.file_is_bad) {
        show_problem(own, good ? "" : own->scene.error.message);
    }
    list_keys(&own->controls, own->scene.scene);
    own->panel_dirty = true;
    own->warned = false;
    if (good) {
        invalidate_preview(&own->show);
    }
}

static void go_to(viewer *own, int frame)
{
    own->show.playing = false;
    own->show.wanted_frame = SDL_clamp(frame, 1, SDL_max(own->show.in.last, 1));
    own->show.last_change = seconds_now();
}

static void quit(viewer *own)
{
    own->closing = own->warned || own->scene.edits.list == NULL;
    own->warned = true;
    if (!own->closing) {
        show_problem(own, "There are unsaved changes. Ctrl+S saves them; quit again to drop them.");
    }
}

static void press_key(viewer *own, SDL_Keysym key)
{
    preview *show = &own->show;
    const bool control = (key.mod & KMOD_CTRL) != 0;
    if (control && (key.sym == SDLK_s || key.sym == SDLK_z)) {
        follow_document(own, key.sym == SDLK_s ? save_document(&own->scene) : undo_edit(&own->scene));
    } else if (key.sym == SDLK_q) {
        quit(own);
    } else if (key.sym == SDLK_SPACE) {
        show->playing = !show->playing;
    } else if (key.sym == SDLK_LEFT || key.sym == SDLK_RIGHT) {
        go_to(own, show->wanted_frame + (key.sym == SDLK_LEFT ? -1 : 1));
    } else if (key.sym == SDLK_HOME) {
        show->wanted_frame = 1;
    } else if (key.sym == SDLK_a) {
        own->controls.all_keys = !own->controls.all_keys;
        own->controls.first_shown = 0;
        list_keys(&own->controls, own->scene.scene);
        own->panel_dirty = true;
    } else if (key.sym == SDLK_f) {
        show->exact = !show->exact;
        invalidate_preview(show);
    } else if (key.sym == SDLK_c) {
        show->camera_moved = show->has_camera = false;
        invalidate_preview(show);
    } else if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_4) {
        show->kind = (view_mode)(key.scancode - SDL_SCANCODE_1);
        invalidate_preview(show);
    }
}

static SDL_Rect track_of(const viewer *own)
{
    return (SDL_Rect){BUTTON_WIDTH + GAP, own->bar.y + BAR_HEIGHT / 2 - 3,
                      SDL_max(own->bar.w - BUTTON_WIDTH - TAB_WIDTH - 2 * GAP, 1), 6};
}

static void move_mouse(viewer *own, int x, int right, int down)
{
    const SDL_Rect track = track_of(own);
    if (own->drag_mode == SCRUBBING) {
        go_to(own, 1 + (int)lround((double)(x - track.x) / track.w * (own->show.in.last - 1)));
    } else if (own->drag_mode == ORBITING) {
        orbit(&own->show, -right * RADIANS_PER_PIXEL, -down * RADIANS_PER_PIXEL, 1, (const double[]){0, 0});
    } else if (own->drag_mode == PANNING) {
        orbit(&own->show, 0, 0, 1, (const double[]){(double)-right / own->viewport.h, (double)down / own->viewport.h});
    }
}

static void press_mouse(viewer *own, const SDL_MouseButtonEvent *button)
{
    if (button->y < own->viewport.y && button->x / TAB_WIDTH < VIEW_MODES) {
        own->show.kind = (view_mode)(button->x / TAB_WIDTH);
        invalidate_preview(&own->show);
    } else if (button->y < own->bar.y) {
        own->drag_mode = button->button == SDL_BUTTON_LEFT ? ORBITING : PANNING;
    } else if (button->y < own->help.y && button->x < BUTTON_WIDTH) {
        own->show.playing = !own->show.playing;
    } else if (button->y < own->help.y) {
        own->drag_mode = SCRUBBING;
        move_mouse(own, button->x, 0, 0);
    }
}

static void apply_control(viewer *own)
{
    panel *controls = &own->controls;
    if (controls->changed) {
        controls->changed = false;
        own->show.camera_moved &= strncmp(controls->held.path, "camera.", strlen("camera.")) != 0;
        follow_document(own, edit_document(&own->scene, &controls->held, controls->value));
    }
}

static void handle(viewer *own, const SDL_Event *event)
{
    if (event->type != SDL_MOUSEMOTION) {
        apply_control(own); /* of a drag's many motions, only the last is worth reading the scene for */
    }
    const bool was_typing = own->controls.typing;
    const bool taken = handle_in_panel(&own->controls, event);
    own->panel_dirty |= taken || was_typing != own->controls.typing;
    own->viewport_dirty = true;
    if (taken) {
        return;
    }
    if (event->type == SDL_QUIT) {
        quit(own);
    } else if (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED) {
        lay_out(own);
    } else if (event->type == SDL_KEYDOWN) {
        press_key(own, event->key.keysym);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        press_mouse(own, &event->button);
    } else if (event->type == SDL_MOUSEBUTTONUP) {
        own->drag_mode = NOTHING;
    } else if (event->type == SDL_MOUSEMOTION) {
        move_mouse(own, event->motion.x, event->motion.xrel, event->motion.yrel);
    } else if (event->type == SDL_MOUSEWHEEL) {
        orbit(&own->show, 0, 0, pow(ZOOM_PER_NOTCH, event->wheel.y), (const double[]){0, 0});
    }
}

static void draw_tabs(const viewer *own)
{
    const preview *show = &own->show;
    const int y = (BAR_HEIGHT - ROW_HEIGHT) / 2;
    fill(&own->on, own->tabs, PANEL_COLOR);
    for (int kind = 0; kind < VIEW_MODES; kind++) {
        draw_text(&own->on, (SDL_Rect){kind * TAB_WIDTH + GAP, y, TAB_WIDTH, ROW_HEIGHT},
                  (view_mode)kind == show->kind ? ACCENT_COLOR : DIM_TEXT_COLOR, "%s", mode_labels[kind]);
    }
    char voxels[64] = "";
    if (wick_scene_describe(own->scene.scene)->has_fire && !show->exact) {
        snprintf(voxels, sizeof voxels, "voxels %.2g× as large    ", show->coarseness);
    }
    draw_text(&own->on,
              (SDL_Rect){VIEW_MODES * TAB_WIDTH, y, SDL_max(own->tabs.w - VIEW_MODES * TAB_WIDTH, 0), ROW_HEIGHT},
              DIM_TEXT_COLOR, "%d×%d    %s%s", show->shown.width, show->shown.height, voxels, show->legend);
}

static void draw_bar(const viewer *own)
{
    const int y = own->bar.y + (BAR_HEIGHT - ROW_HEIGHT) / 2;
    const int frames = SDL_max(own->show.in.last, 1);
    SDL_Rect track = track_of(own);
    const int wanted = track.x + (int)((double)track.w * (own->show.wanted_frame - 1) / SDL_max(frames - 1, 1));
    fill(&own->on, own->bar, PANEL_COLOR);
    draw_text(&own->on, (SDL_Rect){GAP, y, BUTTON_WIDTH, ROW_HEIGHT}, TEXT_COLOR, "%s",
              own->show.playing ? "Pause" : "Play");
    draw_text(&own->on, (SDL_Rect){own->bar.w - TAB_WIDTH, y, TAB_WIDTH, ROW_HEIGHT}, TEXT_COLOR, "%d / %d",
              frame_of(&own->show), frames);
    fill(&own->on, track, FIELD_COLOR);
    track.w = (int)((double)track.w * SDL_max(frame_of(&own->show) - 1, 0) / SDL_max(frames - 1, 1));
    fill(&own->on, track, ACCENT_COLOR);
    fill(&own->on, (SDL_Rect){wanted - 1, y + 2, 3, ROW_HEIGHT - 4}, TEXT_COLOR);
}

static void draw_window(viewer *own)
{
    const panel *controls = &own->controls;
    const wick_key *hovered = controls->hovered >= 0 ? &controls->rows[controls->hovered].key : NULL;
    const SDL_Rect words = {GAP, own->help.y, SDL_max(own->help.w - 2 * GAP, 1), HELP_HEIGHT};
    char title[PATH_MAX + 128];
    char rate[32] = "paused";
    show_image(&own->on, &own->show.shown, own->viewport);
    draw_tabs(own);
    draw_bar(own);
    fill(&own->on, own->help, BACKGROUND_COLOR);
    draw_text(&own->on, words, hovered != NULL ? TEXT_COLOR : DIM_TEXT_COLOR, "%s",
              hovered != NULL ? hovered->help : keys);
    if (*own->problem != '\0') {
        fill(&own->on, (SDL_Rect){0, own->viewport.y, own->viewport.w, HELP_HEIGHT + GAP}, ERROR_COLOR);
        draw_text(&own->on, (SDL_Rect){GAP, own->viewport.y, words.w, HELP_HEIGHT + GAP}, TEXT_COLOR, "%s",
                  own->problem);
    }
    if (own->panel_dirty) {
        draw_panel(controls, &own->on, own->scene.scene);
    }
    if (own->show.playing) {
        snprintf(rate, sizeof rate, "%.0f fps", own->rate);
    }
    snprintf(title, sizeof title, "%s%s - frame %d, %s - Wick", name_in(own->scene.path),
             own->scene.edits.list != NULL ? "*" : "", frame_of(&own->show), rate);
    SDL_UpdateWindowSurface(own->on.handle);
    SDL_SetWindowTitle(own->on.handle, title);
    own->panel_dirty = own->viewport_dirty = false;
}

static void count_picture(viewer *own)
{
    const double seconds = seconds_now() - own->counted_since;
    own->pictures++;
    if (seconds >= 1) {
        own->rate = own->pictures / seconds;
        own->pictures = 0;
        own->counted_since += seconds;
    }
}

static void run_event_loop_once(viewer *own)
{
    SDL_Event event;
    while (SDL_PollEvent(&event) != 0 && !own->closing) {
        handle(own, &event);
    }
    apply_control(own);
    if (has_changed_on_disk(&own->scene)) {
        follow_document(own, reload_document(&own->scene));
    }
    if (own->closing) {
        return;
    }
    bool drawn = false;
    const int frame = frame_of(&own->show);
    if (!work_on_preview(&own->show, &drawn)) {
        show_problem(own, own->show.play.error.message);
    }
    if (drawn) {
        count_picture(own);
    }
    if (drawn || own->viewport_dirty || own->panel_dirty || frame != frame_of(&own->show)) {
        draw_window(own);
    } else {
        /* SDL_WaitEventTimeout wakes itself by a message to the window, which is a fatal X error if that has closed. */
        SDL_Delay(own->show.playing ? IDLE_MILLISECONDS : 4 * IDLE_MILLISECONDS);
    }
}

int view_command(const options *given)
{
    input in = {0};
    viewer own = {.controls.hovered = -1, .counted_since = seconds_now()};
    int status = read_input(given, &in);
    status = status != EXIT_DONE || open_document(&own.scene, given, &in) ? status : report_error(&own.scene.error);
    status = status == EXIT_DONE ? open_window(&own.on) : status;
    status = status != EXIT_DONE || start_preview(&own.show, given, &in, &own.scene)
                 ? status
                 : report_run_error(&own.show.play.error);
    if (status == EXIT_DONE) {
        catch_signals();
        lay_out(&own);
        follow_document(&own, true);
        while (!own.closing && !is_interrupted()) {
            run_event_loop_once(&own);
        }
        for (int index = 0; index < count_of(own.scene.edits.list); index++) {
            print_error(0, "not saved: %s", own.scene.edits.list[index]);
        }
        status = is_interrupted() ? EXIT_FAILED : EXIT_DONE;
    }
    stop_preview(&own.show);
    close_window(&own.on);
    close_document(&own.scene);
    free(own.controls.rows);
    free_input(&in);
    return status;
}
