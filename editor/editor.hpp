/* `wick view`: all that its panels share. They are C++ because Dear ImGui is; the model under them is C. */
#ifndef WICK_EDITOR_HPP
#define WICK_EDITOR_HPP

#include <SDL.h>
#include <imgui.h>

#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

extern "C" {
#include "model/export.h"
#include "model/preview.h"
#include "model/recovery.h"
#include "model/things.h"
#include "model/values.h"
}

constexpr ImU32 ACCENT = IM_COL32(255, 148, 51, 255);
constexpr ImU32 DIM = IM_COL32(139, 144, 156, 255);
constexpr std::array<ImU32, 4> AXIS_COLORS = {IM_COL32(240, 90, 90, 255), IM_COL32(130, 210, 90, 255),
                                              IM_COL32(90, 150, 255, 255), IM_COL32(220, 220, 220, 255)};

/* A key that outlives its scene. */
struct Field {
    wick_key key;
    std::vector<wick_keyframe> keyframes;
    std::string text;  /* of a name, or of a value that is YAML */
    std::string owner; /* the path of its thing, or of its part of the scene */
};

struct Thing {
    thing_kind kind;
    std::string path, label, type; /* the last of its shape, or its own */
    bool placed;
    wick_placement place;
    std::optional<vector> direction;
};

/* The scene as the panels show it, at one frame. */
struct Outline {
    std::vector<Thing> things;
    std::vector<Field> selected, found, animated;
    std::map<std::string, bool> leading; /* whether a key of the selection stands above "More" */
    std::string selection, search;
    int version = -1, frame = 0;
    int frozen = 0; /* frames for which a widget still holds one of its fields */
    bool has_automatic_camera = false;
};

struct Texture {
    SDL_Texture *handle = nullptr;
    int width = 0, height = 0;
};

enum class Tool { MOVE, TURN, SCALE };

struct Grip {
    int handle; /* an axis, or 3 for the middle */
    Thing thing;
    Field field;
    ImVec2 from;
};

struct Browser {
    std::string title, folder, name, extensions; /* the last between spaces; empty for any */
    bool saving;
    std::function<void(const std::string &)> take;
    std::string listed;
    std::vector<std::string> entries; /* a folder's ends with a slash */
};

struct Choice {
    std::string label;
    std::function<void()> take; /* may be empty */
};

/* Enter takes its first choice, and Escape its last. */
struct Question {
    std::string title, text;
    std::vector<Choice> choices;
};

struct Leftover {
    std::string file, path, text;
    bool had_file, file_changed;
};

struct Editor {
    const options *given = nullptr;
    SDL_Window *window = nullptr;
    SDL_Renderer *renderer = nullptr;
    ImFont *heading = nullptr;
    bool quitting = false;
    std::function<void()> after_typing; /* waits a frame, in which a box that is being typed in hands over its text */

    document *scene = nullptr, *opening = nullptr;
    std::function<void()> once_open;
    std::string left;       /* the text that the user agreed to leave for it */
    bool has_place = false; /* the document's path is one that the user knows of */
    recovery copy{};
    std::vector<Leftover> leftovers;
    std::string problem;

    preview *show = nullptr;
    view_settings view{};
    bool view_changed = false, orbited = false;
    bool is_new = false; /* the preview has yet to hear of this document */
    int shown_version = 0, asked_version = 0;
    std::string camera; /* the scene's keys for it */
    preview_state playback{};
    picture_facts facts{};
    Texture picture;
    int pictures = 0;

    Outline outline;
    std::string selection, search, renaming, new_name;
    std::string revealed; /* the selection that the outliner last scrolled to */
    bool all_keys = false, wants_search = false, guides = true, on_start_page = true;
    Tool tool = Tool::MOVE;
    std::optional<Grip> grip;

    std::optional<Browser> browser;
    std::optional<Question> question;
    std::map<std::string, Texture> thumbnails;

    bool exporting = false; /* its dialog is open */
    export_settings output = {FLIPBOOK, {}, false, {8, 8}, 256, 0, 0, false, false};
    std::string exported;
    export_job *job = nullptr;
    Texture cell;
    size_t backdrop = 0;
};

/* window.cpp */
int open_window(Editor &own);
void close_window(Editor &own);
/* Hands ImGui the events that one frame can take, and gives those that the editor acts on. False if there were none. */
bool begin_events(const std::function<void(const SDL_Event &)> &handle);
void begin_frame(Editor &own);
void end_frame(Editor &own);
void fill_texture(const Editor &own, Texture &texture, const image &pixels);

/* files.cpp: opening, saving and closing, with the questions that they raise. */
std::string whole_path(const std::string &path);
/* As the scene is to name a file. */
std::string relative_to_scene(const Editor &own, const std::string &file);
std::string stem_of(const std::string &path);
bool start_opening(Editor &own, const std::string &name);
bool start_preset(Editor &own, const wick_preset &preset);
void start_new_scene(Editor &own);
void follow_opening(Editor &own);
void leave_document(Editor &own, const std::function<void()> &then);
void browse_to_open(Editor &own);
void save(Editor &own, const std::function<void()> &then = {});
void save_as(Editor &own, const std::function<void()> &then = {});
void take_file(Editor &own, const std::string &file);
void list_leftovers(Editor &own);
void offer_recovery(Editor &own, const Leftover &found);
void quit(Editor &own);

/* outline.cpp */
Field field_of(const wick_key &key);
wick_key key_of(const Field &field);
void refresh_outline(Editor &own);
const Thing *selected_thing(const Editor &own);
const Field *selected_field(const Editor &own, const char *name);
/* Of a frame, on the clock of a key's keyframes. */
double time_of(const Editor &own, const wick_key &key, int frame);

/* actions.cpp: what menus, keys and buttons have in common. */
void report(Editor &own, const std::string &message);
void edit(Editor &own, const std::function<void(strings *)> &add_steps);
void set(Editor &own, const std::string &path, const std::string &value);
void go_to(Editor &own, int frame, bool playing = false);
void return_to_camera(Editor &own);
void set_camera_from_view(Editor &own);
void draw_menus(Editor &own);
void press_key(Editor &own, const SDL_Keysym &key);
void duplicate_selection(Editor &own);
void delete_selection(Editor &own);
void start_renaming(Editor &own);
void set_view_mode(Editor &own, view_mode mode);
extern const std::array<const char *, VIEW_MODES> view_mode_labels;

/* The panels */
void draw_start_page(Editor &own);
void draw_outliner(Editor &own);
void draw_inspector(Editor &own);
void draw_viewport(Editor &own);
void draw_timeline(Editor &own);
void draw_export(Editor &own);
/* It starts in the folder of `near`. */
void browse(Editor &own, const char *title, const std::string &near, const char *extensions, bool saving,
            const std::function<void(const std::string &)> &take);
void draw_dialogs(Editor &own);

#endif
