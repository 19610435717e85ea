/* Sorts the stored photons by voxel, in Morton's order, and sums up each block of voxels that holds enough of them as a
 * cluster. The voxels stand still in the world, so a cluster changes from frame to frame only as its photons do.
 * Photons that left solids are kept apart by the way that those face, so that each cluster of them is nearly flat. */
#define WK_ONE_LANE

#include "base/sort.h"
#include "compute/work_group.h"
#include "light/photons/args.h"

#define AXIS_BITS 20
#define LOOKAHEAD 16    /* photons */
#define TOLERANCE 0.004 /* for a cluster's share of all the power, times the angle that it spans */
/* In standard deviations. The second is enough to open a flat cluster from any point on its rim. */
#define LEAST_REACH 1.8
#define LEAST_FLAT_REACH 2.4
#define FULL_GLARE 0.3 /* a cluster with less reaches less far */

enum { IN_SMOKE, FACING, IN_HAZE = FACING + 6 };

static uint64_t spread_bits(uint64_t bits)
{
    bits = (bits | bits << 32) & 0x1f00000000ffffU;
    bits = (bits | bits << 16) & 0x1f0000ff0000ffU;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fU;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3U;
    return (bits | bits << 2) & 0x1249249249249249U;
}

static uint64_t class_of(const wk_stored_photon *photon)
{
    if (photon->start != WK_BOUNCED) {
        return photon->start == WK_SCATTERED_BY_HAZE ? IN_HAZE : IN_SMOKE;
    }
    const unsigned axis = (unsigned)wk_dominant_axis(photon->direction);
    return FACING + 2 * axis + (photon->direction[axis] < 0 ? 1U : 0U);
}

static int voxel_along(const wk_cluster_args *args, int index, int axis)
{
    return floored(clamped(args->photons[index].position[axis] * args->per_voxel, -1e9f, 1e9f));
}

WK_KERNEL(key_by_morton_low, wk_cluster_args, args)
{
    enum { BLOCK = 1 << (AXIS_BITS - 2) };
    int origin[3];
    EACH_AXIS (axis) {
        origin[axis] = ((voxel_along(args, 0, axis) + BLOCK / 2) & -BLOCK) - 2 * BLOCK - 0x15555;
    }
    EACH_OF_BATCH (index, args->count) {
        uint64_t key = class_of(&args->photons[index]) << 3 * AXIS_BITS;
        EACH_AXIS (axis) {
            const int voxel = voxel_along(args, index, axis) - origin[axis];
            key |= spread_bits((uint64_t)wk_min(wk_max(voxel, 0), (1 << AXIS_BITS) - 1)) << axis;
        }
        args->keys[index] = key;
        args->entries[index] = wk_entry((uint32_t)key, index);
        args->starts[index] = 0;
    }
}

static uint64_t key_at(const wk_cluster_args *args, int rank)
{
    return args->keys[wk_entry_index(args->entries[rank])];
}

WK_KERNEL(key_by_morton_high, wk_cluster_args, args)
{
    EACH_OF_BATCH (rank, args->count) {
        args->entries[rank] = wk_entry((uint32_t)(key_at(args, rank) >> 32), wk_entry_index(args->entries[rank]));
    }
}

/* Splits at the highest bit in which the keys differ. Classes get no common parent. Returns 0 for a leaf. */
static int split_of(const wk_cluster_args *args, wk_subtree *subtree)
{
    const uint64_t differing = key_at(args, subtree->begin) ^ key_at(args, subtree->end - 1);
    subtree->is_cluster = differing >> 3 * AXIS_BITS == 0;
    args->starts[subtree->begin] += subtree->is_cluster ? 1 : 0;
    if (subtree->is_cluster && (differing == 0 || subtree->end - subtree->begin <= args->leaf)) {
        return 0;
    }
    const uint64_t bit = (uint64_t)1 << (63 - __builtin_clzll(differing));
    int low = subtree->begin;
    int high = subtree->end - 1;
    while (high - low > 1) {
        const int middle = low + (high - low) / 2;
        *((key_at(args, middle) & bit) != 0 ? &high : &low) = middle;
    }
    return high;
}

