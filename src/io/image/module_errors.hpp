// Turns the module's exceptions into statuses.
#ifndef WK_IO_IMAGE_MODULE_ERRORS_HPP
#define WK_IO_IMAGE_MODULE_ERRORS_HPP

#include "wick/core.h"

#include <cstdio>
#include <new>
#include <stdexcept>

template <typename Work> wick_status wk_catching(wick_status failure, wick_error *error, Work work)
{
    try {
        work();
        return WICK_OK;
    } catch (const std::bad_alloc &) {
        *error = {WICK_OUT_OF_MEMORY, "out of memory"};
    } catch (const std::exception &cause) {
        error->status = failure;
        std::snprintf(error->message, sizeof error->message, "%s", cause.what());
    }
    return error->status;
}

#endif
