/* The frames, those that are kept in memory, and a lane of keyframes for each key that has some. */
#include "panels/widgets.hpp"

#include <algorithm>

namespace
{

constexpr float LABELS_WIDTH = 200, RULER_HEIGHT = 26, LANE_HEIGHT = 18, REACH = 7, END_MARGIN = 22;

struct Track {
    float left, width;
    int frames;
};

float x_of(const Track &track, int frame)
{
    return track.left + track.width * static_cast<float>(frame) / static_cast<float>(track.frames);
}

int pointed_frame(const Track &track)
{
    return static_cast<int>(std::lround(std::clamp((ImGui::GetMousePos().x - track.left) / track.width, 0.0F, 1.0F) *
                                        static_cast<float>(track.frames)));
}

/* The nearest, by bisection. */
int frame_at(const Editor &own, const Track &track, const wick_key &key, double time)
{
    int low = 0;
    for (int high = track.frames; low < high;) {
        const int middle = (low + high) / 2;
        if (time_of(own, key, middle) + time_of(own, key, middle + 1) < 2 * time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void draw_ruler(Editor &own, const Track &track, float top)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    ImGui::SetCursorScreenPos({track.left - REACH, top});
    ImGui::InvisibleButton("ruler", {track.width + REACH + END_MARGIN / 2, RULER_HEIGHT});
    if (ImGui::IsItemActive()) {
        go_to(own, pointed_frame(track));
    }
    const float base = top + RULER_HEIGHT;
    list->AddRectFilled({track.left, base - 4}, {x_of(track, track.frames), base},
                        ImGui::GetColorU32(ImGuiCol_FrameBg));
    list->AddRectFilled({track.left, base - 4}, {x_of(track, std::min(own.playback.kept_until, track.frames)), base},
                        IM_COL32(80, 140, 110, 255));
    int step = 1;
    for (int count = 0; x_of(track, step) - track.left < 44; count++) {
        step = count % 3 == 1 ? step * 5 / 2 : step * 2;
    }
    for (int frame = 0; frame <= track.frames; frame += step) {
        list->AddLine({x_of(track, frame), top + 4}, {x_of(track, frame), base - 4},
                      ImGui::GetColorU32(ImGuiCol_Button));
        put_text({x_of(track, frame) + 4, top + 2}, 60, DIM, std::to_string(frame));
    }
}

void draw_lane(Editor &own, const Track &track, Field &field)
{
    static int held = -1;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const wick_key key = key_of(field);
    std::vector<wick_keyframe> &keyframes = field.keyframes;
    ImGui::InvisibleButton(key.path, {ImGui::GetContentRegionAvail().x, LANE_HEIGHT});
    const float middle = corner.y + LANE_HEIGHT / 2;
    const std::string label =
        field.owner.empty() ? key.path : key.path + (last_part(field.owner.c_str()) - field.owner.c_str());
    put_text(corner + ImVec2(0, 1), track.left - corner.x - 2 * REACH,
             field.owner == own.selection ? ImGui::GetColorU32(ImGuiCol_Text) : DIM, label);
    ImGui::GetWindowDrawList()->AddLine({track.left, middle}, {x_of(track, track.frames), middle},
                                        ImGui::GetColorU32(ImGuiCol_Separator));
    int pointed = -1;
    for (int index = 0; index < key.keyframe_count; index++) {
        const float x = x_of(track, frame_at(own, track, key, key.keyframes[index].at));
        pointed = ImGui::IsItemHovered() && std::abs(ImGui::GetMousePos().x - x) < REACH ? index : pointed;
        draw_diamond({x, middle}, 6, pointed == index ? IM_COL32_WHITE : field.owner == own.selection ? ACCENT : DIM);
    }
    held = ImGui::IsItemActivated() ? pointed : held;
    const double time = std::round(time_of(own, key, pointed_frame(track)) * 1e4) / 1e4;
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && pointed >= 0) {
        keyframes.erase(keyframes.begin() + pointed);
    } else if (ImGui::IsItemActive() && held >= 0 && held < key.keyframe_count && ImGui::IsMouseDragging(0, 3) &&
               keyframe_at(&key, time) < 0) {
        keyframes[static_cast<size_t>(held)].at = time;
    } else {
        own.outline.frozen = ImGui::IsItemActive() ? 2 : own.outline.frozen;
        if (ImGui::IsItemDeactivated() && ImGui::GetIO().MouseDragMaxDistanceSqr[0] < 9) {
            own.selection = field.owner;
            if (pointed >= 0) {
                go_to(own, frame_at(own, track, key, key.keyframes[pointed].at));
            }
        }
        return;
    }
    own.outline.frozen = 2;
    edit(own, [&](strings *steps) {
        set_keyframes(steps, &key, WICK_OVER_TIME, keyframes.data(), static_cast<int>(keyframes.size()));
    });
}

} // namespace

void draw_timeline(Editor &own)
{
    const wick_scene_facts *scene = wick_scene_describe(own.scene->scene);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const Track track = {ImGui::GetWindowPos().x + LABELS_WIDTH + 10,
                         ImGui::GetWindowWidth() - LABELS_WIDTH - 10 - END_MARGIN, std::max(scene->frames, 1)};
    if (ImGui::Button(own.playback.playing ? "❚❚###play" : "▶###play", {36, 0})) {
        go_to(own, own.playback.frame, !own.playback.playing);
    }
    show_tip("Play or pause (Space)");
    ImGui::SameLine();
    ImGui::Text("%d", own.playback.frame);
    ImGui::SameLine();
    ImGui::TextDisabled("of %d · %.2f s", track.frames, own.playback.frame / scene->fps);
    draw_ruler(own, track, corner.y - 2);

    ImGui::SetCursorScreenPos(corner + ImVec2(0, RULER_HEIGHT + 2));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 1});
    ImGui::BeginChild("lanes");
    for (Field &field : own.outline.animated) {
        draw_lane(own, track, field);
    }
    if (own.outline.animated.empty()) {
        put_text({track.left + 24, corner.y + RULER_HEIGHT + 26}, track.width, DIM,
                 "Press ◇ beside a key to give it keyframes.");
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
    const float x = x_of(track, std::min(own.playback.frame, track.frames));
    ImGui::GetWindowDrawList()->AddRectFilled({x - 1, corner.y - 2},
                                              {x + 1, ImGui::GetWindowPos().y + ImGui::GetWindowHeight() - 6}, ACCENT);
}
