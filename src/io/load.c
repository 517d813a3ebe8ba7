/* The public calls that load. Each opens its source, settles where the tensor lies, and reads it.
 */
#include <aclop/file.h>

#include "io/formats.h"
#include "numeric/text.h"
#include "tensor/layout.h"

#include <aclop/view.h>

#include <stdlib.h>

typedef struct source_file {
    char *path;
    aclop_input input;
    bool raw;
    aclop_suffix suffix; /* filled in from the file, if that says what it holds */
    aclop_stored stored;
    aclop_tensor whole; /* the shape before slicing */
} source_file;

/* What a raw file can take its dtype and shape from. */
typedef struct model {
    const aclop_tensor *like;    /* NULL if there is nothing */
    const source_file *partner;  /* the other of a pair, which `like` describes; or NULL */
    aclop_padding_text *padding; /* NULL unless the file may be padded */
} model;

/* A file with a header says what it holds. A suffix may confirm that, or say which 16-bit float its
 * integers stand for. */
static aclop_status confirm_suffix(aclop_suffix *suffix, aclop_tensor *view) {
    const bool reinterprets = (view->dtype == ACLOP_U16 || view->dtype == ACLOP_I16) &&
                              (suffix->dtype == ACLOP_BF16 || suffix->dtype == ACLOP_F16);
    if (suffix->has_dtype && suffix->dtype != view->dtype && !reinterprets) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE,
                          "it holds %s, not %s; only 16-bit integers can be read as bf16 or f16",
                          aclop_dtype_name(view->dtype), aclop_dtype_name(suffix->dtype));
    }
    if (suffix->has_shape && !aclop_has_shape(view, suffix->rank, suffix->shape)) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE, "its shape is %s, not %s", aclop_shape_text(view).chars,
                          aclop_list_text(suffix->rank, suffix->shape).chars);
    }
    view->dtype = suffix->dtype = suffix->has_dtype ? suffix->dtype : view->dtype;
    suffix->has_dtype = suffix->has_shape = true;
    return ACLOP_OK;
}

static aclop_status read_headers(source_file *file, const char *rest) {
    ACLOP_TRY(aclop_input_open(strcmp(file->path, "-") == 0 ? NULL : file->path, &file->input));
    const char *after_ending = "";
    const aclop_format ending = aclop_format_of_ending(file->path, &after_ending);
    aclop_format format = ACLOP_RAW;
    ACLOP_TRY(aclop_recognise(&file->input, *after_ending ? ACLOP_NO_FORMAT : ending, &format));
    file->raw = format == ACLOP_RAW;
    if (file->raw && *rest == '#') {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "it is a raw file, so leave out #NAME");
    }
    if (file->raw) {
        return aclop_parse_suffix(rest, &file->suffix);
    }
    aclop_choice choice = {.wanted = *rest == '#' ? rest + 1 : NULL};
    ACLOP_TRY(aclop_locate(&file->input, format, &choice, &file->stored));
    ACLOP_TRY(aclop_parse_suffix(choice.wanted ? rest + 1 + choice.length : rest, &file->suffix));
    return confirm_suffix(&file->suffix, &file->stored.view);
}

/* The file starts as {0}. Close it even if this fails. */
static aclop_status open_source(const char *text, source_file *file) {
    file->path = malloc(strlen(text) + 1);
    if (!file->path) {
        return aclop_fail_memory("a copy of the path");
    }
    aclop_find_path(text, file->path);
    return aclop_blame_file(file->path, read_headers(file, text + strlen(file->path)));
}

static void close_source(source_file *file) {
    aclop_input_close(&file->input);
    free(file->path);
}

/* The shape that a raw file takes before it is sliced, or NULL for one long row. Slices along
 * several axes, or the same as the partner's, must be meant for the whole of its shape. */
static const aclop_tensor *shape_to_take(const source_file *file, const model *from) {
    const char *slices = file->suffix.slices;
    if (!*slices) {
        return from->like;
    }
    const source_file *partner = from->partner;
    if (!partner) {
        return strchr(slices, ',') ? from->like : NULL;
    }
    const bool alike = partner->whole.rank > 1 && strcmp(slices, partner->suffix.slices) == 0;
    return alike || strchr(slices, ',') ? &partner->whole : NULL;
}

