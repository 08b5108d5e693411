// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Bones} from "../../src/games/bones/Bones.sol";
import {LivenessAction, PvpLiveness} from "../../src/games/PvpLiveness.sol";
import {LivenessStatus, Wait, WaitKind} from "../../src/interfaces/IPvpLiveness.sol";
import {LobbyPhase, SettlementMode} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, padded} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";
import {ADVANCE, BonesFixture, FORFEIT, RESIGN, SKIP} from "./BonesFixture.sol";

contract BonesLivenessTest is BonesFixture {
    uint64 private constant DUE_AT = 1_000_060;
    uint64 private constant FORFEIT_AT = 1_000_180;

    function setUp() public override {
        super.setUp();
        _begin();
    }

    function testHasOneWaitAndOnlyWhileAPlayerOwesAMove() public view {
        bytes memory state = hub.getLobby(1).gameState;
        for (uint8 phase; phase < 7; ++phase) {
            Wait[] memory waits = new Wait[](phase == 4 ? 1 : 0);
            if (phase == 4) waits[0] = Wait(WaitKind.PLAYER_ACTION, ALICE, padded(ALICE), DUE_AT, FORFEIT_AT);
            vm.assertEq(abi.encode(bones.liveness(phase, CONFIG, state)), abi.encode(LivenessStatus(7, waits)));
        }
    }

    function testKeepsTheLongestClockFromOverflowing() public view {
        Wait memory wait = bones.liveness(4, abi.encode(1, 65_535), hub.getLobby(1).gameState).waits[0];
        vm.assertEq(wait.forfeitAt, 1_000_000 + 3 * 65_535);
    }

    function testSkipsToTheRollOnlyPastTheDeadline() public {
        vm.warp(DUE_AT);
        expectError(PvpLiveness.NothingDue.selector, abi.encode(LivenessAction.SKIP, ALICE));
        _act(CAROL, abi.encodePacked(SKIP, padded(ALICE)));
        vm.warp(DUE_AT + 1);
        _act(CAROL, abi.encodePacked(SKIP, padded(ALICE)));
        _assertPhase(1, LobbyPhase.WAITING_RANDOMNESS);
    }

    function testSkipsToAPlacementInTheFirstOpenColumn() public {
        for (uint256 i; i < 3; ++i) {
            _turn(ALICE, 1, 0);
            _turn(BOB, 2, 2);
        }
        _roll(ALICE, 6);
        vm.warp(DUE_AT + 1);
        _act(CAROL, abi.encodePacked(SKIP, bytes32(0)));
        _assertState(_state(1, 0, 0xff, hex"010101060000000000", hex"000000000000020202"));
    }

    function testForfeitsOnlyThePlayerToActAndOnlyPastTwoMoreTurns() public {
        vm.warp(FORFEIT_AT);
        expectError(PvpLiveness.NothingDue.selector, abi.encode(LivenessAction.FORFEIT, ALICE));
        _act(CAROL, abi.encodePacked(FORFEIT, padded(ALICE)));
        vm.warp(FORFEIT_AT + 1);
        expectError(PvpLiveness.NothingDue.selector, abi.encode(LivenessAction.FORFEIT, BOB));
        _act(CAROL, abi.encodePacked(FORFEIT, padded(BOB)));
        _act(CAROL, abi.encodePacked(FORFEIT, padded(ALICE)));
        _assertState(_state(0, 0, 0, 0, 0));
        _assertBalance(BOB, PRIZE);
    }

    function testAcceptsALateMoveAndRestartsTheClockWhenTheDieLands() public {
        vm.warp(FORFEIT_AT + 1);
        _act(ALICE, abi.encode(0, 0));
        vm.warp(FORFEIT_AT + 1000);
        _land(3);
        vm.assertEq(bones.liveness(4, CONFIG, hub.getLobby(1).gameState).waits[0].dueAt, FORFEIT_AT + 1060);
    }

    function testLetsEitherSeatResignItselfWhateverTheSubjectOrScore(bool alice) public {
        _turn(ALICE, 6, 0);
        bytes memory action = abi.encodePacked(RESIGN, padded(ALICE));
        expectError(Bones.NotSeated.selector, abi.encode(CAROL));
        _act(CAROL, action);
        _act(alice ? ALICE : BOB, action);
        _assertBalance(alice ? BOB : ALICE, PRIZE);
    }

    function testHasNoAdvance() public {
        vm.warp(FORFEIT_AT + 1);
        expectError(PvpLiveness.UnsupportedLivenessAction.selector, abi.encode(LivenessAction.ADVANCE));
        _act(CAROL, abi.encodePacked(ADVANCE, bytes32(0)));
    }

    /// forge-config: default.fuzz.runs = 16
    function testEndsAnAbandonedMatchBySkipsAloneAndPaysOutThePot(bytes32 luck) public {
        for (LobbyPhase phase; (phase = hub.getLobby(1).phase) != LobbyPhase.RESOLVED;) {
            luck = keccak256(abi.encode(luck));
            vm.warp(block.timestamp + 61);
            if (phase == LobbyPhase.WAITING_RANDOMNESS) provider.deliver(provider.requestCount(), luck);
            else _act(CAROL, abi.encodePacked(SKIP, bytes32(0)));
        }
        if (hub.getSettlement(1).mode == SettlementMode.CLAIMABLE) {
            hub.claimWinnings(1, padded(ALICE), "");
            hub.claimWinnings(1, padded(BOB), "");
        }
        vm.assertEq(token.balanceOf(ALICE) + token.balanceOf(BOB), PRIZE);
    }
}
