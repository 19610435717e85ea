/* Depth of field as in an accumulation buffer (Haeberli and Akeley 1990): each subframe looks through another place on
 * the lens. Particles are widened by their circles of confusion instead. */
#include "geometry/affine.h"
#include "render/renderer.h"

#define UNSEEN 0.3 /* pixels of radius */
#define FEWEST_SAMPLES 7
#define MOST_SAMPLES 64 /* at `quality: 1` */
#define GOLDEN_ANGLE 137.50776405003785

/* The widest circle of confusion in a box, as far as it is no nearer than a quarter of the way to the focus. */
static double defocus_of_box(const wk_camera *camera, const wk_box *box)
{
    float widest = 0;
    for (int corner = 0; corner < 8; corner++) {
        const wk_vector offset = wk_minus(wk_corner_of(box, corner), wk_from_floats(camera->position));
        const float depth = (float)wk_dot(offset, wk_from_floats(camera->forward));
        widest = fmaxf(widest, defocus(camera, fmaxf(depth, camera->focus / 4)));
    }
    return (double)widest;
}

/* They lie about as far apart in the picture as its finest detail: a pixel on solids, and a voxel in the gas. */
int wk_count_lens_samples(const wk_renderer *renderer)
{
    const wk_world *world = &renderer->film.world;
    const wk_camera *camera = &world->camera;
    double radius = 0;
    for (int index = 0; index < world->surface_count && camera->aperture > 0; index++) {
        const wk_shape *shape = &world->surfaces[index].shape;
        const wk_box box = wk_box_of(shape);
        radius =
            fmax(radius, shape->type == WK_PLANE ? (double)defocus(camera, HUGE_VALF) : defocus_of_box(camera, &box));
    }
    double samples = radius > UNSEEN ? fmax(2 * radius * radius, FEWEST_SAMPLES) : 1;
    for (int index = 0; index < renderer->light.medium_count && camera->aperture > 0; index++) {
        const wk_medium *medium = wk_medium_at(&renderer->light, index);
        const wk_box box = wk_box_of_medium(medium);
        const double voxel = (double)(medium->voxel_size / (camera->pixel * camera->focus));
        radius = defocus_of_box(camera, &box);
        samples = fmax(samples, radius > UNSEEN ? fmax(4 * radius * radius / fmax(voxel, 1), FEWEST_SAMPLES) : 1);
    }
    const double quality = renderer->scene->preview ? 0.1 : renderer->scene->render.quality;
    return samples > 1 ? (int)ceil(fmin(samples, MOST_SAMPLES) * quality) | 1 : 1;
}

/* Vogel's spiral (1979), in opposite pairs. */
void wk_sample_lens(int offset, int count, double place[2])
{
    const int pair = offset < 0 ? -offset : offset;
    const double radius = (offset < 0 ? -1 : 1) * sqrt(2.0 * pair / count);
    place[0] = radius * wk_cosine(GOLDEN_ANGLE / 2 * pair);
    place[1] = radius * wk_sine(GOLDEN_ANGLE / 2 * pair);
}
