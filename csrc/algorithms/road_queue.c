/* A binary heap with its root at 1. Keys are not negative, so their bits sort as they do. */
#include "algorithms/road_parts.h"

static void sift_up(uint64_t *heap, size_t hole, uint64_t entry)
{
    for (; hole > 1 && entry < heap[hole / 2]; hole /= 2)
        heap[hole] = heap[hole / 2];
    heap[hole] = entry;
}

void dv_queue_push(dv_run *run, const dv_road_job *job, dv_queue *queue, dv_queued entry)
{
    if (queue->count + 1 >= queue->capacity) {
        size_t capacity = 2 * queue->capacity + 256;
        queue->heap = dv_road_resize(run, job, queue->heap, (double)capacity, sizeof *queue->heap);
        if (run->status != DV_OK)
            return;
        queue->capacity = capacity;
    }
    uint32_t bits;
    memcpy(&bits, &entry.key, sizeof bits);
    sift_up(queue->heap, ++queue->count, (uint64_t)bits << 32 | entry.item);
}

/* The hole sinks to the bottom before the last entry fills it, as that seldom belongs higher. */
dv_queued dv_queue_pop(dv_queue *queue)
{
    uint64_t *heap = queue->heap;
    dv_queued first = {.item = (uint32_t)heap[1]};
    uint32_t bits = (uint32_t)(heap[1] >> 32);
    memcpy(&first.key, &bits, sizeof bits);

    size_t hole = 1, count = queue->count--;
    for (size_t child = 2; child < count; child = 2 * hole) {
        child += heap[child + 1] < heap[child];
        heap[hole] = heap[child];
        hole = child;
    }
    sift_up(heap, hole, heap[count]);
    return first;
}