static aclop_status locate_raw(source_file *file, const model *from) {
    const aclop_suffix *suffix = &file->suffix;
    if (!suffix->has_dtype && !from->like) {
        return ACLOP_FAIL(
            ACLOP_ERR_PARAM,
            "a raw file needs its dtype after its name, as in x.bin:f16 or x.bin:f16:2x3");
    }
    aclop_tensor wanted = {.dtype = suffix->has_dtype ? suffix->dtype : from->like->dtype};
    const aclop_tensor *taken = shape_to_take(file, from);
    if (!suffix->has_shape && !taken) {
        return aclop_locate_flat(&file->input, wanted.dtype, *suffix->slices, &file->stored);
    }
    wanted.rank = suffix->has_shape ? suffix->rank : taken->rank;
    memcpy(wanted.shape, suffix->has_shape ? suffix->shape : taken->shape, sizeof wanted.shape);
    return aclop_locate_raw(&file->input, file->path, &wanted, from->padding, &file->stored);
}

static aclop_status settle_and_read(source_file *file, const model *from, aclop_tensor *result) {
    ACLOP_TRY(file->raw ? locate_raw(file, from) : ACLOP_OK);
    file->whole = file->stored.view;
    ACLOP_TRY(aclop_apply_slices(file->suffix.slices, &file->stored));
    ACLOP_TRY(aclop_read_stored(&file->input, &file->stored, result));
    /* A slice of one long row takes the shape that it has the elements for. */
    const aclop_tensor *like = from->like;
    if (like && !file->suffix.has_shape && aclop_count_of(like) == aclop_count_of(result)) {
        (void)aclop_reshape(result, like->rank, like->shape, result);
    }
    return ACLOP_OK;
}

static aclop_status read_source(source_file *file, const model *from, aclop_tensor *result) {
    return aclop_blame_file(file->path, settle_and_read(file, from, result));
}

static aclop_status load(const char *source, model from, aclop_tensor *result) {
    ACLOP_TRY(aclop_require(source, "source"));
    ACLOP_TRY(aclop_require(result, "result"));
    source_file file = {0};
    aclop_status status = open_source(source, &file);
    if (file.suffix.has_dtype && !from.padding) {
        from.like = NULL; /* aclop_load_like fills in only a bare name */
    }
    if (status == ACLOP_OK) {
        status = read_source(&file, &from, result);
    }
    close_source(&file);
    return status;
}

static aclop_status load_like(const char *source, const aclop_tensor *like,
                              aclop_padding_text *padding, aclop_tensor *result) {
    aclop_tensor described;
    int64_t count = 0;
    ACLOP_TRY(aclop_require(like, "like"));
    ACLOP_TRY(aclop_describe(like->dtype, like->rank, like->shape, &described, &count));
    return load(source, (model){&described, NULL, padding}, result);
}

aclop_status aclop_load(const char *source, aclop_tensor *result) {
    return aclop_finish(__func__, load(source, (model){0}, result));
}

aclop_status aclop_load_like(const char *source, const aclop_tensor *like, aclop_tensor *result) {
    return aclop_finish(__func__, load_like(source, like, NULL, result));
}

aclop_status aclop_load_dump(const char *source, const aclop_tensor *like, aclop_tensor *result,
                             aclop_padding_text *padding) {
    aclop_padding_text ignored = {""};
    const aclop_status status = load_like(source, like, &ignored, result);
    if (status == ACLOP_OK && padding) {
        *padding = ignored;
    }
    return aclop_finish(__func__, status);
}

/* Of a pair, the one that says more about its shape is read first. */
static int detail_of(const source_file *file) {
    return 4 * file->suffix.has_shape + 2 * (*file->suffix.slices != '\0') + file->suffix.has_dtype;
}

