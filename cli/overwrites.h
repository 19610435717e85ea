/* Gathers the files that a command reads and writes, to refuse one that would replace its own input or output. */
#ifndef WICK_CLI_OVERWRITES_H
#define WICK_CLI_OVERWRITES_H

#include "cli.h"

/* Any number of uses may share a file if they have one role, unless they are different outputs. A cache counts as one
 * file, so nothing else may lie in it. */
typedef enum role { OUTPUT, CACHE, FOLDER, INPUT } role;

/* It starts zeroed. The inputs are noted first. */
typedef struct file_uses {
    struct file_use *list;
    size_t count, capacity;
    strings names;     /* as the user or the scene wrote them */
    strings sequences; /* among the inputs */
    int status;
} file_uses;

/* The files that the scene names; and the same with the scene's own. */
void note_assets(file_uses *uses, const input *in);
void note_inputs(file_uses *uses, const input *in);

/* These two do nothing for NULL. */
void note_file(file_uses *uses, const char *path, role kind);
void note_cache(file_uses *uses, const char *folder, const input *in);

void note_sequence(file_uses *uses, const char *pattern, int first, int last, int step);

/* Names a pair that clash, returns the exit status, and frees `uses`. */
int refuse_overwrites(file_uses *uses);

/* All of that for a list of outputs. It also fails if none of the first `needed` can be written. */
int check_outputs(const input *in, char *const *paths, int needed, const char *cache);

#endif
