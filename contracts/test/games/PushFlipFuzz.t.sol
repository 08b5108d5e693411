// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {BountyKind, EntryKind, Stage} from "../../src/games/pushflip/PushFlipTypes.sol";
import {SettlementMode} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, DEVELOPER, TREASURY} from "../HubFixture.sol";
import {vm} from "../Vm.sol";
import {FORFEIT, RESIGN, SKIP} from "./BonesFixture.sol";
import {DEAD, DEALER, PATRON, PushFlipFixture, SPONSOR} from "./PushFlipFixture.sol";

/// @notice Whole matches of seeded terms, decks and moves.
contract PushFlipFuzzTest is PushFlipFixture {
    uint256 private seed;
    uint256 private seatCount;
    uint256 private feeBps;
    uint256 private bond;
    uint256 private burns;
    /// @dev Stake and burns, by seat.
    uint256[4] private paid;

    /// forge-config: default.fuzz.runs = 64
    function testFuzzPaysOutExactlyThePot(uint256 seed_) public {
        playAndCheck(seed_);
    }

    function testReachesEveryEnding() public {
        uint256 snapshot = vm.snapshotState();
        uint256 endings;
        for (uint256 i; endings != 7 << 8; ++i) {
            vm.assertTrue(i < 40, "an ending never came up");
            endings |= 1 << uint256(this.playAndCheck(i));
            vm.revertToState(snapshot);
        }
    }

    function playAndCheck(uint256 seed_) public returns (Stage) {
        seed = seed_;
        _setTable();
        uint256 stayOdds = _below(4);
        for (Stage stage = _stage(); stage < Stage.WON; stage = _stage()) {
            if (_below(40) == 0) _resign(_below(seatCount));
            else if (stage == Stage.TURN || stage == Stage.BUST) _move(stage, stayOdds);
            else if (_below(50) == 0) _timeOut(FORFEIT);
            else if (stage == Stage.SEED) _deal(_shuffle(), _below(1 << 250));
            else _reveal();
        }
        vm.assertTrue(hub.getSettlement(lobby).mode == SettlementMode.CLAIMABLE);
        _claimAll();
        if (hub.accruedFees(address(token), DEVELOPER) > 0) hub.withdrawFees(address(token), DEVELOPER);
        if (hub.accruedFees(address(token), TREASURY) > 0) hub.withdrawFees(address(token), TREASURY);
        _assertBalance(address(hub), 0);

        bool isForfeited = _stage() == Stage.DEALER_FORFEITED;
        _assertBalance(DEALER, isForfeited ? 0 : bond + pay);
        _assertBalance(DEAD, isForfeited ? 0 : (burns * (10_000 - feeBps)) / 10_000);
        for (uint256 i; isForfeited && i < seatCount; ++i) {
            vm.assertTrue(token.balanceOf(players[i]) >= paid[i], "a player lost money");
        }
        return _stage();
    }

    function _setTable() private {
        feeBps = _between(0, 1000);
        hub.setFeeRate(uint16(feeBps));
        unit = _between(1, 1 << _between(0, 224));
        (pay, seatCount) = (_between(0, 50 * unit), 2 + _below(3));
        _openTable(seatCount);
        uint256 stakes;
        for (uint256 i; i < seatCount; ++i) {
            stakes += paid[i] = _amountFrom(100);
            _stake(lobby, players[i], paid[i]);
        }
        address[3] memory sponsors = [SPONSOR, PATRON, ALICE];
        for (uint256 left = _between(0, 4); left > 0; --left) {
            _buy(sponsors[_below(3)], _amountFrom(25), EntryKind.TREASURY);
        }
        for (uint256 left = _between(0, 10); left > 0; --left) {
            BountyKind kind = BountyKind(_below(4));
            _offer(sponsors[_below(3)], _amountFrom(10), kind, kind == BountyKind.SCORE_ABOVE ? _below(60) : 0);
        }
        bond = _between(stakes, 2 * stakes);
        _buy(DEALER, bond, EntryKind.BOND);
        hub.startLobby(lobby, "");
    }

    function _move(Stage stage, uint256 stayOdds) private {
        uint256 seat = _field(10, 1);
        bool isFull = _seatField(seat, 58, 1) == 10;
        bool mayScry = !isFull && _field(11, 1) == 0xff && _seatField(seat, 53, 1) & 2 == 0;
        if (_below(25) == 0) _timeOut(stage == Stage.TURN && _below(2) == 0 ? FORFEIT : SKIP);
        else if (stage == Stage.BUST && _below(2) == 0) _burn(seat, "C", 50);
        else if (stage == Stage.BUST) _play("D");
        else if (mayScry && _below(5) == 0) _burn(seat, "y", 25);
        else _play(isFull || _below(8) < stayOdds ? bytes("S") : bytes("h"));
    }

    function _burn(uint256 seat, bytes memory move, uint256 units) private {
        _play(move);
        paid[seat] += units * unit;
        burns += units * unit;
    }

    function _resign(uint256 seat) private {
        if (_seatField(seat, 52, 1) != 3) _signal(players[seat], RESIGN);
    }

    function _timeOut(bytes4 tag) private {
        _pass(181);
        _signal(address(this), tag);
    }

    /// @dev As many cards as these seats could draw.
    function _shuffle() private returns (bytes memory cards) {
        cards = new bytes(11 * seatCount);
        uint256 drawn;
        for (uint256 i; i < cards.length;) {
            uint256 card = _below(94);
            if (drawn & (1 << card) == 0) cards[i++] = bytes1(uint8(card));
            drawn |= 1 << card;
        }
    }

    function _amountFrom(uint256 units) private returns (uint256) {
        return _between(units * unit, _below(8) == 0 ? 1 << 240 : 3 * units * unit);
    }

    /// @dev Each end comes up one time in four.
    function _between(uint256 least, uint256 most) private returns (uint256) {
        uint256 choice = _below(4);
        return choice == 0 ? least : choice == 1 ? most : least + _below(most - least + 1);
    }

    function _below(uint256 limit) private returns (uint256) {
        seed = uint256(keccak256(abi.encode(seed)));
        return seed % limit;
    }
}
