/* Lays a frame's tiles out as bricks, and finds the light that reaches the smoke in them. */
#include "grid/dye.h"
#include "light/lamps/wide_lamps.h"
#include "light/photons/fluence.h"

#define FAINTEST_EXTINCTION 1e-6f /* per voxel */
#define EACH_NODE(i) EACH_VECTOR_IN (i, 0, WK_BRICK_PITCH)

static GLOBAL float *brick_channel(const wk_medium *medium, int brick, int channel)
{
    return medium->channels[channel] + (ptrdiff_t)brick * WK_BRICK_PITCH;
}

/* The row of voxels at y and z from a tile's first, in the tile `side` along x. */
WK_INLINE GLOBAL const float *row_around(const wk_medium *medium, const wk_tile *tile, int channel, int side, int y,
                                         int z)
{
    z = medium->floor && tile->at[2] == 0 ? wk_max(z, 0) : z;
    return wk_channel(wk_tile_at(medium->grid, tile->near[wk_near(side, y >> 3, z >> 3)]), channel) +
           wk_voxel(0, y & 7, z & 7);
}

/* Returns this thread's largest node. */
static float copy_nodes(const wk_medium *medium, const wk_tile *tile, int channel, float factor, float offset,
                        GLOBAL float *nodes)
{
#if WK_ON_DEVICE
    EACH_STRIDED (node, 0, WK_BRICK_PITCH) {
        const int x = node % WK_BRICK_SIDE - 2;
        const int row = node / WK_BRICK_SIDE;
        nodes[node] = node < WK_BRICK_NODES ? row_around(medium, tile, channel, x >> 3, row % WK_BRICK_SIDE - 2,
                                                         row / WK_BRICK_SIDE - 2)[x & 7]
                                            : 0;
    }
#else
    for (int z = -2; z <= WK_SIDE; z++) {
        for (int y = -2; y <= WK_SIDE; y++) {
            float *row = nodes + wk_brick_node(1, y + 1, z + 1);
            memcpy(row - 2, row_around(medium, tile, channel, -1, y, z) + WK_SIDE - 2, 2 * sizeof(float));
            memcpy(row, row_around(medium, tile, channel, 0, y, z), WK_SIDE * sizeof(float));
            row[WK_SIDE] = *row_around(medium, tile, channel, 1, y, z);
        }
    }
    memset(nodes + WK_BRICK_NODES, 0, (WK_BRICK_PITCH - WK_BRICK_NODES) * sizeof(float));
#endif
    real largest = splat(0.0f);
    EACH_NODE (i) {
        store(nodes + i, load(nodes + i) * factor + offset);
        largest = maximum(largest, load(nodes + i));
    }
    return largest_lane(largest);
}

static void copy_velocity(const wk_medium *medium, const wk_tile *tile, int brick)
{
    const wk_parent_tile parent = wk_parent_of(medium->flow.grid, medium->refinement, tile);
    const int lowest = medium->floor && tile->at[2] == 0 ? 0 : -2;
    EACH_STRIDED (node, 0, WK_BRICK_PITCH) {
        const int x = parent.corner[0] + ((node % WK_BRICK_SIDE - 2) >> parent.shift);
        const int y = parent.corner[1] + ((node / WK_BRICK_SIDE % WK_BRICK_SIDE - 2) >> parent.shift);
        const int z = parent.corner[2] + (wk_max(node / (WK_BRICK_SIDE * WK_BRICK_SIDE) - 2, lowest) >> parent.shift);
        const wk_tile *holder = wk_tile_at(medium->flow.grid, parent.tile->near[wk_near(x >> 3, y >> 3, z >> 3)]);
        EACH_AXIS (axis) {
            brick_channel(medium, brick, WK_SWEEP + axis)[node] =
                wk_channel(holder, WK_VELOCITY + axis)[wk_voxel(x & 7, y & 7, z & 7)] * medium->sweep_per_speed +
                medium->sweep_of_air[axis];
        }
    }
}

static void clear_nodes(GLOBAL float *nodes)
{
    EACH_NODE (i) {
        store(nodes + i, splat(0.0f));
    }
}

