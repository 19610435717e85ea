/* Compiles each file of kernels when one of them is first needed, and keeps the result on disk. */
#include "base/platform.h"
#include "base/random.h"
#include "compute/kernel_info.h"
#include "compute/opencl/device.h"
#include "compute/opencl/sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t hash_of(uint64_t state, const void *bytes, size_t size)
{
    for (const unsigned char *byte = bytes; byte < (const unsigned char *)bytes + size; byte++) {
        state = (state ^ *byte) * 0x100000001b3U;
    }
    return state;
}

typedef struct options {
    char text[256];
} options;

static options options_for(const wick_device *device, wk_kernel id)
{
    cl_device_fp_config floats = 0;
    char extensions[8192] = "";
    char registers[32] = "";
    device->cl.GetDeviceInfo(device->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats, NULL);
    device->cl.GetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
    if (wk_has_few_registers(id) && strstr(extensions, "cl_nv_compiler_options") != NULL) {
        snprintf(registers, sizeof registers, " -cl-nv-maxrregcount=%d", WK_MOST_REGISTERS);
    }
    options made;
    snprintf(made.text, sizeof made.text, "-cl-std=CL1.2 -w -cl-single-precision-constant -cl-denorms-are-zero%s%s",
             (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0 ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             registers);
    return made;
}

static void name_cached_file(const wick_device *device, const char *text, const char *flags, char path[FILENAME_MAX])
{
    static const cl_device_info facts[] = {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION};
    uint64_t key = hash_of(hash_of(1, text, strlen(text)), flags, strlen(flags));
    for (const wk_source_file *file = wk_source_files; file < wk_source_files + wk_source_file_count; file++) {
        key = hash_of(key, file->text, strlen(file->text));
    }
    for (int index = 0; index < WK_COUNT(facts); index++) {
        char fact[1024] = "";
        device->cl.GetDeviceInfo(device->id, facts[index], sizeof fact, fact, NULL);
        key = hash_of(key, fact, strlen(fact));
    }
    snprintf(path, FILENAME_MAX, "%s/%016llx.program", device->cache_folder, (unsigned long long)key);
}

/* A file is a hash of the binary and then the binary, since drivers crash on one that is damaged. */
static cl_program read_cached(const wick_device *device, const char *flags, const char *path)
{
    FILE *file = wk_open_to_read(path);
    uint64_t hash = 0;
    cl_program program = NULL;
    if (file == NULL) {
        return NULL;
    }
    const long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    const size_t size = length > 8 ? (size_t)length - sizeof hash : 1;
    rewind(file);
    unsigned char *binary = malloc(size);
    if (binary != NULL && fread(&hash, sizeof hash, 1, file) == 1 && fread(binary, size, 1, file) == 1 &&
        hash == hash_of(1, binary, size)) {
        program = device->cl.CreateProgramWithBinary(device->context, 1, &device->id, &size,
                                                     (const unsigned char **)&binary, NULL, NULL);
    }
    free(binary);
    fclose(file);
    if (program != NULL && device->cl.BuildProgram(program, 0, NULL, flags, NULL, NULL) != CL_SUCCESS) {
        device->cl.ReleaseProgram(program);
        return NULL;
    }
    return program;
}

/* A failure costs only the next run's time, and so is let pass. */
static void write_cached(const wick_device *device, cl_program program, const char *path)
{
    char part[FILENAME_MAX + 8];
    size_t size = 0;
    snprintf(part, sizeof part, "%s.XXXXXX", path);
    FILE *file = wk_open_new(part);
    if (file == NULL) {
        return;
    }
    device->cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size > 0 ? malloc(size) : NULL;
    bool written = binary != NULL &&
                   device->cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS;
    const uint64_t hash = written ? hash_of(1, binary, size) : 0;
    written = written && fwrite(&hash, sizeof hash, 1, file) == 1 && fwrite(binary, size, 1, file) == 1;
    if (fclose(file) != 0 || !written || rename(part, path) != 0) {
        remove(part);
    }
    free(binary);
}

static wick_status complain_of_build(const wick_device *device, cl_program program, wk_kernel id, wick_error *error)
{
    size_t size = 0;
    device->cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log == NULL) {
        return WK_NO_MEMORY(error);
    }
    device->cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    wk_set_error(error, WICK_FAILED, "the driver of %s could not compile %s. Its log:\n%s", device->stats.facts.name,
                 wk_kernel_infos[id].file, log);
    free(log);
    return WICK_FAILED;
}

