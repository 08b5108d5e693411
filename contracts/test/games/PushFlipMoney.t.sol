// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {BountyKind, EntryKind, Stage} from "../../src/games/pushflip/PushFlipTypes.sol";
import {HubSettlement} from "../../src/hub/HubSettlement.sol";
import {ALICE, BOB, CAROL, padded} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";
import {FORFEIT, RESIGN} from "./BonesFixture.sol";
import {DAVE, DEAD, DEALER, PATRON, PushFlipFixture, SPONSOR} from "./PushFlipFixture.sol";

/// @dev The fee is 2% unless a test sets it.
contract PushFlipMoneyTest is PushFlipFixture {
    function testPaysTheWinnerTheStakesLessThePayAndTheFeeOnStakesAndBond() public {
        _begin(2, hex"00");
        _play("HS S");
        _assertClaim(ALICE, 2000 - 70 - 80);
        _assertClaim(BOB, 0);
        _assertClaim(DEALER, 2070);
        _assertClaim(DEAD, 0);
        _claimAll();
    }

    function testGivesAnAddressOneClaimUnderOneId() public {
        _begin(2, "");
        vm.assertFalse(pushflip.getClaim(hub.getLobby(lobby), padded(DEALER), "").valid);
        _play("S S");
        bytes32 dirty = padded(ALICE) | bytes32(uint256(1 << 160));
        expectError(HubSettlement.InvalidClaim.selector, abi.encode(lobby, dirty));
        hub.claimWinnings(lobby, dirty, "");
    }

    function testPaysAirdropsFromTheGiftsInOrderWhileTheyLast() public {
        _seat(2);
        _buy(SPONSOR, 300, EntryKind.TREASURY);
        _buy(PATRON, 449, EntryKind.TREASURY);
        _start();
        _deal(hex"3e47000d" hex"3f");
        _play("HHHHD HS");
        _assertClaim(ALICE, 490);
        _assertClaim(SPONSOR, 0);
        _assertClaim(PATRON, 244);
        vm.assertEq(_seatField(1, 56, 2), 0, "the third airdrop");
        _claimAll();
    }

    function testPaysAnAirdropThatEmptiesTheTreasuryButNoneForAStolenOne() public {
        _seat(2);
        _buy(SPONSOR, 500, EntryKind.TREASURY);
        _start();
        _deal(hex"3e" hex"483f");
        _play("HS H");
        _assertHand(1, hex"483e");
        vm.assertEq(_seatField(1, 56, 2), 0, "for the stolen one");
        _play("HS");
        _assertClaim(BOB, 245);
        _assertClaim(SPONSOR, 0);
    }

    function testPaysEachBountyOnlyIfTheWinnerEarnedIt() public {
        // Alice scores 28 in each, and the bits are those of `_assertBountiesWon`.
        _assertBountiesWon(hex"0c0b02", "HHHS S", 2);
        _assertBountiesWon(hex"00010203040506", "HHHHHHHS S", 1 | 2);
        _assertBountiesWon(hex"0c0b02" hex"000d", "HHHS HHD", 2 | 8);
        _assertBountiesWon(hex"0c190b02", "HHCHHS S", 2 | 16);
        // What the loser did earns nothing.
        _assertBountiesWon(hex"0c0b02" hex"000d01033e3f4041", "HHHS HHCHHHHHHS", 2);
    }

    function testCountsOnlyTheWinningDealAndTheSeatsThatHaveNotQuit() public {
        _seat(2);
        _offer(SPONSOR, 100, BountyKind.COMEBACK, 0);
        _offer(PATRON, 100, BountyKind.ONLY_SURVIVOR, 0);
        _start();
        _deal(hex"000d010e1b");
        _play("HHD HHCH");
        _deal("");
        _play("S");
        _signal(ALICE, RESIGN);
        _play("S");
        _assertClaim(SPONSOR, 98);
        _assertClaim(PATRON, 0);
    }

    function testReturnsTheStakesInProportionAfterTenDealsInWhichAllBust() public {
        _seatUnevenly();
        for (uint256 deal = 1; deal <= 10; ++deal) {
            _assertStage(Stage.SEED, 0xff);
            _deal(hex"3e000d010e020f");
            _play(deal == 1 ? bytes("YHHHD HHD HHD") : bytes("HHHD HHD HHD"));
        }
        _assertStage(Stage.RETURNED, 0xff);
        vm.assertEq(_field(9, 1), 10, "deal");
        _assertHand(2, hex"020f");
        // Of a pot of 12,658 the fee is 253, and the rest 5,694: 948.4, 1,897.7 and 2,847.9.
        _assertClaim(ALICE, 245 + 950);
        _assertClaim(BOB, 1897);
        _assertClaim(CAROL, 2847);
        _assertClaim(DEALER, 6004 + 70);
        _assertClaim(SPONSOR, 49);
        _assertClaim(PATRON, 98);
        _assertClaim(DEAD, 245);
        _claimAll();
    }

    function testRepaysStakesAndBurnsWholeAndSharesAForfeitedBondEqually() public {
        _seatUnevenly();
        _deal(hex"3e00");
        _play("YHh");
        _signal(BOB, RESIGN);
        _pass(101);
        _signal(DAVE, FORFEIT);
        // The rest is 5,759.
        _assertClaim(ALICE, 1000 + 250 + 245 + 1921);
        _assertClaim(BOB, 2001 + 1919);
        _assertClaim(CAROL, 3003 + 1919);
        _assertClaim(DEALER, 0);
        _assertClaim(SPONSOR, 49);
        _assertClaim(PATRON, 98);
        _assertClaim(DEAD, 0);
        _claimAll();
    }

    function testRepaysTheMostBurnsFromTheLeastBondAtTheHighestFee() public {
        hub.setFeeRate(1000);
        (unit, pay) = (1, 50);
        _seat(4);
        _start();
        for (uint256 deal; deal < 10; ++deal) {
            _deal(hex"000d1a010e1b020f1c03101d");
            _play("YHHCH YHHCH YHHCH YHHC");
            _play(deal < 9 ? bytes("H") : bytes("h"));
        }
        _pass(101);
        _signal(DAVE, FORFEIT);
        for (uint256 i; i < 4; ++i) {
            _assertClaim(players[i], 100 + 750 + 5);
        }
        _claimAll();
    }

    function testLeavesAPrizeAfterTheLargestBondPayAndFee() public {
        hub.setFeeRate(1000);
        (unit, pay) = (1, 50);
        _seat(2);
        _buy(DEALER, 400, EntryKind.BOND);
        hub.startLobby(lobby, "");
        _deal("");
        _play("S S");
        _assertClaim(ALICE, 90);
        _assertClaim(DEALER, 450);
    }

    function testSettlesTheFullestTableAtTheLargestAmounts() public {
        (unit, pay) = (1 << 224, 50 << 224);
        _openTable(4);
        for (uint256 i; i < 18; ++i) {
            if (i < 4) _stake(lobby, players[i], 1 << 240);
            else _buy(address(uint160(i)), 1 << 240, i < 8 ? EntryKind.TREASURY : EntryKind.BOUNTY);
        }
        _buy(DEALER, 8 << 240, EntryKind.BOND);
        hub.startLobby(lobby, "");
        _deal(hex"00");
        _play("Y");
        for (uint256 i; i < 3; ++i) {
            _signal(players[i], RESIGN);
        }
        address[] memory recipients = _recipientsAfter(DAVE, abi.encodePacked(RESIGN, bytes32(0)));
        vm.assertEq(recipients.length, 20);
        for (uint256 i; i < 20; ++i) {
            hub.claimWinnings(lobby, padded(recipients[i]), "");
        }
        vm.assertEq(hub.getSettlement(lobby).remaining, 0);
    }

    function testListsEachRecipientOnceInOrderWithOneClaimForAllItsRoles() public {
        _seat(3);
        _offer(PATRON, 100, BountyKind.SCORE_ABOVE, 0);
        _offer(DAVE, 100, BountyKind.COMEBACK, 0);
        _offer(PATRON, 100, BountyKind.COMEBACK, 0);
        _offer(DEALER, 100, BountyKind.COMEBACK, 0);
        _buy(SPONSOR, 250, EntryKind.TREASURY);
        _buy(ALICE, 250, EntryKind.TREASURY);
        _start();
        _deal(hex"00");
        _play("S S YH");
        address[7] memory expected = [ALICE, CAROL, DEALER, SPONSOR, PATRON, DAVE, DEAD];
        vm.assertEq(abi.encodePacked(_recipientsAfter(CAROL, abi.encode(1))), abi.encodePacked(expected));
        _assertClaim(DEALER, 3000 + 70 + 98);
        _claimAll();
    }

    /// @dev Stakes of 1,000, 2,001 and 3,003, a gift of 300 and a bounty of 100.
    function _seatUnevenly() private {
        _openTable(3);
        _stake(lobby, ALICE, 1000);
        _stake(lobby, BOB, 2001);
        _stake(lobby, CAROL, 3003);
        _buy(SPONSOR, 300, EntryKind.TREASURY);
        _offer(PATRON, 100, BountyKind.SCORE_ABOVE, 0);
        _start();
    }

    /// @param won A bit each for seven cards, a score above 27, one above 28, the only survivor and a comeback.
    function _assertBountiesWon(bytes memory cards, bytes memory script, uint256 won) private {
        _seat(2);
        _offer(SPONSOR, 100, BountyKind.SEVEN_CARDS, 0);
        _offer(SPONSOR, 200, BountyKind.SCORE_ABOVE, 27);
        _offer(SPONSOR, 400, BountyKind.SCORE_ABOVE, 28);
        _offer(SPONSOR, 800, BountyKind.ONLY_SURVIVOR, 0);
        _offer(SPONSOR, 1600, BountyKind.COMEBACK, 0);
        _start();
        _deal(cards);
        _play(script);
        _assertClaim(ALICE, 1850 + 98 * won);
        _assertClaim(SPONSOR, 98 * (31 - won));
    }

    function _recipientsAfter(address actor, bytes memory action) private returns (address[] memory recipients) {
        recipients = pushflip.onPlayerAction(hub.getLobby(lobby), actor, action).recipients;
        _act(actor, action);
    }
}
