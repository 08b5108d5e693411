// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Bones} from "../games/bones/Bones.sol";

/// @notice Claims to be Bones, and leaves the opponent's matching dice in place: a real divergence for the replay to
/// find. For local chains only.
contract BonesDrifted is Bones {
    // solhint-disable-next-line no-empty-blocks
    function _knockOut(uint8[9] memory, uint256, uint8) internal pure override {}
}
