// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {PvpHub} from "../../src/hub/PvpHub.sol";
import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {Bls} from "../../src/randomness/Bls.sol";
import {BlsRandomness} from "../../src/randomness/BlsRandomness.sol";
import {stepTo} from "../HubFixture.sol";
import {expectError, vm} from "../Vm.sol";
import {BlsFixture} from "./BlsFixture.sol";

contract BlsSignaturesTest is BlsFixture {
    /// forge-config: default.fuzz.runs = 32
    function testDeliversTheHashOfTheSignatureOnceFromAnyone(uint256 seed) public {
        bytes32 blockHash = keccak256(abi.encode(seed));
        vm.setBlockhash(1000, blockHash);
        vm.assertEq(bls.messageOf(1), _message(1, blockHash));
        _assertDelivers(blockHash);
        expectError(BlsRandomness.RequestNotOpen.selector, abi.encode(1));
        bls.deliver(1, [uint256(1), 2]);
    }

    function testHashesToTheFirstPointAtOrAfterTheMessage() public view {
        _assertPoint(1, 1, 2);
        _assertPoint(P + 1, 1, 2);
        _assertPoint(4, 5, 0x1a920775c4fd5c31a91b91dc3f5b5d84171cc026626433b5007008c94c44da4e);
    }

    function testRefusesAnotherKeysSignature() public {
        _assertInvalid(_sign(SECRET + 1, _message(1, HASH)));
    }

    function testRefusesASignatureForAnotherRequestBlockProviderOrChain() public {
        _assertInvalid(_sign(SECRET, _message(2, HASH)));
        _assertInvalid(_sign(SECRET, _message(1, "another block")));
        _assertInvalid(_sign(SECRET, keccak256(abi.encode(block.chainid, provider, 1, HASH))));
        uint256[2] memory signature = _sign(SECRET, _message(1, HASH));
        vm.chainId(8453);
        _assertInvalid(signature);
    }

    function testRefusesEveryOtherSpellingOfTheSignature() public {
        uint256[2] memory good = _sign(SECRET, _message(1, HASH));
        _assertInvalid([good[0] + P, good[1]]);
        _assertInvalid([good[0], good[1] + P]);
        _assertInvalid([good[0], P - good[1]]);
        _assertInvalid([good[0], good[1] + 1]);
        _assertInvalid([uint256(0), 0]);
        _assertDelivers(HASH);
    }

    function testRefusesAKeyOutsideG2OrAtInfinity() public {
        uint256[4] memory key = _key();
        vm.assertEq(abi.encode(bls.publicKey()), abi.encode(key));
        _assertBadKey([uint256(0), 0, 0, 0]);
        _assertBadKey([key[1], key[0], key[3], key[2]]);
        _assertBadKey([key[0] + P, key[1], key[2], key[3]]);
        // On the twist, but not in its subgroup of prime order.
        _assertBadKey(
            [
                0,
                1,
                0x2351dcdda257b62181cbd745dfee16d5fdf4eb185bbcf33c20a0fe6eaa9cb4a3,
                0x07fb3d558dafafb6bf6dd326a5fefe0beca3f9ac3bd999a390d504fad34b0b8c
            ]
        );
    }

    function testTakesRequestsOnlyFromItsHub() public {
        expectError(BlsRandomness.NotHub.selector, abi.encode(address(this)));
        bls.requestRandomness(1);
    }

    function testAnswersRequestsInAnyOrder() public {
        uint256 id = _openIn(LobbyPhase.WAITING_RANDOMNESS);
        _seal("block 1001");
        bls.deliver(2, _sign(SECRET, _message(2, "block 1001")));
        _assertPhase(id, LobbyPhase.WAITING_PLAYER_ACTION);
        _assertDelivers(HASH);
    }

    function testKeepsTheRequestOpenWhenTheHubReverts() public {
        uint256[2] memory signature = _sign(SECRET, _message(1, HASH));
        game.setRandomnessStep(stepTo(LobbyPhase.NONE));
        vm.expectPartialRevert(PvpHub.InvalidStep.selector);
        bls.deliver(1, signature);
        game.setRandomnessStep("");
        _assertDelivers(HASH);
    }

    function testClosesTheRequestOfACancelledLobby() public {
        hub.cancelLobby(1, "");
        bls.deliver(1, _sign(SECRET, _message(1, HASH)));
        _assertPhase(1, LobbyPhase.CANCELLED);
        expectError(BlsRandomness.RequestNotOpen.selector, abi.encode(1));
        bls.messageOf(1);
    }

    function _assertBadKey(uint256[4] memory key) private {
        expectError(BlsRandomness.InvalidPublicKey.selector, "");
        new BlsRandomness(address(hub), key);
    }

    function _assertPoint(uint256 message, uint256 x, uint256 y) private view {
        (uint256 actualX, uint256 actualY) = Bls.hashToPoint(bytes32(message));
        vm.assertEq(abi.encode(actualX, actualY), abi.encode(x, y));
    }
}
