#include "geometry/noise_drift.h"

#include "base/maths.h"
#include "base/random.h"

wk_noise wk_drifting_noise(uint32_t seed, double feature_size, double time)
{
    static const struct {
        wk_vector tilt[3];
        wk_vector drift;
        double fineness;
    } layers[WK_NOISE_LAYERS] = {
        {{{{2.0 / 3, -1.0 / 3, 2.0 / 3}}, {{2.0 / 3, 2.0 / 3, -1.0 / 3}}, {{-1.0 / 3, 2.0 / 3, 2.0 / 3}}},
         {{0.12, -0.08, 0.5}},
         0.85},
        {{{{2.0 / 7, 3.0 / 7, 6.0 / 7}}, {{3.0 / 7, -6.0 / 7, 2.0 / 7}}, {{6.0 / 7, 2.0 / 7, -3.0 / 7}}},
         {{-0.16, 0.1, 0.9}},
         1.3},
    };
    double travelled = sqrt(WK_GRAVITY * feature_size) * time;
    wk_noise noise;
    for (int index = 0; index < WK_NOISE_LAYERS; index++) {
        wk_noise_layer *layer = &noise.layers[index];
        layer->seed = wk_hash(seed, (uint32_t)index);
        for (int row = 0; row < 3; row++) {
            wk_vector to_lattice = wk_times(layers[index].tilt[row], layers[index].fineness / feature_size);
            wk_to_floats(to_lattice, layer->to_lattice[row]);
            layer->offset[row] = (float)fmod(-wk_dot(to_lattice, layers[index].drift) * travelled, WK_NOISE_PERIOD);
        }
    }
    return noise;
}
