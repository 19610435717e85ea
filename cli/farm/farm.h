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
    char *settings[MOST_VARIED + 1];
    char **files; /* of single frames, ending with NULL; the last may be the pictures that films are made from */
    char **films;
    char *pictures;            /* that pattern, or NULL */
    char folder[PATH_MAX / 2]; /* its records of what is done */
    outputs to;                /* of `files` */
} variant;

typedef struct farm {
    const options *given;
    variant *variants;
    int count;
    int frames, jobs; /* the first is of all the variants */
    char folder[PATH_MAX / 2], sheet[PATH_MAX];
    bool on_slurm;
    char program[PATH_MAX];
} farm;

typedef enum stage { SIMULATE, RENDER, FINISH, STAGES } stage;
extern const char *const stage_names[STAGES];

/* variants.c: `all` starts zeroed but for `given`, and is to be freed even after a failure. */
int plan_farm(farm *all);
void free_farm(farm *all);

/* jobs.c. A record holds the sizes and times of files, so that any which has gone or changed is made again. */
bool frame_is_done(const variant *own, int frame);
bool films_are_done(const variant *own);
int count_missing(const farm *all);
int do_job(farm *all, stage kind, int task);

/* launching.c: runs the stages from `first` on, each only if the one before it succeeded, and waits for them. */
int launch(const farm *all, stage first);

bool has_slurm(void);

/* The log of one task. */
void path_of_log(const farm *all, stage kind, const char *task, char path[PATH_MAX]);

#endif
