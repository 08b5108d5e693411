// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IPvpHubEvents} from "../../src/hub/IPvpHubEvents.sol";
import {PvpHub} from "../../src/hub/PvpHub.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, DEVELOPER, HubFixture} from "../HubFixture.sol";
import {LogReader} from "../LogReader.sol";
import {deploy, vm} from "../Vm.sol";

contract GovernanceEventsTest is HubFixture, LogReader, IPvpHubEvents {
    function testStartsTheChainInTheConstructor() public {
        vm.recordLogs();
        vm.roll(1234);
        hub = PvpHub(deploy(type(PvpHub).name, abi.encode(ALICE, BOB)));
        _readFromStart(address(hub));
        _next();
        emit OwnerSet(ALICE, 0, digest, time);
        _same();
        _next();
        emit FeeRateSet(address(this), 1, digest, time, 200);
        _same();
        _next();
        emit FeeSplitSet(address(this), 2, digest, time, 2500, 2500, 2500);
        _same();
        _next();
        emit FeeRecipientsSet(address(this), 3, digest, time, BOB, BOB, BOB);
        _same();
        _end();
        vm.assertEq(hub.startBlock(), 1234);
    }

    function testLogsListings() public {
        _record(address(hub));
        hub.setGame(address(game), true, CAROL);
        hub.setToken(address(token), false);
        hub.setOperator(BOB, true);
        hub.setRandomnessProvider(address(provider));
        _read();
        _next();
        emit GameSet(address(game), seq, digest, time, true, CAROL);
        _same();
        _next();
        emit TokenSet(address(token), seq, digest, time, false);
        _same();
        _next();
        emit OperatorSet(BOB, seq, digest, time, true);
        _same();
        _next();
        emit RandomnessProviderSet(address(provider), seq, digest, time);
        _same();
        _end();
    }

    function testLogsFeeTermsAndAWithdrawal() public {
        _openIn(LobbyPhase.RESOLVED);
        _record(address(hub));
        hub.setFeeRate(77);
        hub.setFeeSplit(1, 2, 3);
        hub.setFeeRecipients(ALICE, BOB, CAROL);
        vm.prank(DEVELOPER);
        hub.withdrawFeesTo(address(token), CAROL);
        _read();
        _next();
        emit FeeRateSet(address(this), seq, digest, time, 77);
        _same();
        _next();
        emit FeeSplitSet(address(this), seq, digest, time, 1, 2, 3);
        _same();
        _next();
        emit FeeRecipientsSet(address(this), seq, digest, time, ALICE, BOB, CAROL);
        _same();
        _next();
        emit FeesWithdrawn(address(token), seq, digest, time, DEVELOPER, CAROL, 50);
        _same();
        _end();
    }

    function testLogsAChangeOfOwner() public {
        _record(address(hub));
        hub.transferOwnership(ALICE);
        vm.prank(ALICE);
        hub.acceptOwnership();
        _read();
        _next();
        emit OwnershipOffered(ALICE, seq, digest, time);
        _same();
        _next();
        emit OwnerSet(ALICE, seq, digest, time);
        _same();
        _end();
    }
}
