#include "io/text/layout.h"

#include <math.h>

#include "base/size.h"

/* How long a run of 1, 2, 3... must be to count as numbering: among fractions, among integers. */
enum { SHORT_RUN = 3, LONG_RUN = 8 };

typedef struct {
    const tl_sample_row *first, *end;
} row_range;

static tl_run along(const tl_sample_row *row, size_t from) {
    tl_run run = {.count = 0};
    for (size_t i = from; i < row->start.count && i < row->tally.cells - row->tally.trailing; i++)
        run.cell[run.count++] = row->start.cell[i];
    return run;
}

static tl_run down(row_range rows, size_t column) {
    tl_run run = {.count = 0};
    for (const tl_sample_row *row = rows.first; row < rows.end && column < row->start.count; row++)
        run.cell[run.count++] = row->start.cell[column];
    return run;
}

/* How many cells count up by one before they start again, as the next frame's do; 0 if they do
 * anything else. */
static size_t counting_length(tl_run run) {
    size_t length = 0;
    for (size_t i = 0, step = 0; i < run.count; i++, step++) {
        const double value = run.cell[i].value, start = run.cell[0].value;
        step = value == start ? 0 : step;
        if (value != floor(start) + (double)step)
            return 0;
        length = tl_size_max(length, step + 1);
    }
    return length;
}

/* The step between the cells if it is the same throughout but for rounding, and otherwise NAN. */
static double even_step(tl_run run) {
    const double step = run.count > 2 ? run.cell[1].value - run.cell[0].value : NAN;
    for (size_t i = 2; i < run.count; i++)
        if (!(fabs(run.cell[i].value - run.cell[i - 1].value - step) <= fabs(step) / 20))
            return NAN;
    return step;
}

/* Whether an edge counts from 0 or 1 while the values beside it do nothing of the kind. */
static bool seems_numbering(tl_run edge, tl_run beside) {
    size_t fractions = 0;
    for (size_t i = 0; i < beside.count; i++)
        fractions += beside.cell[i].mark != 0;
    const size_t length = counting_length(edge);
    if (length < SHORT_RUN || beside.count == 0 ||
        (edge.cell[0].value != 0 && edge.cell[0].value != 1))
        return false;
    return (!edge.cell[1].mark && 2 * fractions > beside.count) ||
           (length >= LONG_RUN && isnan(even_step(beside)));
}

/* A first row and column of numbers or positions, with no number where they meet. */
static bool has_corner(row_range rows, size_t cells) {
    const bool numbered = rows.first->start.cell[0].kind == TL_CELL_NUMBER;
    if (numbered && rows.first->tally.cells + 1 != cells)
        return false;
    const row_range rest = {rows.first + 1, rows.end};
    const tl_run top = along(rows.first, !numbered), side = down(rest, 0);
    if (!numbered && fabs(even_step(top) * even_step(side)) > 0 &&
        isnan(even_step(along(rest.first, 1))))
        return true;
    return top.count >= 2 && counting_length(top) == top.count &&
           counting_length(side) >= tl_size_min(2, side.count);
}

/* A first column without a number is a margin. So are empty cells at either end, if every row has
 * just as many; otherwise they are missing values. */
static void find_margins(row_range rows, tl_text_layout *layout) {
    const tl_tally *model = &rows.end[-1].tally;
    size_t leading = model->leading, trailing = model->trailing, words = 0, empty = 0, count = 0;
    for (const tl_sample_row *row = rows.first; row < rows.end; row++) {
        if (row->tally.cells != layout->cells)
            continue;
        if (row->tally.leading != model->leading)
            leading = 0;
        if (row->tally.trailing != model->trailing)
            trailing = tl_size_min(tl_size_min(trailing, row->tally.trailing), 1);
        words += row->start.cell[0].kind == TL_CELL_WORD;
        empty += row > rows.first && row->tally.leading > 0;
        count += row > rows.first || row->tally.leading == 0;
    }
    const bool worded = words > 0 && words + empty == count && count > 1;
    layout->margin = worded ? 1 : leading;
    layout->margin_kind = !worded ? TL_MARGIN_EMPTY : empty ? TL_MARGIN_LABELS : TL_MARGIN_WORDS;
    layout->cols = layout->cells - tl_size_min(layout->cells, layout->margin + trailing);
}

static tl_numbering counting_edges(row_range rows, const tl_text_layout *layout) {
    const size_t margin = layout->margin;
    const tl_run edge = along(rows.first, margin);
    const bool top =
        counting_length(edge) == edge.count && seems_numbering(edge, along(rows.first + 1, margin));
    const row_range body = {rows.first + (top || rows.first->tally.leading > margin), rows.end};
    const bool left =
        layout->cols > 2 && seems_numbering(down(body, margin), down(body, margin + 1));
    return TL_NUMBERING_NONE + top + 2 * left;
}

/* A camera's picture never counts up by one, but a plain array may. */
static tl_status find_numbering(tl_context *ctx, row_range rows, const tl_text_layout *layout,
                                bool plain_array, tl_description *description,
                                tl_numbering *numbering) {
    static const char *const NAMES[][2] = {
        {"row", "top"}, {"column", "left"}, {"row and column", "both"}};
    const bool corner = has_corner(rows, layout->cells);
    *numbering = corner ? TL_NUMBERING_BOTH : counting_edges(rows, layout);
    if (corner || *numbering == TL_NUMBERING_NONE)
        return TL_OK;
    const char *const *name = NAMES[*numbering - TL_NUMBERING_TOP];
    tl_note(description, "the first %s counted up by one, and was left out as numbering", name[0]);
    if (!plain_array)
        return TL_OK;
    return TL_FAIL(
        ctx, "line %zu: the first %s may be numbering or data; give numbering = \"%s\" or \"none\"",
        rows.first->line, name[0], name[1]);
}

