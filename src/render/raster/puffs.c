/* The built-in sprites of smoke: balls of billowing noise, seen from the front. */
#include "geometry/noise_drift.h"
#include "render/renderer.h"

#define SIDE 128 /* texels of one puff */
#define STEPS 28
#define OCTAVES 4

typedef struct view {
    float alpha;
    float height; /* toward the eye, of what is seen */
    float bulge;  /* how far that lies out of the creases, from 0 to 1 */
} view;

/* Round tops between sharp creases, from about 0 to 1. */
static float billows_at(const wk_noise *noise, real3 point)
{
    float sum = 0;
    float weight = 0.95f;
    for (int octave = 0; octave < OCTAVES; octave++) {
        const real3 three = layer_noise(&noise->layers[octave % WK_NOISE_LAYERS], point);
        sum += weight * length2(three.x, three.y);
        point = times3(point, octave % 2 == 0 ? 1.4f : 3.2f);
        weight *= 0.45f;
    }
    return sum;
}

static view look_through(const wk_noise *noise, float x, float y)
{
    const float front = square_root(at_least(1 - x * x - y * y, 0));
    const float step = 2 * front / STEPS;
    view seen = {0, 1e-6f * front, 1e-6f};
    for (int index = 0; index < STEPS && seen.alpha < 0.99f && front > 0; index++) {
        const real3 point = make3(x, y, front - step * ((float)index + 0.5f));
        const float out = length3(point);
        const float billows = billows_at(noise, point);
        const float depth = at_least(0.36f + 0.5f * billows - out, 0) * eased(clamped((1 - out) * 8, 0, 1));
        const float stopped = (1 - seen.alpha) * (1 - exponential(-step * depth * (2.5f + 34 * depth)));
        seen.alpha += stopped;
        seen.height += stopped * point.z;
        seen.bulge += stopped * billows;
    }
    return (view){seen.alpha, seen.height / (seen.alpha + 1e-6f), seen.bulge / (seen.alpha + 1e-6f)};
}

static void make_puff(const void *args, int item, void *scratch)
{
    const wk_noise noise = wk_drifting_noise((uint32_t)item, 0.42, 1);
    view(*views)[SIDE] = scratch;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            views[y][x] = look_through(&noise, (2 * (float)x + 1) / SIDE - 1, (2 * (float)y + 1) / SIDE - 1);
        }
    }
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            const view *texel = &views[y][x];
            const float right = views[y][wk_min(x + 2, SIDE - 1)].height - views[y][wk_max(x - 2, 0)].height;
            const float down = views[wk_min(y + 2, SIDE - 1)][x].height - views[wk_max(y - 2, 0)][x].height;
            /* Thin smoke has no surface to speak of. */
            const float relief = -SIDE / 8.0f * 0.8f * texel->alpha;
            const real3 normal =
                unit3(make3(relief * right + (float)x / SIDE - 0.5f, relief * down + (float)y / SIDE - 0.5f, 1));
            const float open = 1 - texel->alpha * clamped(0.55f - 0.5f * texel->bulge, 0, 0.5f);
            wk_set_texel(args, item % WK_PUFF_COLUMNS * SIDE + x, item / WK_PUFF_COLUMNS * SIDE + y,
                         (float[4]){0.5f + 0.5f * normal.x, 0.5f + 0.5f * normal.y, open, texel->alpha});
        }
    }
}

bool wk_make_puffs(wk_machine *machine, wk_buffer *memory)
{
    const int side = WK_PUFF_COLUMNS * SIDE;
    if (memory->data != NULL) {
        return true;
    }
    if (!wk_reserve(&machine->budget, memory, wk_texture_bytes(side, side, false))) {
        return false;
    }
    const wk_texture *puffs = wk_lay_out_texture(side, side, false, memory->data);
    wk_run(machine, make_puff, puffs, WK_PUFF_COLUMNS * WK_PUFF_COLUMNS);
    wk_shrink_texture(puffs);
    wk_send(machine, memory->data, wk_texture_bytes(side, side, false));
    return true;
}
