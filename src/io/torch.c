/* What torch.save writes: a zip archive with one folder, which holds data.pkl, byteorder, and the
 * bytes of each storage as data/KEY. In the pickle a tensor is a call that would rebuild it:
 *
 *     _rebuild_tensor_v2(storage, offset, shape, strides, requires_grad, hooks[, flags])
 *     _rebuild_tensor_v3(storage, offset, shape, strides, requires_grad, hooks, dtype[, flags])
 *
 * and a storage is a reference to ("storage", type, KEY, device, length). */
#include "io/formats.h"

#include "base/integers.h"
#include "io/pickle.h"
#include "numeric/dtype.h"
#include "numeric/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { STORAGE, OFFSET, SHAPE, STRIDES, AFTER_HOOKS = 6 };
enum { STORAGE_TYPE = 1, STORAGE_KEY = 2 };

static const char remedy[] = "save it again with torch.save(torch.load(path), path)";

/* Each as a type of storage, or as a dtype if it is too new to have one. */
static const char *const type_names[ACLOP_DTYPE_COUNT] = {
    [ACLOP_BOOL] = "BoolStorage", [ACLOP_U8] = "ByteStorage",       [ACLOP_I8] = "CharStorage",
    [ACLOP_U16] = "uint16",       [ACLOP_I16] = "ShortStorage",     [ACLOP_U32] = "uint32",
    [ACLOP_I32] = "IntStorage",   [ACLOP_U64] = "uint64",           [ACLOP_I64] = "LongStorage",
    [ACLOP_F16] = "HalfStorage",  [ACLOP_BF16] = "BFloat16Storage", [ACLOP_F32] = "FloatStorage",
    [ACLOP_F64] = "DoubleStorage"};

/* Any name in torch itself passes, since it may be a type. One that is called makes no tensor. */
static bool is_allowed(aclop_span module, aclop_span name) {
    static const char *const allowed[][2] = {{"collections", "OrderedDict"},
                                             {"torch.storage", "UntypedStorage"},
                                             {"torch._tensor", "_rebuild_from_type_v2"},
                                             {"torch._utils", "_rebuild_tensor_v2"},
                                             {"torch._utils", "_rebuild_tensor_v3"},
                                             {"torch._utils", "_rebuild_parameter"},
                                             {"torch._utils", "_rebuild_parameter_with_state"}};
    bool found = aclop_span_is(module, "torch");
    for (int i = 0; i < ACLOP_COUNT_OF(allowed); i++) {
        found |= aclop_span_is(module, allowed[i][0]) && aclop_span_is(name, allowed[i][1]);
    }
    return found;
}

typedef struct torch_file {
    const aclop_zip *zip;
    aclop_span folder; /* with its slash */
    aclop_pickle pickle;
} torch_file;

static aclop_pickled item(const torch_file *file, aclop_pickled value, int index) {
    return aclop_pickled_item(&file->pickle, value, index);
}

static bool is(const torch_file *file, aclop_pickled value, const char *name) {
    return aclop_pickled_is(&file->pickle, value, name);
}

typedef struct rebuilding {
    aclop_pickled arguments;
    bool has_dtype;
} rebuilding;

/* A parameter wraps the call for its tensor, and a tensor with attributes takes it apart. */
static bool find_rebuilding(const torch_file *file, aclop_pickled value, rebuilding *found) {
    if (is(file, item(file, value, 0), "_rebuild_parameter") ||
        is(file, item(file, value, 0), "_rebuild_parameter_with_state")) {
        value = item(file, item(file, value, 1), 0);
    }
    aclop_pickled function = item(file, value, 0);
    found->arguments = item(file, value, 1);
    if (is(file, function, "_rebuild_from_type_v2")) {
        function = item(file, found->arguments, 0);
        found->arguments = item(file, found->arguments, 2);
    }
    found->has_dtype = is(file, function, "_rebuild_tensor_v3");
    return value.kind == ACLOP_PICKLED_CALL &&
           (found->has_dtype || is(file, function, "_rebuild_tensor_v2"));
}

static aclop_status not_a_tensor(const torch_file *file, const char *subject, aclop_pickled value) {
    static const char *const kinds[ACLOP_PICKLED_MARK + 1] = {
        [ACLOP_PICKLED_OTHER] = "a float or None", [ACLOP_PICKLED_INTEGER] = "an integer",
        [ACLOP_PICKLED_STRING] = "a string",       [ACLOP_PICKLED_TUPLE] = "a tuple",
        [ACLOP_PICKLED_CALL] = "a call of ",       [ACLOP_PICKLED_PERSISTENT] = "a bare storage",
        [ACLOP_PICKLED_DICT] = "a dict",           [ACLOP_PICKLED_LIST] = "a list"};
    const aclop_pickled function =
        item(file, item(file, value, 0), value.kind == ACLOP_PICKLED_CALL ? 1 : INT32_MAX);
    return ACLOP_FAIL(ACLOP_ERR_IO,
                      "it holds more than plain tensors: '%s' is %s%s; save one tensor, or a flat "
                      "dict of them such as model.state_dict()",
                      subject, kinds[value.kind] ? kinds[value.kind] : "an object",
                      aclop_show(aclop_pickled_text(&file->pickle, function)).chars);
}

