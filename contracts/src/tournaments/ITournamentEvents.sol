// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {CallOffReason, MatchResult, Record, Terms} from "./TournamentTypes.sol";

/// @notice The stamp of `EventLog`, and then the hub's count of its own events at that moment. A provider's `logIndex`
/// proves nothing, so that count is what orders the two logs within a block.
struct Mark {
    uint64 seq;
    bytes24 digest;
    uint64 timestamp;
    uint64 hubEventCount;
}

/// @notice The whole history of tournaments and profiles. Rounds count from 1, and all else from 0.
interface ITournamentEvents {
    event CreationSet(address indexed owner, Mark mark, bool isOpen);

    event TournamentCreated(uint256 indexed tournamentId, Mark mark, address creator, Terms terms);

    /// @param entry The player's place in the order of joining.
    event PlayerJoined(
        uint256 indexed tournamentId, Mark mark, address player, uint256 profileId, uint8 entry, uint256 pool
    );

    event DrawRequested(uint256 indexed tournamentId, Mark mark, uint256 lobbyId);

    /// @param players By seed.
    event Seeded(uint256 indexed tournamentId, Mark mark, bytes32 randomness, address[] players);

    /// @param slots Match `i` is `slots[i]` against `slots[slots.length - 1 - i]`. Zero is an empty slot.
    event RoundStarted(uint256 indexed tournamentId, Mark mark, uint8 round, address[] slots);

    /// @param attempt How many lobbies this match had before.
    event MatchOpened(
        uint256 indexed tournamentId, Mark mark, uint8 round, uint8 index, uint8 attempt, uint256 lobbyId
    );

    /// @param isDecided False if the match gets another lobby.
    /// @param advancing Zero if it is undecided, or if both players were absent.
    event MatchRecorded(
        uint256 indexed tournamentId,
        Mark mark,
        uint8 round,
        uint8 index,
        uint256 lobbyId,
        MatchResult result,
        bool isDecided,
        address advancing
    );

    /// @param record The profile's whole record, after the change.
    event RecordChanged(uint256 indexed tournamentId, Mark mark, address player, uint256 profileId, Record record);

    /// @param ranking Every player, by place.
    /// @param prizes For the first places.
    event TournamentFinished(uint256 indexed tournamentId, Mark mark, address[] ranking, uint256[] prizes);

    event TournamentCalledOff(uint256 indexed tournamentId, Mark mark, CallOffReason reason);

    /// @notice A prize, or the entry fee of a tournament that was called off.
    event PlayerPaid(uint256 indexed tournamentId, Mark mark, address player, address to, uint256 amount);

    event ProfileReturned(uint256 indexed tournamentId, Mark mark, address player, uint256 profileId);
}
