// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {EventLog} from "../EventLog.sol";
import {IRandomnessConsumer, IRandomnessProvider} from "../interfaces/IRandomnessProvider.sol";
import {Bls} from "./Bls.sol";

/// @notice Randomness as the hash of a BLS signature over the request and the hash of its block. The signature is
/// unique, so the operator cannot choose a result or know it before the request is mined. It can withhold one.
/// @dev The key never changes, as a choice of keys is a choice of results. A new key is a new provider.
contract BlsRandomness is EventLog, IRandomnessProvider {
    /// @param blockNumber The block whose hash is signed. Zero: the request is not open.
    /// @param pinnedHash That hash, if someone stored it.
    struct Request {
        uint64 blockNumber;
        uint64 armedAt;
        bytes32 pinnedHash;
    }

    uint256 public constant REARM_DELAY = 1 days;
    address private constant BLOCK_HISTORY = 0x0000F90827F1C53a10cb7A02335B175320002935; // EIP-2935

    address public immutable HUB;
    uint256 public requestCount;
    mapping(uint256 requestId => Request) public requests;
    uint256[4] private _publicKey;

    event BlockHashPinned(uint256 indexed requestId, uint64 seq, bytes24 digest, uint64 timestamp, bytes32 blockHash);
    event RequestRearmed(uint256 indexed requestId, uint64 seq, bytes24 digest, uint64 timestamp, uint256 blockNumber);

    error InvalidPublicKey();
    error NotHub(address caller);
    error RequestNotOpen(uint256 requestId);
    error BlockHashPending(uint256 requestId);
    error BlockHashExpired(uint256 requestId);
    error BlockHashAvailable(uint256 requestId);
    error AlreadyPinned(uint256 requestId);
    error TooSoonToRearm(uint256 requestId, uint256 allowedAt);
    error InvalidSignature(uint256 requestId);

    constructor(address hub, uint256[4] memory key) {
        require(Bls.isKey(key), InvalidPublicKey());
        HUB = hub;
        _publicKey = key;
    }

    function requestRandomness(uint256) external returns (uint256 requestId) {
        require(msg.sender == HUB, NotHub(msg.sender));
        requestId = ++requestCount;
        _arm(requestId);
    }

    /// @notice Hands the hub the result. Anyone may call.
    /// @dev A failure in the hub reverts the delivery too: under `try`, gas estimation would settle on the failing path.
    function deliver(uint256 requestId, uint256[2] calldata signature) external {
        require(Bls.verify(_publicKey, messageOf(requestId), signature), InvalidSignature(requestId));
        delete requests[requestId];
        IRandomnessConsumer(HUB).fulfillRandomness(requestId, keccak256(abi.encode(signature)));
    }

    /// @notice Stores the request's block hash, so that it never expires. Anyone may call.
    function pin(uint256 requestId) external {
        require(requests[requestId].pinnedHash == 0, AlreadyPinned(requestId));
        bytes32 blockHash = _availableBlockHash(requestId);
        requests[requestId].pinnedHash = blockHash;
        _log(BlockHashPinned.selector, requestId, abi.encode(_stamp(), blockHash));
    }

    /// @notice Moves a request whose block hash expired unpinned to this block. Anyone may call.
    /// @dev Sooner than a day would hand the operator a second roll for the price of waiting.
    function rearm(uint256 requestId) external {
        require(_blockHash(requestId) == 0, BlockHashAvailable(requestId));
        uint256 allowedAt = requests[requestId].armedAt + REARM_DELAY;
        require(block.timestamp >= allowedAt, TooSoonToRearm(requestId, allowedAt));
        _arm(requestId);
        _log(RequestRearmed.selector, requestId, abi.encode(_stamp(), block.number));
    }

    function publicKey() external view returns (uint256[4] memory) {
        return _publicKey;
    }

    /// @notice What the operator signs for an open request.
    function messageOf(uint256 requestId) public view returns (bytes32) {
        return keccak256(abi.encode(block.chainid, address(this), requestId, _availableBlockHash(requestId)));
    }

    function _arm(uint256 requestId) private {
        Request storage request = requests[requestId];
        (request.blockNumber, request.armedAt) = (uint64(block.number), uint64(block.timestamp));
    }

    function _availableBlockHash(uint256 requestId) private view returns (bytes32 blockHash) {
        blockHash = _blockHash(requestId);
        require(blockHash != 0, BlockHashExpired(requestId));
    }

    /// @return blockHash Zero if it has expired.
    function _blockHash(uint256 requestId) private view returns (bytes32 blockHash) {
        Request storage request = requests[requestId];
        uint256 number = request.blockNumber;
        require(number != 0, RequestNotOpen(requestId));
        require(number < block.number, BlockHashPending(requestId));
        blockHash = blockhash(number);
        if (blockHash == 0) blockHash = request.pinnedHash;
        if (blockHash != 0) return blockHash;
        (bool ok, bytes memory result) = BLOCK_HISTORY.staticcall(abi.encode(number));
        if (ok && result.length == 32) blockHash = abi.decode(result, (bytes32));
    }
}
