/* Solid fuel. When a source starts, each voxel of its shape gets its amount, and from then on that rides with the
 * source. What lies inside a solid leaves through the nearest part of the source's own surface. */
#include "fluid/flow.h"
#include "fluid/stages.h"
#include "geometry/mesh_queries.h"

#include <string.h>

#define VENT_HEIGHT 1.4f /* voxels above the surface, which clears the solid's own */
#define BORDER 3         /* both in the flow's voxels */

/* A box of voxels about a source, and how many voxels' worth of its fuel leave through each. */
typedef struct survey {
    const wk_fire *fire;
    wk_shape shape;
    int low[3], counts[3];
    float *worth;
} survey;

static bool is_buried(const wk_fire *fire, real3 point)
{
    const float skin = (fire->flow != NULL ? 0.75f : 0.5f) * (float)wk_flow_of(fire)->voxel_size;
    const float tile = WK_SIDE * (float)fire->voxel_size;
    wk_candidates near = wk_candidates_at(&fire->step.obstacles_by_place, (int32_t)floorf(point.x / tile),
                                          (int32_t)floorf(point.y / tile), (int32_t)floorf(point.z / tile));
    for (int32_t index = wk_next_candidate(&near); index != WK_NO_SHAPE; index = wk_next_candidate(&near)) {
        wk_shape shape = fire->step.obstacles[index].shape;
        wk_fill(&shape, &((const wk_solid *)fire->instance->scene->solids.items)[index].body.shape);
        if (distance_within(&shape, point, 2 * skin) < skin) {
            return true;
        }
    }
    return false;
}

static real3 way_out(const wk_shape *shape, real3 point, float voxel)
{
    if (shape->type == WK_MESH) {
        const mesh_hit nearest = nearest_of_mesh(shape, shape_space(shape, point), 1e15f);
        const real3 offset = combined3(shape->axes, nearest.offset);
        const bool inside = distance_within(shape, point, voxel) + shape->padding < 0;
        return along3(plus3(point, offset), unit3(offset), (inside ? VENT_HEIGHT : -VENT_HEIGHT) * voxel);
    }
    real3 slope = zero3();
    for (int axis = 0; axis < 3; axis++) {
        const real3 way = splat3(shape->axes[axis]);
        slope = along3(slope, way,
                       shape_distance(shape, along3(point, way, 0.11f * voxel)) -
                           shape_distance(shape, along3(point, way, -0.1f * voxel)));
    }
    return along3(point, unit3(slope), VENT_HEIGHT * voxel - shape_distance(shape, point) - shape->padding);
}

static real3 centre_of(const survey *own, size_t cell)
{
    float centre[3];
    for (int axis = 0; axis < 3; cell /= (size_t)own->counts[axis++]) {
        centre[axis] =
            (float)((own->low[axis] + (int)(cell % (size_t)own->counts[axis]) + 0.5) * own->fire->voxel_size);
    }
    return splat3(centre);
}

static size_t cell_at(const survey *own, real3 point)
{
    const float at[3] = {point.x, point.y, point.z};
    size_t cell = 0;
    for (int axis = 2; axis >= 0; axis--) {
        cell = cell * (size_t)own->counts[axis] +
               (size_t)wk_clamp((double)at[axis] / own->fire->voxel_size - own->low[axis], 0, own->counts[axis] - 1);
    }
    return cell;
}

