/* Checks that this build gives the stored bits. It needs only tests/support, and not CMocka.
 *
 * With --print it runs the oracle instead of the library, and prints the table below. */
#include "support/models.h"
#include "support/number.h"
#include "support/plan.h"
#include "support/silent_model.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL_CALLS = 250, MOST_THREADS = 8 };

/* A column for each of `arithmetics`. */
static const uint64_t stored[MODEL_COUNT + 1][ARITHMETIC_COUNT] = {
    /* aclop_addcmul */
    {0xb72628bbcd2b1248, 0xfa60c9034f30654e, 0x02d7e8ae5bb50bbe, 0xbc4d864983528e3f,
     0x045941fa5cce3d16, 0xc2ac91145569933c, 0x3bba5a783785e570, 0x5aece67ba3e062ea,
     0xd37e33c5aef23d39, 0xd37e33c5aef23d39, 0x91e83acb5f096865, 0xd6c63917ca56b273,
     0xd39de8805fd48cb0},
    /* aclop_add_relu */
    {0xda117a99344139e4, 0xb1de22e855e84e46, 0x0bfd03678606e57e, 0x0bfd03678606e57e,
     0xfe771019375a8cc7, 0xdb58eb1850d56107, 0x2a28f5a79f870384, 0x2a28f5a79f870384,
     0x7e7a72777ebb6bcc, 0x7e7a72777ebb6bcc, 0x6e28fac1c27de1fa, 0xfe771019375a8cc7,
     0xa0bba8ca45e77076},
    /* aclop_round */
    {0xee5b9ef9f5805692, 0xb587b9f8c058a4cf, 0x9595b4fd36c541a7, 0x9595b4fd36c541a7,
     0x536de46d59047ce1, 0xcb0f2f5264c89300, 0x950af71140d3566f, 0x950af71140d3566f,
     0xe2525b8f995b2be5, 0xe2525b8f995b2be5, 0x8b53ad96c5187779, 0xa03103584846a8b6,
     0x6a6640970be44060},
    /* aclop_gather */
    {0x64a554a8d4866142, 0x64a554a8d4866142, 0x64a554a8d4866142, 0x74bd4073f1f1cc67,
     0x660f7656cb4be107, 0x660f7656cb4be107, 0x660f7656cb4be107, 0x9d16e5af4c48b525,
     0xc3e9574567c09ac6, 0xc3e9574567c09ac6, 0x660f7656cb4be107, 0x660f7656cb4be107,
     0x9d16e5af4c48b525},
    /* aclop_silent_check */
    {0xf6e890c8051b4018, 0xf6e890c8051b4018, 0xf6e890c8051b4018, 0xf6e890c8051b4018,
     0xf6e890c8051b4018, 0xf6e890c8051b4018, 0xf6e890c8051b4018, 0xf6e890c8051b4018,
     0x97587e0b39e26929, 0x97587e0b39e26929, 0xf6e890c8051b4018, 0xf6e890c8051b4018,
     0xf6e890c8051b4018},
};

static bool use_oracle;

static void mix(uint64_t *digest, uint64_t bits) {
    *digest = random_bits(&(random_source){.seed = *digest ^ bits});
}

static void mix_elements(uint64_t *digest, const aclop_tensor *tensor) {
    for (cursor c = first(tensor); c.left > 0; advance(&c)) {
        mix(digest, load(tensor, c.at));
    }
}

/* A refusal adds nothing. */
static void mix_call(uint64_t *digest, call *made) {
    if (use_oracle) {
        prediction expected = predict(made);
        if (expected.allowed & just(ACLOP_OK)) {
            mix_elements(digest, &expected.result);
        }
        free(expected.result.data);
    } else if (invoke(made) == ACLOP_OK) {
        mix_elements(digest, written(made));
    }
}

/* Inputs may overlap, with other dtypes or alignments, so that their values depend on byte order.
 * This gives each the values that it has on a little-endian CPU, in memory of its own. */
static call stage_apart(const operator_model *model, const plan *wanted, random_source *random) {
    stores_little_endian = true;
    call made = stage(model, wanted, random);
    stores_little_endian = false;
    for (int i = 0; i < model->input_count; i++) {
        const aclop_tensor staged = made.inputs[i];
        int64_t low;
        int64_t high;
        byte_range(&staged, &low, &high);
        made.inputs[i].data = scene_allocate(&made.memory, high - low + 1) - low;
        for (cursor c = first(&staged); c.left > 0; advance(&c)) {
            uint64_t bits = 0;
            for (int byte = size_of(staged.dtype) - 1; byte >= 0; byte--) {
                bits = bits << 8 | address_of(&staged, c.at)[byte];
            }
            store(&made.inputs[i], c.at, bits);
        }
    }
    return made;
}

