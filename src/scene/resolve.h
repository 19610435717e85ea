/* What no single row can do: names that point at other parts of the scene, defaults that follow the source's size,
 * and keys that must agree with each other. */
#ifndef WK_SCENE_RESOLVE_H
#define WK_SCENE_RESOLVE_H

#include "scene/reader.h"

wick_status wk_resolve(wk_reader *in, wick_scene *scene);
wick_status wk_validate(const wick_scene *scene, wick_error *error);

#endif
