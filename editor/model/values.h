/* The steps that give a key a value, in each of its forms. */
#ifndef WICK_EDITOR_VALUES_H
#define WICK_EDITOR_VALUES_H

#include "cli.h"

/* A key that is keyed over time gets a keyframe at `time`. */
void set_numbers(strings *steps, const wick_key *key, const double *numbers, double time);
/* In any order. With none, it becomes a constant. Whether it is smooth, loops or varies by a ratio stays. */
void set_keyframes(strings *steps, const wick_key *key, wick_keying keying, const wick_keyframe *keyframes, int count);
void add_keyframe(strings *steps, const wick_key *key, const double *numbers, double time);
/* All 0 ends it. */
void set_variation(strings *steps, const wick_key *key, const double *vary);
/* A shape, a force or a light of another type starts afresh. */
void set_word(strings *steps, const wick_key *key, const char *word);
/* An empty one removes the key. */
void set_name(strings *steps, const char *path, const char *name);
void add_section(strings *steps, const char *path);

/* The index of the keyframe at a time, or -1. */
int keyframe_at(const wick_key *key, double time);
/* For drawing: by straight lines, or by a Catmull-Rom spline if the key is smooth. */
void interpolate(const wick_key *key, double at, double numbers[4]);
bool has_alpha(const wick_key *key);
const char *last_part(const char *path);

double to_srgb(double linear);
double from_srgb(double encoded);

#endif
