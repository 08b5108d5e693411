// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Bones} from "../../src/games/bones/Bones.sol";
import {Delve} from "../../src/games/delve/Delve.sol";
import {Jackpot} from "../../src/games/jackpot/Jackpot.sol";
import {PushFlip} from "../../src/games/pushflip/PushFlip.sol";
import {Rps} from "../../src/games/rps/Rps.sol";
import {SeatProbe} from "../../src/tournaments/SeatProbe.sol";
import {TermsCheck} from "../../src/tournaments/TermsCheck.sol";
import {TournamentDraw} from "../../src/tournaments/TournamentDraw.sol";
import {Tournaments} from "../../src/tournaments/Tournaments.sol";
import {ALICE, nobody} from "../HubFixture.sol";
import {AnyProofVerifier} from "../mocks/AnyProofVerifier.sol";
import {DuelGame} from "../mocks/DuelGame.sol";
import {deploy, expectError, vm} from "../Vm.sol";
import {STRANGER, TournamentFixture} from "./TournamentFixture.sol";

contract TournamentCreationTest is TournamentFixture {
    function testIsForTheOwnerUntilTheOwnerOpensIt() public {
        _refusedTo(STRANGER);
        expectError(Tournaments.NotOwner.selector, abi.encode(STRANGER));
        vm.prank(STRANGER);
        cup.setCreationOpen(true);

        cup.setCreationOpen(true);
        vm.prank(STRANGER);
        vm.assertEq(cup.create(terms), 1);
        cup.setCreationOpen(false);
        _refusedTo(STRANGER);
    }

    function testFollowsTheHubToItsNewOwner() public {
        hub.transferOwnership(ALICE);
        vm.prank(ALICE);
        hub.acceptOwnership();
        _refusedTo(address(this));
        vm.prank(ALICE);
        vm.assertEq(cup.create(terms), 1);
    }

    function testRefusesAWrongSize() public {
        uint8[4] memory sizes = [0, 1, 65, 255];
        for (uint256 i; i < sizes.length; ++i) {
            terms.size = sizes[i];
            _refused(TermsCheck.SizeOutOfRange.selector, abi.encode(sizes[i], 2, 64));
        }
        (terms.size, terms.minPlayers) = (64, 1);
        _refused(TermsCheck.MinPlayersOutOfRange.selector, abi.encode(1, 2, 64));
        terms.minPlayers = 65;
        _refused(TermsCheck.MinPlayersOutOfRange.selector, abi.encode(65, 2, 64));
        terms.minPlayers = 64;
        _accepted();
    }

    function testRefusesAWrongPrizeTable() public {
        delete terms.prizeBps;
        _refused(TermsCheck.PrizeCountOutOfRange.selector, abi.encode(0, 1, 2));
        terms.prizeBps = [6000, 3000, 1000];
        _refused(TermsCheck.PrizeCountOutOfRange.selector, abi.encode(3, 1, 2));
        terms.prizeBps = [10_000, 0];
        _refused(TermsCheck.PrizeOutOfOrder.selector, abi.encode(2, 0));
        terms.prizeBps = [4999, 5001];
        _refused(TermsCheck.PrizeOutOfOrder.selector, abi.encode(2, 5001));
        terms.prizeBps = [5000, 4999];
        _refused(TermsCheck.PrizesNotWhole.selector, abi.encode(9999, 10_000));
        // Their sum is 10,000 in 16 bits.
        terms.prizeBps = [65_535, 10_001];
        _refused(TermsCheck.PrizesNotWhole.selector, abi.encode(75_536, 10_000));
        terms.prizeBps = [5000, 5000];
        _accepted();
    }

    function testRefusesAmountsAndConfigsThatAreTooLarge() public {
        terms.entryFee = 2 ** 240 + 1;
        _refused(TermsCheck.AmountTooHigh.selector, abi.encode(2 ** 240 + 1, 2 ** 240));
        terms.entryFee = 2 ** 240;
        _useStake(2 ** 240 + 2);
        _refused(TermsCheck.AmountTooHigh.selector, abi.encode(2 ** 240 + 2, 2 ** 240));
        _useStake(0);
        terms.config = new bytes(1025);
        _refused(TermsCheck.ConfigTooLarge.selector, abi.encode(1025, 1024));
        terms.config = new bytes(1024);
        _accepted();
    }

    function testRefusesTimesOutOfRange() public {
        uint64 latest = 1_000_000 + 30 days;
        terms.closesAt = 1_000_000;
        _refused(TermsCheck.CloseOutOfRange.selector, abi.encode(1_000_000, 1_000_001, latest));
        terms.closesAt = latest + 1;
        _refused(TermsCheck.CloseOutOfRange.selector, abi.encode(latest + 1, 1_000_001, latest));
        (terms.closesAt, terms.showUpSeconds) = (latest, 4);
        _refused(TermsCheck.ClockOutOfRange.selector, abi.encode(4, 5, 12 hours));
        terms.showUpSeconds = 12 hours + 1;
        _refused(TermsCheck.ClockOutOfRange.selector, abi.encode(12 hours + 1, 5, 12 hours));
        (terms.showUpSeconds, terms.matchSeconds) = (12 hours, 59);
        _refused(TermsCheck.ClockOutOfRange.selector, abi.encode(59, 60, 7 days));
        terms.matchSeconds = 7 days + 1;
        _refused(TermsCheck.ClockOutOfRange.selector, abi.encode(7 days + 1, 60, 7 days));
        terms.matchSeconds = 7 days;
        _accepted();
    }

    function testRefusesWhatTheHubDoesNotList() public {
        hub.setToken(address(token), false);
        _refused(TermsCheck.TokenNotAllowed.selector, abi.encode(token));
        hub.setGame(address(duel), false, address(0));
        _refused(TermsCheck.GameNotAllowed.selector, abi.encode(duel));
        hub.setGame(cup.DRAW(), false, address(0));
        _refused(Tournaments.DrawNotListed.selector, abi.encode(cup.DRAW()));
    }

    function testTakesBonesRpsAndADelveOfTwoSeats() public {
        _useGame(type(Bones).name, "", abi.encode(0, 60));
        _accepted();
        terms.matchStake = 500;
        _useGame(type(Rps).name, "", abi.encode(500, 60, 2));
        _accepted();
        _useGame(type(Delve).name, "", abi.encode(500, 60, 2, 12, 0, 0, 0));
        _accepted();
    }

    function testRefusesJackpotPushFlipAndADelveOfThreeSeats() public {
        _useGame(type(Jackpot).name, "", abi.encode(1_000_000, 1_000_100, 1, ALICE));
        _refused(SeatProbe.LobbiesAreKeyed.selector, abi.encode(terms.game));
        _useGame(type(Delve).name, "", abi.encode(0, 60, 3, 12, 0, 0, 0));
        _refused(SeatProbe.NotATwoSeatGame.selector, abi.encode(terms.game));
        bytes memory parts = abi.encode(deploy(type(AnyProofVerifier).name, ""), deploy("PoseidonT3", ""));
        _useGame(type(PushFlip).name, parts, abi.encode(ALICE, 70, 10, 2, 60, 100));
        terms.matchStake = 1000;
        _refused(SeatProbe.NotATwoSeatGame.selector, abi.encode(terms.game));
    }

    function testRefusesEachWayOfNotHavingTwoSeats() public {
        for (uint256 flaw = 1; flaw <= uint256(type(DuelGame.Flaw).max); ++flaw) {
            terms.config = abi.encode(0, flaw);
            _refused(SeatProbe.NotATwoSeatGame.selector, abi.encode(duel));
        }
    }

    function testPassesOnTheGamesOwnReason() public {
        _useGame(type(Bones).name, "", abi.encode(0, 4));
        _refused(
            SeatProbe.ConfigRefused.selector,
            abi.encode(terms.game, abi.encodeWithSelector(Bones.TurnTooShort.selector, 4, 5))
        );
        terms.config = abi.encode(7, 60);
        _refused(
            SeatProbe.StakeRefused.selector,
            abi.encode(terms.game, 0, abi.encodeWithSelector(Bones.WrongStake.selector, 0, 7))
        );
    }

    function testKeepsItsDrawToItself() public {
        terms.game = cup.DRAW();
        _refused(
            SeatProbe.StakeRefused.selector,
            abi.encode(terms.game, 0, abi.encodePacked(TournamentDraw.NoPlayers.selector))
        );
        expectError(TournamentDraw.NotTournaments.selector, abi.encode(this));
        hub.openLobby(terms.game, address(token), "", "", nobody());
    }

    function _refused(bytes4 selector, bytes memory arguments) private {
        expectError(selector, arguments);
        cup.create(terms);
    }

    function _refusedTo(address caller) private {
        expectError(Tournaments.NotOwner.selector, abi.encode(caller));
        vm.prank(caller);
        cup.create(terms);
    }

    function _accepted() private {
        vm.assertEq(abi.encode(cup.getTerms(cup.create(terms))), abi.encode(terms));
    }
}
