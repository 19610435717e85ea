/* The editor's layout and its loop. */
#include "editor.hpp"

extern "C" {
#include "player.h"
}

#include <imgui_internal.h>

namespace
{

constexpr float OUTLINER_WIDTH = 200, INSPECTOR_WIDTH = 360, TIMELINE_HEIGHT = 124;
constexpr double SECONDS_PER_FRAME = 1 / 60.0;
constexpr Uint32 IDLE_MILLISECONDS = 3;
constexpr int FRAMES_TO_SETTLE = 3;

void draw_panel(Editor &own, const char *name, ImVec2 corner, ImVec2 size, void (*draw)(Editor &))
{
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoScrollWithMouse);
    draw(own);
    ImGui::End();
}

void draw_problem(Editor &own, ImVec2 corner, float width)
{
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize({width, 0});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, IM_COL32(110, 32, 32, 255));
    ImGui::Begin("problem", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PushTextWrapPos(width - 40);
    ImGui::TextUnformatted(own.problem.c_str());
    ImGui::PopTextWrapPos();
    ImGui::SameLine(width - 34);
    if (ImGui::SmallButton("×")) {
        own.problem.clear();
    }
    ImGui::End();
    ImGui::PopStyleColor();
}

void draw(Editor &own)
{
    begin_frame(own);
    if (own.after_typing) {
        ImGui::ClearActiveID();
    }
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float top = ImGui::GetFrameHeight();
    const float middle = size.x - OUTLINER_WIDTH - INSPECTOR_WIDTH;
    const float lower = size.y - TIMELINE_HEIGHT;
    draw_menus(own);
    if (own.on_start_page) {
        draw_panel(own, "start", {0, top}, {size.x, size.y - top}, draw_start_page);
    } else {
        refresh_outline(own);
        draw_panel(own, "outliner", {0, top}, {OUTLINER_WIDTH, lower - top}, draw_outliner);
        draw_panel(own, "viewport", {OUTLINER_WIDTH, top}, {middle, lower - top}, draw_viewport);
        draw_panel(own, "timeline", {0, lower}, {OUTLINER_WIDTH + middle, TIMELINE_HEIGHT}, draw_timeline);
        draw_panel(own, "inspector", {OUTLINER_WIDTH + middle, top}, {INSPECTOR_WIDTH, size.y - top}, draw_inspector);
        draw_export(own);
    }
    if (!own.problem.empty()) {
        draw_problem(own, {OUTLINER_WIDTH + 10, top + 42}, middle - 20);
    }
    draw_dialogs(own);
    if (own.after_typing) {
        std::exchange(own.after_typing, nullptr)();
    }
    if (own.scene != nullptr && !ImGui::IsAnyMouseDown()) {
        own.scene->in_gesture = false;
    }
    end_frame(own);
}

void handle(Editor &own, const SDL_Event &event)
{
    const bool asking = own.question.has_value() || own.browser.has_value();
    const bool occupied = ImGui::GetActiveID() != 0 || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (event.type == SDL_QUIT && !own.question.has_value()) {
        own.browser.reset();
        own.after_typing = [&own] { quit(own); };
    } else if (event.type == SDL_KEYDOWN && !asking && event.key.keysym.sym == SDLK_ESCAPE &&
               ImGui::GetActiveID() == 0 && occupied) {
        ImGui::ClosePopupsExceptModals();
    } else if (event.type == SDL_KEYDOWN && !asking) {
        const bool saves = (event.key.keysym.mod & (KMOD_CTRL | KMOD_GUI)) != 0 && event.key.keysym.sym == SDLK_s;
        if (saves && ImGui::GetIO().WantTextInput) {
            own.after_typing = [&own, key = event.key.keysym] { press_key(own, key); };
        } else if (!occupied || saves) {
            press_key(own, event.key.keysym);
        }
    } else if (event.type == SDL_DROPFILE) {
        if (!asking) {
            take_file(own, event.drop.file);
        }
        SDL_free(event.drop.file);
    }
}

void take_problem(Editor &own, wick_error &problem)
{
    if (problem.status != WICK_OK) {
        report(own, problem.message);
        problem.status = WICK_OK;
    }
}

void follow_camera(Editor &own)
{
    char *keys = yaml_at(own.scene, "camera");
    const std::string camera = keys != nullptr ? keys : "";
    free(keys);
    if (camera != own.camera) {
        return_to_camera(own);
    }
    own.camera = camera;
}

bool follow_pictures(Editor &own)
{
    image picture;
    if (!take_picture(own.show, &picture, &own.facts)) {
        return false;
    }
    fill_texture(own, own.picture, picture);
    free(picture.pixels);
    own.pictures++;
    if (!own.view.has_viewpoint && own.facts.version == own.asked_version && own.outline.version >= 0) {
        own.outline.version = own.view.from.height == 0 ? 0 : own.outline.version; /* the sun is placed by it */
        own.view.from = viewpoint_of(&own.facts.shot);
        /* An automatic camera costs a run to find, so it is kept. */
        own.view.has_viewpoint = own.view_changed = own.outline.has_automatic_camera;
    }
    return true;
}