/* A generation at a time. */
WK_GROUP_KERNEL(build_radix_tree, wk_cluster_args, args)
{
    int64_t count = 1;
    if (IS_FIRST_IN_GROUP) {
        args->subtrees[0] = (struct wk_subtree){.end = args->count};
    }
    group_barrier();
    for (int begin = 0, end = 1; begin < end; begin = end, end = (int)count) {
        EACH_IN_LOCKSTEP (index, begin, end) {
            const int split = index < end ? split_of(args, &args->subtrees[index]) : 0;
            const int child = (int)group_scan(work_group, split != 0 ? 2 : 0, &count);
            if (split != 0) {
                const struct wk_subtree subtree = args->subtrees[index];
                const uint8_t depth = subtree.is_cluster ? (uint8_t)(subtree.depth + 1) : 0;
                args->subtrees[child] = (struct wk_subtree){
                    subtree.begin, split, depth, subtree.is_cluster ? (uint8_t)(subtree.above + 1) : 0, false};
                args->subtrees[child + 1] = (struct wk_subtree){split, subtree.end, depth, 0, false};
            }
        }
        group_barrier();
    }
    if (IS_FIRST_IN_GROUP) {
        args->starts[args->count + 1] = count;
    }
}

#define strength_of(power) ((power)[0] + (power)[1] + (power)[2])

static float square_between(GLOBAL const float *a, GLOBAL const float *b)
{
    const real3 apart = minus3(splat3(a), splat3(b));
    return dot3(apart, apart);
}

static void set_box(wk_cluster *cluster, const float low[3], const float high[3])
{
    for (int axis = 0; axis < 3; axis++) {
        cluster->middle[axis] = 0.5f * (low[axis] + high[axis]);
        cluster->half[axis] = 0.5f * (high[axis] - low[axis]);
    }
}

/* Adds the products of an offset from a cluster's centre to its covariance. */
static void add_products(float sums[6], real3 offset, float weight)
{
    const float parts[3] = {offset.x, offset.y, offset.z};
    EACH_AXIS (axis) {
        sums[axis] += weight * parts[axis] * parts[axis];
        sums[3 + axis] += weight * parts[axis] * parts[(axis + 1) % 3];
    }
}

/* The corners are a tetrahedron's, times the Cholesky factor. That takes the axis that the photons face along last, so
 * that a flat cluster's are a parallelogram's. */
static void set_covariance(wk_cluster *cluster, const float covariance[6])
{
    const int c = wk_dominant_axis(cluster->normal);
    const int a = (c + 1) % 3;
    const int b = (c + 2) % 3;
    const float least = 1e-4f * cluster->spread;
    COPY(cluster->second_moment, covariance, 6);
    float axes[3][3] = {{0}};
    axes[0][a] = square_root(covariance[a] + least);
    axes[0][b] = covariance[3 + a] / axes[0][a];
    axes[0][c] = covariance[3 + c] / axes[0][a];
    axes[1][b] = square_root(at_least(covariance[b] - axes[0][b] * axes[0][b], 0) + least);
    axes[1][c] = (covariance[3 + b] - axes[0][b] * axes[0][c]) / axes[1][b];
    axes[2][c] = square_root(at_least(covariance[c] - axes[0][c] * axes[0][c] - axes[1][c] * axes[1][c], 0));
    for (int corner = 0; corner < 4; corner++) {
        get_lane(cluster->corners[corner], combined3(axes, tetrahedron(corner)), 0);
        COPY(cluster->representatives[corner], cluster->representative, 3);
    }
}

/* Makes a photon the representative of each corner that it is nearer than the last. */
static void offer_representative(wk_cluster *cluster, GLOBAL const float *position)
{
    for (int corner = 0; corner < 4; corner++) {
        const real3 point = plus3(splat3(cluster->centre), splat3(cluster->corners[corner]));
        const real3 before = minus3(splat3(cluster->representatives[corner]), point);
        const real3 now = minus3(splat3(position), point);
        if (dot3(now, now) < dot3(before, before)) {
            COPY(cluster->representatives[corner], position, 3);
        }
    }
}

