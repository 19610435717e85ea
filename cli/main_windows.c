/* wick.exe, and with AS_EDITOR wick-editor.exe, which is `wick view` with no console. */
#include "cli.h"

#include <windows.h>

#ifdef AS_EDITOR

static int perform(strings *words)
{
    strings errors = {0};
    collect_errors(&errors);
    const int status = perform_command(words->count, words->list);
    wchar_t message[PATH_MAX];
    if (status != EXIT_DONE && errors.count > 0 &&
        MultiByteToWideChar(CP_UTF8, 0, errors.list[errors.count - 1], -1, message, PATH_MAX) > 0) {
        MessageBoxW(NULL, message, L"Wick", MB_ICONERROR);
    }
    return status;
}

#else

static int perform(strings *words)
{
    const UINT code_page = GetConsoleOutputCP();
    DWORD mode = 0;
    if (GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode)) {
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    SetConsoleOutputCP(CP_UTF8);
    _setmode(fileno(stdout), _O_BINARY);
    const int status = perform_command(words->count, words->list);
    SetConsoleOutputCP(code_page);
    return status;
}

#endif

int main(void)
{
    static char word[3 * 32768];
    strings words = {0};
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    for (int index = 0; index < count; index++) {
        add_string(&words, "%s", narrow_text(wide[index], word, sizeof word) != NULL ? word : "");
#ifdef AS_EDITOR
        if (index == 0) {
            add_string(&words, "view");
        }
#endif
    }
    return words.failed ? out_of_memory() : perform(&words);
}
