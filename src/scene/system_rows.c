/* The parameter table's rows for particle systems and placed forces. */
#include "scene/rows.h"

#define FAST 1e6   /* m/s, or m/s^2 */
#define LONG 1e6   /* seconds */
#define STRONG 1e9 /* of a force */

/* clang-format off */
#define FORCE(field) KEY(wk_force_settings, field)
#define FORCE_WORD(unused, type, name, keys) {name, type},
static const wk_parameter force_rows[] = {
    {FORCE(type), WK_WORD, NULL, NO_RANGE,
     "`random`, `attract` and `electromagnetic` accelerate. `vortex`, `flow` and `eddy` carry a particle and leave its "
     "own velocity alone. `drag` pulls toward the wind, and `curve` along a spline. `disturbance` breaks up the smoke's edge.", .flags = WK_REQUIRED,
     .words = (const wk_word[]){WK_FORCE_TYPES(FORCE_WORD, 0) {NULL, 0}}},
    {FORCE(strength), WK_VALUE, "1", "m/s^2", -STRONG, STRONG,
     "The longest random acceleration, or the RMS of curl noise; for `attract`, the pull one metre away. Below 0, it "
     "repels.", .only_for = WK_FORCES_WITH(WK_STRENGTH_KEY) | FOR(WK_DISTURBANCE)},
    {FORCE(size), WK_NUMBER, NULL, "m", 1e-4, FAR,
     "Makes it smooth curl noise, with features this large. Left out, the gas takes `turbulence_size`. Of a "
     "`disturbance`, its blocks; left out, three of the flow's voxels.", .only_for = FOR(WK_RANDOM_FORCE) | FOR(WK_DISTURBANCE)},
    {FORCE(pace), WK_NUMBER, "0.3", NULL, 0, 1000, "How fast that noise changes; 1 is the pace of a fire's turbulence.",
     .only_for = FOR(WK_RANDOM_FORCE)},
    {FORCE(interval), WK_NUMBER, "0.05", "s", 0.001, LONG, "With no `size`, each particle draws anew this often. So do a `disturbance`'s blocks.",
     .only_for = FOR(WK_RANDOM_FORCE) | FOR(WK_DISTURBANCE)},
    {FORCE(position), WK_VALUE, "[0, 0, 0]", "m", -FAR, FAR, "The point, a point of the axis, or a curve's origin.", .components = 3,
     .only_for = WK_FORCES_WITH(WK_POSITION_KEY)},
    {FORCE(axis), WK_VALUE, NULL, NULL, -FAR, FAR, "Makes it pull toward a line.", .components = 3,
     .only_for = WK_FORCES_WITH(WK_AXIS_KEY)},
    {FORCE(axis), WK_VALUE, "[0, 0, 1]", NULL, -FAR, FAR, "It turns anticlockwise when this points at the viewer.",
     .components = 3, .only_for = FOR(WK_VORTEX)},
    {FORCE(falloff), WK_NUMBER, "2", NULL, -4, 4, "The pull is `strength` / R to this power.",
     .only_for = WK_FORCES_WITH(WK_FALLOFF_KEY)},
    {FORCE(magnitude), WK_VALUE, "1", "rad/s", -1e6, 1e6, "How fast it turns, one metre from the axis.",
     .only_for = FOR(WK_VORTEX)},
    {FORCE(tightness), WK_NUMBER, "1", NULL, -4, 4,
     "It turns at `magnitude` / R to this power: 0 is a rigid wheel, and 2 a free vortex.", .only_for = FOR(WK_VORTEX)},
    {FORCE(core), WK_NUMBER, "0.05", "m", 1e-4, FAR,
     "R counts as at least this. Inside it, a pull fades to nothing at the centre.",
     .only_for = WK_FORCES_WITH(WK_CORE_KEY)},
    {FORCE(electric), WK_VALUE, "[0, 0, 0]", "N/C", -STRONG, STRONG, "A uniform field.", .components = 3,
     .only_for = FOR(WK_ELECTROMAGNETIC)},
    {FORCE(magnetic), WK_VALUE, "[0, 0, 0]", "T", -STRONG, STRONG, "A uniform field.", .components = 3,
     .only_for = FOR(WK_ELECTROMAGNETIC)},
    {FORCE(velocity), WK_VALUE, "[0, 0, 0]", "m/s", -FAST, FAST, "A uniform flow, added to that of a `file`.",
     .components = 3, .only_for = FOR(WK_FLOW)},
    {FORCE(diffusivity), WK_VALUE, "1", "m^2/s", 0, 1e6,
     "K: each axis's variance grows by 2Kt. With a `file`, it multiplies the grid.", .only_for = FOR(WK_EDDY)},
    {FORCE(file), WK_NAME, NULL, NO_RANGE, "A VDB file with a grid of velocities or of diffusivities, in metres.",
     .only_for = FOR(WK_FLOW) | FOR(WK_EDDY)},
    {FORCE(grid), WK_NAME, NULL, NO_RANGE, "Which grid, if the file holds several that fit and no `vel`.",
     .only_for = FOR(WK_FLOW) | FOR(WK_EDDY)},
    {FORCE(coupling), WK_VALUE, "5", "1/s", 0, 1e6, "How fast the gas takes on the velocity; for `drag` and `curve`, particles too.",
     .only_for = FOR(WK_VORTEX) | FOR(WK_FLOW) | FOR(WK_DRAG) | FOR(WK_CURVE_FORCE)},
    {.name = "points", offsetof(wk_force_settings, knots), WK_CORNERS, NULL, "m", -FAR, FAR, "A spline runs through these.",
     .components = 3, .fewest = 2, .most = WK_MOST_CORNERS, .flags = WK_REQUIRED | WK_WHERE_GIVEN, .only_for = FOR(WK_CURVE_FORCE)},
    {FORCE(closed), WK_FLAG, "false", NO_RANGE, "Joins its last point to its first.", OPTIONAL, .only_for = FOR(WK_CURVE_FORCE)},
    {FORCE(speed), WK_VALUE, "2", "m/s", -FAST, FAST, "Along the curve.", OPTIONAL, .only_for = FOR(WK_CURVE_FORCE)},
    {FORCE(radius), WK_VALUE, "0.5", "m", TINY, FAR, "It acts in full within half of this from the curve, and not at all beyond.",
     OPTIONAL, .only_for = FOR(WK_CURVE_FORCE)},
    {FORCE(suction), WK_VALUE, "5", "1/s", -1e4, 1e4, "The speed toward the curve, for each metre from it.", OPTIONAL,
     .only_for = FOR(WK_CURVE_FORCE)},
    {FORCE(orbit), WK_VALUE, "0", "rad/s", -1e4, 1e4, "How fast it turns about the curve.", OPTIONAL, .only_for = FOR(WK_CURVE_FORCE)},
    {FORCE(mask), WK_SECTION, NULL, NO_RANGE, "Where it acts.", OPTIONAL, .section = &wk_mask_section},
};
const wk_section wk_force_section = SECTION(wk_force_settings, force_rows);

