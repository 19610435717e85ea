/* A control for each of the scene's keys, and the graph of the fire's colours. */
#include "window.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NAME_WIDTH = 140,
    FIELDS_WIDTH = PANEL_WIDTH - NAME_WIDTH - 2 * GAP,
    GRAPH_HEIGHT = 100,
    SWATCH = 12,
    SLACK = 3
};
#define PIXELS_TO_DOUBLE 100.0
#define COLDEST_SHOWN 500
#define HOTTEST_SHOWN 3000

static size_t parent_length(const char *path)
{
    return strrchr(path, '.') != NULL ? (size_t)(strrchr(path, '.') - path) : 0;
}

static void add_row(panel *own, const wick_key *key, bool heading)
{
    row *rows = own->count < own->room ? own->rows : reallocarray(own->rows, 2 * (size_t)own->room + 64, sizeof *rows);
    if (rows != NULL) {
        own->room = own->count < own->room ? own->room : 2 * own->room + 64;
        own->rows = rows;
        rows[own->count++] = (row){*key, heading};
    }
}

static void list_key(void *context, const wick_key *key)
{
    panel *own = context;
    if (!key->given && !own->all_keys) {
        return;
    }
    const char *before = own->count > 0 ? own->rows[own->count - 1].key.path : "";
    const size_t length = parent_length(key->path);
    if (own->count == 0 || length != parent_length(before) || strncmp(before, key->path, length) != 0) {
        add_row(own, key, true);
    }
    add_row(own, key, false);
}

void list_keys(panel *own, const wick_scene *scene)
{
    own->count = 0;
    wick_scene_visit_keys(scene, list_key, own);
    own->first_shown = SDL_clamp(own->first_shown, 0, SDL_max(own->count - 1, 0));
    own->hovered = own->hovered < own->count ? own->hovered : -1;
}

static int rows_shown(const panel *own)
{
    return (own->box.h - GRAPH_HEIGHT) / ROW_HEIGHT;
}

static int row_at(const panel *own, int x, int y)
{
    const int index = own->first_shown + y / ROW_HEIGHT;
    return x >= own->box.x && y >= 0 && y / ROW_HEIGHT < rows_shown(own) && index < own->count &&
                   !own->rows[index].heading
               ? index
               : -1;
}

static int fields_of(const wick_key *key)
{
    return key->keyed || !key->present ? 1 : key->count;
}

static void format_value(const wick_key *key, char *value, size_t room)
{
    const bool as_list = key->count > 1;
    size_t used = 0;
    for (int index = 0; index < key->count; index++) {
        used += (size_t)snprintf(value + used, room - used, "%s%.10g",
                                 index > 0 ? ", "
                                 : as_list ? "["
                                           : "",
                                 key->numbers[index]);
    }
    snprintf(value + used, room - used, as_list ? "]" : "");
}

static double rounded(const wick_key *key, double number)
{
    char digits[32];
    snprintf(digits, sizeof digits, key->kind == WICK_WHOLE_NUMBERS ? "%.0f" : "%.3g", number);
    return fmin(fmax(strtod(digits, NULL), key->low), key->high);
}

/* A number that cannot be negative is scaled, and any other shifted. */
static void drag(panel *own, int pixels)
{
    wick_key key = own->held;
    double *number = &key.numbers[own->component];
    double largest = key.kind == WICK_WHOLE_NUMBERS ? 10 : 0;
    for (int index = 0; index < key.count; index++) {
        largest = fmax(largest, fabs(key.numbers[index]));
    }
    const double turns = pixels / PIXELS_TO_DOUBLE;
    *number = rounded(&key, key.low >= 0 && *number > 0 ? *number * exp2(turns)
                                                        : *number + turns * (largest > 0 ? largest : 1));
    for (int index = 0; index < key.count; index++) {
        key.numbers[index] =
            index == own->component || key.kind != WICK_COLOR ? key.numbers[index] : rounded(&key, key.numbers[index]);
    }
    format_value(&key, own->value, sizeof own->value);
    own->changed = own->dragged = true;
}

