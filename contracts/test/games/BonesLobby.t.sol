// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Bones} from "../../src/games/bones/Bones.sol";
import {BonesCodec} from "../../src/games/bones/BonesCodec.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";
import {BonesFixture} from "./BonesFixture.sol";

contract BonesLobbyTest is BonesFixture {
    function testOpensWithA69ByteStateAndNoKey() public view {
        _assertState(bytes.concat(new bytes(40), bytes8(uint64(1_000_000)), hex"ff00ff", new bytes(18)));
        vm.assertEq(hub.getLobby(1).lobbyKey, 0);
        (string memory id, uint16 version) = bones.rules();
        vm.assertEq(abi.encode(id, version), abi.encode("bones", 1));
    }

    function testBoundsItsConfig() public {
        uint256 most = type(uint256).max / 2;
        _openBones(abi.encode(most, 5));
        expectError(Bones.TurnTooShort.selector, abi.encode(4, 5));
        _openBones(abi.encode(1, 4));
        expectError(Bones.StakeTooHigh.selector, abi.encode(most + 1, most));
        _openBones(abi.encode(most + 1, 60));
        expectError(BonesCodec.MalformedConfig.selector, abi.encode(96));
        _openBones(abi.encode(1, 60, 0));
        vm.expectRevert();
        _openBones(abi.encode(1, 65_536 + 60));
    }

    function testSeatsTwoPlayersAtOneExactStakeEach() public {
        expectError(Bones.WrongStake.selector, abi.encode(STAKE - 1, STAKE));
        _enter(1, ALICE, STAKE - 1, "");
        expectError(Bones.WrongStake.selector, abi.encode(STAKE + 1, STAKE));
        _enter(1, ALICE, STAKE + 1, "");
        _seatBoth();
        expectError(Bones.AlreadySeated.selector, abi.encode(ALICE));
        _enter(1, ALICE, STAKE, "");
        expectError(Bones.SeatsTaken.selector, "");
        _enter(1, CAROL, STAKE, "");
        _assertState(_state(0xff, 0, 0xff, 0, 0));
        vm.assertEq(hub.getContribution(1, 1).positionId, bytes32(uint256(1)));
    }

    function testLetsAnyoneStartAFullLobbyAndTossesForTheFirstTurn() public {
        _stake(1, ALICE, STAKE);
        expectError(Bones.SeatsEmpty.selector, "");
        hub.startLobby(1, "");
        _stake(1, BOB, STAKE);
        vm.prank(CAROL);
        hub.startLobby(1, "");
        expectError(Bones.EntriesClosed.selector, abi.encode(LobbyPhase.WAITING_RANDOMNESS));
        _enter(1, CAROL, STAKE, "");
        provider.deliver(1, bytes32(uint256(3)));
        _assertState(_state(1, 0, 0xff, 0, 0));
    }

    function testLetsTheOpenerCancelAtOnceAndAnyoneADayAfterOpening() public {
        vm.assertTrue(hub.canCancel(1, address(this), ""));
        vm.warp(1_000_000 + 1 days - 1);
        _seatBoth();
        vm.assertFalse(hub.canCancel(1, ALICE, ""));
        vm.warp(1_000_000 + 1 days);
        vm.assertTrue(hub.canCancel(1, CAROL, ""));
    }

    function testLetsNobodyCancelAMatchUntilARollIsAnHourLate() public {
        _begin();
        vm.warp(2_000_000);
        vm.assertFalse(hub.canCancel(1, address(this), ""));
        _act(ALICE, abi.encode(0, 0));
        vm.warp(2_000_000 + 1 hours - 1);
        vm.assertFalse(hub.canCancel(1, address(this), ""));
        vm.warp(2_000_000 + 1 hours);
        vm.assertTrue(hub.canCancel(1, CAROL, ""));
    }
}
