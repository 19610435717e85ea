#include "base/error.h"
#include "wick/scene.h"

#include <string.h>

/* The build turns each file in presets/ into an entry. */
static const wick_preset presets[] = {
#include "presets.inc"
};

const wick_preset *wick_preset_at(int index)
{
    return index >= 0 && index < WK_COUNT(presets) ? &presets[index] : NULL;
}

const wick_preset *wick_preset_named(const char *name)
{
    for (int index = 0; index < WK_COUNT(presets); index++) {
        if (strcmp(presets[index].name, name) == 0) {
            return &presets[index];
        }
    }
    return NULL;
}
