// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {VRFV2PlusClient} from "@chainlink/contracts/src/v0.8/vrf/dev/libraries/VRFV2PlusClient.sol";
import {VRFCoordinatorV2_5Mock} from "@chainlink/contracts/src/v0.8/vrf/mocks/VRFCoordinatorV2_5Mock.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {VrfRandomness} from "../../src/randomness/VrfRandomness.sol";
import {ALICE, CAROL, HubFixture, stepTo} from "../HubFixture.sol";
import {deploy, expectError, vm} from "../Vm.sol";

/// @notice Against Chainlink's own mock. Each lobby has a pot of 10,000, which is the least that the provider pays for.
contract VrfTest is HubFixture {
    bytes32 private constant KEY_HASH = keccak256("lane");
    uint96 private constant FUNDS = 100 ether;

    VRFCoordinatorV2_5Mock private coordinator;
    VrfRandomness private vrf;
    uint256 private subscription;

    function setUp() public override {
        super.setUp();
        coordinator = _deployCoordinator();
        subscription = coordinator.createSubscription();
        coordinator.fundSubscription(subscription, FUNDS);
        coordinator.fundSubscriptionWithNative{value: FUNDS}(subscription);
        _useProvider(500_000, false);
    }

    function testAsksAsChainlinksOwnLibraryWouldAndPaysInEitherCoin() public {
        for (uint256 id = 1; id <= 2; ++id) {
            bool paysNative = id == 2;
            _useProvider(500_000, paysNative);
            bytes memory extraArgs = VRFV2PlusClient._argsToBytes(VRFV2PlusClient.ExtraArgsV1(paysNative));
            VRFV2PlusClient.RandomWordsRequest memory request =
                VRFV2PlusClient.RandomWordsRequest(KEY_HASH, subscription, 3, 500_000, 1, extraArgs);
            vm.expectCall(address(coordinator), abi.encodeCall(coordinator.requestRandomWords, request));
            _ask();
            _answer(id, 7);
            _assertWord(id, 7);
            (uint96 link, uint96 native,,,) = coordinator.getSubscription(subscription);
            vm.assertTrue(link < FUNDS && (native < FUNDS) == paysNative);
        }
    }

    function testLosesNoWordWhateverTheCallbacksGas(uint16 moreGas, uint256 word) public {
        _useProvider(100_000 + uint32(moreGas) * 2, false);
        _ask();
        _answer(1, word);
        if (vrf.isDeliverable(1)) vrf.deliver(1);
        _assertWord(1, word);
    }

    function testKeepsAWordThatTheGameRefusesEvenAZeroAndDeliversItOnce() public {
        _ask();
        vm.assertFalse(vrf.isDeliverable(1));
        _expectStatus(VrfRandomness.Status.SENT);
        vrf.deliver(1);

        game.setRandomnessStep(hex"00");
        _answer(1, 0);
        vm.expectRevert();
        vrf.deliver(1);
        vm.assertTrue(vrf.isDeliverable(1));

        game.setRandomnessStep("");
        vm.prank(CAROL);
        vrf.deliver(1);
        _assertWord(1, 0);
        _expectStatus(VrfRandomness.Status.NONE);
        vrf.deliver(1);
    }

    function testLeavesAStepThatAsksAgainUntilTheCallbackIsOver() public {
        _useProvider(2_000_000, false);
        _ask();
        game.setRandomnessStep(stepTo(LobbyPhase.WAITING_RANDOMNESS));
        _answer(1, 7);
        vm.assertEq(hub.getLobby(1).step, 1);

        vrf.deliver(1);
        game.setRandomnessStep("");
        _answer(2, 8);
        _assertWord(1, 8);
    }

    function testChangesNothingWithALateWordForACancelledLobby() public {
        _ask();
        hub.cancelLobby(1, "");
        uint256 events = hub.eventCount();
        _answer(1, 7);
        vm.assertEq(hub.eventCount(), events);
        vm.assertFalse(vrf.isDeliverable(1));
    }

    function testGivesARequestNoSecondRoll() public {
        _ask();
        _expectStatus(VrfRandomness.Status.SENT);
        vrf.ask(1);

        game.setRandomnessStep(hex"00");
        _answer(1, 7);
        _expectStatus(VrfRandomness.Status.ANSWERED);
        vrf.ask(1);
        expectError(VrfRandomness.UnknownRequest.selector, abi.encode(coordinator, 1));
        vm.prank(address(coordinator));
        vrf.rawFulfillRandomWords(1, new uint256[](1));
    }

    function testTakesRequestsFromTheHubAndWordsFromTheCoordinatorAlone() public {
        _ask();
        expectError(VrfRandomness.NotHub.selector, abi.encode(this));
        vrf.requestRandomness(1);
        expectError(VrfRandomness.UnknownRequest.selector, abi.encode(this, 1));
        vrf.rawFulfillRandomWords(1, new uint256[](1));
    }

    function testPaysForNoSmallPotAndLetsItBeCancelled() public {
        _stake(_open(), ALICE, 9999);
        hub.startLobby(1, stepTo(LobbyPhase.WAITING_RANDOMNESS));
        expectError(VrfRandomness.PotTooSmall.selector, abi.encode(9999, 10_000));
        vrf.ask(1);
        expectError(VRFCoordinatorV2_5Mock.InvalidRequest.selector, "");
        _answer(1, 7);

        hub.cancelLobby(1, "");
        expectError(VrfRandomness.LobbyNotWaiting.selector, abi.encode(1));
        vrf.ask(1);
    }

    function testTakesTheStepThoughTheCoordinatorRefusesAndAsksLater() public {
        coordinator.removeConsumer(subscription, address(vrf));
        _ask();
        _assertPhase(1, LobbyPhase.WAITING_RANDOMNESS);

        coordinator.addConsumer(subscription, address(vrf));
        vm.prank(CAROL);
        vrf.ask(1);
        _answer(1, 7);
        _assertWord(1, 7);
    }

    function testLetsNoGasLimitTakeTheStepAndLeaveItsRequestUnsent() public {
        _openStaked();
        bytes memory start = abi.encodeCall(hub.startLobby, (1, stepTo(LobbyPhase.WAITING_RANDOMNESS)));
        bool started;
        for (uint256 gas = 50_000; !started; gas += 2000) {
            (started,) = address(hub).call{gas: gas}(start);
        }
        _answer(1, 7);
        _assertWord(1, 7);
    }

    function testFollowsOnlyTheCoordinatorToASuccessorWhoseIdsStartAgain() public {
        _ask();
        address successor = address(_deployCoordinator());
        expectError(VrfRandomness.NotCoordinator.selector, abi.encode(this));
        vrf.setCoordinator(successor);
        vm.prank(address(coordinator));
        vrf.setCoordinator(successor);

        // Chainlink's mock cannot take a subscription over.
        vm.mockCall(successor, abi.encodePacked(coordinator.requestRandomWords.selector), abi.encode(1));
        _ask();
        vm.prank(successor);
        vrf.rawFulfillRandomWords(1, new uint256[](1));
        _answer(1, 7);
        _assertWord(1, 7);
        _assertWord(2, 0);
    }

    function _deployCoordinator() private returns (VRFCoordinatorV2_5Mock) {
        return VRFCoordinatorV2_5Mock(deploy(type(VRFCoordinatorV2_5Mock).name, abi.encode(1e15, 1 gwei, 4e15)));
    }

    function _useProvider(uint32 callbackGas, bool paysNative) private {
        VrfRandomness.MinPot[] memory minPots = new VrfRandomness.MinPot[](1);
        minPots[0] = VrfRandomness.MinPot(address(token), 10_000);
        VrfRandomness.Terms memory terms = VrfRandomness.Terms(KEY_HASH, subscription, 3, callbackGas, paysNative);
        vrf = VrfRandomness(deploy(type(VrfRandomness).name, abi.encode(hub, coordinator, terms, minPots)));
        coordinator.addConsumer(subscription, address(vrf));
        hub.setRandomnessProvider(address(vrf));
    }

    function _ask() private {
        _openIn(LobbyPhase.WAITING_RANDOMNESS);
    }

    function _answer(uint256 vrfId, uint256 word) private {
        uint256[] memory words = new uint256[](1);
        words[0] = word;
        coordinator.fulfillRandomWordsWithOverride(vrfId, address(vrf), words);
    }

    function _expectStatus(VrfRandomness.Status status) private {
        expectError(VrfRandomness.WrongStatus.selector, abi.encode(1, status));
    }

    function _assertWord(uint256 lobbyId, uint256 word) private view {
        vm.assertEq(hub.getLobby(lobbyId).gameState, abi.encode(word));
    }
}
