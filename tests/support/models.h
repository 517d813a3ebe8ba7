/* The operators that the digests, the fuzzer and the fault sweeps share with their own tests. */
#ifndef TESTS_MODELS_H
#define TESTS_MODELS_H

#include "support/call.h"

extern const operator_model addcmul_model, add_relu_model, round_model, gather_model;

enum { MODEL_COUNT = 4 };
extern const operator_model *const all_models[MODEL_COUNT];

#endif