WK_INLINE float blurred(GLOBAL const float *nodes, int node)
{
    float sum = 4 * nodes[node];
    for (int pitch = 1; pitch < WK_BRICK_NODES; pitch *= WK_BRICK_SIDE) {
        sum += nodes[wk_max(node - pitch, 0)] + nodes[wk_min(node + pitch, WK_BRICK_NODES)];
    }
    return sum;
}

/* It is blurred by the soot's weight, so that the clear nodes beside some smoke have its colour. Other channels serve
 * as scratch. */
static void find_albedos(const wk_medium *medium, const wk_tile *tile, int brick)
{
    GLOBAL float *soot = brick_channel(medium, brick, WK_EXTINCTION);
    GLOBAL float *dyed = brick_channel(medium, brick, WK_KELVIN);
    copy_nodes(medium, tile, WK_SOOT, 1, 0, soot);
    copy_nodes(medium, tile, medium->dye, 1, 0, dyed);
    for (int channel = 0; channel < 3; channel++) {
        GLOBAL float *sums = brick_channel(medium, brick, WK_INCOMING + channel);
        copy_nodes(medium, tile, medium->dye + 1 + channel, 1, 0, sums);
        EACH_NODE (i) {
            store(sums + i, load(soot + i) * wk_dyed_albedo(load(soot + i), load(dyed + i), load(sums + i),
                                                            medium->albedo[channel]));
        }
    }
    group_barrier();
    EACH_STRIDED (node, 0, WK_BRICK_PITCH) {
        const float weight = blurred(soot, node);
        for (int channel = 0; channel < 3; channel++) {
            brick_channel(medium, brick, WK_ALBEDO + channel)[node] =
                weight > 1e-20f
                    ? fminf(blurred(brick_channel(medium, brick, WK_INCOMING + channel), node) / weight, medium->palest)
                    : medium->albedo[channel];
        }
    }
    group_barrier();
}

typedef SHARED struct dilation {
    uint8_t marks[2][WK_BRICK_PITCH];
} dilation;

/* From a cell, the spline reaches one node back and two on. */
#define DILATE(to, from, pitch) \
    EACH_STRIDED (node, pitch, WK_BRICK_PITCH - 2 * (pitch)) { \
        (to)[node] = (from)[node - (pitch)] | (from)[node] | (from)[node + (pitch)] | (from)[node + 2 * (pitch)]; \
    }

/* The temperatures have no weights yet. */
WK_INLINE void mark_nearby(const wk_medium *medium, int brick, bool tinted, dilation *work)
{
    GLOBAL const float *restrict extinction = brick_channel(medium, brick, WK_EXTINCTION);
    GLOBAL const float *restrict kelvin = brick_channel(medium, brick, WK_KELVIN);
    GLOBAL uint8_t *restrict nearby = medium->nearby + (ptrdiff_t)brick * WK_BRICK_PITCH;
    const float dark_k = medium->glow_from_k;
    EACH_STRIDED (node, 0, WK_BRICK_PITCH) {
        work->marks[0][node] =
            (uint8_t)((extinction[node] != 0 ? WK_NEAR_SMOKE : 0) | (kelvin[node] > dark_k ? WK_NEAR_GLOW : 0));
    }
    if (medium->has_sheet && tinted) {
        GLOBAL const float *restrict richness = brick_channel(medium, brick, WK_BRICK_RICHNESS);
        EACH_STRIDED (node, 0, WK_BRICK_PITCH) {
            work->marks[0][node] |= (uint8_t)((richness[node] > WK_BALANCED ? WK_NEAR_SHEET : 0) |
                                              (richness[node] < WK_BALANCED + WK_STEEPEST ? WK_NEAR_LEAN : 0));
        }
    }
    for (int channel = 0; channel < 3 && tinted && !medium->has_sheet; channel++) {
        GLOBAL const float *restrict tint = brick_channel(medium, brick, WK_TINT + channel);
        EACH_STRIDED (node, 0, WK_BRICK_PITCH) {
            work->marks[0][node] |= (uint8_t)(tint[node] != 0 ? WK_NEAR_GLOW : 0);
        }
    }
    group_barrier();
    DILATE(work->marks[1], work->marks[0], 1)
    group_barrier();
    DILATE(work->marks[0], work->marks[1], WK_BRICK_SIDE)
    group_barrier();
    DILATE(work->marks[1], work->marks[0], WK_BRICK_SIDE * WK_BRICK_SIDE)
    group_barrier();
    EACH_STRIDED (node, 0, WK_BRICK_PITCH) {
        const uint8_t marks = work->marks[1][node];
        nearby[node] = marks & (WK_NEAR_SMOKE | WK_NEAR_GLOW | (marks >> 1 & WK_NEAR_SHEET));
    }
}

