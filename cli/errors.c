#include "cli.h"

#include <stdarg.h>

static _Thread_local strings *collected;

void collect_errors(strings *into)
{
    collected = into;
}

static void say(const char *prefix, const char *message)
{
    if (collected != NULL) {
        add_string(collected, "%s", message);
    } else {
        fprintf(stderr, "%s%s\n", prefix, message);
    }
}

int complain(int status, const char *format, ...)
{
    char message[4 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    say("wick: ", message);
    return status;
}

/* Bad input starts with the file and line, for editors to jump to. */
int report_error(const wick_error *error)
{
    say(error->status == WICK_BAD_INPUT ? "" : "wick: ", error->message);
    return error->status == WICK_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILED;
}
