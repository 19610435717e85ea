/* Meshes and cameras from OBJ, PLY, STL, glTF and FBX files, through Assimp. */
#include "base/error.h"
#include "base/maths.h"
#include "io/mesh/gltf.h"
#include "io/readers.h"
#include "io/mesh/rig.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/version.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define LARGEST_FILE ((off_t)1 << 30)
#define SHARPEST_SMOOTH_EDGE 40.0f /* degrees, where a file has no normals */

/* Every frame of a film at 24, 30 or 60 frames a second is then a pose. A large mesh gets fewer. */
#define MOST_POSES_PER_SECOND 120
#define FEWEST_POSES_PER_SECOND 24
#define USUAL_POSED_VERTICES 4e6

#define CANNOT_READ(file, format, ...) \
    WK_FAIL((file)->error, WICK_BAD_INPUT, "cannot read %.300s: " format, (file)->path, __VA_ARGS__)

typedef struct model {
    const char *path;
    wick_asset *asset;
    wick_error *error;
    bool gltf;
    const struct aiScene *scene;
    wk_rig rig;
    const wk_joint *chosen; /* with its descendants */
} model;

/* In lower case; NULL if Wick does not read that kind. */
static const char *extension_of(const char *path)
{
    static const char *const known[] = {".gltf", ".glb", ".obj", ".ply", ".stl", ".fbx"};
    for (int index = 0; index < WK_COUNT(known) && strrchr(path, '.') != NULL; index++) {
        if (strcasecmp(strrchr(path, '.'), known[index]) == 0) {
            return known[index];
        }
    }
    return NULL;
}

static wick_status check_file(model *file)
{
    struct stat facts;
    const char *extension = extension_of(file->path);
    file->gltf = extension != NULL && strncmp(extension, ".gl", 3) == 0;
    if (file->asset->kind == WICK_CAMERA && !file->gltf) {
        return CANNOT_READ(file, "%s", "expected a .gltf or .glb file");
    }
    if (extension == NULL) {
        return CANNOT_READ(file, "%s", "expected a .obj, .ply, .stl, .gltf, .glb, .fbx or .vdb file");
    }
    if (stat(file->path, &facts) != 0) {
        return CANNOT_READ(file, "%s", strerror(errno));
    }
    if (!S_ISREG(facts.st_mode) || facts.st_size == 0) {
        return CANNOT_READ(file, "%s", S_ISREG(facts.st_mode) ? "it is empty" : "it is not a plain file");
    }
    if (facts.st_size > LARGEST_FILE) {
        return CANNOT_READ(file, "%s", "it is over the limit of 1 GiB");
    }
    const char *flaw = wk_flaw_of_model(file->path, extension);
    return flaw != NULL ? CANNOT_READ(file, "%s", flaw) : WICK_OK;
}

/* Before Assimp works on them. */
static wick_status check_meshes(const model *file, bool *polygons)
{
    double triangles = 0;
    for (unsigned index = 0; index < file->scene->mNumMeshes; index++) {
        const struct aiMesh *mesh = file->scene->mMeshes[index];
        for (unsigned at = 0; at < mesh->mNumVertices; at++) {
            if (!isfinite(mesh->mVertices[at].x + mesh->mVertices[at].y + mesh->mVertices[at].z)) {
                return CANNOT_READ(file, "%s", "a vertex is not a number (NaN), or is infinite");
            }
        }
        for (unsigned face = 0; face < mesh->mNumFaces; face++) {
            if (mesh->mFaces[face].mNumIndices == 0) {
                return CANNOT_READ(file, "%s", "a face has no corners");
            }
            *polygons |= mesh->mFaces[face].mNumIndices > 3;
            triangles += fmax(mesh->mFaces[face].mNumIndices - 2.0, 0);
        }
    }
    if (triangles > WICK_MOST_TRIANGLES) {
        return CANNOT_READ(file, "its %.0f triangles are over the limit of %d", triangles, WICK_MOST_TRIANGLES);
    }
    return WICK_OK;
}

static wick_status import(model *file)
{
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyFloat(options, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, SHARPEST_SMOOTH_EDGE);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
#ifdef AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION
    /* Newer versions would turn the axes themselves, before Wick does. */
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, 1);
#endif
    file->scene = aiImportFileExWithProperties(file->path, aiProcess_ValidateDataStructure, NULL, options);
    aiReleasePropertyStore(options);
    if (file->scene == NULL || file->scene->mRootNode == NULL) {
        return CANNOT_READ(file, "it is cut off, damaged or holds no mesh (%.300s)", aiGetErrorString());
    }
    bool polygons = false;
    WK_TRY(check_meshes(file, &polygons));
    /* glTF has only triangles, and asks that those without normals be flat. */
    const unsigned steps = (polygons ? aiProcess_Triangulate : 0U) | (file->gltf ? 0U : aiProcess_GenSmoothNormals);
    file->scene = aiApplyPostProcessing(file->scene, steps);
    if (file->scene == NULL) {
        return CANNOT_READ(file, "%s", "its faces cannot be cut into triangles");
    }
    return wk_make_rig(file->scene, &file->rig) ? WICK_OK : WK_NO_MEMORY(file->error);
}

