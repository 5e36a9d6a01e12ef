#include "io/irb/images.h"

#include <math.h>

#include "base/size.h"

/* Offsets in the file's header, in an entry of its directory, and in an image. A link of a video is
 * two entries: those of the next image and of the link after it. */
enum { DIRECTORY = 25, ENTRIES = 29 };
enum { TYPE = 0, START = 12, SIZE = 16, ENTRY_BYTES = 32, LINK_BYTES = 2 * ENTRY_BYTES };
enum { PIXEL_BYTES = 0, COMPRESSION = 2, COLS = 4, ROWS = 6, DAYS = 1624, MILLISECONDS = 1632 };
enum { IMAGE_ENTRY = 1, LINK_ENTRY = 4, DAY_SECONDS = 86400 };

static size_t field(const unsigned char *bytes, size_t offset, size_t size) {
    return tl_unpack(bytes + offset, size, false);
}

typedef struct {
    tl_list *images;
    size_t bytes; /* of all of them */
    size_t link;  /* where the next one is; 0 if there is none */
    bool cut_short;
} walk;

static tl_status add_image(tl_context *ctx, const tl_file *file, const unsigned char *entry,
                           walk *found) {
    tl_irb_image image = {.start = field(entry, START, 4), .size = field(entry, SIZE, 4)};
    found->cut_short = image.start + image.size > file->size;
    if (found->cut_short)
        return TL_OK;
    /* Images do not overlap, so this also ends a chain of links that goes round in a circle. */
    found->bytes += image.size;
    if (image.size < TL_IRB_PIXELS || found->bytes > file->size)
        return TL_FAIL(ctx, "the entry of frame %zu is damaged", found->images->count + 1);
    unsigned char header[TL_IRB_PIXELS];
    TL_TRY(tl_file_read(ctx, file, image.start, sizeof header, header));
    image.pixel_bytes = field(header, PIXEL_BYTES, 2);
    image.compression = field(header, COMPRESSION, 2);
    image.rows = field(header, ROWS, 2);
    image.cols = field(header, COLS, 2);
    double days;
    tl_samples_decode((tl_samples){header + DAYS, 1, 8, {TL_FLOATING, 8, false}}, &days);
    image.date = days > 0 ? round(days * DAY_SECONDS * 1e3) / 1e3 : NAN;
    image.milliseconds = (double)field(header, MILLISECONDS, 4);
    return tl_list_append(ctx, found->images, &image, sizeof image);
}

static tl_status walk_directory(tl_context *ctx, const tl_file *file, walk *found) {
    const size_t start = field(file->head, DIRECTORY, 4), entries = field(file->head, ENTRIES, 4);
    for (size_t i = 0; i < entries && !found->cut_short; i++) {
        unsigned char entry[ENTRY_BYTES];
        TL_TRY(tl_file_read(ctx, file, start + i * ENTRY_BYTES, sizeof entry, entry));
        if (field(entry, TYPE, 4) == IMAGE_ENTRY)
            TL_TRY(add_image(ctx, file, entry, found));
        if (field(entry, TYPE, 4) == LINK_ENTRY)
            found->link = field(entry, START, 4);
    }
    return TL_OK;
}

static tl_status follow_links(tl_context *ctx, const tl_file *file, walk *found) {
    while (found->link > 0 && !found->cut_short) {
        unsigned char link[LINK_BYTES];
        found->cut_short = found->link + sizeof link > file->size;
        if (found->cut_short)
            break;
        TL_TRY(tl_file_read(ctx, file, found->link, sizeof link, link));
        if (field(link, START, 4) == field(link, ENTRY_BYTES + START, 4))
            break;
        TL_TRY(add_image(ctx, file, link, found));
        found->link = field(link, START, 4) + field(link, SIZE, 4);
    }
    return TL_OK;
}

/* Whether the milliseconds run on through the recording: they rise, and keep pace with the date. */
static bool have_a_clock(const tl_irb_image *images, size_t count) {
    for (size_t i = 1; i < count; i++) {
        const double passed = (images[i].milliseconds - images[0].milliseconds) / 1e3;
        if (images[i].milliseconds <= images[i - 1].milliseconds ||
            fabs(images[i].date - images[0].date - passed) >= 1)
            return false;
    }
    return count > 1 || images[0].milliseconds >= 1e3;
}

static void set_stamps(tl_irb_image *images, size_t count) {
    const bool running = have_a_clock(images, count);
    for (tl_irb_image *image = images; image < images + count; image++) {
        const double second = image->milliseconds > 0 ? floor(image->date) : image->date;
        image->stamp = (running ? 0 : second) + image->milliseconds / 1e3;
        if (!running && image->milliseconds >= 1e3)
            image->stamp = NAN;
    }
}

tl_status tl_irb_find_images(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                             tl_list *images, tl_description *description) {
    walk found = {.images = images};
    TL_TRY(walk_directory(ctx, file, &found));
    TL_TRY(follow_links(ctx, file, &found));
    description->frames = images->count;
    if (found.cut_short)
        TL_TRY(tl_cut_short(ctx, options, description));
    if (images->count == 0)
        return TL_FAIL(ctx, "the IRB file holds no frames");
    set_stamps(images->items, images->count);
    return TL_OK;
}
