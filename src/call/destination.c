#include "call/destination.h"

#include "base/error.h"
#include "iterate/copy.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "tensor/overlap.h"
#include "tensor/storage.h"

static aclop_status use_replacement(aclop_destination *output, aclop_route route) {
    output->route = route;
    output->target = &output->replacement;
    return aclop_check_tensor(output->target, "the result", &output->footprint);
}

static aclop_status allocate(const aclop_request *request, aclop_route route,
                             aclop_destination *output) {
    ACLOP_TRY(
        aclop_tensor_allocate(request->dtype, request->rank, request->shape, &output->replacement));
    return use_replacement(output, route);
}

static aclop_status open_plain(const aclop_request *request, aclop_destination *output) {
    for (int i = 0; i < request->input_count; i++) {
        if (request->inputs[i] == request->out) {
            return ACLOP_FAIL(ACLOP_ERR_PARAM,
                              "%s is an input's own struct, which would be lost; pass another",
                              request->argument);
        }
    }
    return allocate(request, ACLOP_ROUTE_NEW, output);
}

static bool an_input_uses_storage(const aclop_request *request) {
    const struct aclop_storage *storage = request->out->storage;
    const uintptr_t begin = (uintptr_t)storage->data;
    const aclop_footprint block = {
        .count = (int64_t)storage->capacity, .begin = begin, .end = begin + storage->capacity};
    for (int i = 0; i < request->input_count; i++) {
        if (request->inputs[i]->storage == storage ||
            aclop_ranges_meet(&block, &request->footprints[i])) {
            return true;
        }
    }
    return false;
}

static const char *obstacle_to_resizing(const aclop_request *request) {
    if (request->form == ACLOP_FORM_INPLACE) {
        return "an in-place call never resizes it";
    }
    if (!request->out->storage) {
        return "it borrows its memory and so cannot be resized";
    }
    return an_input_uses_storage(request) ? "an input uses its memory, so it cannot be resized"
                                          : NULL;
}

static aclop_status resize(const aclop_request *request, aclop_destination *output) {
    const char *obstacle = obstacle_to_resizing(request);
    if (obstacle) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE, "%s has shape %s, not the result's %s, and %s",
                          request->argument, aclop_shape_text(request->out).chars,
                          aclop_list_text(request->rank, request->shape).chars, obstacle);
    }
    struct aclop_storage *storage = request->out->storage;
    int64_t count = 0;
    ACLOP_TRY(aclop_describe(request->dtype, request->rank, request->shape, &output->replacement,
                             &count));
    const size_t bytes = (size_t)(count * aclop_size_of(request->dtype));
    if (bytes <= storage->capacity) {
        output->replacement.storage = storage;
        output->replacement.data = storage->data;
        return use_replacement(output, ACLOP_ROUTE_RESHAPED);
    }
    /* Doubling keeps all the outgrown blocks together smaller than the current one. */
    const size_t doubled = 2 * storage->capacity;
    ACLOP_TRY(aclop_attach_storage(&output->replacement, bytes > doubled ? bytes : doubled, false));
    return use_replacement(output, ACLOP_ROUTE_GROWN);
}

static bool would_clobber_an_input(const aclop_request *request, const aclop_footprint *footprint) {
    for (int i = 0; i < request->input_count; i++) {
        const aclop_tensor *input = request->inputs[i];
        if (aclop_ranges_meet(footprint, &request->footprints[i]) &&
            !(request->elementwise && aclop_is_same_view(request->out, input)) &&
            aclop_shares_bytes(request->out, footprint, input, &request->footprints[i])) {
            return true;
        }
    }
    return false;
}

static bool is_blank(const aclop_tensor *tensor) {
    return !tensor->data && !tensor->storage && tensor->rank == 0 && tensor->dtype == ACLOP_BOOL;
}

aclop_status aclop_open_destination(const aclop_request *request, aclop_destination *output) {
    aclop_tensor *out = request->out;
    ACLOP_TRY(aclop_require(out, request->argument));
    output->out = out;
    if (request->form == ACLOP_FORM_PLAIN || is_blank(out)) {
        return open_plain(request, output);
    }
    ACLOP_TRY(aclop_check_tensor(out, request->argument, &output->footprint));
    if (out->dtype != request->dtype) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "%s has dtype %s, not the result's %s", request->argument,
                          aclop_dtype_name(out->dtype), aclop_dtype_name(request->dtype));
    }
    if (!aclop_has_shape(out, request->rank, request->shape)) {
        return resize(request, output);
    }
    ACLOP_TRY(aclop_check_writable(out, request->argument, &output->footprint));
    if (would_clobber_an_input(request, &output->footprint)) {
        return allocate(request, ACLOP_ROUTE_STAGED, output);
    }
    output->route = ACLOP_ROUTE_DIRECT;
    output->target = out;
    return ACLOP_OK;
}

void aclop_commit_destination(aclop_destination *output) {
    if (output->route == ACLOP_ROUTE_STAGED) {
        aclop_copy_elements(&output->replacement, output->out);
        aclop_tensor_free(&output->replacement);
    } else if (output->route != ACLOP_ROUTE_DIRECT) {
        if (output->route == ACLOP_ROUTE_GROWN) {
            output->replacement.storage->outgrown = output->out->storage;
        }
        *output->out = output->replacement;
    }
}

void aclop_abandon_destination(aclop_destination *output) {
    if (output->route != ACLOP_ROUTE_DIRECT && output->route != ACLOP_ROUTE_RESHAPED) {
        aclop_tensor_free(&output->replacement);
    }
}
