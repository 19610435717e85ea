/* libFuzzer's way in. The build names the target. */
#include "targets.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* The corpus of frames starts with a sound one, in the file that WICK_SOUND_FRAME names. */
int LLVMFuzzerInitialize(__attribute__((unused)) int *count, __attribute__((unused)) char ***words)
{
    const char *path = getenv("WICK_SOUND_FRAME");
    FILE *file = path != NULL ? fopen(path, "wbe") : NULL;
    if (file != NULL) {
        const wick_state frame = sound_frame();
        fwrite(frame.bytes, 1, frame.length, file);
        fclose(file);
        free((void *)frame.bytes);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    TARGET(bytes, size);
    return 0;
}
