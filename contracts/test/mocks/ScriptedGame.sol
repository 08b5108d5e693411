// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Bps} from "../../src/Bps.sol";
import {IPvpGameV2} from "../../src/interfaces/IPvpGameV2.sol";
import {IPvpLobbyLedgerV2} from "../../src/interfaces/IPvpLobbyLedgerV2.sol";
import {
    ClaimQuote,
    EntryResult,
    LobbyContext,
    LobbyOpenResult,
    LobbyPhase,
    ParticipantContext,
    PvpStepResult
} from "../../src/interfaces/PvpTypes.sol";

/// @notice A game that does as its caller says. It names no rules and has no liveness.
contract ScriptedGame is IPvpGameV2 {
    bytes32 public lobbyKey;
    bytes public entryState;
    bytes public randomnessStep;

    function setLobbyKey(bytes32 key) external {
        lobbyKey = key;
    }

    /// @param state What every entry leads to. Empty: an entry keeps the state.
    function setEntryState(bytes calldata state) external {
        entryState = state;
    }

    /// @param step An encoded `PvpStepResult`. Empty: wait for an action, with the randomness as the state.
    function setRandomnessStep(bytes calldata step) external {
        randomnessStep = step;
    }

    /// @dev `openData` becomes the state.
    function onLobbyOpen(LobbyContext calldata, address, bytes calldata openData)
        external
        view
        returns (LobbyOpenResult memory)
    {
        return LobbyOpenResult(lobbyKey, openData);
    }

    /// @dev The position is the first word of `entryData`, padded on the right.
    function onEntry(LobbyContext calldata ctx, ParticipantContext calldata, address, uint256, bytes calldata entryData)
        external
        view
        returns (EntryResult memory result)
    {
        result = EntryResult(bytes32(entryData), entryState);
        if (result.newGameState.length == 0) result.newGameState = ctx.gameState;
    }

    function onLobbyStart(LobbyContext calldata, address, bytes calldata actionData)
        external
        pure
        returns (PvpStepResult memory)
    {
        return abi.decode(actionData, (PvpStepResult));
    }

    function onPlayerAction(LobbyContext calldata, address, bytes calldata actionData)
        external
        pure
        returns (PvpStepResult memory)
    {
        return abi.decode(actionData, (PvpStepResult));
    }

    function onRandomness(LobbyContext calldata, bytes32 randomness) external view returns (PvpStepResult memory) {
        if (randomnessStep.length > 0) return abi.decode(randomnessStep, (PvpStepResult));
        return PvpStepResult(abi.encode(randomness), LobbyPhase.WAITING_PLAYER_ACTION, false, new address[](0));
    }

    function canCancel(LobbyContext calldata ctx, address actor, bytes calldata) external pure returns (bool) {
        return actor == ctx.opener || ctx.config.length > 0;
    }

    /// @dev `claimData` is the encoded quote. If it is empty, participants share equally, with the dust to the first.
    function getClaim(LobbyContext calldata ctx, bytes32 claimId, bytes calldata claimData)
        external
        view
        returns (ClaimQuote memory quote)
    {
        if (claimData.length > 0) return abi.decode(claimData, (ClaimQuote));
        address claimant = address(uint160(uint256(claimId)));
        (bool joined, uint256 index) = IPvpLobbyLedgerV2(msg.sender).participantIndex(ctx.lobbyId, claimant);
        if (!joined || uint256(claimId) >> 160 != 0) return quote;
        uint256 distributable = ctx.pot - Bps.shareDown(ctx.pot, ctx.protocolFeeBps);
        uint256 dust = index == 0 ? distributable % ctx.participantCount : 0;
        return ClaimQuote(claimant, distributable / ctx.participantCount + dust, true);
    }
}
