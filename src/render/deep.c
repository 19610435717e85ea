/* A deep picture (Lokovic and Veach 2000), in the form of Kainz's "Interpreting OpenEXR Deep Pixels".
 *
 * One ray through each pixel's middle finds where its light and its opacity lie. The flat picture knows more: its
 * edges, blur and shimmer. So the samples are then scaled until they composite to that. */
#include "geometry/affine.h"
#include "light/rays.h"
#include "render/renderer.h"

#define FAINTEST 1e-5    /* an alpha, or a light on the film, that gets no sample */
#define LEAST_CLEAR 1e-6 /* a transmittance */
#define BACKGROUND_DEPTH 1e10f
#define VOXELS_IN_SLAB 2
#define MOST_SAMPLES (3 * WK_MOST_SLABS + 3)

bool wk_begin_deep(wk_renderer *renderer)
{
    wk_film *film = &renderer->film;
    wk_budget *budget = &renderer->machine->budget;
    const size_t pixels = (size_t)film->width * (size_t)film->height;
    if (!wk_reserve(budget, &renderer->distances, pixels * sizeof(float)) ||
        !wk_reserve(budget, &renderer->edges, pixels * sizeof(float[2])) ||
        !wk_reserve(budget, &renderer->deep_starts, (pixels + 1) * sizeof(int64_t))) {
        return false;
    }
    film->distances = renderer->distances.data;
    film->edges = renderer->edges.data;
    if (film->layers[WK_SOLID_LAYER] == NULL && wk_reserve(budget, &renderer->solid_light, pixels * sizeof(float[3]))) {
        film->layers[WK_SOLID_LAYER] = renderer->solid_light.data;
        film->layered = true;
    }
    return film->layers[WK_SOLID_LAYER] != NULL;
}

/* Distances from the camera. */
typedef struct stretch {
    double near, far, finest;
} stretch;

static stretch stretch_of_medium(const wk_camera *camera, const wk_medium *medium)
{
    const wk_box box = wk_box_of_medium(medium);
    const wk_vector eye = wk_from_floats(camera->position);
    stretch found = {HUGE_VAL, 0, VOXELS_IN_SLAB * (double)medium->voxel_size};
    for (int corner = 0; corner < 8; corner++) {
        const wk_vector offset = wk_minus(wk_corner_of(&box, corner), eye);
        const double depth = wk_dot(offset, wk_from_floats(camera->forward));
        found.near = fmax(fmin(found.near, depth), 0);
        found.far = fmax(found.far, camera->orthographic ? depth : wk_length(offset));
    }
    found.far = fmax(found.far, found.near) + found.finest;
    return found;
}

static stretch stretch_of_particles(const wk_renderer *renderer)
{
    const wk_primitive *primitives = renderer->primitives.data;
    stretch found = {HUGE_VAL, 0, 1e-3};
    wk_fetch(renderer->machine, renderer->primitives.data, (size_t)renderer->primitive_count * sizeof *primitives);
    for (int index = 0; index < renderer->primitive_count; index++) {
        if (primitives[index].box[0] < primitives[index].box[2]) {
            found.near = fmin(found.near, (double)wk_primitive_distance(&primitives[index]));
            found.far = fmax(found.far, (double)wk_primitive_distance(&primitives[index]) + found.finest);
        }
    }
    return found;
}

static void add_ends(wk_deep_band *band, stretch over, int most)
{
    const int slabs = (int)wk_clamp(ceil((over.far - over.near) / over.finest), 1, most - 1);
    for (int index = 0; index <= slabs && over.near < over.far; index++) {
        const float end = (float)(over.near + (over.far - over.near) * index / slabs);
        int place = band->count++;
        for (; place > 0 && band->ends[place - 1] > end; place--) {
            band->ends[place] = band->ends[place - 1];
        }
        band->ends[place] = end;
    }
}

/* The media and the particles share the slabs, and many media count as one. */
static void plan_slabs(const wk_renderer *renderer, wk_deep_band *band)
{
    const int media = renderer->light.medium_count;
    const int for_particles = renderer->primitive_count == 0 ? 0 : media > 0 ? WK_MOST_SLABS / 4 : WK_MOST_SLABS;
    const int each = (WK_MOST_SLABS - for_particles) / wk_max(media, 1);
    stretch all = {HUGE_VAL, 0, HUGE_VAL};
    *band = (wk_deep_band){0};
    for (int index = 0; index < media; index++) {
        const stretch own = stretch_of_medium(&renderer->film.world.camera, wk_medium_at(&renderer->light, index));
        all = (stretch){fmin(all.near, own.near), fmax(all.far, own.far), fmin(all.finest, own.finest)};
        if (each >= 8) {
            add_ends(band, own, each);
        }
    }
    if (each < 8) {
        add_ends(band, all, WK_MOST_SLABS - for_particles);
    }
    if (for_particles > 0) {
        add_ends(band, stretch_of_particles(renderer), for_particles);
    }
    band->count = wk_max(band->count, 1);
}

