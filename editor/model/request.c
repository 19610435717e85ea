#include "model/request.h"

#include <stdlib.h>
#include <string.h>

/* Where `photons` is 0, the fire lights nothing. */
static const struct level {
    double pixel, quality;
    int photons, bounces;
    bool shadows;
} levels[DRAFT_LEVELS + 1] = {{1, 0, 1, 0, true},       {1, 1, 100000, 4, true},  {1.5, 0.5, 30000, 2, true},
                              {2, 0.5, 10000, 1, true}, {3, 0.35, 4000, 0, true}, {3, 0.25, 0, 0, false},
                              {4, 0.25, 0, 0, false},   {5, 0.2, 0, 0, false},    {7, 0.2, 0, 0, false}};

static void note_key(void *context, const wick_key *key)
{
    request *own = context;
    const struct {
        const char *path;
        double *number;
    } wanted[] = {{"fire.voxel_size", &own->voxel_size},
                  {"render.quality", &own->quality},
                  {"render.photons.count", &own->photons},
                  {"render.photons.bounces", &own->bounces},
                  {"warm_up", &own->warm_up},
                  {"fire.oxygen", &own->oxygen}};
    for (size_t index = 0; index < sizeof wanted / sizeof *wanted; index++) {
        if (strcmp(key->path, wanted[index].path) == 0) {
            *wanted[index].number = key->numbers[0];
            own->gives_voxel_size = index == 0 ? key->given : own->gives_voxel_size;
        }
    }
}

void fill_request(request *own, const document *source, const view_settings *view)
{
    const wick_scene_facts *facts = wick_scene_describe(source->scene);
    free(own->text);
    own->text = strdup(source->scene_text);
    memcpy(own->path, source->path, sizeof own->path);
    own->view = *view;
    own->width = facts->width;
    own->height = facts->height;
    wick_scene_visit_keys(source->scene, note_key, own);
    own->voxel_size = facts->has_fire ? own->voxel_size : 0;
}

void copy_request(request *to, const request *from)
{
    free(to->text);
    *to = *from;
    to->text = from->text != NULL ? strdup(from->text) : NULL;
}

/* A slice has every pixel, but in a rough draft. */
static image size_at(const request *own, int level)
{
    const double pixel = own->view.mode == PICTURE ? levels[level].pixel : level > 0 ? 1.5 : 1;
    const double fitted = fmin((double)own->view.width / own->width, (double)own->view.height / own->height) / pixel;
    const double scale = own->view.mode == PICTURE ? fmin(fitted, 1) : fitted;
    return (image){(int)fmax(round(own->width * scale), 1), (int)fmax(round(own->height * scale), 1), NULL};
}

static void add_viewpoint(const viewpoint *from, strings *settings)
{
    const double *eye = from->position.v;
    const double *aim = from->look_at.v;
    add_string(settings, "camera.position=[%.9g, %.9g, %.9g]", eye[0], eye[1], eye[2]);
    add_string(settings, "camera.look_at=[%.9g, %.9g, %.9g]", aim[0], aim[1], aim[2]);
    if (from->orthographic) {
        add_string(settings, "camera.height=%.9g", from->height);
    }
}

bool read_request(const request *own, int level, double coarseness, replay *reader, wick_scene **scene)
{
    const struct level *detail = &levels[level];
    const image size = size_at(own, level);
    strings settings = {.failed = own->text == NULL};
    add_string(&settings, "render.size=[%d, %d]", size.width, size.height);
    add_string(&settings, "render.layers=[]");
    add_string(&settings, "preview=false");
    add_string(&settings, "%s", export_for(own->view.mode));
    if (level > 0) {
        add_string(&settings, "render.quality=%g", fmin(detail->quality, own->quality));
        add_string(&settings, "render.photons.count=%.0f", fmin(detail->photons, own->photons));
        add_string(&settings, "render.photons.bounces=%.0f", fmin(detail->bounces, own->bounces));
    }
    if (!detail->shadows) {
        add_string(&settings, "render.shadows=false");
    }
    if (detail->photons == 0) {
        add_string(&settings, "render.lighting=none");
    }
    if (own->voxel_size > 0 && coarseness > 1) {
        add_string(&settings, "fire.voxel_size=%.4g", coarseness * own->voxel_size);
        add_string(&settings, "fire.upres=1");
    }
    if (own->view.has_viewpoint) {
        add_viewpoint(&own->view.from, &settings);
    }
    const bool read = read_with_settings(reader, own->path, own->text != NULL ? own->text : "", &settings, scene);
    free_list(settings.list);
    return read;
}

bool draw_request(const request *own, int level, wick_effect *effect, image *picture, picture_facts *facts,
                  wick_error *error)
{
    const wick_stats *stats = wick_effect_stats(effect);
    const wick_picture *rendered = NULL;
    const wick_volume *volume = NULL;
    *facts = (picture_facts){stats->frame,
                             {.size = sizeof facts->shot},
                             own->version,
                             .mode = own->view.mode,
                             .particles = stats->particles};
    if (wick_effect_shot(effect, stats->frame, &facts->shot, error) != WICK_OK ||
        (own->view.mode == PICTURE ? wick_effect_render(effect, &rendered, error)
                                   : wick_effect_export(effect, &volume, error)) != WICK_OK) {
        return false;
    }
    *picture = rendered != NULL ? (image){rendered->width, rendered->height, NULL} : size_at(own, level);
    const size_t bytes = 4 * (size_t)picture->width * (size_t)picture->height;
    picture->pixels = malloc(bytes);
    if (picture->pixels != NULL && rendered != NULL) {
        memcpy(picture->pixels, rendered->display, bytes);
    } else if (picture->pixels == NULL ||
               !draw_slice(volume, own->view.mode, own->view.plane, own->oxygen, &facts->shot, picture, facts->range)) {
        free(picture->pixels);
        *error = (wick_error){WICK_OUT_OF_MEMORY, "out of memory"};
        return false;
    }
    return true;
}
