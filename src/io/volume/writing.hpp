#ifndef WK_IO_VOLUME_WRITING_HPP
#define WK_IO_VOLUME_WRITING_HPP

#include "io/atomic_file.h"

#include <tbb/task_arena.h>

#include <cerrno>
#include <cstring>
#include <ios>

// Gives `write` an atomic file's temporary name. An arena of one keeps TBB from starting threads beside the host's.
template <typename Write> wick_status wk_write_in_one_thread(const char *path, wick_error *error, Write write)
{
    wk_atomic_file output;
    const wick_status status = wk_atomic_open(&output, path, error);
    if (status != WICK_OK) {
        return status;
    }
    try {
        tbb::task_arena(1).execute([&] { write(output.temporary); });
    } catch (const std::ios::failure &) {
        return wk_atomic_close(&output, std::strerror(errno), error);
    } catch (const std::exception &failure) {
        return wk_atomic_close(&output, failure.what(), error);
    }
    return wk_atomic_close(&output, nullptr, error);
}

#endif
