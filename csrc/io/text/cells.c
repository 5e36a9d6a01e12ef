#include "io/text/cells.h"

#include <math.h>
#include <string.h>

#include "base/size.h"
#include "io/text/number.h"

enum { LONGEST_NUMBER = 400, GROUP_DIGITS = 3 };

static bool is_padding(char c, char separator) {
    return c == ' ' || (c == '\t' && separator != '\t');
}

static const char *skip_padding(const char *text, char separator) {
    while (is_padding(*text, separator))
        text++;
    return text;
}

static bool is_capital(char c) {
    return c >= 'A' && c <= 'Z';
}

size_t tl_starts_with(const char *text, const char *prefix) {
    size_t size = 0;
    for (; prefix[size]; size++)
        if (text[size] != prefix[size] &&
            !(is_capital(text[size]) && text[size] - 'A' + 'a' == prefix[size]))
            return 0;
    return size;
}

static bool parse_named_number(tl_cell *cell) {
    static const char *const NAMES[] = {"inf", "infinity", "nan",  "na",       "n/a",     "#n/a",
                                        "#nv", "null",     "none", "nan(ind)", "1.#qnan", "1.#ind"};
    enum { INFINITIES = 2 };
    const char *name = cell->text + (*cell->text == '-' || *cell->text == '+');
    for (size_t i = 0; name < cell->end && i < sizeof NAMES / sizeof *NAMES; i++)
        if (name + tl_starts_with(name, NAMES[i]) == cell->end) {
            cell->value = i >= INFINITIES ? NAN : *cell->text == '-' ? -INFINITY : INFINITY;
            return true;
        }
    return false;
}

static size_t count_digits(const char *text, const char *end) {
    size_t count = 0;
    while (text + count < end && tl_is_digit(text[count]))
        count++;
    return count;
}

/* The size of what stands here before a group of exactly three digits, or 0. */
static size_t group_mark_size(const char *text, const char *end, char point_or_comma) {
    static const char *const MARKS[] = {" ", "'", "\xA0", "\u00A0", "\u202F", "\u2019"};
    size_t size = point_or_comma && *text == point_or_comma;
    for (size_t i = 0; !size && i < sizeof MARKS / sizeof *MARKS; i++)
        size = tl_starts_with(text, MARKS[i]);
    return size && count_digits(text + size, end) == GROUP_DIGITS ? size : 0;
}

/* The cell's last point or comma is its decimal mark, unless the notation says otherwise. */
static char decimal_mark_of(const tl_cell *cell, tl_notation notation) {
    char mark = notation.decimal;
    for (const char *c = cell->text; !notation.decimal && c < cell->end; c++)
        if (*c == '.' || *c == ',')
            mark = *c;
    return (char)(mark ? mark : '.');
}

/* Copies the cell without what only people need: a typographic minus, and groups of thousands. */
static void write_plainly(tl_cell *cell, tl_notation notation, char mark, char *plain) {
    const char *text = cell->text, *end = cell->end;
    const size_t minus = tl_starts_with(text, "\u2212");
    if (minus || *text == '-' || *text == '+') {
        *plain++ = (char)(minus ? '-' : *text);
        text += minus ? minus : 1;
    }
    size_t digits = count_digits(text, end);
    const bool may_group = digits >= 1 && digits <= GROUP_DIGITS && *text != '0';
    const bool has_mark = memchr(text, mark, (size_t)(end - text));
    const char other = (char)(!has_mark && !notation.decimal_sure ? 0 : mark == '.' ? ',' : '.');
    cell->mark = (char)(has_mark ? mark : 0);
    cell->leading_zero = digits > 1 && *text == '0';
    cell->may_be_whole = may_group && text[digits] == mark &&
                         (size_t)(end - text) == digits + 1 + GROUP_DIGITS &&
                         count_digits(text + digits + 1, end) == GROUP_DIGITS;
    for (size_t skip; may_group && (skip = group_mark_size(text + digits, end, other));) {
        plain = mempcpy(plain, text, digits);
        text += digits + skip;
        digits = GROUP_DIGITS;
    }
    *(char *)mempcpy(plain, text, (size_t)(end - text)) = 0;
}

static bool parse_cell(tl_cell *cell, tl_notation notation) {
    const size_t size = (size_t)(cell->end - cell->text);
    if (size >= LONGEST_NUMBER || memchr(cell->text, 0, size))
        return false;
    char plain[LONGEST_NUMBER + TL_TEXT_SLACK];
    const char mark = decimal_mark_of(cell, notation);
    write_plainly(cell, notation, mark, plain);
    const char *stop = tl_parse_number(plain, mark, &cell->value);
    if (stop && !*stop)
        return true;
    *cell = (tl_cell){.text = cell->text, .end = cell->end, .value = NAN};
    return parse_named_number(cell);
}

