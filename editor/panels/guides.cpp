/* The ground's grid and the things' outlines, and which of them lie under the pointer. */
#include "panels/canvas.hpp"

#include <algorithm>

namespace
{

constexpr int CIRCLE_SEGMENTS = 32, GRID_LINES = 10;
constexpr float MARKER_REACH = 10;
constexpr double FLAME_HEIGHT = 4; /* in widths of its source, for picking */

/* From -1 to 1 across its box. */
vector in_box(const wick_placement &place, vector share)
{
    vector point = vector_of(place.origin);
    for (int axis = 0; axis < 3; axis++) {
        point = moved(point, place.low[axis] + (share.v[axis] + 1) / 2 * (place.high[axis] - place.low[axis]),
                      vector_of(place.axes[axis]));
    }
    return point;
}

void draw_circle(const Canvas &canvas, const wick_placement &place, int axis, double level, ImU32 color)
{
    const auto point = [&](int step) {
        const double angle = 2 * M_PI * step / CIRCLE_SEGMENTS;
        return in_box(place,
                      moved(turned(world_axis((axis + 1) % 3), world_axis(axis), angle), level, world_axis(axis)));
    };
    for (int step = 0; step < CIRCLE_SEGMENTS; step++) {
        draw_line(canvas, point(step), point(step + 1), color);
    }
}

void draw_box(const Canvas &canvas, const wick_placement &place, ImU32 color)
{
    for (int edge = 0; edge < 12; edge++) {
        vector from = {{-1, -1, -1}};
        from.v[(edge + 1) % 3] = (edge / 3 & 1) != 0 ? 1 : -1;
        from.v[(edge + 2) % 3] = edge / 3 >= 2 ? 1 : -1;
        draw_line(canvas, in_box(place, from), in_box(place, moved(from, 2, world_axis(edge % 3))), color);
    }
}

/* How far along the ray it enters a box, by the slab method; infinite if it does not. */
double enter(ray from, const wick_placement &place, double margin)
{
    double nearest = 0;
    double farthest = HUGE_VAL;
    for (int axis = 0; axis < 3; axis++) {
        const double start = dot(moved(from.origin, -1, vector_of(place.origin)), vector_of(place.axes[axis]));
        const double pace = dot(from.direction, vector_of(place.axes[axis])) + 1e-300;
        const double ends[2] = {(place.low[axis] - margin - start) / pace, (place.high[axis] + margin - start) / pace};
        nearest = std::max(nearest, std::min(ends[0], ends[1]));
        farthest = std::min(farthest, std::max(ends[0], ends[1]));
    }
    return nearest <= farthest ? nearest : HUGE_VAL;
}

/* Markers come before boxes, boxes before the flames over a source, and those before planes. */
std::pair<int, double> rank_of(const Canvas &canvas, const Thing &thing, ImVec2 pixel)
{
    const vector origin = vector_of(thing.place.origin);
    const ray from = ray_at(canvas, pixel);
    const std::optional<ImVec2> marker = on_screen(canvas, origin);
    if (thing.kind != SOLID && marker.has_value() && distance(*marker, pixel) < MARKER_REACH) {
        return {0, static_cast<double>(distance(*marker, pixel))};
    }
    if (vector hit; thing.type == "plane") {
        return {3, meet_plane(from, origin, vector_of(thing.place.axes[2]), &hit) ? 0 : HUGE_VAL};
    }
    const double depth = enter(from, thing.place, 3 * metres_per_pixel(canvas, origin));
    if (std::isfinite(depth) || thing.kind != SOURCE) {
        return {depth > 0 ? 1 : 3, depth};
    }
    wick_placement flames = {};
    const double width = std::max(thing.place.high[0] - thing.place.low[0], thing.place.high[1] - thing.place.low[1]);
    for (int axis = 0; axis < 3; axis++) {
        flames.origin[axis] = origin.v[axis];
        flames.axes[axis][axis] = 1;
    }
    flames.high[2] = FLAME_HEIGHT * width;
    return {2, enter(from, flames, width / 2)};
}

} // namespace

std::optional<ImVec2> on_screen(const Canvas &canvas, vector point)
{
    std::array<double, 2> place{};
    if (project(canvas.shot, point, place.data()) <= 0 || std::abs(place[0]) + std::abs(place[1]) > 50) {
        return {};
    }
    return canvas.corner +
           ImVec2(static_cast<float>(place[0]) * canvas.size.x, static_cast<float>(place[1]) * canvas.size.y);
}

