#include "editor.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace fs = std::filesystem;

namespace
{

constexpr const char *SCENE_EXTENSIONS = " .yaml .yml .json ";
constexpr const char *EMPTY_SCENE = "duration: 3\ncamera: {position: [0.6, -3, 1], look_at: [0, 0, 0.55]}\n";

std::string folder_of(const std::string &path)
{
    return fs::u8path(whole_path(path)).parent_path().generic_u8string();
}

bool exists(const std::string &path)
{
    return file_stamp(path.c_str(), PLAIN_STAMP) != 0;
}

/* Relative if it lies in the folder or below, so that the two can move together. */
std::string seen_from(const std::string &folder, const std::string &file)
{
    const std::string relative = fs::u8path(file).lexically_relative(fs::u8path(folder)).generic_u8string();
    return relative.empty() || relative.rfind("..", 0) == 0 ? file : relative;
}

bool open_text(Editor &own, const std::string &path, const char *text)
{
    wick_error error;
    close_document(own.opening);
    own.once_open = nullptr;
    own.left = own.scene != nullptr ? text_of(own.scene) : "";
    own.opening = open_document(path.c_str(), text, &error);
    if (own.opening == nullptr) {
        report(own, error.message);
    }
    return own.opening != nullptr;
}

void name_outputs(Editor &own)
{
    const std::string stem = folder_of(own.scene->path) + "/" + stem_of(own.scene->path);
    snprintf(own.output.files[FLIPBOOK], PATH_MAX, "%s.png", stem.c_str());
    snprintf(own.output.files[FILM], PATH_MAX, "%s.mp4", stem.c_str());
    snprintf(own.output.files[VOLUMES], PATH_MAX, "%s/%s.####.vdb", stem.c_str(), stem_of(stem + ".").c_str());
}

struct Move {
    const document *scene;
    std::string from, to;
    strings steps;
};

void move_file_name(void *context, const wick_key *key)
{
    Move &move = *static_cast<Move *>(context);
    const bool may_name = std::strstr(" file texture picture ocio scene background ",
                                      (std::string(" ") + last_part(key->path) + " ").c_str()) != nullptr;
    char *written = may_name && key->given && (key->kind == WICK_NAME || key->kind == WICK_YAML)
                        ? yaml_at(move.scene, key->path)
                        : nullptr;
    if (written != nullptr) {
        std::string name = key->name != nullptr ? key->name : written;
        name = key->name == nullptr && name.front() == '"' ? name.substr(1, name.size() - 2) : name;
        const std::string file = (fs::u8path(move.from) / fs::u8path(name)).lexically_normal().generic_u8string();
        if ((exists(file) || wick_is_numbered(file.c_str())) && seen_from(move.to, file) != name) {
            set_name(&move.steps, key->path, seen_from(move.to, file).c_str());
        }
    }
    free(written);
}

void write_as(Editor &own, const std::string &path, const std::function<void()> &then)
{
    finish_reading(own.scene);
    Move move = {own.scene, folder_of(own.scene->path), folder_of(path), {}};
    if (move.from != move.to) {
        wick_scene_visit_every_key(own.scene->scene, 1, move_file_name, &move);
    }
    if (save_document_as(own.scene, path.c_str(), move.steps)) {
        own.has_place = true;
        own.problem.clear();
        name_outputs(own);
        if (then) {
            then();
        }
    }
}

void write(Editor &own, bool forced, const std::function<void()> &then)
{
    const save_outcome outcome = save_document(own.scene, forced);
    if (outcome == SAVED) {
        own.problem.clear();
        if (then) {
            then();
        }
    } else if (outcome == CHANGED_OUTSIDE && !own.scene->has_file) {
        save_as(own, then);
    } else if (outcome == CHANGED_OUTSIDE) {
        own.question = {"The file has changed",
                        std::string(own.scene->path) +
                            " was changed by another program, and what it holds now could not be shown.",
                        {{"Save elsewhere", [&own, then] { save_as(own, then); }},
                         {"Overwrite it", [&own, then] { write(own, true, then); }},
                         {"Cancel", {}}}};
    }
}

void recover(Editor &own, const Leftover &found)
{
    const auto restore = [&own, found] {
        replace_text(own.scene, found.text.c_str());
        finish_reading(own.scene);
        keep_recovery(&own.copy, own.scene, found.path.c_str(), true);
        if (found.text == text_of(own.scene) && own.scene->problem.status == WICK_OK) {
            std::error_code ignored;
            fs::remove(fs::u8path(found.file), ignored);
            list_leftovers(own);
        }
    };
    if (own.scene != nullptr && whole_path(own.scene->path) == found.path) {
        restore();
    } else if (open_text(own, found.path, found.had_file ? nullptr : EMPTY_SCENE)) {
        own.once_open = restore;
    }
}

} // namespace

std::string whole_path(const std::string &path)
{
    std::error_code ignored;
    return fs::absolute(fs::u8path(path), ignored).lexically_normal().generic_u8string();
}

std::string stem_of(const std::string &path)
{
    return fs::u8path(path).stem().u8string();
}

std::string relative_to_scene(const Editor &own, const std::string &file)
{
    return seen_from(folder_of(own.scene->path), whole_path(file));
}