static const wk_parameter parent_rows[] = {
    {KEY(wk_parent, system), WK_NAME, NULL, NO_RANGE,
     "The system whose particles bear these. `count` or `rate` is then per parent, and `position` is from the parent."},
    {KEY(wk_parent, at), WK_WORD, "death", NO_RANGE, "Along a `trail`, a `count` is spread over the parent's life.",
     WORDS({"death", WK_AT_DEATH}, {"hit", WK_AT_HIT}, {"trail", WK_ALONG_TRAIL})},
    {KEY(wk_parent, fire), WK_WORD, NULL, NO_RANGE,
     "In place of `system`: births lie in proportion to this grid, and there are none while it is empty.",
     WORDS({"flame", WK_IN_FLAME}, {"soot", WK_IN_SOOT})},
};
static const wk_section parent_section = SECTION(wk_parent, parent_rows);

static const wk_parameter bounce_rows[] = {
    {KEY(wk_bounce, restitution), WK_VALUE, "0.5", NULL, 0, 1, "The share of the speed into a solid that comes back."},
    {KEY(wk_bounce, friction), WK_VALUE, "0", NULL, 0, 1,
     "The share of the speed along it that a bounce takes; for a particle that slides, Coulomb's coefficient."},
    {KEY(wk_bounce, stick), WK_FLAG, "false", NO_RANGE,
     "Makes it a drop, which clings to what it hits, on walls and ceilings too. `restitution` then defaults to 0.", OPTIONAL},
    {KEY(wk_bounce, run), WK_VALUE, "0", "m/s", 0, 1000, "How fast such a drop runs down a wall under the Earth's gravity.", OPTIONAL},
};
static const wk_section bounce_section = SECTION(wk_bounce, bounce_rows);

