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
import {Dice} from "../../randomness/Dice.sol";
import {LivenessAction, PvpLiveness} from "../PvpLiveness.sol";
import {BonesBoard} from "./BonesBoard.sol";
import {BonesCodec, BonesConfig, BonesState, NO_SEAT} from "./BonesCodec.sol";

/// @notice Two players take turns to roll a die and place it in one of their three columns, knocking the opponent's
/// dice of that face out of the facing column. When a board is full, the higher score wins.
contract Bones is IPvpGameV2, IPvpRules, PvpLiveness {
    using BonesBoard for uint8[9];
    using BonesCodec for BonesState;

    uint8 public constant ROLL = 0;
    uint8 public constant PLACE = 1;
    uint16 public constant MIN_TURN_SECONDS = 5;
    /// @notice Two stakes must fit a pot.
    uint256 public constant MAX_STAKE = type(uint256).max / 2;
    uint256 public constant START_TIMEOUT = 1 days;
    uint256 public constant RANDOMNESS_TIMEOUT = 1 hours;

    error TurnTooShort(uint256 turnSeconds, uint256 minimum);
    error StakeTooHigh(uint256 stake, uint256 limit);
    error WrongStake(uint256 stake, uint256 requiredStake);
    error EntriesClosed(LobbyPhase phase);
    error AlreadySeated(address player);
    error SeatsTaken();
    error SeatsEmpty();
    error NotSeated(address actor);
    error NotYourTurn(address actor, address player);
    error MalformedAction(uint256 size);
    error UnknownColumn(uint8 column);
    error WrongAction(uint8 kind, uint8 expected);

    function rules() external pure returns (string memory id, uint16 version) {
        return ("bones", 1);
    }

    function onLobbyOpen(LobbyContext calldata ctx, address, bytes calldata)
        external
        view
        returns (LobbyOpenResult memory)
    {
        BonesConfig memory config = BonesCodec.decodeConfig(ctx.config);
        require(config.turnSeconds >= MIN_TURN_SECONDS, TurnTooShort(config.turnSeconds, MIN_TURN_SECONDS));
        require(config.requiredStake <= MAX_STAKE, StakeTooHigh(config.requiredStake, MAX_STAKE));
        BonesState memory state;
        (state.since, state.turn, state.quitter) = (uint64(block.timestamp), NO_SEAT, NO_SEAT);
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
        uint256 seat = ctx.participantCount;
        require(seat < 2, SeatsTaken());
        uint256 requiredStake = BonesCodec.decodeConfig(ctx.config).requiredStake;
        require(stake == requiredStake, WrongStake(stake, requiredStake));
        BonesState memory state = BonesCodec.decodeState(ctx.gameState);
        state.players[seat] = entrant;
        return EntryResult(bytes32(seat), state.encode());
    }

    function onLobbyStart(LobbyContext calldata ctx, address, bytes calldata)
        external
        view
        returns (PvpStepResult memory)
    {
        require(ctx.participantCount == 2, SeatsEmpty());
        return _step(BonesCodec.decodeState(ctx.gameState), LobbyPhase.WAITING_RANDOMNESS);
    }

    function onPlayerAction(LobbyContext calldata ctx, address actor, bytes calldata actionData)
        external
        view
        returns (PvpStepResult memory)
    {
        BonesState memory state = BonesCodec.decodeState(ctx.gameState);
        (LivenessAction action, bytes32 subject) = _parseLivenessAction(actionData);
        if (action == LivenessAction.NONE) return _playOwnMove(state, actor, actionData);
        if (action == LivenessAction.RESIGN) {
            uint8 seat = _seatOf(state, _subjectOf(actor));
            require(seat != NO_SEAT, NotSeated(actor));
            return _quit(state, seat);
        }
        _requireDue(_waits(ctx.phase, ctx.config, ctx.gameState), action, subject);
        if (action == LivenessAction.FORFEIT) return _quit(state, state.turn);
        return _play(state, state.boards[state.turn].firstOpenColumn());
    }

    function onRandomness(LobbyContext calldata ctx, bytes32 randomness) external view returns (PvpStepResult memory) {
        BonesState memory state = BonesCodec.decodeState(ctx.gameState);
        if (state.turn == NO_SEAT) state.turn = uint8(uint256(randomness) & 1);
        else state.die = Dice.roll(randomness);
        return _step(state, LobbyPhase.WAITING_PLAYER_ACTION);
    }

    function canCancel(LobbyContext calldata ctx, address actor, bytes calldata) external view returns (bool) {
        uint256 since = BonesCodec.decodeState(ctx.gameState).since;
        if (ctx.phase == LobbyPhase.WAITING_FOR_PLAYERS) {
            return actor == ctx.opener || block.timestamp >= since + START_TIMEOUT;
        }
        return ctx.phase == LobbyPhase.WAITING_RANDOMNESS && block.timestamp >= since + RANDOMNESS_TIMEOUT;
    }

    /// @dev Only a draw is claimed: in halves, with the odd unit going to seat 0.
    function getClaim(LobbyContext calldata ctx, bytes32 claimId, bytes calldata)
        external
        pure
        returns (ClaimQuote memory quote)
    {
        BonesState memory state = BonesCodec.decodeState(ctx.gameState);
        uint8 seat = _seatOf(state, claimId);
        if (ctx.phase != LobbyPhase.RESOLVED || seat == NO_SEAT || _winner(state) != NO_SEAT) return quote;
        uint256 distributable = ctx.pot - Bps.shareDown(ctx.pot, ctx.protocolFeeBps);
        uint256 halfDown = distributable / 2;
        return ClaimQuote(state.players[seat], seat == 0 ? distributable - halfDown : halfDown, true);
    }

    function _knockOut(uint8[9] memory opponent, uint256 column, uint8 face) internal pure virtual {
        opponent.remove(column, face);
    }

    function _supportedActions() internal pure override returns (uint8) {
        return SUPPORTS_SKIP | SUPPORTS_FORFEIT | SUPPORTS_RESIGN;
    }

    function _waits(LobbyPhase phase, bytes calldata config, bytes calldata gameState)
        internal
        pure
        override
        returns (Wait[] memory waits)
    {
        if (phase != LobbyPhase.WAITING_PLAYER_ACTION) return waits;
        BonesState memory state = BonesCodec.decodeState(gameState);
        uint64 turnSeconds = BonesCodec.decodeConfig(config).turnSeconds;
        uint64 dueAt = state.since + turnSeconds;
        address player = state.players[state.turn];
        waits = new Wait[](1);
        waits[0] = Wait(WaitKind.PLAYER_ACTION, player, _subjectOf(player), dueAt, dueAt + 2 * turnSeconds);
    }

    /// @dev A late move stands for as long as nobody has skipped it.
    function _playOwnMove(BonesState memory state, address actor, bytes calldata actionData)
        private
        view
        returns (PvpStepResult memory)
    {
        require(actor == state.players[state.turn], NotYourTurn(actor, state.players[state.turn]));
        require(actionData.length == 64, MalformedAction(actionData.length));
        (uint8 kind, uint8 column) = abi.decode(actionData, (uint8, uint8));
        uint8 expected = state.die == 0 ? ROLL : PLACE;
        require(kind == expected, WrongAction(kind, expected));
        require(column < 3, UnknownColumn(column));
        return _play(state, column);
    }

    /// @dev Plays what the seat to act owes: the roll, or else its die into `column`.
    function _play(BonesState memory state, uint256 column) private view returns (PvpStepResult memory) {
        if (state.die == 0) return _step(state, LobbyPhase.WAITING_RANDOMNESS);
        uint8[9] memory board = state.boards[state.turn];
        board.place(column, state.die);
        state.turn = 1 - state.turn;
        _knockOut(state.boards[state.turn], column, state.die);
        state.die = 0;
        return board.isFull() ? _finish(state) : _step(state, LobbyPhase.WAITING_PLAYER_ACTION);
    }

    function _quit(BonesState memory state, uint8 seat) private view returns (PvpStepResult memory) {
        state.quitter = seat;
        return _finish(state);
    }

    function _finish(BonesState memory state) private view returns (PvpStepResult memory result) {
        result = _step(state, LobbyPhase.RESOLVED);
        uint8 winner = _winner(state);
        result.recipients = new address[](winner == NO_SEAT ? 2 : 1);
        if (winner == NO_SEAT) (result.recipients[0], result.recipients[1]) = (state.players[0], state.players[1]);
        else result.recipients[0] = state.players[winner];
    }

    function _step(BonesState memory state, LobbyPhase next) private view returns (PvpStepResult memory result) {
        state.since = uint64(block.timestamp);
        result.newGameState = state.encode();
        result.nextPhase = next;
        result.requestRandomnessNow = next == LobbyPhase.WAITING_RANDOMNESS;
    }

    /// @return `NO_SEAT` for a draw.
    function _winner(BonesState memory state) private pure returns (uint8) {
        if (state.quitter != NO_SEAT) return 1 - state.quitter;
        (uint256 first, uint256 second) = (state.boards[0].score(), state.boards[1].score());
        if (first == second) return NO_SEAT;
        return first > second ? 0 : 1;
    }

    /// @dev Compares whole words, or an id with other high bytes would claim the same half again.
    function _seatOf(BonesState memory state, bytes32 paddedPlayer) private pure returns (uint8) {
        if (paddedPlayer == _subjectOf(state.players[0])) return 0;
        return paddedPlayer == _subjectOf(state.players[1]) ? 1 : NO_SEAT;
    }
}
