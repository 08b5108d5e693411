// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice Checks Groth16 proofs of the deck's circuit.
interface IDeckVerifier {
    /// @param signals The link, the seed's hash, the entropy and the binding.
    function verifyProof(
        uint256[2] calldata a,
        uint256[2][2] calldata b,
        uint256[2] calldata c,
        uint256[4] calldata signals
    ) external view returns (bool);

    /// @notice Alpha (2 words), beta, gamma and delta (4 each) and IC (10), as the pairing precompile takes them.
    function verificationKey() external view returns (uint256[24] memory);
}
