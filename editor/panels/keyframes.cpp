/* A click adds a keyframe, a drag moves one, and the right button removes one. */
#include "panels/widgets.hpp"

#include <algorithm>

namespace
{

constexpr float CURVE_HEIGHT = 76, RAMP_HEIGHT = 36, MARGIN = 8, REACH = 9;
constexpr int SEGMENTS = 64;

struct Chart {
    ImVec2 corner, size;
    std::array<double, 2> times, values;
    bool is_ramp;
};

ImVec2 place_in(const Chart &chart, double at, double value)
{
    const double across = (at - chart.times[0]) / (chart.times[1] - chart.times[0]);
    const double down = chart.is_ramp ? 1 : (chart.values[1] - value) / (chart.values[1] - chart.values[0]);
    return chart.corner + ImVec2(static_cast<float>(across) * chart.size.x, static_cast<float>(down) * chart.size.y);
}

/* To a hundredth of the range, or finer. */
double along(const std::array<double, 2> &range, float share)
{
    const double grain = std::pow(10, std::floor(std::log10((range[1] - range[0]) / 100)));
    return std::round((range[0] + static_cast<double>(share) * (range[1] - range[0])) / grain) * grain;
}

Chart chart_for(const Editor &own, const Field &field, ImVec2 corner, ImVec2 size)
{
    const wick_key &key = field.key;
    const double end = key.keying == WICK_OVER_TIME
                           ? time_of(own, key, std::max(wick_scene_describe(own.scene->scene)->frames, 1))
                           : 1;
    const std::array<double, 2> usual =
        key.keying == WICK_OVER_TEMPERATURE ? std::array<double, 2>{600, 2400} : std::array<double, 2>{0, end};
    Chart chart = {corner,
                   size,
                   {std::min(usual[0], field.keyframes.front().at), std::max(usual[1], field.keyframes.back().at)},
                   {0, 0},
                   key.kind == WICK_COLOR};
    for (const wick_keyframe &keyframe : field.keyframes) {
        for (int index = 0; index < key.count; index++) {
            chart.values = {std::min(chart.values[0], 1.3 * keyframe.numbers[index]),
                            std::max(chart.values[1], 1.3 * keyframe.numbers[index])};
        }
    }
    chart.values[1] = chart.values[1] > chart.values[0] ? chart.values[1] : 1;
    return chart;
}

void draw_curves(const Chart &chart, const wick_key &key)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(chart.corner - ImVec2(MARGIN, MARGIN), chart.corner + chart.size + ImVec2(MARGIN, MARGIN),
                        IM_COL32(16, 17, 20, 255), 3);
    list->AddLine(place_in(chart, chart.times[0], 0), place_in(chart, chart.times[1], 0),
                  ImGui::GetColorU32(ImGuiCol_Separator));
    for (int index = 0; index < key.count; index++) {
        for (int step = 0; step <= SEGMENTS; step++) {
            std::array<double, 4> numbers{};
            const double at = chart.times[0] + (chart.times[1] - chart.times[0]) * step / SEGMENTS;
            interpolate(&key, at, numbers.data());
            list->PathLineTo(place_in(chart, at, numbers.at(static_cast<size_t>(index))));
        }
        list->PathStroke(key.count > 1 ? AXIS_COLORS.at(static_cast<size_t>(index)) : ACCENT, 0, 1.5F);
    }
}

void draw_chart(const Chart &chart, const wick_key &key, int chosen)
{
    if (chart.is_ramp) {
        draw_gradient(chart.corner - ImVec2(0, MARGIN), chart.corner + chart.size - ImVec2(0, 5), [&](double share) {
            std::array<double, 4> color{};
            interpolate(&key, chart.times[0] + share * (chart.times[1] - chart.times[0]), color.data());
            return displayed(color.data(), has_alpha(&key) ? color[3] : 1);
        });
    } else {
        draw_curves(chart, key);
    }
    for (int index = 0; index < key.keyframe_count; index++) {
        for (int component = 0; component < (chart.is_ramp ? 1 : key.count); component++) {
            const ImVec2 middle = place_in(chart, key.keyframes[index].at, key.keyframes[index].numbers[component]);
            draw_diamond(middle, chart.is_ramp ? 8 : 5, index == chosen ? IM_COL32_WHITE : DIM);
            if (chart.is_ramp) {
                draw_diamond(middle, 5.5F, displayed(key.keyframes[index].numbers));
            }
        }
    }
}

/* The keyframe and the component under the pointer; the first is -1 if there is none. */
std::pair<int, int> pointed_at(const Chart &chart, const wick_key &key)
{
    std::pair<int, int> found = {-1, 0};
    float nearest = REACH;
    const ImVec2 pointer = ImGui::GetMousePos();
    for (int index = 0; index < key.keyframe_count; index++) {
        for (int component = 0; component < key.count; component++) {
            const ImVec2 middle = place_in(chart, key.keyframes[index].at, key.keyframes[index].numbers[component]);
            const float gap = chart.is_ramp ? std::abs(middle.x - pointer.x) : distance(middle, pointer);
            found = gap < nearest ? std::pair(index, component) : found;
            nearest = std::min(nearest, gap);
        }
    }
    return found;
}

