/* File formats (libwick-io). Folders are made as needed, and a file appears under its name only when it is whole. */
#ifndef WICK_IO_H
#define WICK_IO_H

#include "wick/effect.h"

/* Reads a scene file and the files that it names, with settings as wick_scene_read takes them. */
WICK_API wick_status wick_read_scene_file(const char *path, const char *const *settings, int setting_count,
                                          wick_scene **scene, wick_error *error);

/* Reads PNG, JPEG, EXR, HDR, TIFF, TGA, WebP, VDB, OBJ, PLY, STL, glTF, FBX, DAE, USD and Alembic files and OpenColorIO
 * configs, relative to the folder of `scene_path`, which must outlive the loader. For USD and Alembic it runs Python.
 */
WICK_API wick_loader wick_file_loader(const char *scene_path);

/* Names what that loader reads for an asset's `kind` and `file`: a sequence by its pattern, and a model with the
 * files that it refers to. A path may come twice. */
typedef void wick_file_visitor(void *context, const char *path, bool is_sequence);
WICK_API wick_status wick_list_files(const char *scene_path, const wick_asset *asset, wick_file_visitor *visit,
                                     void *context, wick_error *error);

WICK_API wick_status wick_write_png(const char *path, const wick_picture *picture, wick_error *error);
WICK_API wick_status wick_write_exr(const char *path, const wick_picture *picture, wick_error *error);
/* These two also record what wick_effect_shot gives, unless that is NULL. */
WICK_API wick_status wick_write_exr_with(const char *path, const wick_picture *picture, const wick_shot *shot,
                                         wick_error *error);
WICK_API wick_status wick_write_deep_exr(const char *path, const wick_deep_picture *picture, const wick_shot *shot,
                                         wick_error *error);
WICK_API wick_status wick_write_vdb(const char *path, const wick_volume *volume, wick_error *error);
/* The same, with what wick_effect_export_metadata gives. */
WICK_API wick_status wick_write_vdb_with(const char *path, const wick_volume *volume,
                                         const wick_volume_metadata *metadata, wick_error *error);
/* As NanoVDB, in 32-bit floats. The metadata may be NULL. */
WICK_API wick_status wick_write_nvdb(const char *path, const wick_volume *volume, const wick_volume_metadata *metadata,
                                     wick_error *error);
WICK_API wick_status wick_write_ply(const char *path, const wick_particles *particles, wick_error *error);
/* The same, with the colours converted from the space that the scene's facts give. */
WICK_API wick_status wick_write_ply_with(const char *path, const wick_particles *particles, const float *chromaticities,
                                         wick_error *error);
WICK_API wick_status wick_write_csv(const char *path, const wick_particles *particles, wick_error *error);
WICK_API wick_status wick_write_bytes(const char *path, const void *bytes, size_t count, wick_error *error);

/* USD's text form: one frame's particles, which a stage takes as a value clip. */
WICK_API wick_status wick_write_usd_points(const char *path, const wick_particles *particles, wick_error *error);

/* A stage that refers to a sequence of volumes and one of points, and holds the camera. Its time codes are the numbers
 * of those files. */
typedef struct wick_usd_stage {
    size_t size;
    int first_number, step, count;
    const wick_shot *shots; /* one for each */
    size_t shot_stride;
    const char *volume_files, *point_files; /* patterns, relative to the stage; or NULL */
    const wick_volume *volume;              /* any frame's, for the names of its grids; needed with the first */
    const wick_particles *particles;        /* any frame's, for the systems, the axes and the unit; always needed */
} wick_usd_stage;

WICK_API wick_status wick_write_usd_stage(const char *path, const wick_usd_stage *stage, wick_error *error);

/* ####, %04d or $F4 in a file's own name stands for its number, padded with zeros to that width. */
WICK_API bool wick_is_numbered(const char *pattern);
WICK_API void wick_number_path(const char *pattern, int number, char *path, size_t size);
/* Whether the file's own name is one that the pattern gives, and for which number. Their folders are not compared. */
WICK_API bool wick_match_number(const char *pattern, const char *path, int *number);

/* Finds out whether a file could be written there, before the work of making its contents. */
WICK_API wick_status wick_check_writable(const char *path, wick_error *error);

/* The saved frames of one simulation, in a folder of their own inside `folder`. */
typedef struct wick_cache wick_cache;

WICK_API wick_status wick_cache_open(const char *folder, const wick_scene *scene, wick_cache **cache,
                                     wick_error *error);
WICK_API void wick_cache_close(wick_cache *cache);
WICK_API const char *wick_cache_folder(const wick_cache *cache);

/* The state has no bytes if the frame is absent or damaged, and is valid until the next call of this function. */
WICK_API wick_status wick_cache_read(wick_cache *cache, int frame, wick_state *state, bool *damaged, wick_error *error);

/* Any number may read a cache, and one write it. Writing takes the lock too, which is held until the cache is closed.
 */
WICK_API wick_status wick_cache_lock(wick_cache *cache, wick_error *error);
WICK_API wick_status wick_cache_write(wick_cache *cache, const wick_state *state, wick_error *error);

/* A film that the `ffmpeg` program is encoding. */
typedef struct wick_video wick_video;

/* Whether the path ends in .mp4, .webm, .mov or .gif. */
WICK_API bool wick_is_video(const char *path);

WICK_API wick_status wick_video_open(const char *path, const wick_scene_facts *facts, double fps, wick_video **video,
                                     wick_error *error);
WICK_API wick_status wick_video_add(wick_video *video, const wick_picture *picture, wick_error *error);

/* Both of these free the video. Only the first leaves a file. */
WICK_API wick_status wick_video_finish(wick_video *video, wick_error *error);
WICK_API void wick_video_abandon(wick_video *video);

#endif
