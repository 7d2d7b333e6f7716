/* float32 input, on its way to any other kernel. */
#include "simd/wide.h"

static void widen_floats(double *out, const float *in, size_t count)
{
    size_t i = 0;
    for (; i + WD_LANES <= count; i += WD_LANES)
        wd_store(out + i, wd_load_floats(in + i));
    for (; i < count; i++)
        out[i] = in[i];
}
