/* What the two halves of the parameter table share. */
#ifndef WK_SCENE_ROWS_H
#define WK_SCENE_ROWS_H

#include "scene/parameters.h"

extern const wk_section wk_shape_section, wk_bounds_section, wk_system_section, wk_force_section, wk_fuel_section,
    wk_source_section, wk_mask_section;

/* A row starts: key, type, default, unit, least, greatest, help. */
#define KEY(owner, field) .name = #field, offsetof(owner, field)
#define SECTION(owner, rows) \
    { \
        rows, WK_COUNT(rows), sizeof(owner) \
    }
#define WORDS(...) \
    .words = (const wk_word[]) \
    { \
        __VA_ARGS__, \
        { \
            NULL, 0 \
        } \
    }
#define FOR(type) (1U << (type))
#define NO_RANGE NULL, 0, 0
#define FAR 1e6   /* metres */
#define TINY 1e-6 /* metres */
#define HOT 20000 /* kelvin */
#define BRIGHT 1e9
#define OPTIONAL .flags = WK_WHERE_GIVEN
#define LENGTH .size_power = 1
#define RATE .size_power = -0.5
#define PER_LENGTH .size_power = -1

/* clang-format off */
#define REAL(number) .has_real_default = true, .real_default = number

#define PLACE_ROWS(...) \
    {KEY(wk_body, position), WK_VALUE, "[0, 0, 0]", "m", -FAR, FAR, "Z is up.", .components = 3, __VA_ARGS__}, \
    {KEY(wk_body, rotation), WK_VALUE, "[0, 0, 0]", "degrees", -1e9, 1e9, "About X, then Y, then Z.", \
     .components = 3, __VA_ARGS__}, \
    {KEY(wk_body, scale), WK_VALUE, "1", NULL, 1e-4, 1e4, "Stretches it along its own axes.", \
     .components = 3, .flags = WK_ONE_FOR_ALL, __VA_ARGS__}, \
    {KEY(wk_body, attach_to), WK_NAME, NULL, NO_RANGE, \
     "A solid to ride on. Position and rotation are then relative to that solid's; its scale is not passed on.", \
     __VA_ARGS__}

/* The arguments complete the row of the shape. */
#define BODY_ROWS(...) \
    {KEY(wk_body, shape), WK_SECTION, .help = "Centred on its position.", .section = &wk_shape_section, __VA_ARGS__}, \
    PLACE_ROWS(.outdates = WK_SIMULATION)

#define IMPORT(owner, field) .name = #field, offsetof(owner, import.field)
#define IMPORT_ROWS(owner, ...) \
    {IMPORT(owner, object), WK_NAME, NULL, NO_RANGE, \
     "Takes only the file's object of this name, with its children.", __VA_ARGS__}, \
    {IMPORT(owner, up_axis), WK_WORD, NULL, NO_RANGE, \
     "Which of the file's axes is up. Left out, `y` for glTF and OBJ, what an FBX, DAE, USD or Alembic file says, and else `z`.", \
     __VA_ARGS__, WORDS({"z", WK_Z_UP}, {"y", WK_Y_UP})}, \
    {IMPORT(owner, unit), WK_NUMBER, NULL, "m", 1e-9, 1e6, \
     "The file's unit; 0.01 for centimetres. Left out, what an FBX, DAE or USD file says, and else 1.", __VA_ARGS__}, \
    {IMPORT(owner, loop), WK_FLAG, "false", NO_RANGE, "Repeats the file's animation.", __VA_ARGS__}, \
    {IMPORT(owner, time_offset), WK_NUMBER, "0", "s", -1e9, 1e9, \
     "Plays the file's animation this much later. Below 0, it skips the start.", OPTIONAL, __VA_ARGS__}
/* clang-format on */

#endif
