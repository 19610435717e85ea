#include "io/mesh/frames.h"

#include "base/maths.h"
#include "io/readers.h"

#include <stdlib.h>
#include <string.h>

static const void *copy_of(wk_mesh_file *file, const void *from, int count)
{
    void *copy = wk_allocate_block(file, (size_t)count, sizeof(float[3]));
    return copy != NULL && from != NULL ? memcpy(copy, from, (size_t)count * sizeof(float[3])) : copy;
}

static wick_status too_large(const wk_mesh_file *file)
{
    return WK_CANNOT_READ(file, "its frames are over the limit of %d vertices in all; shorten or simplify it",
                          WICK_MOST_POSED_VERTICES);
}

wick_status wk_add_mesh_frame(wk_mesh_file *file, wk_mesh_frames *frames, double time, const wick_mesh *mesh)
{
    frames->vertices += wk_max(mesh->vertex_count, mesh->triangle_count);
    if (frames->vertices > WICK_MOST_POSED_VERTICES) {
        return too_large(file);
    }
    wk_mesh_frame_entry *entry;
    WK_ALLOCATE(file, entry, 1);
    entry->time = time;
    entry->mesh =
        (wick_mesh){mesh->vertex_count, mesh->triangle_count, copy_of(file, mesh->vertices, mesh->vertex_count),
                    copy_of(file, mesh->triangles, mesh->triangle_count),
                    .normals = copy_of(file, mesh->normals, mesh->vertex_count)};
    if (entry->mesh.vertices == NULL || entry->mesh.triangles == NULL || entry->mesh.normals == NULL) {
        return WK_NO_MEMORY(file->error);
    }
    *(frames->count++ > 0 ? &frames->last->next : &frames->first) = entry;
    frames->last = entry;
    frames->most_triangles = wk_max(frames->most_triangles, mesh->triangle_count);
    frames->flat |= mesh->normals == NULL && mesh->triangle_count > 0;
    frames->remeshed |= mesh->vertex_count != frames->first->mesh.vertex_count ||
                        mesh->triangle_count != frames->first->mesh.triangle_count;
    return WICK_OK;
}

/* Gives each of `room` triangles its own corners. The mesh's are spread evenly among them, so that a place in the
 * list is about the same part of the shape in every frame, and the rest have no area. */
static void spread_out(const wick_mesh *mesh, const float *values, int room, float *out)
{
    for (int64_t slot = 0; slot < room && mesh->triangle_count > 0; slot++) {
        const int64_t triangle = slot * mesh->triangle_count / room;
        const bool repeated = slot > 0 && (slot - 1) * mesh->triangle_count / room == triangle;
        for (ptrdiff_t corner = 0; corner < 3; corner++) {
            const ptrdiff_t vertex = mesh->triangles[3 * triangle + (repeated ? 0 : corner)];
            memcpy(out + 9 * slot + 3 * corner, values + 3 * vertex, sizeof(float[3]));
        }
    }
}

static void lay_out_poses(const wk_mesh_frames *frames, const wick_mesh *joined, float *vertices, double *times)
{
    const size_t pitch = 3 * (size_t)joined->vertex_count;
    float *normals = vertices + pitch * (size_t)joined->pose_count;
    for (const wk_mesh_frame_entry *frame = frames->first; frame != NULL; frame = frame->next) {
        for (int side = 0; side < (frames->remeshed && frame->next != NULL ? 2 : 1); side++) {
            if (frames->remeshed) {
                spread_out(&frame->mesh, frame->mesh.vertices, joined->triangle_count, vertices);
                spread_out(&frame->mesh, frame->mesh.normals, joined->triangle_count, normals);
            } else {
                memcpy(vertices, frame->mesh.vertices, pitch * sizeof(float));
                memcpy(normals, frame->mesh.normals, pitch * sizeof(float));
            }
            /* A jump comes halfway between two frames, clear of both their shutters. */
            const wk_mesh_frame_entry *next = side == 1 ? frame->next : NULL;
            *times = next != NULL                                 ? (frame->time + next->time) / 2
                     : frames->remeshed && frame != frames->first ? times[-1]
                                                                  : frame->time;
            times++;
            vertices += pitch;
            normals += pitch;
        }
    }
}

