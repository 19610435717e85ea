/* The selection's keys, or those that a search finds, each with the control that its row of the table calls for. */
#include "panels/widgets.hpp"

#include <algorithm>
#include <cstring>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

namespace
{

constexpr float LABEL_WIDTH = 134, ICON_WIDTH = 19, HELP_HEIGHT = 100;
constexpr size_t LONGEST_TEXT = 4000;

std::string name_in_owner(const Field &field)
{
    return field.key.path + (field.owner.empty() ? 0 : field.owner.size() + 1);
}

std::string section_of(const Field &field)
{
    const std::string name = name_in_owner(field);
    return field.key.kind == WICK_SECTION ? name : name.substr(0, name.rfind('.') + 1 > 0 ? name.rfind('.') : 0);
}

std::string in_words(std::string name)
{
    std::replace_if(
        name.begin(), name.end(), [](char letter) { return letter == '_' || letter == '.'; }, ' ');
    if (!name.empty()) {
        name[0] = static_cast<char>(SDL_toupper(name[0]));
    }
    return name == "Fps" ? "Frame rate" : name == "Fov" ? "Field of view" : name;
}

bool varies(const wick_key &key)
{
    return key.keying == WICK_CONSTANT &&
           std::any_of(key.vary, key.vary + key.count, [](double amount) { return amount != 0; });
}

bool icon(const char *glyph, ImU32 color, const char *tip)
{
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    const bool pressed = ImGui::Button(glyph, {ICON_WIDTH, 0});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    show_tip(tip);
    return pressed;
}

void list_words(Editor &own, const wick_key &key)
{
    for (int index = 0; key.words[index] != nullptr; index++) {
        const bool chosen = key.kind == WICK_WORD && key.present && index == static_cast<int>(key.numbers[0]);
        if (ImGui::Selectable(key.words[index], chosen) && !chosen) {
            edit(own, [&](strings *steps) { set_word(steps, &key, key.words[index]); });
        }
    }
    ImGui::EndCombo();
}

void edit_text_of(Editor &own, Field &field, float width)
{
    const wick_key &key = field.key;
    const std::string path = key.path;
    const bool is_file = key.kind == WICK_NAME &&
                         (ends_in(key.path, "file") || ends_in(key.path, "texture") || ends_in(key.path, "picture"));
    const bool has_words = key.words[0] != nullptr && std::strcmp(last_part(key.path), "grids") != 0 &&
                           std::strcmp(last_part(key.path), "layers") != 0 &&
                           std::strcmp(last_part(key.path), "die_when") != 0;
    if (field.text.size() > LONGEST_TEXT) {
        ImGui::TextDisabled("long; see the file");
        return;
    }
    ImGui::SetNextItemWidth(width - (is_file || has_words ? ImGui::GetFrameHeight() + 2 : 0));
    ImGui::InputTextWithHint("##text", key.present ? "default" : "none", &field.text,
                             ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemDeactivatedAfterEdit()) {
        key.kind == WICK_NAME ? edit(own, [&](strings *steps) { set_name(steps, key.path, field.text.c_str()); })
                              : set(own, path, field.text);
    }
    if (is_file || has_words) {
        ImGui::SameLine(0, 2);
    }
    if (is_file && ImGui::Button("…", {ImGui::GetFrameHeight(), 0})) {
        browse(own, "Choose a file", own.scene->path, "", false, [&own, path](const std::string &file) {
            edit(own, [&](strings *steps) { set_name(steps, path.c_str(), relative_to_scene(own, file).c_str()); });
        });
    } else if (has_words &&
               ImGui::BeginCombo("##words", nullptr, ImGuiComboFlags_NoPreview | ImGuiComboFlags_PopupAlignLeft)) {
        list_words(own, key);
    }
}

void edit_section(Editor &own, const wick_key &key, float width)
{
    const bool is_flame = std::strcmp(key.path, "fire.look.colors") == 0;
    if (is_flame && !key.present) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        if (ImGui::InvisibleButton("ramp", {width, ImGui::GetFrameHeight()})) {
            edit(own, [&](strings *steps) { add_section(steps, key.path); });
        }
        show_tip("A black body's colours. Click for a ramp of your own");
        draw_gradient(corner, ImGui::GetItemRectMax(), [&](double share) {
            std::array<double, 3> color{};
            wick_scene_flame_color(own.scene->scene, 900 + 1200 * share, color.data());
            return displayed(color.data());
        });
    } else if (bool present = key.present; ImGui::Checkbox("##present", &present)) {
        present ? edit(own, [&](strings *steps) { add_section(steps, key.path); }) : set(own, key.path, "");
    }
}

