// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IPvpLobbyLedgerV2} from "../interfaces/IPvpLobbyLedgerV2.sol";
import {
    ContributionRecord,
    LobbyContext,
    LobbyPhase,
    ParticipantContext,
    SettlementMode
} from "../interfaces/PvpTypes.sol";

/// @notice The lobbies' storage, and the views of it. A lobby that does not exist reads as empty, in phase `NONE`.
abstract contract HubLedger is IPvpLobbyLedgerV2 {
    struct Participant {
        uint256 totalStake;
        uint64 index;
        uint64 contributionCount;
        bool refunded;
    }

    /// @dev The amount is the rise in `cumulativePot`, which saves a slot.
    struct Contribution {
        address participant;
        uint64 contributedAt;
        bytes32 positionId;
        uint256 cumulativePot;
    }

    struct Lobby {
        address game;
        LobbyPhase phase;
        uint32 step;
        uint16 feeBps;
        SettlementMode mode;
        bool inviteOnly;
        address token;
        address opener;
        address operator;
        address provider;
        address winner;
        bytes32 key;
        uint256 pot;
        // Once the lobby has ended: its unclaimed winnings, parked payout or unclaimed refunds.
        uint256 remaining;
        bytes config;
        bytes gameState;
        address[] participantList;
        Contribution[] contributions;
        mapping(address account => Participant) participants;
        mapping(bytes32 positionId => uint256) positionStakes;
        mapping(address account => bool) invited;
        mapping(bytes32 claimId => bool) claimed;
    }

    /// @notice The limit on the data of an opening, entry, start, action, cancel or claim.
    uint256 public constant MAX_DATA_BYTES = 16_384;

    uint256 public lobbyCount;
    mapping(uint256 lobbyId => Lobby) internal _lobbies;

    error UnknownLobby(uint256 lobbyId);
    error WrongPhase(uint256 lobbyId, LobbyPhase phase);
    error UnknownContribution(uint256 lobbyId, uint256 id);
    error UnknownParticipantIndex(uint256 lobbyId, uint256 index);
    error DataTooLarge(uint256 size, uint256 limit);

    function getLobby(uint256 lobbyId) public view returns (LobbyContext memory ctx) {
        Lobby storage lobby = _lobbies[lobbyId];
        ctx.lobbyId = lobbyId;
        ctx.lobbyKey = lobby.key;
        ctx.opener = lobby.opener;
        ctx.token = lobby.token;
        ctx.pot = lobby.pot;
        ctx.participantCount = lobby.participantList.length;
        ctx.contributionCount = lobby.contributions.length;
        ctx.protocolFeeBps = lobby.feeBps;
        ctx.step = lobby.step;
        ctx.phase = lobby.phase;
        ctx.config = lobby.config;
        ctx.gameState = lobby.gameState;
    }

    function getLobbyGame(uint256 lobbyId) external view returns (address) {
        return _lobbies[lobbyId].game;
    }

    function getLobbyOperator(uint256 lobbyId) external view returns (address) {
        return _lobbies[lobbyId].operator;
    }

    function getLobbyProvider(uint256 lobbyId) external view returns (address) {
        return _lobbies[lobbyId].provider;
    }

    /// @notice Whether the lobby is open to all, or has `account` on its list. The game may still refuse.
    function isInvited(uint256 lobbyId, address account) public view returns (bool) {
        Lobby storage lobby = _lobbies[lobbyId];
        return !lobby.inviteOnly || lobby.invited[account];
    }

    function getContribution(uint256 lobbyId, uint256 id) public view returns (ContributionRecord memory) {
        Contribution[] storage all = _lobbies[lobbyId].contributions;
        require(id < all.length, UnknownContribution(lobbyId, id));
        Contribution storage entry = all[id];
        uint256 amount = entry.cumulativePot - (id == 0 ? 0 : all[id - 1].cumulativePot);
        return
            ContributionRecord(
                id, entry.participant, amount, entry.positionId, entry.cumulativePot, entry.contributedAt
            );
    }

    /// @notice Up to `limit` records from `offset`; fewer at the end.
    function getContributions(uint256 lobbyId, uint256 offset, uint256 limit)
        external
        view
        returns (ContributionRecord[] memory page)
    {
        page = new ContributionRecord[](_pageSize(_lobbies[lobbyId].contributions.length, offset, limit));
        for (uint256 i; i < page.length; ++i) {
            page[i] = getContribution(lobbyId, offset + i);
        }
    }

    function participantAt(uint256 lobbyId, uint256 index) public view returns (address) {
        address[] storage all = _lobbies[lobbyId].participantList;
        require(index < all.length, UnknownParticipantIndex(lobbyId, index));
        return all[index];
    }

    /// @notice Up to `limit` participants from `offset`; fewer at the end.
    function getParticipants(uint256 lobbyId, uint256 offset, uint256 limit)
        external
        view
        returns (address[] memory page)
    {
        page = new address[](_pageSize(_lobbies[lobbyId].participantList.length, offset, limit));
        for (uint256 i; i < page.length; ++i) {
            page[i] = participantAt(lobbyId, offset + i);
        }
    }

    function participantIndex(uint256 lobbyId, address participant) external view returns (bool joined, uint256 index) {
        Participant storage entry = _lobbies[lobbyId].participants[participant];
        return (entry.contributionCount > 0, entry.index);
    }

    function getParticipantContext(uint256 lobbyId, address participant)
        public
        view
        returns (ParticipantContext memory)
    {
        Participant storage entry = _lobbies[lobbyId].participants[participant];
        return ParticipantContext(entry.contributionCount > 0, entry.totalStake, entry.contributionCount);
    }

    function getPositionStake(uint256 lobbyId, bytes32 positionId) external view returns (uint256) {
        return _lobbies[lobbyId].positionStakes[positionId];
    }

    function _existingLobby(uint256 lobbyId) internal view returns (Lobby storage lobby) {
        lobby = _lobbies[lobbyId];
        require(lobby.phase != LobbyPhase.NONE, UnknownLobby(lobbyId));
    }

    function _liveLobby(uint256 lobbyId) internal view returns (Lobby storage lobby) {
        lobby = _existingLobby(lobbyId);
        require(lobby.phase < LobbyPhase.RESOLVED, WrongPhase(lobbyId, lobby.phase));
    }

    function _lobbyInPhase(uint256 lobbyId, LobbyPhase phase) internal view returns (Lobby storage lobby) {
        lobby = _existingLobby(lobbyId);
        require(lobby.phase == phase, WrongPhase(lobbyId, lobby.phase));
    }

    function _checkDataSize(uint256 size) internal pure {
        require(size <= MAX_DATA_BYTES, DataTooLarge(size, MAX_DATA_BYTES));
    }

    function _pageSize(uint256 total, uint256 offset, uint256 limit) private pure returns (uint256) {
        if (offset >= total) return 0;
        return total - offset < limit ? total - offset : limit;
    }
}
