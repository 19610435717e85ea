/* A validated scene. Each field is a row of the table in parameters.c, which says what it means. */
#ifndef WK_SCENE_SCENE_H
#define WK_SCENE_SCENE_H

#include "base/color.h"
#include "base/memory.h"
#include "data/system.h"
#include "scene/document.h"
#include "scene/texture.h"
#include "wick/scene.h"

#define WK_MOST_THINGS 10000 /* sources, solids, lights or particle systems */
#define WK_LONGEST_CHAIN 256 /* solids that ride on one another */
#define WK_MOST_CORNERS 256
#define WK_MOST_INCLUDES 256 /* in all, with those of included scenes */
#define WK_MOST_DEBRIS 20000 /* particles that are drawn as solids */
#define WK_MOST_ENVIRONMENTS 8
#define WK_MOST_FRAMES 1000000
#define WK_MOST_PIXELS (8192 * 8192)
#define WK_MOST_PHOTONS 10000000
#define WK_MOST_VOXELS 1000000000
#define WK_FARTHEST_VOXEL 4000000  /* from an instance's origin along an axis; floats still resolve half a voxel */
#define WK_FARTHEST_TILE 125000000 /* of that origin from the world's; exported voxels are numbered in 32 bits */
#define WK_LONGEST_SWEEP 4096      /* voxels that a source or a burning particle may cross in a step */
#define WK_MOST_FIRE_STEPS 1000
#define WK_MOST_SPREAD 1000 /* diffusion times a frame's seconds, in voxels squared */

/* An entry in a list of words. */
typedef struct wk_choice {
    const char *name;
    int meaning;
} wk_choice;

enum { WK_Z_UP, WK_Y_UP };

/* That of all colours in a scene. */
typedef struct wk_color_space {
    float chromaticities[8];
    bool is_rec709;
    wk_color_matrix from_rec709, to_rec709;
} wk_color_space;

/* color_space.c */
wk_color_matrix wk_conversion_of_picture(const wk_color_space *space, const wick_asset *asset);

typedef struct wk_solid {
    wk_body body;
    int role;
    wk_value color;
    double mottle, mottle_size, embers;
} wk_solid;

typedef struct wk_fuel {
    wk_item item;
    wk_value heat, burn_rate, oxygen, ignition, soot, tint, pyrolysis, release, ember;
    int like; /* a real fuel's row in real_fuels.c, from 1 */
    double heat_of_combustion, soot_yield, radiant_share;

    double oxygen_per_kg, heat_capacity, sooting, pool_flux, pool_extinction; /* as in that row */
} wk_fuel;

bool wk_is_wood(const wk_fuel *fuel);

/* real_fuels.c: what a pool of so many square metres burns, in kg/s. */
double wk_pool_mass_flow(const wk_fuel *fuel, double area);

typedef struct wk_source {
    wk_body body;
    wk_list fuel, solid_fuel; /* wk_amount */
    bool only_solid;          /* it holds the gas at nothing */
    wk_value soot, temperature, velocity, noise, power;
    wk_value speed, direction, inherit, divergence, smoke_color;
    bool outward; /* `direction: outward` */
    double mass, noise_size, start, stop, dousing;
    double burst;         /* from 0 for a `mass` that leaks out, to 1 for one that comes faster than it can burn */
    double spray_radius;  /* what a burst spreads over */
    double fire_diameter; /* the scale of its real flame's eddies */
    double size;          /* the side of a square as large as its broadest view */
    double body_radius;   /* what a point or a line is thickened to, if that is more than a voxel */
} wk_source;

/* Whether it holds the gas in it at some velocity. */
static inline bool wk_blows(const wk_source *source)
{
    return source->velocity.present || source->speed.present || source->inherit.present;
}

typedef struct wk_color_graph {
    wk_item item; /* with no node, the colours are a black body's */
    double channels[3][4];
    wk_value ramp; /* keyed by kelvin; if it is present, it takes the graph's place */
    const char *picture;
    double range[2];
} wk_color_graph;

typedef struct wk_look {
    wk_item item;
    wk_color_graph colors;
    wk_value brightness, contrast, gas_glow, smoke_density, smoke_color, anisotropy, edge, rim, wrinkles;
    int bands;
    const wk_color_space *space;
} wk_look;

typedef struct wk_fire_masks {
    wk_item item;
    wk_mask_settings of[WK_MASKED_KINDS];
} wk_fire_masks;

enum { WK_CUBIC, WK_LINEAR };
enum { WK_PAPER_FUELS, WK_REAL_FUELS };

