// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {DevToken} from "../../src/dev/DevToken.sol";

/// @notice Burns a part of each transfer, so that the recipient gets less than was sent.
contract FeeToken is DevToken {
    uint256 public feeBps;

    function setFeeBps(uint256 newFeeBps) external {
        feeBps = newFeeBps;
    }

    function _update(address from, address to, uint256 amount) internal override {
        super._update(from, to, amount);
        if (from != address(0)) super._update(to, address(0), (amount * feeBps) / 10_000);
    }
}
