/* Raw dumps: little-endian elements and nothing else, except for a device's padding. */
#include "io/formats.h"

#include "numeric/dtype.h"
#include "numeric/text.h"
#include "tensor/layout.h"

#include <inttypes.h>
#include <stdarg.h>

enum {
    BLOCK = 32,       /* what these devices copy at a time */
    ALLOCATION = 512, /* what their allocators round a size up to */
    LONGEST_PATH_SPELT = 160,
    STREAM_SLACK = 16 << 20 /* read beyond what any padding needs, to tell a wrong size */
};

aclop_status aclop_locate_flat(aclop_input *input, aclop_dtype dtype, bool sliced,
                               aclop_stored *stored) {
    int64_t bytes = 0;
    ACLOP_TRY(aclop_store_dense(dtype, 0, NULL, 0, stored, &bytes));
    ACLOP_TRY(aclop_input_drain(input, INT64_MAX));
    if (input->size % bytes != 0 && !sliced) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE,
                          "the file has %" PRId64 " bytes, not a multiple of %s's %" PRId64,
                          input->size, aclop_dtype_name(dtype), bytes);
    }
    return aclop_store_dense(dtype, 1, &(int64_t){input->size / bytes}, 0, stored, &bytes);
}

/* A tensor, and a file that should hold it. */
typedef struct sizes {
    const aclop_tensor *view;
    int64_t element, needed, file; /* bytes */
    int64_t rows, row;             /* elements in a row; no rows if the tensor is empty */
} sizes;

static int64_t round_up(int64_t bytes, int64_t multiple) {
    return (bytes + multiple - 1) / multiple * multiple;
}

/* An allocator may add its spare block before it rounds, or after. */
static bool end_is_padded(const sizes *s) {
    if (s->file <= s->needed) {
        return false;
    }
    const int64_t spare = s->file - round_up(s->needed, BLOCK);
    const int64_t allocated_spare = s->file - round_up(s->needed, ALLOCATION);
    return spare == 0 || spare == BLOCK || allocated_spare == 0 || allocated_spare == BLOCK ||
           s->file == round_up(s->needed + BLOCK, ALLOCATION);
}

/* The elements from one row to the next, if the file is made of longer rows, or else 0. */
static int64_t longer_row(const sizes *s) {
    const bool divides =
        s->rows > 1 && s->file > s->needed && s->file % (s->rows * s->element) == 0;
    return divides ? s->file / (s->rows * s->element) : 0;
}

static bool rows_are_padded(const sizes *s) {
    return longer_row(s) > 0 && longer_row(s) * s->element == round_up(s->row * s->element, BLOCK);
}

typedef struct advice {
    char chars[900];
} advice;

ACLOP_PRINTF(2, 3) static void advise(advice *text, const char *format, ...) {
    const size_t used = strlen(text->chars);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text->chars + used, sizeof text->chars - used, format, arguments);
    va_end(arguments);
}

static void advise_rows(advice *text, const char *path, const sizes *s) {
    const aclop_tensor *view = s->view;
    advise(text, "; if each row is padded, use '%s:%s:", path, aclop_dtype_name(view->dtype));
    for (int axis = 0; axis < view->rank - 1; axis++) {
        advise(text, "%" PRId64 "x", view->shape[axis]);
    }
    advise(text, "%" PRId64 "[%s, :%" PRId64 "]'", longer_row(s), view->rank > 2 ? "..." : ":",
           s->row);
}

/* The dtype of the same kind whose elements would fill the file, or the tensor's own if none. */
static aclop_dtype dtype_that_fills(const sizes *s) {
    const aclop_dtype own = s->view->dtype;
    const int64_t count = s->needed / s->element;
    for (aclop_dtype other = ACLOP_U8; aclop_is_dtype(other) && count > 0; other++) {
        if (s->file % count == 0 && s->file / count == aclop_size_of(other) &&
            aclop_is_float(other) == aclop_is_float(own) &&
            aclop_dtype_is_signed(other) == aclop_dtype_is_signed(own)) {
            return other;
        }
    }
    return own;
}

