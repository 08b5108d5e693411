// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {PushFlipPlay} from "./PushFlipPlay.sol";
import {
    AIRDROP_UNITS,
    BOUGHT_SCRY,
    Bounty,
    BountyKind,
    EntryKind,
    Gift,
    MAX_BOUNTIES,
    MAX_GIFTS,
    NO_CARD,
    NO_SEAT,
    PushFlipConfig,
    PushFlipState,
    Seat,
    Stage,
    TOOK_SECOND_CHANCE
} from "./PushFlipTypes.sol";

struct Entry {
    address entrant;
    uint256 stake;
    EntryKind kind;
    BountyKind bounty;
    uint256 threshold;
}

/// @notice Every way in which money joins the pot. Each has a position of its own.
library PushFlipEntries {
    using PushFlipPlay for PushFlipState;

    uint256 private constant MIN_STAKE_UNITS = 100;
    uint256 private constant MIN_BOUNTY_UNITS = 10;
    uint256 private constant SECOND_CHANCE_UNITS = 50;
    uint256 private constant SCRY_UNITS = 25;
    /// @dev The most that a table can hold then fits a pot, so that no deposit can shut out a bond or a burn.
    uint256 private constant MAX_DEPOSIT = 1 << 240;

    uint256 private constant BOND_POSITION = 0x100;
    uint256 private constant TREASURY_POSITION = 0x200;
    uint256 private constant FIRST_BOUNTY_POSITION = 0x300;
    uint256 private constant BURN_POSITION = 0x400;

    error MalformedEntry(uint256 size);
    error UnknownEntry(uint256 kind, uint256 bounty, uint256 threshold);
    error EntryOutOfStage(EntryKind kind, Stage stage);
    error StakeOutOfRange(uint256 stake, uint256 minimum, uint256 maximum);
    error TooManyEntries(EntryKind kind, uint256 limit);
    error AlreadySeated(address player);
    error DealerCannotSit(address dealer);
    error SeatsEmpty(uint256 taken, uint256 seatCount);
    error WrongEntrant(address entrant, address expected);
    error AlreadyBought(EntryKind kind);
    error NextCardKnown(uint256 card);

    function decode(address entrant, uint256 stake, bytes calldata data) internal pure returns (Entry memory entry) {
        (entry.entrant, entry.stake) = (entrant, stake);
        if (data.length == 0) return entry;
        require(data.length == 96, MalformedEntry(data.length));
        (uint256 kind, uint256 bounty, uint256 threshold) = abi.decode(data, (uint256, uint256, uint256));
        require(
            kind <= uint256(type(EntryKind).max)
                && bounty <= (kind == uint256(EntryKind.BOUNTY) ? uint256(type(BountyKind).max) : 0)
                && threshold <= (bounty == uint256(BountyKind.SCORE_ABOVE) ? type(uint32).max : 0),
            UnknownEntry(kind, bounty, threshold)
        );
        (entry.kind, entry.bounty, entry.threshold) = (EntryKind(kind), BountyKind(bounty), threshold);
    }

    function admit(PushFlipState memory state, PushFlipConfig memory config, Entry memory entry)
        internal
        view
        returns (uint256 position)
    {
        EntryKind kind = entry.kind;
        Stage stage = kind == EntryKind.SCRY ? Stage.TURN : kind == EntryKind.SECOND_CHANCE ? Stage.BUST : Stage.SEATING;
        require(state.stage == stage, EntryOutOfStage(kind, state.stage));
        if (kind == EntryKind.SEAT) return _seat(state, config, entry);
        if (kind == EntryKind.BOND) return _bond(state, config, entry);
        if (kind == EntryKind.TREASURY) return _gift(state, config.unit, entry);
        if (kind == EntryKind.BOUNTY) return _bounty(state, config.unit, entry);
        return _burn(state, config.unit, entry);
    }

    function _seat(PushFlipState memory state, PushFlipConfig memory config, Entry memory entry)
        private
        view
        returns (uint256 index)
    {
        require(entry.entrant != config.dealer, DealerCannotSit(entry.entrant));
        require(state.seatOf(entry.entrant) == NO_SEAT, AlreadySeated(entry.entrant));
        index = state.seatsTaken++;
        _checkCount(entry, index, config.seatCount);
        _checkStake(entry, MIN_STAKE_UNITS * config.unit, MAX_DEPOSIT);
        Seat memory seat = state.seats[index];
        (seat.player, seat.stake) = (entry.entrant, entry.stake);
        if (state.seatsTaken == config.seatCount) state.since = uint64(block.timestamp);
    }

    function _bond(PushFlipState memory state, PushFlipConfig memory config, Entry memory entry)
        private
        view
        returns (uint256)
    {
        _checkEntrant(entry, config.dealer);
        require(state.seatsTaken == config.seatCount, SeatsEmpty(state.seatsTaken, config.seatCount));
        _checkCount(entry, state.bond == 0 ? 0 : 1, 1);
        uint256 stakes = state.totalStake();
        _checkStake(entry, stakes, 2 * stakes);
        (state.bond, state.since) = (entry.stake, uint64(block.timestamp));
        return BOND_POSITION;
    }

    function _gift(PushFlipState memory state, uint256 unit, Entry memory entry) private pure returns (uint256) {
        _checkCount(entry, state.giftCount, MAX_GIFTS);
        _checkStake(entry, AIRDROP_UNITS * unit, MAX_DEPOSIT);
        Gift memory gift = state.gifts[state.giftCount++];
        (gift.sponsor, gift.amount) = (entry.entrant, entry.stake);
        return TREASURY_POSITION;
    }

    function _bounty(PushFlipState memory state, uint256 unit, Entry memory entry) private pure returns (uint256) {
        uint256 index = state.bountyCount++;
        _checkCount(entry, index, MAX_BOUNTIES);
        _checkStake(entry, MIN_BOUNTY_UNITS * unit, MAX_DEPOSIT);
        Bounty memory bounty = state.bounties[index];
        (bounty.sponsor, bounty.amount) = (entry.entrant, entry.stake);
        (bounty.kind, bounty.threshold) = (entry.bounty, entry.threshold);
        return FIRST_BOUNTY_POSITION + index;
    }

    function _burn(PushFlipState memory state, uint256 unit, Entry memory entry) private view returns (uint256) {
        Seat memory seat = state.onTurn();
        _checkEntrant(entry, seat.player);
        bool isScry = entry.kind == EntryKind.SCRY;
        (uint256 flag, uint256 price) = isScry ? (BOUGHT_SCRY, SCRY_UNITS) : (TOOK_SECOND_CHANCE, SECOND_CHANCE_UNITS);
        require(seat.flags & flag == 0, AlreadyBought(entry.kind));
        _checkStake(entry, price * unit, price * unit);
        if (isScry) {
            PushFlipPlay.requireRoom(seat);
            require(state.next == NO_CARD, NextCardKnown(state.next));
            state.stage = Stage.SCRY;
        } else {
            state.undoBust();
        }
        seat.flags |= flag;
        seat.burned += price;
        state.since = uint64(block.timestamp);
        return BURN_POSITION;
    }

    function _checkEntrant(Entry memory entry, address expected) private pure {
        require(entry.entrant == expected, WrongEntrant(entry.entrant, expected));
    }

    function _checkCount(Entry memory entry, uint256 earlier, uint256 limit) private pure {
        require(earlier < limit, TooManyEntries(entry.kind, limit));
    }

    function _checkStake(Entry memory entry, uint256 minimum, uint256 maximum) private pure {
        require(entry.stake >= minimum && entry.stake <= maximum, StakeOutOfRange(entry.stake, minimum, maximum));
    }
}
