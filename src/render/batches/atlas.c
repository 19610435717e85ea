/* The textures of a scene's batches. All the built-in shapes share an atlas, so that its systems share a draw call. */
#include "compute/random.h"
#include "render/batches/batches.h"
#include "render/batches/halves.h"
#include "render/renderer.h"

#include <string.h>

#define ATLAS_LEVELS 4 /* coarser ones would mix the cells */
#define MOTTLE_SIDE 128
#define PUFFS (WK_PUFF_COLUMNS * WK_PUFF_COLUMNS)

enum { OWN_PICTURE, SOFT_DISC, OVAL, BALL, POLYGON, CAPSULE, LIT_PUFF, GLOWING_PUFF, FLAME_PUFF };

/* A run of cells. `detail` is a polygon's sides, or a capsule's falloff. */
typedef struct picture {
    int kind, detail;
} picture;

static picture picture_of(const wk_draw_settings *draw)
{
    switch (draw->style) {
    case WK_STREAK_STYLE:
    case WK_RIBBON_STYLE:
    case WK_LINE_STYLE:
        return (picture){CAPSULE, draw->falloff};
    case WK_POLYGON_STYLE:
        return (picture){POLYGON, draw->sides};
    case WK_SPHERE_STYLE:
        return (picture){draw->lit ? OVAL : BALL, 0};
    case WK_SURFACE_STYLE:
    case WK_ELLIPSE_STYLE:
        return (picture){OVAL, 0};
    default:
        return (picture){wk_has_picture(draw)              ? OWN_PICTURE
                         : !wk_is_puff(draw)               ? SOFT_DISC
                         : draw->lit                       ? LIT_PUFF
                         : draw->sprite == WK_FLAME_SPRITE ? FLAME_PUFF
                                                           : GLOWING_PUFF,
                         0};
    }
}

/* A flame has its smoke's puffs and then its fire's. */
static int cells_in(picture own)
{
    return own.kind == FLAME_PUFF ? 2 * PUFFS : own.kind >= LIT_PUFF ? PUFFS : 1;
}

static void put_texel(uint16_t *texel, real3 light, float alpha)
{
    const float parts[4] = {light.x, light.y, light.z, alpha};
    for (int channel = 0; channel < 4; channel++) {
        texel[channel] = (uint16_t)half_of(parts[channel]);
    }
}

static void read_texel(const wk_texture *texture, ptrdiff_t index, float out[4])
{
    const int32_t *words = wk_texels(texture, 0);
    for (int channel = 0; channel < 4; channel++) {
        out[channel] =
            (texture->floats ? ((const float *)words)[4 * index + channel]
                             : (float)((uint32_t)words[2 * index + channel / 2] >> 16 * (channel % 2) & 65535)) /
            65535;
    }
}

static void paint_puff(const wk_texture *puffs, int kind, int cell, int x, int y, uint16_t *out)
{
    float texel[4];
    read_texel(puffs,
               cell % WK_PUFF_COLUMNS * WK_ATLAS_CELL + x +
                   (ptrdiff_t)puffs->width * (cell % PUFFS / WK_PUFF_COLUMNS * WK_ATLAS_CELL + y),
               texel);
    const float tilt = length2(2 * texel[0] - 1, 2 * texel[1] - 1);
    const float deep = texel[2] * texel[2] * texel[2] * at_least(1 - tilt * tilt, 0);
    const real3 tint = cell >= PUFFS ? flame_tint(deep * texel[3]) : make3(1, 1, 1);
    put_texel(out, times3(tint, texel[3] * texel[2] * (kind == LIT_PUFF ? 1 : 1.4f * deep)), texel[3]);
}

/* u and v run from -1 to 1, with v down. */
static float cover_of(picture own, float u, float v)
{
    const float out = length2(u, v);
    float inside = 1 - out;
    if (own.kind == SOFT_DISC) {
        return soft_disc_cover(out * out);
    }
    if (own.kind == CAPSULE && own.detail != WK_NO_FALLOFF) {
        return own.detail == WK_LINEAR_FALLOFF ? at_least(inside, 0) : gaussian_cover(out * out);
    }
    for (int side = 0; side < own.detail && own.kind == POLYGON; side++) {
        const rotation2 normal = turning_of(((float)side + 0.5f) / (float)own.detail);
        inside = minimum(inside, turning_of(0.5f / (float)own.detail).cosine - u * normal.sine + v * normal.cosine);
    }
    return edge_cover(inside * WK_ATLAS_SHAPE / 2);
}

