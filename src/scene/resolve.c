#include "scene/resolve.h"

#include "kernels/shape.h"

#include <string.h>

#define SIZE_OF_A_POINT 0.1 /* metres */
#define SIZE_SAMPLES 16

/* A fire that only particles feed spreads far and thin, so its defaults are those of a source much wider than they. */
#define SMALLEST_FED_FIRE 1.8 /* metres */
#define FED_FIRE_PER_WIDTH 12

static const wk_parameter *row_named(const wk_section *section, const char *name)
{
    const wk_parameter *row = section->rows;
    while (strcmp(row->name, name) != 0) {
        row++;
    }
    return row;
}

int wk_find_named(const wk_list *list, size_t item_size, wk_speller *speller)
{
    for (int index = 0; index < list->count; index++) {
        const wk_item *item = (const void *)((const char *)list->items + (size_t)index * item_size);
        if (strcmp(item->name, speller->written) == 0) {
            return index;
        }
        wk_consider(speller, item->name);
    }
    return -1;
}

wick_status wk_attach(wk_reader *in, const wick_scene *scene, wk_body *body)
{
    if (body->attach_to == NULL) {
        return WICK_OK;
    }
    const wk_node *node = wk_child(body->item.node, "attach_to");
    wk_speller speller = {.written = body->attach_to};
    int index = wk_find_named(&scene->solids, sizeof(wk_solid), &speller);
    if (index < 0) {
        return WK_REJECT(in->error, node, "no solid is named \"%.60s\"; %s", body->attach_to, wk_advice(&speller));
    }
    body->carrier = index + 1;
    for (const wk_body *carrier = wk_carrier_of(scene, body); carrier != NULL;
         carrier = wk_carrier_of(scene, carrier)) {
        if (carrier == body) {
            return WK_REJECT(in->error, node, "makes the solid ride on itself; remove one attach_to from the circle");
        }
    }
    return WICK_OK;
}

static wick_status resolve_fuel(wk_reader *in, wk_fire_settings *fire, wk_amount *amount)
{
    if (amount->item.name == NULL) {
        const wk_section *section = row_named(&wk_scene_section, "fire")->section;
        return fire->fuels.count > 0 ? WICK_OK : wk_read_text(in, row_named(section, "fuels"), "{default: {}}", fire);
    }
    wk_speller speller = {.written = amount->item.name};
    amount->fuel = wk_find_named(&fire->fuels, sizeof(wk_fuel), &speller);
    return amount->fuel >= 0
               ? WICK_OK
               : WK_REJECT(in->error, amount->item.node, "no such fuel under fire.fuels; %s", wk_advice(&speller));
}

wick_status wk_resolve_fuels(wk_reader *in, wk_fire_settings *fire, const wk_list *amounts)
{
    for (int index = 0; index < amounts->count; index++) {
        WK_TRY(resolve_fuel(in, fire, (wk_amount *)amounts->items + index));
    }
    return WICK_OK;
}

static wick_status resolve_source(wk_reader *in, wick_scene *scene, wk_source *source)
{
    const wk_item *item = &source->body.item;
    source->start = wk_given(item, "start") ? source->start : -scene->warm_up;
    source->stop = wk_given(item, "stop") ? source->stop : HUGE_VAL;
    scene->has_fire = true;
    WK_TRY(wk_attach(in, scene, &source->body));
    if (source->solid_fuel.count > 0) {
        source->fuel.count = wk_given(item, "fuel") ? source->fuel.count : 0;
        source->temperature.mean[0] = wk_given(item, "temperature") ? source->temperature.mean[0] : 0;
        source->only_solid = source->fuel.count == 0 && !wk_given(item, "temperature") && !wk_given(item, "soot") &&
                             !wk_given(item, "velocity");
    }
    WK_TRY(wk_resolve_fuels(in, &scene->fire, &source->solid_fuel));
    return wk_resolve_fuels(in, &scene->fire, &source->fuel);
}

typedef struct measures {
    double size, bulk;
} measures;

/* The size is the side of a square as large as the source's broadest view, at its largest. A line counts as 16 times
 * longer than wide. A bulky source feeds a fire far more than a flat one of the same size. */