static bool stock_source(wk_fire *fire, int index, double time)
{
    const wk_source *source = (const wk_source *)fire->instance->scene->fire.sources.items + index;
    const wk_moment moment = wk_body_moment(&source->body, time);
    const float voxel = (float)fire->voxel_size;
    survey own = {.fire = fire, .shape = wk_source_pose(fire, source, time)};
    const wk_box box = wk_box_of(&own.shape);
    const int border = BORDER << fire->step.refinement;
    double cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        own.low[axis] =
            (int)wk_clamp(floor(box.low.v[axis] / fire->voxel_size), -WK_FARTHEST_VOXEL, WK_FARTHEST_VOXEL) - border;
        own.counts[axis] =
            (int)wk_clamp(box.high.v[axis] / fire->voxel_size - own.low[axis], 0, WK_FARTHEST_VOXEL) + 1 + border;
        cells *= own.counts[axis];
    }
    if (cells > WK_MOST_VOXELS || !wk_reserve(&fire->machine->budget, &fire->flood, (size_t)cells * sizeof(float))) {
        return false;
    }
    own.worth = memset(fire->flood.data, 0, (size_t)cells * sizeof(float));
    size_t count = (size_t)fire->vent_count;
    double voxels = 0;
    for (size_t cell = 0; cell < (size_t)cells; cell++) {
        const real3 point = centre_of(&own, cell);
        const float cover = source_cover(distance_within(&own.shape, point, voxel), voxel);
        if (cover > 0) {
            float *worth =
                &own.worth[is_buried(fire, point)
                               ? cell_at(&own, way_out(&own.shape, point, (float)wk_flow_of(fire)->voxel_size))
                               : cell];
            count += *worth == 0 ? (size_t)source->solid_fuel.count : 0;
            *worth += cover;
            voxels += (double)cover;
        }
    }
    if (count > INT32_MAX || !wk_grow(&fire->machine->budget, &fire->vents, count * sizeof(wk_vent))) {
        return false;
    }
    /* A real fuel's amount is that of the whole shape. */
    const double per_amount = fire->step.layout.is_real ? 1 / (voxels * wk_voxel_volume(fire)) : 1;
    for (size_t cell = 0; cell < (size_t)cells; cell++) {
        for (int which = 0; which < source->solid_fuel.count && own.worth[cell] > 0; which++) {
            const wk_amount *amount = (const wk_amount *)source->solid_fuel.items + which;
            const real3 local =
                product3(shape_space(&own.shape, centre_of(&own, cell)), inverse3(splat3(own.shape.scale)));
            ((wk_vent *)fire->vents.data)[fire->vent_count++] =
                (wk_vent){{local.x, local.y, local.z},
                          own.worth[cell],
                          own.worth[cell] * (float)(per_amount * wk_number(&amount->share, &moment)),
                          (uint16_t)index,
                          (uint8_t)amount->fuel,
                          false};
        }
    }
    return true;
}

bool wk_stock_solid_fuel(wk_fire *fire, double time, double dt)
{
    const wk_list *sources = &fire->instance->scene->fire.sources;
    bool *stocked = fire->stocked.data;
    bool any = false;
    for (int index = 0; index < sources->count; index++) {
        const wk_source *source = (const wk_source *)sources->items + index;
        if (source->solid_fuel.count > 0 && !stocked[index] && wk_source_acts(fire, source, time, dt)) {
            wk_note_host_work(fire->machine, WICK_STOCKING_SOLID_FUEL);
            wk_fetch(fire->machine, fire->vents.data, any ? 0 : (size_t)fire->vent_count * sizeof(wk_vent));
            stocked[index] = any = true;
            if (!stock_source(fire, index, time)) {
                return false;
            }
        }
    }
    wk_send(fire->machine, fire->vents.data, any ? (size_t)fire->vent_count * sizeof(wk_vent) : 0);
    return true;
}

void wk_release_solid_fuel(wk_fire *fire, double time, double dt)
{
    const wk_fire_settings *settings = &fire->instance->scene->fire;
    const wk_moment moment = wk_scene_moment(fire->instance->scene, time + dt / 2);
    wk_pyrolysis_args args = {.step = &fire->step, .vents = fire->vents.data, .items = wk_tiling_of(fire)->vent_items};
    for (int index = 0; index < settings->fuels.count; index++) {
        const wk_fuel *fuel = (const wk_fuel *)settings->fuels.items + index;
        args.laws[index] = (wk_pyrolysis_law){(float)(wk_number(&fuel->pyrolysis, &moment) - settings->air_temperature),
                                              (float)(wk_number(&fuel->ember, &moment) - settings->air_temperature),
                                              (float)(wk_number(&fuel->release, &moment) * dt)};
        if (fire->step.layout.is_real) {
            args.laws[index].released = (float)(wk_pool_mass_flow(fuel, 1) * dt / fire->voxel_size);
        }
    }
    for (const wk_vent *end = args.vents + fire->vent_count; args.vents < end; args.vents += args.count) {
        const wk_source *source = (const wk_source *)settings->sources.items + args.vents->source;
        const wk_shape pose = wk_source_pose(fire, source, time + dt / 2);
        wk_emitter emitter = wk_emitter_of(fire, source, time + dt / 2);
        args.count = 1;
        while (args.vents + args.count < end && args.vents[args.count].source == args.vents->source) {
            args.count++;
        }
        emitter.poses = &pose;
        emitter.pose_count = 1;
        args.source = &emitter;
        WK_RUN(fire->machine, release_fuel, &args, wk_source_acts(fire, source, time, dt) ? args.items : 0);
    }
}

void wk_weigh_solid_fuel(wk_fire *fire)
{
    const wk_pyrolysis_args args = {
        .vents = fire->vents.data, .count = fire->vent_count, .left = wk_flow_of(fire)->progress.data};
    if (args.count > 0) {
        WK_RUN(fire->machine, sum_fuel, &args, 1);
        wk_fetch(fire->machine, args.left, sizeof *args.left);
        fire->solid_fuel = (double)*args.left * wk_voxel_volume(fire);
    }
}
