/* What the preview is asked to show, and how that is drawn at each level of detail. */
#ifndef WICK_EDITOR_REQUEST_H
#define WICK_EDITOR_REQUEST_H

#include "model/preview.h"
#include "model/replay.h"

/* Level 0 is the scene's own. */
enum { DRAFT_LEVELS = 8 };

typedef struct request {
    int version, document; /* both count up */
    char path[PATH_MAX];
    char *text;
    view_settings view;

    /* The scene's own. */
    int width, height;
    double voxel_size; /* 0 with no fire */
    bool gives_voxel_size;
    double quality, photons, bounces, warm_up, oxygen;
} request;

/* Takes a copy of the text. It is NULL if memory ran out. */
void fill_request(request *own, const document *source, const view_settings *view);
void copy_request(request *to, const request *from);

bool read_request(const request *own, int level, double coarseness, replay *reader, wick_scene **scene);
/* The pixels are the caller's. */
bool draw_request(const request *own, int level, wick_effect *effect, image *picture, picture_facts *facts,
                  wick_error *error);

#endif
