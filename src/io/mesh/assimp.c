/* Assimp's scene, as a rig. */
#include "io/mesh/assimp.h"

#include "base/maths.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/version.h>
#include <stdlib.h>

#define SHARPEST_SMOOTH_EDGE 40.0f /* degrees, where a file has no normals */

static const struct aiMetadataEntry *find_metadata(const struct aiScene *scene, const char *key)
{
    const struct aiMetadata *all = scene->mMetaData;
    for (unsigned index = 0; all != NULL && index < all->mNumProperties; index++) {
        if (strcmp(all->mKeys[index].data, key) == 0) {
            return &all->mValues[index];
        }
    }
    return NULL;
}

double wk_metadata_number(const struct aiScene *scene, const char *key, double fallback)
{
    const struct aiMetadataEntry *entry = find_metadata(scene, key);
    if (entry != NULL && entry->mType == AI_INT32) {
        return *(const int32_t *)entry->mData;
    }
    if (entry != NULL && entry->mType == AI_DOUBLE) {
        return *(const double *)entry->mData;
    }
    return entry != NULL && entry->mType == AI_FLOAT ? (double)*(const float *)entry->mData : fallback;
}

static wick_status import(wk_import *in)
{
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyFloat(options, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, SHARPEST_SMOOTH_EDGE);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
#ifdef AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION
    /* Newer versions would turn the axes themselves, before Wick does. */
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION, 1);
#endif
    in->scene = aiImportFileFromMemoryWithProperties(in->file->bytes, (unsigned)in->file->size,
                                                     aiProcess_ValidateDataStructure, in->file->extension + 1, options);
    aiReleasePropertyStore(options);
    if (in->scene == NULL || in->scene->mRootNode == NULL) {
        return WK_CANNOT_READ(in->file, "it is cut off, damaged or holds no mesh (%.300s)",
                              in->file->size > 0 ? aiGetErrorString() : "it has no vertices");
    }
    const struct aiMetadataEntry *maker = find_metadata(in->scene, "SourceAsset_Generator");
    in->by_blender = maker != NULL && maker->mType == AI_AISTRING &&
                     strncmp(((const struct aiString *)maker->mData)->data, "Blender", 7) == 0;
    return WICK_OK;
}

/* Before Assimp works on them. */
static wick_status check_meshes(const wk_import *in, bool *polygons)
{
    double triangles = 0;
    for (unsigned index = 0; index < in->scene->mNumMeshes; index++) {
        const struct aiMesh *mesh = in->scene->mMeshes[index];
        for (unsigned at = 0; at < mesh->mNumVertices; at++) {
            if (!isfinite(mesh->mVertices[at].x + mesh->mVertices[at].y + mesh->mVertices[at].z)) {
                return WK_CANNOT_READ(in->file, "%s", "a vertex is not a number (NaN), or is infinite");
            }
        }
        for (unsigned face = 0; face < mesh->mNumFaces; face++) {
            if (mesh->mFaces[face].mNumIndices == 0) {
                return WK_CANNOT_READ(in->file, "%s", "a face has no corners");
            }
            *polygons |= mesh->mFaces[face].mNumIndices > 3;
            triangles += fmax(mesh->mFaces[face].mNumIndices - 2.0, 0);
        }
    }
    if (triangles > WICK_MOST_TRIANGLES) {
        return WK_CANNOT_READ(in->file, "its %.0f triangles are over the limit of %d", triangles, WICK_MOST_TRIANGLES);
    }
    return WICK_OK;
}

