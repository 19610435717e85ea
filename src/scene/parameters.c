#include "scene/rows.h"

/* clang-format off */
static const wk_parameter paint_rows[] = {
    {KEY(wk_paint, material), WK_NAME, NULL, NO_RANGE, "Takes the faces that have this material."},
    {KEY(wk_paint, texture), WK_NAME, NULL, NO_RANGE, "A picture's file, laid on by the mesh's first UVs: takes where it is bright."},
    {KEY(wk_paint, vertex_color), WK_FLAG, "false", NO_RANGE, "Takes where the first vertex colours are bright."},
    {KEY(wk_paint, weight), WK_NAME, NULL, NO_RANGE,
     "Takes where the vertices weigh most for this bone, or for this attribute of a glTF file, such as `_FIRE`."},
    {KEY(wk_paint, channel), WK_WORD, "grey", NO_RANGE, "Of the texture or the vertex colours; `grey` is the mean of the next three.",
     WORDS({"grey", -1}, {"red", 0}, {"green", 1}, {"blue", 2}, {"alpha", 3})},
    {KEY(wk_paint, threshold), WK_NUMBER, "0.5", NULL, 0, 1, "The least value that is taken, as the file stores it."},
    {KEY(wk_paint, invert), WK_FLAG, "false", NO_RANGE, "Takes the rest instead."},
};
static const wk_section paint_section = SECTION(wk_paint, paint_rows);

static const wk_parameter shape_rows[] = {
    {KEY(wk_geometry, type), WK_WORD, NULL, NO_RANGE,
     "Flat shapes and the torus lie in the XY plane; lines, cylinders and cones run along Z. A plane, for solids "
     "only, is all that lies below its own z = 0. A mesh or a curve has its own origin at its position. A `figure` is a mesh of a person 1.8 m tall, who walks on the spot toward +X at a pace of 1.2 m/s; its materials are `head`, `body`, `arms` and `legs`.", .flags = WK_REQUIRED,
     WORDS({"point", WK_POINT}, {"line", WK_LINE}, {"disc", WK_DISC}, {"sphere", WK_SPHERE}, {"ring", WK_RING},
           {"torus", WK_TORUS}, {"rectangle", WK_RECTANGLE}, {"box", WK_BOX}, {"polygon", WK_POLYGON},
           {"cylinder", WK_CYLINDER}, {"cone", WK_CONE}, {"plane", WK_PLANE}, {"mesh", WK_MESH}, {"curve", WK_CURVE},
           {"figure", WK_FIGURE})},
    {KEY(wk_geometry, radius), WK_VALUE, "0.3", "m", TINY, FAR,
     "For a ring or torus, to the middle of its band or tube; for a cone, of its base.",
     .only_for = FOR(WK_DISC) | FOR(WK_SPHERE) | FOR(WK_RING) | FOR(WK_TORUS) | FOR(WK_CYLINDER) | FOR(WK_CONE)},
    {KEY(wk_geometry, thickness), WK_VALUE, "0.1", "m", 0, FAR, "The width of the band, or the diameter of the tube.",
     .only_for = FOR(WK_RING) | FOR(WK_TORUS)},
    {KEY(wk_geometry, length), WK_VALUE, "1", "m", 0, FAR, "From end to end.", .only_for = FOR(WK_LINE)},
    {KEY(wk_geometry, height), WK_VALUE, "1", "m", TINY, FAR, "From end to end. A cone's tip points up.",
     .only_for = FOR(WK_CYLINDER) | FOR(WK_CONE)},
    {KEY(wk_geometry, size), WK_VALUE, "1", "m", 0, FAR, "The lengths of its sides.", .components = 2,
     .flags = WK_ONE_FOR_ALL, .only_for = FOR(WK_RECTANGLE)},
    {KEY(wk_geometry, size), WK_VALUE, "1", "m", 0, FAR, "The lengths of its sides.", .components = 3,
     .flags = WK_ONE_FOR_ALL, .only_for = FOR(WK_BOX)},
    {KEY(wk_geometry, points), WK_CORNERS, NULL, "m", -FAR, FAR, "Its corners in order, from its position.",
     .components = 2, .fewest = 3, .most = WK_MOST_CORNERS, .flags = WK_REQUIRED, .only_for = FOR(WK_POLYGON)},
    {KEY(wk_geometry, vertices), WK_CORNERS, NULL, "m", -FAR, FAR, "Each is [x, y, z], from its position.",
     .components = 3, .fewest = 3, .most = WK_MOST_NODES / 4, .only_for = FOR(WK_MESH)},
    {KEY(wk_geometry, triangles), WK_CORNERS, NULL, NULL, 0, WK_MOST_NODES,
     "Each is three indices of `vertices`, from 0, anticlockwise when seen from outside.",
     .components = 3, .fewest = 1, .most = WK_MOST_NODES / 4, .flags = WK_WHOLE, .only_for = FOR(WK_MESH)},
    {IMPORT(wk_geometry, file), WK_NAME, NULL, NO_RANGE,
     "In place of those two: an OBJ, PLY, STL, glTF, FBX, DAE, USD or Alembic file, with its animation, or the surface of a VDB grid; or a sequence with #### for its numbers.", .only_for = FOR(WK_MESH)},
    IMPORT_ROWS(wk_geometry, .only_for = FOR(WK_MESH)),
    {KEY(wk_geometry, paint), WK_SECTION, NULL, NO_RANGE, "Takes only the part of its surface where all of these hold.",
     OPTIONAL, .only_for = FOR(WK_MESH) | FOR(WK_FIGURE), .section = &paint_section},
    {KEY(wk_geometry, shell), WK_NUMBER, NULL, "m", 0, FAR,
     "Of a source, an emitter or a mask: makes it a layer this thick about the surface, with nothing inside.", OPTIONAL,
     .only_for = FOR(WK_MESH) | FOR(WK_FIGURE)},
    {.name = "points", offsetof(wk_geometry, knots), WK_CORNERS, NULL, "m", -FAR, FAR, "A spline runs through these.",
     .components = 3, .fewest = 2, .most = WK_MOST_CORNERS, .flags = WK_REQUIRED | WK_WHERE_GIVEN, .only_for = FOR(WK_CURVE)},
    {.name = "thickness", offsetof(wk_geometry, width), WK_NUMBER, "0.02", "m", 1e-4, FAR, "The diameter of the tube about it.",
     OPTIONAL, .only_for = FOR(WK_CURVE)},
    {KEY(wk_geometry, closed), WK_FLAG, "false", NO_RANGE, "Joins its last point to its first.", OPTIONAL, .only_for = FOR(WK_CURVE)},
};
const wk_section wk_shape_section = SECTION(wk_geometry, shape_rows);