WK_KERNEL_WITH(fill_brick, wk_world, world, dilation)
{
    const wk_medium *medium = &world->medium;
    const int index = item + 1;
    wk_brick *brick = &medium->bricks[index];
    const wk_tile *tile = wk_tile_at(medium->grid, brick->slot);
    GLOBAL float *extinction = brick_channel(medium, index, WK_EXTINCTION);
    GLOBAL float *kelvin = brick_channel(medium, index, WK_KELVIN);
    for (int channel = 0; channel < WK_BRICK_CHANNELS && item == 0; channel++) {
        if (medium->channels[channel] != NULL) {
            clear_nodes(medium->channels[channel]);
        }
    }
    if (medium->dye != 0) {
        find_albedos(medium, tile, index);
    }
    float largest[3] = {copy_nodes(medium, tile, WK_SOOT, medium->extinction_per_soot, 0, extinction),
                        copy_nodes(medium, tile, medium->has_sheet ? WK_SEEN_HEAT : WK_HEAT, 1, medium->air_k, kelvin),
                        0};
    const bool tinted =
        medium->has_sheet
            ? group_any(work_group, copy_nodes(medium, tile, WK_RICHNESS, 1, 0,
                                               brick_channel(medium, index, WK_BRICK_RICHNESS)) > WK_BALANCED)
            : medium->tint != 0;
    for (int channel = 0; channel < 3; channel++) {
        clear_nodes(brick_channel(medium, index, WK_INCOMING + channel));
        if (tinted) {
            largest[2] = fmaxf(largest[2], copy_nodes(medium, tile, medium->tint + channel,
                                                      medium->has_sheet ? 1 : medium->voxel_size, 0,
                                                      brick_channel(medium, index, WK_TINT + channel)));
        }
    }
    if (medium->sweep_per_speed > 0) {
        copy_velocity(medium, tile, index);
    }
    mark_nearby(medium, index, tinted, work);
    EACH_NODE (i) {
        store(kelvin + i, load(kelvin + i) * glow_weight(medium, load(extinction + i)));
    }
    group_max(work_group, largest, 3);
    if (IS_FIRST_IN_GROUP) {
        brick->tinted = tinted;
        brick->smoky = largest[0] > FAINTEST_EXTINCTION;
        brick->glows = largest[1] > medium->glow_from_k || largest[2] > 0;
        medium->pages[brick->entry] = brick->smoky || brick->glows || medium->folds.strength > 0 ? index : 0;
    }
}

/* An item is a batch of bricks. */
WK_KERNEL(coarsen_bricks, wk_world, world)
{
    const wk_medium *medium = &world->medium;
    EACH_OF_BATCH (index, medium->brick_count) {
        GLOBAL const float *soot = wk_channel(wk_tile_at(medium->grid, medium->bricks[index + 1].slot), WK_SOOT);
        float sums[WK_SIDE] = {0};
        for (int row = 0; row < WK_VOXELS; row += WK_SIDE) {
            for (int x = 0; x < WK_SIDE; x++) {
                sums[x] += soot[row + x];
            }
        }
        int at[3];
        wk_brick_coordinates(medium, index + 1, at);
        medium->coarse
            .cells[at[0] + 1 + medium->coarse.counts[0] * (at[1] + 1 + medium->coarse.counts[1] * (at[2] + 1))] =
            (((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]))) *
            (medium->extinction_per_soot / (WK_SIDE * WK_SIDE));
    }
}

