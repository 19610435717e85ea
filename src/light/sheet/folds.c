/* Sets out folds.h for a frame. */
#include "base/random.h"
#include "light/sheet/sheet.h"
#include "light/transport.h"

/* Voxels of the usual size. Longer eddies are the flow's own. */
#define LONGEST_WAVE 18.0
#define SHORTEST_WAVE 5.5
#define SHEAR 0.92     /* the steepest slope of a wave's shift */
#define ELONGATION 1.5 /* of the eddies, upward */
#define REACH 7.0      /* that they seldom move the sheet farther than */

#define RISE 1.3           /* of the speed that buoyancy gives over the fire's diameter */
#define TURNOVER 0.15      /* of that, at which the waves slide past one another */
#define VISCOUS_WAVE 0.024 /* metres; the molecules halve one so long */
#define FAINTEST 0.1

/* Voxels across the layer where fuel and air have mixed. In a small flame's neck that is thin, and stays smooth. */
#define THICKEST_SMOOTH 2.0
#define VISCOUS_VOXEL 0.005 /* metres */

/* Blur hides the grain that longer parts leave. */
#define SHARP_PARTS 0.8f
#define BLURRED_PARTS 0.33f

/* From -1 to 1. */
static double random_number(uint32_t seed, int index, int draw)
{
    return wk_hash(wk_hash(seed, (uint32_t)index), (uint32_t)draw) * 0x1p-31 - 1;
}

/* The three axes of a stage. They are fixed, since a random draw would give some seeds folds that lie all one way. */
static wk_vector axis_of(int stage, int axis)
{
    static const double firsts[WK_FOLD_STAGES][3] = {{2, 1, 2}, {-1, 3, 0.4}, {3, -2, 1.5}, {1, 2, -3}};
    const wk_vector any = {{0.3 + stage, -1.1, 0.8 * (1 - stage)}};
    const wk_vector first = wk_unit((wk_vector){{firsts[stage][0], firsts[stage][1], firsts[stage][2]}}, any);
    const wk_vector second = wk_unit(wk_cross(first, any), any);
    return axis == 0 ? first : axis == 1 ? second : wk_cross(first, second);
}

/* In turns a second. A loop takes a whole number of them. */
static double frequency_of(const wk_gas *gas, wk_vector wave, double slide)
{
    const wick_scene *scene = gas->voxels->instance->scene;
    const double speed = sqrt(WK_GRAVITY * scene->flame_diameter) / gas->voxels->voxel_size;
    const double frequency = speed * (TURNOVER * slide * wk_length(wave) - RISE * wave.v[2]);
    const double period = wk_frame_time(scene, scene->facts.frames);
    return scene->loop ? round(frequency * period) / period : frequency;
}

void wk_choose_folds(wk_transport *light, const wk_gas *gas)
{
    const wk_moment moment = wk_scene_moment(light->scene, light->time);
    wk_medium *medium = &light->world->medium;
    const double diameter = light->scene->flame_diameter;
    const double strength = gas->has_sheet ? fmin(wk_number(&gas->look.wrinkles, &moment), 1.5) *
                                                 wk_turbulent_share(diameter) * (1 - wk_folded_share(diameter))
                                           : 0;
    if (strength < FAINTEST) {
        return;
    }
    const double coarseness = wk_coarseness_of(gas);
    medium->folds.strength = (float)strength;
    medium->folds.parts = light->shutter > 0 ? BLURRED_PARTS : SHARP_PARTS;
    medium->folds.smooth =
        (float)(THICKEST_SMOOTH * wk_power(fmin(VISCOUS_VOXEL * coarseness / gas->voxels->voxel_size, 1), 0.6));
    medium->folds.reach = (float)(REACH / coarseness);
}

static void set_waves(const wk_transport *light, const wk_gas *gas, wk_shear_wave *waves)
{
    const wk_medium *medium = &light->world->medium;
    const uint32_t seed = wk_hash_text(gas->voxels->instance->seed, "folds");
    const double coarseness = wk_coarseness_of(gas);
    for (int index = 0; index < 3 * WK_FOLD_STAGES; index++) {
        const double length =
            LONGEST_WAVE / coarseness * wk_power(SHORTEST_WAVE / LONGEST_WAVE, index / (3.0 * WK_FOLD_STAGES - 1));
        const double damping = VISCOUS_WAVE / (length * gas->voxels->voxel_size);
        const double resolved = wk_clamp(length / 2 - 1, 0, 1) / (1 + damping * damping);
        wk_vector wave = wk_times(axis_of(index / 3, index % 3), 1 / length);
        wk_vector shift = wk_times(axis_of(index / 3, (index + 1) % 3), resolved * SHEAR * length / (2 * WK_PI));
        wave.v[2] /= ELONGATION;
        shift.v[2] *= ELONGATION;
        wk_shear_wave *made = &waves[index];
        wk_to_floats(wave, made->wave);
        wk_to_floats(shift, made->shift);
        double phase =
            random_number(seed, index, 0) + light->time * frequency_of(gas, wave, random_number(seed, index, 1));
        for (int axis = 0; axis < 3; axis++) {
            phase += (double)made->wave[axis] * medium->first_tile[axis] * WK_SIDE;
        }
        made->phase = (float)(phase - floor(phase));
    }
}

bool wk_add_folds(wk_transport *light, const wk_gas *gas, wk_medium_store *store)
{
    wk_machine *machine = light->machine;
    wk_medium *medium = &light->world->medium;
    if (medium->folds.strength == 0) {
        return true;
    }
    const size_t bytes = ((size_t)medium->brick_count + 1) * sizeof(float[WK_FOLD_NODES]);
    const size_t wave_bytes = sizeof(wk_shear_wave[WK_FOLD_STAGES][3]);
    if (!wk_reserve(&machine->budget, &store->folds, bytes) ||
        !wk_reserve(&machine->budget, &store->waves, wave_bytes)) {
        return false;
    }
    set_waves(light, gas, store->waves.data);
    wk_send(machine, store->waves.data, wave_bytes);
    medium->folds.waves = store->waves.data;
    medium->folds.strengths = wk_zero(machine, store->folds.data, bytes);
    WK_RUN(machine, measure_mixing_layer, light->world, wk_batches(medium->brick_count));
    WK_RUN(machine, find_folds, light->world, wk_batches(medium->brick_count));
    return true;
}
