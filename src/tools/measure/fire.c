/* A fire's size and rhythm, from its `flame` and `temperature` grids. */
#include "tools/measure/measure.h"

#include <math.h>
#include <stdlib.h>

#define FAINTEST_FLAME 0.01 /* of the peak */
#define FEWEST_SAMPLES 16
#define MOST_SAMPLES 2048
#define STEPS_PER_BIN 8 /* frequencies tried between two bins of the spectrum */
#define LEAST_FLICKER 1e-3

static double slice_of(const wk_profile *own, int slice)
{
    return slice >= own->first && slice < own->first + own->count ? (double)own->maxima[slice - own->first] : 0;
}

static bool make_profile(const wick_volume *volume, int axis, wk_profile *own)
{
    static const int strides[3] = {WICK_BLOCK_SIDE * WICK_BLOCK_SIDE, WICK_BLOCK_SIDE, 1};
    const int32_t(*corners)[3] = (const int32_t(*)[3])volume->corners;
    int last = own->first = volume->block_count > 0 ? corners[0][axis] : 0;
    for (int block = 0; block < volume->block_count; block++) {
        own->first = corners[block][axis] < own->first ? corners[block][axis] : own->first;
        last = corners[block][axis] > last ? corners[block][axis] : last;
    }
    own->count = last - own->first + WICK_BLOCK_SIDE;
    own->maxima = calloc(2 * (size_t)own->count, sizeof *own->maxima);
    own->sums = own->maxima != NULL ? own->maxima + own->count : NULL;
    for (int block = 0; block < volume->block_count && own->maxima != NULL; block++) {
        const float *flame = volume->grids[0].values + (size_t)block * WICK_BLOCK_VOXELS;
        float *maxima = own->maxima + (corners[block][axis] - own->first);
        for (int voxel = 0; voxel < WICK_BLOCK_VOXELS; voxel++) {
            const int slice = voxel / strides[axis] % WICK_BLOCK_SIDE;
            maxima[slice] = flame[voxel] > maxima[slice] ? flame[voxel] : maxima[slice];
            maxima[own->count + slice] += flame[voxel];
        }
    }
    return own->maxima != NULL;
}

bool wk_sample_fire(wk_fire_statistics *own, const wick_volume *volume, int frame, const wk_measurement *to)
{
    if (own->profiles == NULL) {
        own->profiles = calloc((size_t)to->facts.frame_count, sizeof *own->profiles);
        own->frames = own->profiles != NULL ? to->facts.frame_count : 0;
    }
    double burning = 0;
    float peak = 0;
    float hottest = (float)volume->look.air_temperature;
    for (size_t voxel = 0; voxel < (size_t)volume->block_count * WICK_BLOCK_VOXELS; voxel++) {
        const float flame = volume->grids[0].values[voxel];
        const float kelvin = volume->grids[1].values[voxel];
        burning += (double)flame;
        peak = flame > peak ? flame : peak;
        hottest = kelvin > hottest ? kelvin : hottest;
    }
    own->peak = fmax(own->peak, (double)peak);
    own->voxel_size = volume->voxel_size;
    to->quantities[PEAK_TEMPERATURE].series[frame] = (double)hottest;
    to->quantities[BURN_RATE].series[frame] = burning * pow(volume->voxel_size, 3);
    bool made = own->profiles != NULL;
    for (int axis = 0; axis < 3 && made; axis++) {
        made = make_profile(volume, axis, &own->profiles[frame][axis]);
    }
    return made;
}

/* In metres, where a profile first and last crosses the faintest flame, between the centres of its slices. */
static void find_ends(const wk_fire_statistics *own, const wk_profile *along, double ends[2])
{
    const double faintest = FAINTEST_FLAME * own->peak;
    ends[0] = ends[1] = NAN;
    for (int slice = along->first; slice < along->first + along->count; slice++) {
        const double here = slice_of(along, slice);
        if (here > faintest) {
            const double below = (here - faintest) / (here - fmin(slice_of(along, slice - 1), faintest));
            const double above = (here - faintest) / (here - fmin(slice_of(along, slice + 1), faintest));
            ends[0] = isnan(ends[0]) ? (slice + 0.5 - fmin(below, 0.5)) * own->voxel_size : ends[0];
            ends[1] = (slice + 0.5 + above) * own->voxel_size;
        }
    }
}

