// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IPvpHubEvents} from "../../src/hub/IPvpHubEvents.sol";
import {LobbyOpenResult, LobbyPhase, PvpStepResult, SettlementMode} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, both, CAROL, DEVELOPER, HubFixture, only, resolution, TREASURY} from "../HubFixture.sol";
import {LogReader} from "../LogReader.sol";
import {BlacklistToken} from "../mocks/BlacklistToken.sol";
import {vm} from "../Vm.sol";

/// @dev The values of an event differ from each other, so that two fields in the wrong order show.
contract LobbyEventsTest is HubFixture, LogReader, IPvpHubEvents {
    bytes private constant LONG = "a value that takes more than one word to encode";

    function testLogsAnOpening() public {
        vm.mockCall(address(game), bytes.concat(game.onLobbyOpen.selector), abi.encode(LobbyOpenResult("key", "state")));
        _record(address(hub));
        vm.prank(CAROL);
        _open(LONG, "data", both(ALICE, BOB));
        _read();
        _next();
        emit LobbyOpened(
            1,
            seq,
            digest,
            time,
            address(game),
            address(token),
            CAROL,
            TREASURY,
            address(provider),
            200,
            "key",
            LONG,
            "data",
            "state",
            both(ALICE, BOB)
        );
        _same();
        _end();
    }

    function testLogsAContribution() public {
        uint256 id = _openStaked();
        _stake(id, BOB, 0);
        _fund(ALICE, 30);
        _enter(id, ALICE, 30, "red");
        _fund(BOB, 7);
        game.setEntryState(LONG);
        _record(address(hub));
        _enter(id, BOB, 7, "red");
        _read();
        _next();
        emit Contributed(1, seq, digest, time, 4, BOB, 7, "red", 10_037, 1, 4007, 3, 37, "red", LONG);
        _same();
        _end();
    }

    function testLogsAStartThenItsRequest() public {
        uint256 id = _open();
        provider.setRequestCount(40);
        bytes memory action = abi.encode(PvpStepResult(LONG, LobbyPhase.WAITING_RANDOMNESS, true, only(BOB)));
        _record(address(hub));
        hub.startLobby(id, action);
        _read();
        _next();
        emit ActionCommitted(
            id, seq, digest, time, 1, LobbyPhase.WAITING_RANDOMNESS, address(this), action, LONG, only(BOB)
        );
        _same();
        _next();
        emit RandomnessRequested(id, seq, digest, time, 1, 41);
        _same();
        _end();
    }

    function testLogsRandomnessAResolutionAndAParkedPayout() public {
        BlacklistToken blacklist = BlacklistToken(_useToken(type(BlacklistToken).name));
        hub.setFeeRecipients(CAROL, BOB, TREASURY);
        hub.setFeeSplit(5000, 3000, 1500);
        uint256 id = _openIn(LobbyPhase.WAITING_RANDOMNESS);
        blacklist.setBlacklisted(ALICE, true);
        game.setRandomnessStep(resolution(only(ALICE)));
        _record(address(hub));
        provider.deliver(1, "luck");
        blacklist.setBlacklisted(ALICE, false);
        hub.claimPayout(id);
        _read();
        _next();
        emit RandomnessFulfilled(id, seq, digest, time, 2, LobbyPhase.RESOLVED, 1, "luck", "over", only(ALICE));
        _same();
        _next();
        emit LobbyResolved(
            id,
            seq,
            digest,
            time,
            SettlementMode.IMMEDIATE,
            ALICE,
            200,
            9800,
            [DEVELOPER, CAROL, BOB, TREASURY],
            [uint256(100), 60, 30, 10]
        );
        _same();
        _next();
        emit PayoutDeferred(id, seq, digest, time, ALICE, 9800);
        _same();
        _next();
        emit PayoutClaimed(id, seq, digest, time, ALICE, 9800);
        _same();
        _end();
    }

    function testLogsAnActionAResolutionAndAClaim() public {
        uint256 id = _openIn(LobbyPhase.IN_PROGRESS);
        bytes memory action = resolution(both(ALICE, BOB));
        bytes memory quote = abi.encode(BOB, 800, true);
        _record(address(hub));
        hub.submitLobbyAction(id, action);
        hub.claimWinnings(id, "claim", quote);
        _read();
        _next();
        emit ActionCommitted(
            id, seq, digest, time, 2, LobbyPhase.RESOLVED, address(this), action, "over", both(ALICE, BOB)
        );
        _same();
        _next();
        emit LobbyResolved(
            id,
            seq,
            digest,
            time,
            SettlementMode.CLAIMABLE,
            address(0),
            200,
            9800,
            [DEVELOPER, TREASURY, TREASURY, TREASURY],
            [uint256(50), 50, 50, 50]
        );
        _same();
        _next();
        emit WinningsClaimed(id, seq, digest, time, "claim", BOB, 800, 9000, quote);
        _same();
        _end();
    }

    function testLogsACancelAndARefund() public {
        uint256 id = _openStaked();
        _record(address(hub));
        hub.cancelLobby(id, LONG);
        hub.claimRefund(id, BOB);
        _read();
        _next();
        emit LobbyCancelled(id, seq, digest, time, address(this), 10_000, LONG);
        _same();
        _next();
        emit RefundClaimed(id, seq, digest, time, BOB, 4000, 6000);
        _same();
        _end();
    }
}
