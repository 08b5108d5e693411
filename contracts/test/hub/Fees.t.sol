// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {HubFees} from "../../src/hub/HubFees.sol";
import {HubGovernance} from "../../src/hub/HubGovernance.sol";
import {ALICE, CAROL, DEVELOPER, HubFixture, nobody, only, resolution, TREASURY} from "../HubFixture.sol";
import {BlacklistToken} from "../mocks/BlacklistToken.sol";
import {expectError, vm} from "../Vm.sol";

contract FeesTest is HubFixture {
    address private constant RESERVE = address(0x4e5);
    address private constant OPERATOR = address(0x09e);

    function setUp() public override {
        super.setUp();
        hub.setFeeRecipients(RESERVE, OPERATOR, TREASURY);
    }

    function testRoundsTheFeeDownAndGivesTheTeamTheDust() public {
        _play(399);
        _assertBalance(ALICE, 392);
        vm.assertEq(_accrued(), abi.encode(1, 1, 1, 4));
    }

    function testSplitsByTheTermsInForceAtResolutionButKeepsTheLobbysOperator() public {
        uint256 id = _openStaked();
        hub.setFeeSplit(5000, 3000, 1500);
        hub.setFeeRecipients(RESERVE, CAROL, TREASURY);
        hub.startLobby(id, resolution(nobody()));
        vm.assertEq(_accrued(), abi.encode(100, 60, 30, 10));
    }

    function testGivesTheTeamTheShareOfAGameWithNoDeveloper() public {
        hub.setGame(address(game), true, address(0));
        _play(10_000);
        vm.assertEq(_accrued(), abi.encode(0, 50, 50, 100));
    }

    function testSettlesTheLargestPot() public {
        _play(type(uint256).max);
        uint256 fee = type(uint256).max / 50;
        _assertBalance(ALICE, type(uint256).max - fee);
        vm.assertEq(_accrued(), abi.encode(fee / 4, fee / 4, fee / 4, fee - 3 * (fee / 4)));
    }

    function testPaysOutEveryUnitOfAnyPot(uint256 size, bool huge, uint16 rate, uint16[3] memory split) public {
        uint256 pot = huge ? type(uint256).max - size : size;
        rate %= 1001;
        hub.setFeeRate(rate);
        hub.setFeeSplit(split[0] % 3334, split[1] % 3334, split[2] % 3334);
        _play(pot);

        uint256 fee = (pot / 10_000) * rate + ((pot % 10_000) * rate) / 10_000;
        _assertBalance(ALICE, pot - fee);
        uint256[4] memory shares = abi.decode(_accrued(), (uint256[4]));
        vm.assertEq(shares[0] + shares[1] + shares[2] + shares[3], fee);
    }

    function testLetsAnyoneSendAPartyItsFeesOnce() public {
        _play(10_000);
        _play(10_000);
        hub.withdrawFees(address(token), DEVELOPER);
        _assertBalance(DEVELOPER, 100);
        expectError(HubFees.NoFeesAccrued.selector, abi.encode(token, DEVELOPER));
        hub.withdrawFees(address(token), DEVELOPER);
    }

    function testLetsABlacklistedPartyNeitherBlockAResultNorLoseItsFees() public {
        BlacklistToken(_useToken(type(BlacklistToken).name)).setBlacklisted(DEVELOPER, true);
        _play(10_000);
        _assertBalance(ALICE, 9800);

        expectError(HubFees.NoFeesAccrued.selector, abi.encode(token, address(this)));
        hub.withdrawFeesTo(address(token), CAROL);
        vm.startPrank(DEVELOPER);
        expectError(HubGovernance.ZeroAddress.selector, "");
        hub.withdrawFeesTo(address(token), address(0));
        hub.withdrawFeesTo(address(token), CAROL);
        _assertBalance(CAROL, 50);
    }

    function _play(uint256 pot) private {
        uint256 id = _open();
        _stake(id, ALICE, pot);
        hub.startLobby(id, resolution(only(ALICE)));
    }

    function _accrued() private view returns (bytes memory words) {
        address[4] memory parties = [DEVELOPER, RESERVE, OPERATOR, TREASURY];
        for (uint256 i; i < 4; ++i) {
            words = abi.encodePacked(words, hub.accruedFees(address(token), parties[i]));
        }
    }
}
