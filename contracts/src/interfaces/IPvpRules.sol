// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice Optional for a game: names its rules, so that Potkeeper finds the matching engine with no configuration.
interface IPvpRules {
    function rules() external view returns (string memory id, uint16 version);
}
