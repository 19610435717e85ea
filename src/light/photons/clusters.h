/* The light of the clusters at some points, by a cut through their tree as in lightcuts (Walter et al. 2005). Each
 * point takes the largest clusters that look small and faint from where it is, and fades from a cluster to its children
 * as it comes nearer, so that the choice draws no lines. The shadow of the smoke near a cluster is in the cluster
 * already; all others are found by rays. */
#ifndef WK_LIGHT_PHOTONS_CLUSTERS_H
#define WK_LIGHT_PHOTONS_CLUSTERS_H

#include "light/media/rays.h"
#include "light/photons/sampling.h"
#include "light/solids/shafts.h"

#define PENUMBRA 0.45f  /* of a cluster's spread */
#define IMPORTANT 0.01f /* a cluster's light, over all that the receiver has had so far */

/* A bounce that is fainter still gets no shadow ray, but the usual share, as in Ward's adaptive shadow testing (1991).
 */
#define UNTESTED 0.003f
#define USUALLY_SEEN 0.7f
#define UNOPENED 0.02f
#define DENSE_LEAVES 16.0f /* across the bright part of a cluster on a solid */

typedef struct receivers {
    surface_point at;
    integer active;
    bool facing;       /* whether they have normals, and take irradiance instead of fluence */
    float fineness[2]; /* scales the reach of the clusters in the air, and of those on solids */
    bool unshaded;     /* by particles */
    real clear;        /* particles nearer than this cast no shadow */
    wk_shafts *shafts; /* NULL unless they lie on the solids in one tile of the screen */
} receivers;

typedef struct incoming_light {
    real3 light;
    real3 toward;              /* the sum of the directions to the clusters, each times its fluence */
    real unshadowed, nearness; /* that fluence with no shadows; and the same, over each one's distance squared */
} incoming_light;

/* The smoke near the cluster counts only by as much as it is thicker than the cluster's moments could tell. In thick
 * smoke a ray from any one photon would hit or miss by chance. So it starts beside them all, where most of them go. */
WK_INLINE real through_smoke(const wk_world *world, const wk_cluster *cluster, float near, const shadow_cone *shaft,
                             integer active)
{
    const float step = 3 * world->shadow_step;
    ray outward = {along3(shaft->origin, shaft->direction, shaft->length), minus3(zero3(), shaft->direction)};
    real length = shaft->length;
    real depth = splat(0.0f);
    if (world->medium.thick) {
        float skipped = 0;
        if (!cluster->on_solid) {
            const float radius = sqrtf(cluster->spread);
            outward.origin = along3(splat3(cluster->centre), splat3(cluster->first_moment), splat(radius));
            outward.direction = unit3(minus3(shaft->origin, outward.origin));
            length = length3(minus3(shaft->origin, outward.origin));
            skipped = 0.5f * radius;
        }
        const ray beside = {along3(outward.origin, outward.direction, splat(skipped)), outward.direction};
        depth =
            at_least(smoke_depth(world, &beside, at_most(length, near) - skipped, step, active) - WK_THICK_DEPTH, 0.0f);
        near = fmaxf(near, skipped);
    }
    outward.origin = along3(outward.origin, outward.direction, splat(near));
    return exponential(-depth - smoke_depth(world, &outward, length - near, step, active));
}

/* What a cluster of unit power gives, before any shadow. */
typedef struct incidence {
    real fluence;
    real amount; /* the irradiance if the receivers are facing, else the same */
    real3 direction;
    real3 to_representative; /* the shadow ray */
    integer aside;           /* whether that goes to a corner's representative */
    real square;             /* of the distance, softened */
    real parts[4];           /* of a flat one, what the receivers take from each corner */
} incidence;

/* A representative is a real photon, so by this none of the light comes from behind the receiver's own wall. */
WK_INLINE real clamped_height(const receivers *points, real height, real3 to_representative)
{
    return at_least(minimum(height, 4.0f * dot3(points->at.normal, to_representative)), 0.0f);
}

