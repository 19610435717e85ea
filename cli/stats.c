#include "stats.h"

#include <inttypes.h>

/* A driver's name for itself, less what JSON would need escaped. */
static void print_name(const char *key, const char *name, FILE *json)
{
    fprintf(json, "    \"%s\": \"", key);
    for (; *name != '\0'; name++) {
        fputc(*name >= ' ' && *name <= '~' && *name != '"' && *name != '\\' ? *name : '?', json);
    }
    fputs("\",\n", json);
}

static void print_device(const wick_device_stats *device, unsigned on_host, FILE *json)
{
    static const char *const host_work[] = {"finding the camera", "stocking solid fuel", "loading volumes",
                                            "cylinder gather", "listing events"};
    const char *comma = "";
    fputs(",\n  \"gpu\": {\n", json);
    print_name("name", device->facts.name, json);
    print_name("platform", device->facts.platform, json);
    fprintf(json, "    \"is_gpu\": %s,\n    \"on_host\": [", device->facts.is_gpu ? "true" : "false");
    for (size_t index = 0; index < sizeof host_work / sizeof *host_work; index++) {
        if ((on_host >> index & 1) != 0) {
            fprintf(json, "%s\"%s\"", comma, host_work[index]);
            comma = ", ";
        }
    }
    fprintf(json,
            "],\n    \"peak_bytes\": %" PRIu64
            ",\n    \"bytes_sent\": %.0f,\n    \"bytes_fetched\": %.0f,\n    \"waits\": %" PRId64
            ",\n    \"programs\": {\"compiled\": %d, \"cached\": %d, \"seconds\": %.3f},\n    \"passes\": {",
            device->peak_bytes, device->bytes_sent, device->bytes_fetched, device->waits, device->programs_compiled,
            device->programs_cached, device->compile_seconds);
    comma = "";
    for (const wick_pass_stats *pass = device->passes; pass < device->passes + device->pass_count; pass++) {
        if (pass->launches > 0) {
            fprintf(json, "%s\n      \"%s\": {\"launches\": %" PRId64 ", \"seconds\": %.6f, \"bytes\": %.0f}", comma,
                    pass->name, pass->launches, pass->seconds, pass->bytes);
            comma = ",";
        }
    }
    fputs("\n    }\n  }", json);
}

void print_stats(const void *context, FILE *json)
{
    const run_stats *run = context;
    const input *in = run->in;
    const wick_stats *last = run->last;
    fprintf(json,
            "{\n  \"version\": \"%s\",\n  \"device\": \"%s\",\n  \"isa\": \"%s\",\n  \"threads\": %d,\n"
            "  \"peak_bytes\": %zu,\n"
            "  \"seconds\": {\"simulate\": %.4f, \"light\": %.4f, \"render\": %.4f, \"write\": %.4f, \"total\": "
            "%.4f},\n"
            "  \"frames\": [",
            wick_version(), run->device != NULL ? "gpu" : "cpu", wick_isa_name(last->isa), in->threads,
            last->peak_bytes, last->simulate_seconds, last->light_seconds, last->render_seconds,
            last->export_seconds + run->write_seconds, run->total_seconds);
    for (int frame = in->first; frame <= in->last; frame += in->step) {
        const wick_stats *row = &run->frames[frame - 1];
        fprintf(json,
                "%s\n    {\"frame\": %d, \"substeps\": %d, \"voxels\": %" PRId64 ", \"particles\": %" PRId64 ", "
                "\"divergence\": %.6g, \"pressure_iterations\": %d, \"solid_fuel\": %.9g}",
                frame == in->first ? "" : ",", frame, row->substeps, row->voxels, row->particles, row->divergence,
                row->pressure_iterations, row->solid_fuel);
    }
    fputs("\n  ]", json);
    if (run->device != NULL) {
        print_device(wick_device_report(run->device), last->on_host, json);
    }
    fputs("\n}\n", json);
}
