/* GPUs, and anything else that runs OpenCL 1.2 with doubles and 64-bit addresses. OpenCL is loaded when one of these
 * functions is first called, so a program that calls none runs without it. */
#ifndef WICK_DEVICE_H
#define WICK_DEVICE_H

#include "wick/core.h"

typedef struct wick_device_facts {
    size_t size; /* sizeof(wick_device_facts) */
    char name[128], platform[128];
    bool is_gpu; /* else it is a processor or the like, such as PoCL gives */
    int compute_units;
    uint64_t memory;   /* bytes */
    const char *lacks; /* what it would need for Wick to run on it, or NULL */
} wick_device_facts;

/* Devices count from 0, with the GPUs first. Past the last, this fails with a message that says why there is no more.
 */
WICK_API wick_status wick_device_describe(int index, wick_device_facts *facts, wick_error *error);

/* Effects may share a device, and so its compiled programs. One thread at a time may use it and those effects. */
typedef struct wick_device wick_device;

typedef struct wick_device_options {
    size_t size; /* sizeof(wick_device_options) */
    int index;
    const char *cache_folder; /* keeps compiled programs, if it exists and can be written; may be NULL */
    bool timed;               /* measures each kernel's seconds */
} wick_device_options;

WICK_API wick_status wick_device_open(const wick_device_options *options, wick_device **device, wick_error *error);

/* After its effects. */
WICK_API void wick_device_close(wick_device *device);

typedef struct wick_pass_stats {
    const char *name;
    int64_t launches;
    double seconds;
    double bytes; /* the least that it must read and write; 0 for kernels that follow rays or trees */
} wick_pass_stats;

/* Since the device was opened. */
typedef struct wick_device_stats {
    size_t size;
    wick_device_facts facts;
    int64_t waits; /* of the host for the device to do all that it has been given */
    double bytes_sent, bytes_fetched;
    uint64_t peak_bytes;
    int programs_compiled, programs_cached;
    double compile_seconds;
    int pass_count;
    const wick_pass_stats *passes;
    size_t pass_stride;
} wick_device_stats;

WICK_API const wick_device_stats *wick_device_report(const wick_device *device);

/* Bytes read and written in a second, by the best of some copies between buffers far larger than a cache. */
WICK_API wick_status wick_device_bandwidth(wick_device *device, double *bytes_per_second, wick_error *error);

#endif
