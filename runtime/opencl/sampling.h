// The four operations that every image function comes down to.
#pragma once

#include "formats.h"

// Inlining folds the geometry and the kind, and mostly the sampler.
#define INLINED __attribute__((always_inline))

INLINED uint4 __llptx_read_texel(image_t, enum geometry, enum kind, uint sampler, int4 at);
INLINED uint4 __llptx_sample(image_t, enum geometry, enum kind, uint sampler, float4 at);
INLINED uint4 __llptx_load_texel(image_t, enum geometry, enum kind, int4 at);
INLINED void __llptx_write_texel(image_t, enum geometry, enum kind, int4 at, uint4 colour);
