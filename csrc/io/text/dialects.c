#include "io/text/dialects.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "io/text/cells.h"
#include "io/text/number.h"

/* The first three are signs that stand alone; the others are keys, which a value follows. */
typedef enum { SETTINGS, DATA, AXES, UNIT, CLOCK, MILLISECONDS, WIDTH, HEIGHT, DECIMAL } meaning;

/* No two vendors use one word for different things, so a file need not say whose it is. Optris
 * writes no header, and FLIR Tools none that is the same in every language. */
static const struct {
    const char *words;
    meaning means;
} DIALECTS[] = {
    /* FLIR ResearchIR, and people's own scripts */
    {"units", UNIT},
    {"unit", UNIT},
    {"time", CLOCK},
    /* InfraTec IRBIS */
    {"[settings]", SETTINGS},
    {"[measdefs]", SETTINGS},
    {"[data]", DATA},
    {"tempunit", UNIT},
    {"rectime", CLOCK},
    {"params.rec.time", CLOCK},
    {"ms", MILLISECONDS},
    {"imagewidth", WIDTH},
    {"imageheight", HEIGHT},
    {"commavalue", DECIMAL},
    /* NEC/Avio InfReC */
    {"y/x", AXES},
    {"y\\x", AXES},
    {"x/y", AXES},
    {"x\\y", AXES},
};

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* "Temperature (C)", "°C" in any encoding, "Celsius" and "deg C" all give "C". */
static void read_unit(const char *value, char *unit, size_t room) {
    static const char *const KNOWN[][2] = {
        {"c", "C"}, {"celsius", "C"},    {"k", "K"},           {"kelvin", "K"},
        {"f", "F"}, {"fahrenheit", "F"}, {"counts", "counts"}, {"raw counts", "counts"}};
    value += tl_starts_with(value, "temperature");
    while (*value && !is_letter(*value))
        value++;
    value += tl_starts_with(value, "degrees");
    value += tl_starts_with(value, "deg");
    value += strspn(value, ". ");
    const char *end = value + strcspn(value, ",;\t\"");
    while (end > value &&
           (end[-1] == ' ' || end[-1] == ']' || (end[-1] == ')' && !strchr(value, '('))))
        end--;
    snprintf(unit, room, "%.*s", (int)room - 1, tl_excerpt_of(value, end).text);
    for (size_t i = 0; value < end && i < sizeof KNOWN / sizeof *KNOWN; i++)
        if (value + tl_starts_with(value, KNOWN[i][0]) == end)
            snprintf(unit, room, "%s", KNOWN[i][1]);
}

/* Either mark may be the decimal one. */
static const char *read_seconds(const char *text, double *seconds) {
    const char mark = text[strspn(text, "0123456789")];
    return tl_is_digit(*text) ? tl_parse_number(text, mark == ',' ? ',' : '.', seconds) : NULL;
}

/* "0.25 s", or [day:]hour:minute:second after any date. Whole seconds cannot tell frames apart. */
static double read_stamp(const char *value) {
    static const double SECONDS_IN[] = {1, 60, 3600, 86400};
    enum { MOST_PARTS = 4 };
    double parts[MOST_PARTS];
    const char *next = read_seconds(value, &parts[0]);
    if (next && next[strspn(next, " ")] == 's')
        return parts[0];
    const char *start = strchr(value, ':'), *last = NULL;
    while (start && start > value && tl_is_digit(start[-1]))
        start--;
    size_t count = 0;
    for (; start && count < MOST_PARTS && (next = read_seconds(start, &parts[count])); count++) {
        last = start;
        start = *next == ':' ? next + 1 : NULL;
    }
    if (count < 3 || start)
        return NAN;
    last += strspn(last, "0123456789");
    double stamp = 0;
    for (size_t i = 0; i < count; i++)
        stamp += parts[i] * SECONDS_IN[count - 1 - i];
    return (*last == '.' || *last == ',') && tl_is_digit(last[1]) ? stamp : NAN;
}

static size_t read_extent(const char *value) {
    double extent;
    return tl_parse_number(value, '.', &extent) && extent >= 1 && extent < 1e9 ? (size_t)extent : 0;
}

static void take(tl_text_header *header, meaning means, const char *value, size_t line) {
    double number;
    if (means == SETTINGS || means == DATA)
        header->in_settings = means == SETTINGS;
    else if (means == AXES)
        header->axes_line = line;
    else if (means == UNIT)
        read_unit(value, header->unit, sizeof header->unit);
    else if (means == CLOCK && !isnan(read_stamp(value)))
        header->stamp = read_stamp(value);
    else if (means == MILLISECONDS && read_seconds(value, &number))
        header->stamp = number / 1000;
    else if (means == WIDTH || means == HEIGHT)
        *(means == WIDTH ? &header->width : &header->height) = read_extent(value);
    else if (means == DECIMAL && tl_starts_with(value, "0x2"))
        header->decimal = (char)(tl_starts_with(value, "0x2c") ? ',' : '.');
}

bool tl_is_no_row(const tl_text_header *header, tl_line line, size_t skip_lines) {
    return line.number <= skip_lines || header->in_settings || tl_starts_with(line.text, "# ");
}

void tl_text_header_read(tl_text_header *header, tl_line line) {
    const char *text = line.text + strspn(line.text, " \t\"#");
    for (size_t i = 0; i < sizeof DIALECTS / sizeof *DIALECTS; i++) {
        const char *end = text + tl_starts_with(text, DIALECTS[i].words);
        const size_t gap = strspn(end, " \"=:,;\t");
        if (end > text && (DIALECTS[i].means < UNIT || gap > strspn(end, " \"")))
            take(header, DIALECTS[i].means, end + gap, line.number);
    }
}
