// SPDX-License-Identifier: GPL-3.0-only
pragma circom 2.2.0;

include "circomlib/circuits/poseidon.circom";
include "digits.circom";
include "draw.circom";

// `link` commits to the first 54 cards of the one shuffle that the seed behind `seedHash`, `entropy` and `binding` fix.
// shuffle.ts works out the quotients, ranks and cards. Here they are only claims, of which exactly one set passes.
template Deck() {
    var DECK = 94;
    var DRAWS = 54;
    // Each word then has about 90 bits to spare.
    var FIRST = 26;

    signal output link;
    signal output seedHash;
    signal input entropy;
    signal input binding;
    signal input seed;
    signal input quotients[2];
    signal input ranks[DRAWS];
    signal input cards[DRAWS];

    component seedHasher = Poseidon(1);
    seedHasher.inputs <== [seed];
    seedHash <== seedHasher.out;

    // Two words, and the chain's secret tail.
    component mixer = PoseidonEx(3, 3);
    mixer.initialState <== 0;
    mixer.inputs <== [seed, entropy, binding];

    component first = Digits(DECK, FIRST);
    first.word <== mixer.out[0];
    first.quotient <== quotients[0];
    for (var i = 0; i < FIRST; i++) first.digits[i] <== ranks[i];

    component second = Digits(DECK - FIRST, DRAWS - FIRST);
    second.word <== mixer.out[1];
    second.quotient <== quotients[1];
    for (var i = FIRST; i < DRAWS; i++) second.digits[i - FIRST] <== ranks[i];

    var full[10] = fullRows(DECK);
    component draws[DRAWS];
    for (var i = 0; i < DRAWS; i++) {
        draws[i] = Draw();
        if (i == 0) draws[i].rows <== full;
        else draws[i].rows <== draws[i - 1].rowsAfter;
        draws[i].rank <== ranks[i];
        draws[i].card <== cards[i];
    }

    component chain[DRAWS];
    for (var i = DRAWS - 1; i >= 0; i--) {
        chain[i] = Poseidon(2);
        chain[i].inputs[0] <== cards[i];
        if (i == DRAWS - 1) chain[i].inputs[1] <== mixer.out[2];
        else chain[i].inputs[1] <== chain[i + 1].out;
    }
    link <== chain[0].out;
}

component main {public [entropy, binding]} = Deck();
