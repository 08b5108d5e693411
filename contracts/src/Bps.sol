// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";

/// @notice Basis points, exact for any `uint256` amount.
library Bps {
    uint256 internal constant WHOLE = 10_000;

    function shareDown(uint256 amount, uint256 bps) internal pure returns (uint256) {
        return Math.mulDiv(amount, bps, WHOLE);
    }
}
