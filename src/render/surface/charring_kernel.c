/* How far a solid fuel has charred and how it glows, as the weighted mean of the vents about each node of a grid. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "fluid/args.h"
#include "render/args.h"

#define SPENT_HEAT 0.6f /* of solid fuel that has all gone */

/* From 0 to 1. */
static float charred_at(const wk_char_args *args, const wk_vent *vent)
{
    const float full = args->full[vent->fuel] * vent->worth;
    const float gone = at_least(full - vent->left, 0);
    const float enough = args->until_charred[vent->fuel] * at_most(vent->worth, 1);
    return at_most(maximum(enough > 0 ? gone / enough : 0, 3 * gone / at_least(full, 1e-30f)), 1);
}

/* Each vent is spread over the nodes within two of it. */
static void splat_vent(const wk_char_args *args, const wk_vent *vent)
{
    const float charred = charred_at(args, vent);
    const float heat = !vent->glows ? 0 : vent->left > 0 ? 1 : SPENT_HEAT;
    float along[3][4];
    int first[3];
    EACH_AXIS (axis) {
        const float at = (0.5f + 0.5f * vent->place[axis] * args->to_box[axis]) * (WK_BURNER_SIDE - 1);
        first[axis] = (int)clamped(at - 1, 0, WK_BURNER_SIDE - 4);
        for (int node = 0; node < 4; node++) {
            along[axis][node] = at_least(2 - fabsf((float)(first[axis] + node) - at), 0);
        }
    }
    for (int node = 0; node < 64; node++) {
        const int index =
            first[0] + node % 4 + WK_BURNER_SIDE * (first[1] + node / 4 % 4 + WK_BURNER_SIDE * (first[2] + node / 16));
        const float weight = along[0][node % 4] * along[1][node / 4 % 4] * along[2][node / 16];
        atomic_add_to(&args->weights[index], weight);
        atomic_add_to(&args->nodes[index + WK_CHARRED * WK_BURNER_NODES], weight * charred);
        atomic_add_to(&args->nodes[index + WK_SMOULDERING * WK_BURNER_NODES], weight * (charred * heat));
    }
}

WK_KERNEL(splat_vents, wk_char_args, args)
{
    EACH_OF_BATCH (index, args->count) {
        if (args->vents[index].source == args->source) {
            splat_vent(args, &args->vents[index]);
        }
    }
}

WK_KERNEL(normalise_char, wk_char_args, args)
{
    EACH_OF_BATCH (node, WK_BURNER_FLOATS) {
        args->nodes[node] /= at_least(args->weights[node % WK_BURNER_NODES], 1e-6f);
    }
}
