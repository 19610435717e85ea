/* Stages in USD's text form. Debian has no library for USD. */
#include "base/error.h"
#include "base/maths.h"
#include "io/atomic_file.h"
#include "io/export_space.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct attribute {
    const char *declaration;
    int first, count; /* among a particle's numbers */
} attribute;

enum { COLOR = 7, AGE = 11, NUMBERS = 13 };

static const attribute attributes[] = {{"point3f[] points", 0, 3},
                                       {"vector3f[] velocities", 3, 3},
                                       {"float[] widths", 6, 1},
                                       {"color3f[] primvars:displayColor", COLOR, 3},
                                       {"float[] primvars:displayOpacity", COLOR + 3, 1},
                                       {"float[] primvars:age", AGE, 1},
                                       {"float[] primvars:life", AGE + 1, 1},
                                       {"int64[] ids", 0, 0}};

static void print_string(FILE *file, const char *text)
{
    fputc('"', file);
    for (const unsigned char *next = (const unsigned char *)text; *next != '\0'; next++) {
        fprintf(file, *next < ' ' || *next == 127 ? "\\x%02x" : *next == '"' || *next == '\\' ? "\\%c" : "%c", *next);
    }
    fputc('"', file);
}

/* A name that is no identifier becomes one, with its index to keep it apart. */
static void print_identifier(FILE *file, const char *name, int index)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    const bool plain = isalpha((unsigned char)*name) != 0 && name[strspn(name, allowed)] == '\0';
    if (!plain) {
        fprintf(file, "_%d_", index);
    }
    for (; *name != '\0'; name++) {
        fputc(strchr(allowed, *name) != NULL ? *name : '_', file);
    }
}

static void open_prim(FILE *file, const char *type, const char *name, int index)
{
    fprintf(file, "def %s \"", type);
    print_identifier(file, name, index);
    fputs("\" (displayName = ", file);
    print_string(file, name);
    fputs(") {\n", file);
}

static void print_asset(FILE *file, const char *pattern, int number)
{
    char path[PATH_MAX];
    wick_number_path(pattern, number, path, sizeof path);
    fputs("@@@./", file);
    for (const char *next = path; *next != '\0';) {
        const bool closes = strncmp(next, "@@@", 3) == 0;
        fprintf(file, closes ? "\\%.3s" : "%.1s", next);
        next += closes ? 3 : 1;
    }
    fputs("@@@", file);
}

static void print_particle(FILE *file, const wick_particles *all, const wick_particle *particle,
                           const attribute *wanted)
{
    float numbers[NUMBERS] = {[AGE] = particle->age, particle->life};
    wk_to_export_space(all, particle, numbers);
    memcpy(numbers + COLOR, particle->color, sizeof particle->color);
    const float *own = numbers + wanted->first;
    if (wanted->count == 3) {
        fprintf(file, "(%.9g,%.9g,%.9g)", (double)own[0], (double)own[1], (double)own[2]);
    } else if (wanted->count == 1) {
        fprintf(file, "%.9g", (double)*own);
    } else {
        fprintf(file, "%" PRIu64, particle->id);
    }
}

static void print_systems(FILE *file, const wick_particles *all, bool with_values)
{
    for (int index = 0; index < all->system_count; index++) {
        const wick_system *system = &all->systems[index];
        open_prim(file, "Points", system->name, index);
        for (const attribute *each = attributes; each < attributes + WK_COUNT(attributes); each++) {
            fprintf(file, "    %s%s\n", each->declaration, each->first >= 6 ? " (interpolation = \"vertex\")" : "");
            if (with_values) {
                fprintf(file, "    %s.timeSamples = {0: [", each->declaration);
                for (int64_t which = 0; which < system->count && ferror(file) == 0; which++) {
                    fputs(which > 0 ? "," : "", file);
                    print_particle(file, all, &system->particles[which], each);
                }
                fputs("]}\n", file);
            }
        }
        fputs("}\n", file);
    }
}

static void open_layer(FILE *file, const wick_particles *space, const char *root)
{
    fprintf(file, "#usda 1.0\n(\n    defaultPrim = \"%s\"\n    upAxis = \"%s\"\n    metersPerUnit = %.15g\n", root,
            space->y_up ? "Y" : "Z", 1 / space->scale);
}

static void print_points(FILE *file, const void *particles)
{
    open_layer(file, particles, "Particles");
    fputs(")\ndef Xform \"Particles\" {\n", file);
    print_systems(file, particles, true);
    fputs("}\n", file);
}

static int number_at(const wick_usd_stage *stage, int index)
{
    return stage->first_number + index * stage->step;
}

/* Each clip has its one sample at the time 0. */
static void print_clips(FILE *file, const wick_usd_stage *stage)
{
    fputs("def Xform \"Particles\" (clips = {dictionary default = {\n    string primPath = \"/Particles\"\n", file);
    for (int list = 0; list < 3; list++) {
        fprintf(file, "    %s = [",
                (const char *[]){"asset[] assetPaths", "double2[] active", "double2[] times"}[list]);
        for (int index = 0; index < stage->count; index++) {
            fputs(index > 0 ? ", " : "", file);
            if (list == 0) {
                print_asset(file, stage->point_files, number_at(stage, index));
            } else {
                fprintf(file, "(%d, %d)", number_at(stage, index), list == 1 ? index : 0);
            }
        }
        fputs("]\n", file);
    }
    fputs("}}) {\n", file);
    print_systems(file, stage->particles, false);
    fputs("}\n", file);
}

