/* JSON output, through cJSON. */
#ifndef WICK_CLI_JSON_H
#define WICK_CLI_JSON_H

#include <cJSON.h>

/* An empty object. Whatever is added to it need not be checked: write_json knows if memory ran out. */
cJSON *start_json(void);
/* To that many significant digits. What is not finite becomes null. */
void add_rounded(cJSON *object, const char *name, double value, int digits);
/* To standard output if the path is NULL. Frees the object, and returns the exit status. */
int write_json(const char *path, cJSON *json);

#endif
