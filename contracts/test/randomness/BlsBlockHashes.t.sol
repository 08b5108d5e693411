// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {BlsRandomness} from "../../src/randomness/BlsRandomness.sol";
import {CAROL} from "../HubFixture.sol";
import {LogReader} from "../LogReader.sol";
import {expectError, vm} from "../Vm.sol";
import {BlsFixture} from "./BlsFixture.sol";

contract BlsBlockHashesTest is BlsFixture, LogReader {
    address private constant EIP_2935 = 0x0000F90827F1C53a10cb7A02335B175320002935;

    function testHasNothingToSignPinOrRearmInTheRequestsOwnBlock() public {
        vm.roll(1000);
        expectError(BlsRandomness.BlockHashPending.selector, abi.encode(1));
        bls.messageOf(1);
        expectError(BlsRandomness.BlockHashPending.selector, abi.encode(1));
        bls.pin(1);
        expectError(BlsRandomness.BlockHashPending.selector, abi.encode(1));
        bls.rearm(1);
    }

    function testNeitherPinsNorRearmsARequestThatIsNotOpen() public {
        expectError(BlsRandomness.RequestNotOpen.selector, abi.encode(2));
        bls.pin(2);
        expectError(BlsRandomness.RequestNotOpen.selector, abi.encode(2));
        bls.rearm(2);
    }

    function testExpiresAfter256Blocks() public {
        vm.roll(1256);
        vm.assertEq(bls.messageOf(1), _message(1, HASH));
        vm.roll(1257);
        uint256[2] memory overZero = _sign(SECRET, _message(1, 0));
        expectError(BlsRandomness.BlockHashExpired.selector, abi.encode(1));
        bls.deliver(1, overZero);
        expectError(BlsRandomness.BlockHashExpired.selector, abi.encode(1));
        bls.pin(1);
    }

    function testKeepsAPinnedHashForGood() public {
        vm.prank(CAROL);
        bls.pin(1);
        expectError(BlsRandomness.AlreadyPinned.selector, abi.encode(1));
        bls.pin(1);
        vm.roll(100_000);
        _assertCannotRearm();
        _assertDelivers(HASH);
    }

    function testReadsAnOlderHashFromEip2935() public {
        vm.roll(5000);
        vm.mockCallRevert(EIP_2935, abi.encode(1000), "");
        expectError(BlsRandomness.BlockHashExpired.selector, abi.encode(1));
        bls.messageOf(1);
        vm.clearMockedCalls();
        vm.mockCall(EIP_2935, abi.encode(1000), abi.encode(HASH));
        _assertCannotRearm();
        _assertDelivers(HASH);
    }

    function testNeverRearmsWhileTheHashIsAtHand() public {
        _assertCannotRearm();
    }

    function testRearmsAnExpiredRequestOnlyAfterADayEachTime() public {
        _assertRearmsFrom(2000, 1_000_000 + 1 days);
        _assertRearmsFrom(3000, 1_000_000 + 2 days);
        _seal("block 3000");
        _assertInvalid(_sign(SECRET, _message(1, HASH)));
        _assertDelivers("block 3000");
    }

    function testLogsAPinAsItsFirstEvent() public {
        vm.recordLogs();
        bls.pin(1);
        _readFromStart(address(bls));
        _next();
        emit BlsRandomness.BlockHashPinned(1, 0, digest, time, HASH);
        _same();
        _end();
    }

    function testLogsARearming() public {
        _openIn(LobbyPhase.WAITING_RANDOMNESS);
        bls.pin(1);
        vm.roll(1999);
        vm.warp(2_000_000);
        _record(address(bls));
        bls.rearm(2);
        _read();
        _next();
        emit BlsRandomness.RequestRearmed(2, 1, digest, time, 2000);
        _same();
        _end();
    }

    function _assertCannotRearm() private {
        vm.warp(2_000_000);
        expectError(BlsRandomness.BlockHashAvailable.selector, abi.encode(1));
        bls.rearm(1);
    }

    function _assertRearmsFrom(uint256 blockNumber, uint256 allowedAt) private {
        vm.roll(blockNumber);
        vm.warp(allowedAt - 1);
        expectError(BlsRandomness.TooSoonToRearm.selector, abi.encode(1, allowedAt));
        bls.rearm(1);
        vm.warp(allowedAt);
        vm.prank(CAROL);
        bls.rearm(1);
    }
}
