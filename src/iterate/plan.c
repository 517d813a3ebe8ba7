#include "iterate/plan.h"

#include "numeric/dtype.h"
#include "platform/memory.h"
#include "tensor/broadcast.h"
#include "tensor/layout.h"

/* Starts a plan whose axes are the given axes of tensors[0], innermost first. */
static void adopt_axes(aclop_plan *plan, const aclop_tensor *const *tensors, int count,
                       const int *axes, int rank) {
    plan->rank = rank > 0 ? rank : 1;
    plan->operand_count = count;
    plan->shape[0] = 1;
    for (int i = 0; i < rank; i++) {
        plan->shape[i] = tensors[0]->shape[axes[i]];
    }
    for (int t = 0; t < count; t++) {
        aclop_operand *operand = &plan->operands[t];
        const int64_t size = aclop_size_of(tensors[t]->dtype);
        operand->data = tensors[t]->data;
        operand->dtype = tensors[t]->dtype;
        operand->strides[0] = size;
        for (int i = 0; i < rank; i++) {
            operand->strides[i] =
                aclop_broadcast_stride(tensors[t], tensors[0]->rank, axes[i]) * size;
        }
    }
}

static int list_long_axes(const aclop_tensor *tensor, int *axes) {
    int count = 0;
    for (int axis = tensor->rank - 1; axis >= 0; axis--) {
        if (tensor->shape[axis] > 1) {
            axes[count++] = axis;
        }
    }
    return count;
}

static void sort_by_stride(const aclop_tensor *tensor, int *axes, int count) {
    for (int i = 1; i < count; i++) {
        const int axis = axes[i];
        const uint64_t stride = aclop_magnitude(tensor->strides[axis]);
        int at = i;
        for (; at > 0 && aclop_magnitude(tensor->strides[axes[at - 1]]) > stride; at--) {
            axes[at] = axes[at - 1];
        }
        axes[at] = axis;
    }
}

static void reverse_axis(aclop_plan *plan, int axis) {
    for (int t = 0; t < plan->operand_count; t++) {
        aclop_operand *operand = &plan->operands[t];
        operand->data += (plan->shape[axis] - 1) * operand->strides[axis];
        operand->strides[axis] = -operand->strides[axis];
    }
}

void aclop_swap_axes(aclop_plan *plan, int a, int b) {
    const aclop_plan before = *plan;
    plan->shape[a] = before.shape[b];
    plan->shape[b] = before.shape[a];
    for (int t = 0; t < plan->operand_count; t++) {
        plan->operands[t].strides[a] = before.operands[t].strides[b];
        plan->operands[t].strides[b] = before.operands[t].strides[a];
    }
}

static bool continues(const aclop_plan *plan, int inner, int outer) {
    for (int t = 0; t < plan->operand_count; t++) {
        const int64_t *strides = plan->operands[t].strides;
        if ((uint64_t)strides[outer] != (uint64_t)strides[inner] * (uint64_t)plan->shape[inner]) {
            return false;
        }
    }
    return true;
}

void aclop_merge_axes(aclop_plan *plan) {
    int last = 0;
    for (int axis = 1; axis < plan->rank; axis++) {
        if (plan->shape[axis] == 1 || continues(plan, last, axis)) {
            plan->shape[last] *= plan->shape[axis];
            continue;
        }
        last += plan->shape[last] > 1;
        plan->shape[last] = plan->shape[axis];
        for (int t = 0; t < plan->operand_count; t++) {
            plan->operands[t].strides[last] = plan->operands[t].strides[axis];
        }
    }
    plan->rank = last + 1;
}

void aclop_plan_walk(aclop_plan *plan, const aclop_tensor *const *tensors, int count) {
    int axes[ACLOP_MAX_RANK] = {0};
    const int rank = list_long_axes(tensors[0], axes);
    sort_by_stride(tensors[0], axes, rank);
    adopt_axes(plan, tensors, count, axes, rank);
    for (int axis = 0; axis < rank; axis++) {
        if (plan->operands[0].strides[axis] < 0) {
            reverse_axis(plan, axis);
        }
    }
    aclop_merge_axes(plan);
}

void aclop_plan_row_major(aclop_plan *plan, const aclop_tensor *tensor) {
    int axes[ACLOP_MAX_RANK] = {0};
    const int rank = list_long_axes(tensor, axes);
    adopt_axes(plan, &tensor, 1, axes, rank);
}

int64_t aclop_volume(const aclop_plan *plan, const int64_t *box_shape) {
    int64_t volume = 1;
    for (int axis = 0; axis < plan->rank; axis++) {
        volume *= box_shape[axis];
    }
    return volume;
}

static int64_t boxes_along(const aclop_plan *plan, const int64_t *box_shape, int axis) {
    return (plan->shape[axis] - 1) / box_shape[axis] + 1;
}

int64_t aclop_box_count(const aclop_plan *plan, const int64_t *box_shape) {
    int64_t count = 1;
    for (int axis = 0; axis < plan->rank; axis++) {
        count *= boxes_along(plan, box_shape, axis);
    }
    return count;
}

void aclop_grow_box(const aclop_plan *plan, int64_t *box_shape, int64_t volume) {
    for (int axis = 0; axis < plan->rank; axis++) {
        const int64_t others = aclop_volume(plan, box_shape) / box_shape[axis];
        const int64_t multiple = aclop_max(1, volume / others / box_shape[axis]);
        box_shape[axis] = aclop_min(plan->shape[axis], multiple * box_shape[axis]);
    }
}

void aclop_divide_box(const aclop_plan *plan, int64_t *box_shape, int64_t parts) {
    if (aclop_box_count(plan, box_shape) >= 8 * parts) {
        return; /* one more or less makes little difference */
    }
    for (int axis = plan->rank - 1; axis >= 0 && parts > 1; axis--) {
        const int64_t extent = plan->shape[axis];
        const int64_t wanted = (boxes_along(plan, box_shape, axis) + parts - 1) / parts * parts;
        /* Whole lines, so that no two threads write to one. */
        const int64_t unit = axis == 0 ? ACLOP_LINE : 1;
        const int64_t even = ((extent - 1) / wanted / unit + 1) * unit;
        box_shape[axis] = aclop_min(box_shape[axis], even);
        parts /= boxes_along(plan, box_shape, axis);
    }
}

void aclop_cut_box(const aclop_plan *plan, const int64_t *box_shape, int64_t number,
                   aclop_plan *box) {
    *box = *plan;
    for (int axis = 0; axis < plan->rank; axis++) {
        const int64_t boxes = boxes_along(plan, box_shape, axis);
        const int64_t first = number % boxes * box_shape[axis];
        number /= boxes;
        box->shape[axis] = aclop_min(box_shape[axis], plan->shape[axis] - first);
        for (int t = 0; t < plan->operand_count; t++) {
            box->operands[t].data += first * plan->operands[t].strides[axis];
        }
    }
}
