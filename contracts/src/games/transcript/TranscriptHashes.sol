// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice SHA-256, as an engine in JavaScript computes it several times as fast as Keccak.
library TranscriptHashes {
    bytes16 private constant ROOT_DOMAIN = "potkeeper.root.1";
    bytes16 private constant FOLD_DOMAIN = "potkeeper.fold.1";
    bytes16 private constant LUCK_DOMAIN = "potkeeper.luck.1";

    /// @notice Where a seat's fold starts, so that its transcript is no use in another seat, lobby, hub or chain.
    function root(uint256 chainId, address hub, uint256 lobbyId, uint8 seat) internal pure returns (bytes32) {
        return sha256(abi.encodePacked(ROOT_DOMAIN, chainId, hub, lobbyId, seat));
    }

    function fold(bytes32 soFar, bytes32 word) internal pure returns (bytes32) {
        return sha256(abi.encodePacked(FOLD_DOMAIN, soFar, word));
    }

    /// @notice The luck of the packet whose randomness was the last word of this fold.
    function actionEntropy(bytes32 soFar) internal pure returns (bytes32) {
        return sha256(abi.encodePacked(LUCK_DOMAIN, soFar));
    }
}
