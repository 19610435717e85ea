/* A scene's particle systems. Each field is a row of the table in scene/system_rows.c, which says what it means. */
#ifndef WK_DATA_SYSTEM_H
#define WK_DATA_SYSTEM_H

#include "data/body.h"
#include "data/texture.h"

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
    WK_SPHERE_STYLE,
    WK_MESH_STYLE,
    WK_SCORCH_STYLE
};

WK_RECORD(wk_parent,
    HOST(wk_item item;
         GLOBAL const char *system;),
    PLAIN(int at, fire;
          int index; /* of that system, or -1 */));

WK_RECORD(wk_bounce, HOST(wk_item item;), EMBEDDED(wk_value, restitution, friction, run), PLAIN(bool stick;));

WK_RECORD(wk_feed_settings,
    HOST(wk_item item;
         struct wk_list fuel;), /* wk_amount */
    EMBEDDED(wk_value, soot, heat, size, power, mass, smoke_color, water, momentum));

WK_RECORD(wk_draw_settings,
    HOST(wk_item item;
         GLOBAL const char *texture;
         struct wk_geometry shape;
         double mottle;),
    BUFFER(wk_texture *, image), /* NULL unless a loader gave it */
    PLAIN(int style, blend, sprite, falloff, sides;
          double cells[2], cell_rate, aspect, softness, length, taper, glow;
          bool textured, lit, shadows;));

WK_RECORD(wk_system,
    EMBEDDED(wk_body, body),
    EMBEDDED(wk_value, rate, rate_per_pixel, count, every, inherit, life, life_frames, attenuation, speed, direction,
             spread, size, color, brightness, mass, charge, angle, spin, gravity, wind, drag, air_velocity, velocity,
             spherical_velocity, random_velocity, follow_fire),
    EMBEDDED(wk_parent, parent),
    EMBEDDED(wk_bounce, bounce),
    EMBEDDED(wk_feed_settings, feeds_fire),
    EMBEDDED(wk_bounds, bounds),
    EMBEDDED(wk_draw_settings, draw),
    HOST(struct wk_list forces;    /* wk_force_settings */
         struct wk_list die_when;), /* wk_choice */
    PLAIN(int from, spacing, sites, steady, space, velocity_profile;
          double start, stop, warm_up, max_step;

          unsigned deaths;   /* the meanings in `die_when` */
          unsigned children; /* a bit for each `at` that some child has */
          bool outward;      /* `direction: outward` */
          bool of_fire;      /* its parent is the fire */
          bool bounces;
          bool directed; /* it has a force that is masked or follows a curve, or it pushes the gas */
          bool early;        /* it or a descendant feeds the fire, so it moves before the fire does */
          double frame_seconds;
          double alive;                    /* at most about this many at once */
          double per_second, longest_life; /* at most so many births, and so many seconds */));

/* A particle's own seed varies where it is born. */
static inline wk_moment wk_emitter_moment(const wk_system *system, double time, uint32_t seed)
{
    return (wk_moment){time, system->body.life.life_from, system->body.life.life_to, seed};
}

static inline bool wk_is_puff(const wk_draw_settings *draw)
{
    return draw->style == WK_SPRITE_STYLE && !draw->textured && draw->sprite != WK_DISC_SPRITE;
}

/* Whether it is drawn among the solids or on them, and not over the picture. */
static inline bool wk_is_drawn_with_solids(const wk_draw_settings *draw)
{
    return draw->style == WK_MESH_STYLE || draw->style == WK_SCORCH_STYLE;
}

static inline bool wk_has_parent(const wk_system *system)
{
    return system->of_fire || system->parent.index >= 0;
}

static inline bool wk_tumbles_to_rest(const wk_system *system)
{
    return system->bounces && system->draw.style == WK_MESH_STYLE;
}

static inline bool wk_meets_solids(const wk_system *system)
{
    return system->bounces || (system->deaths & WK_DIES_ON_HIT) != 0 || (system->children >> WK_AT_HIT & 1) != 0;
}

/* Vega's, which add to the motion without building up. */
static inline bool wk_has_velocity_terms(const wk_system *system)
{
    return system->velocity.present || system->spherical_velocity.present || system->random_velocity.present;
}

/* Whether it is drawn back to where it has been. */
static inline bool wk_has_tail(const wk_system *system)
{
    return system->draw.style == WK_STREAK_STYLE || system->draw.style == WK_LINE_STYLE;
}

#endif
