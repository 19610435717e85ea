#include "stats.h"

#include <inttypes.h>
#include <stdlib.h>

wick_status write_stats(const char *path, const input *in, const wick_stats *frames, const wick_stats *last,
                        double write_seconds, double total_seconds, wick_error *error)
{
    char *text = NULL;
    size_t length = 0;
    FILE *json = open_memstream(&text, &length);
    if (json != NULL) {
        fprintf(json,
                "{\n  \"version\": \"%s\",\n  \"device\": \"cpu\",\n  \"isa\": \"%s\",\n  \"threads\": %d,\n"
                "  \"peak_bytes\": %zu,\n"
                "  \"seconds\": {\"simulate\": %.4f, \"light\": %.4f, \"render\": %.4f, \"write\": %.4f, \"total\": "
                "%.4f},\n"
                "  \"frames\": [",
                wick_version(), wick_isa_name(last->isa), in->threads, last->peak_bytes, last->simulate_seconds,
                last->light_seconds, last->render_seconds, last->export_seconds + write_seconds, total_seconds);
        for (int frame = in->first; frame <= in->last; frame += in->step) {
            const wick_stats *row = &frames[frame - 1];
            fprintf(json,
                    "%s\n    {\"frame\": %d, \"substeps\": %d, \"voxels\": %" PRId64 ", \"particles\": %" PRId64 ", "
                    "\"divergence\": %.6g, \"pressure_iterations\": %d, \"solid_fuel\": %.9g}",
                    frame == in->first ? "" : ",", frame, row->substeps, row->voxels, row->particles, row->divergence,
                    row->pressure_iterations, row->solid_fuel);
        }
        fputs("\n  ]\n}\n", json);
    }
    *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
    wick_status status =
        json != NULL && fclose(json) == 0 ? wick_write_bytes(path, text, length, error) : error->status;
    free(text);
    return status;
}
