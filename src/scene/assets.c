/* Asks the host's loader for the files that a scene names, checks what it gives, and keeps a copy. */
#include "scene/resolve.h"

#include <string.h>

#define RAMP_KEYS 64 /* of a picture */

wick_status wk_load(wk_reader *in, const wick_loader *loader, const wk_node *node, wick_asset asset, wk_keeper *keep,
                    void *out)
{
    if (loader == NULL || loader->load == NULL) {
        return WK_REJECT(in->error, node, "names a file, so wick_scene_text needs a loader");
    }
    wick_error cause = {WICK_BAD_INPUT, "the loader does not have it"};
    asset.size = sizeof asset;
    asset.file = asset.file != NULL ? asset.file : node->text;
    asset.fps = in->fps;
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
    if (!wk_is_image(image, most)) {
        return WK_REJECT(in->error, node, "is %d by %d pixels; expected from 1 to the limit of %d a side", image->width,
                         image->height, most);
    }
    return WICK_OK;
}

static wick_status keep_background(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    wk_background *background = out;
    WK_TRY(check_image(in, node, &asset->image, WICK_MOST_PICTURE_SIDE));
    if (asset->survey.numbered) {
        background->numbered = true;
        background->lowest_frame = asset->survey.first;
        background->last_frame = asset->survey.last;
        return WICK_OK;
    }
    const size_t values = 4 * (size_t)asset->image.width * (size_t)asset->image.height;
    background->conversion = wk_conversion_of_picture(in->space, asset);
    background->image = asset->image;
    background->image.rgba = wk_arena_copy(in->arena, asset->image.rgba, values);
    if (asset->linear_rgba != NULL) {
        background->linear_rgba = wk_arena_copy(in->arena, asset->linear_rgba, values * sizeof(float));
    }
    const bool kept = background->image.rgba != NULL && (asset->linear_rgba == NULL || background->linear_rgba != NULL);
    return kept ? WICK_OK : WK_NO_MEMORY(in->error);
}

