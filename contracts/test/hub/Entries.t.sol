// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {HubLedger} from "../../src/hub/HubLedger.sol";
import {PvpHub} from "../../src/hub/PvpHub.sol";
import {ContributionRecord, LobbyContext, LobbyPhase, ParticipantContext} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, both, CAROL, HubFixture, only} from "../HubFixture.sol";
import {FalseToken} from "../mocks/FalseToken.sol";
import {FeeToken} from "../mocks/FeeToken.sol";
import {expectError, vm} from "../Vm.sol";

contract EntriesTest is HubFixture {
    function testPullsExactlyTheStake() public {
        _fund(ALICE, 100);
        _enter(_open(), ALICE, 60, "");
        _assertBalance(ALICE, 40);
        _assertBalance(address(hub), 60);
    }

    function testRecordsZeroAndRepeatedStakes() public {
        uint256 id = _open();
        _fund(ALICE, 12);
        _enter(id, BOB, 0, "red");
        _enter(id, ALICE, 5, "red");
        vm.warp(1_000_009);
        _enter(id, ALICE, 7, "blue");

        _assertRecord(id, ContributionRecord(0, BOB, 0, "red", 0, 1_000_000));
        _assertRecord(id, ContributionRecord(1, ALICE, 5, "red", 5, 1_000_000));
        _assertRecord(id, ContributionRecord(2, ALICE, 7, "blue", 12, 1_000_009));
        vm.assertEq(abi.encode(hub.getParticipantContext(id, ALICE)), abi.encode(true, 12, 2));
        vm.assertEq(abi.encode(hub.getParticipantContext(id, BOB)), abi.encode(true, 0, 1));
        vm.assertEq(abi.encode(hub.getParticipantContext(id, CAROL)), abi.encode(false, 0, 0));
        vm.assertEq(hub.getPositionStake(id, "red"), 5);
        vm.assertEq(hub.getPositionStake(id, "blue"), 7);
        LobbyContext memory ctx = hub.getLobby(id);
        vm.assertEq(abi.encode(ctx.pot, ctx.participantCount, ctx.contributionCount, ctx.step), abi.encode(12, 2, 3, 0));
    }

    function testNumbersParticipantsByFirstEntry() public {
        uint256 id = _openStaked();
        _stake(id, ALICE, 1);
        vm.assertEq(hub.participantAt(id, 0), ALICE);
        vm.assertEq(hub.participantAt(id, 1), BOB);
        (bool joined, uint256 index) = hub.participantIndex(id, BOB);
        vm.assertTrue(joined && index == 1);
        (joined,) = hub.participantIndex(id, CAROL);
        vm.assertFalse(joined);
    }

    function testRefusesToReadPastTheLedger() public {
        uint256 id = _openStaked();
        expectError(HubLedger.UnknownParticipantIndex.selector, abi.encode(id, 2));
        hub.participantAt(id, 2);
        expectError(HubLedger.UnknownContribution.selector, abi.encode(id, 2));
        hub.getContribution(id, 2);
    }

    function testPagesTheLedger() public {
        uint256 id = _openStaked();
        _stake(id, CAROL, 3);
        vm.assertEq(abi.encode(hub.getParticipants(id, 0, 2)), abi.encode(both(ALICE, BOB)));
        vm.assertEq(abi.encode(hub.getParticipants(id, 2, type(uint256).max)), abi.encode(only(CAROL)));
        vm.assertEq(hub.getParticipants(id, 3, 1).length, 0);
        vm.assertEq(hub.getParticipants(id, 1, 0).length, 0);

        ContributionRecord[] memory page = hub.getContributions(id, 1, 5);
        vm.assertEq(page.length, 2);
        _assertRecord(id, page[0]);
        vm.assertEq(abi.encode(page[0].amount, page[1].amount), abi.encode(4000, 3));
        vm.assertEq(hub.getContributions(id, type(uint256).max, type(uint256).max).length, 0);
    }

    function testShowsTheGameTheLobbyBeforeTheEntry() public {
        uint256 id = _openStaked();
        game.setEntryState("entered");
        _fund(BOB, 5);
        ParticipantContext memory bob = ParticipantContext(true, 4000, 1);
        vm.expectCall(address(game), abi.encodeCall(game.onEntry, (hub.getLobby(id), bob, BOB, 5, "data")));
        _enter(id, BOB, 5, "data");
        vm.assertEq(hub.getLobby(id).gameState, "entered");
    }

    function testEntersInEveryLivePhaseAndNoOther() public {
        for (uint8 i = 1; i < 7; ++i) {
            uint256 id = _openIn(LobbyPhase(i));
            if (LobbyPhase(i) >= LobbyPhase.RESOLVED) _expectWrongPhase(id, LobbyPhase(i));
            _enter(id, CAROL, 0, "");
            _assertPhase(id, LobbyPhase(i));
        }
        expectError(HubLedger.UnknownLobby.selector, abi.encode(7));
        _enter(7, CAROL, 0, "");
        _assertPhase(7, LobbyPhase.NONE);
    }

    function testRefusesATokenThatDeliversLess() public {
        FeeToken(_useToken(type(FeeToken).name)).setFeeBps(100);
        uint256 id = _open();
        _fund(ALICE, 100);
        expectError(PvpHub.StakeNotDelivered.selector, abi.encode(100, 99));
        _enter(id, ALICE, 100, "");
    }

    function testRefusesATokenThatReturnsFalse() public {
        FalseToken(_useToken(type(FalseToken).name)).setFailing(true, true);
        uint256 id = _open();
        _fund(ALICE, 100);
        expectError(SafeERC20.SafeERC20FailedOperation.selector, abi.encode(token));
        _enter(id, ALICE, 100, "");
    }

    function _assertRecord(uint256 id, ContributionRecord memory expected) private view {
        vm.assertEq(abi.encode(hub.getContribution(id, expected.contributionId)), abi.encode(expected));
    }
}
