// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IPvpLobbyLedgerV2} from "../interfaces/IPvpLobbyLedgerV2.sol";
import {ClaimQuote, LobbyContext, SettlementMode} from "../interfaces/PvpTypes.sol";

/// @notice The part of `PvpHub` that tournaments use.
interface ITournamentHub is IPvpLobbyLedgerV2 {
    struct Settlement {
        SettlementMode mode;
        uint256 fee;
        uint256 distributable;
        uint256 remaining;
        address winner;
        bool deferred;
    }

    function openLobby(
        address game,
        address token,
        bytes calldata config,
        bytes calldata openData,
        address[] calldata invitees
    ) external returns (uint256 lobbyId);

    function startLobby(uint256 lobbyId, bytes calldata actionData) external;

    function cancelLobby(uint256 lobbyId, bytes calldata cancelData) external;

    function owner() external view returns (address);

    function games(address game) external view returns (bool allowed, address developer);

    function tokens(address token) external view returns (bool allowed);

    function feeBps() external view returns (uint16);

    function lobbyCount() external view returns (uint256);

    function eventCount() external view returns (uint256);

    function getLobby(uint256 lobbyId) external view returns (LobbyContext memory);

    function getSettlement(uint256 lobbyId) external view returns (Settlement memory);

    function getClaim(uint256 lobbyId, bytes32 claimId, bytes calldata claimData)
        external
        view
        returns (ClaimQuote memory);
}
