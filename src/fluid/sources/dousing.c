/* Water that reaches a source lowers what it gives off, and at last puts it out for good. */
#include "fluid/stages.h"

#define USUAL_DOUSING 3.0 /* kg on each square metre */

static double dousing_of(const wk_source *source)
{
    if (wk_given(&source->body.item, "dousing")) {
        return source->dousing;
    }
    return source->fuel.count + source->solid_fuel.count > 0 ? USUAL_DOUSING * source->size * source->size : HUGE_VAL;
}

static float *wetness_of(const wk_fire *fire, const wk_source *source)
{
    return (float *)wk_flow_of(fire)->wetness.data +
           (source - (const wk_source *)fire->instance->scene->fire.sources.items);
}

double wk_undoused_share(const wk_fire *fire, const wk_source *source)
{
    return fire->instance->scene->has_water ? fmax(1 - (double)*wetness_of(fire, source) / dousing_of(source), 0) : 1;
}

/* Whether the path comes within `reach` of the shape from beyond. A mesh counts as its box. */
static bool enters(const wk_shape *shape, const wk_feed *feed, float reach)
{
    const real3 start = splat3(feed->ends[0]);
    const real3 run = minus3(splat3(feed->ends[1]), start);
    const float length = length3(run);
    float gap = shape_distance(shape, start) - reach;
    if (gap <= 0) {
        return false;
    }
    float gone = gap;
    while (gone < length) {
        gap = shape_distance(shape, along3(start, run, gone / length)) - reach;
        if (gap <= 0) {
            return true;
        }
        gone += fmaxf(gap, 0.25f * reach);
    }
    return shape_distance(shape, splat3(feed->ends[1])) <= reach;
}

void wk_wet_sources(wk_fire *fire, const wk_feed *feeds, int count, double time)
{
    const wk_list *sources = &fire->instance->scene->fire.sources;
    for (int index = 0; index < sources->count; index++) {
        const wk_source *source = (const wk_source *)sources->items + index;
        if (isinf(dousing_of(source)) || time < source->start || wk_undoused_share(fire, source) == 0) {
            continue;
        }
        const wk_shape pose = wk_source_pose(fire, source, fmin(time, source->stop));
        for (const wk_feed *feed = feeds; feed < feeds + count; feed++) {
            *wetness_of(fire, source) +=
                feed->drop > 0 && enters(&pose, feed, (float)fire->voxel_size) ? feed->drop : 0;
        }
    }
}
