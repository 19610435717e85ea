/* OpenCL's functions, found in the system's loader at run time. */
#ifndef WK_COMPUTE_OPENCL_LOADER_H
#define WK_COMPUTE_OPENCL_LOADER_H

#include "base/error.h"
#include "wick/device.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* clang-format off */
#define WK_EACH_OPENCL_CALL(CALL) \
    CALL(GetPlatformIDs) CALL(GetPlatformInfo) CALL(GetDeviceIDs) CALL(GetDeviceInfo) \
    CALL(CreateContext) CALL(ReleaseContext) CALL(CreateCommandQueue) CALL(ReleaseCommandQueue) CALL(Flush) CALL(Finish) \
    CALL(CreateProgramWithSource) CALL(CreateProgramWithBinary) CALL(BuildProgram) CALL(GetProgramInfo) \
    CALL(GetProgramBuildInfo) CALL(ReleaseProgram) CALL(CreateKernel) CALL(SetKernelArg) CALL(ReleaseKernel) \
    CALL(CreateBuffer) CALL(ReleaseMemObject) CALL(EnqueueReadBuffer) CALL(EnqueueWriteBuffer) CALL(EnqueueFillBuffer) \
    CALL(CompileProgram) CALL(LinkProgram) CALL(GetKernelWorkGroupInfo) \
    CALL(EnqueueCopyBuffer) CALL(EnqueueNDRangeKernel) CALL(GetEventProfilingInfo) CALL(ReleaseEvent) \
    CALL(WaitForEvents)
/* clang-format on */

typedef struct wk_opencl {
#define WK_MEMBER(name) __typeof__(cl##name) *name;
    WK_EACH_OPENCL_CALL(WK_MEMBER)
#undef WK_MEMBER
} wk_opencl;

/* Loads OpenCL, and finds the device of that index. */
wick_status wk_find_device(wk_opencl *cl, int index, cl_device_id *found, wick_device_facts *facts, wick_error *error);

#endif
