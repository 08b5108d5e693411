// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {PvpHub} from "../../src/hub/PvpHub.sol";

/// @notice An account that enters one lobby, with no stake, as it is created.
contract Entrant {
    constructor(PvpHub hub, uint256 lobbyId) {
        hub.enterLobby(lobbyId, 0, "");
    }
}
