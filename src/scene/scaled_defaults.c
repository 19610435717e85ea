/* Makes the fire's defaults suit the size of its source. */
#include "data/real_fuels.h"
#include "scene/resolve.h"

#define SIZE_OF_A_POINT 0.1 /* metres */
#define SIZE_SAMPLES 16
#define NOISE_PER_SIZE 0.15

/* Across a real fire's characteristic diameter. A flame that is not laminar has fine voxels of half that size. */
#define FLOW_VOXELS 14
#define FEWEST_FLOW_VOXELS 6

/* A fire that only particles feed spreads far and thin, so its defaults are those of a source much wider than they. */
#define SMALLEST_FED_FIRE 1.8 /* metres */
#define FED_FIRE_PER_WIDTH 12

/* The size is the side of a square as large as the source's broadest view, at its largest. A line counts as 16 times
 * longer than wide. A bulky source feeds a fire far more than a flat one of the same size. */
wk_source_measures wk_measure_source(const wk_source *source)
{
    wk_source_measures largest = {0, 1};
    wk_moment moment = wk_body_moment(&source->body, 0);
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
            largest = (wk_source_measures){size, 1 + sqrt(2 * fmin(x, fmin(y, z)) / size)};
        }
    }
    return largest.size > 0 ? largest : (wk_source_measures){SIZE_OF_A_POINT, 2};
}

static double suited(double usual, const wk_parameter *row, wk_source_measures source, double bulk_share, bool is_real)
{
    if (is_real && row->has_real_default) {
        return row->real_default;
    }
    return usual * wk_power(source.size / WK_REFERENCE_SIZE, row->size_power) *
           wk_power(source.bulk, row->bulk_power * bulk_share);
}

static void suit(const wk_scalable *scalable, wk_source_measures source, double bulk_share, bool is_real)
{
    const wk_parameter *row = scalable->row;
    if (row->type == WK_INTEGER) {
        int *count = scalable->field;
        *count = (int)round(suited(*count, row, source, bulk_share, is_real));
        return;
    }
    double *numbers = row->type == WK_NUMBER ? scalable->field : ((wk_value *)scalable->field)->mean;
    for (int index = 0; index < (row->type == WK_COLOR ? 3 : 1); index++) {
        numbers[index] = suited(numbers[index], row, source, bulk_share, is_real);
    }
}

/* The scale of a real fire's eddies: the characteristic diameter D* of its power, or a fireball's radius. */
static double fire_diameter(const wick_scene *scene, const wk_source *source, wk_source_measures own)
{
    double power = 0;
    for (int index = 0; index < source->fuel.count; index++) {
        const wk_amount *amount = (const wk_amount *)source->fuel.items + index;
        const wk_fuel *fuel = (const wk_fuel *)scene->fire.fuels.items + amount->fuel;
        const double kj_per_kg = 1000 * fuel->heat_of_combustion;
        double full = kj_per_kg * wk_pool_mass_flow(fuel, WK_PI / 4 * own.size * own.size * own.bulk * own.bulk);
        full = source->mass > 0 ? kj_per_kg * source->mass / (source->stop - source->start) : full;
        power += wk_greatest(&amount->share, 0) * (source->power.present ? wk_greatest(&source->power, 0) : full);
    }
    const double diameter = power > 0 ? wk_power(power / 1116, 0.4) : own.size;
    return source->mass > 0 ? fmin(diameter, 2.2 * wk_power(source->mass, 1.0 / 3)) : diameter;
}

static wk_vector first_place(const wk_source *source)
{
    wk_vector place = {{0}};
    for (const wk_body *body = &source->body; body != NULL; body = body->parent) {
        const wk_moment moment = wk_body_moment(body, 0);
        place = wk_along(place, wk_triple(&body->position, &moment), 1);
    }
    return place;
}

static double burning_diameter(const wk_source *source)
{
    return source->fuel.count + source->solid_fuel.count > 0 ? source->fire_diameter : 0;
}

