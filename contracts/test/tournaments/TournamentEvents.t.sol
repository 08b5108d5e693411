// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ITournamentEvents, Mark} from "../../src/tournaments/ITournamentEvents.sol";
import {CallOffReason, MatchResult, Record} from "../../src/tournaments/TournamentTypes.sol";
import {both} from "../HubFixture.sol";
import {LogReader} from "../LogReader.sol";
import {vm, Vm} from "../Vm.sol";
import {FEE, player, SHOW_UP, STRANGER, TournamentFixture} from "./TournamentFixture.sol";

contract TournamentEventsTest is TournamentFixture, LogReader, ITournamentEvents {
    uint64 private hubCount;

    function testLogsEntryFromTheStartOfItsOwnChain() public {
        vm.recordLogs();
        cup.setCreationOpen(true);
        _fill(2, 1);
        hubCount = uint64(hub.eventCount());
        _readFromStart(address(cup));
        emit CreationSet(address(this), _mark(), true);
        _same();
        emit TournamentCreated(1, _mark(), address(this), terms);
        _same();
        emit PlayerJoined(1, _mark(), player(0), 1, 0, FEE);
        _same();
        _end();
    }

    function testLogsTheDraw() public {
        _fill(2, 2);
        _record(address(cup));
        cup.start(id);
        _readNow();
        emit DrawRequested(1, _mark(), 1);
        _same();

        provider.deliver(1, "dice");
        _record(address(cup));
        cup.seedPlayers(id);
        _readNow();
        uint256 best = cup.getEntrants(id)[0].seed;
        emit Seeded(1, _mark(), "dice", both(player(best), player(1 - best)));
        _same();
        emit RecordChanged(1, _mark(), player(best), best + 1, Record(0, 0, 0, 1));
        _same();
        emit RecordChanged(1, _mark(), player(1 - best), 2 - best, Record(0, 0, 0, 1));
        _same();
        emit RoundStarted(1, _mark(), 1, both(player(best), player(1 - best)));
        _same();
        _end();
    }

    function testLogsAMatchAndTheFinish() public {
        _seeded(2);
        _record(address(cup));
        Pair memory pair = _openMatch(0);
        _readNow();
        emit MatchOpened(1, _mark(), 1, 0, 0, 2);
        _same();

        _come(pair, pair.second);
        _pass(SHOW_UP + 1);
        // The lobby's cancel comes after them.
        hubCount = uint64(hub.eventCount());
        (uint256 loser, uint256 winner) =
            (profiles.profileOf(terms.game, pair.first), profiles.profileOf(terms.game, pair.second));
        _record(address(cup));
        cup.recordResult(id, 1, 0);
        _read();
        emit MatchRecorded(1, _mark(), 1, 0, 2, MatchResult.FIRST_ABSENT, true, pair.second);
        _same();
        emit RecordChanged(1, _mark(), pair.first, loser, Record(0, 0, 1, 1));
        _same();
        emit RecordChanged(1, _mark(), pair.second, winner, Record(1, 0, 0, 1));
        _same();
        uint256[] memory prizes = new uint256[](1);
        prizes[0] = 2 * FEE;
        emit TournamentFinished(1, _mark(), both(pair.second, pair.first), prizes);
        _same();
        _end();
    }

    function testLogsACallOffAndWhatGoesBack() public {
        _fill(2, 1);
        vm.warp(terms.closesAt);
        _record(address(cup));
        cup.callOff(id);
        vm.prank(player(0));
        cup.collectTo(id, STRANGER);
        cup.sendHome(id, player(0));
        _readNow();
        emit TournamentCalledOff(1, _mark(), CallOffReason.UNFILLED);
        _same();
        emit PlayerPaid(1, _mark(), player(0), STRANGER, FEE);
        _same();
        emit ProfileReturned(1, _mark(), player(0), 1);
        _same();
        _end();
    }

    function testMarksEachEventWithTheHubsEventsBeforeIt() public {
        uint256 before = hub.eventCount();
        vm.recordLogs();
        _seeded(5);
        Pair memory pair = _openMatch(3);
        _pass(SHOW_UP + 1);
        _recordAs(pair, MatchResult.BOTH_ABSENT);
        _playOut();
        _windUp();
        Vm.Log[] memory logs = vm.getRecordedLogs();
        uint256 own;
        for (uint256 i; i < logs.length; ++i) {
            if (logs[i].emitter == address(hub)) ++before;
            if (logs[i].emitter != address(cup)) continue;
            Mark memory mark = abi.decode(logs[i].data, (Mark));
            vm.assertEq(mark.hubEventCount, before);
            vm.assertEq(mark.seq, own++);
        }
        vm.assertEq(own, cup.eventCount());
    }

    function _readNow() private {
        _read();
        hubCount = uint64(hub.eventCount());
    }

    function _mark() private returns (Mark memory) {
        _next();
        return Mark(seq, digest, time, hubCount);
    }
}
