// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IPvpGameV2} from "../interfaces/IPvpGameV2.sol";
import {IPvpLobbyLedgerV2} from "../interfaces/IPvpLobbyLedgerV2.sol";
import {
    ContributionRecord,
    EntryResult,
    LobbyContext,
    LobbyOpenResult,
    LobbyPhase,
    ParticipantContext
} from "../interfaces/PvpTypes.sol";

/// @notice Tells whether a game and config make a two-seat match. No interface says so, so it plays the hub to the
/// game's hooks for an imaginary lobby, and answers for that lobby's ledger.
abstract contract SeatProbe is IPvpLobbyLedgerV2 {
    /// @dev The imaginary players are this address and the next two.
    uint160 private constant FIRST_PLAYER = 0x5ea700;
    address private constant STRANGER = address(FIRST_PLAYER - 1);

    uint256 private transient _seated;
    uint256 private transient _stake;
    bytes32 private transient _firstPosition;
    bytes32 private transient _secondPosition;

    /// @notice The game refuses to open a lobby with this config.
    error ConfigRefused(address game, bytes reason);
    /// @notice The game gives such lobbies a key, so two matches could not both be open.
    error LobbiesAreKeyed(address game);
    /// @notice The game refuses a player who stakes this much, with no data.
    error StakeRefused(address game, uint256 stake, bytes reason);
    /// @notice The game starts with one player or not with two, or takes a repeated or a third entry.
    error NotATwoSeatGame(address game);

    function getContribution(uint256 lobbyId, uint256 id) external view returns (ContributionRecord memory) {
        bytes32 positionId = id == 0 ? _firstPosition : _secondPosition;
        return ContributionRecord(
            id, participantAt(lobbyId, id), _stake, positionId, _stake * (id + 1), uint64(block.timestamp)
        );
    }

    function getPositionStake(uint256, bytes32 positionId) external view returns (uint256 total) {
        if (_seated > 0 && positionId == _firstPosition) total += _stake;
        if (_seated > 1 && positionId == _secondPosition) total += _stake;
    }

    function participantAt(uint256, uint256 index) public view returns (address) {
        assert(index < _seated);
        return _player(index);
    }

    function participantIndex(uint256, address participant) public view returns (bool joined, uint256 index) {
        for (uint256 i; i < _seated; ++i) {
            if (participant == _player(i)) return (true, i);
        }
    }

    function getParticipantContext(uint256 lobbyId, address participant)
        public
        view
        returns (ParticipantContext memory context)
    {
        (bool joined,) = participantIndex(lobbyId, participant);
        if (joined) context = ParticipantContext(true, _stake, 1);
    }

    /// @param ctx A new lobby, as `onLobbyOpen` sees it.
    function _requireTwoSeats(IPvpGameV2 game, LobbyContext memory ctx, uint256 stake) internal {
        (_seated, _stake) = (0, stake);
        try game.onLobbyOpen(ctx, ctx.opener, "") returns (LobbyOpenResult memory opened) {
            require(opened.lobbyKey == 0, LobbiesAreKeyed(address(game)));
            (ctx.phase, ctx.gameState) = (LobbyPhase.WAITING_FOR_PLAYERS, opened.newGameState);
        } catch (bytes memory reason) {
            revert ConfigRefused(address(game), reason);
        }

        _firstPosition = _seatNext(game, ctx);
        require(!_starts(game, ctx) && !_admits(game, ctx, 0), NotATwoSeatGame(address(game)));
        _secondPosition = _seatNext(game, ctx);
        require(_starts(game, ctx) && !_admits(game, ctx, 2), NotATwoSeatGame(address(game)));
    }

    function _seatNext(IPvpGameV2 game, LobbyContext memory ctx) private returns (bytes32 positionId) {
        try game.onEntry(ctx, ParticipantContext(false, 0, 0), _player(_seated), _stake, "") returns (
            EntryResult memory entered
        ) {
            ++_seated;
            (ctx.participantCount, ctx.contributionCount, ctx.pot) = (_seated, _seated, _seated * _stake);
            ctx.gameState = entered.newGameState;
            return entered.positionId;
        } catch (bytes memory reason) {
            revert StakeRefused(address(game), _stake, reason);
        }
    }

    function _admits(IPvpGameV2 game, LobbyContext memory ctx, uint256 index) private view returns (bool isTaken) {
        address player = _player(index);
        (isTaken,) = address(game)
            .staticcall(abi.encodeCall(game.onEntry, (ctx, getParticipantContext(0, player), player, _stake, "")));
    }

    function _starts(IPvpGameV2 game, LobbyContext memory ctx) private view returns (bool isTaken) {
        (isTaken,) = address(game).staticcall(abi.encodeCall(game.onLobbyStart, (ctx, STRANGER, "")));
    }

    function _player(uint256 index) private pure returns (address) {
        return address(FIRST_PLAYER + uint160(index));
    }
}
