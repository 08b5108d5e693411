// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {DevToken} from "../../src/dev/DevToken.sol";

/// @notice Reports failure by returning false, and may move the money all the same.
contract FalseToken is DevToken {
    bool public failing;
    bool public movesAnyway;

    function setFailing(bool newFailing, bool newMovesAnyway) external {
        (failing, movesAnyway) = (newFailing, newMovesAnyway);
    }

    function transfer(address to, uint256 amount) public override returns (bool) {
        if (!failing || movesAnyway) super.transfer(to, amount);
        return !failing;
    }

    function transferFrom(address from, address to, uint256 amount) public override returns (bool) {
        if (!failing || movesAnyway) super.transferFrom(from, to, amount);
        return !failing;
    }
}
