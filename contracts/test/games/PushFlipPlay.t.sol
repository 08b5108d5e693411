// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Cards} from "../../src/games/pushflip/Cards.sol";
import {IDeckVerifier} from "../../src/games/pushflip/IDeckVerifier.sol";
import {PushFlip} from "../../src/games/pushflip/PushFlip.sol";
import {PushFlipCodec} from "../../src/games/pushflip/PushFlipCodec.sol";
import {PushFlipEntries as Entries} from "../../src/games/pushflip/PushFlipEntries.sol";
import {PushFlipPlay} from "../../src/games/pushflip/PushFlipPlay.sol";
import {EntryKind, Pile, SeatStatus, Stage} from "../../src/games/pushflip/PushFlipTypes.sol";
import {ALICE, BOB, CAROL} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";
import {DAVE, DEALER, P, PushFlipFixture} from "./PushFlipFixture.sol";

contract PushFlipPlayTest is PushFlipFixture {
    function testAsksTheVerifierAboutThisSeedEntropyLobbyAndDeal() public {
        _openTable(2);
        _begin(2, hex"000d010e");
        _play("HHD HHD");
        _commitSeed();
        vm.assertEq(abi.encode(_field(64, 32), _field(96, 32), _field(128, 32)), abi.encode(0x5eed, 0x5a17, 7));
        uint256 binding = uint256(keccak256(abi.encode(block.chainid, hub, 2, 2))) % P;
        bytes memory signals = abi.encode(99, 0x5eed, 7, binding);
        bytes memory question =
            bytes.concat(IDeckVerifier.verifyProof.selector, abi.encode([1, 2, 3, 4, 5, 6, 7, 8]), signals);
        vm.mockCall(address(pushflip.verifier()), question, abi.encode(false));
        expectError(PushFlip.InvalidProof.selector, signals);
        _act(DEALER, _deckAction(99));
    }

    function testRefusesASeedHashOrALinkOutsideTheField() public {
        _seat(2);
        _start();
        _refuse(DEALER, abi.encode(3, P, 0), PushFlip.NotInField.selector, abi.encode(P));
        _commitSeed();
        _refuse(DEALER, _deckAction(P), PushFlip.NotInField.selector, abi.encode(P));
        _act(DEALER, _deckAction(P - 1));
        _assertStage(Stage.TURN, 0);
    }

    function testTakesOnlyTheNextCardOfTheChain() public {
        _begin(2, hex"000102");
        _play("Hh");
        bytes4 wrong = PushFlip.WrongReveal.selector;
        _refuse(DEALER, abi.encode(5, 7, links[2]), wrong, abi.encode(7, links[2], links[1]));
        _refuse(DEALER, abi.encode(5, 0, links[1]), wrong, abi.encode(0, links[1], links[1]));
        _refuse(DEALER, abi.encode(5, 2, links[3]), wrong, abi.encode(2, links[3], links[1]));
        vm.assertEq(hasher.hash([1 + P, links[2] + P]), links[1], "the hasher sees no difference");
        _refuse(DEALER, abi.encode(5, 1, links[2] + P), PushFlip.NotInField.selector, abi.encode(links[2] + P));
        _refuse(DEALER, abi.encode(5, 1 + P, links[2]), PushFlip.UnknownCard.selector, abi.encode(1 + P));
        _reveal();
        _assertHand(0, hex"0001");
    }

    function testRefusesACardOrADiscardThatOnlyAForgedDeckHas() public {
        _begin(2, hex"5e");
        _play("h");
        _refuse(DEALER, abi.encode(5, 94, 0), PushFlip.UnknownCard.selector, abi.encode(94));

        _begin(4, hex"00010203040506070809" hex"00010203040506070809" hex"34343434343434343434" hex"34343434343434");
        _play("HHHHHHHHHHS HHHHHHHHHHS");
        _play("HHHHHHHHHHS HHHHHHh");
        expectError(PushFlipCodec.TooManyDiscards.selector, abi.encode(17, 16));
        _reveal();
    }

    function testTakesInEachStageOnlyItsOwnActionsFromItsOwnActor() public {
        _seat(2);
        _start();
        _assertTakesOnly(DEALER, 3, 3, 96);
        _commitSeed();
        _assertTakesOnly(DEALER, 4, 4, 320);
        _stack(hex"000d", 0);
        _act(DEALER, _deckAction(links[0]));
        _assertTakesOnly(ALICE, 0, 1, 32);
        _play("h");
        _assertTakesOnly(DEALER, 5, 5, 96);
        _reveal();
        _play("y");
        _assertTakesOnly(DEALER, 5, 5, 96);
        _reveal();
        _play("H");
        _assertTakesOnly(ALICE, 2, 2, 32);
    }

    function testScoresTheAlphasTimesEveryMultiplier() public pure {
        vm.assertEq(Cards.score(Pile(4, hex"000c0e32")), 1 + 13 + 2 + 12);
        vm.assertEq(Cards.score(Pile(7, hex"33343d3e474851")), 13);
        vm.assertEq(Cards.score(Pile(7, hex"52550656595a5d")), 7 * 2 * 2 * 3 * 3 * 5 * 5);
        vm.assertEq(Cards.score(Pile(1, hex"5a")), 0);
    }

    function testGivesTheMatchToTheBestScoreThatStayedAndATieToTheEarlierSeat() public {
        _begin(4, hex"0c0b19" hex"08" hex"0152" hex"0256");
        _play("HHHD HS HHS HHS");
        _assertWinner(BOB);
        _begin(3, hex"0c" hex"0652");
        _play("HS S HHS");
        _assertWinner(CAROL);
    }

    function testLetsAnEmptyHandWinIfItAloneStayed() public {
        _begin(2, hex"0027");
        _play("HHD S");
        _assertWinner(BOB);
    }

    function testLetsAFullHandOnlyStay() public {
        _begin(2, hex"00010203040506073e3f");
        _play("HHHHHHHHHH");
        _refuse(ALICE, abi.encode(0), PushFlipPlay.HandFull.selector, abi.encode(ALICE));
        _refuseBurn(ALICE, 250, EntryKind.SCRY, PushFlipPlay.HandFull.selector, abi.encode(ALICE));
        _play("S");
        _assertSeat(0, SeatStatus.STAYED, 0);
    }

    function testKeepsAPushFlipWhateverIsTakenLater() public {
        _begin(3, hex"00010203040506" hex"340708090a0b");
        _play("HHHHHHHS HHHHHHS");
        _assertHand(0, hex"000102030405");
        _assertSeat(0, SeatStatus.STAYED, 4);
        _assertSeat(1, SeatStatus.STAYED, 0);
    }

    function testRugPullsTheHighestAlphaOfTheBestOpponentStillIn() public {
        _begin(4, hex"0c0b19" hex"021100" hex"0108" hex"3d343536");
        _play("HHHD HHHS HHS H");
        _assertHand(2, hex"01");
        _play("H");
        _assertHand(1, hex"0200");
        _play("HH");
        _assertHand(0, hex"0c0b19");
        _assertDiscards(hex"08110201");
    }

    function testAimsAtTheEarlierSeatOnATieEvenIfItHasNothingToTake() public {
        _begin(3, hex"04" hex"11" hex"34");
        _play("HS HS H");
        _assertDiscards(hex"04");

        _begin(3, hex"52" hex"3448");
        _play("S HS HH");
        _assertHand(1, hex"52");
        _assertHand(2, hex"3448");
        _assertDiscards("");
    }

    function testLetsACardDoNothingWithoutATargetOrAnAlpha() public {
        _begin(2, hex"0c19" hex"003448");
        _play("HHD HHH");
        _assertHand(0, hex"0c19");
        _assertHand(1, hex"003448");

        _begin(2, hex"523e" hex"34");
        _play("HHS H");
        _assertHand(0, hex"523e");
    }

    function testHasAVampireStealTheCardAtItsLinkWithoutThatCardActing() public {
        bytes3 hand = hex"053452";
        bytes[3] memory left = [bytes(hex"3452"), hex"0552", hex"0534"];
        for (uint256 i; i < 3; ++i) {
            _seat(2);
            _start();
            _deal(bytes.concat(hand, hex"51"), 300 + i);
            _play(i == 1 ? bytes("HHHS YH") : bytes("HHHS H"));
            _assertHand(0, left[i]);
            _assertHand(1, bytes.concat(hex"51", hand[i]));
        }
    }

    function testHasAVampireStealOnlyIntoAHandWithRoom() public {
        _begin(2, hex"0c" hex"000102030405060748");
        _play("HS HHHHHHHHH");
        _assertHand(1, hex"0001020304050607480c");
        _begin(2, hex"0c" hex"00010203040506070848");
        _play("HS HHHHHHHHHH");
        _assertHand(0, hex"0c");
    }

    function testLetsAStolenCardBustTheThiefAndASecondChanceDiscardIt() public {
        _begin(2, hex"04" hex"1148");
        _play("HS HH");
        _assertStage(Stage.BUST, 1);
        _assertSeat(1, SeatStatus.PLAYING, 0);
        _refuseBurn(ALICE, 500, EntryKind.SECOND_CHANCE, Entries.WrongEntrant.selector, abi.encode(ALICE, BOB));
        _refuseBurn(BOB, 501, EntryKind.SECOND_CHANCE, Entries.StakeOutOfRange.selector, abi.encode(501, 500, 500));
        _refuseBurn(BOB, 250, EntryKind.SCRY, Entries.EntryOutOfStage.selector, abi.encode(5, Stage.BUST));
        _play("C");
        _assertStage(Stage.TURN, 1);
        _assertSeat(1, SeatStatus.PLAYING, 1);
        _assertHand(1, hex"1148");
        _assertDiscards(hex"04");
        vm.assertEq(hub.getPositionStake(lobby, bytes32(uint256(0x400))), 500);
    }

    function testBustsWithNoWaitAfterASecondChance() public {
        _begin(2, hex"000d1a");
        _play("HHC");
        _refuseBurn(ALICE, 500, EntryKind.SECOND_CHANCE, Entries.EntryOutOfStage.selector, abi.encode(4, Stage.TURN));
        _play("H");
        _assertStage(Stage.TURN, 1);
        _assertSeat(0, SeatStatus.BUST, 1);
    }

    function testScriesOnceADealForWhoeverHitsNext() public {
        _begin(2, hex"0506");
        _refuseBurn(BOB, 250, EntryKind.SCRY, Entries.WrongEntrant.selector, abi.encode(BOB, ALICE));
        _refuseBurn(ALICE, 249, EntryKind.SCRY, Entries.StakeOutOfRange.selector, abi.encode(249, 250, 250));
        _play("YS");
        vm.assertEq(_field(11, 1), 5, "next");
        _assertHand(0, "");
        _refuseBurn(BOB, 250, EntryKind.SCRY, Entries.NextCardKnown.selector, abi.encode(5));
        _play("h");
        _assertStage(Stage.TURN, 1);
        _assertHand(1, hex"05");
        vm.assertEq(_field(11, 1), 0xff, "next");
        _play("YH");
        _refuseBurn(BOB, 250, EntryKind.SCRY, Entries.AlreadyBought.selector, abi.encode(EntryKind.SCRY));
    }

    function testRollsOverIntoACleanDealThatRemembersOnlyTheMoney() public {
        _begin(2, hex"000d1a010e");
        _play("YHHCH HHD");
        bytes memory head = abi.encodePacked(uint64(block.timestamp), hex"0102ffff02000000", new bytes(144));
        bytes memory alice = abi.encodePacked(ALICE, uint256(1000), hex"0000004b0000", bytes11(0));
        vm.assertEq(
            hub.getLobby(lobby).gameState, abi.encodePacked(head, uint256(2000), alice, BOB, uint256(1000), bytes17(0))
        );
    }

    /// @dev A hand shrinks in its own turn only by a second chance, so no deal reaches the last ten committed cards.
    function testPlaysTheLongestDealWhichDrawsFortyFourCards() public {
        _begin(
            4,
            hex"000d010203040506070809" hex"1a270e0f101112131415" hex"16" hex"0a171b1c1d1e1f2021220b"
            hex"0c19343536373839" hex"3a3b3c"
        );
        for (uint256 seat; seat < 4; ++seat) {
            _play("HHCHHHHHHHHHS");
        }
        vm.assertEq(revealed, 44);
        vm.assertEq(_field(15, 1), 4 + 9, "discards");
        _assertHand(3, hex"0c3435363738393a3b3c");
        _claimAll();
        _assertClaim(DAVE, 0);
    }

    function _assertTakesOnly(address actor, uint256 first, uint256 last, uint256 size) private {
        _refuse(BOB, abi.encode(first), PushFlip.NotYourTurn.selector, abi.encode(BOB, actor));
        _refuse(actor, "", PushFlip.MalformedAction.selector, abi.encode(0));
        bytes memory tooLong = abi.encodePacked(first, new bytes(size - 31));
        _refuse(actor, tooLong, PushFlip.MalformedAction.selector, abi.encode(size + 1));
        for (uint256 kind; kind < 7; ++kind) {
            if (kind >= first && kind <= last) continue;
            bytes memory action = abi.encodePacked(kind, new bytes(size - 32));
            _refuse(actor, action, PushFlip.ActionOutOfStage.selector, abi.encode(kind, _stage()));
        }
    }

    function _refuse(address actor, bytes memory action, bytes4 selector, bytes memory values) private {
        expectError(selector, values);
        _act(actor, action);
    }

    function _refuseBurn(address entrant, uint256 stake, EntryKind kind, bytes4 selector, bytes memory values) private {
        expectError(selector, values);
        _enter(lobby, entrant, stake, abi.encode(kind, 0, 0));
    }
}
