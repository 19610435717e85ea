/* How strongly the eddies fold the sheet at each place, and where they may take it. An item is a batch of bricks. */
#define WK_ONE_LANE

#include "compute/work_group.h"
#include "light/solids/walls.h"

#define THICKENING 1.5f /* voxels, by which the mixing layer grows from smooth to fully folded */

#define OCTANT 4     /* voxels across one of a brick */
#define BY_WALL 2.0f /* voxels; between nodes, a thin wall may be so much nearer than at any of them */

WK_INLINE int first_node_of(int octant)
{
    return wk_brick_node((octant & 1) * OCTANT, (octant >> 1 & 1) * OCTANT, (octant >> 2) * OCTANT);
}

WK_INLINE int node_in_octant(int index, int side, int spacing)
{
    return spacing * (index % side + WK_BRICK_SIDE * (index / side % side + WK_BRICK_SIDE * (index / (side * side))));
}

WK_INLINE float burnt_share(GLOBAL const float *richness, int node)
{
    return fminf(richness[node] * (1 / WK_BALANCED), 1);
}

/* The layer's thickness is a volume over an area, as a shear layer's momentum thickness is. Gas near the sheet counts
 * most. */
WK_KERNEL(measure_mixing_layer, wk_world, world)
{
    const wk_medium *medium = &world->medium;
    EACH_OF_BATCH (index, medium->brick_count) {
        wk_brick *brick = &medium->bricks[index + 1];
        const ptrdiff_t first = (ptrdiff_t)(index + 1) * WK_BRICK_PITCH;
        GLOBAL const float *richness = medium->channels[WK_BRICK_RICHNESS] + first;
        for (int sample = 0; sample < WK_VOXELS / 8; sample++) {
            const int node = wk_brick_node(1, 1, 1) + node_in_octant(sample, WK_SIDE / 2, 2);
            const float share = burnt_share(richness, node);
            float squares = 0;
            for (int pitch = 1; pitch < WK_BRICK_NODES; pitch *= WK_BRICK_SIDE) {
                const float rise = burnt_share(richness, node + pitch) - burnt_share(richness, node - pitch);
                squares += rise * rise;
            }
            brick->mixed += share * share * (4 * share * (1 - share));
            brick->mixing_area += share * share * (0.5f * square_root(squares));
        }
        for (int octant = 0; octant < 8 && brick->tinted; octant++) {
            int marks = 0;
            for (int cell = 0; cell < WK_VOXELS / 8; cell++) {
                marks |= medium->nearby[first + first_node_of(octant) + node_in_octant(cell, OCTANT, 1)];
            }
            brick->sheet_octants |= (uint8_t)((marks & WK_NEAR_SHEET) != 0 ? 1 << octant : 0);
        }
    }
}

/* The 27 bricks about one, or 0 for those that there are not. Returns whether any holds some of the sheet. */
static bool find_neighbours(const wk_medium *medium, const int at[3], int near[27])
{
    bool any_sheet = false;
    for (int index = 0; index < 27; index++) {
        const int other[3] = {at[0] + index % 3 - 1, at[1] + index / 3 % 3 - 1, at[2] + index / 9 - 1};
        bool inside = true;
        EACH_AXIS (axis) {
            inside &= other[axis] >= 0 && (float)(other[axis] * WK_SIDE) < medium->high[axis];
        }
        near[index] = inside ? medium->pages[wk_page_entry_at(medium, other)] : 0;
        any_sheet |= near[index] != 0 && medium->bricks[near[index]].sheet_octants != 0;
    }
    return any_sheet;
}

static float strength_at_corner(const wk_medium *medium, const int near[27], int corner)
{
    float mixed = 0;
    float area = 1e-3f;
    for (int other = 0; other < 8; other++) {
        const int brick = near[(corner & 1) + (other & 1) + 3 * ((corner >> 1 & 1) + (other >> 1 & 1)) +
                               9 * ((corner >> 2) + (other >> 2))];
        mixed += brick != 0 ? medium->bricks[brick].mixed : 0;
        area += brick != 0 ? medium->bricks[brick].mixing_area : 0;
    }
    return medium->folds.strength * clamped((mixed / area - medium->folds.smooth) * (1 / THICKENING), 0.0f, 1.0f);
}

