/* What is drawn over the picture, in the scene's space. */
#ifndef WICK_EDITOR_CANVAS_HPP
#define WICK_EDITOR_CANVAS_HPP

#include "panels/widgets.hpp"

struct Canvas {
    const wick_shot *shot;
    ImVec2 corner, size; /* of the picture on the screen */
};

/* guides.cpp. There is no place for what is behind the camera. */
std::optional<ImVec2> on_screen(const Canvas &canvas, vector point);
ray ray_at(const Canvas &canvas, ImVec2 pixel);
double metres_per_pixel(const Canvas &canvas, vector point);
void draw_line(const Canvas &canvas, vector from, vector to, ImU32 color, float thickness = 1);
void draw_grid(const Canvas &canvas, const viewpoint &from);
void draw_outline(const Canvas &canvas, const Thing &thing, ImU32 color);
/* The likeliest first. */
std::vector<const Thing *> things_under(const Canvas &canvas, const std::vector<Thing> &things, ImVec2 pixel);

/* gizmo.cpp. Whether the pointer is its own. */
bool use_gizmo(Editor &own, const Canvas &canvas, bool hovered);

#endif
