// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Delve} from "../../src/games/delve/Delve.sol";
import {TranscriptGame} from "../../src/games/transcript/TranscriptGame.sol";
import {expectError, vm} from "../Vm.sol";
import {TranscriptFixture} from "./TranscriptFixture.sol";

contract DelveTest is TranscriptFixture {
    bytes private constant CONFIG = abi.encode(STAKE, 60, 3, 12, 0, 0, 0);
    /// @dev Seven times: explore four steps, and strike six blows.
    bytes32 private constant FORAY = 0x000d000001820041018200410182004101820041018200410182004101820041;
    bytes32 private constant STROLL = bytes32(uint256(0x11));
    bytes32 private constant SURRENDER = bytes32(uint256(9));
    uint256 private constant END_SHIFT = 190;

    function setUp() public override {
        super.setUp();
        _list(type(Delve).name);
        _openTable(CONFIG);
    }

    function testNamesItsRulesAndItsInterfaces() public view {
        (string memory id, uint16 version) = table.rules();
        vm.assertEq(abi.encode(id, version), abi.encode("delve", 1));
        vm.assertTrue(table.supportsInterface(bytes4(keccak256("preview(bytes,bytes32,bytes32[])"))));
        vm.assertTrue(table.supportsInterface(0xae5c86f9) && table.supportsInterface(0x01ffc9a7));
        vm.assertFalse(table.supportsInterface(0xffffffff));
    }

    function testStoresWhatThePreviewShowsAndPaysTheMostExperience() public {
        _begin();
        for (uint256 round; round < 12; ++round) {
            _round(SURRENDER, FORAY, STROLL);
        }
        _settleAll();
        for (uint256 seat; seat < 3; ++seat) {
            (bytes32 fold, uint256[] memory trail) = table.preview(CONFIG, _root(seat), words[seat]);
            vm.assertEq(_fold(seat), fold);
            vm.assertEq(_result(seat), trail[trail.length - 1]);
        }
        _assertBalance(players[uint16(_result(1)) > uint16(_result(2)) ? 1 : 2], PRIZE);
    }

    function testFoldsGarbageAfterADeathAndChangesNothingElse() public {
        _begin();
        for (uint256 round; round < 11; ++round) {
            _round(FORAY, SURRENDER, SURRENDER);
        }
        (bytes32 fold, uint256[] memory trail) = table.preview(CONFIG, _root(0), words[0]);
        uint256 dead = trail[trail.length - 1];
        vm.assertTrue(dead >> END_SHIFT == 1 || dead >> END_SHIFT == 2, "slain or trapped");

        _round(bytes32(type(uint256).max), 0, FORAY);
        _settleAll();
        vm.assertEq(_result(0), dead);
        vm.assertTrue(_fold(0) != fold);
        (, uint256[] memory later) = table.preview(CONFIG, _root(0), words[0]);
        vm.assertEq(abi.encode(later), abi.encode(trail));
    }

    /// @dev A run that reverted could never be settled.
    function testRunsAnyPacketToAResult(bytes32 root, uint16[15] memory noise) public view {
        bytes32[] memory transcript = new bytes32[](31);
        for (uint256 i; i < 15; ++i) {
            uint256 opcode = 1 + (noise[i] % 8);
            uint256 operand = opcode == 2 ? 24 + (noise[i] % 3) : 1 + ((noise[i] >> 3) % (opcode < 5 ? 3 : 31));
            transcript[2 * i + 1] = i == 0 ? FORAY : bytes32((operand << 4) | opcode);
        }
        uint256 fullStock = ((1 << 101) - 1) << 101;
        (, uint256[] memory trail) = table.preview(abi.encode(0, 60, 2, 15, 0, 0, fullStock), root, transcript);
        vm.assertTrue(trail.length > 1 && trail[trail.length - 1] >> END_SHIFT != 4);
    }

    function testRefusesAConfigOfAnotherLengthOrAnImpossibleMarket() public {
        expectError(Delve.MalformedConfig.selector, abi.encode(225));
        _openTable(bytes.concat(CONFIG, hex"00"));
        expectError(Delve.MalformedMarket.selector, "");
        _openTable(abi.encode(STAKE, 60, 3, 12, 1, 0, 1 << 101));
    }

    function testPreviewsOneToSixtyFiveWords() public {
        for (uint256 count; count <= 66; count += 66) {
            expectError(TranscriptGame.WordsOutOfRange.selector, abi.encode(count));
            table.preview(CONFIG, 0, new bytes32[](count));
        }
    }
}