#define RAMP_ROW(key, kind, unit, low, high, help) \
    {.name = key, offsetof(wk_mask_settings, ramps[kind]), WK_NUMBER, NULL, unit, low, high, help, .components = 2, OPTIONAL}

static const wk_parameter mask_rows[] = {
    BODY_ROWS(OPTIONAL),
    {KEY(wk_mask_settings, softness), WK_NUMBER, "0.1", "m", 0, FAR, "It is 1 inside the shape, and falls to 0 this far outside."},
    RAMP_ROW("temperature", WK_OVER_TEMPERATURE, "K", 0, HOT,
             "A ramp [a, b], which is 0 at a and 1 at b; either may be the higher. The ramps and the shape multiply."),
    RAMP_ROW("soot", WK_OVER_SOOT, NULL, 0, 1e6, "A ramp over the soot."),
    RAMP_ROW("speed", WK_OVER_SPEED, "m/s", 0, 1e6, "A ramp over the speed of the gas, or of the particle."),
    RAMP_ROW("height", WK_OVER_HEIGHT, "m", -FAR, FAR, "A ramp over z."),
    {KEY(wk_mask_settings, invert), WK_FLAG, "false", NO_RANGE, "Takes the whole mask from 1."},
};
const wk_section wk_mask_section = SECTION(wk_mask_settings, mask_rows);

#define MASK_ROW(key, kind) \
    {.name = key, offsetof(wk_fire_masks, of[kind]), WK_SECTION, NULL, NO_RANGE, "Limits `fire." key "`.", OPTIONAL, \
     .section = &wk_mask_section}

static const wk_parameter fire_mask_rows[] = {
    MASK_ROW("turbulence", WK_MASKED_TURBULENCE),   MASK_ROW("vorticity", WK_MASKED_VORTICITY),
    MASK_ROW("buoyancy", WK_MASKED_BUOYANCY),       MASK_ROW("cooling", WK_MASKED_COOLING),
    MASK_ROW("dissipation", WK_MASKED_DISSIPATION), MASK_ROW("soot_decay", WK_MASKED_SOOT_DECAY),
};
static const wk_section fire_mask_section = SECTION(wk_fire_masks, fire_mask_rows);

static const wk_word role_words[] = {{"matte", WK_MATTE}, {"holdout", WK_HOLDOUT}, {"catcher", WK_CATCHER}, {NULL, 0}};

static const wk_parameter solid_rows[] = {
    BODY_ROWS(.flags = WK_REQUIRED),
    {KEY(wk_solid, role), WK_WORD, NULL, NO_RANGE,
     "For compositing, a `holdout` cuts a hole that shows the background, and a `catcher` also adds the fire's light "
     "on it. Both still block and bounce light. Left out, `render.role`.", WK_PICTURE, .words = role_words},
    {KEY(wk_solid, color), WK_COLOR, "0.08", NULL, 0, 1, "The share of light that its matte surface gives back.",
     WK_LIGHT},
    {KEY(wk_solid, mottle), WK_NUMBER, "0", NULL, 0, 1, "Roughens the surface's colour and relief, as on bark or soil.",
     WK_LIGHT},
    {KEY(wk_solid, mottle_size), WK_NUMBER, "0.1", "m", 1e-4, FAR,
     "The size of the largest patches. They stretch with the solid's scale.", WK_LIGHT},
    {KEY(wk_solid, embers), WK_NUMBER, "1", NULL, 0, 1000,
     "Scales its glow where it chars, which is within a source of `solid_fuel` or of wood. At 0 it does not char.", WK_PICTURE},
};
static const wk_section solid_section = SECTION(wk_solid, solid_rows);

static const wk_parameter source_rows[] = {
    BODY_ROWS(.flags = WK_REQUIRED),
    {KEY(wk_source, fuel), WK_AMOUNTS, "1", NULL, 0, 1,
     "A real fuel's share of the `power` or `mass`; for one of the paper's, the least share of each voxel. A bare name is "
     "a share of 1, and `{}` is no fuel. If the scene declares no fuels, the first is `default`: heptane with little smoke, or as a "
     "`solid_fuel` wood."},
    {KEY(wk_source, power), WK_VALUE, NULL, "kW", 0, 1e10,
     "What its real fuel gives when it burns. Left out, what a pool of that fuel and area gives.", .flags = WK_WHERE_GIVEN},
    {KEY(wk_source, mass), WK_NUMBER, NULL, "kg", 0, 1e8,
     "In place of `power`: the real fuel that it gives off between `start` and `stop`.", .flags = WK_WHERE_GIVEN},
    {KEY(wk_source, solid_fuel), WK_AMOUNTS, NULL, NULL, 0, 1e6,
     "Fuel that the shape gives off once it is hot: a real one's kilograms in all, or the paper's share of each voxel, "
     "which may be more than 1. With it, the source has no `fuel` or `temperature` unless they are given."},
    {KEY(wk_source, soot), WK_VALUE, "0", NULL, 0, 1000, "The least soot inside the shape; g/m^3 with real fuels."},
    {KEY(wk_source, temperature), WK_VALUE, "1100", "K", 0, HOT,
     "The least temperature inside the shape. A real fuel comes out this hot instead, and unlit if that is under its "
     "`ignition`; left out, it comes out cold and lit."},
    {KEY(wk_source, velocity), WK_VALUE, NULL, "m/s", -1e4, 1e4,
     "Held inside the shape, along the scene's axes. Left out, the gas moves freely.", .components = 3},
    {KEY(wk_source, noise), WK_VALUE, "1", NULL, 0, 1,
     "Eats a drifting pattern out of the fuel, soot and heat, down to 1 - noise of them. A real fuel keeps its total.", REAL(0.5)},
    {KEY(wk_source, noise_size), WK_NUMBER, "0.08", "m", TINY, FAR, "The size of that pattern's features.", LENGTH},
    {KEY(wk_source, start), WK_NUMBER, NULL, "s", -1e9, 1e9, "When it first acts. Left out, with the warm-up."},
    {KEY(wk_source, stop), WK_NUMBER, NULL, "s", -1e9, 1e9,
     "When it last acts; equal to `start`, it acts once. Left out, it never stops."},
    {KEY(wk_source, speed), WK_VALUE, NULL, "m/s", -1e4, 1e4, "Adds to `velocity`, along `direction`.", OPTIONAL},
    {KEY(wk_source, direction), WK_VALUE, "[0, 0, 1]", NULL, -FAR, FAR,
     "In the source's own axes. `outward` is the shape's normal, and brings the gas that it blows.", .components = 3,
     OPTIONAL, WORDS({"outward", 0})},
    {KEY(wk_source, inherit), WK_VALUE, NULL, NULL, -100, 100,
     "Adds this share of its own motion to `velocity`, with its turning and a mesh's bending.", OPTIONAL},
    {KEY(wk_source, divergence), WK_VALUE, NULL, "1/s", -1e4, 1e4,
     "The volume that the gas in it gains each second, over its own. Below 0 it sucks gas away.", OPTIONAL},
    {KEY(wk_source, smoke_color), WK_COLOR, NULL, NULL, 0, 1,
     "That of its soot and of its fuel's smoke, in place of the look's. The flow carries and mixes it.", OPTIONAL},
    {KEY(wk_source, dousing), WK_NUMBER, NULL, "kg", 1e-9, 1e9,
     "The `water` that must reach it to put it out. Left out, 3 kg for each square metre of a source of fuel.", OPTIONAL},
};
const wk_section wk_source_section = SECTION(wk_source, source_rows);

