// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ReentrancyGuardTransient} from "@openzeppelin/contracts/utils/ReentrancyGuardTransient.sol";
import {PvpHub} from "../../src/hub/PvpHub.sol";
import {Profiles} from "../../src/tournaments/Profiles.sol";
import {TournamentLedger} from "../../src/tournaments/TournamentLedger.sol";
import {Tournaments} from "../../src/tournaments/Tournaments.sol";
import {CallOffReason, MatchResult, Record, TournamentStatus} from "../../src/tournaments/TournamentTypes.sol";
import {only} from "../HubFixture.sol";
import {BlacklistToken} from "../mocks/BlacklistToken.sol";
import {FeeToken} from "../mocks/FeeToken.sol";
import {ReentrantToken} from "../mocks/ReentrantToken.sol";
import {expectError, vm} from "../Vm.sol";
import {FEE, MATCH, player, SHOW_UP, STRANGER, TournamentFixture} from "./TournamentFixture.sol";

/// @notice Entry, calling off, and paying.
contract TournamentMoneyTest is TournamentFixture {
    uint256 private constant STALL = 7 days + SHOW_UP + MATCH;

    function testTakesAPlayerOnceWhileThereIsRoomAndTime() public {
        _fill(2, 1);
        _refuseJoin(player(0), Profiles.ProfileInEscrow.selector, abi.encode(1));
        vm.warp(terms.closesAt);
        _refuseJoin(player(1), Tournaments.EntryClosed.selector, abi.encode(id, terms.closesAt));
        vm.warp(terms.closesAt - 1);
        _join(player(1));
        _refuseJoin(player(2), Tournaments.TournamentFull.selector, abi.encode(id, 2));
        cup.start(id);
        _refuseJoin(player(2), TournamentLedger.WrongStatus.selector, abi.encode(id, TournamentStatus.DRAWING));
        _assertBalance(address(cup), 2 * FEE);
    }

    function testAsksForRandomnessOnlyOnceEntryHasClosed() public {
        _fill(4, 2);
        vm.warp(terms.closesAt - 1);
        expectError(Tournaments.NotReadyToStart.selector, abi.encode(id, 2));
        cup.start(id);
        vm.assertEq(provider.requestCount(), 0);
        _pass(1);
        _refuseCallOff();
        cup.start(id);
        vm.assertEq(provider.requestCount(), 1);
        expectError(Tournaments.DrawPending.selector, abi.encode(id, 1));
        cup.seedPlayers(id);
    }

    function testRefundsOneThatNeverFills() public {
        terms.minPlayers = 3;
        _fill(4, 2);
        vm.warp(terms.closesAt - 1);
        _refuseCallOff();
        _pass(1);
        expectError(Tournaments.NotReadyToStart.selector, abi.encode(id, 2));
        cup.start(id);
        _callOff(CallOffReason.UNFILLED);
        _assertRecord(player(0), Record(0, 0, 0, 0));
    }

    function testRefundsOneThatGetsNoRandomness() public {
        _fill(2, 2);
        cup.start(id);
        _pass(1 hours - 1);
        expectError(PvpHub.CancelRefused.selector, abi.encode(1, this));
        hub.cancelLobby(1, "");
        _pass(1);
        _refuseCallOff();
        hub.cancelLobby(1, "");
        provider.deliver(1, "too late");
        expectError(Tournaments.DrawPending.selector, abi.encode(id, 1));
        cup.seedPlayers(id);
        _callOff(CallOffReason.NO_RANDOMNESS);
    }

    function testRefundsOneWhoseDrawIsDelisted() public {
        _fill(2, 2);
        hub.setGame(cup.DRAW(), false, address(0));
        vm.warp(terms.closesAt + STALL - 1);
        _refuseCallOff();
        _pass(1);
        _callOff(CallOffReason.STALLED);
    }

    function testRefundsOneWhoseGameIsDelistedAndKeepsWhatWasPlayed() public {
        _seeded(4);
        _pass(5000);
        Pair memory played = _win(0, true);
        cup.sendHome(id, played.second);
        Pair memory left = _openMatch(1);
        hub.setGame(address(duel), false, address(0));
        _pass(STALL - 1);
        _refuseCallOff();
        _pass(1);
        _callOff(CallOffReason.STALLED);
        _assertRecord(played.first, Record(1, 0, 0, 1));
        expectError(TournamentLedger.WrongStatus.selector, abi.encode(id, TournamentStatus.CALLED_OFF));
        cup.recordResult(id, left.round, left.index);
    }

    function testNeverCallsOffOneThatIsFinishedOrUnknown() public {
        _seeded(2);
        _playOut();
        _pass(365 days);
        expectError(TournamentLedger.WrongStatus.selector, abi.encode(id, TournamentStatus.FINISHED));
        cup.callOff(id);
        expectError(TournamentLedger.WrongStatus.selector, abi.encode(9, TournamentStatus.NONE));
        cup.callOff(9);
    }

    function testPaysOnceAndOnlyWhatIsOwed() public {
        _seeded(2);
        _refusePay(player(0));
        Pair memory pair = _win(0, true);
        _refusePay(pair.second);
        expectError(TournamentLedger.NotAnEntrant.selector, abi.encode(id, this));
        cup.collectTo(id, STRANGER);
        cup.pay(id, pair.first);
        _refusePay(pair.first);
        _assertBalance(pair.first, 2 * FEE);
    }

    function testLetsABlacklistedWinnerHoldUpNobodyAndCollectElsewhere() public {
        BlacklistToken blacklist = BlacklistToken(_useToken(type(BlacklistToken).name));
        terms.prizeBps = [5000, 5000];
        _useStake(500);
        _seeded(2);
        Pair memory pair = _begin(0);
        blacklist.setBlacklisted(pair.first, true);
        _end(pair, only(pair.first));
        _recordAs(pair, MatchResult.FIRST_WON);

        expectError(BlacklistToken.Blacklisted.selector, abi.encode(pair.first));
        cup.pay(id, pair.first);
        cup.pay(id, pair.second);
        cup.sendHome(id, pair.first);
        vm.startPrank(pair.first);
        expectError(Tournaments.InvalidRecipient.selector, abi.encode(0));
        cup.collectTo(id, address(0));
        expectError(Tournaments.InvalidRecipient.selector, abi.encode(cup));
        cup.collectTo(id, address(cup));
        cup.collectTo(id, STRANGER);
        _assertBalance(STRANGER, FEE);
        _assertBalance(address(cup), 0);
    }

    function testRefusesATokenThatTakesAFee() public {
        FeeToken(_useToken(type(FeeToken).name)).setFeeBps(100);
        _create(2);
        _refuseJoin(player(0), Tournaments.FeeNotDelivered.selector, abi.encode(FEE, FEE - 10));
        vm.assertEq(profiles.profileCount(), 0);
    }

    function testLetsNoTokenReenter() public {
        ReentrantToken reentrant = ReentrantToken(_useToken(type(ReentrantToken).name));
        bytes[10] memory calls = [
            abi.encodeCall(cup.create, terms),
            abi.encodeCall(cup.join, 1),
            abi.encodeCall(cup.start, 1),
            abi.encodeCall(cup.seedPlayers, 1),
            abi.encodeCall(cup.openMatch, (1, 1, 0)),
            abi.encodeCall(cup.recordResult, (1, 1, 0)),
            abi.encodeCall(cup.callOff, 1),
            abi.encodeCall(cup.pay, (1, player(0))),
            abi.encodeCall(cup.collectTo, (1, STRANGER)),
            abi.encodeCall(cup.sendHome, (1, player(0)))
        ];
        bytes memory refusal = abi.encodePacked(ReentrancyGuardTransient.ReentrancyGuardReentrantCall.selector);
        for (uint256 i; i < calls.length; ++i) {
            reentrant.setReentry(address(cup), calls[i]);
            _fill(2, 1);
            vm.assertEq(reentrant.lastResult(), refusal);
            vm.warp(terms.closesAt);
            reentrant.setReentry(address(cup), calls[i]);
            cup.callOff(id);
            _windUp();
            vm.assertEq(reentrant.lastResult(), refusal);
        }
        _assertBalance(player(0), 10 * FEE);
    }

    /// @dev It must refund everyone in full, and send every profile home.
    function _callOff(CallOffReason reason) private {
        vm.recordLogs();
        vm.prank(STRANGER);
        cup.callOff(id);
        vm.assertEq(abi.decode(vm.getRecordedLogs()[0].data, (uint256[5]))[4], uint256(reason), "reason");
        _windUp();
        for (uint256 i; i < cup.getEntrants(id).length; ++i) {
            _assertBalance(player(i), FEE);
            vm.assertEq(_holderOf(player(i)), player(i));
        }
        expectError(TournamentLedger.WrongStatus.selector, abi.encode(id, TournamentStatus.CALLED_OFF));
        cup.callOff(id);
    }

    function _refuseCallOff() private {
        expectError(Tournaments.CannotCallOff.selector, abi.encode(id));
        cup.callOff(id);
    }

    function _refusePay(address who) private {
        expectError(Tournaments.NothingOwed.selector, abi.encode(id, who));
        cup.pay(id, who);
    }

    function _refuseJoin(address who, bytes4 selector, bytes memory arguments) private {
        _allow(who);
        expectError(selector, arguments);
        vm.prank(who);
        cup.join(id);
    }
}
