#include "io/text/sample.h"

#include <math.h>
#include <string.h>

enum { MOST_HEADER_LINES = 100000 };

static bool alike(const tl_sample_row *a, const tl_sample_row *b) {
    return a->separator == b->separator && a->tally.cells == b->tally.cells;
}

/* The form that holds the most numbers is the table's; any other is a title's, or an error. */
static const tl_sample_row *typical_row(const tl_text_sample *sample) {
    const tl_sample_row *end = sample->row + sample->count, *typical = sample->row;
    size_t most = 0;
    for (const tl_sample_row *row = sample->row; row < end; row++) {
        size_t numbers = 0;
        for (const tl_sample_row *other = sample->row; other < end; other++)
            numbers += alike(row, other) ? other->tally.numbers : 0;
        typical = numbers > most ? row : typical;
        most = numbers > most ? numbers : most;
    }
    return typical;
}

static bool same_values(const tl_run *a, const tl_run *b) {
    for (size_t i = 0; i < a->count; i++)
        if (i >= b->count || islessgreater(a->cell[i].value, b->cell[i].value))
            return false;
    return true;
}

static bool is_pair(const tl_sample_row *row) {
    const tl_cell *cell = row->start.cell;
    return row->tally.numbers == 2 && row->tally.words == 0 && !cell[0].mark && !cell[1].mark &&
           cell[0].value >= 1 && cell[1].value >= 1 && cell[0].value * cell[1].value < 1e9;
}

/* Stops where the first row comes again, since that may be the next frame's numbering. */
static void keep_typical(tl_text_sample *sample, bool first_is_data) {
    const tl_sample_row typical = *typical_row(sample), *end = sample->row + sample->count;
    const bool paired = !first_is_data && is_pair(sample->row) && sample->count > 1 &&
                        sample->row[1].tally.numbers > 2;
    sample->pair = paired ? sample->row[0] : (tl_sample_row){0};
    sample->cells = typical.tally.cells;
    sample->count = 0;
    for (const tl_sample_row *row = sample->row + paired; row < end; row++) {
        const bool near =
            row->tally.cells + 1 >= sample->cells && row->tally.cells <= sample->cells + 1;
        const bool heads = sample->count == 0 && near && row->separator == typical.separator &&
                           (row->tally.words == 0 || row->line == sample->header.axes_line);
        if (sample->count > 2 && same_values(&sample->row->start, &row->start))
            break;
        if (heads || alike(row, &typical))
            memmove(&sample->row[sample->count++], row, sizeof *row);
    }
}

/* "8 123,8 130" is two numbers with their thousands set off, or three with a decimal comma. */
static bool blanks_fit_too(tl_line line, const tl_sample_row *row) {
    if (row->separator != ',' || !strchr(line.text, ' '))
        return false;
    const tl_tally tally = tl_tally_of(line, (tl_notation){.separator = ' '});
    return tally.words == 0 && tally.numbers > row->tally.numbers;
}

tl_status tl_text_sample_take(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                              tl_text_sample *sample) {
    const tl_block *mark = tl_mark(ctx);
    const tl_notation given = {options->separator, options->decimal, true};
    tl_lines lines;
    tl_line line;
    tl_excerpt words = {"(an empty line)"};
    bool two_ways = !given.separator && !given.decimal;
    TL_TRY(tl_lines_open(ctx, file, &lines));
    sample->header = (tl_text_header){.stamp = NAN};
    sample->count = 0;
    while (sample->count < TL_SAMPLE_ROWS && lines.number < MOST_HEADER_LINES) {
        TL_TRY(tl_lines_next(ctx, &lines, &line));
        if (!line.text)
            break;
        tl_sample_row *row = &sample->row[sample->count];
        *row = (tl_sample_row){.line = line.number};
        if (!tl_is_no_row(&sample->header, line, options->skip_lines))
            row->separator = tl_fitting_separator(line, given, &row->tally);
        tl_text_header_read(&sample->header, line);
        if (!row->separator) {
            words = line.text < line.end ? tl_excerpt_of(line.text, line.end) : words;
            continue;
        }
        tl_cells cells = tl_cells_of(line, (tl_notation){.separator = row->separator});
        for (tl_run *run = &row->start; run->count < TL_SAMPLE_CELLS && cells.next; run->count++)
            tl_next_cell(&cells, &run->cell[run->count]);
        two_ways = two_ways && blanks_fit_too(line, row);
        sample->count++;
    }
    tl_release(ctx, mark);
    if (sample->count == 0)
        return TL_FAIL(ctx, "expected a table of numbers, got text such as \"%s\"", words.text);
    if (two_ways)
        return TL_FAIL(ctx,
                       "line %zu: commas or blanks may part the values; give separator = \",\" or "
                       "\"space\"",
                       sample->row->line);
    keep_typical(sample, options->numbering == TL_NUMBERING_NONE);
    return TL_OK;
}