static uint64_t digest_small_calls(const operator_model *model, const aclop_options *arithmetic) {
    uint64_t digest = 0;
    for (uint64_t seed = 0; seed < SMALL_CALLS; seed++) {
        random_source random = {.seed = seed};
        plan wanted = random_plan(model, &random, 1000);
        set_arithmetic(&wanted, arithmetic);
        /* Either way gives the same digest on a little-endian CPU, so it takes turns. */
        const bool apart = *(const char *)&(uint16_t){1} == 0 || seed % 4 == 0;
        call made = (apart ? stage_apart : stage)(model, &wanted, &random);
        mix_call(&digest, &made);
        call_free(&made);
    }
    return digest;
}

/* Returns 0 unless every number of threads writes the same bytes. */
static uint64_t digest_large_call(const operator_model *model, aclop_numerics recipe,
                                  uint64_t digest) {
    plan wanted = plan_for_threads(model);
    wanted.numerics = recipe;
    wanted.threads = 1;
    call made = stage(model, &wanted, &(random_source){.seed = 2});
    mix_call(&digest, &made);
    size_t size = (size_t)count_of(&made.out) * sizeof(double);
    void *on_one_thread = memcpy(must_allocate((int64_t)size), made.out.data, size);
    while (!use_oracle && made.options.threads++ < MOST_THREADS) {
        memset(made.out.data, POISON, size);
        if (invoke(&made) != ACLOP_OK || memcmp(made.out.data, on_one_thread, size) != 0) {
            digest = 0;
        }
    }
    free(on_one_thread);
    call_free(&made);
    return digest;
}

static void mix_verdict(uint64_t *digest, int level, const aclop_monitor *after) {
    mix(digest, (uint64_t)level);
    mix(digest, float_bits(ACLOP_F32, after->pre_val));
    mix(digest, float_bits(ACLOP_F32, after->min_val));
    mix(digest, float_bits(ACLOP_F32, after->max_val));
}

static void mix_silent_check(uint64_t *digest, silent_call *made) {
    if (use_oracle) {
        silent_prediction expected = predict_silent(made);
        if (expected.allowed & just(ACLOP_OK)) {
            mix_verdict(digest, expected.level, &expected.after);
        }
    } else if (invoke_silent(made) == ACLOP_OK) {
        aclop_monitor after = state_of(made);
        mix_verdict(digest, (int)load(&made->result, origin), &after);
    }
}

static void mix_norm(uint64_t *digest, const aclop_tensor *gradient) {
    aclop_monitor_report report;
    if (use_oracle) {
        mix(digest, float_bits(ACLOP_F32, norm_of(gradient)));
    } else if (aclop_monitor_step(&(aclop_monitor){0}, gradient, &report, NULL) == ACLOP_OK) {
        mix(digest, float_bits(ACLOP_F32, report.norm));
    }
}

/* Every recipe and device has the same rule, though a device may lack a dtype. */
static uint64_t digest_silent_check(const aclop_options *arithmetic) {
    uint64_t digest = 0;
    for (uint64_t seed = 0; seed < 2000; seed++) {
        random_source random = {.seed = seed};
        silent_call made = random_silent_call(&random, 100);
        made.options = *arithmetic;
        fill_random(&made.tensors[GRAD], &random, seed % 4 == 0);
        mix_norm(&digest, &made.tensors[GRAD]);
        mix_silent_check(&digest, &made);
        silent_call_free(&made);
    }
    return digest;
}

/* Only the recipes make a large call, whose f64 no device treats in a way of its own. */
static uint64_t digest_of(int row, int column) {
    const aclop_options *arithmetic = &arithmetics[column];
    if (row == MODEL_COUNT) {
        return digest_silent_check(arithmetic);
    }
    uint64_t digest = digest_small_calls(all_models[row], arithmetic);
    return column < ACLOP_RECIPE_COUNT
               ? digest_large_call(all_models[row], arithmetic->numerics, digest)
               : digest;
}

int main(int argc, char **argv) {
    use_oracle = argc > 1 && strcmp(argv[1], "--print") == 0;
    int mismatches = 0;
    for (int row = 0; row <= MODEL_COUNT; row++) {
        const char *name = row < MODEL_COUNT ? all_models[row]->name : "aclop_silent_check";
        printf("    /* %s */\n    {", name);
        for (int column = 0; column < ARITHMETIC_COUNT; column++) {
            uint64_t digest = digest_of(row, column);
            bool differs = !use_oracle && digest != stored[row][column];
            printf("0x%016" PRIx64 "%s%s", digest, differs ? " (WRONG)" : "",
                   column + 1 < ARITHMETIC_COUNT ? ", " : "},\n");
            mismatches += differs;
        }
    }
    if (!use_oracle) {
        printf("%d digests differ on %s\n", mismatches, aclop_isa());
    }
    return mismatches > 0;
}
