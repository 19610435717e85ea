/* Particles as PLY and as CSV. */
#include "base/color.h"
#include "base/srgb.h"
#include "io/atomic_file.h"
#include "io/export_space.h"

#include <inttypes.h>
#include <string.h>

/* As the PLY header lists it. Like the cache, it takes the machine to be little-endian. */
typedef struct ply_point {
    float position_velocity_radius[7];
    uint8_t color[4];
    float age, life;
    uint32_t id;
    int32_t system;
} ply_point;

/* What the printers are given. */
typedef struct points {
    const wick_particles *all;
    wk_color_matrix to_rec709;
} points;

static void write_ply_header(FILE *file, const wick_particles *all)
{
    int64_t count = 0;
    fputs("ply\nformat binary_little_endian 1.0\n", file);
    for (int index = 0; index < all->system_count; index++) {
        /* A header is lines of ASCII. */
        fprintf(file, "comment system %d ", index);
        for (const unsigned char *next = (const unsigned char *)all->systems[index].name; *next != '\0'; next++) {
            fprintf(file, *next > ' ' && *next < 127 && *next != '%' ? "%c" : "%%%02X", *next);
        }
        fputc('\n', file);
        count += all->systems[index].count;
    }
    fprintf(file,
            "element vertex %" PRId64 "\n"
            "property float x\nproperty float y\nproperty float z\nproperty float vx\nproperty float vy\n"
            "property float vz\nproperty float radius\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
            "property uchar alpha\nproperty float age\nproperty float life\nproperty uint id\nproperty int system\n"
            "end_header\n",
            count);
}

static void write_ply_point(FILE *file, const points *given, int system, const wick_particle *particle)
{
    const wick_particles *all = given->all;
    ply_point point = {.age = particle->age, .life = particle->life, .id = (uint32_t)particle->id, .system = system};
    wk_to_export_space(all, particle, point.position_velocity_radius);
    point.position_velocity_radius[6] /= 2;
    for (int channel = 0; channel < 3; channel++) {
        point.color[channel] = wk_srgb_byte(wk_dot(given->to_rec709.rows[channel], wk_from_floats(particle->color)));
    }
    point.color[3] = (uint8_t)(255 * particle->color[3] + 0.5f);
    fwrite(&point, sizeof point, 1, file);
}

/* RFC 4180's quotes, and an apostrophe before what a spreadsheet would run as a formula. */
static void write_name(FILE *file, const char *name)
{
    const char first = name[strspn(name, " ")];
    const bool formula = first != '\0' && strchr("=+-@\t\r", first) != NULL;
    if (!formula && strpbrk(name, ",;\"\r\n\t") == NULL) {
        fputs(name, file);
        return;
    }
    fputs(formula ? "\"'" : "\"", file);
    for (; *name != '\0'; name++) {
        fprintf(file, *name == '"' ? "\"%c" : "%c", *name);
    }
    fputc('"', file);
}

/* Nine digits give every float back exactly. */
static void write_row(FILE *file, const points *given, int system, const wick_particle *particle)
{
    const wick_particles *all = given->all;
    float numbers[13];
    wk_to_export_space(all, particle, numbers);
    numbers[8] = numbers[6];
    numbers[6] = particle->age;
    numbers[7] = particle->life;
    memcpy(numbers + 9, particle->color, sizeof particle->color);
    write_name(file, all->systems[system].name);
    fprintf(file, ",%" PRIu64, particle->id);
    for (int index = 0; index < WK_COUNT(numbers); index++) {
        fprintf(file, ",%.9g", (double)numbers[index]);
    }
    fputc('\n', file);
}

static void write_points(FILE *file, const points *given,
                         void (*write)(FILE *file, const points *given, int system, const wick_particle *particle))
{
    const wick_particles *all = given->all;
    for (int system = 0; system < all->system_count; system++) {
        for (int64_t index = 0; index < all->systems[system].count && ferror(file) == 0; index++) {
            write(file, given, system, &all->systems[system].particles[index]);
        }
    }
}

static void print_ply(FILE *file, const void *given)
{
    write_ply_header(file, ((const points *)given)->all);
    write_points(file, given, write_ply_point);
}

static void print_csv(FILE *file, const void *particles)
{
    fputs("system,id,x,y,z,vx,vy,vz,age,life,size,r,g,b,a\n", file);
    write_points(file, &(points){.all = particles}, write_row);
}

wick_status wick_write_ply(const char *path, const wick_particles *particles, wick_error *error)
{
    return wick_write_ply_with(path, particles, NULL, error);
}

wick_status wick_write_ply_with(const char *path, const wick_particles *particles, const float *chromaticities,
                                wick_error *error)
{
    const float *rec709 = wk_named_spaces[WK_REC709].chromaticities;
    const points given = {particles, wk_color_conversion(chromaticities != NULL ? chromaticities : rec709, rec709)};
    return wk_print_file(path, print_ply, &given, error);
}

wick_status wick_write_csv(const char *path, const wick_particles *particles, wick_error *error)
{
    return wk_print_file(path, print_csv, particles, error);
}
