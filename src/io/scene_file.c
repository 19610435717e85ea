#include "base/error.h"
#include "wick/io.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

wick_status wick_read_scene_file(const char *path, const char *const *settings, int setting_count, wick_scene **scene,
                                 wick_error *error)
{
    *scene = NULL;
    FILE *file = fopen(path, "rbe");
    if (file == NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "cannot read %.700s: %s", path, strerror(errno));
    }
    /* One byte past the limit is enough for the reader to refuse it. */
    char *text = malloc(WICK_MOST_SCENE_BYTES + 1);
    size_t length = text != NULL ? fread(text, 1, WICK_MOST_SCENE_BYTES + 1, file) : 0;
    wick_status status = WICK_OK;
    if (text == NULL) {
        status = WK_NO_MEMORY(error);
    } else if (ferror(file) != 0) {
        status = WK_FAIL(error, WICK_BAD_INPUT, "cannot read %.700s: %s", path, strerror(errno));
    } else {
        const wick_loader loader = wick_file_loader(path);
        wick_scene_text source = {sizeof source, path, text, length, settings, setting_count, &loader, NULL};
        status = wick_scene_read(&source, scene, error);
    }
    free(text);
    fclose(file);
    return status;
}
