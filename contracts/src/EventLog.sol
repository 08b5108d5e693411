// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice A log that proves itself: each event carries its number and a digest of everything up to it.
/// @dev An event of this log has one indexed argument, its subject, and its data opens with a `Stamp`:
///
///     event Name(T indexed subject, uint64 seq, bytes24 digest, uint64 timestamp, ...);
///     _log(Name.selector, subject, abi.encode(_stamp(), ...));
///
/// Its digest is the first 24 bytes of `sha256(selector, subject, uint256 block number, data)`, where `data` holds the
/// previous digest in place of the new one. So a reader checks any event without knowing its fields.
abstract contract EventLog {
    struct Stamp {
        uint64 seq;
        bytes24 digest;
        uint64 timestamp;
    }

    // One slot holds both.
    uint64 private _count;
    bytes24 private _digest;

    uint256 private immutable START_BLOCK;

    constructor() {
        START_BLOCK = block.number;
        _digest = bytes24(sha256(abi.encode(block.chainid, address(this))));
    }

    /// @notice The block of deployment: no event is older.
    function startBlock() external view returns (uint256) {
        return START_BLOCK;
    }

    function eventCount() external view returns (uint256) {
        return _count;
    }

    /// @notice The number of events so far, and the last one's digest.
    function logTail() external view returns (uint256 count, bytes24 digest) {
        return (_count, _digest);
    }

    function _stamp() internal view returns (Stamp memory) {
        return Stamp(_count, _digest, uint64(block.timestamp));
    }

    function _log(bytes32 selector, address subject, bytes memory data) internal {
        _log(selector, uint160(subject), data);
    }

    /// @dev `emit` would encode the fields a second time, after they were encoded to be hashed.
    function _log(bytes32 selector, uint256 subject, bytes memory data) internal {
        bytes24 digest = bytes24(sha256(abi.encodePacked(selector, subject, block.number, data)));
        (_count, _digest) = (_count + 1, digest);
        // solhint-disable-next-line no-inline-assembly
        assembly ("memory-safe") {
            // Assembly may see stray bits below a `bytes24`.
            mstore(add(data, 0x40), and(digest, not(0xffffffffffffffff)))
            log2(add(data, 0x20), mload(data), selector, subject)
        }
    }
}
