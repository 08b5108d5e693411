// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IRandomnessConsumer, IRandomnessProvider} from "../../src/interfaces/IRandomnessProvider.sol";

/// @notice A provider whose results anyone may choose. Request ids count up from 1.
contract InstantRandomness is IRandomnessProvider {
    uint256 public requestCount;
    mapping(uint256 requestId => address) public requesterOf;

    function requestRandomness(uint256) external returns (uint256 requestId) {
        requestId = ++requestCount;
        requesterOf[requestId] = msg.sender;
    }

    function deliver(uint256 requestId, bytes32 randomness) external {
        IRandomnessConsumer(requesterOf[requestId]).fulfillRandomness(requestId, randomness);
    }

    /// @notice Winding the count back makes the provider repeat an id.
    function setRequestCount(uint256 count) external {
        requestCount = count;
    }
}
