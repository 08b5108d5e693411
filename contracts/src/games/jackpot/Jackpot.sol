// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IPvpGameV2} from "../../interfaces/IPvpGameV2.sol";
import {IPvpLobbyLedgerV2} from "../../interfaces/IPvpLobbyLedgerV2.sol";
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
import {JackpotCodec, JackpotConfig, JackpotState} from "./JackpotCodec.sol";
import {Tickets} from "./Tickets.sol";

/// @notice Anyone stakes while the window is open. Then one unit of the pot is drawn, and whoever staked it wins.
contract Jackpot is IPvpGameV2, IPvpRules {
    using JackpotCodec for JackpotState;

    uint256 public constant MIN_WINDOW_SECONDS = 5;
    /// @notice How long after its opening a lobby may close, and so how long it can hold a stake.
    uint256 public constant MAX_SECONDS_TO_CLOSE = 365 days;
    uint256 public constant MIN_ENTRANTS = 2;
    uint256 public constant RANDOMNESS_TIMEOUT = 1 hours;

    error WindowTooShort(uint256 opensAt, uint256 closesAt, uint256 minimumSeconds);
    error CloseOutOfRange(uint256 closesAt, uint256 earliest, uint256 latest);
    error ZeroMinimumStake();
    error EntriesClosed(LobbyPhase phase);
    error OutsideWindow(uint256 time, uint256 opensAt, uint256 closesAt);
    error StakeTooLow(uint256 stake, uint256 minimumStake);
    error PotOverflow(uint256 pot, uint256 stake);
    error WindowNotClosed(uint256 time, uint256 closesAt);
    error TooFewEntrants(uint256 count, uint256 minimum);
    error NoActions();

    function rules() external pure returns (string memory id, uint16 version) {
        return ("jackpot", 1);
    }

    function onLobbyOpen(LobbyContext calldata ctx, address, bytes calldata)
        external
        view
        returns (LobbyOpenResult memory)
    {
        JackpotConfig memory config = JackpotCodec.decodeConfig(ctx.config);
        (uint256 opensAt, uint256 closesAt) = (config.opensAt, config.closesAt);
        require(closesAt >= opensAt + MIN_WINDOW_SECONDS, WindowTooShort(opensAt, closesAt, MIN_WINDOW_SECONDS));
        (uint256 earliest, uint256 latest) = (block.timestamp + 1, block.timestamp + MAX_SECONDS_TO_CLOSE);
        require(closesAt >= earliest && closesAt <= latest, CloseOutOfRange(closesAt, earliest, latest));
        require(config.minimumStake > 0, ZeroMinimumStake());
        return LobbyOpenResult(keccak256(abi.encode(ctx.token, config)), _undrawn());
    }

    /// @dev A contribution's position is its entrant, so the ledger sums each one's stakes.
    function onEntry(
        LobbyContext calldata ctx,
        ParticipantContext calldata,
        address entrant,
        uint256 stake,
        bytes calldata
    ) external view returns (EntryResult memory) {
        JackpotConfig memory config = JackpotCodec.decodeConfig(ctx.config);
        require(ctx.phase == LobbyPhase.WAITING_FOR_PLAYERS, EntriesClosed(ctx.phase));
        require(
            block.timestamp >= config.opensAt && block.timestamp < config.closesAt,
            OutsideWindow(block.timestamp, config.opensAt, config.closesAt)
        );
        require(stake >= config.minimumStake, StakeTooLow(stake, config.minimumStake));
        require(stake <= type(uint256).max - ctx.pot, PotOverflow(ctx.pot, stake));
        return EntryResult(bytes32(uint256(uint160(entrant))), ctx.gameState);
    }

    function onLobbyStart(LobbyContext calldata ctx, address, bytes calldata)
        external
        view
        returns (PvpStepResult memory)
    {
        uint256 closesAt = JackpotCodec.decodeConfig(ctx.config).closesAt;
        require(block.timestamp >= closesAt, WindowNotClosed(block.timestamp, closesAt));
        require(ctx.participantCount >= MIN_ENTRANTS, TooFewEntrants(ctx.participantCount, MIN_ENTRANTS));
        return PvpStepResult(_undrawn(), LobbyPhase.WAITING_RANDOMNESS, true, new address[](0));
    }

    function onPlayerAction(LobbyContext calldata, address, bytes calldata)
        external
        pure
        returns (PvpStepResult memory)
    {
        revert NoActions();
    }

    function onRandomness(LobbyContext calldata ctx, bytes32 randomness) external view returns (PvpStepResult memory) {
        uint256 ticket = Tickets.draw(randomness, ctx.pot);
        address[] memory recipients = new address[](1);
        recipients[0] = Tickets.holder(IPvpLobbyLedgerV2(msg.sender), ctx.lobbyId, ctx.contributionCount, ticket);
        JackpotState memory state = JackpotState(uint64(block.timestamp), ticket, recipients[0]);
        return PvpStepResult(state.encode(), LobbyPhase.RESOLVED, false, recipients);
    }

    function canCancel(LobbyContext calldata ctx, address actor, bytes calldata) external view returns (bool) {
        if (ctx.phase == LobbyPhase.WAITING_FOR_PLAYERS) {
            JackpotConfig memory config = JackpotCodec.decodeConfig(ctx.config);
            return block.timestamp < config.closesAt ? actor == config.admin : ctx.participantCount < MIN_ENTRANTS;
        }
        uint256 startedAt = JackpotCodec.decodeState(ctx.gameState).since;
        return ctx.phase == LobbyPhase.WAITING_RANDOMNESS && block.timestamp >= startedAt + RANDOMNESS_TIMEOUT;
    }

    /// @dev The one winner is paid at once.
    function getClaim(LobbyContext calldata, bytes32, bytes calldata) external pure returns (ClaimQuote memory) {
        return ClaimQuote(address(0), 0, false);
    }

    function _undrawn() private view returns (bytes memory) {
        return JackpotState(uint64(block.timestamp), 0, address(0)).encode();
    }
}
