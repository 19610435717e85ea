/* `wick fit`: keys to tune, and measures to meet. */
#ifndef WICK_CLI_FIT_H
#define WICK_CLI_FIT_H

#include "measures.h"

#define MOST_KNOBS 16

/* One number of the scene. */
typedef struct knob {
    char name[WICK_LONGEST_PATH];
    wick_key key;
    int component;
    bool whole_list;    /* whether it stands for all of the key's numbers */
    bool ranged;        /* by the user */
    double least, most; /* what the user or the key allows */
    double low, high;   /* where the search looks */
    double first, value;
} knob;

typedef struct goal {
    int measure; /* in a survey of the scene */
    double wanted, tolerance;
    double scale; /* against which a miss counts */
    double found;
} goal;

/* knobs.c */
int read_knob(const char *text, const wick_scene *scene, knob *own);
int read_goal(const char *text, const survey *plan, goal *own);
/* To the digits that are written, and within its limits. */
void turn_knob(knob *own, double value);
void add_setting(strings *settings, const knob *own);

/* closed_forms.c: the value at which the knob alone would turn `found` into `wanted`, or NAN if no form says. */
double value_by_closed_form(const knob *own, const wick_scene *scene, const measure *of, double found, double wanted);

/* search.c */
typedef struct search {
    options given; /* its text has the settings of --set written in */
    player *play;
    const survey *plan;
    int knob_count, goal_count;
    knob knobs[MOST_KNOBS];
    goal goals[MOST_KNOBS];
    int runs;
} search;

/* Leaves the knobs and the goals at the nearest full run. */
int run_search(search *own);
double miss_of(const goal *own);
/* `text` with the knobs written in. */
int tuned_text(const search *own, const char *text, char **tuned);

#endif
