// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {HubSettlement} from "../../src/hub/HubSettlement.sol";
import {LobbyPhase, SettlementMode} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, HubFixture, only, padded, resolution} from "../HubFixture.sol";
import {BlacklistToken} from "../mocks/BlacklistToken.sol";
import {FalseToken} from "../mocks/FalseToken.sol";
import {GasBurningToken} from "../mocks/GasBurningToken.sol";
import {expectError, vm} from "../Vm.sol";

contract ParkedPayoutsTest is HubFixture {
    function testParksABlacklistedWinnersPayoutUntilAnyoneCanSendIt() public {
        BlacklistToken blacklist = BlacklistToken(_useToken(type(BlacklistToken).name));
        uint256 id = _openStaked();
        blacklist.setBlacklisted(ALICE, true);
        _resolveAndAssertParked(id);
        expectError(BlacklistToken.Blacklisted.selector, abi.encode(ALICE));
        hub.claimPayout(id);

        blacklist.setBlacklisted(ALICE, false);
        vm.prank(CAROL);
        hub.claimPayout(id);
        _assertBalance(ALICE, 9800);
        vm.assertFalse(hub.getSettlement(id).deferred);
        _assertNothingParked(id);
    }

    function testUndoesATransferThatMovesMoneyAndReturnsFalse() public {
        FalseToken liar = FalseToken(_useToken(type(FalseToken).name));
        uint256 id = _openStaked();
        liar.setFailing(true, true);
        _resolveAndAssertParked(id);
        liar.setFailing(false, false);
        hub.claimPayout(id);
        _assertBalance(ALICE, 9800);
    }

    function testResolvesThoughTheTokenBurnsAllItsGas() public {
        GasBurningToken(_useToken(type(GasBurningToken).name)).setGasToBurn(type(uint256).max);
        _resolveAndAssertParked(_openStaked());
    }

    function testLetsAClaimSpendMoreGasThanAnImmediatePayoutHas() public {
        GasBurningToken(_useToken(type(GasBurningToken).name)).setGasToBurn(hub.PAYOUT_GAS());
        uint256 id = _openStaked();
        _resolveAndAssertParked(id);
        hub.claimPayout(id);
        _assertBalance(ALICE, 9800);
    }

    /// @dev A token that runs out leaves too little gas to park with. The dangerous one reverts early when it is short.
    function testNeverParksAGoodPayoutAtAnyGasLimit() public {
        GasBurningToken hungry = GasBurningToken(_useToken(type(GasBurningToken).name));
        uint256 id = _openStaked();
        hungry.setGasToBurn(250_000);
        _sweepGasLimits(id);
        hungry.setGasToBurn(0);
        hungry.setGasToDemand(285_000);
        _sweepGasLimits(id);
    }

    function testHasNothingToSendForAnyOtherLobby() public {
        for (uint8 i = 1; i < 7; ++i) {
            _assertNothingParked(_openIn(LobbyPhase(i)));
        }
        uint256 paid = _openStaked();
        hub.startLobby(paid, resolution(only(ALICE)));
        _assertNothingParked(paid);
    }

    function testLetsNobodyElseCallSendPayout() public {
        _openStaked();
        expectError(HubSettlement.NotSelf.selector, abi.encode(address(this)));
        hub.sendPayout(address(token), CAROL, 1);
    }

    function _sweepGasLimits(uint256 id) private {
        bytes memory call = abi.encodeCall(hub.startLobby, (id, resolution(only(ALICE))));
        uint256 snapshot = vm.snapshotState();
        uint256 paid;
        uint256 starved;
        for (uint256 limit = 100_000; limit < 700_000; limit += 2500) {
            (bool ok, bytes memory reason) = address(hub).call{gas: limit}(call);
            _assertBalance(ALICE, ok ? 9800 : 0);
            if (ok) ++paid;
            else if (bytes4(reason) == HubSettlement.PayoutStarvedOfGas.selector) ++starved;
            vm.revertToState(snapshot);
        }
        vm.assertTrue(paid > 0 && starved > 0, "the sweep must cross the limit");
    }

    function _resolveAndAssertParked(uint256 id) private {
        hub.startLobby{gas: 700_000}(id, resolution(only(ALICE)));
        _assertPhase(id, LobbyPhase.RESOLVED);
        _assertBalance(address(hub), 10_000);
        vm.assertEq(
            abi.encode(hub.getSettlement(id)), abi.encode(SettlementMode.IMMEDIATE, 200, 9800, 9800, ALICE, true)
        );
        expectError(HubSettlement.NotClaimable.selector, abi.encode(id));
        hub.claimWinnings(id, padded(BOB), "");
    }

    function _assertNothingParked(uint256 id) private {
        expectError(HubSettlement.NoParkedPayout.selector, abi.encode(id));
        hub.claimPayout(id);
    }
}
