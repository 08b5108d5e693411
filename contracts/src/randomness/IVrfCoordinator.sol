// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice What `VrfRandomness` uses of a Chainlink VRF v2.5 coordinator.
interface IVrfCoordinator {
    /// @param extraArgs The tag of "VRF ExtraArgsV1", then whether to pay in the chain's own coin.
    struct WordsRequest {
        bytes32 keyHash;
        uint256 subscriptionId;
        uint16 confirmations;
        uint32 callbackGas;
        uint32 wordCount;
        bytes extraArgs;
    }

    /// @notice The coordinator takes no request while it is calling a consumer back.
    error Reentrant();

    function requestRandomWords(WordsRequest calldata request) external returns (uint256 vrfId);
}
