#include "tools/flipbook/framing.h"

#include "base/maths.h"

#define FAINTEST_ALPHA 5 /* of 255; what is fainter need not fit */
#define OUTSKIRTS 0.015  /* of what shows in a frame, on each side: stray embers and the last of the smoke */
#define FEATHER 0.06     /* of the trimmed extent */
#define AT_BOUNDS 0.15   /* the same, where `fire.bounds` cut the gas off */
#define SPECK 2          /* the radius of one, in a preview's pixels */
#define MARGIN 3         /* pixels */
#define SLIMMEST 8.0     /* a fitted cell's long side over its short one */

wk_extents wk_no_extents(const wick_scene_facts *scene)
{
    return (wk_extents){{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}},
                        {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}},
                        scene->has_fire || scene->volume_count > 0};
}

wk_front_view wk_view_of_box(const double low[3], const double high[3], double aspect, double padding)
{
    wk_front_view view = {.height = fmax(fmax(high[2] - low[2], (high[0] - low[0]) / aspect) * padding, 1e-5)};
    for (int axis = 0; axis < 3; axis++) {
        view.position[axis] = view.look_at[axis] = (low[axis] + high[axis]) / 2;
    }
    view.position[1] = low[1] - 0.1 * view.height;
    return view;
}

/* To hold the pixels from the first to the last at which the sum from that end passes `ignored`, and `more` beyond. */
static void grow_box(double box[2][3], int axis, const wk_front_view *view, const double *histogram, double ignored,
                     int more)
{
    for (int end = 0; end < 2; end++) {
        int skipped = 0;
        double sum = 0;
        while (skipped < WK_PREVIEW_SIDE &&
               (sum += histogram[end == 0 ? skipped : WK_PREVIEW_SIDE - 1 - skipped]) <= ignored) {
            skipped++;
        }
        const double reach = (0.5 - (skipped - more - 0.5) / WK_PREVIEW_SIDE) * view->height;
        box[end][axis] = end == 0 ? fmin(box[0][axis], view->look_at[axis] - reach)
                                  : fmax(box[1][axis], view->look_at[axis] + reach);
    }
}

/* The sums of a preview's alpha in each column and row. */
typedef struct histograms {
    double ways[2][WK_PREVIEW_SIDE], total;
} histograms;

/* An erosion leaves out specks and thin lines. */
static histograms sum_alpha(const wick_picture *preview, ptrdiff_t erosion)
{
    const ptrdiff_t neighbors[] = {0, -1, 1, -WK_PREVIEW_SIDE, WK_PREVIEW_SIDE};
    histograms sums = {0};
    for (ptrdiff_t y = SPECK; y < WK_PREVIEW_SIDE - SPECK; y++) {
        for (ptrdiff_t x = SPECK; x < WK_PREVIEW_SIDE - SPECK; x++) {
            const uint8_t *own = preview->display + 4 * (x + WK_PREVIEW_SIDE * y) + 3;
            int alpha = *own;
            for (int index = 0; index < 5; index++) {
                alpha = own[4 * erosion * neighbors[index]] >= FAINTEST_ALPHA ? alpha : 0;
            }
            sums.ways[0][x] += alpha;
            sums.ways[1][WK_PREVIEW_SIDE - 1 - y] += alpha;
            sums.total += alpha;
        }
    }
    return sums;
}

void wk_grow_extents(wk_extents *extents, const wick_picture *preview, const wk_front_view *view, double near,
                     double far)
{
    const histograms whole = sum_alpha(preview, 0);
    const histograms eroded = sum_alpha(preview, SPECK);
    const histograms *body = extents->has_gas && eroded.total > whole.total / 4 ? &eroded : &whole;
    if (whole.total == 0) {
        return;
    }
    for (int way = 0; way < 2; way++) {
        grow_box(extents->whole, 2 * way, view, whole.ways[way], 0, 0);
        grow_box(extents->trimmed, 2 * way, view, body->ways[way], OUTSKIRTS * body->total,
                 body == &eroded ? SPECK : 0);
    }
    extents->whole[0][1] = fmin(extents->whole[0][1], near);
    extents->whole[1][1] = fmax(extents->whole[1][1], far);
}

/* The sides are multiples of a power of two, so that the first mipmaps keep the cells apart. Of those that have about
 * the given area and no more, this takes the pair that draws the effect largest. */
