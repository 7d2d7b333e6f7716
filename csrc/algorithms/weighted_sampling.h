/* The tables that weighted picks are drawn from. Both are filled in order, on one thread. */
#pragma once

#include "kernels/random.h"

/* A smaller total could not be split finely enough. */
#define DV_LEAST_TOTAL 0x1p-900

/* How many weights there are up to the last positive, finite one. */
size_t dv_count_to_last_usable(const double *weights, size_t count);

/* They are scaled by a power of two if the last would overflow, or be below DV_LEAST_TOTAL. */
void dv_running_totals(double *running, const double *weights, size_t count);

/* A power of two: enough for searches to be short, but not more than the draws can repay. */
double dv_bucket_count(size_t weights, size_t draws);

/* Fills in what sampler->guide points to. */
void dv_fill_guide(size_t *guide, const dv_weighted_sampler *sampler);
