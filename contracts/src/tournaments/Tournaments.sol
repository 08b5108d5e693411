// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {LobbyContext, LobbyPhase} from "../interfaces/PvpTypes.sol";
import {GasAllowance} from "./GasAllowance.sol";
import {ITournamentHub} from "./ITournamentHub.sol";
import {Referee} from "./Referee.sol";
import {TermsCheck} from "./TermsCheck.sol";
import {TournamentBracket} from "./TournamentBracket.sol";
import {TournamentDraw} from "./TournamentDraw.sol";
import {TournamentLedger} from "./TournamentLedger.sol";
import {CallOffReason, MatchResult, Terms, TournamentStatus} from "./TournamentTypes.sol";

/// @notice Single-elimination tournaments of any two-seat game on one hub. After `join`, anyone may make every call that
/// moves one on, and no player's code or balance is touched until that player is paid.
/// @dev For each token: balance >= the pools of live tournaments + all that ended ones still owe.
contract Tournaments is TournamentBracket {
    /// @notice How long past a match's clocks a tournament may stand still before anyone may call it off.
    uint256 public constant STALL_SECONDS = 7 days;

    address public immutable DRAW;
    TermsCheck public immutable TERMS_CHECK;
    Referee private immutable REFEREE;

    /// @notice Whether anyone may create a tournament, and not only the hub's owner.
    bool public isCreationOpen;

    error NotOwner(address caller);
    error DrawNotListed(address draw);
    error EntryClosed(uint256 tournamentId, uint256 closesAt);
    error TournamentFull(uint256 tournamentId, uint256 size);
    error FeeNotDelivered(uint256 entryFee, uint256 received);
    error NotReadyToStart(uint256 tournamentId, uint256 playerCount);
    error DrawPending(uint256 tournamentId, uint256 lobbyId);
    error MatchNotReady(uint256 tournamentId, uint256 round, uint256 index);
    error NoResultYet(uint256 tournamentId, uint256 round, uint256 index);
    error CannotCallOff(uint256 tournamentId);
    error NothingOwed(uint256 tournamentId, address player);
    error InvalidRecipient(address to);
    error StillPlaying(uint256 tournamentId, address player);
    error AlreadyHome(uint256 tournamentId, address player);

    constructor(ITournamentHub hub) TournamentLedger(hub) {
        DRAW = address(new TournamentDraw());
        TERMS_CHECK = new TermsCheck(hub);
        REFEREE = new Referee(hub);
    }

    function setCreationOpen(bool isOpen) external {
        require(msg.sender == HUB.owner(), NotOwner(msg.sender));
        isCreationOpen = isOpen;
        _log(CreationSet.selector, msg.sender, abi.encode(_mark(), isOpen));
    }

    /// @notice The creator has no privilege afterwards. `TermsCheck` names what is wrong with the terms.
    function create(Terms calldata terms) external nonReentrant returns (uint256 tournamentId) {
        require(isCreationOpen || msg.sender == HUB.owner(), NotOwner(msg.sender));
        (bool isDrawListed,) = HUB.games(DRAW);
        require(isDrawListed, DrawNotListed(DRAW));
        TERMS_CHECK.check(terms);

        tournamentId = ++tournamentCount;
        Tournament storage tournament = _tournaments[tournamentId];
        tournament.terms = terms;
        (tournament.progress.status, tournament.progress.progressAt) = (TournamentStatus.OPEN, terms.closesAt);

        _log(TournamentCreated.selector, tournamentId, abi.encode(_mark(), msg.sender, terms));
    }

    /// @notice Takes the caller's entry fee, and their profile for the game into escrow.
    function join(uint256 tournamentId) external nonReentrant {
        Tournament storage tournament = _inStatus(tournamentId, TournamentStatus.OPEN);
        Terms storage terms = tournament.terms;
        uint256 entry = tournament.entrants.length;
        require(block.timestamp < terms.closesAt, EntryClosed(tournamentId, terms.closesAt));
        require(entry < terms.size, TournamentFull(tournamentId, entry));
        // A profile that is in escrow is refused, so nobody joins twice.
        uint256 profileId = PROFILES.escrow(terms.game, msg.sender);

        tournament.entrants.push().player = msg.sender;
        tournament.numbers[msg.sender] = entry + 1;

        _log(PlayerJoined.selector, tournamentId, abi.encode(_mark(), msg.sender, profileId, entry, _pool(tournament)));
        if (terms.entryFee > 0) _pullFee(IERC20(terms.token), terms.entryFee);
    }

    /// @notice Closes entry, and only then asks for the randomness that seeds the players.
    function start(uint256 tournamentId) external nonReentrant {
        Tournament storage tournament = _inStatus(tournamentId, TournamentStatus.OPEN);
        Terms storage terms = tournament.terms;
        uint256 count = tournament.entrants.length;
        require(
            count == terms.size || (count >= terms.minPlayers && block.timestamp >= terms.closesAt),
            NotReadyToStart(tournamentId, count)
        );

        address[] memory nobodyElse = new address[](1);
        nobodyElse[0] = address(this);
        uint256 lobbyId = HUB.openLobby(DRAW, terms.token, abi.encode(tournamentId), "", nobodyElse);
        HUB.startLobby(lobbyId, "");
        tournament.progress = Progress(TournamentStatus.DRAWING, 0, 0, 0, uint64(block.timestamp), uint128(lobbyId));

        _log(DrawRequested.selector, tournamentId, abi.encode(_mark(), lobbyId));
    }

    /// @notice Seeds the players by the draw's randomness, and pairs the first round.
    function seedPlayers(uint256 tournamentId) external nonReentrant {
        Progress storage progress = _inStatus(tournamentId, TournamentStatus.DRAWING).progress;
        LobbyContext memory draw = HUB.getLobby(progress.drawLobbyId);
        require(draw.phase == LobbyPhase.RESOLVED, DrawPending(tournamentId, progress.drawLobbyId));
        (, bytes32 randomness) = abi.decode(draw.gameState, (uint64, bytes32));

        (progress.status, progress.progressAt) = (TournamentStatus.PLAYING, uint64(block.timestamp));
        _seed(tournamentId, randomness);
    }

    /// @notice Opens the next lobby of an undecided match, for its two players alone.
    function openMatch(uint256 tournamentId, uint256 round, uint256 index) external nonReentrant {
        Tournament storage tournament = _inStatus(tournamentId, TournamentStatus.PLAYING);
        Match storage pairing = tournament.matches[round][index];
        require(
            pairing.first != 0 && !pairing.isDecided && pairing.lobbyId == 0, MatchNotReady(tournamentId, round, index)
        );

        pairing.lobbyId = _openLobby(tournament, pairing);
        pairing.openedAt = tournament.progress.progressAt = uint64(block.timestamp);

        _log(MatchOpened.selector, tournamentId, abi.encode(_mark(), round, index, pairing.attempts++, pairing.lobbyId));
    }

    /// @notice Takes a match's result from the hub. The last of a round pairs the next, or finishes the tournament.
    function recordResult(uint256 tournamentId, uint256 round, uint256 index) external nonReentrant {
        MatchResult result = resultOf(tournamentId, round, index);
        require(result != MatchResult.PENDING, NoResultYet(tournamentId, round, index));
        uint256 lobbyId = _inStatus(tournamentId, TournamentStatus.PLAYING).matches[round][index].lobbyId;

        _record(tournamentId, index, result);

        if (result > MatchResult.DRAWN && result != MatchResult.CANCELLED) _tryCancel(lobbyId);
    }

    /// @notice Ends a tournament that cannot go on. Every entry fee is then owed back.
    function callOff(uint256 tournamentId) external nonReentrant {
        CallOffReason reason = _whyCallOff(tournamentId);
        _tournaments[tournamentId].progress.status = TournamentStatus.CALLED_OFF;
        _log(TournamentCalledOff.selector, tournamentId, abi.encode(_mark(), reason));
    }

    /// @notice Sends a player their prize or refund.
    function pay(uint256 tournamentId, address player) external nonReentrant {
        _pay(tournamentId, player, player);
    }

    /// @notice Sends the caller's prize or refund to another address, as when the token refuses their own.
    function collectTo(uint256 tournamentId, address to) external nonReentrant {
        require(to != address(0) && to != address(this), InvalidRecipient(to));
        _pay(tournamentId, msg.sender, to);
    }

    /// @notice Returns the profile of a player who is out, or whose tournament has ended.
    function sendHome(uint256 tournamentId, address player) external nonReentrant {
        Tournament storage tournament = _tournaments[tournamentId];
        Entrant storage entrant = _entrant(tournamentId, player);
        require(!entrant.isHome, AlreadyHome(tournamentId, player));
        require(
            entrant.outInRound != 0 || tournament.progress.status >= TournamentStatus.FINISHED,
            StillPlaying(tournamentId, player)
        );

        entrant.isHome = true;
        uint256 profileId = PROFILES.release(tournament.terms.game, player);

        _log(ProfileReturned.selector, tournamentId, abi.encode(_mark(), player, profileId));
    }

    /// @notice What the hub says now of the lobby that a match awaits. `PENDING` also if it awaits none.
    function resultOf(uint256 tournamentId, uint256 round, uint256 index) public view returns (MatchResult) {
        Tournament storage tournament = _tournaments[tournamentId];
        Match storage pairing = tournament.matches[round][index];
        if (pairing.lobbyId == 0) return MatchResult.PENDING;
        return _judge(tournament, pairing);
    }

    function _openLobby(Tournament storage tournament, Match storage pairing) private returns (uint128) {
        address[] memory players = new address[](2);
        (players[0], players[1]) = (_playerOf(tournament, pairing.first), _playerOf(tournament, pairing.second));
        Terms storage terms = tournament.terms;
        return uint128(HUB.openLobby(terms.game, terms.token, terms.config, "", players));
    }

    /// @dev Frees the stake of a player who waited in vain. If the game refuses, its own timeouts do that.
    function _tryCancel(uint256 lobbyId) private {
        if (HUB.getLobby(lobbyId).phase != LobbyPhase.WAITING_FOR_PLAYERS) return;
        uint256 available = gasleft();
        try HUB.cancelLobby{gas: GasAllowance.GAS}(lobbyId, "") {
            return;
        } catch (bytes memory reason) {
            GasAllowance.requireWasWhole(available);
            // From a token's hook inside the hub, a latecomer could have the absence recorded and the lobby left open.
            require(bytes4(reason) != ReentrancyGuardReentrantCall.selector, ReentrancyGuardReentrantCall());
        }
    }

    function _pay(uint256 tournamentId, address player, address to) private {
        uint256 amount = owedTo(tournamentId, player);
        require(amount > 0, NothingOwed(tournamentId, player));

        _entrant(tournamentId, player).isPaid = true;

        _log(PlayerPaid.selector, tournamentId, abi.encode(_mark(), player, to, amount));
        SafeERC20.safeTransfer(IERC20(_tournaments[tournamentId].terms.token), to, amount);
    }

    /// @dev A token that takes a fee would leave the pool short, to be made up from other tournaments.
    function _pullFee(IERC20 token, uint256 entryFee) private {
        uint256 before = token.balanceOf(address(this));
        SafeERC20.safeTransferFrom(token, msg.sender, address(this), entryFee);
        uint256 received = token.balanceOf(address(this)) - before;
        require(received >= entryFee, FeeNotDelivered(entryFee, received));
    }

    function _judge(Tournament storage tournament, Match storage pairing) private view returns (MatchResult) {
        uint256 enterBy = uint256(pairing.openedAt) + tournament.terms.showUpSeconds;
        uint256 endBy = enterBy + tournament.terms.matchSeconds;
        address first = _playerOf(tournament, pairing.first);
        return REFEREE.judge(pairing.lobbyId, first, _playerOf(tournament, pairing.second), enterBy, endBy);
    }

    function _whyCallOff(uint256 tournamentId) private view returns (CallOffReason) {
        Tournament storage tournament = _tournaments[tournamentId];
        Terms storage terms = tournament.terms;
        Progress memory progress = tournament.progress;
        TournamentStatus status = progress.status;
        require(
            status != TournamentStatus.NONE && status < TournamentStatus.FINISHED, WrongStatus(tournamentId, status)
        );
        // One that has started has enough players.
        if (tournament.entrants.length < terms.minPlayers && block.timestamp >= terms.closesAt) {
            return CallOffReason.UNFILLED;
        }
        if (status == TournamentStatus.DRAWING && HUB.getLobby(progress.drawLobbyId).phase == LobbyPhase.CANCELLED) {
            return CallOffReason.NO_RANDOMNESS;
        }
        uint256 stalledAt = STALL_SECONDS + progress.progressAt + terms.showUpSeconds + terms.matchSeconds;
        require(block.timestamp >= stalledAt, CannotCallOff(tournamentId));
        return CallOffReason.STALLED;
    }
}
