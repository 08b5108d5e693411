// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {LivenessAction, PvpLiveness} from "../../src/games/PvpLiveness.sol";
import {SeatStatus} from "../../src/games/transcript/TableCodec.sol";
import {TranscriptGame} from "../../src/games/transcript/TranscriptGame.sol";
import {Wait, WaitKind} from "../../src/interfaces/IPvpLiveness.sol";
import {LobbyContext, LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, padded} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";
import {ADVANCE, FORFEIT, RESIGN, SKIP} from "./BonesFixture.sol";
import {TallyFixture, points} from "./TallyFixture.sol";

contract TranscriptLivenessTest is TallyFixture {
    uint64 private constant START = 1_000_000;

    function testRefusesATableOutsideItsLimits() public {
        _refuse(abi.encode(STAKE, 60, 1, 2), TranscriptGame.SeatsOutOfRange.selector);
        _refuse(abi.encode(STAKE, 60, 5, 2), TranscriptGame.SeatsOutOfRange.selector);
        _refuse(abi.encode(STAKE, 60, 2, 0), TranscriptGame.RoundsOutOfRange.selector);
        _refuse(abi.encode(STAKE, 60, 2, 33), TranscriptGame.RoundsOutOfRange.selector);
        _refuse(abi.encode(STAKE, 4, 2, 2), TranscriptGame.ClockTooShort.selector);
        _refuse(abi.encode(type(uint256).max / 4 + 1, 60, 2, 2), TranscriptGame.StakeTooHigh.selector);
        _openTable(abi.encode(type(uint256).max / 4, 5, 4, 32));
    }

    function testSeatsEachAddressOnceAtTheExactStake() public {
        _stake(lobby, ALICE, STAKE);
        vm.assertEq(_fold(0), _root(0));
        expectError(TranscriptGame.AlreadySeated.selector, abi.encode(ALICE));
        _enter(lobby, ALICE, STAKE, "");
        expectError(TranscriptGame.WrongStake.selector, abi.encode(0, STAKE));
        _enter(lobby, BOB, 0, "");
        _stake(lobby, BOB, STAKE);
        expectError(TranscriptGame.SeatsEmpty.selector, "");
        hub.startLobby(lobby, "");
        _stake(lobby, CAROL, STAKE);
        expectError(TranscriptGame.SeatsTaken.selector, "");
        _enter(lobby, address(4), STAKE, "");
    }

    function testKeepsOneDeadlineForTheRoundAndSkipsOnlyPastIt() public {
        _begin();
        _round(points(9), points(1), points(1));
        vm.warp(START + 60);
        _commit(1, points(1));
        Wait[] memory expected = new Wait[](2);
        expected[0] = Wait(WaitKind.PLAYER_ACTION, ALICE, padded(ALICE), START + 60, 0);
        expected[1] = Wait(WaitKind.PLAYER_ACTION, CAROL, padded(CAROL), START + 60, 0);
        _assertWaits(expected);
        _refuseCall(SKIP, LivenessAction.SKIP, padded(ALICE));

        vm.warp(START + 61);
        _refuseCall(SKIP, LivenessAction.SKIP, padded(BOB));
        _refuseCall(ADVANCE, LivenessAction.ADVANCE, 0);
        _act(BOB, abi.encodePacked(SKIP, bytes32(0)));
        expectError(TranscriptGame.WrongStatus.selector, abi.encode(0, SeatStatus.FINISHED));
        _act(ALICE, abi.encode(0, 0, new bytes32[](1)));
        _commit(2, points(1));
        _deliver();
        _settleAll();
        _assertBalance(ALICE, PRIZE);
    }

    function testGoesToSettlementWhenEverySeatHasLeft() public {
        _begin();
        _round(points(1), points(2), points(1));
        _retire(0);
        _retire(1);
        vm.warp(START + 61);
        _act(ALICE, abi.encodePacked(SKIP, padded(CAROL)));
        _assertPhase(lobby, LobbyPhase.IN_PROGRESS);
        _settleAll();
        _assertBalance(BOB, PRIZE);
    }

    function testVoidsWhatIsUnsettledAfterADay() public {
        _playOut(1, 7, 9);
        vm.warp(START + 1 days);
        _settle(0);
        Wait[] memory expected = new Wait[](1);
        expected[0] = Wait(WaitKind.TIMED_ADVANCE, address(0), 0, START + 1 days, 0);
        _assertWaits(expected);
        _refuseCall(ADVANCE, LivenessAction.ADVANCE, 0);
        vm.warp(START + 1 days + 1);
        _refuseCall(SKIP, LivenessAction.SKIP, 0);
        _act(ALICE, abi.encodePacked(ADVANCE, bytes32(0)));
        vm.assertTrue(_status(1) == SeatStatus.VOID && _status(2) == SeatStatus.VOID);
        _assertBalance(ALICE, PRIZE);
    }

    function testSplitsThePotWhenNobodySettles() public {
        _playOut(1, 7, 9);
        vm.warp(START + 1 days + 1);
        _act(ALICE, abi.encodePacked(ADVANCE, bytes32(0)));
        for (uint256 seat; seat < 3; ++seat) {
            hub.claimWinnings(lobby, padded(players[seat]), "");
            _assertBalance(players[seat], PRIZE / 3);
        }
    }

    function testHasNoForfeitAndNoResignation() public {
        _begin();
        expectError(PvpLiveness.UnsupportedLivenessAction.selector, abi.encode(LivenessAction.FORFEIT));
        _act(ALICE, abi.encodePacked(FORFEIT, padded(BOB)));
        expectError(PvpLiveness.UnsupportedLivenessAction.selector, abi.encode(LivenessAction.RESIGN));
        _act(ALICE, abi.encodePacked(RESIGN, bytes32(0)));
    }

    function testCancelsOnlyALobbyThatNeverStartsOrLacksRandomness() public {
        _seatAll();
        vm.assertTrue(hub.canCancel(lobby, address(this), ""));
        _assertCancellableFrom(START + 1 days);
        hub.startLobby(lobby, "");
        vm.assertFalse(hub.canCancel(lobby, address(this), ""));
        _assertCancellableFrom(START + 1 days + 1 hours);
        _deliver();
        vm.warp(START + 9 days);
        vm.assertFalse(hub.canCancel(lobby, address(this), ""));
        _retire(0);
        _retire(1);
        _commit(2, points(1));
        _assertCancellableFrom(START + 9 days + 1 hours);
        hub.cancelLobby(lobby, "");
        hub.claimRefund(lobby, ALICE);
        _assertBalance(ALICE, STAKE);
    }

    function testNeverCancelsASettlement() public {
        _playOut(1, 2, 3);
        vm.warp(START + 365 days);
        vm.assertFalse(hub.canCancel(lobby, address(this), ""));
    }

    function _refuse(bytes memory config, bytes4 reason) private {
        vm.expectPartialRevert(reason);
        _openTable(config);
    }

    function _refuseCall(bytes4 tag, LivenessAction action, bytes32 subject) private {
        expectError(PvpLiveness.NothingDue.selector, abi.encode(action, subject));
        _act(BOB, abi.encodePacked(tag, subject));
    }

    function _assertCancellableFrom(uint256 time) private {
        vm.warp(time - 1);
        vm.assertFalse(hub.canCancel(lobby, BOB, ""));
        vm.warp(time);
        vm.assertTrue(hub.canCancel(lobby, BOB, ""));
    }

    function _assertWaits(Wait[] memory expected) private view {
        LobbyContext memory ctx = hub.getLobby(lobby);
        vm.assertEq(abi.encode(table.liveness(uint8(ctx.phase), ctx.config, ctx.gameState).waits), abi.encode(expected));
    }
}
