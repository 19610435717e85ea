/* Asks the host's loader for the files that a scene names, checks what it gives, and keeps a copy. */
#include "kernels/forces.h"
#include "scene/resolve.h"

#include <string.h>

wick_status wk_load(wk_reader *in, const wick_loader *loader, const wk_node *node, wick_asset asset, wk_keeper *keep,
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

static wick_status load_fields(wk_reader *in, const wick_loader *loader, const wk_list *forces)
{
    for (int index = 0; index < forces->count; index++) {
        wk_force_settings *force = (wk_force_settings *)forces->items + index;
        wick_asset asset = {.kind = WICK_FIELD, .part = force->grid, .components = force->type == WK_FLOW ? 3 : 1};
        if (force->file != NULL) {
            WK_TRY(wk_load(in, loader, wk_child(force->item.node, "file"), asset, keep_field, &force->field));
        }
    }
    return WICK_OK;
}

static wick_status load_picture(wk_reader *in, const wick_loader *loader, wick_scene *scene, const wk_node *node,
                                wk_keeper *keep, void *out)
{
    if (loader == NULL) {
        scene->unloaded = node;
        return WICK_OK;
    }
    return wk_load(in, loader, node, (wick_asset){.kind = WICK_IMAGE}, keep, out);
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
        wk_mesh *mesh = system->body.shape.mesh;
        if (mesh != NULL && mesh->volume > 0 && system->from == WK_FROM_VOLUME &&
            system->spacing == WK_REGULAR_SPACING &&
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