static const wk_parameter fuel_rows[] = {
    {KEY(wk_fuel, like), WK_WORD, NULL, NO_RANGE,
     "Makes it a real fuel with this one's numbers. It may change the next three, `ignition`, `tint` and `pyrolysis`; "
     "the other keys are the paper's.", .flags = WK_WHERE_GIVEN, .words = wk_real_fuel_words},
    {KEY(wk_fuel, heat_of_combustion), WK_NUMBER, NULL, "MJ/kg", 1, 150, "Its need of oxygen changes in proportion.",
     .flags = WK_WHERE_GIVEN},
    {KEY(wk_fuel, soot_yield), WK_NUMBER, NULL, "kg/kg", 0, 0.5, "The soot that leaves its flame as smoke.",
     .flags = WK_WHERE_GIVEN},
    {KEY(wk_fuel, radiant_share), WK_NUMBER, NULL, NULL, 0, 0.6, "The share of its heat that leaves as radiation.",
     .flags = WK_WHERE_GIVEN},
    {KEY(wk_fuel, heat), WK_VALUE, "16000", "K", 0, 1e5, "The rise in temperature if a voxel full of it burnt."},
    {KEY(wk_fuel, burn_rate), WK_VALUE, "58", "1/s", 0, 1e6, "How fast it burns when it has enough oxygen.", RATE, .bulk_power = 0.6},
    {KEY(wk_fuel, oxygen), WK_VALUE, "3", NULL, 0, 1000,
     "The oxygen that it needs. A high need burns at the flame's rim, a low one in its core."},
    {KEY(wk_fuel, ignition), WK_VALUE, "400", "K", 0, HOT, "It burns only at or above this temperature."},
    {KEY(wk_fuel, soot), WK_VALUE, "2", NULL, 0, 1000, "Soot made per unit burnt."},
    {KEY(wk_fuel, tint), WK_COLOR, "0", NULL, 0, BRIGHT,
     "The light of the reaction itself, per metre and per unit burnt each second: blue for gas, green for copper."},
    {KEY(wk_fuel, pyrolysis), WK_VALUE, "570", "K", 0, HOT, "As `solid_fuel`, it turns into gas at or above this temperature."},
    {KEY(wk_fuel, release), WK_VALUE, "10", "1/s", 0, 1e6, "How much of it each voxel then gives off, less the source's `noise`."},
    {KEY(wk_fuel, ember), WK_VALUE, "0", "K", 0, HOT,
     "While it does, it keeps the gas there this hot. Above `pyrolysis`, a part that has caught stays alight."},
};
const wk_section wk_fuel_section = SECTION(wk_fuel, fuel_rows);

#define GRAPH_ROW(key, index) \
    {.name = key, offsetof(wk_color_graph, channels[index]), WK_NUMBER, NULL, "K", 0, HOT, \
     "[t0, t1, t2, p]: the channel is 0 up to t0, one half at t1 and 1 from t2 on; p makes the rise steeper.", \
     WK_LIGHT, .components = 4}

static const wk_parameter graph_rows[] = {
    GRAPH_ROW("red", 0), GRAPH_ROW("green", 1), GRAPH_ROW("blue", 2),
    {KEY(wk_color_graph, ramp), WK_RAMP, NULL, NULL, 0, BRIGHT,
     "In place of those three: colours that are joined by straight lines. The glow fades out under the coolest.", WK_LIGHT, OPTIONAL},
    {KEY(wk_color_graph, picture), WK_NAME, NULL, NO_RANGE,
     "In place of a `ramp`: a picture's file, read along its longer side, from the left or from the bottom.", WK_LIGHT, OPTIONAL},
    {KEY(wk_color_graph, range), WK_NUMBER, "[800, 1800]", "K", 0, HOT, "The temperatures at that picture's two ends.", WK_LIGHT,
     .components = 2, OPTIONAL},
};
static const wk_section graph_section = SECTION(wk_color_graph, graph_rows);

