#include <aclop/element.h>

#include "base/error.h"
#include "numeric/text.h"
#include "tensor/layout.h"

#include <errno.h>
#include <string.h>

enum {
    MOST_SHOWN = 1000, /* elements */
    WIDEST_EDGE = 3    /* entries shown at each end of an abridged dimension */
};

struct printer {
    const aclop_tensor *tensor;
    FILE *stream;
    int64_t edge;
    int64_t coordinate[ACLOP_MAX_RANK];
};

static int64_t count_shown(const aclop_tensor *tensor, int64_t edge) {
    int64_t shown = 1;
    for (int axis = 0; axis < tensor->rank; axis++) {
        shown *= aclop_min(tensor->shape[axis], 2 * edge);
    }
    return shown;
}

/* A tensor of high rank has many corners, so it shows less of each. */
static int64_t choose_edge(const aclop_tensor *tensor, int64_t count) {
    int64_t edge = count > MOST_SHOWN ? WIDEST_EDGE : MOST_SHOWN;
    while (count_shown(tensor, edge) > MOST_SHOWN) {
        edge--;
    }
    return edge;
}

static void print_separator(const struct printer *printer, int axis) {
    if (axis == printer->tensor->rank - 1) {
        (void)fputs(", ", printer->stream);
    } else {
        (void)fprintf(printer->stream, ",\n%*s", axis + 1, "");
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the rank. */
static void print_axis(struct printer *printer, int axis) {
    const aclop_tensor *tensor = printer->tensor;
    if (axis == tensor->rank) {
        const void *element = aclop_address_of(tensor, printer->coordinate);
        (void)fputs(aclop_element_text(tensor->dtype, element).chars, printer->stream);
        return;
    }
    (void)fputc('[', printer->stream);
    for (int64_t i = 0; i < tensor->shape[axis]; i++) {
        if (i > 0) {
            print_separator(printer, axis);
        }
        if (i == printer->edge && tensor->shape[axis] > 2 * printer->edge) {
            (void)fputs("...", printer->stream);
            print_separator(printer, axis);
            i = tensor->shape[axis] - printer->edge;
        }
        printer->coordinate[axis] = i;
        print_axis(printer, axis + 1);
    }
    (void)fputc(']', printer->stream);
}

static aclop_status print(const aclop_tensor *tensor, FILE *stream) {
    aclop_footprint footprint;
    ACLOP_TRY(aclop_check_tensor(tensor, "tensor", &footprint));
    ACLOP_TRY(aclop_require(stream, "stream"));
    (void)fprintf(stream, "%s %s\n", aclop_dtype_name(tensor->dtype),
                  aclop_shape_text(tensor).chars);
    if (footprint.count > 0) {
        print_axis(&(struct printer){tensor, stream, choose_edge(tensor, footprint.count), {0}}, 0);
    } else {
        (void)fputs("[]", stream);
    }
    if (fputc('\n', stream) == EOF || fflush(stream) != 0 || ferror(stream)) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "cannot write to stream: %s", strerror(errno));
    }
    return ACLOP_OK;
}

aclop_status aclop_print(const aclop_tensor *tensor, FILE *stream) {
    return aclop_finish(__func__, print(tensor, stream));
}
