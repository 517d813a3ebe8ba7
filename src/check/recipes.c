#include "check/recipes.h"

#include "base/error.h"
#include "base/writer.h"
#include "check/marks.h"
#include "check/relation.h"
#include "iterate/parallel.h"
#include "numeric/dtype.h"
#include "numeric/text.h"
#include "tensor/layout.h"

enum { TASK_LENGTH = 1 << 16, NOT_WEIGHED = -1 };

aclop_status aclop_begin_survey(aclop_survey *survey) {
    aclop_footprint footprint;
    ACLOP_TRY(aclop_require(survey->call, "call"));
    if (!survey->call->run) {
        return ACLOP_FAIL(ACLOP_ERR_PARAM, "call->run is NULL");
    }
    return aclop_check_tensor(survey->actual, "actual", &footprint);
}

aclop_options aclop_with_recipe(const aclop_survey *survey, int recipe) {
    return (aclop_options){.numerics = (aclop_numerics)recipe,
                           .threads = survey->options.threads,
                           .saturate = survey->options.saturate,
                           .pool = survey->options.pool};
}

static aclop_status check_result(const aclop_tensor *actual, const aclop_tensor *result) {
    aclop_footprint footprint;
    ACLOP_TRY(aclop_check_tensor(result, "the call's result", &footprint));
    if (actual->dtype != result->dtype) {
        return ACLOP_FAIL(ACLOP_ERR_TYPE, "actual is %s, but the result is %s",
                          aclop_dtype_name(actual->dtype), aclop_dtype_name(result->dtype));
    }
    if (!aclop_has_shape(actual, result->rank, result->shape)) {
        return ACLOP_FAIL(ACLOP_ERR_SHAPE, "actual has shape %s, but the result has %s",
                          aclop_shape_text(actual).chars, aclop_shape_text(result).chars);
    }
    return ACLOP_OK;
}

aclop_status aclop_run_survey(aclop_survey *survey, aclop_options options) {
    if (survey->result.data && options.numerics == survey->held.numerics &&
        options.device == survey->held.device && options.saturate == survey->held.saturate) {
        return ACLOP_OK;
    }
    ACLOP_TRY(survey->call->run(survey->call, &survey->result, &options));
    survey->held = options;
    survey->differing = NOT_WEIGHED;
    return check_result(survey->actual, &survey->result);
}

typedef struct weighing {
    const aclop_survey *survey;
    aclop_trust trust;
    int64_t count;
    int64_t differing[ACLOP_MAX_WORKERS];
} weighing;

/* Keeps only the marks of the elements that have the relation. */
ACLOP_INLINE void keep_marks(uint64_t *marks, const aclop_relations *relations, unsigned relation) {
    for (int64_t i = 0; i < aclop_mark_words(relations->count); i++) {
        const bool any = marks[i] && (relations->any & relation);
        marks[i] &= any ? aclop_pack_marks(relations->each + 64 * i, relation) : 0;
    }
}

ACLOP_INLINE void vouch(uint64_t *marks, const aclop_relations *relations, aclop_trust trust,
                        unsigned unbounded) {
    if (trust == ACLOP_TRUST_BITS) {
        keep_marks(marks, relations, ACLOP_DIFFERS);
        return;
    }
    keep_marks(marks, relations, unbounded);
    if (trust == ACLOP_TRUST_ALL && (relations->any & ACLOP_NOT_FINITE)) {
        keep_marks(marks, relations, ACLOP_UNEQUAL);
    }
}

static void weigh_part(void *context, int64_t task, int worker) {
    weighing *job = context;
    const aclop_survey *survey = job->survey;
    const int64_t end = aclop_min(job->count, (task + 1) * TASK_LENGTH);
    int64_t differing = 0;
    aclop_relations relations;
    for (int64_t first = task * TASK_LENGTH; first < end; first += relations.count) {
        aclop_relate(survey->actual, &survey->result, survey->actual->dtype, first, end,
                     &relations);
        differing += relations.differing;
        if (job->trust != ACLOP_TRUST_NOTHING) {
            vouch(survey->no_floor + first / 64, &relations, job->trust, ACLOP_NO_FLOOR);
            vouch(survey->no_ceiling + first / 64, &relations, job->trust, ACLOP_NO_CEILING);
        }
    }
    job->differing[worker] += differing;
}

