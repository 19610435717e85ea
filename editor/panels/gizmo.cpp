/* The handles that move, turn and scale the selection. Ctrl snaps. */
#include "panels/canvas.hpp"

#include <algorithm>
#include <imgui_internal.h>

namespace
{

constexpr double ARM = 70; /* pixels */
constexpr float REACH = 8;
constexpr int MIDDLE = 3, RING_SEGMENTS = 48;

const Field *field_for(const Editor &own)
{
    const Field *field = selected_field(own, own.tool == Tool::MOVE   ? "position"
                                             : own.tool == Tool::TURN ? "rotation"
                                                                      : "scale");
    const Thing *thing = selected_thing(own);
    if (own.tool == Tool::TURN && thing != nullptr && thing->direction.has_value()) {
        field = selected_field(own, thing->kind == LIGHT ? "direction" : "axis");
    }
    return thing != nullptr && thing->placed && field != nullptr && field->key.count == 3 &&
                   field->key.keying != WICK_OVER_LIFE
               ? field
               : nullptr;
}

/* A thing is stretched along its own axes, and moved and turned along the world's. */
vector axis_of(Tool tool, const Thing &thing, int handle)
{
    return tool == Tool::SCALE ? vector_of(thing.place.axes[handle]) : world_axis(handle);
}

std::vector<ImVec2> path_of(const Canvas &canvas, Tool tool, const Thing &thing, int handle)
{
    const vector origin = vector_of(thing.place.origin);
    const double arm = ARM * metres_per_pixel(canvas, origin);
    std::vector<ImVec2> path;
    for (int step = 0; step <= (tool == Tool::TURN ? RING_SEGMENTS : 1); step++) {
        const vector reach = tool == Tool::TURN ? turned(world_axis((handle + 1) % 3), world_axis(handle),
                                                         2 * M_PI * step / RING_SEGMENTS)
                                                : axis_of(tool, thing, handle);
        const std::optional<ImVec2> point =
            on_screen(canvas, moved(origin, tool == Tool::TURN ? arm : step * arm, reach));
        if (point.has_value()) {
            path.push_back(*point);
        }
    }
    return path;
}

int handle_at(const Canvas &canvas, Tool tool, const Thing &thing, ImVec2 middle, ImVec2 pointer)
{
    if (tool != Tool::TURN && distance(middle, pointer) < REACH + 1) {
        return MIDDLE;
    }
    int found = -1;
    float nearest = REACH;
    for (int handle = 0; handle < 3; handle++) {
        const std::vector<ImVec2> path = path_of(canvas, tool, thing, handle);
        for (size_t index = 1; index < path.size(); index++) {
            const float gap = distance(ImLineClosestPoint(path[index - 1], path[index], pointer), pointer);
            found = gap < nearest ? handle : found;
            nearest = std::fmin(nearest, gap);
        }
    }
    return found;
}

void draw_handles(const Canvas &canvas, Tool tool, const Thing &thing, ImVec2 middle, int lit)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    for (int handle = 0; handle < 3; handle++) {
        const std::vector<ImVec2> path = path_of(canvas, tool, thing, handle);
        const ImU32 color = handle == lit ? IM_COL32_WHITE : AXIS_COLORS.at(static_cast<size_t>(handle));
        list->AddPolyline(path.data(), static_cast<int>(path.size()), color, 0, 2);
        const float length = path.size() == 2 ? distance(path[0], path[1]) : 0;
        if (tool == Tool::MOVE && length > 1) {
            const ImVec2 ahead = (path[1] - path[0]) * (5 / length);
            const ImVec2 aside = {-ahead.y, ahead.x};
            list->AddTriangleFilled(path[1] + ahead * 1.5F, path[1] - ahead + aside, path[1] - ahead - aside, color);
        } else if (tool == Tool::SCALE && length > 1) {
            list->AddRectFilled(path[1] - ImVec2(4, 4), path[1] + ImVec2(4, 4), color);
        }
    }
    if (tool != Tool::TURN) {
        list->AddCircleFilled(middle, 5, lit == MIDDLE ? IM_COL32_WHITE : DIM);
    }
}

vector in_parent(const Thing &thing, vector a)
{
    const auto &axes = thing.place.parent_axes;
    return {{dot(a, vector_of(axes[0])), dot(a, vector_of(axes[1])), dot(a, vector_of(axes[2]))}};
}

vector rounded(vector a, double grain)
{
    return {
        {std::round(a.v[0] / grain) * grain, std::round(a.v[1] / grain) * grain, std::round(a.v[2] / grain) * grain}};
}

