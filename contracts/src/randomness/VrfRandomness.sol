// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {EventLog} from "../EventLog.sol";
import {IRandomnessConsumer, IRandomnessProvider} from "../interfaces/IRandomnessProvider.sol";
import {LobbyContext, LobbyPhase} from "../interfaces/PvpTypes.sol";
import {IVrfCoordinator} from "./IVrfCoordinator.sol";

interface IVrfHub is IRandomnessConsumer {
    function getLobby(uint256 lobbyId) external view returns (LobbyContext memory);
}

/// @notice Randomness from Chainlink VRF v2.5, paid for by a subscription. It has no owner.
/// @dev A request reaches a coordinator at most once, so it has one word and nobody can roll again.
contract VrfRandomness is EventLog, IRandomnessProvider {
    enum Status {
        NONE,
        UNSENT,
        SENT,
        ANSWERED
    }

    struct Request {
        Status status;
        uint248 lobbyId;
        bytes32 word;
    }

    /// @param paysNative In the chain's own coin, and not in LINK.
    struct Terms {
        bytes32 keyHash;
        uint256 subscriptionId;
        uint16 confirmations;
        uint32 callbackGas;
        bool paysNative;
    }

    struct MinPot {
        address token;
        uint256 amount;
    }

    /// @notice Twice what storing a word takes.
    uint32 public constant MIN_CALLBACK_GAS = 100_000;
    bytes4 private constant EXTRA_ARGS_TAG = bytes4(keccak256("VRF ExtraArgsV1"));

    IVrfHub public immutable HUB;
    address public coordinator;
    Terms public terms;
    /// @notice The subscription pays for no lobby with a smaller pot.
    mapping(address token => uint256) public minPot;
    uint256 public requestCount;
    mapping(uint256 requestId => Request) public requests;
    // Ids are our own, as a coordinator's are unique only to itself, and an unsent request has none.
    mapping(address coordinator => mapping(uint256 vrfId => uint256 requestId)) private _sent;

    event RequestSent(uint256 indexed requestId, uint64 seq, bytes24 digest, uint64 timestamp, uint256 vrfId);
    event RequestRefused(uint256 indexed requestId, uint64 seq, bytes24 digest, uint64 timestamp, bytes reason);
    event WordStored(uint256 indexed requestId, uint64 seq, bytes24 digest, uint64 timestamp, bytes32 word);
    event CoordinatorSet(address indexed coordinator, uint64 seq, bytes24 digest, uint64 timestamp);

    error CallbackGasTooLow(uint256 callbackGas, uint256 minimum);
    error NotAContract(address account);
    error NotHub(address caller);
    error NotCoordinator(address caller);
    error UnknownRequest(address coordinator, uint256 vrfId);
    error WrongStatus(uint256 requestId, Status status);
    error LobbyNotWaiting(uint256 lobbyId);
    error PotTooSmall(uint256 pot, uint256 minimum);

    constructor(IVrfHub hub, address coordinator_, Terms memory terms_, MinPot[] memory minPots) {
        require(terms_.callbackGas >= MIN_CALLBACK_GAS, CallbackGasTooLow(terms_.callbackGas, MIN_CALLBACK_GAS));
        HUB = hub;
        terms = terms_;
        for (uint256 i; i < minPots.length; ++i) {
            minPot[minPots[i].token] = minPots[i].amount;
        }
        _setCoordinator(coordinator_);
    }

    /// @dev A refusal leaves the request unsent, and the lobby to its timeout. A revert would undo the step, and so
    /// forfeit a player who cannot roll, or strand a pot that cannot be drawn. Starving the `try` gains nothing: the
    /// 1/64 of the gas that it leaves cannot pay for the hub's own record of the request.
    function requestRandomness(uint256 lobbyId) external returns (uint256 requestId) {
        require(msg.sender == address(HUB), NotHub(msg.sender));
        requestId = ++requestCount;
        (requests[requestId].status, requests[requestId].lobbyId) = (Status.UNSENT, uint248(lobbyId));
        try this.ask(requestId) {
            return requestId;
        } catch (bytes memory reason) {
            // A word's step that asks for another can be taken once the callback is over, by `deliver`.
            require(bytes4(reason) != IVrfCoordinator.Reentrant.selector, IVrfCoordinator.Reentrant());
            _log(RequestRefused.selector, requestId, abi.encode(_stamp(), reason));
        }
    }

    /// @notice Sends the coordinator a request that it has not taken yet. Anyone may call.
    function ask(uint256 requestId) external {
        Request storage request = _requestIn(requestId, Status.UNSENT);
        LobbyContext memory lobby = HUB.getLobby(request.lobbyId);
        require(lobby.phase == LobbyPhase.WAITING_RANDOMNESS, LobbyNotWaiting(request.lobbyId));
        require(lobby.pot >= minPot[lobby.token], PotTooSmall(lobby.pot, minPot[lobby.token]));

        request.status = Status.SENT;
        uint256 vrfId = IVrfCoordinator(coordinator).requestRandomWords(_wordsRequest());
        _sent[coordinator][vrfId] = requestId;

        _log(RequestSent.selector, requestId, abi.encode(_stamp(), vrfId));
    }

    /// @notice For the coordinator that was asked. It never calls twice, so the word is stored before the hub is tried.
    function rawFulfillRandomWords(uint256 vrfId, uint256[] calldata words) external {
        uint256 requestId = _sent[msg.sender][vrfId];
        require(requestId != 0, UnknownRequest(msg.sender, vrfId));

        delete _sent[msg.sender][vrfId];
        (requests[requestId].status, requests[requestId].word) = (Status.ANSWERED, bytes32(words[0]));

        _log(WordStored.selector, requestId, abi.encode(_stamp(), words[0]));
        // solhint-disable-next-line no-empty-blocks
        try this.deliver(requestId) {} catch {}
    }

    /// @notice Hands the hub a stored word. Anyone may call.
    /// @dev A failure in the hub reverts the delivery too: under `try`, gas estimation would settle on the failing path.
    function deliver(uint256 requestId) external {
        bytes32 word = _requestIn(requestId, Status.ANSWERED).word;
        delete requests[requestId];
        HUB.fulfillRandomness(requestId, word);
    }

    /// @notice For the coordinator alone, as it moves the subscription to a successor. Whoever else could name a
    /// coordinator could choose every word.
    function setCoordinator(address successor) external {
        require(msg.sender == coordinator, NotCoordinator(msg.sender));
        _setCoordinator(successor);
    }

    /// @notice Whether the request's word has come, and the hub has not had it.
    function isDeliverable(uint256 requestId) external view returns (bool) {
        return requests[requestId].status == Status.ANSWERED;
    }

    function _setCoordinator(address account) private {
        require(account.code.length > 0, NotAContract(account));
        coordinator = account;
        _log(CoordinatorSet.selector, account, abi.encode(_stamp()));
    }

    function _requestIn(uint256 requestId, Status status) private view returns (Request storage request) {
        request = requests[requestId];
        require(request.status == status, WrongStatus(requestId, request.status));
    }

    function _wordsRequest() private view returns (IVrfCoordinator.WordsRequest memory) {
        return IVrfCoordinator.WordsRequest({
            keyHash: terms.keyHash,
            subscriptionId: terms.subscriptionId,
            confirmations: terms.confirmations,
            callbackGas: terms.callbackGas,
            wordCount: 1,
            extraArgs: abi.encodeWithSelector(EXTRA_ARGS_TAG, terms.paysNative)
        });
    }
}
