/* A fit is a bounded least-squares problem: parameters of the scene, and targets for its quantities. */
#ifndef WK_TOOLS_FIT_H
#define WK_TOOLS_FIT_H

#include "tools/measure/measure.h"

/* One number of the scene. */
typedef struct wk_parameter {
    wick_fit_key *io; /* the caller's, which holds its value */
    wick_key key;
    int component;
    bool whole_list;    /* whether it stands for all of the key's numbers */
    bool ranged;        /* by the caller */
    double least, most; /* what the caller or the key allows */
    double low, high;   /* where the search looks */
} wk_parameter;

typedef struct wk_target {
    wick_fit_target *io; /* the caller's */
    int quantity;        /* its index in a measurement of the scene */
    double scale;        /* against which its error counts */
} wk_target;

typedef struct wk_fit {
    wk_playback play; /* its text has the caller's settings written in */
    wick_fit_options options;
    wk_measurement plan;
    wk_parameter parameters[WICK_MOST_FIT_KEYS];
    wk_target targets[WICK_MOST_FIT_KEYS];
    int runs;
} wk_fit;

/* parameters.c. The first checks the options' keys and targets against the plan. */
wick_status wk_resolve_fit(wk_fit *fit, wick_error *error);
/* To the digits that are written, and within its limits. */
void wk_set_parameter(const wk_parameter *own, double value);
void wk_parameter_settings(const wk_fit *fit, wk_settings *settings);

/* closed_forms.c: the value at which the parameter alone would meet the target, or NAN if no form says. */
double wk_solve_closed_form(const wk_parameter *own, const wick_scene *scene, const wk_quantity *of,
                            const wick_fit_target *target);

#endif
