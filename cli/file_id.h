/* Tells whether two paths mean one file, however they are spelt and whether or not it exists yet. */
#ifndef WICK_CLI_FILE_ID_H
#define WICK_CLI_FILE_ID_H

#include <limits.h>
#include <stdint.h>

/* As realpath, but what does not exist is taken as the folders and the file that would be made. The root is "". */
void resolve_path(const char *path, char resolved[PATH_MAX]);

/* Goes on from a folder that is resolved already. */
void resolve_within(char resolved[PATH_MAX], const char *path);

/* A hash of the inode of as much of a resolved path as exists, and of the rest of its text. */
uint64_t file_id(const char *resolved);

#endif
