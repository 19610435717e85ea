/* What `wick view` draws with, and its panel of controls. */
#ifndef WICK_CLI_WINDOW_H
#define WICK_CLI_WINDOW_H

#include "view.h"

#include <SDL.h>
#include <SDL_ttf.h>

enum { PANEL_WIDTH = 380, ROW_HEIGHT = 20, GAP = 8 };
enum {
    BACKGROUND_COLOR = 0x101114,
    PANEL_COLOR = 0x1c1e23,
    FIELD_COLOR = 0x2c2f37,
    DIM_TEXT_COLOR = 0x8b909c,
    TEXT_COLOR = 0xe4e6eb,
    ACCENT_COLOR = 0xff9433,
    ERROR_COLOR = 0x7a1f1f
};

/* window.c. It paints on the window's surface, so that a part can change alone. */
typedef struct window {
    SDL_Window *handle;
    SDL_Surface *surface;
    TTF_Font *font;
} window;

int open_window(window *own);
void fill(const window *own, SDL_Rect box, uint32_t color);
/* Cut off at the box, and wrapped if that is higher than a row. */
__attribute__((format(printf, 4, 5))) void draw_text(const window *own, SDL_Rect box, uint32_t color,
                                                     const char *format, ...);
void show_image(const window *own, const image *shown, SDL_Rect viewport);
void close_window(window *own);

/* panel.c */
typedef struct row {
    wick_key key;
    bool heading; /* which shows the key's path up to its last part */
} row;

typedef struct panel {
    SDL_Rect box;
    row *rows;
    int count, room, first_shown;
    bool all_keys;
    int hovered; /* a row, or -1 */

    /* The number that is being dragged or typed. */
    wick_key held;
    int component, held_at;
    bool dragging, dragged, typing;
    char value[256];
    bool changed; /* `value` is to be set */
} panel;

void list_keys(panel *own, const wick_scene *scene);
/* Whether the event was the panel's. */
bool handle_in_panel(panel *own, const SDL_Event *event);
void draw_panel(const panel *own, const window *on, const wick_scene *scene);

#endif