/* The field may be edited again before the scene has been read. */
void note_keyframe(Field &field, double time)
{
    const wick_key key = key_of(field);
    const int existing = keyframe_at(&key, time);
    auto place = field.keyframes.begin() + std::max(existing, 0);
    if (existing < 0) {
        place = std::find_if(place, field.keyframes.end(), [&](const wick_keyframe &each) { return each.at > time; });
        place = field.keyframes.insert(place, {std::round(time * 1e4) / 1e4, {}});
    }
    std::copy_n(field.key.numbers, 4, place->numbers);
}

void edit_value(Editor &own, Field &field, float width)
{
    const wick_key key = key_of(field);
    ImGui::SetNextItemWidth(width);
    if (key.kind == WICK_FLAG) {
        if (bool on = key.numbers[0] != 0; ImGui::Checkbox("##flag", &on)) {
            set(own, key.path, on ? "true" : "false");
        }
    } else if (key.kind == WICK_WORD) {
        if (ImGui::BeginCombo("##words", key.present ? key.words[static_cast<int>(key.numbers[0])] : "auto",
                              ImGuiComboFlags_HeightLarge)) {
            list_words(own, key);
        }
    } else if (key.kind == WICK_NAME || key.kind == WICK_YAML) {
        edit_text_of(own, field, width);
    } else if (key.kind == WICK_SECTION) {
        edit_section(own, key, width);
    } else if (key.keying == WICK_OVER_LIFE || key.keying == WICK_OVER_TEMPERATURE) {
        ImGui::TextDisabled(key.keying == WICK_OVER_LIFE ? "over a life" : "by temperature");
    } else if (edit_numbers(own, key, field.key.numbers, width)) {
        if (key.keying == WICK_OVER_TIME) {
            go_to(own, own.outline.frame);
        }
        edit(own, [&](strings *steps) {
            set_numbers(steps, &key, field.key.numbers, time_of(own, key, own.playback.frame));
        });
        if (key.keying == WICK_OVER_TIME) {
            note_keyframe(field, time_of(own, key, own.playback.frame));
        }
    }
}

void list_forms(Editor &own, const Field &field)
{
    const wick_key key = key_of(field);
    const double time = time_of(own, key, own.playback.frame);
    const int here = key.keying == WICK_OVER_TIME ? keyframe_at(&key, time) : -1;
    const auto rekey = [&](wick_keying keying, const std::vector<wick_keyframe> &keyframes) {
        edit(own, [&](strings *steps) {
            set_keyframes(steps, &key, keying, keyframes.data(), static_cast<int>(keyframes.size()));
        });
    };
    if (here < 0 && ImGui::MenuItem("Add a keyframe here")) {
        edit(own, [&](strings *steps) { add_keyframe(steps, &key, key.numbers, time); });
    }
    if (here >= 0 && ImGui::MenuItem("Remove this keyframe")) {
        std::vector<wick_keyframe> others = field.keyframes;
        others.erase(others.begin() + here);
        rekey(WICK_OVER_TIME, others);
    }
    if (key.may_change && ImGui::MenuItem(key.kind == WICK_COLOR ? "Ramp over a life" : "Curve over a life", nullptr,
                                          key.keying == WICK_OVER_LIFE, key.keying != WICK_OVER_LIFE)) {
        std::vector<wick_keyframe> ends = {{0, {}}, {1, {}}};
        std::copy_n(key.numbers, 4, ends[0].numbers);
        std::copy_n(key.numbers, 4, ends[1].numbers);
        rekey(WICK_OVER_LIFE, ends);
    }
    if (key.may_change && key.kind != WICK_COLOR &&
        ImGui::MenuItem("Vary at random", nullptr, varies(key), !key.keyed)) {
        std::array<double, 4> vary{};
        std::transform(key.numbers, key.numbers + 4, vary.begin(), [&](double mean) {
            return varies(key) ? 0 : mean != 0 ? std::abs(mean) / 4 : 0.1;
        });
        edit(own, [&](strings *steps) { set_variation(steps, &key, vary.data()); });
    }
    if (ImGui::MenuItem("Smooth", nullptr, key.smooth, key.keyed)) {
        set(own, std::string(key.path) + ".smooth", key.smooth ? "" : "true");
    }
    if (ImGui::MenuItem("Repeat", nullptr, key.loop, key.keyed)) {
        set(own, std::string(key.path) + ".loop", key.loop ? "" : "true");
    }
    if (ImGui::MenuItem("Make it constant", nullptr, false, key.keyed)) {
        rekey(WICK_CONSTANT, {});
    }
    ImGui::Separator();
}

