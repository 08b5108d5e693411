// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {DevToken} from "../../src/dev/DevToken.sol";
import {Jackpot} from "../../src/games/jackpot/Jackpot.sol";
import {JackpotCodec} from "../../src/games/jackpot/JackpotCodec.sol";
import {PvpHub} from "../../src/hub/PvpHub.sol";
import {LobbyContext, LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, padded} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";
import {ADMIN, JackpotFixture} from "./JackpotFixture.sol";

contract JackpotLobbyTest is JackpotFixture {
    function testOpensWithA60ByteState() public view {
        _assertState(1_000_000, 0, address(0));
        (string memory id, uint16 version) = jackpot.rules();
        vm.assertEq(abi.encode(id, version), abi.encode("jackpot", 1));
    }

    function testOpensADrawOnceInEachTokenEvenIfItIsCancelled() public {
        bytes32 key = keccak256(abi.encode(token, OPENS_AT, CLOSES_AT, 10, ADMIN));
        vm.assertEq(hub.getLobby(1).lobbyKey, key);
        vm.prank(ADMIN);
        hub.cancelLobby(1, "");
        expectError(PvpHub.LobbyKeyTaken.selector, abi.encode(key, 1));
        _openJackpot(CONFIG);
        _useToken(type(DevToken).name);
        vm.assertEq(_openJackpot(CONFIG), 2);
    }

    function testBoundsItsConfig() public {
        uint256 latest = 1_000_000 + 365 days;
        _openJackpot(abi.encode(0, 1_000_001, 1, address(0)));
        _openJackpot(abi.encode(latest - 5, latest, 1, ADMIN));
        expectError(Jackpot.WindowTooShort.selector, abi.encode(latest - 4, latest, 5));
        _openJackpot(abi.encode(latest - 4, latest, 1, ADMIN));
        expectError(Jackpot.WindowTooShort.selector, abi.encode(type(uint64).max, CLOSES_AT, 5));
        _openJackpot(abi.encode(type(uint64).max, CLOSES_AT, 1, ADMIN));
        expectError(Jackpot.CloseOutOfRange.selector, abi.encode(1_000_000, 1_000_001, latest));
        _openJackpot(abi.encode(0, 1_000_000, 1, ADMIN));
        expectError(Jackpot.CloseOutOfRange.selector, abi.encode(latest + 1, 1_000_001, latest));
        _openJackpot(abi.encode(0, latest + 1, 1, ADMIN));
        expectError(Jackpot.ZeroMinimumStake.selector, "");
        _openJackpot(abi.encode(0, CLOSES_AT, 0, ADMIN));
        expectError(JackpotCodec.MalformedConfig.selector, abi.encode(160));
        _openJackpot(bytes.concat(CONFIG, bytes32(0)));
        vm.expectRevert();
        _openJackpot(abi.encode(0, CLOSES_AT, 1, 1 << 160));
    }

    function testTakesRepeatedStakesFromTheOpeningSecondToTheOneBeforeTheClose() public {
        _expectOutsideAt(OPENS_AT - 1);
        vm.warp(OPENS_AT);
        expectError(Jackpot.StakeTooLow.selector, abi.encode(9, 10));
        _enter(1, ALICE, 9, "");
        _stake(1, ALICE, 10);
        vm.warp(CLOSES_AT - 1);
        _stake(1, ALICE, 25);
        _expectOutsideAt(CLOSES_AT);
        vm.assertEq(hub.getPositionStake(1, padded(ALICE)), 35);
        _assertState(1_000_000, 0, address(0));
    }

    function testRefusesAStakeThatWouldOverflowThePot() public {
        vm.warp(OPENS_AT);
        _stake(1, ALICE, 10);
        expectError(Jackpot.PotOverflow.selector, abi.encode(10, type(uint256).max - 9));
        _enter(1, BOB, type(uint256).max - 9, "");
        _stake(1, BOB, type(uint256).max - 10);
    }

    function testLetsAnyoneStartFromTheCloseAndNobodyCancelForAnHour() public {
        vm.warp(CLOSES_AT - 1);
        _stake(1, ALICE, 10);
        _stake(1, BOB, 10);
        expectError(Jackpot.WindowNotClosed.selector, abi.encode(CLOSES_AT - 1, CLOSES_AT));
        hub.startLobby(1, "");
        vm.warp(CLOSES_AT);
        vm.assertFalse(hub.canCancel(1, ADMIN, ""));
        vm.warp(2_000_000);
        vm.prank(CAROL);
        hub.startLobby(1, "");
        _assertState(2_000_000, 0, address(0));
        expectError(Jackpot.EntriesClosed.selector, abi.encode(LobbyPhase.WAITING_RANDOMNESS));
        _enter(1, CAROL, 10, "");
        vm.warp(2_000_000 + 1 hours - 1);
        vm.assertFalse(hub.canCancel(1, ADMIN, ""));
        vm.warp(2_000_000 + 1 hours);
        vm.assertTrue(hub.canCancel(1, CAROL, ""));
    }

    function testLetsOnlyTheAdminCancelBeforeTheClose() public {
        vm.assertTrue(hub.canCancel(1, ADMIN, ""));
        vm.warp(CLOSES_AT - 1);
        vm.assertFalse(hub.canCancel(1, address(this), ""));
        _stake(1, ALICE, 10);
        _stake(1, BOB, 10);
        vm.assertTrue(hub.canCancel(1, ADMIN, ""));
    }

    function testRefundsALoneEntrantHoweverOftenTheyStaked() public {
        vm.warp(OPENS_AT);
        _stake(1, ALICE, 10);
        _stake(1, ALICE, 20);
        vm.warp(CLOSES_AT);
        expectError(Jackpot.TooFewEntrants.selector, abi.encode(1, 2));
        hub.startLobby(1, "");
        vm.prank(CAROL);
        hub.cancelLobby(1, "");
        hub.claimRefund(1, ALICE);
        _assertBalance(ALICE, 30);
    }

    /// @dev No phase of a Jackpot lets the hub ask for an action or a claim, so these ask the game itself.
    function testHasNoActionsClaimsOrLiveness() public {
        LobbyContext memory ctx = hub.getLobby(1);
        vm.assertFalse(jackpot.getClaim(ctx, padded(ALICE), "").valid);
        (bool answers,) = address(jackpot).staticcall(abi.encodeWithSignature("supportsInterface(bytes4)", bytes4(0)));
        vm.assertFalse(answers);
        expectError(Jackpot.NoActions.selector, "");
        jackpot.onPlayerAction(ctx, ALICE, "");
    }

    function _expectOutsideAt(uint256 time) private {
        vm.warp(time);
        expectError(Jackpot.OutsideWindow.selector, abi.encode(time, OPENS_AT, CLOSES_AT));
        _enter(1, ALICE, 10, "");
    }
}