/* Where Assimp's triangles are right they stand, since a mesh's digest, and so its cache, hangs on their order. */
static wick_status make_triangles(wk_import *in, wk_primitive *primitives)
{
    bool polygons = false;
    WK_TRY(check_meshes(in, &polygons));
    for (unsigned index = 0; index < in->scene->mNumMeshes; index++) {
        const struct aiMesh *mesh = in->scene->mMeshes[index];
        WK_TRY(wk_has_concave_polygon(mesh) ? wk_triangulate(in->file, mesh, &primitives[index]) : WICK_OK);
    }
    in->scene = aiApplyPostProcessing(in->scene, (polygons ? aiProcess_Triangulate : 0U) | aiProcess_GenSmoothNormals);
    if (in->scene == NULL) {
        return WK_CANNOT_READ(in->file, "%s", "its faces cannot be cut into triangles");
    }
    for (unsigned index = 0; index < in->scene->mNumMeshes; index++) {
        wk_primitive *own = &primitives[index];
        WK_TRY(own->triangles == NULL ? wk_triangulate(in->file, in->scene->mMeshes[index], own) : WICK_OK);
    }
    return WICK_OK;
}

/* Less `base`, if that is not NULL. There may be no vectors. */
static wick_status copy_vectors(wk_mesh_file *file, const struct aiVector3D *vectors, const float *base, int count,
                                float **out)
{
    if (vectors == NULL) {
        return WICK_OK;
    }
    WK_ALLOCATE(file, *out, 3 * (size_t)count);
    memcpy(*out, vectors, (size_t)count * sizeof *vectors);
    for (size_t index = 0; base != NULL && index < 3 * (size_t)count; index++) {
        (*out)[index] -= base[index];
    }
    return WICK_OK;
}

static wick_status convert_vertices(wk_mesh_file *file, const struct aiMesh *mesh, wk_primitive *out)
{
    const int count = (int)mesh->mNumVertices;
    WK_ALLOCATE(file, out->targets, mesh->mNumAnimMeshes);
    out->vertex_count = count;
    out->target_count = (int)mesh->mNumAnimMeshes;
    WK_TRY(copy_vectors(file, mesh->mVertices, NULL, count, &out->vertices));
    WK_TRY(copy_vectors(file, mesh->mNormals, NULL, count, &out->normals));
    for (int index = 0; index < out->target_count; index++) {
        const struct aiAnimMesh *target = mesh->mAnimMeshes[index];
        if (target->mNumVertices == mesh->mNumVertices) {
            WK_TRY(copy_vectors(file, target->mVertices, out->vertices, count, &out->targets[index].vertices));
            WK_TRY(copy_vectors(file, target->mNormals, out->normals, count, &out->targets[index].normals));
        }
    }
    return WICK_OK;
}

static wick_status convert_paint(const wk_import *in, const struct aiMesh *mesh, wk_primitive *out)
{
    const wick_paint *paint = in->file->paint;
    struct aiString name;
    if (paint->material != NULL && mesh->mMaterialIndex < in->scene->mNumMaterials &&
        aiGetMaterialString(in->scene->mMaterials[mesh->mMaterialIndex], AI_MATKEY_NAME, &name) == aiReturn_SUCCESS) {
        char *copy;
        WK_ALLOCATE(in->file, copy, name.length + 1);
        out->material = memcpy(copy, name.data, name.length);
    }
    if (paint->with_colors && mesh->mColors[0] != NULL) {
        out->color_width = 4;
        WK_ALLOCATE(in->file, out->colors, 4 * (size_t)mesh->mNumVertices);
        memcpy(out->colors, mesh->mColors[0], mesh->mNumVertices * sizeof(float[4]));
    }
    if (paint->with_uvs && mesh->mTextureCoords[0] != NULL) {
        WK_ALLOCATE(in->file, out->uvs, 2 * (size_t)mesh->mNumVertices);
        for (size_t vertex = 0; vertex < mesh->mNumVertices; vertex++) {
            out->uvs[2 * vertex] = mesh->mTextureCoords[0][vertex].x;
            out->uvs[2 * vertex + 1] = 1 - mesh->mTextureCoords[0][vertex].y;
        }
    }
    return WICK_OK;
}

wk_joint *wk_joint_named(const wk_rig *rig, const char *name)
{
    for (wk_joint *joint = rig->joints; joint < rig->joints + rig->count; joint++) {
        if (strcmp(joint->name, name) == 0) {
            return joint;
        }
    }
    return NULL;
}

