/* Eddies of a few voxels, which the flow smears out, fold the sheet as the camera sees it. A point is traced back
 * through shear waves that act one after another, as in Pierrehumbert's sine flow (1994). Shear keeps volume, so the
 * flame keeps its light: the layer is dim where it is stretched and bright where it is bunched. */
#ifndef WK_LIGHT_SHEET_FOLDS_H
#define WK_LIGHT_SHEET_FOLDS_H

#include "light/media/rays.h"

/* Eased between the nodes, whose planes would show as creases. */
WK_INLINE real fold_strength_at(const wk_medium *medium, const brick_point *here)
{
    const real3 at = times3(here->point, splat((float)(WK_FOLD_SIDE - 1) / WK_SIDE));
    const real3 share = fraction3(at);
    const integer brick = truncated(to_real(here->node) * (1.0f / WK_BRICK_PITCH));
    const integer node =
        (truncated(at.x) & 1) + WK_FOLD_SIDE * ((truncated(at.y) & 1) + WK_FOLD_SIDE * (truncated(at.z) & 1));
    return trilinear(medium->folds.strengths, WK_FOLD_SIDE, WK_FOLD_SIDE, brick * WK_FOLD_NODES + node,
                     make3(eased(share.x), eased(share.y), eased(share.z)));
}

/* Where the gas that is seen at a point lies in the voxels. */
WK_INLINE real3 unfolded(const wk_medium *medium, real3 point, real strength)
{
    const float whole = 0x1.8p23f; /* adding it rounds to a whole number */
    UNROLLED_ON_CPU
    for (int stage = 0; stage < WK_FOLD_STAGES; stage++) {
        real3 shift = zero3();
        EACH_AXIS (axis) {
            const wk_shear_wave *wave = &medium->folds.waves[3 * stage + axis];
            const real turns = dot3(point, splat3(wave->wave)) + wave->phase;
            const real turn = turns - ((turns + whole) - whole); /* a parabola for each half of a sine */
            shift = along3(shift, splat3(wave->shift), turn * (0.5f - absolute(turn)));
        }
        point = along3(point, shift, 16.0f * strength);
    }
    return point;
}

#define BY_SHEET (WK_NEAR_SHEET | WK_NEAR_FOLDS)

#define MOST_PARTS 4 /* of a ray's step, where the folds bend it and draw it out */

/* A ray's way through the voxels. Between its steps, it starts zeroed. */
typedef struct folded_path {
    integer known; /* whether the last step ended by the sheet, */
    real3 end;     /* and where */
    real strength, last_strength;
    real parts; /* of the present step; 0 where it is not by the sheet */
    real3 start;
    bool bent; /* in any lane */
} folded_path;

/* Starts the step that ends at a point, whose marks are `nearby`. */
WK_INLINE void start_step(const wk_medium *medium, const brick_point *here, integer nearby, real3 step,
                          folded_path *path)
{
    const integer active = (nearby & BY_SHEET) != 0;
    const integer folded = (nearby & WK_NEAR_FOLDS) != 0;
    real strength = splat(0.0f);
    real3 end = here->point;
    real3 start = minus3(end, step);
    path->bent = any_lane(folded);
    if (path->bent) {
        strength = only_if(folded, fold_strength_at(medium, here));
        end = unfolded(medium, end, strength);
        start = any_lane(folded & inverted(path->known)) ? unfolded(medium, start, strength) : start;
    }
    path->start = choose3(path->known, path->end, start);
    path->last_strength = choose(path->known, path->strength, strength);
    const real stretch = length3(minus3(end, path->start)) / length3(step);
    path->parts =
        only_if(active, 1.0f + only_if(folded, to_real(truncated(at_most((stretch + strength) * medium->folds.parts,
                                                                         MOST_PARTS - 1)))));
    path->known |= active;
    path->end = choose3(active, end, path->end);
    path->strength = choose(active, strength, path->strength);
}

#define EACH_PART(part, path) \
    ROLLED \
    for (int part = 1; any_lane((path)->parts >= (float)(part)); (part)++)

/* Where a part of that step ends. `nearby` becomes the marks there. */
WK_INLINE brick_point end_of_part(const wk_medium *medium, const brick_point *here, real3 step, const folded_path *path,
                                  int part, integer *nearby)
{
    const integer taking = path->parts >= (float)part;
    const integer within = path->parts > (float)part;
    if (!path->bent) {
        return *here;
    }
    real3 point = path->end;
    if (any_lane(within)) {
        const real left = only_if(within, 1.0f - (float)part / at_least(path->parts, 1.0f));
        point = choose3(
            within,
            unfolded(medium, along3(here->point, step, -left), blend(path->strength, path->last_strength, left)),
            point);
    }
    const brick_point seen = locate(medium, point, step, taking);
    *nearby = integer_if(seen.filled, gather_bytes(medium->nearby, seen.node));
    return seen;
}

#endif
