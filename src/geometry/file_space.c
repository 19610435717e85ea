#include "geometry/file_space.h"

#include <stdlib.h>
#include <string.h>

wk_conversion wk_conversion_of(const wk_item *item, const wk_imported *import, const wick_asset *asset)
{
    const double files_unit = asset->unit > 0 ? asset->unit : 1;
    const bool y_up = wk_given(item, "up_axis") ? import->up_axis == WK_Y_UP : asset->y_up;
    wk_conversion into = {{1, y_up ? -3 : 2, y_up ? 2 : 3}, wk_given(item, "unit") ? import->unit : files_unit};
    if (!wk_given(item, "up_axis") && asset->axes[0] != 0) {
        memcpy(into.axes, asset->axes, sizeof into.axes);
    }
    return into;
}

wk_vector wk_converted(const float *from, const int axes[3], double scale)
{
    wk_vector turned;
    for (int axis = 0; axis < 3; axis++) {
        turned.v[axis] = (double)from[abs(axes[axis]) - 1] * (axes[axis] < 0 ? -scale : scale);
    }
    return turned;
}

wick_status wk_check_axes(wk_reader *in, const wk_node *node, const wick_asset *asset)
{
    const int *axes = asset->axes;
    unsigned seen = 0;
    for (int axis = 0; axis < 3; axis++) {
        seen |= axes[axis] >= -3 && axes[axis] <= 3 ? 1U << abs(axes[axis]) : 1U << 4;
    }
    if (seen != 1 && seen != (2 | 4 | 8)) {
        return WK_REJECT(in->error, node, "%.200s has the axes %d, %d and %d; expected each of 1, 2 and 3, or all 0",
                         asset->file, axes[0], axes[1], axes[2]);
    }
    return WICK_OK;
}

wick_status wk_check_times(wk_reader *in, const wk_node *node, const wick_asset *asset, int count, double rate)
{
    const double *times = asset->pose_times;
    bool sound = count <= 1 || (times != NULL ? times[count - 1] > times[0] : rate > 0);
    for (int pose = 1; pose < count && times != NULL; pose++) {
        sound = sound && isfinite(times[pose] - times[pose - 1]) && times[pose] >= times[pose - 1];
    }
    return sound ? WICK_OK
                 : WK_REJECT(in->error, node, "%.200s has %d poses; expected a rate, or their times in order",
                             asset->file, count);
}