static const wk_parameter look_rows[] = {
    {KEY(wk_look, colors), WK_SECTION, "blackbody", NO_RANGE,
     "The colour of each temperature: Planck's law, a graph for each channel, a ramp or a picture.", WK_LIGHT, WORDS({"blackbody", 0}),
     .section = &graph_section},
    {KEY(wk_look, brightness), WK_VALUE, "30", NULL, 0, BRIGHT, "The glow of opaque matter at 2000 K. With real fuels the default is a black body's, if 1 is 25,000 cd/m^2.", WK_LIGHT,
     .bulk_power = -2.2, REAL(46)},
    {KEY(wk_look, contrast), WK_VALUE, "7", NULL, 0, 16, "The glow grows as this power of the temperature. At 13.5 it follows Planck's law in a flame. With a ramp or a picture for its `colors`, the fire's default is 3.", WK_LIGHT, REAL(13.5)},
    {KEY(wk_look, gas_glow), WK_VALUE, "0.1", "1/m", 0, 1e6, "Lets hot gas shine with no soot in it.", WK_LIGHT,
     PER_LENGTH, REAL(0)},
    {KEY(wk_look, edge), WK_VALUE, "0", NULL, 0, 1000,
     "Gives the paper's flames and `volumes` a crisp outline: soot thinner than this glows only a quarter as much. 0 is the plain physics.", WK_LIGHT},
    {KEY(wk_look, rim), WK_VALUE, "4", NULL, 0, 100,
     "The extra glow of a thin shell at that edge, which draws a flame's folds as bright lines.", WK_LIGHT},
    {KEY(wk_look, wrinkles), WK_VALUE, "1", NULL, 0, 2,
     "Scales the detail, too small for the voxels, that is added to real gas: a flame's ribs and folds, and thick smoke's billows.", WK_LIGHT},
    {KEY(wk_look, smoke_density), WK_VALUE, "14", "1/m", 0, 1e6, "Extinction per unit of soot.", WK_LIGHT, PER_LENGTH, REAL(8.7)},
    {KEY(wk_look, smoke_color), WK_COLOR, "0.25", NULL, 0, 1,
     "The share of that extinction which scatters. The rest absorbs, and glows when hot, in the flame's own colour.", WK_LIGHT, REAL(0.12)},
    {KEY(wk_look, anisotropy), WK_VALUE, "0", NULL, -0.9, 0.9,
     "Above 0, smoke scatters the lights forward and shines when lit from behind.", WK_LIGHT},
    {KEY(wk_look, bands), WK_INTEGER, "0", NULL, 0, WK_MOST_BANDS,
     "For a cartoon: draws flames in so many flat colours, and smoke in as many tones, with hard edges. The fire's holds for volumes too.",
     WK_PICTURE, OPTIONAL},
};
static const wk_section look_section = SECTION(wk_look, look_rows);

static const wk_parameter bounds_rows[] = {
    {KEY(wk_bounds, min), WK_NUMBER, NULL, "m", -FAR, FAR, "The low corner.", .components = 3, .flags = WK_REQUIRED},
    {KEY(wk_bounds, max), WK_NUMBER, NULL, "m", -FAR, FAR, "The high corner.", .components = 3, .flags = WK_REQUIRED},
};
const wk_section wk_bounds_section = SECTION(wk_bounds, bounds_rows);

#define FIRE(field) KEY(wk_fire_settings, field)
static const wk_parameter fire_rows[] = {
    {FIRE(voxel_size), WK_NUMBER, "0.01", "m", TINY, 1e4,
     "Halving it gives finer flames for 8 times the memory and up to 16 times the time. With real fuels the default "
     "follows their power.", LENGTH, .bulk_power = 0.5},
    {FIRE(combustion), WK_WORD, NULL, NO_RANGE,
     "`real` fuels use up oxygen and need no tuning; the `paper`'s are Min's. Left out, `paper` if the scene declares a "
     "fuel with no `like`, and else `real`.", .flags = WK_WHERE_REAL, WORDS({"real", WK_REAL_FUELS}, {"paper", WK_PAPER_FUELS})},
    {FIRE(velocity_voxel_scale), WK_INTEGER, "auto", NULL, 1, 4,
     "1, 2 or 4: the flow's voxels are this many times `voxel_size`, and fine ones lie only in flame "
     "and smoke. `auto` is 2 for a real, turbulent flame that has voxels to spare, and else 1.", .flags = WK_WHERE_REAL,
     WORDS({"auto", 0})},
    {FIRE(upres), WK_INTEGER, "1", NULL, 1, 4,
     "1, 2 or 4: draws and exports the same fire on voxels so many times finer. Times `velocity_voxel_scale`, at most 4.", OPTIONAL},
    {FIRE(bounds), WK_SECTION, NULL, NO_RANGE,
     "Gas that leaves this box is gone. It snaps to the nearest voxel faces. Left out, the fire may go anywhere.",
     .section = &wk_bounds_section},
    {FIRE(floor), WK_FLAG, "true", NO_RANGE,
     "Closes the plane z = 0. Left out, it opens once a source lies under it."},
    {FIRE(sparse), WK_FLAG, "true", NO_RANGE, "False holds every voxel inside `bounds`, as a reference to compare with."},
    {FIRE(margin), WK_INTEGER, "4", "voxels", 2, 64,
     "Air that is simulated around the gas. Air beyond it has no inertia."},
    {FIRE(cutoff), WK_NUMBER, "0.002", NULL, 0, 0.5,
     "A voxel with less soot, gas and heat (as a share of the temperature range) than this is still air again. With "
     "real fuels such gas lasts while stronger gas is near, and soot counts by its optical depth across 8 voxels.", REAL(0.02)},
    {FIRE(substeps), WK_INTEGER, "auto", NULL, 1, 1000,
     "Steps per frame. `auto` lets the fastest gas cross about eight voxels a step, or five of the flow's with real fuels.", WORDS({"auto", 0})},
    {FIRE(max_substeps), WK_INTEGER, "6", NULL, 1, WK_MOST_FIRE_STEPS,
     "The cap on `substeps: auto`, in a frame or a 24th of a second if that is shorter. It lengthens a real fuel's steps by half at most.", REAL(WK_MOST_FIRE_STEPS)},
    {FIRE(advection), WK_WORD, "cubic", NO_RANGE, "`cubic` keeps fine detail; `linear` is the plain, blurrier form.",
     WORDS({"cubic", WK_CUBIC}, {"linear", WK_LINEAR})},
    {FIRE(pressure_tolerance), WK_NUMBER, "0.01", NULL, 1e-4, 0.5,
     "The share of the error in the divergence that a pressure solve may leave."},
    {FIRE(air_temperature), WK_NUMBER, "293", "K", 1, HOT, "That of still air."},
    {FIRE(max_temperature), WK_NUMBER, "2293", "K", 2, HOT, "The top of the temperature range: a scale, not a clamp."},
    {FIRE(oxygen), WK_VALUE, "0.21", NULL, 0, 1, "The share of fresh air that is oxygen."},
    {FIRE(cooling), WK_VALUE, "115000", "K/s", 0, 1e9,
     "Radiant cooling at `max_temperature`; it falls as the fourth power of the heat.", RATE, REAL(0)},
    {FIRE(diffusion), WK_VALUE, "0", "m^2/s", 0, 1e6, "Spreads temperature, gas and fuel.", .size_power = 1.5},
    {FIRE(dissipation), WK_VALUE, "2.5", "1/s", 0, 1e6, "Fades gas, fuel and heat.", RATE, REAL(0)},
    {FIRE(soot_decay), WK_VALUE, "2", "1/s", 0, 1e6, "Fades soot.", RATE, .bulk_power = 0.6, REAL(0)},
    {FIRE(lightness), WK_VALUE, "7", NULL, 1, 100,
     "Hot gas is at most this many times lighter than air. At 1 the density is uniform, and pools do not puff.", REAL(9)},
    {FIRE(buoyancy), WK_VALUE, "1", NULL, -100, 100, "Scales the lift of hot gas; 1 is the Earth's."},
    {FIRE(vorticity), WK_VALUE, "3", "1/s", 0, 1e4, "Vorticity confinement, which keeps small eddies turning. At most 0.6 per step counts.", RATE, REAL(0)},
    {FIRE(turbulence), WK_VALUE, "12", "m/s^2", 0, 1e6, "A drifting noise that stirs the gas where it is hot.", REAL(0)},
    {FIRE(turbulence_size), WK_NUMBER, "0.08", "m", TINY, FAR, "The size of that noise's features.", LENGTH},
    {FIRE(wind), WK_VALUE, "[0, 0, 0]", "m/s", -1000, 1000, "The velocity of the air.", .components = 3},
    {FIRE(viscosity), WK_VALUE, "0", "m^2/s", 0, 1e6, "Spreads velocity.", .size_power = 1.5},
    {FIRE(expansion), WK_VALUE, "3.5", NULL, 0, 1000, "The volume gained per unit burnt, over what a real fuel's heat gives.", .bulk_power = -4, REAL(0)},
    {FIRE(steam), WK_NUMBER, "10", "g/kg", 0, 1000, "The white soot that stands for the mist of boiled `water`.", OPTIONAL},
    {FIRE(masks), WK_SECTION, NULL, NO_RANGE, "Where some of the keys above act.", OPTIONAL, .section = &fire_mask_section},
    {FIRE(forces), WK_LISTED, NULL, NULL, 0, WK_MOST_FORCES,
     "Placed forces on the gas: any but `electromagnetic` and `eddy`.", .section = &wk_force_section},
    {FIRE(fuels), WK_NAMED, NULL, NULL, 0, WK_MOST_FUELS, "What can burn.", .section = &wk_fuel_section},
    {FIRE(sources), WK_NAMED, NULL, NULL, 0, WK_MOST_THINGS,
     "Shapes that give off fuel, soot and heat. One that is thinner than two voxels is thickened to that.",
     .section = &wk_source_section},
    {FIRE(look), WK_SECTION, NULL, NO_RANGE, "How temperature and soot look.", WK_LIGHT, .section = &look_section},
};
static const wk_section fire_section = SECTION(wk_fire_settings, fire_rows);

