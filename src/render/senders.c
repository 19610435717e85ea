/* New photons. Voxels and glowing particles are laid end to end by their power, and photons are taken at even steps
 * along that line, with directions from a lattice, so that any part of the fire sends a fair share in every way.
 * Only a voxel that is buried deep in the smoke sends fewer photons than its share, and stronger ones. */
#include "base/random.h"
#include "kernels/light.h"
#include "kernels/mesh.h"
#include "kernels/photons.h"
#include "render/renderer.h"

#define LAMP_PHOTONS_AT_ONCE 4096
#define SHALLOW 1.5f /* an optical depth */
#define RAREST 1e-5f
#define SUN_REACH 10.0f /* times the radius of what there is to light: bounced light from farther off is left out */

typedef struct sending {
    const wk_renderer *renderer;
    wk_photon *photons;
    double *shares; /* the power before each brick's, and after the last */
    double unit;
    uint32_t key;
    int count;
} sending;

static real3 lattice_point(const sending *job, int rank)
{
    static const uint32_t steps[3] = {0xc13fa9a9U, 0x91e10da5U, 0x9e3779b9U};
    float point[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        point[axis] = ((float)(((uint32_t)rank * steps[axis] + redrawn(job->key, axis)) >> 9) + 0.5f) / 8388608.0f;
    }
    return splat3(point);
}

static void put3(float to[3], real3 from)
{
    to[0] = from.x;
    to[1] = from.y;
    to[2] = from.z;
}

static wk_photon *bear(const sending *job, int rank, real3 origin, real3 power, int start)
{
    const real3 point = lattice_point(job, rank);
    wk_photon *photon = &job->photons[rank];
    *photon = (wk_photon){
        .weight = 1, .draw = particle_draw((uint32_t)rank, job->key), .convex = -1, .start = (uint8_t)start};
    put3(photon->origin, origin);
    put3(photon->direction, on_sphere(2 * point.x - 1, point.y));
    put3(photon->power, power);
    return photon;
}

/* How many photons come before so much power. */
static int rank_at(const sending *job, double power)
{
    return (int)wk_clamp(power / job->unit + (double)chance(job->key, 3), 0, job->count);
}

/* What the camera's spline takes from each neighbour at a node. The raw values are sharper, and since glow is steep in
 * them, they would cast more light than the fire shows. */
#define SHARED 0.125f

static void smooth_nodes(const float *nodes, float smooth[WK_BRICK_PITCH])
{
    const int plane = WK_BRICK_SIDE * WK_BRICK_SIDE;
    float first[WK_BRICK_PITCH];
    float second[WK_BRICK_PITCH];
    for (int node = plane; node < WK_BRICK_NODES - plane; node++) {
        first[node] = (1 - 2 * SHARED) * nodes[node] + SHARED * (nodes[node - plane] + nodes[node + plane]);
    }
    for (int node = plane + WK_BRICK_SIDE; node < WK_BRICK_NODES - plane - WK_BRICK_SIDE; node++) {
        second[node] =
            (1 - 2 * SHARED) * first[node] + SHARED * (first[node - WK_BRICK_SIDE] + first[node + WK_BRICK_SIDE]);
    }
    for (int node = wk_brick_node(1, 1, 1); node <= wk_brick_node(WK_SIDE, WK_SIDE, WK_SIDE); node++) {
        smooth[node] = (1 - 2 * SHARED) * second[node] + SHARED * (second[node - 1] + second[node + 1]);
    }
}

