#include "io/array/choice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/size.h"

enum { MOST_LISTED = 8 };

/* From worst to best. */
typedef enum { UNUSABLE, VECTOR, IMAGE, STACK, WANTED_IMAGE } array_kind;

/* NULL if the array can be read. */
static const char *flaw_of(const tl_variable *variable) {
    if (variable->flaw[0])
        return variable->flaw;
    return tl_shape_count(variable->shape) == 0 ? "empty" : NULL;
}

static array_kind kind_of(const tl_variable *variable) {
    const size_t axes = tl_long_axes(variable->shape);
    return flaw_of(variable) ? UNUSABLE : axes > 2 ? STACK : axes == 2 ? IMAGE : VECTOR;
}

/* The number is the last index in brackets or, without any, the last number in the last field's
 * name. */
static tl_series_member member_of_series(const tl_variable *variable) {
    tl_series_member member = {.variable = variable};
    const char *name = variable->name, *leaf = tl_variable_leaf(variable), *digits = NULL;
    const bool indexed = strpbrk(name, "({");
    for (const char *at = name; *at; at++) {
        const bool starts_number =
            strspn(at, "0123456789") > 0 && (at == name || strspn(at - 1, "0123456789") == 0);
        if (starts_number && (indexed ? at > name && strchr("({", at[-1]) : at >= leaf))
            digits = at;
    }
    memcpy(member.series, name, sizeof member.series);
    if (!digits || kind_of(variable) != IMAGE)
        return member;
    char *rest;
    member.number = strtoull(digits, &rest, 10);
    snprintf(member.series, sizeof member.series, "%.*s*%s", (int)(digits - name), name, rest);
    return member;
}

static int compare_members(const void *left, const void *right) {
    const tl_series_member *a = left, *b = right;
    const int order = strcmp(a->series, b->series);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

/* Whether `wanted` is the name, or that of something that holds it. / and . stand for each other.
 */
static bool leads_to(const char *wanted, const char *name) {
    for (wanted += *wanted == '/'; *wanted; wanted++, name++) {
        if (*wanted != '(' && strncmp(name, "(*)", 3) == 0)
            name += 3;
        if ((*wanted == '/' ? '.' : *wanted) != (*name == '/' ? '.' : *name))
            return false;
    }
    return strchr("./({*", *name) != NULL;
}

static bool are_alike(const tl_variable *a, const tl_variable *b) {
    return tl_shape_equal(a->shape, b->shape) && a->column_major == b->column_major &&
           kind_of(a) == IMAGE && kind_of(b) == IMAGE;
}

/* The members from `first` on that belong together. A series of unlike sizes falls apart. */
static tl_candidate candidate_at(const tl_series_member *all, size_t count, size_t first) {
    const tl_series_member *head = all + first;
    if (first > 0 && strcmp(head[-1].series, head->series) == 0)
        return (tl_candidate){head, 1};
    size_t length = 1;
    for (; first + length < count && strcmp(head[length].series, head->series) == 0; length++)
        if (!are_alike(head[length].variable, head->variable))
            return (tl_candidate){head, 1};
    return (tl_candidate){head, length};
}

static array_kind candidate_kind(tl_candidate candidate, bool image_wanted) {
    const array_kind kind = candidate.count > 1 ? STACK : kind_of(candidate.members->variable);
    return kind == IMAGE && image_wanted ? WANTED_IMAGE : kind;
}

static const char *candidate_name(tl_candidate candidate) {
    return candidate.count > 1 ? candidate.members->series : candidate.members->variable->name;
}

/* The candidates of the best kind. */
typedef struct {
    tl_candidate first;
    array_kind kind;
    size_t count;
    char listing[TL_MESSAGE_SIZE * 5 / 8];
} shortlist;

/* "3 x 4 x 12", with the frames of a series where each ecosystem has them. */
static tl_shape_name size_text(tl_candidate candidate) {
    const tl_variable *variable = candidate.members->variable;
    tl_shape shape = variable->shape;
    if (shape.rank == 2 && variable->from_matlab)
        shape = TL_SHAPE(shape.extent[0], shape.extent[1], candidate.count);
    else if (shape.rank == 2 && candidate.count > 1)
        shape = TL_SHAPE(candidate.count, shape.extent[0], shape.extent[1]);
    tl_shape_name size = {""};
    for (size_t axis = 0, used = 0; axis < shape.rank && used < sizeof size.text; axis++)
        used += (size_t)snprintf(size.text + used, sizeof size.text - used, "%s%zu",
                                 axis > 0 ? " x " : "", shape.extent[axis]);
    return size;
}

static void add_to_listing(shortlist *best, tl_candidate candidate) {
    const char *flaw = flaw_of(candidate.members->variable);
    const tl_shape_name size = size_text(candidate);
    const size_t used = strlen(best->listing);
    if (best->count < MOST_LISTED)
        snprintf(best->listing + used, sizeof best->listing - used, "%s%s (%s)", used ? ", " : "",
                 candidate_name(candidate), flaw ? flaw : size.text);
    else if (best->count == MOST_LISTED)
        snprintf(best->listing + used, sizeof best->listing - used, " and more");
    best->count++;
}

static shortlist best_candidates(const tl_series_member *all, size_t count, bool image_wanted) {
    shortlist best = {0};
    for (size_t first = 0; first < count;) {
        const tl_candidate candidate = candidate_at(all, count, first);
        const array_kind kind = candidate_kind(candidate, image_wanted);
        first += candidate.count;
        if (best.count == 0 || kind > best.kind)
            best = (shortlist){.first = candidate, .kind = kind};
        if (kind == best.kind)
            add_to_listing(&best, candidate);
    }
    return best;
}

/* Moves the members that `wanted` leads to to the front, and returns their number. */
static size_t keep_wanted(tl_series_member *all, size_t count, const char *wanted) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (leads_to(wanted, all[i].variable->name) || leads_to(wanted, all[i].series))
            all[kept++] = all[i];
    return kept;
}

