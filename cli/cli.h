/* The `wick` command. It uses only the public headers. */
#ifndef WICK_CLI_H
#define WICK_CLI_H

#include "wick/io.h"
#include "wick/tools.h"
#include "wick/wick.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#ifdef _WIN32
#define SLASHES "/\\"
#define PRINTING(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#else
#define SLASHES "/"
#define PRINTING(index) __attribute__((format(printf, index, (index) + 1)))
#endif

enum { EXIT_DONE, EXIT_FAILED, EXIT_BAD_INPUT };

/* Hears of the frames that are done, between steps. Returning false stops the work. */
typedef struct listener {
    bool (*keep_going)(void *context, int done, int frames);
    void *context;
} listener;

/* The command line, as typed. */
typedef struct options {
    const char *scene_name; /* a scene or a preset */
    char **outputs, **settings;
    char *frames, *stats, *threads, *device, *max_memory, *cache;
    int quiet, markdown, preview;

    char *grid, *cell, *maps, *alpha, *camera, *encoding, *engine;
    int loop, v_down, green_down, fit;

    const char *const *words; /* all of them */
    char **varied, **sbatch;
    char *jobs, *job, *task, *tasks, *hashes;
    int local;

    char **tuned, **wanted;
    int json;

    /* For a command that the editor runs: the scene in place of the file's, and who watches. */
    const char *text;
    listener watcher;
} options;

/* Each prints its own errors, and returns the exit status. The first picks one of the others. */
int perform_command(int count, char **arguments);
int run_command(const options *given);
int flipbook_command(const options *given);
int farm_command(const options *given);
int view_command(const options *given);
int measure_command(const options *given);
int fit_command(const options *given);
int check_command(const options *given);
int new_command(const options *given);
int schema_command(const options *given);
int devices_command(const options *given);

/* Prints "wick: " and the message, and returns `status`. */
PRINTING(2) int complain(int status, const char *format, ...);
int report_error(const wick_error *error);

static inline int out_of_memory(void)
{
    complain(0, "out of memory");
    return EXIT_FAILED;
}

/* helpers.c. A list may be NULL, and ends with NULL. */
int count_of(char *const *list);
void free_list(char **list);
double seconds_now(void);
const char *name_in(const char *path);
bool ends_in(const char *path, const char *extension); /* in any letter case */

/* Makes it one of bad input, and returns false. */
PRINTING(2) bool fail(wick_error *error, const char *format, ...);

/* A list that grows. It starts zeroed. */
typedef struct strings {
    char **list;
    int count;
    bool failed; /* for want of memory */
} strings;

/* Returns the new string, or NULL. */
PRINTING(2) const char *add_string(strings *own, const char *format, ...);

/* This thread's errors then go into the list, and not to the terminal. */
void collect_errors(strings *into);

/* Adds a copy of each. */
void add_strings(strings *own, char *const *list);

/* These move `text` past what they find; the first gives -1 if there is no number. */
int parse_number(const char **text);
bool skip_char(const char **text, char mark);

/* A hash of a file's size and time of modification, and of one thing more; 0 if the file is missing. */
typedef enum stamp_kind { PLAIN_STAMP, WITH_INODE, WITH_CHANGE_TIME } stamp_kind;
uint64_t file_stamp(const char *path, stamp_kind kind);

/* patterns.c: where in the path its first field for a number starts, or else its length. */
size_t field_start(const char *pattern);
/* Adds the paths of the files that fit the pattern, by rising number. */
void list_sequence(const char *pattern, strings *paths);

/* input.c: a scene, with the options that say how to play it. */
typedef struct input {
    wick_scene *scene;
    wick_loader loader;
    const char *scene_name;
    char *text;
    size_t length;
    bool is_preset;
    strings assets;          /* the files as the scene names them, each after a digit for its wick_asset_kind */
    strings migrated;        /* the settings that an old cache needs, in place of those given; or none */
    char name[NAME_MAX + 1]; /* without folder or extension */
    int threads;
    int device; /* its index, or -1 for the CPU */
    size_t max_memory;
    int first, last, step; /* the frames to write */
    wick_isa isa;
} input;

/* `in` starts zeroed, and is to be freed even after a failure. */
int read_machine_options(const options *given, input *in);
int read_input(const options *given, input *in);
int read_variant(const options *given, char *const *more_settings, input *in);
void free_input(input *in);
/* With the options' settings. */
wick_scene_text scene_text_of(const options *given, const input *in);
/* A file of that name comes before a preset; a folder does not. */
const wick_preset *preset_meant_by(const char *scene_name);

/* All that a scene reads but its own file. The paths include the sequences' members. */
typedef struct input_files {
    strings paths, sequences;
} input_files;

/* `files` starts zeroed, and is to be freed even after a failure. */
int list_input_files(const input *in, input_files *files);
void free_input_files(input_files *files);

/* scene_text.c. The texts start as NULL, and are to be freed even after a failure. */
bool read_scene_bytes(const char *path, char **text, size_t *length, wick_error *error);
char *in_quotes(const char *name);            /* as YAML; or NULL */
char *scene_of_volume(const char *path);      /* with one, which is named `volume`; or NULL */
void keep_text(void *copy, const char *text); /* a wick_text_sink that fills in a char * */
bool read_scene_file(const char *path, char **text, wick_error *error);
bool read_scene_text(const char *scene_name, char **text, wick_error *error);
bool edit_text(const char *name, const char *text, char *const *settings, char **edited, wick_error *error);
/* Over a scene that is there, which keeps its permissions and any symbolic link to it. */
bool save_scene(const char *path, const char *text, wick_error *error);
/* A key's first number, or NAN if there is no such key. */
double number_in(const wick_scene *scene, const char *path);

/* machine_posix.c or machine_windows.c */
int usable_cores(void);
size_t usable_memory(void);
/* Has Ctrl-C and its like call this, in place of ending the program. */
void on_interruption(void (*note)(int signal));
/* The folder, made if need be, in which the user's programs keep what they can make again; or false. */
bool find_cache_folder(char folder[PATH_MAX]);

#endif
