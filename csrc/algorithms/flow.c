/* The ways down a surface, and the order in which water passes along them. */
#include "algorithms/flow.h"
#include "runtime/dispatch.h"

/* Samples whose springs are followed together: enough to overlap, few enough to stay in cache. */
enum { STRIP = 8192 };

typedef struct {
    uint8_t *ways;
    const dv_heightfield *ground;
} descent_job;

static void descend_rows(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const descent_job *job = context;
    dv_kernels->flow_descend(job->ways, job->ground, begin, end);
}

void dv_flow_descend(dv_run *run, uint8_t *ways, const dv_heightfield *ground)
{
    descent_job job = {ways, ground};
    dv_parallel_for(run, descend_rows, &job, ground->y.samples, 2.0 * (double)ground->x.samples);
}

typedef struct {
    uint8_t *donors;
    const uint8_t *ways;
    size_t samples;
    dv_flow_steps steps;
} donor_job;

/* A step may wrap around to the far border, where no way leads to a neighbour. */
static void count_donors(void *context, size_t begin, size_t end, dv_run *run)
{
    (void)run;
    const donor_job *job = context;
    uint8_t *restrict donors = job->donors;
    const uint8_t *restrict ways = job->ways;
    memset(donors + begin, 0, end - begin);
    for (uint8_t way = 0; way < DV_FLOW_NEIGHBORS; way++) {
        ptrdiff_t offset = job->steps.offset[way];
        ptrdiff_t first = (ptrdiff_t)begin > offset ? (ptrdiff_t)begin : offset;
        ptrdiff_t last = (ptrdiff_t)dv_min_size(end, job->samples + offset);
        for (ptrdiff_t i = first; i < last; i++)
            donors[i] += ways[i - offset] == way;
    }
}

/* Kahn's sort, written from the back: a sample joins the queue when its last donor has left it.
 * Which sample does is beyond a branch predictor, so each is written, and only some are kept. */
void dv_flow_order(dv_run *run, uint32_t *order, const uint8_t *ways, const dv_heightfield *ground,
                   void *space)
{
    size_t samples = dv_flow_samples(ground), head = samples, tail = samples;
    uint8_t *waiting = space;
    const dv_flow_steps steps = dv_flow_steps_of(ground);
    donor_job job = {waiting, ways, samples, steps};
    dv_parallel_for(run, count_donors, &job, samples, 0.5);
    for (size_t begin = 0; begin < samples && dv_keep_going(run, STRIP); begin += STRIP) {
        size_t end = dv_min_size(begin + STRIP, samples);
        for (size_t i = begin; i < end && tail > 0; i++) {
            order[tail - 1] = (uint32_t)i;
            tail -= waiting[i] == 0;
        }
        while (head > tail && tail > 0 && dv_loop_goes_on(run, head, 3)) {
            size_t donor = order[--head], receiver = donor + steps.offset[ways[donor]];
            bool is_ready = waiting[receiver] == 1;
            waiting[receiver] -= 1 + is_ready; /* past 0, so as not to be taken for a spring */
            order[tail - 1] = (uint32_t)receiver;
            tail -= is_ready;
        }
    }
}

void dv_flow_accumulate(dv_run *run, double *amounts, const uint32_t *order, const uint8_t *ways,
                        const dv_heightfield *ground)
{
    const dv_flow_steps steps = dv_flow_steps_of(ground);
    for (size_t end = dv_flow_samples(ground); end > 0 && dv_keep_going(run, 2 * STRIP);) {
        for (size_t begin = end - dv_min_size(end, STRIP); end > begin; end--) {
            size_t donor = order[end - 1];
            if (ways[donor] < DV_FLOW_NEIGHBORS)
                amounts[donor + steps.offset[ways[donor]]] += amounts[donor];
        }
    }
}
