/* The environment as the background. */
#include "light/lamps/lamps.h"
#include "render/renderer.h"

#define MOST_VIEWS 33 /* places on the lens, or times while the shutter is open */

typedef struct panorama {
    const wk_environment *picture;
    wk_vector tint;
    double sine, cosine;
} panorama;

typedef struct painting {
    wk_camera views[MOST_VIEWS];
    panorama panoramas[WK_MOST_ENVIRONMENTS];
    int view_count, panorama_count;
    float *plate;
} painting;

/* atan2 in turns, by Abramowitz and Stegun's 4.4.49, so that it is the same on every system. */
static double turns_of(double y, double x)
{
    static const double terms[] = {0.0028662257,  -0.0161657367, 0.0429096138,
                                   -0.0752896400, 0.1065626393,  -0.1420889944,
                                   0.1999355085,  -0.3333314528, 1};
    const bool steep = fabs(y) > fabs(x);
    const double ratio = steep ? fabs(x / y) : x != 0 ? fabs(y / x) : 0;
    double sum = 0;
    for (int index = 0; index < WK_COUNT(terms); index++) {
        sum = sum * ratio * ratio + terms[index];
    }
    double turns = sum * ratio / (2 * WK_PI);
    turns = steep ? 0.25 - turns : turns;
    return copysign(x < 0 ? 0.5 - turns : turns, y);
}

static wk_vector radiance_along(const panorama *from, wk_vector way)
{
    const wk_environment *picture = from->picture;
    way = wk_turned_about_z(way, -from->sine, from->cosine);
    const double x = (0.5 - turns_of(way.v[1], way.v[0])) * picture->width + 0.5;
    const double y = 2 * turns_of(sqrt(way.v[0] * way.v[0] + way.v[1] * way.v[1]), way.v[2]) * picture->height + 0.5;
    wk_vector sum = {{0}};
    for (int corner = 0; corner < 4; corner++) {
        const int column = (int)x + corner % 2;
        const int row = (int)y + corner / 2;
        const ptrdiff_t pixel =
            wk_pixel_index((column - 1 + picture->width) % picture->width, row - 1, picture->width, picture->height);
        sum = wk_along(sum, wk_from_floats(picture->rgb + 3 * pixel), (1 - fabs(x - column)) * (1 - fabs(y - row)));
    }
    return (wk_vector){{sum.v[0] * from->tint.v[0], sum.v[1] * from->tint.v[1], sum.v[2] * from->tint.v[2]}};
}

static wk_vector way_of_pixel(const wk_camera *camera, int x, int y)
{
    const double across = camera->orthographic ? 0 : x + 0.5 - 0.5 * camera->width - (double)camera->shift[0];
    const double down = camera->orthographic ? 0 : y + 0.5 - 0.5 * camera->height - (double)camera->shift[1];
    return wk_along(wk_along(wk_from_floats(camera->forward), wk_from_floats(camera->right), across),
                    wk_from_floats(camera->down), down);
}

static void paint_row(const void *context, int y, void *scratch)
{
    (void)scratch;
    const painting *own = context;
    for (int x = 0; x < own->views->width; x++) {
        wk_vector sum = {{0}};
        for (int view = 0; view < own->view_count; view++) {
            for (int index = 0; index < own->panorama_count; index++) {
                sum = wk_along(sum, radiance_along(&own->panoramas[index], way_of_pixel(&own->views[view], x, y)), 1);
            }
        }
        wk_to_floats(wk_times(sum, 1.0 / own->view_count), own->plate + 3 * (x + (ptrdiff_t)own->views->width * y));
    }
}

/* Enough that they lie about a texel apart. */
static int count_views(const wk_renderer *renderer, int texels_around)
{
    const wk_camera *camera = &renderer->film.world.camera;
    const wk_camera opening = wk_camera_at(renderer, renderer->light.time - renderer->light.shutter / 2);
    const double texel = fmax(2 * WK_PI / texels_around, (double)camera->pixel);
    const double sweep = 2 * wk_length(wk_minus(way_of_pixel(&opening, 0, 0), way_of_pixel(camera, 0, 0))) / texel;
    const double radius = (double)(defocus(camera, HUGE_VALF) * camera->pixel) / texel;
    return (int)wk_clamp(fmax(sweep, 4 * radius * radius), 1, MOST_VIEWS) | 1;
}

void wk_paint_environment(wk_renderer *renderer)
{
    const wick_scene *scene = renderer->scene;
    const wk_moment moment = wk_scene_moment(scene, renderer->light.time);
    const wk_film *film = &renderer->film;
    painting own = {.plate = renderer->plate.data};
    int finest = 1;
    for (int index = 0; index < scene->lights.count; index++) {
        const wk_light *light = (const wk_light *)scene->lights.items + index;
        if (light->type == WK_ENVIRONMENT) {
            const double degrees = wk_number(&light->rotation, &moment);
            own.panoramas[own.panorama_count++] = (panorama){
                light->environment, wk_times(wk_triple(&light->color, &moment), wk_number(&light->intensity, &moment)),
                wk_sine(degrees), wk_cosine(degrees)};
            finest = wk_max(finest, light->environment->width);
        }
    }
    own.view_count = count_views(renderer, finest);
    for (int view = 0; view < own.view_count; view++) {
        const int offset = view - own.view_count / 2;
        double place[2];
        wk_sample_lens(offset, own.view_count, place);
        own.views[view] =
            wk_camera_at(renderer, renderer->light.time + renderer->light.shutter * offset / own.view_count);
        wk_move_on_lens(&own.views[view], place);
    }
    wk_note_host_work(renderer->machine, WICK_PAINTING_THE_ENVIRONMENT);
    wk_run(renderer->machine, paint_row, &own, film->height);
    wk_send(renderer->machine, own.plate, (size_t)film->width * (size_t)film->height * sizeof(float[3]));
}
