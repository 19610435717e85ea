/* The kinds of shapes, placed forces, solids and layers. */
#ifndef WK_DATA_KINDS_H
#define WK_DATA_KINDS_H

#define WK_MOST_FUELS 16
#define WK_MOST_FORCES 32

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
    WK_MESH /* a signed distance function counts it as its box */
};

enum wk_force_type { WK_RANDOM_FORCE, WK_ATTRACT, WK_VORTEX, WK_ELECTROMAGNETIC, WK_FLOW, WK_EDDY };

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
