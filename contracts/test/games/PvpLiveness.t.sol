// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {LivenessAction, PvpLiveness} from "../../src/games/PvpLiveness.sol";
import {LivenessStatus, Wait, WaitKind} from "../../src/interfaces/IPvpLiveness.sol";
import {ALICE, BOB, CAROL, padded} from "../HubFixture.sol";
import {ListedWaits} from "../mocks/ListedWaits.sol";
import {deploy, expectError, vm} from "../Vm.sol";
import {ADVANCE, FORFEIT, RESIGN, SKIP} from "./BonesFixture.sol";

contract PvpLivenessTest {
    ListedWaits private game;
    Wait[] private waits;

    function setUp() public {
        game = ListedWaits(deploy(type(ListedWaits).name, ""));
        waits.push(Wait(WaitKind.PLAYER_ACTION, CAROL, "never", 0, 0));
        waits.push(Wait(WaitKind.PLAYER_ACTION, ALICE, "move", 200, 400));
        waits.push(Wait(WaitKind.PLAYER_REVEAL, BOB, "reveal", 100, 300));
        waits.push(Wait(WaitKind.TIMED_ADVANCE, address(0), "round", 500, 1));
    }

    function testIsDetectedByTheStandardsId() public view {
        vm.assertEq(bytes32(game.liveness.selector), bytes4(0xae5c86f9));
        vm.assertTrue(game.supportsInterface(0xae5c86f9));
        vm.assertTrue(game.supportsInterface(0x01ffc9a7));
        vm.assertFalse(game.supportsInterface(0xffffffff));
    }

    function testReportsTheMaskAndTheWaitsAsOneStruct() public view {
        vm.assertEq(abi.encode(game.liveness(4, "", abi.encode(waits))), abi.encode(LivenessStatus(15, waits)));
    }

    function testParsesTheStandardsFourTags() public view {
        _assertParses(abi.encodePacked(hex"021033a8", bytes32("a")), LivenessAction.SKIP, "a");
        _assertParses(abi.encodePacked(hex"e04af859", bytes32("b")), LivenessAction.FORFEIT, "b");
        _assertParses(abi.encodePacked(hex"1fbe2408", bytes32("c")), LivenessAction.RESIGN, "c");
        _assertParses(abi.encodePacked(hex"46c0809d", bytes32("d")), LivenessAction.ADVANCE, "d");
    }

    function testLeavesEveryOtherLengthToTheGameAndRefusesAnUnknownTag() public {
        _assertParses("", LivenessAction.NONE, 0);
        _assertParses(abi.encodePacked(SKIP, new bytes(31)), LivenessAction.NONE, 0);
        _assertParses(abi.encodePacked(SKIP, new bytes(33)), LivenessAction.NONE, 0);
        expectError(PvpLiveness.UnknownLivenessTag.selector, abi.encode(0));
        game.parse(new bytes(36));
    }

    function testCountsADeadlineAsPastOnlyASecondLater() public {
        _assertOpensAfter(200, SKIP, "move", 1);
        _assertOpensAfter(400, FORFEIT, padded(ALICE), 1);
        _assertOpensAfter(500, ADVANCE, "round", 3);
    }

    function testMatchesAZeroSubjectToWhicheverWaitQualifies() public {
        _assertOpensAfter(100, SKIP, 0, 2);
        _assertOpensAfter(300, FORFEIT, 0, 2);
        _assertOpensAfter(500, ADVANCE, 0, 3);
    }

    function testNeverReachesAZeroDeadline() public {
        vm.warp(1000);
        _assertNothingDue(SKIP, "never");
        _assertNothingDue(FORFEIT, padded(CAROL));
    }

    function testKeepsEachActionToItsOwnKindOfWaitAndSubject() public {
        vm.warp(1000);
        _assertNothingDue(SKIP, "round");
        _assertNothingDue(ADVANCE, "move");
        _assertNothingDue(SKIP, padded(ALICE));
        _assertNothingDue(FORFEIT, "move");
        _assertNothingDue(RESIGN, 0);
    }

    function _assertOpensAfter(uint256 deadline, bytes4 tag, bytes32 subject, uint256 index) private {
        vm.warp(deadline);
        _assertNothingDue(tag, subject);
        vm.warp(deadline + 1);
        vm.assertEq(game.due(waits, abi.encodePacked(tag, subject)).subject, waits[index].subject);
    }

    function _assertNothingDue(bytes4 tag, bytes32 subject) private {
        vm.expectPartialRevert(PvpLiveness.NothingDue.selector);
        game.due(waits, abi.encodePacked(tag, subject));
    }

    function _assertParses(bytes memory data, LivenessAction action, bytes32 subject) private view {
        (LivenessAction parsed, bytes32 parsedSubject) = game.parse(data);
        vm.assertEq(abi.encode(parsed, parsedSubject), abi.encode(action, subject));
    }
}