WK_INLINE incidence volume_incidence(const wk_cluster *cluster, const receivers *points)
{
    const real3 offset = minus3(splat3(cluster->centre), points->at.point);
    const real square = at_least(softened_square(dot3(offset, offset), cluster->spread), 1e-18f);
    const real inverse = 1.0f / square_root(square);
    const real fluence = (0.25f / WK_PI_F) * inverse * inverse *
                         intensity_share(cluster->first_moment, cluster->second_moment, minus3(zero3(), unit3(offset)));
    const real3 to_representative = minus3(splat3(cluster->representative), points->at.point);
    const real cosine = inverse * clamped_height(points, dot3(points->at.normal, offset), to_representative);
    return (incidence){.fluence = fluence,
                       .amount = points->facing ? fluence * cosine : fluence,
                       .direction = times3(offset, inverse),
                       .to_representative = to_representative,
                       .square = square};
}

/* The central representative; or if the receiver's own wall cuts that off, the one that is farthest in front. */
WK_INLINE real3 to_front_representative(const wk_cluster *cluster, const receivers *points, integer *aside)
{
    real3 best = minus3(splat3(cluster->representative), points->at.point);
    const integer behind = lanes_if(points->facing) & (dot3(points->at.normal, best) <= 0.0f);
    for (int corner = 0; corner < 4 && any_lane(behind); corner++) {
        const real3 to_corner = minus3(splat3(cluster->representatives[corner]), points->at.point);
        best = choose3(behind & (dot3(points->at.normal, minus3(to_corner, best)) > 0.0f), to_corner, best);
    }
    *aside = behind;
    return best;
}

/* Light from a surface falls off so steeply along it that a cluster's centre would give a fifth too little. So it is
 * summed over the corners, which for a flat one are Gauss's points. A receiver counts as at least `lift` above it. */
WK_INLINE incidence surface_incidence(const wk_cluster *cluster, const receivers *points, real lift)
{
    const real3 normal = unit3(splat3(cluster->first_moment));
    real3 offset = minus3(splat3(cluster->centre), points->at.point);
    offset = along3(offset, normal, -at_least(lift + dot3(offset, normal), 0.0f));
    const integer seen =
        dot3(splat3(cluster->normal), minus3(splat3(cluster->representative), points->at.point)) < 0.0f;
    incidence sum = {.square = at_least(softened_square(dot3(offset, offset), cluster->spread), 1e-18f)};
    sum.to_representative = to_front_representative(cluster, points, &sum.aside);
    for (int corner = 0; corner < 4 && any_lane(seen); corner++) {
        const real3 to_corner = plus3(offset, splat3(cluster->corners[corner]));
        const real square = at_least(softened_square(dot3(to_corner, to_corner), 0.3f * cluster->spread), 1e-18f);
        const real weight = only_if(seen, at_least(-dot3(splat3(cluster->first_moment), to_corner), 0.0f) *
                                              (0.25f / WK_PI_F) / (square * square));
        const real3 to_representative = minus3(splat3(cluster->representatives[corner]), points->at.point);
        sum.fluence += weight * square_root(square);
        sum.parts[corner] =
            weight * (points->facing ? clamped_height(points, dot3(points->at.normal, to_corner), to_representative)
                                     : square_root(square));
        sum.amount += sum.parts[corner];
        sum.direction = along3(sum.direction, to_corner, weight);
    }
    sum.direction = times3(sum.direction, 1.0f / at_least(sum.fluence, 1e-30f));
    return sum;
}

/* In a corner the light is the same at every height, and the leaves can only show it from their own size up. This is
 * the size of those nearest the receivers, under one root, and it falls to 0 away from them. */
static inline real least_height(const wk_clusters *clusters, int root, const receivers *points, integer active)
{
    real leaf_size = 1.5f * square_root(splat(clusters->nodes[root].spread)); /* plus half the way to its leaf */
    real gap = 2.0f * leaf_size;
    integer resume = splat_integer(0); /* a lane heeds only what it enters itself */
    for (int index = root; index < clusters->nodes[root].skip;) {
        const wk_cluster *cluster = &clusters->nodes[index];
        const real away = distance_to_box(points->at.point, splat3(cluster->middle), splat3(cluster->half));
        const real size = cluster->leaf_size + 0.5f * away;
        const integer enters = active & (resume <= index) & ((size < leaf_size) | (away < gap));
        if (cluster->skip == index + 1) {
            leaf_size = choose(enters, minimum(leaf_size, size), leaf_size);
            gap = choose(enters, minimum(gap, away), gap);
        }
        resume = choose_integer(enters | (resume > index), resume, splat_integer(cluster->skip));
        index = any_lane(enters) ? index + 1 : cluster->skip;
    }
    return at_least(leaf_size - gap, 0.0f);
}

