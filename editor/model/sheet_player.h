/* Plays a flipbook from its files as the engines' shaders do: two cells are blended along the motion map, in linear
 * light. */
#ifndef WICK_EDITOR_SHEET_PLAYER_H
#define WICK_EDITOR_SHEET_PLAYER_H

#include "model/slices.h"

typedef struct sheet_player sheet_player;

/* Of the colour sheet. NULL after a failure. */
sheet_player *open_sheet_player(const char *path, wick_error *error);
void close_sheet_player(sheet_player *own);

/* Over a linear grey. One that does not loop starts again after a pause. The pixels are the player's. */
image play_sheet(sheet_player *own, double seconds, double background);

#endif