wick_status wk_join_mesh_frames(const wk_mesh_file *file, const wk_mesh_frames *frames, wick_asset *asset)
{
    if (frames->most_triangles == 0) {
        return WK_CANNOT_READ(file, "%s", "it holds no mesh that is shown");
    }
    wick_mesh joined = {frames->remeshed ? 3 * frames->most_triangles : frames->first->mesh.vertex_count,
                        frames->most_triangles, .pose_count = frames->remeshed ? 2 * frames->count - 1 : frames->count};
    if ((double)joined.vertex_count * joined.pose_count > WICK_MOST_POSED_VERTICES) {
        return too_large(file);
    }
    const size_t vectors = 3 * (size_t)joined.vertex_count * (size_t)joined.pose_count;
    double *block = calloc(vectors + (size_t)joined.pose_count, sizeof *block);
    int32_t *triangles = malloc((size_t)joined.triangle_count * sizeof(int32_t[3]));
    if (block == NULL || triangles == NULL) {
        free(block);
        free(triangles);
        return WK_NO_MEMORY(file->error);
    }
    for (int corner = 0; corner < 3 * joined.triangle_count; corner++) {
        triangles[corner] = frames->remeshed ? corner : frames->first->mesh.triangles[corner];
    }
    lay_out_poses(frames, &joined, (float *)block, block + vectors);
    joined.triangles = triangles;
    joined.vertices = (float *)block;
    joined.normals = frames->flat ? NULL : joined.vertices + vectors;
    asset->mesh = joined;
    asset->pose_times = block + vectors;
    return WICK_OK;
}

/* The first file gives the axes, the unit and the paint. */
static wick_status add_file(wk_mesh_file *file, wk_mesh_frames *frames, int number, double time, wick_asset *asset)
{
    char path[2 * PATH_MAX];
    wick_asset own = {.size = sizeof own, .kind = WICK_MESH, .part = asset->part, .fps = asset->fps};
    own.paint = frames->count == 0 ? asset->paint : own.paint;
    wick_number_path(file->path, number, path, sizeof path);
    WK_TRY(wk_has_extension(path, ".vdb") ? wk_read_vdb(path, false, &own, file->error)
                                          : wk_read_model(path, &own, file->error));
    if (frames->count == 0) {
        asset->y_up = own.y_up;
        asset->unit = own.unit;
        memcpy(asset->axes, own.axes, sizeof asset->axes);
        asset->paint = own.paint;
        own.paint = (wick_paint){0};
    }
    const wick_status status = wk_add_mesh_frame(file, frames, time, &own.mesh);
    wk_free_asset(&own);
    return status;
}

wick_status wk_read_mesh_sequence(const char *pattern, wick_asset *asset, wick_error *error)
{
    wk_sequence range;
    WK_TRY(wk_find_sequence(pattern, &range, error));
    wk_mesh_file file = {.path = pattern, .error = error};
    wk_mesh_frames frames = {0};
    wick_status status = WICK_OK;
    for (int number = range.first; number <= range.last && status == WICK_OK; number += range.step) {
        status =
            add_file(&file, &frames, number, (number - range.first + 1) / (asset->fps > 0 ? asset->fps : 24), asset);
    }
    if (status == WICK_OK && frames.remeshed && asset->paint.weights != NULL) {
        status = WK_CANNOT_READ(&file, "%s", "paint needs the same vertices in every frame");
    }
    status = status == WICK_OK ? wk_join_mesh_frames(&file, &frames, asset) : status;
    if (status != WICK_OK) {
        wk_free_asset(asset);
        asset->paint.weights = NULL;
    }
    wk_close_mesh_file(&file);
    return status;
}
