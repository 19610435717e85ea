#include "light/blackbody.h"

#include "wick/authoring.h"

#define DARK_BELOW_K 750
#define FULL_FROM_K 900
#define SECOND_RADIATION_CONSTANT 1.438777e7 /* nm K */

/* The CIE 1931 2-degree observer, from 380 to 780 nm in steps of 10. */
static const double observer[][3] = {
    {0.001368, 0.000039, 0.006450}, {0.004243, 0.000120, 0.020050}, {0.014310, 0.000396, 0.067850},
    {0.043510, 0.001210, 0.207400}, {0.134380, 0.004000, 0.645600}, {0.283900, 0.011600, 1.385600},
    {0.348280, 0.023000, 1.747060}, {0.336200, 0.038000, 1.772110}, {0.290800, 0.060000, 1.669200},
    {0.195360, 0.090980, 1.287640}, {0.095640, 0.139020, 0.812950}, {0.032010, 0.208020, 0.465180},
    {0.004900, 0.323000, 0.272000}, {0.009300, 0.503000, 0.158200}, {0.063270, 0.710000, 0.078250},
    {0.165500, 0.862000, 0.042160}, {0.290400, 0.954000, 0.020300}, {0.433450, 0.994950, 0.008750},
    {0.594500, 0.995000, 0.003900}, {0.762100, 0.952000, 0.002100}, {0.916300, 0.870000, 0.001650},
    {1.026300, 0.757000, 0.001100}, {1.062200, 0.631000, 0.000800}, {1.002600, 0.503000, 0.000340},
    {0.854450, 0.381000, 0.000190}, {0.642400, 0.265000, 0.000050}, {0.447900, 0.175000, 0.000020},
    {0.283500, 0.107000, 0},        {0.164900, 0.061000, 0},        {0.087400, 0.032000, 0},
    {0.046770, 0.017000, 0},        {0.022700, 0.008210, 0},        {0.011359, 0.004102, 0},
    {0.005790, 0.002091, 0},        {0.002899, 0.001047, 0},        {0.001440, 0.000520, 0},
    {0.000690, 0.000249, 0},        {0.000332, 0.000120, 0},        {0.000166, 0.000060, 0},
    {0.000083, 0.000030, 0},        {0.000042, 0.000015, 0},
};

wk_vector wk_blackbody(const wk_color_space *space, double kelvin)
{
    static const wk_color_matrix to_rec709 = {
        {{{3.240970, -1.537383, -0.498611}}, {{-0.969244, 1.875968, 0.041555}}, {{0.055630, -0.203977, 1.056972}}}};
    wk_vector xyz = {{0}};
    if (kelvin <= DARK_BELOW_K) {
        return xyz;
    }
    for (int index = 0; index < WK_COUNT(observer); index++) {
        double nm = 380 + 10 * index;
        double radiance = 1 / (nm * nm * nm * nm * nm * (wk_exp(SECOND_RADIATION_CONSTANT / (nm * kelvin)) - 1));
        xyz = wk_along(xyz, (wk_vector){{observer[index][0], observer[index][1], observer[index][2]}}, radiance);
    }
    const wk_vector unclipped = wk_convert_color(&to_rec709, xyz);
    wk_vector rgb;
    for (int channel = 0; channel < 3; channel++) {
        rgb.v[channel] = fmax(wk_dot(space->from_rec709.rows[channel], unclipped), 0);
    }
    return wk_times(rgb, fmin((kelvin - DARK_BELOW_K) / (FULL_FROM_K - DARK_BELOW_K), 1) / wk_largest(unclipped));
}

static double falloff(double d, double p)
{
    if (d <= 0.5) {
        return 1 - 9 * d * d * d * d / (p + (4.5 - 4 * p) * d * d);
    }
    return (1 - d * d) * (1 - d * d) / (0.75 - p + (1.5 + 4 * p) * d * d);
}

double wk_graph_color(const double graph[4], double kelvin)
{
    if (kelvin <= graph[0] || kelvin >= graph[2]) {
        return kelvin <= graph[0] ? 0 : 1;
    }
    if (kelvin < graph[1]) {
        return falloff(1 - 0.5 * (kelvin - graph[0]) / (graph[1] - graph[0]), graph[3]);
    }
    return falloff(0.5 - 0.5 * (kelvin - graph[1]) / (graph[2] - graph[1]), graph[3]);
}

wk_vector wk_color_of(const wk_look *look, double kelvin)
{
    if (look->colors.item.node == NULL) {
        return wk_blackbody(look->space, kelvin);
    }
    if (look->colors.ramp.present) {
        const double shown = wk_clamp(1 + (kelvin - look->colors.ramp.keys->at) / (FULL_FROM_K - DARK_BELOW_K), 0, 1);
        return wk_times(wk_triple(&look->colors.ramp, &(wk_moment){.time = kelvin}), shown);
    }
    wk_vector color;
    for (int channel = 0; channel < 3; channel++) {
        color.v[channel] = wk_graph_color(look->colors.channels[channel], kelvin);
    }
    return color;
}

double wk_glow_strength(double brightness, double contrast, double kelvin)
{
    return brightness * wk_power(kelvin / 2000, contrast);
}

void wick_scene_flame_color(const wick_scene *scene, double kelvin, double color[3])
{
    const wk_vector found = wk_color_of(&scene->fire.look, kelvin);
    memcpy(color, found.v, sizeof found.v);
}
