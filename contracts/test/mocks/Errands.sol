// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice Calls that end in every way that a call in a batch can.
contract Errands {
    uint256 public done;
    uint256 public lastGas;

    function succeed() external returns (uint256) {
        lastGas = gasleft();
        return ++done;
    }

    function refuse(uint256 size) external {
        ++done;
        // solhint-disable-next-line no-inline-assembly
        assembly {
            revert(0, size)
        }
    }

    function burn() external {
        for (;;) {
            ++done;
        }
    }
}
