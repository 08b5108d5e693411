// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {DevToken} from "../src/dev/DevToken.sol";
import {HubLedger} from "../src/hub/HubLedger.sol";
import {PvpHub} from "../src/hub/PvpHub.sol";
import {LobbyPhase, PvpStepResult} from "../src/interfaces/PvpTypes.sol";
import {InstantRandomness} from "./mocks/InstantRandomness.sol";
import {ScriptedGame} from "./mocks/ScriptedGame.sol";
import {deploy, expectError, vm} from "./Vm.sol";

address constant ALICE = address(0xa11ce);
address constant BOB = address(0xb0b);
address constant CAROL = address(0xca401);
address constant DEVELOPER = address(0xde7);
address constant TREASURY = address(0x7ea);

function only(address account) pure returns (address[] memory list) {
    list = new address[](1);
    list[0] = account;
}

function both(address first, address second) pure returns (address[] memory list) {
    list = new address[](2);
    (list[0], list[1]) = (first, second);
}

function nobody() pure returns (address[] memory) {
    return new address[](0);
}

function padded(address account) pure returns (bytes32) {
    return bytes32(uint256(uint160(account)));
}

/// @notice The action that takes a `ScriptedGame` to `phase`.
function stepTo(LobbyPhase phase) pure returns (bytes memory) {
    return abi.encode(PvpStepResult("next", phase, phase == LobbyPhase.WAITING_RANDOMNESS, nobody()));
}

function resolution(address[] memory recipients) pure returns (bytes memory) {
    return abi.encode(PvpStepResult("over", LobbyPhase.RESOLVED, false, recipients));
}

/// @notice A hub that the test owns, with a scripted game, a plain token and a trivial provider.
abstract contract HubFixture {
    PvpHub internal hub;
    ScriptedGame internal game;
    DevToken internal token;
    InstantRandomness internal provider;

    function setUp() public virtual {
        vm.warp(1_000_000);
        vm.roll(1000);
        hub = PvpHub(deploy(type(PvpHub).name, abi.encode(address(this), TREASURY)));
        game = ScriptedGame(deploy(type(ScriptedGame).name, ""));
        provider = InstantRandomness(deploy(type(InstantRandomness).name, ""));
        hub.setGame(address(game), true, DEVELOPER);
        hub.setRandomnessProvider(address(provider));
        _useToken(type(DevToken).name);
    }

    function _useToken(string memory name) internal returns (address deployed) {
        deployed = deploy(name, "");
        token = DevToken(deployed);
        hub.setToken(deployed, true);
    }

    function _open() internal returns (uint256) {
        return _open("", "", nobody());
    }

    function _open(bytes memory config, bytes memory openData, address[] memory invitees) internal returns (uint256) {
        return hub.openLobby(address(game), address(token), config, openData, invitees);
    }

    function _fund(address player, uint256 amount) internal {
        token.mint(player, amount);
        vm.prank(player);
        token.approve(address(hub), amount);
    }

    /// @dev One call, so that it can follow an `expectError`.
    function _enter(uint256 lobbyId, address player, uint256 stake, bytes memory entryData) internal {
        vm.prank(player);
        hub.enterLobby(lobbyId, stake, entryData);
    }

    function _stake(uint256 lobbyId, address player, uint256 stake) internal {
        _fund(player, stake);
        _enter(lobbyId, player, stake, "");
    }

    /// @notice A pot of 10,000, of which 9,800 is distributable: 6,000 from Alice and 4,000 from Bob.
    function _openStaked() internal returns (uint256 lobbyId) {
        lobbyId = _open();
        _stake(lobbyId, ALICE, 6000);
        _stake(lobbyId, BOB, 4000);
    }

    /// @notice A staked lobby, taken to any phase but `NONE`. A resolved one is claimable.
    function _openIn(LobbyPhase phase) internal returns (uint256 lobbyId) {
        lobbyId = _openStaked();
        if (phase == LobbyPhase.CANCELLED) hub.cancelLobby(lobbyId, "");
        else if (phase != LobbyPhase.WAITING_FOR_PLAYERS) hub.startLobby(lobbyId, stepTo(phase));
    }

    function _expectWrongPhase(uint256 lobbyId, LobbyPhase phase) internal {
        expectError(HubLedger.WrongPhase.selector, abi.encode(lobbyId, phase));
    }

    function _assertPhase(uint256 lobbyId, LobbyPhase phase) internal view {
        vm.assertEq(uint256(hub.getLobby(lobbyId).phase), uint256(phase), "phase");
    }

    function _assertBalance(address account, uint256 amount) internal view {
        vm.assertEq(token.balanceOf(account), amount, "balance");
    }
}
