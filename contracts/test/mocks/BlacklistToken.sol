// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {DevToken} from "../../src/dev/DevToken.sol";

/// @notice Reverts any transfer from or to a listed account, as USDC does.
contract BlacklistToken is DevToken {
    mapping(address account => bool) public blacklisted;

    error Blacklisted(address account);

    function setBlacklisted(address account, bool listed) external {
        blacklisted[account] = listed;
    }

    function _update(address from, address to, uint256 amount) internal override {
        require(!blacklisted[from], Blacklisted(from));
        require(!blacklisted[to], Blacklisted(to));
        super._update(from, to, amount);
    }
}
