/* Builds the BVH over one frame's solids. Planes have no bounds, so each is a root of its own before the others' tree.
 */
#include "light/transport.h"

#define FEWEST_IN_BVH 12 /* fewer solids are quicker to try one by one */
#define BOUNDLESS 1e18
#define SLACK 4e-6 /* of a box's farthest coordinate, for the rounding of its middle and of rays */

_Static_assert(WK_MOST_THINGS <= INT16_MAX, "photons and the irradiance cache name a solid in 16 bits");

typedef struct builder {
    const wk_surface *surfaces;
    const wk_mesh_node *branches;
    const wk_bvh_primitive *items;
    wk_bvh_node *nodes;
    int count;
} builder;

static void set_box(wk_bvh_node *node, const wk_box *box)
{
    const double slack = SLACK * fmax(wk_largest(box->high), wk_largest(wk_times(box->low, -1)));
    const wk_vector half = wk_along(wk_times(wk_minus(box->high, box->low), 0.5), (wk_vector){{1, 1, 1}}, slack);
    wk_to_floats(wk_middle(box), node->middle);
    wk_to_floats(half, node->half);
    node->radius = (float)wk_length(half);
}

static wk_box add_leaf(builder *tree, int solid)
{
    const wk_surface *surface = &tree->surfaces[solid];
    const wk_box everywhere = {{{-BOUNDLESS, -BOUNDLESS, -BOUNDLESS}}, {{BOUNDLESS, BOUNDLESS, BOUNDLESS}}};
    const wk_box box = surface->shape.type == WK_PLANE ? everywhere : wk_box_of(&surface->shape);
    wk_bvh_node *node = &tree->nodes[tree->count++];
    *node = (wk_bvh_node){.reach = surface->reach, .skip = tree->count, .solid = solid};
    set_box(node, &box);
    return box;
}

static wk_box add_branch(builder *tree, int index)
{
    const wk_mesh_node *branch = &tree->branches[index];
    if (branch->count == 1) {
        return add_leaf(tree, tree->items[branch->first].number);
    }
    const int place = tree->count++;
    wk_box box = wk_empty_box();
    for (int item = branch->first; item < branch->first + branch->count; item++) {
        wk_include_box(&box, add_leaf(tree, tree->items[item].number));
    }
    for (int child = index + 1; child < branch->skip; child = tree->branches[child].skip) {
        wk_include_box(&box, add_branch(tree, child));
    }
    wk_bvh_node *node = &tree->nodes[place];
    *node = (wk_bvh_node){.skip = tree->count, .solid = -1};
    set_box(node, &box);
    for (int child = place + 1; child < node->skip; child = tree->nodes[child].skip) {
        node->reach = fmaxf(node->reach, tree->nodes[child].reach);
    }
    return box;
}

bool wk_build_solid_bvh(wk_transport *light)
{
    wk_world *world = light->world;
    const size_t count = (size_t)world->surface_count;
    if (count < FEWEST_IN_BVH) {
        return true;
    }
    wk_budget *budget = &light->machine->budget;
    if (!wk_reserve(budget, &light->bvh, 2 * count * sizeof(wk_bvh_node)) ||
        !wk_reserve(budget, &light->bvh_work, count * (sizeof(wk_bvh_primitive) + 2 * sizeof(wk_mesh_node)))) {
        return false;
    }
    wk_bvh_primitive *items = light->bvh_work.data;
    wk_mesh_node *branches = (wk_mesh_node *)(items + count);
    builder tree = {world->surfaces, branches, items, light->bvh.data, 0};
    int bounded = 0;
    for (int solid = 0; solid < world->surface_count; solid++) {
        if (world->surfaces[solid].shape.type == WK_PLANE) {
            add_leaf(&tree, solid);
            continue;
        }
        const wk_box box = wk_box_of(&world->surfaces[solid].shape);
        items[bounded] = (wk_bvh_primitive){.number = solid};
        wk_to_floats(box.low, items[bounded].box.low);
        wk_to_floats(box.high, items[bounded++].box.high);
    }
    if (bounded > 0) {
        wk_build_bvh(items, bounded, branches);
        add_branch(&tree, 0);
    }
    world->bvh = tree.nodes;
    world->bvh_count = tree.count;
    wk_send(light->machine, tree.nodes, (size_t)tree.count * sizeof *tree.nodes);
    return true;
}
