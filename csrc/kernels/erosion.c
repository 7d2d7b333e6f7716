/* The parts of erosion in which every sample can be done at once. */
#include "kernels/erosion.h"
#include "simd/exp.h"
#include "simd/gather.h"

#define EROSION_LEAST_SLOPE 0.008 /* of a great river: its fall across the map, over the relief */
#define EROSION_BANK_CUT 2.0      /* how hard a river cuts its banks */
#define EROSION_WEAK_ROCK 0.5     /* the share by which the rock changes the cutting, either way */
#define EROSION_STEEP_ROCK 0.2    /* and the talus */
#define EROSION_SLIDE 0.48        /* of what is too steep, in a pass; from 0.5 on it would ring */

DV_INLINE wd binomial_row(const double *at)
{
    return wd_add(wd_add(wd_load(at - 1), wd_load(at + 1)), wd_scale(wd_load(at), 2));
}

/* `in`, under the 3 by 3 binomial filter. */
static void erosion_blur(double *out, const double *in, const dv_land *land, size_t begin,
                         size_t end)
{
    size_t line = land->columns;
    for (size_t i = begin; i < end; i += WD_LANES) {
        wd beside = wd_add(binomial_row(in + i - line), binomial_row(in + i + line));
        wd_store(out + i, wd_scale(wd_add(beside, wd_scale(binomial_row(in + i), 2)), 1.0 / 16));
    }
}

/* The steepest way down, found so far. It passes between a straight and a diagonal neighbour. */
typedef struct {
    wd steepness; /* the slope's square */
    wd way, aside, share;
} facet;

DV_INLINE facet steeper_facet(facet best, const double *at, const dv_flow_steps *steps,
                              const int ways[3], double ahead, double sideways)
{
    wd straight = wd_load(at + steps->offset[ways[0]]);
    wd left = wd_load(at + steps->offset[ways[1]]), right = wd_load(at + steps->offset[ways[2]]);
    wd fall = wd_scale(wd_sub(wd_load(at), straight), 1 / ahead);
    wd tilt = wd_scale(wd_sub(straight, wd_min(left, right)), 1 / sideways);

    /* Beyond the diagonal, the steepest way on this facet is the diagonal itself. */
    wd most = wd_scale(fall, sideways / ahead);
    wm within = wm_and(wd_less(wd_zero(), tilt), wd_less(tilt, most));
    wd steepness = wd_keep(within, wd_mul_add(fall, fall, wd_mul(tilt, tilt)));
    wm wins = wd_less(best.steepness, steepness);
    wd aside = wd_select(wd_less(right, left), wd_splat(ways[2]), wd_splat(ways[1]));
    return (facet){wd_max(steepness, best.steepness), wd_select(wins, wd_splat(ways[0]), best.way),
                   wd_select(wins, aside, best.aside),
                   wd_select(wins, wd_div(tilt, most), best.share)};
}

/* Fills in land->outflow, for the surface `in`. Water that can go down in any direction leaves no
 * streaks along the grid's eight (Tarboton 1997). Where no facet is steeper, land->ways holds. */
static void erosion_outflow(double *out, const double *in, const dv_land *land, size_t begin,
                            size_t end)
{
    (void)out;
    static const int FACETS[4][3] = {{1, 0, 2}, {3, 0, 5}, {4, 2, 7}, {6, 5, 7}};
    dv_heightfield grid = dv_land_grid(land, in);
    const dv_flow_steps steps = dv_flow_steps_of(&grid);
    for (size_t i = begin; i < end; i += WD_LANES) {
        wd slope = wd_zero();
        DV_UNROLL
        for (int k = 0; k < DV_FLOW_NEIGHBORS; k++) {
            wd drop = wd_sub(wd_load(in + i), wd_load(in + i + steps.offset[k]));
            slope = wd_max(wd_scale(drop, 1 / steps.length[k]), slope);
        }
        facet best = {wd_mul(slope, slope), wd_zero(), wd_splat(DV_FLOW_OFF), wd_zero()};
        DV_UNROLL
        for (int k = 0; k < 4; k++) {
            bool along_x = dv_flow_dx(FACETS[k][0]) != 0;
            best = steeper_facet(best, in + i, &steps, FACETS[k], along_x ? land->dx : land->dy,
                                 along_x ? land->dy : land->dx);
        }
        int32_t ways[2 * WD_LANES], shares[2 * WD_LANES];
        wd_store2_int32(ways, best.way, best.aside);
        wd_store2_int32(shares, wd_scale(best.share, DV_WHOLE_SHARE), wd_zero());
        for (size_t k = 0; k < WD_LANES; k++) {
            uint8_t way = land->ways[i + k];
            bool splits = (way != DV_FLOW_OFF) & (ways[2 * k + 1] != DV_FLOW_OFF);
            land->outflow[i + k] = (dv_outflow){splits ? (uint8_t)ways[2 * k] : way,
                                                splits ? (uint8_t)ways[2 * k + 1] : DV_FLOW_OFF,
                                                splits ? (uint8_t)shares[2 * k] : 0};
        }
    }
}

/* The square root of `in`. */
static void erosion_root(double *out, const double *in, const dv_land *land, size_t begin,
                         size_t end)
{
    (void)land;
    for (size_t i = begin; i < end; i += WD_LANES)
        wd_store(out + i, wd_sqrt(wd_load(in + i)));
}

