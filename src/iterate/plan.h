/* The order in which to walk tensors of one shape, and cutting that walk into boxes. */
#ifndef ACLOP_ITERATE_PLAN_H
#define ACLOP_ITERATE_PLAN_H

#include <aclop/tensor.h>

enum { ACLOP_MAX_OPERANDS = 4 };

typedef struct aclop_operand {
    char *data;
    aclop_dtype dtype;
    int64_t strides[ACLOP_MAX_RANK]; /* in bytes, by the plan's axes */
} aclop_operand;

/* Axis 0 is the innermost, and there is always at least one. */
typedef struct aclop_plan {
    int rank;
    int64_t shape[ACLOP_MAX_RANK];
    int operand_count;
    aclop_operand operands[ACLOP_MAX_OPERANDS];
} aclop_plan;

/* Plans a walk up through tensors[0]'s memory, in as few axes as all the tensors allow.
 * They are checked, and broadcast to the shape of tensors[0], which is not empty. */
void aclop_plan_walk(aclop_plan *plan, const aclop_tensor *const *tensors, int count);

/* Plans a walk through one such tensor in row-major order. */
void aclop_plan_row_major(aclop_plan *plan, const aclop_tensor *tensor);

void aclop_swap_axes(aclop_plan *plan, int a, int b);

/* Joins each axis to the one inside it where every operand steps evenly across both. */
void aclop_merge_axes(aclop_plan *plan);

/* The number of elements in a box of that shape, and of such boxes in the plan. */
int64_t aclop_volume(const aclop_plan *plan, const int64_t *box_shape);
int64_t aclop_box_count(const aclop_plan *plan, const int64_t *box_shape);

/* Multiplies a box, innermost axis first, as far as `volume` elements allow. */
void aclop_grow_box(const aclop_plan *plan, int64_t *box_shape, int64_t volume);

/* Shrinks a box, outermost axis first, so that the plan has a multiple of `parts` boxes of about
 * one size, as far as its shape allows. */
void aclop_divide_box(const aclop_plan *plan, int64_t *box_shape, int64_t parts);

/* The part of the plan that lies in box `number`. Boxes at the far edges are smaller. */
void aclop_cut_box(const aclop_plan *plan, const int64_t *box_shape, int64_t number,
                   aclop_plan *box);

#endif