static aclop_status offer_entry(const torch_file *file, aclop_pickled entry, aclop_choice *choice,
                                rebuilding *chosen) {
    const aclop_pickled key = item(file, entry, 0);
    aclop_span name = aclop_pickled_text(&file->pickle, key);
    char digits[24];
    if (key.kind == ACLOP_PICKLED_INTEGER) {
        (void)snprintf(digits, sizeof digits, "%" PRId64, key.number);
        name = aclop_span_of(digits);
    } else if (key.kind != ACLOP_PICKLED_STRING) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "its dict has a key that is no string or integer");
    }
    rebuilding tensor;
    if (!find_rebuilding(file, item(file, entry, 1), &tensor)) {
        return not_a_tensor(file, aclop_show(name).chars, item(file, entry, 1));
    }
    if (aclop_offer(choice, name)) {
        *chosen = tensor;
    }
    return ACLOP_OK;
}

static aclop_status choose(const torch_file *file, aclop_choice *choice, rebuilding *chosen) {
    aclop_pickled entry = file->pickle.root;
    if (entry.kind == ACLOP_PICKLED_DICT) {
        while (aclop_pickled_next(&file->pickle, &entry) && !aclop_offers_are_over_limit(choice)) {
            ACLOP_TRY(offer_entry(file, entry, choice, chosen));
        }
        return aclop_conclude_choice(choice);
    }
    if (!find_rebuilding(file, entry, chosen)) {
        return not_a_tensor(file, "data.pkl", entry);
    }
    return choice->wanted
               ? ACLOP_FAIL(ACLOP_ERR_PARAM, "its one tensor has no name, so leave out #NAME")
               : ACLOP_OK;
}

/* Finds the entry FOLDER/prefixNAME. */
static bool find_entry(const torch_file *file, const char *prefix, aclop_span name,
                       aclop_zip_entry *entry) {
    const size_t start = file->folder.length + strlen(prefix);
    for (*entry = (aclop_zip_entry){0}; aclop_zip_next(file->zip, entry);) {
        const char *path = entry->name.chars;
        if (entry->name.length == start + name.length &&
            memcmp(path, file->folder.chars, file->folder.length) == 0 &&
            memcmp(path + file->folder.length, prefix, strlen(prefix)) == 0 &&
            memcmp(path + start, name.chars, name.length) == 0) {
            return true;
        }
    }
    return false;
}

/* Files from before that entry was written are little-endian. */
static aclop_status read_byte_order(const torch_file *file, bool *big_endian) {
    aclop_zip_entry entry;
    char order[sizeof "little"] = "little";
    if (find_entry(file, "", aclop_span_of("byteorder"), &entry)) {
        aclop_extent where;
        ACLOP_TRY(aclop_zip_contents(file->zip, &entry, remedy, &where));
        where.size = aclop_min(where.size, sizeof order - 1);
        order[where.size] = '\0';
        ACLOP_TRY(aclop_input_read(file->zip->input, where, "its byte order", order));
    }
    *big_endian = strcmp(order, "big") == 0;
    return *big_endian || strcmp(order, "little") == 0
               ? ACLOP_OK
               : ACLOP_FAIL(ACLOP_ERR_IO, "its byte order is neither little nor big");
}

static aclop_status find_dtype(const torch_file *file, aclop_pickled type, aclop_dtype *dtype) {
    for (int candidate = 0; candidate < ACLOP_DTYPE_COUNT; candidate++) {
        if (is(file, type, type_names[candidate])) {
            *dtype = (aclop_dtype)candidate;
            return ACLOP_OK;
        }
    }
    return ACLOP_FAIL(ACLOP_ERR_TYPE, "tensors of torch.%s are not supported",
                      aclop_show(aclop_pickled_text(&file->pickle, item(file, type, 1))).chars);
}

static bool is_count(aclop_pickled value) {
    return value.kind == ACLOP_PICKLED_INTEGER && value.number >= 0;
}

static bool read_counts(const torch_file *file, aclop_pickled tuple, int rank, int64_t *counts) {
    bool valid = tuple.kind == ACLOP_PICKLED_TUPLE && tuple.length == rank;
    for (int axis = 0; axis < rank && axis < ACLOP_MAX_RANK; axis++) {
        valid &= is_count(item(file, tuple, axis));
        counts[axis] = item(file, tuple, axis).number;
    }
    return valid;
}

