/* A solid within a burner turns to charcoal, which cracks into pieces and glows in the cracks. */
#ifndef WK_RENDER_SURFACE_CHARRING_H
#define WK_RENDER_SURFACE_CHARRING_H

#include "geometry/cellular_noise.h"
#include "geometry/mesh_calls.h"
#include "light/media/rays.h"
#include "render/packets.h"

#define CHARCOAL 0.02f /* albedos */
#define ASH 0.08f
#define LARGEST_PIECE 0.03f  /* metres */
#define COOLEST_EMBER 950.0f /* kelvin */
#define HOTTEST_EMBER 1480.0f

typedef struct finish {
    real3 color, glow;
    real3 bump; /* added to the normal */
} finish;

typedef struct burning {
    real amounts[WK_BURNER_CHANNELS];
} burning;

WK_INLINE real burner_amount(const wk_charring *charring, const wk_burner *burner, int channel, real3 point)
{
    if (burner->grid < 0) {
        return splat(burner->everywhere[channel]);
    }
    const real3 local = shape_space(&burner->shape, point);
    const real parts[3] = {local.x, local.y, local.z};
    real at[3];
    EACH_AXIS (axis) {
        const real share = 0.5f + parts[axis] * (0.5f / (burner->shape.half_size[axis] + burner->reach));
        at[axis] = clamped(share * (WK_BURNER_SIDE - 1), 0.0f, WK_BURNER_SIDE - 1.001f);
    }
    return trilinear(charring->nodes + burner->grid + (ptrdiff_t)channel * (WK_BURNER_FLOATS / WK_BURNER_CHANNELS),
                     WK_BURNER_SIDE, WK_BURNER_SIDE,
                     truncated(at[0]) + WK_BURNER_SIDE * (truncated(at[1]) + WK_BURNER_SIDE * truncated(at[2])),
                     fraction3(make3(at[0], at[1], at[2])));
}

WK_INLINE burning burning_at(const wk_charring *charring, real3 point, integer active)
{
    burning most = {{splat(0.0f), splat(0.0f)}};
    for (const wk_burner *burner = charring->burners; burner < charring->burners + charring->count; burner++) {
        const real3 offset = minus3(point, splat3(burner->shape.centre));
        const float radius =
            burner->shape.half_size[0] + burner->shape.half_size[1] + burner->shape.half_size[2] + burner->reach;
        const integer near = active & (dot3(offset, offset) < radius * radius);
        if (!any_lane(near)) {
            continue;
        }
        const real gap = distance_to(&burner->shape, point, 1.01f * burner->reach);
        const real depth = only_if(near, clamped(1.0f - gap * (1 / burner->reach), 0.0f, 1.0f));
        for (int channel = 0; channel < WK_BURNER_CHANNELS; channel++) {
            most.amounts[channel] =
                maximum(most.amounts[channel], depth * burner_amount(charring, burner, channel, point));
        }
    }
    return most;
}

/* The share of a solid's colour that scorch marks leave. The mottling's hollows catch more. */
WK_SELDOM real unscorched_share(const wk_opacity_grid *grid, real3 point, real tone, integer active)
{
    const real3 from_corner =
        times3(minus3(choose3(active, point, zero3()), splat3(grid->origin)), splat(1 / grid->cell_size));
    const real3 at = make3(clamped(from_corner.x, 0.0f, (float)grid->counts[0] - 1.001f),
                           clamped(from_corner.y, 0.0f, (float)grid->counts[1] - 1.001f),
                           clamped(from_corner.z, 0.0f, (float)grid->counts[2] - 1.001f));
    const real depth = trilinear(
        grid->cells, grid->counts[0], grid->counts[1],
        truncated(at.x) + grid->counts[0] * (truncated(at.y) + grid->counts[1] * truncated(at.z)), fraction3(at));
    return exponential(-depth / at_least(tone * tone, 0.2f));
}

