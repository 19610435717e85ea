/* The order of reading a scene. */
#include "base/abi.h"
#include "base/platform.h"
#include "geometry/import.h"
#include "scene/resolve.h"

#include <string.h>

static wick_status gather_facts(wick_scene *scene, wick_error *error)
{
    wick_system_facts *systems = wk_arena_take(&scene->arena, (size_t)scene->particles.count * sizeof *systems);
    if (systems == NULL) {
        return WK_NO_MEMORY(error);
    }
    for (int index = 0; index < scene->particles.count; index++) {
        const wk_system *system = wk_system_at(scene, index);
        systems[index] =
            (wick_system_facts){system->body.item.name, wk_style_words[system->draw.style].text, system->draw.texture,
                                system->draw.blend == WK_ADD, system->parent.item.node != NULL};
    }
    scene->facts = (wick_scene_facts){
        .size = sizeof scene->facts,
        .fps = scene->fps,
        .has_camera_file = scene->camera.import.file != NULL,
        .has_fire = scene->has_fire,
        .frames = (int)floor(scene->duration * scene->fps + 0.5),
        .first_frame = scene->export.first_frame,
        .width = (int)scene->render.size[0],
        .height = (int)scene->render.size[1],
        .transparent = scene->render.background.transparent,
        .has_camera = scene->camera.item.node != NULL && scene->camera.item.node->count > 0,
        .system_count = scene->particles.count,
        .systems = systems,
        .system_stride = sizeof *systems,
        .has_speed_ramp = wk_has_speed_ramp(scene),
        .is_loop = scene->loop,
        .volume_count = scene->volumes.count,
        .ends = wk_ends(scene),
    };
    memcpy(scene->facts.chromaticities, scene->space.chromaticities, sizeof scene->facts.chromaticities);
    return WICK_OK;
}

static wick_status read_scene(const wick_scene_text *text, wick_scene *scene, wick_error *error)
{
    const char *name = text->name != NULL ? text->name : "scene";
    const char *origin = wk_arena_text(&scene->arena, name, strlen(name));
    if (origin == NULL) {
        return WK_NO_MEMORY(error);
    }
    wk_node *root = NULL;
    WK_TRY(wk_parse(&scene->arena, origin, true, text->text, text->length, &root, error));
    if (root->kind == WK_NOTHING) {
        return WK_REJECT(error, root, "the scene is empty; `wick new campfire` prints one to start from");
    }
    for (int index = 0; index < text->setting_count; index++) {
        WK_TRY(wk_apply_setting(&scene->arena, root, text->settings[index], error));
    }
    wk_reader reader = {.arena = &scene->arena, .error = error};
    WK_TRY(wk_expand_includes(&reader, text->loader, root));
    WK_TRY(wk_read_color_space(&reader, text->loader, root, scene));
    WK_TRY(wk_read_section(&reader, &wk_scene_section, root, scene));
    reader.fps = scene->fps;
    WK_TRY(wk_load_environments(&reader, text->loader, scene));
    WK_TRY(wk_list_masks(&scene->arena, scene) ? wk_load_geometry(&reader, text->loader, scene) : WK_NO_MEMORY(error));
    WK_TRY(wk_resolve(&reader, scene));
    WK_TRY(wk_validate(scene, error));
    if (scene->preview) {
        wk_thin_for_preview(scene);
    }
    WK_TRY(wk_spread_inner_points(&reader, scene));
    WK_TRY(wk_load_assets(&reader, text->loader, scene));
    WK_TRY(wk_survey_volumes(&reader, text->loader, scene));
    return gather_facts(scene, error);
}

typedef struct reading {
    const wick_scene_text *text;
    wick_scene *scene;
    wick_error *error;
    wick_status status;
} reading;

static void read_for(void *context)
{
    reading *args = context;
    args->status = read_scene(args->text, args->scene, args->error);
}

wick_status wick_scene_read(const wick_scene_text *text, wick_scene **scene, wick_error *error)
{
    *scene = NULL;
    wick_scene_text copy = {.size = sizeof copy};
    if (!WK_READ_SIZED(&copy, text, allocator) || copy.text == NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "wick_scene_text needs its size and a text");
    }
    wick_scene *made = wk_allocate(text->allocator, sizeof *made);
    if (made == NULL) {
        return WK_NO_MEMORY(error);
    }
    made->arena.allocator = text->allocator;
    reading args = {&copy, made, error, WICK_OK};
    const wick_status status = wk_in_plain_locale(read_for, &args) ? args.status : WK_NO_MEMORY(error);
    if (status == WICK_OK) {
        *scene = made;
    } else {
        wick_scene_destroy(made);
    }
    return status;
}

void wick_scene_destroy(wick_scene *scene)
{
    if (scene != NULL) {
        if (scene->view.release != NULL) {
            scene->view.release(scene->view.transform);
        }
        wk_arena_free(&scene->arena);
        wk_deallocate(scene->arena.allocator, scene, sizeof *scene);
    }
}

const wick_scene_facts *wick_scene_describe(const wick_scene *scene)
{
    return &scene->facts;
}
