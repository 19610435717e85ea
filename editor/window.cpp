/* SDL's window, and Dear ImGui in it. */
#include "editor.hpp"

extern "C" {
#include "resources.h"
}

#include <imgui_impl_sdl.h>
#include <imgui_impl_sdlrenderer.h>

namespace
{

constexpr int FIRST_WIDTH = 1280, FIRST_HEIGHT = 720;
constexpr float FONT_SIZE = 15, HEADING_SIZE = 26;

/* This ImGui has no queue of events, and samples the mouse, so a quick click or key would be lost. These follow the
 * events instead, which are let through a few at a time. */
struct Devices {
    ImVec2 pointer{-FLT_MAX, -FLT_MAX};
    std::array<bool, 3> buttons{};
    Uint16 modifiers = 0;
    std::optional<SDL_Event> waiting;
    int settling = 0; /* frames in which a widget takes the keyboard */
} devices;

ImVec4 shade(unsigned rgb, float alpha = 1)
{
    return {static_cast<float>(rgb >> 16) / 255, static_cast<float>(rgb >> 8 & 255) / 255,
            static_cast<float>(rgb & 255) / 255, alpha};
}

void set_style()
{
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = {10, 8};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {6, 5};
    style.ScrollbarSize = 10;
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = 3;
    style.AntiAliasedLinesUseTex = false; /* SDL's software renderer would show steps in them */
    style.DisabledAlpha = 0.4F;
    const std::vector<std::pair<ImVec4, std::vector<ImGuiCol>>> colors = {
        {shade(0xe4e6eb), {ImGuiCol_Text}},
        {ImGui::ColorConvertU32ToFloat4(DIM), {ImGuiCol_TextDisabled}},
        {shade(0x1c1e23), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg}},
        {shade(0x24272d), {ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_Tab}},
        {shade(0x0e0f12), {ImGuiCol_Border}},
        {shade(0x30343c), {ImGuiCol_FrameBg, ImGuiCol_Separator, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive}},
        {shade(0x3a3f49), {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_HeaderHovered}},
        {shade(0x4b515e), {ImGuiCol_ButtonHovered, ImGuiCol_FrameBgActive, ImGuiCol_TabHovered}},
        {shade(0x6b4220),
         {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_TabActive, ImGuiCol_TextSelectedBg}},
        {ImGui::ColorConvertU32ToFloat4(ACCENT),
         {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram}},
        {shade(0, 0.55F), {ImGuiCol_ModalWindowDimBg}}};
    for (const auto &[color, uses] : colors) {
        for (const ImGuiCol use : uses) {
            style.Colors[use] = color;
        }
    }
}

void load_fonts(Editor &own)
{
    /* Latin, Greek and Cyrillic; punctuation; arrows; shapes; a bar. */
    static const std::array<ImWchar, 11> letters = {0x20,   0x52f,  0x2010, 0x2026, 0x2190, 0x21bb,
                                                    0x25a0, 0x25cf, 0x275a, 0x275a, 0};
    int points = 0;
    int pixels = 0;
    SDL_GetWindowSize(own.window, &points, nullptr);
    SDL_GetRendererOutputSize(own.renderer, &pixels, nullptr);
    const float density = static_cast<float>(pixels) / static_cast<float>(points);
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    ImGuiIO &io = ImGui::GetIO();
    void *font = const_cast<char *>(resources[0].bytes);
    io.Fonts->AddFontFromMemoryTTF(font, resources[0].length, FONT_SIZE * density, &config, letters.data());
    own.heading = io.Fonts->AddFontFromMemoryTTF(font, resources[0].length, HEADING_SIZE * density, &config);
    io.FontGlobalScale = 1 / density;
}

void note(const SDL_Event &event)
{
    if (event.type == SDL_MOUSEMOTION) {
        devices.pointer = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
    } else if ((event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) &&
               event.button.button <= SDL_BUTTON_RIGHT) {
        const size_t button = event.button.button == SDL_BUTTON_LEFT    ? 0
                              : event.button.button == SDL_BUTTON_RIGHT ? 1
                                                                        : 2;
        devices.buttons.at(button) = event.type == SDL_MOUSEBUTTONDOWN;
        devices.settling = 1;
    } else if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
        const SDL_Keycode key = event.key.keysym.sym;
        devices.modifiers = event.key.keysym.mod;
        const bool commands = key == SDLK_RETURN || key == SDLK_F2 || key == SDLK_ESCAPE || key == SDLK_TAB ||
                              (devices.modifiers & KMOD_CTRL) != 0;
        devices.settling = event.type == SDL_KEYDOWN && commands ? 2 : 0;
    }
}

} // namespace

