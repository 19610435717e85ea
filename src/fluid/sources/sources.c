/* The fire's sources during one step. */
#include "base/random.h"
#include "fluid/stages.h"
#include "geometry/noise_drift.h"

#define SAME_TIME 1e-9       /* seconds */
#define THINNEST_SOURCE 1.0  /* voxels of half thickness, which cover the nearest voxel in full */
#define THINNEST_BURNER 0.5  /* the same for real fuels, whose amounts do not depend on it */
#define MOST_CROSSED 0.25    /* of a source by the wind, in a step */
#define STAND_OFF 0.05       /* of a pool's width, at a Q* of 1 */
#define RESOLVED_POOL 26     /* of the flow's voxels across */
#define SHORTEST_MOTION 1e-3 /* seconds; over less, rounding would hide a velocity */
#define PATH_SAMPLES 8
#define MOST_EVEN_POSES 4096

static bool gives_real_fuel(const wk_fire *fire, const wk_source *source)
{
    return fire->step.layout.is_real && source->fuel.count > 0;
}

/* A flame stands off its pool on a layer of vapour, which thickens with the dimensionless power Q*. In the voxel next
 * to a wall it could not rise, and the pool would not puff. Fine voxels resolve that layer themselves. */
static double stand_off(const wk_fire *fire, const wk_source *source, const wk_shape *pose)
{
    if (pose->type != WK_DISC && pose->type != WK_RING && pose->type != WK_RECTANGLE && pose->type != WK_POLYGON) {
        return 0;
    }
    const double width = 2 * (double)fminf(pose->half_size[0], pose->half_size[1]);
    const double length = 2 * (double)fmaxf(pose->half_size[0], pose->half_size[1]);
    const double power = fmin(wk_power(source->fire_diameter / sqrt(width * length), 2.5), 2);
    const double voxel = wk_flow_of(fire)->voxel_size;
    const double unresolved = wk_clamp(3 * (1 - width / (RESOLVED_POOL * voxel)), 0, 1);
    return fabs((double)pose->axes[2][2]) * unresolved * fmin(STAND_OFF * power * width, voxel);
}

wk_shape wk_source_pose(const wk_fire *fire, const wk_source *source, double time)
{
    wk_moment moment = wk_body_moment(&source->body, time);
    wk_frame place = wk_placed(fire->instance, time, wk_body_frame(&source->body, &moment));
    wk_shape shape = wk_shape_in(&place, &source->body, &moment);
    wk_fill(&shape, &source->body.shape);
    shape.centre[2] += gives_real_fuel(fire, source) ? (float)stand_off(fire, source, &shape) : 0;
    wk_thicken(&shape,
               fmax((gives_real_fuel(fire, source) ? THINNEST_BURNER : THINNEST_SOURCE) * fire->voxel_size,
                    fmax(fmax(source->body_radius, source->body.shape.shell / 2), wk_spray_radius(source, time))));
    if (source->burst > 0 && fire->step.floor) {
        shape.centre[2] = fmaxf(shape.centre[2], (float)wk_spray_radius(source, time));
    }
    return shape;
}

bool wk_source_acts(const wk_fire *fire, const wk_source *source, double time, double seconds)
{
    return time < fire->instance->stop - SAME_TIME && time <= source->stop + SAME_TIME &&
           source->start < time + seconds - SAME_TIME && wk_undoused_share(fire, source) > 0;
}

/* The part of it that is the same all through the source, in the scene's axes. */
static wk_vector uniform_velocity(const wk_source *source, const wk_moment *moment)
{
    const wk_vector velocity = wk_triple(&source->velocity, moment);
    if (!source->speed.present || source->outward) {
        return velocity;
    }
    const wk_frame own = wk_body_frame(&source->body, moment);
    const wk_vector way = wk_unit(wk_triple(&source->direction, moment), (wk_vector){{0}});
    return wk_along(velocity, wk_turned_by(&own, way), wk_number(&source->speed, moment));
}

static void inherit_motion(const wk_fire *fire, const wk_source *source, double from, double to, wk_emitter *emitter)
{
    const wk_moment moment = wk_body_moment(&source->body, (from + to) / 2);
    const double seconds = fmax(to - from, SHORTEST_MOTION);
    const wk_shape poses[3] = {wk_source_pose(fire, source, from), wk_source_pose(fire, source, from + seconds / 2),
                               wk_source_pose(fire, source, from + seconds)};
    emitter->inherit = (float)wk_number(&source->inherit, &moment);
    emitter->motion = wk_motion_between(&poses[0], &poses[1], &poses[2], seconds);
    for (int axis = 0; axis < 3; axis++) {
        emitter->velocity[axis] += emitter->inherit * emitter->motion.centre[axis];
    }
}

