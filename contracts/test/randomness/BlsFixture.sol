// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {LobbyPhase} from "../../src/interfaces/PvpTypes.sol";
import {Bls} from "../../src/randomness/Bls.sol";
import {BlsRandomness} from "../../src/randomness/BlsRandomness.sol";
import {CAROL, HubFixture} from "../HubFixture.sol";
import {deploy, expectError, vm} from "../Vm.sol";

/// @notice Lobby 1 waits on request 1 of a BLS provider. It asked in block 1000, and the chain is at 1001.
abstract contract BlsFixture is HubFixture {
    uint256 internal constant P = 0x30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47;
    uint256 internal constant SECRET = 0x706f746b6565706572;
    bytes32 internal constant HASH = keccak256("block 1000");

    BlsRandomness internal bls;

    function setUp() public override {
        super.setUp();
        bls = BlsRandomness(deploy(type(BlsRandomness).name, abi.encode(hub, _key())));
        hub.setRandomnessProvider(address(bls));
        _openIn(LobbyPhase.WAITING_RANDOMNESS);
        _seal(HASH);
    }

    /// @notice Ends the current block, with this hash.
    function _seal(bytes32 blockHash) internal {
        uint256 number = block.number;
        vm.roll(number + 1);
        vm.setBlockhash(number, blockHash);
    }

    function _message(uint256 requestId, bytes32 blockHash) internal view returns (bytes32) {
        return keccak256(abi.encode(block.chainid, bls, requestId, blockHash));
    }

    function _sign(uint256 secret, bytes32 message) internal view returns (uint256[2] memory) {
        (uint256 x, uint256 y) = Bls.hashToPoint(message);
        (, bytes memory product) = address(7).staticcall(abi.encode(x, y, secret));
        return abi.decode(product, (uint256[2]));
    }

    function _assertDelivers(bytes32 blockHash) internal {
        uint256[2] memory signature = _sign(SECRET, _message(1, blockHash));
        vm.prank(CAROL);
        bls.deliver(1, signature);
        vm.assertEq(hub.getLobby(1).gameState, abi.encode(keccak256(abi.encode(signature))));
    }

    function _assertInvalid(uint256[2] memory signature) internal {
        expectError(BlsRandomness.InvalidSignature.selector, abi.encode(1));
        bls.deliver(1, signature);
    }

    /// @dev `SECRET` times the generator of G2, computed with noble-curves.
    function _key() internal pure returns (uint256[4] memory) {
        return [
            0x1d485c3144ebde7f60979dde60e8d8be7fe4c4075ae88d24205ada64ddd1e6f7,
            0x17ba07a3a63633642d7abe77b979d31766da49ec716ad88797b68d82b44f6ac7,
            0x1e628e62063773492720b23296ced2e136d7e1c2d3ed5fa540769ff146f51114,
            0x0e71e9c6fe2d68d456cb7131fce50c66b98affd543ec16fe202b0286cdcb57db
        ];
    }
}
