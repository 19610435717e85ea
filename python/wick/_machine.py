"""The threads, memory and device on which an effect or a tool computes."""

import os

from wick import _library as c
from wick._library import ffi, library

MEMORY_SHARE = 0.8


class Machine:
    def __init__(self, threads: int | None, max_memory: int | None, device: int | None) -> None:
        if threads is None:
            threads = len(os.sched_getaffinity(0))
        if max_memory is None:
            max_memory = int(MEMORY_SHARE * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE"))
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