typedef struct wk_fire_settings {
    wk_item item;
    double voxel_size;
    wk_bounds bounds;
    bool floor, sparse;
    int margin, substeps, max_substeps, advection, combustion, velocity_voxel_scale, upres;
    double cutoff, pressure_tolerance, air_temperature, max_temperature, turbulence_size, steam;
    wk_value oxygen, cooling, diffusion, dissipation, soot_decay, lightness, buoyancy, vorticity, turbulence, wind,
        viscosity, expansion;
    wk_list fuels, sources, forces;
    wk_fire_masks masks;
    wk_look look;
} wk_fire_settings;

/* A file's voxels, in its own space. */
typedef struct wk_volume_lattice {
    double voxel_size; /* 0 if it has no grids */
    wk_vector corner;
} wk_volume_lattice;

typedef struct wk_volume_settings {
    wk_body body;
    const char *file, *density, *temperature, *velocity;
    double temperature_unit, unit;
    int up_axis, first_frame;
    wk_look look;

    bool numbered, floor;
    int lowest_frame, last_frame, frame_step;
    int by_name;                       /* the index of the volume that has this place in the order of names */
    const wk_volume_lattice *lattices; /* for each file */
    double air_temperature;
    wk_box box; /* around all its frames, in its own metres with z up */
} wk_volume_settings;

enum { WK_SUN, WK_POINT_LIGHT, WK_SPOT_LIGHT, WK_AREA_LIGHT, WK_ENVIRONMENT };

#define WK_SKY_PARTS 64
#define WK_MOST_SKY_SUNS 3

/* A part of an environment, as a directional light. */
typedef struct wk_sky_part {
    wk_vector toward, irradiance;
    double solid_angle; /* 0 for a sun */
} wk_sky_part;

typedef struct wk_environment {
    wk_sky_part parts[WK_SKY_PARTS + WK_MOST_SKY_SUNS];
    int count;
    int width, height;
    const float *rgb; /* NULL unless the picture is to be seen */
} wk_environment;

typedef struct wk_light {
    wk_item item;
    int type;
    wk_value direction, position, radius, color, intensity;
    wk_value angle, blend, size, up, rotation;
    const char *file;
    const wk_environment *environment;
} wk_light;

typedef struct wk_camera_settings {
    wk_item item;
    wk_value position, look_at, up, fov, height;
    wk_value focal_length, sensor, shift, f_stop, focus;
    wk_imported import;
} wk_camera_settings;

typedef struct wk_background {
    wk_value color;
    const char *file;
    wick_image image; /* of a sequence, none */
    const float *linear_rgba;
    wk_color_matrix conversion; /* of that picture */
    int lowest_frame, last_frame;
    bool transparent, numbered, environment;
} wk_background;

enum { WK_FILMIC, WK_NO_TONE };
enum { WK_UNLIT, WK_PHOTONS };
enum { WK_MARCH, WK_CYLINDER_GATHER };

typedef struct wk_photon_settings {
    wk_item item;
    int count, seed, bounces;
    bool outward;
    double strength, min_temperature, step, cutoff, radius, k1, k2, k3;
} wk_photon_settings;

typedef struct wk_render_settings {
    wk_item item;
    double size[2], quality, haze, fog, shutter;
    wk_value exposure, bloom, ambient, shimmer, horizon;
    int tone, lighting, gather, role;
    bool shadows, film;
    wk_photon_settings photons;
    wk_background background;
    wk_list layers; /* wk_choice */
    const char *color_space, *display, *view, *ocio;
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
    WK_GRID_HEAT_RELEASE,
    WK_GRID_OXYGEN,
    WK_GRID_SMOKE_COLOR,
    WK_GRID_ONE_FUEL
};

#define WK_MOST_GRIDS (WK_GRID_ONE_FUEL + WK_MOST_FUELS)

typedef struct wk_export_settings {
    wk_item item;
    wk_list grids; /* wk_choice */
    bool half, frame_velocity;
    double temperature_unit, scale;
    int first_frame, up_axis;
} wk_export_settings;

/* Its parts have been copied into the scene by the time that this is read. */
typedef struct wk_inclusion {
    wk_item item;
    const char *scene;
    double position[3], size, start;
} wk_inclusion;

struct wick_scene {
    wk_item item;
    double fps, duration, warm_up;
    wk_value pace; /* `time_scale`, as it is given */
    int seed;
    bool preview, loop;
    wk_list include;
    wk_fire_settings fire;
    wk_list volumes, particles, solids, lights;
    wk_camera_settings camera;
    wk_render_settings render;
    wk_export_settings export;

