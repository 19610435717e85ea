/* New photons. Voxels and glowing particles are laid end to end by their power, and photons are taken at even steps
 * along that line, with directions from a lattice, so that any part of the fire sends a fair share in every way.
 * Only a voxel that is buried deep in the smoke sends fewer photons than its share, and stronger ones. */
#define WK_ONE_LANE

#include "kernels/light.h"
#include "kernels/mesh.h"
#include "kernels/photons.h"
#include "passes/burial.h"
#include "passes/solid_rays.h"

#define SHALLOW 1.5f /* an optical depth */
#define RAREST 1e-5f

/* The ground beyond WK_SUN_REACH gives a wall some per cent of its bounced light. It gets this share of the photons. */
#define DISTANT_SHARE 0.15f
#define DISTANT_REACH 200.0f

static real3 lattice_point(const wk_sending *job, int rank)
{
    TABLE uint32_t steps[3] = {0xc13fa9a9U, 0x91e10da5U, 0x9e3779b9U};
    float point[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        point[axis] = ((float)(((uint32_t)rank * steps[axis] + redrawn(job->key, axis)) >> 9) + 0.5f) / 8388608.0f;
    }
    return splat3(point);
}

static wk_photon *bear(const wk_sending *job, int rank, real3 origin, real3 power, int start)
{
    const real3 point = lattice_point(job, rank);
    wk_photon *photon = &job->photons[rank];
    *photon = (struct wk_photon){
        .weight = 1, .draw = particle_draw((uint32_t)rank, job->key), .convex = -1, .start = (uint8_t)start};
    get_lane(photon->origin, origin, 0);
    get_lane(photon->direction, on_sphere(2 * point.x - 1, point.y), 0);
    get_lane(photon->power, power, 0);
    return photon;
}

static int rank_at(const wk_sending *job, double power)
{
    return wk_rank_at(job, power, chance(job->key, WK_FOR_RANKS));
}

/* What the camera's spline takes from each neighbour at a node. The raw values are sharper, and since glow is steep in
 * them, they would cast more light than the fire shows. */
#define TAKEN 0.125f

typedef SHARED struct workspace {
    float first[WK_BRICK_PITCH], second[WK_BRICK_PITCH];
    float smooth[2][WK_BRICK_PITCH];
    struct burial under;
} workspace;

WK_INLINE void smooth_nodes(GLOBAL const float *restrict nodes, workspace *work, int channel)
{
    const int plane = WK_BRICK_SIDE * WK_BRICK_SIDE;
    EACH_SHARE (node, plane, WK_BRICK_NODES - plane) {
        work->first[node] = (1 - 2 * TAKEN) * nodes[node] + TAKEN * (nodes[node - plane] + nodes[node + plane]);
    }
    together();
    EACH_SHARE (node, plane + WK_BRICK_SIDE, WK_BRICK_NODES - plane - WK_BRICK_SIDE) {
        work->second[node] = (1 - 2 * TAKEN) * work->first[node] +
                             TAKEN * (work->first[node - WK_BRICK_SIDE] + work->first[node + WK_BRICK_SIDE]);
    }
    together();
    EACH_SHARE (node, wk_brick_node(1, 1, 1), wk_brick_node(WK_SIDE, WK_SIDE, WK_SIDE) + 1) {
        work->smooth[channel][node] =
            (1 - 2 * TAKEN) * work->second[node] + TAKEN * (work->second[node - 1] + work->second[node + 1]);
    }
    together();
}

