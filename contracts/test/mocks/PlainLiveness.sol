// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Address} from "@openzeppelin/contracts/utils/Address.sol";
import {IPvpLiveness, LivenessStatus, Wait} from "../../src/interfaces/IPvpLiveness.sol";

/// @notice Another game, but for its `liveness` view, which returns two plain values in place of one struct.
contract PlainLiveness {
    address private immutable GAME;

    constructor(address game) {
        GAME = game;
    }

    // solhint-disable-next-line payable-fallback
    fallback(bytes calldata data) external returns (bytes memory) {
        return Address.functionStaticCall(GAME, data);
    }

    function liveness(uint8 phase, bytes calldata config, bytes calldata gameState)
        external
        view
        returns (uint8, Wait[] memory)
    {
        LivenessStatus memory status = IPvpLiveness(GAME).liveness(phase, config, gameState);
        return (status.supported, status.waits);
    }
}