static const wk_parameter feed_rows[] = {
    {KEY(wk_feed_settings, fuel), WK_AMOUNTS, NULL, NULL, 0, 1,
     "A real fuel's share of the `power` or `mass`; for one of the paper's, the least share of each voxel on its path."},
    {KEY(wk_feed_settings, power), WK_VALUE, NULL, "kW", 0, 1e10,
     "What each particle's real fuel gives. Left out, what a pool as large as a ball of that `size` gives.", .flags = WK_WHERE_GIVEN},
    {KEY(wk_feed_settings, mass), WK_VALUE, NULL, "kg", 0, 1e8, "In place of `power`: what each gives off over its life.",
     .flags = WK_WHERE_GIVEN},
    {KEY(wk_feed_settings, soot), WK_VALUE, "0", NULL, 0, 1000, "The least soot there."},
    {KEY(wk_feed_settings, heat), WK_VALUE, "0", "K", 0, HOT,
     "The least rise there above the air's temperature. With `fuel`, the default is 800."},
    {KEY(wk_feed_settings, size), WK_VALUE, NULL, "m", 0, FAR,
     "The path's width, which counts as at least two voxels. Left out, the particle's size."},
    {KEY(wk_feed_settings, smoke_color), WK_COLOR, NULL, NULL, 0, 1, "That of its soot and of its fuel's smoke, in place of the look's.",
     OPTIONAL},
    {KEY(wk_feed_settings, momentum), WK_VALUE, NULL, NULL, 0, 1000,
     "The gas gets this share of the momentum that `follow_fire` takes from the particle's `mass`. 1 conserves it.", OPTIONAL},
    {KEY(wk_feed_settings, water), WK_VALUE, NULL, "kg", 0, 1e6,
     "What each holds. It boils off over its life wherever the gas is hot, and all of it wets a source that it reaches.", OPTIONAL},
};
static const wk_section feed_section = SECTION(wk_feed_settings, feed_rows);

const wk_word wk_style_words[] = {
    {"point", WK_POINT_STYLE}, {"sprite", WK_SPRITE_STYLE}, {"streak", WK_STREAK_STYLE}, {"ribbon", WK_RIBBON_STYLE},
    {"surface", WK_SURFACE_STYLE}, {"line", WK_LINE_STYLE}, {"polygon", WK_POLYGON_STYLE},
    {"ellipse", WK_ELLIPSE_STYLE}, {"sphere", WK_SPHERE_STYLE}, {"mesh", WK_MESH_STYLE},
    {"scorch", WK_SCORCH_STYLE}, {NULL, 0}};

