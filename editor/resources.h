/* The files that are built into the editor: its font, and the presets' pictures. */
#ifndef WICK_EDITOR_RESOURCES_H
#define WICK_EDITOR_RESOURCES_H

typedef struct resource {
    const char *name; /* without folder or extension */
    const char *bytes;
    int length;
} resource;

/* The font comes first, and the last has no name. */
extern const resource resources[];

#endif
