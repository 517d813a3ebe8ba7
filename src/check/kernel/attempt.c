#include "check/kernel/attempt.h"

#include "base/error.h"
#include "check/kernel/buffer.h"
#include "check/kernel/poison.h"
#include "generate/palette.h"
#include "generate/random.h"
#include "numeric/dtype.h"
#include "platform/float_env.h"
#include "tensor/layout.h"
#include "tensor/storage.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum { FIRM_EVIDENCE = 24 }; /* failing elements */

typedef struct bench {
    const aclop_kernel_test *test;
    const aclop_options *options;
    const aclop_trial *trial;
    const aclop_operator *op;
    aclop_palette palettes[ACLOP_MAX_INPUTS];
    aclop_buffer inputs[ACLOP_MAX_INPUTS], out;
    aclop_tensor exceptions; /* to the usual poison */
    aclop_call call;
} bench;

/* An input's guards hold ordinary numbers, or valid indices, so that they are safe to read. */
static aclop_status make_input(bench *work, int operand) {
    const aclop_trial *trial = work->trial;
    aclop_buffer *input = &work->inputs[operand];
    aclop_palette *palette = &work->palettes[operand];
    aclop_shape_operand(work->op, trial, operand, &input->view);
    const aclop_input_request request = {
        .op = work->op->name,
        .dtype = work->test->dtype,
        .rank = work->inputs[0].view.rank,
        .shape = work->inputs[0].view.shape,
        .scalar = trial->scalar,
        .seed = aclop_random(work->test->seed, (uint64_t)trial->number),
        .edges = true,
        .index_dtype = trial->index_dtype};
    aclop_mix_palette(&request, work->options, operand, palette);
    input->view.dtype = palette->dtype;
    const bool is_index = !work->op->elementwise && operand == 1;
    const uint64_t guard = is_index ? (uint64_t)aclop_max(trial->axis_length - 1, 0)
                           : palette->dtype == ACLOP_BOOL ? 1
                                                          : UINT64_C(0x3B3B3B3B3B3B3B3B);
    ACLOP_TRY(aclop_make_buffer(input, trial->layout[operand], guard, 0));
    aclop_fill(input->body, palette->dtype, 0, input->length, aclop_sequence_of(palette),
               work->options);
    work->call.inputs[operand] = &input->view;
    return ACLOP_OK;
}

static aclop_status set_up(bench *work) {
    const aclop_trial *trial = work->trial;
    aclop_tensor *out = &work->out.view;
    work->call =
        (aclop_call){.run = work->op->run, .scalar = trial->scalar, .context = work->test->context};
    for (int operand = 0; operand < work->op->input_count; operand++) {
        ACLOP_TRY(make_input(work, operand));
    }
    *out = (aclop_tensor){.dtype = work->test->dtype, .rank = trial->rank};
    memcpy(out->shape, trial->shape, sizeof out->shape);
    ACLOP_TRY(aclop_make_buffer(&work->out, ACLOP_DENSE, aclop_poison_bits(out->dtype),
                                work->test->slack));
    ACLOP_TRY(aclop_tensor_allocate(ACLOP_U8, 1, &trial->count, &work->exceptions));
    ACLOP_TRY(work->call.run(&work->call, out, work->options));
    aclop_poison(out, work->exceptions.data);
    return ACLOP_OK;
}

/* Only the first of each name is kept. */
ACLOP_PRINTF(3, 4)
static void add_symptom(aclop_attempt *attempt, const char *name, const char *format, ...) {
    for (int i = 0; i < attempt->symptom_count; i++) {
        if (strcmp(attempt->symptoms[i].name, name) == 0) {
            return;
        }
    }
    aclop_symptom *symptom = &attempt->symptoms[attempt->symptom_count++];
    va_list arguments;
    va_start(arguments, format);
    *symptom = (aclop_symptom){.name = name};
    (void)vsnprintf(symptom->text, sizeof symptom->text, format, arguments);
    va_end(arguments);
}

/* The kernel gets copies of the descriptions, so that nothing it does to them can mislead us.
 * Returns whether there is a result to judge. */
static bool launch(const bench *work, aclop_attempt *attempt) {
    aclop_tensor inputs[ACLOP_MAX_INPUTS];
    aclop_tensor out = work->out.view;
    aclop_call call = work->call;
    for (int i = 0; i < work->op->input_count; i++) {
        inputs[i] = attempt->operands[i] = work->inputs[i].view;
        call.inputs[i] = &inputs[i];
    }
    const int code = work->test->kernel(&call, &out);
    attempt->skipped = code == ACLOP_SKIP;
    if (code != 0 && code != ACLOP_SKIP) {
        add_symptom(attempt, "kernel-failed", "it returned %d", code);
    } else if (code == 0 && out.data != work->out.view.data) {
        add_symptom(attempt, "kernel-failed",
                    "it replaced out->data instead of writing the elements there");
    }
    return code == 0 && attempt->symptom_count == 0;
}

static void add_reach(aclop_attempt *attempt, const char *name, int64_t bytes, const char *side,
                      const char *buffer, const char *remark) {
    add_symptom(attempt, name, "it wrote as far as %" PRId64 " byte%s %s of %s%s", bytes,
                bytes == 1 ? "" : "s", side, buffer, remark);
}

