/* How much of each voxel of a tile a source covers. */
#ifndef WK_FLUID_SOURCES_COVER_H
#define WK_FLUID_SOURCES_COVER_H

#include "fluid/flow.h"
#include "fluid/stencil.h"
#include "geometry/mesh_calls.h"

/* A voxel that is wholly covered counts so much in a source's sum, which is an integer and so has no order. */
#define WK_COVER_UNIT 64.0f

#define SHORTEST_FINGER 0.75f /* of a spray's radius */

static inline bool may_touch(const wk_step *step, const wk_tile *tile, const wk_shape *shape)
{
    float centre[3];
    const float reach = WK_TILE_REACH * step->voxel_size;
    const float span = wk_touching_span(shape, step->voxel_size);
    EACH_AXIS (axis) {
        centre[axis] = ((float)tile->at[axis] + 0.5f) * WK_SIDE * step->voxel_size;
        if (shape->type != WK_PLANE && fabsf(centre[axis] - shape->centre[axis]) > span) {
            return false;
        }
    }
    return LANE(distance_to(shape, splat3(centre), 1.1f * reach), 0) < reach;
}

WK_INLINE float flow_voxel_size(const wk_step *step)
{
    return step->level == WK_FINE_LEVEL ? step->voxel_size * (float)(1 << step->refinement) : step->voxel_size;
}

/* By sphere tracing (Hart 1996), from the points as far as the tank. */
static inline integer hidden_from_tank(const wk_step *step, const wk_emitter *emitter, const wk_shape *solid,
                                       real3 point, integer wanted)
{
    const float voxel = flow_voxel_size(step);
    const real3 offset = minus3(splat3(emitter->tank), point);
    const real length = length3(offset);
    integer hidden = NO_LANE;
    real gone = splat(0.0f);
    for (integer going = wanted & (length > emitter->tank_radius); any_lane(going);) {
        const real distance = distance_to(solid, along3(point, offset, gone / at_least(length, 1e-12f)), 8 * voxel);
        hidden |= going & (distance < 0.0f);
        gone += at_least(distance, voxel);
        going &= inverted(hidden) & (gone < length - emitter->tank_radius);
    }
    return hidden;
}

/* A burst's drops fly out in fingers through the burnt gas, and stop in the air at its rim, or at a solid. */
static inline void shape_spray(const wk_step *step, const wk_tile *tile, const wk_emitter *emitter, SHARED float *cover)
{
    const real3 centre = splat3(FOLLOW(emitter->poses)[emitter->pose_count - 1].centre);
    EACH_VECTOR (i) {
        const real3 point = voxel_centres(tile, i, step->voxel_size);
        const real3 offset = times3(minus3(point, centre), splat(1 / emitter->spray_radius));
        const real finger = noise_patches(&emitter->jets, unit3(offset));
        const real reach = SHORTEST_FINGER + (1 - SHORTEST_FINGER) * finger;
        const real square = at_least(dot3(offset, offset) / (reach * reach), 0.01f);
        integer open = (load(cover + i) > 0.0f) &
                       ((square < 1.0f) | (length3(offset) * emitter->spray_radius < emitter->tank_radius));
        for (int index = 0; index < step->obstacle_count; index++, READ_AGAIN()) {
            open &= inverted(hidden_from_tank(step, emitter, &step->obstacles[index].shape, point, open));
        }
        store(cover + i, only_if(open, load(cover + i) * at_most(square * square, 1.0f) * (0.1f + 0.9f * finger)));
    }
}

/* A solid would hide a source that lies on its surface. So the gas beside a solid counts as lying on that surface. */
static inline void cover_skin(const wk_step *step, const wk_tile *tile, const wk_shape *pose, const wk_shape *solid,
                              SHARED float *cover)
{
    const float voxel = flow_voxel_size(step);
    EACH_VECTOR (i) {
        const real3 point = voxel_centres(tile, i, voxel);
        const real to_solid = distance_to(solid, point, 1.1f * voxel);
        const integer beside_solid = (to_solid >= step->voxel_size - voxel) & (to_solid < voxel);
        if (any_lane(beside_solid)) {
            const real farther = distance_to(pose, point, 3.5f * voxel) + pose->padding - to_solid - solid->padding;
            const real share = only_if(beside_solid, source_cover(farther - 0.5f * voxel, voxel));
            store(cover + i, maximum(share, load(cover + i)));
        }
    }
}

/* Takes the poses of one source, from `*next` on. False if they cover none of the tile. */
static inline bool find_cover(const wk_step *step, const wk_tile *tile, wk_candidates *poses, int32_t *next,
                              SHARED float *cover)
{
    const int emitter = *next / WK_MOST_POSES;
    bool touched = false;
    for (; *next / WK_MOST_POSES == emitter; *next = wk_next_candidate(poses), READ_AGAIN()) {
        const wk_shape *pose = FOLLOW(step->emitters[emitter].poses) + *next % WK_MOST_POSES;
        if (!may_touch(step, tile, pose)) {
            continue;
        }
        EACH_VECTOR (i) {
            real distance = distance_to(pose, voxel_centres(tile, i, step->voxel_size), step->voxel_size);
            real share = source_cover(distance, step->voxel_size);
            store(cover + i, touched ? maximum(share, load(cover + i)) : share);
        }
        touched = true;
        wk_candidates near = wk_candidates_at(&step->obstacles_by_place, tile->at[0], tile->at[1], tile->at[2]);
        for (int32_t index = wk_next_candidate(&near); index != WK_NO_SHAPE;
             index = wk_next_candidate(&near), READ_AGAIN()) {
            const wk_shape *solid = &step->obstacles[index].shape;
            const bool stands_out = pose->type == WK_MESH && pose->padding > flow_voxel_size(step) + solid->padding;
            if (!stands_out && may_touch(step, tile, solid)) {
                cover_skin(step, tile, pose, solid, cover);
            }
        }
    }
    if (touched && step->emitters[emitter].spray_radius > 0) {
        shape_spray(step, tile, &step->emitters[emitter], cover);
    }
    return touched;
}

WK_INLINE real3 from_source(const wk_step *step, const wk_tile *tile, const wk_emitter *emitter, int i)
{
    return minus3(voxel_centres(tile, i, step->voxel_size),
                  splat3(FOLLOW(emitter->poses)[emitter->pose_count - 1].centre));
}

/* What the source's noise leaves of its amounts. */
WK_INLINE real noise_share(const wk_step *step, const wk_tile *tile, const wk_emitter *emitter, int i)
{
    if (emitter->noise_depth == 0) {
        return splat(1.0f);
    }
    return 1.0f - emitter->noise_depth * noise_patches(&emitter->noise, from_source(step, tile, emitter, i));
}

WK_INLINE real cover_of_gas(const wk_tile *tile, SHARED const float *cover, int i)
{
    return only_if(load(wk_channel(tile, WK_CELL) + i) == WK_CELL_GAS, load(cover + i));
}

/* Each voxel's part of a real fuel, in WK_COVER_UNITs. */
WK_INLINE integer fuel_parts(const wk_step *step, const wk_tile *tile, const wk_emitter *emitter,
                             SHARED const float *cover, int i)
{
    const real share = cover_of_gas(tile, cover, i);
    if (!any_lane(share > 0.0f)) {
        return splat_integer(0);
    }
    return integer_if(share > 0.0f, truncated(WK_COVER_UNIT * share * noise_share(step, tile, emitter, i)) + 1);
}

#endif