static void paint_cell(const wk_texture *puffs, picture own, int cell, uint16_t *corner)
{
    for (int y = 0; y < WK_ATLAS_CELL; y++) {
        for (int x = 0; x < WK_ATLAS_CELL; x++) {
            uint16_t *out = corner + 4 * (x + (ptrdiff_t)y * WK_ATLAS_CELL * WK_ATLAS_COLUMNS);
            const float u = (2 * (float)x + 1 - WK_ATLAS_CELL) / WK_ATLAS_SHAPE;
            const float v = (2 * (float)y + 1 - WK_ATLAS_CELL) / WK_ATLAS_SHAPE;
            const real3 normal = unit3(make3(u, v, square_root(at_least(1 - u * u - v * v, 0))));
            const float shade = own.kind == BALL ? 0.2f + 0.8f * matte_share(normal, make3(-0.36f, -0.48f, 0.8f)) : 1;
            if (own.kind >= LIT_PUFF) {
                paint_puff(puffs, own.kind, cell, x, y, out);
            } else {
                put_texel(out, times3(make3(shade, shade, shade), cover_of(own, u, v)), cover_of(own, u, v));
            }
        }
    }
}

/* Value noise that repeats, about a mean of 1. Its first texel is plain. */
static void paint_mottle(uint16_t *texels)
{
    for (int index = 0; index < MOTTLE_SIDE * MOTTLE_SIDE; index++) {
        float tone = 1;
        for (int period = 8; period <= 64; period *= 2) {
            const int row = index / MOTTLE_SIDE;
            const float at[2] = {(float)(index % MOTTLE_SIDE * period) / MOTTLE_SIDE,
                                 (float)(row * period) / MOTTLE_SIDE};
            for (int corner = 0; corner < 4; corner++) {
                const int x = (int)at[0] + corner % 2;
                const int y = (int)at[1] + corner / 2;
                const int node = x % period + MOTTLE_SIDE * (y % period);
                tone += node == 0 ? 0
                                  : 0.22f * random_signed((uint32_t)node, (unsigned)period) *
                                        eased(1 - fabsf(at[0] - (float)x)) * eased(1 - fabsf(at[1] - (float)y));
            }
        }
        put_texel(texels + 4 * (ptrdiff_t)index, make3(tone, tone, tone), 1);
    }
}

/* Returns how many there are. Systems that look alike share theirs. */
static int number_cells(const wick_scene *scene, int *cells)
{
    int count = 0;
    for (int index = 0; index < scene->particles.count; index++) {
        const picture own = picture_of(&wk_system_at(scene, index)->draw);
        if (own.kind == OWN_PICTURE) {
            continue;
        }
        cells[index] = count;
        for (int other = 0; other < index; other++) {
            const picture earlier = picture_of(&wk_system_at(scene, other)->draw);
            cells[index] = earlier.kind == own.kind && earlier.detail == own.detail ? cells[other] : cells[index];
        }
        count += cells[index] == count ? cells_in(own) : 0;
    }
    return count;
}

static int levels_of(int side)
{
    return side > 1 ? 1 + levels_of(side / 2) : 1;
}

static size_t halves_in(const wick_texture *texture)
{
    return 4 * (size_t)texture->sides[0] * (size_t)texture->sides[1];
}

