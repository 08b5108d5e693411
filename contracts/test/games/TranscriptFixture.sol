// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {SeatStatus} from "../../src/games/transcript/TableCodec.sol";
import {TranscriptGame} from "../../src/games/transcript/TranscriptGame.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, DEVELOPER, HubFixture, nobody} from "../HubFixture.sol";
import {deploy, vm} from "../Vm.sol";

/// @notice A table of three at 1,001 a seat, which leaves 2,943 to win. The test keeps each seat's transcript.
abstract contract TranscriptFixture is HubFixture {
    uint256 internal constant STAKE = 1001;
    uint256 internal constant PRIZE = 2943;

    TranscriptGame internal table;
    uint256 internal lobby;
    address[3] internal players = [ALICE, BOB, CAROL];
    bytes32[][3] internal words;

    function _list(string memory name) internal {
        table = TranscriptGame(deploy(name, ""));
        hub.setGame(address(table), true, DEVELOPER);
    }

    function _openTable(bytes memory config) internal {
        lobby = hub.openLobby(address(table), address(token), config, "", nobody());
    }

    function _seatAll() internal {
        delete words;
        for (uint256 seat; seat < 3; ++seat) {
            _stake(lobby, players[seat], STAKE);
        }
    }

    function _begin() internal {
        _seatAll();
        hub.startLobby(lobby, "");
        _deliver();
    }

    /// @dev The same randomness in every lobby, so that two can differ by their roots alone.
    function _deliver() internal {
        bytes32 randomness = keccak256(abi.encode(hub.getLobby(lobby).step));
        for (uint256 seat; seat < 3; ++seat) {
            if (words[seat].length % 2 == 0 && _status(seat) <= SeatStatus.COMMITTED) words[seat].push(randomness);
        }
        provider.deliver(provider.requestCount(), randomness);
    }

    function _act(address actor, bytes memory action) internal {
        vm.prank(actor);
        hub.submitLobbyAction(lobby, action);
    }

    function _commit(uint256 seat, bytes32 packet) internal {
        bytes32[] memory one = new bytes32[](1);
        one[0] = packet;
        _act(players[seat], abi.encode(0, seat, one));
        words[seat].push(packet);
    }

    function _round(bytes32 first, bytes32 second, bytes32 third) internal {
        _commit(0, first);
        _commit(1, second);
        _commit(2, third);
        _deliver();
    }

    function _retire(uint256 seat) internal {
        _act(players[seat], abi.encode(2, seat, new bytes32[](0)));
    }

    function _submit(uint256 seat, bytes32[] memory transcript) internal {
        hub.submitLobbyAction(lobby, abi.encode(1, seat, transcript));
    }

    function _settle(uint256 seat) internal {
        _submit(seat, words[seat]);
    }

    function _settleAll() internal {
        for (uint256 seat; seat < 3; ++seat) {
            _settle(seat);
        }
        _assertPhase(lobby, LobbyPhase.RESOLVED);
    }

    /// @dev The state and the root are spelled out here, without the game's codecs.
    function _word(uint256 index) internal view returns (uint256 word) {
        bytes memory state = hub.getLobby(lobby).gameState;
        for (uint256 i; i < 32; ++i) {
            word = (word << 8) | uint8(state[32 * index + i]);
        }
    }

    function _status(uint256 seat) internal view returns (SeatStatus) {
        return SeatStatus(uint8(_word(1 + 3 * seat) >> 8));
    }

    function _fold(uint256 seat) internal view returns (bytes32) {
        return bytes32(_word(2 + 3 * seat));
    }

    function _result(uint256 seat) internal view returns (uint256) {
        return _word(3 + 3 * seat);
    }

    function _root(uint256 seat) internal view returns (bytes32) {
        return sha256(abi.encodePacked("potkeeper.root.1", block.chainid, hub, lobby, uint8(seat)));
    }
}