static void fit_cell(wk_flipbook *book, double across, double up)
{
    const int area = book->width * book->height;
    const double aspect = wk_clamp(across / up, 1 / SLIMMEST, SLIMMEST);
    int unit = 1;
    while (16 * unit <= sqrt(area * fmin(aspect, 1 / aspect)) && unit < 16) {
        unit *= 2;
    }
    double largest = 0;
    for (int width = wk_max(unit, 8); width * 8 <= area; width += unit) {
        const int height = area / width / unit * unit;
        const double size = fmin((width - 2 * MARGIN) / aspect, height - 2 * MARGIN);
        if (size > largest && height >= 8 && (double)width * book->facts.columns <= WICK_MOST_PICTURE_SIDE &&
            (double)height * book->facts.rows <= WICK_MOST_PICTURE_SIDE) {
            largest = size;
            book->width = width;
            book->height = height;
        }
    }
    while (book->height - unit >= fmax(largest + 2 * MARGIN, 8)) {
        book->height -= unit;
    }
    while (book->width - unit >= fmax(largest * aspect + 2 * MARGIN, 8)) {
        book->width -= unit;
    }
    book->facts.cell_width = book->width;
    book->facts.cell_height = book->height;
}

/* Where the gas meets the fire's bounds, but for their floor, the frame ends too, and fades it. */
static void meet_bounds(const wick_scene *scene, wk_extents *extents, double box[2][3])
{
    for (int side = 0; side < 3 && wick_scene_describe(scene)->has_fire; side++) {
        const int axis = side / 2 * 2;
        const int end = side == 0 ? 0 : 1;
        const double size = (box[1][axis] - box[0][axis]) * (end == 0 ? -1 : 1);
        wick_key key = {.size = sizeof key};
        if (wick_scene_key(scene, end == 0 ? "fire.bounds.min" : "fire.bounds.max", &key, NULL) == WICK_OK &&
            key.given && fabs((key.numbers[axis] - extents->trimmed[end][axis]) / size) < FEATHER) {
            box[end][axis] = key.numbers[axis];
            extents->trimmed[end][axis] = key.numbers[axis] - AT_BOUNDS * size;
            extents->whole[end][axis] = size * HUGE_VAL;
        }
    }
}

wk_front_view wk_frame_extents(wk_flipbook *book, const wick_scene *scene, wk_extents *extents)
{
    double box[2][3] = {{-1, -1, 0}, {1, 1, 2}};
    const bool shows = extents->whole[0][0] <= extents->whole[1][0];
    for (int axis = 0; axis < 3 && shows; axis++) {
        const double feather = axis == 1 ? HUGE_VAL : FEATHER * (extents->trimmed[1][axis] - extents->trimmed[0][axis]);
        box[0][axis] =
            axis == 1 ? extents->whole[0][1] : fmax(extents->whole[0][axis], extents->trimmed[0][axis] - feather);
        box[1][axis] =
            axis == 1 ? extents->whole[1][1] : fmin(extents->whole[1][axis], extents->trimmed[1][axis] + feather);
    }
    meet_bounds(scene, extents, box);
    if (book->fits) {
        fit_cell(book, box[1][0] - box[0][0], box[1][2] - box[0][2]);
    }
    const double inner[2] = {book->width - 2 * MARGIN, book->height - 2 * MARGIN};
    const wk_front_view view = wk_view_of_box(box[0], box[1], inner[0] / inner[1], book->height / inner[1]);
    for (int side = 0; side < 4 && shows; side++) {
        const int axis = side / 2 * 2;
        const double size = axis == 0 ? view.height * book->width / book->height : view.height;
        const double outward = (side % 2 == 0 ? -1 : 1) / size;
        const double whole = (extents->whole[side % 2][axis] - view.look_at[axis]) * outward;
        const double trimmed = (extents->trimmed[side % 2][axis] - view.look_at[axis]) * outward;
        const bool cuts = whole > 0.5 - (MARGIN - 1.0) / (axis == 0 ? book->width : book->height);
        const double edge = isinf(whole) ? (box[side % 2][axis] - view.look_at[axis]) * outward : 0.5;
        book->feathers[side / 2][side % 2] =
            (wk_feather){cuts ? (float)(0.5 - edge) : 0, cuts ? (float)(0.5 - trimmed) : 0};
    }
    return view;
}
