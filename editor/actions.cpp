#include "editor.hpp"

#include <algorithm>

const std::array<const char *, VIEW_MODES> view_mode_labels = {"Picture", "Temperature", "Velocity",
                                                               "Tiles",   "Fuel",        "Oxygen"};

namespace
{

enum Modifier { PLAIN = 0, CONTROL = 1, SHIFT = 2 };

/* One row gives a menu's entry and its key. */
struct Action {
    const char *menu, *label, *shortcut; /* the label is NULL for a key alone */
    SDL_Keycode key;
    int modifiers;
    void (*perform)(Editor &own);
    bool (*is_possible)(const Editor &own);
    bool (*is_on)(const Editor &own) = nullptr;
};

bool always(const Editor & /*own*/)
{
    return true;
}

bool editing(const Editor &own)
{
    return !own.on_start_page;
}

bool has_thing(const Editor &own)
{
    return editing(own) && selected_thing(own) != nullptr;
}

template <int direction>
constexpr Action traveller(const char *label, const char *shortcut, SDL_Keycode key, int modifiers)
{
    return {"Edit",
            label,
            shortcut,
            key,
            modifiers,
            [](Editor &own) { travel(own.scene, direction); },
            [](const Editor &own) { return editing(own) && can_travel(own.scene, direction); }};
}

template <Tool tool> constexpr Action chooser(const char *label, const char *shortcut, SDL_Keycode key)
{
    return {"Edit",   label,
            shortcut, key,
            PLAIN,    [](Editor &own) { own.tool = tool; },
            editing,  [](const Editor &own) { return own.tool == tool; }};
}

const std::vector<Action> actions = {
    {"File", "New scene", "Ctrl+N", SDLK_n, CONTROL,
     [](Editor &own) { leave_document(own, [&own] { start_new_scene(own); }); }, always},
    {"File", "Presets", nullptr, 0, PLAIN,
     [](Editor &own) {
         own.on_start_page = true;
         go_to(own, own.playback.frame);
     },
     editing},
    {"File", "Open…", "Ctrl+O", SDLK_o, CONTROL, browse_to_open, always},
    {"File", "Save", "Ctrl+S", SDLK_s, CONTROL, [](Editor &own) { save(own); }, editing},
    {"File", "Save as…", "Ctrl+Shift+S", SDLK_s, CONTROL | SHIFT, [](Editor &own) { save_as(own); }, editing},
    {"File", "Export…", "Ctrl+E", SDLK_e, CONTROL, [](Editor &own) { own.exporting = true; }, editing},
    {"File", "Quit", "Q", SDLK_q, PLAIN, quit, always},
    traveller<-1>("Undo", "Ctrl+Z", SDLK_z, CONTROL),
    traveller<1>("Redo", "Ctrl+Y", SDLK_y, CONTROL),
    traveller<1>(nullptr, nullptr, SDLK_z, CONTROL | SHIFT),
    {"Edit", "Duplicate", "Ctrl+D", SDLK_d, CONTROL, duplicate_selection, has_thing},
    {"Edit", "Rename", "F2", SDLK_F2, PLAIN, start_renaming,
     [](const Editor &own) { return has_thing(own) && selected_thing(own)->kind != FORCE; }},
    {"Edit", "Delete", "Delete", SDLK_DELETE, PLAIN, delete_selection, has_thing},
    {"Edit", "Find a key", "Ctrl+F", SDLK_f, CONTROL, [](Editor &own) { own.wants_search = true; }, editing},
    {"Edit", nullptr, nullptr, SDLK_ESCAPE, PLAIN,
     [](Editor &own) { (own.search.empty() ? own.selection : own.search).clear(); }, editing},
    chooser<Tool::MOVE>("Move", "W", SDLK_w),
    chooser<Tool::TURN>("Turn", "E", SDLK_e),
    chooser<Tool::SCALE>("Scale", "R", SDLK_r),
    {"View", "Play or pause", "Space", SDLK_SPACE, PLAIN,
     [](Editor &own) { go_to(own, own.playback.frame, !own.playback.playing); }, editing},
    {"View", "First frame", "Home", SDLK_HOME, PLAIN, [](Editor &own) { go_to(own, 1, own.playback.playing); },
     editing},
    {"View", "Frame before", "←", SDLK_LEFT, PLAIN, [](Editor &own) { go_to(own, own.playback.frame - 1); }, editing},
    {"View", "Frame after", "→", SDLK_RIGHT, PLAIN, [](Editor &own) { go_to(own, own.playback.frame + 1); }, editing},
    {"View", "Last frame", "End", SDLK_END, PLAIN, [](Editor &own) { go_to(own, INT_MAX); }, editing},
    {"View", "Return to the camera", "C", SDLK_c, PLAIN, return_to_camera, editing},
    {"View", "Set the camera from the view", "Shift+C", SDLK_c, SHIFT, set_camera_from_view, editing},
    {"View", "Guides", "G", SDLK_g, PLAIN, [](Editor &own) { own.guides = !own.guides; }, editing,
     [](const Editor &own) { return own.guides; }},
    {"View", "Every key", "A", SDLK_a, PLAIN, [](Editor &own) { own.all_keys = !own.all_keys; }, editing,
     [](const Editor &own) { return own.all_keys; }},
    {"View", "Play at full detail", "F", SDLK_f, PLAIN,
     [](Editor &own) {
         own.view.exact = !own.view.exact;
         own.view_changed = true;
     },
     editing, [](const Editor &own) { return own.view.exact; }}};

wick_key key_named(const Editor &own, const char *path)
{
    wick_key key = {};
    key.size = sizeof key;
    wick_scene_key(own.scene->scene, path, &key, nullptr);
    return key;
}

} // namespace

