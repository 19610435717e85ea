/* Makes the fire's defaults suit the size of its source. */
#include "scene/resolve.h"

#include <stdio.h>
#include <string.h>

#define SIZE_OF_A_POINT 0.1 /* metres */
#define SIZE_SAMPLES 16

/* A fire that only particles feed spreads far and thin, so its defaults are those of a source much wider than they. */
#define SMALLEST_FED_FIRE 1.8 /* metres */
#define FED_FIRE_PER_WIDTH 12

/* In metres. Between two regimes, their defaults blend. */
#define LARGEST_LAMINAR 0.012
#define SMALLEST_CLEAN 0.2
#define LARGEST_CLEAN 3
#define SMALLEST_SOOTY 6

typedef struct measures {
    double size, bulk;
} measures;

/* The size is the side of a square as large as the source's broadest view, at its largest. A line counts as 16 times
 * longer than wide. A bulky source feeds a fire far more than a flat one of the same size. */
static measures measure_source(const wk_source *source)
{
    measures largest = {0, 1};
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
            largest = (measures){size, 1 + sqrt(2 * fmin(x, fmin(y, z)) / size)};
        }
    }
    return largest.size > 0 ? largest : (measures){SIZE_OF_A_POINT, 2};
}

static double share_between(double size, double none, double all)
{
    return wk_clamp(wk_log(size / none) / wk_log(all / none), 0, 1);
}

/* By ratio where it can be, since the two may be far apart. */
static double toward(double usual, wk_regime_default other, double share)
{
    if (!other.given || share == 0) {
        return usual;
    }
    return usual * other.number > 0 ? usual * wk_power(other.number / usual, share)
                                    : usual + (other.number - usual) * share;
}

static double suited(double usual, const wk_parameter *row, measures source, const double shares[WK_REGIMES])
{
    usual = row->regimes[WK_CLEAN].given && shares[WK_CLEAN] > 0 ? row->regimes[WK_CLEAN].number : usual;
    usual = toward(usual, row->regimes[WK_LAMINAR], shares[WK_LAMINAR]);
    usual = toward(usual, row->regimes[WK_SOOTY], shares[WK_SOOTY]);
    /* A laminar flame lives on what diffuses out of the source's surface, whatever its bulk. */
    return usual * wk_power(source.size / WK_REFERENCE_SIZE, row->size_power) *
           wk_power(source.bulk, row->bulk_power * (1 - shares[WK_LAMINAR]));
}

static void suit(const wk_scalable *scalable, measures source, const double shares[WK_REGIMES])
{
    const wk_parameter *row = scalable->row;
    if (row->type == WK_INTEGER) {
        int *count = scalable->field;
        *count = (int)round(suited(*count, row, source, shares));
        return;
    }
    double *numbers = row->type == WK_NUMBER ? scalable->field : ((wk_value *)scalable->field)->mean;
    for (int index = 0; index < (row->type == WK_COLOR ? 3 : 1); index++) {
        numbers[index] = suited(numbers[index], row, source, shares);
    }
}

void wk_scale_defaults(const wk_reader *in, wick_scene *scene, bool built_in_fuel)
{
    wk_source *sources = scene->fire.sources.items;
    measures largest = {scene->fire.sources.count > 0 ? 0 : WK_REFERENCE_SIZE, 1};
    for (int index = 0; index < scene->fire.sources.count; index++) {
        measures next = measure_source(&sources[index]);
        /* A voxel's worth of fuel makes no flame to look at. */
        int type = sources[index].body.shape.type;
        if (built_in_fuel && !wk_given(&scene->fire.item, "voxel_size") && (type == WK_POINT || type == WK_LINE)) {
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
    double shares[WK_REGIMES] = {[WK_CLEAN] = built_in_fuel ? 1 : 0};
    if (built_in_fuel && scene->fire.sources.count > 0) {
        shares[WK_LAMINAR] = share_between(largest.size, SMALLEST_CLEAN, LARGEST_LAMINAR);
        shares[WK_SOOTY] = share_between(largest.size, LARGEST_CLEAN, SMALLEST_SOOTY);
    }
    for (const wk_scalable *scalable = in->scalables; scalable != NULL; scalable = scalable->next) {
        suit(scalable, largest, shares);
    }
}

void wk_describe_regimes(const wk_parameter *row, char *text, size_t size)
{
    static const char *const names[WK_REGIMES] = {"clean", "laminar", "sooty"};
    *text = '\0';
    for (int regime = 0; regime < WK_REGIMES; regime++) {
        const size_t used = strlen(text);
        if (row->regimes[regime].given) {
            snprintf(text + used, size - used, "%s%s `%g`", used > 0 ? ", " : "", names[regime],
                     row->regimes[regime].number);
        }
    }
}
