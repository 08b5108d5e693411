// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Bones} from "../../src/games/bones/Bones.sol";
import {TournamentLedger} from "../../src/tournaments/TournamentLedger.sol";
import {Record, TournamentStatus} from "../../src/tournaments/TournamentTypes.sol";
import {both, only, resolution} from "../HubFixture.sol";
import {BlacklistToken} from "../mocks/BlacklistToken.sol";
import {DuelGame} from "../mocks/DuelGame.sol";
import {vm} from "../Vm.sol";
import {MATCH, player, SHOW_UP, STRANGER} from "../tournaments/TournamentFixture.sol";
import {PLAYERS, TournamentAudit} from "./TournamentAudit.sol";

/// @notice Runs three tournaments at a time among the same few players. `play` mostly moves one on, and `disturb` makes
/// any call as anyone. A refusal is ignored, so a revert is one of the audit's findings.
contract TournamentHandler is TournamentAudit {
    uint256[3] private running;
    uint256 private entropy;
    mapping(uint256 tournamentId => uint256 requestId) private drawRequests;

    constructor() {
        setUp();
        _useToken(type(BlacklistToken).name);
        games = [address(duel), _useGame(type(Bones).name, "", "")];
    }

    function play(uint256 seed) external {
        entropy = seed;
        uint256 table = _roll(3);
        id = running[table];
        Snapshot memory before = _snapshot();
        for (uint256 i; i < 3; ++i) {
            TournamentStatus status = cup.getProgress(id).status;
            if (status == TournamentStatus.OPEN) _enrol();
            else if (status == TournamentStatus.DRAWING) _deliver();
            else if (status == TournamentStatus.PLAYING) _playMatch();
            else if (i == 0) _replace(table);
        }
        _checkProfiles(before);
    }

    function disturb(uint256 seed) external {
        entropy = seed;
        id = _roll(2) == 0 ? running[_roll(3)] : _roll(cup.tournamentCount() + 2);
        Snapshot memory before = _snapshot();
        uint256 kind = _roll(8);
        if (kind < 3) {
            _callAnything();
        } else if (kind == 3) {
            _touchProfile();
        } else if (kind == 4) {
            _pass(_roll(4) == 0 ? 6 days + _roll(6 days) : _roll(2 hours));
        } else if (kind == 5) {
            _govern();
        } else if (kind == 6) {
            _try(
                _anyone(),
                address(hub),
                abi.encodeCall(hub.cancelLobby, (hub.lobbyCount() - _roll(hub.lobbyCount() / 4 + 1), ""))
            );
        } else {
            duel.setTemper(DuelGame.Temper(_roll(3)));
        }
        _checkProfiles(before);
    }

    /// @dev Some players of the last one are left unpaid, or in escrow.
    function _replace(uint256 table) private {
        for (uint256 i; i < PLAYERS; ++i) {
            if (_roll(4) > 0) _call(abi.encodeCall(cup.pay, (id, player(i))));
            if (_roll(16) > 0) _call(abi.encodeCall(cup.sendHome, (id, player(i))));
        }
        (terms.game, terms.token, terms.matchStake) = (games[_roll(2)], address(token), 50 * _roll(2));
        terms.config = abi.encode(terms.matchStake, terms.game == games[0] ? 0 : 60);
        (terms.entryFee, terms.size) = (_roll(5) * _roll(1000), uint8(2 + _roll(4)));
        terms.closesAt = uint64(block.timestamp + 1 + _roll(2 days));
        uint16 second = uint16(_roll(5001));
        terms.prizeBps = [10_000 - second];
        if (second > 0) terms.prizeBps.push(second);
        if (_try(_roll(4) == 0 ? STRANGER : address(this), address(cup), abi.encodeCall(cup.create, terms))) {
            running[table] = cup.tournamentCount();
        }
    }

    function _enrol() private {
        address who = player(_roll(PLAYERS));
        _equip(who, address(cup));
        _try(who, address(cup), abi.encodeCall(cup.join, id));
        if (!_call(abi.encodeCall(cup.start, id))) _call(abi.encodeCall(cup.callOff, id));
    }

    /// @dev Every fifth draw is withheld.
    function _deliver() private {
        if (id % 5 == 0) {
            _pass(40 minutes);
            _try(STRANGER, address(hub), abi.encodeCall(hub.cancelLobby, (cup.getProgress(id).drawLobbyId, "")));
        } else {
            _answer(drawRequests[id]);
        }
        if (!_call(abi.encodeCall(cup.seedPlayers, id))) _call(abi.encodeCall(cup.callOff, id));
    }

    function _playMatch() private {
        if (_roll(2) == 0 && _call(abi.encodeCall(cup.callOff, id))) return;
        TournamentLedger.Progress memory progress = cup.getProgress(id);
        uint256 index = _roll(progress.matchCount);
        _call(abi.encodeCall(cup.openMatch, (id, progress.round, index)));
        TournamentLedger.Match memory pairing = cup.getMatch(id, progress.round, index);
        if (pairing.lobbyId == 0) return;
        TournamentLedger.Entrant[] memory entrants = cup.getEntrants(id);
        _playLobby(pairing.lobbyId, both(entrants[pairing.first - 1].player, entrants[pairing.second - 1].player));
        if (!_call(abi.encodeCall(cup.recordResult, (id, progress.round, index)))) _pass(SHOW_UP);
    }

    function _playLobby(uint256 lobbyId, address[] memory seats) private {
        uint256 stake = cup.getTerms(id).matchStake;
        for (uint256 i; i < 2; ++i) {
            _equip(seats[i], address(hub));
            if (_roll(5) > 0) _try(seats[i], address(hub), abi.encodeCall(hub.enterLobby, (lobbyId, stake, "")));
        }
        if (_roll(5) == 0) _try(seats[0], address(hub), abi.encodeCall(hub.cancelLobby, (lobbyId, "")));
        if (_roll(4) == 0) return _pass(_roll(6) == 0 ? 8 days : _roll(4 * MATCH));
        bool hasStarted = _try(STRANGER, address(hub), abi.encodeCall(hub.startLobby, (lobbyId, "")));
        address actor = seats[_roll(2)];
        bytes memory action = resolution(_roll(3) == 0 ? seats : only(actor));
        if (hub.getLobbyGame(lobbyId) == games[1]) {
            if (hasStarted) _answer(provider.requestCount());
            action = abi.encodePacked(bytes4(keccak256("PvpLiveness.RESIGN")), bytes32(0));
        }
        _try(actor, address(hub), abi.encodeCall(hub.submitLobbyAction, (lobbyId, action)));
    }

    function _callAnything() private {
        (address who, uint256 round, uint256 index) = (_anyone(), _roll(4), _roll(3));
        bytes[10] memory calls = [
            abi.encodeCall(cup.join, id),
            abi.encodeCall(cup.start, id),
            abi.encodeCall(cup.seedPlayers, id),
            abi.encodeCall(cup.openMatch, (id, round, index)),
            abi.encodeCall(cup.recordResult, (id, round, index)),
            abi.encodeCall(cup.callOff, id),
            abi.encodeCall(cup.pay, (id, who)),
            abi.encodeCall(cup.collectTo, (id, _roll(4) == 0 ? address(cup) : who)),
            abi.encodeCall(cup.sendHome, (id, who)),
            abi.encodeCall(cup.setCreationOpen, index > 0)
        ];
        for (uint256 i; i < 4; ++i) {
            uint256 choice = _roll(calls.length);
            // Whoever joins is a player, whose profiles the audit watches.
            _try(choice == 0 ? player(_roll(PLAYERS)) : _anyone(), address(cup), calls[choice]);
        }
    }

    function _touchProfile() private {
        (address who, address itsGame) = (player(_roll(PLAYERS)), games[_roll(2)]);
        uint256 profileId = profiles.profileOf(itsGame, who);
        bytes[7] memory calls = [
            abi.encodeCall(profiles.approve, (STRANGER, profileId)),
            abi.encodeCall(profiles.setApprovalForAll, (STRANGER, true)),
            abi.encodeCall(profiles.transferFrom, (who, _roll(2) == 0 ? STRANGER : address(cup), profileId)),
            abi.encodeCall(profiles.transferFrom, (address(cup), who, profileId)),
            abi.encodeCall(profiles.add, (itsGame, who, Record(1, 0, 0, 0))),
            abi.encodeCall(profiles.escrow, (itsGame, who)),
            abi.encodeCall(profiles.release, (itsGame, who))
        ];
        // None of these is a tournament's doing.
        Snapshot memory before = _snapshot();
        before.isPlaying = false;
        for (uint256 i; i < calls.length; ++i) {
            _try(_roll(2) == 0 ? who : _anyone(), address(profiles), calls[i]);
        }
        _checkProfiles(before);
    }

    /// @dev At most one thing is delisted or blacklisted at a time, or little else would happen.
    function _govern() private {
        uint256 target = _roll(8);
        hub.setGame(games[0], target != 0, address(0));
        hub.setGame(games[1], target != 1, address(0));
        hub.setGame(cup.DRAW(), target != 2, address(0));
        hub.setToken(address(token), target != 3);
        uint256 refused = _roll(2 * PLAYERS);
        for (uint256 i; i < PLAYERS; ++i) {
            BlacklistToken(address(token)).setBlacklisted(player(i), i == refused);
        }
    }

    function _answer(uint256 requestId) private {
        _try(STRANGER, address(provider), abi.encodeCall(provider.deliver, (requestId, bytes32(entropy))));
    }

    function _equip(address who, address spender) private {
        _try(who, address(token), abi.encodeCall(token.mint, (who, 5000)));
        _try(who, address(token), abi.encodeCall(token.approve, (spender, 5000)));
    }

    function _call(bytes memory data) private returns (bool) {
        return _try(STRANGER, address(cup), data);
    }

    function _try(address caller, address target, bytes memory data) private returns (bool succeeded) {
        vm.prank(caller);
        // solhint-disable-next-line avoid-low-level-calls
        (succeeded,) = target.call{gas: 5_000_000}(data);
        if (succeeded && bytes4(data) == cup.start.selector) drawRequests[id] = provider.requestCount();
    }

    /// @dev A player, a stranger or the owner.
    function _anyone() private returns (address) {
        uint256 index = _roll(PLAYERS + 2);
        return index < PLAYERS ? player(index) : index == PLAYERS ? STRANGER : address(this);
    }

    function _roll(uint256 sides) private returns (uint256) {
        entropy = uint256(keccak256(abi.encode(entropy)));
        return entropy % sides;
    }
}
