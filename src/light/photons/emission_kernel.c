/* New photons. Voxels and glowing particles are laid end to end by their power, and photons are taken at even steps
 * along that line, with directions from a lattice, so that any part of the fire emits a fair share in every direction.
 * Only a voxel that is buried deep in the smoke emits fewer photons than its share, and stronger ones. */
#define WK_ONE_LANE

#include "geometry/mesh_queries.h"
#include "light/media/scattering.h"
#include "light/photons/escape_depth.h"
#include "light/photons/sampling.h"
#include "light/solids/rays.h"

#define SHALLOW 1.5f /* an optical depth */
#define RAREST 1e-5f
#define SURPLUS 1.0001f /* so that rounding cannot leave a brick's last photons to no voxel */

/* The ground beyond WK_SUN_REACH gives a wall some per cent of its bounced light. It gets this share of the photons. */
#define DISTANT_SHARE 0.15f
#define DISTANT_REACH 200.0f

static real3 lattice_point(const wk_emit_photons_args *args, int rank)
{
    TABLE uint32_t steps[3] = {0xc13fa9a9U, 0x91e10da5U, 0x9e3779b9U};
    float point[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        point[axis] = ((float)(((uint32_t)rank * steps[axis] + rehashed(args->key, axis)) >> 9) + 0.5f) / 8388608.0f;
    }
    return splat3(point);
}

static wk_photon *emit(const wk_emit_photons_args *args, int rank, real3 origin, real3 power, int start)
{
    const real3 point = lattice_point(args, rank);
    wk_photon *photon = &args->photons[rank];
    *photon = (struct wk_photon){
        .weight = 1, .seed = particle_seed((uint32_t)rank, args->key), .convex = -1, .start = (uint8_t)start};
    get_lane(photon->origin, origin, 0);
    get_lane(photon->direction, on_sphere(2 * point.x - 1, point.y), 0);
    get_lane(photon->power, power, 0);
    return photon;
}

/* What the camera's spline takes from each neighbour at a node. The raw values are sharper, and since glow is steep in
 * them, they would cast more light than the fire shows. */
#define SPLINE_TAP 0.125f

typedef SHARED struct workspace {
    float first[WK_BRICK_PITCH], second[WK_BRICK_PITCH];
    float smooth[2][WK_BRICK_PITCH];
    struct escape_depth escape;
} workspace;

WK_INLINE void smooth_nodes(GLOBAL const float *restrict nodes, workspace *work, int channel)
{
    const int plane = WK_BRICK_SIDE * WK_BRICK_SIDE;
    EACH_STRIDED (node, plane, WK_BRICK_NODES - plane) {
        work->first[node] =
            (1 - 2 * SPLINE_TAP) * nodes[node] + SPLINE_TAP * (nodes[node - plane] + nodes[node + plane]);
    }
    group_barrier();
    EACH_STRIDED (node, plane + WK_BRICK_SIDE, WK_BRICK_NODES - plane - WK_BRICK_SIDE) {
        work->second[node] = (1 - 2 * SPLINE_TAP) * work->first[node] +
                             SPLINE_TAP * (work->first[node - WK_BRICK_SIDE] + work->first[node + WK_BRICK_SIDE]);
    }
    group_barrier();
    EACH_STRIDED (node, wk_brick_node(1, 1, 1), wk_brick_node(WK_SIDE, WK_SIDE, WK_SIDE) + 1) {
        work->smooth[channel][node] =
            (1 - 2 * SPLINE_TAP) * work->second[node] + SPLINE_TAP * (work->second[node - 1] + work->second[node + 1]);
    }
    group_barrier();
}

/* Per voxel's length. `tinted` is how many times the tint counts. */
static real3 emission_of(const wk_emit_photons_args *args, ptrdiff_t node, float extinction, float weighted_kelvin,
                         float tinted)
{
    const wk_medium *medium = &args->world->medium;
    GLOBAL const float *soot = medium->channels[WK_EXTINCTION] + node;
    const float kelvin = weighted_kelvin / glow_weight(medium, extinction);
    float light[3] = {0};
    for (int channel = 0; channel < 3 && tinted > 0; channel++) {
        light[channel] = tinted * at_least(medium->channels[WK_TINT + channel][node], 0);
    }
    if (kelvin <= medium->glow_from_k || (wk_wide)kelvin <= wk_narrow(args->min_temperature)) {
        return splat3(light);
    }
    const ptrdiff_t plane = (ptrdiff_t)WK_BRICK_SIDE * WK_BRICK_SIDE;
    const float change = 0.25f * length3(make3(soot[1] - soot[-1], soot[WK_BRICK_SIDE] - soot[-WK_BRICK_SIDE],
                                               soot[plane] - soot[-plane]));
    const float aside = medium->edge > 0 ? minimum(change, extinction) : 0;
    const float sooty = glowing_soot(extinction - aside, extinction + aside, medium->edge, medium->rim);
    const float position = clamped(square_root(kelvin) * WK_GLOW_SPACING, 0, WK_GLOW_ENTRIES - 1);
    for (int channel = 0; channel < 3; channel++) {
        GLOBAL const float *glow = &medium->glow[channel][(int)position];
        light[channel] +=
            at_least(medium->emissivity * sooty + medium->gas_glow, 0) * blend(glow[0], glow[1], fraction(position));
    }
    return splat3(light);
}

