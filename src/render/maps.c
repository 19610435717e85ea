/* The order of making the photons' two maps: the clusters, and the fluence in the smoke. */
#include "render/renderer.h"

#define LEAVES 1500       /* about; more would each have too few photons to tell how they shine */
#define SMALLEST_LEAF 48  /* photons */
#define LAMPS_QUALITY 0.3 /* their bounced light is wide and smooth */

#define MOST_CELLS 400000
#define MOST_GROUPS 16
#define HEADROOM 16.0 /* a cell's tally overflows if every photon goes so many sides within it */

/* Sorts by the low half of the keys and then by the high one, and finds the tree's shape. */
static bool grow_twigs(wk_machine *machine, wk_building *job)
{
    WK_RUN(machine, key_photons, job, wk_batches(job->count));
    if (!wk_sort_entries(machine, job->entries, job->count, 32)) {
        return false;
    }
    WK_RUN(machine, key_photons_again, job, wk_batches(job->count));
    if (!wk_sort_entries(machine, job->entries, job->count, 32)) {
        return false;
    }
    WK_RUN(machine, branch_out, job, 1);
    if (!wk_add_up(machine, job->opened, job->count)) {
        return false;
    }
    wk_fetch(machine, job->opened + job->count, 2 * sizeof(double));
    job->node_count = (int)job->opened[job->count];
    job->twig_count = (int)job->opened[job->count + 1];
    return true;
}

bool wk_make_clusters(wk_renderer *renderer, int kind)
{
    wk_photon_store *store = &renderer->photons;
    wk_machine *machine = renderer->machine;
    const size_t count = (size_t)store->stored_count;
    if (count == 0) {
        return true;
    }
    if (!wk_reserve(&machine->budget, &store->entries, 3 * count * sizeof(uint64_t)) ||
        !wk_reserve(&machine->budget, &store->twigs, 2 * count * sizeof(wk_twig)) ||
        !wk_reserve(&machine->budget, &renderer->places, (count + 2) * sizeof(double))) {
        return false;
    }
    wk_building job = {.photons = store->stored.data,
                       .count = store->stored_count,
                       .leaf = wk_max(store->stored_count / LEAVES, SMALLEST_LEAF),
                       .per_voxel = 1 / wk_photon_voxel(renderer->scene),
                       .keys = store->entries.data,
                       .entries = (uint64_t *)store->entries.data + count,
                       .twigs = store->twigs.data,
                       .opened = renderer->places.data,
                       .unit = store->unit,
                       .quality = renderer->scene->render.quality * (kind == WK_FROM_LAMPS ? LAMPS_QUALITY : 1),
                       .central = kind == WK_FROM_FIRE};
    if (!grow_twigs(machine, &job) ||
        !wk_reserve(&machine->budget, &store->clusters[kind], (size_t)job.node_count * sizeof(wk_cluster))) {
        return false;
    }
    job.nodes = store->clusters[kind].data;
    WK_RUN(machine, sum_leaves, &job, wk_batches(job.twig_count));
    WK_RUN(machine, join_leaves, &job, wk_batches(job.node_count));
    WK_RUN(machine, set_reaches, &job, wk_batches(job.node_count));
    renderer->shot.clusters[kind] = (wk_clusters){job.nodes, job.node_count, store->near};
    return true;
}

bool wk_lay_out_fluence(wk_renderer *renderer)
{
    wk_photon_store *store = &renderer->photons;
    wk_fluence *fluence = &renderer->shot.fluence;
    const wk_medium *medium = &renderer->shot.medium;
    wk_machine *machine = renderer->machine;
    const double radius = renderer->scene->render.photons.radius;
    const double wanted = radius > 0 ? radius / (double)medium->voxel_size : 2;
    for (fluence->side = 1;; fluence->side *= 2) {
        double cells = 1;
        for (int axis = 0; axis < 3; axis++) {
            fluence->counts[axis] = wk_max(((int)medium->high[axis] + fluence->side - 1) / fluence->side, 2);
            cells *= fluence->counts[axis];
        }
        if (cells <= MOST_CELLS && (1.42 * fluence->side > wanted || cells == 8)) {
            break;
        }
    }
    const size_t bytes = wk_cell_count(fluence) * sizeof(wk_fluence_cell);
    store->groups = machine->remote != NULL ? 1 : wk_min(wk_thread_count(machine->pool), MOST_GROUPS);
    store->tally_scale =
        (float)(INT32_MAX / HEADROOM / wk_max(renderer->scene->render.photons.count, 10000) / fluence->side);
    if (!wk_reserve(&machine->budget, &store->tallies, bytes * (size_t)store->groups) ||
        !wk_reserve(&machine->budget, &store->levels, bytes * WK_BLUR_LEVELS) ||
        !wk_reserve(&machine->budget, &store->walled, wk_cell_count(fluence))) {
        return false;
    }
    wk_zero(machine, store->tallies.data, bytes * (size_t)store->groups);
    fluence->cells = store->levels.data;
    fluence->walled = store->walled.data;
    WK_RUN(machine, find_walls, &renderer->shot, fluence->counts[1] * fluence->counts[2]);
    return true;
}

void wk_light_the_smoke(wk_renderer *renderer)
{
    const wk_photon_store *store = &renderer->photons;
    const wk_fluence *fluence = &renderer->shot.fluence;
    const int cells = (int)wk_cell_count(fluence);
    wk_smoothing job = {&renderer->shot, store->tallies.data, store->groups, store->tally_scale, store->unit, 0, 0};
    WK_RUN(renderer->machine, weigh_cells, &job, wk_batches(cells));
    for (job.level = 1; job.level < WK_BLUR_LEVELS; job.level++) {
        for (job.axis = 0; job.axis < 3; job.axis++) {
            WK_RUN(renderer->machine, blur_lines, &job, wk_batches(cells / fluence->counts[job.axis]));
        }
    }
    WK_RUN(renderer->machine, settle_cells, &job, wk_batches(cells));
    WK_RUN(renderer->machine, add_fluence, &renderer->shot, renderer->shot.medium.brick_count);
}
