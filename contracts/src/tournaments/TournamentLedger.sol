// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ReentrancyGuardTransient} from "@openzeppelin/contracts/utils/ReentrancyGuardTransient.sol";
import {Bps} from "../Bps.sol";
import {EventLog} from "../EventLog.sol";
import {ITournamentEvents, Mark} from "./ITournamentEvents.sol";
import {ITournamentHub} from "./ITournamentHub.sol";
import {Profiles} from "./Profiles.sol";
import {Terms, TournamentStatus} from "./TournamentTypes.sol";

/// @notice The tournaments' storage, and the views of it. One that does not exist reads as empty, in status `NONE`.
abstract contract TournamentLedger is EventLog, ITournamentEvents, ReentrancyGuardTransient {
    /// @param seed From 0, once the tournament is seeded.
    /// @param outInRound Zero while the player is still in.
    /// @param wasAbsent Whether they went out by not turning up.
    /// @param place From 1, once the tournament is finished.
    struct Entrant {
        address player;
        uint8 seed;
        uint8 outInRound;
        bool wasAbsent;
        uint8 place;
        bool isPaid;
        bool isHome;
    }

    /// @param first An entrant's number, which is their entry plus one. Zero is an empty slot.
    /// @param attempts How many lobbies it has had.
    /// @param lobbyId The lobby whose result is awaited, if any.
    struct Match {
        uint8 first;
        uint8 second;
        uint8 advancing;
        uint8 attempts;
        bool isDecided;
        uint64 openedAt;
        uint128 lobbyId;
    }

    /// @param matchCount Of this round.
    /// @param progressAt The close of entry, and from the start the time of the last start, seeding, opening or result.
    struct Progress {
        TournamentStatus status;
        uint8 round;
        uint8 matchCount;
        uint8 undecided;
        uint64 progressAt;
        uint128 drawLobbyId;
    }

    struct Tournament {
        Terms terms;
        Progress progress;
        Entrant[] entrants;
        mapping(address player => uint256) numbers;
        mapping(uint256 round => mapping(uint256 index => Match)) matches;
    }

    ITournamentHub public immutable HUB;
    Profiles public immutable PROFILES;

    uint256 public tournamentCount;
    mapping(uint256 tournamentId => Tournament) internal _tournaments;

    error WrongStatus(uint256 tournamentId, TournamentStatus status);
    error NotAnEntrant(uint256 tournamentId, address account);

    constructor(ITournamentHub hub) {
        HUB = hub;
        PROFILES = new Profiles();
    }

    function getTerms(uint256 tournamentId) external view returns (Terms memory) {
        return _tournaments[tournamentId].terms;
    }

    function getProgress(uint256 tournamentId) external view returns (Progress memory) {
        return _tournaments[tournamentId].progress;
    }

    /// @notice In the order of joining.
    function getEntrants(uint256 tournamentId) external view returns (Entrant[] memory) {
        return _tournaments[tournamentId].entrants;
    }

    function getMatch(uint256 tournamentId, uint256 round, uint256 index) external view returns (Match memory) {
        return _tournaments[tournamentId].matches[round][index];
    }

    /// @notice The prize or refund that the player has yet to be paid.
    function owedTo(uint256 tournamentId, address player) public view returns (uint256) {
        Tournament storage tournament = _tournaments[tournamentId];
        Entrant storage entrant = _entrant(tournamentId, player);
        if (entrant.isPaid) return 0;
        if (tournament.progress.status == TournamentStatus.CALLED_OFF) return tournament.terms.entryFee;
        uint256 place = entrant.place;
        return place == 0 || place > tournament.terms.prizeBps.length ? 0 : _prizes(tournament)[place - 1];
    }

    function _inStatus(uint256 tournamentId, TournamentStatus status)
        internal
        view
        returns (Tournament storage tournament)
    {
        tournament = _tournaments[tournamentId];
        require(tournament.progress.status == status, WrongStatus(tournamentId, tournament.progress.status));
    }

    function _entrant(uint256 tournamentId, address player) internal view returns (Entrant storage) {
        Tournament storage tournament = _tournaments[tournamentId];
        uint256 number = tournament.numbers[player];
        require(number != 0, NotAnEntrant(tournamentId, player));
        return tournament.entrants[number - 1];
    }

    function _playerOf(Tournament storage tournament, uint256 number) internal view returns (address) {
        return number == 0 ? address(0) : tournament.entrants[number - 1].player;
    }

    function _pool(Tournament storage tournament) internal view returns (uint256) {
        return tournament.terms.entryFee * tournament.entrants.length;
    }

    /// @dev The first place has the dust.
    function _prizes(Tournament storage tournament) internal view returns (uint256[] memory prizes) {
        uint16[] storage prizeBps = tournament.terms.prizeBps;
        uint256 pool = _pool(tournament);
        prizes = new uint256[](prizeBps.length);
        prizes[0] = pool;
        for (uint256 i = 1; i < prizes.length; ++i) {
            prizes[i] = Bps.shareDown(pool, prizeBps[i]);
            prizes[0] -= prizes[i];
        }
    }

    function _mark() internal view returns (Mark memory) {
        Stamp memory stamp = _stamp();
        return Mark(stamp.seq, stamp.digest, stamp.timestamp, uint64(HUB.eventCount()));
    }
}
