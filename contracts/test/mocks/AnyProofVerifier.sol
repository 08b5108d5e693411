// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IDeckVerifier} from "../../src/games/pushflip/IDeckVerifier.sol";

/// @notice Accepts every proof, so that a test can stack the deck, or deal thousands. Its key is all zeros.
contract AnyProofVerifier is IDeckVerifier {
    function verifyProof(uint256[2] calldata, uint256[2][2] calldata, uint256[2] calldata, uint256[4] calldata)
        external
        pure
        returns (bool)
    {
        return true;
    }

    function verificationKey() external pure returns (uint256[24] memory words) {
        return words;
    }
}