/* Between its neighbours, so that the order holds. */
std::array<double, 2> room_for(const Chart &chart, const std::vector<wick_keyframe> &keyframes, size_t index)
{
    const double gap = (chart.times[1] - chart.times[0]) / 1000;
    return {
        std::min(index > 0 ? keyframes[index - 1].at + gap : chart.times[0], keyframes[index].at),
        std::max(index + 1 < keyframes.size() ? keyframes[index + 1].at - gap : chart.times[1], keyframes[index].at)};
}

bool follow_pointer(const Chart &chart, Field &field, int &chosen)
{
    static int component = 0;
    const wick_key key = key_of(field);
    std::vector<wick_keyframe> &keyframes = field.keyframes;
    const ImVec2 pointer = ImGui::GetMousePos() - chart.corner;
    const double at = along(chart.times, std::clamp(pointer.x / chart.size.x, 0.0F, 1.0F));
    const double value = std::clamp(along(chart.values, 1 - pointer.y / chart.size.y), key.low, key.high);
    const auto [index, nearest] = pointed_at(chart, key);
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && index >= 0 && keyframes.size() > 1) {
        keyframes.erase(keyframes.begin() + index);
        return true;
    }
    if (ImGui::IsItemClicked() && index >= 0) {
        chosen = index;
        component = nearest;
    } else if (ImGui::IsItemClicked()) {
        wick_keyframe added = {at, {}};
        interpolate(&key, at, added.numbers);
        added.numbers[0] = key.count == 1 ? value : added.numbers[0];
        const auto later =
            std::find_if(keyframes.begin(), keyframes.end(), [&](const wick_keyframe &each) { return each.at > at; });
        chosen = static_cast<int>(later - keyframes.begin());
        component = 0;
        keyframes.insert(later, added);
        return true;
    } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(0, 2) && distance(ImGui::GetIO().MouseDelta, {}) > 0) {
        wick_keyframe &held = keyframes.at(static_cast<size_t>(chosen));
        const std::array<double, 2> room = room_for(chart, keyframes, static_cast<size_t>(chosen));
        held.at = std::clamp(at, room[0], room[1]);
        held.numbers[component] = chart.is_ramp ? held.numbers[component] : value;
        return true;
    }
    return false;
}

} // namespace

void draw_gradient(ImVec2 low, ImVec2 high, const std::function<ImU32(double)> &color_at)
{
    ImDrawList *list = ImGui::GetWindowDrawList();
    const auto across = [&](int step) {
        return std::round(low.x + (high.x - low.x) * static_cast<float>(step) / SEGMENTS);
    };
    list->AddRectFilled(low, high, IM_COL32(16, 17, 20, 255));
    list->AddRectFilled({low.x, (low.y + high.y) / 2}, high, IM_COL32(70, 73, 80, 255));
    for (int step = 0; step < SEGMENTS; step++) {
        const ImU32 left = color_at(static_cast<double>(step) / SEGMENTS);
        const ImU32 right = color_at(static_cast<double>(step + 1) / SEGMENTS);
        list->AddRectFilledMultiColor({across(step), low.y}, {across(step + 1), high.y}, left, right, right, left);
    }
}

bool edit_keyframes(const Editor &own, Field &field)
{
    static Chart held; /* keeps its ranges through a drag */
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size = {ImGui::GetContentRegionAvail().x, field.key.kind == WICK_COLOR ? RAMP_HEIGHT : CURVE_HEIGHT};
    ImGui::InvisibleButton("keyframes", size);
    Chart chart = chart_for(own, field, corner + ImVec2(MARGIN, MARGIN), size - ImVec2(2 * MARGIN, 2 * MARGIN));
    held = ImGui::IsItemActivated() ? chart : held;
    chart = ImGui::IsItemActive() ? held : chart;
    const ImGuiID slot = ImGui::GetID("chosen");
    int chosen = std::min(ImGui::GetStateStorage()->GetInt(slot), static_cast<int>(field.keyframes.size()) - 1);
    bool changed = follow_pointer(chart, field, chosen);
    chosen = std::min(chosen, static_cast<int>(field.keyframes.size()) - 1);
    ImGui::GetStateStorage()->SetInt(slot, chosen);
    draw_chart(chart, key_of(field), chosen);

    wick_keyframe &keyframe = field.keyframes.at(static_cast<size_t>(chosen));
    const std::array<double, 2> room = room_for(chart, field.keyframes, static_cast<size_t>(chosen));
    const wick_keying keying = field.key.keying;
    ImGui::SetNextItemWidth(size.x / 3);
    changed = drag_number("##at", keyframe.at, (chart.times[1] - chart.times[0]) / 300, room[0], room[1] + 1e-12,
                          keying == WICK_OVER_TIME   ? "at %.3f s"
                          : keying == WICK_OVER_LIFE ? "at %.2f of life"
                                                     : "at %.0f K") ||
              changed;
    ImGui::SameLine();
    ImGui::PushID("keyframe");
    changed = edit_numbers(own, field.key, keyframe.numbers, ImGui::GetContentRegionAvail().x) || changed;
    ImGui::PopID();
    return changed;
}
