/* Sorts the stored photons by voxel, in Morton's order, and sums up each block of voxels that holds enough of them as a
 * cluster. The voxels stand still in the world, so a cluster changes from frame to frame only as its photons do.
 * Photons that left solids are kept apart by the way that those face, so that each cluster of them is nearly flat. */
#include "base/sort.h"
#include "render/renderer.h"

#define AXIS_BITS 20
#define KEYS_AT_ONCE 4096
#define LEAVES 1500       /* about; more would each have too few photons to tell how they shine */
#define SMALLEST_LEAF 48  /* photons */
#define TOLERANCE 0.004   /* for a cluster's share of all the power, times the angle that it spans */
#define LAMPS_QUALITY 0.3 /* their bounced light is wide and smooth */
/* In standard deviations. The second is enough to open a flat cluster from any point on its rim. */
#define LEAST_REACH 1.8
#define LEAST_FLAT_REACH 2.4
#define FULL_GLARE 0.3 /* a cluster with less reaches less far */

enum { IN_SMOKE, FACING, IN_HAZE = FACING + 6 };

typedef struct building {
    const wk_stored_photon *photons;
    int count, leaf;
    float per_voxel;
    double origin[3];
    uint64_t *keys, *entries;
    wk_cluster *nodes;
    double unit;
} building;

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
        return photon->start == WK_HAZED ? IN_HAZE : IN_SMOKE;
    }
    unsigned axis = 0;
    for (unsigned other = 1; other < 3; other++) {
        axis = fabsf(photon->way[other]) > fabsf(photon->way[axis]) ? other : axis;
    }
    return FACING + 2 * axis + (photon->way[axis] < 0 ? 1U : 0U);
}

static void make_keys(const void *argument, int item, void *scratch)
{
    (void)scratch;
    const building *job = argument;
    for (int index = item * KEYS_AT_ONCE; index < wk_min((item + 1) * KEYS_AT_ONCE, job->count); index++) {
        uint64_t key = class_of(&job->photons[index]) << 3 * AXIS_BITS;
        for (int axis = 0; axis < 3; axis++) {
            const double voxel = (double)(job->photons[index].position[axis] * job->per_voxel) - job->origin[axis];
            key |= spread_bits((uint64_t)wk_clamp(voxel, 0, (1 << AXIS_BITS) - 1)) << axis;
        }
        job->keys[index] = key;
        job->entries[index] = wk_entry((uint32_t)key, index);
    }
}

static uint64_t key_at(const building *job, int rank)
{
    return job->keys[wk_entry_index(job->entries[rank])];
}

/* Splits at the highest bit in which the keys differ. Classes get no common parent. Returns the next free node, and
 * with no nodes only counts. */
static int branch_out(const building *job, int index, int begin, int end, int depth)
{
    const uint64_t differing = key_at(job, begin) ^ key_at(job, end - 1);
    const bool mixed = differing >> 3 * AXIS_BITS != 0;
    int next = index + (mixed ? 0 : 1);
    if (mixed || (differing != 0 && end - begin > job->leaf)) {
        const uint64_t bit = (uint64_t)1 << (63 - __builtin_clzll(differing));
        int low = begin;
        int high = end - 1;
        while (high - low > 1) {
            const int middle = low + (high - low) / 2;
            *((key_at(job, middle) & bit) != 0 ? &high : &low) = middle;
        }
        next = branch_out(job, next, begin, high, mixed ? 0 : depth + 1);
        next = branch_out(job, next, high, end, mixed ? 0 : depth + 1);
    }
    if (!mixed && job->nodes != NULL) {
        job->nodes[index] = (wk_cluster){.skip = next, .begin = begin, .end = end, .depth = (uint8_t)depth};
    }
    return next;
}

static float strength_of(const float power[3])
{
    return power[0] + power[1] + power[2];
}

static float square_between(const float a[3], const float b[3])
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