/* No fold passes a solid or the floor, nor the last brick, where it would be cut off. */
static float strength_at_node(const wk_world *world, const int at[3], const int near[27], const float corners[8],
                              int node)
{
    const wk_medium *medium = &world->medium;
    const int place[3] = {node % WK_FOLD_SIDE, node / WK_FOLD_SIDE % WK_FOLD_SIDE,
                          node / (WK_FOLD_SIDE * WK_FOLD_SIDE)};
    float sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int neighbour = 0;
        int own = 0;
        for (int axis = 2; axis >= 0; axis--) {
            const int upper = corner >> axis & 1;
            neighbour = 3 * neighbour + (upper != 0 ? place[axis] : 1);
            own = 2 * own + (place[axis] + upper) / 2;
        }
        if (near[neighbour] == 0) {
            return 0;
        }
        sum += 0.125f * corners[own];
    }
    const real3 voxel =
        make3((float)(at[0] * WK_SIDE + place[0] * OCTANT), (float)(at[1] * WK_SIDE + place[1] * OCTANT),
              (float)(at[2] * WK_SIDE + place[2] * OCTANT));
    const float limit = (BY_WALL + sum * medium->folds.reach) * medium->voxel_size;
    const float free =
        sum > 0 ? wall_distance(world, along3(splat3(medium->origin), voxel, medium->voxel_size), limit) : 0;
    return clamped((free / medium->voxel_size - BY_WALL) / medium->folds.reach, 0.0f, sum);
}

/* Whether some of the sheet lies within so many octants of one. */
static bool sheet_is_near(const wk_medium *medium, const int near[27], int octant, int reach)
{
    for (int z = 2 + (octant >> 2) - reach; z <= 2 + (octant >> 2) + reach; z++) {
        for (int y = 2 + (octant >> 1 & 1) - reach; y <= 2 + (octant >> 1 & 1) + reach; y++) {
            for (int x = 2 + (octant & 1) - reach; x <= 2 + (octant & 1) + reach; x++) {
                const int brick = near[x / 2 + 3 * (y / 2) + 9 * (z / 2)];
                if (brick != 0 &&
                    (medium->bricks[brick].sheet_octants >> (x % 2 + 2 * (y % 2) + 4 * (z % 2)) & 1) != 0) {
                    return true;
                }
            }
        }
    }
    return false;
}

static void mark_folds(const wk_medium *medium, int brick, const int near[27], int octant)
{
    GLOBAL const float *strengths = medium->folds.strengths + (ptrdiff_t)brick * WK_FOLD_NODES;
    float most = 0;
    for (int corner = 0; corner < 8; corner++) {
        most = fmaxf(most, strengths[(octant & 1) + (corner & 1) +
                                     WK_FOLD_SIDE * ((octant >> 1 & 1) + (corner >> 1 & 1) +
                                                     WK_FOLD_SIDE * ((octant >> 2) + (corner >> 2)))]);
    }
    if (most > 0 && sheet_is_near(medium, near, octant, most * medium->folds.reach > OCTANT + 1 ? 2 : 1)) {
        GLOBAL uint8_t *nearby = medium->nearby + (ptrdiff_t)brick * WK_BRICK_PITCH + first_node_of(octant);
        for (int cell = 0; cell < WK_VOXELS / 8; cell++) {
            nearby[node_in_octant(cell, OCTANT, 1)] |= WK_NEAR_FOLDS;
        }
    }
}

WK_KERNEL(find_folds, wk_world, world)
{
    const wk_medium *medium = &world->medium;
    EACH_OF_BATCH (index, medium->brick_count) {
        int at[3];
        int near[27];
        float corners[8];
        wk_brick_coordinates(medium, index + 1, at);
        if (!find_neighbours(medium, at, near)) {
            continue;
        }
        for (int corner = 0; corner < 8; corner++) {
            corners[corner] = strength_at_corner(medium, near, corner);
        }
        for (int node = 0; node < WK_FOLD_NODES; node++) {
            medium->folds.strengths[(ptrdiff_t)(index + 1) * WK_FOLD_NODES + node] =
                strength_at_node(world, at, near, corners, node);
        }
        for (int octant = 0; octant < 8; octant++) {
            mark_folds(medium, index + 1, near, octant);
        }
    }
}