bool start_opening(Editor &own, const std::string &name)
{
    if (const wick_preset *preset = preset_meant_by(name.c_str())) {
        return start_preset(own, *preset);
    }
    if (!ends_in(name.c_str(), ".vdb")) {
        return open_text(own, name, nullptr);
    }
    char *text = scene_of_volume(name.c_str());
    const bool opened =
        text != nullptr && open_text(own, folder_of(name) + "/" + stem_of(stem_of(name)) + ".yaml", text);
    free(text);
    return opened;
}

bool start_preset(Editor &own, const wick_preset &preset)
{
    return open_text(own, std::string(preset.name) + ".yaml", preset.text);
}

void start_new_scene(Editor &own)
{
    open_text(own, "untitled.yaml", EMPTY_SCENE);
}

void follow_opening(Editor &own)
{
    if (own.opening != nullptr) {
        follow_document(own.opening);
    }
    if (own.opening == nullptr || own.opening->reading != nullptr) {
        return;
    }
    document *opened = std::exchange(own.opening, nullptr);
    if (opened->scene == nullptr || (own.scene != nullptr && own.left != text_of(own.scene))) {
        report(own, opened->scene == nullptr
                        ? opened->problem.message
                        : std::string(opened->path) + " was not opened, since this scene was edited meanwhile");
        close_document(opened);
        return;
    }
    own.has_place = opened->has_file || (own.scene == nullptr && own.has_place);
    drop_recovery(&own.copy);
    close_document(std::exchange(own.scene, opened));
    own.outline = {};
    own.view = {PICTURE, {1, 0}, {}, false, false, own.view.width, own.view.height};
    own.facts = {};
    own.selection = own.search = own.renaming = own.problem = "";
    own.shown_version = 0;
    own.is_new = own.view_changed = true;
    own.on_start_page = own.orbited = false;
    name_outputs(own);
    go_to(own, 1, true);
    const auto found = std::find_if(own.leftovers.rbegin(), own.leftovers.rend(),
                                    [&](const Leftover &each) { return each.path == whole_path(opened->path); });
    if (own.once_open) {
        std::exchange(own.once_open, nullptr)();
    } else if (found != own.leftovers.rend() && own.has_place) {
        offer_recovery(own, *found);
    }
}

void leave_document(Editor &own, const std::function<void()> &then)
{
    if (own.scene == nullptr || !is_modified(own.scene)) {
        then();
        return;
    }
    own.question = {"Unsaved changes",
                    std::string(name_in(own.scene->path)) + " has changes that are not saved.",
                    {{"Save", [&own, then] { save(own, then); }}, {"Discard them", then}, {"Cancel", {}}}};
}

void browse_to_open(Editor &own)
{
    leave_document(own, [&own] {
        browse(own, "Open a scene", own.scene != nullptr ? own.scene->path : "scene", SCENE_EXTENSIONS, false,
               [&own](const std::string &path) { start_opening(own, path); });
    });
}

void save(Editor &own, const std::function<void()> &then)
{
    own.has_place ? write(own, false, then) : save_as(own, then);
}

void save_as(Editor &own, const std::function<void()> &then)
{
    browse(own, "Save the scene", own.scene->path,
           ends_in(own.scene->path, ".json") ? " .json .yaml .yml " : " .yaml .yml ", true,
           [&own, then](const std::string &path) { write_as(own, path, then); });
}

void take_file(Editor &own, const std::string &file)
{
    if (ends_in(file.c_str(), ".yaml") || ends_in(file.c_str(), ".yml") || ends_in(file.c_str(), ".json")) {
        leave_document(own, [&own, file] { start_opening(own, whole_path(file)); });
    } else if (own.on_start_page) {
        leave_document(own, [&own, file] {
            open_text(own, folder_of(file) + "/untitled.yaml", "duration: 3\n");
            own.once_open = [&own, file] { take_file(own, file); };
        });
    } else {
        std::array<char, WICK_LONGEST_PATH> made{};
        if (add_file(own.scene, relative_to_scene(own, file).c_str(), made.data())) {
            own.selection = made.data();
        }
    }
}

void list_leftovers(Editor &own)
{
    own.leftovers.clear();
    visit_leftovers(
        [](void *context, const leftover *found) {
            Editor &editor = *static_cast<Editor *>(context);
            if (std::strcmp(found->file, editor.copy.file) != 0) {
                editor.leftovers.push_back(
                    {found->file, found->path, found->text, found->had_file, found->file_changed});
            }
        },
        &own);
    std::sort(own.leftovers.begin(), own.leftovers.end(),
              [](const Leftover &a, const Leftover &b) { return a.file < b.file; });
}

void offer_recovery(Editor &own, const Leftover &found)
{
    const auto discard = [&own, found] {
        std::error_code ignored;
        fs::remove(fs::u8path(found.file), ignored);
        list_leftovers(own);
    };
    own.question = {"Recover unsaved changes",
                    "Changes to " + found.path + " were left unsaved." +
                        (found.file_changed ? " The file has changed since, and they do not include that." : ""),
                    {{"Recover", [&own, found] { leave_document(own, [&own, found] { recover(own, found); }); }},
                     {"Discard them", discard},
                     {"Later", {}}}};
}

void quit(Editor &own)
{
    const auto leave = [&own] { leave_document(own, [&own] { own.quitting = true; }); };
    if (own.job != nullptr && !state_of_export(own.job).ended) {
        own.question = {"An export is running", "Quitting cancels it.", {{"Quit", leave}, {"Go on", {}}}};
    } else {
        leave();
    }
}