#define VOLUME(field) KEY(wk_volume_settings, field)
static const wk_parameter volume_rows[] = {
    {VOLUME(file), WK_NAME, NULL, NO_RANGE, "A .vdb file, or a sequence with #### for its numbers.", WK_LIGHT,
     .flags = WK_REQUIRED},
    PLACE_ROWS(.outdates = WK_LIGHT),
    {VOLUME(first_frame), WK_INTEGER, NULL, NULL, -1e9, 1e9,
     "The number of the file that frame 1 shows. Left out, the lowest. Outside the sequence there is nothing.", WK_LIGHT},
    {VOLUME(density), WK_NAME, NULL, NO_RANGE, "The grid of smoke. Left out, `density`, `smoke` or `soot`.", WK_LIGHT},
    {VOLUME(temperature), WK_NAME, NULL, NO_RANGE,
     "The grid that glows. Left out, `temperature`, `flame`, `flames` or `heat`.", WK_LIGHT},
    {VOLUME(velocity), WK_NAME, NULL, NO_RANGE, "For blur and motion. Left out, `vel`, `velocity` or `v`.", WK_LIGHT},
    {VOLUME(temperature_unit), WK_NUMBER, NULL, "K", 0, 1e6,
     "What 1 means in that grid. Left out, what the file says; else 1 if it has values over 200; else what makes its "
     "peak 1900 K.", WK_LIGHT},
    {VOLUME(up_axis), WK_WORD, NULL, NO_RANGE, "Left out, what Wick wrote, `y` for Houdini's files, and else `z`.",
     WK_LIGHT, WORDS({"z", WK_Z_UP}, {"y", WK_Y_UP})},
    {VOLUME(unit), WK_NUMBER, NULL, "m", 1e-9, 1e6, "The file's unit. Left out, what Wick wrote, or 1.", WK_LIGHT},
    {VOLUME(look), WK_SECTION, NULL, NO_RANGE,
     "As `fire.look`, with the density as its soot. Its defaults are the look that Wick wrote the file with, or one that "
     "fits its values.", WK_LIGHT, .section = &look_section},
};
static const wk_section volume_section = SECTION(wk_volume_settings, volume_rows);

