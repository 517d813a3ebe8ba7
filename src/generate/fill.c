#include "generate/fill.h"

#include "base/integers.h"
#include "iterate/parallel.h"
#include "numeric/convert.h"
#include "numeric/dtype.h"

enum {
    TASK_LENGTH = 16 * ACLOP_FILL_BATCH,
    WORK_PER_ELEMENT = 128 /* drawing one takes as long as moving about this many bytes */
};

typedef struct filling {
    char *array;
    aclop_dtype dtype;
    int64_t first, count;
    aclop_sequence values;
} filling;

static void fill_task(void *context, int64_t task, int worker) {
    static const aclop_dtype unsigned_of_size[] = {
        [1] = ACLOP_U8, [2] = ACLOP_U16, [4] = ACLOP_U32, [8] = ACLOP_U64};
    const filling *job = context;
    const int64_t size = aclop_size_of(job->dtype);
    const bool is_real = job->values.is_real;
    const int64_t end = aclop_min(job->count, (task + 1) * TASK_LENGTH);
    (void)worker;
    for (int64_t done = task * TASK_LENGTH; done < end; done += ACLOP_FILL_BATCH) {
        const int64_t length = aclop_min(ACLOP_FILL_BATCH, end - done);
        uint64_t batch[ACLOP_FILL_BATCH];
        job->values.draw(job->values.context, job->first + done, length, batch);
        aclop_convert_elements(job->array + done * size,
                               is_real ? job->dtype : unsigned_of_size[size], batch,
                               is_real ? ACLOP_F64 : ACLOP_U64, length);
    }
}

void aclop_fill(void *array, aclop_dtype dtype, int64_t first, int64_t count, aclop_sequence values,
                const aclop_options *options) {
    aclop_run_tasks(aclop_team_for(options, count, WORK_PER_ELEMENT),
                    (count + TASK_LENGTH - 1) / TASK_LENGTH, fill_task,
                    &(filling){array, dtype, first, count, values});
}