static wick_status keep_texture(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    const wick_image *image = &asset->image;
    const bool floats = asset->linear_rgba != NULL;
    if (asset->survey.numbered) {
        return WK_REJECT(in->error, node, "is a sequence; a texture is one picture, which `cells` make a flipbook");
    }
    WK_TRY(check_image(in, node, image, WICK_MOST_TEXTURE_SIDE));
    void *memory = wk_arena_take(in->arena, wk_texture_bytes(image->width, image->height, floats));
    if (memory == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    *(wk_texture **)out = wk_lay_out_texture(image->width, image->height, floats, memory);
    const wk_color_matrix conversion = wk_conversion_of_picture(in->space, asset);
    wk_fill_texture(memory, asset, &conversion);
    return WICK_OK;
}

static wick_status keep_ramp(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    wk_color_graph *colors = out;
    const wick_image *image = &asset->image;
    WK_TRY(check_image(in, node, image, WICK_MOST_PICTURE_SIDE));
    const wk_color_matrix conversion = wk_conversion_of_picture(in->space, asset);
    const bool upright = image->height > image->width;
    const int length = wk_max(image->width, image->height);
    const int count = wk_min(length, RAMP_KEYS);
    wk_key *keys = wk_arena_take(in->arena, (size_t)count * sizeof *keys);
    if (keys == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    for (int index = 0; index < count; index++) {
        const double share = (double)index / wk_max(count - 1, 1);
        const ptrdiff_t along = (ptrdiff_t)floor(share * (length - 1) + 0.5);
        const ptrdiff_t pixel = upright ? (length - 1 - along) * image->width + image->width / 2
                                        : (ptrdiff_t)(image->height / 2) * image->width + along;
        keys[index].at = colors->range[0] + share * (colors->range[1] - colors->range[0]);
        const wk_vector color = wk_convert_color(&conversion, wk_light_of_pixel(asset, pixel));
        for (int channel = 0; channel < 3; channel++) {
            keys[index].value[channel] = fmax(color.v[channel], 0);
        }
    }
    colors->ramp = (wk_value){keys, keys, count, count, .high = 1e9, .present = true};
    return WICK_OK;
}

static wick_status keep_field(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    const wick_field *field = &asset->field;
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
    wk_field *kept = out;
    memcpy(kept->counts, field->counts, sizeof kept->counts);
    memcpy(kept->outside, field->outside, sizeof kept->outside);
    memcpy(kept->to_index, field->to_index, sizeof kept->to_index);
    kept->values = wk_arena_copy(in->arena, field->values, count * sizeof(float));
    return kept->values != NULL ? WICK_OK : WK_NO_MEMORY(in->error);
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
    return wk_load(in, loader, node, (wick_asset){.kind = WICK_IMAGE, .wish.number = -1}, keep, out);
}

/* A bare word that names no picture is more likely a colour gone wrong. */
static wick_status load_background(wk_reader *in, const wick_loader *loader, wick_scene *scene)
{
    const wk_node *node = wk_child(scene->render.item.node, "background");
    const wick_status status = load_picture(in, loader, scene, node, keep_background, &scene->render.background);
    if (strpbrk(node->text, "./") != NULL || (status != WICK_BAD_INPUT && loader != NULL)) {
        return status;
    }
    char cause[sizeof in->error->message] = "";
    if (loader != NULL && in->error != NULL) {
        snprintf(cause, sizeof cause, "%s", in->error->message);
    } else {
        wk_place(node, cause, sizeof cause);
    }
    return WK_FAIL(
        in->error, WICK_BAD_INPUT,
        "%.800s; expected transparent, environment, a picture's file, or a colour (\"#ff8800\" in quotes, linear "
        "[r, g, b] or one grey number)",
        cause);
}

static wick_status load_texture(wk_reader *in, const wick_loader *loader, wick_scene *scene, wk_system *system)
{
    wk_draw_settings *draw = &system->draw;
    const wk_system *first_user = scene->particles.items;
    while (first_user->draw.texture == NULL || strcmp(first_user->draw.texture, draw->texture) != 0) {
        first_user++;
    }
    draw->image = first_user->draw.image;
    if (first_user == system) {
        WK_TRY(load_picture(in, loader, scene, wk_child(draw->item.node, "texture"), keep_texture, &draw->image));
    }
    if (draw->image == NULL) {
        return WICK_OK;
    }
    if (draw->cells[0] > draw->image->width || draw->cells[1] > draw->image->height) {
        return WK_REJECT(in->error, wk_child(draw->item.node, "cells"), "are more than the texture's %d by %d pixels",
                         draw->image->width, draw->image->height);
    }
    if (draw->style == WK_SPRITE_STYLE && !wk_given(&draw->item, "aspect")) {
        draw->aspect = draw->image->height / draw->cells[1] / (draw->image->width / draw->cells[0]);
    }
    return WICK_OK;
}

wick_status wk_load_assets(wk_reader *in, const wick_loader *loader, wick_scene *scene)
{
    for (int index = -1; index < scene->volumes.count; index++) {
        wk_color_graph *colors =
            index < 0 ? &scene->fire.look.colors : &((wk_volume_settings *)scene->volumes.items)[index].look.colors;
        if (colors->picture != NULL) {
            WK_TRY(load_picture(in, loader, scene, wk_child(colors->item.node, "picture"), keep_ramp, colors));
        }
    }
    if (scene->render.background.file != NULL) {
        WK_TRY(load_background(in, loader, scene));
    }
    for (int index = 0; index < scene->particles.count; index++) {
        wk_system *system = (wk_system *)scene->particles.items + index;
        WK_TRY(load_fields(in, loader, &system->forces));
        if (system->draw.texture != NULL) {
            WK_TRY(load_texture(in, loader, scene, system));
        }
    }
    return load_fields(in, loader, &scene->fire.forces);
}
