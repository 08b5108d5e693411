// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {HubLedger} from "../../src/hub/HubLedger.sol";
import {PvpHub} from "../../src/hub/PvpHub.sol";
import {LobbyOpenResult, LobbyPhase, PvpStepResult} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, HubFixture, nobody} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";

contract SizeLimitsTest is HubFixture {
    uint256 private constant LIMIT = 16_384;

    function testOpensAndEntersAtEveryLimit() public {
        address[] memory invitees = new address[](256);
        invitees[255] = ALICE;
        uint256 id = _open(new bytes(4096), new bytes(LIMIT), invitees);
        _enter(id, ALICE, 0, new bytes(LIMIT));
        hub.cancelLobby(id, new bytes(LIMIT));
        vm.assertEq(hub.getLobby(id).gameState.length, LIMIT);
    }

    function testRefusesALargerConfigOrInviteeList() public {
        expectError(PvpHub.ConfigTooLarge.selector, abi.encode(4097, 4096));
        _open(new bytes(4097), "", nobody());
        expectError(PvpHub.TooManyInvitees.selector, abi.encode(257, 256));
        _open("", "", new address[](257));
    }

    function testRefusesLargerDataEverywhere() public {
        uint256 waiting = _open();
        uint256 running = _openIn(LobbyPhase.IN_PROGRESS);
        uint256 resolved = _openIn(LobbyPhase.RESOLVED);
        bytes memory data = new bytes(LIMIT + 1);
        _expectOverLimit(HubLedger.DataTooLarge.selector);
        _open("", data, nobody());
        _expectOverLimit(HubLedger.DataTooLarge.selector);
        _enter(waiting, ALICE, 0, data);
        _expectOverLimit(HubLedger.DataTooLarge.selector);
        hub.startLobby(waiting, data);
        _expectOverLimit(HubLedger.DataTooLarge.selector);
        hub.submitLobbyAction(running, data);
        _expectOverLimit(HubLedger.DataTooLarge.selector);
        hub.cancelLobby(waiting, data);
        _expectOverLimit(HubLedger.DataTooLarge.selector);
        hub.claimWinnings(resolved, 0, data);
    }

    function testRefusesALargerStateFromAnOpeningAnEntryOrAStep() public {
        uint256 id = _openIn(LobbyPhase.WAITING_RANDOMNESS);
        bytes memory state = new bytes(LIMIT + 1);
        game.setEntryState(state);
        game.setRandomnessStep(abi.encode(PvpStepResult(state, LobbyPhase.IN_PROGRESS, false, nobody())));
        vm.mockCall(address(game), bytes.concat(game.onLobbyOpen.selector), abi.encode(LobbyOpenResult(0, state)));
        _expectOverLimit(PvpHub.StateTooLarge.selector);
        _open();
        _expectOverLimit(PvpHub.StateTooLarge.selector);
        _enter(id, ALICE, 0, "");
        _expectOverLimit(PvpHub.StateTooLarge.selector);
        provider.deliver(1, 0);
    }

    function _expectOverLimit(bytes4 selector) private {
        expectError(selector, abi.encode(LIMIT + 1, LIMIT));
    }
}
