// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice Where the hub asks for randomness. The answer must come in a later call, never inside the request.
interface IRandomnessProvider {
    /// @return requestId An id that none of this provider's open requests has.
    function requestRandomness(uint256 lobbyId) external returns (uint256 requestId);
}

/// @notice Where a provider answers.
interface IRandomnessConsumer {
    function fulfillRandomness(uint256 requestId, bytes32 randomness) external;
}
