/* Lays a frame's tiles out as bricks, and finds the light that reaches the smoke in them. */
#include "cpu/fluence.h"

#define FAINTEST_EXTINCTION 1e-6f /* per voxel */

static float *brick_channel(const wk_medium *medium, int brick, int channel)
{
    return medium->channels[channel] + (ptrdiff_t)brick * WK_BRICK_PITCH;
}

/* Returns the largest node. */
static float copy_nodes(const wk_medium *medium, const wk_tile *tile, int channel, float factor, float offset,
                        float *nodes)
{
    bool on_floor = medium->floor && tile->at[2] == 0;
    for (int z = -2; z <= WK_SIDE; z++) {
        int layer = on_floor ? wk_max(z, 0) : z;
        for (int y = -2; y <= WK_SIDE; y++) {
            const int32_t *slots = &tile->near[wk_near(0, y >> 3, layer >> 3)];
            const wk_tile *tiles = medium->grid->tiles;
            int start = wk_voxel(0, y & 7, layer & 7);
            float *row = nodes + wk_brick_node(1, y + 1, z + 1);
            memcpy(row - 2, wk_channel(&tiles[slots[-1]], channel) + start + WK_SIDE - 2, 2 * sizeof(float));
            memcpy(row, wk_channel(&tiles[slots[0]], channel) + start, WK_SIDE * sizeof(float));
            row[WK_SIDE] = wk_channel(&tiles[slots[1]], channel)[start];
        }
    }
    memset(nodes + WK_BRICK_NODES, 0, (WK_BRICK_PITCH - WK_BRICK_NODES) * sizeof(float));
    real largest = splat(0.0f);
    for (int i = 0; i < WK_BRICK_PITCH; i += WK_LANES) {
        store(nodes + i, load(nodes + i) * factor + offset);
        largest = maximum(largest, load(nodes + i));
    }
    return largest_lane(largest);
}

void WK_PASS(fill_brick)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_medium *medium = &((const wk_shot *)job)->medium;
    const int index = item + 1;
    wk_brick *brick = &medium->bricks[index];
    const wk_tile *tile = &medium->grid->tiles[brick->slot];
    brick->smoky = copy_nodes(medium, tile, WK_SOOT, medium->extinction_per_soot, 0,
                              brick_channel(medium, index, WK_EXTINCTION)) > FAINTEST_EXTINCTION;
    bool glows = copy_nodes(medium, tile, WK_HEAT, 1, medium->air_k, brick_channel(medium, index, WK_KELVIN)) >
                 medium->glow_from_k;
    float *kelvin = brick_channel(medium, index, WK_KELVIN);
    for (int i = 0; i < WK_BRICK_PITCH; i += WK_LANES) {
        store(kelvin + i,
              load(kelvin + i) * glow_weight(medium, load(brick_channel(medium, index, WK_EXTINCTION) + i)));
    }
    for (int channel = 0; channel < 3; channel++) {
        memset(brick_channel(medium, index, WK_INCOMING + channel), 0, WK_BRICK_PITCH * sizeof(float));
        if (medium->tint != 0) {
            glows |= copy_nodes(medium, tile, medium->tint + channel, medium->voxel_size, 0,
                                brick_channel(medium, index, WK_TINT + channel)) > 0;
        }
        if (medium->sweep_per_speed > 0) {
            copy_nodes(medium, tile, WK_VELOCITY + channel, medium->sweep_per_speed, medium->sweep_of_air[channel],
                       brick_channel(medium, index, WK_SWEEP + channel));
        }
    }
    brick->glows = glows;
    /* Blurred gas sweeps into the clear air around it. */
    medium->pages[brick->entry] = brick->smoky || glows || medium->blurred ? index : 0;
}

static real3 from_lamps(const wk_shot *shot, real3 point, whole active)
{
    real3 view = sight_line(&shot->camera, point);
    real3 sum = zero3();
    for (const wk_lamp *lamp = shot->lamps; lamp < shot->lamps + shot->lamp_count; lamp++) {
        lamplight light = light_from(shot, lamp, point, active, -1);
        real depth = optical_depth(shot, &light.toward, light.distance, shot->shadow_step, splat(0.5f),
                                   active & (light.strength > 0.0f));
        real3 arriving = product3(splat3(lamp->intensity), lamp_transmittance(depth, splat3(shot->medium.soak)));
        sum = along3(sum, arriving,
                     light.strength * scattered_share(dot3(view, light.toward.direction), shot->medium.anisotropy));
    }
    return sum;
}

static real3 from_the_sky(const wk_shot *shot, real3 point, whole active)
{
    return product3(sky_share(shot, point, splat(0.0f), splat3(shot->medium.albedo), active), splat3(shot->ambient));
}

/* Fills in the nodes between every `stride`th one, an axis at a time. */
static void interpolate(float *nodes, int stride)
{
    for (int gap = stride / 2; gap > 0; gap /= 2) {
        for (int axis = 0; axis < 3; axis++) {
            int along = (wk_brick_node(axis == 0, axis == 1, axis == 2) - wk_brick_node(0, 0, 0)) * gap;
            for (int z = axis == 2 ? gap : 0; z <= WK_SIDE; z += 2 * gap) {
                for (int y = axis == 1 ? gap : 0; y <= WK_SIDE; y += axis == 2 ? gap : 2 * gap) {
                    for (int x = axis == 0 ? gap : 0; x <= WK_SIDE; x += axis == 0 ? 2 * gap : gap) {
                        float *node = nodes + wk_brick_node(x, y, z);
                        *node = 0.5f * (node[-along] + node[along]);
                    }
                }
            }
        }
    }
}

