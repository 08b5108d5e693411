// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Pile} from "./PushFlipTypes.sol";

/// @notice The 94 cards, and piles of them. Each kind's ids run from its constant to the next one.
library Cards {
    uint256 internal constant RUG_PULL = 52;
    uint256 internal constant AIRDROP = 62;
    uint256 internal constant VAMPIRE = 72;
    uint256 internal constant TIMES_TWO = 82;
    uint256 internal constant TIMES_THREE = 86;
    uint256 internal constant TIMES_FIVE = 90;
    uint256 internal constant DECK_SIZE = 94;
    uint256 internal constant FULL_HAND = 10;

    function add(Pile memory pile, uint256 card) internal pure {
        pile.cards |= bytes32(card << 248) >> (8 * pile.count++);
    }

    /// @notice Takes a card out. The others close up, in their order.
    function take(Pile memory pile, uint256 index) internal pure returns (uint256 card) {
        card = cardAt(pile, index);
        bytes32 fromIndex = ~bytes32(0) >> (8 * index);
        pile.cards = (pile.cards & ~fromIndex) | ((pile.cards << 8) & fromIndex);
        --pile.count;
    }

    function clear(Pile memory pile) internal pure {
        (pile.count, pile.cards) = (0, 0);
    }

    function cardAt(Pile memory pile, uint256 index) internal pure returns (uint256) {
        return uint8(pile.cards[index]);
    }

    function isFull(Pile memory hand) internal pure returns (bool) {
        return hand.count >= FULL_HAND;
    }

    function isBust(Pile memory hand) internal pure returns (bool) {
        uint256 seen;
        for (uint256 i; i < hand.count; ++i) {
            uint256 value = valueOf(cardAt(hand, i));
            if (value != 0 && seen & (1 << value) != 0) return true;
            seen |= 1 << value;
        }
        return false;
    }

    function score(Pile memory hand) internal pure returns (uint256) {
        (uint256 sum, uint256 factor) = (0, 1);
        for (uint256 i; i < hand.count; ++i) {
            uint256 card = cardAt(hand, i);
            if (card < TIMES_TWO) sum += valueOf(card);
            else factor *= card < TIMES_THREE ? 2 : card < TIMES_FIVE ? 3 : 5;
        }
        return sum * factor;
    }

    /// @return index The hand's count if it has no Alpha.
    function highestAlpha(Pile memory hand) internal pure returns (uint256 index) {
        index = hand.count;
        uint256 highest;
        for (uint256 i; i < hand.count; ++i) {
            uint256 value = valueOf(cardAt(hand, i));
            if (value > highest) (index, highest) = (i, value);
        }
    }

    /// @return 0 for a card that is no Alpha.
    function valueOf(uint256 card) internal pure returns (uint256) {
        return card < RUG_PULL ? (card % 13) + 1 : 0;
    }
}
