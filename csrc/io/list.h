/* An array in the arena that grows, for what a file holds an unknown number of. */
#pragma once

#include <string.h>

#include "base/context.h"

typedef struct {
    void *items;
    size_t count, room;
} tl_list;

/* A list starts as zeros. Appending may move the items. */
static inline tl_status tl_list_append(tl_context *ctx, tl_list *list, const void *item,
                                       size_t item_size) {
    if (list->count == list->room) {
        void *larger = tl_scratch(ctx, 2 * list->room + 16, item_size);
        if (!larger)
            return TL_FAILED;
        if (list->count > 0)
            memcpy(larger, list->items, list->count * item_size);
        *list = (tl_list){larger, list->count, 2 * list->room + 16};
    }
    memcpy((char *)list->items + list->count++ * item_size, item, item_size);
    return TL_OK;
}
