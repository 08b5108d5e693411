// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Adventurer} from "./Adventurer.sol";
import {Items} from "./Items.sol";

/// @notice What an adventurer wears and carries: seven bits an item.
library Inventory {
    uint256 private constant ITEM = 0x7f;
    uint256 private constant BAG_BITS = 42;

    function worn(Adventurer memory a, uint256 slot) internal pure returns (uint256) {
        unchecked {
            return (a.equipment >> (7 * slot)) & ITEM;
        }
    }

    /// @param item Zero empties the slot.
    function wear(Adventurer memory a, uint256 slot, uint256 item) internal pure {
        unchecked {
            a.equipment = (a.equipment & ~(ITEM << (7 * slot))) | (item << (7 * slot));
        }
    }

    function owns(Adventurer memory a, uint256 item) internal pure returns (bool) {
        return worn(a, Items.slot(item)) == item || _find(a.bag, item) < BAG_BITS;
    }

    function hasRoom(Adventurer memory a) internal pure returns (bool) {
        return a.bag >> (BAG_BITS - 7) == 0;
    }

    /// @dev Only with room, unless `item` is zero, which changes nothing.
    function stow(Adventurer memory a, uint256 item) internal pure {
        a.bag |= item << _find(a.bag, 0);
    }

    /// @return Whether the item was in the bag.
    function takeOut(Adventurer memory a, uint256 item) internal pure returns (bool) {
        uint256 shift = _find(a.bag, item);
        if (shift == BAG_BITS) return false;
        a.bag = (a.bag & ~(type(uint256).max << shift)) | ((a.bag >> shift >> 7) << shift);
        return true;
    }

    /// @return shift The first place that holds `item`, in bits, or else `BAG_BITS`.
    function _find(uint256 bag, uint256 item) private pure returns (uint256 shift) {
        unchecked {
            while (shift < BAG_BITS && (bag >> shift) & ITEM != item) shift += 7;
        }
    }
}
