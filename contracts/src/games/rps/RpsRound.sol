// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {NO_SEAT, RpsState} from "./RpsCodec.sol";

/// @notice Who owes what in a round, and who has won. Rock is 1, paper is 2 and scissors are 3.
library RpsRound {
    /// @dev Ties could otherwise go on for ever.
    uint256 private constant ROUNDS_PER_WIN = 5;

    function isRevealing(RpsState memory state) internal pure returns (bool) {
        return state.commitments[0] != 0 && state.commitments[1] != 0;
    }

    /// @notice Whether a seat has yet to make this stage's move.
    function owes(RpsState memory state, uint8 seat) internal pure returns (bool) {
        return isRevealing(state) ? state.picks[seat] == 0 : state.commitments[seat] == 0;
    }

    /// @notice Scores two revealed picks, and clears the round.
    function score(RpsState memory state) internal pure {
        (uint8 first, uint8 second) = (state.picks[0], state.picks[1]);
        // Each pick beats the one before it, in a circle.
        if (first != second) ++state.wins[first == (second % 3) + 1 ? 0 : 1];
        state.lastPicks = 16 * first + second;
        delete state.commitments;
        delete state.picks;
    }

    /// @notice Whether the round that was just scored is the last.
    function isLast(RpsState memory state, uint8 winsNeeded) internal pure returns (bool) {
        return state.wins[0] == winsNeeded || state.wins[1] == winsNeeded || state.round == ROUNDS_PER_WIN * winsNeeded;
    }

    /// @return The seat that has won an ended match; `NO_SEAT` for a draw or a no-contest.
    function winner(RpsState memory state) internal pure returns (uint8) {
        if (state.quitter != NO_SEAT) return 1 - state.quitter;
        if (state.abandoned || state.wins[0] == state.wins[1]) return NO_SEAT;
        return state.wins[0] > state.wins[1] ? 0 : 1;
    }
}
