// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Bones} from "../../src/games/bones/Bones.sol";
import {ALICE, BOB, DEVELOPER, HubFixture, nobody} from "../HubFixture.sol";
import {deploy, vm} from "../Vm.sol";

bytes4 constant SKIP = 0x021033a8;
bytes4 constant FORFEIT = 0xe04af859;
bytes4 constant RESIGN = 0x1fbe2408;
bytes4 constant ADVANCE = 0x46c0809d;

/// @notice Lobby 1 is Bones, opened by the test, at 5,025 a seat and 60 seconds a turn. That leaves an odd 9,849 to win.
abstract contract BonesFixture is HubFixture {
    uint256 internal constant STAKE = 5025;
    uint256 internal constant PRIZE = 9849;
    bytes internal constant CONFIG = abi.encode(STAKE, 60);

    Bones internal bones;

    function setUp() public virtual override {
        super.setUp();
        bones = Bones(deploy(type(Bones).name, ""));
        hub.setGame(address(bones), true, DEVELOPER);
        _openBones(CONFIG);
    }

    function _openBones(bytes memory config) internal returns (uint256) {
        return hub.openLobby(address(bones), address(token), config, "", nobody());
    }

    function _seatBoth() internal {
        _stake(1, ALICE, STAKE);
        _stake(1, BOB, STAKE);
    }

    /// @notice Alice has seat 0 and wins the toss.
    function _begin() internal {
        _seatBoth();
        hub.startLobby(1, "");
        provider.deliver(1, 0);
    }

    function _act(address actor, bytes memory action) internal {
        vm.prank(actor);
        hub.submitLobbyAction(1, action);
    }

    function _land(uint8 face) internal {
        provider.deliver(provider.requestCount(), bytes1(face - 1));
    }

    function _roll(address player, uint8 face) internal {
        _act(player, abi.encode(0, 0));
        _land(face);
    }

    function _turn(address player, uint8 face, uint8 column) internal {
        _roll(player, face);
        _act(player, abi.encode(1, column));
    }

    /// @notice A state from this very second, spelled out without the game's codec.
    function _state(uint8 turn, uint8 die, uint8 quitter, bytes9 alice, bytes9 bob)
        internal
        view
        returns (bytes memory)
    {
        return abi.encodePacked(ALICE, BOB, uint64(block.timestamp), turn, die, quitter, alice, bob);
    }

    function _assertState(bytes memory expected) internal view {
        vm.assertEq(hub.getLobby(1).gameState, expected);
    }
}
