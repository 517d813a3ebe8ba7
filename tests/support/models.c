#include "support/models.h"

const operator_model *const all_models[MODEL_COUNT] = {&addcmul_model, &add_relu_model,
                                                       &round_model, &gather_model};