/* Whether any smoke is lit by a node that stands for all those up to `stride` away. */
static bool lights_smoke(const float *extinction, const int at[3], int stride)
{
    if (extinction[wk_brick_node(at[0], at[1], at[2])] > 0) {
        return true;
    }
    int reach = stride + 1;
    for (int z = wk_max(at[2] - reach, -1); z <= wk_min(at[2] + reach, WK_SIDE + 1); z++) {
        for (int y = wk_max(at[1] - reach, -1); y <= wk_min(at[1] + reach, WK_SIDE + 1); y++) {
            for (int x = wk_max(at[0] - reach, -1); x <= wk_min(at[0] + reach, WK_SIDE + 1); x++) {
                if (extinction[wk_brick_node(x, y, z)] > 0) {
                    return true;
                }
            }
        }
    }
    return false;
}

typedef struct workspace {
    float light[3][WK_BRICK_PITCH];
    float points[3][WK_BRICK_PITCH];
    int nodes[WK_BRICK_PITCH];
} workspace;

static int list_lit_nodes(const wk_medium *medium, int index, int stride, workspace *work)
{
    const wk_tile *tile = &medium->grid->tiles[medium->bricks[index].slot];
    int count = 0;
    int at[3];
    for (at[2] = 0; at[2] <= WK_SIDE; at[2] += stride) {
        for (at[1] = 0; at[1] <= WK_SIDE; at[1] += stride) {
            for (at[0] = 0; at[0] <= WK_SIDE; at[0] += stride) {
                if (!lights_smoke(brick_channel(medium, index, WK_EXTINCTION), at, stride)) {
                    continue;
                }
                for (int axis = 0; axis < 3; axis++) {
                    int voxel = tile->at[axis] * WK_SIDE + at[axis] - 1;
                    voxel = axis == 2 && medium->floor ? wk_max(voxel, 0) : voxel;
                    work->points[axis][count] = ((float)voxel + 0.5f) * medium->voxel_size;
                }
                work->nodes[count++] = wk_brick_node(at[0], at[1], at[2]);
            }
        }
    }
    return count;
}

static void add_light(const wk_shot *shot, int index, int stride, real3 (*source)(const wk_shot *, real3, whole),
                      workspace *work)
{
    memset(work, 0, sizeof *work);
    int count = list_lit_nodes(&shot->medium, index, stride, work);
    for (int i = 0; i < count; i += WK_LANES) {
        real3 point = make3(load(work->points[0] + i), load(work->points[1] + i), load(work->points[2] + i));
        real3 light = source(shot, point, lane_numbers() + i < count);
        for (int lane = 0; lane < wk_min(WK_LANES, count - i); lane++) {
            work->light[0][work->nodes[i + lane]] = light.x[lane];
            work->light[1][work->nodes[i + lane]] = light.y[lane];
            work->light[2][work->nodes[i + lane]] = light.z[lane];
        }
    }
    for (int channel = 0; channel < 3; channel++) {
        float *incoming = brick_channel(&shot->medium, index, WK_INCOMING + channel);
        interpolate(work->light[channel], stride);
        for (int i = 0; i < WK_BRICK_PITCH; i += WK_LANES) {
            store(incoming + i, load(incoming + i) + load(work->light[channel] + i) * shot->medium.albedo[channel]);
        }
    }
}

void WK_PASS(light_brick)(const void *job, int item, void *scratch)
{
    const wk_shot *shot = job;
    if (!shot->medium.bricks[item + 1].smoky) {
        return;
    }
    if (shot->lamp_count > 0) {
        add_light(shot, item + 1, shot->lamp_stride, from_lamps, scratch);
    }
    if (shot->ambient[0] + shot->ambient[1] + shot->ambient[2] > 0) {
        add_light(shot, item + 1, shot->ambient_stride, from_the_sky, scratch);
    }
}

void WK_PASS(find_walls)(const void *job, int item, void *scratch)
{
    (void)scratch;
    const wk_shot *shot = job;
    const wk_fluence *fluence = &shot->fluence;
    const float side = (float)fluence->side * shot->medium.voxel_size;
    for (int y = 0; y < fluence->counts[1]; y++) {
        uint8_t *row = fluence->walled + fluence->counts[0] * (y + (ptrdiff_t)fluence->counts[1] * item);
        for (int x = 0; x < fluence->counts[0]; x += WK_LANES) {
            const real3 cell = make3(to_real(lane_numbers() + x), splat((float)y), splat((float)item));
            const real shift = splat(0.5f * (side + shot->medium.voxel_size));
            const real3 centre =
                along3(plus3(splat3(shot->medium.origin), make3(shift, shift, shift)), cell, splat(side));
            const whole walled = wall_distance(shot, centre, side) < WK_CELL_REACH * side;
            for (int lane = 0; lane < wk_min(WK_LANES, fluence->counts[0] - x); lane++) {
                row[x + lane] = walled[lane] != 0;
            }
        }
    }
}

void WK_PASS(add_fluence)(const void *job, int item, void *scratch)
{
    const wk_shot *shot = job;
    const wk_medium *medium = &shot->medium;
    if (!medium->bricks[item + 1].smoky) {
        return;
    }
    const int32_t *tile = medium->grid->tiles[medium->bricks[item + 1].slot].at;
    const float middle[3] = {(float)tile[0] * WK_SIDE + 3.5f, (float)tile[1] * WK_SIDE + 3.5f,
                             (float)tile[2] * WK_SIDE + 3.5f};
    const float reach = (float)(WK_SIDE + shot->fluence.side) * medium->voxel_size;
    if (any_lane(wall_distance(shot, times3(splat3(middle), splat(medium->voxel_size)), reach) < reach)) {
        add_light(shot, item + 1, 1, from_photons_by_walls, scratch);
    } else {
        add_light(shot, item + 1, wk_min(shot->fluence.side, 2), from_photons, scratch);
    }
}
