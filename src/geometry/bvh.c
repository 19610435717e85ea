/* A mesh's BVH. Each split is the one, among a few along the longest side, that the surface area heuristic (MacDonald
 * and Booth 1990) finds cheapest for the first pose. The other poses keep the tree and have boxes of their own. */
#include "geometry/mesh.h"

#include "compute/maths.h"

#include <string.h>

#define BINS 16
#define LARGEST_LEAF 3
#define DEEPEST_CHOICE 48 /* deeper nodes are halved by count, so that no mesh makes a chain */
#define BOX_SLACK 2e-6f   /* of the mesh's size */

static const wk_aabb empty_box = {{HUGE_VALF, HUGE_VALF, HUGE_VALF}, {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF}};

static void expand(wk_aabb *box, const float *low, const float *high)
{
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = minimum(box->low[axis], low[axis]);
        box->high[axis] = maximum(box->high[axis], high[axis]);
    }
}

static void widen_by_corners(wk_aabb *box, const float *vertices, const int32_t *corners, int count)
{
    for (int corner = 0; corner < count; corner++) {
        const float *vertex = vertices + 3 * (ptrdiff_t)corners[corner];
        expand(box, vertex, vertex);
    }
}

static float cost_of(const wk_aabb *box, int count)
{
    const real3 sides = minus3(splat3(box->high), splat3(box->low));
    return count > 0 ? (float)count * dot3(sides, make3(sides.y, sides.z, sides.x)) : HUGE_VALF;
}

static int bin_of(const wk_bvh_primitive *item, const wk_aabb *middles, int axis)
{
    const float share =
        (item->box.low[axis] + item->box.high[axis] - middles->low[axis]) / (middles->high[axis] - middles->low[axis]);
    return (int)clamped(share * BINS, 0, BINS - 1);
}

/* The first bin of the second half. */
static int cheapest_bin(const wk_bvh_primitive *items, int count, const wk_aabb *middles, int axis)
{
    wk_aabb boxes[BINS];
    int counts[BINS] = {0};
    for (int bin = 0; bin < BINS; bin++) {
        boxes[bin] = empty_box;
    }
    for (const wk_bvh_primitive *item = items; item < items + count; item++) {
        const int bin = bin_of(item, middles, axis);
        expand(&boxes[bin], item->box.low, item->box.high);
        counts[bin]++;
    }
    float costs[BINS] = {0};
    for (int side = 0; side < 2; side++) {
        wk_aabb box = empty_box;
        for (int taken = 1, held = 0; taken < BINS; taken++) {
            const int bin = side == 0 ? taken - 1 : BINS - taken;
            expand(&box, boxes[bin].low, boxes[bin].high);
            held += counts[bin];
            costs[side == 0 ? taken : bin] += cost_of(&box, held);
        }
    }
    int best = 1;
    for (int bin = 2; bin < BINS; bin++) {
        best = costs[bin] < costs[best] ? bin : best;
    }
    return best;
}

/* Returns how many items make the first half. */
static int split(wk_bvh_primitive *items, int count)
{
    wk_aabb middles = empty_box; /* doubled */
    for (const wk_bvh_primitive *item = items; item < items + count; item++) {
        const float *low = item->box.low;
        const float middle[3] = {low[0] + item->box.high[0], low[1] + item->box.high[1], low[2] + item->box.high[2]};
        expand(&middles, middle, middle);
    }
    int axis = 0;
    for (int other = 1; other < 3; other++) {
        axis = middles.high[other] - middles.low[other] > middles.high[axis] - middles.low[axis] ? other : axis;
    }
    const int bin = cheapest_bin(items, count, &middles, axis);
    int first = 0;
    for (int index = 0; index < count; index++) {
        if (bin_of(&items[index], &middles, axis) < bin) {
            const wk_bvh_primitive moved = items[index];
            items[index] = items[first];
            items[first++] = moved;
        }
    }
    return first > 0 && first < count ? first : count / 2;
}

/* Returns the index after the node's last descendant. */
static int build_subtree(wk_mesh_node *nodes, int index, wk_bvh_primitive *items, int first, int count, int depth)
{
    int next = index + 1;
    if (count > LARGEST_LEAF) {
        const int half = depth < DEEPEST_CHOICE ? split(items + first, count) : count / 2;
        next = build_subtree(nodes, next, items, first, half, depth + 1);
        next = build_subtree(nodes, next, items, first + half, count - half, depth + 1);
    }
    nodes[index] = (wk_mesh_node){next, first, count > LARGEST_LEAF ? 0 : count};
    return next;
}

void wk_build_bvh(wk_bvh_primitive *items, int count, wk_mesh_node *nodes)
{
    build_subtree(nodes, 0, items, 0, count, 0);
}

static void refit(const wk_mesh *mesh, int pose)
{
    const float *vertices = mesh->vertices + 3 * (ptrdiff_t)mesh->vertex_count * pose;
    const float slack = BOX_SLACK * (float)wk_largest(mesh->half);
    wk_aabb *boxes = (wk_aabb *)mesh->boxes + (ptrdiff_t)mesh->node_count * pose;
    for (int index = mesh->node_count - 1; index >= 0; index--) {
        const wk_mesh_node *node = &mesh->nodes[index];
        wk_aabb *box = &boxes[index];
        *box = empty_box;
        widen_by_corners(box, vertices, mesh->triangles + 3 * (ptrdiff_t)node->first, 3 * node->count);
        for (int axis = 0; axis < 3; axis++) {
            box->low[axis] -= slack;
            box->high[axis] += slack;
        }
        for (int child = index + 1; child < node->skip; child = mesh->nodes[child].skip) {
            expand(box, boxes[child].low, boxes[child].high);
        }
    }
}

bool wk_build_mesh_bvh(wk_arena *arena, wk_mesh *mesh)
{
    const size_t bytes = (size_t)mesh->count * (sizeof(wk_bvh_primitive) + 2 * sizeof(wk_mesh_node));
    wk_bvh_primitive *items = wk_allocate(arena->allocator, bytes);
    if (items == NULL) {
        return false;
    }
    wk_mesh_node *nodes = (wk_mesh_node *)(items + mesh->count);
    for (int index = 0; index < mesh->count; index++) {
        items[index].box = empty_box;
        memcpy(items[index].corners, mesh->triangles + 3 * (ptrdiff_t)index, sizeof items->corners);
        widen_by_corners(&items[index].box, mesh->vertices, items[index].corners, 3);
    }
    mesh->node_count = build_subtree(nodes, 0, items, 0, mesh->count, 0);
    for (int index = 0; index < mesh->count; index++) {
        memcpy(mesh->triangles + 3 * (ptrdiff_t)index, items[index].corners, sizeof items->corners);
    }
    mesh->nodes = wk_arena_copy(arena, nodes, (size_t)mesh->node_count * sizeof *nodes);
    wk_deallocate(arena->allocator, items, bytes);
    mesh->boxes = wk_arena_take(arena, (size_t)mesh->node_count * (size_t)mesh->pose_count * sizeof(wk_aabb));
    if (mesh->nodes == NULL || mesh->boxes == NULL) {
        return false;
    }
    for (int pose = 0; pose < mesh->pose_count; pose++) {
        refit(mesh, pose);
    }
    return true;
}