static void sum_leaf(const wk_cluster_args *args, wk_cluster *leaf)
{
    const wk_stored_photon *nearest = &args->photons[wk_entry_index(args->entries[leaf->begin])];
    const wk_vector anchor = wk_from_floats(nearest->position);
    float low[3] = {HUGE_VALF, HUGE_VALF, HUGE_VALF};
    float high[3] = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    wk_wide sums[5][3] = {0}; /* power, offset, direction, its squares, its products */
    wk_wide total = 1e-30;
    for (int rank = leaf->begin; rank < leaf->end; rank++) {
        const wk_stored_photon *photon = &args->photons[wk_entry_index(args->entries[rank])];
        const wk_stored_photon *ahead =
            &args->photons[wk_entry_index(args->entries[wk_min(rank + LOOKAHEAD, args->count - 1)])];
        WK_PREFETCH(ahead->position);
        WK_PREFETCH(&ahead->start);
        const float weight = strength_of(photon->power);
        total += (wk_wide)weight;
        for (int axis = 0; axis < 3; axis++) {
            sums[0][axis] += (wk_wide)photon->power[axis];
            sums[1][axis] += (wk_wide)weight * ((wk_wide)photon->position[axis] - anchor.v[axis]);
            sums[2][axis] += (wk_wide)(weight * photon->direction[axis]);
            sums[3][axis] += (wk_wide)(weight * photon->direction[axis] * photon->direction[axis]);
            sums[4][axis] += (wk_wide)(weight * photon->direction[axis] * photon->direction[(axis + 1) % 3]);
            low[axis] = minimum(low[axis], photon->position[axis]);
            high[axis] = maximum(high[axis], photon->position[axis]);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        leaf->power[axis] = (float)(sums[0][axis] * wk_narrow(args->unit));
        leaf->centre[axis] = (float)(anchor.v[axis] + sums[1][axis] / total);
        leaf->first_moment[axis] = (float)(sums[2][axis] / total);
        leaf->second_moment[axis] = (float)(sums[3][axis] / total);
        leaf->second_moment[3 + axis] = (float)(sums[4][axis] / total);
    }
    set_box(leaf, low, high);
    float least = HUGE_VALF;
    float covariance[6] = {0};
    leaf->on_solid = nearest->start == WK_BOUNCED;
    leaf->one_solid = nearest->convex >= 0;
    leaf->spread = 0.25f / (args->per_voxel * args->per_voxel);
    for (int rank = leaf->begin; rank < leaf->end; rank++) {
        const wk_stored_photon *photon = &args->photons[wk_entry_index(args->entries[rank])];
        const float square = square_between(photon->position, leaf->centre);
        const float share = (float)((wk_wide)strength_of(photon->power) / total);
        leaf->spread += square * share;
        if (leaf->on_solid) {
            add_products(covariance, minus3(splat3(photon->position), splat3(leaf->centre)), share);
        }
        leaf->one_solid &= photon->convex == nearest->convex;
        const bool typical = (wk_wide)strength_of(photon->power) * (leaf->end - leaf->begin) >= 0.99 * total;
        if (typical && square < least) {
            nearest = photon;
            least = square;
        }
    }
    /* A few photons in a corner of their block say nothing of how finely the light is known there. */
    leaf->leaf_size = 3 * (leaf->end - leaf->begin) >= args->leaf ? 1.5f * square_root(leaf->spread) : HUGE_VALF;
    COPY(leaf->representative, nearest->position, 3);
    COPY(leaf->normal, nearest->direction, 3);
    leaf->convex = nearest->convex;
    if (leaf->on_solid) {
        set_covariance(leaf, covariance);
    }
    for (int rank = leaf->begin; rank < leaf->end && leaf->on_solid; rank++) {
        const wk_stored_photon *photon = &args->photons[wk_entry_index(args->entries[rank])];
        if ((wk_wide)strength_of(photon->power) * (leaf->end - leaf->begin) >= 0.7 * total) {
            offer_representative(leaf, photon->position);
        }
    }
}

/* An item is a batch of subtrees. */
WK_KERNEL(sum_leaves, wk_cluster_args, args)
{
    EACH_OF_BATCH (which, args->subtree_count) {
        const wk_subtree *subtree = &args->subtrees[which];
        const int index = (int)args->starts[subtree->begin] + subtree->above;
        if (!subtree->is_cluster) {
            continue;
        }
        args->nodes[index] = (struct wk_cluster){.skip = (int)args->starts[subtree->end],
                                                 .begin = subtree->begin,
                                                 .end = subtree->end,
                                                 .depth = subtree->depth};
        if (args->nodes[index].skip == index + 1) {
            sum_leaf(args, &args->nodes[index]);
        }
    }
}

/* This thread's share of the leaves under the item's node. */
#define EACH_LEAF(index) \
    EACH_STRIDED (index, item + 1, nodes[item].skip) \
        if (nodes[index].skip == (index) + 1)

WK_INLINE void sum_branch(wk_cluster *nodes, int item, wk_work_group *work_group)
{
    wk_cluster *parent = &nodes[item];
    wk_wide sums[5][3] = {0}; /* power, centre, and the means */
    wk_wide total = IS_FIRST_IN_GROUP ? 1e-37 : 0;
    float ends[6] = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF, -HUGE_VALF, -HUGE_VALF, -HUGE_VALF}; /* high, and minus low */
    EACH_LEAF (index) {
        const wk_cluster *leaf = &nodes[index];
        const wk_wide weight = (wk_wide)strength_of(leaf->power) + 1e-37;
        total += weight;
        EACH_AXIS (axis) {
            sums[0][axis] += (wk_wide)leaf->power[axis];
            sums[1][axis] += weight * (wk_wide)leaf->centre[axis];
            sums[2][axis] += weight * (wk_wide)leaf->first_moment[axis];
            sums[3][axis] += weight * (wk_wide)leaf->second_moment[axis];
            sums[4][axis] += weight * (wk_wide)leaf->second_moment[3 + axis];
            ends[axis] = maximum(ends[axis], leaf->middle[axis] + leaf->half[axis]);
            ends[3 + axis] = maximum(ends[3 + axis], leaf->half[axis] - leaf->middle[axis]);
        }
    }
    ROLLED
    for (int part = 0; part < 15; part++) {
        sums[part / 3][part % 3] = group_sum(work_group, sums[part / 3][part % 3]);
    }
    total = group_sum(work_group, total);
    group_max(work_group, ends, 6);
    if (IS_FIRST_IN_GROUP) {
        EACH_AXIS (axis) {
            parent->power[axis] = (float)sums[0][axis];
            parent->centre[axis] = (float)(sums[1][axis] / total);
            parent->first_moment[axis] = (float)(sums[2][axis] / total);
            parent->second_moment[axis] = (float)(sums[3][axis] / total);
            parent->second_moment[3 + axis] = (float)(sums[4][axis] / total);
        }
        const float low[3] = {-ends[3], -ends[4], -ends[5]};
        set_box(parent, low, ends);
    }
    group_barrier();
}

