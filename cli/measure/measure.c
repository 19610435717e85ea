/* `wick measure`: a survey as a table, as JSON, and over time as CSV or a plot. */
#include "measures.h"
#include "overwrites.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static void print_table(const survey *own)
{
    int widest = 0;
    for (int index = 0; index < own->count; index++) {
        const int width = (int)strlen(own->measures[index].path);
        widest = width > widest ? width : widest;
    }
    for (const measure *one = own->measures; one < own->measures + own->count; one++) {
        printf("%-*s  ", widest, one->path);
        if (isnan(one->value)) {
            printf("%10s\n", "-");
        } else {
            printf(fabs(one->value) >= 1e4 ? "%10.0f%s%s\n" : "%10.4g%s%s\n", one->value,
                   *one->of->unit != '\0' ? " " : "", one->of->unit);
        }
    }
}

static void print_group(const measure *first, int count)
{
    for (int index = 0; index < count; index++) {
        printf("%s\"%s\": ", index == 0 ? "{" : ", ", first[index].of->name);
        isfinite(first[index].value) ? printf("%.9g", first[index].value) : printf("null");
    }
    putchar('}');
}

static void print_json(const survey *own)
{
    const int first_system = own->has_fire ? FIRE_MEASURES : 0;
    fputs("{\n", stdout);
    if (own->has_fire) {
        fputs("  \"fire\": ", stdout);
        print_group(own->measures, FIRE_MEASURES);
        fputs(",\n", stdout);
    }
    fputs("  \"particles\": {", stdout);
    for (int index = first_system; index < own->count; index += SYSTEM_MEASURES) {
        fputs(index > first_system ? ",\n    " : "\n    ", stdout);
        print_json_text(stdout, own->measures[index].system);
        fputs(": ", stdout);
        print_group(&own->measures[index], SYSTEM_MEASURES);
    }
    fputs(own->count > first_system ? "\n  }\n}\n" : "}\n}\n", stdout);
}

static void print_heading(FILE *file, const char *text)
{
    const char *quote = strpbrk(text, ",\"\r\n") != NULL ? "\"" : "";
    fprintf(file, ",%s", quote);
    for (; *text != '\0'; text++) {
        fprintf(file, *text == '"' ? "\"%c" : "%c", *text);
    }
    fputs(quote, file);
}

static void print_csv(const void *context, FILE *file)
{
    const survey *own = context;
    for (int frame = -1; frame < own->frames; frame++) {
        frame < 0 ? fprintf(file, "frame,time")
                  : fprintf(file, "%d,%.9g", own->in.first + frame * own->in.step, time_of(own, frame));
        for (const measure *one = own->measures; one < own->measures + own->count; one++) {
            if (one->of->over_time && frame < 0) {
                print_heading(file, one->path);
            } else if (one->of->over_time) {
                isnan(one->series[frame]) ? fputc(',', file) : fprintf(file, ",%.9g", one->series[frame]);
            }
        }
        fputc('\n', file);
    }
}

static bool ends_in(const char *path, const char *extension)
{
    return strrchr(path, '.') != NULL && strcasecmp(strrchr(path, '.'), extension) == 0;
}

static int check_outputs(char *const *paths, const input *in)
{
    for (int index = 0; index < count_of(paths); index++) {
        if (!ends_in(paths[index], ".csv") && !ends_in(paths[index], ".svg")) {
            return complain(EXIT_BAD_INPUT, "%s: measure writes .csv or .svg; --json prints to standard output",
                            paths[index]);
        }
    }
    file_uses uses = {0};
    note_inputs(&uses, in);
    for (int index = 0; index < count_of(paths); index++) {
        note_output(&uses, paths[index]);
    }
    const int status = refuse_overwrites(&uses);
    wick_error error;
    for (int index = 0; index < count_of(paths) && status == EXIT_DONE; index++) {
        if (wick_check_writable(paths[index], &error) == WICK_OK) {
            break;
        }
        if (paths[index + 1] == NULL) {
            return complain_of(&error); /* none of them can be written */
        }
    }
    return status;
}

static int report(const options *given, const survey *own)
{
    wick_error error;
    int status = EXIT_DONE;
    given->json != 0 ? print_json(own) : print_table(own);
    for (int index = 0; index < count_of(given->outputs); index++) {
        const char *path = given->outputs[index];
        if (write_text(path, ends_in(path, ".csv") ? print_csv : print_plot, own, &error) != WICK_OK) {
            status = complain_of(&error);
        }
    }
    return status;
}

int measure_command(const options *given)
{
    survey own = {0};
    player play = {.events = true};
    int status = plan_survey(given, NULL, &own);
    status = status == EXIT_DONE ? check_outputs(given->outputs, &own.in) : status;
    catch_signals();
    if (status == EXIT_DONE) {
        status = start_player(&play, given, &own.in, own.in.last) ? take_survey(given, NULL, true, &play, &own)
                                                                  : complain_of_player(&play);
    }
    status = status == EXIT_DONE ? report(given, &own) : status;
    stop_player(&play);
    free_survey(&own);
    return status;
}
