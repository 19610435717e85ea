/* The parts of a step. Those that return false have run out of memory. */
#ifndef WK_FIRE_STAGES_H
#define WK_FIRE_STAGES_H

#include "fire/fire.h"

/* conditions.c: the scene's values for the step from `time`, into fire->step. */
void wk_set_constants(wk_fire *fire);
void wk_set_conditions(wk_fire *fire, double time, double dt);

/* bodies.c: sources, solids and placed forces. */
bool wk_place_bodies(wk_fire *fire, double time, double dt);

bool wk_source_acts(const wk_fire *fire, const wk_source *source, double time, double seconds);
wk_shape wk_source_pose(const wk_fire *fire, const wk_source *source, double time);
wk_emitter wk_emitter_of(const wk_fire *fire, const wk_source *source, double time); /* with no poses */

/* pyrolysis.c: gives the sources that start in this step their solid fuel; and turns what is hot into gas. */
bool wk_stock_solid_fuel(wk_fire *fire, double time, double dt);
void wk_release_solid_fuel(wk_fire *fire, double time, double dt);

/* How many steps keep solids from jumping over gas, and jets from leaving their source in slices. */
double wk_steps_for_bodies(const wk_fire *fire, double time, double seconds);

/* growth.c: adds the tiles that the step needs, and retires those that have long been needless. */
bool wk_retile(wk_fire *fire, double time, double diffusion_reach);

/* feeding.c: the piece of a feed that falls in the step from `time`, as a capsule in voxels; false if none does. */
typedef struct wk_capsule {
    wk_vector ends[2];
    double radius;
} wk_capsule;

bool wk_feed_in_step(const wk_fire *fire, const wk_feed *feed, double time, wk_capsule *capsule);
void wk_feed_gas(wk_fire *fire, double time);

/* pockets.c: gas that solids seal in cannot expand, so each pocket's mean is taken out of the residual. */
bool wk_balance_pockets(wk_fire *fire);

/* pressure.c */
bool wk_solve_pressure(wk_fire *fire);

#endif