/* Per voxel's length. */
static real3 emission_of(const wk_renderer *renderer, ptrdiff_t node, float extinction, float weighted_kelvin)
{
    const wk_medium *medium = &renderer->shot.medium;
    const float *soot = medium->channels[WK_EXTINCTION] + node;
    const float kelvin = weighted_kelvin / (extinction + (medium->gas_glow + 1e-12f));
    float light[3] = {0};
    for (int channel = 0; channel < 3 && medium->tint != 0; channel++) {
        light[channel] = at_least(medium->channels[WK_TINT + channel][node], 0);
    }
    if (kelvin <= medium->glow_from_k || (double)kelvin <= renderer->scene->render.photons.min_temperature) {
        return splat3(light);
    }
    const ptrdiff_t plane = (ptrdiff_t)WK_BRICK_SIDE * WK_BRICK_SIDE;
    const float change = 0.25f * length3(make3(soot[1] - soot[-1], soot[WK_BRICK_SIDE] - soot[-WK_BRICK_SIDE],
                                               soot[plane] - soot[-plane]));
    const float aside = medium->edge > 0 ? minimum(change, extinction) : 0;
    const float sooty = glowing_soot(extinction - aside, extinction + aside, medium->edge, medium->rim);
    const float position = clamped(square_root(kelvin) * WK_GLOW_SPACING, 0, WK_GLOW_ENTRIES - 1);
    for (int channel = 0; channel < 3; channel++) {
        const float *glow = &medium->glow[channel][(int)position];
        light[channel] += at_least((1 - medium->albedo[channel]) * sooty + medium->gas_glow, 0) *
                          blend(glow[0], glow[1], position - (float)(int)position);
    }
    return splat3(light);
}

/* Sums the brick's power; or, once the unit is known, sends its photons. */
static void visit_brick(const void *argument, int item, void *scratch)
{
    (void)scratch;
    const sending *job = argument;
    const wk_medium *medium = &job->renderer->shot.medium;
    const wk_brick *brick = &medium->bricks[item + 1];
    const int32_t *tile = medium->grid->tiles[brick->slot].at;
    const double area = 4 * WK_PI * (double)medium->voxel_size * (double)medium->voxel_size;
    int rank = job->unit > 0 ? rank_at(job, job->shares[item]) : 0;
    const bool wanted = brick->glows && (job->unit == 0 || rank < rank_at(job, job->shares[item + 1]));
    const ptrdiff_t first = (ptrdiff_t)(item + 1) * WK_BRICK_PITCH;
    float smooth[2][WK_BRICK_PITCH];
    for (int channel = WK_KELVIN; channel <= WK_EXTINCTION && wanted; channel++) {
        smooth_nodes(medium->channels[channel] + first, smooth[channel]);
    }
    float depths[WK_VOXELS];
    if (wanted) {
        wk_burial_of(job->renderer, item + 1, depths);
    }
    /* Diffusion's rate, or with the paper's gather none, since that shows the photons themselves. */
    const float fading = job->renderer->shot.cylinder ? 0 : square_root(1 - largest3(splat3(medium->albedo)));
    double sum = 0;
    for (int voxel = 0; voxel < WK_VOXELS && wanted; voxel++) {
        const int at[3] = {wk_coordinate(voxel, 0), wk_coordinate(voxel, 1), wk_coordinate(voxel, 2)};
        const int node = wk_brick_node(at[0] + 1, at[1] + 1, at[2] + 1);
        const real3 light =
            emission_of(job->renderer, first + node, smooth[WK_EXTINCTION][node], smooth[WK_KELVIN][node]);
        if (!(sum3(light) > 1e-30f)) {
            continue;
        }
        const float odds =
            depths[voxel] > SHALLOW ? at_least(exponential(fading * (SHALLOW - depths[voxel])), RAREST) : 1;
        sum += area * (double)sum3(light) * (double)odds;
        for (const int end = job->unit > 0 ? rank_at(job, job->shares[item] + sum) : 0; rank < end; rank++) {
            const uint32_t draw = particle_draw((uint32_t)rank, ~job->key);
            const real3 place = make3((float)(tile[0] * WK_SIDE + at[0]) + chance(draw, 0),
                                      (float)(tile[1] * WK_SIDE + at[1]) + chance(draw, 1),
                                      (float)(tile[2] * WK_SIDE + at[2]) + chance(draw, 2));
            bear(job, rank, times3(place, medium->voxel_size), times3(light, 1 / sum3(light) / odds), WK_BORN_IN_GAS)
                ->weight = 1 / odds;
        }
    }
    if (job->unit == 0) {
        job->shares[item + 1] = sum;
    }
}

