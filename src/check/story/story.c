#include "check/story/story.h"

#include "check/marks.h"
#include "check/relation.h"
#include "io/stream.h"
#include "iterate/cursor.h"
#include "numeric/convert.h"
#include "ops/operators.h"
#include "platform/memory.h"
#include "tensor/layout.h"

#include <aclop/view.h>

enum { TASK_LENGTH = 32 * ACLOP_JUDGED };

_Static_assert(ACLOP_JUDGED * sizeof(uint64_t) <= ACLOP_RELATED_BYTES,
               "a bench is related at once");

aclop_story aclop_story_of_copy(const aclop_tensor *tensor, const aclop_tensor *dump) {
    return (aclop_story){.arithmetic = {.dtype = dump->dtype},
                         .dtype = dump->dtype,
                         .input_count = 1,
                         .inputs = {*tensor},
                         .dump = *dump,
                         .verbatim = true};
}

aclop_story aclop_story_of_call(const aclop_call *call, const aclop_tensor *expected,
                                const aclop_tensor *dump) {
    const aclop_operator *op = aclop_operator_of(call);
    aclop_story story = aclop_story_of_copy(expected, dump);
    story.verbatim = false;
    story.arithmetic.scalar = call->scalar;
    if (op == &aclop_operators[ACLOP_GATHER]) {
        story.gathers = true;
        story.inputs[0] = *call->inputs[0];
        story.inputs[1] = *call->inputs[1];
    } else if (aclop_has_bounds(op)) {
        story.arithmetic.op = op;
        story.input_count = op->input_count;
        for (int i = 0; i < op->input_count; i++) {
            (void)aclop_expand(call->inputs[i], dump->rank, dump->shape, &story.inputs[i]);
        }
        if (!aclop_is_float(dump->dtype) && call->scalar.kind == ACLOP_SCALAR_FLOAT) {
            story.arithmetic.scalar = aclop_int((int64_t)call->scalar.as.real);
        }
    }
    return story;
}

static void read_into(void *array, int at, const aclop_tensor *tensor, aclop_dtype dtype,
                      int64_t first, int count) {
    char *to = (char *)array + at * aclop_size_of(dtype);
    const void *elements = aclop_read_elements(tensor, first, count, dtype, to);
    if (elements != to) {
        const int64_t bytes = count * aclop_size_of(dtype);
        memcpy(to, elements, (size_t)bytes);
        aclop_prefetch(elements, bytes, bytes); /* the next arrive while these are judged */
    }
}

/* Where the operands of `position` come from. Shortens *count to those that follow on from there.
 */
static int64_t source_of(const aclop_story *story, int64_t position, int *count) {
    const aclop_misplacement moved = story->misplacement;
    const int64_t length = moved.period ? moved.period : aclop_count_of(&story->dump);
    const bool back = moved.back_from && position >= moved.back_from;
    const int64_t source = (position + (back ? -moved.shift : moved.shift) + length) % length;
    const int64_t before_turn = position < moved.back_from ? moved.back_from - position : *count;
    *count = (int)aclop_min(aclop_min(*count, before_turn), length - source);
    return source;
}

void aclop_load_bench(const aclop_story *story, int64_t first, int count, aclop_bench *bench) {
    for (const int64_t end = first + count; first < end; first += count, bench->count += count) {
        count = (int)(end - first);
        const int64_t source = source_of(story, first, &count);
        read_into(bench->dump, bench->count, &story->dump, story->dump.dtype, first, count);
        if (story->gathers) {
            aclop_look_up(story, source, count, bench);
            continue;
        }
        for (int i = 0; i < story->input_count; i++) {
            read_into(bench->operands[i], bench->count, &story->inputs[i], story->dtype, source,
                      count);
        }
    }
}

void aclop_pass_through(aclop_dtype narrow, aclop_dtype dtype, void *elements, int count,
                        void *scratch) {
    aclop_convert_elements(scratch, narrow, elements, dtype, count);
    aclop_convert_elements(elements, dtype, scratch, narrow, count);
}

static void undo_damage(const aclop_story *story, aclop_bench *bench) {
    const size_t size = aclop_dtype_size(story->dtype);
    if (story->swaps_bytes) {
        aclop_reorder_bytes(bench->dump, size, (size_t)bench->count, !aclop_host_is_big_endian());
    }
    for (int i = 0; story->flipped_bits && i < bench->count; i++) {
        aclop_store_integer(story->dtype, bench->dump, i,
                            aclop_load_bits(bench->dump, size, i) ^ story->flipped_bits);
    }
}