#define NEAR_LIGHTS (FOR(WK_POINT_LIGHT) | FOR(WK_SPOT_LIGHT) | FOR(WK_AREA_LIGHT))
static const wk_parameter light_rows[] = {
    {KEY(wk_light, type), WK_WORD, NULL, NO_RANGE,
     "A `sun` is far away, an `area` is a rectangle that shines from one side, and an `environment` lies all around.", WK_LIGHT,
     .flags = WK_REQUIRED,
     WORDS({"sun", WK_SUN}, {"point", WK_POINT_LIGHT}, {"spot", WK_SPOT_LIGHT}, {"area", WK_AREA_LIGHT},
           {"environment", WK_ENVIRONMENT})},
    {KEY(wk_light, direction), WK_VALUE, "[0.7, 0.35, -0.6]", NULL, -FAR, FAR, "The way that its light travels.",
     WK_LIGHT, .components = 3, .only_for = FOR(WK_SUN)},
    {KEY(wk_light, direction), WK_VALUE, "[0, 0, -1]", NULL, -FAR, FAR, "The way that it points.", WK_LIGHT,
     .components = 3, OPTIONAL, .only_for = FOR(WK_SPOT_LIGHT) | FOR(WK_AREA_LIGHT)},
    {KEY(wk_light, position), WK_VALUE, "[0, 0, 3]", "m", -FAR, FAR, "Where it is.", WK_LIGHT, .components = 3,
     .only_for = NEAR_LIGHTS},
    {KEY(wk_light, radius), WK_VALUE, "0.05", "m", 1e-4, FAR,
     "Softens the shadows of solids and smoke. The light gets no stronger inside it.", WK_LIGHT,
     .only_for = FOR(WK_POINT_LIGHT) | FOR(WK_SPOT_LIGHT)},
    {KEY(wk_light, angle), WK_VALUE, "45", "degrees", 0.5, 180, "The whole width of its cone.", WK_LIGHT, OPTIONAL,
     .only_for = FOR(WK_SPOT_LIGHT)},
    {KEY(wk_light, blend), WK_VALUE, "0.15", NULL, 0, 1, "The share of the cone in which it fades toward the rim.", WK_LIGHT,
     OPTIONAL, .only_for = FOR(WK_SPOT_LIGHT)},
    {KEY(wk_light, size), WK_VALUE, "1", "m", 1e-4, FAR, "Its width and its height.", WK_LIGHT, .components = 2,
     .flags = WK_ONE_FOR_ALL | WK_WHERE_GIVEN, .only_for = FOR(WK_AREA_LIGHT)},
    {KEY(wk_light, up), WK_VALUE, "[0, 0, 1]", NULL, -FAR, FAR, "The way that its height runs; +Y if it points along this.",
     WK_LIGHT, .components = 3, OPTIONAL, .only_for = FOR(WK_AREA_LIGHT)},
    {KEY(wk_light, file), WK_NAME, NULL, NO_RANGE,
     "An equirectangular picture, such as an HDR or EXR file, with +X in its middle. Left out, an even white.", WK_LIGHT,
     OPTIONAL, .only_for = FOR(WK_ENVIRONMENT)},
    {KEY(wk_light, rotation), WK_VALUE, "0", "degrees", -1e9, 1e9, "Turns it about Z.", WK_LIGHT, OPTIONAL,
     .only_for = FOR(WK_ENVIRONMENT)},
    {KEY(wk_light, color), WK_COLOR, "1", NULL, 0, BRIGHT, "Multiplies the intensity.", WK_LIGHT},
    {KEY(wk_light, intensity), WK_VALUE, "3", NULL, 0, BRIGHT,
     "The irradiance that it gives; for a near light, times the square of the distance. Under 3.14, a white surface shows 1.",
     WK_LIGHT, .only_for = FOR(WK_SUN) | NEAR_LIGHTS},
    {KEY(wk_light, intensity), WK_VALUE, "1", NULL, 0, BRIGHT, "Multiplies its picture.", WK_LIGHT, OPTIONAL,
     .only_for = FOR(WK_ENVIRONMENT)},
};
static const wk_section light_section = SECTION(wk_light, light_rows);

static const wk_parameter camera_rows[] = {
    {KEY(wk_camera_settings, position), WK_VALUE, NULL, "m", -FAR, FAR,
     "Left out, the camera stands still where it sees the whole effect.", WK_PICTURE, .components = 3},
    {KEY(wk_camera_settings, look_at), WK_VALUE, NULL, "m", -FAR, FAR, "Left out, the middle of the effect.",
     WK_PICTURE, .components = 3},
    {KEY(wk_camera_settings, up), WK_VALUE, "[0, 0, 1]", NULL, -FAR, FAR, "Which way is up in the picture.", WK_PICTURE,
     .components = 3},
    {KEY(wk_camera_settings, fov), WK_VALUE, "30", "degrees", 0.1, 170, "The vertical field of view.", WK_PICTURE},
    {KEY(wk_camera_settings, height), WK_VALUE, NULL, "m", TINY, FAR,
     "In place of `fov`: makes the camera orthographic, with a picture this tall.", WK_PICTURE},
    {KEY(wk_camera_settings, focal_length), WK_VALUE, NULL, "mm", 0.1, 1e5, "In place of `fov`.", WK_PICTURE, OPTIONAL},
    {KEY(wk_camera_settings, sensor), WK_VALUE, "36", "mm", 0.1, 1000, "The width of the film that the picture fills.",
     WK_PICTURE, OPTIONAL},
    {KEY(wk_camera_settings, shift), WK_VALUE, "[0, 0]", NULL, -10, 10,
     "Slides the view to the right and upward without turning it, in widths of the picture.", WK_PICTURE, .components = 2, OPTIONAL},
    {KEY(wk_camera_settings, f_stop), WK_VALUE, "0", NULL, 0, 1000,
     "Gives depth of field: the aperture is the focal length over this. At 0 all is sharp.", WK_PICTURE, OPTIONAL},
    {KEY(wk_camera_settings, focus), WK_VALUE, NULL, "m", 1e-3, FAR, "How far ahead it is sharp. Left out, at `look_at`.",
     WK_PICTURE, OPTIONAL},
    {IMPORT(wk_camera_settings, file), WK_NAME, NULL, NO_RANGE,
     "A glTF, FBX, DAE, USD or Alembic file whose camera, with its animation, gives the keys above that the scene leaves out.", WK_PICTURE},
    IMPORT_ROWS(wk_camera_settings, .outdates = WK_PICTURE),
};
static const wk_section camera_section = SECTION(wk_camera_settings, camera_rows);

#define PHOTONS(field) KEY(wk_photon_settings, field)
static const wk_parameter photon_rows[] = {
    {PHOTONS(count), WK_INTEGER, "200000", NULL, 0, WK_MOST_PHOTONS,
     "Sent each frame by the flames and glowing particles. The lights send as many between them.", WK_LIGHT},
    {PHOTONS(seed), WK_INTEGER, "1", NULL, 0, 2147483647, "Picks another draw of them.", WK_LIGHT},
    {PHOTONS(strength), WK_NUMBER, "1", NULL, 0, 1e6,
     "Scales the light that flames and glowing particles cast on solids, particles and haze. 1 is the physics.", WK_LIGHT},
    {PHOTONS(min_temperature), WK_NUMBER, "0", "K", 0, HOT, "Gas that is no hotter sends only the light of its tint.",
     WK_LIGHT},
    {PHOTONS(outward), WK_FLAG, "false", NO_RANGE,
     "Min's rule, which sends photons only toward cooler gas. It makes a thick fire light too much.", WK_LIGHT},
    {PHOTONS(step), WK_NUMBER, "1.5", "voxels", 0.25, 8, "How far a photon goes between looks at the smoke.", WK_LIGHT},
    {PHOTONS(cutoff), WK_NUMBER, "0.05", NULL, 0.001, 1,
     "Russian roulette ends or restores a photon that has less than this share of its power left.", WK_LIGHT},
    {PHOTONS(bounces), WK_INTEGER, "8", NULL, 0, 64, "The most times that solids and haze turn a photon.", WK_LIGHT},
    {PHOTONS(radius), WK_NUMBER, NULL, "m", TINY, FAR,
     "The cylinder's radius; for `march`, the finest detail of the light in smoke. Left out, two voxels.", WK_LIGHT},
    {PHOTONS(k1), WK_NUMBER, "0", "1/m^2", 0, 1e6, "The cylinder fades photons by their distance from the eye.",
     WK_PICTURE},
    {PHOTONS(k2), WK_NUMBER, "0.1", NULL, 0, 4, "It weights them by this inverse power of their distance from the ray.",
     WK_PICTURE},
    {PHOTONS(k3), WK_NUMBER, "0", "1/m^2", 0, 1e6, "It fades solids by their distance from the eye.", WK_PICTURE},
};
static const wk_section photon_section = SECTION(wk_photon_settings, photon_rows);

