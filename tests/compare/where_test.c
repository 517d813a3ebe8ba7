/* Planted regions must be found with their pattern, and chance must not be taken for one. */
#include "support/files.h"
#include "support/random.h"

enum { LONGEST = 1 << 17 };

static random_source chance;
static float actual[LONGEST], expected[LONGEST];
static int rows, columns, count;

/* What a bad region does to its elements. */
typedef enum fault { ALWAYS_WRONG, ZEROS_AFTER_RELU, HALF_WRONG, FAULTS } fault;

static void start(int row_count, int column_count, fault kind) {
    rows = row_count;
    columns = column_count;
    count = rows * columns;
    for (int i = 0; i < count; i++) {
        const uint64_t bits = random_bits(&chance);
        actual[i] = expected[i] =
            kind == ZEROS_AFTER_RELU && bits >> 63 ? 0 : (float)(bits % 999 + 1);
    }
}

static void spoil(int from, int end, fault kind) {
    for (int i = from < 0 ? 0 : from; i < end && i < count; i++) {
        actual[i] = kind == ZEROS_AFTER_RELU                   ? 0
                    : kind == HALF_WRONG && one_in(&chance, 2) ? expected[i]
                                                               : -expected[i];
    }
}

/* Whatever the pattern, it covers the failures and no more. */
static aclop_where locate(void) {
    const aclop_tensor a = aclop_matrix(actual, ACLOP_F32, rows, columns);
    const aclop_tensor e = aclop_matrix(expected, ACLOP_F32, rows, columns);
    aclop_comparison c;
    assert_ok(aclop_compare(&a, &e, NULL, &c));
    const aclop_where w = c.where;
    int64_t first = -1, last = -1, lowest = count, highest = -1;
    for (int i = 0; i < count; i++) {
        if (actual[i] != expected[i]) {
            const int64_t offset = w.period ? (i + w.period - w.phase) % w.period : 0;
            first = first < 0 ? i : first;
            last = i;
            lowest = offset < lowest ? offset : lowest;
            highest = offset > highest ? offset : highest;
        }
    }
    assert_int_equal(w.pattern == ACLOP_PATTERN_NONE, first < 0);
    assert_int_equal(w.pattern == ACLOP_PATTERN_SINGLE, first >= 0 && first == last);
    assert_true(first < 0 || (w.first == first && w.last == last));
    if (w.pattern == ACLOP_PATTERN_PERIODIC) {
        assert_true(w.phase >= 0 && w.phase < w.period && w.width < w.period);
        assert_true(lowest == 0 && highest == w.width - 1);
    }
    return w;
}

/* Of any size from low to high, with small ones as common as large ones. */
static int any_size(int low, int high) {
    int size;
    do {
        size = low + random_below(&chance, INT64_C(1) << random_below(&chance, 18));
    } while (size > high);
    return size;
}

typedef bool trial(fault kind);

/* A region that is right in places can by chance look like something else, but rarely does. */
static void holds(trial *attempt, int misses_in_a_hundred) {
    const char *more = getenv("ACLOP_TEST_TRIALS");
    const int trials = more ? (int)strtol(more, NULL, 10) : 100;
    for (fault kind = 0; kind < FAULTS; kind++) {
        int misses = 0;
        chance.seed = kind;
        for (int i = 0; i < trials; i++) {
            if (!attempt(kind)) {
                const aclop_where w = locate();
                print_message("fault %d, %dx%d: %s, %d to %d, period %d, width %d\n", (int)kind,
                              rows, columns, aclop_pattern_name(w.pattern), (int)w.first,
                              (int)w.last, (int)w.period, (int)w.width);
                misses++;
            }
        }
        assert_in_range(misses, 0, kind == ALWAYS_WRONG ? 0 : misses_in_a_hundred * trials / 100);
    }
}

static int shortest_region(fault kind) {
    return kind == ALWAYS_WRONG ? 2 : kind == ZEROS_AFTER_RELU ? 12 : 24;
}

static bool finds_a_tail(fault kind) {
    const int length = any_size(shortest_region(kind), 9000);
    start(1, length + any_size(shortest_region(kind) + 6, 9000), kind);
    spoil(count - length, count, kind);
    return locate().pattern == ACLOP_PATTERN_TAIL;
}

static bool finds_a_block(fault kind) {
    const int length = any_size(shortest_region(kind), 9000);
    const int from = any_size(0, 9000);
    start(1, from + length + any_size(32, 9000), kind);
    spoil(from, from + length, kind);
    return locate().pattern == ACLOP_PATTERN_BLOCK;
}

static bool finds_the_ends_of_rows(fault kind) {
    const int length = any_size(16, 3000);
    const int width = any_size(kind == ALWAYS_WRONG ? 1 : 4, length / 2);
    start(any_size(kind == ALWAYS_WRONG ? 3 : 12, 40), length, kind);
    for (int end = length; end <= count; end += length) {
        spoil(end - width, end, kind);
    }
    return locate().period == length;
}

