/* The automatic camera of a flipbook: from the front, and as close as the effect allows. */
#ifndef WK_TOOLS_FLIPBOOK_FRAMING_H
#define WK_TOOLS_FLIPBOOK_FRAMING_H

#include "tools/flipbook/flipbook.h"

#define WK_PREVIEW_SIDE 160 /* pixels */

typedef struct wk_front_view {
    double position[3], look_at[3], height;
} wk_front_view;

/* What shows in any frame, and what is left when each frame's faint outskirts are trimmed. */
typedef struct wk_extents {
    double whole[2][3], trimmed[2][3];
    bool has_gas; /* beside which specks are outskirts too */
} wk_extents;

wk_extents wk_no_extents(const wick_scene_facts *scene);

/* With that box in view across and up. */
wk_front_view wk_view_of_box(const double low[3], const double high[3], double aspect, double padding);

/* Adds a preview, which lies between two depths. */
void wk_grow_extents(wk_extents *extents, const wick_picture *preview, const wk_front_view *view, double near,
                     double far);

/* Also sets the flipbook's feathers, and the shape of a cell that is to fit. */
wk_front_view wk_frame_extents(wk_flipbook *book, const wick_scene *scene, wk_extents *extents);

#endif