static aclop_status refuse_size(const char *path, const sizes *s) {
    const char *dtype = aclop_dtype_name(s->view->dtype);
    const int64_t count = s->needed / s->element;
    const aclop_dtype other = dtype_that_fills(s);
    path = strlen(path) > LONGEST_PATH_SPELT ? "FILE" : path;
    advice text = {""};
    if (other != s->view->dtype) {
        advise(&text, ", as %s would", aclop_dtype_name(other));
    } else if (s->file < s->needed) {
        advise(&text, "; it may be truncated");
    }
    if (s->file < s->needed && s->file >= s->element && other == s->view->dtype) {
        advise(&text, ", and '%s:%s[:%" PRId64 "]' is what it holds", path, dtype,
               s->file / s->element);
    }
    if (longer_row(s) > 0) {
        advise_rows(&text, path, s);
    }
    if (s->file > s->needed) {
        advise(&text, "; if its end is padded, use '%s:%s[:%" PRId64 "]'", path, dtype, count);
    }
    if (s->file > s->needed && s->file % s->element == 0 && !longer_row(s) && !end_is_padded(s)) {
        advise(&text, "; if it has a header, use '%s:%s[%" PRId64 ":]'", path, dtype,
               s->file / s->element - count);
    }
    return ACLOP_FAIL(ACLOP_ERR_SHAPE,
                      "%s %s needs %" PRId64 " bytes, but the file has %" PRId64 "%s", dtype,
                      aclop_shape_text(s->view).chars, s->needed, s->file, text.chars);
}

static void skip_padding(const sizes *s, aclop_padding_text *padding, aclop_stored *stored) {
    advice text = {""};
    if (rows_are_padded(s)) {
        advise(&text, "ignored %" PRId64 " bytes of padding after each row of %" PRId64 " bytes",
               (longer_row(s) - s->row) * s->element, s->row * s->element);
        for (int axis = 0; axis < stored->view.rank - 1; axis++) {
            stored->view.strides[axis] = stored->view.strides[axis] / s->row * longer_row(s);
        }
    } else {
        advise(&text, "ignored %" PRId64 " bytes of padding after the dump's %" PRId64 " bytes",
               s->file - s->needed, s->needed);
    }
    if (dtype_that_fills(s) != s->view->dtype) {
        advise(&text, "; an unpadded dump in %s would have the same size",
               aclop_dtype_name(dtype_that_fills(s)));
    }
    (void)snprintf(padding->chars, sizeof padding->chars, "%.*s", (int)sizeof padding->chars - 1,
                   text.chars);
}

aclop_status aclop_locate_raw(aclop_input *input, const char *path, const aclop_tensor *like,
                              aclop_padding_text *padding, aclop_stored *stored) {
    sizes s = {.view = &stored->view};
    ACLOP_TRY(aclop_store_dense(like->dtype, like->rank, like->shape, 0, stored, &s.needed));
    s.element = aclop_size_of(like->dtype);
    s.row = like->rank > 0 ? like->shape[like->rank - 1] : 1;
    s.rows = s.needed > 0 ? s.needed / s.element / s.row : 0;
    /* An endless stream is refused once it is surely too long. */
    const int64_t most =
        aclop_min(s.needed, INT64_MAX / 4) + aclop_min(s.rows, INT64_MAX / 64) * BLOCK;
    ACLOP_TRY(aclop_input_drain(input, most + STREAM_SLACK));
    if (input->more) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE,
                          "%s %s needs %" PRId64 " bytes, but the stream has %" PRId64 " or more",
                          aclop_dtype_name(like->dtype), aclop_shape_text(like).chars, s.needed,
                          input->size);
    }
    s.file = input->size;
    if (s.file == s.needed) {
        return ACLOP_OK;
    }
    /* If both fit, they read differently: there are several rows, and each has padding. */
    if (!padding || end_is_padded(&s) == rows_are_padded(&s)) {
        return refuse_size(path, &s);
    }
    skip_padding(&s, padding, stored);
    return ACLOP_OK;
}
