// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
import {ClaimQuote, LobbyPhase, SettlementMode} from "../interfaces/PvpTypes.sol";
import {GasAllowance} from "./GasAllowance.sol";
import {ITournamentHub} from "./ITournamentHub.sol";
import {MatchResult} from "./TournamentTypes.sol";

/// @notice Reads a match's result from the hub.
contract Referee {
    /// @dev What a draw's halves may differ by.
    uint256 private constant DUST = 1;

    ITournamentHub private immutable HUB;

    constructor(ITournamentHub hub) {
        HUB = hub;
    }

    function judge(uint256 lobbyId, address first, address second, uint256 enterBy, uint256 endBy)
        external
        view
        returns (MatchResult)
    {
        LobbyPhase phase = HUB.getLobby(lobbyId).phase;
        // The hub does not say who cancelled or when, so a cancel is never held against a player.
        if (phase == LobbyPhase.CANCELLED) return MatchResult.CANCELLED;

        bool firstCame = _cameBy(lobbyId, first, enterBy);
        bool secondCame = _cameBy(lobbyId, second, enterBy);
        if (firstCame && secondCame) {
            if (phase == LobbyPhase.RESOLVED) return _resultOfPlay(lobbyId, first, second);
            return block.timestamp > endBy ? MatchResult.TIMED_OUT : MatchResult.PENDING;
        }
        // Whatever a latecomer does in the lobby counts for nothing: the opponent may have gone home.
        if (block.timestamp <= enterBy) return MatchResult.PENDING;
        if (firstCame) return MatchResult.SECOND_ABSENT;
        return secondCame ? MatchResult.FIRST_ABSENT : MatchResult.BOTH_ABSENT;
    }

    /// @dev A two-seat game takes no repeated entry before it is full, so a player's first entry has their index.
    function _cameBy(uint256 lobbyId, address player, uint256 enterBy) private view returns (bool) {
        (bool joined, uint256 index) = HUB.participantIndex(lobbyId, player);
        return joined && HUB.getContribution(lobbyId, index).contributedAt <= enterBy;
    }

    function _resultOfPlay(uint256 lobbyId, address first, address second) private view returns (MatchResult) {
        ITournamentHub.Settlement memory settlement = HUB.getSettlement(lobbyId);
        if (settlement.mode == SettlementMode.CLAIMABLE) return _resultOfClaims(lobbyId, first, second);
        if (settlement.winner == first) return MatchResult.FIRST_WON;
        return settlement.winner == second ? MatchResult.SECOND_WON : MatchResult.DRAWN;
    }

    /// @dev The only player with a claim has won, or else the one whose claim less their stake is clearly greater.
    function _resultOfClaims(uint256 lobbyId, address first, address second) private view returns (MatchResult) {
        ClaimQuote memory firstQuote = _quote(lobbyId, first);
        ClaimQuote memory secondQuote = _quote(lobbyId, second);
        if (!firstQuote.valid) return secondQuote.valid ? MatchResult.SECOND_WON : MatchResult.DRAWN;
        if (!secondQuote.valid) return MatchResult.FIRST_WON;

        // Each stake is added to the other side, as a difference could be negative.
        uint256 firstSide = Math.saturatingAdd(firstQuote.amount, _stakeOf(lobbyId, second));
        uint256 secondSide = Math.saturatingAdd(secondQuote.amount, _stakeOf(lobbyId, first));
        if (Math.saturatingSub(firstSide, secondSide) > DUST) return MatchResult.FIRST_WON;
        return Math.saturatingSub(secondSide, firstSide) > DUST ? MatchResult.SECOND_WON : MatchResult.DRAWN;
    }

    function _stakeOf(uint256 lobbyId, address player) private view returns (uint256) {
        return HUB.getParticipantContext(lobbyId, player).totalStake;
    }

    function _quote(uint256 lobbyId, address player) private view returns (ClaimQuote memory quote) {
        uint256 available = gasleft();
        try HUB.getClaim{gas: GasAllowance.GAS}(lobbyId, bytes32(uint256(uint160(player))), "") returns (
            ClaimQuote memory quoted
        ) {
            return quoted;
        } catch {
            GasAllowance.requireWasWhole(available);
        }
    }
}
