/* The presets, as pictures. */
#include "panels/widgets.hpp"

extern "C" {
#include "resources.h"
}

#include <algorithm>
#include <cstring>
#include <stb_image.h>

namespace
{

constexpr float NARROWEST_CARD = 200, GAP = 12, CAPTION_HEIGHT = 24;
constexpr int THUMBNAIL_WIDTH = 320, THUMBNAIL_HEIGHT = 180;
/* A newcomer's first row; the others follow by name. */
const std::vector<std::string> featured = {"campfire", "torch",        "fireball", "hero-explosion", "oil-pool",
                                           "candle",   "smoke-column", "sparks",   "fireworks",      "flamethrower"};

SDL_Texture *thumbnail_of(Editor &own, const char *name)
{
    const auto [entry, is_new] = own.thumbnails.try_emplace(name);
    const resource *file = resources;
    while (is_new && file->name != nullptr && std::strcmp(file->name, name) != 0) {
        file++;
    }
    image full = {};
    if (is_new && file->name != nullptr) {
        full.pixels = stbi_load_from_memory(reinterpret_cast<const stbi_uc *>(file->bytes), file->length, &full.width,
                                            &full.height, nullptr, 4);
    }
    if (full.pixels != nullptr) {
        SDL_Surface *large = SDL_CreateRGBSurfaceWithFormatFrom(full.pixels, full.width, full.height, 32,
                                                                4 * full.width, SDL_PIXELFORMAT_RGBA32);
        SDL_Surface *small =
            SDL_CreateRGBSurfaceWithFormat(0, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT, 32, SDL_PIXELFORMAT_RGBA32);
        if (large != nullptr && small != nullptr && SDL_SoftStretchLinear(large, nullptr, small, nullptr) == 0) {
            fill_texture(own, entry->second, {small->w, small->h, static_cast<uint8_t *>(small->pixels)});
        }
        SDL_FreeSurface(large);
        SDL_FreeSurface(small);
        stbi_image_free(full.pixels);
    }
    return entry->second.handle;
}

void draw_card(Editor &own, const wick_preset &preset, float width)
{
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size = {width, std::round(width * THUMBNAIL_HEIGHT / THUMBNAIL_WIDTH)};
    if (ImGui::InvisibleButton(preset.name, size + ImVec2(0, CAPTION_HEIGHT))) {
        leave_document(own, [&own, &preset] { start_preset(own, preset); });
    }
    if (!ImGui::IsItemVisible()) {
        return;
    }
    ImDrawList *list = ImGui::GetWindowDrawList();
    if (SDL_Texture *picture = thumbnail_of(own, preset.name)) {
        list->AddImage(picture, corner, corner + size);
    }
    list->AddRect(corner, corner + size, ImGui::IsItemHovered() ? ACCENT : ImGui::GetColorU32(ImGuiCol_Separator));
    put_text(corner + ImVec2(1, size.y + 4), width, ImGui::IsItemHovered() ? ACCENT : ImGui::GetColorU32(ImGuiCol_Text),
             preset.name);
    show_tip(std::string(preset.text + 2, std::strcspn(preset.text + 2, "\n")).c_str());
}

void draw_buttons(Editor &own)
{
    const ImVec2 size = {130, 32};
    if (main_button("New scene", size)) {
        leave_document(own, [&own] { start_new_scene(own); });
    }
    ImGui::SameLine();
    if (ImGui::Button("Open…", size)) {
        browse_to_open(own);
    }
    if (own.scene != nullptr) {
        ImGui::SameLine();
        own.on_start_page = !ImGui::Button("Back to the scene", {150, size.y});
    }
    for (const Leftover &found : own.leftovers) {
        ImGui::PushID(found.file.c_str());
        if (ImGui::Button("Recover…")) {
            offer_recovery(own, found);
        }
        ImGui::SameLine();
        ImGui::Text("Unsaved changes to %s", found.path.c_str());
        ImGui::PopID();
    }
}

} // namespace

void draw_start_page(Editor &own)
{
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {30, 18});
    ImGui::BeginChild("page", {}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {GAP, GAP});
    ImGui::PushFont(own.heading);
    ImGui::TextUnformatted("Wick");
    ImGui::PopFont();
    draw_buttons(own);
    ImGui::TextDisabled("Or start from a preset");
    std::vector<const wick_preset *> presets;
    while (const wick_preset *preset = wick_preset_at(static_cast<int>(presets.size()))) {
        presets.push_back(preset);
    }
    const auto rank = [](const wick_preset *preset) {
        return std::find(featured.begin(), featured.end(), preset->name);
    };
    std::stable_sort(presets.begin(), presets.end(),
                     [&](const wick_preset *a, const wick_preset *b) { return rank(a) < rank(b); });
    const float room = ImGui::GetContentRegionAvail().x + GAP;
    const float columns = std::max(std::floor(room / (NARROWEST_CARD + GAP)), 1.0F);
    for (size_t index = 0; index < presets.size(); index++) {
        if (index % static_cast<size_t>(columns) > 0) {
            ImGui::SameLine();
        }
        draw_card(own, *presets[index], std::floor(room / columns - GAP));
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}
