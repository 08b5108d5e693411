// SPDX-License-Identifier: GPL-3.0-only
pragma circom 2.2.0;

include "circomlib/circuits/bitify.circom";

// `digits` are the lowest digits of `word`, in the radices `radix`, `radix - 1` and so on. The caller must hold each
// digit below its radix.
template Digits(radix, count) {
    signal input word;
    signal input quotient;
    signal input digits[count];

    var remainder = 0;
    var span = 1;
    for (var i = 0; i < count; i++) {
        remainder += digits[i] * span;
        span *= radix - i;
    }
    word === quotient * span + remainder;

    // That holds modulo p, so the digits of word + p would pass too. Below this limit the sum cannot reach p.
    // -1 is p - 1, and the span does not divide p, so the limit is p / span, rounded down.
    var limit = (-1) \ span;
    var width = 0;
    while ((limit >> width) != 0) width++;

    component quotientBits = Num2Bits(width);
    quotientBits.in <== quotient;
    component headroomBits = Num2Bits(width);
    headroomBits.in <== limit - 1 - quotient;
}
