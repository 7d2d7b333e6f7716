/* All kernels in one translation unit. Each runtime/isa_*.c includes this with its own back end
 * chosen and DV_TABLE set to the name of the table to export. */
#include "kernels/table.h"

#include "kernels/widen.c" /* which others call */

#include "kernels/ceiling.c"
#include "kernels/columns.c"
#include "kernels/cursor.c"
#include "kernels/ease.c"
#include "kernels/erosion.c"
#include "kernels/erosion_refine.c"
#include "kernels/flow.c"
#include "kernels/footprints.c"
#include "kernels/fractal.c" /* before heightfield.c, which calls it */
#include "kernels/heightfield.c"
#include "kernels/hexgrid.c"
#include "kernels/hexlayout.c"
#include "kernels/mask.c" /* after heightfield.c, which it calls */
#include "kernels/mesh.c"
#include "kernels/noise.c"
#include "kernels/path.c"
#include "kernels/points.c"
#include "kernels/poisson.c"
#include "kernels/portals.c"
#include "kernels/portals_capture.c"
#include "kernels/quat.c"
#include "kernels/random.c"
#include "kernels/rays.c" /* after heightfield.c, which it calls */
#include "kernels/ripples.c"
#include "kernels/scalar.c"
#include "kernels/scatter.c"
#include "kernels/screen.c"
#include "kernels/select.c"
#include "kernels/spline.c"
#include "kernels/spline_build.c"
#include "kernels/stats.c"
#include "kernels/transforms.c"
#include "kernels/vector.c"
#include "kernels/wind.c"

#include "kernels/beds.c"  /* after scalar.c, which it calls */
#include "kernels/darts.c" /* after poisson.c, which it calls */
#include "kernels/pads.c"  /* after heightfield.c and scalar.c, which it calls */

/* These work four lanes wide, so a wider back end may borrow them from one that is. */
#ifdef DV_FOUR_LANE_TABLE
extern const dv_kernel_table DV_FOUR_LANE_TABLE;
static void spline_closest(const dv_batch *batch) { DV_FOUR_LANE_TABLE.spline_closest(batch); }
static void spline_tree(double *nodes, const dv_spline *spline)
{
    DV_FOUR_LANE_TABLE.spline_tree(nodes, spline);
}
static void mesh_cast(const dv_batch *batch) { DV_FOUR_LANE_TABLE.mesh_cast(batch); }
static void mesh_visible(const dv_batch *batch) { DV_FOUR_LANE_TABLE.mesh_visible(batch); }
static void mesh_closest(const dv_batch *batch) { DV_FOUR_LANE_TABLE.mesh_closest(batch); }
#else
#include "kernels/mesh_closest.c"
#include "kernels/mesh_rays.c" /* after mesh_closest.c, which it calls */
#include "kernels/spline_closest.c"
#endif

static void prepare_tables(void)
{
    noise_prepare();
    points_prepare();
}

#define DV_ENTRY(type, name) name,
const dv_kernel_table DV_TABLE = {WF_LANES, WD_LANES, prepare_tables, DV_KERNELS(DV_ENTRY)};
