// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Cards} from "./Cards.sol";
import {
    AIRDROP_UNITS,
    MADE_PUSHFLIP,
    NO_CARD,
    NO_SEAT,
    Pile,
    PushFlipState,
    Seat,
    SeatStatus,
    Stage,
    TOOK_SECOND_CHANCE
} from "./PushFlipTypes.sol";

/// @notice How a match moves from stage to stage. Who may move, and when, is for the caller to check.
library PushFlipPlay {
    using Cards for Pile;

    uint256 private constant MAX_DEALS = 10;
    uint256 private constant PUSHFLIP_CARDS = 7;

    error HandFull(address player);

    function newDeal(PushFlipState memory state) internal pure {
        ++state.deal;
        (state.stage, state.turn, state.next) = (Stage.SEED, NO_SEAT, NO_CARD);
        (state.link, state.seedHash, state.salt, state.entropy) = (0, 0, 0, 0);
        state.discards.clear();
        for (uint256 i; i < state.seatsTaken; ++i) {
            Seat memory seat = state.seats[i];
            if (seat.status != SeatStatus.QUIT) seat.status = SeatStatus.PLAYING;
            seat.flags = 0;
            seat.hand.clear();
        }
    }

    /// @notice Gives the turn to the first seat that has yet to play, or else ends the deal.
    function passTurn(PushFlipState memory state) internal pure {
        for (uint256 i; i < state.seatsTaken; ++i) {
            if (state.seats[i].status != SeatStatus.PLAYING) continue;
            (state.stage, state.turn) = (Stage.TURN, i);
            return;
        }
        if (countOf(state, SeatStatus.STAYED) > 0) end(state, Stage.WON);
        else if (state.deal == MAX_DEALS) end(state, Stage.RETURNED);
        else newDeal(state);
    }

    function end(PushFlipState memory state, Stage ending) internal pure {
        (state.stage, state.turn) = (ending, NO_SEAT);
    }

    function hit(PushFlipState memory state, uint256 unit) internal pure {
        requireRoom(onTurn(state));
        uint256 scried = state.next;
        (state.stage, state.next) = (Stage.DRAW, NO_CARD);
        if (scried != NO_CARD) reveal(state, scried, unit);
    }

    function stay(PushFlipState memory state) internal pure {
        Seat memory seat = onTurn(state);
        seat.status = SeatStatus.STAYED;
        if (seat.hand.count == PUSHFLIP_CARDS) seat.flags |= MADE_PUSHFLIP;
        passTurn(state);
    }

    function goBust(PushFlipState memory state) internal pure {
        onTurn(state).status = SeatStatus.BUST;
        passTurn(state);
    }

    /// @dev The card that busts a hand, drawn or stolen, is always its last.
    function undoBust(PushFlipState memory state) internal pure {
        Pile memory hand = onTurn(state).hand;
        state.discards.add(hand.take(hand.count - 1));
        state.stage = Stage.TURN;
    }

    /// @return hasMovedOn False if the lobby still waits for what it waited for.
    function quit(PushFlipState memory state, uint256 seat) internal pure returns (bool hasMovedOn) {
        state.seats[seat].status = SeatStatus.QUIT;
        if (countOf(state, SeatStatus.QUIT) == state.seatsTaken) end(state, Stage.RETURNED);
        else if (seat == state.turn && !isCardOwed(state)) passTurn(state);
        else return false;
        return true;
    }

    /// @notice Takes the card that was owed. `state.link` must already be the one that came with it.
    function reveal(PushFlipState memory state, uint256 card, uint256 unit) internal pure {
        Seat memory seat = onTurn(state);
        bool isDrawn = state.stage == Stage.DRAW;
        if (isDrawn) seat.hand.add(card);
        else state.next = card;
        if (seat.status == SeatStatus.QUIT) return passTurn(state);

        if (isDrawn) _act(state, seat, card, unit);
        if (!seat.hand.isBust()) state.stage = Stage.TURN;
        else if (seat.flags & TOOK_SECOND_CHANCE == 0) state.stage = Stage.BUST;
        else goBust(state);
    }

    function requireRoom(Seat memory seat) internal pure {
        require(!seat.hand.isFull(), HandFull(seat.player));
    }

    function onTurn(PushFlipState memory state) internal pure returns (Seat memory) {
        return state.seats[state.turn];
    }

    function isCardOwed(PushFlipState memory state) internal pure returns (bool) {
        return state.stage == Stage.DRAW || state.stage == Stage.SCRY;
    }

    /// @return best The best-scoring seat, other than the one on turn, that has not bust or quit: the earlier on a tie,
    /// or `NO_SEAT`. That is a card's target and, once the match is won, the winner.
    function leader(PushFlipState memory state) internal pure returns (uint256 best) {
        best = NO_SEAT;
        uint256 bestScore;
        for (uint256 i; i < state.seatsTaken; ++i) {
            Seat memory seat = state.seats[i];
            if (i == state.turn || seat.status > SeatStatus.STAYED) continue;
            uint256 score = seat.hand.score();
            if (best == NO_SEAT || score > bestScore) (best, bestScore) = (i, score);
        }
    }

    function seatOf(PushFlipState memory state, address player) internal pure returns (uint256) {
        for (uint256 i; i < state.seatsTaken; ++i) {
            if (state.seats[i].player == player) return i;
        }
        return NO_SEAT;
    }

    function countOf(PushFlipState memory state, SeatStatus status) internal pure returns (uint256 count) {
        for (uint256 i; i < state.seatsTaken; ++i) {
            if (state.seats[i].status == status) ++count;
        }
    }

    function totalStake(PushFlipState memory state) internal pure returns (uint256 total) {
        for (uint256 i; i < state.seatsTaken; ++i) {
            total += state.seats[i].stake;
        }
    }

    function unitsAirdropped(PushFlipState memory state) internal pure returns (uint256 total) {
        for (uint256 i; i < state.seatsTaken; ++i) {
            total += state.seats[i].airdropped;
        }
    }

    function _act(PushFlipState memory state, Seat memory seat, uint256 card, uint256 unit) private pure {
        if (card < Cards.RUG_PULL || card >= Cards.TIMES_TWO) return;
        if (card >= Cards.AIRDROP && card < Cards.VAMPIRE) return _airdrop(state, seat, unit);
        uint256 target = leader(state);
        if (target == NO_SEAT) return;
        Pile memory victim = state.seats[target].hand;
        if (card < Cards.AIRDROP) {
            uint256 index = victim.highestAlpha();
            if (index < victim.count) state.discards.add(victim.take(index));
        } else if (victim.count > 0 && !seat.hand.isFull()) {
            seat.hand.add(victim.take(state.link % victim.count));
        }
    }

    function _airdrop(PushFlipState memory state, Seat memory seat, uint256 unit) private pure {
        uint256 given;
        for (uint256 i; i < state.giftCount; ++i) {
            given += state.gifts[i].amount;
        }
        if ((unitsAirdropped(state) + AIRDROP_UNITS) * unit <= given) seat.airdropped += AIRDROP_UNITS;
    }
}
