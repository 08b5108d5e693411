// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Luck} from "./Luck.sol";

enum End {
    NONE,
    SLAIN,
    TRAPPED,
    SURRENDERED,
    MALFORMED,
    ILLEGAL
}

uint256 constant STRENGTH = 0;
uint256 constant DEXTERITY = 1;
uint256 constant VITALITY = 2;
uint256 constant WISDOM = 3;
uint256 constant CHARISMA = 4;
uint256 constant STAT_COUNT = 5;
uint256 constant MAX_STAT = 31;

/// @notice A run, unpacked. `stats`, `equipment` and `bag` stay as their bits. `level` and `seed` are not stored.
struct Adventurer {
    uint256 xp;
    uint256 health;
    uint256 gold;
    uint256 statPoints;
    uint256 stats;
    uint256 equipment;
    uint256 bag;
    uint256 beastKind;
    uint256 beastLevel;
    uint256 beastHealth;
    uint256 marketSeed;
    uint256 groups;
    End end;
    uint256 level;
    uint256 seed;
}

/// @notice An adventurer's word, luck, health and gains.
/// @dev Delve's arithmetic is unchecked for gas. Every field is a few bits wide, and every subtraction is guarded.
library Adventurers {
    uint256 internal constant END_SHIFT = 190;
    uint256 internal constant MAX_XP = 0xffff;
    uint256 private constant MAX_GOLD = 0xfff;

    function unpack(uint256 run) internal pure returns (Adventurer memory a) {
        a.xp = run & MAX_XP;
        a.health = (run >> 16) & 0x3ff;
        a.gold = (run >> 26) & MAX_GOLD;
        a.statPoints = (run >> 38) & 0xff;
        a.stats = (run >> 46) & 0x1ffffff;
        a.equipment = (run >> 71) & 0xfffffff;
        a.bag = (run >> 99) & 0x3ffffffffff;
        a.beastKind = (run >> 141) & 0xf;
        a.beastLevel = (run >> 145) & 0x1ff;
        a.beastHealth = (run >> 154) & 0x3ff;
        a.marketSeed = (run >> 164) & 0xffff;
        a.groups = (run >> 180) & 0x3ff;
        a.end = End(run >> END_SHIFT);
        a.level = levelOf(a.xp);
    }

    function pack(Adventurer memory a) internal pure returns (uint256 run) {
        run = a.xp | (a.health << 16) | (a.gold << 26) | (a.statPoints << 38) | (a.stats << 46);
        run |= (a.equipment << 71) | (a.bag << 99) | (a.beastKind << 141) | (a.beastLevel << 145);
        run |= (a.beastHealth << 154) | (a.marketSeed << 164) | (a.groups << 180) | (uint256(a.end) << END_SHIFT);
    }

    /// @dev The square root has seven bits, which are found from the highest.
    function levelOf(uint256 xp) internal pure returns (uint256) {
        unchecked {
            uint256 root;
            for (uint256 bit = 64; bit != 0; bit >>= 1) {
                if (4 * (root + bit) * (root + bit) <= xp) root += bit;
            }
            return 1 + root;
        }
    }

    /// @return A number below `n`.
    function draw(Adventurer memory a, uint256 n) internal pure returns (uint256) {
        unchecked {
            return (Luck.mix(a.seed += 0x9e3779b9) * n) >> 32;
        }
    }

    function stat(Adventurer memory a, uint256 which) internal pure returns (uint256) {
        unchecked {
            return (a.stats >> (5 * which)) & MAX_STAT;
        }
    }

    /// @dev Only for a stat below `MAX_STAT`.
    function raise(Adventurer memory a, uint256 which) internal pure {
        a.stats += 1 << (5 * which);
    }

    function heal(Adventurer memory a, uint256 amount) internal pure {
        unchecked {
            a.health = _min(a.health + amount, 100 + 10 * stat(a, VITALITY));
        }
    }

    /// @notice Deals `damage` less `armour`, and at least 1.
    function hurt(Adventurer memory a, uint256 damage, uint256 armour, End death) internal pure {
        unchecked {
            uint256 dealt = damage > armour ? damage - armour : 1;
            if (dealt < a.health) a.health -= dealt;
            else (a.health, a.end) = (0, death);
        }
    }

    function gainGold(Adventurer memory a, uint256 amount) internal pure {
        unchecked {
            a.gold = _min(a.gold + amount, MAX_GOLD);
        }
    }

    function gainXp(Adventurer memory a, uint256 amount) internal pure {
        unchecked {
            a.xp = _min(a.xp + amount, MAX_XP);
            if (a.xp < 4 * a.level * a.level) return;
            uint256 level = levelOf(a.xp);
            a.statPoints += level - a.level;
            a.level = level;
            a.marketSeed = draw(a, 65_536);
        }
    }

    function _min(uint256 first, uint256 second) private pure returns (uint256) {
        return first < second ? first : second;
    }
}
