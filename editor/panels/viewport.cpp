/* The picture, with its tools above it. */
#include "panels/canvas.hpp"

#include <algorithm>
#include <imgui_internal.h>

namespace
{

constexpr double RADIANS_PER_PIXEL = 0.006, ZOOM_PER_NOTCH = 0.88;
constexpr float CLICK_SLACK = 3;

void draw_tools(Editor &own)
{
    const std::array<std::pair<const char *, const char *>, 3> tools = {
        {{"Move", "W. Ctrl snaps"}, {"Turn", "E. Ctrl snaps"}, {"Scale", "R. Ctrl snaps"}}};
    for (size_t index = 0; index < tools.size(); index++) {
        own.tool = toggle(tools.at(index).first, own.tool == static_cast<Tool>(index), tools.at(index).second)
                       ? static_cast<Tool>(index)
                       : own.tool;
        ImGui::SameLine(0, index + 1 < tools.size() ? 2 : 14);
    }
    ImGui::SetNextItemWidth(124);
    if (ImGui::BeginCombo("##mode", view_mode_labels.at(own.view.mode))) {
        for (size_t mode = 0; mode < view_mode_labels.size(); mode++) {
            if (ImGui::MenuItem(view_mode_labels.at(mode), std::to_string(mode + 1).c_str(), mode == own.view.mode)) {
                set_view_mode(own, static_cast<view_mode>(mode));
            }
        }
        ImGui::EndCombo();
    }
    ImGui::SameLine(ImGui::GetContentRegionMax().x - 80);
    own.exporting = main_button("Export…", {80, 0}) || own.exporting;
}

/* Those that the moment calls for lie over the picture's top. */
void draw_second_row(Editor &own, ImVec2 at)
{
    ImGui::SetCursorScreenPos(at);
    slice &plane = own.view.plane;
    for (int axis = 0; axis < 3 && own.view.mode != PICTURE; axis++) {
        if (toggle(std::array{"X", "Y", "Z"}.at(static_cast<size_t>(axis)), plane.axis == axis,
                   "The slice lies across this axis")) {
            plane = {axis, own.view.from.look_at.v[axis]};
            own.view_changed = true;
        }
        ImGui::SameLine(0, 2);
    }
    if (own.view.mode != PICTURE) {
        ImGui::SetNextItemWidth(100);
        own.view_changed =
            drag_number("##slice", plane.at, own.view.from.height / 600, -1e6, 1e6, "at %.3f m") || own.view_changed;
        ImGui::SameLine(0, 14);
    }
    if (own.orbited) {
        if (toggle("Set the camera here", false, "Shift+C")) {
            set_camera_from_view(own);
        }
        ImGui::SameLine();
        if (toggle("Back", false, "To the scene's camera (C)")) {
            return_to_camera(own);
        }
    }
}

void select_at(Editor &own, const std::vector<const Thing *> &under)
{
    static ImVec2 last_click;
    const auto present = std::find(under.begin(), under.end(), selected_thing(own));
    const bool cycles = distance(std::exchange(last_click, ImGui::GetMousePos()), ImGui::GetMousePos()) < CLICK_SLACK &&
                        present != under.end();
    own.selection = under.empty() ? "" : (cycles && present + 1 != under.end() ? present[1] : under.front())->path;
    own.search.clear();
}

void navigate(Editor &own, const Canvas &canvas, bool hovered, bool held)
{
    const ImGuiIO &io = ImGui::GetIO();
    const auto right = static_cast<double>(io.MouseDelta.x);
    const auto down = static_cast<double>(io.MouseDelta.y);
    const auto height = static_cast<double>(canvas.size.y);
    const bool dragged = held && distance(io.MouseDelta, {}) > 0;
    if (dragged && ImGui::IsMouseDragging(0, CLICK_SLACK) && !io.KeyShift) {
        orbit(&own.view.from, -right * RADIANS_PER_PIXEL, -down * RADIANS_PER_PIXEL, 1, 0, 0);
    } else if (dragged && (io.MouseDown[1] || io.MouseDown[2] || io.KeyShift)) {
        orbit(&own.view.from, 0, 0, 1, -right / height, down / height);
    } else if (hovered && io.MouseWheel != 0) {
        orbit(&own.view.from, 0, 0, std::pow(ZOOM_PER_NOTCH, static_cast<double>(io.MouseWheel)), 0, 0);
    } else {
        return;
    }
    own.view.has_viewpoint = own.orbited = own.view_changed = true;
}

bool is_cut(const Thing &thing, slice plane)
{
    const wick_placement &place = thing.place;
    std::array<double, 2> ends = {place.origin[plane.axis], place.origin[plane.axis]};
    for (int axis = 0; axis < 3; axis++) {
        const auto [low, high] = std::minmax(
            {place.low[axis] * place.axes[axis][plane.axis], place.high[axis] * place.axes[axis][plane.axis]});
        ends = {ends[0] + low, ends[1] + high};
    }
    return ends[0] <= plane.at && plane.at <= ends[1];
}

void interact(Editor &own, const Canvas &canvas, bool hovered, bool held, bool released)
{
    const std::vector<Thing> &things = own.outline.things;
    const bool has_solids =
        std::any_of(things.begin(), things.end(), [](const Thing &thing) { return thing.kind == SOLID; });
    const std::vector<const Thing *> under =
        hovered ? things_under(canvas, things, ImGui::GetMousePos()) : std::vector<const Thing *>();
    if (own.guides && !has_solids && own.view.mode == PICTURE) {
        draw_grid(canvas, own.view.from);
    }
    for (const Thing &thing : things) {
        const bool pointed = !under.empty() && under.front() == &thing && !held;
        if (own.guides && thing.placed &&
            (thing.kind != SOLID || pointed || (own.view.mode != PICTURE && is_cut(thing, own.view.plane)) ||
             thing.path == own.selection)) {
            draw_outline(canvas, thing,
                         thing.path == own.selection ? ACCENT : IM_COL32(220, 225, 235, pointed ? 190 : 45));
        }
    }
    if (own.guides && use_gizmo(own, canvas, hovered)) {
        return;
    }
    navigate(own, canvas, hovered, held);
    if (released && ImGui::GetIO().MouseDragMaxDistanceSqr[0] < CLICK_SLACK * CLICK_SLACK) {
        select_at(own, under);
    }
}

std::string status_of(const Editor &own)
{
    const picture_facts &facts = own.facts;
    std::array<char, 64> voxels{};
    snprintf(voxels.data(), voxels.size(), " · voxels of %.3g %s", facts.voxel_size * (facts.voxel_size < 1 ? 1000 : 1),
             facts.voxel_size < 1 ? "mm" : "m");
    std::string status = facts.frame == 0 ? "Starting…" : facts.stage == FINAL ? "Full detail" : "Draft";
    status += facts.voxel_size > 0 ? voxels.data() : "";
    status += facts.particles > 0 ? " · " + std::to_string(facts.particles) + " particles" : "";
    if (!own.playback.playing && own.playback.busy && facts.frame > 0) {
        status += " · simulating…";
    } else if (!own.playback.playing && own.playback.refined_frames >= 0) {
        status +=
            " · refining " + std::to_string(100 * own.playback.refined_frames / std::max(own.playback.frame, 1)) + "%";
    }
    return status;
}

void draw_legend(const picture_facts &facts, ImVec2 end)
{
    const char *unit = facts.mode == VELOCITY ? " m/s" : facts.mode == FUEL || facts.mode == OXYGEN ? "%" : " K";
    const double factor = facts.mode == FUEL || facts.mode == OXYGEN ? 100 : 1;
    std::array<std::array<char, 32>, 2> texts{};
    snprintf(texts[0].data(), texts[0].size(), "%.4g", factor * facts.range[0]);
    snprintf(texts[1].data(), texts[1].size(), "%.4g%s", factor * facts.range[1], unit);
    const float right = end.x - ImGui::CalcTextSize(texts[1].data()).x;
    put_text({right, end.y}, FLT_MAX, DIM, texts[1].data());
    draw_gradient({right - 126, end.y + 2}, {right - 6, end.y + 13}, [&](double share) {
        std::array<uint8_t, 3> color{};
        color_in_legend(facts.mode, share, color.data());
        return IM_COL32(color[0], color[1], color[2], 255);
    });
    put_text({right - 132 - ImGui::CalcTextSize(texts[0].data()).x, end.y}, FLT_MAX, DIM, texts[0].data());
}

} // namespace

