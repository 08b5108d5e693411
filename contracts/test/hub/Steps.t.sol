// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {PvpHub} from "../../src/hub/PvpHub.sol";
import {LobbyContext, LobbyPhase, PvpStepResult} from "../../src/interfaces/PvpTypes.sol";
import {BOB, CAROL, HubFixture, nobody, only, resolution, stepTo} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";

contract StepsTest is HubFixture {
    function testCountsAStartAnActionAndRandomnessAsOneStepEach() public {
        uint256 id = _openStaked();
        bytes memory start = stepTo(LobbyPhase.IN_PROGRESS);
        vm.expectCall(address(game), abi.encodeCall(game.onLobbyStart, (hub.getLobby(id), CAROL, start)));
        vm.prank(CAROL);
        hub.startLobby(id, start);
        _assertStep(id, 1, "next");

        bytes memory action = stepTo(LobbyPhase.WAITING_RANDOMNESS);
        vm.expectCall(address(game), abi.encodeCall(game.onPlayerAction, (hub.getLobby(id), CAROL, action)));
        vm.prank(CAROL);
        hub.submitLobbyAction(id, action);
        _assertStep(id, 2, "next");

        vm.expectCall(address(game), abi.encodeCall(game.onRandomness, (hub.getLobby(id), "luck")));
        provider.deliver(1, "luck");
        _assertStep(id, 3, abi.encode(bytes32("luck")));
    }

    function testStartsOnlyWhileWaitingForPlayers() public {
        for (uint8 i = 2; i < 7; ++i) {
            uint256 id = _openIn(LobbyPhase(i));
            _expectWrongPhase(id, LobbyPhase(i));
            hub.startLobby(id, stepTo(LobbyPhase.IN_PROGRESS));
        }
    }

    function testActsOnlyInProgressOrWhenAnActionIsAwaited() public {
        for (uint8 i = 1; i < 7; ++i) {
            LobbyPhase phase = LobbyPhase(i);
            uint256 id = _openIn(phase);
            bool allowed = phase == LobbyPhase.IN_PROGRESS || phase == LobbyPhase.WAITING_PLAYER_ACTION;
            if (!allowed) _expectWrongPhase(id, phase);
            hub.submitLobbyAction(id, stepTo(LobbyPhase.IN_PROGRESS));
            _assertPhase(id, allowed ? LobbyPhase.IN_PROGRESS : phase);
        }
    }

    function testRefusesTheTenInvalidStepsFromEveryHook() public {
        uint256 waiting = _open();
        uint256 running = _openIn(LobbyPhase.IN_PROGRESS);
        _openIn(LobbyPhase.WAITING_RANDOMNESS);
        uint8[10] memory phases = [0, 1, 3, 6, 0, 1, 2, 4, 5, 6];
        for (uint256 i; i < 10; ++i) {
            bytes memory step = abi.encode(PvpStepResult("", LobbyPhase(phases[i]), i >= 4, nobody()));
            bytes memory values = abi.encode(phases[i], i >= 4);
            game.setRandomnessStep(step);
            expectError(PvpHub.InvalidStep.selector, values);
            hub.startLobby(waiting, step);
            expectError(PvpHub.InvalidStep.selector, values);
            hub.submitLobbyAction(running, step);
            expectError(PvpHub.InvalidStep.selector, values);
            provider.deliver(1, 0);
        }
    }

    function testLetsRandomnessAskForMoreAndThenResolve() public {
        uint256 id = _openIn(LobbyPhase.WAITING_RANDOMNESS);
        game.setRandomnessStep(stepTo(LobbyPhase.WAITING_RANDOMNESS));
        provider.deliver(1, 0);
        game.setRandomnessStep(resolution(only(BOB)));
        provider.deliver(2, 0);
        _assertStep(id, 3, "over");
        _assertBalance(BOB, 9800);
    }

    function testTakesOneAnswerAndOnlyFromTheProviderAsked() public {
        _openIn(LobbyPhase.WAITING_RANDOMNESS);
        expectError(PvpHub.UnknownRequest.selector, abi.encode(address(this), 1));
        hub.fulfillRandomness(1, 0);
        game.setRandomnessStep(stepTo(LobbyPhase.WAITING_RANDOMNESS));
        provider.deliver(1, 0);
        expectError(PvpHub.UnknownRequest.selector, abi.encode(provider, 1));
        provider.deliver(1, 0);
    }

    function testIgnoresALateAnswerForACancelledLobby() public {
        uint256 id = _openIn(LobbyPhase.WAITING_RANDOMNESS);
        hub.cancelLobby(id, "");
        game.setRandomnessStep(resolution(only(BOB)));
        uint256 events = hub.eventCount();
        provider.deliver(1, 0);
        _assertPhase(id, LobbyPhase.CANCELLED);
        _assertStep(id, 1, "next");
        _assertBalance(address(hub), 10_000);
        vm.assertEq(hub.eventCount(), events);
    }

    function testRefusesARequestIdThatIsStillOpen() public {
        _openIn(LobbyPhase.WAITING_RANDOMNESS);
        uint256 id = _open();
        provider.setRequestCount(0);
        expectError(PvpHub.RequestIdInUse.selector, abi.encode(provider, 1));
        hub.startLobby(id, stepTo(LobbyPhase.WAITING_RANDOMNESS));
    }

    function _assertStep(uint256 id, uint256 step, bytes memory state) private view {
        LobbyContext memory ctx = hub.getLobby(id);
        vm.assertEq(ctx.step, step);
        vm.assertEq(ctx.gameState, state);
    }
}
