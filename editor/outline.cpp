#include "editor.hpp"

#include <algorithm>
#include <cstring>

namespace
{

constexpr size_t MOST_FOUND = 200, MOST_ANIMATED = 500;

struct Walk {
    Editor &own;
    std::vector<Thing> open; /* the items that the present key lies in; those of other scenes have no label */
    std::vector<size_t> places;
    std::map<std::string, size_t> by_path;
    std::vector<Field> by_help;
};

bool lies_in(const std::string &path, const std::string &outer)
{
    return path.size() > outer.size() && path[outer.size()] == '.' && path.compare(0, outer.size(), outer) == 0;
}

std::string part_of(const std::string &path)
{
    std::string longest;
    for (const group *part = groups + THING_KINDS; part->label != nullptr; part++) {
        longest = lies_in(path, part->path) ? part->path : longest;
    }
    return longest;
}

/* Every word of the search, in any order and letter case. */
bool matches(std::string text, const std::string &search)
{
    std::replace(text.begin(), text.end(), '_', ' ');
    const auto alike = [](char a, char b) { return SDL_tolower(a) == SDL_tolower(b); };
    for (auto word = search.begin(); word < search.end();) {
        const auto end = std::find_if(word, search.end(), [](char letter) { return letter == ' ' || letter == '_'; });
        if (word != end && std::search(text.begin(), text.end(), word, end, alike) == text.end()) {
            return false;
        }
        word = end == search.end() ? end : end + 1;
    }
    return true;
}

void open_item(Walk &walk, const wick_key &key)
{
    std::vector<Thing> &things = walk.own.outline.things;
    Thing thing = {kind_of(&key), key.path, key.name != nullptr ? key.name : "force", "", false, {}, {}};
    for (int axis = 0; axis < 3; axis++) {
        thing.place.axes[axis][axis] = thing.place.parent_axes[axis][axis] = 1;
    }
    const bool is_own = key.given || thing.path == "lights.sun";
    thing.label = is_own ? thing.label : "";
    walk.places.push_back(things.size());
    if (is_own) {
        walk.by_path[thing.path] = things.size();
        things.push_back(thing);
    }
    walk.open.push_back(thing);
}

void describe(Thing &thing, const wick_key &key, const std::string &carrier)
{
    const std::string name = key.path + thing.path.size() + 1;
    if (name == "type" || name == "shape.type") {
        thing.type = key.words[static_cast<int>(key.numbers[0])];
        thing.label = thing.kind == FORCE ? thing.type + carrier : thing.label;
        thing.placed = thing.type == "sun";
    } else if (name == "position") {
        std::copy_n(key.numbers, 3, thing.place.origin);
        thing.placed = true;
    } else if ((name == "direction" || name == "axis") && key.present && (thing.kind == LIGHT || thing.kind == FORCE)) {
        thing.direction = vector_of(key.numbers);
    }
}

Field with_text(const Walk &walk, const wick_key &key, const std::string &owner)
{
    Field field = field_of(key);
    char *text = key.kind == WICK_YAML && key.given ? yaml_at(walk.own.scene, key.path) : nullptr;
    field.text = text != nullptr ? text : field.text;
    field.owner = owner;
    if (std::strcmp(key.path, "preview") == 0) { /* which the editor reads its scenes without */
        text = yaml_at(walk.own.scene, key.path);
        field.key.given = text != nullptr;
        field.key.numbers[0] = text != nullptr && SDL_strcasecmp(text, "false") != 0 ? 1 : 0;
    }
    free(text);
    if (!key.present &&
        (field.key.path == std::string("camera.position") || field.key.path == std::string("camera.look_at"))) {
        std::copy_n(ends_in(key.path, "position") ? walk.own.view.from.position.v : walk.own.view.from.look_at.v, 3,
                    field.key.numbers);
    }
    return field;
}

void visit(void *context, const wick_key *key)
{
    Walk &walk = *static_cast<Walk *>(context);
    Outline &outline = walk.own.outline;
    const std::string path = key->path;
    while (!walk.open.empty() && !lies_in(path, walk.open.back().path)) {
        walk.open.pop_back();
        walk.places.pop_back();
    }
    if (key->kind == WICK_ITEM) {
        open_item(walk, *key);
        return;
    }
    if (!walk.open.empty() && walk.open.back().label.empty()) {
        return;
    }
    if (!walk.open.empty()) {
        describe(outline.things[walk.places.back()], *key,
                 walk.open.size() > 1 ? ", on " + walk.open.front().label : "");
    }
    if (path == "camera.position") {
        outline.has_automatic_camera = !key->present && !wick_scene_describe(walk.own.scene->scene)->has_camera_file;
    }
    const std::string owner = walk.open.empty() ? part_of(path) : walk.open.back().path;
    if (owner == outline.selection) {
        outline.selected.push_back(with_text(walk, *key, owner));
    }
    if (key->keying == WICK_OVER_TIME && outline.animated.size() < MOST_ANIMATED) {
        outline.animated.push_back(with_text(walk, *key, owner));
    }
    if (!outline.search.empty() && outline.found.size() < MOST_FOUND && matches(path, outline.search)) {
        outline.found.push_back(with_text(walk, *key, owner));
    } else if (!outline.search.empty() && walk.by_help.size() < MOST_FOUND &&
               matches(path + " " + key->help, outline.search)) {
        walk.by_help.push_back(with_text(walk, *key, owner));
    }
}

void place(void *context, const wick_placement *placement)
{
    Walk &walk = *static_cast<Walk *>(context);
    const auto found = walk.by_path.find(placement->path);
    if (found != walk.by_path.end()) {
        walk.own.outline.things[found->second].place = *placement;
    }
}

} // namespace