static void press(panel *own, int x, int y)
{
    const int index = row_at(own, x, y);
    const int across = x - own->box.x - GAP - NAME_WIDTH;
    own->typing = false;
    if (index < 0 || across < 0) {
        return;
    }
    const wick_key *key = &own->rows[index].key;
    own->held = *key;
    own->held_at = x;
    own->component = SDL_min(across * fields_of(key) / FIELDS_WIDTH, key->count - 1);
    own->dragged = false;
    if (key->kind == WICK_FLAG) {
        snprintf(own->value, sizeof own->value, "%s", key->numbers[0] != 0 ? "false" : "true");
    } else if (key->kind == WICK_WORD) {
        const char *next = key->words[(int)key->numbers[0] + 1];
        snprintf(own->value, sizeof own->value, "%s", next != NULL ? next : key->words[0]);
    }
    own->changed = key->kind == WICK_FLAG || key->kind == WICK_WORD;
    own->dragging = !own->changed;
}

static void type(panel *own, const SDL_Event *event)
{
    size_t length = strlen(own->value);
    const SDL_Keycode key = event->type == SDL_KEYDOWN ? event->key.keysym.sym : SDLK_UNKNOWN;
    if (event->type == SDL_TEXTINPUT) {
        snprintf(own->value + length, sizeof own->value - length, "%s", event->text.text);
    }
    while (key == SDLK_BACKSPACE && length > 0 && (own->value[--length] & 0xc0) == 0x80) {
    }
    if (key == SDLK_BACKSPACE) {
        own->value[length] = '\0';
    }
    own->changed = (key == SDLK_RETURN || key == SDLK_KP_ENTER) && length > 0;
    own->typing = key != SDLK_RETURN && key != SDLK_KP_ENTER && key != SDLK_ESCAPE;
}

bool handle_in_panel(panel *own, const SDL_Event *event)
{
    int mouse_x = 0;
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_TEXTINPUT:
        if (!own->typing) {
            return false;
        }
        type(own, event);
        return true;
    case SDL_MOUSEBUTTONDOWN:
        if (event->button.button == SDL_BUTTON_LEFT) {
            press(own, event->button.x, event->button.y);
        }
        return event->button.x >= own->box.x;
    case SDL_MOUSEBUTTONUP:
        if (own->dragging && !own->dragged) {
            own->typing = true;
            *own->value = '\0';
        }
        own->dragging = false;
        return false;
    case SDL_MOUSEMOTION:
        if (!own->dragging) {
            own->hovered = row_at(own, event->motion.x, event->motion.y);
        } else if (!own->held.keyed && (own->dragged || abs(event->motion.x - own->held_at) > SLACK)) {
            drag(own, event->motion.x - own->held_at);
        }
        return own->dragging;
    case SDL_MOUSEWHEEL:
        SDL_GetMouseState(&mouse_x, NULL);
        if (mouse_x >= own->box.x) {
            own->first_shown =
                SDL_clamp(own->first_shown - 3 * event->wheel.y, 0, SDL_max(own->count - rows_shown(own), 0));
        }
        return mouse_x >= own->box.x;
    default:
        return false;
    }
}

/* Near enough to sRGB for a swatch. */
static uint32_t on_screen(const double linear[3])
{
    uint32_t color = 0;
    for (int channel = 0; channel < 3; channel++) {
        color = color << 8 | (uint32_t)(255 * pow(fmin(fmax(linear[channel], 0), 1), 1 / 2.2));
    }
    return color;
}

static void draw_field(const window *on, SDL_Rect box, const wick_key *key, int index)
{
    const uint32_t text_color = key->given ? TEXT_COLOR : DIM_TEXT_COLOR;
    fill(on, (SDL_Rect){box.x, box.y + 1, box.w - 2, box.h - 2}, FIELD_COLOR);
    box = (SDL_Rect){box.x + 4, box.y, box.w - 6, box.h};
    if (key->keyed || !key->present) {
        draw_text(on, box, DIM_TEXT_COLOR, "%s", key->keyed ? "keyed" : "");
    } else if (key->kind == WICK_FLAG || key->words[0] != NULL) {
        const char *flag = key->numbers[0] != 0 ? "true" : "false";
        draw_text(on, box, text_color, "%s", key->kind != WICK_FLAG ? key->words[(int)key->numbers[0]] : flag);
    } else {
        const bool alone = key->count == 1;
        draw_text(on, box, text_color, "%.*g %s", alone ? 7 : 4, key->numbers[index],
                  alone && key->unit != NULL ? key->unit : "");
    }
}