/* Only a value that the narrow type holds can have come out of it. */
static void require_held(aclop_dtype narrow, const aclop_story *story, aclop_bench *bench) {
    const size_t size = aclop_dtype_size(story->dtype);
    memcpy(bench->scratch[0], bench->dump, (size_t)bench->count * size);
    aclop_pass_through(narrow, story->dump.dtype, bench->scratch[0], bench->count,
                       bench->scratch[1]);
    for (int i = 0; i < bench->count; i++) {
        const bool held =
            aclop_load_bits(bench->scratch[0], size, i) == aclop_load_bits(bench->dump, size, i);
        bench->matches[i] &= held || (aclop_is_float(story->dtype) && isnan(bench->values[i]));
    }
}

static void match_verbatim(aclop_dtype dtype, aclop_bench *bench) {
    const aclop_tensor due = aclop_vector(bench->operands[0], dtype, bench->count);
    const aclop_tensor dump = aclop_vector(bench->dump, dtype, bench->count);
    aclop_relations relations;
    aclop_relate(&dump, &due, dtype, 0, bench->count, &relations);
    for (int i = 0; i < bench->count; i++) {
        bench->matches[i] = !(relations.each[i] & ACLOP_UNEQUAL);
    }
}

static void match(const aclop_story *story, bool precise, aclop_bench *bench) {
    if (story->verbatim) {
        match_verbatim(story->dtype, bench);
        return;
    }
    undo_damage(story, bench);
    for (int i = 0; story->inputs_through && i < story->input_count; i++) {
        aclop_pass_through(story->inputs_through, story->dtype, bench->operands[i], bench->count,
                           bench->scratch[0]);
    }
    if (aclop_is_float(story->arithmetic.dtype)) {
        aclop_match_floats(story, precise, bench);
    } else {
        aclop_match_integers(story, bench);
    }
    const aclop_dtype last =
        story->result_through ? story->result_through : story->arithmetic.dtype;
    if (last != story->dump.dtype) {
        require_held(last, story, bench);
    }
}

static void begin(const aclop_story *story, aclop_bench *bench) {
    if (aclop_is_float(story->arithmetic.dtype)) {
        aclop_begin_bounds(&story->arithmetic, &bench->bounds);
    }
}

int aclop_count_matches(const aclop_story *story, const int64_t *positions, int count,
                        aclop_bench *bench) {
    begin(story, bench);
    bench->count = 0;
    for (int i = 0; i < count; i++) {
        aclop_load_bench(story, positions[i], 1, bench);
        bench->wanted[i] = 1;
    }
    match(story, true, bench);
    int matches = 0;
    for (int i = 0; i < count; i++) {
        matches += bench->matches[i];
    }
    return matches;
}

typedef struct clearing {
    const aclop_story *story;
    bool precise;
    aclop_bench *benches;
    uint64_t *marks;
    int64_t count;
} clearing;

static void clear_part(void *context, int64_t task, int worker) {
    const clearing *job = context;
    aclop_bench *bench = &job->benches[worker];
    const int64_t end = aclop_min(job->count, (task + 1) * TASK_LENGTH);
    for (int64_t next = task * TASK_LENGTH;
         (next = aclop_next_mark(job->marks, next, end)) < end;) {
        const int64_t first = next & -64;
        uint64_t *words = job->marks + first / 64;
        next = aclop_min(end, first + ACLOP_JUDGED);
        bench->count = 0;
        aclop_load_bench(job->story, first, (int)(next - first), bench);
        for (int64_t i = 0; i < aclop_mark_words(bench->count); i++) {
            aclop_unpack_marks(words[i], bench->wanted + 64 * i);
        }
        match(job->story, job->precise, bench);
        for (int64_t i = 0; i < aclop_mark_words(bench->count); i++) {
            words[i] &= ~aclop_pack_marks(bench->matches + 64 * i, 1);
        }
    }
}

void aclop_clear_matches(const aclop_story *story, bool precise, const aclop_workshop *workshop,
                         uint64_t *marks) {
    clearing job = {story, precise, workshop->benches, marks, aclop_count_of(&story->dump)};
    for (int worker = 0; worker < workshop->team.workers; worker++) {
        begin(story, &job.benches[worker]);
    }
    aclop_run_tasks(workshop->team, (job.count + TASK_LENGTH - 1) / TASK_LENGTH, clear_part, &job);
}
