// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ALICE, BOB} from "../HubFixture.sol";
import {vm} from "../Vm.sol";
import {JackpotFixture} from "./JackpotFixture.sol";

/// @notice The entries are made in `setUp`, so the draw finds the ledger cold, as a transaction of its own would.
contract JackpotCrowdTest is JackpotFixture {
    function setUp() public override {
        super.setUp();
        vm.warp(OPENS_AT);
        _fund(ALICE, 99_990);
        _fund(BOB, 10);
        // No one transaction could pay for them all.
        vm.pauseGasMetering();
        for (uint256 i; i < 10_000; ++i) {
            _enter(1, i == 7777 ? BOB : ALICE, 10, "");
        }
        vm.resumeGasMetering();
        _closeAndStart();
    }

    function testDrawsAndPaysAmongTenThousandEntriesInHalfAMillionGas() public {
        provider.deliver{gas: 500_000}(1, bytes32(uint256(77_775)));
        _assertState(CLOSES_AT, 77_775, BOB);
        _assertBalance(BOB, 98_000);
    }
}
