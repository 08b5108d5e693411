// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {BonesDrifted} from "../../src/dev/BonesDrifted.sol";
import {Bones} from "../../src/games/bones/Bones.sol";
import {BonesBoard} from "../../src/games/bones/BonesBoard.sol";
import {LobbyContext, LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, only, padded} from "../HubFixture.sol";
import {deploy, expectError, vm} from "../Vm.sol";
import {BonesFixture} from "./BonesFixture.sol";

contract BonesPlayTest is BonesFixture {
    function setUp() public override {
        super.setUp();
        _begin();
    }

    function testRollsThenPlacesThenPassesTheTurn() public {
        _roll(ALICE, 4);
        _assertState(_state(0, 4, 0xff, 0, 0));
        vm.warp(block.timestamp + 9);
        _act(ALICE, abi.encode(1, 2));
        _assertState(_state(1, 0, 0xff, hex"000000000000040000", 0));
    }

    function testRefusesAnyMoveButTheOneOwed() public {
        expectError(Bones.NotYourTurn.selector, abi.encode(BOB, ALICE));
        _act(BOB, abi.encode(0, 0));
        expectError(Bones.WrongAction.selector, abi.encode(1, 0));
        _act(ALICE, abi.encode(1, 0));
        expectError(Bones.MalformedAction.selector, abi.encode(96));
        _act(ALICE, abi.encode(0, 0, 0));
        _roll(ALICE, 1);
        expectError(Bones.WrongAction.selector, abi.encode(0, 1));
        _act(ALICE, abi.encode(0, 0));
        expectError(Bones.UnknownColumn.selector, abi.encode(3));
        _act(ALICE, abi.encode(1, 3));
    }

    function testRefusesAFullColumn() public {
        LobbyContext memory ctx = _position(1, hex"000000010203000000", 0);
        expectError(BonesBoard.ColumnFull.selector, abi.encode(1));
        bones.onPlayerAction(ctx, ALICE, abi.encode(1, 1));
    }

    function testKnocksThatFaceOutOfTheFacingColumnOnly() public view {
        LobbyContext memory ctx = _position(5, hex"000000050000000000", hex"050000050205050000");
        vm.assertEq(
            bones.onPlayerAction(ctx, ALICE, abi.encode(1, 1)).newGameState,
            _state(1, 0, 0xff, hex"000000050500000000", hex"050000020000050000")
        );
    }

    function testLeavesTheDiceInPlaceWhenDriftedYetClaimsTheSameRules() public {
        Bones drifted = Bones(deploy(type(BonesDrifted).name, ""));
        vm.assertEq(
            drifted.onPlayerAction(_position(5, 0, hex"050205"), ALICE, abi.encode(1, 0)).newGameState,
            _state(1, 0, 0xff, hex"05", hex"050205")
        );
        (string memory id, uint16 version) = drifted.rules();
        vm.assertEq(abi.encode(id, version), abi.encode("bones", 1));
    }

    function testScoresFaceTimesCountTimesCount() public pure {
        vm.assertEq(BonesBoard.score([0, 0, 0, 0, 0, 0, 0, 0, 0]), 0);
        vm.assertEq(BonesBoard.score([4, 1, 4, 4, 0, 0, 2, 2, 2]), 17 + 4 + 18);
        vm.assertEq(BonesBoard.score([6, 6, 6, 6, 6, 6, 6, 6, 6]), 162);
    }

    function testCountsTheLastKnockOutBeforeScoring() public view {
        // Alice ends on 23. Bob has 54 + 1 until her last die lands.
        LobbyContext memory ctx = _position(6, hex"010203010203020300", hex"010000000000060606");
        vm.assertEq(abi.encode(bones.onPlayerAction(ctx, ALICE, abi.encode(1, 2)).recipients), abi.encode(only(ALICE)));
    }

    function testPaysTheHigherTotalAtOnceWhoeverFilledTheirBoard() public {
        for (uint8 i; i < 8; ++i) {
            _turn(ALICE, 1, i / 3);
            _turn(BOB, 6, i / 3);
        }
        _turn(ALICE, 1, 2);
        _assertPhase(1, LobbyPhase.RESOLVED);
        _assertBalance(BOB, PRIZE);
        vm.assertFalse(bones.getClaim(hub.getLobby(1), padded(ALICE), "").valid);
    }

    function testSharesADrawInHalvesWithTheDustToTheFirstSeat() public {
        // Alice: 9 + 9 + 18. Bob: 12 + 13 + 11.
        uint8[8] memory bobs = [3, 4, 5, 3, 4, 6, 5, 6];
        for (uint8 i; i < 8; ++i) {
            _turn(ALICE, i < 6 ? 1 : 2, i / 3);
            _turn(BOB, bobs[i], i / 3);
        }
        _turn(ALICE, 2, 2);
        hub.claimWinnings(1, padded(ALICE), "");
        vm.assertFalse(hub.getClaim(1, padded(ALICE) | bytes32(uint256(1) << 160), "").valid);
        vm.assertFalse(hub.getClaim(1, padded(CAROL), "").valid);
        hub.claimWinnings(1, padded(BOB), "");
        _assertBalance(ALICE, 4925);
        _assertBalance(BOB, 4924);
    }

    /// @dev Alice is to place `die`.
    function _position(uint8 die, bytes9 alice, bytes9 bob) private view returns (LobbyContext memory ctx) {
        ctx = hub.getLobby(1);
        ctx.gameState = _state(0, die, 0xff, alice, bob);
    }
}
