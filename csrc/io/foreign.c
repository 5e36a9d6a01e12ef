/* Files that people will try and that we do not read, with what to export instead. */
#include <string.h>

#include "io/formats.h"

#define EXPORT_VALUES "export the temperatures from the camera's software as TIFF, CSV or MAT"

#define PICTURE(kind) "a " kind " picture, which is for display; " EXPORT_VALUES
#define VIDEO(kind)                                                                                \
    "a video (" kind "), whose pixels are colours and not measurements; " EXPORT_VALUES
#define SPREADSHEET "a spreadsheet or office document; save each frame as CSV"
#define ARCHIVE(kind) "a " kind " archive; unpack it first"

/* Camera files are recognised by their extension, since their layouts are not published and some
 * look like video files. */
static const struct {
    const char *ending, *what;
} by_ending[] = {
    {".ats",
     "a FLIR ATS recording; export it from ResearchIR or Research Studio as SEQ, TIFF or CSV"},
    {".ravi", "an Optris RAVI recording; export it from PIX Connect as CSV"},
    {".di", "an edevis DI recording; export it from DisplayImg as TIFF or MAT"},
    {".irg", "an InfiRay IRG image; export the temperatures from the camera's software as CSV"},
    {".svx", "a NEC/Avio SVX recording; export it from InfReC Analyzer as CSV"},
    {".is2", "a Fluke IS2 image; export it from SmartView as CSV"},
    {".irb", "an InfraTec IRB recording of an unknown kind; export it from IRBIS as ASCII"},
    {".hcc", "a Telops HCC recording of an unknown kind; export it from Reveal IR as TIFF or MAT"},
    {".npz", "an NPZ archive that does not start with an array; unzip it and read the .npy inside"},
    {".xlsx", SPREADSHEET},
    {".ods", SPREADSHEET},
};

#define SIGNATURE(offset, bytes) offset, bytes, sizeof(bytes) - 1

static const struct {
    size_t offset;
    const char *bytes;
    size_t size;
    const char *what;
} by_content[] = {
    {SIGNATURE(0, "GIF8"), PICTURE("GIF")},
    {SIGNATURE(8, "WEBPVP8"), PICTURE("WebP")},
    {SIGNATURE(8, "AVI LIST"), VIDEO("AVI")},
    {SIGNATURE(4, "ftyp"), VIDEO("MP4 or QuickTime")},
    {SIGNATURE(0, "\x1A\x45\xDF\xA3"), VIDEO("Matroska or WebM")},
    {SIGNATURE(0, "\x30\x26\xB2\x75"), VIDEO("WMV")},
    {SIGNATURE(0, "\0\0\1\xBA"), VIDEO("MPEG")},
    {SIGNATURE(0, "\xD0\xCF\x11\xE0"), SPREADSHEET},
    {SIGNATURE(0, "%PDF-"), "a PDF document; " EXPORT_VALUES},
    {SIGNATURE(0, "PK\3\4"), ARCHIVE("ZIP")},
    {SIGNATURE(0, "\x1F\x8B\x08"), ARCHIVE("gzip")},
    {SIGNATURE(0, "7z\xBC\xAF"), ARCHIVE("7-Zip")},
    {SIGNATURE(0, "Rar!\x1A"), ARCHIVE("RAR")},
    {SIGNATURE(0, "# Created by Octave"), "a file in Octave's own text format; save it with -v7"},
    {SIGNATURE(0, "AFF\0"), "an Agema AFF recording; " EXPORT_VALUES},
    {SIGNATURE(0, "AIO\0"), "an Agema PTW recording; " EXPORT_VALUES},
    {SIGNATURE(4, "N\0o\0r\0p\0i\0x"), "a NorPix sequence, and not FLIR's SEQ; " EXPORT_VALUES},
    {SIGNATURE(0, "version https://git-lfs"),
     "a Git LFS pointer; fetch the file with git lfs pull"},
};

/* "BM" could start a text, so the size that follows it must be the file's too. */
static bool is_bitmap(const tl_file *file) {
    return memcmp(file->head, "BM", 2) == 0 && tl_unpack(file->head + 2, 4, false) == file->size;
}

tl_status tl_refuse_foreign(tl_context *ctx, const tl_file *file) {
    const char *what = NULL;
    for (size_t i = 0; i < sizeof by_ending / sizeof *by_ending; i++)
        if (tl_file_ends_in(file, by_ending[i].ending))
            what = by_ending[i].what;
    for (size_t i = 0; !what && i < sizeof by_content / sizeof *by_content; i++)
        if (memcmp(file->head + by_content[i].offset, by_content[i].bytes, by_content[i].size) == 0)
            what = by_content[i].what;
    if (!what && is_bitmap(file))
        what = PICTURE("BMP");
    return what ? TL_FAIL(ctx, "not read: this is %s", what) : TL_OK;
}
