#include "io/tiff/series.h"

#include <math.h>
#include <string.h>

#include "base/size.h"

enum { MOST_KINDS = 8, MOST_LISTED = 8 };

typedef struct {
    tl_list series;            /* of tl_tiff_series, in the order of their first pages */
    size_t newest[MOST_KINDS]; /* the series that is open for each kind of page */
    size_t kinds, pages;
    tl_list images;                /* of tl_tiff_layout, from OME's description */
    size_t next_image, pages_left; /* the pages of the image before it that are still to come */
    bool joined, cut_short;
} page_scan;

static bool is_thumbnail_or_mask(TIFF *handle) {
    uint32_t kind = 0;
    TIFFGetField(handle, TIFFTAG_SUBFILETYPE, &kind);
    return kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

/* Whether the page's data lies within the file. Writers put the strips in order, so only the last
 * is checked. */
static bool ends_within(TIFF *handle, const tl_file *file) {
    const uint32_t last =
        (TIFFIsTiled(handle) ? TIFFNumberOfTiles(handle) : TIFFNumberOfStrips(handle)) - 1;
    const size_t start = TIFFGetStrileOffset(handle, last);
    return start > 0 && tl_size_add(start, TIFFGetStrileByteCount(handle, last)) <= file->size;
}

static tl_tiff_series *series_at(const page_scan *scan, size_t index) {
    return (tl_tiff_series *)scan->series.items + index;
}

/* What a description says of pages that start at the current one. */
static tl_tiff_layout layout_from_here(TIFF *handle, page_scan *scan) {
    tl_tiff_layout layout = {.pixel_mm = {NAN, NAN}, .interval_s = NAN};
    const tl_shape shape = tl_tiff_shape(handle);
    const tl_tiff_page page = tl_tiff_page_of(handle);
    if (shape.rank > 0)
        layout.pages = tl_shape_count(shape) / tl_size_max((size_t)page.rows * page.cols, 1);
    if (scan->pages_left == 0 && scan->next_image < scan->images.count) {
        layout = ((tl_tiff_layout *)scan->images.items)[scan->next_image++];
        scan->pages_left = layout.pages;
    }
    scan->pages_left -= scan->pages_left > 0;
    return layout;
}

/* Frames that were appended one by one each have a description, and still belong together. */
static bool starts_anew(const tl_tiff_series *before, size_t declared) {
    const size_t expected = before->layout.pages;
    return expected > 0 && before->directories.count >= expected && declared > 0 &&
           tl_size_max(expected, declared) > 1;
}

static tl_status add_page(tl_context *ctx, TIFF *handle, page_scan *scan) {
    const tl_tiff_series fresh = {.page = tl_tiff_page_of(handle),
                                  .layout = layout_from_here(handle, scan)};
    size_t kind = 0;
    while (kind < scan->kinds &&
           memcmp(&series_at(scan, scan->newest[kind])->page, &fresh.page, sizeof fresh.page) != 0)
        kind++;
    if (kind == MOST_KINDS)
        return TL_FAIL(ctx, "expected frames of one size and type, got pages of many");
    if (kind == scan->kinds ||
        (!scan->joined && starts_anew(series_at(scan, scan->newest[kind]), fresh.layout.pages))) {
        scan->kinds += kind == scan->kinds;
        scan->newest[kind] = scan->series.count;
        TL_TRY(tl_list_append(ctx, &scan->series, &fresh, sizeof fresh));
    }
    tl_tiff_series *series = series_at(scan, scan->newest[kind]);
    series->uncompressed += tl_tiff_compression(handle) == COMPRESSION_NONE;
    const uint64_t directory = TIFFCurrentDirOffset(handle);
    return tl_list_append(ctx, &series->directories, &directory, sizeof directory);
}

/* Whether the scan can stop early. A few more pages than are wanted, all of one kind, show that
 * they are frames and not thumbnails. After a stated number of pages, another series may follow. */
static bool has_enough(const page_scan *scan, const tl_read_options *options) {
    enum { SPARE_PAGES = 8 };
    return scan->series.count == 1 && options->series == 0 && options->frame_axis == 0 &&
           series_at(scan, 0)->layout.pages <= 1 &&
           series_at(scan, 0)->directories.count >= tl_size_add(options->frame_limit, SPARE_PAGES);
}

static tl_status scan_pages(tl_context *ctx, TIFF *handle, const tl_file *file,
                            const tl_read_options *options, page_scan *scan) {
    for (bool more = true; more && !scan->cut_short && !has_enough(scan, options);) {
        TL_TRY(tl_poll(ctx));
        if (!ends_within(handle, file)) {
            scan->cut_short = true;
            break;
        }
        scan->pages++;
        if (!is_thumbnail_or_mask(handle))
            TL_TRY(add_page(ctx, handle, scan));
        more = !TIFFLastDirectory(handle);
        scan->cut_short = more && !TIFFReadDirectory(handle);
    }
    return TL_OK;
}

static bool is_for_display(const tl_tiff_series *series) {
    return series->page.bits <= 8;
}

/* More pages go first, then values before pictures of them, then more pixels. */
static bool is_likelier(const tl_tiff_series *a, const tl_tiff_series *b) {
    if (a->directories.count != b->directories.count)
        return a->directories.count > b->directories.count;
    if (is_for_display(a) != is_for_display(b))
        return is_for_display(b);
    return (size_t)a->page.rows * a->page.cols > (size_t)b->page.rows * b->page.cols;
}

/* Whether it could be the recording as well as the likeliest. */
static bool is_rival(const tl_tiff_series *series, const tl_tiff_series *likeliest) {
    return series != likeliest && series->directories.count > 1 &&
           (!is_for_display(series) || is_for_display(likeliest));
}

static tl_status ask_which(tl_context *ctx, const page_scan *scan) {
    char listing[TL_MESSAGE_SIZE * 5 / 8];
    size_t used = 0;
    for (size_t i = 0; i < tl_size_min(scan->series.count, MOST_LISTED); i++) {
        const tl_tiff_series *series = series_at(scan, i);
        used += (size_t)snprintf(listing + used, sizeof listing - used,
                                 "%s%zu (%zu of %u x %u pixels, %d bits)", i ? ", " : "", i + 1,
                                 series->directories.count, series->page.cols, series->page.rows,
                                 series->page.bits);
    }
    return TL_FAIL(
        ctx, "the file holds %zu series of pages: %s%s; choose one, as in series = 1%s",
        scan->series.count, listing, scan->series.count > MOST_LISTED ? " and more" : "",
        scan->kinds == 1 && scan->series.count > 1 ? ", or join them with series = \"all\"" : "");
}

static tl_status choose_series(tl_context *ctx, const page_scan *scan, size_t wanted,
                               const tl_tiff_series **chosen) {
    if (wanted > 0 && wanted != TL_ALL_SERIES) {
        *chosen = series_at(scan, tl_size_min(wanted, scan->series.count) - 1);
        return wanted <= scan->series.count ? TL_OK : ask_which(ctx, scan);
    }
    *chosen = series_at(scan, 0);
    for (size_t i = 1; i < scan->series.count; i++)
        *chosen = is_likelier(series_at(scan, i), *chosen) ? series_at(scan, i) : *chosen;
    for (size_t i = 0; i < scan->series.count; i++)
        if (is_rival(series_at(scan, i), *chosen))
            return ask_which(ctx, scan);
    return TL_OK;
}

tl_status tl_tiff_find_series(tl_context *ctx, TIFF *handle, const tl_file *file,
                              const tl_read_options *options, tl_description *description,
                              tl_tiff_series *series) {
    page_scan scan = {.joined = options->series == TL_ALL_SERIES};
    TL_TRY(tl_tiff_read_ome(ctx, handle, &scan.images));
    TL_TRY(scan_pages(ctx, handle, file, options, &scan));
    if (scan.series.count == 0)
        return TL_FAIL(ctx, "%s",
                       scan.cut_short
                           ? "frame 1 is cut short: the file is smaller than its header claims"
                           : "the TIFF holds only thumbnails");
    const tl_tiff_series *chosen;
    TL_TRY(choose_series(ctx, &scan, options->series, &chosen));
    *series = *chosen;
    series->cut_short = scan.cut_short;
    description->frames = series->directories.count;
    if (scan.pages > description->frames && options->series == 0)
        tl_note(description, "left out %zu of the %zu pages: thumbnails, or unlike the frames",
                scan.pages - description->frames, scan.pages);
    return TL_OK;
}