wk_emitter wk_emitter_of(const wk_fire *fire, const wk_source *source, double time)
{
    const wk_moment moment = wk_body_moment(&source->body, time);
    const double left = wk_undoused_share(fire, source);
    wk_emitter emitter = {
        .soot = (float)(left * wk_number(&source->soot, &moment)),
        .heat = (float)fmax(wk_number(&source->temperature, &moment) - fire->instance->scene->fire.air_temperature, 0),
        .blows = wk_blows(source),
        .outward = source->outward ? (float)wk_number(&source->speed, &moment) : 0,
        .divergence = (float)wk_number(&source->divergence, &moment),
        .dyed = source->smoke_color.present,
        .noise_depth = (float)wk_number(&source->noise, &moment),
        .noise = wk_drifting_noise(wk_hash_text(fire->instance->seed, source->body.item.name), source->noise_size,
                                   wk_noise_time(fire->instance->scene, time)),
    };
    const wk_frame place = wk_placement(fire->instance, time);
    wk_to_floats(wk_turned_by(&place, uniform_velocity(source, &moment)), emitter.velocity);
    wk_to_floats(wk_triple(&source->smoke_color, &moment), emitter.color);
    for (int axis = 0; axis < 3; axis++) {
        emitter.velocity[axis] -= fire->step.wind[axis];
    }
    const wk_amount *amounts = source->fuel.items;
    for (int index = 0; index < source->fuel.count; index++) {
        emitter.fuel[amounts[index].fuel] = (float)(left * wk_number(&amounts[index].share, &moment));
    }
    return emitter;
}

/* The poses of one source, as they are added to the fire's. */
typedef struct sweep {
    wk_fire *fire;
    const wk_source *source;
    size_t first;
    int count;
    double voxels; /* that its centre has gone */
    bool full, too_long;
} sweep;

static void add_pose(sweep *own, const wk_shape *pose)
{
    const size_t index = own->first + (size_t)own->count;
    own->too_long |= own->count == WK_MOST_POSES || own->voxels > WK_LONGEST_SWEEP;
    own->full |= !wk_grow(&own->fire->machine->budget, &own->fire->poses, (index + 1) * sizeof *pose);
    if (!own->full && !own->too_long) {
        ((wk_shape *)own->fire->poses.data)[index] = *pose;
        own->count++;
    }
}

static double voxels_between(const wk_fire *fire, const wk_shape *from, const wk_shape *to)
{
    return wk_length(wk_minus(wk_from_floats(to->centre), wk_from_floats(from->centre))) / fire->voxel_size;
}

static bool misses_bounds(const wk_fire *fire, const wk_shape *from, const wk_shape *to)
{
    wk_box box = wk_box_of(from);
    wk_include_box(&box, wk_box_of(to));
    bool misses = false;
    for (int axis = 0; axis < 3; axis++) {
        misses |= box.high.v[axis] / fire->voxel_size + 1 < fire->step.low[axis] ||
                  box.low.v[axis] / fire->voxel_size - 1 > fire->step.high[axis];
    }
    return misses;
}

/* Halves a stretch of a path until its ends lie a voxel apart, or are the two sides of a jump. */
static void fill_gap(sweep *own, const wk_shape *from, const wk_shape *to, double from_time, double to_time)
{
    const double voxels = voxels_between(own->fire, from, to);
    if (own->full || own->too_long || misses_bounds(own->fire, from, to)) {
        return;
    }
    if (voxels <= 1 || to_time - from_time < SAME_TIME) {
        own->voxels += fmin(voxels, 1);
        add_pose(own, to);
        return;
    }
    const double time = (from_time + to_time) / 2;
    const wk_shape middle = wk_source_pose(own->fire, own->source, time);
    fill_gap(own, from, &middle, from_time, time);
    fill_gap(own, &middle, to, time, to_time);
}

/* How far the source would go at its greatest speed, in voxels. */
static double pace_of(const wk_fire *fire, const wk_source *source, double from, double to)
{
    double farthest = 0;
    wk_shape last = wk_source_pose(fire, source, from);
    for (int sample = 1; sample <= PATH_SAMPLES; sample++) {
        wk_shape next = wk_source_pose(fire, source, from + (to - from) * sample / PATH_SAMPLES);
        farthest = fmax(farthest, wk_travel(&last, &next));
        last = next;
    }
    return farthest * PATH_SAMPLES / fire->voxel_size;
}

/* They lie less than a voxel apart, or than a shell's thickness. Where that takes too many at even times, only those
 * near the bounds are kept. */
static void add_poses(sweep *own, double from, double to)
{
    const double spacing = fmax(own->source->body.shape.shell / own->fire->voxel_size, 1);
    const double pace = ceil(pace_of(own->fire, own->source, from, to) / spacing);
    const int gaps = (int)fmin(pace, MOST_EVEN_POSES - 1);
    wk_shape last = wk_source_pose(own->fire, own->source, from);
    add_pose(own, &last);
    for (int gap = 1; gap <= gaps; gap++) {
        const double time = from + (to - from) * ((double)gap / gaps);
        const wk_shape next = wk_source_pose(own->fire, own->source, time);
        if (pace == gaps) {
            add_pose(own, &next);
        } else {
            fill_gap(own, &last, &next, time - (to - from) / gaps, time);
        }
        last = next;
    }
}