/* Without photons, dyed smoke counts as having the albedo of the point all along the way. */
static real3 from_lamps(const wk_world *world, real3 point, real3 own_albedo, integer active)
{
    real3 view = sight_line(&world->camera, point);
    real3 sum = zero3();
    for (const wk_lamp *lamp = world->lamps; lamp < world->lamps + world->sharp_count; lamp++) {
        light_sample light = sample_lamp(world, lamp, point, active, -1);
        const integer lit = active & (light.strength > 0.0f);
        const real3 albedo = world->medium.dye != 0 && !world->scatters_photons
                                 ? own_albedo
                                 : shadow_albedo_along(world, &light.toward, light.distance, lit);
        real3 arriving = product3(splat3(lamp->intensity), lamp_through_smoke(world, lamp, &light, albedo, lit, false));
        sum = along3(sum, arriving,
                     light.strength * henyey_greenstein(dot3(view, light.toward.direction), world->medium.anisotropy));
    }
    return sum;
}

/* The phase function is normalised over an environment's parts, which may be wider than its lobe. */
static real3 from_wide_lamps(const wk_world *world, real3 point, real3 own_albedo, integer active)
{
    const real3 view = sight_line(&world->camera, point);
    const real3 albedo = world->scatters_photons ? zero3() : own_albedo;
    real3 near = zero3();
    real3 far = zero3();
    real whole_phase = splat(0.0f);
    EACH_WIDE_LAMP (lamp, world) {
        const light_sample light = sample_lamp(world, lamp, point, active, -1);
        const real phase = henyey_greenstein(dot3(view, light.toward.direction), world->medium.anisotropy);
        const integer lit = active & (light.strength * sum3(splat3(lamp->intensity)) > 0.0f);
        whole_phase += phase * lamp->solid_angle;
        if (any_lane(lit)) {
            const real3 arriving =
                times3(wide_lamp_through_smoke(world, lamp, &light, albedo, lit), only_if(lit, light.strength * phase));
            far = lamp->is_sun ? plus3(far, arriving) : far;
            near = lamp->is_sun ? near : plus3(near, arriving);
        }
    }
    return along3(near, far, 1.0f / at_least(whole_phase, 1e-6f));
}

static real3 from_the_sky(const wk_world *world, real3 point, real3 albedo, integer active)
{
    return product3(world->media_count > 0 ? mixed_sky_visibility(world, point, active)
                                           : sky_visibility(world, point, splat(0.0f), albedo, active),
                    splat3(world->ambient));
}

typedef SHARED struct workspace {
    float light[3][WK_BRICK_PITCH];
    uint16_t nodes[WK_BRICK_PITCH]; /* those that are to be lit */
    int count;
} workspace;

/* Fills in the nodes between every `stride`th one, an axis at a time. */
WK_INLINE void interpolate(workspace *work, int stride)
{
    for (int gap = stride / 2; gap > 0; gap /= 2) {
        for (int axis = 0; axis < 3; axis++) {
            const int along = (wk_brick_node(axis == 0, axis == 1, axis == 2) - wk_brick_node(0, 0, 0)) * gap;
            EACH_STRIDED (plane, 0, 3 * (WK_SIDE + 1)) {
                const int z = (axis == 2 ? gap : 0) + plane / 3 * 2 * gap;
                for (int y = axis == 1 ? gap : 0; y <= WK_SIDE && z <= WK_SIDE; y += axis == 2 ? gap : 2 * gap) {
                    for (int x = axis == 0 ? gap : 0; x <= WK_SIDE; x += axis == 0 ? 2 * gap : gap) {
                        SHARED float *node = work->light[plane % 3] + wk_brick_node(x, y, z);
                        *node = 0.5f * (node[-along] + node[along]);
                    }
                }
            }
            group_barrier();
        }
    }
}

