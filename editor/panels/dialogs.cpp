/* Questions, and the choice of a file. */
#include "panels/widgets.hpp"

#include <algorithm>
#include <filesystem>
#include <imgui_stdlib.h>

namespace fs = std::filesystem;

namespace
{

bool pressed(ImGuiKey key)
{
    return !ImGui::IsWindowAppearing() && ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false);
}

bool begin_dialog(const std::string &title, float width)
{
    if (!ImGui::IsPopupOpen(title.c_str())) {
        ImGui::OpenPopup(title.c_str());
    }
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({width, 0});
    return ImGui::BeginPopupModal(title.c_str(), nullptr, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

void draw_question(Editor &own)
{
    const Question question = *own.question;
    if (!begin_dialog(question.title, 460)) {
        return;
    }
    ImGui::Spacing();
    ImGui::TextWrapped("%s", question.text.c_str());
    ImGui::Dummy({0, 8});
    const Choice *taken = pressed(ImGuiKey_Enter)    ? &question.choices.front()
                          : pressed(ImGuiKey_Escape) ? &question.choices.back()
                                                     : nullptr;
    for (const Choice &choice : question.choices) {
        const ImVec2 size = {140, 28};
        taken = (&choice == &question.choices.front() ? main_button(choice.label.c_str(), size)
                                                      : ImGui::Button(choice.label.c_str(), size))
                    ? &choice
                    : taken;
        ImGui::SameLine();
    }
    if (taken != nullptr) {
        ImGui::CloseCurrentPopup();
        own.question.reset();
    }
    ImGui::EndPopup();
    if (taken != nullptr && taken->take) {
        taken->take();
    }
}

bool fits(const Browser &browser, const fs::path &file)
{
    std::string extension = file.extension().u8string();
    std::transform(extension.begin(), extension.end(), extension.begin(),
                   [](char letter) { return static_cast<char>(SDL_tolower(letter)); });
    return browser.extensions.empty() || browser.extensions.find(" " + extension + " ") != std::string::npos;
}

void list_folder(Browser &browser)
{
    std::error_code failure;
    browser.listed = browser.folder;
    browser.entries = {"../"};
    for (fs::directory_iterator entry(fs::u8path(browser.folder), failure); entry != fs::directory_iterator();
         entry.increment(failure)) {
        const std::string name = entry->path().filename().u8string();
        const bool is_folder = entry->is_directory(failure);
        if (name.front() != '.' && (is_folder || fits(browser, entry->path()))) {
            browser.entries.push_back(is_folder ? name + "/" : name);
        }
    }
    std::sort(browser.entries.begin() + 1, browser.entries.end(), [](const std::string &a, const std::string &b) {
        return (a.back() == '/') != (b.back() == '/') ? a.back() == '/' : SDL_strcasecmp(a.c_str(), b.c_str()) < 0;
    });
}

/* Whether one was chosen by a double click. */
bool draw_entries(Browser &browser)
{
    bool chosen = false;
    ImGui::BeginChild("entries", {0, 280}, true);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(browser.entries.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; index++) {
            const std::string &name = browser.entries[static_cast<size_t>(index)];
            const ImVec2 corner = ImGui::GetCursorScreenPos();
            ImGui::PushID(index);
            const bool clicked =
                ImGui::Selectable("##entry", name == browser.name, ImGuiSelectableFlags_AllowDoubleClick);
            if (clicked && name.back() != '/') {
                browser.name = name;
                chosen = ImGui::IsMouseDoubleClicked(0);
            } else if (clicked && ImGui::IsMouseDoubleClicked(0)) {
                browser.folder = whole_path(browser.folder + "/" + name);
            }
            put_text(corner, FLT_MAX, name.back() == '/' ? ACCENT : ImGui::GetColorU32(ImGuiCol_Text), name);
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
    return chosen;
}

void take(Editor &own, const Browser &browser, const std::string &path)
{
    if (browser.saving && file_stamp(path.c_str(), PLAIN_STAMP) != 0) {
        own.question = {"Replace the file?",
                        path + " exists already.",
                        {{"Choose another", [&own, browser] { own.browser = browser; }},
                         {"Replace it", [browser, path] { browser.take(path); }},
                         {"Cancel", {}}}};
    } else {
        browser.take(path);
    }
}

void draw_browser(Editor &own)
{
    Browser &browser = *own.browser;
    if (!begin_dialog(browser.title, 600)) {
        return;
    }
    if (browser.listed != browser.folder) {
        list_folder(browser);
    }
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##folder", "Folder", &browser.folder);
    bool chosen = draw_entries(browser);
    if (ImGui::IsWindowAppearing()) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-192);
    chosen = ImGui::InputTextWithHint("##name", "Name", &browser.name,
                                      ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue) ||
             chosen;
    ImGui::SameLine();
    chosen = (main_button(browser.saving ? "Save" : "Choose", {90, 0}) || chosen) && !browser.name.empty();
    ImGui::SameLine();
    const bool cancelled = ImGui::Button("Cancel", {90, 0}) || pressed(ImGuiKey_Escape);
    std::string path = chosen ? whole_path((fs::u8path(browser.folder) / fs::u8path(browser.name)).u8string()) : "";
    if (std::error_code ignored; chosen && fs::is_directory(fs::u8path(path), ignored)) {
        browser.folder = path;
        browser.name.clear();
        chosen = false;
    }
    if (chosen || cancelled) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
    if (chosen || cancelled) {
        const Browser closed = *std::exchange(own.browser, std::nullopt);
        path += closed.saving && !fits(closed, fs::u8path(path))
                    ? closed.extensions.substr(1, closed.extensions.find(' ', 1) - 1)
                    : "";
        if (chosen) {
            take(own, closed, path);
        }
    }
}

} // namespace

void draw_dialogs(Editor &own)
{
    if (own.question.has_value()) {
        draw_question(own);
    } else if (own.browser.has_value()) {
        draw_browser(own);
    }
}

void browse(Editor &own, const char *title, const std::string &near, const char *extensions, bool saving,
            const std::function<void(const std::string &)> &take)
{
    own.browser = {title,
                   fs::u8path(whole_path(near)).parent_path().generic_u8string(),
                   saving ? name_in(near.c_str()) : "",
                   extensions,
                   saving,
                   take,
                   "",
                   {}};
}
