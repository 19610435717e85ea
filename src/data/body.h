/* Shapes, the bodies that have them, and placed forces, as a scene describes them. */
#ifndef WK_DATA_BODY_H
#define WK_DATA_BODY_H

#include "data/kinds.h"
#include "data/mesh.h"
#include "data/value.h"

/* The first member of every section. */
typedef struct wk_item {
    GLOBAL const char *name;
    GLOBAL const struct wk_node *node; /* NULL if the scene leaves the section out */
} wk_item;

WK_RECORD(wk_list, BUFFER(GLOBAL void *, items), PLAIN(int count;));

/* The keys of a mesh or a camera that comes from a file. */
WK_RECORD(wk_imported,
    HOST(GLOBAL const char *file, *object;),
    PLAIN(int up_axis;
          double unit, time_offset;
          bool loop;));

/* Which part of a mesh's file is taken. */
typedef struct wk_paint {
    wk_item item;
    GLOBAL const char *material, *texture, *weight;
    int channel;
    bool vertex_color, invert;
    double threshold;
} wk_paint;

WK_RECORD(wk_geometry,
    HOST(wk_item item;
         struct wk_list vertices, triangles, knots; /* threes of floats; the last are a curve's */
         struct wk_paint paint;
         double width;
         bool closed;),
    PLAIN(int type;
          double shell;),
    EMBEDDED(wk_imported, import),
    EMBEDDED(wk_value, radius, thickness, length, height, size),
    EMBEDDED(wk_list, points), /* pairs of floats */
    RECORD(wk_mesh, mesh)); /* also of a polygon that emits particles */

static inline bool wk_is_shell(const wk_geometry *shape)
{
    return wk_narrow(shape->shell) > 0;
}

/* Half the sides of the box about the shape's position that holds it, before `scale`. A plane's are 0. */
wk_vector wk_half_size(const wk_geometry *shape, const wk_moment *moment);

/* How much those change. */
wk_vector wk_growth(const wk_geometry *shape, const wk_moment *from, const wk_moment *to);

/* As wk_half_size, but for a mesh those of its first pose, wherever that lies. */
wk_vector wk_half_span(const wk_geometry *shape, const wk_moment *moment);

/* The first member of sources, solids, volumes and particle systems. */
WK_RECORD(wk_body,
    HOST(wk_item item;
         GLOBAL const char *attach_to;),
    EMBEDDED(wk_geometry, shape),
    EMBEDDED(wk_value, position, rotation, scale),
    RECORD(wk_body, parent), /* the solid that it rides on */
    PLAIN(wk_moment life;)); /* from its start to its stop, with the scene's seed */

static inline wk_moment wk_body_moment(const wk_body *body, double time)
{
    wk_moment moment = body->life;
    moment.time = time;
    return moment;
}

/* Of a fuel. One with no name is of the first. */
WK_RECORD(wk_amount, HOST(wk_item item;), EMBEDDED(wk_value, share), PLAIN(int fuel;));

WK_RECORD(wk_bounds, HOST(wk_item item;), PLAIN(double min[3], max[3];));

/* As a wick_field. */
WK_RECORD(wk_field,
    BUFFER(GLOBAL const float *, values), /* NULL if there is no file */
    PLAIN(int counts[3];
          float outside[3], to_index[3][4];));

/* With no node, it limits nothing. */
typedef struct wk_mask_settings {
    struct wk_body body;
    double softness, ramps[WK_RAMP_KINDS][2];
    bool invert;
} wk_mask_settings;

WK_RECORD(wk_force_settings,
    HOST(wk_item item;
         GLOBAL const char *file, *grid;
         struct wk_mask_settings mask;
         struct wk_list knots; /* a curve's, as threes of floats */
         struct wk_value speed, radius, suction, orbit;
         bool closed;),
    EMBEDDED(wk_list, polyline), /* along their spline */
    PLAIN(int type;
          double size, pace, interval, falloff, tightness, core;),
    EMBEDDED(wk_value, strength, magnitude, diffusivity, position, axis, velocity, electric, magnetic, coupling),
    EMBEDDED(wk_field, field));

#endif
