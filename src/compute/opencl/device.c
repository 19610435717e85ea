#include "compute/opencl/device.h"

#include "base/abi.h"
#include "base/platform.h"
#include "compute/kernel_info.h"
#include "compute/machine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COPIED_BYTES ((size_t)256 << 20)
#define COPIES 8

wick_status wk_check_call(const wick_device *device, cl_int result, const char *doing, wick_error *error)
{
    const char *name = device->stats.facts.name;
    if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_INVALID_BUFFER_SIZE ||
        result == CL_OUT_OF_HOST_MEMORY) {
        return WK_FAIL(
            error, WICK_FAILED,
            "%s has too little memory: Wick holds %llu MiB of its %llu and needs more; raise fire.voxel_size, "
            "make the particles or the picture smaller, or compute on the CPU",
            name, (unsigned long long)(device->held >> 20), (unsigned long long)(device->stats.facts.memory >> 20));
    }
    return result == CL_SUCCESS
               ? WICK_OK
               : WK_FAIL(error, WICK_FAILED, "%s failed or was lost while %s (OpenCL error %d)", name, doing, result);
}

static wick_status start(wick_device *device, const wick_device_options *options, wick_error *error)
{
    const wk_opencl *cl = &device->cl;
    const wick_device_facts *facts = &device->stats.facts;
    WK_TRY(wk_find_device(&device->cl, options->index, &device->id, &device->stats.facts, error));
    if (facts->lacks != NULL) {
        return WK_FAIL(error, WICK_FAILED, "%s lacks %s, which Wick needs", facts->name, facts->lacks);
    }
    if (options->cache_folder != NULL && (device->cache_folder = strdup(options->cache_folder)) == NULL) {
        return WK_NO_MEMORY(error);
    }
    device->timed = options->timed;
    device->guarded = getenv("WICK_GUARD_BUFFERS") != NULL;
    device->stats.size = sizeof device->stats;
    device->stats.pass_count = wk_kernel_count;
    device->stats.passes = device->kernel_stats;
    device->stats.pass_stride = sizeof *device->kernel_stats;
    for (int id = 0; id < wk_kernel_count; id++) {
        device->kernel_stats[id].name = wk_kernel_infos[id].name;
    }
    cl_int result = cl->GetDeviceInfo(device->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof device->largest_buffer,
                                      &device->largest_buffer, NULL);
    cl->GetDeviceInfo(device->id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof device->local_memory, &device->local_memory, NULL);
    size_t threads = 0;
    cl->GetDeviceInfo(device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof threads, &threads, NULL);
    device->group_size = threads >= WK_MOST_THREADS_IN_GROUP ? WK_MOST_THREADS_IN_GROUP : WK_FEWEST_THREADS_IN_GROUP;
    if (result == CL_SUCCESS) {
        device->context = cl->CreateContext(NULL, 1, &device->id, NULL, NULL, &result);
    }
    if (result == CL_SUCCESS) {
        device->queue =
            cl->CreateCommandQueue(device->context, device->id, device->timed ? CL_QUEUE_PROFILING_ENABLE : 0, &result);
    }
    return wk_check_call(device, result, "starting", error);
}

wick_status wick_device_open(const wick_device_options *options, wick_device **device, wick_error *error)
{
    *device = NULL;
    wick_device_options own = {.size = sizeof own};
    if (!WK_READ_SIZED(&own, options, timed)) {
        return WK_FAIL(error, WICK_BAD_INPUT, "a device's options need their size");
    }
    wick_device *made = calloc(1, sizeof *made);
    const wick_status status = made != NULL ? start(made, &own, error) : WK_NO_MEMORY(error);
    if (status == WICK_OK) {
        *device = made;
    } else {
        wick_device_close(made);
    }
    return status;
}

void wick_device_close(wick_device *device)
{
    if (device == NULL) {
        return;
    }
    for (int id = 0; id < wk_kernel_count; id++) {
        if (device->kernels[id] != NULL) {
            device->cl.ReleaseKernel(device->kernels[id]);
        }
        if (device->programs[id] != NULL) {
            device->cl.ReleaseProgram(device->programs[id]);
        }
    }
    if (device->queue != NULL) {
        device->cl.ReleaseCommandQueue(device->queue);
    }
    if (device->context != NULL) {
        device->cl.ReleaseContext(device->context);
    }
    wk_release(&device->budget, &device->pieces);
    free(device->cache_folder);
    free(device);
}

const wick_device_stats *wick_device_report(const wick_device *device)
{
    return &device->stats;
}

wick_status wick_device_bandwidth(wick_device *device, double *bytes_per_second, wick_error *error)
{
    wk_machine machine = {0};
    wk_buffer both = {0};
    *bytes_per_second = 0;
    const bool ready = wk_machine_start(&machine, WICK_ISA_BASELINE, device, &(wk_arena){0}) &&
                       wk_reserve(&machine.budget, &both, 2 * COPIED_BYTES);
    wick_status status = ready ? WICK_OK : WK_NO_MEMORY(error);
    for (int copy = 0; copy <= COPIES && status == WICK_OK; copy++) {
        const double began = wk_seconds();
        const wk_copy_args args = {copy == 0 ? wk_zero(&machine, both.data, COPIED_BYTES) : both.data,
                                   (char *)both.data + COPIED_BYTES};
        WK_RUN(&machine, copy_words, &args, COPIED_BYTES / WK_COPIED_AT_ONCE);
        status = wk_outcome(&machine, WICK_OK, true, error);
        *bytes_per_second = fmax(*bytes_per_second, 2.0 * COPIED_BYTES / (wk_seconds() - began));
    }
    wk_release(&machine.budget, &both);
    wk_machine_free(&machine);
    device->kernel_stats[WK_KERNEL_copy_words] = (wick_pass_stats){.name = wk_kernel_infos[WK_KERNEL_copy_words].name};
    return status;
}
