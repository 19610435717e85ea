/* Pictures of the simulation's own state, on a plane through it. */
#ifndef WICK_EDITOR_SLICES_H
#define WICK_EDITOR_SLICES_H

#include "model/space.h"

typedef enum view_mode { PICTURE, TEMPERATURE, VELOCITY, TILES, FUEL, OXYGEN, VIEW_MODES } view_mode;

typedef struct image {
    int width, height;
    uint8_t *pixels; /* RGBA */
} image;

typedef struct slice {
    int axis; /* at right angles to it */
    double at;
} slice;

/* The `export` that gives a mode's volume. */
const char *export_for(view_mode mode);

/* From 0 to 1 along a mode's range. */
void color_in_legend(view_mode mode, double share, uint8_t color[3]);

/* Gives the range that the colours span. False if memory ran out. */
bool draw_slice(const wick_volume *volume, view_mode mode, slice plane, double air_oxygen, const wick_shot *shot,
                const image *to, double range[2]);

#endif
