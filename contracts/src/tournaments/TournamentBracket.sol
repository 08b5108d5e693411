// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {TournamentLedger} from "./TournamentLedger.sol";
import {MatchResult, Record, TournamentStatus} from "./TournamentTypes.sol";

/// @notice From randomness to seeds, from results to rounds, and from the last round to places.
abstract contract TournamentBracket is TournamentLedger {
    /// @notice A match that this many lobbies have not decided goes to the better seed.
    uint256 public constant MAX_ATTEMPTS = 3;

    /// @dev The bracket is the next power of two, so its empty slots face the best seeds.
    function _seed(uint256 tournamentId, bytes32 randomness) internal {
        Entrant[] storage entrants = _tournaments[tournamentId].entrants;
        address[] memory players = new address[](entrants.length);
        uint256 width = 2;
        while (width < players.length) width *= 2;
        uint8[] memory slots = new uint8[](width);
        for (uint256 i; i < players.length; ++i) {
            uint256 j = uint256(keccak256(abi.encode(randomness, i))) % (i + 1);
            slots[i] = slots[j];
            slots[j] = uint8(i + 1);
        }
        for (uint256 seed; seed < players.length; ++seed) {
            Entrant storage entrant = entrants[slots[seed] - 1];
            (entrant.seed, players[seed]) = (uint8(seed), entrant.player);
        }

        _log(Seeded.selector, tournamentId, abi.encode(_mark(), randomness, players));
        for (uint256 seed; seed < players.length; ++seed) {
            _addToRecord(tournamentId, slots[seed], Record(0, 0, 0, 1));
        }
        _playOn(tournamentId, slots);
    }

    function _record(uint256 tournamentId, uint256 index, MatchResult result) internal {
        Tournament storage tournament = _tournaments[tournamentId];
        Progress storage progress = tournament.progress;
        Match storage pairing = tournament.matches[progress.round][index];
        uint256 lobbyId = pairing.lobbyId;
        (pairing.lobbyId, progress.progressAt) = (0, uint64(block.timestamp));
        _decide(tournament, pairing, result);

        address advancing = _playerOf(tournament, pairing.advancing);
        _log(
            MatchRecorded.selector,
            tournamentId,
            abi.encode(_mark(), progress.round, index, lobbyId, result, pairing.isDecided, advancing)
        );
        if (result < MatchResult.CANCELLED) {
            _addToRecord(tournamentId, pairing.first, _recordChange(result, pairing.advancing == pairing.first));
            _addToRecord(tournamentId, pairing.second, _recordChange(result, pairing.advancing == pairing.second));
        }
        if (progress.undecided == 0) _playOn(tournamentId, _survivors(tournament));
    }

    function _decide(Tournament storage tournament, Match storage pairing, MatchResult result) private {
        if (result == MatchResult.DRAWN || result >= MatchResult.CANCELLED) {
            if (pairing.attempts < MAX_ATTEMPTS) return;
            bool isFirstBetter =
                tournament.entrants[pairing.first - 1].seed < tournament.entrants[pairing.second - 1].seed;
            result = isFirstBetter ? MatchResult.FIRST_WON : MatchResult.SECOND_WON;
        }
        pairing.isDecided = true;
        --tournament.progress.undecided;
        if (result == MatchResult.FIRST_WON || result == MatchResult.SECOND_ABSENT) pairing.advancing = pairing.first;
        else _knockOut(tournament, pairing.first, result != MatchResult.SECOND_WON);
        if (result == MatchResult.SECOND_WON || result == MatchResult.FIRST_ABSENT) pairing.advancing = pairing.second;
        else _knockOut(tournament, pairing.second, result != MatchResult.FIRST_WON);
    }

    function _knockOut(Tournament storage tournament, uint256 number, bool wasAbsent) private {
        Entrant storage entrant = tournament.entrants[number - 1];
        (entrant.outInRound, entrant.wasAbsent) = (tournament.progress.round, wasAbsent);
    }

    /// @dev Starts rounds until one has a match to play, or none is left.
    function _playOn(uint256 tournamentId, uint8[] memory slots) private {
        Tournament storage tournament = _tournaments[tournamentId];
        for (; slots.length > 1; slots = _survivors(tournament)) {
            _startRound(tournamentId, slots);
            if (tournament.progress.undecided > 0) return;
        }
        _finish(tournamentId);
    }

    function _startRound(uint256 tournamentId, uint8[] memory slots) private {
        Tournament storage tournament = _tournaments[tournamentId];
        Progress storage progress = tournament.progress;
        ++progress.round;
        progress.matchCount = uint8(slots.length / 2);
        address[] memory players = new address[](slots.length);
        for (uint256 i; i < slots.length; ++i) {
            players[i] = _playerOf(tournament, slots[i]);
        }
        for (uint256 i; i < slots.length / 2; ++i) {
            Match storage pairing = tournament.matches[progress.round][i];
            (pairing.first, pairing.second) = (slots[i], slots[slots.length - 1 - i]);
            if (pairing.first != 0 && pairing.second != 0) ++progress.undecided;
            else (pairing.isDecided, pairing.advancing) = (true, pairing.first + pairing.second);
        }
        _log(RoundStarted.selector, tournamentId, abi.encode(_mark(), progress.round, players));
    }

    function _finish(uint256 tournamentId) private {
        Tournament storage tournament = _tournaments[tournamentId];
        Entrant[] storage entrants = tournament.entrants;
        address[] memory ranking = new address[](entrants.length);
        uint256[] memory merits = new uint256[](ranking.length);
        for (uint256 i; i < merits.length; ++i) {
            merits[i] = _merit(entrants[i]);
        }
        for (uint256 i; i < merits.length; ++i) {
            uint256 ahead;
            for (uint256 j; j < merits.length; ++j) {
                if (merits[j] > merits[i]) ++ahead;
            }
            (entrants[i].place, ranking[ahead]) = (uint8(ahead + 1), entrants[i].player);
        }
        tournament.progress.status = TournamentStatus.FINISHED;
        _log(TournamentFinished.selector, tournamentId, abi.encode(_mark(), ranking, _prizes(tournament)));
    }

    function _addToRecord(uint256 tournamentId, uint256 number, Record memory change) private {
        Tournament storage tournament = _tournaments[tournamentId];
        address player = _playerOf(tournament, number);
        (uint256 profileId, Record memory record) = PROFILES.add(tournament.terms.game, player, change);
        _log(RecordChanged.selector, tournamentId, abi.encode(_mark(), player, profileId, record));
    }

    function _survivors(Tournament storage tournament) private view returns (uint8[] memory slots) {
        slots = new uint8[](tournament.progress.matchCount);
        for (uint256 i; i < slots.length; ++i) {
            slots[i] = tournament.matches[tournament.progress.round][i].advancing;
        }
    }

    /// @dev Going out later counts most, then having turned up, then the seed, so that no two are equal.
    function _merit(Entrant storage entrant) private view returns (uint256) {
        uint256 round = entrant.outInRound == 0 ? type(uint8).max : entrant.outInRound;
        return round << 16 | (entrant.wasAbsent ? 0 : 1 << 8) | (type(uint8).max - entrant.seed);
    }

    function _recordChange(MatchResult result, bool advances) private pure returns (Record memory change) {
        if (result == MatchResult.DRAWN) change.draws = 1;
        else if (advances) change.wins = 1;
        else change.losses = 1;
    }
}
