/* A copy of each document's unsaved text, in the user's own folder, which only a crash leaves behind. */
#ifndef WICK_EDITOR_RECOVERY_H
#define WICK_EDITOR_RECOVERY_H

#include "model/document.h"

typedef struct recovery {
    char file[PATH_MAX]; /* empty while there is none */
    int lock;            /* held on a file beside it, so that another editor leaves it alone */
    int version;
    double written;
} recovery;

/* Writes it, at most twice a second unless `at_once`, or removes it if all is saved. `path` is the document's, whole.
 */
void keep_recovery(recovery *own, document *of, const char *path, bool at_once);
void drop_recovery(recovery *own);

typedef struct leftover {
    char file[PATH_MAX], path[PATH_MAX];
    bool had_file, file_changed; /* the second since the text was last saved */
    char *text;
} leftover;

/* The visitor keeps no pointer. */
void visit_leftovers(void (*visit)(void *context, const leftover *found), void *context);

#endif
