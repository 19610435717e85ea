#include "kernels/shape.h"
#include "scene/resolve.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

wk_moment wk_scene_moment(const wick_scene *scene, double time)
{
    return (wk_moment){.time = time, .life_to = scene->duration * scene->time_scale, .draw = (uint32_t)scene->seed};
}

wk_moment wk_source_moment(const wick_scene *scene, const wk_source *source, double time)
{
    wk_moment moment = wk_scene_moment(scene, time);
    moment.life_from = source->start;
    moment.life_to = isfinite(source->stop) ? source->stop : fmax(moment.life_to, source->start);
    return moment;
}

wk_vector wk_half_size(const wk_geometry *shape, const wk_moment *moment)
{
    double tube = wk_number(&shape->thickness, moment) / 2;
    double radius = wk_number(&shape->radius, moment) + tube;
    wk_vector half = {{radius, radius, 0}};
    const float *corners = shape->points.items;
    switch (shape->type) {
    case WK_SPHERE:
        half.v[2] = radius;
        break;
    case WK_TORUS:
        half.v[2] = tube;
        break;
    case WK_LINE:
        half.v[2] = wk_number(&shape->length, moment) / 2;
        break;
    case WK_CYLINDER:
    case WK_CONE:
        half.v[2] = wk_number(&shape->height, moment) / 2;
        break;
    case WK_RECTANGLE:
    case WK_BOX:
        return wk_times(wk_triple(&shape->size, moment), 0.5);
    default:
        for (int index = 0; index < 2 * shape->points.count; index++) {
            half.v[index % 2] = fmax(half.v[index % 2], fabs((double)corners[index]));
        }
    }
    return half;
}

static wick_status gather_facts(wick_scene *scene, wick_error *error)
{
    const wk_render_settings *render = &scene->render;
    scene->facts = (wick_scene_facts){
        .size = sizeof scene->facts,
        .fps = scene->fps,
        .frames = (int)floor(scene->duration * scene->fps + 0.5),
        .first_frame = scene->export.first_frame,
        .width = (int)render->size[0],
        .height = (int)render->size[1],
        .transparent = render->background.transparent,
        .background_file = render->background.file,
    };
    if (render->background.file != NULL) {
        char place[480];
        wk_place(wk_child(render->item.node, "background"), place, sizeof place);
        scene->facts.background_place = wk_arena_text(&scene->arena, place, strlen(place));
        if (scene->facts.background_place == NULL) {
            return WK_NO_MEMORY(error);
        }
    }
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
    WK_TRY(wk_read_section(&reader, &wk_scene_section, root, scene));
    WK_TRY(wk_resolve(&reader, scene));
    WK_TRY(wk_validate(scene, error));
    return gather_facts(scene, error);
}

wick_status wick_scene_read(const wick_scene_text *text, wick_scene **scene, wick_error *error)
{
    *scene = NULL;
    if (text == NULL || text->size != sizeof *text || text->text == NULL) {
        return WK_FAIL(error, WICK_BAD_INPUT, "wick_scene_text needs its size and a text");
    }
    wick_scene *made = calloc(1, sizeof *made);
    locale_t plain = made != NULL ? newlocale(LC_ALL_MASK, "C", NULL) : NULL;
    if (plain == NULL) {
        free(made);
        return WK_NO_MEMORY(error);
    }
    /* A host's locale may write 2.5 as 2,5. */
    locale_t hosts = uselocale(plain);
    wick_status status = read_scene(text, made, error);
    uselocale(hosts);
    freelocale(plain);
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
        wk_arena_free(&scene->arena);
        free(scene);
    }
}

const wick_scene_facts *wick_scene_describe(const wick_scene *scene)
{
    return &scene->facts;
}
