// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IDeckVerifier} from "../../src/games/pushflip/IDeckVerifier.sol";

/// @notice Publishes a real verifier's key, and accepts every proof. Only the replay can catch it.
contract LaxVerifier is IDeckVerifier {
    IDeckVerifier private immutable REAL;

    constructor(IDeckVerifier real) {
        REAL = real;
    }

    function verifyProof(uint256[2] calldata, uint256[2][2] calldata, uint256[2] calldata, uint256[4] calldata)
        external
        pure
        returns (bool)
    {
        return true;
    }

    function verificationKey() external view returns (uint256[24] memory) {
        return REAL.verificationKey();
    }
}
