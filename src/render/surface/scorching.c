/* Particles of `draw.style: scorch` are decals. Each adds a soft ball of soot to a grid, which the solids read. */
#include "render/renderer.h"

#define CELLS_ACROSS 12 /* the largest mark */
#define MOST_CELLS 8e6
#define DEEPEST 4.0f /* the optical depth in the middle of a mark whose alpha is 1 */

static void splat_mark(const wk_opacity_grid *grid, const wick_particle *mark)
{
    const float radius = fmaxf(mark->size / 2 / grid->cell_size, 1);
    const float thinning = mark->size / 2 / grid->cell_size / radius;
    const float depth = DEEPEST * mark->color[3] * thinning * thinning;
    float centre[3];
    int low[3];
    int high[3];
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = (mark->position[axis] - grid->origin[axis]) / grid->cell_size;
        low[axis] = (int)wk_clamp(ceil((double)(centre[axis] - radius)), 1, grid->counts[axis]);
        high[axis] = (int)wk_clamp(floor((double)(centre[axis] + radius)), 0, grid->counts[axis] - 2);
    }
    for (int z = low[2]; z <= high[2]; z++) {
        for (int y = low[1]; y <= high[1]; y++) {
            float *row = grid->cells + (ptrdiff_t)grid->counts[0] * (y + (ptrdiff_t)grid->counts[1] * z);
            for (int x = low[0]; x <= high[0]; x++) {
                const real3 offset = minus3(make3((float)x, (float)y, (float)z), splat3(centre));
                const float inside = at_least(1 - dot3(offset, offset) / (radius * radius), 0);
                row[x] += depth * inside * inside;
            }
        }
    }
}

/* Widens the box and the size to hold the marks; or with a grid that has cells, splats them. */
static bool visit_marks(wk_renderer *renderer, const wk_particles *particles, wk_box *box, double *largest)
{
    wk_draw_list *list = &renderer->light.draw_list;
    for (int index = 0; index < renderer->scene->particles.count; index++) {
        const wk_system *system = wk_system_at(renderer->scene, index);
        if (system->draw.style != WK_SCORCH_STYLE) {
            continue;
        }
        if (!wk_fill_draw_list(list, particles, index, renderer->light.origin)) {
            return false;
        }
        wk_note_host_work(renderer->machine, WICK_PLACING_DEBRIS);
        wk_fetch_draw_list(list, renderer->machine);
        *largest = fmax(*largest, wk_greatest(&system->size, 0));
        for (const wick_particle *mark = list->particles; mark < list->particles + list->count; mark++) {
            wk_include_ball(box, mark->position, mark->size / 2);
            if (renderer->film.charring.scorching.cells != NULL) {
                splat_mark(&renderer->film.charring.scorching, mark);
            }
        }
    }
    return true;
}

/* Its nodes keep to one lattice from frame to frame, so that the marks do not swim. Returns their number. */
static double lay_out(wk_opacity_grid *grid, const wk_box *box, double side)
{
    double cells = 1;
    grid->cell_size = (float)side;
    for (int axis = 0; axis < 3; axis++) {
        const double first = floor(box->low.v[axis] / side) - 1;
        const double count = ceil(box->high.v[axis] / side) + 2 - first;
        grid->origin[axis] = (float)(first * side);
        grid->counts[axis] = (int)fmin(count, MOST_CELLS);
        cells *= count;
    }
    return cells;
}

bool wk_find_scorching(wk_renderer *renderer, const wk_particles *particles)
{
    wk_opacity_grid *grid = &renderer->film.charring.scorching;
    wk_box box = wk_empty_box();
    double largest = 1e-4;
    grid->cells = NULL;
    if (!visit_marks(renderer, particles, &box, &largest)) {
        return false;
    }
    if (wk_is_empty(&box)) {
        return true;
    }
    double side = largest / CELLS_ACROSS;
    while (lay_out(grid, &box, side) > MOST_CELLS) {
        side *= 2;
    }
    const size_t bytes = ((size_t)lay_out(grid, &box, side) + 1) * sizeof(float);
    if (!wk_reserve(&renderer->machine->budget, &renderer->scorching, bytes)) {
        return false;
    }
    grid->cells = memset(renderer->scorching.data, 0, bytes);
    const bool splatted = visit_marks(renderer, particles, &box, &largest);
    wk_send(renderer->machine, grid->cells, bytes);
    return splatted;
}
