// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {DevToken} from "../../src/dev/DevToken.sol";

/// @notice Returns nothing from a transfer, as USDT does, and refuses a transfer of zero.
contract SilentToken is DevToken {
    error ZeroTransfer();

    function transfer(address to, uint256 amount) public override returns (bool) {
        require(amount > 0, ZeroTransfer());
        super.transfer(to, amount);
        assembly {
            return(0, 0)
        }
    }

    function transferFrom(address from, address to, uint256 amount) public override returns (bool) {
        require(amount > 0, ZeroTransfer());
        super.transferFrom(from, to, amount);
        assembly {
            return(0, 0)
        }
    }
}