static bool lay_out(wick_batcher *batcher, int cells)
{
    wick_texture *textures = batcher->textures.data;
    textures[WK_ATLAS_TEXTURE] = (wick_texture){
        WK_ATLAS_TEXTURE,
        {WK_ATLAS_COLUMNS * WK_ATLAS_CELL, (cells + WK_ATLAS_COLUMNS - 1) / WK_ATLAS_COLUMNS * WK_ATLAS_CELL, 1},
        ATLAS_LEVELS,
        NULL};
    textures[WK_MOTTLE_TEXTURE] =
        (wick_texture){WK_MOTTLE_TEXTURE, {MOTTLE_SIDE, MOTTLE_SIDE, 1}, levels_of(MOTTLE_SIDE), NULL};
    size_t halves = halves_in(&textures[0]) + halves_in(&textures[1]);
    batcher->texture_count = WK_SYSTEM_TEXTURES;
    for (int index = 0; index < batcher->scene->particles.count; index++) {
        const wk_draw_settings *draw = &wk_system_at(batcher->scene, index)->draw;
        if (wk_has_picture(draw)) {
            const int id = ((int *)batcher->cells.data)[index] = batcher->texture_count++;
            const int cell = (int)fmin(draw->image->width / draw->cells[0], draw->image->height / draw->cells[1]);
            textures[id] = (wick_texture){id, {draw->image->width, draw->image->height, 1}, levels_of(cell / 4), NULL};
            halves += halves_in(&textures[id]);
        }
    }
    if (!wk_reserve(&batcher->budget, &batcher->texels, halves * sizeof(uint16_t))) {
        return false;
    }
    const uint16_t *next = memset(batcher->texels.data, 0, halves * sizeof(uint16_t));
    for (int id = 0; id < batcher->texture_count; next += halves_in(&textures[id++])) {
        textures[id].texels = next;
    }
    return true;
}

wick_status wk_lay_out_textures(wick_batcher *batcher, wick_error *error)
{
    const wick_scene *scene = batcher->scene;
    const int systems = scene->particles.count;
    for (int index = 0, pictures = 0; index < scene->particles.count; index++) {
        const wk_draw_settings *draw = &wk_system_at(scene, index)->draw;
        if (wk_has_picture(draw) && ++pictures > WICK_MOST_TEXTURES - WK_SYSTEM_TEXTURES) {
            return WK_FAIL(error, WICK_BAD_INPUT, "a batcher takes at most %d systems with a texture", pictures - 1);
        }
        if (wk_has_picture(draw) && draw->image == NULL) {
            return WK_FAIL(error, WICK_BAD_INPUT,
                           "particles.%.60s.draw.texture: the scene was read with no loader for it",
                           scene->facts.systems[index].name);
        }
    }
    if (!wk_reserve(&batcher->budget, &batcher->textures,
                    (size_t)(WK_SYSTEM_TEXTURES + systems) * sizeof(wick_texture)) ||
        !wk_reserve(&batcher->budget, &batcher->cells, (size_t)systems * sizeof(int)) ||
        !lay_out(batcher, number_cells(batcher->scene, batcher->cells.data))) {
        return WK_NO_MEMORY(error);
    }
    return WICK_OK;
}

bool wk_paint_textures(wick_batcher *batcher, wk_machine *machine)
{
    const int systems = batcher->scene->particles.count;
    const wick_texture *textures = batcher->textures.data;
    wk_buffer puffs = {0};
    paint_mottle((uint16_t *)textures[WK_MOTTLE_TEXTURE].texels);
    for (int index = 0, next = 0; index < systems; index++) {
        const wk_draw_settings *draw = &wk_system_at(batcher->scene, index)->draw;
        const picture own = picture_of(draw);
        const int first = ((const int *)batcher->cells.data)[index];
        if (own.kind >= LIT_PUFF && !wk_make_puffs(machine, &puffs)) {
            return false;
        }
        for (; own.kind != OWN_PICTURE && next < first + cells_in(own); next++) {
            const ptrdiff_t row = (ptrdiff_t)(next / WK_ATLAS_COLUMNS) * WK_ATLAS_CELL * WK_ATLAS_COLUMNS;
            paint_cell(puffs.data, own, next - first,
                       (uint16_t *)textures->texels + 4 * (row + next % WK_ATLAS_COLUMNS) * WK_ATLAS_CELL);
        }
        for (size_t half = 0; own.kind == OWN_PICTURE && half < halves_in(&textures[first]); half += 4) {
            float texel[4];
            read_texel(draw->image, (ptrdiff_t)half / 4, texel);
            put_texel((uint16_t *)textures[first].texels + half, splat3(texel), texel[3]);
        }
    }
    wk_release(&machine->budget, &puffs);
    return true;
}