/* An item is a brick, from brick 0 on. Its share says whether its smoke is thick. */
WK_KERNEL_WITH(sum_brick_columns, wk_emit_photons_args, args, escape_depth)
{
    const bool thick = group_any(work_group, sum_columns(args, item, work) > WK_THICK_DEPTH / 4);
    if (IS_FIRST_IN_GROUP) {
        args->cdf[item].quanta = thick ? 1 : 0;
    }
}

/* How many photons come before so much power. */
static int rank_at(const wk_emit_photons_args *args, int64_t quanta)
{
    return wk_min(args->first + (int)((quanta + args->offset) / args->stride), args->end);
}

static void emit_from_voxel(const wk_emit_photons_args *args, int brick, const int at[3], real3 light,
                            float probability, int rank, int end)
{
    const wk_medium *medium = &args->world->medium;
    GLOBAL const int32_t *tile = wk_tile_at(medium->grid, medium->bricks[brick].slot)->at;
    for (; rank < end; rank++) {
        const uint32_t seed = particle_seed((uint32_t)rank, ~args->key);
        const real3 place = make3((float)(tile[0] * WK_SIDE + at[0]) + random_unit(seed, 0),
                                  (float)(tile[1] * WK_SIDE + at[1]) + random_unit(seed, 1),
                                  (float)(tile[2] * WK_SIDE + at[2]) + random_unit(seed, 2));
        const real3 origin = along3(splat3(medium->offset), place, medium->voxel_size);
        emit(args, rank, origin, times3(light, 1 / sum3(light) / probability), WK_BORN_IN_GAS)->weight =
            1 / probability;
    }
}

/* In one order on both machines, so that they give each photon to the same voxel. */
WK_INLINE float sum_powers(workspace *work)
{
    group_barrier();
    EACH_STRIDED (plane, 0, WK_SIDE) {
        float sum = 0;
        for (int voxel = wk_voxel(0, 0, plane); voxel < wk_voxel(0, 0, plane + 1); voxel++) {
            sum += work->first[voxel];
        }
        work->second[plane] = sum;
    }
    group_barrier();
    float sum = 0;
    for (int plane = 0; plane < WK_SIDE; plane++) {
        sum += work->second[plane];
    }
    return sum;
}

/* Returns the brick's power. */
WK_INLINE float visit_voxels(const wk_emit_photons_args *args, int item, wk_work_group *work_group, workspace *work)
{
    const wk_medium *medium = &args->world->medium;
    const float area = 4 * WK_PI_F * medium->voxel_size * medium->voxel_size;
    const ptrdiff_t first = (ptrdiff_t)(item + 1) * WK_BRICK_PITCH;
    const wk_brick *brick = &medium->bricks[item + 1];
    smooth_nodes(medium->channels[WK_KELVIN] + first, work, WK_KELVIN);
    smooth_nodes(medium->channels[WK_EXTINCTION] + first, work, WK_EXTINCTION);
    find_depths(args, item + 1, &work->escape);
    /* Diffusion's rate, or with the paper's gather none, since that shows the photons themselves. */
    const float diffusion = args->world->cylinder ? 0 : square_root(1 - largest3(splat3(medium->albedo)));
    int64_t total = args->stride > 0 ? args->cdf[item].quanta : 0;
    EACH_IN_LOCKSTEP (voxel, 0, WK_VOXELS) {
        const int at[3] = {wk_coordinate(voxel, 0), wk_coordinate(voxel, 1), wk_coordinate(voxel, 2)};
        const int node = wk_brick_node(at[0] + 1, at[1] + 1, at[2] + 1);
        const float tinted = !brick->tinted ? 0
                             : medium->has_sheet
                                 ? wk_channel(wk_tile_at(medium->grid, brick->slot), WK_SHEET_AREA)[voxel]
                                 : 1;
        const real3 light =
            emission_of(args, first + node, work->smooth[WK_EXTINCTION][node], work->smooth[WK_KELVIN][node], tinted);
        const float depth = sum3(light) > 1e-30f ? work->escape.depths[voxel] : 0;
        const float probability = depth > SHALLOW ? at_least(exponential(diffusion * (SHALLOW - depth)), RAREST) : 1;
        const float power = sum3(light) > 1e-30f ? area * sum3(light) * probability : 0;
        const int64_t quanta =
            args->stride > 0 && power > 0 ? wk_quanta(SURPLUS * power, args->largest, args->most_quanta) + 1 : 0;
        const int64_t before = group_scan(work_group, quanta, &total);
        if (quanta > 0) {
            const int64_t after =
                before + quanta < args->cdf[item + 1].quanta ? before + quanta : args->cdf[item + 1].quanta;
            emit_from_voxel(args, item + 1, at, light, probability, rank_at(args, before), rank_at(args, after));
        }
        work->first[voxel] = power;
    }
    return sum_powers(work);
}

