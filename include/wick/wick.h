/* Wick: fire, smoke, explosions and particles from one small scene file. File formats are in <wick/io.h>. */
#ifndef WICK_WICK_H
#define WICK_WICK_H

#include "wick/authoring.h"
#include "wick/batches.h"
#include "wick/core.h"
#include "wick/device.h"
#include "wick/effect.h"
#include "wick/game.h"
#include "wick/scene.h"

#endif