/* The share of a flat cluster's light that a narrower shadow cone to each corner finds. */
WK_SELDOM real corner_visibility(const wk_world *world, const wk_cluster *cluster, const receivers *points,
                                 const incidence *incident, real opening, integer active)
{
    real sums[2] = {splat(0.0f), splat(1e-30f)};
    for (int corner = 0; corner < 4; corner++) {
        const real3 to_representative = minus3(splat3(cluster->representatives[corner]), points->at.point);
        const shadow_cone shaft = {points->at.point, unit3(to_representative), length3(to_representative),
                                   0.6f * opening, 0.3f * opening};
        const integer lit = active & (incident->parts[corner] > 0.0f);
        if (any_lane(lit)) {
            const real passed = visibility_of_point(world, points->shafts, cluster->representatives[corner], &shaft,
                                                    lit, points->at.convex, cluster->one_solid ? cluster->convex : -1);
            sums[0] += only_if(lit, incident->parts[corner] * passed);
        }
        sums[1] += incident->parts[corner];
    }
    return sums[0] / sums[1];
}

/* One wide shadow cone would lose all of a flat cluster behind any thin thing, and cast a false shadow of it. So a
 * cluster that is `importance`, from 0 to 1, gets back what its corners show. */
WK_INLINE real cluster_visibility(const wk_world *world, const wk_cluster *cluster, const receivers *points,
                                  const incidence *incident, const shadow_cone *shaft, real importance, integer active)
{
    real passed = splat(1.0f);
    if (any_lane(active & inverted(incident->aside))) {
        passed = visibility_of_point(world, points->shafts, cluster->representative, shaft,
                                     active & inverted(incident->aside), points->at.convex, cluster->convex);
    }
    if (any_lane(active & incident->aside)) {
        passed *= visibility(world, shaft, active & incident->aside, points->at.convex, cluster->convex);
    }
    const real refinement = only_if(active, importance * (1.0f - passed));
    if (!any_lane(refinement > 0.0f)) {
        return passed;
    }
    return passed + refinement * corner_visibility(world, cluster, points, incident, shaft->opening, refinement > 0.0f);
}

WK_INLINE real light_so_far(const wk_world *world, const incoming_light *sum)
{
    return at_least(sum3(along3(sum->light, splat3(world->ambient), splat(WK_PI_F))), 1e-30f);
}

WK_INLINE void add_cluster_light(const wk_world *world, const wk_cluster *cluster, float near, const receivers *points,
                                 real weight, real lift, incoming_light *sum)
{
    const incidence incident =
        cluster->on_solid ? surface_incidence(cluster, points, lift) : volume_incidence(cluster, points);
    const integer lit = (weight > 0.0f) & (incident.amount > 0.0f);
    const real unshadowed = only_if(weight > 0.0f, weight * incident.fluence * sum3(splat3(cluster->power)));
    sum->unshadowed += unshadowed;
    sum->nearness += only_if(weight > 0.0f, unshadowed / incident.square);
    if (!any_lane(lit)) {
        return;
    }
    shadow_cone shaft = {.origin = points->at.point,
                         .direction = unit3(incident.to_representative),
                         .length = length3(incident.to_representative)};
    shaft.opening = clamped(PENUMBRA * square_root(cluster->spread / incident.square), 0.005f, MOST_SOFTNESS);
    shaft.closing = (cluster->on_solid ? 0.5f : 2.0f) * shaft.opening;
    real importance = splat(0.0f);
    real tested = splat(1.0f);
    if (cluster->on_solid) {
        const real share = incident.amount * sum3(splat3(cluster->power)) / light_so_far(world, sum);
        importance = clamped(share * (1 / IMPORTANT) - 1.0f, 0.0f, 1.0f);
        tested = clamped(share * (1 / UNTESTED) - 1.0f, 0.0f, 1.0f);
    }
    real strength = splat(USUALLY_SEEN);
    if (any_lane(lit & (tested > 0.0f))) {
        const real seen =
            cluster_visibility(world, cluster, points, &incident, &shaft, importance, lit & (tested > 0.0f));
        strength = choose(tested > 0.0f, blend(strength, seen, tested), strength);
    }
    strength *= weight;
    if (world->haze > 0) {
        strength *= exponential(-world->haze * shaft.length);
    }
    if (world->medium.brick_count > 0 && near < NO_HIT) {
        strength *= through_smoke(world, cluster, near, &shaft, lit & (strength > 0.0f));
    }
    if (world->opacity.cells != NULL && !points->unshaded) {
        const ray beyond = {along3(shaft.origin, shaft.direction, points->clear), shaft.direction};
        strength *=
            exponential(-dense_depth(&world->opacity, &beyond, shaft.length - points->clear, lit & (strength > 0.0f)));
    }
    sum->light = choose3(lit, along3(sum->light, splat3(cluster->power), strength * incident.amount), sum->light);
    sum->toward = choose3(
        lit, along3(sum->toward, incident.direction, strength * incident.fluence * sum3(splat3(cluster->power))),
        sum->toward);
}

