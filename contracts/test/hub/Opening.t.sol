// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {PvpHub} from "../../src/hub/PvpHub.sol";
import {LobbyContext, LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {
    ALICE,
    BOB,
    both,
    CAROL,
    DEVELOPER,
    HubFixture,
    nobody,
    only,
    resolution,
    stepTo,
    TREASURY
} from "../HubFixture.sol";
import {InstantRandomness} from "../mocks/InstantRandomness.sol";
import {ScriptedGame} from "../mocks/ScriptedGame.sol";
import {deploy, expectError, vm} from "../Vm.sol";

contract OpeningTest is HubFixture {
    function testNumbersLobbiesFromOne() public {
        vm.assertEq(hub.lobbyCount(), 0);
        vm.assertEq(_open(), 1);
        vm.assertEq(_open(), 2);
        vm.assertEq(hub.lobbyCount(), 2);
    }

    function testShowsTheGameAnUnopenedLobbyAndStoresItsAnswer() public {
        LobbyContext memory ctx = LobbyContext(1, 0, ALICE, address(token), 0, 0, 0, 200, 0, LobbyPhase.NONE, "cfg", "");
        game.setLobbyKey("key");
        vm.expectCall(address(game), abi.encodeCall(game.onLobbyOpen, (ctx, ALICE, "state")));
        vm.prank(ALICE);
        _open("cfg", "state", nobody());

        (ctx.lobbyKey, ctx.phase, ctx.gameState) = ("key", LobbyPhase.WAITING_FOR_PLAYERS, "state");
        vm.assertEq(abi.encode(hub.getLobby(1)), abi.encode(ctx));
        vm.assertEq(hub.getLobbyGame(1), address(game));
        _assertBalance(address(hub), 0);
    }

    function testRefusesAnUnlistedGameOrToken() public {
        expectError(PvpHub.GameNotAllowed.selector, abi.encode(BOB));
        hub.openLobby(BOB, address(token), "", "", nobody());
        expectError(PvpHub.TokenNotAllowed.selector, abi.encode(BOB));
        hub.openLobby(address(game), BOB, "", "", nobody());
    }

    function testRefusesUntilThereIsAProvider() public {
        hub = PvpHub(deploy(type(PvpHub).name, abi.encode(address(this), TREASURY)));
        hub.setGame(address(game), true, DEVELOPER);
        hub.setToken(address(token), true);
        expectError(PvpHub.NoRandomnessProvider.selector, "");
        _open();
    }

    function testPassesOnTheGamesRefusal() public {
        vm.mockCallRevert(address(game), bytes.concat(game.onLobbyOpen.selector), "refused");
        vm.expectRevert("refused");
        _open();
    }

    function testAdmitsOnlyInviteesAndNotTheOpener() public {
        uint256 id = _open("", "", both(ALICE, BOB));
        _stake(id, BOB, 1);
        vm.assertTrue(hub.isInvited(id, ALICE));
        expectError(PvpHub.NotInvited.selector, abi.encode(id, CAROL));
        _enter(id, CAROL, 0, "");
        expectError(PvpHub.NotInvited.selector, abi.encode(id, address(this)));
        _enter(id, address(this), 0, "");
        vm.assertTrue(hub.isInvited(_open(), CAROL));
    }

    function testKeepsAKeyUniqueWithinItsGameForGood() public {
        game.setLobbyKey("key");
        hub.cancelLobby(_open(), "");
        expectError(PvpHub.LobbyKeyTaken.selector, abi.encode(bytes32("key"), 1));
        _open();
        vm.assertEq(hub.lobbyByKey(address(game), "key"), 1);

        game = ScriptedGame(deploy(type(ScriptedGame).name, ""));
        game.setLobbyKey("key");
        hub.setGame(address(game), true, DEVELOPER);
        _open();
        vm.assertEq(hub.lobbyByKey(address(game), "key"), 2);
    }

    function testFallsBackToTheDefaultOperator() public {
        hub.setOperator(CAROL, true);
        uint256 listed = _openUnder(CAROL);
        vm.assertEq(hub.getLobbyOperator(_openUnder(BOB)), TREASURY);
        vm.assertEq(hub.getLobbyOperator(_open()), TREASURY);
        hub.setOperator(CAROL, false);
        vm.assertEq(hub.getLobbyOperator(_openUnder(CAROL)), TREASURY);
        vm.assertEq(hub.getLobbyOperator(listed), CAROL);
    }

    function testFixesTheFeeRateAtOpening() public {
        uint256 id = _openStaked();
        hub.setFeeRate(1000);
        hub.startLobby(id, resolution(only(ALICE)));
        _assertBalance(ALICE, 9800);
        hub.startLobby(_openStaked(), resolution(only(BOB)));
        _assertBalance(BOB, 9000);
    }

    function testFixesTheProviderAtOpening() public {
        uint256 id = _open();
        InstantRandomness next = InstantRandomness(deploy(type(InstantRandomness).name, ""));
        hub.setRandomnessProvider(address(next));
        hub.startLobby(id, stepTo(LobbyPhase.WAITING_RANDOMNESS));
        vm.assertEq(hub.getLobbyProvider(id), address(provider));
        vm.assertEq(next.requestCount(), 0);

        // Both providers now have a request 1, each for its own lobby.
        uint256 later = _openIn(LobbyPhase.WAITING_RANDOMNESS);
        next.deliver(1, 0);
        _assertPhase(later, LobbyPhase.WAITING_PLAYER_ACTION);
        _assertPhase(id, LobbyPhase.WAITING_RANDOMNESS);
        provider.deliver(1, 0);
        _assertPhase(id, LobbyPhase.WAITING_PLAYER_ACTION);
    }

    function _openUnder(address operator) private returns (uint256) {
        return hub.openLobby(address(game), address(token), "", "", nobody(), operator);
    }
}
