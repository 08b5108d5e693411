// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {
    ClaimQuote,
    EntryResult,
    LobbyContext,
    LobbyOpenResult,
    ParticipantContext,
    PvpStepResult
} from "./PvpTypes.sol";

/// @notice A game's rules, as stateless hooks. Each sees the lobby as it was before the call, and refuses by reverting.
interface IPvpGameV2 {
    function onLobbyOpen(LobbyContext calldata ctx, address opener, bytes calldata openData)
        external
        view
        returns (LobbyOpenResult memory);

    function onEntry(
        LobbyContext calldata ctx,
        ParticipantContext calldata participant,
        address entrant,
        uint256 stake,
        bytes calldata entryData
    ) external view returns (EntryResult memory);

    function onLobbyStart(LobbyContext calldata ctx, address actor, bytes calldata actionData)
        external
        view
        returns (PvpStepResult memory);

    function onPlayerAction(LobbyContext calldata ctx, address actor, bytes calldata actionData)
        external
        view
        returns (PvpStepResult memory);

    function onRandomness(LobbyContext calldata ctx, bytes32 randomness) external view returns (PvpStepResult memory);

    function canCancel(LobbyContext calldata ctx, address actor, bytes calldata cancelData) external view returns (bool);

    function getClaim(LobbyContext calldata ctx, bytes32 claimId, bytes calldata claimData)
        external
        view
        returns (ClaimQuote memory);
}
