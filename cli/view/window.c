#include "window.h"

#include <fontconfig/fontconfig.h>
#include <math.h>

enum { FIRST_WIDTH = 1280, FIRST_HEIGHT = 640, FONT_SIZE = 12 };

static TTF_Font *open_font(void)
{
    FcResult result = FcResultNoMatch;
    FcChar8 *path = NULL;
    FcPattern *wanted = FcNameParse((const FcChar8 *)"sans-serif");
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcPattern *found = FcFontMatch(NULL, wanted, &result);
    TTF_Font *font = found != NULL && FcPatternGetString(found, FC_FILE, 0, &path) == FcResultMatch
                         ? TTF_OpenFont((const char *)path, FONT_SIZE)
                         : NULL;
    FcPatternDestroy(found);
    FcPatternDestroy(wanted);
    FcFini();
    return font;
}

int open_window(window *own)
{
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland"); /* left alone, SDL would draw where nobody sees it */
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return print_error(EXIT_FAILED,
                           "there is no display to open a window on (%s); `wick run` writes a film without one",
                           SDL_GetError());
    }
    own->font = TTF_Init() == 0 ? open_font() : NULL;
    if (own->font == NULL) {
        return print_error(EXIT_FAILED, "view needs a font, such as that of Debian's fonts-dejavu-core");
    }
    own->handle = SDL_CreateWindow("Wick", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, FIRST_WIDTH, FIRST_HEIGHT,
                                   SDL_WINDOW_RESIZABLE);
    own->surface = own->handle != NULL ? SDL_GetWindowSurface(own->handle) : NULL;
    if (own->surface == NULL) {
        return print_error(EXIT_FAILED, "cannot open a window: %s", SDL_GetError());
    }
    SDL_SetWindowMinimumSize(own->handle, 2 * PANEL_WIDTH, PANEL_WIDTH);
    return EXIT_DONE;
}

static SDL_Color color_of(uint32_t color)
{
    return (SDL_Color){(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255};
}

void fill(const window *own, SDL_Rect box, uint32_t color)
{
    const SDL_Color parts = color_of(color);
    SDL_FillRect(own->surface, &box, SDL_MapRGB(own->surface->format, parts.r, parts.g, parts.b));
}

void draw_text(const window *own, SDL_Rect box, uint32_t color, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    SDL_Surface *letters = box.h > ROW_HEIGHT
                               ? TTF_RenderUTF8_Blended_Wrapped(own->font, text, color_of(color), (uint32_t)box.w)
                               : TTF_RenderUTF8_Blended(own->font, text, color_of(color));
    if (letters != NULL) {
        const int down = (ROW_HEIGHT - TTF_FontHeight(own->font)) / 2;
        SDL_BlitSurface(letters, &(SDL_Rect){0, 0, box.w, box.h - down}, own->surface,
                        &(SDL_Rect){box.x, box.y + down, 0, 0});
        SDL_FreeSurface(letters);
    }
}

/* Over black. */
void show_image(const window *own, const image *shown, SDL_Rect viewport)
{
    fill(own, viewport, BACKGROUND_COLOR);
    SDL_Surface *flat = shown->pixels != NULL ? SDL_CreateRGBSurfaceWithFormat(0, shown->width, shown->height, 32,
                                                                               own->surface->format->format)
                                              : NULL;
    if (flat == NULL) {
        return;
    }
    SDL_Surface *straight = SDL_CreateRGBSurfaceWithFormatFrom(shown->pixels, shown->width, shown->height, 32,
                                                               4 * shown->width, SDL_PIXELFORMAT_RGBA32);
    const double scale = fmin((double)viewport.w / shown->width, (double)viewport.h / shown->height);
    SDL_Rect place = {.w = (int)(shown->width * scale), .h = (int)(shown->height * scale)};
    place.x = viewport.x + (viewport.w - place.w) / 2;
    place.y = viewport.y + (viewport.h - place.h) / 2;
    SDL_BlitSurface(straight, NULL, flat, NULL);
    if (SDL_SoftStretchLinear(flat, NULL, own->surface, &place) != 0) {
        SDL_BlitScaled(flat, NULL, own->surface, &place); /* a screen of fewer than 32 bits */
    }
    SDL_FreeSurface(straight);
    SDL_FreeSurface(flat);
}

void close_window(window *own)
{
    if (own->font != NULL) {
        TTF_CloseFont(own->font);
    }
    TTF_Quit();
    SDL_Quit();
}
