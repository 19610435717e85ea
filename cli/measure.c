/* `wick measure` */
#include "json.h"
#include "overwrites.h"
#include "player.h"

#include <math.h>
#include <string.h>

static void print_table(const wick_measurement *own)
{
    int widest = 0;
    for (int index = 0; index < own->quantity_count; index++) {
        widest = (int)fmax(widest, (double)strlen(wick_quantity_at(own, index)->path));
    }
    for (int index = 0; index < own->quantity_count; index++) {
        const wick_quantity *one = wick_quantity_at(own, index);
        printf("%-*s  ", widest, one->path);
        if (isnan(one->value)) {
            printf("%10s\n", "-");
        } else {
            printf(fabs(one->value) >= 1e4 ? "%10.0f%s%s\n" : "%10.4g%s%s\n", one->value, *one->unit != '\0' ? " " : "",
                   one->unit);
        }
    }
}

static void add_centerline(cJSON *json, const wick_measurement *own)
{
    cJSON *points = cJSON_AddArrayToObject(json, "centerline");
    for (const wick_centerline_point *point = own->centerline; point - own->centerline < own->centerline_count;
         point++) {
        cJSON *row = cJSON_CreateObject();
        cJSON_AddItemToArray(points, row);
        add_rounded(row, "z", point->z, 9);
        add_rounded(row, "temperature", point->temperature, 6);
        add_rounded(row, "speed", point->speed, 6);
    }
}

static cJSON *json_of(const wick_measurement *own)
{
    cJSON *json = start_json();
    cJSON *group = wick_quantity_at(own, 0)->system == NULL ? cJSON_AddObjectToObject(json, "fire") : NULL;
    cJSON *systems = cJSON_AddObjectToObject(json, "particles");
    const char *system = NULL;
    for (int index = 0; index < own->quantity_count; index++) {
        const wick_quantity *one = wick_quantity_at(own, index);
        if (one->system != NULL && (system == NULL || strcmp(system, one->system) != 0)) {
            system = one->system;
            group = cJSON_AddObjectToObject(systems, system);
        }
        add_rounded(group, one->name, one->value, 9);
    }
    if (own->centerline_count > 0) {
        add_centerline(json, own);
    }
    return json;
}

static int measure(const options *given, const input *in, player *play)
{
    if (!open_player(play, given, in, in->last)) {
        return report_run_error(&play->error);
    }
    const wick_scene_text text = scene_text_of(given, in);
    wick_measurement *result = NULL;
    wick_error error;
    const bool measured = wick_measure(&text, &play->playback, &result, &error) == WICK_OK;
    clear_progress(&play->bar);
    if (!measured) {
        return report_run_error(&error);
    }
    int status = EXIT_DONE;
    if (given->json != 0) {
        status = write_json(NULL, json_of(result));
    } else {
        print_table(result);
    }
    for (int index = 0; index < count_of(given->outputs); index++) {
        status =
            wick_write_measurement(given->outputs[index], result, &error) == WICK_OK ? status : report_error(&error);
    }
    wick_measurement_destroy(result);
    return status;
}

int measure_command(const options *given)
{
    for (int index = 0; index < count_of(given->outputs); index++) {
        if (!ends_in(given->outputs[index], ".csv") && !ends_in(given->outputs[index], ".svg")) {
            return complain(EXIT_BAD_INPUT, "%s: measure writes .csv or .svg; --json prints to standard output",
                            given->outputs[index]);
        }
    }
    input in = {0};
    player play = {0};
    int status = read_variant(given, (char *[]){"volumes={}", NULL}, &in); /* no measure reads their files */
    status = status == EXIT_DONE ? check_outputs(&in, given->outputs, count_of(given->outputs), NULL) : status;
    catch_signals();
    status = status == EXIT_DONE ? measure(given, &in, &play) : status;
    stop_player(&play);
    free_input(&in);
    return status;
}
