// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ReentrancyGuardTransient} from "@openzeppelin/contracts/utils/ReentrancyGuardTransient.sol";

/// @notice Makes many calls in one transaction. One that fails does not undo the others.
/// @dev Anyone can make it call anything, so it must never be given money or a right.
contract Batcher is ReentrancyGuardTransient {
    /// @param gas The call gets exactly this much, or is not made.
    struct Call {
        address target;
        uint32 gas;
        bytes data;
    }

    enum Status {
        SUCCEEDED,
        FAILED,
        STARVED
    }

    struct Result {
        Status status;
        uint256 gasUsed;
        bytes output;
    }

    uint256 private constant MAX_REASON_BYTES = 132;
    uint256 private constant MAX_OUTPUT_BYTES = 24_576;
    /// @dev Enough to report one call as failed, or as starved.
    uint256 private constant REPORT_GAS = 5000;
    /// @dev What `CALL` itself costs, for a cold account.
    uint256 private constant CALL_GAS = 4000;

    /// @param isStarved The call was not made, as the transaction had too little gas left for it.
    /// @param reason The start of what it reverted with.
    event CallFailed(uint256 index, bool isStarved, bytes reason);

    /// @notice Makes each call. It never reverts for one, so its gas cannot be found by `eth_estimateGas`: use `rehearse`.
    /// @dev No call may come back here, or it could report the failure of another.
    /// @return failures A bit for each of the first 256 calls that did not succeed.
    function run(Call[] calldata calls) external nonReentrant returns (uint256 failures) {
        for (uint256 i; i < calls.length; ++i) {
            Status status = _call(calls[i], REPORT_GAS * (calls.length - i));
            if (status == Status.SUCCEEDED) continue;
            failures |= 1 << i;
            bool isStarved = status == Status.STARVED;
            emit CallFailed(i, isStarved, _output(isStarved ? 0 : MAX_REASON_BYTES));
        }
    }

    /// @notice The same calls, for `eth_call`: how each one ends, what it uses and what it returns.
    function rehearse(Call[] calldata calls) external returns (Result[] memory results) {
        results = new Result[](calls.length);
        uint256 forResults = gasleft() / 8;
        for (uint256 i; i < calls.length; ++i) {
            uint256 before = gasleft();
            Status status = _call(calls[i], forResults);
            results[i] = Result(status, before - gasleft(), _output(status == Status.STARVED ? 0 : MAX_OUTPUT_BYTES));
        }
    }

    /// @dev A call that got less than its gas could take another path, such as parking a payout, and still succeed.
    function _call(Call calldata one, uint256 keep) private returns (Status) {
        (address target, uint256 limit, bytes memory data) = (one.target, one.gas, one.data);
        if (gasleft() < (limit * 64) / 63 + CALL_GAS + keep) return Status.STARVED;
        bool succeeded;
        // Solidity's own call would copy all that the target returns, at our cost.
        // solhint-disable-next-line no-inline-assembly
        assembly ("memory-safe") {
            succeeded := call(limit, target, 0, add(data, 0x20), mload(data), 0, 0)
        }
        return succeeded ? Status.SUCCEEDED : Status.FAILED;
    }

    /// @dev Up to `limit` bytes of what the last call returned.
    function _output(uint256 limit) private pure returns (bytes memory output) {
        uint256 size;
        // solhint-disable-next-line no-inline-assembly
        assembly ("memory-safe") {
            size := returndatasize()
        }
        output = new bytes(size < limit ? size : limit);
        // solhint-disable-next-line no-inline-assembly
        assembly ("memory-safe") {
            returndatacopy(add(output, 0x20), 0, mload(output))
        }
    }
}