/* Per voxel's length. */
static real3 emission_of(const wk_sending *job, ptrdiff_t node, float extinction, float weighted_kelvin)
{
    const wk_medium *medium = &job->shot->medium;
    GLOBAL const float *soot = medium->channels[WK_EXTINCTION] + node;
    const float kelvin = weighted_kelvin / (extinction + (medium->gas_glow + 1e-12f));
    float light[3] = {0};
    for (int channel = 0; channel < 3 && medium->tint != 0; channel++) {
        light[channel] = at_least(medium->channels[WK_TINT + channel][node], 0);
    }
    if (kelvin <= medium->glow_from_k || (double)kelvin <= job->min_temperature) {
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
        light[channel] += at_least((1 - medium->albedo[channel]) * sooty + medium->gas_glow, 0) *
                          blend(glow[0], glow[1], position - (float)(int)position);
    }
    return splat3(light);
}

/* An item is a brick, from brick 0 on. Its share says whether its smoke is thick. */
WK_PASS_WITH(survey_brick, wk_sending, job, burial)
{
    const bool thick = crew_any(crew, sum_columns(job, item, work) > WK_THICK_DEPTH / 4);
    if (LEADS) {
        job->shares[item] = thick ? 1 : 0;
    }
}

static void send_from_voxel(const wk_sending *job, int brick, const int at[3], real3 light, float odds, int rank,
                            int end)
{
    const wk_medium *medium = &job->shot->medium;
    GLOBAL const int32_t *tile = medium->grid->tiles[medium->bricks[brick].slot].at;
    for (; rank < end; rank++) {
        const uint32_t draw = particle_draw((uint32_t)rank, ~job->key);
        const real3 place = make3((float)(tile[0] * WK_SIDE + at[0]) + chance(draw, 0),
                                  (float)(tile[1] * WK_SIDE + at[1]) + chance(draw, 1),
                                  (float)(tile[2] * WK_SIDE + at[2]) + chance(draw, 2));
        const real3 origin = along3(splat3(medium->offset), place, medium->voxel_size);
        bear(job, rank, origin, times3(light, 1 / sum3(light) / odds), WK_BORN_IN_GAS)->weight = 1 / odds;
    }
}

/* Returns the brick's power. */
WK_INLINE double visit_voxels(const wk_sending *job, int item, wk_crew *crew, workspace *work)
{
    const wk_medium *medium = &job->shot->medium;
    const double area = 4 * WK_PI * (double)medium->voxel_size * (double)medium->voxel_size;
    const ptrdiff_t first = (ptrdiff_t)(item + 1) * WK_BRICK_PITCH;
    smooth_nodes(medium->channels[WK_KELVIN] + first, work, WK_KELVIN);
    smooth_nodes(medium->channels[WK_EXTINCTION] + first, work, WK_EXTINCTION);
    find_depths(job, item + 1, &work->under);
    /* Diffusion's rate, or with the paper's gather none, since that shows the photons themselves. */
    const float fading = job->shot->cylinder ? 0 : square_root(1 - largest3(splat3(medium->albedo)));
    double sum = 0;
    EACH_TURN (voxel, 0, WK_VOXELS) {
        const int at[3] = {wk_coordinate(voxel, 0), wk_coordinate(voxel, 1), wk_coordinate(voxel, 2)};
        const int node = wk_brick_node(at[0] + 1, at[1] + 1, at[2] + 1);
        const real3 light =
            emission_of(job, first + node, work->smooth[WK_EXTINCTION][node], work->smooth[WK_KELVIN][node]);
        const float depth = sum3(light) > 1e-30f ? work->under.depths[voxel] : 0;
        const float odds = depth > SHALLOW ? at_least(exponential(fading * (SHALLOW - depth)), RAREST) : 1;
        const double power = sum3(light) > 1e-30f ? area * (double)sum3(light) * (double)odds : 0;
        const double before = crew_before(crew, power, &sum);
        if (job->unit > 0 && power > 0) {
            send_from_voxel(
                job, item + 1, at, light, odds, rank_at(job, job->shares[item] + before),
                wk_min(rank_at(job, job->shares[item] + (before + power)), rank_at(job, job->shares[item + 1])));
        }
    }
    return sum;
}

