#include "io/module.h"
#include "io/process.h"

#include <errno.h>
#include <windows.h>

#define LONGEST_COMMAND 32767

/* Beside Wick, and then on the PATH. Windows would look in the working folder too, which may be a stranger's. */
static bool find_program(const char *name, wchar_t found[PATH_MAX])
{
    char own[PATH_MAX];
    wchar_t folders[2][LONGEST_COMMAND] = {L"", L""};
    wchar_t wide[PATH_MAX];
    wk_find_own_folder(own);
    MultiByteToWideChar(CP_UTF8, 0, own, -1, folders[0], PATH_MAX);
    GetEnvironmentVariableW(L"PATH", folders[1], LONGEST_COMMAND);
    return MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, PATH_MAX) > 0 &&
           (SearchPathW(folders[0], wide, L".exe", PATH_MAX, found, NULL) > 0 ||
            (*folders[1] != L'\0' && SearchPathW(folders[1], wide, L".exe", PATH_MAX, found, NULL) > 0));
}

/* As the C library splits it again: backslashes are doubled before a quote. */
static bool join(char *const *arguments, wchar_t wide[LONGEST_COMMAND])
{
    char line[LONGEST_COMMAND];
    size_t used = 0;
    for (; *arguments != NULL; arguments++) {
        if (used + 2 * strlen(*arguments) + 4 > sizeof line) {
            return false;
        }
        line[used++] = '"';
        for (const char *letter = *arguments; *letter != '\0'; letter++) {
            const char after = letter[strspn(letter, "\\")];
            if (after == '"' || after == '\0') {
                line[used++] = '\\';
            }
            line[used++] = *letter;
        }
        used = (size_t)(stpcpy(line + used, "\" ") - line);
    }
    return MultiByteToWideChar(CP_UTF8, 0, line, -1, wide, LONGEST_COMMAND) > 0;
}

static HANDLE inheritable(HANDLE handle)
{
    HANDLE copy = NULL;
    DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
    return copy;
}

int wk_start_process(wk_process *process, char *const *arguments, bool is_fed, FILE *output, FILE *log)
{
    wchar_t program[PATH_MAX];
    wchar_t line[LONGEST_COMMAND];
    HANDLE ends[2] = {NULL, NULL};
    *process = (wk_process){0};
    if (!find_program(arguments[0], program)) {
        return ENOENT;
    }
    if (!join(arguments, line) || (is_fed && !CreatePipe(&ends[0], &ends[1], NULL, 1 << 20))) {
        return E2BIG;
    }
    HANDLE nothing = CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                                 OPEN_EXISTING, 0, NULL);
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inheritable(is_fed ? ends[0] : nothing),
                          .hStdOutput = inheritable((HANDLE)_get_osfhandle(fileno(output))),
                          .hStdError = inheritable(log != NULL ? (HANDLE)_get_osfhandle(fileno(log)) : nothing)};
    PROCESS_INFORMATION child = {0};
    const bool started = CreateProcessW(program, line, NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL, &start, &child);
    const int failure = started ? 0 : (fail_as_windows_did(), errno);
    const HANDLE spent[] = {start.hStdInput, start.hStdOutput, start.hStdError,         nothing,
                            ends[0],         child.hThread,    started ? NULL : ends[1]};
    for (size_t index = 0; index < sizeof spent / sizeof *spent; index++) {
        if (spent[index] != NULL) {
            CloseHandle(spent[index]);
        }
    }
    *process = started ? (wk_process){(intptr_t)child.hProcess, (intptr_t)ends[1], is_fed} : *process;
    return failure;
}

bool wk_feed(const wk_process *process, const void *bytes, size_t count)
{
    DWORD sent = 0;
    return process->is_fed && WriteFile((HANDLE)process->input, bytes, (DWORD)count, &sent, NULL) && sent == count;
}

void wk_kill(const wk_process *process)
{
    if (process->id != 0) {
        TerminateProcess((HANDLE)process->id, 1);
    }
}

int wk_wait_for(wk_process *process)
{
    DWORD status = 1;
    if (process->is_fed) {
        CloseHandle((HANDLE)process->input);
    }
    WaitForSingleObject((HANDLE)process->id, INFINITE);
    GetExitCodeProcess((HANDLE)process->id, &status);
    CloseHandle((HANDLE)process->id);
    *process = (wk_process){0};
    return status <= INT_MAX ? (int)status : 1;
}
