// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {PvpLiveness} from "../../src/games/PvpLiveness.sol";
import {PushFlip} from "../../src/games/pushflip/PushFlip.sol";
import {PushFlipCodec} from "../../src/games/pushflip/PushFlipCodec.sol";
import {SeatStatus, Stage} from "../../src/games/pushflip/PushFlipTypes.sol";
import {LivenessStatus, WaitKind} from "../../src/interfaces/IPvpLiveness.sol";
import {LobbyContext} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, padded} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";
import {ADVANCE, FORFEIT, RESIGN, SKIP} from "./BonesFixture.sol";
import {DAVE, DEALER, PushFlipFixture} from "./PushFlipFixture.sol";

contract PushFlipLivenessTest is PushFlipFixture {
    function testHasOneWaitInEachStageFromWhenItBegan() public {
        _seat(2);
        vm.assertEq(_liveness().waits.length, 0);
        vm.assertEq(_liveness().supported, 7);
        _start();
        _assertWait(WaitKind.PLAYER_ACTION, DEALER, 0, 100);
        _act(DEALER, abi.encode(3, 1, 0));
        vm.assertEq(_liveness().waits.length, 0);
        _pass(7);
        provider.deliver(1, 0);
        _assertWait(WaitKind.PLAYER_ACTION, DEALER, 0, 100);
        _stack(hex"000d", 0);
        _act(DEALER, _deckAction(links[0]));
        _assertWait(WaitKind.PLAYER_ACTION, ALICE, 60, 180);
        _play("h");
        _assertWait(WaitKind.PLAYER_REVEAL, DEALER, 0, 100);
        _reveal();
        _assertWait(WaitKind.PLAYER_ACTION, ALICE, 60, 180);
        _play("y");
        _assertWait(WaitKind.PLAYER_REVEAL, DEALER, 0, 100);
        _reveal();
        _play("H");
        _assertWait(WaitKind.PLAYER_ACTION, ALICE, 30, 0);
        _play("C");
        _assertWait(WaitKind.PLAYER_ACTION, ALICE, 60, 180);
        _play("S S");
        vm.assertEq(_liveness().waits.length, 0);
    }

    function testWaitsAfterABustForHalfATurnButAtLeastFiveSeconds() public {
        uint16[2][3] memory cases = [[uint16(9), 5], [uint16(13), 6], [uint16(65_535), 32_767]];
        for (uint256 i; i < 3; ++i) {
            turnSeconds = cases[i][0];
            _begin(2, hex"000d");
            _assertWait(WaitKind.PLAYER_ACTION, ALICE, turnSeconds, 3 * turnSeconds);
            _play("HH");
            _assertWait(WaitKind.PLAYER_ACTION, ALICE, cases[i][1], 0);
        }
    }

    function testRefusesAStateOfTheWrongLength() public {
        _begin(2, "");
        LobbyContext memory ctx = hub.getLobby(lobby);
        expectError(PushFlipCodec.MalformedState.selector, abi.encode(331));
        pushflip.liveness(4, ctx.config, bytes.concat(ctx.gameState, hex"00"));
    }

    function testSkipsALateTurnAsAStay() public {
        _begin(2, hex"00010203040506");
        _play("HHHHHHH");
        _signalAfter(60, SKIP);
        _assertSeat(0, SeatStatus.STAYED, 4);
        _assertStage(Stage.TURN, 1);
    }

    function testSkipsABustAsADeclineAndNeverForfeitsIt() public {
        _begin(2, hex"000d");
        _play("HH");
        _signalAfter(30, SKIP);
        _assertSeat(0, SeatStatus.BUST, 0);

        _begin(2, hex"000d");
        _play("HH");
        _pass(365 days);
        _assertNotDue(FORFEIT);
        _play("C");
    }

    function testForfeitsASeatForTheRestOfTheMatchWhileTheOthersPlayOn() public {
        _begin(2, hex"0c000d");
        _play("H");
        _signalAfter(180, FORFEIT);
        _play("HHD");
        _deal("");
        _assertSeat(0, SeatStatus.QUIT, 0);
        _assertStage(Stage.TURN, 1);
        _play("S");
        _assertWinner(BOB);
    }

    function testForfeitsAStalledDealerInEachOfItsStagesAndNeverSkipsIt() public {
        for (uint256 i; i < 4; ++i) {
            _seat(2);
            _start();
            if (i == 1) _commitSeed();
            if (i > 1) _deal(hex"00");
            if (i > 1) _play(i == 2 ? bytes("h") : bytes("y"));
            _pass(100);
            _assertNotDue(FORFEIT);
            _pass(1);
            _assertNotDue(SKIP);
            _act(DAVE, abi.encodePacked(FORFEIT, padded(DEALER)));
            _assertStage(Stage.DEALER_FORFEITED, 0xff);
            _assertClaim(DEALER, 0);
        }
    }

    function testLetsALateMoveStand() public {
        _begin(2, hex"00");
        _pass(1 days);
        _play("h");
        _pass(1 days);
        _reveal();
        _assertHand(0, hex"00");
    }

    function testLetsOnlyASeatResignAndOnlyOnce() public {
        _begin(3, "");
        expectError(PushFlip.NotSeated.selector, abi.encode(DEALER));
        _signal(DEALER, RESIGN);
        _signal(BOB, RESIGN);
        expectError(PushFlip.AlreadyQuit.selector, abi.encode(BOB));
        _signal(BOB, RESIGN);
        vm.expectPartialRevert(PvpLiveness.UnsupportedLivenessAction.selector);
        _signal(ALICE, ADVANCE);
        _play("S");
        _assertStage(Stage.TURN, 2);
    }

    function testRestartsTheClockOnlyForAResignationThatPassesTheTurn() public {
        _begin(4, hex"000d");
        uint256 since = _field(0, 8);
        _pass(9);
        _signal(CAROL, RESIGN);
        vm.assertEq(_field(0, 8), since);
        _signal(ALICE, RESIGN);
        _assertWait(WaitKind.PLAYER_ACTION, BOB, 60, 180);
        _play("HH");
        _pass(9);
        _signal(BOB, RESIGN);
        _assertWait(WaitKind.PLAYER_ACTION, DAVE, 60, 180);
    }

    function testNeitherPaysNorRobsASeatThatResignsAfterStaying() public {
        _begin(3, hex"0c" hex"01" hex"34");
        _play("HS HS");
        _signal(ALICE, RESIGN);
        _play("HS");
        _assertDiscards(hex"01");
        _assertWinner(BOB);
    }

    function testStillRevealsTheCardOfASeatThatResignedAndHasItDoNothing() public {
        _begin(3, hex"0c" hex"34");
        _play("HS h");
        uint256 since = _field(0, 8);
        _pass(9);
        _signal(BOB, RESIGN);
        _assertStage(Stage.DRAW, 1);
        vm.assertEq(_field(0, 8), since);
        _reveal();
        _assertHand(0, hex"0c");
        _assertHand(1, hex"34");
        _assertStage(Stage.TURN, 2);
    }

    function testKeepsTheScriedCardOfASeatThatResigned() public {
        _begin(2, hex"07");
        _play("y");
        _signal(ALICE, RESIGN);
        _reveal();
        _play("h");
        _assertHand(1, hex"07");
    }

    function testReturnsTheStakesAtOnceWhenEverySeatHasQuit() public {
        _begin(2, hex"07");
        _play("h");
        _signal(ALICE, RESIGN);
        _pass(9);
        _signal(BOB, RESIGN);
        _assertStage(Stage.RETURNED, 0xff);
        vm.assertEq(_field(0, 8), block.timestamp);

        _seat(2);
        _start();
        _signal(BOB, RESIGN);
        _assertStage(Stage.SEED, 0xff);
        _deal("");
        _signalAfter(180, FORFEIT);
        _assertStage(Stage.RETURNED, 0xff);
    }

    function _signalAfter(uint256 time, bytes4 tag) private {
        _pass(time);
        _assertNotDue(tag);
        _pass(1);
        _signal(DAVE, tag);
    }

    function _assertNotDue(bytes4 tag) private {
        vm.expectPartialRevert(PvpLiveness.NothingDue.selector);
        _signal(DAVE, tag);
    }

    /// @dev Then lets time pass, so that the next wait shows whether its clock began anew.
    function _assertWait(WaitKind kind, address actor, uint256 dueIn, uint256 forfeitIn) private {
        (uint256 due, uint256 forfeit) = (block.timestamp + dueIn, block.timestamp + forfeitIn);
        vm.assertEq(
            abi.encode(_liveness().waits),
            abi.encode(32, 1, kind, actor, actor, dueIn == 0 ? 0 : due, forfeitIn == 0 ? 0 : forfeit)
        );
        _pass(3);
    }

    function _liveness() private view returns (LivenessStatus memory) {
        LobbyContext memory ctx = hub.getLobby(lobby);
        return pushflip.liveness(uint8(ctx.phase), ctx.config, ctx.gameState);
    }
}