static void note_choice(tl_candidate chosen, const tl_series_member *all, size_t count,
                        tl_description *description) {
    size_t pictures = 0;
    for (size_t i = 0; i < count; i++)
        pictures += kind_of(all[i].variable) >= IMAGE;
    if (pictures > chosen.count)
        tl_note(description, "of the file's arrays, %s was taken", candidate_name(chosen));
    for (size_t i = 1; i < chosen.count; i++)
        if (chosen.members[i].number != chosen.members[i - 1].number + 1) {
            tl_note(description, "the numbering of the frames has gaps, the first after %s",
                    chosen.members[i - 1].variable->name);
            return;
        }
}

tl_status tl_choose_variable(tl_context *ctx, const tl_variable *variables, size_t count,
                             const tl_read_options *options, tl_description *description,
                             tl_candidate *chosen) {
    if (count == 0)
        return TL_FAIL(ctx, "the file holds no arrays, or is damaged");
    TL_SCRATCH(ctx, tl_series_member, all, count);
    for (size_t i = 0; i < count; i++)
        all[i] = member_of_series(variables + i);
    qsort(all, count, sizeof *all, compare_members);
    shortlist best = best_candidates(all, count, options->image_wanted);
    const size_t kept = options->variable ? keep_wanted(all, count, options->variable) : count;
    if (kept == 0)
        return TL_FAIL(ctx, "there is no variable \"%s\"; there is %s", options->variable,
                       best.listing);
    best = best_candidates(all, kept, options->image_wanted);
    if (best.kind == UNUSABLE)
        return TL_FAIL(ctx, "expected a full array of real numbers, got %s", best.listing);
    if (best.count > 1)
        return TL_FAIL(ctx,
                       "several variables could be meant: %s; choose one, as in variable = \"%s\"",
                       best.listing, candidate_name(best.first));
    *chosen = best.first;
    note_choice(*chosen, all, kept, description);
    return TL_OK;
}