/* Whether there is anything new to show. */
bool follow(Editor &own)
{
    const document *before = own.scene;
    const std::string problem = own.problem;
    follow_opening(own);
    if (own.scene == nullptr) {
        return problem != own.problem;
    }
    const int revision = own.scene->at;
    follow_document(own.scene);
    const bool changed = own.scene->version != own.shown_version;
    if (changed) {
        own.problem = own.scene->file_is_bad ? own.problem : "";
        own.shown_version = own.scene->version;
        follow_camera(own);
    }
    if (revision != own.scene->at) {
        own.outline.version = std::min(own.outline.version, 0); /* an edit was taken back */
    }
    if ((changed || own.view_changed) && own.view.width > 0) {
        own.asked_version = show_scene(own.show, own.scene, &own.view, own.is_new);
        own.view_changed = own.is_new = false;
    }
    keep_recovery(&own.copy, own.scene, whole_path(own.scene->path).c_str(), false);
    const preview_state last = own.playback;
    own.playback = state_of(own.show);
    take_problem(own, own.scene->problem);
    take_problem(own, own.playback.problem);
    const bool progressed =
        !own.playback.playing && (last.kept_until / 4 != own.playback.kept_until / 4 ||
                                  last.busy != own.playback.busy || last.refined_frames != own.playback.refined_frames);
    return follow_pictures(own) || changed || progressed || before != own.scene || problem != own.problem;
}

struct Rate {
    double since = seconds_now();
    long pictures = 0;
};

void set_title(Editor &own, Rate &rate)
{
    if (seconds_now() > rate.since + 1) {
        rate = {seconds_now(), std::lround(own.pictures / (seconds_now() - rate.since))};
        own.pictures = 0;
    }
    std::string title = "Wick";
    if (!own.on_start_page) {
        title = std::string(name_in(own.scene->path)) + (is_modified(own.scene) ? "*" : "") + " - frame " +
                std::to_string(own.facts.frame) + ", " +
                (own.playback.playing ? std::to_string(rate.pictures) + " fps" : "paused") + " - Wick";
    }
    if (title != SDL_GetWindowTitle(own.window)) {
        SDL_SetWindowTitle(own.window, title.c_str());
    }
}

/* It draws only for a reason, to leave the processor to the fire. SDL_WaitEventTimeout would wake itself by a message
 * to the window, which is a fatal X error if that has closed. */
void run(Editor &own)
{
    Rate rate;
    double drawn = 0;
    for (int wanted = FRAMES_TO_SETTLE; !own.quitting && !is_interrupted();) {
        const bool touched = begin_events([&](const SDL_Event &event) { handle(own, event); });
        const bool news = follow(own);
        const bool animated = own.exporting && own.job != nullptr && seconds_now() > drawn + 3 * SECONDS_PER_FRAME;
        wanted = touched ? FRAMES_TO_SETTLE
                         : std::max(wanted, news || animated || own.is_new || own.outline.frozen > 0 ? 1 : 0);
        if (touched || news || (wanted > 0 && seconds_now() > drawn + SECONDS_PER_FRAME)) {
            drawn = seconds_now();
            wanted--;
            draw(own);
        } else {
            SDL_Delay(IDLE_MILLISECONDS);
        }
        set_title(own, rate);
    }
}

/* What is wrong with the command line ends the command before a window opens. */
int open_first(Editor &own)
{
    const options *given = own.given;
    if (given->scene_name == nullptr) {
        return given->settings == nullptr ? EXIT_DONE : complain(EXIT_BAD_INPUT, "--set needs a scene");
    }
    if (!start_opening(own, given->scene_name)) {
        return EXIT_BAD_INPUT;
    }
    document *first = own.opening;
    if (given->settings != nullptr) {
        strings steps = {};
        add_strings(&steps, given->settings);
        edit_document(first, steps);
    }
    finish_reading(first);
    own.has_place = true;
    return first->problem.status == WICK_OK && first->scene != nullptr ? EXIT_DONE : report_error(&first->problem);
}

} // namespace

int view_command(const options *given)
{
    Editor own;
    input machine = {};
    wick_error error;
    own.given = given;
    int status = read_machine_options(given, &machine);
    status = status == EXIT_DONE ? open_first(own) : status;
    status = status == EXIT_DONE ? open_window(own) : status;
    own.show = status == EXIT_DONE ? start_preview(given, &machine, &error) : nullptr;
    status = status == EXIT_DONE && own.show == nullptr ? report_run_error(&error) : status;
    if (status == EXIT_DONE) {
        catch_signals();
        list_leftovers(own);
        run(own);
        if (own.quitting) {
            drop_recovery(&own.copy);
        } else if (own.scene != nullptr && is_modified(own.scene)) {
            keep_recovery(&own.copy, own.scene, whole_path(own.scene->path).c_str(), true);
            complain(0, "%s is not saved; the editor will offer to recover it", own.scene->path);
        }
        SDL_HideWindow(own.window);
        end_export(own.job);
        stop_preview(own.show);
        status = own.quitting ? EXIT_DONE : EXIT_FAILED;
    }
    close_document(own.scene);
    close_document(own.opening);
    close_window(own);
    return status;
}
