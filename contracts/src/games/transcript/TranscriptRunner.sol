// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Packet} from "./Packet.sol";
import {TranscriptHashes} from "./TranscriptHashes.sol";

/// @notice An instruction that is reached, and its place in its group.
/// @param entropy The luck of its packet.
/// @param index From 0, within the group.
/// @param carry The game's own: zero as a group begins, and kept from each of its instructions to the next.
struct Step {
    bytes32 entropy;
    uint256 opcode;
    uint256 operand;
    uint256 index;
    uint256 groupSize;
    uint256 carry;
}

/// @notice Runs a seat's transcript by a game's rules, which are the virtual functions here. A run is one word.
/// @dev None of them may revert for a config that was accepted, or that seat could never be settled.
abstract contract TranscriptRunner {
    using Packet for bytes32;

    /// @param trail Empty, or else with room for every entry, of which `reached` are filled.
    struct Progress {
        bytes32 fold;
        uint256 run;
        uint256[] trail;
        uint256 reached;
    }

    /// @dev A packet with any other instruction is malformed.
    function _isInstruction(uint256 opcode, uint256 operand) internal pure virtual returns (bool);

    /// @return limit How many neighbours with this opcode make one group.
    /// @return absorbs The opcode that such a group takes one of. Zero: none.
    function _grammar(uint256) internal pure virtual returns (uint256 limit, uint256 absorbs) {
        return (1, 0);
    }

    function _begin(bytes calldata config, bytes32 entropy) internal pure virtual returns (uint256 run);

    /// @dev Never called for a run that has ended.
    function _execute(bytes calldata config, uint256 run, Step memory step) internal pure virtual returns (uint256);

    function _endMalformed(uint256 run) internal pure virtual returns (uint256);

    function _hasEnded(uint256 run) internal pure virtual returns (bool);

    function _score(uint256 run) internal pure virtual returns (uint256);

    /// @param words At least one. A last packet with no randomness is folded and not run.
    function _runTranscript(bytes calldata config, bytes32 root, bytes32[] memory words, bool keepsTrail)
        internal
        pure
        returns (Progress memory progress)
    {
        if (keepsTrail) progress.trail = new uint256[](1 + (words.length / 2) * Packet.MAX_INSTRUCTIONS);
        progress.fold = TranscriptHashes.fold(root, words[0]);
        _reach(progress, _begin(config, TranscriptHashes.actionEntropy(progress.fold)));
        for (uint256 i = 1; i < words.length; ++i) {
            progress.fold = TranscriptHashes.fold(progress.fold, words[i]);
            if (i % 2 == 0 && !_hasEnded(progress.run)) _runPacket(config, progress, words[i - 1]);
        }
    }

    /// @return count Zero if the packet is malformed.
    function _validate(bytes32 packet) internal pure returns (uint256 count) {
        count = packet.size();
        for (uint256 slot; slot < count; ++slot) {
            if (!_isInstruction(packet.opcodeAt(slot), packet.operandAt(slot))) return 0;
        }
    }

    function _groupSize(bytes32 packet, uint256 start) internal pure returns (uint256) {
        (uint256 limit, uint256 absorbs) = _grammar(packet.opcodeAt(start));
        return packet.groupSize(start, limit, absorbs);
    }

    function _runPacket(bytes calldata config, Progress memory progress, bytes32 packet) internal pure {
        uint256 count = _validate(packet);
        if (count == 0) return _reach(progress, _endMalformed(progress.run));
        Step memory step;
        step.entropy = TranscriptHashes.actionEntropy(progress.fold);
        for (uint256 slot; slot < count && !_hasEnded(progress.run); ++slot) {
            if (step.index == step.groupSize) {
                (step.index, step.groupSize, step.carry) = (0, _groupSize(packet, slot), 0);
            }
            (step.opcode, step.operand) = (packet.opcodeAt(slot), packet.operandAt(slot));
            _reach(progress, _execute(config, progress.run, step));
            ++step.index;
        }
    }

    function _reach(Progress memory progress, uint256 run) private pure {
        progress.run = run;
        if (progress.trail.length > 0) progress.trail[progress.reached++] = run;
    }
}
