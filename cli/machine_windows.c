#include "cli.h"

#include <signal.h>
#include <windows.h>

int usable_cores(void)
{
    const DWORD cores = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return cores < WICK_MOST_THREADS ? (int)cores : WICK_MOST_THREADS;
}

size_t usable_memory(void)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return memory.ullTotalPhys;
}

void on_interruption(void (*note)(int signal))
{
    signal(SIGINT, note);
    signal(SIGBREAK, note);
}

bool find_cache_folder(char folder[PATH_MAX])
{
    const char *local = getenv("LOCALAPPDATA");
    return local != NULL && snprintf(folder, PATH_MAX, "%s", local) > 0;
}