wick_status wk_place_sources(wk_fire *fire, double time, double dt, wick_error *error)
{
    const wk_list *sources = &fire->instance->scene->fire.sources;
    if (!wk_reserve(&fire->machine->budget, &fire->emitters, (size_t)sources->count * sizeof(wk_emitter)) ||
        !wk_reserve(&fire->machine->budget, &fire->fuel_parts, (size_t)sources->count * sizeof(uint32_t))) {
        return wk_fire_too_large(fire, error);
    }
    wk_emitter *emitters = fire->emitters.data;
    int count = 0;
    size_t poses = 0;
    for (int index = 0; index < sources->count; index++) {
        const wk_source *source = (const wk_source *)sources->items + index;
        if (source->only_solid || !wk_source_acts(fire, source, time, dt)) {
            continue;
        }
        const double from = wk_clamp(time, source->start, source->stop);
        const double to = wk_clamp(time + dt, source->start, source->stop);
        sweep path = {.fire = fire, .source = source, .first = poses};
        add_poses(&path, from, to);
        if (path.too_long) {
            return WK_REJECT(error, source->body.item.node,
                             "at %.3g s it sweeps more than the limit of %d voxels in a step; slow it, raise "
                             "fire.voxel_size (now %g m), or give fire.bounds",
                             time, WK_LONGEST_SWEEP, fire->instance->scene->fire.voxel_size);
        }
        if (path.full) {
            return wk_fire_too_large(fire, error);
        }
        emitters[count] = wk_emitter_of(fire, source, (from + to) / 2);
        if (source->inherit.present) {
            inherit_motion(fire, source, from, to, &emitters[count]);
        }
        if (gives_real_fuel(fire, source)) {
            wk_set_real_fuels(fire, source, (const wk_shape *)fire->poses.data + poses + path.count - 1, from, to,
                              &emitters[count]);
        }
        emitters[count++].pose_count = path.count;
        poses += (size_t)path.count;
    }
    const wk_shape *next = fire->poses.data;
    for (int index = 0; index < count; index++) {
        emitters[index].poses = next;
        next += emitters[index].pose_count;
    }
    fire->step.emitters = emitters;
    fire->step.emitter_count = count;
    fire->step.fuel_parts =
        wk_zero(fire->machine, fire->fuel_parts.data, fire->step.layout.is_real ? (size_t)count * sizeof(uint32_t) : 0);
    return WICK_OK;
}

double wk_steps_for_sources(const wk_fire *fire, double time, double seconds)
{
    const wick_scene *scene = fire->instance->scene;
    double steps = 0;
    for (int index = 0; index < scene->fire.sources.count; index++) {
        const wk_source *source = (const wk_source *)scene->fire.sources.items + index;
        if (wk_source_acts(fire, source, time, seconds)) {
            const wk_moment moment = wk_body_moment(&source->body, time);
            const wk_shape shape = wk_source_pose(fire, source, time);
            const wk_shape later = wk_source_pose(fire, source, time + seconds);
            const wk_shape in_flow = wk_source_pose(wk_flow_of(fire), source, time);
            const double thickness = 2 * (double)(in_flow.half_thickness + in_flow.padding);
            const double speed =
                wk_length(wk_triple(&source->velocity, &moment)) + fabs(wk_number(&source->speed, &moment));
            steps = fmax(steps, speed * seconds / thickness);
            steps = fmax(steps, fabs(wk_number(&source->divergence, &moment)) * seconds / (double)WK_MOST_SWELLING);
            steps = fmax(steps, voxels_between(fire, &shape, &later) / (WK_LONGEST_SWEEP - 1));
            if (gives_real_fuel(fire, source)) {
                steps = fmax(steps, wk_exit_speed(fire, source, &in_flow, time) * seconds /
                                        ((double)WK_MOST_SWELLING * thickness));
            }
        }
    }
    return steps;
}

double wk_steps_for_wind(const wk_fire *fire, double time, double seconds)
{
    const wick_scene *scene = fire->instance->scene;
    const wk_moment moment = wk_scene_moment(scene, time);
    const wk_vector wind = wk_triple(&scene->fire.wind, &moment);
    double steps = 0;
    for (int index = 0; index < scene->fire.sources.count && wk_length(wind) > 0; index++) {
        const wk_source *source = (const wk_source *)scene->fire.sources.items + index;
        if (wk_source_acts(fire, source, time, seconds)) {
            const wk_shape shape = wk_source_pose(fire, source, time);
            for (int axis = 0; axis < 3; axis++) {
                const double across = fabs(wk_dot(wind, wk_from_floats(shape.axes[axis]))) * seconds;
                steps = fmax(steps, across / (MOST_CROSSED * 2 * (double)(shape.half_size[axis] + shape.padding)));
            }
        }
    }
    return steps;
}
