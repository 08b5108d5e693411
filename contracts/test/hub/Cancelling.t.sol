// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {HubSettlement} from "../../src/hub/HubSettlement.sol";
import {PvpHub} from "../../src/hub/PvpHub.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, HubFixture, TREASURY} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";

contract CancellingTest is HubFixture {
    function testCancelsInEveryLivePhaseAndNoOther() public {
        for (uint8 i = 1; i < 7; ++i) {
            LobbyPhase phase = LobbyPhase(i);
            uint256 id = _openIn(phase);
            bool live = phase < LobbyPhase.RESOLVED;
            vm.assertTrue(hub.canCancel(id, address(this), "") == live);
            if (!live) _expectWrongPhase(id, phase);
            hub.cancelLobby(id, "");
            _assertPhase(id, live ? LobbyPhase.CANCELLED : phase);
        }
    }

    function testLeavesTheDecisionToTheGameHoweverOldTheLobby() public {
        uint256 id = _open();
        vm.warp(block.timestamp + 3650 days);
        vm.expectCall(address(game), abi.encodeCall(game.canCancel, (hub.getLobby(id), CAROL, "why")));
        expectError(PvpHub.CancelRefused.selector, abi.encode(id, CAROL));
        vm.prank(CAROL);
        hub.cancelLobby(id, "why");
    }

    function testRefundsEachWholeStakeOnceWithNoFee() public {
        uint256 id = _openStaked();
        _stake(id, ALICE, 5);
        hub.cancelLobby(id, "");
        hub.claimRefund(id, ALICE);
        _assertBalance(ALICE, 6005);
        vm.assertEq(hub.getSettlement(id).remaining, 4000);
        vm.assertTrue(hub.isRefunded(id, ALICE) && !hub.isRefunded(id, BOB));
        expectError(HubSettlement.AlreadyRefunded.selector, abi.encode(id, ALICE));
        hub.claimRefund(id, ALICE);

        hub.claimRefund(id, BOB);
        _assertBalance(BOB, 4000);
        _assertBalance(address(hub), 0);
        vm.assertEq(hub.accruedFees(address(token), TREASURY), 0);
    }

    function testRefundsNoStranger() public {
        uint256 id = _openIn(LobbyPhase.CANCELLED);
        expectError(HubSettlement.NotAParticipant.selector, abi.encode(id, CAROL));
        hub.claimRefund(id, CAROL);
    }

    function testRefundsOnlyAfterACancel() public {
        for (uint8 i = 1; i < 6; ++i) {
            uint256 id = _openIn(LobbyPhase(i));
            _expectWrongPhase(id, LobbyPhase(i));
            hub.claimRefund(id, ALICE);
        }
    }
}