/* Whether every element lies among the first `room` of the storage. */
static bool fits(const aclop_tensor *view, const int64_t *strides, int64_t offset, int64_t room) {
    int64_t left = room - 1 - offset;
    for (int axis = 0; axis < view->rank && left >= 0; axis++) {
        const int64_t steps = view->shape[axis] - 1;
        left = steps > 0 && strides[axis] > left / steps ? -1 : left - steps * strides[axis];
    }
    return left >= 0;
}

static aclop_status place(const torch_file *file, aclop_pickled arguments, aclop_dtype dtype,
                          aclop_extent storage, aclop_stored *stored) {
    const aclop_pickled offset = item(file, arguments, OFFSET);
    const int rank = item(file, arguments, SHAPE).length;
    int64_t shape[ACLOP_MAX_RANK] = {0};
    int64_t strides[ACLOP_MAX_RANK] = {0};
    if (!is_count(offset) || !read_counts(file, item(file, arguments, SHAPE), rank, shape) ||
        !read_counts(file, item(file, arguments, STRIDES), rank, strides)) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "the tensor's offset, shape or strides are malformed");
    }
    int64_t bytes = 0;
    if (aclop_store_dense(dtype, rank, shape, storage.offset, stored, &bytes) != ACLOP_OK) {
        return ACLOP_ERR_IO;
    }
    if (bytes == 0) {
        return ACLOP_OK;
    }
    const int64_t room = storage.size / aclop_size_of(dtype);
    if (!fits(&stored->view, strides, offset.number, room)) {
        return ACLOP_FAIL(ACLOP_ERR_IO,
                          "shape %s with strides %s and offset %" PRId64
                          " leaves its storage of %" PRId64 " elements",
                          aclop_list_text(rank, shape).chars, aclop_list_text(rank, strides).chars,
                          offset.number, room);
    }
    stored->offset += offset.number * aclop_size_of(dtype);
    for (int axis = 0; axis < rank; axis++) {
        stored->view.strides[axis] = shape[axis] > 1 ? strides[axis] : 0;
    }
    return ACLOP_OK;
}

static aclop_status describe(const torch_file *file, rebuilding tensor, aclop_stored *stored) {
    const aclop_pickled reference = item(file, tensor.arguments, STORAGE);
    const aclop_pickled storage = item(file, reference, 0);
    const aclop_span key = aclop_pickled_text(&file->pickle, item(file, storage, STORAGE_KEY));
    aclop_zip_entry entry;
    if (reference.kind != ACLOP_PICKLED_PERSISTENT || !find_entry(file, "data/", key, &entry)) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "the tensor's storage, data/%s, is missing",
                          aclop_show(key).chars);
    }
    aclop_dtype dtype = ACLOP_BOOL;
    ACLOP_TRY(find_dtype(file,
                         tensor.has_dtype ? item(file, tensor.arguments, AFTER_HOOKS)
                                          : item(file, storage, STORAGE_TYPE),
                         &dtype));
    aclop_pickled flags = item(file, tensor.arguments, AFTER_HOOKS + tensor.has_dtype);
    if (flags.kind == ACLOP_PICKLED_DICT && aclop_pickled_next(&file->pickle, &flags)) {
        return ACLOP_FAIL(ACLOP_ERR_IO, "the tensor has flags that may change its values, as a "
                                        "negated view has; save tensor.cpu().clone()");
    }
    aclop_extent contents;
    ACLOP_TRY(aclop_zip_contents(file->zip, &entry, remedy, &contents));
    ACLOP_TRY(place(file, tensor.arguments, dtype, contents, stored));
    return read_byte_order(file, &stored->big_endian);
}

static aclop_status locate(torch_file *file, aclop_choice *choice, aclop_stored *stored) {
    rebuilding chosen = {0};
    ACLOP_TRY(aclop_unpickle(&file->pickle, is_allowed));
    ACLOP_TRY(choose(file, choice, &chosen));
    return describe(file, chosen, stored);
}

aclop_status aclop_locate_in_torch(const aclop_zip *zip, const aclop_zip_entry *pickle,
                                   aclop_choice *choice, aclop_stored *stored) {
    aclop_extent where;
    char *bytes = NULL;
    ACLOP_TRY(aclop_zip_contents(zip, pickle, remedy, &where));
    ACLOP_TRY(aclop_input_read_text(zip->input, where, "its pickle", &bytes));
    torch_file file = {zip, pickle->name, {.bytes = {bytes, (size_t)where.size}}};
    (void)aclop_cut_ending(&file.folder, "data.pkl");
    const aclop_status status = locate(&file, choice, stored);
    aclop_pickle_free(&file.pickle);
    free(bytes);
    return status;
}