static void draw_row(const panel *own, const window *on, int index)
{
    const wick_key *key = &own->rows[index].key;
    const int length = (int)parent_length(key->path);
    SDL_Rect box = {own->box.x + GAP, (index - own->first_shown) * ROW_HEIGHT, PANEL_WIDTH - 2 * GAP, ROW_HEIGHT};
    if (own->rows[index].heading) {
        draw_text(on, box, ACCENT_COLOR, "%.*s%s", length, key->path, length == 0 ? "scene" : "");
        return;
    }
    draw_text(on, (SDL_Rect){box.x + GAP, box.y, NAME_WIDTH - GAP, box.h}, key->given ? TEXT_COLOR : DIM_TEXT_COLOR,
              "%s", key->path + length + (length > 0 ? 1 : 0));
    box = (SDL_Rect){box.x + NAME_WIDTH, box.y, FIELDS_WIDTH, box.h};
    if (key->kind == WICK_COLOR && key->present) {
        fill(on, (SDL_Rect){box.x - SWATCH - 4, box.y + 4, SWATCH, SWATCH}, on_screen(key->numbers));
    }
    if (own->typing && strcmp(key->path, own->held.path) == 0) {
        fill(on, box, BACKGROUND_COLOR);
        draw_text(on, box, ACCENT_COLOR, " %s|", own->value);
        return;
    }
    const int width = FIELDS_WIDTH / fields_of(key);
    for (int field = 0; field < fields_of(key); field++) {
        draw_field(on, (SDL_Rect){box.x + field * width, box.y, width, box.h}, key, field);
    }
}

static void draw_graph(const panel *own, const window *on, const wick_scene *scene)
{
    static const uint32_t channel_colors[3] = {0xff5c5c, 0x5cd65c, 0x6699ff};
    const SDL_Rect box = {own->box.x + GAP, own->box.h - GRAPH_HEIGHT + GAP, PANEL_WIDTH - 2 * GAP,
                          GRAPH_HEIGHT - GAP - SWATCH - ROW_HEIGHT};
    fill(on, box, BACKGROUND_COLOR);
    for (int x = 0; x < box.w; x++) {
        double color[3];
        wick_scene_flame_color(scene, COLDEST_SHOWN + (double)(HOTTEST_SHOWN - COLDEST_SHOWN) * x / box.w, color);
        const double largest = fmax(fmax(color[0], color[1]), fmax(color[2], 1));
        for (int channel = 0; channel < 3; channel++) {
            color[channel] = fmax(color[channel], 0) / largest;
            fill(on, (SDL_Rect){box.x + x, box.y + (int)((box.h - 2) * (1 - color[channel])), 1, 2},
                 channel_colors[channel]);
        }
        fill(on, (SDL_Rect){box.x + x, box.y + box.h, 1, SWATCH}, on_screen(color));
    }
    for (int kelvin = COLDEST_SHOWN; kelvin < HOTTEST_SHOWN; kelvin += COLDEST_SHOWN) {
        const int x = box.x + box.w * (kelvin - COLDEST_SHOWN) / (HOTTEST_SHOWN - COLDEST_SHOWN);
        draw_text(on, (SDL_Rect){x, box.y + box.h + SWATCH, NAME_WIDTH, ROW_HEIGHT}, DIM_TEXT_COLOR, "%d K", kelvin);
    }
}

void draw_panel(const panel *own, const window *on, const wick_scene *scene)
{
    const int shown = rows_shown(own);
    fill(on, own->box, PANEL_COLOR);
    for (int index = own->first_shown; index < SDL_min(own->count, own->first_shown + shown); index++) {
        draw_row(own, on, index);
    }
    if (own->count > shown) {
        const int length = shown * ROW_HEIGHT;
        fill(on,
             (SDL_Rect){own->box.x + PANEL_WIDTH - 5, length * own->first_shown / own->count, 3,
                        4 + length * shown / own->count},
             DIM_TEXT_COLOR);
    }
    if (wick_scene_describe(scene)->has_fire) {
        draw_graph(own, on, scene);
    }
}