/* Sums a brick's power; or, once the unit is known, sends its photons. */
WK_PASS_WITH(send_from_brick, wk_sending, job, workspace)
{
    const bool wanted = job->shot->medium.bricks[item + 1].glows &&
                        (job->unit == 0 || rank_at(job, job->shares[item]) < rank_at(job, job->shares[item + 1]));
    const double power = wanted ? visit_voxels(job, item, crew, work) : 0;
    if (job->unit == 0 && LEADS) {
        job->shares[item] = power;
    }
}

static real3 color_of(const wick_particle *particle)
{
    return make3(at_least(particle->color[0], 0), at_least(particle->color[1], 0), at_least(particle->color[2], 0));
}

WK_PASS(weigh_glow, wk_sending, job)
{
    EACH_OF_BATCH (index, job->particle_count) {
        const wick_particle *particle = &job->particles[index];
        const double power = job->strength * (double)particle->size * (double)particle->size *
                             (double)sum3(color_of(particle)) * (double)particle->brightness *
                             wk_clamp((double)particle->color[3], 0, 1);
        job->shares[index] = power > 0 && power < 1e30 && length3(splat3(particle->position)) < 1e9f ? power : 0;
    }
}

/* An item is a batch of photons, each of which finds its particle. */
WK_PASS(send_glow, wk_sending, job)
{
    EACH_OF_BATCH (offset, job->end - job->first) {
        const int rank = job->first + offset;
        int low = 0;
        for (int high = job->particle_count; high - low > 1;) {
            const int middle = low + (high - low) / 2;
            *(rank_at(job, job->before + job->shares[middle]) <= rank ? &low : &high) = middle;
        }
        const wick_particle *particle = &job->particles[low];
        const real3 within = in_unit_ball(particle_draw((uint32_t)rank, ~job->key), 0);
        bear(job, rank, along3(splat3(particle->position), within, particle->size / 2),
             times3(color_of(particle), 1 / at_least(sum3(color_of(particle)), 1e-37f)), WK_BORN_ON_PARTICLE);
    }
}

/* A sun's photons go in turn through the box of the smoke, and through a wide disc about everything that they can
 * light. They thin out toward that disc's rim. */
typedef struct target {
    real3 centre, low, high;
    float radius;
    bool has_smoke;
} target;

static bool crosses_smoke(const target *aim, real3 point, real3 way)
{
    return aim->has_smoke && crosses_bounds((bounds){aim->low, aim->high}, point, inverse3(way), -1e30f, 1e30f) != 0;
}

/* Where a photon passes, and the area that it stands for if all its lamp's were like it. */
static float aim_at_smoke(const target *aim, real3 way, real3 lattice, real3 *point)
{
    const real3 sides = minus3(aim->high, aim->low);
    const real3 faces =
        make3(fabsf(way.x) * sides.y * sides.z, fabsf(way.y) * sides.z * sides.x, fabsf(way.z) * sides.x * sides.y);
    const float pick = lattice.x * sum3(faces);
    real3 share = make3((pick - faces.x - faces.y) / at_least(faces.z, 1e-30f), lattice.y, way.z > 0 ? 0.0f : 1.0f);
    if (pick < faces.x) {
        share = make3(way.x > 0 ? 0.0f : 1.0f, pick / faces.x, lattice.y);
    } else if (pick < faces.x + faces.y) {
        share = make3(lattice.y, way.y > 0 ? 0.0f : 1.0f, (pick - faces.x) / faces.y);
    }
    *point = plus3(aim->low, product3(sides, share));
    return sum3(faces);
}

static float aim_around(const target *aim, real3 way, real3 lattice, real3 *point)
{
    const float near = logarithm(1 + WK_SUN_REACH * WK_SUN_REACH);
    const float beyond = lattice.x - (1 - DISTANT_SHARE);
    const float rate =
        beyond > 0 ? (logarithm(DISTANT_REACH * DISTANT_REACH) - near) / DISTANT_SHARE : near / (1 - DISTANT_SHARE);
    const float square = exponential(near + rate * beyond) - 1;
    const turning about = turning_of(lattice.y);
    const real3 aside = square_to3(way);
    const real3 out = along3(times3(aside, about.cosine), cross3(way, aside), about.sine);
    *point = along3(aim->centre, out, aim->radius * square_root(at_least(square, 0)));
    return crosses_smoke(aim, *point, way) ? 0 : KERNEL_PI * aim->radius * aim->radius * rate * (1 + square);
}