static double metadata(const model *file, const char *key, double fallback)
{
    const struct aiMetadata *all = file->scene->mMetaData;
    for (unsigned index = 0; all != NULL && index < all->mNumProperties; index++) {
        const struct aiMetadataEntry *entry = &all->mValues[index];
        if (strcmp(all->mKeys[index].data, key) == 0 && (entry->mType == AI_INT32 || entry->mType == AI_FLOAT)) {
            return entry->mType == AI_INT32 ? (double)*(const int32_t *)entry->mData
                                            : (double)*(const float *)entry->mData;
        }
    }
    return fallback;
}

static wick_status choose_object(model *file)
{
    const char *name = file->asset->part;
    if (name == NULL) {
        file->chosen = file->rig.joints;
        return WICK_OK;
    }
    file->chosen = wk_joint_named(&file->rig, name);
    char names[400] = "";
    for (int index = 0; index < file->rig.count && file->chosen == NULL; index++) {
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%.40s", used > 0 ? ", " : "",
                 file->rig.joints[index].node->mName.data);
    }
    return file->chosen != NULL ? WICK_OK : CANNOT_READ(file, "no object is named \"%.60s\"; it holds %s", name, names);
}

static bool is_chosen(const model *file, const wk_joint *joint)
{
    while (joint != NULL && joint > file->chosen) {
        joint = &file->rig.joints[joint->parent];
    }
    return joint == file->chosen;
}

static int count_poses(double seconds, double size, double *per_second)
{
    const double rate =
        wk_clamp(USUAL_POSED_VERTICES / (size * seconds), FEWEST_POSES_PER_SECOND, MOST_POSES_PER_SECOND);
    const double steps = wk_clamp(ceil(seconds * rate - 1e-3), 0, WICK_MOST_POSED_VERTICES);
    *per_second = steps > 0 ? steps / seconds : 0;
    return (int)steps + 1;
}

/* One pass over the chosen meshes: it counts them, and writes what it has room for. */
typedef struct harvest {
    int64_t vertex_count, triangle_count, most_skinned;
    double seconds;
    int32_t *triangles;
    float *vertices, *normals;
    struct aiMatrix4x4 *blend;
} harvest;

static void reap_mesh(const model *file, const wk_joint *joint, const struct aiMesh *mesh, harvest *all)
{
    if (all->vertices != NULL) {
        wk_pose_mesh(&file->rig, joint, mesh, all->blend, all->vertices + 3 * all->vertex_count,
                     all->normals + 3 * all->vertex_count);
    } else {
        for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
            for (int corner = 0; corner < 3 && face->mNumIndices == 3 && all->triangles != NULL; corner++) {
                all->triangles[3 * all->triangle_count + corner] =
                    (int32_t)(all->vertex_count + face->mIndices[corner]);
            }
            all->triangle_count += face->mNumIndices == 3 ? 1 : 0;
        }
        all->seconds = fmax(all->seconds, wk_mesh_seconds(&file->rig, joint, mesh));
        if (mesh->mNumBones > 0 && mesh->mNumVertices > all->most_skinned) {
            all->most_skinned = mesh->mNumVertices;
        }
    }
    all->vertex_count += mesh->mNumVertices;
}

static harvest reap(const model *file, harvest all)
{
    for (const wk_joint *joint = file->chosen; joint < file->rig.joints + file->rig.count && is_chosen(file, joint);
         joint++) {
        for (unsigned index = 0; index < joint->node->mNumMeshes && all.triangle_count <= WICK_MOST_TRIANGLES;
             index++) {
            reap_mesh(file, joint, file->scene->mMeshes[joint->node->mMeshes[index]], &all);
        }
    }
    return all;
}

static wick_status take_mesh(model *file)
{
    wick_mesh *out = &file->asset->mesh;
    const harvest all = reap(file, (harvest){0});
    const double size = fmax((double)all.vertex_count, (double)all.triangle_count);
    if (all.triangle_count == 0 || all.triangle_count > WICK_MOST_TRIANGLES) {
        return CANNOT_READ(file, "it holds %s triangles; expected from 1 to the limit of %d",
                           all.triangle_count == 0 ? "no" : "too many", WICK_MOST_TRIANGLES);
    }
    out->pose_count = count_poses(all.seconds, size, &out->poses_per_second);
    if (size * out->pose_count > WICK_MOST_POSED_VERTICES) {
        return CANNOT_READ(file, "%.0f vertices in %d poses are over the limit of %d in all; shorten or simplify it",
                           size, out->pose_count, WICK_MOST_POSED_VERTICES);
    }
    const size_t pitch = 3 * (size_t)all.vertex_count;
    int32_t *triangles = malloc(3 * (size_t)all.triangle_count * sizeof *triangles);
    float *vertices = calloc(2 * pitch * (size_t)out->pose_count + 1, sizeof *vertices);
    struct aiMatrix4x4 *blend = malloc((size_t)(all.most_skinned + 1) * sizeof *blend);
    out->vertex_count = (int)all.vertex_count;
    out->triangle_count = (int)all.triangle_count;
    out->triangles = triangles;
    out->vertices = vertices;
    const bool held = triangles != NULL && vertices != NULL && blend != NULL;
    if (held) {
        float *normals = vertices + pitch * (size_t)out->pose_count;
        out->normals = normals;
        reap(file, (harvest){.triangles = triangles});
        for (size_t pose = 0; pose < (size_t)out->pose_count; pose++) {
            wk_pose_rig(&file->rig, pose > 0 ? (double)pose / out->poses_per_second : 0);
            reap(file,
                 (harvest){.vertices = vertices + pitch * pose, .normals = normals + pitch * pose, .blend = blend});
        }
    }
    free(blend);
    return held ? WICK_OK : WK_NO_MEMORY(file->error);
}

