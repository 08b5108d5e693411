// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice Marks a game of committed transcripts. Its ERC-165 id is the selector of `preview`. The hub never calls it.
interface ITranscriptPreview {
    /// @notice Refolds and runs a seat's transcript of 1 to 65 words, as settling it does.
    /// @return fold The words, folded onto `root`.
    /// @return trail The packed result as the run begins, and after each instruction or malformed packet it reaches.
    function preview(bytes calldata config, bytes32 root, bytes32[] calldata words)
        external
        view
        returns (bytes32 fold, uint256[] memory trail);
}
