// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Profiles} from "../../src/tournaments/Profiles.sol";
import {TournamentLedger} from "../../src/tournaments/TournamentLedger.sol";
import {Tournaments} from "../../src/tournaments/Tournaments.sol";
import {MatchResult, Record, Terms, TournamentStatus} from "../../src/tournaments/TournamentTypes.sol";
import {HubFixture, only, resolution} from "../HubFixture.sol";
import {DuelGame} from "../mocks/DuelGame.sol";
import {deploy, vm} from "../Vm.sol";

address constant STRANGER = address(0x57a);
uint256 constant FEE = 1001;
uint32 constant SHOW_UP = 600;
uint32 constant MATCH = 3600;

/// @notice The player who joins at this place in the order.
function player(uint256 entry) pure returns (address) {
    return address(uint160(0x10000 + entry));
}

/// @notice Tournaments on a hub that the test owns. `terms` are those of the next one, and `id` is the latest.
abstract contract TournamentFixture is HubFixture {
    /// @notice A match of the round under way.
    struct Pair {
        uint256 round;
        uint256 index;
        address first;
        address second;
        uint256 lobbyId;
    }

    Tournaments internal cup;
    Profiles internal profiles;
    DuelGame internal duel;
    Terms internal terms;
    uint256 internal id;

    function setUp() public virtual override {
        super.setUp();
        cup = Tournaments(deploy(type(Tournaments).name, abi.encode(hub)));
        profiles = cup.PROFILES();
        hub.setGame(cup.DRAW(), true, address(0));
        duel = DuelGame(_useGame(type(DuelGame).name, "", abi.encode(0, DuelGame.Flaw.NONE)));
        (terms.token, terms.entryFee, terms.size, terms.minPlayers) = (address(token), FEE, 4, 2);
        (terms.closesAt, terms.showUpSeconds, terms.matchSeconds) = (1_001_000, SHOW_UP, MATCH);
        terms.prizeBps = [10_000];
    }

    function _useGame(string memory name, bytes memory arguments, bytes memory config) internal returns (address) {
        (terms.game, terms.config) = (deploy(name, arguments), config);
        hub.setGame(terms.game, true, address(0));
        return terms.game;
    }

    function _useStake(uint256 stake) internal {
        (terms.matchStake, terms.config) = (stake, abi.encode(stake, DuelGame.Flaw.NONE));
    }

    function _create(uint256 size) internal {
        (terms.size, terms.token, terms.closesAt) = (uint8(size), address(token), uint64(block.timestamp + 1000));
        id = cup.create(terms);
    }

    function _allow(address who) internal {
        token.mint(who, terms.entryFee);
        vm.prank(who);
        token.approve(address(cup), terms.entryFee);
    }

    function _join(address who) internal {
        _allow(who);
        vm.prank(who);
        cup.join(id);
    }

    function _fill(uint256 size, uint256 count) internal {
        _create(size);
        for (uint256 i; i < count; ++i) {
            _join(player(i));
        }
    }

    function _draw(bytes32 randomness) internal {
        cup.start(id);
        provider.deliver(provider.requestCount(), randomness);
        cup.seedPlayers(id);
    }

    function _seeded(uint256 size) internal {
        _fill(size, size);
        _draw(keccak256(abi.encode(size)));
    }

    function _pass(uint256 time) internal {
        vm.warp(block.timestamp + time);
    }

    function _openMatch(uint256 index) internal returns (Pair memory pair) {
        (pair.round, pair.index) = (cup.getProgress(id).round, index);
        cup.openMatch(id, pair.round, index);
        TournamentLedger.Match memory pairing = cup.getMatch(id, pair.round, index);
        (pair.first, pair.second, pair.lobbyId) =
        (player(pairing.first - 1), player(pairing.second - 1), pairing.lobbyId);
    }

    function _come(Pair memory pair, address who) internal {
        _stake(pair.lobbyId, who, terms.matchStake);
    }

    /// @notice Opens a match, which both players enter, and starts it.
    function _begin(uint256 index) internal returns (Pair memory pair) {
        pair = _openMatch(index);
        _come(pair, pair.first);
        _come(pair, pair.second);
        hub.startLobby(pair.lobbyId, "");
    }

    function _end(Pair memory pair, address[] memory recipients) internal {
        hub.submitLobbyAction(pair.lobbyId, resolution(recipients));
    }

    function _recordAs(Pair memory pair, MatchResult expected) internal {
        _assertResult(pair, expected);
        vm.prank(STRANGER);
        cup.recordResult(id, pair.round, pair.index);
    }

    function _win(uint256 index, bool isFirst) internal returns (Pair memory pair) {
        pair = _begin(index);
        _end(pair, only(isFirst ? pair.first : pair.second));
        _recordAs(pair, isFirst ? MatchResult.FIRST_WON : MatchResult.SECOND_WON);
    }

    /// @notice The first player of each match wins it.
    function _playOut() internal {
        while (cup.getProgress(id).status == TournamentStatus.PLAYING) {
            TournamentLedger.Progress memory progress = cup.getProgress(id);
            for (uint256 i; i < progress.matchCount; ++i) {
                if (!cup.getMatch(id, progress.round, i).isDecided) _win(i, true);
            }
        }
    }

    function _windUp() internal {
        TournamentLedger.Entrant[] memory entrants = cup.getEntrants(id);
        for (uint256 i; i < entrants.length; ++i) {
            if (cup.owedTo(id, entrants[i].player) > 0) cup.pay(id, entrants[i].player);
            if (!entrants[i].isHome) cup.sendHome(id, entrants[i].player);
        }
    }

    function _placeOf(address who) internal view returns (uint256) {
        return cup.getEntrants(id)[uint160(who) - uint160(player(0))].place;
    }

    function _holderOf(address who) internal view returns (address) {
        return profiles.ownerOf(profiles.profileOf(terms.game, who));
    }

    function _assertResult(Pair memory pair, MatchResult expected) internal view {
        vm.assertEq(uint256(cup.resultOf(id, pair.round, pair.index)), uint256(expected), "result");
    }

    function _assertStatus(TournamentStatus status) internal view {
        vm.assertEq(uint256(cup.getProgress(id).status), uint256(status), "status");
    }

    function _assertRecord(address who, Record memory record) internal view {
        vm.assertEq(abi.encode(profiles.getProfile(profiles.profileOf(terms.game, who)).record), abi.encode(record));
    }

    /// @notice In a tournament of two.
    function _assertWinner(address winner, address loser) internal view {
        _assertStatus(TournamentStatus.FINISHED);
        vm.assertEq(cup.owedTo(id, winner), 2 * FEE);
        vm.assertEq(cup.owedTo(id, loser), 0);
    }
}