/* Sums a brick's power; or, once the stride is known, emits its photons. */
WK_KERNEL_WITH(emit_from_brick, wk_emit_photons_args, args, workspace)
{
    const bool wanted =
        args->world->medium.bricks[item + 1].glows &&
        (args->stride == 0 || rank_at(args, args->cdf[item].quanta) < rank_at(args, args->cdf[item + 1].quanta));
    const float power = wanted ? visit_voxels(args, item, work_group, work) : 0;
    if (args->stride == 0 && IS_FIRST_IN_GROUP) {
        args->cdf[item].weight = power;
    }
}

static real3 color_of(const wick_particle *particle)
{
    return make3(at_least(particle->color[0], 0), at_least(particle->color[1], 0), at_least(particle->color[2], 0));
}

WK_KERNEL(find_particle_power, wk_emit_photons_args, args)
{
    EACH_OF_BATCH (index, args->particle_count) {
        const wick_particle *particle = &args->particles[index];
        const float power = args->strength * particle->size * particle->size * sum3(color_of(particle)) *
                            particle->brightness * clamped(particle->color[3], 0, 1);
        args->cdf[index].weight = power < 1e30f && length3(splat3(particle->position)) < 1e9f ? power : 0;
    }
}

/* An item is a batch of photons, each of which finds its particle. */
WK_KERNEL(emit_from_particles, wk_emit_photons_args, args)
{
    EACH_OF_BATCH (offset, args->end - args->first) {
        const int rank = args->first + offset;
        int low = 0;
        for (int high = args->particle_count; high - low > 1;) {
            const int middle = low + (high - low) / 2;
            *(args->cdf[middle].quanta + args->offset < (offset + 1) * args->stride ? &low : &high) = middle;
        }
        const wick_particle *particle = &args->particles[low];
        const real3 within = in_unit_ball(particle_seed((uint32_t)rank, ~args->key), 0);
        emit(args, rank, along3(splat3(particle->position), within, particle->size / 2),
             times3(color_of(particle), 1 / at_least(sum3(color_of(particle)), 1e-37f)), WK_BORN_ON_PARTICLE);
    }
}

/* A sun's photons go in turn through the box of the smoke, and through a wide disc about everything that they can
 * light. They thin out toward that disc's rim. These two give where a photon passes, and the area that it stands for if
 * all its lamp's were like it. */
static float sample_smoke_box(const wk_emit_photons_args *args, real3 direction, real3 lattice, real3 *point)
{
    const real3 sides = minus3(splat3(args->high), splat3(args->low));
    const real3 faces = make3(fabsf(direction.x) * sides.y * sides.z, fabsf(direction.y) * sides.z * sides.x,
                              fabsf(direction.z) * sides.x * sides.y);
    const float pick = lattice.x * sum3(faces);
    real3 share =
        make3((pick - faces.x - faces.y) / at_least(faces.z, 1e-30f), lattice.y, direction.z > 0 ? 0.0f : 1.0f);
    if (pick < faces.x) {
        share = make3(direction.x > 0 ? 0.0f : 1.0f, pick / faces.x, lattice.y);
    } else if (pick < faces.x + faces.y) {
        share = make3(lattice.y, direction.y > 0 ? 0.0f : 1.0f, (pick - faces.x) / faces.y);
    }
    *point = plus3(splat3(args->low), product3(sides, share));
    return sum3(faces);
}

static float sample_disc(const wk_emit_photons_args *args, real3 direction, real3 lattice, real3 *point)
{
    const float near = logarithm(1 + WK_SUN_REACH * WK_SUN_REACH);
    const float beyond = lattice.x - (1 - DISTANT_SHARE);
    const float rate =
        beyond > 0 ? (logarithm(DISTANT_REACH * DISTANT_REACH) - near) / DISTANT_SHARE : near / (1 - DISTANT_SHARE);
    const float square = exponential(near + rate * beyond) - 1;
    const rotation2 about = turning_of(lattice.y);
    const real3 aside = square_to3(direction);
    const real3 out = along3(times3(aside, about.cosine), cross3(direction, aside), about.sine);
    *point = along3(splat3(args->centre), out, args->radius * square_root(at_least(square, 0)));
    const bounds smoke = {splat3(args->low), splat3(args->high)};
    const bool in_smoke =
        args->world->medium.brick_count > 0 && crosses_bounds(smoke, *point, inverse3(direction), -1e30f, 1e30f) != 0;
    return in_smoke ? 0 : WK_PI_F * args->radius * args->radius * rate * (1 + square);
}

