// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice For a call that reaches a game's code, and whose failure must not block a round.
library GasAllowance {
    uint256 internal constant GAS = 1_000_000;

    error StarvedOfGas(uint256 available, uint256 needed);

    /// @notice Only a call that had its whole allowance has failed. Otherwise a player, or gas estimation, could settle
    /// on a limit that makes it fail.
    /// @param available The gas that was left just before the call, which passes on 63/64 of it after its own cost.
    function requireWasWhole(uint256 available) internal pure {
        uint256 needed = (GAS * 64) / 63 + 10_000;
        require(available >= needed, StarvedOfGas(available, needed));
    }
}
