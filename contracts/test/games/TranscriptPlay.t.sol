// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {HubSettlement} from "../../src/hub/HubSettlement.sol";
import {SeatStatus, TableCodec} from "../../src/games/transcript/TableCodec.sol";
import {TranscriptGame} from "../../src/games/transcript/TranscriptGame.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, padded} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";
import {STOP, TallyFixture, points} from "./TallyFixture.sol";

contract TranscriptPlayTest is TallyFixture {
    function testPaysTheHighestScoreAtOnce() public {
        _playOut(5, 7, 6);
        _assertPhase(lobby, LobbyPhase.IN_PROGRESS);
        _settleAll();
        vm.assertEq(_result(1), 8);
        _assertBalance(BOB, PRIZE);
    }

    function testSplitsATieWithTheDustToItsFirstSeat() public {
        _playOut(5, 7, 7);
        _settleAll();
        bytes32[2] memory strangers = [padded(ALICE), padded(BOB) | bytes32(uint256(1) << 200)];
        for (uint256 i; i < 2; ++i) {
            expectError(HubSettlement.InvalidClaim.selector, abi.encode(lobby, strangers[i]));
            hub.claimWinnings(lobby, strangers[i], "");
        }
        hub.claimWinnings(lobby, padded(CAROL), "");
        hub.claimWinnings(lobby, padded(BOB), "");
        _assertBalance(BOB, 1472);
        _assertBalance(CAROL, 1471);
    }

    function testRefusesAnyAlteredWord() public {
        _playOut(5, 7, 6);
        for (uint256 i; i < 25; ++i) {
            bytes32[] memory altered = words[0];
            altered[i % 5] ^= bytes32(uint256(1) << (10 * i));
            expectError(TranscriptGame.WrongTranscript.selector, abi.encode(0));
            _submit(0, altered);
        }
        _settle(0);
    }

    function testRefusesATranscriptThatIsCutShortOrExtended() public {
        _playOut(5, 7, 6);
        for (uint256 length; length < 8; ++length) {
            if (length == 5) continue;
            bytes32[] memory other = new bytes32[](length);
            for (uint256 i; i < length; ++i) {
                other[i] = words[0][i % 5];
            }
            expectError(TranscriptGame.WrongWordCount.selector, abi.encode(length, 5));
            _submit(0, other);
        }
    }

    function testRefusesTheTranscriptOfAnotherSeatOrLobby() public {
        _playOut(5, 7, 7);
        expectError(TranscriptGame.WrongTranscript.selector, abi.encode(0));
        _submit(0, words[1]);
        vm.assertTrue(_fold(1) != _fold(2), "the same words in two seats");

        (bytes32[] memory earlier, bytes32 earlierFold) = (words[0], _fold(1));
        _openTable(CONFIG);
        _playOut(4, 7, 7);
        expectError(TranscriptGame.WrongTranscript.selector, abi.encode(0));
        _submit(0, earlier);
        vm.assertTrue(_fold(1) != earlierFold, "the same words in two lobbies");
    }

    function testSettlesASeatOnce() public {
        _playOut(5, 7, 6);
        _settle(0);
        expectError(TranscriptGame.WrongStatus.selector, abi.encode(0, SeatStatus.SETTLED));
        _settle(0);
    }

    function testSettlesEarlyOnlyARunThatHasEnded() public {
        _begin();
        _round(STOP, STOP, points(3));
        expectError(TranscriptGame.RunNotEnded.selector, abi.encode(2));
        _settle(2);
        _commit(0, points(9));
        _settle(0);
        _commit(2, points(1));
        _settle(1);
        _assertPhase(lobby, LobbyPhase.WAITING_RANDOMNESS);
        bytes32 settledFold = _fold(0);
        _deliver();
        vm.assertEq(_fold(0), settledFold);
        _settle(2);
        _assertBalance(CAROL, PRIZE);
    }

    function testDoesNotRunAPacketThatLacksItsRandomness() public {
        _begin();
        _commit(0, STOP);
        expectError(TranscriptGame.RunNotEnded.selector, abi.encode(0));
        _settle(0);
    }

    function testLetsOnlyItsPlayerMoveForASeatAndOnceARound() public {
        _begin();
        expectError(TranscriptGame.NotYourSeat.selector, abi.encode(BOB, ALICE));
        _act(BOB, abi.encode(0, 0, new bytes32[](1)));
        expectError(TranscriptGame.NotYourSeat.selector, abi.encode(BOB, ALICE));
        _act(BOB, abi.encode(2, 0, new bytes32[](0)));
        expectError(TranscriptGame.UnknownSeat.selector, abi.encode(3));
        _act(BOB, abi.encode(2, 3, new bytes32[](0)));
        _commit(0, points(1));
        expectError(TranscriptGame.WrongStatus.selector, abi.encode(0, SeatStatus.COMMITTED));
        _act(ALICE, abi.encode(0, 0, new bytes32[](1)));
        expectError(TranscriptGame.WrongStatus.selector, abi.encode(0, SeatStatus.COMMITTED));
        _retire(0);
    }

    function testRefusesEveryOtherSpellingOfAnAction() public {
        _begin();
        bytes[11] memory actions = [
            bytes(""),
            abi.encode(2, 0, 96),
            abi.encode(3, 0, 96, 0),
            abi.encode(256, 0, 96, 1, STOP),
            abi.encode(0, 256, 96, 1, STOP),
            abi.encode(0, 0, 128, 1, 1),
            abi.encode(0, 0, 96, 1, STOP, 0),
            bytes.concat(abi.encode(0, 0, 96, 1, STOP), hex"00"),
            abi.encode(0, 0, 96, 0),
            abi.encode(0, 0, 96, 2, STOP, STOP),
            abi.encode(2, 0, 96, 1, STOP)
        ];
        for (uint256 i; i < actions.length; ++i) {
            expectError(TableCodec.MalformedAction.selector, abi.encode(actions[i].length));
            _act(ALICE, actions[i]);
        }
        _act(ALICE, abi.encode(0, 0, 96, 1, STOP));
    }
}
