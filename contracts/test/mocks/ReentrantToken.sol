// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {DevToken} from "../../src/dev/DevToken.sol";

/// @notice Makes a set call in the middle of each transfer, and carries on whatever comes of it.
contract ReentrantToken is DevToken {
    address public target;
    bytes public callData;
    bool public lastSucceeded;
    bytes public lastResult;

    function setReentry(address newTarget, bytes calldata newCallData) external {
        (target, callData) = (newTarget, newCallData);
        delete lastSucceeded;
        delete lastResult;
    }

    function _update(address from, address to, uint256 amount) internal override {
        super._update(from, to, amount);
        if (from != address(0) && target != address(0)) (lastSucceeded, lastResult) = target.call(callData);
    }
}
