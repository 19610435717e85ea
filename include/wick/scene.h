/* A scene is read once, never changes, and may be played by any number of effects on any threads. */
#ifndef WICK_SCENE_H
#define WICK_SCENE_H

#include "wick/assets.h"

typedef struct wick_scene wick_scene;

#define WICK_MOST_SCENE_BYTES 16777216

typedef struct wick_scene_text {
    size_t size;      /* sizeof(wick_scene_text) */
    const char *name; /* what messages call the scene */
    const char *text; /* YAML or JSON */
    size_t length;
    const char *const *settings; /* "fire.sources.logs.position.2=0.5": a dotted path and a YAML value */
    int setting_count;
    /* Without one, a scene that names a picture plays but cannot be rendered, and one that names a mesh or a field is
     * refused. */
    const wick_loader *loader;
    const wick_allocator *allocator; /* libyaml still calls malloc while the text is read */
} wick_scene_text;

/* Keeps no pointer into `text`. */
WICK_API wick_status wick_scene_read(const wick_scene_text *text, wick_scene **scene, wick_error *error);
WICK_API void wick_scene_destroy(wick_scene *scene);

/* What a host needs to draw a particle system by itself. */
typedef struct wick_system_facts {
    const char *name;
    const char *style;   /* as in `draw.style` */
    const char *texture; /* as written, or NULL */
    bool additive;
    bool has_parent;
} wick_system_facts;

/* What a host needs to play a scene. It lives as long as the scene. */
typedef struct wick_scene_facts {
    size_t size;
    double fps;
    int frames;
    int first_frame; /* the number in the name of frame 1's file */
    int width, height;
    bool transparent;
    bool has_camera; /* whether the scene says anything of it */
    bool has_camera_file;
    bool has_fire; /* whether a source or a particle feeds one */
    int system_count;
    const wick_system_facts *systems; /* in the scene's order */
    size_t system_stride;
    bool has_speed_ramp;
    bool is_loop;
    int volume_count;        /* of its `volumes` */
    float chromaticities[8]; /* of `render.color_space`, as in wick_asset */
    bool ends;               /* whether it has sources or emitters, and all of them stop within its duration */
} wick_scene_facts;

WICK_API const wick_scene_facts *wick_scene_describe(const wick_scene *scene);

typedef enum wick_digest_kind {
    WICK_OF_SIMULATION,    /* all that it depends on */
    WICK_OF_SCENE,         /* with its files' contents, but for those that are read frame by frame */
    WICK_OF_CACHE_FORMAT_1 /* the name of such a cache's folder, which several simulations may share */
} wick_digest_kind;

WICK_API uint64_t wick_scene_digest(const wick_scene *scene, wick_digest_kind kind);

/* The last frame of the simulation that lies at or before a frame of the film. They differ only under a speed ramp. */
WICK_API int wick_scene_simulated_frame(const wick_scene *scene, int frame);

/* A scene that is built into the library. The first line of its text is a comment that describes it. */
typedef struct wick_preset {
    const char *name;
    const char *text;
} wick_preset;

/* NULL past the last one, or for an unknown name. */
WICK_API const wick_preset *wick_preset_at(int index);
WICK_API const wick_preset *wick_preset_named(const char *name);

/* Receives a document piece by piece. */
typedef void wick_text_sink(void *context, const char *text);

/* Every scene key, as a JSON Schema and as a Markdown page. */
WICK_API void wick_write_schema(wick_text_sink *sink, void *context);
WICK_API void wick_write_reference(wick_text_sink *sink, void *context);

#endif
