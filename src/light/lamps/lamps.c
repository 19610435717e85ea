#include "light/lamps/lamps.h"

#include <string.h>

#define AREA_PARTS 16

static const wk_vector downward = {{0, 0, -1}};

/* Where the next of each kind goes. */
typedef struct lamp_list {
    wk_lamp *sharp, *soft;
    bool keeps_maps;
} lamp_list;

static int count_sharp(const wk_light *light)
{
    return light->type == WK_ENVIRONMENT ? light->environment->count - WK_SKY_PARTS : light->type != WK_AREA_LIGHT;
}

int wk_count_lamps(const wick_scene *scene)
{
    int count = 0;
    for (int index = 0; index < scene->lights.count; index++) {
        const wk_light *light = (const wk_light *)scene->lights.items + index;
        count += count_sharp(light) + (light->type == WK_ENVIRONMENT  ? WK_SKY_PARTS
                                       : light->type == WK_AREA_LIGHT ? AREA_PARTS
                                                                      : 0);
    }
    return count;
}

static void add_lamp(lamp_list *list, bool sharp, wk_lamp lamp, wk_vector place, wk_vector intensity)
{
    wk_lamp *slot = sharp ? list->sharp++ : list->soft++;
    wk_to_floats(place, lamp.place);
    wk_to_floats(intensity, lamp.intensity);
    lamp.map = list->keeps_maps ? slot->map : 0;
    memcpy(slot, &lamp, sizeof lamp);
}

static void add_environment(lamp_list *list, const wk_light *light, const wk_moment *moment, wk_vector tint,
                            int environments)
{
    const double degrees = wk_number(&light->rotation, moment);
    for (int index = 0; index < light->environment->count; index++) {
        const wk_sky_part *part = &light->environment->parts[index];
        add_lamp(list, index < count_sharp(light),
                 (wk_lamp){.is_sun = true, .solid_angle = (float)(part->solid_angle / environments)},
                 wk_turned_about_z(part->toward, wk_sine(degrees), wk_cosine(degrees)),
                 wk_convert_color((wk_color_matrix[]){wk_diagonal_matrix(tint)}, part->irradiance));
    }
}

/* Its cells are as square as they can be, and each is a disc of the same area. */
static void add_area(lamp_list *list, const wk_light *light, const wk_moment *moment, wk_vector centre,
                     wk_vector intensity)
{
    const wk_vector axis = wk_unit(wk_triple(&light->direction, moment), downward);
    const wk_vector spare = wk_unit(wk_cross(axis, (wk_vector){{0, 1, 0}}), (wk_vector){{1, 0, 0}});
    const wk_vector right = wk_unit(wk_cross(axis, wk_triple(&light->up, moment)), spare);
    const wk_vector size = wk_triple(&light->size, moment);
    int columns = 1;
    while (columns < AREA_PARTS && 2 * columns * columns * size.v[1] < AREA_PARTS * size.v[0]) {
        columns *= 2;
    }
    const int rows = AREA_PARTS / columns;
    wk_lamp lamp = {.beam = WK_LAMBERTIAN, .radius = (float)sqrt(size.v[0] * size.v[1] / (AREA_PARTS * WK_PI))};
    wk_to_floats(axis, lamp.axis);
    for (int row = 0; row < rows; row++) {
        const wk_vector middle = wk_along(centre, wk_cross(right, axis), size.v[1] * ((row + 0.5) / rows - 0.5));
        for (int column = 0; column < columns; column++) {
            add_lamp(list, false, lamp, wk_along(middle, right, size.v[0] * ((column + 0.5) / columns - 0.5)),
                     wk_times(intensity, 1.0 / AREA_PARTS));
        }
    }
}

static wk_lamp near_lamp(const wk_light *light, const wk_moment *moment)
{
    wk_lamp lamp = {.radius = (float)wk_number(&light->radius, moment)};
    if (light->type == WK_SPOT_LIGHT) {
        const double rim = wk_cosine(wk_number(&light->angle, moment) / 2);
        lamp.beam = WK_SPOT_CONE;
        lamp.rim = (float)rim;
        lamp.per_blend = (float)(1 / fmax((1 - rim) * wk_number(&light->blend, moment), 1e-7));
        wk_to_floats(wk_unit(wk_triple(&light->direction, moment), downward), lamp.axis);
    }
    return lamp;
}

int wk_pose_lamps(const wick_scene *scene, const wk_moment *moment, wk_vector origin, bool keeps_maps, wk_lamp *lamps)
{
    const wk_light *lights = scene->lights.items;
    int sharp = 0;
    int environments = 0;
    for (int index = 0; index < scene->lights.count; index++) {
        sharp += count_sharp(&lights[index]);
        environments += lights[index].type == WK_ENVIRONMENT;
    }
    lamp_list list = {lamps, sharp > 0 ? lamps + sharp : lamps, keeps_maps};
    for (int index = 0; index < scene->lights.count; index++) {
        const wk_light *light = &lights[index];
        const wk_vector intensity = wk_times(wk_triple(&light->color, moment), wk_number(&light->intensity, moment));
        const wk_vector place = wk_minus(wk_triple(&light->position, moment), origin);
        if (light->type == WK_ENVIRONMENT) {
            add_environment(&list, light, moment, intensity, environments);
        } else if (light->type == WK_AREA_LIGHT) {
            add_area(&list, light, moment, place, intensity);
        } else if (light->type == WK_SUN) {
            add_lamp(&list, true, (wk_lamp){.is_sun = true},
                     wk_unit(wk_times(wk_triple(&light->direction, moment), -1), (wk_vector){{0, 0, 1}}), intensity);
        } else {
            add_lamp(&list, true, near_lamp(light, moment), place, intensity);
        }
    }
    return sharp;
}