/* A black body's in Rec. 709, from 900 to 1500 K. */
WK_INLINE real3 ember_glow(real kelvin)
{
    const real red = 46.0f * raised(kelvin * (1.0f / 2000), 13.5f);
    return make3(red, 0.3f * red * exponential(2.85f - 5700.0f / kelvin), 0.002f * red);
}

WK_SELDOM void char_solid(const wk_film *film, int index, real3 point, real3 normal, real distance, integer active,
                          finish *matter)
{
    const burning state = burning_at(&film->charring, point, active);
    active &= state.amounts[WK_CHARRED] > 0.0f;
    if (!any_lane(active)) {
        return;
    }
    const wk_surface *surface = &film->world.surfaces[index];
    const float size = surface->shape.type == WK_PLANE
                           ? LARGEST_PIECE
                           : fminf(0.35f * surface->shape.half_thickness + 1e-4f, LARGEST_PIECE);
    const real3 local = plus3(shape_space(&surface->shape, point), splat3(surface->slide));
    const real3 grain = make3(local.x / sqrtf(surface->shape.scale[0]), local.y / sqrtf(surface->shape.scale[1]),
                              local.z / sqrtf(surface->shape.scale[2]));
    const real3 at = choose3(active, times3(grain, splat(1 / size)), zero3());
    const real3 fine = layer_noise(film->charring.noises[1].layers, at);
    real draught = splat(0.0f);
    for (ptrdiff_t copy = 0; copy < (film->charring.mix[1] > 0 ? 2 : 1); copy++) {
        draught += film->charring.mix[copy] * noise_vector(&film->charring.noises[2 * copy], at).x;
    }
    const nearest_cell own = cell_near(along3(at, fine, splat(0.11f)), WK_NOISE_PERIOD);

    /* Cracks fade to their mean as they shrink to a pixel. */
    const real pixel = film->world.camera.pixel * (film->world.camera.orthographic ? splat(1.0f) : distance) / size;
    const real width = 0.1f + 0.07f * fine.y + pixel;
    const real crack = (1.0f - eased(at_most(own.to_border / width, 1.0f))) * (width - pixel) / width;
    const real charred = eased(clamped(2.2f * state.amounts[WK_CHARRED] - 0.3f + 0.28f * fine.x, 0.0f, 1.0f));
    /* Each piece is a dome, tilted its own way. */
    const real3 tilt =
        combined3(surface->shape.axes,
                  along3(make3(own.drawn.x - 0.5f, own.drawn.y - 0.5f, own.drawn.z - 0.5f), own.offset, splat(-1.3f)));
    const real3 bump = times3(across3(tilt, normal), only_if(active, charred / (1.0f + 8.0f * pixel)));
    matter->bump = plus3(matter->bump, bump);
    normal = unit3(plus3(normal, bump));
    const real ashen =
        state.amounts[WK_CHARRED] * eased(clamped(own.drawn.z + 0.5f * (normal.z + fine.z) - 0.7f, 0.0f, 1.0f));
    const real grey = blend(splat(CHARCOAL), splat(ASH), ashen) * (1.0f - 0.8f * crack);
    matter->color = choose3(active, blend3(matter->color, make3(grey, grey, grey), charred), matter->color);

    /* The rim of each piece is hotter than its face, and ash and the open sky cool that. */
    const real rim = at_least(1.0f - 1.7f * own.to_border, 0.0f);
    const real fanned = 0.46f + 0.45f * draught - 0.1f * normal.z;
    const real heat = state.amounts[WK_SMOULDERING] * (fanned + 0.2f * crack + 0.24f * rim * rim +
                                                       0.16f * (own.drawn.x - 0.8f) + 0.1f * fine.z - 0.3f * ashen);
    const real kelvin = blend(splat(COOLEST_EMBER), splat(HOTTEST_EMBER), clamped(heat, 0.0f, 1.0f));
    matter->glow = times3(transformed3(film->from_rec709, ember_glow(kelvin)),
                          only_if(active, charred * clamped(4.0f * heat, 0.0f, 1.0f) * film->charring.glows[index]));
}

#endif
