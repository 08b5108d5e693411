// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice A 32-bit generator, which JavaScript runs with no big integers.
library Luck {
    uint256 private constant MASK = type(uint32).max;

    /// @param x Taken modulo 2^32.
    function mix(uint256 x) internal pure returns (uint256) {
        unchecked {
            x &= MASK;
            x = ((x ^ (x >> 16)) * 0x85ebca6b) & MASK;
            x = ((x ^ (x >> 13)) * 0xc2b2ae35) & MASK;
            return x ^ (x >> 16);
        }
    }

    /// @notice The first eight bytes of `entropy`, each half with a salt.
    function seed(bytes32 entropy, uint256 firstSalt, uint256 secondSalt) internal pure returns (uint256) {
        (uint256 first, uint256 second) = (uint256(entropy) >> 224, (uint256(entropy) >> 192) & MASK);
        return mix(mix(first ^ firstSalt) + (second ^ secondSalt));
    }
}
