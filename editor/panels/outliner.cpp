/* The scene's parts and things, as a list. */
#include "panels/widgets.hpp"

#include <algorithm>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

namespace
{

constexpr ptrdiff_t LONGEST_OPEN_GROUP = 10;

void add(Editor &own, const starter &start)
{
    std::array<char, WICK_LONGEST_PATH> made{};
    if (start.keys == nullptr) {
        const char *extensions = start.kind == SOLID ? MESH_EXTENSIONS : start.kind == LIGHT ? " .hdr .exr " : " .vdb ";
        browse(own, "Add a file", own.scene->path, extensions, false,
               [&own](const std::string &file) { take_file(own, file); });
    } else if (add_thing(own.scene, &start, own.selection.c_str(), made.data())) {
        own.selection = made.data();
        own.search.clear();
    }
}

/* Whether its things are shown. A long group starts folded, and opens for the selection. */
bool draw_fold(const Editor &own, thing_kind kind, ptrdiff_t count)
{
    const Thing *chosen = selected_thing(own);
    const ImGuiID slot = ImGui::GetID("open");
    const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(2, ImGui::GetStyle().FramePadding.y);
    bool open = ImGui::GetStateStorage()->GetBool(slot, count <= LONGEST_OPEN_GROUP);
    if (ImGui::InvisibleButton("fold", {ImGui::GetContentRegionAvail().x - 30, ImGui::GetFrameHeight()})) {
        ImGui::GetStateStorage()->SetBool(slot, open = !open);
    } else if (chosen != nullptr && chosen->kind == kind && own.revealed != own.selection) {
        ImGui::GetStateStorage()->SetBool(slot, open = true);
    }
    ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax() + ImVec2(30, 0),
                                              ImGui::GetColorU32(ImGuiCol_FrameBg), 3);
    put_text(corner + ImVec2(4, 0), FLT_MAX, ImGui::IsItemHovered() ? ACCENT : ImGui::GetColorU32(ImGuiCol_Text),
             groups[kind].label + (open || count == 0 ? "" : "  ▸ " + std::to_string(count)));
    return open;
}

void draw_adder(Editor &own, thing_kind kind)
{
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::GetFrameHeight());
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    ImGui::PushStyleColor(ImGuiCol_Button, 0U);
    const bool pressed = ImGui::Button("+", {ImGui::GetFrameHeight(), 0});
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    if (pressed) {
        ImGui::OpenPopup("add");
    }
    ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x + 4, ImGui::GetItemRectMin().y});
    if (ImGui::BeginPopup("add")) {
        for (const starter *start = starters; start->label != nullptr; start++) {
            if (start->kind == kind && ImGui::MenuItem(start->label)) {
                add(own, *start);
            }
        }
        ImGui::EndPopup();
    }
}

bool draw_entry(Editor &own, const std::string &path, const std::string &label, float indent)
{
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::PushStyleColor(ImGuiCol_HeaderHovered,
                          ImGui::GetColorU32(own.selection == path ? ImGuiCol_Header : ImGuiCol_HeaderHovered));
    const bool chosen =
        ImGui::Selectable("##entry", own.selection == path) || ImGui::IsItemClicked(ImGuiMouseButton_Right);
    ImGui::PopStyleColor();
    if (chosen) {
        own.selection = path;
        own.search.clear();
    }
    if (own.selection == path && own.selection != own.revealed) {
        own.revealed = own.selection;
        if (!ImGui::IsItemVisible()) {
            ImGui::SetScrollHereY();
        }
    }
    put_text(corner + ImVec2(indent, 0), width - indent,
             own.selection == path ? IM_COL32_WHITE : IM_COL32(190, 194, 204, 255), label);
    return ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0);
}

void draw_new_name(Editor &own)
{
    static bool focused = false;
    if (!std::exchange(focused, true)) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputText("##name", &own.new_name, ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemDeactivated()) {
        std::array<char, WICK_LONGEST_PATH> made{};
        if (own.new_name != last_part(own.renaming.c_str()) &&
            rename_thing(own.scene, own.renaming.c_str(), own.new_name.c_str(), made.data())) {
            own.selection = made.data();
        }
        own.renaming.clear();
        focused = false;
    }
}

void draw_thing(Editor &own, const Thing &thing)
{
    if (own.renaming == thing.path) {
        draw_new_name(own);
        return;
    }
    if (draw_entry(own, thing.path, thing.label, 18) && thing.kind != FORCE) {
        own.selection = thing.path;
        start_renaming(own);
    }
    if (ImGui::BeginPopupContextItem("actions")) {
        if (ImGui::MenuItem("Duplicate", "Ctrl+D")) {
            duplicate_selection(own);
        }
        if (ImGui::MenuItem("Rename", "F2", false, thing.kind != FORCE)) {
            start_renaming(own);
        }
        if (ImGui::MenuItem("Delete", "Delete")) {
            delete_selection(own);
        }
        ImGui::EndPopup();
    }
}

} // namespace

void draw_outliner(Editor &own)
{
    ImGui::BeginChild("list");
    ImGui::Spacing();
    for (const group *part = groups + THING_KINDS; part->label != nullptr; part++) {
        ImGui::PushID(part->label);
        draw_entry(own, part->path, part->label, 6);
        ImGui::PopID();
    }
    ImGui::Separator();
    const std::vector<Thing> &things = own.outline.things;
    for (int index = 0; index < THING_KINDS; index++) {
        const auto kind = static_cast<thing_kind>(index);
        const ptrdiff_t count =
            std::count_if(things.begin(), things.end(), [&](const Thing &thing) { return thing.kind == kind; });
        ImGui::PushID(index);
        const bool open = (kind != INCLUSION || count > 0) && draw_fold(own, kind, count);
        if (kind != INCLUSION) {
            draw_adder(own, kind);
        }
        for (const Thing &thing : things) {
            if (open && thing.kind == kind) {
                ImGui::PushID(thing.path.c_str());
                draw_thing(own, thing);
                ImGui::PopID();
            }
        }
        ImGui::PopID();
    }
    ImGui::EndChild();
}
