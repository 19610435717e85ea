/* Looks into all of each volume's files when the scene is read, to give it a place, a unit and a look. */
#include "scene/resolve.h"

#include <string.h>

#define FITTED_PEAK 1900.0  /* kelvin */
#define SURELY_KELVIN 200.0 /* a peak above this is in kelvin already */
#define FITTED_DEPTH 120.0  /* the optical depth across its width, if it were at its densest all through */
#define FITTED_GAS_GLOW 0.5 /* times its width */

typedef struct findings {
    wk_box box;
    wick_asset last;           /* of those that have grids; without its arrays */
    wk_volume_lattice lattice; /* of the file that was last looked into */
    double densest, hottest, temperature_unit;
    bool tinted;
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
    found->lattice.voxel_size = survey->voxel_size;
    memcpy(found->lattice.corner.v, asset->details.corner, sizeof asset->details.corner);
    if (survey->voxel_size == 0 && asset->wish.number >= 0) {
        return WICK_OK;
    }
    if (!(survey->voxel_size > 1e-9 && survey->voxel_size < 1e9)) {
        return WK_REJECT(in->error, node, "has voxels of size %g", survey->voxel_size);
    }
    wk_include_box(&found->box, box);
    found->densest = fmax(found->densest, survey->densest);
    found->hottest = fmax(found->hottest, survey->hottest);
    found->temperature_unit = fmax(found->temperature_unit, asset->volume.temperature_unit);
    found->tinted |= asset->details.tinted;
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
    const double noted = found->last.details.smoke_density > 0 ? found->last.details.smoke_density : 1;
    offer(look, "smoke_density", &look->smoke_density, own->known ? &noted : &fitted, 1);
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
        volume->temperature_unit = found->temperature_unit > 0 ? found->temperature_unit : guess;
    }
}

/* A peak costs the reading of its grid's voxels. The rest of a survey is in the file's header. */
static wick_volume_details needs_of(const wk_volume_settings *volume, const findings *found)
{
    const bool known = found->last.volume.look.known;
    const bool has_unit = wk_given(&volume->body.item, "temperature_unit") || found->temperature_unit > 0 ||
                          found->hottest > SURELY_KELVIN;
    const bool has_color = known || wk_given(&volume->look.item, "smoke_color") || found->hottest > 0;
    return (wick_volume_details){.without_densest = known || wk_given(&volume->look.item, "smoke_density"),
                                 .without_hottest = has_unit && has_color};
}

static int count_files(const wk_volume_settings *volume)
{
    return (volume->last_frame - volume->lowest_frame) / volume->frame_step + 1;
}

static wick_status survey(wk_reader *in, const wick_loader *loader, wk_volume_settings *volume, findings *found)
{
    const wk_item *item = &volume->body.item;
    const wk_node *file = wk_child(item->node, "file");
    wick_asset asked = {.kind = WICK_VOLUME,
                        .wish = {.number = -1,
                                 .density = volume->density,
                                 .temperature = volume->temperature,
                                 .velocity = volume->velocity}};
    *found = (findings){.box = wk_empty_box()};
    WK_TRY(wk_load(in, loader, file, asked, keep_survey, found));
    const wick_volume_survey range = found->last.survey;
    if (range.first < 0 || range.last < range.first || range.last - range.first >= WK_MOST_FRAMES) {
        return WK_REJECT(in->error, file, "is numbered from %d to %d; expected at most %d frames", range.first,
                         range.last, WK_MOST_FRAMES);
    }
    volume->numbered = range.numbered;
    volume->lowest_frame = range.first;
    volume->last_frame = range.last;
    volume->frame_step = wk_max(found->last.details.step, 1);
    wk_volume_lattice *lattices = wk_arena_take(in->arena, (size_t)count_files(volume) * sizeof *lattices);
    if (lattices == NULL) {
        return WK_NO_MEMORY(in->error);
    }
    for (int index = 0; index < count_files(volume); index++) {
        if (range.last > range.first) {
            asked.wish.number = range.first + index * volume->frame_step;
            asked.details = needs_of(volume, found);
            WK_TRY(wk_load(in, loader, file, asked, keep_survey, found));
        }
        lattices[index] = found->lattice;
    }
    volume->lattices = lattices;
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

/* Insertion, which allocates nothing. */
static void order_by_name(wk_volume_settings *volumes, int count)
{
    for (int index = 0; index < count; index++) {
        int place = index;
        for (;
             place > 0 && strcmp(volumes[index].body.item.name, volumes[volumes[place - 1].by_name].body.item.name) < 0;
             place--) {
            volumes[place].by_name = volumes[place - 1].by_name;
        }
        volumes[place].by_name = index;
    }
}

/* It stands for the sequence in `fire.voxel_size`, which is in the scene's digest: that of the file three quarters of
 * the way through. */
static double usual_voxel(const wk_volume_settings *volume, const findings *found)
{
    const double side = volume->lattices[(count_files(volume) - 1) * 3 / 4].voxel_size;
    return (side > 0 ? side : found->last.survey.voxel_size) * volume->unit * wk_greatest(&volume->body.scale, 0);
}

wick_status wk_survey_volumes(wk_reader *in, const wick_loader *loader, wick_scene *scene)
{
    wk_volume_settings *volumes = scene->volumes.items;
    const double air = scene->fire.air_temperature;
    const bool mixed = scene->volumes.count > (scene->has_fire ? 0 : 1);
    bool tinted = mixed && scene->has_fire; /* an export holds as a tint the glow that its one look would not give */
    double finest = HUGE_VAL;
    double exposure = HUGE_VAL;
    int frames = 1;
    for (wk_volume_settings *volume = volumes; volume < volumes + scene->volumes.count; volume++) {
        findings found;
        WK_TRY(wk_attach(in, scene, &volume->body));
        WK_TRY(survey(in, loader, volume, &found));
        const wick_look *own = &found.last.volume.look;
        const double length = (double)volume->last_frame - volume->first_frame + volume->frame_step;
        finest = fmin(finest, usual_voxel(volume, &found));
        frames = wk_max(frames, volume->numbered ? (int)fmin(length, WK_MOST_FRAMES) : 1);
        exposure = fmin(exposure, found.last.details.exposure);
        tinted |= found.tinted || (mixed && found.hottest + found.temperature_unit > 0);
        volume->air_temperature = own->known ? wk_clamp(own->air_temperature, 1, 20000) : air;
    }
    order_by_name(volumes, scene->volumes.count);
    if (tinted && !scene->tinted && !wk_has_real_flames(scene) && !wk_given(&scene->export.item, "grids")) {
        wk_list *grids = &scene->export.grids;
        ((wk_choice *)grids->items)[grids->count++] = (wk_choice){"flame_color", WK_GRID_FLAME_COLOR};
    }
    if (scene->volumes.count > 0 && !scene->has_fire) {
        wk_apply_exposure(scene, wk_clamp(exposure, -30, 30));
        scene->fire.look = volumes->look;
        scene->fire.air_temperature = volumes->air_temperature;
        scene->fire.voxel_size = wk_given(&scene->fire.item, "voxel_size") ? scene->fire.voxel_size : finest;
        if (scene->particles.count == 0 && !wk_given(&scene->item, "duration")) {
            scene->duration = frames / scene->fps;
            wk_set_lives(scene);
        }
    }
    return WICK_OK;
}
