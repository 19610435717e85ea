/* What an EXR file says of its shot, under the names of OpenEXR's standard attributes. */
#ifndef WK_IO_IMAGE_EXR_ATTRIBUTES_H
#define WK_IO_IMAGE_EXR_ATTRIBUTES_H

#include "wick/effect.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wk_exr_number {
    const char *name;
    float value; /* 0 leaves it out */
} wk_exr_number;

enum { WK_EXR_NUMBERS = 3 };

typedef struct wk_exr_attributes {
    float chromaticities[8];
    float world_to_camera[4][4], world_to_ndc[4][4]; /* for row vectors */
    int32_t rate[2];
    wk_exr_number numbers[WK_EXR_NUMBERS];
} wk_exr_attributes;

wk_exr_attributes wk_exr_attributes_of(const wick_shot *shot);

/* In the module. The attributes may be NULL. */
typedef wick_status wk_deep_encoder(const char *path, const wick_deep_picture *picture,
                                    const wk_exr_attributes *attributes, wick_error *error);
__attribute__((visibility("default"))) wk_deep_encoder wk_encode_deep_exr;

#ifdef __cplusplus
}
#endif

#endif