static wick_status convert_skin(const wk_import *in, const struct aiMesh *mesh, wk_primitive *out)
{
    size_t room = 0;
    for (unsigned index = 0; index < mesh->mNumBones; index++) {
        room += mesh->mBones[index]->mNumWeights;
    }
    WK_ALLOCATE(in->file, out->bones, mesh->mNumBones);
    WK_ALLOCATE(in->file, out->influences, room);
    for (unsigned index = 0; index < mesh->mNumBones; index++) {
        const struct aiBone *bone = mesh->mBones[index];
        const wk_joint *joint = wk_joint_named(in->rig, bone->mName.data);
        if (joint == NULL) {
            continue;
        }
        for (unsigned at = 0; at < bone->mNumWeights; at++) {
            const struct aiVertexWeight influence = bone->mWeights[at];
            if (influence.mVertexId < mesh->mNumVertices) {
                out->influences[out->influence_count++] =
                    (wk_influence){(int)influence.mVertexId, out->bone_count, influence.mWeight};
            }
        }
        out->bones[out->bone_count++] = (wk_bone){(int)(joint - in->rig->joints), bone->mOffsetMatrix};
    }
    return WICK_OK;
}

static int count_nodes(const struct aiNode *node)
{
    int count = 1;
    for (unsigned child = 0; child < node->mNumChildren; child++) {
        count += count_nodes(node->mChildren[child]);
    }
    return count;
}

static wick_status add_joints(const wk_import *in, const struct aiNode *node, int parent)
{
    const int own = in->rig->count++;
    char *name;
    WK_ALLOCATE(in->file, name, node->mName.length + 1);
    memcpy(name, node->mName.data, node->mName.length);
    in->nodes[own] = node;
    in->rig->joints[own] = (wk_joint){.name = name, .parent = parent, .rest = node->mTransformation};
    for (unsigned child = 0; child < node->mNumChildren; child++) {
        WK_TRY(add_joints(in, node->mChildren[child], own));
    }
    return WICK_OK;
}

static wick_status attach_meshes(const wk_import *in, wk_primitive *primitives)
{
    for (unsigned index = 0; index < in->scene->mNumMeshes; index++) {
        WK_TRY(convert_vertices(in->file, in->scene->mMeshes[index], &primitives[index]));
        WK_TRY(convert_paint(in, in->scene->mMeshes[index], &primitives[index]));
        WK_TRY(convert_skin(in, in->scene->mMeshes[index], &primitives[index]));
    }
    for (int index = 0; index < in->rig->count; index++) {
        const struct aiNode *node = in->nodes[index];
        wk_joint *joint = &in->rig->joints[index];
        WK_ALLOCATE(in->file, joint->primitives, node->mNumMeshes);
        for (unsigned mesh = 0; mesh < node->mNumMeshes; mesh++) {
            joint->primitives[joint->primitive_count++] = primitives[node->mMeshes[mesh]];
        }
    }
    return WICK_OK;
}

static float vertical_fov(const wk_import *in, const struct aiCamera *camera)
{
    const bool halved = in->fbx && 100 * aiGetVersionMajor() + aiGetVersionMinor() > 502;
    const double half = (double)camera->mHorizontalFOV / (halved ? 1 : 2);
    /* Blender gives the angle across the picture's longer side. */
    const double aspect = camera->mAspect > (in->by_blender ? 1.0f : 0.0f) ? (double)camera->mAspect : 1;
    return (float)(2 * atan(tan(half) / aspect) * 180 / WK_PI);
}

