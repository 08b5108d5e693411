// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Adventurer, Adventurers, DEXTERITY, End, WISDOM} from "./Adventurer.sol";
import {Fighting} from "./Fighting.sol";
import {Inventory} from "./Inventory.sol";
import {HEAD, ITEM_COUNT, Items} from "./Items.sol";

library Exploring {
    using Adventurers for Adventurer;
    using Fighting for Adventurer;
    using Inventory for Adventurer;

    function explore(Adventurer memory a, uint256 steps) internal pure {
        unchecked {
            for (uint256 i; i < steps && a.beastKind == 0; ++i) {
                uint256 roll = a.draw(100);
                if (roll < 45) return _meetBeast(a);
                if (roll < 70) _meetObstacle(a);
                else if (roll < 85) a.gainGold(1 + a.draw(a.level + 4));
                else if (roll < 96) a.heal(5 + a.draw(2 * a.level + 5));
                else _findItem(a);
                if (a.end != End.NONE) return;
                a.gainXp(1);
            }
        }
    }

    function _meetBeast(Adventurer memory a) private pure {
        unchecked {
            a.beastKind = 1 + a.draw(15);
            a.beastLevel = 1 + a.draw(2 * a.level + 1);
            a.beastHealth = 4 + 3 * a.beastLevel + a.draw(4 * a.beastRank());
            if (a.draw(a.level + 10) >= 5 + a.stat(WISDOM)) a.sufferStrike();
        }
    }

    function _meetObstacle(Adventurer memory a) private pure {
        unchecked {
            // Its kind, which only a client shows.
            a.draw(9);
            if (a.draw(a.level + 10) < 3 + a.stat(DEXTERITY)) return;
            a.hurt(a.level + 2 + a.draw(a.level + 4), Items.power(a.worn(HEAD)), End.TRAPPED);
        }
    }

    function _findItem(Adventurer memory a) private pure {
        uint256 item = 1 + a.draw(ITEM_COUNT);
        if (a.hasRoom() && !a.owns(item)) a.stow(item);
        else a.gainGold(Items.power(item));
    }
}
