/* The order of shimmer and of the flames' blur, which both work on the finished rays. */
#include "render/renderer.h"

#define AIR_REFRACTIVITY 2.8e-4 /* n - 1 at 288 K; it goes as the density (Gladstone and Dale 1863) */
#define MOST_NODES 1e6

static double shimmer_of(const wk_renderer *renderer)
{
    const wick_scene *scene = renderer->scene;
    const wk_moment moment = wk_scene_moment(scene, renderer->light.time);
    const bool shows = scene->solids.count > 0 || scene->render.background.file != NULL;
    return shows ? wk_number(&scene->render.shimmer, &moment) : 0;
}

bool wk_begin_hot_air(wk_renderer *renderer)
{
    wk_budget *budget = &renderer->machine->budget;
    wk_film *film = &renderer->film;
    film->plate = renderer->plate.data;
    if (renderer->fire == NULL || !wk_flow_of(renderer->fire)->summary.occupied || film->world.cylinder ||
        (shimmer_of(renderer) == 0 && !renderer->smears_flames)) {
        return true;
    }
    const size_t floats = 4 * (size_t)film->width * (size_t)film->height;
    if (!wk_reserve(budget, &renderer->unwarped, 2 * floats * sizeof(float)) ||
        !wk_reserve(budget, &renderer->warped_plate, film->plate != NULL ? floats / 4 * 3 * sizeof(float) : 0)) {
        return false;
    }
    film->linear = renderer->unwarped.data;
    film->glow = film->linear + floats;
    return true;
}

/* With a node of still air all round. */
static size_t lay_out_nodes(wk_hot_air_args *args, const wk_renderer *renderer)
{
    const wk_fire *flow = wk_flow_of(renderer->fire);
    const wk_gas_extent *gas = &flow->summary.gas;
    for (;; args->shift++) {
        double count = 1;
        for (int axis = 0; axis < 3; axis++) {
            args->first[axis] = gas->low[axis] & -(1 << args->shift);
            args->counts[axis] = ((gas->high[axis] - args->first[axis]) >> args->shift) + 3;
            count *= args->counts[axis];
            args->origin[axis] = (float)((args->first[axis] + 0.5 - (1 << args->shift)) * flow->voxel_size +
                                         flow->instance->origin.v[axis] - renderer->light.origin.v[axis]);
        }
        if (count <= MOST_NODES) {
            args->spacing = (float)(flow->voxel_size * (1 << args->shift));
            return (size_t)count;
        }
    }
}

bool wk_finish_hot_air(wk_renderer *renderer)
{
    wk_machine *machine = renderer->machine;
    wk_film *film = &renderer->film;
    if (film->glow == NULL) {
        return true;
    }
    const wk_fire *flow = wk_flow_of(renderer->fire);
    const wk_moment moment = wk_scene_moment(renderer->scene, renderer->light.time);
    const double air_k = renderer->scene->fire.air_temperature;
    wk_hot_air_args args = {.film = film,
                            .grid = flow->step.grid,
                            .picture = renderer->linear.data,
                            .plate = renderer->warped_plate.data,
                            .columns = wk_sparse_rays(film->width),
                            .rows = wk_sparse_rays(film->height),
                            .air_k = (float)air_k,
                            .refractivity = (float)(shimmer_of(renderer) * AIR_REFRACTIVITY * 288 / air_k),
                            .shutter = renderer->smears_flames ? (float)renderer->light.shutter : 0};
    wk_to_floats(wk_triple(&renderer->scene->fire.wind, &moment), args.wind);
    const size_t bytes = 4 * lay_out_nodes(&args, renderer) * sizeof(float);
    const bool reserved = wk_reserve(&machine->budget, &renderer->air_nodes, bytes) &&
                          wk_reserve(&machine->budget, &renderer->air_rays,
                                     (size_t)args.columns * (size_t)args.rows * sizeof(float[WK_AIR_NUMBERS]));
    if (reserved) {
        args.nodes = wk_zero(machine, renderer->air_nodes.data, bytes);
        args.rays = renderer->air_rays.data;
        WK_RUN(machine, copy_hot_air, &args, args.grid->count);
        WK_RUN(machine, trace_hot_air, &args, args.rows);
        WK_RUN(machine, warp_picture, &args, film->height);
    }
    film->linear = args.picture;
    film->plate = film->plate != NULL ? args.plate : NULL;
    film->glow = NULL;
    return reserved;
}
