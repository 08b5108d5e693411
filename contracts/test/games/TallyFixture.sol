// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Tally} from "../mocks/Tally.sol";
import {TranscriptFixture} from "./TranscriptFixture.sol";

bytes32 constant STOP = bytes32(uint256(2));

function points(uint256 count) pure returns (bytes32) {
    return bytes32((count << 4) | 1);
}

/// @notice The protocol on a game whose scores the test chooses: two rounds, of 60 seconds.
abstract contract TallyFixture is TranscriptFixture {
    bytes internal constant CONFIG = abi.encode(STAKE, 60, 3, 2);

    function setUp() public virtual override {
        super.setUp();
        _list(type(Tally).name);
        _openTable(CONFIG);
    }

    function _playOut(uint256 alice, uint256 bob, uint256 carol) internal {
        _begin();
        _round(points(1), points(1), points(1));
        _round(points(alice), points(bob), points(carol));
    }
}
