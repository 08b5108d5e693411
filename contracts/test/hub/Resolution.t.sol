// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {HubSettlement} from "../../src/hub/HubSettlement.sol";
import {LobbyPhase, SettlementMode} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, both, CAROL, HubFixture, nobody, only, resolution} from "../HubFixture.sol";
import {SilentToken} from "../mocks/SilentToken.sol";
import {expectError, vm} from "../Vm.sol";

contract ResolutionTest is HubFixture {
    function testPaysOneRecipientAtOnce() public {
        uint256 id = _openStaked();
        _assertSettlement(id, abi.encode(SettlementMode.NONE, 0, 0, 0, 0, false));
        hub.startLobby(id, resolution(only(CAROL)));
        _assertPhase(id, LobbyPhase.RESOLVED);
        _assertBalance(CAROL, 9800);
        _assertSettlement(id, abi.encode(SettlementMode.IMMEDIATE, 200, 9800, 0, CAROL, false));
    }

    function testHoldsThePotForClaimsWithNoneOrSeveralRecipients() public {
        address[][3] memory lists = [nobody(), both(ALICE, BOB), both(ALICE, ALICE)];
        for (uint256 i; i < 3; ++i) {
            uint256 id = _openStaked();
            hub.startLobby(id, resolution(lists[i]));
            _assertSettlement(id, abi.encode(SettlementMode.CLAIMABLE, 200, 9800, 9800, 0, false));
        }
        _assertBalance(address(hub), 30_000);
    }

    function testRefusesTheZeroAddressAnywhereAmongTheRecipients() public {
        uint256 id = _openStaked();
        expectError(HubSettlement.ZeroRecipient.selector, abi.encode(id));
        hub.startLobby(id, resolution(only(address(0))));
        expectError(HubSettlement.ZeroRecipient.selector, abi.encode(id));
        hub.startLobby(id, resolution(both(ALICE, address(0))));
    }

    function testPaysInATokenThatReturnsNothing() public {
        _useToken(type(SilentToken).name);
        hub.startLobby(_openStaked(), resolution(only(BOB)));
        _assertBalance(BOB, 9800);
    }

    function testNeverAsksATokenToMoveNothing() public {
        _useToken(type(SilentToken).name);
        uint256 id = _open();
        _stake(id, ALICE, 0);
        hub.startLobby(id, resolution(only(ALICE)));
        _assertSettlement(id, abi.encode(SettlementMode.IMMEDIATE, 0, 0, 0, ALICE, false));

        id = _open();
        _stake(id, ALICE, 0);
        hub.cancelLobby(id, "");
        hub.claimRefund(id, ALICE);
        vm.assertTrue(hub.isRefunded(id, ALICE));
    }

    function _assertSettlement(uint256 id, bytes memory expected) private view {
        vm.assertEq(abi.encode(hub.getSettlement(id)), expected);
    }
}
