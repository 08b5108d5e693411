// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {HubSettlement} from "../../src/hub/HubSettlement.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {ALICE, BOB, CAROL, HubFixture, padded} from "../HubFixture.sol";
import {BlacklistToken} from "../mocks/BlacklistToken.sol";
import {expectError, vm} from "../Vm.sol";

contract ClaimsTest is HubFixture {
    function testPaysTheQuotedRecipientOnceWhoeverCalls() public {
        uint256 id = _openIn(LobbyPhase.RESOLVED);
        vm.assertEq(abi.encode(hub.getClaim(id, padded(BOB), "")), abi.encode(BOB, 4900, true));
        vm.assertFalse(hub.isClaimed(id, padded(BOB)));
        vm.prank(CAROL);
        hub.claimWinnings(id, padded(BOB), "");
        _assertBalance(BOB, 4900);
        _assertBalance(CAROL, 0);
        vm.assertTrue(hub.isClaimed(id, padded(BOB)));

        expectError(HubSettlement.AlreadyClaimed.selector, abi.encode(id, BOB));
        hub.claimWinnings(id, padded(BOB), abi.encode(CAROL, 1, true));
    }

    function testKeepsClaimIdsApartByLobby() public {
        hub.claimWinnings(_openIn(LobbyPhase.RESOLVED), padded(BOB), "");
        hub.claimWinnings(_openIn(LobbyPhase.RESOLVED), padded(BOB), "");
        _assertBalance(BOB, 9800);
    }

    function testNeverPaysPastTheDistributablePot() public {
        _openStaked();
        uint256 id = _openIn(LobbyPhase.RESOLVED);
        hub.claimWinnings(id, "first", abi.encode(ALICE, 9000, true));
        expectError(HubSettlement.ClaimExceedsPot.selector, abi.encode(id, 801, 800));
        hub.claimWinnings(id, "second", abi.encode(ALICE, 801, true));
        hub.claimWinnings(id, "second", abi.encode(ALICE, 800, true));
        vm.assertEq(hub.getSettlement(id).remaining, 0);
        _assertBalance(address(hub), 10_200);
    }

    function testRefusesAnInvalidQuoteOrOneToTheZeroAddress() public {
        uint256 id = _openIn(LobbyPhase.RESOLVED);
        expectError(HubSettlement.InvalidClaim.selector, abi.encode(id, 0));
        hub.claimWinnings(id, 0, abi.encode(ALICE, 1, false));
        expectError(HubSettlement.ZeroRecipient.selector, abi.encode(id));
        hub.claimWinnings(id, 0, abi.encode(0, 1, true));
    }

    function testRefusesALiveOrCancelledLobby() public {
        for (uint8 i = 1; i < 7; ++i) {
            if (LobbyPhase(i) == LobbyPhase.RESOLVED) continue;
            uint256 id = _openIn(LobbyPhase(i));
            expectError(HubSettlement.NotClaimable.selector, abi.encode(id));
            hub.claimWinnings(id, padded(ALICE), "");
        }
    }

    function testLetsOthersClaimWhileOneRecipientIsBlacklisted() public {
        BlacklistToken blacklist = BlacklistToken(_useToken(type(BlacklistToken).name));
        uint256 id = _openIn(LobbyPhase.RESOLVED);
        blacklist.setBlacklisted(ALICE, true);
        expectError(BlacklistToken.Blacklisted.selector, abi.encode(ALICE));
        hub.claimWinnings(id, padded(ALICE), "");
        hub.claimWinnings(id, padded(BOB), "");
        blacklist.setBlacklisted(ALICE, false);
        hub.claimWinnings(id, padded(ALICE), "");
        _assertBalance(address(hub), 200);
    }
}
