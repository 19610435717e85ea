/* A cache of format 1 holds the paper's gas, in a folder named by its scene's resolved values. If that scene declares
 * no fuel, those were the values below, blended by the source's size. So they are what `combustion: paper` gives such a
 * scene. */
#include "scene/resolve.h"

/* In metres. */
#define LARGEST_LAMINAR 0.012
#define SMALLEST_CLEAN 0.2
#define LARGEST_CLEAN 3
#define SMALLEST_SOOTY 6

#define SAME ((double)NAN) /* as the key's own default */

typedef struct tuned_value {
    const char *key;
    double clean, laminar, sooty;
} tuned_value;

/* clang-format off */
static const tuned_value of_source[] = {{"noise", SAME, 0, SAME}, {0}};
static const tuned_value of_fuel[] = {
    {"heat", SAME, 12000, SAME}, {"burn_rate", SAME, 20, 34}, {"oxygen", SAME, 2, SAME}, {"ember", 1100, SAME, SAME}, {0}};
static const tuned_value of_look[] = {
    {"brightness", 90, 125, 26}, {"contrast", SAME, 8, 9}, {"gas_glow", 0.02, 0, 0}, {"edge", 0.1, 0.17, 0},
    {"rim", SAME, 1, SAME}, {"smoke_density", 4, 0.8, 45}, {"smoke_color", SAME, 0, 0.12}, {0}};
static const tuned_value of_fire[] = {
    {"voxel_size", SAME, 0.036, 0.012}, {"cutoff", 0.03, SAME, SAME}, {"max_substeps", SAME, 12, SAME},
    {"cooling", SAME, 17000, 60000}, {"diffusion", SAME, 0.02, SAME}, {"dissipation", SAME, 0.7, 1},
    {"soot_decay", 21, 6, 1.2}, {"lightness", SAME, 2, SAME}, {"buoyancy", SAME, 0.25, SAME}, {"vorticity", SAME, 0, 12},
    {"turbulence", SAME, 0, 30}, {"viscosity", SAME, 0.02, SAME}, {"expansion", SAME, 2.2, 5}, {0}};
/* clang-format on */

static double share_between(double size, double none, double all)
{
    return wk_clamp(wk_log(size / none) / wk_log(all / none), 0, 1);
}

/* By ratio where it can be, since the two may be far apart. */
static double toward(double usual, double other, double share)
{
    if (isnan(other) || share == 0) {
        return usual;
    }
    return usual * other > 0 ? usual * wk_power(other / usual, share) : usual + (other - usual) * share;
}

static double tuned(double usual, const tuned_value *value, const double shares[2])
{
    return toward(toward(isnan(value->clean) ? usual : value->clean, value->laminar, shares[0]), value->sooty,
                  shares[1]);
}

static void tune(const wk_section *section, void *item, const tuned_value *value, const double shares[2])
{
    for (; value->key != NULL; value++) {
        const wk_parameter *row = wk_row_named(section, value->key);
        void *field = (char *)item + row->offset;
        if (wk_given(item, value->key)) {
            continue;
        }
        if (row->type == WK_INTEGER) {
            *(int *)field = (int)round(tuned(*(int *)field, value, shares));
            continue;
        }
        double *numbers = row->type == WK_NUMBER ? field : ((wk_value *)field)->mean;
        for (int index = 0; index < (row->type == WK_COLOR ? 3 : 1); index++) {
            numbers[index] = tuned(numbers[index], value, shares);
        }
    }
}

double wk_restore_tuned_fuel(wick_scene *scene, double source_size)
{
    wk_fire_settings *fire = &scene->fire;
    const wk_section *section = wk_row_named(&wk_scene_section, "fire")->section;
    const double size = fire->sources.count > 0 ? source_size : SMALLEST_CLEAN;
    const double shares[2] = {share_between(size, SMALLEST_CLEAN, LARGEST_LAMINAR),
                              share_between(size, LARGEST_CLEAN, SMALLEST_SOOTY)};
    tune(section, fire, of_fire, shares);
    tune(wk_row_named(section, "look")->section, &fire->look, of_look, shares);
    tune(wk_row_named(section, "fuels")->section, fire->fuels.items, of_fuel, shares);
    for (int index = 0; index < fire->sources.count; index++) {
        tune(wk_row_named(section, "sources")->section, (wk_source *)fire->sources.items + index, of_source, shares);
    }
    for (int index = 0; index < scene->volumes.count; index++) {
        tune(wk_row_named(section, "look")->section, &((wk_volume_settings *)scene->volumes.items)[index].look, of_look,
             shares);
    }
    return 1 - shares[0];
}
