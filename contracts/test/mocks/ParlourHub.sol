// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {IPvpGameV2} from "../../src/interfaces/IPvpGameV2.sol";
import {
    ClaimQuote,
    LobbyContext,
    LobbyPhase,
    ParticipantContext,
    PvpStepResult
} from "../../src/interfaces/PvpTypes.sol";

/// @notice Someone else's hub for the same games. Its tables count from 0, its events have no count, time or totals,
/// it pays its rake out at once, and it makes up its randomness on the spot.
contract ParlourHub {
    using SafeERC20 for IERC20;

    uint16 private constant RAKE_BPS = 500;
    IERC20 private immutable CHIPS;
    address private immutable HOUSE;

    LobbyContext[] private _tables;
    mapping(uint256 table => IPvpGameV2) private _games;
    mapping(uint256 table => mapping(address player => uint256)) private _places;
    mapping(uint256 table => mapping(address player => uint256)) private _stakes;
    mapping(uint256 table => mapping(bytes32 ticket => bool)) private _isCollected;

    event TableCreated(uint32 indexed table, address indexed game, address host, address chips, bytes settings);
    event Seated(uint32 indexed table, address player, uint256 stake);
    event Played(uint32 table, address by, bytes move, uint8 stage);
    event Dealt(uint32 table, bytes32 entropy, uint8 stage);
    event Board(bytes board);
    event Finished(uint32 indexed table, address winner, uint256 rake);
    event Collected(uint32 indexed table, bytes32 ticket, address to, uint256 amount);
    event Closed(uint32 indexed table, address by);
    event Returned(uint32 indexed table, address player);

    error NotNow();

    constructor(IERC20 chips) {
        (CHIPS, HOUSE) = (chips, msg.sender);
    }

    function createTable(IPvpGameV2 game, bytes calldata settings) external {
        uint32 table = uint32(_tables.length);
        LobbyContext storage ctx = _tables.push();
        (ctx.lobbyId, ctx.opener, ctx.token) = (table, msg.sender, address(CHIPS));
        (ctx.protocolFeeBps, ctx.config) = (RAKE_BPS, settings);
        _games[table] = game;
        ctx.gameState = game.onLobbyOpen(ctx, msg.sender, "").newGameState;
        ctx.phase = LobbyPhase.WAITING_FOR_PLAYERS;
        emit TableCreated(table, address(game), msg.sender, address(CHIPS), settings);
        emit Board(ctx.gameState);
    }

    function sit(uint32 table, uint256 stake) external {
        LobbyContext storage ctx = _tables[table];
        if (ctx.phase != LobbyPhase.WAITING_FOR_PLAYERS || _places[table][msg.sender] != 0) revert NotNow();
        ctx.gameState = _games[table].onEntry(ctx, ParticipantContext(false, 0, 0), msg.sender, stake, "").newGameState;
        ctx.pot += stake;
        ctx.contributionCount = ++ctx.participantCount;
        (_places[table][msg.sender], _stakes[table][msg.sender]) = (ctx.participantCount, stake);
        emit Seated(table, msg.sender, stake);
        emit Board(ctx.gameState);
        CHIPS.safeTransferFrom(msg.sender, address(this), stake);
    }

    /// @notice The first play starts the table.
    function play(uint32 table, bytes calldata move) external {
        LobbyContext storage ctx = _tables[table];
        if (ctx.phase >= LobbyPhase.RESOLVED) revert NotNow();
        IPvpGameV2 game = _games[table];
        PvpStepResult memory step = ctx.phase == LobbyPhase.WAITING_FOR_PLAYERS
            ? game.onLobbyStart(ctx, msg.sender, move)
            : game.onPlayerAction(ctx, msg.sender, move);
        emit Played(table, msg.sender, move, uint8(step.nextPhase));
        _take(ctx, step);
        if (!step.requestRandomnessNow) return;
        bytes32 entropy = keccak256(abi.encode(table, ctx.step));
        step = game.onRandomness(ctx, entropy);
        emit Dealt(table, entropy, uint8(step.nextPhase));
        _take(ctx, step);
    }

    function collect(uint32 table, bytes32 ticket) external {
        ClaimQuote memory quote = _games[table].getClaim(_tables[table], ticket, "");
        if (_tables[table].phase != LobbyPhase.RESOLVED || !quote.valid || _isCollected[table][ticket]) {
            revert NotNow();
        }
        _isCollected[table][ticket] = true;
        emit Collected(table, ticket, quote.recipient, quote.amount);
        CHIPS.safeTransfer(quote.recipient, quote.amount);
    }

    function close(uint32 table) external {
        LobbyContext storage ctx = _tables[table];
        if (ctx.phase >= LobbyPhase.RESOLVED || !_games[table].canCancel(ctx, msg.sender, "")) revert NotNow();
        ctx.phase = LobbyPhase.CANCELLED;
        emit Closed(table, msg.sender);
    }

    function giveBack(address player, uint32 table) external {
        uint256 stake = _stakes[table][player];
        if (_tables[table].phase != LobbyPhase.CANCELLED || stake == 0) revert NotNow();
        _stakes[table][player] = 0;
        emit Returned(table, player);
        CHIPS.safeTransfer(player, stake);
    }

    function peek(uint32 table) external view returns (uint8 stage, uint256 pot, bytes memory board) {
        return (uint8(_tables[table].phase), _tables[table].pot, _tables[table].gameState);
    }

    function participantIndex(uint256 table, address player) external view returns (bool, uint256) {
        uint256 place = _places[table][player];
        return (place != 0, place == 0 ? 0 : place - 1);
    }

    function _take(LobbyContext storage ctx, PvpStepResult memory step) private {
        (ctx.gameState, ctx.phase) = (step.newGameState, step.nextPhase);
        ++ctx.step;
        emit Board(step.newGameState);
        if (step.nextPhase != LobbyPhase.RESOLVED) return;
        uint256 rake = ctx.pot * RAKE_BPS / 10_000;
        address winner = step.recipients.length == 1 ? step.recipients[0] : address(0);
        emit Finished(uint32(ctx.lobbyId), winner, rake);
        CHIPS.safeTransfer(HOUSE, rake);
        if (winner != address(0)) CHIPS.safeTransfer(winner, ctx.pot - rake);
    }
}
