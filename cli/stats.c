/* `--stats` */
#include "json.h"
#include "outputs.h"

#include <math.h>

#define TIME_DIGITS 6

static void add_device(cJSON *json, const wick_device_stats *device, unsigned on_host)
{
    static const char *const host_work[] = {"finding the camera",       "stocking solid fuel", "loading volumes",
                                            "cylinder gather",          "listing events",      "wetting sources",
                                            "placing debris",           "closing a loop",      "retiming",
                                            "painting the environment", "applying the view",   "listing deep samples"};
    cJSON_AddStringToObject(json, "name", device->facts.name);
    cJSON_AddStringToObject(json, "platform", device->facts.platform);
    cJSON_AddBoolToObject(json, "is_gpu", device->facts.is_gpu);
    cJSON *work = cJSON_AddArrayToObject(json, "on_host");
    for (size_t index = 0; index < sizeof host_work / sizeof *host_work; index++) {
        if ((on_host >> index & 1) != 0) {
            cJSON_AddItemToArray(work, cJSON_CreateString(host_work[index]));
        }
    }
    cJSON_AddNumberToObject(json, "peak_bytes", (double)device->peak_bytes);
    cJSON_AddNumberToObject(json, "bytes_sent", device->bytes_sent);
    cJSON_AddNumberToObject(json, "bytes_fetched", device->bytes_fetched);
    cJSON_AddNumberToObject(json, "waits", (double)device->waits);
    cJSON *programs = cJSON_AddObjectToObject(json, "programs");
    cJSON_AddNumberToObject(programs, "compiled", device->programs_compiled);
    cJSON_AddNumberToObject(programs, "cached", device->programs_cached);
    add_rounded(programs, "seconds", device->compile_seconds, TIME_DIGITS);
    cJSON *passes = cJSON_AddObjectToObject(json, "passes");
    for (const wick_pass_stats *pass = device->passes; pass < device->passes + device->pass_count; pass++) {
        if (pass->launches > 0) {
            cJSON *row = cJSON_AddObjectToObject(passes, pass->name);
            cJSON_AddNumberToObject(row, "launches", (double)pass->launches);
            add_rounded(row, "seconds", pass->seconds, TIME_DIGITS);
            cJSON_AddNumberToObject(row, "bytes", rint(pass->bytes));
        }
    }
}

int write_stats(const char *path, const player *play, const wick_stats *frames, double write_seconds, double seconds)
{
    const wick_stats *last = wick_effect_stats(play->effect);
    cJSON *json = start_json();
    cJSON_AddStringToObject(json, "version", wick_version());
    cJSON_AddStringToObject(json, "device", play->device != NULL ? "gpu" : "cpu");
    cJSON_AddStringToObject(json, "isa", wick_isa_name(last->isa));
    cJSON_AddNumberToObject(json, "threads", play->in->threads);
    cJSON_AddNumberToObject(json, "peak_bytes", (double)last->peak_bytes);
    cJSON *times = cJSON_AddObjectToObject(json, "seconds");
    add_rounded(times, "simulate", last->simulate_seconds, TIME_DIGITS);
    add_rounded(times, "light", last->light_seconds, TIME_DIGITS);
    add_rounded(times, "render", last->render_seconds, TIME_DIGITS);
    add_rounded(times, "write", last->export_seconds + (write_seconds + play->cache_seconds), TIME_DIGITS);
    add_rounded(times, "total", seconds, TIME_DIGITS);
    cJSON *rows = cJSON_AddArrayToObject(json, "frames");
    for (int frame = play->in->first; frame <= play->in->last; frame += play->in->step) {
        const wick_stats *stats = &frames[frame - 1];
        cJSON *row = cJSON_CreateObject();
        cJSON_AddItemToArray(rows, row);
        cJSON_AddNumberToObject(row, "frame", frame);
        cJSON_AddNumberToObject(row, "substeps", stats->substeps);
        cJSON_AddNumberToObject(row, "voxels", (double)stats->voxels);
        cJSON_AddNumberToObject(row, "particles", (double)stats->particles);
        add_rounded(row, "divergence", stats->divergence, 6);
        cJSON_AddNumberToObject(row, "pressure_iterations", stats->pressure_iterations);
        add_rounded(row, "heat_release", stats->heat_release, 6);
        add_rounded(row, "solid_fuel", stats->solid_fuel, 9);
    }
    if (play->device != NULL) {
        add_device(cJSON_AddObjectToObject(json, "gpu"), wick_device_report(play->device), last->on_host);
    }
    return write_json(path, json);
}