void draw_forms(Editor &own, const Field &field)
{
    static std::string typed;
    const wick_key &key = field.key;
    const bool takes_forms =
        (key.may_change || std::strcmp(key.path, "time_scale") == 0) && key.keying != WICK_OVER_TEMPERATURE;
    if (icon(!takes_forms ? "…"
             : key.keyed  ? "◆"
                          : "◇",
             key.keyed     ? ACCENT
             : takes_forms ? DIM
                           : IM_COL32(105, 110, 122, 255),
             takes_forms ? "Keyframes, curves and variation" : "As it is written")) {
        char *text = yaml_at(own.scene, key.path);
        typed = text != nullptr ? text : "";
        free(text);
        ImGui::OpenPopup("forms");
    }
    if (ImGui::BeginPopup("forms")) {
        if (takes_forms) {
            list_forms(own, field);
        }
        ImGui::SetNextItemWidth(240);
        if (ImGui::InputTextWithHint("##yaml", "or type YAML", &typed, ImGuiInputTextFlags_EnterReturnsTrue)) {
            set(own, key.path, typed);
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }
}

void draw_label(const std::string &label, const char *unit, ImU32 color)
{
    const ImVec2 at = ImGui::GetCursorScreenPos() + ImVec2(0, ImGui::GetStyle().FramePadding.y);
    std::string shown = unit == nullptr ? "" : std::strcmp(unit, "degrees") == 0 ? "°" : unit;
    if (const size_t power = shown.find('^'); power != std::string::npos) {
        shown.replace(power, 2, shown[power + 1] == '2' ? "²" : "³");
    }
    const float room = LABEL_WIDTH - 6 - ImGui::CalcTextSize(shown.c_str()).x;
    put_text(at, room - 3, color, label);
    put_text(at + ImVec2(room, 0), LABEL_WIDTH, DIM, shown);
    ImGui::Dummy({LABEL_WIDTH, ImGui::GetFrameHeight()});
    ImGui::SameLine(0, 0);
    ImGui::AlignTextToFramePadding();
}

void draw_row(Editor &own, Field &field, const std::string &label, const Field *&hovered)
{
    const float left = ImGui::GetCursorPosX();
    const float width = ImGui::GetContentRegionAvail().x - LABEL_WIDTH - 2 * ICON_WIDTH - 2;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushID(field.key.path);
    draw_label(in_words(label), field.key.unit,
               field.key.given ? ImGui::GetColorU32(ImGuiCol_Text) : IM_COL32(170, 175, 186, 255));
    edit_value(own, field, width);
    ImGui::SameLine(left + LABEL_WIDTH + width + 2);
    draw_forms(own, field);
    if (field.key.given && std::strcmp(last_part(field.key.path), "type") != 0 &&
        std::strcmp(last_part(field.key.path), "shape") != 0) {
        ImGui::SameLine(0, 0);
        if (icon("↺", DIM, "Reset to the default")) {
            set(own, field.key.path, "");
        }
    }
    if (varies(field.key) && field.key.kind != WICK_COLOR) {
        wick_key range = field.key;
        range.low = 0;
        ImGui::PushID("vary");
        draw_label("   give or take", nullptr, DIM);
        if (edit_numbers(own, range, field.key.vary, width)) {
            edit(own, [&](strings *steps) { set_variation(steps, &field.key, field.key.vary); });
        }
        ImGui::PopID();
    }
    if (!field.keyframes.empty() && edit_keyframes(own, field)) {
        const wick_key key = key_of(field);
        edit(own, [&](strings *steps) { set_keyframes(steps, &key, key.keying, key.keyframes, key.keyframe_count); });
    }
    ImGui::PopID();
    if (ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
        ImGui::IsMouseHoveringRect(corner, ImGui::GetCursorScreenPos() + ImVec2(ImGui::GetWindowWidth(), 0))) {
        hovered = &field;
    }
}

void draw_heading(const std::string &text)
{
    ImGui::Spacing();
    ImGui::PushStyleColor(ImGuiCol_Text, ACCENT);
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopStyleColor();
}

std::string short_name(const Field &field)
{
    const std::string section = section_of(field);
    return std::strcmp(last_part(field.key.path), "type") == 0 && !section.empty() ? last_part(section.c_str())
                                                                                   : last_part(field.key.path);
}

const group &group_of(const Editor &own)
{
    const Thing *thing = selected_thing(own);
    const group *part = groups + THING_KINDS;
    while (part[1].label != nullptr && own.selection != part->path) {
        part++;
    }
    return thing != nullptr ? groups[thing->kind] : *part;
}

/* The keys that matter most come first, and then those that the scene gives. A key keeps its place while it is
 * selected. */
void draw_selection(Editor &own, const Field *&hovered)
{
    const std::string first_keys = group_of(own).first_keys;
    std::vector<std::pair<size_t, Field *>> leading;
    std::vector<Field *> others;
    for (Field &field : own.outline.selected) {
        const size_t rank = first_keys.find(" " + name_in_owner(field) + " ");
        if (name_in_owner(field) == "shape" && field.key.present) {
            continue;
        }
        if (rank != std::string::npos || own.outline.leading.emplace(field.key.path, field.key.given).first->second) {
            leading.emplace_back(rank, &field);
        } else {
            others.push_back(&field);
        }
    }
    std::stable_sort(leading.begin(), leading.end(), [](const auto &a, const auto &b) { return a.first < b.first; });
    for (const auto &[rank, field] : leading) {
        draw_row(own, *field, rank != std::string::npos ? short_name(*field) : name_in_owner(*field), hovered);
    }
    ImGui::Spacing();
    ImGui::SetNextItemOpen(own.all_keys);
    ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetColorU32(ImGuiCol_PopupBg));
    own.all_keys = others.empty()
                       ? own.all_keys
                       : ImGui::CollapsingHeader(("More (" + std::to_string(others.size()) + ")###more").c_str());
    ImGui::PopStyleColor();
    std::stable_partition(others.begin(), others.end(), [](const Field *field) { return section_of(*field).empty(); });
    for (size_t index = 0; index < others.size() && own.all_keys; index++) {
        if (section_of(*others[index]) != (index > 0 ? section_of(*others[index - 1]) : "")) {
            draw_heading(in_words(section_of(*others[index])));
        }
        draw_row(own, *others[index], short_name(*others[index]), hovered);
    }
}

