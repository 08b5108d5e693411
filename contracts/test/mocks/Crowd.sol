// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {PvpHub} from "../../src/hub/PvpHub.sol";

/// @notice An account that enters one lobby, with no stake, as it is created.
contract Entrant {
    constructor(PvpHub hub, uint256 lobbyId) {
        hub.enterLobby(lobbyId, 0, "");
    }
}

/// @notice Enters a lobby many times in one transaction, each time from a new account.
contract Crowd {
    function enter(PvpHub hub, uint256 lobbyId, uint256 count) external {
        for (uint256 i; i < count; ++i) {
            new Entrant(hub, lobbyId);
        }
    }
}
