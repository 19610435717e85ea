/* A validated scene. Each field is a row of the table in parameters.c, which says what it means. */
#ifndef WK_SCENE_SCENE_H
#define WK_SCENE_SCENE_H

#include "scene/document.h"
#include "scene/value.h"
#include "wick/scene.h"

#define WK_MOST_FUELS 16
#define WK_MOST_THINGS 256 /* sources, solids or lights */
#define WK_MOST_CORNERS 256
#define WK_MOST_FRAMES 1000000
#define WK_MOST_PIXELS (8192 * 8192)
#define WK_MOST_VOXELS 1000000000
#define WK_FARTHEST_VOXEL 4000000 /* from the origin along an axis; floats still resolve half a voxel there */
#define WK_MOST_SPREAD 1000       /* diffusion times a frame's seconds, in voxels squared */

/* The first member of every section. */
typedef struct wk_item {
    const char *name;
    const wk_node *node; /* NULL if the scene leaves the section out */
} wk_item;

typedef struct wk_list {
    void *items;
    int count;
} wk_list;

typedef struct wk_geometry {
    wk_item item;
    int type;
    wk_value radius, thickness, length, height, size;
    wk_list points; /* pairs of floats */
} wk_geometry;

/* The first member of sources and solids. */
typedef struct wk_body {
    wk_item item;
    wk_geometry shape;
    wk_value position, rotation, scale;
    const char *attach_to;
    const struct wk_body *carrier;
} wk_body;

typedef struct wk_solid {
    wk_body body;
    wk_value color;
    double mottle, mottle_size;
} wk_solid;

typedef struct wk_fuel {
    wk_item item;
    wk_value heat, burn_rate, oxygen, ignition, soot, tint;
} wk_fuel;

typedef struct wk_amount {
    wk_item item;
    wk_value share;
    int fuel;
} wk_amount;

typedef struct wk_source {
    wk_body body;
    wk_list fuel; /* wk_amount */
    wk_value soot, temperature, velocity, noise;
    double noise_size, start, stop;
    double body_radius; /* what a point or a line is thickened to, if that is more than a voxel */
} wk_source;

typedef struct wk_color_graph {
    wk_item item; /* with no node, the colours are a black body's */
    double channels[3][4];
} wk_color_graph;

typedef struct wk_look {
    wk_item item;
    wk_color_graph colors;
    wk_value brightness, contrast, gas_glow, smoke_density, smoke_color, anisotropy, edge, rim;
} wk_look;

typedef struct wk_bounds {
    wk_item item;
    double min[3], max[3];
} wk_bounds;

enum { WK_CUBIC, WK_LINEAR };

typedef struct wk_fire_settings {
    wk_item item;
    double voxel_size;
    wk_bounds bounds;
    bool floor, sparse;
    int margin, substeps, max_substeps, advection;
    double cutoff, pressure_tolerance, air_temperature, max_temperature, turbulence_size;
    wk_value oxygen, cooling, diffusion, dissipation, soot_decay, lightness, buoyancy, vorticity, turbulence, wind,
        viscosity, expansion;
    wk_list fuels, sources;
    wk_look look;
} wk_fire_settings;

enum { WK_SUN, WK_POINT_LIGHT };

typedef struct wk_light {
    wk_item item;
    int type;
    wk_value direction, position, radius, color, intensity;
} wk_light;

typedef struct wk_camera_settings {
    wk_item item;
    wk_value position, look_at, up, fov, height;
} wk_camera_settings;

typedef struct wk_background {
    wk_value color;
    const char *file;
    bool transparent;
} wk_background;

enum { WK_FILMIC, WK_NO_TONE };
enum { WK_EMISSION_LAYER, WK_SMOKE_LAYER, WK_DEPTH_LAYER, WK_LAYER_KINDS };

/* An entry in a list of words. */
typedef struct wk_choice {
    const char *name;
    int meaning;
} wk_choice;

typedef struct wk_render_settings {
    wk_item item;
    double size[2], quality, haze;
    wk_value exposure, bloom, ambient;
    int tone, lighting;
    wk_background background;
    wk_list layers; /* wk_choice */
} wk_render_settings;

/* WK_GRID_ONE_FUEL + n is fuel n alone. */
enum {
    WK_GRID_DENSITY,
    WK_GRID_TEMPERATURE,
    WK_GRID_FLAME,
    WK_GRID_VELOCITY,
    WK_GRID_SOOT,
    WK_GRID_GAS,
    WK_GRID_FUEL,
    WK_GRID_FLAME_COLOR,
    WK_GRID_ONE_FUEL
};

#define WK_MOST_GRIDS (WK_GRID_ONE_FUEL + WK_MOST_FUELS)

enum { WK_Z_UP, WK_Y_UP };

typedef struct wk_export_settings {
    wk_item item;
    wk_list grids; /* wk_choice */
    bool half;
    double temperature_unit, scale;
    int first_frame, up_axis;
} wk_export_settings;

struct wick_scene {
    wk_item item;
    double fps, duration, warm_up, time_scale;
    int seed;
    wk_fire_settings fire;
    wk_list solids, lights;
    wk_camera_settings camera;
    wk_render_settings render;
    wk_export_settings export;

    double source_size; /* metres; what the defaults follow */
    bool tinted;        /* whether any fuel has a tint */
    wick_scene_facts facts;
    wk_arena arena;
};

/* Whether the scene itself gives the key. */
static inline bool wk_given(const wk_item *section, const char *key)
{
    return wk_child(section->node, key) != NULL;
}

static inline double wk_frame_time(const wick_scene *scene, int frame)
{
    return frame * scene->time_scale / scene->fps;
}

/* For all that lives as long as the scene. */
wk_moment wk_scene_moment(const wick_scene *scene, double time);

/* A source lives from its start to its stop. */
wk_moment wk_source_moment(const wick_scene *scene, const wk_source *source, double time);

/* Half of the shape's size along its own axes, before `scale`. A plane's is 0. */
wk_vector wk_half_size(const wk_geometry *shape, const wk_moment *moment);

#endif
