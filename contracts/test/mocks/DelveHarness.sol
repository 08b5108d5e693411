// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Delve} from "../../src/games/delve/Delve.sol";
import {ITEM_COUNT} from "../../src/games/delve/Items.sol";
import {Market} from "../../src/games/delve/Market.sol";
import {Packet} from "../../src/games/transcript/Packet.sol";
import {TranscriptHashes} from "../../src/games/transcript/TranscriptHashes.sol";

/// @notice Delve with its insides in view, to print vectors and to measure gas. It has no rules of its own.
contract DelveHarness is Delve {
    function hashes(uint256 chainId, address hub, uint256 lobbyId, uint8 seat, bytes32 word)
        external
        pure
        returns (bytes32 root, bytes32 fold, bytes32 entropy)
    {
        root = TranscriptHashes.root(chainId, hub, lobbyId, seat);
        fold = TranscriptHashes.fold(root, word);
        entropy = TranscriptHashes.actionEntropy(fold);
    }

    /// @return slots Each instruction's opcode, its operand, and the size of the group that it opens or else zero.
    function read(bytes32 packet) external pure returns (uint256[3][] memory slots, bool isValid) {
        slots = new uint256[3][](Packet.size(packet));
        uint256 next;
        for (uint256 i; i < slots.length; ++i) {
            slots[i] = [Packet.opcodeAt(packet, i), Packet.operandAt(packet, i), i == next ? _groupSize(packet, i) : 0];
            next += slots[i][2];
        }
        isValid = _validate(packet) > 0;
    }

    function operands(uint256 opcode) external pure returns (bool[4096] memory areValid) {
        for (uint256 i; i < 4096; ++i) {
            areValid[i] = _isInstruction(opcode, i);
        }
    }

    /// @return items Each one's density, 1 if it is in stock, and its price.
    function shop(uint256[3] memory market, uint256 seed, uint256 charisma)
        external
        pure
        returns (uint256[3][ITEM_COUNT] memory items)
    {
        for (uint256 i = 1; i <= ITEM_COUNT; ++i) {
            items[i - 1] =
                [Market.density(market, i), Market.isInStock(market, seed, i) ? 1 : 0, Market.price(i, charisma)];
        }
    }

    /// @notice Runs a packet from any state. Entries of the trail past `reached` are zero.
    function play(bytes calldata config, uint256 run, bytes32 packet, bytes32 fold)
        external
        pure
        returns (uint256[] memory trail, uint256 reached)
    {
        Progress memory progress = Progress(fold, run, new uint256[](Packet.MAX_INSTRUCTIONS), 0);
        _runPacket(config, progress, packet);
        return (progress.trail, progress.reached);
    }

    /// @notice The gas of running a packet `times` times, always from the same state and with the same luck.
    function measure(bytes calldata config, uint256 run, bytes32 packet, bytes32 fold, uint256 times)
        external
        view
        returns (uint256 gas)
    {
        Progress memory progress;
        progress.fold = fold;
        gas = gasleft();
        for (uint256 i; i < times; ++i) {
            progress.run = run;
            _runPacket(config, progress, packet);
        }
        gas -= gasleft();
    }

    /// @notice The fold below `tries` whose luck makes the packet dearest.
    function dearest(bytes calldata config, uint256 run, bytes32 packet, uint256 tries)
        external
        view
        returns (bytes32 fold, uint256 gas)
    {
        for (uint256 i; i < tries; ++i) {
            uint256 used = this.measure(config, run, packet, bytes32(i), 1);
            if (used > gas) (fold, gas) = (bytes32(i), used);
        }
    }
}
