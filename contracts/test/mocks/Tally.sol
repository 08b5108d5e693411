// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {TranscriptGame} from "../../src/games/transcript/TranscriptGame.sol";
import {Step} from "../../src/games/transcript/TranscriptRunner.sol";

/// @notice The least transcript game, with no luck. Opcode 1 scores its operand, and opcode 2 ends the run.
contract Tally is TranscriptGame {
    uint256 private constant ENDED = 1 << 255;

    error MalformedConfig();

    function rules() external pure returns (string memory id, uint16 version) {
        return ("tally", 1);
    }

    function _checkConfig(bytes calldata config) internal pure override {
        require(config.length == 128, MalformedConfig());
    }

    function _isInstruction(uint256 opcode, uint256) internal pure override returns (bool) {
        return opcode <= 2;
    }

    function _begin(bytes calldata, bytes32) internal pure override returns (uint256) {
        return 0;
    }

    function _execute(bytes calldata, uint256 run, Step memory step) internal pure override returns (uint256) {
        return step.opcode == 1 ? run + step.operand : run | ENDED;
    }

    function _endMalformed(uint256 run) internal pure override returns (uint256) {
        return run | ENDED;
    }

    function _hasEnded(uint256 run) internal pure override returns (bool) {
        return run >= ENDED;
    }

    function _score(uint256 run) internal pure override returns (uint256) {
        return run & ~ENDED;
    }
}