    wk_color_space space;
    wick_view_transform view;
    double time_scale;       /* of the simulation's frames; 1 under a speed ramp */
    double seconds;          /* that the film's duration simulates */
    int overlap, lead_in;    /* a loop's last frames, in which its fire and its particles give way to its warm-up's */
    wk_list masks;           /* pointers to those that it gives */
    bool colored;            /* whether some smoke has a colour of its own */
    bool has_water, pushed;  /* whether particles bring the gas those, or momentum */
    double source_size;      /* metres; what the defaults follow */
    double flame_diameter;   /* the characteristic one of its largest real fire */
    double voxel_depth;      /* about the optical depth of a voxel of its real flames and smoke */
    double metered;          /* the stops of `render.exposure: auto`, whether or not that is used */
    bool tinted;             /* whether any fuel has a tint */
    bool has_fire;           /* whether a source or a particle feeds one */
    bool watches;            /* whether some particles depend on the screen */
    bool solids_amended;     /* by a host, in one effect's copy */
    const int *order;        /* the systems' indices, parents before their children */
    double earliest;         /* when the first warm-up starts */
    const wk_node *unloaded; /* a picture that no loader was there to give */
    wick_scene_facts facts;
    wk_arena arena;
};

/* Of the simulation's frames. They are the film's too, but under a speed ramp. */
static inline double wk_frame_time(const wick_scene *scene, int frame)
{
    return frame * scene->time_scale / scene->fps;
}

static inline bool wk_has_speed_ramp(const wick_scene *scene)
{
    return scene->pace.key_count > 0;
}

/* timing.c: the simulated time that a frame of the film shows, and what one frame lasts about there. */
double wk_film_time(const wick_scene *scene, double frame);
double wk_film_frame_seconds(const wick_scene *scene, int frame);

/* The last frame of the film that shows no later time than a frame of the simulation. */
int wk_film_frame_at(const wick_scene *scene, int simulated);

/* From 0 to 1: how far the end of a loop has given way to its warm-up. */
double wk_overlap_share(const wick_scene *scene, double time);

/* The noise that drives a loop's end is that of its warm-up. */
static inline double wk_noise_time(const wick_scene *scene, double time)
{
    return scene->loop && wk_overlap_share(scene, time) > 0 ? time - wk_frame_time(scene, scene->facts.frames) : time;
}

/* For all that lives as long as the scene. */
static inline wk_moment wk_scene_moment(const wick_scene *scene, double time)
{
    return (wk_moment){.time = time, .life_to = scene->seconds, .seed = (uint32_t)scene->seed};
}

static inline bool wk_has_real_flames(const wick_scene *scene)
{
    return scene->fire.combustion == WK_REAL_FUELS && scene->fire.fuels.count > 0;
}

/* Whether the scene itself gives the key. */
static inline bool wk_given(const wk_item *section, const char *key)
{
    return wk_child(section->node, key) != NULL;
}

static inline const wk_system *wk_system_at(const wick_scene *scene, int index)
{
    return (const wk_system *)scene->particles.items + index;
}

static inline bool wk_draws_style(const wick_scene *scene, int style)
{
    bool found = false;
    for (int index = 0; index < scene->particles.count; index++) {
        found |= wk_system_at(scene, index)->draw.style == style;
    }
    return found;
}

/* volumes.c: gives a look the values that a file has for it, where the scene gives none. */
void wk_take_look(wk_look *look, const wick_look *from);

/* From a volume's file to its own metres, with z up. */
wk_vector wk_from_file_space(const wk_volume_settings *volume, wk_vector point);

/* digest.c: the same for scenes whose simulations differ only in the numbers of keys that may change while they play.
 */
uint64_t wk_layout_digest(const wick_scene *scene);

/* amend.c: a copy whose values may change, in `arena`, or NULL. It shares all else with the scene. */
wick_scene *wk_copy_scene(const wick_scene *scene, wk_arena *arena);

/* Makes the value at a dotted path of such a copy a constant. */
typedef struct wk_amendment {
    const char *path;
    const double *numbers;
    int count;
    bool playing;    /* so no voxel and no particle can gain a channel */
    bool hears_hits; /* the host does, of every system */

    wk_value *value, before; /* are filled in */
} wk_amendment;

wick_status wk_amend_scene(wick_scene *scene, wk_amendment *change, wick_error *error);

#endif