ray ray_at(const Canvas &canvas, ImVec2 pixel)
{
    return ray_through(canvas.shot, static_cast<double>((pixel.x - canvas.corner.x) / canvas.size.x),
                       static_cast<double>((pixel.y - canvas.corner.y) / canvas.size.y));
}

double metres_per_pixel(const Canvas &canvas, vector point)
{
    return std::max(height_at(canvas.shot, point), 1e-9) / static_cast<double>(canvas.size.y);
}

/* It is cut off at the window, since a software renderer would fill the whole of a long line's box. */
void draw_line(const Canvas &canvas, vector from, vector to, ImU32 color, float thickness)
{
    const std::optional<ImVec2> start = on_screen(canvas, from);
    const std::optional<ImVec2> end = on_screen(canvas, to);
    ImDrawList *list = ImGui::GetWindowDrawList();
    const ImVec2 low = list->GetClipRectMin();
    const ImVec2 high = list->GetClipRectMax();
    const SDL_FRect window = {low.x, low.y, high.x - low.x, high.y - low.y};
    std::array<ImVec2, 2> ends = {start.value_or(low), end.value_or(low)};
    if (start.has_value() && end.has_value() &&
        SDL_IntersectFRectAndLine(&window, &ends[0].x, &ends[0].y, &ends[1].x, &ends[1].y) == SDL_TRUE) {
        list->AddLine(ends[0], ends[1], color, thickness);
    }
}

void draw_grid(const Canvas &canvas, const viewpoint &from)
{
    const double cell = std::pow(10, std::floor(std::log10(from.height / 3)));
    const vector middle = {
        {std::round(from.look_at.v[0] / cell) * cell, std::round(from.look_at.v[1] / cell) * cell, 0}};
    for (int axis = 0; axis < 2; axis++) {
        for (int line = -GRID_LINES / 2; line <= GRID_LINES / 2; line++) {
            const vector through = moved(middle, line * cell, world_axis(1 - axis));
            draw_line(canvas, moved(through, -cell * GRID_LINES / 2, world_axis(axis)),
                      moved(through, cell * GRID_LINES / 2, world_axis(axis)),
                      IM_COL32(150, 155, 165, line == 0 ? 70 : 32));
        }
    }
}

void draw_outline(const Canvas &canvas, const Thing &thing, ImU32 color)
{
    const wick_placement &place = thing.place;
    const vector origin = vector_of(place.origin);
    if (thing.type == "sphere") {
        for (int axis = 0; axis < 3; axis++) {
            draw_circle(canvas, place, axis, 0, color);
        }
    } else if (thing.type == "disc" || thing.type == "ring" || thing.type == "torus") {
        draw_circle(canvas, place, 2, 0, color);
    } else if (thing.type == "cylinder" || thing.type == "cone") {
        const double top = thing.type == "cone" ? 0 : 1;
        for (int side = 0; side < 4; side++) {
            const vector rim = turned(world_axis(0), world_axis(2), side * M_PI / 2);
            draw_line(canvas, in_box(place, moved(rim, -1, world_axis(2))),
                      in_box(place, moved(world_axis(2), top, rim)), color);
        }
        draw_circle(canvas, place, 2, -1, color);
        draw_circle(canvas, place, 2, 2 * top - 1, color);
    } else {
        draw_box(canvas, place, color);
    }
    const std::optional<ImVec2> marker = on_screen(canvas, origin);
    if (marker.has_value() && thing.kind != SOLID) {
        ImGui::GetWindowDrawList()->AddCircle(*marker, thing.kind == LIGHT ? 7 : 3.5F, color, 12);
    }
    if (thing.direction.has_value()) {
        const double length = std::sqrt(std::max(dot(*thing.direction, *thing.direction), 1e-12));
        draw_line(canvas, origin, moved(origin, 36 * metres_per_pixel(canvas, origin) / length, *thing.direction),
                  color);
    }
}

std::vector<const Thing *> things_under(const Canvas &canvas, const std::vector<Thing> &things, ImVec2 pixel)
{
    std::multimap<std::pair<int, double>, const Thing *> ranked;
    for (const Thing &thing : things) {
        const std::pair<int, double> rank = thing.placed ? rank_of(canvas, thing, pixel) : std::pair(0, HUGE_VAL);
        if (std::isfinite(rank.second)) {
            ranked.emplace(rank, &thing);
        }
    }
    std::vector<const Thing *> found(ranked.size());
    std::transform(ranked.begin(), ranked.end(), found.begin(), [](const auto &entry) { return entry.second; });
    return found;
}
