// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

// solhint-disable func-name-mixedcase

/// @notice The limits that a real VRF coordinator reports, and Chainlink's mock does not have.
contract StrictCoordinator {
    function getSubscription(uint256) external view returns (uint96, uint96, uint64, address, address[] memory) {
        return (0, 0, 0, address(this), new address[](0));
    }

    /// @dev At least 3 confirmations, and at most 2,500,000 gas.
    function s_config() external pure returns (uint256[9] memory config) {
        (config[0], config[1]) = (3, 2_500_000);
    }

    function s_provingKeys(bytes32 keyHash) external pure returns (bool exists, uint64 maxGas) {
        return (keyHash == keccak256("lane"), 0);
    }
}
