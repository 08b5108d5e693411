// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IPvpLobbyLedgerV2} from "../../interfaces/IPvpLobbyLedgerV2.sol";

/// @notice Each unit of a pot is a ticket, numbered from 0 in the order in which it was staked.
library Tickets {
    /// @notice A fair ticket below `pot`, which is not zero.
    /// @dev The highest 2^256 mod `pot` words would favour the lowest tickets, so such a word is hashed again. They are
    /// always fewer than half of all words.
    function draw(bytes32 randomness, uint256 pot) internal pure returns (uint256) {
        uint256 highestFair = type(uint256).max - addmod(type(uint256).max, 1, pot);
        while (uint256(randomness) > highestFair) randomness = keccak256(abi.encode(randomness));
        return uint256(randomness) % pot;
    }

    /// @notice Who made the first of a lobby's `count` contributions to take the pot above `ticket`.
    function holder(IPvpLobbyLedgerV2 ledger, uint256 lobbyId, uint256 count, uint256 ticket)
        internal
        view
        returns (address)
    {
        (uint256 low, uint256 high) = (0, count - 1);
        while (low < high) {
            uint256 middle = (low + high) / 2;
            if (ledger.getContribution(lobbyId, middle).cumulativePot > ticket) high = middle;
            else low = middle + 1;
        }
        return ledger.getContribution(lobbyId, low).participant;
    }
}
