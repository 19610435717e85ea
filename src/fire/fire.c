#include "fire/stages.h"

#define VOXELS_PER_STEP 8.0      /* what `substeps: auto` lets the fastest gas cross */
#define STABLE_RATIO (1.0 / 7.0) /* explicit diffusion stays smooth below a sixth */

wick_status wk_fire_too_large(const wk_fire *fire, wick_error *error)
{
    char limit[80] = "the machine's memory";
    const wk_budget *budget = &fire->machine->budget;
    if (fire->grid.slots >= WK_MOST_TILES) {
        snprintf(limit, sizeof limit, "the limit on voxels");
    } else if (budget->limit != 0) {
        snprintf(limit, sizeof limit, "the memory limit of %zu MiB", budget->limit >> 20);
    }
    return WK_FAIL(error, WICK_OUT_OF_MEMORY,
                   "the fire outgrew %s; raise fire.voxel_size (now %g m), give fire.bounds, or let it "
                   "fade sooner with fire.dissipation and fire.soot_decay",
                   limit, fire->scene->fire.voxel_size);
}

wick_status wk_fire_start(wk_fire *fire, const wick_scene *scene, double voxel_size, wk_machine *machine,
                          wick_error *error)
{
    *fire = (wk_fire){.scene = scene, .machine = machine, .voxel_size = voxel_size};
    wk_set_constants(fire);
    bool started = wk_grid_start(&fire->grid, &machine->budget, fire->step.layout.channels);
    return started ? WICK_OK : wk_fire_too_large(fire, error);
}

void wk_fire_free(wk_fire *fire)
{
    if (fire->machine == NULL) {
        return;
    }
    wk_buffer *buffers[] = {&fire->emitters, &fire->poses, &fire->obstacles, &fire->sums, &fire->flood};
    for (int index = 0; index < WK_COUNT(buffers); index++) {
        wk_release(&fire->machine->budget, buffers[index]);
    }
    for (int level = 0; level < WK_MOST_LEVELS; level++) {
        wk_grid_free(&fire->levels[level]);
    }
    wk_grid_free(&fire->grid);
}

/* Goes to the spare channels and back, in as many pairs of passes as it takes to stay stable. */
static void diffuse(wk_fire *fire, int first, int count, double ratio)
{
    int pairs = (int)ceil(ratio / (2 * STABLE_RATIO));
    for (int done = 0; done < count && pairs > 0; done += WK_BUNDLE) {
        wk_spread there = {.step = &fire->step,
                           .from = first + done,
                           .to = WK_SPARE,
                           .count = wk_min(count - done, WK_BUNDLE),
                           .ratio = (float)(ratio / (2 * pairs)),
                           .no_slip = first == WK_VELOCITY};
        wk_spread back = there;
        back.from = there.to;
        back.to = there.from;
        for (int pair = 0; pair < pairs; pair++) {
            WK_RUN(fire->machine, spread, &there, fire->grid.count);
            WK_RUN(fire->machine, spread, &back, fire->grid.count);
        }
    }
}

static wick_status step(wk_fire *fire, double time, double dt, wick_error *error)
{
    wk_moment moment = wk_scene_moment(fire->scene, time + dt / 2);
    double per_diffusivity = dt / (fire->voxel_size * fire->voxel_size);
    double diffusion = wk_number(&fire->scene->fire.diffusion, &moment) * per_diffusivity;
    double viscosity = wk_number(&fire->scene->fire.viscosity, &moment) * per_diffusivity;

    wk_set_conditions(fire, time, dt);
    if (!wk_place_bodies(fire, time, dt) || !wk_retile(fire, 3 * sqrt(2 * diffusion))) {
        return wk_fire_too_large(fire, error);
    }
    int tiles = fire->grid.count;
    WK_RUN(fire->machine, react, &fire->step, tiles);
    diffuse(fire, WK_HEAT, WK_FUEL + fire->step.layout.fuels - WK_HEAT, diffusion);
    diffuse(fire, WK_VELOCITY, 3, viscosity);
    WK_RUN(fire->machine, curl, &fire->step, fire->step.vorticity > 0 ? tiles : 0);
    WK_RUN(fire->machine, push, &fire->step, tiles);
    if (!wk_solve_pressure(fire)) {
        return wk_fire_too_large(fire, error);
    }
    WK_RUN(fire->machine, project, &fire->step, tiles);
    WK_RUN(fire->machine, bundle, &fire->step, tiles);
    WK_RUN(fire->machine, advect, &fire->step, tiles);
    fire->last_dt = dt;

    if (!isfinite(fire->divergence)) {
        return WK_FAIL(error, WICK_FAILED,
                       "the flow grew without bound at %.3g s; lower fire.vorticity or fire.expansion, or raise "
                       "fire.substeps",
                       time);
    }
    return wk_poll(fire->machine, error);
}

static int count_substeps(const wk_fire *fire, double time, double seconds)
{
    const wk_fire_settings *settings = &fire->scene->fire;
    if (settings->substeps > 0) {
        return settings->substeps;
    }
    wk_moment moment = wk_scene_moment(fire->scene, time);
    wk_vector wind = wk_triple(&settings->wind, &moment);
    /* A fire that is just lit stands still, but will reach about this speed within the frame. */
    double speed = sqrt(WK_GRAVITY * fabs(wk_number(&settings->buoyancy, &moment)) * fire->scene->source_size);
    for (int index = 0; index < fire->grid.count; index++) {
        const wk_gas_notes *notes = wk_gas_notes_of(wk_tile_in_order(&fire->grid, index));
        for (int axis = 0; axis < 3 && notes->occupied; axis++) {
            speed = fmax(speed, fmax(fabs((double)notes->slowest[axis] + wind.v[axis]),
                                     fabs((double)notes->fastest[axis] + wind.v[axis])));
        }
    }
    double steps =
        fmax(speed * seconds / (VOXELS_PER_STEP * fire->voxel_size), wk_steps_for_bodies(fire, time, seconds));
    return (int)wk_clamp(ceil(steps), 1, settings->max_substeps);
}

static wick_status simulate(wk_fire *fire, double from, double to, wick_error *error)
{
    fire->substeps = count_substeps(fire, from, to - from);
    fire->iterations = 0;
    double dt = (to - from) / fire->substeps;
    for (int index = 0; index < fire->substeps; index++) {
        WK_TRY(step(fire, from + index * dt, dt, error));
    }
    return WICK_OK;
}

wick_status wk_fire_advance(wk_fire *fire, int frame, wick_error *error)
{
    const wick_scene *scene = fire->scene;
    int warm_frames = frame == 1 ? (int)ceil(scene->warm_up / wk_frame_time(scene, 1) - 1e-6) : 0;
    for (int left = warm_frames; left > 0; left--) {
        WK_TRY(simulate(fire, -scene->warm_up * left / warm_frames, -scene->warm_up * (left - 1) / warm_frames, error));
    }
    return simulate(fire, wk_frame_time(scene, frame - 1), wk_frame_time(scene, frame), error);
}