typedef struct sample {
    wk_vector light;
    double clear, front, back; /* the first is 1 less the alpha */
} sample;

typedef struct deep_pixel {
    sample samples[MOST_SAMPLES];
    int count;
    double gain;
} deep_pixel;

static void add_sample(deep_pixel *pixel, sample next)
{
    if (1 - next.clear > FAINTEST || wk_largest(next.light) * pixel->gain > FAINTEST) {
        next.clear = wk_clamp(next.clear, LEAST_CLEAR, 1);
        pixel->samples[pixel->count++] = next;
    }
}

/* The part of an even gas that lies between two distances. */
static sample part_of(const sample *gas, double front, double back)
{
    const double share = gas->back > gas->front ? (back - front) / (gas->back - gas->front) : 1;
    const double clear = share < 1 ? wk_power(gas->clear, share) : gas->clear;
    return (sample){wk_times(gas->light, gas->clear < 0.999 ? (1 - clear) / (1 - gas->clear) : share), clear, front,
                    back};
}

static void list_slabs(const wk_film *film, const wk_slab *slabs, double solid, deep_pixel *pixel)
{
    const bool has_gas = film->world.medium.brick_count > 0;
    wk_slab before = {.transmittance = 1};
    for (int index = 0; index < film->deep.count; before = slabs[index++]) {
        const wk_slab *slab = &slabs[index];
        const double front = fmin((double)film->deep.ends[wk_max(index - 1, 0)], solid);
        sample gas = {{{0}}, 1, front, fmin((double)film->deep.ends[index], solid)};
        if (has_gas && before.transmittance > 0) {
            gas.light = wk_times(wk_minus(wk_from_floats(slab->light), wk_from_floats(before.light)),
                                 1 / (double)before.transmittance);
            gas.clear = (double)(slab->transmittance / before.transmittance);
        }
        if (slab->weight > 0) {
            const double at = wk_clamp((double)(slab->moment / slab->weight), gas.front, gas.back);
            if (gas.back > gas.front) {
                add_sample(pixel, part_of(&gas, gas.front, at));
                gas = part_of(&gas, at, gas.back);
            }
            add_sample(pixel, (sample){wk_from_floats(slab->particles), 1 - (double)slab->particles[3], at, at});
        }
        add_sample(pixel, gas);
    }
}

static sample flattened(const deep_pixel *pixel)
{
    sample sum = {.clear = 1};
    for (int index = 0; index < pixel->count; index++) {
        sum.light = wk_along(sum.light, pixel->samples[index].light, sum.clear);
        sum.clear *= pixel->samples[index].clear;
    }
    return sum;
}

/* Scales the optical depths, and then the light. What the ray has missed altogether goes at the distance `spare`. */
static void match(deep_pixel *pixel, wk_vector light, double clear, double spare)
{
    if (pixel->count == 0) {
        add_sample(pixel, (sample){light, clear, spare, spare});
        return;
    }
    sample sum = flattened(pixel);
    if (sum.clear > 1 - FAINTEST) {
        pixel->samples->clear = clear;
    } else if (sum.clear != clear) {
        const double power = wk_log(fmax(clear, LEAST_CLEAR)) / wk_log(fmax(sum.clear, 1e-300));
        for (int index = 0; index < pixel->count; index++) {
            pixel->samples[index].clear = wk_power(pixel->samples[index].clear, power);
        }
    }
    sum = flattened(pixel);
    for (int channel = 0; channel < 3; channel++) {
        const bool scales = sum.light.v[channel] > 1e-3 * fabs(light.v[channel]);
        for (int index = 0; index < pixel->count && scales; index++) {
            pixel->samples[index].light.v[channel] *= light.v[channel] / sum.light.v[channel];
        }
        pixel->samples->light.v[channel] += scales ? 0 : light.v[channel] - sum.light.v[channel];
    }
}

/* On an edge, the one that covers more. */
static double distance_of_solid(const wk_film *film, ptrdiff_t pixel)
{
    const float far = fabsf(film->distances[pixel]);
    return (double)(film->distances[pixel] < 0 && (far >= NO_HIT || film->edges[2 * pixel + 1] >= 0.5f)
                        ? film->edges[2 * pixel]
                        : far);
}