static void print_volume(FILE *file, const wick_usd_stage *stage)
{
    fputs("def Volume \"Volume\" {\n", file);
    for (int which = 0; which < stage->volume->grid_count; which++) {
        const wick_grid *grid = &stage->volume->grids[which];
        fputs("rel field:", file);
        print_identifier(file, grid->name, which);
        fputs(" = </Wick/Volume/", file);
        print_identifier(file, grid->name, which);
        fputs(">\n", file);
        open_prim(file, "OpenVDBAsset", grid->name, which);
        fputs("    token fieldName = ", file);
        print_string(file, grid->name);
        fprintf(file, "\n    token fieldDataType = \"%s\"\n    asset filePath.timeSamples = {\n",
                grid->components == 3 ? "float3" : "float");
        for (int index = 0; index < stage->count; index++) {
            fprintf(file, "        %d: ", number_at(stage, index));
            print_asset(file, stage->volume_files, number_at(stage, index));
            fputs(",\n", file);
        }
        fputs("    }\n}\n", file);
    }
    fputs("}\n", file);
}

static void print_transform(FILE *file, const wick_particles *space, const wick_shot *shot)
{
    const wk_vector rows[4] = {wk_from_doubles(shot->right), wk_from_doubles(shot->up),
                               wk_times(wk_from_doubles(shot->forward), -1),
                               wk_times(wk_from_doubles(shot->position), space->scale)};
    for (int row = 0; row < 4; row++) {
        const double *xyz = rows[row].v;
        fprintf(file, "%s(%.15g, %.15g, %.15g, %d)", row == 0 ? "(" : ", ", xyz[0], xyz[space->y_up ? 2 : 1],
                space->y_up ? -xyz[1] : xyz[2], row == 3);
    }
    fputc(')', file);
}

/* USD measures a lens in tenths of the stage's unit. */
static void print_camera(FILE *file, const wick_usd_stage *stage)
{
    static const char *const names[] = {
        "focalLength", "horizontalAperture", "verticalAperture", "horizontalApertureOffset", "verticalApertureOffset",
        "fStop",       "focusDistance"};
    const double scale = stage->particles->scale;
    fprintf(file,
            "def Camera \"Camera\" {\n    token projection = \"%s\"\n    float2 clippingRange = (%.9g, %.9g)\n"
            "    uniform token[] xformOpOrder = [\"xformOp:transform\"]\n",
            stage->shots->orthographic ? "orthographic" : "perspective", 0.01 * scale, 1e5 * scale);
    for (int which = -1; which < WK_COUNT(names); which++) {
        fprintf(file, "    %s %s.timeSamples = {\n", which < 0 ? "matrix4d" : "float",
                which < 0 ? "xformOp:transform" : names[which]);
        for (int index = 0; index < stage->count; index++) {
            const wick_shot *shot = WICK_ELEMENT(const wick_shot, stage->shots, stage->shot_stride, index);
            const double tenths = 10 * scale * (shot->orthographic ? 1 : shot->focal_length / 1000);
            const double values[] = {tenths,
                                     tenths * shot->span[0],
                                     tenths * shot->span[1],
                                     tenths * shot->shift[0],
                                     tenths * shot->shift[1],
                                     shot->f_stop,
                                     shot->focus * scale};
            fprintf(file, "        %d: ", number_at(stage, index));
            if (which < 0) {
                print_transform(file, stage->particles, shot);
            } else {
                fprintf(file, "%.9g", values[which]);
            }
            fputs(",\n", file);
        }
        fputs("    }\n", file);
    }
    fputs("}\n", file);
}

static void print_stage(FILE *file, const void *content)
{
    const wick_usd_stage *stage = content;
    open_layer(file, stage->particles, "Wick");
    fprintf(
        file,
        "    timeCodesPerSecond = %.15g\n    framesPerSecond = %.15g\n    startTimeCode = %d\n    endTimeCode = %d\n)\n"
        "def Xform \"Wick\" {\n",
        stage->shots->fps, stage->shots->fps, number_at(stage, 0), number_at(stage, stage->count - 1));
    print_camera(file, stage);
    if (stage->volume_files != NULL) {
        print_volume(file, stage);
    }
    if (stage->point_files != NULL) {
        print_clips(file, stage);
    }
    fputs("}\n", file);
}

wick_status wick_write_usd_points(const char *path, const wick_particles *particles, wick_error *error)
{
    return wk_print_file(path, print_points, particles, error);
}

wick_status wick_write_usd_stage(const char *path, const wick_usd_stage *stage, wick_error *error)
{
    if (stage->size <= offsetof(wick_usd_stage, particles) || stage->count < 1 || stage->shots == NULL ||
        stage->particles == NULL || (stage->volume_files != NULL && stage->volume == NULL)) {
        return WK_FAIL(error, WICK_BAD_INPUT,
                       "%.700s: wick_usd_stage needs its size, a shot, particles, and a volume for its files", path);
    }
    return wk_print_file(path, print_stage, stage, error);
}
