#ifndef WK_EFFECT_FRAMING_H
#define WK_EFFECT_FRAMING_H

#include "cpu/machine.h"
#include "render/camera.h"

/* The box around the sources and all that can be seen of the fire, from a quick coarse run of the whole duration. */
wick_status wk_find_subject(const wick_scene *scene, wk_machine *machine, wk_box *subject, wick_error *error);

#endif
