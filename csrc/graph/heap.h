/* A binary heap of nodes, with the least key on top; of equal keys, the least node. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double key;
    size_t node;
} tl_heap_entry;

/* The caller gives it room for as many entries as it will hold. */
typedef struct {
    tl_heap_entry *entries;
    size_t size;
} tl_heap;

static inline bool tl_heap_precedes(tl_heap_entry a, tl_heap_entry b) {
    return a.key < b.key || (a.key == b.key && a.node < b.node);
}

static inline void tl_heap_push(tl_heap *heap, tl_heap_entry entry) {
    size_t hole = heap->size++;
    for (; hole > 0 && tl_heap_precedes(entry, heap->entries[(hole - 1) / 2]);
         hole = (hole - 1) / 2)
        heap->entries[hole] = heap->entries[(hole - 1) / 2];
    heap->entries[hole] = entry;
}

static inline tl_heap_entry tl_heap_pop(tl_heap *heap) {
    tl_heap_entry *entries = heap->entries;
    const tl_heap_entry top = entries[0], last = entries[--heap->size];
    size_t hole = 0;
    for (size_t child = 1; child < heap->size; hole = child, child = 2 * hole + 1) {
        child += child + 1 < heap->size && tl_heap_precedes(entries[child + 1], entries[child]);
        if (!tl_heap_precedes(entries[child], last))
            break;
        entries[hole] = entries[child];
    }
    entries[hole] = last;
    return top;
}