void draw_viewport(Editor &own)
{
    draw_tools(own);
    const ImVec2 low = {ImGui::GetWindowPos().x + 1, ImGui::GetCursorScreenPos().y + 2};
    const ImVec2 high = ImGui::GetWindowPos() + ImGui::GetWindowSize() - ImVec2(1, 1);
    const ImVec2 room = high - low;
    const ImVec2 density = ImGui::GetIO().DisplayFramebufferScale;
    const std::array<int, 2> pixels = {static_cast<int>(room.x * density.x), static_cast<int>(room.y * density.y)};
    own.view_changed = own.view_changed || pixels != std::array{own.view.width, own.view.height};
    own.view.width = pixels[0];
    own.view.height = pixels[1];

    const wick_scene_facts *scene = wick_scene_describe(own.scene->scene);
    const ImVec2 shape = {static_cast<float>(scene->width), static_cast<float>(scene->height)};
    const ImVec2 size = shape * std::min(room.x / shape.x, room.y / shape.y);
    const Canvas canvas = {&own.facts.shot, low + (room - size) * 0.5F, size};
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->PushClipRect(low, high);
    list->AddRectFilled(low, high, IM_COL32(16, 17, 20, 255));
    if (own.facts.frame > 0) {
        list->AddImage(own.picture.handle, canvas.corner, canvas.corner + size);
    }
    ImGui::SetCursorScreenPos(low);
    ImGui::InvisibleButton("picture", {std::max(room.x, 1.0F), std::max(room.y, 1.0F)},
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle | ImGuiButtonFlags_AllowItemOverlap);
    ImGui::SetItemAllowOverlap();
    if (own.facts.frame > 0 && own.view.from.height > 0) {
        interact(own, canvas, ImGui::IsItemHovered(), ImGui::IsItemActive(),
                 ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(0));
    }
    const bool is_empty = std::none_of(own.outline.things.begin(), own.outline.things.end(),
                                       [](const Thing &thing) { return thing.kind != LIGHT; });
    if (is_empty) {
        const char *hint = "Press + beside Sources to light a fire, or drop a mesh or a VDB file here.";
        put_text(low + ImVec2(std::max(room.x - ImGui::CalcTextSize(hint).x, 0.0F) / 2, room.y * 0.4F), room.x, DIM,
                 hint);
    }
    put_text({low.x + 10, high.y - 22}, room.x, DIM, status_of(own));
    if (own.facts.mode != PICTURE) {
        draw_legend(own.facts, high - ImVec2(10, 22));
    }
    draw_second_row(own, low + ImVec2(9, 8));
    list->PopClipRect();
}
