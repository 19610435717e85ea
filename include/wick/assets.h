/* The pictures, meshes, cameras, fields, volumes and other scenes that a scene names. libwick reads no files: a loader
 * gives it their arrays.
 */
#ifndef WICK_ASSETS_H
#define WICK_ASSETS_H

#include "wick/core.h"

#define WICK_MOST_PICTURE_SIDE 16384
#define WICK_MOST_TEXTURE_SIDE 8192
#define WICK_MOST_TRIANGLES 10000000
#define WICK_MOST_POSED_VERTICES 50000000 /* vertices, or triangles, times poses */
#define WICK_MOST_VOLUME_VOXELS 500000000
#define WICK_MOST_FIELD_VOXELS 134217728 /* 512 cubed */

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

/* A camera's lens at one of its poses. What a file does not give is 0. */
typedef struct wick_lens {
    float fov, height;          /* as in wick_camera; without either, the next two give the view */
    float focal_length, sensor; /* millimetres; the second is its width */
    float shift[2];             /* to the right and upward, in widths of the picture */
    float f_stop, focus;        /* the second in the file's units */
} wick_lens;

/* A box of samples, such as a flow's velocity. */
typedef struct wick_field {
    int counts[3];
    const float *values;  /* [z][y][x][component] */
    float outside[3];     /* the value beyond the box */
    float to_index[3][4]; /* from (x, y, z, 1) in metres to where samples lie on whole numbers */
} wick_field;

#define WICK_BLOCK_SIDE 8
#define WICK_BLOCK_VOXELS 512

typedef struct wick_grid {
    const char *name;
    int components; /* 1, or 3 for a velocity or a colour */
    bool is_velocity;
    const float *values; /* [block][x][y][z][component]; 0 in still air */
} wick_grid;

/* The values of `fire.look` at one frame, for a `density` in place of the soot. */
typedef struct wick_look {
    bool known;
    bool floor;
    double brightness, contrast, gas_glow, edge, rim, anisotropy, air_temperature;
    double smoke_color[3];
    double graph[3][4]; /* all 0 for a black body */
} wick_look;

/* Grids as cubic blocks of voxels. Voxel (i, j, k) has its
 * centre at (i + 0.5, j + 0.5, k + 0.5) * voxel_size. All that lies outside the blocks is 0. */
typedef struct wick_volume {
    size_t size;
    double voxel_size;
    double temperature_unit; /* kelvin */
    bool half;               /* the scene asks for files of 16-bit floats */
    int block_count;
    const int32_t *corners; /* i, j and k of each block's first voxel; multiples of WICK_BLOCK_SIDE */
    int grid_count;
    const wick_grid *grids;
    wick_look look;
    bool y_up;
    double scale; /* its units in a metre */
} wick_volume;

/* What else is to be said of an exported volume. */
typedef struct wick_volume_metadata {
    size_t size;
    double origin[3];     /* added to each voxel's centre, so that another tool's voxels need no resampling */
    double smoke_density; /* the look's extinction for a `density` of 1; another tool's densities stay as they were */
    double exposure;      /* stops; what `render.exposure: auto` found for a real fuel's flame */
    double frame_seconds; /* if not 0, a VDB file is to have its velocity per frame too */
} wick_volume_metadata;

/* What is wanted of one of a scene's `volumes`: with a voxel size, the grids `density`, `temperature`, `flame_color`
 * and `vel`, as far as the file has them, resampled into the world but with their values as they are. Without, a
 * survey. */
typedef struct wick_volume_wish {
    int number;                                   /* in a sequence; -1 asks for its range, and the last file */
    const char *density, *temperature, *velocity; /* the file's names for them; NULL for the usual ones */
    bool with_velocity;
    double voxel_size;
    double to_world[3][4]; /* from (x, y, z, 1) in the file's space */
} wick_volume_wish;

/* In the file's own space and units. A file of a sequence that has none of the grids has the voxel size 0. */
typedef struct wick_volume_survey {
    bool numbered;
    int first, last;
    double low[3], high[3], voxel_size;
    double densest, hottest;
} wick_volume_survey;