/* A column that has a number is part of the table, even if it is empty. */
static void leave_out_top(row_range *rows, tl_text_layout *layout) {
    const tl_sample_row *top = rows->first++;
    layout->skip_lines = layout->heading_line = top->line;
    find_margins(*rows, layout);
    if (top->tally.cells != layout->cells)
        return;
    const size_t end =
        tl_size_max(layout->margin + layout->cols, layout->cells - top->tally.trailing);
    if (layout->margin_kind == TL_MARGIN_EMPTY && top->start.cell[0].kind == TL_CELL_NUMBER)
        layout->margin = 0;
    layout->cols = end - layout->margin;
}

/* "20,15,21,05" may be two numbers with decimal commas. Then every other cell can start with a 0,
 * and the cells between them are far more like each other than like their neighbours. */
static bool commas_serve_twice(row_range rows) {
    enum { FEWEST_PAIRS = 6, CLEAR_RATIO = 4 };
    double beside = 0, two_apart = 0;
    size_t pairs = 0;
    bool padded = false;
    for (const tl_sample_row *row = rows.first; row < rows.end; row++)
        for (size_t i = 0; i + 1 < row->start.count; i += 2) {
            const tl_cell *whole = &row->start.cell[i], *fraction = whole + 1;
            if (whole->mark || fraction->mark || whole->leading_zero || !(fraction->value >= 0))
                return false;
            padded |= fraction->leading_zero;
            if (i + 3 < row->start.count) {
                beside += fabs(whole->value - fraction->value);
                two_apart += fabs(whole->value - whole[2].value) + 0.5;
                pairs++;
            }
        }
    return padded || (pairs >= FEWEST_PAIRS && beside > CLEAR_RATIO * two_apart);
}

/* Rows of x, y and a value: one coordinate counts while the other stands still. */
static bool lists_pixels(row_range rows) {
    const size_t first = counting_length(down(rows, 0)), second = counting_length(down(rows, 1));
    return tl_size_min(first, second) == 1 && tl_size_max(first, second) >= LONG_RUN;
}

/* A pair of whole numbers above the table is its size, in either order, if one is its width. Any
 * other short line is in doubt, also if a spreadsheet has padded it with separators. */
static tl_status explain_first_line(tl_context *ctx, const tl_text_sample *sample, row_range rows,
                                    bool is_data, tl_text_layout *layout) {
    const tl_sample_row *first = sample->pair.line ? &sample->pair : rows.first;
    const double cols = (double)layout->cols;
    const tl_cell *pair = sample->pair.start.cell;
    if (first == &sample->pair && (pair[0].value == cols || pair[1].value == cols)) {
        layout->height = (size_t)(pair[0].value + pair[1].value - cols);
        layout->heading_line = layout->heading_line ? layout->heading_line : first->line;
        return TL_OK;
    }
    const bool padded = first->tally.trailing >= tl_size_max(2, layout->cols / 2) &&
                        first->tally.numbers < layout->cols;
    if (is_data || !padded || rows.first + 1 == rows.end ||
        rows.first[1].tally.numbers < layout->cols)
        return TL_OK;
    return TL_FAIL(ctx,
                   "line %zu: this may be a title, or a row with most values missing; give "
                   "skip_lines = %zu, or for a row give numbering = \"none\"",
                   first->line, first->line);
}

tl_status tl_text_layout_find(tl_context *ctx, const tl_file *file, const tl_read_options *options,
                              tl_description *description, tl_text_layout *layout) {
    TL_SCRATCH(ctx, tl_text_sample, sample, 1);
    TL_TRY(tl_text_sample_take(ctx, file, options, sample));
    const char decimal = (char)(options->decimal ? options->decimal : sample->header.decimal);
    *layout = (tl_text_layout){.notation = {sample->row->separator, decimal, decimal != 0},
                               .cells = sample->cells,
                               .height = sample->header.height,
                               .skip_lines = options->skip_lines};
    row_range rows = {sample->row, sample->row + sample->count};
    const size_t line = rows.first->line;
    find_margins(rows, layout);
    if (!options->plain_array && layout->cols == 3 && lists_pixels(rows))
        return TL_FAIL(ctx,
                       "line %zu: this is a list of x, y and value; export the picture as a matrix",
                       line);
    tl_numbering edges = options->numbering;
    if (!edges && line == sample->header.axes_line)
        edges = TL_NUMBERING_BOTH;
    if (!edges && sample->count > 1)
        TL_TRY(find_numbering(ctx, rows, layout, options->plain_array, description, &edges));
    const bool top = edges == TL_NUMBERING_TOP || edges == TL_NUMBERING_BOTH;
    if (top && sample->count > 1)
        leave_out_top(&rows, layout);
    if (edges >= TL_NUMBERING_LEFT && layout->cols > 0) {
        layout->margin++;
        layout->cols--;
        layout->margin_kind = TL_MARGIN_NUMBERS;
    }
    if (layout->cols == 0 || (top && sample->count == 1))
        return TL_FAIL(ctx, "line %zu: the table holds no values beside its numbering", line);
    if (!decimal && layout->notation.separator == ',' && layout->margin == 0 &&
        layout->cols % 2 == 0 && commas_serve_twice(rows))
        return TL_FAIL(ctx,
                       "line %zu: commas seem to be both separators and decimal marks; export with "
                       "semicolons, or give decimal = \".\" if these are whole numbers",
                       line);
    return explain_first_line(ctx, sample, rows, options->numbering == TL_NUMBERING_NONE, layout);
}
