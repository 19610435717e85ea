/* A scene's particle systems. Each field is a row of the table in system_rows.c, which says what it means. */
#ifndef WK_SCENE_SYSTEMS_H
#define WK_SCENE_SYSTEMS_H

#include "scene/parts.h"
#include "scene/texture.h"

#define WK_MOST_PARTICLES 1e9 /* alive in a system, and as its rate or count */
#define WK_MOST_GENERATIONS 8 /* parents above a system */
#define WK_SHORTEST_LIFE 1e-4 /* seconds; also between two bursts */

enum { WK_FROM_VOLUME, WK_FROM_SURFACE };
enum { WK_RANDOM_SPACING, WK_REGULAR_SPACING, WK_GAUSSIAN_SPACING };
enum { WK_WORLD_SPACE, WK_LOCAL_SPACE };
enum { WK_PLANAR_PROFILE, WK_SPHERICAL_PROFILE, WK_GAUSSIAN_PROFILE };
enum { WK_AT_DEATH, WK_AT_HIT, WK_ALONG_TRAIL };
enum { WK_IN_FLAME, WK_IN_SOOT };
enum { WK_DIES_OUTSIDE = 1, WK_DIES_OFF_SCREEN = 2, WK_DIES_INVISIBLE = 4, WK_DIES_ON_HIT = 8 };
enum { WK_ADD, WK_ALPHA };
enum { WK_DISC_SPRITE, WK_PUFF_SPRITE, WK_FLAME_SPRITE };
enum { WK_LINEAR_FALLOFF, WK_GAUSSIAN_FALLOFF, WK_NO_FALLOFF };

enum {
    WK_POINT_STYLE,
    WK_SPRITE_STYLE,
    WK_STREAK_STYLE,
    WK_RIBBON_STYLE,
    WK_SURFACE_STYLE,
    WK_LINE_STYLE,
    WK_POLYGON_STYLE,
    WK_ELLIPSE_STYLE,
    WK_SPHERE_STYLE
};

typedef struct wk_parent {
    struct wk_item item;
    GLOBAL const char *system;
    int at, fire;
    int index; /* of that system, or -1 */
} wk_parent;

typedef struct wk_bounce {
    struct wk_item item;
    struct wk_value restitution, friction;
} wk_bounce;

typedef GLOBAL struct wk_feed_settings {
    struct wk_item item;
    wk_list fuel; /* wk_amount */
    struct wk_value soot, heat, size;
} wk_feed_settings;

typedef GLOBAL struct wk_draw_settings {
    struct wk_item item;
    int style, blend, sprite, falloff, sides;
    GLOBAL const char *texture;
    double cells[2], cell_rate, aspect, softness, length, taper, glow;
    bool lit, shadows;
    struct wk_texture image; /* with no levels if there is no texture */
} wk_draw_settings;

typedef GLOBAL struct wk_system {
    struct wk_body body;
    int from, spacing, sites, steady, space;
    struct wk_value rate, rate_per_pixel, count, every, inherit;
    double start, stop, warm_up;
    wk_parent parent;

    struct wk_value life, life_frames, attenuation, speed, direction, spread;
    struct wk_value size, color, brightness, mass, charge, angle, spin;

    struct wk_value gravity, wind, drag, air_velocity, velocity, spherical_velocity, random_velocity, follow_fire;
    int velocity_profile;
    wk_list forces; /* wk_force_settings */
    double max_step;
    wk_bounce bounce;
    struct wk_feed_settings feeds_fire;

    wk_list die_when; /* wk_choice */
    wk_bounds bounds;
    struct wk_draw_settings draw;

    unsigned deaths;                 /* the meanings in `die_when` */
    unsigned children;               /* a bit for each `at` that some child has */
    bool outward;                    /* `direction: outward` */
    bool of_fire;                    /* its parent is the fire */
    bool early;                      /* it or a descendant feeds the fire, so it moves before the fire does */
    double alive;                    /* at most about this many at once */
    double per_second, longest_life; /* at most so many births, and so many seconds */
} wk_system;

static inline bool wk_is_puff(const wk_draw_settings *draw)
{
    return draw->style == WK_SPRITE_STYLE && draw->texture == NULL && draw->sprite != WK_DISC_SPRITE;
}

static inline bool wk_meets_solids(const wk_system *system)
{
    return system->bounce.item.node != NULL || (system->deaths & WK_DIES_ON_HIT) != 0 ||
           (system->children >> WK_AT_HIT & 1) != 0;
}

/* Whether it is drawn back to where it has been. */
static inline bool wk_has_tail(const wk_system *system)
{
    return system->draw.style == WK_STREAK_STYLE || system->draw.style == WK_LINE_STYLE;
}

#endif
