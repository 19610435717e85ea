#include "support.h"

#include "base/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check_range(double found, double low, double high, const char *what, const char *file, int line)
{
    if (!(found >= low && found <= high)) {
        print_error("%s is %.9g, not between %.9g and %.9g\n", what, found, low, high);
        _fail(file, line);
    }
}

double draw(uint32_t *seed, double low, double high)
{
    return low + (high - low) * (wk_hash((*seed)++, 0) / (double)UINT32_MAX);
}

const char *text(const char *format, ...)
{
    static char buffers[8][2048];
    static int next;
    char *buffer = buffers[next++ % COUNT(buffers)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer, sizeof buffers[0], format, arguments);
    va_end(arguments);
    return buffer;
}

/* The GPU kit runs far from the build. */
static const char *folder_named(const char *variable, const char *usual)
{
    const char *given = getenv(variable);
    return given != NULL ? given : usual;
}

static wick_device *device;

static void close_device(void)
{
    wick_device_close(device);
}

wick_device *the_device(void)
{
    if (device == NULL) {
        const wick_device_options options = {.size = sizeof options,
                                             .cache_folder = folder_named("WICK_PROGRAMS", PROGRAMS)};
        SUCCEED(wick_device_open(&options, &device, &error));
        atexit(close_device);
    }
    return device;
}

show start_show(int threads, const char *const *scene_and_settings)
{
    return start_show_on(getenv("WICK_TEST_ON_DEVICE") != NULL ? the_device() : NULL, threads, scene_and_settings);
}

show start_show_on(wick_device *on, int threads, const char *const *scene_and_settings)
{
    const char *scene = scene_and_settings[0];
    const char *const *settings = scene_and_settings + 1;
    int count = 0;
    while (settings[count] != NULL) {
        count++;
    }
    show made = {0};
    wick_scene_text source = {sizeof source, "scene", scene, strlen(scene), settings, count, NULL, NULL};
    SUCCEED(strchr(scene, ':') != NULL ? wick_scene_read(&source, &made.scene, &error)
                                       : wick_read_scene_file(text("%s/%s", folder_named("WICK_SCENES", SCENES), scene),
                                                              settings, count, &made.scene, &error));
    SUCCEED(wick_pool_create(threads, &made.pool, &error));
    wick_effect_options options = {.size = sizeof options, .pool = made.pool, .device = on};
    SUCCEED(wick_effect_create(made.scene, &options, &made.effect, &error));
    return made;
}

show play_show(show playing)
{
    advance(&playing, wick_scene_describe(playing.scene)->frames);
    return playing;
}

void advance(const show *playing, int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        SUCCEED(wick_effect_advance(playing->effect, &error));
    }
}

void end_show(show *playing)
{
    wick_effect_destroy(playing->effect);
    wick_pool_destroy(playing->pool);
    wick_scene_destroy(playing->scene);
}

const wick_system *system_of(const show *playing, int index)
{
    const wick_particles *all = NULL;
    SUCCEED(wick_effect_particles(playing->effect, &all, &error));
    assert_true(index < all->system_count);
    return &all->systems[index];
}

const wick_particle *only_particle(const show *playing)
{
    const wick_system *system = system_of(playing, 0);
    assert_int_equal(system->count, 1);
    return system->particles;
}

spread spread_of(const wick_system *system, bool velocities)
{
    spread found = {.box = wk_empty_box()};
    assert_true(system->count > 0);
    EACH_PARTICLE (particle, system) {
        const float *own = velocities ? particle->velocity : particle->position;
        wk_include_ball(&found.box, own, 0);
        for (int axis = 0; axis < 3; axis++) {
            found.mean.v[axis] += (double)own[axis] / (double)system->count;
            found.variance.v[axis] += pow((double)own[axis], 2) / (double)system->count;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        found.variance.v[axis] -= pow(found.mean.v[axis], 2);
    }
    return found;
}

const wick_volume *volume_of(const show *playing)
{
    const wick_volume *volume = NULL;
    SUCCEED(wick_effect_export(playing->effect, &volume, &error));
    return volume;
}

const wick_picture *picture_of(const show *playing)
{
    const wick_picture *picture = NULL;
    SUCCEED(wick_effect_render(playing->effect, &picture, &error));
    return picture;
}

const float *pixel_of(const wick_picture *picture, int x, int y)
{
    return picture->linear + 4 * (x + (ptrdiff_t)picture->width * y);
}

wk_vector centre_of(const wick_volume *volume, int voxel)
{
    wk_vector centre;
    for (int axis = 0; axis < 3; axis++) {
        int index = volume->corners[voxel / WICK_BLOCK_VOXELS * 3 + axis] + (voxel >> (6 - 3 * axis) & 7);
        centre.v[axis] = (index + 0.5) * volume->voxel_size;
    }
    return centre;
}

static const wick_grid *grid_of(const wick_volume *volume, const char *name)
{
    const wick_grid *grid = volume->grids;
    while (strcmp(grid->name, name) != 0) {
        assert_true(++grid < volume->grids + volume->grid_count);
    }
    return grid;
}

const float *values_of(const wick_volume *volume, const char *grid)
{
    return grid_of(volume, grid)->values;
}

double value_at(const wick_volume *volume, const char *grid, double x, double y, double z, int component)
{
    const double point[3] = {x, y, z};
    const wick_grid *found = grid_of(volume, grid);
    for (int block = 0; block < volume->block_count; block++) {
        int voxel = block;
        bool inside = true;
        for (int axis = 0; axis < 3; axis++) {
            int offset = (int)floor(point[axis] / volume->voxel_size) - volume->corners[3 * block + axis];
            inside &= offset >= 0 && offset < WICK_BLOCK_SIDE;
            voxel = voxel * WICK_BLOCK_SIDE + offset;
        }
        if (inside) {
            return (double)found->values[voxel * found->components + component];
        }
    }
    return 0;
}

moments moments_of(const wick_volume *volume, const char *grid)
{
    const float *values = values_of(volume, grid);
    moments sums = {0};
    EACH_VOXEL (voxel, volume) {
        double value = (double)values[voxel];
        wk_vector centre = centre_of(volume, voxel);
        sums.total += value;
        sums.peak = fmax(sums.peak, value);
        for (int axis = 0; axis < 3; axis++) {
            sums.mean.v[axis] += value * centre.v[axis];
            sums.variance.v[axis] += value * centre.v[axis] * centre.v[axis];
        }
    }
    for (int axis = 0; axis < 3 && sums.total > 0; axis++) {
        sums.mean.v[axis] /= sums.total;
        sums.variance.v[axis] = sums.variance.v[axis] / sums.total - sums.mean.v[axis] * sums.mean.v[axis];
    }
    sums.total *= pow(volume->voxel_size, 3);
    return sums;
}

static void *allocate(void *context, size_t size, size_t alignment)
{
    ledger *account = context;
    const long long call = ++account->calls;
    if (call == account->failing_call || (account->calls_allowed > 0 && call > account->calls_allowed)) {
        return NULL;
    }
    account->bytes += (long long)size;
    return aligned_alloc(alignment, size);
}

static void release(void *context, void *memory, size_t size)
{
    ((ledger *)context)->bytes -= (long long)size;
    free(memory);
}

wick_allocator allocator_of(ledger *account)
{
    return (wick_allocator){allocate, release, account};
}