#define RENDER(field) KEY(wk_render_settings, field)
static const wk_parameter render_rows[] = {
    {RENDER(size), WK_NUMBER, "[1920, 1080]", "pixels", 1, WICK_MOST_PICTURE_SIDE, "Width and height.", WK_PICTURE,
     .components = 2, .flags = WK_WHOLE},
    {RENDER(quality), WK_NUMBER, "normal", NULL, 0.1, 16,
     "Scales the samples along each ray and the fineness of shadows: `draft` is 0.5, `normal` 1 and `high` 2.",
     WK_LIGHT, WORDS({"draft", 0.5}, {"normal", 1}, {"high", 2})},
    {RENDER(exposure), WK_VALUE, "auto", "stops", -30, 30,
     "Each stop doubles the light. `auto` suits a real fuel's flame and the lights, for the whole shot; with no such flame it is 0.",
     WK_PICTURE, WORDS({"auto", 0})},
    {RENDER(tone), WK_WORD, "filmic", NO_RANGE, "`filmic` rolls bright flames off to yellow; `none` clips them.",
     WK_PICTURE, WORDS({"filmic", WK_FILMIC}, {"none", WK_NO_TONE})},
    {RENDER(bloom), WK_VALUE, "0", NULL, 0, 1,
     "The share of light that the lens spreads into a halo. Like exposure and tone, it leaves EXR files alone.",
     WK_PICTURE},
    {RENDER(shutter), WK_NUMBER, NULL, "frames", 0, 1,
     "Blurs all that moves over this share of a frame, centred on its time. Left out, 0.25 in a `film`, and else 0.",
     WK_PICTURE},
    {RENDER(film), WK_FLAG, "false", NO_RANGE,
     "Whether the pictures are to be played. The command sets it if it writes a film and no PNG or EXR.", WK_PICTURE},
    {RENDER(shimmer), WK_VALUE, "0", NULL, 0, 100,
     "Scales how the fire's hot air bends the view of solids and backdrops. 1 is the physics.", WK_PICTURE, REAL(1)},
    {RENDER(background), WK_BACKGROUND, "0", NULL, 0, BRIGHT,
     "A file, or a sequence with #### for its numbers, is scaled and cropped to fill the picture. "
     "Exposure and tone leave the background as it is, but for `environment`, which shows the lights of that type.", WK_PICTURE},
    {RENDER(horizon), WK_COLOR, NULL, NULL, 0, BRIGHT,
     "Makes a `background` of one colour a sky, which turns to this colour toward the horizon and below it.", WK_PICTURE},
    {RENDER(ambient), WK_COLOR, "0.05", NULL, 0, BRIGHT, "Light from every side. Beside an `environment`, the default is 0.", WK_LIGHT},
    {RENDER(lighting), WK_WORD, "photons", NO_RANGE,
     "With `none`, the fire glows but lights nothing else, and no light bounces.", WK_LIGHT,
     WORDS({"photons", WK_PHOTONS}, {"none", WK_UNLIT})},
    {RENDER(gather), WK_WORD, "march", NO_RANGE,
     "`march` conserves energy. `cylinder` is Min's mean of the photons near each ray: grainy, with no smoke.", WK_LIGHT,
     WORDS({"march", WK_MARCH}, {"cylinder", WK_CYLINDER_GATHER})},
    {RENDER(photons), WK_SECTION, NULL, NO_RANGE, "How photons are sent and gathered.", WK_LIGHT,
     .section = &photon_section},
    {RENDER(haze), WK_NUMBER, "0", "1/m", 0, 1000,
     "How much the air scatters the light of flames and glowing particles. It needs `lighting: photons`.", WK_LIGHT},
    {RENDER(fog), WK_NUMBER, "0", "1/m", 0, 1000, "Fades far solids into the background, which softens the horizon.", WK_PICTURE},
    {RENDER(role), WK_WORD, "matte", NO_RANGE, "That of the solids which give none.", WK_PICTURE, .words = role_words},
    {RENDER(shadows), WK_FLAG, "true", NO_RANGE, "False lets the direct light of the `lights` through solids.", WK_LIGHT},
    {RENDER(layers), WK_WORDS, "[]", NO_RANGE,
     "Further layers in EXR files; the manual says what each holds.", WK_PICTURE,
     WORDS({"emission", WK_EMISSION_LAYER}, {"smoke", WK_SMOKE_LAYER}, {"particles", WK_PARTICLE_LAYER},
           {"solids", WK_SOLID_LAYER}, {"depth", WK_DEPTH_LAYER}, {"motion", WK_MOTION_LAYER})},
    {RENDER(color_space), WK_NAME, "Rec.709", NO_RANGE,
     "The working space: `Rec.709`, `ACEScg`, `ACES2065-1`, `Rec.2020`, `P3-D65`, or any linear space of the OpenColorIO config.",
     WK_LIGHT, OPTIONAL},
    {RENDER(display), WK_NAME, NULL, NO_RANGE, "A display of that config, or `default`.", WK_PICTURE, OPTIONAL},
    {RENDER(view), WK_NAME, NULL, NO_RANGE, "One of its views, or `default`. With either key, that view takes the place of `tone`.",
     WK_PICTURE, OPTIONAL},
    {RENDER(ocio), WK_NAME, NULL, NO_RANGE, "The config's file. Left out, the one that `$OCIO` names.", WK_LIGHT, OPTIONAL},
};
static const wk_section render_section = SECTION(wk_render_settings, render_rows);

