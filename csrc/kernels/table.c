/* All kernels in one translation unit. Each runtime/isa_*.c includes this with its own back end
 * chosen and DV_TABLE set to the name of the table to export. */
#include "kernels/table.h"

#include "kernels/widen.c" /* which others call */

#include "kernels/noise.c"
#include "kernels/points.c"
#include "kernels/quat.c"
#include "kernels/screen.c"
#include "kernels/select.c"
#include "kernels/stats.c"

#define DV_ENTRY(type, name) name,
const dv_kernel_table DV_TABLE = {DV_KERNELS(DV_ENTRY)};