static void find_size(const wk_fire_statistics *own, const wk_profile along[3], double *height, double *base,
                      double *width)
{
    double ends[3][2];
    for (int axis = 0; axis < 3; axis++) {
        find_ends(own, &along[axis], ends[axis]);
    }
    *height = ends[2][1];
    *base = ends[2][0];
    *width = fmax(ends[0][1] - ends[0][0], ends[1][1] - ends[1][0]);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_of(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, by_value);
    return values[count / 2];
}

/* What each slice reaches in half of the listed frames: an intermittency of 0.5, as in Zukoski, Cetegen and Kubota
 * 1985. */
static bool make_median(const wk_fire_statistics *own, int axis, const int *frames, int count, double *scratch,
                        wk_profile *median)
{
    int end = median->first = own->profiles[frames[0]][axis].first;
    for (int index = 0; index < count; index++) {
        const wk_profile *one = &own->profiles[frames[index]][axis];
        median->first = one->first < median->first ? one->first : median->first;
        end = one->first + one->count > end ? one->first + one->count : end;
    }
    median->count = end - median->first;
    median->maxima = calloc((size_t)median->count + 1, sizeof *median->maxima);
    for (int slice = 0; slice < median->count && median->maxima != NULL; slice++) {
        for (int index = 0; index < count; index++) {
            scratch[index] = slice_of(&own->profiles[frames[index]][axis], median->first + slice);
        }
        median->maxima[slice] = (float)median_of(scratch, count);
    }
    return median->maxima != NULL;
}

/* In cycles a sample: the peak of the premultiplied periodogram, which slow wandering does not swamp, with the trend
 * taken out and a Hann window. */
static double dominant_frequency(double *samples, int count)
{
    const double middle = (count - 1) / 2.0;
    double mean = 0;
    double slope = 0;
    for (int index = 0; index < count; index++) {
        mean += samples[index] / count;
        slope += samples[index] * (index - middle) * 12 / (count * ((double)count * count - 1));
    }
    for (int index = 0; index < count; index++) {
        samples[index] = (samples[index] - mean - slope * (index - middle)) * pow(sin(M_PI * (index + 0.5) / count), 2);
    }
    const double faintest = LEAST_FLICKER * mean * count / 4;
    double strongest = 0;
    double found = NAN;
    for (int step = 2 * STEPS_PER_BIN; step <= count * STEPS_PER_BIN / 2; step++) {
        const double frequency = (double)step / (count * STEPS_PER_BIN);
        const double turn = 2 * cos(2 * M_PI * frequency); /* Goertzel 1958 */
        double last[2] = {0, 0};
        for (int index = 0; index < count; index++) {
            const double next = samples[index] + turn * last[0] - last[1];
            last[1] = last[0];
            last[0] = next;
        }
        const double strength = sqrt(fmax(last[0] * last[0] + last[1] * last[1] - turn * last[0] * last[1], 0));
        /* As the frequency, but falling again toward Nyquist's, where the beat of frames against steps lies. */
        const double weighted = strength * strength * sin(2 * M_PI * frequency);
        if (strength > faintest && weighted > strongest) {
            strongest = weighted;
            found = step > 2 * STEPS_PER_BIN ? frequency : (double)NAN; /* a peak at the edge is only a slow change */
        }
    }
    return found;
}

static double flame_below(const wk_fire_statistics *own, int frame, double height)
{
    const wk_profile *upward = &own->profiles[frame][2];
    double sum = 0;
    for (int slice = 0; slice < upward->count && (upward->first + slice) * own->voxel_size < height; slice++) {
        sum += (double)upward->sums[slice];
    }
    return sum;
}

