// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {HubFees} from "../../src/hub/HubFees.sol";
import {HubGovernance} from "../../src/hub/HubGovernance.sol";
import {PvpHub} from "../../src/hub/PvpHub.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, DEVELOPER, HubFixture, nobody, padded, resolution, stepTo} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";

contract GovernanceTest is HubFixture {
    function testKeepsEverySettingToTheOwner() public {
        bytes[8] memory calls = [
            abi.encodeCall(hub.setGame, (address(game), true, CAROL)),
            abi.encodeCall(hub.setToken, (address(token), false)),
            abi.encodeCall(hub.setOperator, (CAROL, true)),
            abi.encodeCall(hub.setRandomnessProvider, (address(provider))),
            abi.encodeCall(hub.setFeeRate, (1)),
            abi.encodeCall(hub.setFeeSplit, (1, 2, 3)),
            abi.encodeCall(hub.setFeeRecipients, (CAROL, CAROL, CAROL)),
            abi.encodeCall(hub.transferOwnership, (CAROL))
        ];
        for (uint256 i; i < calls.length; ++i) {
            vm.prank(CAROL);
            (, bytes memory reason) = address(hub).call(calls[i]);
            vm.assertEq(reason, abi.encodeWithSelector(HubGovernance.NotOwner.selector, CAROL));
        }
    }

    function testChangesOwnerOnlyWhenAStandingOfferIsAccepted() public {
        hub.transferOwnership(BOB);
        hub.transferOwnership(ALICE);
        vm.assertEq(hub.owner(), address(this));
        expectError(HubGovernance.NotPendingOwner.selector, abi.encode(BOB));
        vm.prank(BOB);
        hub.acceptOwnership();

        vm.prank(ALICE);
        hub.acceptOwnership();
        vm.assertEq(hub.owner(), ALICE);
        vm.assertEq(hub.pendingOwner(), address(0));
    }

    function testListsOnlyContracts() public {
        expectError(HubGovernance.NotAContract.selector, abi.encode(BOB));
        hub.setGame(BOB, true, DEVELOPER);
        expectError(HubGovernance.NotAContract.selector, abi.encode(BOB));
        hub.setToken(BOB, true);
        expectError(HubGovernance.NotAContract.selector, abi.encode(BOB));
        hub.setRandomnessProvider(BOB);
    }

    function testRefusesTheZeroAddressAsAFeeParty() public {
        expectError(HubGovernance.ZeroAddress.selector, "");
        hub.setOperator(address(0), true);
        for (uint256 i; i < 3; ++i) {
            address[3] memory parties = [ALICE, BOB, CAROL];
            delete parties[i];
            expectError(HubGovernance.ZeroAddress.selector, "");
            hub.setFeeRecipients(parties[0], parties[1], parties[2]);
        }
    }

    function testCapsTheFeeRateAndTheSplit() public {
        hub.setFeeRate(1000);
        expectError(HubFees.FeeTooHigh.selector, abi.encode(1001, 1000));
        hub.setFeeRate(1001);
        hub.setFeeSplit(5000, 4000, 1000);
        expectError(HubFees.SplitExceedsFee.selector, abi.encode(10_001));
        hub.setFeeSplit(5000, 4000, 1001);
    }

    function testStopsOnlyNewLobbiesByDelisting() public {
        uint256 live = _openStaked();
        uint256 cancelled = _openIn(LobbyPhase.CANCELLED);
        hub.setToken(address(token), false);
        expectError(PvpHub.TokenNotAllowed.selector, abi.encode(token));
        _open();
        hub.setGame(address(game), false, DEVELOPER);
        expectError(PvpHub.GameNotAllowed.selector, abi.encode(game));
        _open();

        _stake(live, BOB, 10_000);
        hub.startLobby(live, stepTo(LobbyPhase.WAITING_RANDOMNESS));
        provider.deliver(1, 0);
        hub.submitLobbyAction(live, resolution(nobody()));
        hub.claimWinnings(live, padded(ALICE), "");
        hub.claimRefund(cancelled, ALICE);
        hub.withdrawFees(address(token), DEVELOPER);
        _assertBalance(ALICE, 9800 + 6000);
        _assertBalance(DEVELOPER, 100);
    }
}