Field field_of(const wick_key &key)
{
    Field field = {key, {key.keyframes, key.keyframes + key.keyframe_count}, key.name != nullptr ? key.name : "", ""};
    field.key.name = nullptr;
    field.key.keyframes = nullptr;
    std::replace_if(
        field.key.numbers, field.key.numbers + 4, [](double number) { return !std::isfinite(number); }, 0);
    if (key.kind == WICK_COLOR && key.count == 3) {
        field.key.numbers[3] = 1;
    }
    return field;
}

wick_key key_of(const Field &field)
{
    wick_key key = field.key;
    key.keyframes = field.keyframes.data();
    key.keyframe_count = static_cast<int>(field.keyframes.size());
    return key;
}

void refresh_outline(Editor &own)
{
    Outline &outline = own.outline;
    const int frame = std::max(own.playback.playing ? own.facts.frame : own.playback.frame, 1);
    const bool reselected = outline.selection != own.selection;
    const bool is_pending = std::strcmp(text_of(own.scene), own.scene->scene_text) != 0;
    const bool outdated =
        outline.version != own.scene->version || (frame != outline.frame && !outline.animated.empty());
    outline.frozen = std::max(outline.frozen - 1, 0);
    if (!reselected && outline.search == own.search && (!outdated || is_pending || outline.frozen > 0)) {
        return;
    }
    auto leading = std::move(outline.leading);
    outline = {};
    outline.leading = reselected ? outline.leading : std::move(leading);
    outline.selection = own.selection;
    outline.search = own.search;
    outline.version = own.scene->version;
    outline.frame = frame;
    Walk walk = {own, {}, {}, {}, {}};
    wick_scene_visit_every_key(own.scene->scene, frame, visit, &walk);
    wick_scene_visit_placements(own.scene->scene, frame, place, &walk);
    outline.found.insert(outline.found.end(), walk.by_help.begin(), walk.by_help.end());
    std::stable_partition(outline.found.begin(), outline.found.end(),
                          [&](const Field &field) { return field.owner == own.selection; });
    for (Thing &thing : outline.things) {
        if (thing.type == "sun" && thing.direction.has_value()) {
            const double reach =
                -0.4 * own.view.from.height / std::sqrt(std::max(dot(*thing.direction, *thing.direction), 1e-12));
            std::copy_n(moved(own.view.from.look_at, reach, *thing.direction).v, 3, thing.place.origin);
        }
    }
    if (outline.selected.empty() && !is_pending) {
        own.selection.clear();
    }
}

const Thing *selected_thing(const Editor &own)
{
    const std::vector<Thing> &things = own.outline.things;
    const auto found =
        std::find_if(things.begin(), things.end(), [&](const Thing &thing) { return thing.path == own.selection; });
    return found != things.end() ? &*found : nullptr;
}

const Field *selected_field(const Editor &own, const char *name)
{
    const std::vector<Field> &fields = own.outline.selected;
    const std::string path = own.selection + "." + name;
    const auto found =
        std::find_if(fields.begin(), fields.end(), [&](const Field &field) { return path == field.key.path; });
    return found != fields.end() ? &*found : nullptr;
}

double time_of(const Editor &own, const wick_key &key, int frame)
{
    const wick_scene *scene = own.scene->scene;
    return std::strcmp(key.path, "time_scale") == 0 ? frame / wick_scene_describe(scene)->fps
                                                    : wick_scene_time(scene, frame);
}
