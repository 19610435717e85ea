#include "stats.h"

#include <inttypes.h>

void print_stats(const void *context, FILE *json)
{
    const run_stats *run = context;
    const input *in = run->in;
    const wick_stats *last = run->last;
    fprintf(json,
            "{\n  \"version\": \"%s\",\n  \"device\": \"cpu\",\n  \"isa\": \"%s\",\n  \"threads\": %d,\n"
            "  \"peak_bytes\": %zu,\n"
            "  \"seconds\": {\"simulate\": %.4f, \"light\": %.4f, \"render\": %.4f, \"write\": %.4f, \"total\": "
            "%.4f},\n"
            "  \"frames\": [",
            wick_version(), wick_isa_name(last->isa), in->threads, last->peak_bytes, last->simulate_seconds,
            last->light_seconds, last->render_seconds, last->export_seconds + run->write_seconds, run->total_seconds);
    for (int frame = in->first; frame <= in->last; frame += in->step) {
        const wick_stats *row = &run->frames[frame - 1];
        fprintf(json,
                "%s\n    {\"frame\": %d, \"substeps\": %d, \"voxels\": %" PRId64 ", \"particles\": %" PRId64 ", "
                "\"divergence\": %.6g, \"pressure_iterations\": %d, \"solid_fuel\": %.9g}",
                frame == in->first ? "" : ",", frame, row->substeps, row->voxels, row->particles, row->divergence,
                row->pressure_iterations, row->solid_fuel);
    }
    fputs("\n  ]\n}\n", json);
}
