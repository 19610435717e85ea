#include "wick/core.h"

const char *wick_version(void)
{
    return WK_VERSION;
}
