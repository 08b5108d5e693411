// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Bps} from "../../Bps.sol";
import {IPvpGameV2} from "../../interfaces/IPvpGameV2.sol";
import {Wait, WaitKind} from "../../interfaces/IPvpLiveness.sol";
import {IPvpRules} from "../../interfaces/IPvpRules.sol";
import {ITranscriptPreview} from "../../interfaces/ITranscriptPreview.sol";
import {
    ClaimQuote,
    EntryResult,
    LobbyContext,
    LobbyOpenResult,
    LobbyPhase,
    ParticipantContext,
    PvpStepResult
} from "../../interfaces/PvpTypes.sol";
import {LivenessAction, PvpLiveness} from "../PvpLiveness.sol";
import {MoveKind, Seat, SeatStatus, Table, TableCodec, TableConfig} from "./TableCodec.sol";
import {TableSteps} from "./TableSteps.sol";
import {TranscriptHashes} from "./TranscriptHashes.sol";
import {TranscriptRunner} from "./TranscriptRunner.sol";

/// @notice A match of committed transcripts: seats, rounds, clocks, settlement and claims. A game adds `rules`,
/// `_checkConfig` and the rules of one run, which `TranscriptRunner` lists.
/// @dev Roots name the caller as the hub, so a simulation of `onEntry` or of a settlement must come from its address.
abstract contract TranscriptGame is IPvpGameV2, IPvpRules, ITranscriptPreview, PvpLiveness, TranscriptRunner {
    using TableCodec for Table;
    using TableSteps for Table;

    uint8 public constant MAX_SEATS = 4;
    uint8 public constant MAX_ROUNDS = 32;
    uint16 public constant MIN_CLOCK_SECONDS = 5;
    /// @notice Four stakes must fit a pot.
    uint256 public constant MAX_STAKE = type(uint256).max / MAX_SEATS;
    uint64 public constant START_TIMEOUT = 1 days;
    uint64 public constant RANDOMNESS_TIMEOUT = 1 hours;
    uint64 public constant SETTLE_TIMEOUT = 1 days;

    error SeatsOutOfRange(uint256 seats);
    error RoundsOutOfRange(uint256 rounds);
    error ClockTooShort(uint256 clockSeconds, uint256 minimum);
    error StakeTooHigh(uint256 stake, uint256 limit);
    error WrongStake(uint256 stake, uint256 requiredStake);
    error EntriesClosed(LobbyPhase phase);
    error AlreadySeated(address player);
    error SeatsTaken();
    error SeatsEmpty();
    error UnknownSeat(uint8 seat);
    error NotYourSeat(address actor, address player);
    error WrongStatus(uint8 seat, SeatStatus status);
    error WrongWordCount(uint256 count, uint256 folded);
    error WrongTranscript(uint8 seat);
    error RunNotEnded(uint8 seat);
    error WordsOutOfRange(uint256 count);

    function supportsInterface(bytes4 interfaceId) public view virtual override returns (bool) {
        return interfaceId == type(ITranscriptPreview).interfaceId || super.supportsInterface(interfaceId);
    }

    function preview(bytes calldata config, bytes32 root, bytes32[] calldata words)
        external
        pure
        returns (bytes32 fold, uint256[] memory trail)
    {
        _checkTable(config);
        require(words.length > 0 && words.length <= 2 * MAX_ROUNDS + 1, WordsOutOfRange(words.length));
        Progress memory progress = _runTranscript(config, root, words, true);
        (fold, trail) = (progress.fold, new uint256[](progress.reached));
        for (uint256 i; i < trail.length; ++i) {
            trail[i] = progress.trail[i];
        }
    }

    function onLobbyOpen(LobbyContext calldata ctx, address, bytes calldata)
        external
        view
        returns (LobbyOpenResult memory)
    {
        _checkTable(ctx.config);
        return LobbyOpenResult(0, Table(uint64(block.timestamp), 0, new Seat[](0)).encode());
    }

    /// @dev A contribution's position is its seat.
    function onEntry(
        LobbyContext calldata ctx,
        ParticipantContext calldata participant,
        address entrant,
        uint256 stake,
        bytes calldata
    ) external view returns (EntryResult memory) {
        require(ctx.phase == LobbyPhase.WAITING_FOR_PLAYERS, EntriesClosed(ctx.phase));
        require(!participant.joined, AlreadySeated(entrant));
        TableConfig memory config = TableCodec.decodeConfig(ctx.config);
        require(ctx.participantCount < config.seats, SeatsTaken());
        require(stake == config.requiredStake, WrongStake(stake, config.requiredStake));
        Seat memory seat;
        (seat.player, seat.fold) = (entrant, _rootOf(ctx, uint8(ctx.participantCount)));
        return EntryResult(bytes32(ctx.participantCount), bytes.concat(ctx.gameState, TableCodec.encodeSeat(seat)));
    }

    function onLobbyStart(LobbyContext calldata ctx, address, bytes calldata)
        external
        view
        returns (PvpStepResult memory)
    {
        require(ctx.participantCount == TableCodec.decodeConfig(ctx.config).seats, SeatsEmpty());
        return _step(ctx, TableCodec.decodeState(ctx.gameState), LobbyPhase.WAITING_RANDOMNESS);
    }

    function onPlayerAction(LobbyContext calldata ctx, address actor, bytes calldata actionData)
        external
        view
        returns (PvpStepResult memory)
    {
        Table memory table = TableCodec.decodeState(ctx.gameState);
        (LivenessAction action, bytes32 subject) = _parseLivenessAction(actionData);
        if (action == LivenessAction.NONE) {
            _move(ctx, table, actor, actionData);
        } else {
            Wait memory wait = _requireDue(_waits(ctx.phase, ctx.config, ctx.gameState), action, subject);
            if (action == LivenessAction.SKIP) table.skip(wait.actor);
            else table.voidUnsettled();
        }
        return _step(ctx, table, table.phase());
    }

    function onRandomness(LobbyContext calldata ctx, bytes32 randomness) external view returns (PvpStepResult memory) {
        Table memory table = TableCodec.decodeState(ctx.gameState);
        table.foldRandomness(TableCodec.decodeConfig(ctx.config).rounds, randomness);
        return _step(ctx, table, table.phase());
    }

    function canCancel(LobbyContext calldata ctx, address actor, bytes calldata) external view returns (bool) {
        uint256 since = TableCodec.decodeState(ctx.gameState).since;
        if (ctx.phase == LobbyPhase.WAITING_FOR_PLAYERS) {
            return actor == ctx.opener || block.timestamp >= since + START_TIMEOUT;
        }
        return ctx.phase == LobbyPhase.WAITING_RANDOMNESS && block.timestamp >= since + RANDOMNESS_TIMEOUT;
    }

    /// @dev Only a tie is claimed. Ids are compared whole, or one with other high bytes would claim a share again.
    function getClaim(LobbyContext calldata ctx, bytes32 claimId, bytes calldata)
        external
        pure
        returns (ClaimQuote memory quote)
    {
        if (ctx.phase != LobbyPhase.RESOLVED) return quote;
        address[] memory winners = _winners(TableCodec.decodeState(ctx.gameState));
        if (winners.length < 2) return quote;
        uint256 distributable = ctx.pot - Bps.shareDown(ctx.pot, ctx.protocolFeeBps);
        for (uint256 i; i < winners.length; ++i) {
            if (claimId != _subjectOf(winners[i])) continue;
            uint256 dust = i == 0 ? distributable % winners.length : 0;
            return ClaimQuote(winners[i], distributable / winners.length + dust, true);
        }
    }

    /// @dev Reverts unless the whole config has the game's length, and its own words are valid.
    function _checkConfig(bytes calldata config) internal pure virtual;

    function _supportedActions() internal pure override returns (uint8) {
        return SUPPORTS_SKIP | SUPPORTS_ADVANCE;
    }

    function _waits(LobbyPhase phase, bytes calldata config, bytes calldata gameState)
        internal
        pure
        override
        returns (Wait[] memory waits)
    {
        if (phase != LobbyPhase.WAITING_PLAYER_ACTION && phase != LobbyPhase.IN_PROGRESS) return waits;
        Table memory table = TableCodec.decodeState(gameState);
        if (phase == LobbyPhase.IN_PROGRESS) {
            waits = new Wait[](1);
            waits[0] = Wait(WaitKind.TIMED_ADVANCE, address(0), 0, table.since + SETTLE_TIMEOUT, 0);
            return waits;
        }
        uint64 dueAt = table.since + TableCodec.decodeConfig(config).clockSeconds;
        waits = new Wait[](table.count(SeatStatus.RUNNING));
        uint256 listed;
        for (uint256 i; i < table.seats.length; ++i) {
            if (table.seats[i].status != SeatStatus.RUNNING) continue;
            address player = table.seats[i].player;
            waits[listed++] = Wait(WaitKind.PLAYER_ACTION, player, _subjectOf(player), dueAt, 0);
        }
    }

    function _checkTable(bytes calldata data) private pure {
        _checkConfig(data);
        TableConfig memory config = TableCodec.decodeConfig(data);
        require(config.seats >= 2 && config.seats <= MAX_SEATS, SeatsOutOfRange(config.seats));
        require(config.rounds >= 1 && config.rounds <= MAX_ROUNDS, RoundsOutOfRange(config.rounds));
        require(config.clockSeconds >= MIN_CLOCK_SECONDS, ClockTooShort(config.clockSeconds, MIN_CLOCK_SECONDS));
        require(config.requiredStake <= MAX_STAKE, StakeTooHigh(config.requiredStake, MAX_STAKE));
    }

    /// @dev A late packet stands for as long as nobody has skipped its seat.
    function _move(LobbyContext calldata ctx, Table memory table, address actor, bytes calldata data) private view {
        (MoveKind kind, uint8 number, bytes32[] memory words) = TableCodec.decodeMove(data);
        require(number < table.seats.length, UnknownSeat(number));
        Seat memory seat = table.seats[number];
        if (kind == MoveKind.SETTLE) return _settle(ctx, seat, number, words);
        require(actor == seat.player, NotYourSeat(actor, seat.player));
        require(seat.status == SeatStatus.RUNNING, WrongStatus(number, seat.status));
        if (kind == MoveKind.RETIRE) {
            seat.status = SeatStatus.FINISHED;
            return;
        }
        seat.status = SeatStatus.COMMITTED;
        seat.fold = TranscriptHashes.fold(seat.fold, words[0]);
        ++seat.packets;
    }

    /// @dev Anyone may settle, so a run that could still score must not be cut short.
    function _settle(LobbyContext calldata ctx, Seat memory seat, uint8 number, bytes32[] memory words) private view {
        require(seat.status <= SeatStatus.FINISHED, WrongStatus(number, seat.status));
        uint256 folded = 2 * uint256(seat.packets) + (seat.status == SeatStatus.COMMITTED ? 0 : 1);
        require(words.length == folded, WrongWordCount(words.length, folded));
        Progress memory progress = _runTranscript(ctx.config, _rootOf(ctx, number), words, false);
        require(progress.fold == seat.fold, WrongTranscript(number));
        require(seat.status == SeatStatus.FINISHED || _hasEnded(progress.run), RunNotEnded(number));
        (seat.status, seat.result) = (SeatStatus.SETTLED, progress.run);
    }

    /// @dev The clock restarts only with the phase, so that no seat can move another's deadline.
    function _step(LobbyContext calldata ctx, Table memory table, LobbyPhase next)
        private
        view
        returns (PvpStepResult memory result)
    {
        if (next != ctx.phase) table.since = uint64(block.timestamp);
        result.newGameState = table.encode();
        result.nextPhase = next;
        result.requestRandomnessNow = next == LobbyPhase.WAITING_RANDOMNESS;
        if (next == LobbyPhase.RESOLVED) result.recipients = _winners(table);
    }

    function _winners(Table memory table) private pure returns (address[] memory winners) {
        (uint256 best, uint256 tied) = (0, 0);
        for (uint256 i; i < table.seats.length; ++i) {
            uint256 score = _scoreOf(table.seats[i]);
            if (score > best) (best, tied) = (score, 0);
            if (score == best) ++tied;
        }
        winners = new address[](tied);
        for (uint256 i = table.seats.length; tied > 0; --i) {
            if (_scoreOf(table.seats[i - 1]) == best) winners[--tied] = table.seats[i - 1].player;
        }
    }

    function _scoreOf(Seat memory seat) private pure returns (uint256) {
        return seat.status == SeatStatus.SETTLED ? _score(seat.result) : 0;
    }

    function _rootOf(LobbyContext calldata ctx, uint8 seat) private view returns (bytes32) {
        return TranscriptHashes.root(block.chainid, msg.sender, ctx.lobbyId, seat);
    }
}
