// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {PvpHub} from "../../src/hub/PvpHub.sol";
import {Entrant} from "./Entrant.sol";

/// @notice Enters a lobby many times in one transaction, each time from a new account.
contract Crowd {
    function enter(PvpHub hub, uint256 lobbyId, uint256 count) external {
        for (uint256 i; i < count; ++i) {
            new Entrant(hub, lobbyId);
        }
    }
}