/* The shape gives no hint of the tile. */
static bool finds_any_tile(fault kind) {
    const int period = any_size(2, 3000);
    const int width = any_size(1, kind == ALWAYS_WRONG && period > 5 ? period - 3 : period / 2);
    start(1, period * any_size(kind == ALWAYS_WRONG ? 9 : 36, 40) + 64, kind);
    for (int from = random_below(&chance, period) - period; from < count; from += period) {
        spoil(from, from + width, kind);
    }
    return locate().period == period;
}

static bool all_over_is_scattered(fault kind) {
    start(any_size(1, 64), any_size(32, 512), kind);
    spoil(0, count, kind);
    return locate().pattern == ACLOP_PATTERN_SCATTERED;
}

static bool noise_is_scattered(fault kind) {
    start(any_size(4, 64), any_size(256, 512), kind);
    const int rarity = any_size(2, count / 30);
    const bool mostly_wrong = one_in(&chance, 4);
    for (int i = 0; i < count; i++) {
        spoil(i, i + (one_in(&chance, rarity) != mostly_wrong), kind);
    }
    return locate().pattern == ACLOP_PATTERN_SCATTERED;
}

static bool a_few_strays_are_scattered(fault kind) {
    start(16, 1000, kind);
    for (int strays = random_between(&chance, 2, 6); strays > 0; strays--) {
        actual[random_below(&chance, count)] = -1;
    }
    return locate().pattern == ACLOP_PATTERN_SCATTERED;
}

/* Some whole rows, whose distances are not all alike. */
static bool uneven_blocks_are_scattered(fault kind) {
    start(64, any_size(64, 512), kind);
    const int blocks = random_between(&chance, 2, 5);
    for (int i = 0, row = 0, step = random_between(&chance, 3, 5); i < blocks; i++) {
        spoil(row * columns, (row + 1) * columns, kind);
        row += step + 3 * i;
    }
    return locate().pattern == ACLOP_PATTERN_SCATTERED;
}

static void regions_are_found(void **state) {
    (void)state;
    holds(finds_a_tail, 2);
    holds(finds_a_block, 2);
    holds(finds_the_ends_of_rows, 2);
    holds(finds_any_tile, 2);
}

static void chance_makes_no_pattern(void **state) {
    (void)state;
    holds(all_over_is_scattered, 1);
    holds(noise_is_scattered, 1);
    holds(a_few_strays_are_scattered, 1);
    holds(uneven_blocks_are_scattered, 0);
}

/* '#' fails, '.' is right, and '0' is right because 0 is due. */
static aclop_pattern pattern_of(int row_count, const char *picture) {
    start(row_count, (int)strlen(picture) / row_count, ALWAYS_WRONG);
    for (int i = 0; i < count; i++) {
        actual[i] = picture[i] == '.' ? actual[i] : 0;
        expected[i] = picture[i] == '0' ? 0 : expected[i];
    }
    return locate().pattern;
}

static void small_tensors_read_as_they_look(void **state) {
    (void)state;
    assert_int_equal(pattern_of(1, "#"), ACLOP_PATTERN_SINGLE);
    assert_int_equal(pattern_of(1, "##"), ACLOP_PATTERN_SCATTERED);
    assert_int_equal(pattern_of(1, "..##"), ACLOP_PATTERN_TAIL);
    assert_int_equal(pattern_of(1, ".##."), ACLOP_PATTERN_BLOCK);
    assert_int_equal(pattern_of(1, "#......#"), ACLOP_PATTERN_SCATTERED);
    assert_int_equal(pattern_of(1, "0.0..0.00#0#0#000"), ACLOP_PATTERN_TAIL);
    assert_int_equal(pattern_of(1, "00#0##000#0#0#000"), ACLOP_PATTERN_SCATTERED);
    assert_int_equal(pattern_of(1, "................###.####.#####.."), ACLOP_PATTERN_TAIL);
    assert_int_equal(pattern_of(3, "...#...#...#"), ACLOP_PATTERN_PERIODIC);
    assert_int_equal(pattern_of(1, "..##.......##.......##....."), ACLOP_PATTERN_PERIODIC);
    assert_int_equal(pattern_of(5, ".#####.#####.#####.#####."), ACLOP_PATTERN_SCATTERED);
    assert_int_equal(pattern_of(2, "......########......########"), ACLOP_PATTERN_SCATTERED);
}

static void two_bad_columns_have_the_period_of_a_row(void **state) {
    (void)state;
    for (int length = 500; length <= 512; length += 12) {
        start(64, length, ALWAYS_WRONG);
        for (int row = 0; row < rows; row++) {
            spoil(row * length + 3, row * length + 4, ALWAYS_WRONG);
            spoil(row * length + 200, row * length + 201, ALWAYS_WRONG);
        }
        assert_int_equal(locate().period, length);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(two_bad_columns_have_the_period_of_a_row),
                                       cmocka_unit_test(regions_are_found),
                                       cmocka_unit_test(chance_makes_no_pattern),
                                       cmocka_unit_test(small_tensors_read_as_they_look)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
