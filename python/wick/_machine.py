"""The threads, memory and device on which an effect or a tool computes."""

import ctypes
import os
import sys

from wick import _library as c
from wick._library import ffi, library

MEMORY_SHARE = 0.8


def _memory() -> int:
    if sys.platform == "win32":
        status = (ctypes.c_uint64 * 8)(64)  # a MEMORYSTATUSEX
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[1])
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")


class Machine:
    def __init__(self, threads: int | None, max_memory: int | None, device: int | None) -> None:
        if threads is None:
            threads = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        if max_memory is None:
            max_memory = int(MEMORY_SHARE * _memory())
        self.max_memory = c.whole("max_memory", max_memory, 2**63 - 1)
        self.device = ffi.NULL
        self.pool = c.call_for("wick_pool", library.wick_pool_create, c.whole("threads", threads))
        try:
            if device is not None:
                options = c.sized("wick_device_options", index=c.whole("device", device))
                self.device = c.call_for("wick_device", library.wick_device_open, options)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        library.wick_device_close(self.device)
        library.wick_pool_destroy(self.pool)
