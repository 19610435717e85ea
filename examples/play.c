/* Plays half a second of a fire, and prints how large and how bright it is. It links with libwick alone. */
#include <stdio.h>
#include <string.h>
#include <wick/wick.h>

static const char yaml[] = "duration: 0.5\n"
                           "fire: {voxel_size: 0.03, sources: {pool: {shape: {type: disc, radius: 0.3}}}}\n"
                           "render: {size: [160, 90]}\n";

static wick_status play(wick_effect *effect, int frames, wick_error *error)
{
    for (int frame = 1; frame <= frames; frame++) {
        const wick_picture *picture = NULL;
        if (wick_effect_advance(effect, error) != WICK_OK || wick_effect_render(effect, &picture, error) != WICK_OK) {
            return error->status;
        }
        int burning = 0;
        for (int red = 0; red < 4 * picture->width * picture->height; red += 4) {
            burning += picture->display[red] > 128 ? 1 : 0;
        }
        printf("frame %d: %lld voxels, %d pixels of flame\n", frame, (long long)wick_effect_stats(effect)->voxels,
               burning);
    }
    return WICK_OK;
}

int main(void)
{
    wick_scene_text text = {.size = sizeof text, .name = "pool", .text = yaml, .length = strlen(yaml)};
    wick_error error = {WICK_OK, ""};
    wick_scene *scene = NULL;
    wick_effect *effect = NULL;
    if (wick_scene_read(&text, &scene, &error) != WICK_OK ||
        wick_effect_create(scene, NULL, &effect, &error) != WICK_OK ||
        play(effect, wick_scene_describe(scene)->frames, &error) != WICK_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    wick_effect_destroy(effect);
    wick_scene_destroy(scene);
    return error.status == WICK_OK ? 0 : 1;
}