int open_window(Editor &own)
{
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    SDL_SetHint(SDL_HINT_WINDOWS_DPI_SCALING, "1");
    SDL_SetHint(SDL_HINT_VIDEODRIVER,
                "x11,wayland,windows,cocoa"); /* left alone, SDL would draw where nobody sees it */
    SDL_SetHint(SDL_HINT_THREAD_STACK_SIZE, "8388608");
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return complain(EXIT_FAILED,
                        "there is no display to open a window on (%s); `wick run` writes a film without one",
                        SDL_GetError());
    }
    own.window = SDL_CreateWindow("Wick", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, FIRST_WIDTH, FIRST_HEIGHT,
                                  SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    own.renderer = own.window != nullptr ? SDL_CreateRenderer(own.window, -1, 0) : nullptr;
    if (own.renderer == nullptr) {
        return complain(EXIT_FAILED, "cannot open a window: %s", SDL_GetError());
    }
    SDL_SetWindowMinimumSize(own.window, 1024, 576);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigDragClickToInputText = true;
    ImGui_ImplSDL2_InitForSDLRenderer(own.window);
    ImGui_ImplSDLRenderer_Init(own.renderer);
    set_style();
    load_fonts(own);
    return EXIT_DONE;
}

void close_window(Editor &own)
{
    if (own.renderer != nullptr) {
        ImGui_ImplSDLRenderer_Shutdown();
        ImGui_ImplSDL2_Shutdown();
        ImGui::DestroyContext();
        SDL_DestroyRenderer(own.renderer);
    }
    SDL_Quit();
}

bool begin_events(const std::function<void(const SDL_Event &)> &handle)
{
    if (devices.settling > 0) {
        devices.settling--;
        return true;
    }
    bool any = false;
    bool pointed = false;
    bool typed = false;
    SDL_Scancode released = SDL_SCANCODE_UNKNOWN;
    SDL_Event event = devices.waiting.value_or(SDL_Event{});
    while (devices.waiting.has_value() || SDL_PollEvent(&event) != 0) {
        const bool clicks = event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP;
        devices.waiting.reset();
        if ((clicks && pointed) || (event.type == SDL_KEYDOWN && (typed || event.key.keysym.scancode == released))) {
            devices.waiting = event;
            break;
        }
        any = true;
        pointed = pointed || event.type == SDL_MOUSEMOTION;
        typed = typed || event.type == SDL_TEXTINPUT;
        released = event.type == SDL_KEYUP ? event.key.keysym.scancode : released;
        note(event);
        ImGui_ImplSDL2_ProcessEvent(&event);
        handle(event);
        if (clicks || event.type == SDL_KEYDOWN) {
            break;
        }
    }
    return any;
}

void begin_frame(Editor &own)
{
    ImGui_ImplSDLRenderer_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGuiIO &io = ImGui::GetIO();
    io.MousePos = devices.pointer;
    std::copy(devices.buttons.begin(), devices.buttons.end(), io.MouseDown);
    io.KeyCtrl = (devices.modifiers & KMOD_CTRL) != 0;
    io.KeyShift = (devices.modifiers & KMOD_SHIFT) != 0;
    io.KeyAlt = (devices.modifiers & KMOD_ALT) != 0;
    SDL_RenderSetScale(own.renderer, io.DisplayFramebufferScale.x, io.DisplayFramebufferScale.y);
    ImGui::NewFrame();
}

void end_frame(Editor &own)
{
    ImGui::Render();
    ImGui_ImplSDLRenderer_RenderDrawData(ImGui::GetDrawData());
    SDL_RenderPresent(own.renderer);
}

void fill_texture(const Editor &own, Texture &texture, const image &pixels)
{
    if (texture.width != pixels.width || texture.height != pixels.height) {
        if (texture.handle != nullptr) {
            SDL_DestroyTexture(texture.handle);
        }
        texture = {SDL_CreateTexture(own.renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING, pixels.width,
                                     pixels.height),
                   pixels.width, pixels.height};
        SDL_SetTextureBlendMode(texture.handle, SDL_BLENDMODE_BLEND);
    }
    SDL_UpdateTexture(texture.handle, nullptr, pixels.pixels, 4 * pixels.width);
}
