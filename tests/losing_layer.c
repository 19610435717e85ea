/* An OpenCL layer that loses the device once the pass LOST_AT_KERNEL has been launched LOST_AFTER times. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>

static const cl_icd_dispatch *driver;
static cl_icd_dispatch own;
static long launches_left;

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value != NULL ? value : "";
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *threads, const size_t *group, cl_uint wait_count, const cl_event *waits,
                     cl_event *event)
{
    char name[64] = "";
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    launches_left -= strcmp(name, setting("LOST_AT_KERNEL")) == 0 ? 1 : 0;
    return launches_left < 0 ? CL_OUT_OF_RESOURCES
                             : driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, threads, group,
                                                              wait_count, waits, event);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    if (param_name != CL_LAYER_API_VERSION || param_value_size < sizeof(cl_layer_api_version)) {
        return CL_INVALID_VALUE;
    }
    *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    if (param_value_size_ret != NULL) {
        *param_value_size_ret = sizeof(cl_layer_api_version);
    }
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret)
{
    driver = target_dispatch;
    own.clEnqueueNDRangeKernel = launch;
    launches_left = strtol(setting("LOST_AFTER"), NULL, 10);
    *num_entries_ret = num_entries;
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}
