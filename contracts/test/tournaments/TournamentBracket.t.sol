// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {TournamentLedger} from "../../src/tournaments/TournamentLedger.sol";
import {MatchResult, Record, TournamentStatus} from "../../src/tournaments/TournamentTypes.sol";
import {vm} from "../Vm.sol";
import {player, SHOW_UP, TournamentFixture} from "./TournamentFixture.sol";

contract TournamentBracketTest is TournamentFixture {
    function testGivesByesToTheBestSeedsAtEverySize() public {
        vm.pauseGasMetering();
        _fill(64, 1);
        for (uint256 count = 2; count <= 64; ++count) {
            _join(player(count - 1));
            uint256 snapshot = vm.snapshotState();
            vm.warp(terms.closesAt);
            _draw(bytes32(count));
            _assertFirstRound(_entriesBySeed(count, bytes32(count)));
            vm.revertToState(snapshot);
        }
    }

    function testRanksBySeedWhenTheBetterSeedAlwaysWins() public {
        uint8[6] memory sizes = [2, 3, 5, 8, 11, 17];
        for (uint256 i; i < sizes.length; ++i) {
            _seeded(sizes[i]);
            _playOut();
            TournamentLedger.Entrant[] memory entrants = cup.getEntrants(id);
            for (uint256 j; j < entrants.length; ++j) {
                vm.assertEq(entrants[j].place, entrants[j].seed + 1);
            }
            _windUp();
            _assertBalance(address(cup), 0);
        }
    }

    function testCountsNoWinForAByeOrATieBreak() public {
        _seeded(3);
        Pair memory semi = _win(1, false);
        Pair memory last = _win(0, true);
        vm.assertEq(last.second, semi.second);
        _assertRecord(last.first, Record(1, 0, 0, 1));
        _assertRecord(last.second, Record(1, 0, 1, 1));
    }

    function testBreaksATieBySeedAndNotBySlot() public {
        _seeded(4);
        Pair memory upset = _win(0, false);
        Pair memory other = _win(1, true);
        for (uint256 i; i < 3; ++i) {
            Pair memory pair = _openMatch(0);
            vm.assertEq(pair.first, upset.second);
            hub.cancelLobby(pair.lobbyId, "");
            _recordAs(pair, MatchResult.CANCELLED);
        }
        _assertPlaces([other.first, upset.second, upset.first, other.second]);
        _assertRecord(other.first, Record(1, 0, 0, 1));
    }

    function testRanksThoseWhoCameAboveThoseWhoDidNot() public {
        _seeded(4);
        Pair memory away = _openMatch(0);
        _pass(SHOW_UP + 1);
        _recordAs(away, MatchResult.BOTH_ABSENT);
        Pair memory played = _win(1, false);
        _assertPlaces([played.second, played.first, away.first, away.second]);
    }

    function testFinishesThoughNobodyEverComes() public {
        _seeded(4);
        (Pair memory top, Pair memory bottom) = (_openMatch(0), _openMatch(1));
        _pass(SHOW_UP + 1);
        _recordAs(bottom, MatchResult.BOTH_ABSENT);
        _recordAs(top, MatchResult.BOTH_ABSENT);
        _assertPlaces([top.first, bottom.first, bottom.second, top.second]);
    }

    function testPaysEachPlaceAndGivesTheFirstTheDust() public {
        (terms.minPlayers, terms.prizeBps) = (3, [5001, 3333, 1666]);
        _seeded(5);
        _playOut();
        _windUp();
        // Of 5,005, the exact shares are 2,503.0005, 1,668.1665 and 833.833.
        uint16[5] memory prizes = [2504, 1668, 833, 0, 0];
        for (uint256 i; i < 5; ++i) {
            _assertBalance(player(i), prizes[_placeOf(player(i)) - 1]);
        }
    }

    /// forge-config: default.fuzz.runs = 32
    function testPrizesSumToThePool(uint240 entryFee, uint16 second, uint16 third) public {
        second = 1 + (second % 3333);
        third = 1 + (third % second);
        (terms.entryFee, terms.minPlayers, terms.prizeBps) = (entryFee, 3, [10_000 - second - third, second, third]);
        _seeded(3);
        _playOut();
        _windUp();
        uint256 pool = 3 * uint256(entryFee);
        for (uint256 i; i < 3; ++i) {
            uint256 place = _placeOf(player(i));
            if (place > 1) _assertBalance(player(i), (pool * terms.prizeBps[place - 1]) / 10_000);
        }
        _assertBalance(address(cup), 0);
    }

    function testSplitsAPoolTooLargeToMultiply() public {
        (terms.entryFee, terms.prizeBps) = (2 ** 240, [5000, 5000]);
        _seeded(16);
        _playOut();
        _windUp();
        for (uint256 i; i < 16; ++i) {
            _assertBalance(player(i), _placeOf(player(i)) <= 2 ? 2 ** 243 : 0);
        }
    }

    function _assertPlaces(address[4] memory ranking) private view {
        _assertStatus(TournamentStatus.FINISHED);
        for (uint256 i; i < 4; ++i) {
            vm.assertEq(_placeOf(ranking[i]), i + 1, "place");
        }
    }

    function _assertFirstRound(uint256[] memory entries) private view {
        uint256 width = 2 * uint256(cup.getProgress(id).matchCount);
        vm.assertTrue(width & (width - 1) == 0 && width >= entries.length && width < 2 * entries.length, "width");
        vm.assertEq(cup.getProgress(id).undecided, entries.length - width / 2, "matches to play");
        for (uint256 i; i < width / 2; ++i) {
            TournamentLedger.Match memory pairing = cup.getMatch(id, 1, i);
            bool hasBye = i < width - entries.length;
            vm.assertEq(pairing.first, entries[i] + 1, "first");
            vm.assertEq(pairing.second, hasBye ? 0 : entries[width - 1 - i] + 1, "second");
            vm.assertEq(pairing.advancing, hasBye ? pairing.first : 0, "advancing");
            vm.assertTrue(pairing.isDecided == hasBye, "decided");
        }
    }

    /// @dev As docs/tournaments.md words it.
    function _entriesBySeed(uint256 count, bytes32 randomness) private pure returns (uint256[] memory entries) {
        entries = new uint256[](count);
        for (uint256 i; i < count; ++i) {
            uint256 j = uint256(keccak256(abi.encode(randomness, i))) % (i + 1);
            entries[i] = entries[j];
            entries[j] = i;
        }
    }
}