/* In the plane that holds the axis and faces the camera most. */
vector after_moving(const Canvas &canvas, const Grip &grip, ImVec2 pointer, bool snaps)
{
    const vector origin = vector_of(grip.thing.place.origin);
    const vector axis = grip.handle == MIDDLE ? vector{} : world_axis(grip.handle);
    const vector sight = grip.handle == MIDDLE ? vector_of(canvas.shot->forward) : ray_at(canvas, grip.from).direction;
    const vector normal = moved(sight, -dot(sight, axis), axis);
    vector from;
    vector to;
    if (!meet_plane(ray_at(canvas, grip.from), origin, normal, &from) ||
        !meet_plane(ray_at(canvas, pointer), origin, normal, &to)) {
        return vector_of(grip.field.key.numbers);
    }
    const vector shift = grip.handle == MIDDLE ? moved(to, -1, from) : moved({}, dot(moved(to, -1, from), axis), axis);
    const double grain = std::pow(10, std::floor(std::log10(metres_per_pixel(canvas, origin))) + (snaps ? 2 : 0));
    return moved(vector_of(grip.field.key.numbers), 1, rounded(in_parent(grip.thing, shift), grain));
}

/* By the angle that the pointer has gone round the middle. */
vector after_turning(const Canvas &canvas, const Grip &grip, ImVec2 middle, ImVec2 pointer, bool snaps)
{
    const vector axis = world_axis(grip.handle);
    const auto clockwise = static_cast<double>(std::atan2(pointer.y - middle.y, pointer.x - middle.x) -
                                               std::atan2(grip.from.y - middle.y, grip.from.x - middle.x));
    const double step = (snaps ? 15 : 1) * M_PI / 180;
    const double angle =
        std::round(clockwise / step) * step * (dot(axis, ray_at(canvas, middle).direction) < 0 ? -1 : 1);
    if (grip.thing.direction.has_value()) {
        return rounded(turned(*grip.thing.direction, axis, angle), 1e-3);
    }
    std::array<vector, 3> axes{};
    std::transform(grip.thing.place.axes, grip.thing.place.axes + 3, axes.begin(),
                   [&](const double *each) { return in_parent(grip.thing, turned(vector_of(each), axis, angle)); });
    return rounded(euler_angles(axes.data(), vector_of(grip.field.key.numbers)), 0.01);
}

vector after_scaling(const Grip &grip, ImVec2 middle, ImVec2 pointer, bool snaps)
{
    const ImVec2 arm = grip.from - middle;
    const auto factor =
        static_cast<double>(grip.handle == MIDDLE ? std::exp2((pointer.x - grip.from.x + grip.from.y - pointer.y) / 100)
                                                  : ImDot(pointer - middle, arm) / std::max(ImDot(arm, arm), 1.0F));
    vector scale = vector_of(grip.field.key.numbers);
    for (int axis = 0; axis < 3; axis++) {
        if (grip.handle == MIDDLE || grip.handle == axis) {
            const double wanted = std::max(scale.v[axis] * std::max(factor, 0.02), grip.field.key.low);
            const double grain = std::pow(10, std::floor(std::log10(wanted)) - (snaps ? 0 : 2));
            scale.v[axis] = std::min(std::round(wanted / grain) * grain, grip.field.key.high);
        }
    }
    return scale;
}

void drag(Editor &own, const Canvas &canvas, const Grip &grip)
{
    const ImGuiIO &io = ImGui::GetIO();
    const ImVec2 middle = on_screen(canvas, vector_of(grip.thing.place.origin)).value_or(grip.from);
    const vector value = own.tool == Tool::MOVE   ? after_moving(canvas, grip, io.MousePos, io.KeyCtrl)
                         : own.tool == Tool::TURN ? after_turning(canvas, grip, middle, io.MousePos, io.KeyCtrl)
                                                  : after_scaling(grip, middle, io.MousePos, io.KeyCtrl);
    const std::array<double, 4> numbers = {value.v[0], value.v[1], value.v[2], 0};
    const wick_key key = key_of(grip.field);
    edit(own, [&](strings *steps) { set_numbers(steps, &key, numbers.data(), time_of(own, key, own.playback.frame)); });
}

} // namespace

bool use_gizmo(Editor &own, const Canvas &canvas, bool hovered)
{
    const ImGuiIO &io = ImGui::GetIO();
    const bool held = own.grip.has_value();
    if (held && !io.MouseDown[0]) {
        own.grip.reset();
    } else if (held && distance(io.MouseDelta, {}) > 0) {
        drag(own, canvas, *own.grip);
    }
    const Field *field = field_for(own);
    const Thing *thing = selected_thing(own);
    const std::optional<ImVec2> middle =
        field != nullptr ? on_screen(canvas, vector_of(thing->place.origin)) : std::nullopt;
    if (!middle.has_value()) {
        return held;
    }
    const bool reaching = hovered && (!ImGui::IsAnyMouseDown() || ImGui::IsMouseClicked(0));
    const int handle = own.grip.has_value() ? own.grip->handle
                       : reaching           ? handle_at(canvas, own.tool, *thing, *middle, io.MousePos)
                                            : -1;
    draw_handles(canvas, own.tool, *thing, *middle, handle);
    if (handle >= 0 && ImGui::IsMouseClicked(0)) {
        own.grip = {handle, *thing, *field, io.MousePos};
        if (field->key.keyed) {
            go_to(own, own.outline.frame);
        }
    }
    return held || handle >= 0;
}
