/* The order of making the photons' two maps: the clusters, and the fluence in the smoke. */
#include "light/transport.h"

#define LEAVES 2200      /* about; more would each have too few photons to tell how they shine */
#define SMALLEST_LEAF 32 /* photons */
#define SOFT_QUALITY 0.3 /* for the lamps' bounced light and a see-through flame's, which are wide and smooth */
#define CRUST_QUALITY 4  /* for light from the cracks in a sooty crust, which one shadow ray may hit or miss */

#define MOST_CELLS 400000
#define MOST_GROUPS 16
#define HEADROOM 16.0 /* a cell's tally overflows if every photon goes so many sides within it */

/* Sorts by the low half of the keys and then by the high one, and finds the tree's shape. */
static bool build_tree(wk_machine *machine, wk_cluster_args *args)
{
    WK_RUN(machine, key_by_morton_low, args, wk_batches(args->count));
    if (!wk_sort_entries(machine, args->entries, args->count, 32)) {
        return false;
    }
    WK_RUN(machine, key_by_morton_high, args, wk_batches(args->count));
    if (!wk_sort_entries(machine, args->entries, args->count, 32)) {
        return false;
    }
    WK_RUN(machine, build_radix_tree, args, 1);
    if (!wk_prefix_sum(machine, args->starts, args->count)) {
        return false;
    }
    wk_fetch(machine, args->starts + args->count, 2 * sizeof(int64_t));
    args->node_count = (int)args->starts[args->count];
    args->subtree_count = (int)args->starts[args->count + 1];
    return true;
}

static double quality_of(const wk_medium *medium, int kind)
{
    if (kind == WK_FROM_LAMPS || medium->coarse.cells != NULL) {
        return SOFT_QUALITY;
    }
    return medium->thick && medium->billows.table != NULL ? CRUST_QUALITY : 1;
}

bool wk_make_clusters(wk_transport *light, int kind)
{
    wk_photon_store *store = &light->photons;
    wk_machine *machine = light->machine;
    const size_t count = (size_t)store->stored_count;
    if (count == 0) {
        return true;
    }
    if (!wk_reserve(&machine->budget, &store->live, 3 * count * sizeof(uint64_t)) ||
        !wk_reserve(&machine->budget, &store->segments, 2 * count * sizeof(wk_subtree)) ||
        !wk_reserve(&machine->budget, &light->offsets, (count + 2) * sizeof(int64_t))) {
        return false;
    }
    wk_cluster_args args = {.world = light->world,
                            .photons = store->stored.data,
                            .count = store->stored_count,
                            .leaf = wk_max(store->stored_count / LEAVES, SMALLEST_LEAF),
                            .per_voxel = 1 / (float)light->scene->fire.voxel_size,
                            .keys = store->live.data,
                            .entries = (uint64_t *)store->live.data + count,
                            .subtrees = store->segments.data,
                            .starts = light->offsets.data,
                            .unit = store->unit,
                            .quality = light->scene->render.quality * quality_of(&light->world->medium, kind),
                            .central = kind == WK_FROM_FIRE};
    if (!build_tree(machine, &args) ||
        !wk_reserve(&machine->budget, &store->clusters[kind], (size_t)args.node_count * sizeof(wk_cluster))) {
        return false;
    }
    args.nodes = store->clusters[kind].data;
    WK_RUN(machine, sum_leaves, &args, wk_batches(args.subtree_count));
    WK_RUN(machine, join_leaves, &args, args.node_count);
    WK_RUN(machine, set_cluster_radii, &args, wk_batches(args.node_count));
    WK_RUN(machine, centre_representatives, &args, wk_batches(args.node_count));
    light->world->clusters[kind] = (wk_clusters){args.nodes, args.node_count, store->near};
    return true;
}

bool wk_lay_out_fluence(wk_transport *light)
{
    wk_photon_store *store = &light->photons;
    wk_fluence *fluence = &light->world->fluence;
    const wk_medium *medium = &light->world->medium;
    wk_machine *machine = light->machine;
    const double radius = light->scene->render.photons.radius;
    /* Cells twice as wide would save a tenth of a picture's time, for half the detail. */
    const double wanted = radius > 0 ? radius / (double)medium->voxel_size : medium->coarse.cells != NULL ? WK_SIDE : 2;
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
    store->groups = machine->backend->has_atomics ? 1 : wk_min(wk_thread_count(machine->pool), MOST_GROUPS);
    store->tally_scale =
        (float)(INT32_MAX / HEADROOM / wk_max(light->scene->render.photons.count, 10000) / fluence->side);
    if (!wk_reserve(&machine->budget, &store->tallies, bytes * (size_t)store->groups) ||
        !wk_reserve(&machine->budget, &store->walled, wk_cell_count(fluence))) {
        return false;
    }
    wk_zero(machine, store->tallies.data, bytes * (size_t)store->groups);
    fluence->cells = store->tallies.data;
    fluence->walled = store->walled.data;
    WK_RUN(machine, find_walls, light->world, fluence->counts[1] * fluence->counts[2]);
    return true;
}

bool wk_estimate_fluence(wk_transport *light)
{
    wk_photon_store *store = &light->photons;
    const wk_fluence *fluence = &light->world->fluence;
    const int cells = (int)wk_cell_count(fluence);
    wk_fluence_args args = {.world = light->world,
                            .tallies = store->tallies.data,
                            .groups = store->groups,
                            .tally_scale = store->tally_scale,
                            .unit = store->unit};
    wk_buffer *const levels[WK_BLUR_LEVELS] = {&store->tallies, &store->live, &store->next_live, &store->segments};
    for (int level = 0; level < WK_BLUR_LEVELS; level++) {
        if (!wk_reserve(&light->machine->budget, levels[level], (size_t)cells * sizeof(wk_fluence_cell))) {
            return false;
        }
        args.levels[level] = levels[level]->data;
    }
    WK_RUN(light->machine, sum_tallies, &args, wk_batches(cells));
    for (args.level = 1; args.level < WK_BLUR_LEVELS; args.level++) {
        for (args.axis = 0; args.axis < 3; args.axis++) {
            WK_RUN(light->machine, blur_lines, &args, wk_batches(cells / fluence->counts[args.axis]));
        }
    }
    WK_RUN(light->machine, choose_blur_widths, &args, wk_batches(cells));
    WK_RUN(light->machine, add_fluence, light->world, light->world->medium.brick_count);
    return true;
}