/* From 0 to 1: whether the most that a cluster could give is worth its children's trouble. */
WK_INLINE real notability(const wk_world *world, const wk_cluster *cluster, real away, const incoming_light *sum)
{
    const float power = cluster->power[0] + cluster->power[1] + cluster->power[2];
    /* A few photons far out on the ground give it a vast spread, though most of its light lies in its finest leaves. */
    const float core = DENSE_LEAVES * cluster->leaf_size;
    const float spread = cluster->on_solid ? fminf(cluster->spread, core * core) : cluster->spread;
    const real gap = cluster->on_solid ? at_least(away - sqrtf(cluster->spread), 0.0f) : away;
    const real most = power / (WK_PI_F * at_least(gap * gap, spread));
    return clamped(most / (UNOPENED * light_so_far(world, sum)) - 1.0f, 0.0f, 1.0f);
}

static inline void gather_clusters(const wk_world *world, const wk_clusters *clusters, const receivers *points,
                                   incoming_light *sum)
{
    real weights[WK_DEEPEST_CLUSTER + 2];
    weights[0] = only_if(points->active, splat(1.0f));
    const real3 slant =
        make3(absolute(points->at.normal.x), absolute(points->at.normal.y), absolute(points->at.normal.z));
    real lift = splat(0.0f);
    for (int index = 0; index < clusters->count;) {
        const wk_cluster *cluster = &clusters->nodes[index];
        real weight = weights[cluster->depth];
        if (points->facing) {
            const real top = dot3(points->at.normal, minus3(splat3(cluster->middle), points->at.point)) +
                             dot3(slant, splat3(cluster->half));
            weight = only_if((top > 0.0f) & ((points->at.convex < 0) | (points->at.convex != cluster->convex) |
                                             lanes_if(!cluster->one_solid)),
                             weight);
        }
        const real away = length3(minus3(splat3(cluster->centre), points->at.point));
        const real notable = notability(world, cluster, away, sum);
        if (cluster->depth == 0 && cluster->on_solid) {
            const integer lifted = (weight > 0.0f) & (notable > 0.0f);
            lift = any_lane(lifted) ? only_if(lifted, notable * least_height(clusters, index, points, lifted))
                                    : splat(0.0f);
        }
        real passed = splat(0.0f);
        if (cluster->reach > 0) {
            passed = weight * notable * cluster->openness *
                     clamped(4.5f - away * (4.0f / (cluster->reach * points->fineness[cluster->on_solid ? 1 : 0])),
                             0.0f, 1.0f);
            weights[cluster->depth + 1] = passed;
        }
        if (any_lane(weight > passed)) {
            add_cluster_light(world, cluster, clusters->near, points, weight - passed, lift, sum);
        }
        index = any_lane(passed > 0.0f) ? index + 1 : cluster->skip;
    }
}

#endif
