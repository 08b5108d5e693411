// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {DevToken} from "../../src/dev/DevToken.sol";

/// @notice Spends a set amount of gas in each `transfer`, and runs out if it was given less.
contract GasBurningToken is DevToken {
    uint256 public gasToBurn;

    function setGasToBurn(uint256 newGasToBurn) external {
        gasToBurn = newGasToBurn;
    }

    function transfer(address to, uint256 amount) public override returns (bool) {
        uint256 target = gasToBurn;
        uint256 start = gasleft();
        while (start - gasleft() < target) continue;
        return super.transfer(to, amount);
    }
}
