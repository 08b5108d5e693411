// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {TranscriptGame} from "../transcript/TranscriptGame.sol";
import {Step} from "../transcript/TranscriptRunner.sol";
import {Adventurer, Adventurers, End, STAT_COUNT} from "./Adventurer.sol";
import {Exploring} from "./Exploring.sol";
import {Fighting, Policy} from "./Fighting.sol";
import {Items} from "./Items.sol";
import {Luck} from "./Luck.sol";
import {Market} from "./Market.sol";
import {Outfitting} from "./Outfitting.sol";

uint256 constant EXPLORE = 1;
uint256 constant ATTACK = 2;
uint256 constant FLEE = 3;
uint256 constant UPGRADE = 4;
uint256 constant EQUIP = 5;
uint256 constant DROP = 6;
uint256 constant BUY = 7;
uint256 constant POTION = 8;
uint256 constant SURRENDER = 9;

/// @notice A dungeon run for two to four seats, each with an adventurer of its own. Most experience wins.
contract Delve is TranscriptGame {
    using Adventurers for Adventurer;
    using Exploring for Adventurer;
    using Fighting for Adventurer;
    using Outfitting for Adventurer;

    uint256 private constant CONFIG_BYTES = 224;
    uint256 private constant MARKET_OFFSET = 128;
    uint256 private constant WEAR_BIT = 128;

    error MalformedConfig(uint256 size);
    error MalformedMarket();

    function rules() external pure returns (string memory id, uint16 version) {
        return ("delve", 1);
    }

    function _checkConfig(bytes calldata config) internal pure override {
        require(config.length == CONFIG_BYTES, MalformedConfig(config.length));
        require(Market.isValid(_marketOf(config)), MalformedMarket());
    }

    function _isInstruction(uint256 opcode, uint256 operand) internal pure override returns (bool) {
        if (opcode == EXPLORE) return _isCount(operand, 4);
        if (opcode == ATTACK) return operand & 3 <= uint256(type(Policy).max) && _isCount(operand >> 2, 6);
        if (opcode == FLEE) return _isCount(operand, 3);
        if (opcode == UPGRADE) return operand < STAT_COUNT;
        if (opcode == EQUIP || opcode == DROP) return Items.isItem(operand);
        if (opcode == BUY) return Items.isItem(operand & ~WEAR_BIT);
        if (opcode == POTION) return _isCount(operand, 31);
        return opcode == SURRENDER && operand == 0;
    }

    function _grammar(uint256 opcode) internal pure override returns (uint256 limit, uint256 absorbs) {
        if (opcode == UPGRADE) return (8, 0);
        if (opcode == EQUIP || opcode == DROP) return (4, 0);
        if (opcode == BUY) return (6, POTION);
        return (1, 0);
    }

    function _begin(bytes calldata, bytes32 entropy) internal pure override returns (uint256) {
        Adventurer memory a;
        (a.seed, a.gold) = (Luck.seed(entropy, 0, 0), 25);
        for (uint256 i; i < 5; ++i) {
            a.raise(a.draw(STAT_COUNT));
        }
        a.equipment = 1 + 4 * a.draw(3);
        a.marketSeed = a.draw(65_536);
        a.heal(type(uint16).max);
        return a.pack();
    }

    function _execute(bytes calldata config, uint256 run, Step memory step) internal pure override returns (uint256) {
        Adventurer memory a = Adventurers.unpack(run);
        if (step.index == 0) {
            ++a.groups;
            a.seed = Luck.seed(step.entropy, (a.xp << 16) | a.groups, (a.gold << 16) | a.health);
        } else {
            a.seed = step.carry;
        }

        if (step.opcode == EXPLORE) a.explore(step.operand);
        else if (step.opcode == ATTACK) a.attack(Policy(step.operand & 3), step.operand >> 2);
        else if (step.opcode == FLEE) a.flee(step.operand);
        else if (step.opcode == SURRENDER) a.end = End.SURRENDERED;
        else if (!_outfit(config, a, step)) a.end = End.ILLEGAL;

        step.carry = a.seed;
        return a.pack();
    }

    function _endMalformed(uint256 run) internal pure override returns (uint256) {
        return run | (uint256(End.MALFORMED) << Adventurers.END_SHIFT);
    }

    function _hasEnded(uint256 run) internal pure override returns (bool) {
        return run >> Adventurers.END_SHIFT != 0;
    }

    function _score(uint256 run) internal pure override returns (uint256) {
        return run & Adventurers.MAX_XP;
    }

    /// @return isLegal Whether the rules allow the instruction.
    function _outfit(bytes calldata config, Adventurer memory a, Step memory step) private pure returns (bool isLegal) {
        uint256 operand = step.operand;
        if (step.opcode == UPGRADE) return a.upgrade(operand);
        if (step.opcode == DROP) return a.drop(operand);
        if (step.opcode == BUY) return a.buy(_marketOf(config), operand & ~WEAR_BIT, operand >= WEAR_BIT);
        // Potions never merge, so one that does not open its group was absorbed.
        if (step.opcode == POTION) return a.drinkPotions(operand, step.index > 0);
        isLegal = a.equip(operand);
        if (isLegal && a.beastKind != 0 && step.index + 1 == step.groupSize) a.sufferStrike();
    }

    function _marketOf(bytes calldata config) private pure returns (uint256[3] memory) {
        return abi.decode(config[MARKET_OFFSET:], (uint256[3]));
    }

    function _isCount(uint256 value, uint256 most) private pure returns (bool) {
        return value >= 1 && value <= most;
    }
}
