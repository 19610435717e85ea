/* The objects of a mesh file, whatever its format, and where its animations put them. Its memory is the file's. */
#ifndef WK_IO_MESH_RIG_H
#define WK_IO_MESH_RIG_H

#include "io/mesh/file.h"
#include "wick/io.h"

#include <assimp/types.h>

typedef enum wk_interpolation { WK_LINEAR_KEYS, WK_STEP_KEYS, WK_SPLINE_KEYS } wk_interpolation;

/* Keys as glTF defines them. It holds its first value before them, and its last after. A constant has one. */
typedef struct wk_curve {
    wk_interpolation interpolation;
    int count;
    int width, stride;   /* floats in a value, and to the next. Four are a quaternion: x, y, z and w */
    double *times;       /* seconds; a constant needs none */
    const float *values; /* a spline's key has three: the tangent in, the value, and the tangent out */
} wk_curve;

typedef struct wk_morph_target {
    float *vertices, *normals; /* what it adds; either may be NULL */
} wk_morph_target;

typedef struct wk_bone {
    int joint;
    struct aiMatrix4x4 inverse_bind;
} wk_bone;

typedef struct wk_influence {
    int vertex, bone;
    float weight;
} wk_influence;

typedef struct wk_primitive {
    int vertex_count, triangle_count, target_count, bone_count;
    size_t influence_count;
    float *vertices, *normals; /* there may be no normals */
    int32_t *triangles;
    wk_morph_target *targets;
    wk_bone *bones;
    wk_influence *influences;

    /* As far as the file's `paint` asks for them, and it has them */
    const char *material;
    float *colors, *uvs, *attribute; /* four, two and one for each vertex */
    int color_width;                 /* 3 if they lack the fourth */
} wk_primitive;

/* What a lens's curves may give. The first two are in glTF's measures: radians, and half the height. The third narrows
 * `fov` as it grows from the lens's own, and the shifts are in millimetres. */
enum { WK_YFOV, WK_YMAG, WK_FOCAL_LENGTH, WK_SHIFT_X, WK_SHIFT_Y, WK_LENS_CURVES };

typedef struct wk_joint_camera {
    bool present;
    int index; /* among a glTF file's cameras */
    wick_lens lens;
    wk_curve curves[WK_LENS_CURVES]; /* those with a count take its place */
    wick_camera_pose local_pose;     /* in its joint's space */
} wk_joint_camera;

enum { WK_TRANSLATION, WK_ROTATION, WK_SCALING, WK_PATHS };

typedef struct wk_joint {
    char *name;
    int parent; /* an earlier joint, or -1 */
    struct aiMatrix4x4 rest;
    bool animated; /* whether `paths` take the place of `rest` */
    wk_curve paths[WK_PATHS];
    int primitive_count, weight_count;
    wk_primitive *primitives;
    wk_curve *weights; /* of its primitives' morph targets */
    wk_joint_camera camera;

    bool chosen; /* to be read */
    bool needed; /* to place what is read */
    struct aiMatrix4x4 to_world;
} wk_joint;

typedef struct wk_rig {
    wk_joint *joints; /* the first holds all that the file shows */
    int count;
    bool starts_at_zero; /* and else at its first key, from where it loops too */
    int axes[3];         /* as in wick_asset */
    double unit;
} wk_rig;

/* STEP keys have a time of their own, so that both sides of a step can be posed at one moment. */
typedef struct wk_pose_time {
    double time, of_steps;
} wk_pose_time;

/* Each reader's file defines one, and model.c lists them. */
typedef struct wk_mesh_format {
    const char *extension;
    /* Leaves the rig's axes and unit alone unless the file gives them. */
    wick_status (*read)(wk_mesh_file *file, wick_asset_kind kind, wk_rig *rig);
    wick_status (*prepare)(wk_mesh_file *file); /* may be NULL, as may the next; it rewrites the bytes before `read` */
    wick_status (*list_files)(wk_mesh_file *file, wick_file_visitor *visit,
                              void *context); /* the others that it reads */
    bool y_up;                                /* unless the file says otherwise; as Blender writes it */
    bool has_cameras;
    bool names_repeat; /* for the parts of one object */
} wk_mesh_format;

/* rig.c */
static inline wk_curve wk_constant_curve(const float *value, int width)
{
    return (wk_curve){.count = 1, .width = width, .stride = width, .values = value};
}

/* When a STEP key takes effect. A file rounds its times to floats, which must not put a step after its own frame. */
static inline double wk_time_of_step(double key_time)
{
    return key_time * (1 - 0x1p-22) - 1e-6;
}

wick_lens wk_lens_at(const wk_joint_camera *camera, wk_pose_time at);

/* Sets the joint's paths to constants, at its rest transform. */
wick_status wk_decompose_rest(wk_mesh_file *file, wk_joint *joint);
struct aiMatrix4x4 wk_matrix_of_paths(const wk_curve paths[WK_PATHS], wk_pose_time at);

/* Sets `to_world` of the joints that are needed. */
void wk_pose_rig(wk_rig *rig, wk_pose_time at);

/* Writes vertices and normals in the world, and returns whether they are mirrored there. `blend` has room for a matrix
 * for each of a skin's vertices and bones. */
bool wk_pose_primitive(const wk_rig *rig, const wk_joint *joint, const wk_primitive *primitive, wk_pose_time at,
                       struct aiMatrix4x4 *blend, float *vertices, float *normals);

/* bake.c: the poses of the chosen joints' meshes, or of their one camera. */
wick_status wk_bake_mesh(wk_mesh_file *file, wk_rig *rig, wick_asset *asset);
wick_status wk_bake_camera(wk_mesh_file *file, wk_rig *rig, wick_asset *asset);

/* paint.c: of the chosen joints' meshes, once those are baked. */
wick_status wk_bake_paint(const wk_mesh_file *file, const wk_rig *rig, wick_asset *asset);

/* timeline.c */
typedef struct wk_timeline {
    int count;
    wk_pose_time *poses;
} wk_timeline;

/* The moments at which to pose the needed joints, so that straight lines between the poses follow their curves. One
 * pose takes `size` of the `most` that there is room for. If `even`, they are evenly spaced from the time 0. */
wick_status wk_plan_poses(wk_mesh_file *file, const wk_rig *rig, double size, double most, bool even, wk_timeline *out);

#endif
