// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Bps} from "../../Bps.sol";
import {IPvpGameV2} from "../../interfaces/IPvpGameV2.sol";
import {Wait, WaitKind} from "../../interfaces/IPvpLiveness.sol";
import {IPvpRules} from "../../interfaces/IPvpRules.sol";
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
import {NO_SEAT, RpsCodec, RpsConfig, RpsMove, RpsState} from "./RpsCodec.sol";
import {RpsRound} from "./RpsRound.sol";

/// @notice Rock-paper-scissors. In each round both players commit to a pick, and then both reveal it.
contract Rps is IPvpGameV2, IPvpRules, PvpLiveness {
    using RpsCodec for RpsState;
    using RpsRound for RpsState;

    uint8 public constant COMMIT = 0;
    uint8 public constant REVEAL = 1;
    uint16 public constant MIN_WINDOW_SECONDS = 5;
    uint8 public constant MAX_WINS_NEEDED = 9;
    /// @notice Two stakes must fit a pot.
    uint256 public constant MAX_STAKE = type(uint256).max / 2;
    uint256 public constant START_TIMEOUT = 1 days;

    error WindowTooShort(uint256 windowSeconds, uint256 minimum);
    error WinsOutOfRange(uint256 winsNeeded, uint256 limit);
    error StakeTooHigh(uint256 stake, uint256 limit);
    error WrongStake(uint256 stake, uint256 requiredStake);
    error EntriesClosed(LobbyPhase phase);
    error AlreadySeated(address player);
    error SeatsTaken();
    error SeatsEmpty();
    error NotSeated(address actor);
    error MoveTooLate(uint256 time, uint256 deadline);
    error WrongAction(uint8 kind, uint8 expected);
    error AlreadyMoved(address player, uint8 round);
    error MalformedCommit(uint8 pick, bytes32 commitment);
    error UnknownPick(uint8 pick);
    error CommitmentMismatch(bytes32 opened, bytes32 commitment);
    error RandomnessUnused();

    function rules() external pure returns (string memory id, uint16 version) {
        return ("rps", 1);
    }

    function onLobbyOpen(LobbyContext calldata ctx, address, bytes calldata)
        external
        view
        returns (LobbyOpenResult memory)
    {
        RpsConfig memory config = RpsCodec.decodeConfig(ctx.config);
        (uint16 window, uint8 wins) = (config.windowSeconds, config.winsNeeded);
        require(window >= MIN_WINDOW_SECONDS, WindowTooShort(window, MIN_WINDOW_SECONDS));
        require(wins >= 1 && wins <= MAX_WINS_NEEDED, WinsOutOfRange(wins, MAX_WINS_NEEDED));
        require(config.requiredStake <= MAX_STAKE, StakeTooHigh(config.requiredStake, MAX_STAKE));
        RpsState memory state;
        (state.since, state.quitter) = (uint64(block.timestamp), NO_SEAT);
        return LobbyOpenResult(0, state.encode());
    }

    /// @dev A contribution's position is its seat.
    function onEntry(
        LobbyContext calldata ctx,
        ParticipantContext calldata participant,
        address entrant,
        uint256 stake,
        bytes calldata
    ) external pure returns (EntryResult memory) {
        require(ctx.phase == LobbyPhase.WAITING_FOR_PLAYERS, EntriesClosed(ctx.phase));
        require(!participant.joined, AlreadySeated(entrant));
        require(ctx.participantCount < 2, SeatsTaken());
        uint256 requiredStake = RpsCodec.decodeConfig(ctx.config).requiredStake;
        require(stake == requiredStake, WrongStake(stake, requiredStake));
        RpsState memory state = RpsCodec.decodeState(ctx.gameState);
        state.players[ctx.participantCount] = entrant;
        return EntryResult(bytes32(ctx.participantCount), state.encode());
    }

    function onLobbyStart(LobbyContext calldata ctx, address, bytes calldata)
        external
        view
        returns (PvpStepResult memory)
    {
        require(ctx.participantCount == 2, SeatsEmpty());
        return _beginRound(RpsCodec.decodeState(ctx.gameState));
    }

    function onPlayerAction(LobbyContext calldata ctx, address actor, bytes calldata actionData)
        external
        view
        returns (PvpStepResult memory)
    {
        RpsState memory state = RpsCodec.decodeState(ctx.gameState);
        (LivenessAction action, bytes32 subject) = _parseLivenessAction(actionData);
        if (action == LivenessAction.NONE) {
            return _play(ctx, state, _requireSeat(state, actor), RpsCodec.decodeMove(actionData));
        }
        if (action == LivenessAction.RESIGN) {
            state.quitter = _requireSeat(state, actor);
        } else {
            Wait memory wait = _requireDue(_waits(ctx.phase, ctx.config, ctx.gameState), action, subject);
            if (action == LivenessAction.FORFEIT) state.quitter = _seatOf(state, wait.subject);
            else state.abandoned = true;
        }
        return _finish(state);
    }

    function onRandomness(LobbyContext calldata, bytes32) external pure returns (PvpStepResult memory) {
        revert RandomnessUnused();
    }

    function canCancel(LobbyContext calldata ctx, address actor, bytes calldata) external view returns (bool) {
        if (ctx.phase != LobbyPhase.WAITING_FOR_PLAYERS) return false;
        return actor == ctx.opener || block.timestamp >= RpsCodec.decodeState(ctx.gameState).since + START_TIMEOUT;
    }

    /// @dev Only a draw or a no-contest is claimed: in halves, with the odd unit going to seat 0.
    function getClaim(LobbyContext calldata ctx, bytes32 claimId, bytes calldata)
        external
        pure
        returns (ClaimQuote memory quote)
    {
        RpsState memory state = RpsCodec.decodeState(ctx.gameState);
        uint8 seat = _seatOf(state, claimId);
        if (ctx.phase != LobbyPhase.RESOLVED || seat == NO_SEAT || state.winner() != NO_SEAT) return quote;
        uint256 distributable = ctx.pot - Bps.shareDown(ctx.pot, ctx.protocolFeeBps);
        return ClaimQuote(state.players[seat], distributable / 2 + (seat == 0 ? distributable % 2 : 0), true);
    }

    function _supportedActions() internal pure override returns (uint8) {
        return SUPPORTS_FORFEIT | SUPPORTS_RESIGN | SUPPORTS_ADVANCE;
    }

    /// @dev While both are silent neither can be forfeited, or the pot would go to whoever asked first.
    function _waits(LobbyPhase phase, bytes calldata config, bytes calldata gameState)
        internal
        pure
        override
        returns (Wait[] memory waits)
    {
        if (phase != LobbyPhase.WAITING_PLAYER_ACTION) return waits;
        RpsState memory state = RpsCodec.decodeState(gameState);
        uint64 deadline = state.since + RpsCodec.decodeConfig(config).windowSeconds;
        if (state.owes(0) && state.owes(1)) {
            uint256 stage = 2 * uint256(state.round) - (state.isRevealing() ? 0 : 1);
            waits = new Wait[](3);
            (waits[0], waits[1]) = (_waitFor(state, 0, 0), _waitFor(state, 1, 0));
            waits[2] = Wait(WaitKind.TIMED_ADVANCE, address(0), bytes32(stage), deadline, 0);
        } else {
            waits = new Wait[](1);
            waits[0] = _waitFor(state, state.owes(0) ? 0 : 1, deadline);
        }
    }

    function _waitFor(RpsState memory state, uint8 seat, uint64 forfeitAt) private pure returns (Wait memory) {
        WaitKind kind = state.isRevealing() ? WaitKind.PLAYER_REVEAL : WaitKind.PLAYER_ACTION;
        return Wait(kind, state.players[seat], _subjectOf(state.players[seat]), 0, forfeitAt);
    }

    function _play(LobbyContext calldata ctx, RpsState memory state, uint8 seat, RpsMove memory move)
        private
        view
        returns (PvpStepResult memory)
    {
        RpsConfig memory config = RpsCodec.decodeConfig(ctx.config);
        uint64 deadline = state.since + config.windowSeconds;
        // A late player could otherwise move, and forfeit the other, in one transaction.
        require(block.timestamp <= deadline, MoveTooLate(block.timestamp, deadline));
        uint8 expected = state.isRevealing() ? REVEAL : COMMIT;
        require(move.kind == expected, WrongAction(move.kind, expected));
        require(state.owes(seat), AlreadyMoved(state.players[seat], state.round));

        if (move.kind == COMMIT) return _commit(state, seat, move);
        _reveal(ctx.lobbyId, state, seat, move);
        if (state.owes(1 - seat)) return _await(state);
        state.score();
        return state.isLast(config.winsNeeded) ? _finish(state) : _beginRound(state);
    }

    function _commit(RpsState memory state, uint8 seat, RpsMove memory move)
        private
        view
        returns (PvpStepResult memory)
    {
        require(move.pick == 0 && move.word != 0, MalformedCommit(move.pick, move.word));
        state.commitments[seat] = move.word;
        if (state.isRevealing()) state.since = uint64(block.timestamp);
        return _await(state);
    }

    /// @dev The caller is the hub. A commitment that names it, the lobby, the round and the player is no use as a copy.
    function _reveal(uint256 lobbyId, RpsState memory state, uint8 seat, RpsMove memory move) private view {
        require(move.pick >= 1 && move.pick <= 3, UnknownPick(move.pick));
        address player = state.players[seat];
        bytes32 opened = keccak256(abi.encode(msg.sender, lobbyId, state.round, player, move.pick, move.word));
        require(opened == state.commitments[seat], CommitmentMismatch(opened, state.commitments[seat]));
        state.picks[seat] = move.pick;
    }

    function _beginRound(RpsState memory state) private view returns (PvpStepResult memory) {
        ++state.round;
        state.since = uint64(block.timestamp);
        return _await(state);
    }

    function _await(RpsState memory state) private pure returns (PvpStepResult memory) {
        return PvpStepResult(state.encode(), LobbyPhase.WAITING_PLAYER_ACTION, false, new address[](0));
    }

    function _finish(RpsState memory state) private view returns (PvpStepResult memory) {
        state.since = uint64(block.timestamp);
        uint8 winner = state.winner();
        address[] memory recipients = new address[](winner == NO_SEAT ? 2 : 1);
        if (winner == NO_SEAT) (recipients[0], recipients[1]) = (state.players[0], state.players[1]);
        else recipients[0] = state.players[winner];
        return PvpStepResult(state.encode(), LobbyPhase.RESOLVED, false, recipients);
    }

    function _requireSeat(RpsState memory state, address actor) private pure returns (uint8 seat) {
        seat = _seatOf(state, _subjectOf(actor));
        require(seat != NO_SEAT, NotSeated(actor));
    }

    /// @dev Compares whole words, or an id with other high bytes would claim the same half again.
    function _seatOf(RpsState memory state, bytes32 paddedPlayer) private pure returns (uint8) {
        if (paddedPlayer == _subjectOf(state.players[0])) return 0;
        return paddedPlayer == _subjectOf(state.players[1]) ? 1 : NO_SEAT;
    }
}
