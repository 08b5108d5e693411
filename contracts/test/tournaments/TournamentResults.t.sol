// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ReentrancyGuardTransient} from "@openzeppelin/contracts/utils/ReentrancyGuardTransient.sol";
import {Bones} from "../../src/games/bones/Bones.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {PvpHub} from "../../src/hub/PvpHub.sol";
import {GasAllowance} from "../../src/tournaments/GasAllowance.sol";
import {Tournaments} from "../../src/tournaments/Tournaments.sol";
import {MatchResult, Record, TournamentStatus} from "../../src/tournaments/TournamentTypes.sol";
import {both, only} from "../HubFixture.sol";
import {DuelGame} from "../mocks/DuelGame.sol";
import {ReentrantToken} from "../mocks/ReentrantToken.sol";
import {expectError, vm} from "../Vm.sol";
import {MATCH, SHOW_UP, STRANGER, TournamentFixture} from "./TournamentFixture.sol";

/// @notice Each row of the table of results in docs/tournaments.md, in a tournament of two.
contract TournamentResultsTest is TournamentFixture {
    function setUp() public override {
        super.setUp();
        _useStake(500);
        _seeded(2);
    }

    function testOpensOneLobbyAtATimeForItsPlayersAlone() public {
        expectError(Tournaments.NoResultYet.selector, abi.encode(id, 1, 0));
        cup.recordResult(id, 1, 0);
        Pair memory pair = _openMatch(0);
        expectError(PvpHub.NotInvited.selector, abi.encode(pair.lobbyId, STRANGER));
        _enter(pair.lobbyId, STRANGER, 500, "");
        for (uint256 i; i < 6; ++i) {
            expectError(Tournaments.MatchNotReady.selector, abi.encode(id, i / 2, i % 2));
            cup.openMatch(id, i / 2, i % 2);
        }
    }

    function testAdvancesWhoeverIsPaidAtOnce() public {
        uint256 snapshot = vm.snapshotState();
        Pair memory pair = _win(0, true);
        _assertBeat(pair.first, pair.second);
        vm.revertToState(snapshot);
        _win(0, false);
        _assertBeat(pair.second, pair.first);
        expectError(Tournaments.NoResultYet.selector, abi.encode(id, 1, 0));
        cup.recordResult(id, 1, 0);
    }

    function testReadsAResignationFromBones() public {
        _useGame(type(Bones).name, "", abi.encode(500, 60));
        _seeded(2);
        Pair memory pair = _begin(0);
        provider.deliver(provider.requestCount(), 0);
        vm.prank(pair.first);
        hub.submitLobbyAction(pair.lobbyId, abi.encodePacked(bytes4(keccak256("PvpLiveness.RESIGN")), bytes32(0)));
        _recordAs(pair, MatchResult.SECOND_WON);
        _assertBeat(pair.second, pair.first);
    }

    function testGivesAWalkoverAndFreesTheStakeOfWhoeverCame() public {
        Pair memory pair = _openMatch(0);
        _pass(SHOW_UP);
        _come(pair, pair.second);
        _assertResult(pair, MatchResult.PENDING);
        _pass(1);
        _recordAs(pair, MatchResult.FIRST_ABSENT);
        _assertBeat(pair.second, pair.first);
        hub.claimRefund(pair.lobbyId, pair.second);
        _assertBalance(pair.second, 500);
    }

    function testRecordsNoWalkoverFromInsideTheHubWhereItsLobbyCannotBeCancelled() public {
        Pair memory pair = _openMatch(0);
        _come(pair, pair.first);
        _pass(SHOW_UP + 1);
        ReentrantToken hooked = ReentrantToken(_useToken(type(ReentrantToken).name));
        hooked.setReentry(address(cup), abi.encodeCall(cup.recordResult, (id, 1, 0)));
        _stake(_open(), pair.second, 1);
        vm.assertEq(
            hooked.lastResult(), abi.encodePacked(ReentrancyGuardTransient.ReentrancyGuardReentrantCall.selector)
        );
        _recordAs(pair, MatchResult.SECOND_ABSENT);
        _assertPhase(pair.lobbyId, LobbyPhase.CANCELLED);
    }

    function testCountsNothingThatALatecomerDoes() public {
        Pair memory pair = _openMatch(0);
        _come(pair, pair.first);
        _pass(SHOW_UP + 1);
        _come(pair, pair.second);
        hub.startLobby(pair.lobbyId, "");
        _assertResult(pair, MatchResult.SECOND_ABSENT);
        _end(pair, only(pair.second));
        _recordAs(pair, MatchResult.SECOND_ABSENT);
        _assertBeat(pair.first, pair.second);
    }

    function testHasAWinnerThoughBothStayAway() public {
        Pair memory pair = _openMatch(0);
        _pass(SHOW_UP + 1);
        _recordAs(pair, MatchResult.BOTH_ABSENT);
        _assertWinner(pair.first, pair.second);
        _assertBoth(pair, Record(0, 0, 1, 1));
        _assertPhase(pair.lobbyId, LobbyPhase.CANCELLED);
    }

    function testReadsAWinnerFromClaims() public {
        Pair memory pair = _claimable();
        _assertResult(pair, MatchResult.DRAWN);
        duel.setQuote(pair.second, 0, true);
        _assertResult(pair, MatchResult.SECOND_WON);
        duel.setQuote(pair.first, 0, true);
        duel.setQuote(pair.second, 980, false);
        _assertResult(pair, MatchResult.FIRST_WON);
        _assertClaims(pair, 490, 491, MatchResult.DRAWN);
        _assertClaims(pair, 491, 490, MatchResult.DRAWN);
        _assertClaims(pair, 491, 489, MatchResult.FIRST_WON);
        _assertClaims(pair, type(uint256).max, 0, MatchResult.FIRST_WON);
        _assertClaims(pair, 489, 491, MatchResult.SECOND_WON);
        hub.claimWinnings(pair.lobbyId, bytes32(uint256(uint160(pair.second))), "");
        _recordAs(pair, MatchResult.SECOND_WON);
        _assertBeat(pair.second, pair.first);
    }

    function testComparesClaimsLessTheirStakes() public {
        Pair memory pair = _openMatch(0);
        _fund(pair.first, 900);
        _enter(pair.lobbyId, pair.first, 900, "any stake");
        _come(pair, pair.second);
        hub.startLobby(pair.lobbyId, "");
        _end(pair, both(pair.first, pair.second));
        _assertClaims(pair, 880, 480, MatchResult.DRAWN);
        _assertClaims(pair, 800, 560, MatchResult.SECOND_WON);
    }

    function testPlaysAgainAfterADraw() public {
        Pair memory pair = _begin(0);
        _end(pair, only(STRANGER));
        _recordAs(pair, MatchResult.DRAWN);
        _assertBoth(pair, Record(0, 1, 0, 1));
        _win(0, false);
        _assertWinner(pair.second, pair.first);
        _assertRecord(pair.second, Record(1, 1, 0, 1));
    }

    function testGivesThreeDrawsToTheBetterSeed() public {
        Pair memory pair;
        for (uint256 i; i < 3; ++i) {
            _assertStatus(TournamentStatus.PLAYING);
            pair = _claimable();
            _recordAs(pair, MatchResult.DRAWN);
        }
        _assertWinner(pair.first, pair.second);
        _assertBoth(pair, Record(0, 3, 0, 1));
    }

    function testEndsThoughAPlayerCancelsEveryLobby() public {
        Pair memory pair;
        for (uint256 i; i < 3; ++i) {
            pair = i == 0 ? _openMatch(0) : _begin(0);
            vm.prank(pair.second);
            hub.cancelLobby(pair.lobbyId, "");
            _pass(SHOW_UP + 1);
            _recordAs(pair, MatchResult.CANCELLED);
        }
        _assertWinner(pair.first, pair.second);
        _assertBoth(pair, Record(0, 0, 0, 1));
    }

    function testEndsThoughNoMatchDoes() public {
        Pair memory pair;
        for (uint256 i; i < 3; ++i) {
            pair = _begin(0);
            _pass(SHOW_UP + MATCH);
            _assertResult(pair, MatchResult.PENDING);
            _pass(1);
            _recordAs(pair, MatchResult.TIMED_OUT);
            _assertPhase(pair.lobbyId, LobbyPhase.IN_PROGRESS);
        }
        _assertWinner(pair.first, pair.second);
        _assertBoth(pair, Record(0, 0, 0, 1));
    }

    function testCancelsATimedOutLobbyThatNeverStarted() public {
        Pair memory pair = _openMatch(0);
        _come(pair, pair.first);
        _come(pair, pair.second);
        _pass(SHOW_UP + MATCH + 1);
        _recordAs(pair, MatchResult.TIMED_OUT);
        _assertPhase(pair.lobbyId, LobbyPhase.CANCELLED);
    }

    function testGoesOnThoughTheGameRevertsOrBurnsGas() public {
        for (uint256 i; i < 2; ++i) {
            uint256 snapshot = vm.snapshotState();
            duel.setTemper(i == 0 ? DuelGame.Temper.REVERTS : DuelGame.Temper.BURNS_GAS);
            Pair memory pair = _claimable();
            _assertClaims(pair, 980, 0, MatchResult.DRAWN);
            cup.recordResult{gas: 2_500_000}(id, 1, 0);

            pair = _openMatch(0);
            _come(pair, pair.second);
            _pass(SHOW_UP + 1);
            cup.recordResult{gas: 2_500_000}(id, 1, 0);
            _assertWinner(pair.second, pair.first);
            _assertPhase(pair.lobbyId, LobbyPhase.WAITING_FOR_PLAYERS);
            vm.revertToState(snapshot);
        }
    }

    function testNoGasLimitTurnsALossIntoADraw() public {
        Pair memory pair = _claimable();
        duel.setQuote(pair.second, 980, true);
        _recordWithTheLeastGas();
        _assertBeat(pair.second, pair.first);
    }

    function testNoGasLimitSkipsTheCancel() public {
        Pair memory pair = _openMatch(0);
        _come(pair, pair.first);
        _pass(SHOW_UP + 1);
        _recordWithTheLeastGas();
        _assertPhase(pair.lobbyId, LobbyPhase.CANCELLED);
    }

    function _recordWithTheLeastGas() private {
        duel.setTemper(DuelGame.Temper.COSTLY);
        bool wasStarved;
        for (uint256 gas = 50_000; gas < 3_000_000; gas += 25_000) {
            try cup.recordResult{gas: gas}(id, 1, 0) {
                break;
            } catch (bytes memory reason) {
                wasStarved = wasStarved || bytes4(reason) == GasAllowance.StarvedOfGas.selector;
            }
        }
        vm.assertTrue(wasStarved, "some limit starved the game");
    }

    function _claimable() private returns (Pair memory pair) {
        pair = _begin(0);
        _end(pair, both(pair.first, pair.second));
    }

    function _assertClaims(Pair memory pair, uint256 first, uint256 second, MatchResult expected) private {
        duel.setQuote(pair.first, first, true);
        duel.setQuote(pair.second, second, true);
        _assertResult(pair, expected);
    }

    function _assertBeat(address winner, address loser) private view {
        _assertWinner(winner, loser);
        _assertRecord(winner, Record(1, 0, 0, 1));
        _assertRecord(loser, Record(0, 0, 1, 1));
    }

    function _assertBoth(Pair memory pair, Record memory record) private view {
        _assertRecord(pair.first, record);
        _assertRecord(pair.second, record);
    }
}