#define EXPORT(field) KEY(wk_export_settings, field)
static const wk_parameter export_rows[] = {
    {EXPORT(grids), WK_WORDS, "[density, temperature, flame, vel]", NO_RANGE,
     "The grids in a VDB file. `fuel_NAME` is one fuel alone. A real or a tinted fire adds `flame_color` to the default, and coloured smoke `smoke_color`.",
     WK_EXPORT, .flags = WK_OPEN,
     WORDS({"density", WK_GRID_DENSITY}, {"temperature", WK_GRID_TEMPERATURE}, {"flame", WK_GRID_FLAME},
           {"vel", WK_GRID_VELOCITY}, {"soot", WK_GRID_SOOT}, {"gas", WK_GRID_GAS}, {"fuel", WK_GRID_FUEL},
           {"flame_color", WK_GRID_FLAME_COLOR}, {"heat_release", WK_GRID_HEAT_RELEASE}, {"oxygen", WK_GRID_OXYGEN},
           {"smoke_color", WK_GRID_SMOKE_COLOR})},
    {EXPORT(frame_velocity), WK_FLAG, NULL, NO_RANGE,
     "Adds `velocity` beside `vel` in a VDB file: the motion in one frame, which Blender blurs by. Left out, true unless `grids` is given.",
     WK_EXPORT, OPTIONAL},
    {EXPORT(half), WK_FLAG, "true", NO_RANGE, "Stores the grids as 16-bit floats.", WK_EXPORT},
    {EXPORT(temperature_unit), WK_NUMBER, "1000", "K", 0.5, 1e6, "What 1 means in the temperature grid.", WK_EXPORT},
    {EXPORT(first_frame), WK_INTEGER, "1", NULL, 0, 1e9, "The number in the name of frame 1's file.", WK_EXPORT},
    {EXPORT(up_axis), WK_WORD, "z", NO_RANGE, "`y` writes the point (x, y, z) as (x, z, -y).", WK_EXPORT,
     WORDS({"z", WK_Z_UP}, {"y", WK_Y_UP})},
    {EXPORT(scale), WK_NUMBER, "1", NULL, 1e-6, 1e6,
     "The file's units in a metre; 100 gives centimetres. `vel`, `density` and `flame_color` follow, so that the fire "
     "looks the same.", WK_EXPORT},
};
static const wk_section export_section = SECTION(wk_export_settings, export_rows);

static const wk_parameter inclusion_rows[] = {
    {KEY(wk_inclusion, scene), WK_NAME, NULL, NO_RANGE, "A preset's name, or a scene's file.", WK_EXPORT, .flags = WK_REQUIRED},
    {KEY(wk_inclusion, position), WK_NUMBER, "[0, 0, 0]", "m", -FAR, FAR, "Where its origin goes.", WK_EXPORT, .components = 3},
    {KEY(wk_inclusion, size), WK_NUMBER, "1", NULL, 1e-3, 1e3,
     "Multiplies its lengths. Its times, speeds and powers follow, as in a real fire of that size.", WK_EXPORT},
    {KEY(wk_inclusion, start), WK_NUMBER, "0", "s", -1e6, 1e6, "When its time 0 comes. If this is given, it has no warm-up.", WK_EXPORT},
    {.name = "set", 0, WK_SETTINGS, NULL, NO_RANGE, "Changes its keys first, as `--set` does.", WK_EXPORT},
};
static const wk_section inclusion_section = SECTION(wk_inclusion, inclusion_rows);

static const wk_parameter scene_rows[] = {
    {KEY(wick_scene, fps), WK_NUMBER, "24", "1/s", 0.01, 10000, "Frames per second. Frame n shows the time n / fps."},
    {KEY(wick_scene, duration), WK_NUMBER, "2", "s", 0, 1e6, "The length of the film."},
    {KEY(wick_scene, warm_up), WK_NUMBER, "0", "s", 0, 3600,
     "Simulated before time 0, so that the film need not open on the ignition."},
    {.name = "time_scale", offsetof(wick_scene, pace), WK_VALUE, "1", NULL, 1e-4, 1000,
     "Simulated seconds per second of film. It may be keyed, in the film's seconds, for a speed ramp. All other times but "
     "`duration` are simulated ones.", .flags = WK_FIXED},
    {KEY(wick_scene, loop), WK_FLAG, "false", NO_RANGE, "Makes a steady effect's first frame follow on from its last.", OPTIONAL},
    {KEY(wick_scene, seed), WK_INTEGER, "1", NULL, 0, 2147483647, "Picks another effect of the same kind."},
    {KEY(wick_scene, preview), WK_FLAG, "false", NO_RANGE,
     "Coarser voxels, a smaller picture, and fewer photons and particles, for a quick look. `--preview` sets it.", .flags = WK_WHERE_GIVEN},
    {KEY(wick_scene, include), WK_NAMED, NULL, NULL, 0, WK_MOST_INCLUDES, "Other scenes, placed in this one.", WK_EXPORT, OPTIONAL,
     .section = &inclusion_section},
    {KEY(wick_scene, fire), WK_SECTION, NULL, NO_RANGE, "The gas and its burning.", .section = &fire_section},
    {KEY(wick_scene, volumes), WK_NAMED, NULL, NULL, 0, WK_MOST_THINGS,
     "Smoke and fire from VDB files. They are lit and give light, but take no part in the simulation.", WK_LIGHT,
     .section = &volume_section},
    {KEY(wick_scene, particles), WK_NAMED, NULL, NULL, 0, WK_MOST_THINGS, "Particle systems.",
     .section = &wk_system_section},
    {KEY(wick_scene, solids), WK_NAMED, NULL, NULL, 0, WK_MOST_THINGS,
     "Walls to the gas and to particles that bounce, and matte surfaces in the picture. Moving ones push the gas. To the gas, none is thinner than "
     "1.75 voxels.", .section = &solid_section},
    {KEY(wick_scene, lights), WK_NAMED, "{sun: {type: sun, intensity: 4}}", NULL, 0, WK_MOST_THINGS,
     "They light smoke, solids and `lit` particles. `{}` is no light.", WK_LIGHT, .section = &light_section},
    {KEY(wick_scene, camera), WK_SECTION, NULL, NO_RANGE, "Where the picture is taken from.", WK_PICTURE,
     .section = &camera_section},
    {KEY(wick_scene, render), WK_SECTION, NULL, NO_RANGE, "The picture.", WK_PICTURE, .section = &render_section},
    {KEY(wick_scene, export), WK_SECTION, NULL, NO_RANGE, "The files.", WK_EXPORT, .section = &export_section},
};
const wk_section wk_scene_section = SECTION(wick_scene, scene_rows);
/* clang-format on */
