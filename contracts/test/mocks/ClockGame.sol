// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {LivenessAction, PvpLiveness} from "../../src/games/PvpLiveness.sol";
import {Wait, WaitKind} from "../../src/interfaces/IPvpLiveness.sol";
import {
    EntryResult,
    LobbyContext,
    LobbyOpenResult,
    LobbyPhase,
    ParticipantContext,
    PvpStepResult
} from "../../src/interfaces/PvpTypes.sol";

/// @notice A game of one wait, whose config is `(address actor, uint64 dueSeconds, uint64 forfeitSeconds)`, with zero
/// for none. A move or a skip restarts the clock; a forfeit or an advance pays the opener. Anyone may cancel.
/// @dev The state is the time of the last step.
contract ClockGame is PvpLiveness {
    function onLobbyOpen(LobbyContext calldata, address, bytes calldata)
        external
        pure
        returns (LobbyOpenResult memory)
    {
        return LobbyOpenResult(0, "");
    }

    function onEntry(LobbyContext calldata ctx, ParticipantContext calldata, address, uint256, bytes calldata)
        external
        pure
        returns (EntryResult memory)
    {
        return EntryResult(0, ctx.gameState);
    }

    function onLobbyStart(LobbyContext calldata, address, bytes calldata) external view returns (PvpStepResult memory) {
        return _restart();
    }

    function onPlayerAction(LobbyContext calldata ctx, address actor, bytes calldata actionData)
        external
        view
        returns (PvpStepResult memory result)
    {
        result = _restart();
        (LivenessAction action, bytes32 subject) = _parseLivenessAction(actionData);
        if (action == LivenessAction.NONE) return result;
        _requireDue(_waits(ctx.phase, ctx.config, ctx.gameState), action, subject);
        if (action == LivenessAction.SKIP) return result;
        result.nextPhase = LobbyPhase.RESOLVED;
        result.recipients = new address[](1);
        result.recipients[0] = _winner(ctx, actor);
    }

    function canCancel(LobbyContext calldata, address, bytes calldata) external pure returns (bool) {
        return true;
    }

    function _winner(LobbyContext calldata ctx, address) internal view virtual returns (address) {
        return ctx.opener;
    }

    function _supportedActions() internal pure override returns (uint8) {
        return SUPPORTS_SKIP | SUPPORTS_FORFEIT | SUPPORTS_ADVANCE;
    }

    function _waits(LobbyPhase phase, bytes calldata config, bytes calldata state)
        internal
        pure
        override
        returns (Wait[] memory waits)
    {
        if (phase != LobbyPhase.WAITING_PLAYER_ACTION) return waits;
        (address actor, uint64 due, uint64 forfeit) = abi.decode(config, (address, uint64, uint64));
        uint64 since = abi.decode(state, (uint64));
        WaitKind kind = actor == address(0) ? WaitKind.TIMED_ADVANCE : WaitKind.PLAYER_ACTION;
        waits = new Wait[](1);
        waits[0] = Wait(kind, actor, "clock", due == 0 ? 0 : since + due, forfeit == 0 ? 0 : since + forfeit);
    }

    function _restart() private view returns (PvpStepResult memory result) {
        (result.newGameState, result.nextPhase) = (abi.encode(block.timestamp), LobbyPhase.WAITING_PLAYER_ACTION);
    }
}
