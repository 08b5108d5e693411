// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Rps} from "../../src/games/rps/Rps.sol";
import {RpsCodec} from "../../src/games/rps/RpsCodec.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";
import {RpsFixture} from "./RpsFixture.sol";

contract RpsLobbyTest is RpsFixture {
    function testOpensWithA120ByteStateAndNoKey() public view {
        bytes memory state = abi.encodePacked(new bytes(40), uint64(1_000_000), hex"000000ff00", new bytes(67));
        vm.assertEq(hub.getLobby(1).gameState, state);
        vm.assertEq(hub.getLobby(1).lobbyKey, 0);
        (string memory id, uint16 version) = rps.rules();
        vm.assertEq(abi.encode(id, version), abi.encode("rps", 1));
    }

    function testBoundsItsConfig() public {
        uint256 most = type(uint256).max / 2;
        _openRps(abi.encode(most, 5, 9));
        _openRps(abi.encode(0, 65_535, 1));
        expectError(Rps.WindowTooShort.selector, abi.encode(4, 5));
        _openRps(abi.encode(1, 4, 1));
        expectError(Rps.WinsOutOfRange.selector, abi.encode(0, 9));
        _openRps(abi.encode(1, 5, 0));
        expectError(Rps.WinsOutOfRange.selector, abi.encode(10, 9));
        _openRps(abi.encode(1, 5, 10));
        expectError(Rps.StakeTooHigh.selector, abi.encode(most + 1, most));
        _openRps(abi.encode(most + 1, 5, 1));
        expectError(RpsCodec.MalformedConfig.selector, abi.encode(128));
        _openRps(abi.encode(1, 5, 1, 0));
        vm.expectRevert();
        _openRps(abi.encode(1, 5, 256 + 1));
    }

    function testSeatsEachAddressOnceAtTheExactStake() public {
        expectError(Rps.WrongStake.selector, abi.encode(STAKE + 1, STAKE));
        _enter(1, ALICE, STAKE + 1, "");
        _stake(1, ALICE, STAKE);
        expectError(Rps.AlreadySeated.selector, abi.encode(ALICE));
        _enter(1, ALICE, STAKE, "");
        vm.warp(1_000_009);
        _stake(1, BOB, STAKE);
        expectError(Rps.SeatsTaken.selector, "");
        _enter(1, CAROL, STAKE, "");
        _assertState(1_000_000, hex"000000ff00", 0, 0, 0);
        vm.assertEq(hub.getPositionStake(1, bytes32(uint256(1))), STAKE);
    }

    function testLetsAnyoneStartAFullLobbyWithNoRandomness() public {
        _stake(1, ALICE, STAKE);
        expectError(Rps.SeatsEmpty.selector, "");
        hub.startLobby(1, "");
        _stake(1, BOB, STAKE);
        vm.warp(1_000_500);
        vm.prank(CAROL);
        hub.startLobby(1, "");
        _assertState(1_000_500, hex"010000ff00", 0, 0, 0);
        vm.assertEq(provider.requestCount(), 0);
        expectError(Rps.EntriesClosed.selector, abi.encode(LobbyPhase.WAITING_PLAYER_ACTION));
        _enter(1, CAROL, STAKE, "");
    }

    function testLetsTheOpenerCancelAtOnceAnyoneAfterADayAndNobodyOnceStarted() public {
        vm.assertTrue(hub.canCancel(1, address(this), ""));
        vm.warp(1_000_000 + 1 days - 1);
        vm.assertFalse(hub.canCancel(1, CAROL, ""));
        vm.warp(1_000_000 + 1 days);
        vm.assertTrue(hub.canCancel(1, CAROL, ""));
        _begin();
        vm.warp(9_000_000);
        vm.assertFalse(hub.canCancel(1, address(this), ""));
    }
}
