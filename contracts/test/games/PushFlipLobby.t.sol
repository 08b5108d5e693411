// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {PushFlip} from "../../src/games/pushflip/PushFlip.sol";
import {PushFlipCodec} from "../../src/games/pushflip/PushFlipCodec.sol";
import {PushFlipEntries as Entries} from "../../src/games/pushflip/PushFlipEntries.sol";
import {BountyKind, EntryKind, Stage} from "../../src/games/pushflip/PushFlipTypes.sol";
import {LobbyContext} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";
import {DEAD, DEALER, PushFlipFixture, SPONSOR} from "./PushFlipFixture.sol";

contract PushFlipLobbyTest is PushFlipFixture {
    function testNamesItsRulesAndItsVerifiersKey() public {
        (string memory id, uint16 version) = pushflip.rules();
        vm.assertEq(abi.encode(id, version), abi.encode("pushflip", 1));
        uint256[24] memory words;
        (words[0], words[23]) = (5, 6);
        vm.mockCall(address(pushflip.verifier()), abi.encodeCall(pushflip.verificationKey, ()), abi.encode(words));
        vm.assertEq(abi.encode(pushflip.verificationKey()), abi.encode(words));
    }

    function testNeedsAVerifierAndAHasher() public {
        for (uint256 i; i < 2; ++i) {
            bytes memory arguments = i == 0 ? abi.encode(ALICE, hasher) : abi.encode(hasher, ALICE);
            bytes memory code = bytes.concat(vm.getCode("PushFlip.sol:PushFlip"), arguments);
            address created;
            bytes4 reason;
            // solhint-disable-next-line no-inline-assembly
            assembly {
                created := create(0, add(code, 32), mload(code))
                returndatacopy(0, 0, 4)
                reason := mload(0)
            }
            vm.assertTrue(created == address(0) && reason == PushFlip.NotAContract.selector);
        }
    }

    function testTakesAConfigAtItsLimits() public {
        _openWith(abi.encode(DEALER, 50, 1, 2, 5, 10));
        _openWith(abi.encode(DEALER, 50 << 224, 1 << 224, 4, 65_535, 65_535));
        vm.assertEq(hub.getLobby(lobby).lobbyKey, 0);
        vm.assertEq(
            hub.getLobby(lobby).gameState, abi.encodePacked(uint64(block.timestamp), hex"0000ffff", new bytes(180))
        );
    }

    function testRefusesAConfigPastThem() public {
        _refuse(abi.encode(0, 0, 1, 2, 5, 10), PushFlip.InvalidDealer.selector, abi.encode(0));
        _refuse(abi.encode(DEAD, 0, 1, 2, 5, 10), PushFlip.InvalidDealer.selector, abi.encode(DEAD));
        _refuse(abi.encode(DEALER, 51, 1, 2, 5, 10), PushFlip.DealerPayTooHigh.selector, abi.encode(51, 50));
        _refuse(abi.encode(DEALER, 0, 0, 2, 5, 10), PushFlip.UnitOutOfRange.selector, abi.encode(0, 1 << 224));
        uint256 over = (1 << 224) + 1;
        _refuse(abi.encode(DEALER, 0, over, 2, 5, 10), PushFlip.UnitOutOfRange.selector, abi.encode(over, 1 << 224));
        _refuse(abi.encode(DEALER, 0, 1, 1, 5, 10), PushFlip.SeatCountOutOfRange.selector, abi.encode(1));
        _refuse(abi.encode(DEALER, 0, 1, 5, 5, 10), PushFlip.SeatCountOutOfRange.selector, abi.encode(5));
        _refuse(abi.encode(DEALER, 0, 1, 2, 4, 10), PushFlip.TurnTooShort.selector, abi.encode(4, 5));
        _refuse(abi.encode(DEALER, 0, 1, 2, 5, 9), PushFlip.DealerClockTooShort.selector, abi.encode(9, 10));
        _refuse(abi.encode(DEALER, 0, 1, 2, 5, 10, 0), PushFlipCodec.MalformedConfig.selector, abi.encode(224));
        _refuse("", PushFlipCodec.MalformedConfig.selector, abi.encode(0));
    }

    function testRefusesAHubThatTakesOverATenth() public {
        _openTable(2);
        LobbyContext memory ctx = hub.getLobby(lobby);
        ctx.protocolFeeBps = 1001;
        expectError(PushFlip.FeeTooHigh.selector, abi.encode(1001, 1000));
        pushflip.onLobbyOpen(ctx, ALICE, "");
    }

    function testPacksEveryEntryAndGivesItAPosition() public {
        _openTable(2);
        _offer(ALICE, 100, BountyKind.COMEBACK, 0);
        _stake(lobby, BOB, 1000);
        _buy(SPONSOR, 250, EntryKind.TREASURY);
        _buy(ALICE, 1001, EntryKind.SEAT);
        _buy(DEALER, 4002, EntryKind.BOND);
        _offer(DEALER, 101, BountyKind.SCORE_ABOVE, 0xfffffffe);

        bytes memory head = abi.encodePacked(uint64(block.timestamp), hex"0000ffff02010200", new bytes(144));
        bytes memory seats = abi.encodePacked(BOB, uint256(1000), bytes17(0), ALICE, uint256(1001), bytes17(0));
        bytes memory bounties =
            abi.encodePacked(ALICE, uint256(100), hex"0300000000", DEALER, uint256(101), hex"01fffffffe");
        vm.assertEq(
            hub.getLobby(lobby).gameState, abi.encodePacked(head, uint256(4002), seats, SPONSOR, uint256(250), bounties)
        );
        uint16[6] memory positions = [0x300, 0, 0x200, 1, 0x100, 0x301];
        for (uint256 i; i < 6; ++i) {
            vm.assertEq(uint256(hub.getContribution(lobby, i).positionId), positions[i]);
        }
    }

    function testSeatsEachPlayerOnceAndNeverTheDealer() public {
        _openTable(2);
        _refuseEntry(ALICE, 999, EntryKind.SEAT, Entries.StakeOutOfRange.selector, abi.encode(999, 1000, 1 << 240));
        _refuseEntry(DEALER, 1000, EntryKind.SEAT, Entries.DealerCannotSit.selector, abi.encode(DEALER));
        _stake(lobby, ALICE, 1000);
        _refuseEntry(ALICE, 1000, EntryKind.SEAT, Entries.AlreadySeated.selector, abi.encode(ALICE));
        _stake(lobby, BOB, 1000);
        _refuseEntry(CAROL, 1000, EntryKind.SEAT, Entries.TooManyEntries.selector, abi.encode(EntryKind.SEAT, 2));
    }

    function testTakesOneBondFromTheDealerOfAFullTableBeforeItStarts() public {
        _openTable(2);
        _stake(lobby, ALICE, 1000);
        _refuseEntry(DEALER, 1000, EntryKind.BOND, Entries.SeatsEmpty.selector, abi.encode(1, 2));
        _stake(lobby, BOB, 1500);
        expectError(PushFlip.BondMissing.selector, abi.encode(DEALER));
        hub.startLobby(lobby, "");
        _refuseEntry(CAROL, 2500, EntryKind.BOND, Entries.WrongEntrant.selector, abi.encode(CAROL, DEALER));
        _refuseEntry(DEALER, 2499, EntryKind.BOND, Entries.StakeOutOfRange.selector, abi.encode(2499, 2500, 5000));
        _refuseEntry(DEALER, 5001, EntryKind.BOND, Entries.StakeOutOfRange.selector, abi.encode(5001, 2500, 5000));
        _buy(DEALER, 2500, EntryKind.BOND);
        _refuseEntry(DEALER, 2500, EntryKind.BOND, Entries.TooManyEntries.selector, abi.encode(EntryKind.BOND, 1));
        hub.startLobby(lobby, "");
        _assertStage(Stage.SEED, 0xff);
        vm.assertEq(_field(9, 1), 1, "deal");
    }

    function testLimitsGiftsAndBounties() public {
        _openTable(2);
        bytes4 range = Entries.StakeOutOfRange.selector;
        _refuseEntry(SPONSOR, 249, EntryKind.TREASURY, range, abi.encode(249, 250, 1 << 240));
        _refuseEntry(SPONSOR, 99, EntryKind.BOUNTY, range, abi.encode(99, 100, 1 << 240));
        uint256 over = (1 << 240) + 1;
        _refuseEntry(SPONSOR, over, EntryKind.TREASURY, range, abi.encode(over, 250, 1 << 240));
        _refuseEntry(SPONSOR, over, EntryKind.BOUNTY, range, abi.encode(over, 100, 1 << 240));
        _refuseEntry(SPONSOR, over, EntryKind.SEAT, range, abi.encode(over, 1000, 1 << 240));
        for (uint256 i; i < 14; ++i) {
            _buy(SPONSOR, 250, i < 4 ? EntryKind.TREASURY : EntryKind.BOUNTY);
        }
        _refuseEntry(SPONSOR, 250, EntryKind.TREASURY, Entries.TooManyEntries.selector, abi.encode(2, 4));
        _refuseEntry(SPONSOR, 250, EntryKind.BOUNTY, Entries.TooManyEntries.selector, abi.encode(3, 10));
    }

    function testRefusesEntryDataThatIsNotExact() public {
        _openTable(2);
        uint40[3][6] memory cases = [
            [uint40(6), 0, 0],
            [uint40(0), 1, 0],
            [uint40(2), 0, 1],
            [uint40(3), 4, 0],
            [uint40(3), 2, 1],
            [3, 1, 1 << 32]
        ];
        for (uint256 i; i < cases.length; ++i) {
            expectError(Entries.UnknownEntry.selector, abi.encode(cases[i]));
            _enter(lobby, ALICE, 1000, abi.encode(cases[i]));
        }
        expectError(Entries.MalformedEntry.selector, abi.encode(128));
        _enter(lobby, ALICE, 1000, abi.encode(0, 0, 0, 0));
    }

    function testTakesBurnsOnlyInPlayAndOtherEntriesOnlyBefore() public {
        _seat(2);
        for (uint256 kind = 4; kind < 6; ++kind) {
            _refuseEntry(ALICE, 250, EntryKind(kind), Entries.EntryOutOfStage.selector, abi.encode(kind, Stage.SEATING));
        }
        _start();
        for (uint256 kind; kind < 6; ++kind) {
            _refuseEntry(CAROL, 1000, EntryKind(kind), Entries.EntryOutOfStage.selector, abi.encode(kind, Stage.SEED));
        }
    }

    function testLetsAnyoneCancelAnUnfilledTableADayAfterItOpened() public {
        _openTable(2);
        vm.assertTrue(hub.canCancel(lobby, address(this), ""));
        _pass(500);
        _stake(lobby, ALICE, 1000);
        _assertCancellableIn(1 days - 500);
    }

    function testLetsAnyoneCancelWhenTheBondIsLateWhateverSponsorsDo() public {
        _openTable(2);
        _stake(lobby, ALICE, 1000);
        _pass(500);
        _stake(lobby, BOB, 1000);
        _pass(40);
        _buy(SPONSOR, 250, EntryKind.TREASURY);
        _buy(SPONSOR, 250, EntryKind.BOUNTY);
        _assertCancellableIn(60);
        _buy(DEALER, 2000, EntryKind.BOND);
        _assertCancellableIn(1 days);
    }

    function testCancelsAMatchOnlyForLateRandomnessAndRefundsBurnsToo() public {
        _begin(2, hex"000d1a010e");
        _pass(2 days);
        vm.assertFalse(hub.canCancel(lobby, address(this), ""));
        _play("HHCH HHD");
        _act(DEALER, abi.encode(3, 1, 0));
        vm.assertFalse(hub.canCancel(lobby, address(this), ""));
        _assertCancellableIn(1 hours);
        hub.cancelLobby(lobby, "");
        hub.claimRefund(lobby, ALICE);
        hub.claimRefund(lobby, DEALER);
        _assertBalance(ALICE, 1500);
        _assertBalance(DEALER, 2000);
    }

    function _assertCancellableIn(uint256 time) private {
        _pass(time - 1);
        vm.assertFalse(hub.canCancel(lobby, CAROL, ""));
        _pass(1);
        vm.assertTrue(hub.canCancel(lobby, CAROL, ""));
    }

    function _refuse(bytes memory config, bytes4 selector, bytes memory values) private {
        expectError(selector, values);
        _openWith(config);
    }

    function _refuseEntry(address entrant, uint256 stake, EntryKind kind, bytes4 selector, bytes memory values)
        private
    {
        expectError(selector, values);
        _enter(lobby, entrant, stake, abi.encode(kind, 0, 0));
    }
}
