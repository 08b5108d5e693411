// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

enum WaitKind {
    PLAYER_ACTION,
    PLAYER_REVEAL,
    TIMED_ADVANCE,
    CHALLENGE_WINDOW
}

/// @param actor Who owes the step; zero if nobody personally does.
/// @param dueAt After this time anyone may `SKIP`, or `ADVANCE` a wait with no actor. Zero: never.
/// @param forfeitAt After this time anyone may `FORFEIT` the actor. Zero: never.
struct Wait {
    WaitKind kind;
    address actor;
    bytes32 subject;
    uint64 dueAt;
    uint64 forfeitAt;
}

/// @param supported A bitmask: 1 `SKIP`, 2 `FORFEIT`, 4 `RESIGN`, 8 `ADVANCE`.
struct LivenessStatus {
    uint8 supported;
    Wait[] waits;
}

/// @notice Tells anyone what a lobby waits for. Its ERC-165 id is 0xae5c86f9. The hub never calls it.
interface IPvpLiveness {
    /// @notice The result depends on the arguments alone.
    function liveness(uint8 phase, bytes calldata config, bytes calldata gameState)
        external
        view
        returns (LivenessStatus memory);
}
