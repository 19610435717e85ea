/* Writes each device program's main text into a folder, for other compilers to check. */
#include "compute/kernel_info.h"
#include "compute/opencl/sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments)
{
    bool written = count == 2;
    for (wk_kernel id = 0; id < wk_kernel_count && written; id++) {
        const char *name = strrchr(wk_kernel_infos[id].file, '/');
        char path[4096];
        if (name == NULL) {
            continue;
        }
        snprintf(path, sizeof path, "%s%.*s.cl", arguments[1], (int)strcspn(name, "."), name);
        char *text = wk_program_text(id, WK_MOST_THREADS_IN_GROUP, false);
        FILE *file = text != NULL ? fopen(path, "w") : NULL;
        written = file != NULL && fputs(text, file) >= 0;
        written = file != NULL && fclose(file) == 0 && written;
        free(text);
    }
    return written ? 0 : 1;
}