static measures measure_source(const wick_scene *scene, const wk_source *source)
{
    measures largest = {0, 1};
    wk_moment moment = wk_source_moment(scene, source, 0);
    for (int sample = 0; sample <= SIZE_SAMPLES; sample++) {
        moment.time = moment.life_from + (moment.life_to - moment.life_from) * sample / SIZE_SAMPLES;
        wk_vector half = wk_half_span(&source->body.shape, &moment);
        wk_vector scale = wk_triple(&source->body.scale, &moment);
        double x = half.v[0] * scale.v[0];
        double y = half.v[1] * scale.v[1];
        double z = half.v[2] * scale.v[2];
        double longest = fmax(x, fmax(y, z));
        double size = 2 * sqrt(fmax(fmax(x * y, longest * longest / 16), fmax(x * z, y * z)));
        if (size > largest.size) {
            largest = (measures){size, 1 + sqrt(2 * fmin(x, fmin(y, z)) / size)};
        }
    }
    return largest.size > 0 ? largest : (measures){SIZE_OF_A_POINT, 2};
}

static void suit_defaults(const wk_reader *in, wick_scene *scene, bool clean_flame)
{
    wk_source *sources = scene->fire.sources.items;
    measures largest = {scene->fire.sources.count > 0 ? 0 : WK_REFERENCE_SIZE, 1};
    for (int index = 0; index < scene->fire.sources.count; index++) {
        measures next = measure_source(scene, &sources[index]);
        /* A voxel's worth of fuel makes no flame to look at. */
        int type = sources[index].body.shape.type;
        if (clean_flame && !wk_given(&scene->fire.item, "voxel_size") && (type == WK_POINT || type == WK_LINE)) {
            sources[index].body_radius = next.size / (type == WK_POINT ? 2 : 20);
        }
        largest = next.size > largest.size ? next : largest;
    }
    for (int index = 0; index < scene->particles.count && scene->fire.sources.count == 0; index++) {
        const wk_feed_settings *feed = &wk_system_at(scene, index)->feeds_fire;
        if (feed->item.node != NULL) {
            double width =
                feed->size.present ? wk_greatest(&feed->size, 0) : wk_greatest(&wk_system_at(scene, index)->size, 0);
            largest.size = fmax(largest.size, fmax(SMALLEST_FED_FIRE, FED_FIRE_PER_WIDTH * width));
        }
    }
    scene->source_size = largest.size;
    for (const wk_scalable *scalable = in->scalables; scalable != NULL; scalable = scalable->next) {
        const wk_parameter *row = scalable->row;
        double usual = clean_flame && row->clean_flame != 0 ? row->clean_flame : *scalable->number;
        *scalable->number = usual * wk_power(largest.size / WK_REFERENCE_SIZE, row->size_power) *
                            wk_power(largest.bulk, row->bulk_power);
    }
}

static wick_status resolve_grids(wk_reader *in, wick_scene *scene)
{
    static const char prefix[] = "fuel_";
    wk_choice *grids = scene->export.grids.items;
    const wk_node *list = wk_child(scene->export.item.node, "grids");
    if (list == NULL) {
        if (scene->tinted) {
            grids[scene->export.grids.count++] = (wk_choice){"flame_color", WK_GRID_FLAME_COLOR};
        }
        return WICK_OK;
    }
    if (list->count == 0) {
        return WK_REJECT(in->error, list, "is empty; name at least one grid, such as density");
    }
    WK_EACH_CHILD (item, list) {
        if (grids[item->index].meaning >= 0) {
            continue;
        }
        if (strncmp(item->text, prefix, strlen(prefix)) != 0) {
            return WK_REJECT_TYPE(in, row_named(row_named(&wk_scene_section, "export")->section, "grids"), item);
        }
        wk_speller speller = {.written = item->text + strlen(prefix)};
        int fuel = wk_find_named(&scene->fire.fuels, sizeof(wk_fuel), &speller);
        if (fuel < 0) {
            return WK_REJECT(in->error, item, "no fuel is named \"%.60s\"; %s", speller.written, wk_advice(&speller));
        }
        grids[item->index].meaning = WK_GRID_ONE_FUEL + fuel;
    }
    return WICK_OK;
}

wick_status wk_resolve(wk_reader *in, wick_scene *scene)
{
    const int declared_fuels = scene->fire.fuels.count;
    for (int index = 0; index < scene->solids.count; index++) {
        WK_TRY(wk_attach(in, scene, &((wk_solid *)scene->solids.items)[index].body));
    }
    for (int index = 0; index < scene->fire.sources.count; index++) {
        WK_TRY(resolve_source(in, scene, (wk_source *)scene->fire.sources.items + index));
    }
    WK_TRY(wk_resolve_systems(in, scene));
    for (int index = 0; index < scene->fire.fuels.count; index++) {
        for (int channel = 0; channel < 3; channel++) {
            scene->tinted |= wk_greatest(&((const wk_fuel *)scene->fire.fuels.items)[index].tint, channel) > 0;
        }
    }
    suit_defaults(in, scene, scene->fire.fuels.count > declared_fuels);
    wk_suit_systems(scene);
    return resolve_grids(in, scene);
}
