/* The line that says where the failures are. */
#include "compare/report.h"

#include "tensor/layout.h"

#include <inttypes.h>
#include <string.h>

enum { DEVICE_BLOCK = 32 }; /* bytes; the unit in which these devices move data */

static int64_t element_size(const aclop_comparison *comparison) {
    return (int64_t)aclop_dtype_size(comparison->actual_dtype);
}

/* 0 if the tensor is all one row. */
static int64_t row_length(const aclop_comparison *comparison) {
    const int64_t length = comparison->rank > 1 ? comparison->shape[comparison->rank - 1] : 0;
    return length > 1 && length < comparison->count ? length : 0;
}

/* The element, where it lies in a dump, and what its start, or else its end, lines up with. */
static void write_place(aclop_writer *out, const aclop_comparison *comparison, const char *before,
                        int64_t position, bool ends) {
    aclop_tensor shape = {.rank = comparison->rank};
    int64_t coordinate[ACLOP_MAX_RANK];
    memcpy(shape.shape, comparison->shape, sizeof shape.shape);
    aclop_coordinate_at(&shape, position, coordinate);
    aclop_write(out, "%s%s (", before, aclop_list_text(shape.rank, coordinate).chars);
    if (shape.rank > 1) {
        aclop_write(out, "element %" PRId64 ", ", position);
    }
    aclop_write(out, "byte %" PRId64, position * element_size(comparison));

    const aclop_pattern pattern = comparison->where.pattern;
    const int64_t edge = position + ends;
    const int64_t row = row_length(comparison);
    if (pattern != ACLOP_PATTERN_SCATTERED && edge > 0 && edge < comparison->count) {
        if (row > 0 && edge % row == 0) {
            aclop_write(out, ", at the %s of a row", ends ? "end" : "start");
        }
        if (edge * element_size(comparison) % DEVICE_BLOCK == 0) {
            aclop_write(out, ", %s a %d-byte boundary", ends ? "just before" : "on", DEVICE_BLOCK);
        }
    }
    aclop_write(out, ")");
}

static void write_period(aclop_writer *out, const aclop_comparison *comparison) {
    const aclop_where *where = &comparison->where;
    const char *which = where->phase == 0                              ? "the first "
                        : where->phase + where->width == where->period ? "the last "
                                                                       : "";
    const int64_t regions = (where->last - where->first) / where->period + 1;
    aclop_write(out, "%s", comparison->failed < regions * where->width / 4 ? "some within " : "");
    if (where->width == 1) {
        aclop_write(out, "%selement", *which ? which : "one ");
    } else {
        aclop_write(out, "%s%" PRId64 " elements", which, where->width);
    }
    aclop_write(out, " of %s %" PRId64 " (%" PRId64 " bytes)",
                where->period == row_length(comparison) ? "each row of" : "every", where->period,
                where->period * element_size(comparison));
}

static void write_share(aclop_writer *out, const aclop_comparison *comparison) {
    const double percent = 100 * (double)comparison->failed / (double)comparison->count;
    aclop_write(out, "%s%s%% of the elements",
                percent > 99.9 && comparison->failed < comparison->count ? "nearly " : "",
                aclop_brief_text(percent > 99.9 ? 100 : percent).chars);
}

void aclop_write_where(aclop_writer *out, const aclop_comparison *comparison) {
    const aclop_where *where = &comparison->where;
    if (comparison->failed == 0) {
        return;
    }
    aclop_write(out, "where: %s: ", aclop_pattern_name(where->pattern));
    switch (where->pattern) {
    case ACLOP_PATTERN_SINGLE:
        if (where->first == comparison->count - 1) {
            aclop_write(out, "the %s element, ", where->first > 0 ? "last" : "only");
        }
        write_place(out, comparison, "", where->first, false);
        aclop_write(out, "\n");
        return;
    case ACLOP_PATTERN_TAIL:
        aclop_write(out, "the last %" PRId64 " elements", comparison->count - where->first);
        write_place(out, comparison, ", from ", where->first, false);
        aclop_write(out, "\n");
        return;
    case ACLOP_PATTERN_BLOCK:
        aclop_write(out, "%s%" PRId64 " elements", where->first == 0 ? "the first " : "",
                    where->last - where->first + 1);
        break;
    case ACLOP_PATTERN_PERIODIC: write_period(out, comparison); break;
    default: write_share(out, comparison); break;
    }
    write_place(out, comparison, ", from ", where->first, false);
    write_place(out, comparison, " to ", where->last, true);
    aclop_write(out, "\n");
}
