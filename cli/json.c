#include "json.h"

#include "cli.h"

#include <stdlib.h>
#include <string.h>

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

int write_json(const char *path, cJSON *json)
{
    char *text = cJSON_Print(json);
    wick_error error;
    int status = text == NULL || ran_out ? out_of_memory() : EXIT_DONE;
    if (status == EXIT_DONE && path == NULL) {
        puts(text);
    } else if (status == EXIT_DONE) {
        const size_t length = strlen(text);
        text[length] = '\n';
        status = wick_write_bytes(path, text, length + 1, &error) == WICK_OK ? EXIT_DONE : report_error(&error);
    }
    free(text);
    cJSON_Delete(json);
    return status;
}
