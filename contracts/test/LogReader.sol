// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {EventLog} from "../src/EventLog.sol";
import {vm, Vm} from "./Vm.sol";

/// @notice Checks a contract's recorded events one by one, against the chain that `EventLog` documents and against what
/// Solidity's own `emit` gives:
///
///     _next();
///     emit Name(subject, seq, digest, time, ...);
///     _same();
abstract contract LogReader {
    uint64 internal seq;
    bytes24 internal digest;
    uint64 internal time;

    address private source;
    uint256 private cursor;
    bytes[] private recorded;

    /// @notice Takes the events that `emitter` logged since it was deployed, while logs were being recorded.
    function _readFromStart(address emitter) internal {
        _take(emitter, 0, bytes24(sha256(abi.encode(block.chainid, emitter))));
    }

    /// @notice Starts recording from the log's present tail, in a new block.
    function _record(address emitter) internal {
        (uint256 count, bytes24 tail) = EventLog(emitter).logTail();
        (source, seq, digest) = (emitter, uint64(count), tail);
        vm.roll(block.number + 1);
        vm.warp(block.timestamp + 12);
        vm.recordLogs();
    }

    function _read() internal {
        _take(source, seq, digest);
    }

    /// @dev Computes the next digest from the previous one: the digest that the contract logged is not read.
    function _next() internal {
        (bytes32[] memory topics, bytes memory data) = abi.decode(recorded[cursor], (bytes32[], bytes));
        for (uint256 i; i < 32; ++i) {
            data[32 + i] = bytes32(digest)[i];
        }
        digest = bytes24(sha256(bytes.concat(topics[0], topics[1], bytes32(block.number), data)));
        vm.recordLogs();
    }

    function _same() internal {
        Vm.Log memory emitted = vm.getRecordedLogs()[0];
        vm.assertEq(recorded[cursor], abi.encode(emitted.topics, emitted.data));
        ++cursor;
        ++seq;
    }

    /// @notice No event was left over, and the contract reports the tail that was computed here.
    function _end() internal view {
        vm.assertEq(cursor, recorded.length, "events checked");
        (uint256 count, bytes24 tail) = EventLog(source).logTail();
        vm.assertEq(count, seq);
        vm.assertEq(EventLog(source).eventCount(), seq);
        vm.assertEq(bytes32(tail), bytes32(digest));
    }

    function _take(address emitter, uint64 firstSeq, bytes24 previous) private {
        (source, seq, digest, time, cursor) = (emitter, firstSeq, previous, uint64(block.timestamp), 0);
        delete recorded;
        Vm.Log[] memory logs = vm.getRecordedLogs();
        for (uint256 i; i < logs.length; ++i) {
            if (logs[i].emitter == emitter) recorded.push(abi.encode(logs[i].topics, logs[i].data));
        }
    }
}
