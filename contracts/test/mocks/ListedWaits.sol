// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {LivenessAction, PvpLiveness} from "../../src/games/PvpLiveness.sol";
import {Wait} from "../../src/interfaces/IPvpLiveness.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";

/// @notice `PvpLiveness` with all four actions, over a state that is just an encoded list of waits.
contract ListedWaits is PvpLiveness {
    function parse(bytes calldata data) external pure returns (LivenessAction, bytes32) {
        return _parseLivenessAction(data);
    }

    function due(Wait[] calldata waits, bytes calldata data) external view returns (Wait memory) {
        (LivenessAction action, bytes32 subject) = _parseLivenessAction(data);
        return _requireDue(waits, action, subject);
    }

    function _supportedActions() internal pure override returns (uint8) {
        return SUPPORTS_SKIP | SUPPORTS_FORFEIT | SUPPORTS_RESIGN | SUPPORTS_ADVANCE;
    }

    function _waits(LobbyPhase, bytes calldata, bytes calldata state) internal pure override returns (Wait[] memory) {
        return abi.decode(state, (Wait[]));
    }
}
