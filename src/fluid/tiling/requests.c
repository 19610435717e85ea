/* Which tiles the sources need in a step. Half the margin of air would save 12% of it, but air beyond the margin has no
 * inertia. */
#include "fluid/tiling/requests.h"
#include "fluid/stages.h"

static wk_tile_request request_of(const wk_fire *fire, const wk_emitter *emitter, const wk_shape *pose)
{
    const wk_box box = wk_box_of(pose);
    wk_tile_request request = {.shape = pose};
    const float outward = fmaxf(emitter->outward + emitter->divergence * (pose->half_thickness + pose->padding), 0);
    region wanted = {0};
    for (int axis = 0; axis < 3; axis++) {
        float speed = emitter->blows ? emitter->velocity[axis] : 0;
        stretch(&fire->step, &wanted, axis, speed - outward, speed + outward);
        request.reach = fmaxf(request.reach, (float)fmax(-wanted.low[axis], wanted.high[axis]));
        wanted.low[axis] += box.low.v[axis] / fire->voxel_size;
        wanted.high[axis] += box.high.v[axis] / fire->voxel_size;
    }
    request.tiles = tiles_of(&fire->step, &wanted);
    return request;
}

/* Returns how many there are, or -1. A source that is too large is refused before the memory is filled with it. */
static int list_requests(wk_fire *fire)
{
    const wk_step *step = &fire->step;
    if (!wk_reserve(&fire->machine->budget, &fire->requests,
                    (fire->poses.size / sizeof(wk_shape) + 1) * sizeof(wk_tile_request))) {
        return -1;
    }
    wk_tile_request *requests = fire->requests.data;
    if (!fire->instance->scene->fire.sparse) {
        const region all = {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};
        *requests = (wk_tile_request){.tiles = tiles_of(step, &all)};
        return wk_grid_could_hold(&fire->grid, wk_tiles_in(requests->tiles)) ? 1 : -1;
    }
    int count = 0;
    for (const wk_emitter *emitter = step->emitters; emitter < step->emitters + step->emitter_count; emitter++) {
        for (const wk_shape *pose = emitter->poses; pose < emitter->poses + emitter->pose_count; pose++, count++) {
            requests[count] = request_of(fire, emitter, pose);
            if (!wk_grid_could_hold(&fire->grid, wk_tiles_in(requests[count].tiles)) &&
                !wk_grow_near_shape(fire, &requests[count], requests[count].tiles, &(double){0})) {
                return -1;
            }
        }
    }
    return count;
}

bool wk_retile(wk_fire *fire)
{
    const int requests = list_requests(fire);
    const bool grown =
        requests >= 0 && wk_tiling_of(fire)->retile(fire, requests) &&
        wk_reserve(&fire->machine->budget, &fire->sums, 2 * (size_t)fire->step.grid->count * sizeof(float));
    fire->step.sums = fire->sums.data;
    return grown;
}
