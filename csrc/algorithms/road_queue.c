/* A heap that grows. */
#include "algorithms/road_parts.h"

void dv_queue_push(dv_run *run, const dv_road_job *job, dv_queue *queue, dv_queued entry)
{
    if (queue->count + 1 >= queue->capacity) {
        size_t capacity = 2 * queue->capacity + 256;
        queue->heap = dv_road_resize(run, job, queue->heap, (double)capacity, sizeof *queue->heap);
        if (run->status != DV_OK)
            return;
        queue->capacity = capacity;
    }
    dv_heap_add(queue->heap, ++queue->count, dv_heap_entry_of(entry.key, entry.item));
}

dv_queued dv_queue_pop(dv_queue *queue)
{
    dv_heap_entry first = queue->heap[1];
    dv_heap_drop_first(queue->heap, queue->count--);
    return (dv_queued){(float)dv_heap_key(first), (uint32_t)first.item};
}