typedef struct header_list {
    cl_program *programs;
    const char **names;
    int count;
} header_list;

/* Adds the built-in files that a text names, and those that they do. Drivers write each one to disk, so all would be
 * slow. */
static cl_int add_headers(const wick_device *device, const char *text, header_list *list)
{
    cl_int result = CL_SUCCESS;
    for (int index = 0; index < wk_source_file_count && result == CL_SUCCESS; index++) {
        wk_source_file file = wk_source_files[index];
        bool wanted = strstr(text, file.name) != NULL;
        for (int earlier = 0; earlier < list->count; earlier++) {
            wanted &= list->names[earlier] != file.name;
        }
        cl_program header =
            wanted ? device->cl.CreateProgramWithSource(device->context, 1, &file.text, NULL, &result) : NULL;
        if (header != NULL) {
            list->programs[list->count] = header;
            list->names[list->count++] = file.name;
            result = add_headers(device, file.text, list);
        }
    }
    return result;
}

/* The driver's preprocessor finds the built-in files as embedded headers. */
static cl_int compile(const wick_device *device, cl_program program, const char *text, const char *flags)
{
    const size_t most = (size_t)wk_source_file_count;
    header_list list = {calloc(most, sizeof(cl_program)), calloc(most, sizeof(const char *)), 0};
    cl_int result =
        list.programs != NULL && list.names != NULL ? add_headers(device, text, &list) : CL_OUT_OF_HOST_MEMORY;
    if (result == CL_SUCCESS) {
        result = device->cl.CompileProgram(program, 0, NULL, flags, (cl_uint)list.count, list.programs, list.names,
                                           NULL, NULL);
    }
    for (int index = 0; index < list.count; index++) {
        device->cl.ReleaseProgram(list.programs[index]);
    }
    free(list.programs);
    free(list.names);
    return result;
}

static wick_status build(wick_device *device, wk_kernel id, const char *text, wick_error *error)
{
    cl_program *program = &device->programs[id];
    const options flags = options_for(device, id);
    char path[FILENAME_MAX] = "";
    if (device->cache_folder != NULL) {
        name_cached_file(device, text, flags.text, path);
        *program = read_cached(device, flags.text, path);
    }
    if (*program != NULL) {
        device->stats.programs_cached++;
        return WICK_OK;
    }
    cl_int result = CL_SUCCESS;
    cl_program object = device->cl.CreateProgramWithSource(device->context, 1, &text, NULL, &result);
    WK_TRY(wk_check_call(device, result, "compiling", error));
    result = compile(device, object, text, flags.text);
    cl_program made = result == CL_SUCCESS
                          ? device->cl.LinkProgram(device->context, 0, NULL, NULL, 1, &object, NULL, NULL, &result)
                          : NULL;
    const wick_status status =
        result == CL_SUCCESS ? WICK_OK : complain_of_build(device, made != NULL ? made : object, id, error);
    device->cl.ReleaseProgram(object);
    if (status != WICK_OK) {
        if (made != NULL) {
            device->cl.ReleaseProgram(made);
        }
        return status;
    }
    if (device->cache_folder != NULL) {
        write_cached(device, made, path);
    }
    *program = made;
    device->stats.programs_compiled++;
    return WICK_OK;
}

wick_status wk_need_kernel(wick_device *device, wk_kernel id, wick_error *error)
{
    if (device->kernels[id] != NULL) {
        return WICK_OK;
    }
    /* A file's program is kept with its first kernel. */
    wk_kernel first = 0;
    while (strcmp(wk_kernel_infos[first].file, wk_kernel_infos[id].file) != 0) {
        first++;
    }
    if (device->programs[first] == NULL) {
        const double began = wk_seconds();
        char *text = wk_program_text(first, device->group_size, device->guarded);
        const wick_status status = text != NULL ? build(device, first, text, error) : WK_NO_MEMORY(error);
        free(text);
        device->stats.compile_seconds += wk_seconds() - began;
        WK_TRY(status);
    }
    cl_int result = CL_SUCCESS;
    device->kernels[id] = device->cl.CreateKernel(device->programs[first], wk_kernel_infos[id].name, &result);
    if (result == CL_SUCCESS) {
        result = device->cl.GetKernelWorkGroupInfo(device->kernels[id], device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                                                   sizeof *device->workspaces, &device->workspaces[id], NULL);
    }
    device->buffers_given[id] = wk_buffer_slots(device);
    return wk_check_call(device, result, "compiling", error);
}