/* Clear of the solids and above the ground, but no farther back: the error of a hit grows with the ray's length. */
static real3 start_before(const wk_emit_photons_args *args, real3 point, real3 direction)
{
    const wk_world *world = args->world;
    float back = 2 * args->radius + args->beyond;
    for (traversal walk = {0}; next_near_point(world, &walk, point, 1e-9f);) {
        const wk_shape *shape = &world->surfaces[walk.solid].shape;
        const float slope = -dot3(splat3(shape->axes[2]), direction);
        if (shape->type == WK_PLANE && slope > 1e-3f) {
            back = fmaxf(back, 1.01f * dot3(minus3(splat3(shape->centre), point), splat3(shape->axes[2])) / slope);
        }
    }
    return along3(point, direction, -back - 0.1f * args->radius);
}

static void emit_from_sun(const wk_emit_photons_args *args, const wk_lamp *lamp, int rank, real3 power)
{
    const real3 direction = times3(splat3(lamp->place), -1);
    const real3 lattice = lattice_point(args, rank);
    const float share = args->world->medium.brick_count > 0 ? 0.6f : 0;
    const bool at_smoke = ((float)(rank - lamp->first_photon) + lattice.z) * fminf(lamp->photon_share, 1) < share;
    real3 point;
    const float area = at_smoke ? sample_smoke_box(args, direction, lattice, &point) / share
                                : sample_disc(args, direction, lattice, &point) / (1 - share);
    wk_photon *photon = emit(args, rank, start_before(args, point, direction), times3(power, area),
                             area > 0 ? WK_BORN_AT_LAMP : WK_ENDED);
    get_lane(photon->direction, direction, 0);
    photon->bounces = !at_smoke && lattice.x > 1 - DISTANT_SHARE ? WK_DISTANT : 0;
}

/* Where smoke may hide a part of a lamp's ball, photons start all through it, but never across a solid. */
static real3 origin_in_lamp(const wk_emit_photons_args *args, const wk_lamp *lamp, int rank)
{
    if (lamp->map == 0) {
        return splat3(lamp->place);
    }
    const real3 within = times3(in_unit_ball(particle_seed((uint32_t)rank, ~args->key), 0), lamp->radius);
    const ray outward = {splat3(lamp->place), unit3(within)};
    const ray_hit hit = nearest_solid(args->world, &outward, length3(within), EVERY_LANE, -1, false);
    return hit.solid < 0 ? plus3(outward.origin, within) : outward.origin;
}

/* Evenly within a spot's cone, or by Lambert's law. */
static void emit_in_beam(const wk_emit_photons_args *args, const wk_lamp *lamp, int rank, real3 power)
{
    const real3 lattice = lattice_point(args, rank);
    const bool spot = lamp->beam == WK_SPOT_CONE;
    const real3 local = on_sphere(spot ? blend(lamp->rim, 1, lattice.x) : square_root(lattice.x), lattice.y);
    const real3 axis = splat3(lamp->axis);
    const real3 aside = square_to3(axis);
    const float solid_angle = WK_PI_F * (spot ? 2 * (1 - lamp->rim) * spot_falloff(lamp, local.z) : 1);
    wk_photon *photon = emit(args, rank, origin_in_lamp(args, lamp, rank), times3(power, solid_angle), WK_BORN_AT_LAMP);
    get_lane(photon->direction, combination3(aside, cross3(axis, aside), axis, local), 0);
}

static const wk_lamp *lamp_of_photon(const wk_world *world, int rank)
{
    int low = 0;
    for (int high = world->lamp_count; high - low > 1;) {
        const int middle = low + (high - low) / 2;
        *(world->lamps[middle].first_photon <= rank ? &low : &high) = middle;
    }
    return &world->lamps[low];
}

WK_KERNEL(emit_from_lamps, wk_emit_photons_args, args)
{
    EACH_OF_BATCH (rank, args->count) {
        const wk_lamp *lamp = lamp_of_photon(args->world, rank);
        const real3 power =
            times3(splat3(lamp->intensity), (float)((wk_wide)lamp->photon_share / wk_narrow(args->unit)));
        if (lamp->is_sun) {
            emit_from_sun(args, lamp, rank, power);
        } else if (lamp->beam != WK_ISOTROPIC) {
            emit_in_beam(args, lamp, rank, power);
        } else {
            emit(args, rank, origin_in_lamp(args, lamp, rank), times3(power, 4 * WK_PI_F), WK_BORN_AT_LAMP);
        }
    }
}
