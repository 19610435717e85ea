/* A speed ramp leaves the simulation as it is at a time_scale of 1, and only picks the times that are shown. One that
 * lies between two of its frames is reached by the first part of the steps from one to the other. */
#include "effect/effect.h"

wick_status wk_reach_film_frame(wick_effect *effect, int frame, wick_error *error)
{
    const wick_scene *scene = effect->instance.scene;
    const double time = wk_film_time(scene, frame);
    effect->broken = false;
    WK_TRY(wk_need_extras(effect, error));
    wk_extras *extras = effect->extras;
    const bool was_between = effect->between_frames;
    WK_TRY(was_between ? wk_return_to_frame(effect, extras->whole_frame.data, extras->whole_length, error) : WICK_OK);
    effect->broken = true;
    WK_TRY(wk_warm_up(effect, error));
    const uint32_t saved = was_between ? effect->steps : UINT32_MAX;
    while ((int)effect->steps < wick_scene_simulated_frame(scene, frame)) {
        WK_TRY(wk_simulate_frame(effect, HUGE_VAL, error));
    }
    if (time > effect->time) {
        wk_note_host_work(&effect->machine, WICK_RETIMING);
        WK_TRY(saved != effect->steps ? wk_save_frame(effect, &extras->whole_frame, &extras->whole_length, error)
                                      : WICK_OK);
        WK_TRY(wk_simulate_frame(effect, time, error));
    }
    return WICK_OK;
}
