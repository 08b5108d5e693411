// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

// Has the hasher compiled. It is a contract of its own, as it would not fit inside the game.
// solhint-disable-next-line no-unused-import
import {PoseidonT3} from "poseidon-solidity/PoseidonT3.sol";

/// @notice `PoseidonT3`, called at an address so that nothing has to be linked.
interface IPoseidon {
    /// @dev Silently reduces an input that is not below the field's modulus.
    function hash(uint256[2] calldata inputs) external pure returns (uint256);
}
