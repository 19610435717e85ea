/* The objects of a mesh file, and where its animations put them. All of a file's animations play together. */
#ifndef WK_IO_RIG_H
#define WK_IO_RIG_H

#include <assimp/scene.h>
#include <stdbool.h>

typedef struct wk_joint {
    const struct aiNode *node;
    int parent; /* an earlier joint, or -1 */
    const struct aiNodeAnim *track;
    const struct aiMeshMorphAnim *morph;
    double ticks_per_second, morph_ticks_per_second;
    double seconds; /* until it and its ancestors stop moving */
    struct aiMatrix4x4 to_world;
} wk_joint;

typedef struct wk_rig {
    const struct aiScene *scene;
    wk_joint *joints; /* the caller's to free() */
    int count;
    double time;
} wk_rig;

/* False for want of memory. */
bool wk_make_rig(const struct aiScene *scene, wk_rig *rig);

/* The first of that name, or NULL. */
wk_joint *wk_joint_named(const wk_rig *rig, const char *name);

/* How long a joint's mesh moves, with its bones and its morph targets. */
double wk_mesh_seconds(const wk_rig *rig, const wk_joint *joint, const struct aiMesh *mesh);

void wk_pose_rig(wk_rig *rig, double time);

/* Writes the mesh's vertices and normals in the world. `blend` has room for a matrix for each vertex. */
void wk_pose_mesh(const wk_rig *rig, const wk_joint *joint, const struct aiMesh *mesh, struct aiMatrix4x4 *blend,
                  float *vertices, float *normals);

#endif
