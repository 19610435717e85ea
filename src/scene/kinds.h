/* The kinds of shapes and of placed forces. */
#ifndef WK_SCENE_KINDS_H
#define WK_SCENE_KINDS_H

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

#endif
