// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";

/// @notice Play money that anyone may mint. For local chains only.
contract DevToken is ERC20 {
    constructor() ERC20("Potkeeper Dev Token", "POT") {}

    function mint(address to, uint256 amount) external {
        _mint(to, amount);
    }
}
