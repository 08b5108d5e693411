// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Bps} from "../Bps.sol";
import {IPvpGameV2} from "../interfaces/IPvpGameV2.sol";
import {ClaimQuote, LobbyPhase, SettlementMode} from "../interfaces/PvpTypes.sol";
import {HubFees} from "./HubFees.sol";
import {HubLedger} from "./HubLedger.sol";

/// @notice Every way in which a pot leaves the hub. Each draws on that lobby's own `remaining`, so no game can reach
/// another lobby's money.
abstract contract HubSettlement is HubLedger, HubFees {
    /// @param remaining What the hub still holds for an ended lobby, refunds included.
    /// @param deferred Whether the winner's payout is parked, waiting for `claimPayout`.
    struct Settlement {
        SettlementMode mode;
        uint256 fee;
        uint256 distributable;
        uint256 remaining;
        address winner;
        bool deferred;
    }

    /// @notice The gas that a token has for an immediate payout. One that needs more has its payouts parked.
    uint256 public constant PAYOUT_GAS = 300_000;

    error ZeroRecipient(uint256 lobbyId);
    error NotClaimable(uint256 lobbyId);
    error AlreadyClaimed(uint256 lobbyId, bytes32 claimId);
    error InvalidClaim(uint256 lobbyId, bytes32 claimId);
    error ClaimExceedsPot(uint256 lobbyId, uint256 amount, uint256 remaining);
    error NoParkedPayout(uint256 lobbyId);
    error NotAParticipant(uint256 lobbyId, address account);
    error AlreadyRefunded(uint256 lobbyId, address participant);
    error PayoutStarvedOfGas(uint256 available, uint256 needed);
    error NotSelf(address caller);

    /// @notice Pays a claim to the recipient that the game quotes. Anyone may call, once for each id.
    function claimWinnings(uint256 lobbyId, bytes32 claimId, bytes calldata claimData) external nonReentrant {
        ClaimQuote memory quote = getClaim(lobbyId, claimId, claimData);
        Lobby storage lobby = _lobbies[lobbyId];
        require(!lobby.claimed[claimId], AlreadyClaimed(lobbyId, claimId));
        require(quote.valid, InvalidClaim(lobbyId, claimId));
        require(quote.recipient != address(0), ZeroRecipient(lobbyId));
        require(quote.amount <= lobby.remaining, ClaimExceedsPot(lobbyId, quote.amount, lobby.remaining));

        lobby.claimed[claimId] = true;
        lobby.remaining -= quote.amount;

        _log(
            WinningsClaimed.selector,
            lobbyId,
            abi.encode(_stamp(), claimId, quote.recipient, quote.amount, lobby.remaining, claimData)
        );
        _send(lobby.token, quote.recipient, quote.amount);
    }

    /// @notice Sends a parked payout to its winner. Anyone may call.
    function claimPayout(uint256 lobbyId) external nonReentrant {
        Lobby storage lobby = _existingLobby(lobbyId);
        require(_isParked(lobby), NoParkedPayout(lobbyId));

        uint256 amount = lobby.remaining;
        delete lobby.remaining;

        _log(PayoutClaimed.selector, lobbyId, abi.encode(_stamp(), lobby.winner, amount));
        _send(lobby.token, lobby.winner, amount);
    }

    /// @notice Returns a participant's whole stake in a cancelled lobby. Anyone may call, once.
    function claimRefund(uint256 lobbyId, address participant) external nonReentrant {
        Lobby storage lobby = _lobbyInPhase(lobbyId, LobbyPhase.CANCELLED);
        Participant storage entry = lobby.participants[participant];
        require(entry.contributionCount > 0, NotAParticipant(lobbyId, participant));
        require(!entry.refunded, AlreadyRefunded(lobbyId, participant));

        uint256 amount = entry.totalStake;
        entry.refunded = true;
        lobby.remaining -= amount;

        _log(RefundClaimed.selector, lobbyId, abi.encode(_stamp(), participant, amount, lobby.remaining));
        _send(lobby.token, participant, amount);
    }

    /// @notice For the hub alone. A call of its own undoes a token that moves money and then reports failure.
    function sendPayout(address token, address winner, uint256 amount) external {
        require(msg.sender == address(this), NotSelf(msg.sender));
        _send(token, winner, amount);
    }

    /// @notice The game's quote for a claim, whether or not it was paid: see `isClaimed`.
    function getClaim(uint256 lobbyId, bytes32 claimId, bytes calldata claimData)
        public
        view
        returns (ClaimQuote memory)
    {
        Lobby storage lobby = _existingLobby(lobbyId);
        require(lobby.mode == SettlementMode.CLAIMABLE, NotClaimable(lobbyId));
        _checkDataSize(claimData.length);
        return IPvpGameV2(lobby.game).getClaim(getLobby(lobbyId), claimId, claimData);
    }

    function getSettlement(uint256 lobbyId) external view returns (Settlement memory settlement) {
        Lobby storage lobby = _lobbies[lobbyId];
        settlement.remaining = lobby.remaining;
        if (lobby.mode == SettlementMode.NONE) return settlement;
        settlement.mode = lobby.mode;
        settlement.fee = Bps.shareDown(lobby.pot, lobby.feeBps);
        settlement.distributable = lobby.pot - settlement.fee;
        settlement.winner = lobby.winner;
        settlement.deferred = _isParked(lobby);
    }

    function isClaimed(uint256 lobbyId, bytes32 claimId) external view returns (bool) {
        return _lobbies[lobbyId].claimed[claimId];
    }

    function isRefunded(uint256 lobbyId, address participant) external view returns (bool) {
        return _lobbies[lobbyId].participants[participant].refunded;
    }

    function _resolve(uint256 lobbyId, address[] memory recipients) internal {
        for (uint256 i; i < recipients.length; ++i) {
            require(recipients[i] != address(0), ZeroRecipient(lobbyId));
        }

        Lobby storage lobby = _lobbies[lobbyId];
        uint256 fee = Bps.shareDown(lobby.pot, lobby.feeBps);
        uint256 distributable = lobby.pot - fee;
        (address[4] memory parties, uint256[4] memory shares) = _accrueFee(lobby.token, lobby.game, lobby.operator, fee);
        if (recipients.length == 1) (lobby.mode, lobby.winner) = (SettlementMode.IMMEDIATE, recipients[0]);
        else (lobby.mode, lobby.remaining) = (SettlementMode.CLAIMABLE, distributable);

        _log(
            LobbyResolved.selector,
            lobbyId,
            abi.encode(_stamp(), lobby.mode, lobby.winner, fee, distributable, parties, shares)
        );
        if (recipients.length == 1 && distributable > 0) _payOrPark(lobbyId, distributable);
    }

    /// @dev A blacklisted winner must not stop the lobby from resolving.
    function _payOrPark(uint256 lobbyId, uint256 amount) private {
        Lobby storage lobby = _lobbies[lobbyId];
        (address token, address winner) = (lobby.token, lobby.winner);
        uint256 available = gasleft();
        try this.sendPayout{gas: PAYOUT_GAS}(token, winner, amount) {
            return;
        } catch {
            // Only a token that had its full allowance has refused. Otherwise gas estimation, or the loser, could
            // settle on a limit that parks a good payout. A call passes on 63/64 of what is left after its own cost.
            uint256 needed = (PAYOUT_GAS * 64) / 63 + 5000;
            require(available >= needed, PayoutStarvedOfGas(available, needed));
            lobby.remaining = amount;
            _log(PayoutDeferred.selector, lobbyId, abi.encode(_stamp(), winner, amount));
        }
    }

    function _isParked(Lobby storage lobby) private view returns (bool) {
        return lobby.mode == SettlementMode.IMMEDIATE && lobby.remaining > 0;
    }
}
