/* What the fuzzers feed, and the tests feed again. Each aborts if the library breaks its word. */
#ifndef WICK_TESTS_FUZZ_TARGETS_H
#define WICK_TESTS_FUZZ_TARGETS_H

#include "wick/wick.h"

/* Each returns whether the input was accepted. */
typedef bool fuzz_target(const uint8_t *bytes, size_t size);

/* A scene's text. */
fuzz_target fuzz_scene;

/* One setting on each line, which are read over a scene and also written into its text. */
fuzz_target fuzz_settings;

/* A cached frame, past the checksum that its file has. It is restored, drawn and played on. */
fuzz_target fuzz_frame;

/* A sound frame to start from, for the caller to free. */
wick_state sound_frame(void);

#endif
