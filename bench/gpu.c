/* Times fires and a fountain on an OpenCL device and on the CPU, and each of the device's passes beside its measured
 * bandwidth. A GPU gets large scenes, and any other device small ones. Only the second half of each run counts, so that
 * compiling does not. Prints Markdown tables. Compiled programs are kept in $WICK_PROGRAMS, if that is set.
 *
 *     bench-gpu SCENES THREADS [DEVICE [TRIAL]] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wick/wick.h>

enum { MOST_PASSES = 256, MOST_TEXT = 65536 };

#define SMALLEST_SHARE 0.005 /* of the time; passes with less are summed in one row */
#define FAST_BANDWIDTH 3e12  /* bytes a second, as on an H100 */

typedef struct trial {
    const char *name, *scene; /* a preset or a file */
    const char *large[5], *small[5];
    bool drawn, beside_cpu;
} trial;

/* Over the frames that count. */
typedef struct result {
    int frames, steps;
    double simulate, light, render; /* seconds */
    double voxel_steps, most_voxels, particles, brightness, height;
    double waits, sent, fetched;
    int pass_count;
    wick_pass_stats passes[MOST_PASSES];
} result;

static wick_error error;

static void check(wick_status status)
{
    if (status != WICK_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static const char *text_of(const char *folder, const char *name)
{
    static char text[MOST_TEXT];
    if (wick_preset_named(name) != NULL) {
        return wick_preset_named(name)->text;
    }
    snprintf(text, sizeof text, "%s/%s", folder, name);
    FILE *file = fopen(text, "rb");
    if (file == NULL) {
        perror(text);
        exit(1);
    }
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static wick_scene *read_scene(const char *folder, const char *name, const char *const *settings)
{
    const char *text = text_of(folder, name);
    wick_scene_text source = {sizeof source, name, text, strlen(text), settings, 0, NULL, NULL};
    while (settings[source.setting_count] != NULL) {
        source.setting_count++;
    }
    wick_scene *scene = NULL;
    check(wick_scene_read(&source, &scene, &error));
    return scene;
}

/* With a sign of -1 where the count starts, and of 1 where it ends. */
static void note_totals(const wick_effect *effect, const wick_device *device, int sign, result *sum)
{
    const wick_stats *stats = wick_effect_stats(effect);
    sum->simulate += sign * stats->simulate_seconds;
    sum->light += sign * stats->light_seconds;
    sum->render += sign * stats->render_seconds;
    if (device == NULL) {
        return;
    }
    const wick_device_stats *report = wick_device_report(device);
    sum->waits += sign * (double)report->waits;
    sum->sent += sign * report->bytes_sent;
    sum->fetched += sign * report->bytes_fetched;
    sum->pass_count = report->pass_count;
    for (int index = 0; index < report->pass_count; index++) {
        sum->passes[index].name = report->passes[index].name;
        sum->passes[index].launches += sign * report->passes[index].launches;
        sum->passes[index].seconds += sign * report->passes[index].seconds;
        sum->passes[index].bytes += sign * report->passes[index].bytes;
    }
}

/* The mean of the picture's bytes, and the share of its height that the flames reach. */
static void note_picture(const wick_picture *picture, result *sum)
{
    const int pixels = picture->width * picture->height;
    int top = picture->height;
    for (int pixel = pixels - 1; pixel >= 0; pixel--) {
        const uint8_t *bytes = picture->display + 4 * (ptrdiff_t)pixel;
        sum->brightness += (bytes[0] + bytes[1] + bytes[2]) / (3.0 * pixels);
        top = bytes[0] > 128 ? pixel / picture->width : top;
    }
    sum->height += 1 - (double)top / picture->height;
}

static void play(const wick_scene *scene, bool drawn, wick_pool *pool, wick_device *device, result *sum)
{
    const wick_effect_options options = {.size = sizeof options, .pool = pool, .device = device, .display_only = true};
    const int frames = wick_scene_describe(scene)->frames;
    wick_effect *effect = NULL;
    check(wick_effect_create(scene, &options, &effect, &error));
    const wick_stats *stats = wick_effect_stats(effect);
    *sum = (result){.frames = frames - frames / 2};
    for (int frame = 1; frame <= frames; frame++) {
        const wick_picture *picture = NULL;
        check(wick_effect_advance(effect, &error));
        check(drawn && frame >= frames / 2 ? wick_effect_render(effect, &picture, &error) : WICK_OK);
        if (frame == frames / 2) {
            note_totals(effect, device, -1, sum);
        } else if (frame > frames / 2) {
            sum->steps += stats->substeps > 0 ? stats->substeps : 1;
            sum->voxel_steps += (double)stats->voxels * stats->substeps;
            sum->most_voxels = (double)stats->voxels > sum->most_voxels ? (double)stats->voxels : sum->most_voxels;
            sum->particles += (double)stats->particles;
        }
        if (frame > frames / 2 && picture != NULL) {
            note_picture(picture, sum);
        }
    }
    note_totals(effect, device, 1, sum);
    wick_effect_destroy(effect);
}

static void print_times(const char *name, const result *sum, bool drawn)
{
    const double each = 1e3 / sum->frames;
    printf("| %s | %.2f | %.2f | %.2f | %.1f | ", name, sum->simulate * each, sum->light * each, sum->render * each,
           sum->frames / (sum->simulate + sum->light + sum->render));
    printf("%.1f | %.1f | %.0f | ", 1e-6 * sum->most_voxels, 1e-6 * sum->voxel_steps / sum->simulate,
           sum->particles / sum->frames);
    if (drawn) {
        printf("%.2f | %.3f |\n", sum->brightness / sum->frames, sum->height / sum->frames);
    } else {
        puts("| |");
    }
}

static int slower(const void *a, const void *b)
{
    const double difference = ((const wick_pass_stats *)b)->seconds - ((const wick_pass_stats *)a)->seconds;
    return (difference > 0) - (difference < 0);
}

static void print_pass(const wick_pass_stats *pass, int frames, double bandwidth)
{
    printf("| %s | %.1f | %.3f | ", pass->name, (double)pass->launches / frames, 1e3 * pass->seconds / frames);
    if (pass->bytes > 0) {
        printf("%.1f | %.0f%% |\n", 1e-6 * pass->bytes / frames, 100 * pass->bytes / pass->seconds / bandwidth);
    } else {
        puts("| |");
    }
}

static wick_pass_stats all_passes(const result *sum)
{
    wick_pass_stats all = {.name = "All"};
    for (const wick_pass_stats *pass = sum->passes; pass < sum->passes + sum->pass_count; pass++) {
        all = (wick_pass_stats){all.name, all.launches + pass->launches, all.seconds + pass->seconds,
                                all.bytes + pass->bytes};
    }
    return all;
}

static void print_passes(result *sum, double bandwidth)
{
    const wick_pass_stats all = all_passes(sum);
    wick_pass_stats rest = {.name = "The rest"};
    qsort(sum->passes, (size_t)sum->pass_count, sizeof *sum->passes, slower);
    puts("| Pass | Launches a frame | ms a frame | MB a frame | Of the bandwidth |\n|---|---|---|---|---|");
    for (const wick_pass_stats *pass = sum->passes; pass < sum->passes + sum->pass_count; pass++) {
        if (pass->seconds >= SMALLEST_SHARE * all.seconds) {
            print_pass(pass, sum->frames, bandwidth);
        } else {
            rest = (wick_pass_stats){rest.name, rest.launches + pass->launches, rest.seconds + pass->seconds, 0};
        }
    }
    print_pass(&rest, sum->frames, bandwidth);
    print_pass(&all, sum->frames, bandwidth);
    puts("");
}

static void print_traffic(const char *what, const result *sum, int count)
{
    const wick_pass_stats all = all_passes(sum);
    printf("| %s | %.0f | %.1f | %.1f | %.1f | %.1f |\n", what, (double)all.launches / count, sum->waits / count,
           1e-6 * all.bytes / count, 1e-3 * sum->sent / count, 1e-3 * sum->fetched / count);
}

static void run_trial(const trial *own, const char *folder, wick_pool *pool, wick_device *const devices[2],
                      double bandwidth)
{
    static result undrawn;
    static result other;
    const bool large = wick_device_report(devices[0])->facts.is_gpu;
    wick_scene *scene = read_scene(folder, own->scene, large ? own->large : own->small);
    printf("| %s | Simulate, ms | Light | Draw | Frames a second | Million voxels | Million voxel-steps a second | "
           "Particles | Brightness | Height |\n|---|---|---|---|---|---|---|---|---|---|\n",
           own->name);
    play(scene, false, pool, devices[0], &undrawn);
    result on_device = undrawn;
    if (own->drawn) {
        play(scene, true, pool, devices[0], &on_device);
    }
    print_times("Device", &on_device, own->drawn);
    if (own->beside_cpu) {
        play(scene, own->drawn, pool, NULL, &other);
        print_times("CPU", &other, own->drawn);
    }
    puts("\n| On the device | Launches | Waits | MB streamed | kB sent | kB fetched |\n|---|---|---|---|---|---|");
    print_traffic("A step", &undrawn, undrawn.steps);
    if (own->drawn) {
        print_traffic("A frame with its picture", &on_device, on_device.frames);
    }
    if (undrawn.voxel_steps > 0) {
        const double bytes = all_passes(&undrawn).bytes / undrawn.voxel_steps;
        printf("\nA step streams %.0f bytes a voxel, so 3 TB a second allows %.0f million voxel-steps.\n", bytes,
               1e-6 * FAST_BANDWIDTH / bytes);
    }
    puts("");
    play(scene, own->drawn, pool, devices[1], &other);
    print_passes(&other, bandwidth);
    wick_scene_destroy(scene);
}

static const trial trials[] = {
    {"dense",
     "bonfire.yaml",
     {"fire.voxel_size=0.0078125", "fire.sparse=false", "duration=1"},
     {"fire.voxel_size=0.03125", "fire.sparse=false", "duration=0.5"},
     false,
     false},
    {"campfire", "campfire", {"duration=1"}, {"duration=0.25", "warm_up=0.3", "render.size=[480, 270]"}, true, true},
    {"bonfire", "bonfire.yaml", {"fire.voxel_size=0.0078125", "render.size=[1920, 1080]"}, {NULL}, true, true},
    {"fountain", "fountain.yaml", {"particles.drops.rate=5e7"}, {NULL}, false, true},
    {"largest",
     "bonfire.yaml",
     {"fire.voxel_size=0.0025", "fire.sparse=false", "duration=0.083"},
     {"fire.voxel_size=0.0125", "fire.sparse=false", "duration=0.083"},
     false,
     false}};

enum { TRIALS = sizeof trials / sizeof *trials };

int main(int count, char **arguments)
{
    int first = 0;
    while (count == 5 && first < TRIALS && strcmp(trials[first].name, arguments[4]) != 0) {
        first++;
    }
    if (count < 3 || count > 5 || first == TRIALS) {
        fputs("usage: bench-gpu SCENES THREADS [DEVICE [dense|campfire|bonfire|fountain|largest]]\n", stderr);
        return 2;
    }
    wick_pool *pool = NULL;
    wick_device *devices[2] = {NULL}; /* the second times each pass, which slows it */
    double bandwidth = 0;
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    check(wick_pool_create((int)strtol(arguments[2], NULL, 10), &pool, &error));
    for (int timed = 0; timed < 2; timed++) {
        const wick_device_options options = {sizeof options, count > 3 ? (int)strtol(arguments[3], NULL, 10) : 0,
                                             getenv("WICK_PROGRAMS"), timed != 0};
        check(wick_device_open(&options, &devices[timed], &error));
    }
    check(wick_device_bandwidth(devices[0], &bandwidth, &error));
    const wick_device_facts *facts = &wick_device_report(devices[0])->facts;
    printf("%s (%s), %s, copies %.1f GB a second. The CPU has %s threads.\n\n", facts->name, facts->platform,
           facts->is_gpu ? "a GPU with the large scenes" : "not a GPU", 1e-9 * bandwidth, arguments[2]);
    for (int index = first; index < (count == 5 ? first + 1 : TRIALS); index++) {
        run_trial(&trials[index], arguments[1], pool, devices, bandwidth);
    }
    wick_device_close(devices[0]);
    wick_device_close(devices[1]);
    wick_pool_destroy(pool);
    return 0;
}
