/* Spreads the particles that cast shadows over a grid, as a fog that stops as much light as they do. */
#include "render/renderer.h"

#define MOST_CELLS 2000000
#define MOST_TOUCHES 30000000 /* of a cell by a particle */
#define WIDEST_SPREAD 24      /* cells from a particle's centre */
#define CELLS_PER_RADIUS 2.5

typedef struct crowd {
    wk_box box;
    double count, radii, cubes; /* sums */
} crowd;

static void measure(const wk_cast *cast, crowd *all)
{
    for (const wick_particle *particle = cast->particles; particle < cast->particles + cast->count; particle++) {
        const double radius = (double)particle->size / 2;
        if (particle->color[3] > 0 && radius > 0) {
            wk_include_ball(&all->box, particle->position, particle->size / 2);
            all->count++;
            all->radii += radius;
            all->cubes += 8 * radius * radius * radius;
        }
    }
}

/* Sizes go in steps, and cells lie on multiples of theirs, so that the shadows stand still while the crowd grows. */
static void lay_out(const crowd *all, wk_shade *shade)
{
    const wk_vector sides = wk_minus(all->box.high, all->box.low);
    const double least = fmax(all->radii / all->count / CELLS_PER_RADIUS, wk_power(all->cubes / MOST_TOUCHES, 1.0 / 3));
    double size = wk_power(2, ceil(2 * wk_log(fmax(least, 1e-5)) / wk_log(2)) / 2);
    while ((sides.v[0] / size + 6) * (sides.v[1] / size + 6) * (sides.v[2] / size + 6) > MOST_CELLS) {
        size *= sqrt(2);
    }
    shade->cell_size = (float)size;
    for (int axis = 0; axis < 3; axis++) {
        shade->origin[axis] = (float)((floor(all->box.low.v[axis] / size) - 2) * size);
        shade->counts[axis] = (int)(sides.v[axis] / size) + 6;
    }
}

static void spread(const wk_shade *shade, const wick_particle *particle, float solidity, float *cells)
{
    const float radius = particle->size / 2 / shade->cell_size;
    const float reach = clamped(radius, 1, WIDEST_SPREAD);
    float weights[3][2 * WIDEST_SPREAD + 2];
    int first[3];
    int counts[3];
    float amount = solidity * KERNEL_PI * radius * radius * -logarithm(1 - at_most(particle->color[3], 0.9f));
    for (int axis = 0; axis < 3; axis++) {
        const float centre =
            clamped((particle->position[axis] - shade->origin[axis]) / shade->cell_size, 0, (float)shade->counts[axis]);
        float sum = 1e-20f;
        first[axis] = wk_max(floored(centre - reach) + 1, 1);
        counts[axis] = wk_min(floored(centre + reach), shade->counts[axis] - 2) + 1 - first[axis];
        for (int index = 0; index < counts[axis]; index++) {
            weights[axis][index] = at_least(1 - fabsf((float)(first[axis] + index) - centre) / reach, 0);
            sum += weights[axis][index];
        }
        for (int index = 0; index < counts[axis]; index++) {
            weights[axis][index] /= sum;
        }
    }
    for (int z = 0; z < counts[2]; z++) {
        for (int y = 0; y < counts[1]; y++) {
            float *row =
                cells + first[0] + (ptrdiff_t)shade->counts[0] * (first[1] + y + shade->counts[1] * (first[2] + z));
            for (int x = 0; x < counts[0]; x++) {
                row[x] += amount * weights[2][z] * weights[1][y] * weights[0][x];
            }
        }
    }
}

/* Measures the casters; or, with cells, spreads them. */
static bool visit_casters(wk_renderer *renderer, const wk_particles *particles, crowd *all, float *cells)
{
    const wk_cast *cast = &renderer->cast;
    for (int system = 0; system < renderer->scene->particles.count; system++) {
        const wk_draw_settings *draw = &wk_system_at(renderer->scene, system)->draw;
        if (!draw->shadows) {
            continue;
        }
        if (!wk_cast_system(&renderer->cast, particles, system)) {
            return false;
        }
        if (cells == NULL) {
            measure(cast, all);
        }
        for (int index = 0; index < cast->count && cells != NULL; index++) {
            if (cast->particles[index].color[3] > 0 && cast->particles[index].size > 0) {
                spread(&renderer->shot.shade, &cast->particles[index], wk_solidity(draw), cells);
            }
        }
    }
    return true;
}

bool wk_make_shade(wk_renderer *renderer, const wk_particles *particles)
{
    wk_shade *shade = &renderer->shot.shade;
    crowd all = {.box = wk_empty_box()};
    *shade = (wk_shade){0};
    if (!visit_casters(renderer, particles, &all, NULL)) {
        return false;
    }
    if (all.count == 0 || !isfinite(wk_length(wk_minus(all.box.high, all.box.low)))) {
        return true;
    }
    lay_out(&all, shade);
    const size_t bytes = (size_t)shade->counts[0] * (size_t)shade->counts[1] * (size_t)shade->counts[2] * sizeof(float);
    if (!wk_reserve(&renderer->machine->budget, &renderer->shade, bytes)) {
        return false;
    }
    shade->cells = memset(renderer->shade.data, 0, bytes);
    return visit_casters(renderer, particles, &all, renderer->shade.data);
}