static void inspect(const aclop_buffer *buffer, const char *name, size_t slack, aclop_damage damage,
                    aclop_attempt *attempt) {
    static const char guard_ends[] = ", where the guard ends";
    const bool may_be_padding = strcmp(name, "out") == 0 && slack == 0 && damage.after < 512;
    if (damage.after > (int64_t)slack) {
        add_reach(attempt, "overrun", damage.after, "past the end", name,
                  damage.after == buffer->after ? guard_ends
                  : may_be_padding              ? "; if its buffers are padded, set .slack"
                                                : "");
    }
    if (damage.before > 0) {
        add_reach(attempt, "underrun", damage.before, "before the start", name,
                  damage.before == ACLOP_GUARD_BYTES ? guard_ends : "");
    }
    if (damage.inside > 0) {
        add_symptom(attempt, "input-written",
                    "it changed %" PRId64 " element%s of %s, from byte %" PRId64
                    " to byte %" PRId64,
                    damage.inside, damage.inside == 1 ? "" : "s", name, damage.first, damage.last);
    }
}

static void inspect_memory(const bench *work, aclop_attempt *attempt) {
    inspect(&work->out, "out", work->test->slack, aclop_inspect_guards(&work->out), attempt);
    for (int i = 0; i < work->op->input_count; i++) {
        aclop_damage damage = aclop_inspect_guards(&work->inputs[i]);
        aclop_restore_body(&work->inputs[i], aclop_sequence_of(&work->palettes[i]), &damage);
        inspect(&work->inputs[i], work->op->input_names[i], 0, damage, attempt);
    }
}

static const char unwritten[] = "unwritten";

/* aclop_check can only guess at `unwritten`, from a region that holds one value. The poison knows:
 * if it is what fails, nothing else is the cause, and if none is left, a runner-up is wrong. */
static void correct_causes(aclop_verdict *verdict, const aclop_finding *poison, bool is_poison) {
    int kept = 0;
    for (int i = 0; i < verdict->cause_count && !is_poison; i++) {
        if (i == 0 || poison->explains > 0 || strcmp(verdict->causes[i].name, unwritten) != 0) {
            verdict->causes[kept++] = verdict->causes[i];
        }
    }
    if (is_poison) {
        verdict->causes[kept++] = *poison;
    }
    verdict->cause_count = kept;
}

/* Poison that is left fails under any rule. A wrong element of one or two bytes may match it by
 * chance, so there it must account for more of the failures to be named. */
static aclop_status judge(const bench *work, aclop_attempt *attempt) {
    aclop_verdict *verdict = &attempt->verdict;
    const aclop_tensor *out = &work->out.view;
    ACLOP_TRY(aclop_check(&work->call, out, work->test->rule, verdict, work->options));
    const int64_t left = aclop_count_poison(out, work->exceptions.data);
    const int64_t failed = verdict->comparison.failed;
    const int64_t size = aclop_size_of(out->dtype);
    aclop_finding poison = {.name = unwritten, .explains = left};
    (void)snprintf(poison.text, sizeof poison.text,
                   "%" PRId64 " element%s what out was filled with", left,
                   left == 1 ? " still holds" : "s still hold");
    if (!verdict->passed) {
        const bool is_poison = left > 0 && 10 * left >= 9 * failed;
        const bool is_certain = is_poison && (size > 1 || left > 1);
        correct_causes(verdict, &poison, is_poison);
        attempt->symptoms[attempt->symptom_count++] = (aclop_symptom){
            verdict->cause_count > 0 ? verdict->causes[0].name : aclop_unknown_fault,
            .is_slight = !is_certain && failed < FIRM_EVIDENCE};
    }
    const bool may_be_chance = size == 1 || (size == 2 && (left < 4 || 32 * left < failed));
    if (left > 0 && (verdict->passed || !may_be_chance)) {
        add_symptom(attempt, unwritten, "%s", poison.text);
    }
    return ACLOP_OK;
}

static aclop_status attempt_on(bench *work, aclop_attempt *attempt) {
    aclop_float_env saved;
    aclop_float_env_enter(&saved);
    const aclop_status status = set_up(work);
    aclop_float_env_leave(&saved);
    ACLOP_TRY(status);
    const bool has_result = launch(work, attempt);
    inspect_memory(work, attempt);
    return has_result ? judge(work, attempt) : ACLOP_OK;
}

aclop_status aclop_attempt_trial(const aclop_kernel_test *test, const aclop_options *options,
                                 const aclop_trial *trial, aclop_attempt *attempt) {
    bench *work = calloc(1, sizeof *work);
    if (!work) {
        return ACLOP_FAIL(ACLOP_ERR_MEMORY, "out of memory for a trial");
    }
    work->test = test;
    work->options = options;
    work->trial = trial;
    work->op = aclop_operator_named(test->op);
    attempt->symptom_count = 0;
    const aclop_status status = attempt_on(work, attempt);
    for (int i = 0; i < ACLOP_MAX_INPUTS; i++) {
        aclop_tensor_free(&work->inputs[i].block);
    }
    aclop_tensor_free(&work->out.block);
    aclop_tensor_free(&work->exceptions);
    free(work);
    return status;
}
