/* Looks into a few of each volume's files when the scene is read, to give it a place, a unit and a look. */
#include "scene/resolve.h"

#include <string.h>

#define SAMPLES 4           /* files of a sequence */
#define FITTED_PEAK 1900.0  /* kelvin */
#define SURELY_KELVIN 200.0 /* a peak above this is in kelvin already */
#define FITTED_DEPTH 120.0  /* the optical depth across its width, if it were at its densest all through */
#define FITTED_GAS_GLOW 0.5 /* times its width */

typedef struct findings {
    wk_box box;
    wick_asset last; /* without its arrays */
    double densest, hottest;
} findings;

static void offer(wk_look *look, const char *key, wk_value *value, const double *numbers, int count)
{
    double kept[3];
    for (int index = 0; index < count; index++) {
        kept[index] = wk_clamp(numbers[index], value->low, value->high);
    }
    if (!wk_given(&look->item, key) && !value->amended) {
        wk_make_constant(value, kept, count);
    }
}

void wk_take_look(wk_look *look, const wick_look *from)
{
    if (from->known) {
        offer(look, "brightness", &look->brightness, &from->brightness, 1);
        offer(look, "contrast", &look->contrast, &from->contrast, 1);
        offer(look, "gas_glow", &look->gas_glow, &from->gas_glow, 1);
        offer(look, "edge", &look->edge, &from->edge, 1);
        offer(look, "rim", &look->rim, &from->rim, 1);
        offer(look, "anisotropy", &look->anisotropy, &from->anisotropy, 1);
        offer(look, "smoke_color", &look->smoke_color, from->smoke_color, 3);
    }
}

wk_vector wk_from_file_space(const wk_volume_settings *volume, wk_vector point)
{
    return wk_times(volume->up_axis == WK_Y_UP ? (wk_vector){{point.v[0], -point.v[2], point.v[1]}} : point,
                    volume->unit);
}

static wick_status keep_survey(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out)
{
    findings *found = out;
    const wick_volume_survey *survey = &asset->survey;
    wk_box box;
    memcpy(box.low.v, survey->low, sizeof survey->low);
    memcpy(box.high.v, survey->high, sizeof survey->high);
    if (!(survey->voxel_size > 1e-9 && survey->voxel_size < 1e9)) {
        return WK_REJECT(in->error, node, "has voxels of size %g", survey->voxel_size);
    }
    wk_include_box(&found->box, box);
    found->densest = fmax(found->densest, survey->densest);
    found->hottest = fmax(found->hottest, survey->hottest);
    found->last = *asset;
    return WICK_OK;
}

static void fit_look(wk_volume_settings *volume, const findings *found)
{
    wk_look *look = &volume->look;
    const wick_look *own = &found->last.volume.look;
    const wk_vector sides = wk_minus(volume->box.high, volume->box.low);
    const double width = wk_is_empty(&volume->box) ? 1 : (sides.v[0] + sides.v[1] + sides.v[2]) / 3;
    const double fitted = found->densest > 0 ? FITTED_DEPTH * volume->unit / (found->densest * width) : 1;
    offer(look, "smoke_density", &look->smoke_density, &(double){own->known ? 1 : fitted}, 1);
    offer(look, "gas_glow", &look->gas_glow, &(double){FITTED_GAS_GLOW / width}, 1);
    offer(look, "brightness", &look->brightness, &(double){12}, 1);
    offer(look, "edge", &look->edge, &(double){0}, 1);
    offer(look, "smoke_color", &look->smoke_color,
          found->hottest > 0 ? (double[]){0.25, 0.25, 0.25} : (double[]){0.6, 0.6, 0.6}, 3);
    wk_take_look(look, own);
    bool graph = own->known && !wk_given(&look->item, "colors");
    for (int channel = 0; channel < 3; channel++) {
        graph &= own->graph[channel][0] < own->graph[channel][1] && own->graph[channel][1] < own->graph[channel][2];
    }
    if (graph) {
        look->colors.item.node = volume->body.item.node;
        memcpy(look->colors.channels, own->graph, sizeof own->graph);
    }
    if (!wk_given(&volume->body.item, "temperature_unit")) {
        const double guess = found->hottest > SURELY_KELVIN ? 1 : FITTED_PEAK / fmax(found->hottest, 1e-3);
        volume->temperature_unit =
            found->last.volume.temperature_unit > 0 ? found->last.volume.temperature_unit : guess;
    }
}

static wick_status survey(wk_reader *in, const wick_loader *loader, wk_volume_settings *volume, findings *found)
{
    const wk_item *item = &volume->body.item;
    wick_asset asked = {.kind = WICK_VOLUME,
                        .wish = {.number = -1,
                                 .density = volume->density,
                                 .temperature = volume->temperature,
                                 .velocity = volume->velocity}};
    *found = (findings){.box = wk_empty_box()};
    WK_TRY(wk_load(in, loader, wk_child(item->node, "file"), asked, keep_survey, found));
    const wick_volume_survey range = found->last.survey;
    for (int sample = 1; sample < SAMPLES && range.last > range.first; sample++) {
        asked.wish.number = range.first + (int)((int64_t)(range.last - range.first) * sample / SAMPLES);
        WK_TRY(wk_load(in, loader, wk_child(item->node, "file"), asked, keep_survey, found));
    }
    volume->numbered = range.numbered;
    volume->lowest_frame = range.first;
    volume->last_frame = range.last;
    volume->first_frame = wk_given(item, "first_frame") ? volume->first_frame : range.first;
    volume->up_axis = wk_given(item, "up_axis") ? volume->up_axis : (found->last.y_up ? WK_Y_UP : WK_Z_UP);
    volume->unit =
        wk_given(item, "unit") ? volume->unit : wk_clamp(found->last.unit > 0 ? found->last.unit : 1, 1e-9, 1e6);
    volume->floor = found->last.volume.look.floor;
    volume->box = wk_empty_box();
    if (!wk_is_empty(&found->box)) {
        wk_include(&volume->box, wk_from_file_space(volume, found->box.low), (wk_vector){{0}});
        wk_include(&volume->box, wk_from_file_space(volume, found->box.high), (wk_vector){{0}});
    }
    fit_look(volume, found);
    return WICK_OK;
}

wick_status wk_survey_volumes(wk_reader *in, const wick_loader *loader, wick_scene *scene)
{
    wk_volume_settings *volumes = scene->volumes.items;
    double finest = HUGE_VAL;
    int frames = 1;
    for (wk_volume_settings *volume = volumes; volume < volumes + scene->volumes.count; volume++) {
        findings found;
        WK_TRY(wk_attach(in, scene, &volume->body));
        WK_TRY(survey(in, loader, volume, &found));
        finest = fmin(finest, found.last.survey.voxel_size * volume->unit * wk_greatest(&volume->body.scale, 0));
        frames = wk_max(frames, volume->numbered
                                    ? (int)fmin((double)volume->last_frame - volume->first_frame + 1, WK_MOST_FRAMES)
                                    : 1);
        if (volume == volumes && !scene->has_fire && found.last.volume.look.known) {
            scene->fire.air_temperature = wk_clamp(found.last.volume.look.air_temperature, 1, 20000);
        }
    }
    if (scene->volumes.count > 0 && !scene->has_fire) {
        scene->fire.look = volumes->look;
        scene->fire.voxel_size = wk_given(&scene->fire.item, "voxel_size") ? scene->fire.voxel_size : finest;
        if (scene->particles.count == 0 && !wk_given(&scene->item, "duration")) {
            scene->duration = frames / scene->fps;
        }
    }
    return WICK_OK;
}
