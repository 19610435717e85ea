#include "compute/opencl/loader.h"

#include "base/abi.h"
#include "base/platform.h"
#include "compute/kernel_list.h"

#include <string.h>

#define MOST_PLATFORMS 16
#define MOST_DEVICES 64 /* of a platform */

static wick_status load(wk_opencl *cl, wick_error *error)
{
    void *loader = wk_open_opencl();
    bool whole = loader != NULL;
#define FIND(name) whole = whole && (*(void **)&cl->name = wk_find_symbol(loader, "cl" #name)) != NULL;
    WK_EACH_OPENCL_CALL(FIND)
#undef FIND
    return whole ? WICK_OK : WK_FAIL(error, WICK_FAILED, "OpenCL is not installed; it comes with a GPU's driver");
}

#define ASK(name, answer) cl->GetDeviceInfo(id, name, sizeof(answer), &(answer), NULL)

static const char *lack_of(const wk_opencl *cl, cl_device_id id)
{
    cl_uint address_bits = 0;
    size_t work_group = 0;
    ASK(CL_DEVICE_ADDRESS_BITS, address_bits);
    ASK(CL_DEVICE_MAX_WORK_GROUP_SIZE, work_group);
    if (address_bits != 64 || sizeof(void *) != 8) {
        return "64-bit addresses";
    }
    return work_group < WK_FEWEST_THREADS_IN_GROUP ? "work-groups of 64 threads" : NULL;
}

static void describe(const wk_opencl *cl, cl_platform_id platform, cl_device_id id, wick_device_facts *facts)
{
    char text[1024] = "";
    cl_uint units = 0;
    ASK(CL_DEVICE_NAME, text);
    snprintf(facts->name, sizeof facts->name, "%s", text);
    cl->GetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof text, text, NULL);
    snprintf(facts->platform, sizeof facts->platform, "%s", text);
    ASK(CL_DEVICE_MAX_COMPUTE_UNITS, units);
    ASK(CL_DEVICE_GLOBAL_MEM_SIZE, facts->memory);
    facts->compute_units = (int)units;
    facts->lacks = lack_of(cl, id);
}

wick_status wk_find_device(wk_opencl *cl, int index, cl_device_id *found, wick_device_facts *facts, wick_error *error)
{
    cl_platform_id platforms[MOST_PLATFORMS] = {0};
    int seen = 0;
    WK_TRY(load(cl, error));
    cl->GetPlatformIDs(MOST_PLATFORMS, platforms, NULL);
    for (int turn = 0; turn < 2 * MOST_PLATFORMS; turn++) {
        const bool gpus = turn < MOST_PLATFORMS;
        cl_platform_id platform = platforms[turn % MOST_PLATFORMS];
        cl_device_id ids[MOST_DEVICES + 1] = {0};
        if (platform != NULL) {
            cl->GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, NULL);
        }
        for (const cl_device_id *next = ids; *next != NULL; next++) {
            cl_device_id id = *next;
            cl_device_type type = 0;
            ASK(CL_DEVICE_TYPE, type);
            if (((type & CL_DEVICE_TYPE_GPU) != 0) == gpus && seen++ == index) {
                *found = id;
                *facts = (wick_device_facts){.size = sizeof *facts, .is_gpu = gpus};
                describe(cl, platform, id, facts);
                return WICK_OK;
            }
        }
    }
    if (seen == 0) {
        return WK_FAIL(error, WICK_FAILED, "OpenCL finds no device; a GPU needs its driver installed");
    }
    return WK_FAIL(error, WICK_BAD_INPUT, "there is no OpenCL device %d; the last is %d", index, seen - 1);
}

wick_status wick_device_describe(int index, wick_device_facts *facts, wick_error *error)
{
    wk_opencl cl;
    cl_device_id id = NULL;
    if (facts == NULL || !WK_HAS_FIELD(facts, lacks)) {
        return WK_FAIL(error, WICK_BAD_INPUT, "a device's facts need their size");
    }
    wick_device_facts own = {.size = sizeof own};
    WK_TRY(wk_find_device(&cl, index, &id, &own, error));
    wk_copy_fields(facts, &own);
    return WICK_OK;
}
