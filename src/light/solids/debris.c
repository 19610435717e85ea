/* Particles of `draw.style: mesh` are solids to the light, and so take and cast shadows and firelight as any other. */
#include "base/random.h"
#include "compute/doubles.h"
#include "compute/random.h"
#include "geometry/noise_drift.h"
#include "light/transport.h"

#define THINNEST_SHARD 0.45 /* of its length */
#define MOTTLE_SIZE 0.4     /* of the shape's */

enum { FOR_TILT = 0, FOR_AXIS = 4, FOR_PROPORTIONS = 8 };

bool wk_gather_debris(wk_transport *light, const wk_particles *particles)
{
    wk_draw_list *list = &light->draw_list;
    light->debris_count = 0;
    for (int index = 0; index < light->scene->particles.count; index++) {
        if (wk_system_at(light->scene, index)->draw.style != WK_MESH_STYLE) {
            continue;
        }
        if (!wk_fill_draw_list(list, particles, index, light->origin) ||
            !wk_grow(&light->machine->budget, &light->debris,
                     (size_t)(light->debris_count + list->count) * sizeof(wk_piece))) {
            return false;
        }
        wk_note_host_work(light->machine, WICK_PLACING_DEBRIS);
        wk_fetch_draw_list(list, light->machine);
        for (const wick_particle *own = list->particles; own < list->particles + list->count; own++) {
            if (own->size > 0 && own->color[3] > 0 && light->debris_count < WK_MOST_DEBRIS) {
                ((wk_piece *)light->debris.data)[light->debris_count++] = (wk_piece){
                    list->system, *own, wk_hash(particles->system_states[index].storage.key, (uint32_t)own->id)};
            }
        }
    }
    return true;
}

static wk_vector turned(wk_vector way, wk_vector axis, double degrees)
{
    const wk_vector along = wk_times(axis, wk_dot(axis, way));
    return wk_along(wk_along(along, wk_minus(way, along), wk_cosine(degrees)), wk_cross(axis, way), wk_sine(degrees));
}

/* It starts at a tilt of its own, and turns by its angle about an axis of its own. */
static wk_frame frame_of(const wk_piece *piece, double seconds)
{
    const wick_particle *own = &piece->particle;
    const wk_vector axis = wk_unit(vector_of(any_direction(piece->seed, FOR_AXIS)), (wk_vector){{0, 0, 1}});
    const wk_vector tilt = wk_unit(vector_of(any_direction(piece->seed, FOR_TILT)), axis);
    wk_frame place = wk_world_frame();
    place.origin = wk_along(wk_from_floats(own->position), wk_from_floats(own->velocity), seconds);
    for (int index = 0; index < 3; index++) {
        place.axes[index] =
            turned(turned(place.axes[index], tilt, 360 * (double)random_unit(piece->seed, FOR_TILT + 2)), axis,
                   (double)own->angle);
    }
    return place;
}

wk_surface wk_surface_of_piece(const wk_piece *piece, double time, double seconds)
{
    const wk_draw_settings *draw = &piece->system->draw;
    const wk_moment moment = {time, time - (double)piece->particle.age,
                              time + (double)(piece->particle.life - piece->particle.age), piece->seed};
    wk_body body = {.shape = draw->shape, .scale.high = HUGE_VAL};
    const double side = fmax(2 * wk_largest(wk_half_span(&body.shape, &moment)), 1e-9);
    wk_frame place = frame_of(piece, seconds);
    for (int axis = 0; axis < 3; axis++) {
        const bool varied = draw->shape.item.node == NULL && axis > 0;
        const double drawn = varied ? (double)random_unit(piece->seed, FOR_PROPORTIONS + (unsigned)axis) : 0;
        body.scale.mean[axis] = (double)piece->particle.size / side * (1 - (1 - THINNEST_SHARD) * drawn);
        if (body.shape.type == WK_MESH) {
            place.origin = wk_along(place.origin, place.axes[axis],
                                    -wk_middle(&body.shape.mesh->box).v[axis] * body.scale.mean[axis]);
        }
    }
    wk_surface surface = {.shape = wk_shape_in(&place, &body, &moment),
                          .role = WK_MATTE,
                          .mottle = (float)draw->mottle,
                          .noise = wk_drifting_noise(piece->seed, MOTTLE_SIZE * side, 0)};
    surface.reach = (float)wk_reach(&surface.shape);
    for (int axis = 0; axis < 3; axis++) {
        surface.color[axis] = fminf(piece->particle.color[axis], 1);
        surface.motion.centre[axis] = piece->particle.velocity[axis];
    }
    return surface;
}

void wk_pose_debris(const wk_transport *light, double time, wk_surface *surfaces)
{
    for (int index = 0; index < light->debris_count; index++) {
        surfaces[light->scene->solids.count + index] =
            wk_surface_of_piece((const wk_piece *)light->debris.data + index, light->time, time - light->time);
    }
}