/* The same for the glowing particles, whose power it adds to `sum`. */
static bool visit_particles(wk_renderer *renderer, const wk_particles *particles, const sending *job, double *sum)
{
    const wk_cast *cast = &renderer->cast;
    for (int system = 0; system < renderer->scene->particles.count; system++) {
        const wk_draw_settings *draw = &wk_system_at(renderer->scene, system)->draw;
        if (draw->glow == 0) {
            continue;
        }
        if (!wk_cast_system(&renderer->cast, particles, system)) {
            return false;
        }
        const double strength = draw->glow * WK_PI * WK_PI * (double)wk_solidity(draw);
        for (const wick_particle *particle = cast->particles; particle < cast->particles + cast->count; particle++) {
            const real3 color = make3(at_least(particle->color[0], 0), at_least(particle->color[1], 0),
                                      at_least(particle->color[2], 0));
            const double power = strength * (double)particle->size * (double)particle->size * (double)sum3(color) *
                                 (double)particle->brightness * wk_clamp((double)particle->color[3], 0, 1);
            if (!(power > 0 && power < 1e30) || !(length3(splat3(particle->position)) < 1e9f)) {
                continue;
            }
            int rank = job->unit > 0 ? rank_at(job, *sum) : 0;
            *sum += power;
            for (const int end = job->unit > 0 ? rank_at(job, *sum) : 0; rank < end; rank++) {
                const real3 within = in_unit_ball(particle_draw((uint32_t)rank, ~job->key), 0);
                bear(job, rank, along3(splat3(particle->position), within, particle->size / 2),
                     times3(color, 1 / sum3(color)), WK_BORN_ON_PARTICLE);
            }
        }
    }
    return true;
}

static bool start_sending(wk_renderer *renderer, uint32_t kind, sending *job)
{
    const wk_photon_settings *settings = &renderer->scene->render.photons;
    wk_photon_store *store = &renderer->photons;
    *job = (sending){.renderer = renderer, .key = wk_hash((uint32_t)settings->seed, kind), .count = settings->count};
    store->flying_count = 0;
    if (!wk_reserve(&renderer->machine->budget, &store->flying, (size_t)job->count * sizeof(wk_photon))) {
        return false;
    }
    job->photons = store->flying.data;
    return true;
}

bool wk_send_from_fire(wk_renderer *renderer, const wk_particles *particles)
{
    wk_photon_store *store = &renderer->photons;
    const int bricks = renderer->shot.medium.brick_count;
    sending job;
    if (!start_sending(renderer, WK_FROM_FIRE, &job) || !wk_survey_burial(renderer) ||
        !wk_reserve(&renderer->machine->budget, &store->shares, (size_t)(bricks + 1) * sizeof(double))) {
        return false;
    }
    job.shares = store->shares.data;
    job.shares[0] = 0;
    wk_run(renderer->machine, visit_brick, &job, bricks);
    for (int brick = 0; brick < bricks; brick++) {
        job.shares[brick + 1] += job.shares[brick];
    }
    double total = job.shares[bricks];
    if (!visit_particles(renderer, particles, &job, &total)) {
        return false;
    }
    if (!(total > 1e-20)) {
        return true;
    }
    store->unit = job.unit = total / job.count;
    store->flying_count = rank_at(&job, total);
    wk_run(renderer->machine, visit_brick, &job, bricks);
    total = job.shares[bricks];
    return visit_particles(renderer, particles, &job, &total);
}

/* A sun's photons go in turn through the box of the smoke, and through a wide disc about everything that they can
 * light. They thin out toward that disc's rim. */
typedef struct target {
    sending sent;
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
    const float stretch = logarithm(1 + SUN_REACH * SUN_REACH);
    const float square = exponential(stretch * lattice.x) - 1;
    const turning about = turning_of(lattice.y);
    const real3 aside = square_to3(way);
    const real3 out = along3(times3(aside, about.cosine), cross3(way, aside), about.sine);
    *point = along3(aim->centre, out, aim->radius * square_root(at_least(square, 0)));
    return crosses_smoke(aim, *point, way) ? 0 : KERNEL_PI * aim->radius * aim->radius * stretch * (1 + square);
}