static aclop_status read_pair(const char *const sources[2], source_file files[2],
                              aclop_tensor tensors[2]) {
    ACLOP_TRY(open_source(sources[0], &files[0]));
    /* One writer may fill two pipes in turn. */
    ACLOP_TRY(aclop_blame_file(files[0].path, aclop_input_drain(&files[0].input, INT64_MAX)));
    ACLOP_TRY(open_source(sources[1], &files[1]));
    if (files[0].input.stream == files[1].input.stream) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "only one of the two can be standard input");
    }
    const int first = detail_of(&files[0]) > detail_of(&files[1]) ? 0 : 1;
    source_file *leader = &files[first];
    source_file *follower = &files[1 - first];
    if (!leader->suffix.has_dtype) {
        leader->suffix.has_dtype = follower->suffix.has_dtype;
        leader->suffix.dtype = follower->suffix.dtype;
    }
    ACLOP_TRY(read_source(leader, &(model){0}, &tensors[first]));
    return read_source(follower, &(model){&tensors[first], leader, NULL}, &tensors[1 - first]);
}

static aclop_status load_pair(const char *const sources[2], aclop_tensor *actual,
                              aclop_tensor *expected) {
    ACLOP_TRY(aclop_require(sources[0], "actual_source"));
    ACLOP_TRY(aclop_require(sources[1], "expected_source"));
    ACLOP_TRY(aclop_require(actual, "actual"));
    ACLOP_TRY(aclop_require(expected, "expected"));
    source_file files[2] = {{0}, {0}};
    aclop_tensor tensors[2] = {{0}, {0}};
    const aclop_status status = read_pair(sources, files, tensors);
    for (int i = 0; i < 2; i++) {
        close_source(&files[i]);
        if (status == ACLOP_OK) {
            *(i == 0 ? actual : expected) = tensors[i];
        } else {
            aclop_tensor_free(&tensors[i]);
        }
    }
    return status;
}

aclop_status aclop_load_pair(const char *actual_source, const char *expected_source,
                             aclop_tensor *actual, aclop_tensor *expected) {
    const char *const sources[] = {actual_source, expected_source};
    return aclop_finish(__func__, load_pair(sources, actual, expected));
}

/* The dtype and shape that aclop_load_raw was given. */
typedef struct raw_request {
    aclop_dtype dtype;
    int rank;
    const int64_t *shape;
} raw_request;

static aclop_status locate_as_asked(aclop_input *input, const char *path, const raw_request *raw,
                                    aclop_stored *stored) {
    aclop_format format = ACLOP_RAW;
    ACLOP_TRY(aclop_recognise(input, raw ? ACLOP_RAW : ACLOP_NPY, &format));
    if (format != (raw ? ACLOP_RAW : ACLOP_NPY)) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "not a %s but %s; aclop_load reads those",
                          raw ? "raw dump" : ".npy file", aclop_format_name(format));
    }
    if (!raw) {
        return aclop_locate(input, format, &(aclop_choice){0}, stored);
    }
    if (raw->rank == 1 && !raw->shape) {
        return aclop_locate_flat(input, raw->dtype, false, stored);
    }
    aclop_tensor like;
    ACLOP_TRY(aclop_describe(raw->dtype, raw->rank, raw->shape, &like, &(int64_t){0}));
    return aclop_locate_raw(input, path, &like, NULL, stored);
}

/* A NULL `raw` asks for a .npy file. */
static aclop_status load_path(const char *path, const raw_request *raw, aclop_tensor *result) {
    ACLOP_TRY(aclop_require(path, "path"));
    ACLOP_TRY(aclop_require(result, "result"));
    aclop_input input;
    aclop_stored stored = {0};
    aclop_status status = aclop_input_open(path, &input);
    if (status == ACLOP_OK) {
        status = locate_as_asked(&input, path, raw, &stored);
    }
    if (status == ACLOP_OK) {
        status = aclop_read_stored(&input, &stored, result);
    }
    aclop_input_close(&input);
    return aclop_blame_file(path, status);
}

aclop_status aclop_load_npy(const char *path, aclop_tensor *result) {
    return aclop_finish(__func__, load_path(path, NULL, result));
}

aclop_status aclop_load_raw(const char *path, aclop_dtype dtype, int rank, const int64_t *shape,
                            aclop_tensor *result) {
    return aclop_finish(__func__, load_path(path, &(raw_request){dtype, rank, shape}, result));
}