static bool is_typical(const wk_cluster *leaf, const wk_cluster *parent)
{
    return strength_of(leaf->power) * (float)(parent->end - parent->begin) >=
           0.7f * strength_of(parent->power) * (float)(leaf->end - leaf->begin);
}

/* Of the typical leaves under the item's node, the first whose representative is nearest to a point, if that is within
 * a distance, squared. Else -1. */
WK_INLINE int nearest_leaf(const wk_cluster *nodes, int item, real3 point, float least, wk_work_group *work_group)
{
    int nearest = INT32_MAX;
    EACH_LEAF (index) {
        const wk_cluster *leaf = &nodes[index];
        const real3 apart = minus3(splat3(leaf->representative), point);
        if (dot3(apart, apart) < least && is_typical(leaf, &nodes[item])) {
            nearest = index;
            least = dot3(apart, apart);
        }
    }
    float best = -least;
    group_max(work_group, &best, 1);
    int first = best == -least ? -nearest : -INT32_MAX;
    group_max_int(work_group, &first, 1);
    return first > -INT32_MAX ? -first : -1;
}

WK_INLINE void describe_branch(wk_cluster *nodes, int item, wk_work_group *work_group)
{
    wk_cluster *parent = &nodes[item];
    const wk_cluster *last = &nodes[parent->skip - 1];
    const float strength = strength_of(parent->power);
    float sums[7] = {0};              /* the covariance, which starts as the mean of the leaves' own; and the spread */
    float worst[2] = {-HUGE_VALF, 0}; /* minus the leaves' size, and whether they lie on several solids */
    COPY(sums, parent->second_moment, IS_FIRST_IN_GROUP ? 6 : 0);
    EACH_LEAF (index) {
        const wk_cluster *leaf = &nodes[index];
        const float share = strength_of(leaf->power) / at_least(strength, 1e-37f);
        sums[6] += (leaf->spread + square_between(leaf->centre, parent->centre)) * share;
        if (leaf->on_solid) {
            add_products(sums, minus3(splat3(leaf->centre), splat3(parent->centre)), share);
        }
        worst[0] = maximum(worst[0], -leaf->leaf_size);
        worst[1] = leaf->one_solid && leaf->convex == last->convex ? worst[1] : 1;
    }
    ROLLED
    for (int part = 0; part < 7; part++) {
        sums[part] = (float)group_sum(work_group, sums[part]);
    }
    group_max(work_group, worst, 2);
    const int found = nearest_leaf(nodes, item, splat3(parent->centre), HUGE_VALF, work_group);
    const wk_cluster *nearest = found >= 0 ? &nodes[found] : last;
    if (IS_FIRST_IN_GROUP) {
        parent->spread = sums[6] > 0 ? sums[6] : nearest->spread;
        parent->leaf_size = -worst[0];
        parent->one_solid = worst[1] == 0;
        COPY(parent->representative, nearest->representative, 3);
        COPY(parent->normal, nearest->normal, 3);
        parent->convex = nearest->convex;
        parent->on_solid = nearest->on_solid;
        if (parent->on_solid) {
            set_covariance(parent, sums);
        }
    }
    group_barrier();
}

