#include "verdict.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The length of the well-formed UTF-8 character at text, or 0. */
static int utf8_length(const unsigned char *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const int length = *text < 0x80   ? 1
                       : *text < 0xC0 ? 0
                       : *text < 0xE0 ? 2
                       : *text < 0xF0 ? 3
                                      : 4;
    uint32_t code = *text & (0xFFU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}

/* A file name may be any bytes, but JSON is Unicode: the others become U+FFFD. */
static void print_name(const char *key, const char *name) {
    printf(",\n  \"%s\": \"", key);
    for (const unsigned char *at = (const unsigned char *)name; *at;) {
        const int length = utf8_length(at);
        if (length == 0 || *at < ' ' || *at == 0x7F) {
            printf("\\u%04x", length == 0 ? 0xFFFDU : *at);
        } else {
            printf("%s%.*s", *at == '"' || *at == '\\' ? "\\" : "", length, (const char *)at);
        }
        at += length == 0 ? 1 : length;
    }
    putchar('"');
}

/* JSON has no NaN or infinity, so those are the strings "nan", "inf" and "-inf". */
static void print_real(const char *before, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const char *quote = fabs(value) <= DBL_MAX ? "" : "\"";
    printf("%s%s%s%s", before, quote, aclop_bits_text(ACLOP_F64, bits).chars, quote);
}

static void print_list(const char *before, const int64_t *values, int count) {
    printf("%s[", before);
    for (int i = 0; i < count; i++) {
        printf("%s%" PRId64, i ? ", " : "", values[i]);
    }
    putchar(']');
}

static void print_element(const char *key, aclop_dtype dtype, double value, uint64_t bits) {
    printf(", \"%s\": ", key);
    if (aclop_dtype_is_float(dtype) || dtype == ACLOP_BOOL) {
        print_real("", value);
    } else {
        printf("%s", aclop_bits_text(dtype, bits).chars);
    }
    printf(", \"%s_bits\": \"0x%0*" PRIx64 "\"", key, 2 * (int)aclop_dtype_size(dtype), bits);
}

static void print_difference(const char *before, const aclop_comparison *comparison,
                             const aclop_difference *pair, bool exists) {
    printf("%s%s", before, exists ? "" : "null");
    if (!exists) {
        return;
    }
    print_list("{\"coordinate\": ", pair->coordinate, comparison->rank);
    print_element("actual", comparison->actual_dtype, pair->actual, pair->actual_bits);
    print_element("expected", comparison->expected_dtype, pair->expected, pair->expected_bits);
    print_real(", \"absolute\": ", pair->absolute);
    print_real(", \"relative\": ", pair->relative);
    if (pair->ulps == ACLOP_INFINITE_ULPS && aclop_dtype_is_float(comparison->actual_dtype)) {
        printf(", \"ulps\": \"inf\"}");
    } else {
        printf(", \"ulps\": %" PRIu64 "}", pair->ulps);
    }
}

static void print_rule(const aclop_comparison *comparison) {
    const aclop_rule *rule = &comparison->rule;
    printf(",\n  \"rule\": {\"name\": \"%s\"", aclop_rule_name(rule->kind));
    if (rule->kind == ACLOP_RULE_ULP) {
        printf(", \"ulps\": %" PRIu64, rule->ulps);
    } else if (rule->kind == ACLOP_RULE_ASCEND) {
        print_real(", \"limit\": ", comparison->ascend_limit);
    } else if (rule->kind != ACLOP_RULE_EXACT) {
        print_real(", \"rtol\": ", rule->rtol);
        print_real(", \"atol\": ", rule->atol);
    }
    putchar('}');
}

static void print_measures(const aclop_comparison *c) {
    printf(",\n  \"count\": %" PRId64 ",\n  \"failed\": %" PRId64 ",\n  \"different\": %" PRId64,
           c->count, c->failed, c->different);
    print_difference(",\n  \"first_failure\": ", c, &c->first_failure, c->failed > 0);
    printf(",\n  \"worst\": [");
    for (int i = 0; i < c->worst_count; i++) {
        print_difference(i ? ",\n    " : "\n    ", c, &c->worst[i], true);
    }
    putchar(']');
    print_difference(",\n  \"max_absolute\": ", c, &c->max_absolute, c->count > 0);
    print_difference(",\n  \"max_relative\": ", c, &c->max_relative, c->count > 0);
    print_difference(",\n  \"max_ulps\": ", c, &c->max_ulps, c->count > 0);
    print_real(",\n  \"mean_relative\": ", c->mean_relative);
    print_real(",\n  \"cosine\": ", c->cosine);
    printf(",\n  \"histogram\": [");
    for (int bucket = 0; bucket < ACLOP_ULP_BUCKETS; bucket++) {
        printf("%s{\"from_ulps\": %" PRIu64 ", \"count\": %" PRId64 "}", bucket ? ", " : "",
               aclop_ulp_bucket_start(bucket), c->histogram[bucket]);
    }
    putchar(']');
}

static void print_recipes_as_json(const aclop_diagnosis *diagnosis) {
    printf(",\n  \"bit_exact_recipes\": [");
    for (int recipe = 0, listed = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        if (diagnosis->exact[recipe]) {
            printf("%s\"%s\"", listed++ ? ", " : "", aclop_numerics_name((aclop_numerics)recipe));
        }
    }
    printf("],\n  \"different_by_recipe\": {");
    for (int recipe = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        const int64_t different = diagnosis->different[recipe];
        printf("%s\"%s\": %s", recipe ? ", " : "", aclop_numerics_name((aclop_numerics)recipe),
               different < 0 ? "null" : aclop_bits_text(ACLOP_I64, (uint64_t)different).chars);
    }
    putchar('}');
}

static void print_json(const verdict *outcome) {
    const aclop_comparison *comparison = &outcome->comparison;
    printf("{\n  \"passed\": %s", comparison->passed ? "true" : "false");
    print_name("actual", outcome->actual);
    if (outcome->expected) {
        print_name("expected", outcome->expected);
    }
    print_name("actual_dtype", aclop_dtype_name(comparison->actual_dtype));
    print_name("expected_dtype", aclop_dtype_name(comparison->expected_dtype));
    print_list(",\n  \"shape\": ", comparison->shape, comparison->rank);
    print_rule(comparison);
    print_measures(comparison);
    if (outcome->diagnosis) {
        print_recipes_as_json(outcome->diagnosis);
    }
    puts("\n}");
}

/* With no exact recipe, the counts tell one bad element in a known recipe from an unknown one. */
static void print_recipes(const aclop_diagnosis *diagnosis) {
    printf("bit-exact recipes: %s\n", diagnosis->recipes);
    if (strcmp(diagnosis->recipes, "none") != 0) {
        return;
    }
    printf("elements differing from each:");
    for (int recipe = 0; recipe < ACLOP_RECIPE_COUNT; recipe++) {
        const int64_t different = diagnosis->different[recipe];
        printf("%s %s %s", recipe ? "," : "", aclop_numerics_name((aclop_numerics)recipe),
               different < 0 ? "refuses the inputs"
                             : aclop_bits_text(ACLOP_I64, (uint64_t)different).chars);
    }
    putchar('\n');
}

exit_status print_verdict(const cli_request *request, const verdict *outcome) {
    if (request->given & OPTION_JSON) {
        print_json(outcome);
    } else {
        puts(aclop_comparison_text(&outcome->comparison).chars);
        if (outcome->diagnosis) {
            print_recipes(outcome->diagnosis);
        }
    }
    return outcome->comparison.passed ? EXIT_PASSED : EXIT_MISMATCH;
}
