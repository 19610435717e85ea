/* Asks the host's loader for the files that a scene names, checks what it gives, and keeps a copy. */
#include "kernels/forces.h"
#include "kernels/shape.h"
#include "scene/resolve.h"

#include <string.h>

typedef wick_status keeper(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out);

static wick_status load(wk_reader *in, const wick_loader *loader, const wk_node *node, wick_asset asset, keeper *keep,
                        void *out)
{
    if (loader == NULL || loader->load == NULL) {
        return WK_REJECT(in->error, node, "names a file, so wick_scene_text needs a loader");
    }
    wick_error cause = {WICK_BAD_INPUT, "the loader does not have it"};
    asset.size = sizeof asset;
    asset.file = node->text;
    wick_status status = loader->load(loader->context, &asset, &cause);
    if (status != WICK_OK) {
        char place[480];
        wk_place(node, place, sizeof place);
        return WK_FAIL(in->error, status, "%s: %s", place, cause.message);
    }
    status = keep(in, node, &asset, out);
    if (loader->unload != NULL) {
        loader->unload(loader->context, &asset);
    }
    return status;
}

static wick_status check_image(wk_reader *in, const wk_node *node, const wick_image *image, int most)
{
    if (image->rgba == NULL || wk_min(image->width, image->height) < 1 || wk_max(image->width, image->height) > most) {
        return WK_REJECT(in->error, node, "is %d by %d pixels; expected from 1 to the limit of %d a side", image->width,
                         image->height, most);
    }
    return WICK_OK;
}

static wick_status keep_background(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    wick_image *image = out;
    WK_TRY(check_image(in, node, &asset->image, WICK_MOST_PICTURE_SIDE));
    *image = asset->image;
    image->rgba = wk_arena_copy(in->arena, image->rgba, 4 * (size_t)image->width * (size_t)image->height);
    return image->rgba != NULL ? WICK_OK : WK_NO_MEMORY(in->error);
}