/* Whether any smoke is lit by a node that stands for all those up to `stride` away. */
WK_INLINE bool lights_smoke(GLOBAL const uint8_t *nearby, const int at[3], int stride)
{
    const int cells = stride > 2 ? 3 : 2; /* along each axis, whose splines cover that reach between them */
    const int offsets[3] = {-stride, stride - 1, 0};
    int marks = stride == WK_SIDE ? WK_NEAR_SMOKE : 0;
    for (int z = 0; z < cells; z++) {
        for (int y = 0; y < cells; y++) {
            for (int x = 0; x < cells; x++) {
                marks |= nearby[wk_brick_node(wk_nearest_index(at[0] + offsets[x], WK_SIDE),
                                              wk_nearest_index(at[1] + offsets[y], WK_SIDE),
                                              wk_nearest_index(at[2] + offsets[z], WK_SIDE))];
            }
        }
    }
    return (marks & WK_NEAR_SMOKE) != 0;
}

WK_INLINE void list_lit_nodes(const wk_medium *medium, int index, int stride, workspace *work)
{
    const int side = WK_SIDE / stride + 1;
    EACH_NODE (i) {
        EACH_AXIS (channel) {
            store(work->light[channel] + i, splat(0.0f));
        }
    }
    if (IS_FIRST_IN_GROUP) {
        work->count = 0;
    }
    group_barrier();
    EACH_STRIDED (row, 0, side * side) {
        int at[3] = {0, row % side * stride, row / side * stride};
        for (; at[0] <= WK_SIDE; at[0] += stride) {
            if (lights_smoke(medium->nearby + (ptrdiff_t)index * WK_BRICK_PITCH, at, stride)) {
                work->nodes[atomic_next(&work->count)] = (uint16_t)wk_brick_node(at[0], at[1], at[2]);
            }
        }
    }
    group_barrier();
}

/* Of the listed nodes from `first` on, in metres. */
WK_INLINE real3 points_of(const wk_medium *medium, const wk_tile *tile, const workspace *work, int first)
{
    float points[3][WK_LANES];
    WK_EACH_LANE (lane) {
        int node = work->nodes[wk_min(first + lane, work->count - 1)];
        EACH_AXIS (axis) {
            int voxel = tile->at[axis] * WK_SIDE + node % WK_BRICK_SIDE - 2;
            voxel = axis == 2 && medium->floor ? wk_max(voxel, 0) : voxel;
            points[axis][lane] = ((float)voxel + 0.5f) * medium->voxel_size + medium->offset[axis];
            node /= WK_BRICK_SIDE;
        }
    }
    return make3(load(points[0]), load(points[1]), load(points[2]));
}

WK_INLINE real3 albedos_of(const wk_medium *medium, int brick, const workspace *work, int first)
{
    if (medium->dye == 0) {
        return splat3(medium->albedo);
    }
    float parts[3][WK_LANES];
    WK_EACH_LANE (lane) {
        EACH_AXIS (channel) {
            parts[channel][lane] =
                brick_channel(medium, brick, WK_ALBEDO + channel)[work->nodes[wk_min(first + lane, work->count - 1)]];
        }
    }
    return make3(load(parts[0]), load(parts[1]), load(parts[2]));
}

enum { LAMPS, WIDE_LAMPS, SKY, PHOTONS, PHOTONS_BY_WALLS };

