/* Ways in which a model kernel goes wrong. Each comment says what `amount` is. */
#ifndef TESTS_ZOO_FAULTS_H
#define TESTS_ZOO_FAULTS_H

#include "zoo/zoo.h"

typedef void fault(launch *run);

/* Tiling. The amount is the elements in a tile, or the cores. */
fault drops_last_tile, zeroes_last_tile, drops_last_element, drops_row_ends, pads_rows_with_nan,
    idles_one_core, does_nothing, repeats_a_tile, misplaces_last_tile, transposes;

/* The amount is a distance in elements. */
fault reads_ahead;

/* The amount is the cores, which share the elements equally. */
fault repeats_first_core;

fault writes_other_half_type, swaps_bytes;

/* The amount is how many elements. */
fault flips_bits;

/* The amount is an operand. */
fault copies_operand, swaps_with_self, reads_first_element, reads_first_row, reads_first_column;

/* The amount is the scalar that it uses, or what it adds to the scalar. */
fault fixes_scalar, offsets_scalar;
fault negates_scalar, truncates_scalar, squares_scalar;

/* The amount is what NaN becomes. */
fault replaces_nan;

/* The amount is a dtype. */
fault narrows_result, narrows_operands, narrows_both, computes_in;

fault sends_scaled_ties_away;

fault flushes_result, flushes_operands, flushes_both;

/* The amount is the bits that are kept. */
fault cuts_index;
fault cuts_index_to_i16, wraps_one_short, reads_index_as_i32, clamps_negative_index,
    mirrors_negative_index, zeroes_negative_lookups;

/* Those with no known cause. For noise, one element in `amount` is wrong. */
fault adds_noise, writes_garbage, drops_last_factor, takes_magnitude, caps_at_one, adds_one,
    reverses, looks_up_next, accumulates, leaks, squares_first_factor;

#endif