/* Clear of the solids and above the ground, but no farther back: the error of a hit grows with the ray's length. */
static real3 start_before(const wk_sending *job, real3 point, real3 way)
{
    const wk_shot *shot = job->shot;
    float back = 2 * job->radius + job->beyond;
    for (traversal walk = {0}; next_near_point(shot, &walk, point, 1e-9f);) {
        const wk_shape *shape = &shot->surfaces[walk.solid].shape;
        const float slope = -dot3(splat3(shape->axes[2]), way);
        if (shape->type == WK_PLANE && slope > 1e-3f) {
            back = fmaxf(back, 1.01f * dot3(minus3(splat3(shape->centre), point), splat3(shape->axes[2])) / slope);
        }
    }
    return along3(point, way, -back - 0.1f * job->radius);
}

static void send_from_sun(const wk_sending *job, const wk_lamp *lamp, int rank, real3 power)
{
    const target aim = {splat3(job->centre), splat3(job->low), splat3(job->high), job->radius,
                        job->shot->medium.brick_count > 0};
    const real3 way = times3(splat3(lamp->place), -1);
    const real3 lattice = lattice_point(job, rank);
    const float share = aim.has_smoke ? 0.6f : 0;
    const bool at_smoke = ((float)(rank - lamp->first_photon) + lattice.z) * fminf(lamp->photon_share, 1) < share;
    real3 point;
    const float area = at_smoke ? aim_at_smoke(&aim, way, lattice, &point) / share
                                : aim_around(&aim, way, lattice, &point) / (1 - share);
    wk_photon *photon =
        bear(job, rank, start_before(job, point, way), times3(power, area), area > 0 ? WK_BORN_AT_LAMP : WK_ENDED);
    get_lane(photon->direction, way, 0);
    photon->turns = !at_smoke && lattice.x > 1 - DISTANT_SHARE ? WK_DISTANT : 0;
}

/* Where smoke may hide a part of a lamp's ball, photons start all through it, but never across a solid. */
static real3 origin_in_lamp(const wk_sending *job, const wk_lamp *lamp, int rank)
{
    if (lamp->map == 0) {
        return splat3(lamp->place);
    }
    const real3 within = times3(in_unit_ball(particle_draw((uint32_t)rank, ~job->key), 0), lamp->radius);
    const ray outward = {splat3(lamp->place), unit3(within)};
    const meeting met = nearest_solid(job->shot, &outward, length3(within), EVERY_LANE, -1, false);
    return met.solid < 0 ? plus3(outward.origin, within) : outward.origin;
}

static const wk_lamp *lamp_of_photon(const wk_shot *shot, int rank)
{
    int low = 0;
    for (int high = shot->lamp_count; high - low > 1;) {
        const int middle = low + (high - low) / 2;
        *(shot->lamps[middle].first_photon <= rank ? &low : &high) = middle;
    }
    return &shot->lamps[low];
}

WK_PASS(send_from_lamps, wk_sending, job)
{
    EACH_OF_BATCH (rank, job->count) {
        const wk_lamp *lamp = lamp_of_photon(job->shot, rank);
        const real3 power = times3(splat3(lamp->intensity), (float)((double)lamp->photon_share / job->unit));
        if (lamp->is_sun) {
            send_from_sun(job, lamp, rank, power);
        } else {
            bear(job, rank, origin_in_lamp(job, lamp, rank), times3(power, 4 * KERNEL_PI), WK_BORN_AT_LAMP);
        }
    }
}
