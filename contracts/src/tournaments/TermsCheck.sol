// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Bps} from "../Bps.sol";
import {IPvpGameV2} from "../interfaces/IPvpGameV2.sol";
import {LobbyContext} from "../interfaces/PvpTypes.sol";
import {ITournamentHub} from "./ITournamentHub.sol";
import {SeatProbe} from "./SeatProbe.sol";
import {Terms} from "./TournamentTypes.sol";

/// @notice Refuses terms under which a tournament could not be played, or could hold its players for too long.
contract TermsCheck is SeatProbe {
    uint256 public constant MAX_PLAYERS = 64;
    uint256 public constant MAX_AMOUNT = 2 ** 240;
    uint256 public constant MAX_CONFIG_BYTES = 1024;
    uint256 public constant MAX_SECONDS_TO_CLOSE = 30 days;
    uint256 public constant MIN_SHOW_UP_SECONDS = 5;
    /// @notice Well within the day after which games let anyone cancel a lobby that has not started.
    uint256 public constant MAX_SHOW_UP_SECONDS = 12 hours;
    uint256 public constant MIN_MATCH_SECONDS = 1 minutes;
    uint256 public constant MAX_MATCH_SECONDS = 7 days;

    ITournamentHub private immutable HUB;

    error SizeOutOfRange(uint256 size, uint256 minimum, uint256 maximum);
    error MinPlayersOutOfRange(uint256 minPlayers, uint256 minimum, uint256 maximum);
    error PrizeCountOutOfRange(uint256 count, uint256 minimum, uint256 maximum);
    /// @notice This place's prize is zero, or more than that of the place before it.
    error PrizeOutOfOrder(uint256 place, uint256 bps);
    error PrizesNotWhole(uint256 totalBps, uint256 wholeBps);
    error AmountTooHigh(uint256 amount, uint256 limit);
    error ConfigTooLarge(uint256 size, uint256 limit);
    error CloseOutOfRange(uint256 closesAt, uint256 earliest, uint256 latest);
    error ClockOutOfRange(uint256 clockSeconds, uint256 minimum, uint256 maximum);
    error GameNotAllowed(address game);
    error TokenNotAllowed(address token);

    constructor(ITournamentHub hub) {
        HUB = hub;
    }

    /// @notice The caller is taken to be who would open the matches.
    function check(Terms calldata terms) external {
        require(terms.size >= 2 && terms.size <= MAX_PLAYERS, SizeOutOfRange(terms.size, 2, MAX_PLAYERS));
        require(
            terms.minPlayers >= 2 && terms.minPlayers <= terms.size,
            MinPlayersOutOfRange(terms.minPlayers, 2, terms.size)
        );
        _checkPrizes(terms.prizeBps, terms.minPlayers);
        require(terms.entryFee <= MAX_AMOUNT, AmountTooHigh(terms.entryFee, MAX_AMOUNT));
        require(terms.matchStake <= MAX_AMOUNT, AmountTooHigh(terms.matchStake, MAX_AMOUNT));
        require(terms.config.length <= MAX_CONFIG_BYTES, ConfigTooLarge(terms.config.length, MAX_CONFIG_BYTES));
        (uint256 earliest, uint256 latest) = (block.timestamp + 1, block.timestamp + MAX_SECONDS_TO_CLOSE);
        require(
            terms.closesAt >= earliest && terms.closesAt <= latest, CloseOutOfRange(terms.closesAt, earliest, latest)
        );
        _checkClock(terms.showUpSeconds, MIN_SHOW_UP_SECONDS, MAX_SHOW_UP_SECONDS);
        _checkClock(terms.matchSeconds, MIN_MATCH_SECONDS, MAX_MATCH_SECONDS);
        (bool isListed,) = HUB.games(terms.game);
        require(isListed, GameNotAllowed(terms.game));
        require(HUB.tokens(terms.token), TokenNotAllowed(terms.token));

        LobbyContext memory ctx;
        (ctx.lobbyId, ctx.opener, ctx.token) = (HUB.lobbyCount() + 1, msg.sender, terms.token);
        (ctx.protocolFeeBps, ctx.config) = (HUB.feeBps(), terms.config);
        _requireTwoSeats(IPvpGameV2(terms.game), ctx, terms.matchStake);
    }

    function _checkPrizes(uint16[] calldata prizeBps, uint256 minPlayers) private pure {
        uint256 count = prizeBps.length;
        require(count >= 1 && count <= minPlayers, PrizeCountOutOfRange(count, 1, minPlayers));
        uint256 total;
        for (uint256 i; i < count; ++i) {
            require(prizeBps[i] > 0 && (i == 0 || prizeBps[i] <= prizeBps[i - 1]), PrizeOutOfOrder(i + 1, prizeBps[i]));
            total += prizeBps[i];
        }
        require(total == Bps.WHOLE, PrizesNotWhole(total, Bps.WHOLE));
    }

    function _checkClock(uint256 clockSeconds, uint256 minimum, uint256 maximum) private pure {
        require(clockSeconds >= minimum && clockSeconds <= maximum, ClockOutOfRange(clockSeconds, minimum, maximum));
    }
}
