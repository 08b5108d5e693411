// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {DevToken} from "../../src/dev/DevToken.sol";
import {PvpHub} from "../../src/hub/PvpHub.sol";
import {Backer} from "./Backer.sol";

/// @notice A `Crowd` with money in the pot, so that each of its accounts is owed a refund after a cancel.
contract Backers {
    function enter(PvpHub hub, DevToken token, uint256 lobbyId, uint256 count, uint256 stake, uint256 kept) external {
        for (uint256 i; i < count; ++i) {
            new Backer(hub, token, lobbyId, stake, kept);
        }
    }
}
