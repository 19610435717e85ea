/* One frame of the scene's `volumes`, each in tiles of its own resolution. */
#ifndef WK_EFFECT_VOLUMES_H
#define WK_EFFECT_VOLUMES_H

#include "light/media/gas.h"
#include "wick/effect.h"

/* A volume's tiles have the fire's velocity, soot and heat, and these. */
enum { WK_VOLUME_KELVIN = WK_GAS /* 0 where the file has no temperature */, WK_VOLUME_TINT = WK_FUEL };

/* Starts zeroed. */
typedef struct wk_frame_gases {
    wk_gas *gases; /* the fire, if there is one, and then the volumes by their names, whatever the scene's order */
    int count;
    int volume_count;
    wk_buffer gas_memory, volumes; /* the second holds a wk_fire for each, with only what is drawn of one */
} wk_frame_gases;

/* Makes the gases of its extras ready for the renderer. Any other use leaves them on the host instead, with the
 * velocity as it is in the world, and with each further grid of `export.grids` in the channel that wk_export_channel
 * gives. */
wick_status wk_load_gases(wick_effect *effect, wk_gas_use use, wick_error *error);
void wk_frame_gases_free(wk_frame_gases *gases, wk_budget *budget);

/* For the grid at that place in `export.grids`. The solver's channels are otherwise unused. */
#define WK_UNUSED_CHANNELS (WK_FLAME - WK_SEARCH)

static inline int wk_export_channel(int index)
{
    return index < WK_UNUSED_CHANNELS ? WK_SEARCH + index : WK_VOLUME_TINT + 3 + index - WK_UNUSED_CHANNELS;
}

/* Whether a volume has it in a channel of the kind above. */
static inline bool wk_is_further_grid(int meaning)
{
    return meaning != WK_GRID_DENSITY && meaning != WK_GRID_TEMPERATURE && meaning != WK_GRID_VELOCITY &&
           meaning != WK_GRID_FLAME_COLOR && meaning != WK_GRID_SMOKE_COLOR;
}

/* The side in the world of a voxel that has `side` in the volume's file. */
double wk_voxel_in_world(const wk_volume_settings *volume, double side, wk_vector scale);

void wk_include_volumes(const wick_scene *scene, double time, wk_box *box);

#endif
