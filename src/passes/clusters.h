/* The light of the clusters at some points. Each point takes the largest clusters that look small and faint from where
 * it is, and fades from a cluster to its children as it comes nearer, so that the choice draws no lines. The
 * shadow of the smoke near a cluster is in the cluster already; all others are found by rays. */
#ifndef WK_PASSES_CLUSTERS_H
#define WK_PASSES_CLUSTERS_H

#include "kernels/photons.h"
#include "passes/medium_rays.h"
#include "passes/solid_rays.h"

#define PENUMBRA 0.45f /* of a cluster's spread */

typedef struct receivers {
    stance at;
    whole active;
    bool facing;       /* whether they have normals, and take irradiance instead of fluence */
    float fineness[2]; /* scales the reach of the clusters in the air, and of those on solids */
    bool unshaded;     /* by particles */
    real clear;        /* particles nearer than this cast no shadow */
} receivers;

typedef struct gleaming {
    real3 light;
    real3 toward; /* the sum of the ways to the clusters, each times its fluence */
} gleaming;

/* The smoke near the cluster counts only by as much as it is thicker than the cluster's moments could tell. */
WK_INLINE real through_smoke(const wk_shot *shot, const wk_cluster *cluster, float near, const beam *shaft,
                             whole active)
{
    const float step = 3 * shot->shadow_step;
    ray outward = {splat3(cluster->spot), minus3(zero3(), shaft->direction)};
    real depth = splat(0.0f);
    if (shot->medium.thick) {
        depth = at_least(smoke_depth(shot, &outward, at_most(shaft->length, near), step, splat(0.5f), active) -
                             WK_THICK_DEPTH,
                         0.0f);
    }
    outward.origin = along3(outward.origin, outward.direction, splat(near));
    return exponential(-depth - smoke_depth(shot, &outward, shaft->length - near, step, splat(0.5f), active));
}

WK_INLINE void shine(const wk_shot *shot, const wk_cluster *cluster, float near, const receivers *who, real weight,
                     gleaming *sum)
{
    real3 offset = minus3(splat3(cluster->centre), who->at.point);
    if (cluster->on_solid) {
        /* In a corner the light is the same at every height, and the leaves can only show it from their own size up. */
        const real3 normal = unit3(splat3(cluster->first));
        offset = along3(offset, normal, -at_least(cluster->grain + dot3(offset, normal), 0.0f));
    }
    const real3 to_spot = minus3(splat3(cluster->spot), who->at.point);
    const real square = at_least(softened_square(dot3(offset, offset), cluster->spread), 1e-18f);
    const real3 way = times3(offset, 1.0f / square_root(square));
    real strength = weight * (0.25f / KERNEL_PI) / square;
    if (cluster->on_solid) {
        strength *= only_if(dot3(splat3(cluster->normal), to_spot) < 0.0f,
                            4.0f * at_least(-dot3(splat3(cluster->first), way), 0.0f));
    } else {
        strength *= intensity_share(cluster->first, cluster->second, minus3(zero3(), unit3(offset)));
    }
    real cosine = splat(1.0f);
    if (who->facing) {
        /* The spot is a real photon's, so none of the light comes from behind the receiver's own wall. */
        cosine = minimum(dot3(who->at.normal, way), 4.0f * dot3(who->at.normal, to_spot) / square_root(square));
    }
    const whole lit = (weight > 0.0f) & (strength * cosine > 0.0f);
    if (!any_lane(lit)) {
        return;
    }
    beam shaft = {.origin = who->at.point, .direction = unit3(to_spot), .length = length3(to_spot)};
    shaft.opening = clamped(PENUMBRA * square_root(cluster->spread / square), 0.005f, MOST_SOFTNESS);
    shaft.closing = (cluster->on_solid ? 0.5f : 2.0f) * shaft.opening;
    strength *= clearance(shot, &shaft, lit, who->at.convex, cluster->convex);
    if (shot->haze > 0) {
        strength *= exponential(-shot->haze * shaft.length);
    }
    if (shot->medium.brick_count > 0 && near < NO_HIT) {
        strength *= through_smoke(shot, cluster, near, &shaft, lit & (strength > 0.0f));
    }
    if (shot->shade.cells != NULL && !who->unshaded) {
        const ray beyond = {along3(shaft.origin, shaft.direction, who->clear), shaft.direction};
        strength *=
            exponential(-particle_depth(&shot->shade, &beyond, shaft.length - who->clear, lit & (strength > 0.0f)));
    }
    sum->light = choose3(lit, along3(sum->light, splat3(cluster->power), strength * cosine), sum->light);
    sum->toward = choose3(lit, along3(sum->toward, way, strength * sum3(splat3(cluster->power))), sum->toward);
}

static inline void gather_clusters(const wk_shot *shot, const wk_clusters *clusters, const receivers *who,
                                   gleaming *sum)
{
    real weights[WK_DEEPEST_CLUSTER + 2];
    weights[0] = only_if(who->active, splat(1.0f));
    const real3 slant = make3(absolute(who->at.normal.x), absolute(who->at.normal.y), absolute(who->at.normal.z));
    for (int index = 0; index < clusters->count;) {
        const wk_cluster *cluster = &clusters->nodes[index];
        real weight = weights[cluster->depth];
        if (who->facing) {
            const real top = dot3(who->at.normal, minus3(splat3(cluster->middle), who->at.point)) +
                             dot3(slant, splat3(cluster->half));
            weight = only_if(
                (top > 0.0f) & ((who->at.convex < 0) | (who->at.convex != cluster->convex) | lanes_if(!cluster->alone)),
                weight);
        }
        real passed = splat(0.0f);
        if (cluster->reach > 0) {
            const real away = length3(minus3(splat3(cluster->centre), who->at.point));
            passed =
                weight *
                clamped(4.5f - away * (4.0f / (cluster->reach * who->fineness[cluster->on_solid ? 1 : 0])), 0.0f, 1.0f);
            weights[cluster->depth + 1] = passed;
        }
        if (any_lane(weight > passed)) {
            shine(shot, cluster, clusters->near, who, weight - passed, sum);
        }
        index = any_lane(passed > 0.0f) ? index + 1 : cluster->skip;
    }
}

#endif
