// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Adventurer, Adventurers, DEXTERITY, End, STRENGTH} from "./Adventurer.sol";
import {Inventory} from "./Inventory.sol";
import {BODY, CHARM, Items, WEAPON} from "./Items.sol";

enum Policy {
    ALLOW_KILL,
    STOP_BEFORE_CERTAIN_KILL,
    STOP_BEFORE_POSSIBLE_KILL
}

library Fighting {
    using Adventurers for Adventurer;
    using Inventory for Adventurer;

    function attack(Adventurer memory a, Policy policy, uint256 blows) internal pure {
        if (a.beastKind == 0) return;
        uint256 spared = _sparedHealth(a, policy);
        // A beast that is gone has no health, so this stops at a kill too.
        for (uint256 i; i < blows && a.end == End.NONE && a.beastHealth > spared; ++i) {
            _strikeBlow(a);
        }
    }

    function flee(Adventurer memory a, uint256 tries) internal pure {
        unchecked {
            uint256 dexterity = a.stat(DEXTERITY);
            for (uint256 i; i < tries && a.end == End.NONE && a.beastKind != 0; ++i) {
                if (a.draw(a.beastLevel + dexterity + 4) < dexterity + 2) _leaveBeast(a, 1);
                else sufferStrike(a);
            }
        }
    }

    function sufferStrike(Adventurer memory a) internal pure {
        unchecked {
            uint256 armour = a.worn(BODY + a.draw(2));
            uint256 rank = beastRank(a);
            uint256 damage = a.beastLevel + rank + a.draw(rank + 1);
            damage = armour == 0 ? (damage * 3) / 2 : Items.scale(damage, a.beastKind % 3, Items.element(armour));
            a.hurt(damage, Items.power(armour), End.SLAIN);
        }
    }

    function beastRank(Adventurer memory a) internal pure returns (uint256) {
        unchecked {
            return (a.beastKind + 2) / 3;
        }
    }

    function _strikeBlow(Adventurer memory a) private pure {
        unchecked {
            uint256 damage = _damage(a, a.draw(4));
            if (a.draw(100) < 5 + 5 * Items.power(a.worn(CHARM))) damage *= 2;
            if (damage < a.beastHealth) {
                a.beastHealth -= damage;
                return sufferStrike(a);
            }
            uint256 rank = beastRank(a);
            a.gainGold(a.beastLevel + 2 * rank);
            _leaveBeast(a, a.beastLevel + rank + 1);
        }
    }

    /// @return The most health that a beast may have for the policy to spare it.
    function _sparedHealth(Adventurer memory a, Policy policy) private pure returns (uint256) {
        if (policy == Policy.ALLOW_KILL) return 0;
        return policy == Policy.STOP_BEFORE_CERTAIN_KILL ? _damage(a, 0) : 2 * _damage(a, 3);
    }

    function _damage(Adventurer memory a, uint256 roll) private pure returns (uint256) {
        unchecked {
            uint256 weapon = a.worn(WEAPON);
            uint256 damage = 2 + a.stat(STRENGTH) + 3 * Items.power(weapon) + roll;
            return weapon == 0 ? damage : Items.scale(damage, Items.element(weapon), a.beastKind % 3);
        }
    }

    function _leaveBeast(Adventurer memory a, uint256 xp) private pure {
        (a.beastKind, a.beastLevel, a.beastHealth) = (0, 0, 0);
        a.gainXp(xp);
    }
}
