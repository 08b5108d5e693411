// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice One word of up to fifteen instructions, each 16 bits: an opcode, and above it an operand.
library Packet {
    uint256 internal constant MAX_INSTRUCTIONS = 15;

    /// @return count Zero if the packet is malformed whatever its game.
    function size(bytes32 packet) internal pure returns (uint256 count) {
        unchecked {
            // The version and the reserved bits lie above the count, so any of them makes it too large.
            count = (uint256(packet) >> 240) + 1;
            if (count > MAX_INSTRUCTIONS || uint240(uint256(packet)) >> (16 * count) != 0) return 0;
            for (uint256 slot; slot < count; ++slot) {
                if (opcodeAt(packet, slot) == 0) return 0;
            }
        }
    }

    function opcodeAt(bytes32 packet, uint256 slot) internal pure returns (uint256) {
        return (uint256(packet) >> (slot << 4)) & 0xf;
    }

    function operandAt(bytes32 packet, uint256 slot) internal pure returns (uint256) {
        return (uint256(packet) >> (slot << 4) >> 4) & 0xfff;
    }

    /// @notice How many instructions are in the group that starts at slot `start` of a well-formed packet.
    /// @param absorbs Zero for none.
    function groupSize(bytes32 packet, uint256 start, uint256 limit, uint256 absorbs)
        internal
        pure
        returns (uint256 taken)
    {
        // Without its count, so that every slot past the last reads as no instruction.
        bytes32 rest = bytes32(uint256(uint240(uint256(packet))) >> (start << 4));
        uint256 opcode = opcodeAt(rest, 0);
        taken = 1;
        while (taken < limit && opcodeAt(rest, taken) == opcode) ++taken;
        if (absorbs != 0 && opcodeAt(rest, taken) == absorbs) ++taken;
    }
}