tl_cells tl_cells_of(tl_line line, tl_notation notation) {
    return (tl_cells){line.text, line.end, notation};
}

static bool is_separator(char c, char separator) {
    return c == separator || (separator == ' ' && c == '\t');
}

/* Where the next cell starts, given that this one stops at a separator or at the line's end. */
static const char *after_cell(const tl_cells *cells, const char *stop) {
    if (cells->notation.separator != ' ')
        return stop < cells->end ? stop + 1 : NULL;
    stop = skip_padding(stop, ' ');
    return stop < cells->end ? stop : NULL;
}

static void trim(tl_cell *cell) {
    while (cell->text < cell->end && is_padding(*cell->text, 0))
        cell->text++;
    while (cell->text < cell->end && is_padding(cell->end[-1], 0))
        cell->end--;
}

bool tl_next_cell(tl_cells *cells, tl_cell *cell) {
    if (!cells->next)
        return false;
    const char separator = cells->notation.separator;
    const char *start = skip_padding(cells->next, separator), *stop = start;
    for (bool quoted = false; stop < cells->end && (quoted || !is_separator(*stop, separator));
         stop++)
        quoted ^= *start == '"' && *stop == '"';
    cells->next = after_cell(cells, stop);
    *cell = (tl_cell){.text = start, .end = stop, .value = NAN};
    trim(cell);
    if (cell->end - cell->text >= 2 && *cell->text == '"' && cell->end[-1] == '"') {
        cell->text++;
        cell->end--;
        trim(cell);
    }
    if (cell->text < cell->end)
        cell->kind = parse_cell(cell, cells->notation) ? TL_CELL_NUMBER : TL_CELL_WORD;
    return true;
}

size_t tl_next_numbers(tl_cells *cells, double *values, size_t most) {
    const char separator = cells->notation.separator, decimal = cells->notation.decimal;
    const char *next = cells->next;
    if (!next || decimal == separator)
        return 0; /* the numbers are then in quotes */
    const bool comma = !decimal && separator != ',' && next[strspn(next, " -0123456789")] == ',';
    const char mark = (char)(decimal ? decimal : comma ? ',' : '.');
    size_t count = 0;
    while (next && count < most) {
        /* One is taken singly: it may have blanks in front, or be the last. */
        const char *stop = tl_parse_number(skip_padding(next, separator), mark, &values[count]);
        if (!stop || (*stop != separator && stop != cells->end))
            break;
        next = after_cell(cells, stop);
        count++;
        if (!next)
            break;
        count += tl_parse_numbers(&next, mark, separator, values + count, most - count);
        next = after_cell(cells, next - 1);
    }
    cells->next = next;
    return count;
}

tl_tally tl_tally_of(tl_line line, tl_notation notation) {
    enum { RUN = 64 };
    tl_cells cells = tl_cells_of(line, notation);
    tl_tally tally = {0};
    while (cells.next) {
        double values[RUN];
        tl_cell cell = {.kind = TL_CELL_NUMBER};
        size_t count = tl_next_numbers(&cells, values, RUN);
        if (count == 0)
            count = tl_next_cell(&cells, &cell);
        tally.leading += cell.kind == TL_CELL_EMPTY && tally.leading == tally.cells;
        tally.trailing = cell.kind == TL_CELL_EMPTY ? tally.trailing + 1 : 0;
        tally.numbers += cell.kind == TL_CELL_NUMBER ? count : 0;
        tally.words += cell.kind == TL_CELL_WORD;
        tally.cells += count;
    }
    return tally;
}

/* Semicolons, bars and tabs serve nothing else, so they win a tie. */
char tl_fitting_separator(tl_line line, tl_notation given, tl_tally *tally) {
    const char stated[] = {given.separator, 0};
    const bool no_commas = given.decimal == ',' && !strchr(line.text, '"');
    const char *next = *stated ? stated : no_commas ? ";|\t " : ";|\t, ";
    char best = 0;
    for (; *next && (!best || tally->words > 0); next++) {
        if (next[1] && !strchr(line.text, *next))
            continue;
        const tl_tally own = tl_tally_of(line, (tl_notation){.separator = *next});
        if (own.numbers > own.words && (!best || own.words < tally->words)) {
            best = *next;
            *tally = own;
        }
    }
    return best;
}

tl_excerpt tl_excerpt_of(const char *text, const char *end) {
    tl_excerpt excerpt = {{0}};
    const size_t room = sizeof excerpt.text - sizeof "...", size = (size_t)(end - text);
    for (size_t i = 0; i < tl_size_min(size, room); i++)
        excerpt.text[i] = (char)(text[i] == '\t'                  ? ' '
                                 : text[i] < ' ' || text[i] > '~' ? '?'
                                                                  : text[i]);
    if (size > room)
        memcpy(excerpt.text + room, "...", sizeof "...");
    return excerpt;
}