/* Each stream's power, and in land->graded the slope at which it stops cutting. `in` is the blurred
 * root of the area, by which a river also cuts its banks. It may be `out`. */
static void erosion_power(double *out, const double *in, const dv_land *land, size_t begin,
                          size_t end)
{
    const dv_erosion_rates rates = land->rates;
    double cell = 1 / (land->across * land->across), least = EROSION_LEAST_SLOPE / land->across;
    for (size_t i = begin; i < end; i += WD_LANES) {
        wd area = wd_load(land->area + i), own = wd_min(wd_sqrt(area), wd_splat(rates.channel));
        wd beside = wd_scale(wd_sub(wd_load(in + i), wd_splat(rates.brook)), EROSION_BANK_CUT);
        wd weakness = wd_sub(wd_splat(1), wd_scale(wd_load(land->rock + i), EROSION_WEAK_ROCK));
        wd rate = wd_scale(wd_mul(weakness, wd_load(land->softness + i)), rates.incision);
        wd_store(out + i, wd_mul(rate, wd_max(own, beside)));

        /* As the area to the power of -3/8. */
        wd fourth = wd_sqrt(wd_sqrt(wd_add(wd_scale(area, cell), wd_splat(1e-3))));
        wd_store(land->graded + i, wd_div(wd_splat(least), wd_mul(fourth, wd_sqrt(fourth))));
    }
}

/* Takes the heights `out` towards their blurred copy `in` where they are of sediment, whose blurred
 * depth is in land->water. */
static void erosion_settle(double *out, const double *in, const dv_land *land, size_t begin,
                           size_t end)
{
    for (size_t i = begin; i < end; i += WD_LANES) {
        wd loose = wd_saturate(wd_scale(wd_load(land->water + i), 2 / DV_DEEP_SEDIMENT));
        wd share = wd_scale(wd_mul(loose, wd_load(land->softness + i)), land->rates.wear / 2);
        wd height = wd_load(out + i);
        wd_store(out + i, wd_mul_add(share, wd_sub(wd_load(in + i), height), height));
    }
}

/* What slides to a sample from its neighbour at `ahead`, which works out the same with the other
 * sign. `aside` leads along the edge between them, and both go with their lengths. The whole slope
 * decides, and not only its part along the grid, so that heaps come out round. */
DV_INLINE wd slide_from(const double *in, const dv_land *land, size_t i, ptrdiff_t ahead,
                        double length, ptrdiff_t aside, double width)
{
    const double *own = in + i, *other = own + ahead;
    wd rise = wd_sub(wd_load(other), wd_load(own)), along = wd_scale(rise, 1 / length);
    wd tilt = wd_add(wd_sub(wd_load(own + aside), wd_load(own - aside)),
                     wd_sub(wd_load(other + aside), wd_load(other - aside)));
    wd across = wd_scale(tilt, 0.25 / width);
    wd slope = wd_sqrt(wd_mul_add(along, along, wd_mul(across, across)));

    wd rock = wd_add(wd_load(land->rock + i), wd_load(land->rock + i + ahead));
    wd strength = wd_add(wd_splat(1), wd_scale(rock, EROSION_STEEP_ROCK / 2 * land->rates.unrest));
    wd talus = wd_scale(strength, land->rates.talus);
    wd excess = wd_sub(wd_splat(1), wd_div(talus, wd_max(slope, talus)));
    wd softness = wd_min(wd_load(land->softness + i), wd_load(land->softness + i + ahead));
    return wd_mul(wd_mul(rise, excess), softness);
}

/* The heights `in`, after a part of what is steeper than the talus has slid. */
static void erosion_crumble(double *out, const double *in, const dv_land *shared, size_t begin,
                            size_t end)
{
    const dv_land land = *shared;
    ptrdiff_t line = (ptrdiff_t)land.columns;
    double dx = land.dx, dy = land.dy, rate = EROSION_SLIDE / (dx * dx + dy * dy);
    for (size_t i = begin; i < end; i += WD_LANES) {
        wd x = wd_add(slide_from(in, &land, i, -1, dx, line, dy),
                      slide_from(in, &land, i, 1, dx, line, dy));
        wd y = wd_add(slide_from(in, &land, i, -line, dy, 1, dx),
                      slide_from(in, &land, i, line, dy, 1, dx));
        wd gain = wd_add(wd_scale(x, rate * dy * dy), wd_scale(y, rate * dx * dx));
        wd_store(out + i, wd_add(wd_load(in + i), gain));
    }
}

/* How far the heights `in` are from the original ones. */
static void erosion_moved(double *out, const double *in, const dv_land *land, size_t begin,
                          size_t end)
{
    for (size_t i = begin; i < end; i += WD_LANES)
        wd_store(out + i, wd_abs(wd_sub(wd_load(in + i), wd_load(land->original + i))));
}

/* The areas `in`, on a logarithmic scale: 0 up to a cell or 2^-17 of the map, and 1 from an eighth.
 */
static void erosion_flow(double *out, const double *in, const dv_land *land, size_t begin,
                         size_t end)
{
    double cells = land->across * land->across, least = cells > 0x1p17 ? cells / 0x1p17 : 1;
    wd most = wd_log2(wd_max(wd_splat(cells / 8 / least), wd_splat(2)));
    for (size_t i = begin; i < end; i += WD_LANES) {
        wd times = wd_max(wd_scale(wd_load(in + i), 1 / least), wd_splat(1));
        wd_store(out + i, wd_saturate(wd_div(wd_log2(times), most)));
    }
}