#define DRAW(field) KEY(wk_draw_settings, field)
static const wk_parameter draw_rows[] = {
    {DRAW(style), WK_WORD, "sprite", NO_RANGE, "A style ignores the keys of the others. A `mesh` is a solid that tumbles by its `spin`, and a `scorch` blackens the solids within its `size` by its alpha.", .words = wk_style_words},
    {DRAW(blend), WK_WORD, NULL, NO_RANGE, "Left out, points and streaks `add` and the rest use `alpha`.", WK_PICTURE,
     WORDS({"add", WK_ADD}, {"alpha", WK_ALPHA})},
    {DRAW(sprite), WK_WORD, "disc", NO_RANGE, "A sprite with no `texture`: a soft disc, or one of 16 puffs of smoke or flame.",
     WK_PICTURE, WORDS({"disc", WK_DISC_SPRITE}, {"puff", WK_PUFF_SPRITE}, {"flame", WK_FLAME_SPRITE})},
    {DRAW(texture), WK_NAME, NULL, NO_RANGE, "A picture's file for a sprite. The particle's colour multiplies it.",
     WK_PICTURE},
    {DRAW(cells), WK_NUMBER, "[1, 1]", NULL, 1, 256, "A flipbook's columns and rows, read from the top left.",
     WK_PICTURE, .components = 2, .flags = WK_WHOLE},
    {DRAW(cell_rate), WK_NUMBER, "0", "1/s", 0, 1e4, "Loops the flipbook at this rate; 0 plays it once over a life.",
     WK_PICTURE},
    {DRAW(softness), WK_NUMBER, "0.5", "sizes", 0, 100, "A sprite fades over this depth in front of a solid.", WK_PICTURE},
    {DRAW(length), WK_NUMBER, "0.03", "s", 0, 100, "A streak or line reaches back to where the particle was so long ago."},
    {DRAW(taper), WK_NUMBER, "0", NULL, 0, 1,
     "Takes this share from the alpha of a streak's tail, and half as much from its size. Born in flames, the default is 1.",
     WK_PICTURE},
    {DRAW(falloff), WK_WORD, NULL, NO_RANGE,
     "From the middle of a streak, ribbon or line to its edge. Left out, `linear` for a streak and else `none`.", WK_PICTURE,
     WORDS({"linear", WK_LINEAR_FALLOFF}, {"gaussian", WK_GAUSSIAN_FALLOFF}, {"none", WK_NO_FALLOFF})},
    {DRAW(sides), WK_INTEGER, "3", NULL, 3, 32, "Of a polygon.", WK_PICTURE},
    {DRAW(aspect), WK_NUMBER, NULL, NULL, 0.01, 100,
     "Height over width, of a sprite, polygon or ellipse. Left out, 0.5 for an ellipse, a texture's own, or 1.",
     WK_PICTURE},
    {DRAW(lit), WK_FLAG, NULL, NO_RANGE,
     "The colour is matte, and shows the lights, the fire and the ambient light. Left out, true for `surface` and `sphere`.",
     WK_LIGHT},
    {DRAW(glow), WK_NUMBER, NULL, NULL, 0, BRIGHT,
     "Scales the light that it casts as a ball of its size and colour. Left out, 1 if it adds and is not lit, else 0.",
     WK_LIGHT},
    {DRAW(shadows), WK_FLAG, "false", NO_RANGE, "It shades `lit` particles, itself too, and smoke and solids.", WK_LIGHT},
    {DRAW(shape), WK_SECTION, NULL, NO_RANGE,
     "Of a `mesh`: any shape with a volume, scaled so that its longest side is the `size`. Left out, shards of stone.", WK_LIGHT,
     OPTIONAL, .section = &wk_shape_section},
    {DRAW(mottle), WK_NUMBER, "0.4", NULL, 0, 1, "Of a `mesh`, as of a solid.", WK_LIGHT, OPTIONAL},
};
static const wk_section draw_section = SECTION(wk_draw_settings, draw_rows);

