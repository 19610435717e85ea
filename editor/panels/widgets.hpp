/* The controls for a key's numbers, colours and keyframes. Each is true when it has a value to write. */
#ifndef WICK_EDITOR_WIDGETS_HPP
#define WICK_EDITOR_WIDGETS_HPP

#include "editor.hpp"

inline ImVec2 operator+(ImVec2 a, ImVec2 b)
{
    return {a.x + b.x, a.y + b.y};
}

inline ImVec2 operator-(ImVec2 a, ImVec2 b)
{
    return {a.x - b.x, a.y - b.y};
}

inline ImVec2 operator*(ImVec2 a, float factor)
{
    return {a.x * factor, a.y * factor};
}

inline float distance(ImVec2 a, ImVec2 b)
{
    return std::hypot(a.x - b.x, a.y - b.y);
}

/* numbers.cpp */
bool drag_number(const char *id, double &number, double speed, double low, double high, const char *format = nullptr);
bool edit_numbers(const Editor &own, const wick_key &key, double *numbers, float width);
ImU32 displayed(const double *linear, double alpha = 1);
/* A button that stays lit while it is chosen, and one for what a panel is there to do. */
bool toggle(const char *label, bool on, const char *tip = nullptr);
bool main_button(const char *label, ImVec2 size = {});
void show_tip(const char *text);
/* Cut off at a width. Unlike a label, it may hold ##. */
void put_text(ImVec2 at, float width, ImU32 color, const std::string &text);
void draw_diamond(ImVec2 middle, float radius, ImU32 color);

/* keyframes.cpp: a ramp for a colour, and else a curve. */
bool edit_keyframes(const Editor &own, Field &field);
void draw_gradient(ImVec2 low, ImVec2 high, const std::function<ImU32(double)> &color_at);

#endif