WK_INLINE void add_light(const wk_world *world, int index, int stride, int source, workspace *work)
{
    const wk_medium *medium = &world->medium;
    list_lit_nodes(medium, index, stride, work);
    EACH_VECTOR_IN (i, 0, work->count) {
        const real3 point = points_of(medium, wk_tile_at(medium->grid, medium->bricks[index].slot), work, i);
        const integer active = lane_numbers() + i < work->count;
        const real3 light = source == LAMPS ? from_lamps(world, point, albedos_of(medium, index, work, i), active)
                            : source == WIDE_LAMPS
                                ? from_wide_lamps(world, point, albedos_of(medium, index, work, i), active)
                            : source == SKY     ? from_the_sky(world, point, albedos_of(medium, index, work, i), active)
                            : source == PHOTONS ? from_photons(world, point, active)
                                                : from_photons_by_walls(world, point, active);
        for (int lane = 0; lane < wk_min(WK_LANES, work->count - i); lane++) {
            work->light[0][work->nodes[i + lane]] = LANE(light.x, lane);
            work->light[1][work->nodes[i + lane]] = LANE(light.y, lane);
            work->light[2][work->nodes[i + lane]] = LANE(light.z, lane);
        }
    }
    group_barrier();
    interpolate(work, stride);
    for (int channel = 0; channel < 3; channel++) {
        GLOBAL float *incoming = brick_channel(medium, index, WK_INCOMING + channel);
        EACH_NODE (i) {
            const real albedo = medium->dye != 0 ? load(brick_channel(medium, index, WK_ALBEDO + channel) + i)
                                                 : splat(medium->albedo[channel]);
            store(incoming + i, load(incoming + i) + load(work->light[channel] + i) * albedo);
        }
    }
}

/* The light in thin smoke changes slowly. */
WK_INLINE int thinned(const wk_world *world, int stride)
{
    return world->medium.coarse.cells != NULL ? wk_min(4 * stride, WK_SIDE) : stride;
}

WK_KERNEL_WITH(light_by_lamps, wk_world, world, workspace)
{
    if (world->medium.bricks[item + 1].smoky) {
        add_light(world, item + 1, thinned(world, world->lamp_stride), LAMPS, work);
    }
}

WK_KERNEL_WITH(light_by_wide_lamps, wk_world, world, workspace)
{
    if (world->medium.bricks[item + 1].smoky) {
        add_light(world, item + 1, thinned(world, world->ambient_stride), WIDE_LAMPS, work);
    }
}

WK_KERNEL_WITH(light_by_sky, wk_world, world, workspace)
{
    if (world->medium.bricks[item + 1].smoky) {
        add_light(world, item + 1, thinned(world, world->ambient_stride), SKY, work);
    }
}

/* An item is a row of the fluence's cells. */
WK_KERNEL(find_walls, wk_world, world)
{
    const wk_fluence *fluence = &world->fluence;
    const float side = (float)fluence->side * world->medium.voxel_size;
    const int y = item % fluence->counts[1];
    const int z = item / fluence->counts[1];
    GLOBAL uint8_t *row = fluence->walled + (ptrdiff_t)fluence->counts[0] * item;
    EACH_VECTOR_IN (x, 0, fluence->counts[0]) {
        const real3 cell = make3(to_real(lane_numbers() + x), splat((float)y), splat((float)z));
        const real shift = splat(0.5f * (side + world->medium.voxel_size));
        const real3 centre = along3(plus3(splat3(world->medium.origin), make3(shift, shift, shift)), cell, splat(side));
        const integer walled = wall_distance(world, centre, side) < WK_CELL_REACH * side;
        for (int lane = 0; lane < wk_min(WK_LANES, fluence->counts[0] - x); lane++) {
            row[x + lane] = LANE(walled, lane) != 0;
        }
    }
}

WK_KERNEL_WITH(add_fluence, wk_world, world, workspace)
{
    const wk_medium *medium = &world->medium;
    if (!medium->bricks[item + 1].smoky) {
        return;
    }
    GLOBAL const int32_t *tile = wk_tile_at(medium->grid, medium->bricks[item + 1].slot)->at;
    const float middle[3] = {(float)tile[0] * WK_SIDE + 3.5f, (float)tile[1] * WK_SIDE + 3.5f,
                             (float)tile[2] * WK_SIDE + 3.5f};
    const float reach = (float)(WK_SIDE + world->fluence.side) * medium->voxel_size;
    const real3 centre = along3(splat3(medium->offset), splat3(middle), splat(medium->voxel_size));
    const bool walled = any_lane(wall_distance(world, centre, reach) < reach);
    add_light(world, item + 1, thinned(world, walled ? 1 : wk_min(world->fluence.side, 2)),
              walled ? PHOTONS_BY_WALLS : PHOTONS, work);
}
