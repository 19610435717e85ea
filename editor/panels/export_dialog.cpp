/* Writes a flipbook, a film or volumes, while the editing goes on. */
#include "panels/widgets.hpp"

#include <algorithm>
#include <cstring>

namespace
{

constexpr float WIDTH = 440, LABEL_WIDTH = 84, PLAYER_SIDE = 300;

void label(const char *text)
{
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(text);
    ImGui::SameLine(LABEL_WIDTH);
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void draw_file(Editor &own)
{
    char *file = own.output.files[own.output.kind];
    label("File");
    ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - 2);
    ImGui::InputText("##file", file, PATH_MAX);
    ImGui::SameLine(0, 2);
    if (ImGui::Button("…", {ImGui::GetFrameHeight(), 0})) {
        browse(own, "Export to", file, "", false,
               [file](const std::string &path) { snprintf(file, PATH_MAX, "%s", path.c_str()); });
        own.browser->name = name_in(file);
    }
}

void draw_formats(export_settings &output, const std::vector<std::string> &endings)
{
    char *file = output.files[output.kind];
    const auto present = std::find_if(endings.begin(), endings.end(),
                                      [&](const std::string &ending) { return ends_in(file, ending.c_str()); });
    label("Format");
    for (const std::string &ending : endings) {
        if (toggle(last_part(ending.c_str()), present != endings.end() && ending == *present)) {
            const std::string stem(file, std::strlen(file) - (present != endings.end() ? present->size() : 0));
            snprintf(file, PATH_MAX, "%s%s", stem.c_str(), ending.c_str());
        }
        ImGui::SameLine(0, 2);
    }
    ImGui::NewLine();
}

void draw_flipbook_options(export_settings &output)
{
    label("Engine");
    ImGui::Combo("##engine", &output.engine, "Any\0Unity\0Unreal\0Godot 4\0Godot 3\0");
    label("Cells");
    ImGui::SetNextItemWidth(150);
    ImGui::DragInt2("##grid", output.grid, 0.05F, 1, 64, "%d", ImGuiSliderFlags_AlwaysClamp);
    show_tip("Columns and rows");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::DragInt("##cell", &output.cell, 1, 8, 2048, "of %d pixels", ImGuiSliderFlags_AlwaysClamp);
    label("Maps");
    for (unsigned index = 0; map_names[index] != nullptr; index++) {
        output.maps ^= toggle(map_names[index], (output.maps >> index & 1) != 0) ? 1U << index : 0;
        ImGui::SameLine(0, 2);
    }
    ImGui::NewLine();
    label("");
    ImGui::Checkbox("Loop", &output.loop);
    ImGui::SameLine(0, 16);
    ImGui::Checkbox("Use the scene's camera", &output.scene_camera);
    show_tip("Otherwise each cell is fitted to the effect");
}

void draw_options(Editor &own)
{
    export_settings &output = own.output;
    for (int kind = 0; kind < EXPORT_KINDS; kind++) {
        output.kind =
            toggle(std::array{"Flipbook", "Film", "Volumes"}.at(static_cast<size_t>(kind)), output.kind == kind)
                ? static_cast<export_kind>(kind)
                : output.kind;
        ImGui::SameLine(0, 2);
    }
    ImGui::NewLine();
    ImGui::Separator();
    draw_file(own);
    if (output.kind == FLIPBOOK) {
        draw_formats(output, {".png", ".exr"});
        draw_flipbook_options(output);
    } else if (output.kind == FILM) {
        draw_formats(output, {".mp4", ".mov", ".webm", ".gif", ".####.png", ".####.exr"});
    } else {
        draw_formats(output, {".vdb", ".nvdb"});
    }
    label("");
    ImGui::Checkbox("Quick and coarse", &output.quick);
}

void start(Editor &own)
{
    const auto begin = [&own] {
        finish_reading(own.scene);
        end_export(own.job);
        own.job = start_export(own.given, own.scene, &own.output);
        own.exported = own.output.files[own.output.kind];
        go_to(own, own.playback.frame);
    };
    if (replaces_files(&own.output)) {
        own.question = {"Replace the files?",
                        std::string(own.output.files[own.output.kind]) +
                            ", or a file that goes with it, exists already.",
                        {{"Replace", begin}, {"Cancel", {}}}};
    } else {
        begin();
    }
}

void draw_player(Editor &own, sheet_player *flipbook)
{
    const std::array<std::pair<const char *, double>, 3> backdrops = {{{"Black", 0}, {"Grey", 0.18}, {"White", 1}}};
    const image cell = play_sheet(flipbook, seconds_now(), backdrops.at(own.backdrop).second);
    fill_texture(own, own.cell, cell);
    const ImVec2 shape = {static_cast<float>(cell.width), static_cast<float>(cell.height)};
    ImGui::Image(own.cell.handle, shape * (PLAYER_SIDE / std::max(shape.x, shape.y)));
    ImGui::SameLine();
    ImGui::BeginGroup();
    ImGui::TextDisabled("Played over");
    for (size_t index = 0; index < backdrops.size(); index++) {
        own.backdrop = ImGui::RadioButton(backdrops.at(index).first, own.backdrop == index) ? index : own.backdrop;
    }
    ImGui::EndGroup();
}

} // namespace

void draw_export(Editor &own)
{
    if (!own.exporting) {
        return;
    }
    ImGui::SetNextWindowPos({ImGui::GetIO().DisplaySize.x - 370, 64}, ImGuiCond_Appearing, {1, 0});
    ImGui::SetNextWindowSize({WIDTH, 0});
    ImGui::Begin("Export", &own.exporting, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoCollapse);
    const export_state state = own.job != nullptr ? state_of_export(own.job) : export_state{};
    const bool running = own.job != nullptr && !state.ended;
    ImGui::BeginDisabled(running);
    draw_options(own);
    ImGui::EndDisabled();
    ImGui::Separator();
    if (running ? ImGui::Button("Cancel", {100, 26}) : main_button("Export", {100, 26})) {
        running ? cancel_export(own.job) : start(own);
    } else if (running) {
        const std::string words = "Frame " + std::to_string(state.done) + " of " + std::to_string(state.frames) +
                                  (state.pass > 1 ? ", pass " + std::to_string(state.pass) : "");
        ImGui::SameLine();
        ImGui::PushStyleColor(ImGuiCol_PlotHistogram, ImGui::GetColorU32(ImGuiCol_ButtonActive));
        ImGui::ProgressBar(static_cast<float>(state.done) / static_cast<float>(std::max(state.frames, 1)),
                           {-FLT_MIN, 26}, words.c_str());
        ImGui::PopStyleColor();
    } else if (state.ended) {
        ImGui::SameLine();
        ImGui::TextWrapped("%s", state.message != nullptr
                                     ? state.message
                                     : ("Wrote " + std::string(name_in(own.exported.c_str()))).c_str());
        if (state.flipbook != nullptr) {
            draw_player(own, state.flipbook);
        }
    }
    ImGui::End();
}
