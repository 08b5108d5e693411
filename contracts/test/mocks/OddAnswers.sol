// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

/// @notice Stands in front of another contract's code, and misbehaves in the functions that it is told to.
/// @dev Its storage is the other contract's, so its own settings live at hashed slots.
contract OddAnswers {
    enum Manner {
        HONEST,
        REVERT,
        BURN_GAS,
        ANSWER
    }

    struct Oddity {
        Manner manner;
        uint256 size;
        bytes start;
    }

    address private immutable HONEST_CODE;

    error Refused();

    constructor(address honestCode) {
        HONEST_CODE = honestCode;
    }

    /// @param start With `ANSWER`, what the raw answer opens with.
    /// @param size With `ANSWER`, the answer's length in bytes. Zeros follow `start`.
    function setOddity(bytes4 selector, Manner manner, bytes calldata start, uint256 size) external {
        Oddity storage oddity = _oddity(selector);
        (oddity.manner, oddity.start, oddity.size) = (manner, start, size);
    }

    // solhint-disable-next-line no-complex-fallback, payable-fallback
    fallback() external {
        Oddity storage oddity = _oddity(msg.sig);
        require(oddity.manner != Manner.REVERT, Refused());
        while (oddity.manner == Manner.BURN_GAS) continue;
        if (oddity.manner == Manner.ANSWER) {
            uint256 size = oddity.size;
            bytes memory start = oddity.start;
            assembly {
                return(add(start, 0x20), size)
            }
        }
        address code = HONEST_CODE;
        assembly {
            calldatacopy(0, 0, calldatasize())
            let ok := delegatecall(gas(), code, 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }

    function _oddity(bytes4 selector) private pure returns (Oddity storage oddity) {
        bytes32 slot = keccak256(abi.encode("oddity", selector));
        assembly {
            oddity.slot := slot
        }
    }
}
