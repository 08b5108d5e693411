// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IPvpGameV2} from "../interfaces/IPvpGameV2.sol";
import {IPvpRules} from "../interfaces/IPvpRules.sol";
import {
    ClaimQuote,
    EntryResult,
    LobbyContext,
    LobbyOpenResult,
    LobbyPhase,
    ParticipantContext,
    PvpStepResult
} from "../interfaces/PvpTypes.sol";

/// @notice A game with no players, whose lobby asks for randomness once and keeps it. A provider answers only its hub,
/// so this is how a tournament gets the hub's randomness. Listing it also tells indexers where the tournaments are.
/// @dev The state is `abi.encode(uint64 since, bytes32 randomness)`.
contract TournamentDraw is IPvpGameV2, IPvpRules {
    uint256 public constant RANDOMNESS_TIMEOUT = 1 hours;

    address public immutable TOURNAMENTS = msg.sender;

    error NotTournaments(address opener);
    error NoPlayers();

    function rules() external pure returns (string memory id, uint16 version) {
        return ("tournament-draw", 1);
    }

    function onLobbyOpen(LobbyContext calldata, address opener, bytes calldata)
        external
        view
        returns (LobbyOpenResult memory)
    {
        require(opener == TOURNAMENTS, NotTournaments(opener));
        return LobbyOpenResult(0, _state(0));
    }

    function onEntry(LobbyContext calldata, ParticipantContext calldata, address, uint256, bytes calldata)
        external
        pure
        returns (EntryResult memory)
    {
        revert NoPlayers();
    }

    /// @dev Tournaments starts it in the transaction that opens it.
    function onLobbyStart(LobbyContext calldata, address, bytes calldata) external view returns (PvpStepResult memory) {
        return PvpStepResult(_state(0), LobbyPhase.WAITING_RANDOMNESS, true, new address[](0));
    }

    function onPlayerAction(LobbyContext calldata, address, bytes calldata)
        external
        pure
        returns (PvpStepResult memory)
    {
        revert NoPlayers();
    }

    function onRandomness(LobbyContext calldata, bytes32 randomness) external view returns (PvpStepResult memory) {
        return PvpStepResult(_state(randomness), LobbyPhase.RESOLVED, false, new address[](0));
    }

    function canCancel(LobbyContext calldata ctx, address, bytes calldata) external view returns (bool) {
        uint256 since = abi.decode(ctx.gameState, (uint64));
        return ctx.phase == LobbyPhase.WAITING_RANDOMNESS && block.timestamp >= since + RANDOMNESS_TIMEOUT;
    }

    function getClaim(LobbyContext calldata, bytes32, bytes calldata) external pure returns (ClaimQuote memory) {
        return ClaimQuote(address(0), 0, false);
    }

    function _state(bytes32 randomness) private view returns (bytes memory) {
        return abi.encode(uint64(block.timestamp), randomness);
    }
}
