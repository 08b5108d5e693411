// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Dice} from "../../src/randomness/Dice.sol";
import {vm} from "../Vm.sol";

contract DiceTest {
    function testTakesTheFirstByteModSixWhenItIsBelow252() public pure {
        for (uint8 first; first < 252; ++first) {
            vm.assertEq(Dice.roll(bytes1(first)), (first % 6) + 1);
        }
    }

    function testPassesOverTheFourBiasedValues() public pure {
        vm.assertEq(Dice.roll(hex"fcfdfeff04"), 5);
        vm.assertEq(Dice.roll(bytes32(type(uint256).max << 8 | 5)), 6);
    }

    function testHashesAgainWhenEveryByteIsBiased() public pure {
        // The hash of this word begins 0xa9, which is 1 mod 6.
        vm.assertEq(Dice.roll(bytes32(type(uint256).max)), 2);
    }
}