void aclop_weigh_result(aclop_survey *survey, aclop_trust trust) {
    weighing job = {survey, trust, aclop_count_of(survey->actual), {0}};
    const aclop_team team =
        aclop_team_for(&survey->options, job.count, 2 * aclop_size_of(survey->actual->dtype));
    aclop_run_tasks(team, (job.count + TASK_LENGTH - 1) / TASK_LENGTH, weigh_part, &job);
    survey->differing = 0;
    for (int worker = 0; worker < team.workers; worker++) {
        survey->differing += job.differing[worker];
    }
}

static void name_recipes(aclop_diagnosis *diagnosis) {
    aclop_writer names = {.buffer = diagnosis->recipes, .size = sizeof diagnosis->recipes};
    for (int recipe = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        diagnosis->exact[recipe] = diagnosis->different[recipe] == 0;
        if (diagnosis->exact[recipe]) {
            aclop_write(&names, "%s%s", names.length ? ", " : "",
                        aclop_numerics_name((aclop_numerics)recipe));
        }
    }
    aclop_write(&names, "%s", names.length ? "" : "none");
}

aclop_status aclop_try_recipes(aclop_survey *survey, bool saturate, aclop_trust trust,
                               aclop_diagnosis *diagnosis) {
    int refusals = 0;
    for (int recipe = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        aclop_options options = aclop_with_recipe(survey, recipe);
        options.saturate = saturate;
        const aclop_status status = aclop_run_survey(survey, options);
        /* Only in these do recipes differ: a negative index, or a scalar that overflows T. */
        const bool refused = status == ACLOP_ERR_INDEX || status == ACLOP_ERR_VALUE;
        if (refused && ++refusals < ACLOP_RECIPE_COUNT) {
            diagnosis->different[recipe] = -1;
            continue;
        }
        ACLOP_TRY(status);
        if (survey->differing == NOT_WEIGHED) {
            aclop_weigh_result(survey, trust);
        }
        diagnosis->different[recipe] = survey->differing;
    }
    name_recipes(diagnosis);
    return ACLOP_OK;
}

aclop_status aclop_try_devices(aclop_survey *survey, aclop_diagnosis *diagnosis) {
    const aclop_tensor *actual = survey->actual;
    for (int device = ACLOP_NO_DEVICE + 1; device < ACLOP_DEVICE_COUNT; device++) {
        aclop_options options = aclop_with_recipe(survey, ACLOP_REFERENCE);
        options.device = (aclop_device)device;
        const aclop_status status = aclop_run_survey(survey, options);
        ACLOP_TRY(status == ACLOP_ERR_MEMORY ? status : ACLOP_OK);
        diagnosis->exact_devices[device] =
            status == ACLOP_OK && aclop_find_relation(actual, &survey->result, actual->dtype,
                                                      ACLOP_DIFFERS, 0) == aclop_count_of(actual);
    }
    return ACLOP_OK;
}

static aclop_status diagnose(aclop_survey *survey, aclop_diagnosis *diagnosis) {
    aclop_diagnosis found = {0};
    aclop_error before;
    aclop_save_error(&before);
    ACLOP_TRY(aclop_begin_survey(survey));
    ACLOP_TRY(aclop_require(diagnosis, "diagnosis"));
    ACLOP_TRY(aclop_try_recipes(survey, survey->options.saturate, ACLOP_TRUST_NOTHING, &found));
    ACLOP_TRY(aclop_try_devices(survey, &found));
    aclop_restore_error(&before);
    *diagnosis = found;
    return ACLOP_OK;
}

aclop_status aclop_diagnose(const aclop_call *call, const aclop_tensor *actual,
                            aclop_diagnosis *diagnosis, const aclop_options *options) {
    aclop_survey survey = {call, actual, .options = options ? *options : (aclop_options){0}};
    const aclop_status status = diagnose(&survey, diagnosis);
    aclop_tensor_free(&survey.result);
    return aclop_finish(__func__, status);
}
