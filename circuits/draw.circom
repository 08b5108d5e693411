// SPDX-License-Identifier: GPL-3.0-only
pragma circom 2.2.0;

include "circomlib/circuits/bitify.circom";

// The undrawn cards are a 10 × 10 bitmap, with card c in row c \ 10 and column c % 10. A row is one number: its ten
// bits, plus 1024 times the count of undrawn cards in the rows before it.
function fullRows(size) {
    var rows[10];
    for (var row = 0; row < 10; row++) rows[row] = 1024 * 10 * row;
    for (var card = 0; card < size; card++) rows[card \ 10] += 1 << (card % 10);
    return rows;
}

// `out` is `options[index]`, and `isChosen` is 1 there and 0 elsewhere. Every option must be below 2^17.
template Choose(count) {
    signal input options[count];
    signal input index;
    signal output isChosen[count];
    signal output out;

    var found = 0;
    for (var i = 0; i < count; i++) {
        isChosen[i] <-- index == i;
        found += isChosen[i] * options[i];
    }
    out <-- found;

    // Tagged with their places, no two options are equal, so at most one flag is not zero. The flags sum to 1, which
    // makes them bits at no further cost.
    var flags = 0;
    var place = 0;
    for (var i = 0; i < count; i++) {
        isChosen[i] * (options[i] - out + (i - index) * 2 ** 17) === 0;
        flags += isChosen[i];
        place += isChosen[i] * i;
    }
    flags === 1;
    place === index;
}

// `card` is undrawn, and exactly `rank` undrawn cards are below it. So `rank` is less than the count of undrawn cards.
template Draw() {
    signal input rows[10];
    signal input rank;
    signal input card;
    signal output rowsAfter[10];

    component rankBits = Num2Bits(7);
    rankBits.in <== rank;

    component row = Choose(10);
    row.options <== rows;
    row.index <-- card \ 10;

    // A column's option is the count of undrawn cards to its left. A drawn card's is 128 more, which no rank reaches.
    signal isUndrawn[10];
    component column = Choose(10);
    var bitmap = 0;
    var toTheLeft = 0;
    for (var i = 0; i < 10; i++) {
        isUndrawn[i] <-- (row.out >> i) & 1;
        isUndrawn[i] * (isUndrawn[i] - 1) === 0;
        column.options[i] <== toTheLeft + 128 * (1 - isUndrawn[i]);
        bitmap += isUndrawn[i] * 2 ** i;
        toTheLeft += isUndrawn[i];
    }
    column.index <== card - 10 * row.index;

    // Every term is small, so this holds in the integers. Its low ten bits make `isUndrawn` the row's own, and the rest
    // makes `rank` the count in the earlier rows plus the column's option.
    row.out === bitmap + 1024 * (rank - column.out);

    var cardBit = 0;
    for (var i = 0; i < 10; i++) cardBit += column.isChosen[i] * 2 ** i;
    var isPastCard = 0;
    for (var i = 0; i < 10; i++) {
        rowsAfter[i] <== rows[i] - row.isChosen[i] * cardBit - 1024 * isPastCard;
        isPastCard += row.isChosen[i];
    }
}
