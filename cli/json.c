#include "json.h"

#include "cli.h"

#include <stdlib.h>

static bool ran_out;

static void *allocate(size_t size)
{
    void *memory = malloc(size);
    ran_out |= memory == NULL;
    return memory;
}

cJSON *start_json(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
    return cJSON_CreateObject();
}

void add_rounded(cJSON *object, const char *name, double value, int digits)
{
    char text[32];
    snprintf(text, sizeof text, "%.*g", digits, value);
    cJSON_AddNumberToObject(object, name, strtod(text, NULL));
}

static void print_line(const void *text, FILE *file)
{
    fprintf(file, "%s\n", (const char *)text);
}

int write_json(const char *path, cJSON *json)
{
    char *text = cJSON_Print(json);
    wick_error error;
    int status = text == NULL || ran_out ? out_of_memory() : EXIT_DONE;
    if (status == EXIT_DONE && path == NULL) {
        puts(text);
    } else if (status == EXIT_DONE && write_text(path, print_line, text, &error) != WICK_OK) {
        status = complain_of(&error);
    }
    free(text);
    cJSON_Delete(json);
    return status;
}
