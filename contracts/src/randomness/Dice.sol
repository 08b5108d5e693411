// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

library Dice {
    /// @notice A fair face from 1 to 6: the first byte below 252, mod 6. If no byte is, the word is hashed again.
    /// @dev 256 is not a multiple of 6, so a bare modulo would favour the four lowest faces.
    function roll(bytes32 randomness) internal pure returns (uint8 face) {
        for (;; randomness = keccak256(abi.encode(randomness))) {
            for (uint256 i; i < 32; ++i) {
                if (uint8(randomness[i]) < 252) return (uint8(randomness[i]) % 6) + 1;
            }
        }
    }
}