void report(Editor &own, const std::string &message)
{
    own.problem = message;
    wick_error error = {WICK_BAD_INPUT, ""};
    snprintf(error.message, sizeof error.message, "%s", message.c_str());
    report_error(&error);
}

void edit(Editor &own, const std::function<void(strings *)> &add_steps)
{
    strings steps = {};
    add_steps(&steps);
    edit_document(own.scene, steps);
    own.outline.version = std::min(own.outline.version, 0); /* a field may hold what the scene did not take */
}

void set(Editor &own, const std::string &path, const std::string &value)
{
    edit(own, [&](strings *steps) { add_string(steps, "%s=%s", path.c_str(), value.c_str()); });
}

void go_to(Editor &own, int frame, bool playing)
{
    own.playback.frame = std::clamp(frame, 1, std::max(wick_scene_describe(own.scene->scene)->frames, 1));
    own.playback.playing = playing;
    set_playhead(own.show, own.playback.frame, playing);
}

void return_to_camera(Editor &own)
{
    own.view.has_viewpoint = own.orbited = false;
    own.view_changed = true;
}

void set_camera_from_view(Editor &own)
{
    const viewpoint &from = own.view.from;
    if (from.height == 0) {
        return;
    }
    const double grain = std::pow(10, std::floor(std::log10(from.height / 1000)));
    edit(own, [&](strings *steps) {
        if (wick_scene_describe(own.scene->scene)->has_camera_file) {
            add_string(steps, "camera={fov: %.4g}", std::atan(own.facts.shot.span[1] / 2) * 360 / M_PI);
        }
        const std::vector<std::pair<const char *, vector>> values = {{"camera.position", from.position},
                                                                     {"camera.look_at", from.look_at},
                                                                     {"camera.height", {{from.height, 0, 0}}}};
        for (size_t index = 0; index < (from.orthographic ? 3 : 2); index++) {
            const wick_key key = key_named(own, values[index].first);
            std::array<double, 4> numbers{};
            std::transform(values[index].second.v, values[index].second.v + 3, numbers.begin(),
                           [&](double x) { return std::round(x / grain) * grain; });
            set_numbers(steps, &key, numbers.data(), time_of(own, key, own.playback.frame));
        }
    });
    return_to_camera(own);
}

void set_view_mode(Editor &own, view_mode mode)
{
    if (own.view.mode == PICTURE) {
        const Thing *chosen = selected_thing(own);
        const std::vector<Thing> &things = own.outline.things;
        const auto source =
            std::find_if(things.begin(), things.end(), [](const Thing &thing) { return thing.kind == SOURCE; });
        chosen = chosen != nullptr && chosen->placed ? chosen : source != things.end() ? &*source : nullptr;
        const int axis = std::abs(own.facts.shot.forward[0]) > std::abs(own.facts.shot.forward[1]) ? 0 : 1;
        own.view.plane = {axis, chosen != nullptr ? chosen->place.origin[axis] : own.view.from.look_at.v[axis]};
    }
    own.view.mode = mode;
    own.view_changed = true;
}

void duplicate_selection(Editor &own)
{
    std::array<char, WICK_LONGEST_PATH> made{};
    if (copy_thing(own.scene, own.selection.c_str(), made.data())) {
        own.selection = made.data();
    }
}

void delete_selection(Editor &own)
{
    if (delete_thing(own.scene, own.selection.c_str())) {
        own.selection.clear();
    }
}

void start_renaming(Editor &own)
{
    own.renaming = own.selection;
    own.new_name = last_part(own.selection.c_str());
}

void draw_menus(Editor &own)
{
    if (!ImGui::BeginMainMenuBar()) {
        return;
    }
    for (const std::string menu : {"File", "Edit", "View"}) {
        if (ImGui::BeginMenu(menu.c_str())) {
            for (const Action &action : actions) {
                if (menu == action.menu && action.label != nullptr &&
                    ImGui::MenuItem(action.label, action.shortcut, action.is_on != nullptr && action.is_on(own),
                                    action.is_possible(own))) {
                    action.perform(own);
                }
            }
            ImGui::EndMenu();
        }
    }
    if (own.opening != nullptr || (own.scene != nullptr && own.scene->reading != nullptr)) {
        ImGui::TextDisabled("Reading…");
    }
    ImGui::EndMainMenuBar();
}

void press_key(Editor &own, const SDL_Keysym &key)
{
    const int modifiers =
        ((key.mod & (KMOD_CTRL | KMOD_GUI)) != 0 ? CONTROL : PLAIN) | ((key.mod & KMOD_SHIFT) != 0 ? SHIFT : PLAIN);
    const int digit = key.scancode - SDL_SCANCODE_1;
    if (digit >= 0 && digit < VIEW_MODES && editing(own)) {
        set_view_mode(own, static_cast<view_mode>(digit));
    }
    for (const Action &action : actions) {
        if (action.key != 0 && action.key == key.sym && action.modifiers == modifiers && action.is_possible(own)) {
            action.perform(own);
        }
    }
}
