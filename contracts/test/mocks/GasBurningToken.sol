// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {DevToken} from "../../src/dev/DevToken.sol";

/// @notice Spends a set amount of gas in each `transfer`, and runs out if it was given less. It can also
/// revert at once, handing its gas back, when it has less than a set amount.
contract GasBurningToken is DevToken {
    uint256 public gasToBurn;
    uint256 public gasToDemand;

    error TooLittleGas();

    function setGasToDemand(uint256 newGasToDemand) external {
        gasToDemand = newGasToDemand;
    }

    function setGasToBurn(uint256 newGasToBurn) external {
        gasToBurn = newGasToBurn;
    }

    function transfer(address to, uint256 amount) public override returns (bool) {
        require(gasleft() >= gasToDemand, TooLittleGas());
        uint256 target = gasToBurn;
        uint256 start = gasleft();
        while (start - gasleft() < target) continue;
        return super.transfer(to, amount);
    }
}
