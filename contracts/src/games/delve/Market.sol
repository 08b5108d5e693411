// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {ITEM_COUNT, Items} from "./Items.sol";
import {Luck} from "./Luck.sol";

/// @notice Each item's density, from 0 to 32, as six planes of a bit for each item. A word holds two planes.
library Market {
    uint256 private constant PLANE = (1 << ITEM_COUNT) - 1;

    function isValid(uint256[3] memory market) internal pure returns (bool) {
        if ((market[0] | market[1] | market[2]) >> (2 * ITEM_COUNT) != 0) return false;
        uint256 lowWords = market[0] | market[1];
        uint256 withLowBits = (lowWords | (lowWords >> ITEM_COUNT) | market[2]) & PLANE;
        return withLowBits & (market[2] >> ITEM_COUNT) == 0;
    }

    function density(uint256[3] memory market, uint256 item) internal pure returns (uint256 steps) {
        unchecked {
            for (uint256 word; word < 3; ++word) {
                uint256 planes = market[word] >> (item - 1);
                steps |= ((planes & 1) | (((planes >> ITEM_COUNT) & 1) << 1)) << (2 * word);
            }
        }
    }

    function isInStock(uint256[3] memory market, uint256 marketSeed, uint256 item) internal pure returns (bool) {
        return Luck.mix(marketSeed * 128 + item) % 32 < density(market, item);
    }

    function price(uint256 item, uint256 charisma) internal pure returns (uint256) {
        uint256 full = 4 * Items.power(item);
        return full > charisma ? full - charisma : 1;
    }
}