/* Of the flame below `height`, since puffs merge farther up. From when the fire first burns at its usual rate, which
 * leaves out its ignition. */
static double puffing_of(const wk_fire_statistics *own, const double *rates, const int *frames, int count,
                         double height, double *scratch)
{
    for (int index = 0; index < count; index++) {
        scratch[index] = rates[frames[index]];
    }
    const double usual = median_of(scratch, count);
    const int end = frames[count - 1] + 1;
    int first = end - MOST_SAMPLES > frames[0] ? end - MOST_SAMPLES : frames[0];
    while (first < end && rates[first] < usual) {
        first++;
    }
    for (int frame = first; frame < end; frame++) {
        scratch[frame - first] = flame_below(own, frame, height);
    }
    return end - first >= FEWEST_SAMPLES ? dominant_frequency(scratch, end - first) : (double)NAN;
}

static bool summarize_burning(const wk_fire_statistics *own, const wk_measurement *to, const int *frames, int count,
                              double *scratch)
{
    wk_quantity *of = to->quantities;
    wk_profile medians[3] = {{0}};
    bool made = true;
    for (int axis = 0; axis < 3; axis++) {
        made &= make_median(own, axis, frames, count, scratch, &medians[axis]);
    }
    if (made) {
        find_size(own, medians, &of[HEIGHT].facts.value, &of[BASE].facts.value, &of[WIDTH].facts.value);
    }
    for (int axis = 0; axis < 3; axis++) {
        free(medians[axis].maxima);
    }
    double released = 0;
    for (int index = 0; index < count; index++) {
        released += of[HEAT_RELEASE].series[frames[index]];
    }
    of[HEAT_RELEASE].facts.value = released > 0 ? released / count : (double)NAN;
    const double foot =
        of[BASE].facts.value + fmin(of[HEIGHT].facts.value - of[BASE].facts.value, of[WIDTH].facts.value) / 3;
    of[PUFFING].facts.value = puffing_of(own, of[BURN_RATE].series, frames, count, foot, scratch) / to->sample_seconds;
    of[BURN_RATE].facts.value = of[FUEL_BURNT].facts.value / of[BURN_TIME].facts.value;
    return made;
}

bool wk_summarize_fire(const wk_fire_statistics *own, const wk_measurement *to)
{
    wk_quantity *of = to->quantities;
    const double *rates = of[BURN_RATE].series;
    double fastest = 0;
    of[FUEL_BURNT].facts.value = of[BURN_RATE].facts.value = 0;
    for (int frame = 0; frame < own->frames; frame++) {
        find_size(own, own->profiles[frame], &of[HEIGHT].series[frame], &of[BASE].series[frame],
                  &of[WIDTH].series[frame]);
        fastest = fmax(fastest, rates[frame]);
        of[PEAK_TEMPERATURE].facts.value = fmax(of[PEAK_TEMPERATURE].facts.value, of[PEAK_TEMPERATURE].series[frame]);
        of[FUEL_BURNT].facts.value += rates[frame] * to->sample_seconds;
        of[FUEL_BURNT].series[frame] = of[FUEL_BURNT].facts.value;
    }
    int *burning = calloc((size_t)to->facts.frame_count, sizeof *burning);
    double *scratch = calloc((size_t)to->facts.frame_count, sizeof *scratch);
    bool made = burning != NULL && scratch != NULL;
    int count = 0;
    for (int frame = 0; frame < own->frames && made; frame++) {
        if (rates[frame] > FAINTEST_FLAME * fastest) {
            burning[count++] = frame;
        }
    }
    of[BURN_TIME].facts.value = count * to->sample_seconds;
    made = made && (count == 0 || summarize_burning(own, to, burning, count, scratch));
    free(burning);
    free(scratch);
    return made;
}

void wk_free_fire_statistics(wk_fire_statistics *own)
{
    for (int frame = 0; frame < own->frames; frame++) {
        for (int axis = 0; axis < 3; axis++) {
            free(own->profiles[frame][axis].maxima);
        }
    }
    free(own->profiles);
}
