/* A measurement's series, as CSV (RFC 4180) or as a plot in SVG. */
#include "base/error.h"
#include "io/atomic_file.h"
#include "wick/tools.h"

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

static void print_csv(FILE *file, const void *measurement)
{
    const wick_measurement *own = measurement;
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

enum { COLUMNS = 3, CELL_WIDTH = 380, CELL_HEIGHT = 200, LEFT = 70, TOP = 34, WIDE = 290, HIGH = 130 };
#define TICKS 4

typedef struct scale {
    double low, high, step;
} scale;

/* Ends and ticks on multiples of 1, 2 or 5 (Heckbert 1990, "Nice numbers for graph labels"). */
static scale scale_over(double low, double high)
{
    const double span = high > low ? high - low : 1;
    const double power = pow(10, floor(log10(span / TICKS)));
    const double rough = span / TICKS / power;
    const double step = power * (rough > 5 ? 10 : rough > 2 ? 5 : rough > 1 ? 2 : 1);
    return (scale){floor(low / step) * step, ceil((low + span) / step - 1e-9) * step, step};
}

static double share_of(scale along, double value)
{
    return (value - along.low) / (along.high - along.low);
}

static void print_axes(FILE *file, scale time, scale values)
{
    for (long tick = lround(values.low / values.step); tick <= lround(values.high / values.step); tick++) {
        const double value = (double)tick * values.step;
        const double y = HIGH * (1 - share_of(values, value));
        fprintf(file, "<path d='M0 %.1fh%d' stroke='#ddd'/><text x='-6' y='%.1f' text-anchor='end'>%.4g</text>\n", y,
                WIDE, y + 4, value);
    }
    for (long tick = lround(time.low / time.step); tick <= lround(time.high / time.step); tick++) {
        const double value = (double)tick * time.step;
        fprintf(file, "<text x='%.1f' y='%d' text-anchor='middle'>%.4g s</text>\n", WIDE * share_of(time, value),
                HIGH + 16, value);
    }
}

static void print_title(FILE *file, const wick_quantity *one)
{
    fputs("<text y='-12' font-weight='bold'>", file);
    for (const char *letter = one->path; *letter != '\0'; letter++) {
        const bool marked = *letter == '<' || *letter == '>' || *letter == '&';
        fprintf(file, marked ? "&#%d;" : "%c", (unsigned char)*letter < ' ' ? ' ' : *letter);
    }
    fprintf(file, "%s%s</text>\n", *one->unit != '\0' ? ", " : "", one->unit);
}

static double time_of(const wick_measurement *own, int sample)
{
    return (own->first_frame + sample * own->frame_step) * own->frame_seconds;
}

static void print_chart(FILE *file, const wick_measurement *own, const wick_quantity *one)
{
    double low = fmin(0, one->value);
    double high = fmax(0, one->value);
    for (int frame = 0; frame < own->frame_count; frame++) {
        low = fmin(low, one->series[frame]);
        high = fmax(high, one->series[frame]);
    }
    const scale time = scale_over(time_of(own, -1), time_of(own, own->frame_count - 1));
    const scale values = scale_over(low, high);
    print_title(file, one);
    print_axes(file, time, values);
    if (!isnan(one->value)) {
        fprintf(file, "<path d='M0 %.1fh%d' stroke='#666' stroke-dasharray='4'/>\n",
                HIGH * (1 - share_of(values, one->value)), WIDE);
    }
    fputs("<path fill='none' stroke='#d9480f' stroke-width='1.5' stroke-linejoin='round' d='", file);
    for (int frame = 0; frame < own->frame_count; frame++) {
        if (!isnan(one->series[frame])) {
            fprintf(file, "%c%.1f %.1f", frame == 0 || isnan(one->series[frame - 1]) ? 'M' : 'L',
                    WIDE * share_of(time, time_of(own, frame)), HIGH * (1 - share_of(values, one->series[frame])));
        }
    }
    fputs("'/>\n", file);
}

/* One small chart for each quantity, with its value over the whole run dashed. */
static void print_plot(FILE *file, const void *measurement)
{
    const wick_measurement *own = measurement;
    int charts = 0;
    for (int index = 0; index < own->quantity_count; index++) {
        charts += wick_quantity_at(own, index)->series != NULL ? 1 : 0;
    }
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n",
            COLUMNS * CELL_WIDTH, (charts + COLUMNS - 1) / COLUMNS * CELL_HEIGHT);
    int chart = 0;
    for (int index = 0; index < own->quantity_count; index++) {
        const wick_quantity *one = wick_quantity_at(own, index);
        if (one->series != NULL) {
            fprintf(file, "<g transform='translate(%d %d)'>\n", chart % COLUMNS * CELL_WIDTH + LEFT,
                    chart / COLUMNS * CELL_HEIGHT + TOP);
            print_chart(file, own, one);
            fputs("</g>\n", file);
            chart++;
        }
    }
    fputs("</svg>\n", file);
}

wick_status wick_write_measurement(const char *path, const wick_measurement *measurement, wick_error *error)
{
    if (!wk_has_extension(path, ".csv") && !wk_has_extension(path, ".svg")) {
        return WK_FAIL(error, WICK_BAD_INPUT, "%.700s: a measurement is written as .csv or .svg", path);
    }
    return wk_print_file(path, wk_has_extension(path, ".csv") ? print_csv : print_plot, measurement, error);
}
