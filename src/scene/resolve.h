/* What happens to a scene between reading its keys and playing it. */
#ifndef WK_SCENE_RESOLVE_H
#define WK_SCENE_RESOLVE_H

#include "scene/reader.h"

/* resolve.c: links names, and fills in the defaults that depend on other keys. */
wick_status wk_resolve(wk_reader *in, wick_scene *scene);
wick_status wk_attach(wk_reader *in, const wick_scene *scene, wk_body *body);

/* Gives each body its `life`, by the scene's duration. */
void wk_set_lives(wick_scene *scene);
wick_status wk_resolve_fuels(wk_reader *in, wk_fire_settings *fire, const wk_list *amounts, bool solid);

/* masks.c: lists the masks that the scene gives, or false for want of memory; and checks and attaches them. */
bool wk_list_masks(wk_arena *arena, wick_scene *scene);
wick_status wk_resolve_masks(wk_reader *in, wick_scene *scene);

/* timing.c. The second comes last, and gives a loop the warm-up that its end overlaps. */
void wk_measure_film(wick_scene *scene);
bool wk_ends(const wick_scene *scene); /* as in its facts */
wick_status wk_plan_loop(wick_scene *scene, wick_error *error);

/* include.c: copies the parts of the scenes that the tree includes into it. */
wick_status wk_expand_includes(wk_reader *in, const wick_loader *loader, wk_node *root);

/* similarity.c: moves, scales and delays the tree of a scene that is included. */
wick_status wk_place_included(wk_reader *in, const wk_inclusion *place, wk_node *root);

/* real_fuels.c. The first also completes the real fuels that the scene declares, and the second adds one that it only
 * names. The third checks the `power` and `mass` of a source or a `feeds_fire`, and the fourth gives a source that
 * acts once the time to give its fuel. */
wick_status wk_choose_combustion(wk_reader *in, wick_scene *scene);
wick_status wk_resolve_real_fuel(wk_reader *in, wk_fire_settings *fire, wk_amount *amount, bool solid);
wick_status wk_check_amount_of_fuel(wk_reader *in, const wk_item *item, bool has_fuel);
wick_status wk_time_release(wk_reader *in, wk_source *source);
bool wk_is_paper_key(const char *key); /* of a fuel */

/* scaled_defaults.c. The bulk is from 1 for a flat source to 2 for a ball. */
typedef struct wk_source_measures {
    double size, bulk;
} wk_source_measures;

wk_source_measures wk_measure_source(const wk_source *source);
void wk_scale_defaults(const wk_reader *in, wick_scene *scene, bool built_in_fuel);

/* exposure.c: finds `render.exposure: auto`, and the scene's `voxel_depth`. */
void wk_meter_exposure(wick_scene *scene);
void wk_apply_exposure(wick_scene *scene, double stops); /* once, unless the scene gives its own */

/* preview.c: the first once the defaults are scaled, and the second once the particles are counted. */
void wk_coarsen_for_preview(wick_scene *scene);
void wk_thin_for_preview(wick_scene *scene);

/* The same file: gives the fire those voxels, for steps of so many seconds; and the largest that still show it. */
void wk_coarsen_for_game(wick_scene *scene, const wk_fire_settings *written, double voxel_size, double step);
double wk_coarsest_for_game(const wick_scene *scene);

/* cache_format_1.c: before that scales them. Returns the share of the powers of the bulk that apply. */
double wk_restore_tuned_fuel(wick_scene *scene, double source_size);

/* The index of a named item in a list of sections, or -1 with the names shown to the speller. */
int wk_find_named(const wk_list *list, size_t item_size, wk_speller *speller);

/* resolve_systems.c; the second needs the fire's size. */
wick_status wk_resolve_systems(wk_reader *in, wick_scene *scene);
void wk_scale_systems(wick_scene *scene);

/* validate.c and validate_systems.c: the rules that span several keys. */
wick_status wk_validate(wick_scene *scene, wick_error *error);
wick_status wk_validate_systems(const wick_scene *scene, wick_error *error);

/* Those of the rules that keep a step's work bounded, and that a change of value can break. */
wick_status wk_check_limits(wick_scene *scene, wick_error *error);

/* Sets each system's `alive`, and holds it to the limit. */
wick_status wk_count_particles(wick_scene *scene, wick_error *error);

/* The key's node, or its section's if it is left to its default. */
const wk_node *wk_blamed(const wick_scene *scene, const wk_item *section, const char *key);

/* assets.c: asks the loader, which may be NULL, for the file that `node` names, and lets `keep` copy it to `out`. */
typedef wick_status wk_keeper(wk_reader *in, const wk_node *node, const wick_asset *asset, void *out);
wick_status wk_load(wk_reader *in, const wick_loader *loader, const wk_node *node, wick_asset asset, wk_keeper *keep,
                    void *out);

/* color_space.c: before the scene's keys are read, since their hex colours are converted to it. */
wick_status wk_read_color_space(wk_reader *in, const wick_loader *loader, const wk_node *root, wick_scene *scene);

/* environment.c: before the exposure is metered. */
wick_status wk_load_environments(wk_reader *in, const wick_loader *loader, wick_scene *scene);

/* Pictures and fields. */
wick_status wk_load_assets(wk_reader *in, const wick_loader *loader, wick_scene *scene);

/* volumes.c */
wick_status wk_survey_volumes(wk_reader *in, const wick_loader *loader, wick_scene *scene);

#endif
