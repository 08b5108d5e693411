// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Rps} from "../../src/games/rps/Rps.sol";
import {RpsCodec} from "../../src/games/rps/RpsCodec.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, padded} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";
import {PAPER, ROCK, RpsFixture, SALT, SCISSORS} from "./RpsFixture.sol";

contract RpsPlayTest is RpsFixture {
    function setUp() public override {
        super.setUp();
        _begin();
    }

    function testRestartsTheClockAtEachStagesSecondMoveOnly() public {
        (bytes32 alice, bytes32 bob) = (_commitment(1, ALICE, PAPER), _commitment(1, BOB, SCISSORS));
        vm.warp(1_000_010);
        _commit(1, BOB, SCISSORS);
        _assertState(1_000_000, hex"010000ff00", 0, bob, 0);
        vm.warp(1_000_020);
        _commit(1, ALICE, PAPER);
        _assertState(1_000_020, hex"010000ff00", alice, bob, 0);
        vm.warp(1_000_030);
        _reveal(ALICE, PAPER);
        _assertState(1_000_020, hex"010000ff00", alice, bob, hex"020000");
        vm.warp(1_000_040);
        _reveal(BOB, SCISSORS);
        _assertState(1_000_040, hex"020001ff00", 0, 0, hex"000023");
    }

    function testScoresAllNinePairsOfPicks() public {
        // Alice's rock, paper and scissors, each against Bob's rock, paper and scissors.
        bytes memory winners = "-BAA-BBA-";
        uint256 snapshot = vm.snapshotState();
        for (uint8 i; i < 9; ++i) {
            (uint8 alice, uint8 bob) = (i / 3 + 1, (i % 3) + 1);
            _playRound(1, alice, bob);
            bytes5 score = bytes5(abi.encodePacked(hex"02", winners[i] == "A", winners[i] == "B", hex"ff00"));
            _assertState(1_000_000, score, 0, 0, bytes3(uint24(16 * alice + bob)));
            vm.revertToState(snapshot);
        }
    }

    function testPaysTheFirstToTheWinsNeededAtOnce() public {
        _playRound(1, ROCK, SCISSORS);
        _playRound(2, ROCK, PAPER);
        _assertPhase(1, LobbyPhase.WAITING_PLAYER_ACTION);
        _playRound(3, SCISSORS, ROCK);
        _assertWonBy(BOB);
        _assertState(1_000_000, hex"030102ff00", 0, 0, hex"000031");
        vm.assertFalse(rps.getClaim(hub.getLobby(1), padded(BOB), "").valid);
    }

    function testEndsAtTheRoundCapAndPaysWhoeverLeads() public {
        _playRound(1, PAPER, ROCK);
        _tie(2, 9);
        _assertPhase(1, LobbyPhase.WAITING_PLAYER_ACTION);
        _tie(10, 10);
        _assertWonBy(ALICE);
        _assertState(1_000_000, hex"0a0100ff00", 0, 0, hex"000011");
    }

    function testSplitsADrawAtTheRoundCapBetweenThePlayersAlone() public {
        _playRound(1, PAPER, ROCK);
        _tie(2, 9);
        _playRound(10, ROCK, PAPER);
        vm.assertFalse(hub.getClaim(1, padded(CAROL), "").valid);
        vm.assertFalse(hub.getClaim(1, padded(ALICE) | bytes32("high bytes"), "").valid);
        _claimHalves();
    }

    function testRefusesToOpenACopiedCommitment() public {
        bytes32 copied = _commitment(1, ALICE, ROCK);
        _commit(1, ALICE, ROCK);
        _act(BOB, abi.encode(0, 0, copied));
        _reveal(ALICE, ROCK);
        expectError(Rps.CommitmentMismatch.selector, abi.encode(_commitment(1, BOB, ROCK), copied));
        _reveal(BOB, ROCK);
    }

    function testRefusesToOpenACommitmentForAnotherHubLobbyRoundPickOrSalt() public {
        bytes32[5] memory others = [
            keccak256(abi.encode(CAROL, 1, 1, ALICE, ROCK, SALT)),
            keccak256(abi.encode(hub, 2, 1, ALICE, ROCK, SALT)),
            _commitment(2, ALICE, ROCK),
            _commitment(1, ALICE, PAPER),
            keccak256(abi.encode(hub, 1, 1, ALICE, ROCK, 0))
        ];
        _commit(1, BOB, ROCK);
        uint256 snapshot = vm.snapshotState();
        for (uint256 i; i < others.length; ++i) {
            _act(ALICE, abi.encode(0, 0, others[i]));
            expectError(Rps.CommitmentMismatch.selector, abi.encode(_commitment(1, ALICE, ROCK), others[i]));
            _reveal(ALICE, ROCK);
            vm.revertToState(snapshot);
        }
    }

    function testRefusesAPickThatIsNoneOfTheThreeEvenIfCommitted() public {
        _commit(1, ALICE, 0);
        _commit(1, BOB, 4);
        expectError(Rps.UnknownPick.selector, abi.encode(0));
        _reveal(ALICE, 0);
        expectError(Rps.UnknownPick.selector, abi.encode(4));
        _reveal(BOB, 4);
    }

    function testTakesOneMoveAStageFromEachPlayerAndNoneFromOthers() public {
        expectError(Rps.NotSeated.selector, abi.encode(CAROL));
        _commit(1, CAROL, ROCK);
        _commit(1, ALICE, ROCK);
        expectError(Rps.AlreadyMoved.selector, abi.encode(ALICE, 1));
        _commit(1, ALICE, PAPER);
        expectError(Rps.WrongAction.selector, abi.encode(1, 0));
        _reveal(ALICE, ROCK);
        _commit(1, BOB, ROCK);
        expectError(Rps.WrongAction.selector, abi.encode(0, 1));
        _commit(1, BOB, PAPER);
        _reveal(BOB, ROCK);
        expectError(Rps.AlreadyMoved.selector, abi.encode(BOB, 1));
        _reveal(BOB, ROCK);
    }

    function testRefusesMalformedMoves() public {
        expectError(Rps.MalformedCommit.selector, abi.encode(0, 0));
        _act(ALICE, abi.encode(0, 0, 0));
        expectError(Rps.MalformedCommit.selector, abi.encode(ROCK, SALT));
        _act(ALICE, abi.encode(0, ROCK, SALT));
        expectError(Rps.WrongAction.selector, abi.encode(2, 0));
        _act(ALICE, abi.encode(2, 0, SALT));
        expectError(RpsCodec.MalformedAction.selector, abi.encode(128));
        _act(ALICE, abi.encode(0, 0, SALT, 0));
        vm.expectRevert();
        _act(ALICE, abi.encode(256, 0, SALT));
    }

    function _tie(uint8 first, uint8 last) private {
        for (uint8 round = first; round <= last; ++round) {
            _playRound(round, ROCK, ROCK);
        }
    }
}
