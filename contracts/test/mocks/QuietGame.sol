// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {
    ClaimQuote,
    EntryResult,
    LobbyContext,
    LobbyOpenResult,
    LobbyPhase,
    ParticipantContext,
    PvpStepResult
} from "../../src/interfaces/PvpTypes.sol";

/// @notice A game with no liveness and no rules, which nobody may start or cancel until a test allows it. An action
/// resolves it, with claims under an id that is nobody's address.
contract QuietGame {
    bool private _mayStart;
    bool private _mayCancel;

    error NotYet();

    function allow(bool start, bool cancel) external {
        (_mayStart, _mayCancel) = (start, cancel);
    }

    function onLobbyOpen(LobbyContext calldata, address, bytes calldata)
        external
        pure
        returns (LobbyOpenResult memory)
    {
        return LobbyOpenResult(0, "");
    }

    function onEntry(LobbyContext calldata, ParticipantContext calldata, address, uint256, bytes calldata)
        external
        pure
        returns (EntryResult memory)
    {
        return EntryResult(0, "");
    }

    function onLobbyStart(LobbyContext calldata, address, bytes calldata)
        external
        view
        returns (PvpStepResult memory result)
    {
        if (!_mayStart) revert NotYet();
        result.nextPhase = LobbyPhase.WAITING_PLAYER_ACTION;
    }

    function onPlayerAction(LobbyContext calldata, address, bytes calldata)
        external
        pure
        returns (PvpStepResult memory result)
    {
        result.nextPhase = LobbyPhase.RESOLVED;
    }

    function canCancel(LobbyContext calldata, address, bytes calldata) external view returns (bool) {
        return _mayCancel;
    }

    function getClaim(LobbyContext calldata ctx, bytes32 claimId, bytes calldata)
        external
        pure
        returns (ClaimQuote memory)
    {
        return ClaimQuote(ctx.opener, ctx.pot - ctx.pot * ctx.protocolFeeBps / 10_000, claimId == "prize");
    }
}
