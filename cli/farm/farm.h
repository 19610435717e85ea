/* What the parts of `wick farm` share. Each of its jobs is the same command again, with `--job` added; it works out the
 * same plan, and does what is missing of its part. */
#ifndef WICK_CLI_FARM_H
#define WICK_CLI_FARM_H

#include "outputs.h"

#define MOST_VARIANTS 64
#define MOST_VARIED 6 /* keys */
#define SHEET_COLUMNS 4

/* The scene with one value of each varied key. */
typedef struct variant {
    input in;
    strings settings, videos;
    strings files;             /* of single frames; the last may be the pictures that videos are made from */
    const char *pictures;      /* that pattern, or NULL */
    char folder[PATH_MAX / 2]; /* its records of what is done */
    outputs to;                /* of `files` */
    input_files inputs;
    uint64_t input_stamp, input_hash; /* of their sizes and times, and of their contents */
} variant;

typedef struct farm {
    const options *given;
    variant *variants;
    int count;
    int frames, jobs; /* the first is of all the variants */
    char folder[PATH_MAX / 2], sheet[PATH_MAX];
    bool on_slurm;
    char program[PATH_MAX];
    uint64_t program_hash;
    char logs[PATH_MAX / 2 + 32]; /* a new folder for each launch */
} farm;

typedef enum stage { SIMULATE, RENDER, FINISH, STAGES } stage;
extern const char *const stage_names[STAGES];

/* variants.c: `all` starts zeroed but for `given`, and is to be freed even after a failure. */
int plan_farm(farm *all);
void free_farm(farm *all);

/* hashes.c: what the results depend on beside the scene's values. The jobs are told the hashes, and so need not each
 * read every file. */
int hash_inputs(farm *all);
void print_hashes(const farm *all, FILE *file);
bool inputs_are_unchanged(const variant *own);

/* records.c. A record holds the sizes and times of files, so that any which has gone or changed is made again. */
bool frame_is_done(const variant *own, int frame);
bool pictures_are_done(const variant *own);
/* Of a video or the contact sheet, which is made from the pictures of `count` variants. */
bool output_is_done(const variant *first, int count, const char *made);
bool sheet_is_done(const farm *all);
int count_missing(const farm *all);
/* The first leaves out the outputs that have failed. */
bool record_frame(const variant *own, int frame, wick_error *error);
bool record_output(const variant *first, int count, const char *made, wick_error *error);

/* jobs.c */
int do_job(farm *all, stage kind, int task);

/* launch.c: runs the stages from `first` on, and waits for them. */
int launch(const farm *all, stage first);
int tasks_of(const farm *all, stage kind);
/* Whether a failure of the stage leaves nothing for the later ones to do. */
bool is_critical(const farm *all, stage kind);
bool write_script(const farm *all, stage kind, char path[PATH_MAX]);
void sleep_and_report(const farm *all, progress *bar, long milliseconds);

/* slurm.c */
bool has_slurm(void);
bool run_on_slurm(const farm *all, stage first, progress *bar);

/* logs.c. A task's exit status on Slurm is in a file named as its log, with this added. */
#define STATUS_SUFFIX ".status"
int make_log_folder(farm *all);
void path_of_log(const farm *all, stage kind, const char *task, char path[PATH_MAX]);
/* Keeps only the logs that say something, and prints the start of each if asked. */
void close_logs(const farm *all, bool print);

#endif
