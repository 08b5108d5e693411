// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {LivenessAction, PvpLiveness} from "potkeeper/contracts/games/PvpLiveness.sol";
import {IPvpGameV2} from "potkeeper/contracts/interfaces/IPvpGameV2.sol";
import {Wait, WaitKind} from "potkeeper/contracts/interfaces/IPvpLiveness.sol";
import {IPvpRules} from "potkeeper/contracts/interfaces/IPvpRules.sol";
import {
    ClaimQuote,
    EntryResult,
    LobbyContext,
    LobbyOpenResult,
    LobbyPhase,
    ParticipantContext,
    PvpStepResult
} from "potkeeper/contracts/interfaces/PvpTypes.sol";
import {Discs} from "./Discs.sol";

/// @notice Two players take turns to drop a disc into one of seven columns, and four in a line take the pot. With
/// `undo`, a drop is tentative until its player confirms it.
contract ConnectFour is IPvpGameV2, IPvpRules, PvpLiveness {
    using Discs for uint64;

    /// @param stake Its width keeps the pot times the fee inside a word.
    struct Config {
        uint128 stake;
        uint16 turnSeconds;
        bool undo;
    }

    /// @param since The time of the opening, then of the start, then of each turn's beginning.
    /// @param tentative The column of a drop that is not yet confirmed.
    /// @param quitter The seat that resigned or was forfeited.
    struct State {
        address[2] players;
        uint64 since;
        uint8 turn;
        uint8 tentative;
        uint8 quitter;
        uint64[2] discs;
    }

    enum MoveKind {
        DROP,
        CONFIRM,
        UNDO
    }

    /// @dev No seat, or no column.
    uint8 private constant NONE = 0xff;
    uint16 private constant MIN_TURN_SECONDS = 5;

    error Malformed(bytes data);
    error TurnTooShort(uint16 turnSeconds, uint16 minimum);
    error NoSeatFor(address entrant);
    error WrongStake(uint256 stake, uint256 required);
    error SeatEmpty();
    error NotSeated(address actor);
    error NotYourTurn(address actor);
    error IllegalMove(MoveKind kind, uint8 column);

    function rules() external pure returns (string memory id, uint16 version) {
        return ("connect-four", 1);
    }

    function onLobbyOpen(LobbyContext calldata ctx, address, bytes calldata)
        external
        view
        returns (LobbyOpenResult memory)
    {
        require(ctx.config.length == 96, Malformed(ctx.config));
        Config memory config = abi.decode(ctx.config, (Config));
        require(config.turnSeconds >= MIN_TURN_SECONDS, TurnTooShort(config.turnSeconds, MIN_TURN_SECONDS));
        State memory state;
        (state.since, state.turn, state.tentative, state.quitter) = (uint64(block.timestamp), NONE, NONE, NONE);
        return LobbyOpenResult(0, abi.encode(state));
    }

    /// @dev The hub forwards an entry in every live phase, so the game must check the phase.
    function onEntry(
        LobbyContext calldata ctx,
        ParticipantContext calldata participant,
        address entrant,
        uint256 stake,
        bytes calldata
    ) external pure returns (EntryResult memory) {
        uint256 seat = ctx.participantCount;
        require(ctx.phase == LobbyPhase.WAITING_FOR_PLAYERS && seat < 2 && !participant.joined, NoSeatFor(entrant));
        uint256 required = abi.decode(ctx.config, (Config)).stake;
        require(stake == required, WrongStake(stake, required));
        State memory state = abi.decode(ctx.gameState, (State));
        state.players[seat] = entrant;
        return EntryResult(bytes32(seat), abi.encode(state));
    }

    function onLobbyStart(LobbyContext calldata ctx, address, bytes calldata)
        external
        view
        returns (PvpStepResult memory)
    {
        require(ctx.participantCount == 2, SeatEmpty());
        State memory state = abi.decode(ctx.gameState, (State));
        state.since = uint64(block.timestamp);
        return _step(state, LobbyPhase.WAITING_RANDOMNESS);
    }

    function onRandomness(LobbyContext calldata ctx, bytes32 randomness) external view returns (PvpStepResult memory) {
        return _beginTurn(abi.decode(ctx.gameState, (State)), uint8(uint256(randomness) & 1));
    }

    function onPlayerAction(LobbyContext calldata ctx, address actor, bytes calldata data)
        external
        view
        returns (PvpStepResult memory)
    {
        State memory state = abi.decode(ctx.gameState, (State));
        (LivenessAction action, bytes32 subject) = _parseLivenessAction(data);
        if (action == LivenessAction.NONE) {
            require(actor == state.players[state.turn], NotYourTurn(actor));
            require(data.length == 64, Malformed(data));
            (MoveKind kind, uint8 column) = abi.decode(data, (MoveKind, uint8));
            return _play(ctx, state, kind, column);
        }
        if (action == LivenessAction.RESIGN) {
            state.quitter = _seatOf(state, _subjectOf(actor));
            require(state.quitter != NONE, NotSeated(actor));
            return _resolve(state);
        }
        _requireDue(_waits(ctx.phase, ctx.config, ctx.gameState), action, subject);
        if (action == LivenessAction.FORFEIT) {
            state.quitter = state.turn;
            return _resolve(state);
        }
        if (state.tentative != NONE) return _play(ctx, state, MoveKind.CONFIRM, 0);
        return _play(ctx, state, MoveKind.DROP, _board(state).firstOpenColumn());
    }

    function canCancel(LobbyContext calldata ctx, address actor, bytes calldata) external view returns (bool) {
        uint256 since = abi.decode(ctx.gameState, (State)).since;
        if (ctx.phase == LobbyPhase.WAITING_RANDOMNESS) return block.timestamp >= since + 1 hours;
        return ctx.phase == LobbyPhase.WAITING_FOR_PLAYERS && (actor == ctx.opener || block.timestamp >= since + 1 days);
    }

    /// @dev Only a draw is claimed: in halves, with an odd unit to seat 0.
    function getClaim(LobbyContext calldata ctx, bytes32 claimId, bytes calldata)
        external
        pure
        returns (ClaimQuote memory quote)
    {
        State memory state = abi.decode(ctx.gameState, (State));
        uint8 seat = _seatOf(state, claimId);
        if (ctx.phase != LobbyPhase.RESOLVED || seat == NONE || _winner(state) != NONE) return quote;
        uint256 distributable = ctx.pot - ctx.pot * ctx.protocolFeeBps / 10_000;
        return ClaimQuote(state.players[seat], (distributable + 1 - seat) / 2, true);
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
        State memory state = abi.decode(gameState, (State));
        uint64 turn = abi.decode(config, (Config)).turnSeconds;
        address player = state.players[state.turn];
        waits = new Wait[](1);
        waits[0] = Wait(WaitKind.PLAYER_ACTION, player, _subjectOf(player), state.since + turn, state.since + 3 * turn);
    }

    /// @dev A tentative drop and an undo leave the clock running, or a player could stall for ever by repeating them.
    function _play(LobbyContext calldata ctx, State memory state, MoveKind kind, uint8 column)
        private
        view
        returns (PvpStepResult memory)
    {
        if (kind == MoveKind.DROP) {
            require(state.tentative == NONE && _board(state).landingCell(column) != 0, IllegalMove(kind, column));
            if (!abi.decode(ctx.config, (Config)).undo) return _place(state, column);
            state.tentative = column;
        } else {
            require(state.tentative != NONE && column == 0, IllegalMove(kind, column));
            if (kind == MoveKind.CONFIRM) return _place(state, state.tentative);
            state.tentative = NONE;
        }
        return _step(state, LobbyPhase.WAITING_PLAYER_ACTION);
    }

    function _place(State memory state, uint8 column) private view returns (PvpStepResult memory) {
        state.discs[state.turn] |= _board(state).landingCell(column);
        state.tentative = NONE;
        if (_winner(state) != NONE || _board(state).firstOpenColumn() == Discs.COLUMNS) return _resolve(state);
        return _beginTurn(state, 1 - state.turn);
    }

    function _beginTurn(State memory state, uint8 seat) private view returns (PvpStepResult memory) {
        (state.turn, state.since) = (seat, uint64(block.timestamp));
        return _step(state, LobbyPhase.WAITING_PLAYER_ACTION);
    }

    /// @dev The hub pays one recipient at once. Several must claim.
    function _resolve(State memory state) private pure returns (PvpStepResult memory result) {
        result = _step(state, LobbyPhase.RESOLVED);
        uint8 winner = _winner(state);
        result.recipients = new address[](winner == NONE ? 2 : 1);
        if (winner == NONE) (result.recipients[0], result.recipients[1]) = (state.players[0], state.players[1]);
        else result.recipients[0] = state.players[winner];
    }

    function _step(State memory state, LobbyPhase next) private pure returns (PvpStepResult memory) {
        return PvpStepResult(abi.encode(state), next, next == LobbyPhase.WAITING_RANDOMNESS, new address[](0));
    }

    function _board(State memory state) private pure returns (uint64) {
        return state.discs[0] | state.discs[1];
    }

    function _winner(State memory state) private pure returns (uint8) {
        if (state.quitter != NONE) return 1 - state.quitter;
        if (state.discs[0].hasFour()) return 0;
        return state.discs[1].hasFour() ? 1 : NONE;
    }

    /// @dev Compares whole words, or a claim id with other high bytes would claim the same half again.
    function _seatOf(State memory state, bytes32 paddedPlayer) private pure returns (uint8) {
        if (paddedPlayer == _subjectOf(state.players[0])) return 0;
        return paddedPlayer == _subjectOf(state.players[1]) ? 1 : NONE;
    }
}
