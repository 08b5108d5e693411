// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IERC4906} from "@openzeppelin/contracts/interfaces/IERC4906.sol";
import {IERC721Errors} from "@openzeppelin/contracts/interfaces/draft-IERC6093.sol";
import {Bones} from "../../src/games/bones/Bones.sol";
import {Profiles} from "../../src/tournaments/Profiles.sol";
import {Tournaments} from "../../src/tournaments/Tournaments.sol";
import {Record} from "../../src/tournaments/TournamentTypes.sol";
import {expectError, vm, Vm} from "../Vm.sol";
import {player, STRANGER, TournamentFixture} from "./TournamentFixture.sol";

contract ProfilesTest is TournamentFixture {
    function testIsOneForEachPlayerAndGameAndAddsUp() public {
        _seeded(2);
        Pair memory pair = _win(0, true);
        _windUp();
        _seeded(2);
        _win(0, false);
        _assertRecord(pair.first, Record(1, 0, 1, 2));
        vm.assertEq(profiles.profileCount(), 2);

        _useGame(type(Bones).name, "", abi.encode(0, 60));
        _fill(2, 1);
        vm.assertEq(profiles.profileOf(terms.game, player(0)), 3);
        _assertRecord(player(0), Record(0, 0, 0, 0));
    }

    function testGoesHomeOnceWhenItsPlayerIsOut() public {
        _seeded(4);
        Pair memory pair = _win(0, true);
        uint256 earlier = id;
        expectError(Tournaments.StillPlaying.selector, abi.encode(id, pair.first));
        cup.sendHome(id, pair.first);
        cup.sendHome(id, pair.second);
        vm.assertEq(_holderOf(pair.second), pair.second);

        _create(2);
        _join(pair.second);
        id = earlier;
        _playOut();
        expectError(Tournaments.AlreadyHome.selector, abi.encode(id, pair.second));
        cup.sendHome(id, pair.second);
        vm.assertEq(_holderOf(pair.second), address(cup));
        _assertRecord(pair.second, Record(0, 0, 1, 1));
    }

    function testGoesHomeToAContractThatTakesNoTokens() public {
        _create(2);
        _join(address(game));
        vm.warp(terms.closesAt);
        cup.callOff(id);
        _windUp();
        vm.assertEq(_holderOf(address(game)), address(game));
    }

    function testCannotBeTransferredApprovedOrEdited() public {
        _seeded(2);
        _assertUntouchable();
        _playOut();
        _windUp();
        _assertUntouchable();

        expectError(Profiles.ProfileNotInEscrow.selector, abi.encode(1));
        vm.prank(address(cup));
        profiles.add(terms.game, player(0), Record(1, 0, 0, 0));
    }

    function testNamesItsInterfaces() public {
        bytes4[5] memory ids = [bytes4(0x01ffc9a7), 0x80ac58cd, 0x5b5e139f, 0x49064906, Profiles.locked.selector];
        for (uint256 i; i < ids.length; ++i) {
            vm.assertTrue(profiles.supportsInterface(ids[i]));
        }
        vm.assertFalse(profiles.supportsInterface(0xffffffff));
        expectError(IERC721Errors.ERC721NonexistentToken.selector, abi.encode(1));
        profiles.tokenURI(1);
        _fill(2, 1);
        vm.assertTrue(profiles.locked(1));
    }

    function testAnnouncesEachChangeOfItsMetadata() public {
        _fill(2, 2);
        bytes memory joined = bytes(profiles.tokenURI(1));
        vm.recordLogs();
        _draw(0);
        vm.assertEq(_updatesOf(1), 1);
        bytes memory seeded = bytes(profiles.tokenURI(1));
        _playOut();
        vm.assertEq(_updatesOf(1), 1);
        bytes memory played = bytes(profiles.tokenURI(1));
        _windUp();
        vm.assertEq(_updatesOf(1), 0);
        vm.assertEq(bytes(profiles.tokenURI(1)), played);
        vm.assertTrue(keccak256(joined) != keccak256(seeded) && keccak256(seeded) != keccak256(played));
    }

    function _updatesOf(uint256 profileId) private returns (uint256 count) {
        Vm.Log[] memory logs = vm.getRecordedLogs();
        for (uint256 i; i < logs.length; ++i) {
            if (logs[i].emitter != address(profiles) || logs[i].topics[0] != IERC4906.MetadataUpdate.selector) {
                continue;
            }
            if (abi.decode(logs[i].data, (uint256)) == profileId) ++count;
        }
    }

    function _assertUntouchable() private {
        address holder = profiles.ownerOf(1);
        address[3] memory callers = [player(0), STRANGER, address(this)];
        bytes[7] memory calls = [
            abi.encodeCall(profiles.transferFrom, (holder, STRANGER, 1)),
            // solhint-disable-next-line gas-small-strings
            abi.encodeWithSignature("safeTransferFrom(address,address,uint256)", holder, STRANGER, 1),
            abi.encodeCall(profiles.approve, (STRANGER, 1)),
            abi.encodeCall(profiles.setApprovalForAll, (STRANGER, true)),
            abi.encodeCall(profiles.escrow, (terms.game, player(0))),
            abi.encodeCall(profiles.release, (terms.game, player(0))),
            abi.encodeCall(profiles.add, (terms.game, player(0), Record(1, 0, 0, 0)))
        ];
        for (uint256 i; i < 21; ++i) {
            vm.prank(callers[i % 3]);
            // solhint-disable-next-line avoid-low-level-calls
            (bool isTaken, bytes memory reason) = address(profiles).call(calls[i / 3]);
            vm.assertFalse(isTaken);
            vm.assertEq(
                bytes32(bytes4(reason)),
                i / 3 < 4 ? Profiles.NotTransferable.selector : Profiles.NotTournaments.selector
            );
        }
    }
}