/* More of a survey. A loader may leave it alone. */
typedef struct wick_volume_details {
    bool without_densest, without_hottest; /* set by the caller if it has no use for them */
    bool tinted;                           /* the file has a `flame_color` */
    int step;                              /* between the numbers of a sequence; 0 is 1 */
    double corner[3];                      /* of any of its voxels, so that they can be taken as they are */
    double smoke_density;                  /* as in wick_volume_metadata; 0 is 1 */
    double exposure;                       /* the same */
} wick_volume_details;

/* What is painted on a mesh. The caller sets the first four, and the loader those of the rest that they ask for. */
typedef struct wick_paint {
    const char *material, *weight; /* names, or NULL; the second is a bone's or an attribute's */
    bool with_colors, with_uvs;

    /* For each vertex */
    const float *weights; /* that weight, or 1; but 0 on the faces of other materials */
    const float *colors;  /* RGBA */
    const float *uvs;     /* from a picture's top left */
} wick_paint;

/* What is wanted of an OpenColorIO config, which is the asset's `file`, or if that is empty the environment's. The
 * caller sets the first three, and the asset's `chromaticities` if it knows the space by that name itself. If not, the
 * loader does. */
typedef struct wick_view_transform {
    const char *color_space;
    const char *display, *view; /* empty for the config's default; both NULL if no transform is wanted */

    /* From that space to the display's values, in place, on any thread. The scene releases it when it is destroyed. */
    void (*apply)(const void *transform, float *rgb, int count);
    void (*release)(void *transform);
    void *transform;
} wick_view_transform;

typedef enum wick_asset_kind {
    WICK_IMAGE,
    WICK_MESH,
    WICK_FIELD,
    WICK_CAMERA,
    WICK_VOLUME,
    WICK_SCENE,
    WICK_COLOR_CONFIG
} wick_asset_kind;

typedef struct wick_asset {
    size_t size;
    wick_asset_kind kind;
    const char *file; /* as the scene writes it */
    const char
        *part; /* the name of a grid or an object in the file; NULL is all its meshes, or its only other that fits */
    int components; /* that a field must have: 1 or 3 */
    wick_volume_wish wish;

    /* The loader fills in the one that `kind` names. */
    wick_image image;
    wick_mesh mesh;
    wick_field field;
    wick_camera camera;
    wick_volume volume; /* of a survey, only its look and its temperature's unit, or 0 */
    wick_volume_survey survey;

    /* What the file says of its space. The scene's own keys overrule it. */
    bool y_up;
    double unit; /* metres; 0 is 1 */

    /* Beside `image`, where 8 bits would lose something: the same pixels as four linear, premultiplied floats. Else
     * NULL. A backdrop may be a sequence: it is asked for with `wish.number`, and answered in `survey`, as volumes are.
     */
    const float *linear_rgba;

    /* Of a mesh or a camera. Which of the file's axes become x, y and z: from 1, and negative if reversed, so that
     * `y_up` is {1, -3, 2}. All 0 leaves it to `y_up`. */
    int axes[3];
    /* The seconds of each of its poses, in order, in place of even steps; or NULL. Two at one time make a jump. A loop
     * runs from the first to the last. */
    const double *pose_times;

    wick_volume_details details;

    size_t pose_stride, grid_stride; /* the loader's, of `camera.poses` and `volume.grids`; 0 is that of version 0.1 */

    wick_paint paint;

    const char *text; /* of a scene that another includes */
    size_t text_length;

    double fps;              /* the scene's, which times a sequence of meshes */
    const wick_lens *lenses; /* one for each of a camera's poses, in place of its `fov` and `height`; or NULL */

    /* Of a picture or a colour space: CIE x and y of red, green, blue and white. All 0 is Rec. 709, unless the picture
     * is `in_working_space`, as an EXR file that names none is taken to be. */
    float chromaticities[8];
    bool in_working_space;
    wick_view_transform view;
} wick_asset;

typedef struct wick_loader {
    wick_status (*load)(const void *context, wick_asset *asset, wick_error *error);
    void (*unload)(const void *context, wick_asset *asset); /* once the scene has its copy; may be NULL */
    const void *context;
} wick_loader;

#endif
