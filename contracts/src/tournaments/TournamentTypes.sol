// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @param token Of the entry fee, the prizes and the matches' stakes.
/// @param matchStake What `config` makes each player stake in each match. Usually zero.
/// @param size The most players. A full tournament may start before `closesAt`.
/// @param showUpSeconds How long after a match's lobby opens its players may enter it.
/// @param matchSeconds How long after that the match may last.
/// @param prizeBps Each place's share of the pool, from the first.
/// @param config Of every match's lobby.
struct Terms {
    address game;
    address token;
    uint256 entryFee;
    uint256 matchStake;
    uint8 size;
    uint8 minPlayers;
    uint64 closesAt;
    uint32 showUpSeconds;
    uint32 matchSeconds;
    uint16[] prizeBps;
    bytes config;
}

enum TournamentStatus {
    NONE,
    OPEN,
    DRAWING,
    PLAYING,
    FINISHED,
    CALLED_OFF
}

enum CallOffReason {
    UNFILLED,
    NO_RANDOMNESS,
    STALLED
}

/// @notice What became of one lobby of a match.
enum MatchResult {
    PENDING,
    FIRST_WON,
    SECOND_WON,
    DRAWN,
    FIRST_ABSENT,
    SECOND_ABSENT,
    BOTH_ABSENT,
    CANCELLED,
    TIMED_OUT
}

struct Record {
    uint32 wins;
    uint32 draws;
    uint32 losses;
    uint32 tournaments;
}