static wick_status keep_texture(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    const wick_image *image = &asset->image;
    WK_TRY(check_image(in, node, image, WICK_MOST_TEXTURE_SIDE));
    void *memory = wk_arena_take(in->arena, wk_texture_bytes(image->width, image->height));
    if (memory == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    *(wk_texture *)out = wk_lay_out_texture(image->width, image->height, memory);
    wk_fill_texture(out, image);
    return WICK_OK;
}

static wick_status keep_field(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    wick_field *field = out;
    *field = asset->field;
    double voxels = (double)field->counts[0] * field->counts[1] * field->counts[2];
    if (field->values == NULL || wk_min(field->counts[0], field->counts[1]) < 1 || voxels < 1 ||
        voxels > WICK_MOST_FIELD_VOXELS) {
        return WK_REJECT(in->error, node, "has %.0f voxels; expected from 1 to the limit of %d", voxels,
                         WICK_MOST_FIELD_VOXELS);
    }
    const size_t count = (size_t)voxels * (size_t)asset->components;
    for (size_t index = 0; index < count + 3; index++) {
        float value = index < count ? field->values[index] : field->outside[index - count];
        if (!(fabsf(value) <= 1e9f)) {
            return WK_REJECT(in->error, node, "holds the value %g; expected numbers up to 1e9", (double)value);
        }
    }
    field->values = wk_arena_copy(in->arena, field->values, count * sizeof(float));
    return field->values != NULL ? WICK_OK : WK_NO_MEMORY(in->error);
}

static wick_status check_area(wk_reader *in, const wk_node *node, const wk_mesh *mesh)
{
    if (mesh == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    return mesh->count > 0 && mesh->areas[mesh->count - 1] > 0 ? WICK_OK
                                                               : WK_REJECT(in->error, node, "has no area to emit from");
}

static wick_status keep_mesh(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    const wick_mesh *given = &asset->mesh;
    if (given->vertices == NULL || given->triangles == NULL || given->triangle_count < 1 ||
        given->triangle_count > WICK_MOST_TRIANGLES) {
        return WK_REJECT(in->error, node, "has %d triangles; expected from 1 to the limit of %d", given->triangle_count,
                         WICK_MOST_TRIANGLES);
    }
    wk_triangle *triangles = wk_arena_take(in->arena, (size_t)given->triangle_count * sizeof *triangles);
    if (triangles == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    for (int index = 0; index < 3 * given->triangle_count; index++) {
        int vertex = given->triangles[index];
        if (vertex < 0 || vertex >= given->vertex_count) {
            return WK_REJECT(in->error, node, "triangle %d names vertex %d of %d; the first is 0", index / 3, vertex,
                             given->vertex_count);
        }
        const float *corner = given->vertices + 3 * (ptrdiff_t)vertex;
        if (!(wk_length(wk_from_floats(corner)) <= 2e6)) {
            return WK_REJECT(in->error, node, "vertex %d is no number, or lies too far away", vertex);
        }
        memcpy(triangles[index / 3].corners[index % 3], corner, 3 * sizeof *corner);
    }
    *(wk_mesh **)out = wk_make_mesh(in->arena, triangles, given->triangle_count);
    return check_area(in, node, *(wk_mesh **)out);
}

static wick_status make_emitter(wk_reader *in, const wick_loader *loader, wk_geometry *shape)
{
    const wk_node *node = shape->item.node;
    if (shape->type == WK_POLYGON) {
        shape->mesh = wk_mesh_of_polygon(in->arena, shape->points.items, shape->points.count);
        return check_area(in, wk_child(node, "points"), shape->mesh);
    }
    if (shape->type != WK_MESH) {
        return WICK_OK;
    }
    if ((shape->vertices.count > 0) == (shape->file != NULL) || (shape->triangles.count > 0) == (shape->file != NULL)) {
        return WK_REJECT(in->error, node, "a mesh needs both vertices and triangles, or else a file");
    }
    if (shape->file != NULL) {
        return load(in, loader, wk_child(node, "file"), (wick_asset){.kind = WICK_MESH}, keep_mesh, &shape->mesh);
    }
    int32_t *indices = wk_arena_take(in->arena, 3 * (size_t)shape->triangles.count * sizeof *indices);
    if (indices == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    for (int index = 0; index < 3 * shape->triangles.count; index++) {
        indices[index] = (int32_t)((const float *)shape->triangles.items)[index];
    }
    wick_asset written = {.mesh = {shape->vertices.count, shape->triangles.count, shape->vertices.items, indices}};
    return keep_mesh(in, wk_child(node, "triangles"), &written, &shape->mesh);
}

static wick_status load_fields(wk_reader *in, const wick_loader *loader, const wk_list *forces)
{
    for (int index = 0; index < forces->count; index++) {
        wk_force_settings *force = (wk_force_settings *)forces->items + index;
        wick_asset asset = {.kind = WICK_FIELD, .grid = force->grid, .components = force->type == WK_FLOW ? 3 : 1};
        if (force->file != NULL) {
            WK_TRY(load(in, loader, wk_child(force->item.node, "file"), asset, keep_field, &force->field));
        }
    }
    return WICK_OK;
}

static wick_status load_picture(wk_reader *in, const wick_loader *loader, wick_scene *scene, const wk_node *node,
                                keeper *keep, void *out)
{
    if (loader == NULL) {
        scene->unloaded = node;
        return WICK_OK;
    }
    return load(in, loader, node, (wick_asset){.kind = WICK_IMAGE}, keep, out);
}

static wick_status load_texture(wk_reader *in, const wick_loader *loader, wick_scene *scene, wk_system *system)
{
    wk_draw_settings *draw = &system->draw;
    const wk_system *twin = scene->particles.items;
    while (twin->draw.texture == NULL || strcmp(twin->draw.texture, draw->texture) != 0) {
        twin++;
    }
    draw->image = twin->draw.image;
    if (twin == system) {
        WK_TRY(load_picture(in, loader, scene, wk_child(draw->item.node, "texture"), keep_texture, &draw->image));
    }
    if (draw->image.level_count == 0) {
        return WICK_OK;
    }
    if (draw->cells[0] > draw->image.width || draw->cells[1] > draw->image.height) {
        return WK_REJECT(in->error, wk_child(draw->item.node, "cells"), "are more than the texture's %d by %d pixels",
                         draw->image.width, draw->image.height);
    }
    if (draw->style == WK_SPRITE_STYLE && !wk_given(&draw->item, "aspect")) {
        draw->aspect = draw->image.height / draw->cells[1] / (draw->image.width / draw->cells[0]);
    }
    return WICK_OK;
}

wick_status wk_load_assets(wk_reader *in, const wick_loader *loader, wick_scene *scene)
{
    wk_render_settings *render = &scene->render;
    if (render->background.file != NULL) {
        WK_TRY(load_picture(in, loader, scene, wk_child(render->item.node, "background"), keep_background,
                            &render->background.image));
    }
    for (int index = 0; index < scene->particles.count; index++) {
        wk_system *system = (wk_system *)scene->particles.items + index;
        WK_TRY(make_emitter(in, loader, &system->body.shape));
        wk_mesh *mesh = system->body.shape.mesh;
        if (mesh != NULL && mesh->solid && system->from == WK_FROM_VOLUME && system->spacing == WK_REGULAR_SPACING &&
            !wk_find_inner_points(in->arena, mesh, fmax(system->alive, system->sites))) {
            return WK_NO_MEMORY(in->error);
        }
        WK_TRY(load_fields(in, loader, &system->forces));
        if (system->draw.texture != NULL) {
            WK_TRY(load_texture(in, loader, scene, system));
        }
    }
    return load_fields(in, loader, &scene->fire.forces);
}