void draw_found(Editor &own, const Field *&hovered)
{
    std::string heading;
    for (Field &field : own.outline.found) {
        const std::string path = field.key.path;
        const std::string parent = path.find('.') != std::string::npos ? path.substr(0, path.rfind('.')) : "scene";
        if (parent != std::exchange(heading, parent)) {
            draw_heading(parent);
        }
        draw_row(own, field, last_part(field.key.path), hovered);
    }
    if (own.outline.found.empty()) {
        ImGui::TextDisabled("No key has those words.");
    }
}

void draw_help(const Field *field)
{
    ImGui::Separator();
    ImGui::PushTextWrapPos();
    if (field == nullptr) {
        ImGui::TextDisabled("Drag a number sideways, or click it and type. Point at a key to read what it does.");
    } else {
        std::string help = field->key.help;
        help.erase(std::remove(help.begin(), help.end(), '`'), help.end());
        ImGui::TextDisabled("%s", field->key.path);
        ImGui::TextUnformatted(help.c_str());
        if (!field->keyframes.empty()) {
            ImGui::TextDisabled("Click to add a keyframe, and right-click to remove one.");
        }
    }
    ImGui::PopTextWrapPos();
}

} // namespace

void draw_inspector(Editor &own)
{
    if (std::exchange(own.wants_search, false)) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(own.search.empty() ? -FLT_MIN : -ICON_WIDTH - 6);
    ImGui::InputTextWithHint("##search", "Search every key  (Ctrl+F)", &own.search, ImGuiInputTextFlags_AutoSelectAll);
    const ImGuiID search = ImGui::GetItemID();
    if (!own.search.empty()) {
        ImGui::SameLine();
        if (icon("×", DIM, nullptr)) {
            own.search.clear();
        }
    }
    const Field *hovered = nullptr;
    ImGui::BeginChild(ImGui::GetID((own.outline.selection + "?" + own.outline.search).c_str()), {0, -HELP_HEIGHT});
    if (own.outline.search.empty()) {
        const Thing *thing = selected_thing(own);
        draw_heading(thing != nullptr ? thing->label : own.outline.selected.empty() ? "" : group_of(own).label);
        draw_selection(own, hovered);
    } else {
        draw_found(own, hovered);
    }
    if (ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows) && ImGui::IsAnyItemActive() &&
        ImGui::GetActiveID() != search) {
        own.outline.frozen = 3;
    }
    ImGui::EndChild();
    draw_help(hovered);
}