/* An item is a node. Each is made from its own leaves, so that none waits for another. */
WK_GROUP_KERNEL(join_leaves, wk_cluster_args, args)
{
    wk_cluster *parent = &args->nodes[item];
    if (parent->skip == item + 1) {
        return;
    }
    sum_branch(args->nodes, item, work_group);
    describe_branch(args->nodes, item, work_group);
    ROLLED
    for (int corner = 0; corner < (parent->on_solid ? 4 : 0); corner++) {
        const real3 point = plus3(splat3(parent->centre), splat3(parent->corners[corner]));
        const real3 apart = minus3(splat3(parent->representative), point);
        const int found = nearest_leaf(args->nodes, item, point, dot3(apart, apart), work_group);
        if (IS_FIRST_IN_GROUP && found >= 0) {
            COPY(parent->representatives[corner], args->nodes[found].representative, 3);
        }
    }
}

WK_KERNEL(set_cluster_radii, wk_cluster_args, args)
{
    const wk_cluster *first = args->nodes;
    wk_wide total = 1e-37;
    for (int root = 0; root < args->node_count; root = args->nodes[root].skip) {
        total += (wk_wide)strength_of(args->nodes[root].power);
    }
    EACH_OF_BATCH (index, args->node_count) {
        wk_cluster *node = &args->nodes[index];
        /* A sun's power lies mostly far off, where it matters least. Its photons are spread by how much they matter. */
        const wk_wide share = args->central ? (wk_wide)strength_of(node->power) / total
                                            : (wk_wide)(node->end - node->begin) / args->count;
        /* Its light close by, over that of the first root there. */
        const wk_wide glare =
            4 * share * (wk_wide)((square_between(node->centre, first->centre) + first->spread) / node->spread);
        const wk_wide least = node->on_solid ? LEAST_FLAT_REACH : LEAST_REACH;
        if (node->skip > index + 1) {
            /* Or the light would jump when one more photon splits a leaf. */
            node->openness = at_most((float)(node->end - node->begin - args->leaf) / (float)args->leaf, 1);
            node->reach = (float)(sqrt((wk_wide)node->spread) *
                                  fmax(share * wk_narrow(args->quality) / TOLERANCE,
                                       least * (args->central ? fmin(sqrt(glare / FULL_GLARE), 1) : 1)));
        }
    }
}
