// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Rps} from "../../src/games/rps/Rps.sol";
import {LobbyPhase, SettlementMode} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, DEVELOPER, HubFixture, nobody, padded} from "../HubFixture.sol";
import {deploy, vm} from "../Vm.sol";

uint8 constant ROCK = 1;
uint8 constant PAPER = 2;
uint8 constant SCISSORS = 3;
bytes32 constant SALT = "salt";

/// @notice Lobby 1 is opened by the test, at 5,025 a seat, 60 seconds a stage and two wins. An odd 9,849 is to be won.
abstract contract RpsFixture is HubFixture {
    uint256 internal constant STAKE = 5025;
    uint256 internal constant PRIZE = 9849;
    uint64 internal constant DEADLINE = 1_000_060;
    bytes internal constant CONFIG = abi.encode(STAKE, 60, 2);

    Rps internal rps;

    function setUp() public virtual override {
        super.setUp();
        rps = Rps(deploy(type(Rps).name, ""));
        hub.setGame(address(rps), true, DEVELOPER);
        _openRps(CONFIG);
    }

    function _openRps(bytes memory config) internal returns (uint256) {
        return hub.openLobby(address(rps), address(token), config, "", nobody());
    }

    function _begin() internal {
        _stake(1, ALICE, STAKE);
        _stake(1, BOB, STAKE);
        hub.startLobby(1, "");
    }

    function _act(address actor, bytes memory action) internal {
        vm.prank(actor);
        hub.submitLobbyAction(1, action);
    }

    function _commitment(uint8 round, address player, uint8 pick) internal view returns (bytes32) {
        return keccak256(abi.encode(hub, 1, round, player, pick, SALT));
    }

    function _commit(uint8 round, address player, uint8 pick) internal {
        _act(player, abi.encode(0, 0, _commitment(round, player, pick)));
    }

    function _reveal(address player, uint8 pick) internal {
        _act(player, abi.encode(1, pick, SALT));
    }

    function _playRound(uint8 round, uint8 alice, uint8 bob) internal {
        _commit(round, ALICE, alice);
        _commit(round, BOB, bob);
        _reveal(BOB, bob);
        _reveal(ALICE, alice);
    }

    /// @notice The whole state, spelled out without the game's codec.
    /// @param score The bytes of `round`, `wins`, `quitter` and `abandoned`.
    /// @param picks The bytes of `picks` and `lastPicks`.
    function _assertState(uint64 since, bytes5 score, bytes32 alice, bytes32 bob, bytes3 picks) internal view {
        vm.assertEq(hub.getLobby(1).gameState, abi.encodePacked(ALICE, BOB, since, score, alice, bob, picks));
    }

    function _assertWonBy(address winner) internal view {
        _assertPhase(1, LobbyPhase.RESOLVED);
        _assertBalance(winner, PRIZE);
    }

    function _claimHalves() internal {
        vm.assertEq(uint256(hub.getSettlement(1).mode), uint256(SettlementMode.CLAIMABLE));
        hub.claimWinnings(1, padded(BOB), "");
        hub.claimWinnings(1, padded(ALICE), "");
        _assertBalance(ALICE, 4925);
        _assertBalance(BOB, 4924);
    }
}
