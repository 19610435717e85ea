/* Particles as PLY and as CSV. */
#include "base/error.h"
#include "base/maths.h"
#include "base/srgb.h"
#include "io/part.h"

#include <endian.h>
#include <inttypes.h>
#include <locale.h>
#include <string.h>

/* The position, the velocity and the size, in the file's axes and units. */
static void exported(const wick_particles *all, const wick_particle *particle, float out[7])
{
    for (int index = 0; index < 6; index++) {
        const float *vector = index < 3 ? particle->position : particle->velocity;
        const int axis = all->y_up && index % 3 > 0 ? 3 - index % 3 : index % 3;
        out[index] = (all->y_up && axis == 1 ? 0 - vector[axis] : vector[axis]) * (float)all->scale;
    }
    out[6] = particle->size * (float)all->scale;
}

static uint8_t *put_words(uint8_t *to, const void *words, int count)
{
    for (int index = 0; index < count; index++, to += 4) {
        uint32_t word = 0;
        memcpy(&word, (const uint32_t *)words + index, 4);
        word = htole32(word);
        memcpy(to, &word, 4);
    }
    return to;
}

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

static void write_ply_point(FILE *file, const wick_particles *all, int system, const wick_particle *particle)
{
    uint8_t record[48];
    float numbers[7];
    exported(all, particle, numbers);
    numbers[6] /= 2;
    uint8_t *next = put_words(record, numbers, 7);
    for (int channel = 0; channel < 3; channel++) {
        *next++ = wk_srgb_byte((double)particle->color[channel]);
    }
    *next++ = (uint8_t)(255 * particle->color[3] + 0.5f);
    next = put_words(next, (const float[2]){particle->age, particle->life}, 2);
    put_words(next, (const uint32_t[2]){(uint32_t)particle->id, (uint32_t)system}, 2);
    fwrite(record, sizeof record, 1, file);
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
static void write_row(FILE *file, const wick_particles *all, int system, const wick_particle *particle)
{
    float numbers[13];
    exported(all, particle, numbers);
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

static wick_status write_points(const char *path, const wick_particles *all, bool ply, wick_error *error)
{
    wk_part part;
    WK_TRY(wk_part_open(&part, path, error));
    if (ply) {
        write_ply_header(part.file, all);
    } else {
        fputs("system,id,x,y,z,vx,vy,vz,age,life,size,r,g,b,a\n", part.file);
    }
    for (int system = 0; system < all->system_count; system++) {
        for (int64_t index = 0; index < all->systems[system].count && ferror(part.file) == 0; index++) {
            (ply ? write_ply_point : write_row)(part.file, all, system, &all->systems[system].particles[index]);
        }
    }
    return wk_part_close(&part, NULL, error);
}

wick_status wick_write_ply(const char *path, const wick_particles *particles, wick_error *error)
{
    return write_points(path, particles, true, error);
}

wick_status wick_write_csv(const char *path, const wick_particles *particles, wick_error *error)
{
    /* A host's locale may write 2.5 as 2,5. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (plain == NULL) {
        return WK_NO_MEMORY(error);
    }
    locale_t hosts = uselocale(plain);
    wick_status status = write_points(path, particles, false, error);
    uselocale(hosts);
    freelocale(plain);
    return status;
}
