// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {LivenessAction, PvpLiveness} from "../../src/games/PvpLiveness.sol";
import {Rps} from "../../src/games/rps/Rps.sol";
import {LivenessStatus, Wait, WaitKind} from "../../src/interfaces/IPvpLiveness.sol";
import {ALICE, BOB, CAROL, padded} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";
import {ADVANCE, FORFEIT, RESIGN, SKIP} from "./BonesFixture.sol";
import {PAPER, ROCK, RpsFixture} from "./RpsFixture.sol";

contract RpsLivenessTest is RpsFixture {
    function setUp() public override {
        super.setUp();
        _begin();
    }

    function testListsTheWaitsOfEachStage() public {
        _assertBothOwe(WaitKind.PLAYER_ACTION, 1, DEADLINE);
        vm.warp(1_000_010);
        _commit(1, ALICE, ROCK);
        _assertOneOwes(WaitKind.PLAYER_ACTION, BOB, DEADLINE);
        _commit(1, BOB, ROCK);
        _assertBothOwe(WaitKind.PLAYER_REVEAL, 2, DEADLINE + 10);
        _reveal(BOB, ROCK);
        _assertOneOwes(WaitKind.PLAYER_REVEAL, ALICE, DEADLINE + 10);
        _reveal(ALICE, ROCK);
        _assertBothOwe(WaitKind.PLAYER_ACTION, 3, DEADLINE + 10);
    }

    function testWaitsInNoOtherPhase() public view {
        for (uint8 phase; phase < 7; ++phase) {
            vm.assertEq(rps.liveness(phase, CONFIG, hub.getLobby(1).gameState).waits.length, phase == 4 ? 3 : 0);
        }
    }

    function testTakesAMoveAtTheDeadlineAndNoneAfterIt() public {
        vm.warp(DEADLINE);
        _commit(1, ALICE, ROCK);
        _commit(1, BOB, ROCK);
        vm.warp(DEADLINE + 60);
        _reveal(ALICE, ROCK);
        vm.warp(DEADLINE + 61);
        expectError(Rps.MoveTooLate.selector, abi.encode(DEADLINE + 61, DEADLINE + 60));
        _reveal(BOB, ROCK);
    }

    function testLetsNoLatePlayerMoveAndThenForfeitTheOther() public {
        vm.warp(DEADLINE + 1);
        expectError(Rps.MoveTooLate.selector, abi.encode(DEADLINE + 1, DEADLINE));
        _commit(1, ALICE, ROCK);
        _expectNothingDue(LivenessAction.FORFEIT, padded(BOB));
        _act(ALICE, abi.encodePacked(FORFEIT, padded(BOB)));
    }

    function testForfeitsTheOneSilentPlayerPastTheDeadlineAndDoesNotAdvance() public {
        _commit(1, ALICE, ROCK);
        vm.warp(DEADLINE);
        _expectNothingDue(LivenessAction.FORFEIT, padded(BOB));
        _act(CAROL, abi.encodePacked(FORFEIT, padded(BOB)));
        vm.warp(DEADLINE + 1);
        _expectNothingDue(LivenessAction.ADVANCE, 0);
        _act(BOB, abi.encodePacked(ADVANCE, bytes32(0)));
        _expectNothingDue(LivenessAction.FORFEIT, padded(ALICE));
        _act(BOB, abi.encodePacked(FORFEIT, padded(ALICE)));
        _act(CAROL, abi.encodePacked(FORFEIT, padded(BOB)));
        _assertWonBy(ALICE);
        _assertState(DEADLINE + 1, hex"0100000100", _commitment(1, ALICE, ROCK), 0, 0);
    }

    function testForfeitsALeaderWhoWithholdsAReveal() public {
        _playRound(1, PAPER, ROCK);
        _commit(2, ALICE, ROCK);
        _commit(2, BOB, PAPER);
        _reveal(BOB, PAPER);
        vm.warp(DEADLINE + 1);
        _act(CAROL, abi.encodePacked(FORFEIT, bytes32(0)));
        _assertWonBy(BOB);
        (bytes32 alice, bytes32 bob) = (_commitment(2, ALICE, ROCK), _commitment(2, BOB, PAPER));
        _assertState(DEADLINE + 1, hex"0201000000", alice, bob, hex"000221");
    }

    function testAdvancesTwoSilentPlayersToANoContestWhateverTheScore() public {
        _playRound(1, PAPER, ROCK);
        vm.warp(DEADLINE);
        _expectNothingDue(LivenessAction.ADVANCE, bytes32(uint256(3)));
        _act(CAROL, abi.encodePacked(ADVANCE, uint256(3)));
        vm.warp(DEADLINE + 1);
        _expectNothingDue(LivenessAction.ADVANCE, bytes32(uint256(2)));
        _act(CAROL, abi.encodePacked(ADVANCE, uint256(2)));
        _act(CAROL, abi.encodePacked(ADVANCE, uint256(3)));
        _assertState(DEADLINE + 1, hex"020100ff01", 0, 0, hex"000021");
        _claimHalves();
    }

    function testLetsAPlayerResignAtAnyTimeAndNobodyElse() public {
        _commit(1, ALICE, ROCK);
        vm.warp(DEADLINE + 9);
        expectError(Rps.NotSeated.selector, abi.encode(CAROL));
        _act(CAROL, abi.encodePacked(RESIGN, padded(BOB)));
        _act(ALICE, abi.encodePacked(RESIGN, padded(BOB)));
        _assertWonBy(BOB);
    }

    function testHasNoSkip() public {
        vm.warp(DEADLINE + 1);
        expectError(PvpLiveness.UnsupportedLivenessAction.selector, abi.encode(LivenessAction.SKIP));
        _act(CAROL, abi.encodePacked(SKIP, padded(ALICE)));
    }

    function _expectNothingDue(LivenessAction action, bytes32 subject) private {
        expectError(PvpLiveness.NothingDue.selector, abi.encode(action, subject));
    }

    function _assertOneOwes(WaitKind kind, address player, uint64 deadline) private view {
        Wait[] memory waits = new Wait[](1);
        waits[0] = Wait(kind, player, padded(player), 0, deadline);
        _assertWaits(waits);
    }

    function _assertBothOwe(WaitKind kind, uint256 stage, uint64 deadline) private view {
        Wait[] memory waits = new Wait[](3);
        waits[0] = Wait(kind, ALICE, padded(ALICE), 0, 0);
        waits[1] = Wait(kind, BOB, padded(BOB), 0, 0);
        waits[2] = Wait(WaitKind.TIMED_ADVANCE, address(0), bytes32(stage), deadline, 0);
        _assertWaits(waits);
    }

    function _assertWaits(Wait[] memory waits) private view {
        LivenessStatus memory status = rps.liveness(4, CONFIG, hub.getLobby(1).gameState);
        vm.assertEq(abi.encode(status), abi.encode(LivenessStatus(14, waits)));
    }
}
