/* The working space, and the view transform that an OpenColorIO config gives. */
#include "base/platform.h"
#include "scene/resolve.h"

#include <string.h>

static const char *text_of(const wk_node *section, const char *key)
{
    const wk_node *node = wk_child(section, key);
    return node != NULL && node->kind == WK_SCALAR ? node->text : NULL;
}

static const char *choice_of(const wk_node *section, const char *key)
{
    const char *text = text_of(section, key);
    return text == NULL || wk_same_word(text, "default") ? "" : text;
}

static wick_status keep_config(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    wick_scene *scene = out;
    scene->view = asset->view;
    memcpy(scene->space.chromaticities, asset->chromaticities, sizeof asset->chromaticities);
    if (!wk_is_color_space(asset->chromaticities) || (asset->view.view != NULL && asset->view.apply == NULL)) {
        return WK_REJECT(in->error, node, "the loader gives no such colour space, display or view");
    }
    return WICK_OK;
}

wick_status wk_read_color_space(wk_reader *in, const wick_loader *loader, const wk_node *root, wick_scene *scene)
{
    const wk_node *render = wk_child(root, "render");
    const char *given = text_of(render, "color_space");
    const char *config = text_of(render, "ocio");
    const char *viewed = text_of(render, "view") != NULL      ? "view"
                         : text_of(render, "display") != NULL ? "display"
                                                              : NULL;
    const float *rec709 = wk_named_spaces[WK_REC709].chromaticities;
    wk_color_space *space = &scene->space;
    wick_asset asset = {.kind = WICK_COLOR_CONFIG,
                        .file = config != NULL ? config : "",
                        .view.color_space = given != NULL ? given : wk_named_spaces[WK_REC709].name};
    for (const wk_named_space *known = wk_named_spaces; known < wk_named_spaces + WK_NAMED_SPACES; known++) {
        if (wk_same_word(known->name, asset.view.color_space)) {
            memcpy(asset.chromaticities, known->chromaticities, sizeof asset.chromaticities);
        }
    }
    memcpy(space->chromaticities, asset.chromaticities, sizeof asset.chromaticities);
    if (viewed != NULL) {
        asset.view.display = choice_of(render, "display");
        asset.view.view = choice_of(render, "view");
    }
    const char *asking = asset.chromaticities[0] == 0       ? "color_space"
                         : viewed == NULL && config != NULL ? "ocio"
                                                            : viewed;
    WK_TRY(asking != NULL ? wk_load(in, loader, wk_child(render, asking), asset, keep_config, scene) : WICK_OK);
    space->is_rec709 = wk_same_space(space->chromaticities, rec709);
    space->from_rec709 = wk_color_conversion(rec709, space->chromaticities);
    space->to_rec709 = wk_color_conversion(space->chromaticities, rec709);
    in->space = space;
    return WICK_OK;
}

wk_color_matrix wk_conversion_of_picture(const wk_color_space *space, const wick_asset *asset)
{
    if (wk_is_color_space(asset->chromaticities)) {
        return wk_color_conversion(asset->chromaticities, space->chromaticities);
    }
    return asset->in_working_space ? wk_diagonal_matrix((wk_vector){{1, 1, 1}}) : space->from_rec709;
}