/* `spare` follows the nearest sample along the row. */
static void make_pixel(const wk_film *film, int x, int y, double *spare, deep_pixel *out)
{
    const ptrdiff_t pixel = x + (ptrdiff_t)film->width * y;
    const double solid = distance_of_solid(film, pixel);
    const double clear = wk_clamp(1 - (double)film->linear[4 * pixel + 3], 0, 1);
    const wk_vector light = wk_from_floats(film->linear + 4 * pixel);
    out->count = 0;
    if (clear < 1 || wk_length(light) > 0) {
        list_slabs(film, wk_slabs_of(film, x, y), solid, out);
    }
    const double before_solid = fmax(flattened(out).clear, clear);
    if (solid < (double)NO_HIT && before_solid > 1e-3) {
        wk_vector own = wk_from_floats(film->layers[WK_SOLID_LAYER] + 3 * pixel);
        for (int channel = 0; channel < 3; channel++) {
            own.v[channel] = fmin(own.v[channel], light.v[channel]);
        }
        match(out, wk_minus(light, own), before_solid, solid);
        add_sample(out, (sample){wk_times(own, 1 / before_solid), clear / before_solid, solid, solid});
    } else {
        match(out, light, clear, *spare);
    }
    *spare = out->count > 0 ? out->samples->front : *spare;
}

static bool keep_samples(wk_renderer *renderer, int x, int y, const deep_pixel *pixel)
{
    const wk_film *film = &renderer->film;
    const wk_camera *camera = &film->world.camera;
    const ptrdiff_t index = x + (ptrdiff_t)film->width * y;
    int64_t *start = (int64_t *)renderer->deep_starts.data + index;
    const bool backed = !film->transparent && film->linear[4 * index + 3] < 1;
    start[1] = start[0] + pixel->count + (backed ? 1 : 0);
    if (!wk_grow(&renderer->machine->budget, &renderer->deep_samples,
                 (size_t)(start[1] + 1) * sizeof(wick_deep_sample))) {
        return false;
    }
    const float across = ((float)x + 0.5f - 0.5f * (float)film->width - camera->shift[0]) * camera->pixel;
    const float down = ((float)y + 0.5f - 0.5f * (float)film->height - camera->shift[1]) * camera->pixel;
    const double cosine = camera->orthographic ? 1 : 1 / sqrt((double)(1 + across * across + down * down));
    wick_deep_sample *out = (wick_deep_sample *)renderer->deep_samples.data + start[0];
    for (const sample *each = pixel->samples; each < pixel->samples + pixel->count; each++, out++) {
        *out = (wick_deep_sample){
            {[3] = (float)(1 - each->clear)}, (float)(each->front * cosine), (float)(each->back * cosine)};
        wk_to_floats(each->light, out->rgba);
    }
    if (backed) {
        const float *rgb = film->plate != NULL ? film->plate + 3 * index : film->background;
        *out = (wick_deep_sample){{rgb[0], rgb[1], rgb[2], 1}, BACKGROUND_DEPTH, BACKGROUND_DEPTH};
    }
    return true;
}

static bool list_band(wk_renderer *renderer, int rows)
{
    const wk_film *film = &renderer->film;
    deep_pixel pixel = {.gain = (double)film->gain};
    bool kept = true;
    for (int y = film->deep.top; y < film->deep.top + rows && kept; y++) {
        double spare = renderer->light.medium_count > 0 ? (double)film->deep.ends[film->deep.count / 2]
                                                        : (double)renderer->picture.focus;
        for (int x = 0; x < film->width && kept; x++) {
            make_pixel(film, x, y, &spare, &pixel);
            kept = keep_samples(renderer, x, y, &pixel);
        }
    }
    return kept;
}

bool wk_make_deep(wk_renderer *renderer)
{
    wk_machine *machine = renderer->machine;
    wk_film *film = &renderer->film;
    const size_t pixels = (size_t)film->width * (size_t)film->height;
    plan_slabs(renderer, &film->deep);
    const size_t row_bytes = (size_t)film->width * (size_t)film->deep.count * sizeof(wk_slab);
    bool made = wk_reserve(&machine->budget, &renderer->slabs, WK_BIN * row_bytes);
    wk_note_host_work(machine, WICK_LISTING_DEEP_SAMPLES);
    wk_fetch_unfinished(renderer);
    wk_fetch(machine, film->distances, pixels * sizeof(float));
    wk_fetch(machine, film->edges, pixels * sizeof(float[2]));
    wk_fetch(machine, film->layers[WK_SOLID_LAYER], pixels * sizeof(float[3]));
    *(int64_t *)renderer->deep_starts.data = 0;
    for (int top = 0; top < film->height && made; top += WK_BIN) {
        const int rows = wk_min(WK_BIN, film->height - top);
        const int buckets = wk_buckets_across(film) * ((rows + WK_BUCKET_HEIGHT - 1) / WK_BUCKET_HEIGHT);
        film->deep.top = top;
        film->deep.slabs = wk_zero(machine, renderer->slabs.data, (size_t)rows * row_bytes);
        WK_RUN(machine, trace_slabs, film, film->world.medium.brick_count > 0 ? buckets : 0);
        wk_composite_deep_band(renderer);
        wk_fetch(machine, film->deep.slabs, (size_t)rows * row_bytes);
        made = list_band(renderer, rows);
    }
    film->deep.slabs = NULL;
    renderer->deep = (wick_deep_picture){sizeof renderer->deep, film->width, film->height, renderer->deep_starts.data,
                                         renderer->deep_samples.data};
    return made;
}
