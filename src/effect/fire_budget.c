/* Finds the voxels at which a fire plays within a game's budget. The trials go from coarse to fine, so that none of
 * them is much slower than the budget. */
#include "base/abi.h"
#include "base/platform.h"
#include "base/sort.h"
#include "effect/effect.h"
#include "render/batches/batches.h"
#include "scene/resolve.h"

#define LONGEST_TRIAL 2.0 /* seconds of the scene */
#define MOST_FRAMES 240
#define MOST_TRIALS 7
#define PATIENCE 300      /* frames of the budget, after which a trial begins only to close a wide gap */
#define WIDE_GAP 1.25     /* between the voxels that fit and those that fail */
#define MOST_REFINING 1.8 /* from one trial to the next */
#define COST_POWER 3.2    /* of the voxels' number along a side; finer ones need more steps too */
#define AIM 0.95          /* of the budget */
#define GOOD_ENOUGH 0.88
#define NEAR_MISS 1.25
#define HOPELESS 2.0

typedef struct trial {
    wick_scene *scene;
    wick_fire_budget budget;
    const wick_allocator *allocator;
    wick_batcher *batcher;
    double began, allowed; /* the clock as the warm-up starts, and the seconds that it may take */
} trial;

static bool is_in_time(void *context)
{
    const trial *own = context;
    return wk_seconds() - own->began < own->allowed;
}

/* Gives the share of the budget that nine frames in ten keep within. */
static wick_status play(trial *own, wick_effect *effect, double *share, wick_error *error)
{
    const wick_view view = {sizeof view, {0, -10, 0}, {0, 1, 0}, {0, 0, 1}, .fov = 40, .pixels = {1920, 1080}};
    const double allowed = own->budget.milliseconds / 1000;
    const int frames = (int)wk_clamp(fmin(own->scene->seconds, LONGEST_TRIAL) / own->budget.step, 10, MOST_FRAMES);
    const wick_drawing *drawing = NULL;
    uint64_t times[2 * MOST_FRAMES]; /* in thousandths of the budget */
    int count = 0;
    own->began = wk_seconds();
    own->allowed = 0.02 + HOPELESS * allowed * (1 - own->scene->earliest / own->budget.step);
    const wick_status status = wick_effect_step(effect, 0, error);
    own->allowed = HUGE_VAL;
    if (status != WICK_OK) {
        *share = HOPELESS;
        return status == WICK_INTERRUPTED ? WICK_OK : status;
    }
    for (int late = 0; count < frames && late <= frames / 10; count++) {
        const double start = wk_seconds();
        WK_TRY(wick_effect_step(effect, own->budget.step, error));
        WK_TRY(wick_batcher_fill(own->batcher, &effect, 1, &view, &drawing, error));
        const double own_share = (wk_seconds() - start) / allowed;
        times[count] = wk_entry((uint32_t)fmin(1000 * own_share, 1e9), count);
        late += own_share > 1 ? 1 : 0;
    }
    wk_sort(times, count);
    *share = (double)(times[count - 1 - frames / 10] >> 32) / 1000 + 1e-6;
    return WICK_OK;
}

static wick_status time_trial(trial *own, double *share, wick_error *error)
{
    const wick_effect_options options = {sizeof options, own->budget.pool, own->allocator, .keep_going = is_in_time,
                                         .context = own};
    wick_effect *effect = NULL;
    WK_TRY(wick_effect_create(own->scene, &options, &effect, error));
    wick_status status = play(own, effect, share, error);
    if (status == WICK_OK && *share > 1 && *share < NEAR_MISS) { /* it may have been getting its memory */
        status = wick_effect_restart(effect, 0, error);
        status = status == WICK_OK ? play(own, effect, share, error) : status;
    }
    wick_effect_destroy(effect);
    return status;
}

static double tiles_within(const wk_bounds *box, double size)
{
    double tiles = 1;
    for (int axis = 0; axis < 3; axis++) {
        tiles *= floor(floor(box->max[axis] / size + 0.5) / WK_SIDE) + 1 -
                 floor(floor(box->min[axis] / size + 0.5) / WK_SIDE);
    }
    return tiles;
}

/* Time goes by tiles, so voxels that fill the same ones of the bounds come free. */
static double snapped(const wk_bounds *box, double size, double least)
{
    double finer = size;
    while (box->item.node != NULL && finer > least && tiles_within(box, 0.99 * finer) == tiles_within(box, size)) {
        finer *= 0.99;
    }
    return finer > least ? finer : size;
}

static wick_status search(trial *own, wick_error *error)
{
    const wk_fire_settings written = own->scene->fire;
    double size = wk_coarsest_for_game(own->scene);
    double fits = size;
    double fails = 0;
    const double deadline = wk_seconds() + PATIENCE * own->budget.milliseconds / 1000;
    for (int round = 0; round < MOST_TRIALS && fits > 1.04 * fmax(fails, 0.95 * written.voxel_size); round++) {
        const bool late = wk_seconds() > deadline;
        if (late && (fails == 0 || fits < WIDE_GAP * fails)) {
            break;
        }
        const double least = (late ? sqrt(WIDE_GAP) : 1.04) * fails;
        double share = 0;
        size = snapped(&written.bounds, fmax(size, least), fmax(fmax(least, size / 1.35), written.voxel_size));
        wk_coarsen_for_game(own->scene, &written, size, own->budget.step);
        WK_TRY(time_trial(own, &share, error));
        *(share <= 1 ? &fits : &fails) = size;
        if (share <= 1 && (share > GOOD_ENOUGH || size == written.voxel_size)) {
            break;
        }
        size *= fmax(wk_power(share / AIM, 1 / COST_POWER), 1 / MOST_REFINING) * (share > 1 ? 1.02 : 0.98);
        size = fmax(size > fails && size < fits ? size : sqrt(fails * fits), written.voxel_size);
    }
    wk_coarsen_for_game(own->scene, &written, fits, own->budget.step);
    return WICK_OK;
}

wick_status wick_scene_read_live(const wick_scene_text *text, const wick_fire_budget *budget, wick_scene **scene,
                                 wick_error *error)
{
    trial own = {.budget.size = sizeof own.budget};
    *scene = NULL;
    if (!WK_READ_SIZED(&own.budget, budget, pool) || !(budget->milliseconds > 0) ||
        !(budget->step == 0 || (budget->step >= 1e-3 && budget->step <= 1))) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "a budget needs its size, milliseconds above 0, and a step of 0 or from 0.001 to 1 s");
    }
    own.budget.step = budget->step > 0 ? budget->step : 1.0 / 60;
    WK_TRY(wick_scene_read(text, &own.scene, error));
    own.allocator = text->allocator;
    wick_status status = WICK_OK;
    if (own.scene->has_fire && isfinite(budget->milliseconds)) {
        wick_batcher batcher = {own.scene, .budget.allocator = text->allocator};
        own.batcher = &batcher;
        status = wk_lay_out_textures(&batcher, error);
        status = status == WICK_OK ? search(&own, error) : status;
        wk_batcher_free(&batcher);
    }
    if (status != WICK_OK) {
        wick_scene_destroy(own.scene);
        return status;
    }
    *scene = own.scene;
    return WICK_OK;
}