static void bear_at_lamps(const void *argument, int item, void *scratch)
{
    (void)scratch;
    const target *aim = argument;
    const sending *job = &aim->sent;
    const wk_shot *shot = &job->renderer->shot;
    const int each = job->count / shot->lamp_count;
    for (int rank = item * LAMP_PHOTONS_AT_ONCE; rank < wk_min((item + 1) * LAMP_PHOTONS_AT_ONCE, job->count); rank++) {
        const wk_lamp *lamp = &shot->lamps[rank / each];
        const real3 power = times3(splat3(lamp->intensity), (float)(1 / (each * job->unit)));
        if (!lamp->is_sun) {
            bear(job, rank, splat3(lamp->place), times3(power, 4 * KERNEL_PI), WK_BORN_AT_LAMP);
            continue;
        }
        const real3 way = times3(splat3(lamp->place), -1);
        const float share = aim->has_smoke ? 0.6f : 0;
        const bool at_smoke = (float)(rank % each) < share * (float)each;
        real3 point;
        const float area = at_smoke ? aim_at_smoke(aim, way, lattice_point(job, rank), &point) / share
                                    : aim_around(aim, way, lattice_point(job, rank), &point) / (1 - share);
        wk_photon *photon = bear(job, rank, along3(point, way, -2 * SUN_REACH * aim->radius), times3(power, area),
                                 area > 0 ? WK_BORN_AT_LAMP : WK_ENDED);
        put3(photon->direction, way);
    }
}

bool wk_send_from_lamps(wk_renderer *renderer)
{
    const wk_shot *shot = &renderer->shot;
    const wk_medium *medium = &shot->medium;
    target aim = {.has_smoke = medium->brick_count > 0};
    if (!start_sending(renderer, WK_FROM_LAMPS, &aim.sent)) {
        return false;
    }
    wk_box box = wk_empty_box();
    if (aim.has_smoke) {
        aim.low = along3(splat3(medium->origin), splat3(medium->low), medium->voxel_size);
        aim.high = along3(splat3(medium->origin), splat3(medium->high), medium->voxel_size);
        box = (wk_box){{{(double)aim.low.x, (double)aim.low.y, (double)aim.low.z}},
                       {{(double)aim.high.x, (double)aim.high.y, (double)aim.high.z}}};
    }
    for (const wk_surface *surface = shot->surfaces; surface < shot->surfaces + shot->surface_count; surface++) {
        if (surface->shape.type != WK_PLANE) {
            wk_include_box(&box, wk_box_of(&surface->shape));
        }
    }
    if (wk_is_empty(&box)) {
        wk_include_ball(&box, shot->camera.position, 10);
    }
    float centre[3];
    wk_to_floats(wk_middle(&box), centre);
    aim.centre = splat3(centre);
    aim.radius = (float)wk_length(wk_minus(box.high, box.low)) / 2;
    double total = 0;
    for (const wk_lamp *lamp = shot->lamps; lamp < shot->lamps + shot->lamp_count; lamp++) {
        const double reach = (double)(SUN_REACH * aim.radius);
        total += (double)sum3(splat3(lamp->intensity)) * WK_PI * (lamp->is_sun ? reach * reach / 25 : 4);
    }
    aim.sent.count -= aim.sent.count % shot->lamp_count;
    if (total > 1e-20 && aim.sent.count > 0) {
        renderer->photons.unit = aim.sent.unit = total / aim.sent.count;
        renderer->photons.flying_count = aim.sent.count;
        wk_run(renderer->machine, bear_at_lamps, &aim,
               (aim.sent.count + LAMP_PHOTONS_AT_ONCE - 1) / LAMP_PHOTONS_AT_ONCE);
    }
    return true;
}
