/* Fills the G-buffer: all that a picture needs of the solids, and that the fire does not change. */
#include "light/solids/rays.h"
#include "render/packets.h"

#define MOTTLE_OCTAVES 4

/* Features fade out as they shrink to the `footprint` of a pixel, in metres, where they would glitter. */
static real3 mottle_at(const wk_surface *surface, real3 local, real footprint)
{
    real3 point = unstretched(&surface->shape, plus3(local, splat3(surface->slide)));
    real blur = footprint * length3(splat3(surface->noise.layers[0].to_lattice[0]));
    real3 sum = zero3();
    float weight = 0.7f * surface->mottle;
    for (int octave = 0; octave < MOTTLE_OCTAVES; octave++) {
        real3 noise = layer_noise(&surface->noise.layers[octave % WK_NOISE_LAYERS], point);
        sum = along3(sum, noise, weight / (1.0f + 4.0f * blur * blur));
        point = times3(point, splat(2.3f));
        blur *= 2.3f;
        weight *= 0.8f;
    }
    return sum;
}

/* A mesh may hide itself, so its sides go by their distance too. */
WK_INLINE integer side_of(const wk_shape *shape, real3 normal, real distance)
{
    if (shape->type != WK_MESH) {
        return choose_integer(absolute(normal.z) > 0.7f, splat_integer(2), (absolute(normal.y) > 0.999f) & 1);
    }
    const integer facing =
        choose_integer(absolute(normal.z) > 0.65f, splat_integer(2), (absolute(normal.y) > absolute(normal.x)) & 1);
    return facing + 4 * (bits_of(distance) >> 20 & 31);
}

/* In the world. */
typedef struct surface_interaction {
    real3 point, normal, bump;
    real tone;
    integer side;
} surface_interaction;

WK_INLINE surface_interaction interaction_of(const wk_film *film, const wk_surface *surface, const ray *eye,
                                             const ray_hit *hit, integer active)
{
    const wk_shape *shape = &surface->shape;
    const real distance = only_if(active, hit->distance);
    const ray local_eye = into_shape(shape, eye);
    const local_hit on = local_hit_on(surface, &local_eye, hit, active);
    real3 normal = surface->displacement > 0 ? normal_at(surface, on.local, 0.25f * on.lift, true) : on.normal;
    real tone = splat(1.0f);
    if (surface->mottle > 0) {
        const real pixel = film->world.camera.pixel * (film->world.camera.orthographic ? splat(1.0f) : distance);
        const real3 mottle =
            mottle_at(surface, on.local, pixel / square_root(at_least(-dot3(normal, local_eye.direction), 1e-4f)));
        tone = clamped(1.0f + mottle.x, 0.05f, 2.0f);
        normal = unit3(along3(normal, make3(mottle.y, mottle.z, mottle.x), splat(0.6f)));
    }
    const bool has_sides = surface->displacement == 0 && shape->type != WK_PLANE;
    return (surface_interaction){out_of_shape(shape, on.point), combined3(shape->axes, on.normal),
                                 combined3(shape->axes, minus3(normal, on.normal)), tone,
                                 has_sides ? side_of(shape, on.normal, distance) : splat_integer(0)};
}

/* Displacement lays bare some of what lies within a solid's whole shape, and so in its shadow. That is lit as the
 * nearest point outside is. */
static real3 outside_displaced(const wk_world *world, int own, real3 point, real3 normal, integer active)
{
    const ray probe = {point, normal};
    const real3 inverse = inverse_for_bvh(world, normal);
    for (traversal walk = {0}; next_on_ray(world, &walk, &probe, inverse, splat(1e-6f), active);) {
        const wk_surface *surface = &world->surfaces[walk.solid];
        if (walk.solid == own || surface->displacement == 0 ||
            !any_lane(walk.lanes & may_meet(surface, &probe, splat(0.0f), splat(0.0f)))) {
            continue;
        }
        const real3 local = shape_space(&surface->shape, point);
        const real gap = bare_distance(&surface->shape, local);
        const real margin = splat(0.1f * surface->displacement);
        const real3 outward = combined3(surface->shape.axes, normal_at(surface, local, margin, false));
        point = choose3(walk.lanes & (gap < margin), along3(point, outward, margin - gap), point);
    }
    return point;
}

static __attribute__((noinline)) void record_hits(const wk_film *film, int set, const ray *eye, integer entries,
                                                  integer active)
{
    const wk_world *world = &film->world;
    const ray_hit hit = nearest_solid(world, eye, splat(NO_HIT), active, splat_integer(-1), true);
    for (unsigned left = lane_bits(active & (hit.solid < 0)); left != 0; left &= left - 1) {
        film->hits[set][LANE(entries, first_lane(left))] = (struct wk_hit){.distance = NO_HIT};
        film->surface_ids[set][LANE(entries, first_lane(left))] = 0;
    }
    EACH_DISTINCT (index, hit.solid) {
        const integer on_it = hit.solid == index;
        surface_interaction at = interaction_of(film, &world->surfaces[index], eye, &hit, on_it);
        at.point = outside_displaced(world, index, at.point, at.normal, on_it);
        real lamps[WK_KEPT_LAMPS] = {0};
        for (int lamp = 0; lamp < wk_min(world->sharp_count, WK_KEPT_LAMPS); lamp++) {
            lamps[lamp] = lamp_on_solid(world, &world->lamps[lamp], index, at.point, plus3(at.normal, at.bump), on_it);
        }
        for (unsigned left = lane_bits(on_it); left != 0; left &= left - 1) {
            __attribute__((unused)) const int lane = first_lane(left);
            wk_hit *entry = &film->hits[set][LANE(entries, lane)];
            entry->distance = LANE(hit.distance, lane);
            get_lane(entry->point, at.point, lane);
            get_lane(entry->normal, at.normal, lane);
            get_lane(entry->bump, at.bump, lane);
            entry->tone = LANE(at.tone, lane);
            for (int lamp = 0; lamp < WK_KEPT_LAMPS; lamp++) {
                entry->lamps[lamp] = LANE(lamps[lamp], lane);
            }
            film->surface_ids[set][LANE(entries, lane)] = 1 + index + (LANE(at.side, lane) << WK_SOLID_BITS);
        }
    }
}

WK_KERNEL(find_hits, wk_film, film)
{
    const bucket area = bucket_of(film, item);
    EACH_PACKET (column, row, area.left, area.top, area.right, area.bottom) {
        const integer x = column + lane_numbers() % PACKET_WIDTH;
        const integer y = row + lane_numbers() / PACKET_WIDTH;
        const ray eye = camera_ray(film, to_real(x) + 0.5f, to_real(y) + 0.5f);
        record_hits(film, 0, &eye, x + film->width * y, (x < film->width) & (y < film->height));
    }
}

/* An item is a batch of the rays. */
WK_KERNEL(find_edge_hits, wk_film, film)
{
    EACH_VECTOR_IN (first, item * WK_BATCH, BATCH_END(film->edge_count * WK_EDGE_RAYS)) {
        const ray eye = edge_ray(film, film->edge_pixels[first / WK_EDGE_RAYS], lane_numbers() + first % WK_EDGE_RAYS);
        record_hits(film, 1, &eye, lane_numbers() + first, EVERY_LANE);
    }
}