/* Assimp 5.2 gives glTF's vertical angle times the aspect ratio, and later ones the true horizontal angle. */
static float vertical_fov(const struct aiCamera *camera)
{
    const double aspect = camera->mAspect > 0 ? (double)camera->mAspect : 1;
    const double given = (double)camera->mHorizontalFOV;
    const bool plain = aiGetVersionMajor() == 5 && aiGetVersionMinor() <= 2;
    return (float)((plain ? given / aspect : 2 * atan(tan(given / 2) / aspect)) * 180 / WK_PI);
}

static wick_status take_camera(model *file)
{
    const struct aiCamera *camera = NULL;
    const wk_joint *joint = NULL;
    int found = 0;
    for (unsigned index = 0; index < file->scene->mNumCameras; index++) {
        const wk_joint *its = wk_joint_named(&file->rig, file->scene->mCameras[index]->mName.data);
        if (its != NULL && is_chosen(file, its)) {
            camera = file->scene->mCameras[index];
            joint = its;
            found++;
        }
    }
    if (found != 1) {
        return CANNOT_READ(file, "it holds %d cameras; expected one, or `object` to name it", found);
    }
    wick_camera *out = &file->asset->camera;
    out->pose_count = count_poses(joint->seconds, 10, &out->poses_per_second);
    if (out->pose_count > USUAL_POSED_VERTICES) {
        return CANNOT_READ(file, "its camera moves for %g s, which is too long", joint->seconds);
    }
    wick_camera_pose *poses = malloc((size_t)out->pose_count * sizeof *poses);
    for (int pose = 0; pose < out->pose_count && poses != NULL; pose++) {
        wk_pose_rig(&file->rig, pose > 0 ? pose / out->poses_per_second : 0);
        const struct aiMatrix4x4 *at = &joint->to_world;
        poses[pose] =
            (wick_camera_pose){{at->a4, at->b4, at->c4}, {-at->a3, -at->b3, -at->c3}, {at->a2, at->b2, at->c2}};
    }
    out->poses = poses;
    out->fov = vertical_fov(camera);
    out->height = camera->mOrthographicWidth > 0 ? 2 * camera->mOrthographicWidth / camera->mAspect : 0;
    return poses != NULL ? WICK_OK : WK_NO_MEMORY(file->error);
}

static wick_status read_model(model *file)
{
    WK_TRY(check_file(file));
    WK_TRY(import(file));
    WK_TRY(choose_object(file));
    /* An FBX file counts its axes from 0, and its unit in centimetres. */
    file->asset->y_up = file->gltf || metadata(file, "UpAxis", 2) == 1;
    file->asset->unit = metadata(file, "UnitScaleFactor", 100) / 100;
    return file->asset->kind == WICK_MESH ? take_mesh(file) : take_camera(file);
}

wick_status wk_read_model(const char *path, wick_asset *asset, wick_error *error)
{
    model file = {.path = path, .asset = asset, .error = error};
    const wick_status status = read_model(&file);
    free(file.rig.joints);
    aiReleaseImport(file.scene);
    if (status != WICK_OK) {
        free((void *)asset->mesh.vertices);
        free((void *)asset->mesh.triangles);
        asset->mesh = (wick_mesh){0};
    }
    return status;
}

wick_status wk_model_files(const char *path, void (*visit)(void *context, const char *path), void *context,
                           wick_error *error)
{
    if (!wk_has_extension(path, ".gltf") && !wk_has_extension(path, ".glb")) {
        return WICK_OK;
    }
    wk_mesh_file file = {.path = path, .error = error};
    wk_gltf gltf = {0};
    wick_status status = wk_read_bytes(&file, path, &file.bytes, &file.size);
    status = status == WICK_OK ? wk_parse_gltf(&file, &gltf) : status;
    status = status == WICK_OK ? wk_visit_gltf_buffers(&gltf, visit, context) : status;
    cJSON_Delete(gltf.json);
    wk_close_mesh_file(&file);
    return status;
}
