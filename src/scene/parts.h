/* The pieces of a scene that the fire and the particles share. */
#ifndef WK_SCENE_PARTS_H
#define WK_SCENE_PARTS_H

#include "scene/kinds.h"
#include "scene/mesh.h"
#include "scene/value.h"

#if !WK_ON_DEVICE
#include "scene/document.h"
#include "wick/assets.h"
#endif

#define WK_MOST_FORCES 32

#if WK_ON_DEVICE
typedef GLOBAL struct wk_node wk_node;
#endif

/* The first member of every section. */
typedef GLOBAL struct wk_item {
    GLOBAL const char *name;
    const wk_node *node; /* NULL if the scene leaves the section out */
} wk_item;

#if !WK_ON_DEVICE
/* Whether the scene itself gives the key. */
static inline bool wk_given(const wk_item *section, const char *key)
{
    return wk_child(section->node, key) != NULL;
}
#endif

typedef struct wk_list {
    GLOBAL void *items;
    int count;
} wk_list;

/* An entry in a list of words. */
typedef struct wk_choice {
    GLOBAL const char *name;
    int meaning;
} wk_choice;

enum { WK_Z_UP, WK_Y_UP };

/* The keys of a mesh or a camera that comes from a file. */
typedef struct wk_imported {
    GLOBAL const char *file, *object;
    int up_axis;
    double unit;
    bool loop;
} wk_imported;

typedef GLOBAL struct wk_geometry {
    struct wk_item item;
    int type;
    struct wk_value radius, thickness, length, height, size;
    wk_list points;              /* pairs of floats */
    wk_list vertices, triangles; /* threes of floats */
    wk_imported import;
    wk_mesh *mesh; /* also of a polygon that emits particles */
} wk_geometry;

/* The first member of sources, solids and particle systems. */
typedef GLOBAL struct wk_body {
    struct wk_item item;
    struct wk_geometry shape;
    struct wk_value position, rotation, scale;
    GLOBAL const char *attach_to;
    int parent_solid; /* one more than that solid's index, or 0 */
} wk_body;

typedef GLOBAL struct wk_amount {
    struct wk_item item; /* with no name, it is of the first fuel */
    struct wk_value share;
    int fuel;
} wk_amount;

typedef struct wk_bounds {
    struct wk_item item;
    double min[3], max[3];
} wk_bounds;

typedef GLOBAL struct wk_force_settings {
    struct wk_item item;
    int type;
    struct wk_value strength, magnitude, diffusivity, position, axis, velocity, electric, magnetic, coupling;
    double size, pace, interval, falloff, tightness, core;
    GLOBAL const char *file, *grid;
    struct wick_field field; /* with no values if there is no file */
} wk_force_settings;

#endif
