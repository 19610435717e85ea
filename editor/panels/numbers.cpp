#include "panels/widgets.hpp"

#include <algorithm>
#include <cstring>
#include <imgui_internal.h>

namespace
{

/* For each pixel of a drag: a hundred of them about double the number that it began with. */
double speed_for(const Editor &own, const wick_key &key, const double *numbers)
{
    const std::string unit = key.unit != nullptr ? key.unit : "";
    double largest = 0;
    for (int index = 0; index < key.count; index++) {
        largest = std::max(largest, std::abs(numbers[index]));
    }
    if (unit == "degrees") {
        return 0.5;
    }
    if (unit == "m" && key.low < 0 && own.view.from.height > 0) {
        return own.view.from.height / 500;
    }
    const double speed = largest > 0 ? largest / 100 : key.high <= 1 ? 0.003 : 0.02;
    return key.kind == WICK_WHOLE_NUMBERS ? std::max(speed, 0.05) : speed;
}

bool edit_color(const wick_key &key, double *numbers, float width)
{
    std::array<float, 4> color = {0, 0, 0, has_alpha(&key) ? static_cast<float>(numbers[3]) : 1};
    std::transform(numbers, numbers + 3, color.begin(),
                   [](double linear) { return static_cast<float>(to_srgb(linear)); });
    const ImGuiColorEditFlags flags =
        (has_alpha(&key) ? ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_AlphaPreviewHalf
                         : ImGuiColorEditFlags_NoAlpha) |
        (key.high > 1 ? ImGuiColorEditFlags_HDR : 0);
    if (key.present
            ? ImGui::ColorButton("colour", {color[0], color[1], color[2], color[3]},
                                 flags | ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop, {width, 0})
            : ImGui::Button("auto", {width, 0})) {
        ImGui::OpenPopup("picker");
    }
    bool changed = false;
    if (ImGui::BeginPopup("picker")) {
        ImGui::SetNextItemWidth(220);
        if (ImGui::ColorPicker4("##picker", color.data(),
                                flags | ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                    ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex)) {
            std::transform(color.begin(), color.begin() + 3, numbers, [&](float encoded) {
                return std::clamp(from_srgb(static_cast<double>(encoded)), key.low, key.high);
            });
            numbers[3] = static_cast<double>(color[3]);
            changed = true;
        }
        ImGui::EndPopup();
    }
    return changed;
}

} // namespace

/* What is typed counts once it is whole, unless Escape ends it. */
bool drag_number(const char *id, double &number, double speed, double low, double high, const char *format)
{
    static double first_speed = 0;
    static std::map<ImGuiID, double>
        before; /* of the boxes that are typed in; Tab opens the next before it closes the last */
    const ImGuiID item = ImGui::GetID(id);
    const double shown = number;
    format = format != nullptr ? format : std::abs(number) >= 1000 ? "%.0f" : "%.4g";
    const bool changed = ImGui::DragScalar(id, ImGuiDataType_Double, &number,
                                           static_cast<float>(ImGui::GetActiveID() == item ? first_speed : speed), &low,
                                           &high, format, ImGuiSliderFlags_AlwaysClamp);
    first_speed = ImGui::IsItemActivated() ? speed : first_speed;
    if (ImGui::TempInputIsActive(item)) {
        before.emplace(item, shown);
        return false;
    }
    const auto typed = before.extract(item);
    if (typed.empty()) {
        return changed;
    }
    const ImGuiInputTextState &text = ImGui::GetCurrentContext()->InputTextState;
    const bool replaces_auto =
        std::strcmp(format, "auto") == 0 && text.ID == item && std::strpbrk(text.TextA.Data, "0123456789") != nullptr;
    const bool cancelled = ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
    number = cancelled ? typed.mapped() : number;
    return !cancelled && (number != typed.mapped() || replaces_auto);
}

bool edit_numbers(const Editor &own, const wick_key &key, double *numbers, float width)
{
    if (key.kind == WICK_COLOR) {
        return edit_color(key, numbers, width);
    }
    const float gap = 2;
    const double speed = speed_for(own, key, numbers);
    bool changed = false;
    for (int index = 0; index < key.count; index++) {
        ImGui::PushID(index);
        if (index > 0) {
            ImGui::SameLine(0, gap);
        }
        const bool is_automatic = !key.present || key.words[0] != nullptr;
        const bool dragged = ImGui::GetActiveID() == ImGui::GetID("##number") && ImGui::IsMouseDragging(0, 3);
        ImGui::SetNextItemWidth((width + gap) / static_cast<float>(key.count) - gap);
        changed = drag_number("##number", numbers[index], speed, key.low, key.high,
                              is_automatic && !dragged                          ? "auto"
                              : key.kind == WICK_WHOLE_NUMBERS                  ? "%.0f"
                              : key.count > 2 && std::abs(numbers[index]) < 100 ? "%.3g"
                                                                                : nullptr) ||
                  changed;
        if (key.count == 3) {
            ImGui::GetWindowDrawList()->AddRectFilled(
                ImGui::GetItemRectMin() + ImVec2(0, 3), {ImGui::GetItemRectMin().x + 2, ImGui::GetItemRectMax().y - 3},
                AXIS_COLORS.at(static_cast<size_t>(index)) & ~IM_COL32(0, 0, 0, 96));
        }
        numbers[index] = key.kind == WICK_WHOLE_NUMBERS ? std::round(numbers[index]) : numbers[index];
        ImGui::PopID();
    }
    return changed;
}

ImU32 displayed(const double *linear, double alpha)
{
    return ImGui::ColorConvertFloat4ToU32({static_cast<float>(to_srgb(linear[0])),
                                           static_cast<float>(to_srgb(linear[1])),
                                           static_cast<float>(to_srgb(linear[2])), static_cast<float>(alpha)});
}

void show_tip(const char *text)
{
    if (text != nullptr && ImGui::IsItemHovered() && !ImGui::IsAnyMouseDown()) {
        ImGui::SetTooltip("%s", text);
    }
}

bool toggle(const char *label, bool on, const char *tip)
{
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(on ? ImGuiCol_ButtonActive : ImGuiCol_Button));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          ImGui::GetColorU32(on ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered));
    const bool pressed = ImGui::Button(label);
    ImGui::PopStyleColor(2);
    show_tip(tip);
    return pressed;
}

bool main_button(const char *label, ImVec2 size)
{
    ImGui::PushStyleColor(ImGuiCol_Button, ACCENT);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(255, 175, 100, 255));
    ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(25, 15, 5, 255));
    const bool pressed = ImGui::Button(label, size);
    ImGui::PopStyleColor(3);
    return pressed;
}

void put_text(ImVec2 at, float width, ImU32 color, const std::string &text)
{
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    const char *end = text.c_str() + text.size();
    const ImVec2 size = ImGui::CalcTextSize(text.c_str(), end);
    if (size.x <= width) {
        ImGui::GetWindowDrawList()->AddText(at, color, text.c_str(), end);
    } else {
        ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), at, at + ImVec2(width, size.y), at.x + width,
                                  at.x + width, text.c_str(), end, &size);
    }
    ImGui::PopStyleColor();
}

void draw_diamond(ImVec2 middle, float radius, ImU32 color)
{
    ImGui::GetWindowDrawList()->AddQuadFilled(middle - ImVec2(0, radius), middle + ImVec2(radius, 0),
                                              middle + ImVec2(0, radius), middle - ImVec2(radius, 0), color);
}
