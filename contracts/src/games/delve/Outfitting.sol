// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Adventurer, Adventurers, CHARISMA, MAX_STAT, VITALITY} from "./Adventurer.sol";
import {Inventory} from "./Inventory.sol";
import {Items} from "./Items.sol";
import {Market} from "./Market.sol";

/// @notice The instructions that can be illegal. Each returns whether it was legal, and otherwise changes nothing.
library Outfitting {
    using Adventurers for Adventurer;
    using Inventory for Adventurer;

    function upgrade(Adventurer memory a, uint256 stat) internal pure returns (bool) {
        if (a.statPoints == 0 || a.stat(stat) == MAX_STAT) return false;
        --a.statPoints;
        a.raise(stat);
        if (stat == VITALITY) a.heal(10);
        return true;
    }

    function equip(Adventurer memory a, uint256 item) internal pure returns (bool) {
        if (!a.takeOut(item)) return false;
        uint256 slot = Items.slot(item);
        a.stow(a.worn(slot));
        a.wear(slot, item);
        return true;
    }

    function drop(Adventurer memory a, uint256 item) internal pure returns (bool) {
        uint256 slot = Items.slot(item);
        if (a.worn(slot) != item) return a.takeOut(item);
        a.wear(slot, 0);
        return true;
    }

    function buy(Adventurer memory a, uint256[3] memory market, uint256 item, bool wears) internal pure returns (bool) {
        if (a.beastKind != 0 || !Market.isInStock(market, a.marketSeed, item) || a.owns(item)) return false;
        uint256 price = Market.price(item, a.stat(CHARISMA));
        uint256 stowed = wears ? a.worn(Items.slot(item)) : item;
        if (price > a.gold || (stowed != 0 && !a.hasRoom())) return false;
        a.gold -= price;
        a.stow(stowed);
        if (wears) a.wear(Items.slot(item), item);
        return true;
    }

    function drinkPotions(Adventurer memory a, uint256 count, bool isAbsorbed) internal pure returns (bool) {
        uint256 cost = count * (2 + a.level / 2);
        if (isAbsorbed) cost = (cost + 1) / 2;
        if (a.beastKind != 0 || cost > a.gold) return false;
        a.gold -= cost;
        a.heal(10 * count);
        return true;
    }
}
