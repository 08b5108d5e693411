// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

uint256 constant ITEM_COUNT = 101;

uint256 constant WEAPON = 0;
uint256 constant BODY = 1;
uint256 constant HEAD = 2;
uint256 constant CHARM = 3;

/// @notice What an item's number says about it. Zero is no item, and has only a power.
library Items {
    function isItem(uint256 item) internal pure returns (bool) {
        return item >= 1 && item <= ITEM_COUNT;
    }

    function slot(uint256 item) internal pure returns (uint256) {
        unchecked {
            return (item - 1) % 4;
        }
    }

    function element(uint256 item) internal pure returns (uint256) {
        unchecked {
            return ((item - 1) / 4) % 3;
        }
    }

    function power(uint256 item) internal pure returns (uint256) {
        unchecked {
            return (item + 11) / 12;
        }
    }

    /// @notice Damage between two elements, each of which beats the next.
    function scale(uint256 damage, uint256 attacker, uint256 defender) internal pure returns (uint256) {
        unchecked {
            if (attacker == defender) return damage;
            return (attacker + 1) % 3 == defender ? (damage * 3) / 2 : damage / 2;
        }
    }
}
