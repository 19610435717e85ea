/* A measurement's series, as CSV (RFC 4180) or as a plot. */
#include "base/error.h"
#include "io/part.h"
#include "io/plot.h"

#include <locale.h>
#include <math.h>
#include <string.h>

static void print_heading(FILE *file, const char *text)
{
    const char *quote = strpbrk(text, ",\"\r\n") != NULL ? "\"" : "";
    fprintf(file, ",%s", quote);
    for (; *text != '\0'; text++) {
        fprintf(file, *text == '"' ? "\"%c" : "%c", *text);
    }
    fputs(quote, file);
}

static void print_csv(FILE *file, const wick_measurement *own)
{
    for (int sample = -1; sample < own->frame_count; sample++) {
        const int frame = own->first_frame + sample * own->frame_step;
        sample < 0 ? fprintf(file, "frame,time") : fprintf(file, "%d,%.9g", frame, frame * own->frame_seconds);
        for (int index = 0; index < own->quantity_count; index++) {
            const wick_quantity *one = wick_quantity_at(own, index);
            if (one->series != NULL && sample < 0) {
                print_heading(file, one->path);
            } else if (one->series != NULL) {
                isnan(one->series[sample]) ? fputc(',', file) : fprintf(file, ",%.9g", one->series[sample]);
            }
        }
        fputc('\n', file);
    }
}

wick_status wick_write_measurement(const char *path, const wick_measurement *measurement, wick_error *error)
{
    if (!wk_has_extension(path, ".csv") && !wk_has_extension(path, ".svg")) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%.700s: a measurement is written as .csv or .svg", path);
    }
    wk_part part;
    WK_TRY(wk_part_open(&part, path, error));
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL); /* a host's locale may write 2.5 as 2,5 */
    if (plain != NULL) {
        locale_t hosts = uselocale(plain);
        (wk_has_extension(path, ".csv") ? print_csv : wk_print_plot)(part.file, measurement);
        uselocale(hosts);
        freelocale(plain);
    }
    return wk_part_close(&part, plain != NULL ? NULL : "out of memory", error);
}
