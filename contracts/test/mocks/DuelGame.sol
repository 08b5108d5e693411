// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IPvpGameV2} from "../../src/interfaces/IPvpGameV2.sol";
import {
    ClaimQuote,
    EntryResult,
    LobbyContext,
    LobbyOpenResult,
    LobbyPhase,
    ParticipantContext,
    PvpStepResult
} from "../../src/interfaces/PvpTypes.sol";

/// @notice A two-seat game that anyone may cancel at any time, and that ends as any caller says.
/// @dev The config is `abi.encode(stake, Flaw)`.
contract DuelGame is IPvpGameV2 {
    enum Flaw {
        NONE,
        STARTS_ALONE,
        NEVER_STARTS,
        TAKES_A_REPEAT,
        TAKES_A_THIRD
    }

    /// @notice How `getClaim` and `canCancel` behave. A costly one answers, after most of a tournament's allowance.
    enum Temper {
        PLAIN,
        REVERTS,
        BURNS_GAS,
        COSTLY
    }

    Temper public temper;
    mapping(bytes32 claimId => ClaimQuote) private _quotes;

    error Refused();

    function setTemper(Temper newTemper) external {
        temper = newTemper;
    }

    function setQuote(address player, uint256 amount, bool valid) external {
        _quotes[bytes32(uint256(uint160(player)))] = ClaimQuote(player, amount, valid);
    }

    function onLobbyOpen(LobbyContext calldata, address, bytes calldata)
        external
        pure
        returns (LobbyOpenResult memory)
    {
        return LobbyOpenResult(0, "");
    }

    /// @dev With any data, it takes any stake.
    function onEntry(
        LobbyContext calldata ctx,
        ParticipantContext calldata participant,
        address,
        uint256 stake,
        bytes calldata data
    ) external pure returns (EntryResult memory result) {
        (uint256 requiredStake, Flaw flaw) = abi.decode(ctx.config, (uint256, Flaw));
        require(stake == requiredStake || data.length > 0, Refused());
        require(!participant.joined || flaw == Flaw.TAKES_A_REPEAT, Refused());
        require(ctx.participantCount < 2 || flaw == Flaw.TAKES_A_THIRD, Refused());
        result.positionId = bytes32(ctx.participantCount);
    }

    function onLobbyStart(LobbyContext calldata ctx, address, bytes calldata)
        external
        pure
        returns (PvpStepResult memory result)
    {
        (, Flaw flaw) = abi.decode(ctx.config, (uint256, Flaw));
        require(flaw != Flaw.NEVER_STARTS && (ctx.participantCount == 2 || flaw == Flaw.STARTS_ALONE), Refused());
        result.nextPhase = LobbyPhase.IN_PROGRESS;
    }

    function onPlayerAction(LobbyContext calldata, address, bytes calldata step)
        external
        pure
        returns (PvpStepResult memory)
    {
        return abi.decode(step, (PvpStepResult));
    }

    function onRandomness(LobbyContext calldata, bytes32) external pure returns (PvpStepResult memory) {
        revert Refused();
    }

    function canCancel(LobbyContext calldata, address, bytes calldata) external view returns (bool) {
        _showTemper();
        return true;
    }

    function getClaim(LobbyContext calldata, bytes32 claimId, bytes calldata)
        external
        view
        returns (ClaimQuote memory)
    {
        _showTemper();
        return _quotes[claimId];
    }

    function _showTemper() private view {
        require(temper != Temper.REVERTS, Refused());
        if (temper == Temper.PLAIN) return;
        uint256 cost = temper == Temper.COSTLY ? 800_000 : type(uint256).max;
        // The precompile for pairings fails on this input and keeps all the gas, which is quicker than a loop.
        for (uint256 start = gasleft(); start - gasleft() < cost;) {
            (bool isValid,) = address(8).staticcall{gas: 20_000}("?");
            assert(!isValid);
        }
    }
}
