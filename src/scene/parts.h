/* The pieces of a scene that the fire and the particles share. */
#ifndef WK_SCENE_PARTS_H
#define WK_SCENE_PARTS_H

#include "scene/document.h"
#include "scene/mesh.h"
#include "scene/value.h"
#include "wick/assets.h"

#define WK_MOST_FORCES 32

/* The first member of every section. */
typedef struct wk_item {
    const char *name;
    const wk_node *node; /* NULL if the scene leaves the section out */
} wk_item;

/* Whether the scene itself gives the key. */
static inline bool wk_given(const wk_item *section, const char *key)
{
    return wk_child(section->node, key) != NULL;
}

typedef struct wk_list {
    void *items;
    int count;
} wk_list;

/* An entry in a list of words. */
typedef struct wk_choice {
    const char *name;
    int meaning;
} wk_choice;

enum { WK_Z_UP, WK_Y_UP };

/* The keys of a mesh or a camera that comes from a file. */
typedef struct wk_imported {
    const char *file, *object;
    int up_axis;
    double unit;
    bool loop;
} wk_imported;

typedef struct wk_geometry {
    wk_item item;
    int type;
    wk_value radius, thickness, length, height, size;
    wk_list points;              /* pairs of floats */
    wk_list vertices, triangles; /* threes of floats */
    wk_imported import;
    wk_mesh *mesh; /* also of a polygon that emits particles */
} wk_geometry;

/* The first member of sources, solids and particle systems. */
typedef struct wk_body {
    wk_item item;
    wk_geometry shape;
    wk_value position, rotation, scale;
    const char *attach_to;
    int carrier; /* one more than that solid's index, or 0 */
} wk_body;

typedef struct wk_amount {
    wk_item item; /* with no name, it is of the first fuel */
    wk_value share;
    int fuel;
} wk_amount;

typedef struct wk_bounds {
    wk_item item;
    double min[3], max[3];
} wk_bounds;

typedef struct wk_force_settings {
    wk_item item;
    int type;
    wk_value strength, magnitude, diffusivity, position, axis, velocity, electric, magnetic, coupling;
    double size, pace, interval, falloff, tightness, core;
    const char *file, *grid;
    wick_field field; /* with no values if there is no file */
} wk_force_settings;

#endif
