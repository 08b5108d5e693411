// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {DevToken} from "../../src/dev/DevToken.sol";
import {PvpHub} from "../../src/hub/PvpHub.sol";

/// @notice An account that stakes in one lobby as it is created, and is left with `kept` tokens.
contract Backer {
    constructor(PvpHub hub, DevToken token, uint256 lobbyId, uint256 stake, uint256 kept) {
        token.mint(address(this), stake + kept);
        token.approve(address(hub), stake);
        hub.enterLobby(lobbyId, stake, "");
    }
}
