/* The pictures, meshes, cameras and fields that a scene names. libwick reads no files: a loader gives it their arrays.
 */
#ifndef WICK_ASSETS_H
#define WICK_ASSETS_H

#include "wick/core.h"

#define WICK_MOST_PICTURE_SIDE 16384
#define WICK_MOST_TEXTURE_SIDE 8192
#define WICK_MOST_TRIANGLES 10000000
#define WICK_MOST_POSED_VERTICES 50000000 /* vertices, or triangles, times poses */
#define WICK_MOST_FIELD_VOXELS 134217728  /* 512 cubed */

/* 8-bit sRGB with straight alpha, four bytes a pixel, top row first. */
typedef struct wick_image {
    int width, height;
    const uint8_t *rgba;
} wick_image;

/* An animated mesh or camera has several poses, the first at the time 0. Wick joins them by straight lines. */
typedef struct wick_mesh {
    int vertex_count, triangle_count;
    const float *vertices;    /* x, y and z of each, pose after pose */
    const int32_t *triangles; /* three indices each, anticlockwise when seen from outside */
    const float *normals;     /* laid out like the vertices; NULL shades each triangle flat */
    int pose_count;           /* 0 is 1 */
    double poses_per_second;
} wick_mesh;

typedef struct wick_camera_pose {
    float position[3], forward[3], up[3];
} wick_camera_pose;

typedef struct wick_camera {
    const wick_camera_pose *poses;
    int pose_count;
    double poses_per_second;
    float fov;    /* vertical, in degrees */
    float height; /* of an orthographic camera's view; else 0 */
} wick_camera;

/* A box of samples, such as a flow's velocity. */
typedef struct wick_field {
    int counts[3];
    const float *values;  /* [z][y][x][component] */
    float outside[3];     /* the value beyond the box */
    float to_index[3][4]; /* from (x, y, z, 1) in metres to where samples lie on whole numbers */
} wick_field;

typedef enum wick_asset_kind { WICK_IMAGE, WICK_MESH, WICK_FIELD, WICK_CAMERA } wick_asset_kind;

typedef struct wick_asset {
    size_t size;
    wick_asset_kind kind;
    const char *file; /* as the scene writes it */
    const char
        *part; /* the name of a grid or an object in the file; NULL is all its meshes, or its only other that fits */
    int components; /* that a field must have: 1 or 3 */

    /* The loader fills in the one that `kind` names. */
    wick_image image;
    wick_mesh mesh;
    wick_field field;
    wick_camera camera;

    /* What the file says of a mesh's or a camera's space. The scene's own keys overrule it. */
    bool y_up;
    double unit; /* metres; 0 is 1 */
} wick_asset;

typedef struct wick_loader {
    wick_status (*load)(const void *context, wick_asset *asset, wick_error *error);
    void (*unload)(const void *context, wick_asset *asset); /* once the scene has its copy; may be NULL */
    const void *context;
} wick_loader;

#endif