/* That of the largest fire, with the power of the sources whose flames join it. */
static double merged_diameter(const wick_scene *scene)
{
    const wk_source *sources = scene->fire.sources.items;
    const wk_source *end = sources + scene->fire.sources.count;
    const wk_source *largest = sources;
    for (const wk_source *source = sources; source < end; source++) {
        largest = burning_diameter(source) > burning_diameter(largest) ? source : largest;
    }
    double power = 0;
    for (const wk_source *source = sources; source < end; source++) {
        const double apart = wk_length(wk_minus(first_place(source), first_place(largest)));
        if (burning_diameter(source) > 0 && apart <= source->fire_diameter + largest->fire_diameter) {
            power += wk_power(source->fire_diameter, 2.5);
        }
    }
    return wk_power(power, 0.4);
}

/* The smallest fire has its way, until the largest would have too many voxels. */
static void size_real_voxels(wick_scene *scene)
{
    wk_fire_settings *fire = &scene->fire;
    double finest = HUGE_VAL;
    double coarsest = 0;
    double largest = fire->sources.count > 0 ? 0 : scene->source_size / 2;
    for (int index = 0; index < fire->sources.count; index++) {
        wk_source *source = (wk_source *)fire->sources.items + index;
        const wk_source_measures own = wk_measure_source(source);
        const double diameter = fire_diameter(scene, source, own);
        source->fire_diameter = diameter;
        const double across =
            fmax(fmin(diameter, fmax(2 * own.size, 2 * source->spray_radius)), fmax(diameter / 2, own.size / 6));
        const double size = across / FLOW_VOXELS / (diameter > WK_LARGEST_LAMINAR ? 2 : 1);
        finest = fmin(finest, size);
        coarsest = fmax(coarsest, size);
        largest = fmax(largest, source->fuel.count + source->solid_fuel.count > 0 ? diameter : 0);
        if (!wk_given(&source->body.item, "noise_size")) {
            source->noise_size = NOISE_PER_SIZE * own.size;
        }
    }
    if (fire->sources.count > 0 && !wk_given(&fire->item, "voxel_size")) {
        fire->voxel_size = fmax(finest, coarsest / 1.5);
    }
    scene->flame_diameter = fire->sources.count > 0 && largest > 0 ? merged_diameter(scene) : scene->source_size / 2;
    if (fire->velocity_voxel_scale == 0) {
        const bool spares = largest > fmax(WK_LARGEST_LAMINAR, 2 * FEWEST_FLOW_VOXELS * fire->voxel_size);
        fire->velocity_voxel_scale = fire->fuels.count > 0 && spares ? 2 : 1;
    }
}

void wk_scale_defaults(const wk_reader *in, wick_scene *scene, bool built_in_fuel)
{
    wk_source *sources = scene->fire.sources.items;
    wk_source_measures largest = {scene->fire.sources.count > 0 ? 0 : WK_REFERENCE_SIZE, 1};
    for (int index = 0; index < scene->fire.sources.count; index++) {
        wk_source_measures next = wk_measure_source(&sources[index]);
        sources[index].size = next.size;
        /* A voxel's worth of fuel makes no flame to look at. */
        int type = sources[index].body.shape.type;
        if (built_in_fuel && !wk_given(&scene->fire.item, "voxel_size") && (type == WK_POINT || type == WK_LINE) &&
            !sources[index].power.present && sources[index].mass == 0) {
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
    const bool is_real = scene->fire.combustion == WK_REAL_FUELS;
    double bulk_share = is_real ? 0 : 1;
    if (built_in_fuel && !is_real) {
        bulk_share = wk_restore_tuned_fuel(scene, largest.size);
    }
    for (const wk_scalable *scalable = in->scalables; scalable != NULL; scalable = scalable->next) {
        suit(scalable, largest, bulk_share, is_real);
    }
    if (is_real) {
        size_real_voxels(scene);
    } else {
        scene->fire.velocity_voxel_scale = wk_max(scene->fire.velocity_voxel_scale, 1);
    }
}
