/* The `wick` command. It uses only the public headers. */
#ifndef WICK_CLI_H
#define WICK_CLI_H

#include "wick/io.h"
#include "wick/wick.h"

#include <limits.h>
#include <stdio.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_BAD_INPUT };

/* The command line, as typed. */
typedef struct options {
    const char *subject; /* a scene or a preset */
    char **outputs, **settings;
    char *frames, *stats, *threads, *device, *max_memory, *cache;
    int quiet, markdown;

    char *grid, *cell, *maps, *alpha, *camera;
    int loop, v_down;

    const char *const *words; /* all of them */
    char **varied, **sbatch;
    char *jobs, *job, *task, *tasks;
    int local;
} options;

/* Each prints its own errors, and returns the exit status. */
int run_command(const options *given);
int flipbook_command(const options *given);
int farm_command(const options *given);
int check_command(const options *given);
int new_command(const options *given);
int schema_command(const options *given);
int devices_command(const options *given);

/* Prints "wick: " and the message, and returns `status`. */
__attribute__((format(printf, 2, 3))) int complain(int status, const char *format, ...);
int complain_of(const wick_error *error);

/* helpers.c. A list may be NULL, and ends with NULL. */
int count_of(char *const *list);
void free_list(char **list);
double seconds_now(void);
const char *name_in(const char *path);

/* These move `text` past what they find; the first gives -1 if there is no number. */
int take_number(const char **text);
bool take_mark(const char **text, char mark);

wick_status write_text(const char *path, void (*print)(const void *context, FILE *file), const void *context,
                       wick_error *error);

/* input.c: a scene, with the options that say how to play it. */
typedef struct input {
    wick_scene *scene;
    wick_loader loader;
    bool is_preset;
    char name[NAME_MAX + 1]; /* without folder or extension */
    int threads;
    int device; /* its index, or -1 for the CPU */
    size_t max_memory;
    int first, last, step; /* the frames to write */
    wick_isa isa;
} input;

/* `in` starts zeroed, and is to be freed even after a failure. */
int read_input(const options *given, input *in);
int read_variant(const options *given, const char *const *more_settings, input *in);
void free_input(input *in);

/* machine.c */
int usable_cores(void);
size_t usable_memory(void);

#endif