#define SYSTEM(field) KEY(wk_system, field)
static const wk_parameter system_rows[] = {
    BODY_ROWS(.fallback = "{type: point}"),
    {SYSTEM(from), WK_WORD, "volume", NO_RANGE, "Uniform by volume or by area. A flat shape or an open mesh has only area.",
     WORDS({"volume", WK_FROM_VOLUME}, {"surface", WK_FROM_SURFACE})},
    {SYSTEM(spacing), WK_WORD, "random", NO_RANGE,
     "`gaussian` crowds the middle, or the middle of a band or tube, with the rim at three standard deviations.",
     WORDS({"random", WK_RANDOM_SPACING}, {"regular", WK_REGULAR_SPACING}, {"gaussian", WK_GAUSSIAN_SPACING})},
    {SYSTEM(sites), WK_INTEGER, NULL, NULL, 1, 1e9,
     "Births take turns among this many fixed places, each with a ribbon of its own. Left out, `regular` spacing has "
     "one for each particle of a burst or a steady flow."},
    {SYSTEM(rate), WK_VALUE, NULL, "1/s", 0, WK_MOST_PARTICLES,
     "Births a second; with `vary`, drawn anew each frame. With no other way of birth, 100."},
    {SYSTEM(rate_per_pixel), WK_VALUE, NULL, "1/s", 0, WK_MOST_PARTICLES,
     "Births a second for each pixel that the shape covers."},
    {SYSTEM(count), WK_VALUE, NULL, NULL, 0, WK_MOST_PARTICLES,
     "A burst at `start`, rounded to a whole number. At a parent's death or hit, the default is 10."},
    {SYSTEM(every), WK_VALUE, NULL, "s", WK_SHORTEST_LIFE, LONG, "Repeats the burst."},
    {SYSTEM(steady), WK_INTEGER, NULL, NULL, 0, WK_MOST_PARTICLES,
     "Keeps this many alive: their births are spread over one life, and each death bears another."},
    {SYSTEM(start), WK_NUMBER, NULL, "s", -1e9, 1e9, "When it first emits. Left out, with the warm-up."},
    {SYSTEM(stop), WK_NUMBER, NULL, "s", -1e9, 1e9, "When it last emits. Left out, it never stops."},
    {SYSTEM(warm_up), WK_NUMBER, "0", "s", 0, 3600, "Simulated before time 0, if that is longer than the scene's."},
    {SYSTEM(parent), WK_SECTION, NULL, NO_RANGE, "Bears these from other particles, or from the fire.",
     .section = &parent_section},
    {SYSTEM(inherit), WK_VALUE, "0", NULL, -100, 100, "The share of the emitter's, parent's or gas's velocity at birth."},
    {SYSTEM(space), WK_WORD, "world", NO_RANGE, "With `local`, particles move and turn with their emitter.",
     WORDS({"world", WK_WORLD_SPACE}, {"local", WK_LOCAL_SPACE})},

    {SYSTEM(life), WK_VALUE, "1", "s", WK_SHORTEST_LIFE, LONG, "The age at which it dies."},
    {SYSTEM(life_frames), WK_VALUE, NULL, "frames", 0.01, LONG,
     "In place of `life`: a store that each frame lowers by `attenuation`."},
    {SYSTEM(attenuation), WK_VALUE, "1", NULL, 1e-3, 1e6, "What a frame takes from `life_frames`."},
    {SYSTEM(speed), WK_VALUE, "0", "m/s", -FAST, FAST, "At birth."},
    {SYSTEM(direction), WK_VALUE, "[0, 0, 1]", NULL, -FAR, FAR,
     "In the emitter's own axes. `outward` is the shape's normal; for a point, any way, or the normal of what the "
     "parent hit.", .components = 3, WORDS({"outward", 0})},
    {SYSTEM(spread), WK_VALUE, "0", "degrees", 0, 180, "Half the angle of the cap about it; 180 is every way."},
    {SYSTEM(size), WK_VALUE, "0.05", "m", 0, FAR, "Its diameter. Born in flames, the default is 0.003 k, give or take 80%."},
    {SYSTEM(color), WK_COLOR, "1", NULL, 0, BRIGHT, "With alpha, which is 1 if left out and counts as at most 1."},
    {SYSTEM(brightness), WK_VALUE, "1", NULL, 0, BRIGHT, "Multiplies the colour. Born in flames, the default is 4, give or take 80%."},
    {SYSTEM(mass), WK_VALUE, "1", "kg", 1e-9, 1e9, "Divides `drag` and `charge`."},
    {SYSTEM(charge), WK_VALUE, "1", "C", -1e6, 1e6, "For `electromagnetic` forces."},
    {SYSTEM(angle), WK_VALUE, "0", "degrees", -1e6, 1e6, "Turns it anticlockwise in the picture."},
    {SYSTEM(spin), WK_VALUE, "0", "degrees/s", -1e6, 1e6, "Adds to that angle."},

    {SYSTEM(gravity), WK_VALUE, "[0, 0, 0]", "m/s^2", -FAST, FAST, "An acceleration.", .components = 3},
    {SYSTEM(wind), WK_VALUE, "[0, 0, 0]", "m/s^2", -FAST, FAST, "Another acceleration, as in Vega.", .components = 3},
    {SYSTEM(drag), WK_VALUE, "0", "kg/s", 0, 1e6, "The acceleration is -drag (v - air_velocity) / mass."},
    {SYSTEM(air_velocity), WK_VALUE, "[0, 0, 0]", "m/s", -FAST, FAST, "What `drag` pulls toward.", .components = 3},
    {SYSTEM(velocity), WK_VALUE, NULL, "m/s", -FAST, FAST, "Added to its motion, without building up.", .components = 3},
    {SYSTEM(spherical_velocity), WK_VALUE, NULL, "m/s", -FAST, FAST,
     "The same, along the way from the emitter's centre to where it was born."},
    {SYSTEM(random_velocity), WK_VALUE, NULL, "m/s", -FAST, FAST, "The same, times a vector drawn once in the unit ball."},
    {SYSTEM(velocity_profile), WK_WORD, "planar", NO_RANGE,
     "Scales the z part of `speed` and `velocity` by 1, by sqrt(1 - r^2) or by exp(-4.5 r^2), r being how far from the "
     "axis to the rim it was born.",
     WORDS({"planar", WK_PLANAR_PROFILE}, {"spherical", WK_SPHERICAL_PROFILE}, {"gaussian", WK_GAUSSIAN_PROFILE})},
    {SYSTEM(follow_fire), WK_VALUE, NULL, "1/s", 0, 1e6, "Drag toward the fire's flow, which is `fire.wind` far from it."},
    {SYSTEM(forces), WK_LISTED, NULL, NULL, 0, WK_MOST_FORCES, "Placed forces.", .section = &wk_force_section},
    {SYSTEM(max_step), WK_NUMBER, "0.01", "s", 1e-5, LONG,
     "Motion that has no closed form goes in steps no longer than this, up to 256 in a frame."},
    {SYSTEM(bounce), WK_SECTION, NULL, NO_RANGE, "Makes it meet solids, as a point.", .section = &bounce_section},
    {SYSTEM(feeds_fire), WK_SECTION, NULL, NO_RANGE, "Makes its path a source of the fire.", .section = &feed_section},

    {SYSTEM(die_when), WK_WORDS, "[]", NO_RANGE,
     "Besides age: it leaves `bounds`; it leaves the picture; its alpha is 0, or it is black and additive, or it has "
     "the background's colour; it touches a solid.",
     WORDS({"outside", WK_DIES_OUTSIDE}, {"off_screen", WK_DIES_OFF_SCREEN}, {"invisible", WK_DIES_INVISIBLE},
           {"hit", WK_DIES_ON_HIT})},
    {SYSTEM(bounds), WK_SECTION, NULL, NO_RANGE, "For `die_when: [outside]`.", .section = &wk_bounds_section},
    {SYSTEM(draw), WK_SECTION, NULL, NO_RANGE, "How it looks.", WK_PICTURE, .section = &draw_section},
};
const wk_section wk_system_section = SECTION(wk_system, system_rows);
/* clang-format on */
