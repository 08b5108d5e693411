// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
import {Bps} from "../../Bps.sol";
import {Cards} from "./Cards.sol";
import {PushFlipPlay} from "./PushFlipPlay.sol";
import {
    Bounty,
    BountyKind,
    BURN_ADDRESS,
    Gift,
    MADE_PUSHFLIP,
    MAX_BOUNTIES,
    MAX_GIFTS,
    PushFlipConfig,
    PushFlipState,
    Seat,
    SeatStatus,
    Stage,
    TOOK_SECOND_CHANCE
} from "./PushFlipTypes.sol";

/// @dev Four seats, the dealer, the sponsors and the burn address.
uint256 constant MAX_PAYEES = 6 + MAX_GIFTS + MAX_BOUNTIES;

/// @notice What each address is owed, for all its roles together. The seats come first, each at its own index.
/// @param rest What nobody has been given yet. It ends at zero, so the amounts sum to the pot less the fee.
struct Payouts {
    address[MAX_PAYEES] payees;
    uint256[MAX_PAYEES] amounts;
    uint256 count;
    uint256 rest;
    uint256 feeBps;
}

/// @notice Who gets what of a match that has ended.
/// @dev `rest` cannot run out, at a fee of up to a tenth. With stakes S, the bond is from S to 2S, the pay at most S / 4
/// and the burns at most 7.5 S. A dealer that is paid leaves 0.9 S - 0.2 S - 0.25 S, and one that is forfeited leaves
/// 0.9 (S + S + 7.5 S) - 8.5 S. Everything else bears its own fee, rounded up.
library PushFlipPayouts {
    using PushFlipPlay for PushFlipState;

    function settle(PushFlipState memory state, PushFlipConfig memory config, uint256 pot, uint256 feeBps)
        internal
        pure
        returns (Payouts memory payouts)
    {
        (payouts.rest, payouts.feeBps) = (pot - Bps.shareDown(pot, feeBps), feeBps);
        bool isForfeited = state.stage == Stage.DEALER_FORFEITED;
        uint256 burns;
        for (uint256 i; i < state.seatsTaken; ++i) {
            Seat memory seat = state.seats[i];
            _payNet(payouts, seat.player, seat.airdropped * config.unit);
            if (isForfeited) _pay(payouts, seat.player, seat.stake + seat.burned * config.unit);
            else burns += seat.burned * config.unit;
        }
        _pay(payouts, config.dealer, isForfeited ? 0 : state.bond + config.dealerPay);
        _returnGifts(payouts, state, state.unitsAirdropped() * config.unit);
        _payBounties(payouts, state);
        _payNet(payouts, BURN_ADDRESS, burns);
        _shareRest(payouts, state);
    }

    /// @notice Those who are owed something, in order.
    function recipients(Payouts memory payouts) internal pure returns (address[] memory list) {
        uint256 count;
        for (uint256 i; i < payouts.count; ++i) {
            if (payouts.amounts[i] > 0) ++count;
        }
        list = new address[](count);
        for (uint256 i = payouts.count; count > 0;) {
            if (payouts.amounts[--i] > 0) list[--count] = payouts.payees[i];
        }
    }

    function amountOf(Payouts memory payouts, address payee) internal pure returns (uint256) {
        uint256 index = _indexOf(payouts, payee);
        return index < payouts.count ? payouts.amounts[index] : 0;
    }

    function _returnGifts(Payouts memory payouts, PushFlipState memory state, uint256 airdropped) private pure {
        for (uint256 i; i < state.giftCount; ++i) {
            Gift memory gift = state.gifts[i];
            uint256 used = Math.min(airdropped, gift.amount);
            airdropped -= used;
            _payNet(payouts, gift.sponsor, gift.amount - used);
        }
    }

    function _payBounties(Payouts memory payouts, PushFlipState memory state) private pure {
        bool isWon = state.stage == Stage.WON;
        Seat memory winner = state.seats[isWon ? state.leader() : 0];
        for (uint256 i; i < state.bountyCount; ++i) {
            Bounty memory bounty = state.bounties[i];
            // A sponsor's place among the recipients is that of its first bounty, won or not.
            _pay(payouts, bounty.sponsor, 0);
            _payNet(payouts, isWon && _isEarned(state, winner, bounty) ? winner.player : bounty.sponsor, bounty.amount);
        }
    }

    function _isEarned(PushFlipState memory state, Seat memory winner, Bounty memory bounty)
        private
        pure
        returns (bool)
    {
        if (bounty.kind == BountyKind.SCORE_ABOVE) return Cards.score(winner.hand) > bounty.threshold;
        if (bounty.kind == BountyKind.ONLY_SURVIVOR) return state.countOf(SeatStatus.STAYED) == 1;
        return winner.flags & (bounty.kind == BountyKind.SEVEN_CARDS ? MADE_PUSHFLIP : TOOK_SECOND_CHANCE) != 0;
    }

    function _shareRest(Payouts memory payouts, PushFlipState memory state) private pure {
        uint256 rest = payouts.rest;
        if (state.stage == Stage.WON) return _pay(payouts, payouts.payees[state.leader()], rest);
        uint256 stakes = state.totalStake();
        for (uint256 i = 1; i < state.seatsTaken; ++i) {
            Seat memory seat = state.seats[i];
            bool isByStake = state.stage == Stage.RETURNED;
            _pay(payouts, seat.player, isByStake ? Math.mulDiv(rest, seat.stake, stakes) : rest / state.seatsTaken);
        }
        // Its share, and the dust.
        _pay(payouts, payouts.payees[0], payouts.rest);
    }

    function _payNet(Payouts memory payouts, address payee, uint256 gross) private pure {
        _pay(payouts, payee, Bps.shareDown(gross, Bps.WHOLE - payouts.feeBps));
    }

    function _pay(Payouts memory payouts, address payee, uint256 amount) private pure {
        uint256 index = _indexOf(payouts, payee);
        if (index == payouts.count) payouts.payees[payouts.count++] = payee;
        payouts.amounts[index] += amount;
        payouts.rest -= amount;
    }

    /// @return index The count, for an address that is not listed.
    function _indexOf(Payouts memory payouts, address payee) private pure returns (uint256 index) {
        while (index < payouts.count && payouts.payees[index] != payee) ++index;
    }
}
