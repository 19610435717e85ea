/* Writes each device program's whole text into a folder, for other compilers to check. */
#include "gpu/jobs.h"
#include "gpu/sources.h"

#include <stdlib.h>
#include <string.h>

int main(int count, char **arguments)
{
    bool written = count == 2;
    for (wk_pass pass = 0; pass < WK_PASS_COUNT && written; pass++) {
        const char *name = strchr(wk_pass_plans[pass].file, '/');
        char path[4096];
        if (name == NULL) {
            continue;
        }
        snprintf(path, sizeof path, "%s%.*s.cl", arguments[1], (int)strcspn(name, "."), name);
        char *text = wk_program_text(pass);
        FILE *file = text != NULL ? fopen(path, "w") : NULL;
        written = file != NULL && fputs(text, file) >= 0;
        written = file != NULL && fclose(file) == 0 && written;
        free(text);
    }
    return written ? 0 : 1;
}