static void sum_leaf(const void *argument, int item, void *scratch)
{
    (void)scratch;
    const building *job = argument;
    wk_cluster *leaf = &job->nodes[item];
    if (leaf->skip != item + 1) {
        return;
    }
    const wk_stored_photon *nearest = &job->photons[wk_entry_index(job->entries[leaf->begin])];
    const wk_vector anchor = wk_from_floats(nearest->position);
    float low[3] = {HUGE_VALF, HUGE_VALF, HUGE_VALF};
    float high[3] = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    double sums[5][3] = {0}; /* power, offset, way, its squares, its products */
    double total = 1e-30;
    for (int rank = leaf->begin; rank < leaf->end; rank++) {
        const wk_stored_photon *photon = &job->photons[wk_entry_index(job->entries[rank])];
        const float weight = strength_of(photon->power);
        total += (double)weight;
        for (int axis = 0; axis < 3; axis++) {
            sums[0][axis] += (double)photon->power[axis];
            sums[1][axis] += (double)weight * ((double)photon->position[axis] - anchor.v[axis]);
            sums[2][axis] += (double)(weight * photon->way[axis]);
            sums[3][axis] += (double)(weight * photon->way[axis] * photon->way[axis]);
            sums[4][axis] += (double)(weight * photon->way[axis] * photon->way[(axis + 1) % 3]);
            low[axis] = minimum(low[axis], photon->position[axis]);
            high[axis] = maximum(high[axis], photon->position[axis]);
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        leaf->power[axis] = (float)(sums[0][axis] * job->unit);
        leaf->centre[axis] = (float)(anchor.v[axis] + sums[1][axis] / total);
        leaf->first[axis] = (float)(sums[2][axis] / total);
        leaf->second[axis] = (float)(sums[3][axis] / total);
        leaf->second[3 + axis] = (float)(sums[4][axis] / total);
    }
    set_box(leaf, low, high);
    float least = HUGE_VALF;
    leaf->alone = nearest->convex >= 0;
    leaf->spread = 0.25f / (job->per_voxel * job->per_voxel);
    for (int rank = leaf->begin; rank < leaf->end; rank++) {
        const wk_stored_photon *photon = &job->photons[wk_entry_index(job->entries[rank])];
        const float square = square_between(photon->position, leaf->centre);
        leaf->spread += square * (float)((double)strength_of(photon->power) / total);
        leaf->alone &= photon->convex == nearest->convex;
        const bool typical = (double)strength_of(photon->power) * (leaf->end - leaf->begin) >= 0.99 * total;
        if (typical && square < least) {
            nearest = photon;
            least = square;
        }
    }
    leaf->grain = 1.5f * square_root(leaf->spread);
    memcpy(leaf->spot, nearest->position, sizeof leaf->spot);
    memcpy(leaf->normal, nearest->way, sizeof leaf->normal);
    leaf->convex = nearest->convex;
    leaf->on_solid = nearest->start == WK_BOUNCED;
}

static void join(wk_cluster *nodes, int index)
{
    wk_cluster *parent = &nodes[index];
    const wk_cluster *a = parent + 1;
    const wk_cluster *b = &nodes[a->skip];
    const float share = strength_of(b->power) / at_least(strength_of(a->power) + strength_of(b->power), 1e-37f);
    float low[3];
    float high[3];
    for (int axis = 0; axis < 3; axis++) {
        parent->power[axis] = a->power[axis] + b->power[axis];
        parent->centre[axis] = blend(a->centre[axis], b->centre[axis], share);
        parent->first[axis] = blend(a->first[axis], b->first[axis], share);
        parent->second[axis] = blend(a->second[axis], b->second[axis], share);
        parent->second[3 + axis] = blend(a->second[3 + axis], b->second[3 + axis], share);
        low[axis] = minimum(a->middle[axis] - a->half[axis], b->middle[axis] - b->half[axis]);
        high[axis] = maximum(a->middle[axis] + a->half[axis], b->middle[axis] + b->half[axis]);
    }
    set_box(parent, low, high);
    parent->spread = blend(a->spread, b->spread, share) + share * (1 - share) * square_between(a->centre, b->centre);
    parent->grain = minimum(a->grain, b->grain);
    parent->alone = a->alone && b->alone && a->convex == b->convex;
    const wk_cluster *nearest = a;
    float least = HUGE_VALF;
    for (const wk_cluster *other = a; other < nodes + parent->skip; other++) {
        const bool typical = strength_of(other->power) * (float)(parent->end - parent->begin) >=
                             0.7f * strength_of(parent->power) * (float)(other->end - other->begin);
        if (typical && square_between(other->spot, parent->centre) < least) {
            nearest = other;
            least = square_between(other->spot, parent->centre);
        }
    }
    memcpy(parent->spot, nearest->spot, sizeof parent->spot);
    memcpy(parent->normal, nearest->normal, sizeof parent->normal);
    parent->convex = nearest->convex;
    parent->on_solid = nearest->on_solid;
}

/* The light is `central` if nearly all of it starts in the first root. */
static void join_all(wk_cluster *nodes, int count, double quality, bool central)
{
    double total = 1e-37;
    for (int index = count - 1; index >= 0; index--) {
        if (nodes[index].skip > index + 1) {
            join(nodes, index);
        }
        total += nodes[index].depth == 0 ? (double)strength_of(nodes[index].power) : 0;
    }
    for (wk_cluster *node = nodes; node < nodes + count; node++) {
        const double share = (double)strength_of(node->power) / total;
        /* Its light close by, over that of the first root there. */
        const double glare =
            4 * share * (double)((square_between(node->centre, nodes->centre) + nodes->spread) / node->spread);
        const double least = node->on_solid ? LEAST_FLAT_REACH : LEAST_REACH;
        if (node->skip > node - nodes + 1) {
            node->reach =
                (float)(sqrt((double)node->spread) *
                        fmax(share * quality / TOLERANCE, least * (central ? fmin(sqrt(glare / FULL_GLARE), 1) : 1)));
        }
    }
}

bool wk_make_clusters(wk_renderer *renderer, int kind)
{
    wk_photon_store *store = &renderer->photons;
    wk_budget *budget = &renderer->machine->budget;
    building job = {.photons = store->stored.data, .count = store->stored_count, .unit = store->unit};
    if (job.count == 0) {
        return true;
    }
    if (!wk_reserve(budget, &store->entries, 3 * (size_t)job.count * sizeof(uint64_t))) {
        return false;
    }
    job.keys = store->entries.data;
    job.entries = job.keys + job.count;
    job.leaf = wk_max(job.count / LEAVES, SMALLEST_LEAF);
    job.per_voxel = 1 / wk_photon_voxel(renderer->scene);
    for (int axis = 0; axis < 3; axis++) {
        const double blocks = (double)(job.photons[0].position[axis] * job.per_voxel) / (1 << (AXIS_BITS - 2));
        job.origin[axis] = (floor(blocks + 0.5) - 2) * (1 << (AXIS_BITS - 2)) - 0x15555;
    }
    wk_run(renderer->machine, make_keys, &job, (job.count + KEYS_AT_ONCE - 1) / KEYS_AT_ONCE);
    wk_sort(job.entries, job.count);
    for (int rank = 0; rank < job.count; rank++) {
        job.entries[rank] = wk_entry((uint32_t)(key_at(&job, rank) >> 32), wk_entry_index(job.entries[rank]));
    }
    wk_sort(job.entries, job.count);
    const int count = branch_out(&job, 0, 0, job.count, 0);
    if (!wk_reserve(budget, &store->clusters[kind], (size_t)count * sizeof(wk_cluster))) {
        return false;
    }
    job.nodes = store->clusters[kind].data;
    branch_out(&job, 0, 0, job.count, 0);
    wk_run(renderer->machine, sum_leaf, &job, count);
    join_all(job.nodes, count, renderer->scene->render.quality * (kind == WK_FROM_LAMPS ? LAMPS_QUALITY : 1),
             kind == WK_FROM_FIRE);
    renderer->shot.clusters[kind] = (wk_clusters){job.nodes, count, store->near};
    return true;
}
