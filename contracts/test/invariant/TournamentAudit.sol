// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {TournamentLedger} from "../../src/tournaments/TournamentLedger.sol";
import {Record, TournamentStatus} from "../../src/tournaments/TournamentTypes.sol";
import {BlacklistToken} from "../mocks/BlacklistToken.sol";
import {player, STRANGER, TournamentFixture} from "../tournaments/TournamentFixture.sol";
import {vm} from "../Vm.sol";

uint256 constant PLAYERS = 8;

/// @notice What must hold of tournaments after any sequence of calls.
abstract contract TournamentAudit is TournamentFixture {
    /// @notice As things stood before some calls that name tournament `id`.
    /// @param isPlaying Whether it had yet to end.
    /// @param records Of each player in each game.
    /// @param wereOut Which of those profiles it had no more use for.
    struct Snapshot {
        bool isPlaying;
        bytes32[2 * PLAYERS] records;
        bool[2 * PLAYERS] wereOut;
    }

    address[2] internal games;

    error ChangedOutsideATournament(address game, address player);
    error ProfileAstray(uint256 profileId, address holder);
    error Unbalanced(uint256 balance, uint256 owed);

    /// @notice A stranger ends everything, with no help from the owner, the provider or the games. Only a player whom
    /// the token refuses has to act.
    function windUp() external {
        _pass(40 days);
        for (id = 1; id <= cup.tournamentCount(); ++id) {
            if (cup.getProgress(id).status < TournamentStatus.FINISHED) {
                vm.prank(STRANGER);
                cup.callOff(id);
            }
            TournamentLedger.Entrant[] memory entrants = cup.getEntrants(id);
            for (uint256 i; i < entrants.length; ++i) {
                _release(entrants[i]);
            }
        }
        uint256 balance = token.balanceOf(address(cup));
        require(balance == 0, Unbalanced(balance, 0));
        for (uint256 profileId = 1; profileId <= profiles.profileCount(); ++profileId) {
            address holder = profiles.ownerOf(profileId);
            require(holder == profiles.getProfile(profileId).player, ProfileAstray(profileId, holder));
        }
    }

    function parts() external view returns (address, address, address) {
        return (address(cup), address(profiles), address(token));
    }

    /// @notice The contract holds exactly the fees and the profiles that it has yet to send back.
    function checkHoldings() external view {
        uint256 owed;
        uint256 escrowed;
        for (uint256 each = 1; each <= cup.tournamentCount(); ++each) {
            TournamentLedger.Entrant[] memory entrants = cup.getEntrants(each);
            bool isLive = cup.getProgress(each).status < TournamentStatus.FINISHED;
            if (isLive) owed += cup.getTerms(each).entryFee * entrants.length;
            for (uint256 i; i < entrants.length; ++i) {
                owed += cup.owedTo(each, entrants[i].player);
                if (!entrants[i].isHome) ++escrowed;
            }
        }
        uint256 balance = token.balanceOf(address(cup));
        require(balance == owed, Unbalanced(balance, owed));
        vm.assertEq(profiles.balanceOf(address(cup)), escrowed, "profiles in escrow");
    }

    function _snapshot() internal view returns (Snapshot memory snapshot) {
        snapshot.isPlaying = cup.getProgress(id).status < TournamentStatus.FINISHED;
        for (uint256 i; i < 2 * PLAYERS; ++i) {
            snapshot.records[i] = _recordAt(i);
        }
        (, snapshot.wereOut) = _field();
    }

    /// @notice A record has changed only if the tournament that was called had that player still in it.
    function _checkProfiles(Snapshot memory before) internal view {
        (bool[2 * PLAYERS] memory areEntered,) = _field();
        for (uint256 i; i < 2 * PLAYERS; ++i) {
            bool mayChange = before.isPlaying && areEntered[i] && !before.wereOut[i];
            require(
                mayChange || _recordAt(i) == before.records[i],
                ChangedOutsideATournament(games[i / PLAYERS], player(i % PLAYERS))
            );
        }
    }

    function _release(TournamentLedger.Entrant memory entrant) private {
        if (cup.owedTo(id, entrant.player) > 0) {
            bool isRefused = BlacklistToken(address(token)).blacklisted(entrant.player);
            vm.prank(isRefused ? entrant.player : STRANGER);
            if (isRefused) cup.collectTo(id, STRANGER);
            else cup.pay(id, entrant.player);
        }
        if (entrant.isHome) return;
        vm.prank(STRANGER);
        cup.sendHome(id, entrant.player);
    }

    function _field() private view returns (bool[2 * PLAYERS] memory areEntered, bool[2 * PLAYERS] memory areOut) {
        TournamentLedger.Entrant[] memory entrants = cup.getEntrants(id);
        uint256 offset = cup.getTerms(id).game == games[0] ? 0 : PLAYERS;
        for (uint256 i; i < entrants.length; ++i) {
            uint256 index = uint160(entrants[i].player) - uint256(uint160(player(0)));
            (areEntered[offset + index], areOut[offset + index]) =
            (true, entrants[i].outInRound > 0 || entrants[i].isHome);
        }
    }

    function _recordAt(uint256 index) private view returns (bytes32) {
        uint256 profileId = profiles.profileOf(games[index / PLAYERS], player(index % PLAYERS));
        return keccak256(abi.encode(profileId == 0 ? Record(0, 0, 0, 0) : profiles.getProfile(profileId).record));
    }
}
