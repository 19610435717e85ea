/* The kinds of shapes, placed forces, solids and layers. */
#ifndef WK_DATA_KINDS_H
#define WK_DATA_KINDS_H

#define WK_MOST_FUELS 16
#define WK_MOST_FORCES 32
#define WK_MOST_BANDS 8

enum wk_shape_type {
    WK_POINT,
    WK_LINE,
    WK_DISC,
    WK_SPHERE,
    WK_RING,
    WK_TORUS,
    WK_RECTANGLE,
    WK_BOX,
    WK_POLYGON,
    WK_CYLINDER,
    WK_CONE,
    WK_PLANE,
    WK_MESH,  /* a signed distance function counts it as its box */
    WK_CURVE, /* this and the next only until the scene has made it a mesh */
    WK_FIGURE
};

/* The keys that placed forces share. One with a `strength` is an acceleration field. */
enum { WK_STRENGTH_KEY = 1, WK_POSITION_KEY = 2, WK_AXIS_KEY = 4, WK_FALLOFF_KEY = 8, WK_CORE_KEY = 16 };

/* Each force's type, its name in a scene, and its shared keys. An acceleration field needs only its row, and its case
 * in field_acceleration() of geometry/forces/fields.h. Add rows at the end, since a type is part of a cache's hash. */
/* clang-format off */
#define WK_FORCE_TYPES(ROW, arg) \
    ROW(arg, WK_RANDOM_FORCE, "random", WK_STRENGTH_KEY) \
    ROW(arg, WK_ATTRACT, "attract", WK_STRENGTH_KEY | WK_POSITION_KEY | WK_AXIS_KEY | WK_FALLOFF_KEY | WK_CORE_KEY) \
    ROW(arg, WK_VORTEX, "vortex", WK_POSITION_KEY | WK_CORE_KEY) \
    ROW(arg, WK_ELECTROMAGNETIC, "electromagnetic", 0) \
    ROW(arg, WK_FLOW, "flow", 0) \
    ROW(arg, WK_EDDY, "eddy", 0) \
    ROW(arg, WK_DRAG, "drag", 0) \
    ROW(arg, WK_DISTURBANCE, "disturbance", 0) \
    ROW(arg, WK_CURVE_FORCE, "curve", WK_POSITION_KEY)
/* clang-format on */

#define WK_FORCE_TYPE(unused, type, name, keys) type,
enum wk_force_type { WK_FORCE_TYPES(WK_FORCE_TYPE, 0) };

/* A bit for each type that has the key. */
#define WK_FORCE_BIT(key, type, name, keys) | (unsigned)((keys) / (key) % 2) << (type)
#define WK_FORCES_WITH(key) (0U WK_FORCE_TYPES(WK_FORCE_BIT, key))

/* What a mask's ramps run over. */
enum { WK_OVER_TEMPERATURE, WK_OVER_SOOT, WK_OVER_SPEED, WK_OVER_HEIGHT, WK_RAMP_KINDS };

/* The keys of the fire that may have masks. */
enum {
    WK_MASKED_TURBULENCE,
    WK_MASKED_VORTICITY,
    WK_MASKED_BUOYANCY,
    WK_MASKED_COOLING,
    WK_MASKED_DISSIPATION,
    WK_MASKED_SOOT_DECAY,
    WK_MASKED_KINDS
};

enum { WK_MATTE, WK_HOLDOUT, WK_CATCHER };

/* Those before the depth are light, and add up to the picture. */
enum {
    WK_EMISSION_LAYER,
    WK_SMOKE_LAYER,
    WK_PARTICLE_LAYER,
    WK_SOLID_LAYER,
    WK_DEPTH_LAYER,
    WK_MOTION_LAYER,
    WK_LAYER_KINDS
};

#endif