static wick_status attach_cameras(const wk_import *in)
{
    if (in->fbx ? wk_has_orthographic_fbx_camera(in->file) : strstr(in->file->bytes, "<orthographic") != NULL) {
        return WK_CANNOT_READ(in->file, "%s", "it holds an orthographic camera, which Wick reads only from glTF");
    }
    for (unsigned index = 0; index < in->scene->mNumCameras; index++) {
        const struct aiCamera *camera = in->scene->mCameras[index];
        wk_joint *joint = wk_joint_named(in->rig, camera->mName.data);
        /* Without either, Assimp gives a wrong angle. */
        if (in->dae && (camera->mAspect == 0 || strstr(in->file->bytes, "<aspect_ratio") == NULL)) {
            return WK_CANNOT_READ(in->file, "the camera of %.60s needs a name and an aspect_ratio", camera->mName.data);
        }
        if (joint != NULL) {
            joint->camera = (wk_joint_camera){.present = true, .lens.fov = vertical_fov(in, camera)};
            memcpy(joint->camera.local_pose.forward, &camera->mLookAt, sizeof joint->camera.local_pose.forward);
            memcpy(joint->camera.local_pose.up, &camera->mUp, sizeof joint->camera.local_pose.up);
        }
    }
    return in->fbx ? wk_read_fbx_lenses(in) : WICK_OK;
}

/* Its axes count from 0, its front faces a viewer who looks along Wick's y, and its unit is in centimetres. */
static void find_fbx_space(const wk_import *in)
{
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"FrontAxis", "FrontAxisSign"}, {"UpAxis", "UpAxisSign"}};
    int axes[3];
    unsigned seen = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int own = (int)wk_clamp(wk_metadata_number(in->scene, keys[axis][0], 0), 0, 2);
        axes[axis] = (wk_metadata_number(in->scene, keys[axis][1], 1) < 0) == (axis == 1) ? own + 1 : -own - 1;
        seen |= 1U << own;
    }
    if (seen == 7) {
        memcpy(in->rig->axes, axes, sizeof axes);
    } else if (abs(axes[2]) == 2) { /* a file that says only which is up */
        memcpy(in->rig->axes, (const int[]){1, -3, 2}, sizeof axes);
    }
    in->rig->unit = wk_metadata_number(in->scene, "UnitScaleFactor", 100) / 100;
}

/* Assimp's root has the unit, and the turn that puts y up. They are taken out, so that a scene can overrule them. */
static void find_dae_space(wk_rig *rig)
{
    float rows[4][4];
    memcpy(rows, &rig->joints->rest, sizeof rows);
    for (int axis = 0; axis < 3; axis++) {
        const float *row = rows[(const int[]){0, 2, 1}[axis]];
        for (int own = 0; own < 3; own++) {
            if (row[own] != 0) {
                rig->axes[axis] = (row[own] < 0) == (axis == 1) ? own + 1 : -own - 1;
                rig->unit = fabs((double)row[own]);
            }
        }
    }
    aiIdentityMatrix4(&rig->joints->rest);
}

static wick_status make_rig(wk_import *in, wick_asset_kind kind)
{
    wk_primitive *primitives;
    WK_ALLOCATE(in->file, primitives, in->scene->mNumMeshes);
    WK_TRY(kind == WICK_MESH ? make_triangles(in, primitives) : WICK_OK);
    const int count = count_nodes(in->scene->mRootNode);
    WK_ALLOCATE(in->file, in->rig->joints, count);
    in->nodes = wk_allocate_block(in->file, (size_t)count, sizeof(const struct aiNode *));
    if (in->nodes == NULL) {
        return WK_NO_MEMORY(in->file->error);
    }
    WK_TRY(add_joints(in, in->scene->mRootNode, -1));
    WK_TRY(kind == WICK_MESH ? attach_meshes(in, primitives) : attach_cameras(in));
    if (in->fbx) {
        find_fbx_space(in);
    } else if (in->dae) {
        find_dae_space(in->rig);
    }
    return wk_convert_animations(in);
}

wick_status wk_read_with_assimp(wk_mesh_file *file, wick_asset_kind kind, wk_rig *rig)
{
    wk_import in = {file, .rig = rig, .fbx = strcmp(file->extension, ".fbx") == 0,
                    .dae = strcmp(file->extension, ".dae") == 0};
    wick_status status = import(&in);
    status = status == WICK_OK ? make_rig(&in, kind) : status;
    aiReleaseImport(in.scene);
    return status;
}
