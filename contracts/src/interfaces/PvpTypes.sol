// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

// The types of chain.wtf's PvP API v2. Member order and widths are the ABI: never change them.

enum LobbyPhase {
    NONE,
    WAITING_FOR_PLAYERS,
    IN_PROGRESS,
    WAITING_RANDOMNESS,
    WAITING_PLAYER_ACTION,
    RESOLVED,
    CANCELLED
}

enum SettlementMode {
    NONE,
    IMMEDIATE,
    CLAIMABLE
}

struct LobbyContext {
    uint256 lobbyId;
    bytes32 lobbyKey;
    address opener;
    address token;
    uint256 pot;
    uint256 participantCount;
    uint256 contributionCount;
    uint16 protocolFeeBps;
    uint32 step;
    LobbyPhase phase;
    bytes config;
    bytes gameState;
}

struct ParticipantContext {
    bool joined;
    uint256 totalStake;
    uint256 contributionCount;
}

struct ContributionRecord {
    uint256 contributionId;
    address participant;
    uint256 amount;
    bytes32 positionId;
    uint256 cumulativePot;
    uint64 contributedAt;
}

struct LobbyOpenResult {
    bytes32 lobbyKey;
    bytes newGameState;
}

struct EntryResult {
    bytes32 positionId;
    bytes newGameState;
}

struct PvpStepResult {
    bytes newGameState;
    LobbyPhase nextPhase;
    bool requestRandomnessNow;
    address[] recipients;
}

struct ClaimQuote {
    address recipient;
    uint256 amount;
    bool valid;
}
