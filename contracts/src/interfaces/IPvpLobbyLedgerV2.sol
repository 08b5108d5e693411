// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ContributionRecord, ParticipantContext} from "./PvpTypes.sol";

/// @notice The contribution ledger, which a game's hooks read on `msg.sender`.
interface IPvpLobbyLedgerV2 {
    function getContribution(uint256 lobbyId, uint256 id) external view returns (ContributionRecord memory);

    /// @notice Participants are numbered from 0, in order of first entry.
    function participantAt(uint256 lobbyId, uint256 index) external view returns (address);

    function participantIndex(uint256 lobbyId, address participant) external view returns (bool joined, uint256 index);

    function getParticipantContext(uint256 lobbyId, address participant)
        external
        view
        returns (ParticipantContext memory);

    function getPositionStake(uint256 lobbyId, bytes32 positionId) external view returns (uint256);
}
