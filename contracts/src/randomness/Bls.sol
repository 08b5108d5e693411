// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";

/// @notice BLS signatures on BN254: signatures in G1, keys in G2.
/// @dev A G2 point is `[x.imaginary, x.real, y.imaginary, y.real]`, as the pairing precompile takes it.
library Bls {
    uint256 private constant P = 21888242871839275222246405745257275088696311157297823662689037894645226208583;
    address private constant PAIRING = address(8);

    /// @notice Whether `key` is a point of G2 other than infinity, for which every message would have one signature.
    function isKey(uint256[4] memory key) internal view returns (bool) {
        if (key[0] | key[1] | key[2] | key[3] == 0) return false;
        // The precompile fails on a point outside G2, burning all the gas that it was given.
        (bool ok,) = PAIRING.staticcall{gas: 500_000}(abi.encode(0, 0, key));
        return ok;
    }

    /// @dev The range check makes the signature's encoding unique, and so its hash.
    function verify(uint256[4] memory key, bytes32 message, uint256[2] memory signature) internal view returns (bool) {
        (uint256 x, uint256 y) = (signature[0], signature[1]);
        if (x >= P || y >= P || mulmod(y, y, P) != _ySquared(x)) return false;
        (x, y) = hashToPoint(message);
        // e(signature, generator) * e(-point, key) == 1
        (bool ok, bytes memory result) = PAIRING.staticcall(abi.encode(signature, _generator(), x, P - y, key));
        return ok && result.length == 32 && abi.decode(result, (uint256)) == 1;
    }

    /// @notice Try-and-increment: the first `x` from `message mod P` that is on the curve, with `y = (x^3+3)^((P+1)/4)`.
    function hashToPoint(bytes32 message) internal view returns (uint256 x, uint256 y) {
        for (x = uint256(message) % P;; x = addmod(x, 1, P)) {
            uint256 square = _ySquared(x);
            y = Math.modExp(square, (P + 1) / 4, P);
            if (mulmod(y, y, P) == square) return (x, y);
        }
    }

    function _ySquared(uint256 x) private pure returns (uint256) {
        return addmod(mulmod(mulmod(x, x, P), x, P), 3, P);
    }

    function _generator() private pure returns (uint256[4] memory) {
        return [
            11559732032986387107991004021392285783925812861821192530917403151452391805634,
            10857046999023057135944570762232829481370756359578518086990519993285655852781,
            4082367875863433681332203403145435568316851327593401208105741076214120093531,
            8495653923123431417604973247489272438418190587263600148770280649306958101930
        ];
    }
}
