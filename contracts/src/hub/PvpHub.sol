// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {IPvpGameV2} from "../interfaces/IPvpGameV2.sol";
import {IRandomnessConsumer, IRandomnessProvider} from "../interfaces/IRandomnessProvider.sol";
import {EntryResult, LobbyOpenResult, LobbyPhase, PvpStepResult} from "../interfaces/PvpTypes.sol";
import {HubFees} from "./HubFees.sol";
import {HubGovernance} from "./HubGovernance.sol";
import {HubSettlement} from "./HubSettlement.sol";

/// @notice Holds the stakes of player-versus-player lobbies. The hub owns the money; each game owns its rules.
/// @dev For each token: balance >= live pots + every ended lobby's `remaining` + accrued fees.
contract PvpHub is HubSettlement, IRandomnessConsumer {
    // The fixed-size fields of `LobbyOpened` and `Contributed`. A static struct encodes as its members would, and
    // takes one stack slot.
    struct Opening {
        address game;
        address token;
        address opener;
        address operator;
        address provider;
        uint16 feeBps;
        bytes32 lobbyKey;
    }

    struct Entry {
        uint256 contributionId;
        address participant;
        uint256 amount;
        bytes32 positionId;
        uint256 cumulativePot;
        uint256 participantIndex;
        uint256 participantStake;
        uint256 participantContributions;
        uint256 positionStake;
    }

    uint256 public constant MAX_CONFIG_BYTES = 4096;
    uint256 public constant MAX_STATE_BYTES = 16_384;
    uint256 public constant MAX_INVITEES = 256;

    mapping(address game => mapping(bytes32 lobbyKey => uint256 lobbyId)) public lobbyByKey;
    mapping(address provider => mapping(uint256 requestId => uint256 lobbyId)) private _openRequests;

    error GameNotAllowed(address game);
    error TokenNotAllowed(address token);
    error NoRandomnessProvider();
    error ConfigTooLarge(uint256 size, uint256 limit);
    error StateTooLarge(uint256 size, uint256 limit);
    error TooManyInvitees(uint256 count, uint256 limit);
    error LobbyKeyTaken(bytes32 lobbyKey, uint256 lobbyId);
    error NotInvited(uint256 lobbyId, address account);
    error StakeNotDelivered(uint256 stake, uint256 received);
    error InvalidStep(LobbyPhase nextPhase, bool requestRandomnessNow);
    error CancelRefused(uint256 lobbyId, address actor);
    error UnknownRequest(address provider, uint256 requestId);
    error RequestIdInUse(address provider, uint256 requestId);

    /// @param feeRecipient The first reserve, default operator and team.
    constructor(address owner_, address feeRecipient) HubGovernance(owner_) HubFees(feeRecipient) {}

    /// @notice Opens a lobby under the default operator.
    function openLobby(
        address game,
        address token,
        bytes memory config,
        bytes memory openData,
        address[] memory invitees
    ) external returns (uint256 lobbyId) {
        return openLobby(game, token, config, openData, invitees, address(0));
    }

    /// @notice Opens a lobby, fixing its fee rate and randomness provider. No money moves.
    /// @param invitees If not empty, the only accounts that may ever enter.
    /// @param operator Earns the operator's share of the fee. One that is not listed means the default operator.
    function openLobby(
        address game,
        address token,
        bytes memory config,
        bytes memory openData,
        address[] memory invitees,
        address operator
    ) public nonReentrant returns (uint256 lobbyId) {
        require(games[game].allowed, GameNotAllowed(game));
        require(tokens[token], TokenNotAllowed(token));
        require(randomnessProvider != address(0), NoRandomnessProvider());
        require(config.length <= MAX_CONFIG_BYTES, ConfigTooLarge(config.length, MAX_CONFIG_BYTES));
        require(invitees.length <= MAX_INVITEES, TooManyInvitees(invitees.length, MAX_INVITEES));
        _checkDataSize(openData.length);

        lobbyId = ++lobbyCount;
        Opening memory opening = Opening({
            game: game,
            token: token,
            opener: msg.sender,
            operator: operators[operator] ? operator : defaultOperator,
            provider: randomnessProvider,
            feeBps: feeBps,
            lobbyKey: 0
        });
        _createLobby(lobbyId, opening, config, invitees);
        LobbyOpenResult memory result = IPvpGameV2(game).onLobbyOpen(getLobby(lobbyId), msg.sender, openData);
        opening.lobbyKey = result.lobbyKey;
        _admitPlayers(lobbyId, result);

        _log(
            LobbyOpened.selector,
            lobbyId,
            abi.encode(_stamp(), opening, config, openData, result.newGameState, invitees)
        );
    }

    /// @notice Stakes into a live lobby, if its game agrees. Zero and repeated stakes are valid.
    function enterLobby(uint256 lobbyId, uint256 stake, bytes calldata entryData) external nonReentrant {
        Lobby storage lobby = _liveLobby(lobbyId);
        require(isInvited(lobbyId, msg.sender), NotInvited(lobbyId, msg.sender));
        _checkDataSize(entryData.length);
        EntryResult memory result = IPvpGameV2(lobby.game)
            .onEntry(getLobby(lobbyId), getParticipantContext(lobbyId, msg.sender), msg.sender, stake, entryData);

        _setGameState(lobby, result.newGameState);
        Entry memory entry = _appendContribution(lobby, stake, result.positionId);

        _log(Contributed.selector, lobbyId, abi.encode(_stamp(), entry, entryData, result.newGameState));
        if (stake > 0) _pullStake(IERC20(lobby.token), stake);
    }

    function startLobby(uint256 lobbyId, bytes calldata actionData) external nonReentrant {
        Lobby storage lobby = _lobbyInPhase(lobbyId, LobbyPhase.WAITING_FOR_PLAYERS);
        _checkDataSize(actionData.length);
        _commitAction(
            lobbyId, actionData, IPvpGameV2(lobby.game).onLobbyStart(getLobby(lobbyId), msg.sender, actionData)
        );
    }

    /// @notice Forwards any caller's action: turn order and deadlines are the game's.
    function submitLobbyAction(uint256 lobbyId, bytes calldata actionData) external nonReentrant {
        Lobby storage lobby = _existingLobby(lobbyId);
        LobbyPhase phase = lobby.phase;
        require(
            phase == LobbyPhase.IN_PROGRESS || phase == LobbyPhase.WAITING_PLAYER_ACTION, WrongPhase(lobbyId, phase)
        );
        _checkDataSize(actionData.length);
        _commitAction(
            lobbyId, actionData, IPvpGameV2(lobby.game).onPlayerAction(getLobby(lobbyId), msg.sender, actionData)
        );
    }

    /// @notice For the provider that was asked. An answer for a lobby since cancelled changes nothing.
    function fulfillRandomness(uint256 requestId, bytes32 randomness) external nonReentrant {
        uint256 lobbyId = _openRequests[msg.sender][requestId];
        require(lobbyId != 0, UnknownRequest(msg.sender, requestId));
        delete _openRequests[msg.sender][requestId];
        Lobby storage lobby = _lobbies[lobbyId];
        if (lobby.phase != LobbyPhase.WAITING_RANDOMNESS) return;
        PvpStepResult memory result = IPvpGameV2(lobby.game).onRandomness(getLobby(lobbyId), randomness);

        uint32 step = _takeStep(lobby, result);

        _log(
            RandomnessFulfilled.selector,
            lobbyId,
            abi.encode(_stamp(), step, result.nextPhase, requestId, randomness, result.newGameState, result.recipients)
        );
        _followStep(lobbyId, result);
    }

    /// @notice Ends a live lobby with no fee, if its game agrees. Stakes then go back through `claimRefund`.
    function cancelLobby(uint256 lobbyId, bytes calldata cancelData) external nonReentrant {
        Lobby storage lobby = _liveLobby(lobbyId);
        require(canCancel(lobbyId, msg.sender, cancelData), CancelRefused(lobbyId, msg.sender));

        lobby.phase = LobbyPhase.CANCELLED;
        lobby.remaining = lobby.pot;

        _log(LobbyCancelled.selector, lobbyId, abi.encode(_stamp(), msg.sender, lobby.pot, cancelData));
    }

    /// @notice Whether the lobby is live and its game lets `actor` cancel it now.
    function canCancel(uint256 lobbyId, address actor, bytes calldata cancelData) public view returns (bool) {
        Lobby storage lobby = _existingLobby(lobbyId);
        _checkDataSize(cancelData.length);
        if (lobby.phase >= LobbyPhase.RESOLVED) return false;
        return IPvpGameV2(lobby.game).canCancel(getLobby(lobbyId), actor, cancelData);
    }

    /// @dev The phase stays `NONE`, with no key and no state, until the game has seen the lobby.
    function _createLobby(uint256 lobbyId, Opening memory opening, bytes memory config, address[] memory invitees)
        private
    {
        Lobby storage lobby = _lobbies[lobbyId];
        lobby.game = opening.game;
        lobby.feeBps = opening.feeBps;
        lobby.inviteOnly = invitees.length > 0;
        lobby.token = opening.token;
        lobby.opener = opening.opener;
        lobby.operator = opening.operator;
        lobby.provider = opening.provider;
        lobby.config = config;
        for (uint256 i; i < invitees.length; ++i) {
            lobby.invited[invitees[i]] = true;
        }
    }

    function _admitPlayers(uint256 lobbyId, LobbyOpenResult memory result) private {
        Lobby storage lobby = _lobbies[lobbyId];
        if (result.lobbyKey != 0) {
            uint256 holder = lobbyByKey[lobby.game][result.lobbyKey];
            require(holder == 0, LobbyKeyTaken(result.lobbyKey, holder));
            lobbyByKey[lobby.game][result.lobbyKey] = lobbyId;
            lobby.key = result.lobbyKey;
        }
        lobby.phase = LobbyPhase.WAITING_FOR_PLAYERS;
        _setGameState(lobby, result.newGameState);
    }

    function _appendContribution(Lobby storage lobby, uint256 stake, bytes32 positionId)
        private
        returns (Entry memory entry)
    {
        Participant storage participant = lobby.participants[msg.sender];
        if (participant.contributionCount == 0) {
            participant.index = uint64(lobby.participantList.length);
            lobby.participantList.push(msg.sender);
        }
        entry.contributionId = lobby.contributions.length;
        entry.participant = msg.sender;
        entry.amount = stake;
        entry.positionId = positionId;
        entry.cumulativePot = lobby.pot += stake;
        entry.participantIndex = participant.index;
        entry.participantStake = participant.totalStake += stake;
        entry.participantContributions = ++participant.contributionCount;
        entry.positionStake = lobby.positionStakes[positionId] += stake;
        lobby.contributions.push(Contribution(msg.sender, uint64(block.timestamp), positionId, entry.cumulativePot));
    }

    /// @dev A token that takes a fee would leave the pot short, to be made up from other lobbies.
    function _pullStake(IERC20 token, uint256 stake) private {
        uint256 before = token.balanceOf(address(this));
        SafeERC20.safeTransferFrom(token, msg.sender, address(this), stake);
        uint256 received = token.balanceOf(address(this)) - before;
        require(received >= stake, StakeNotDelivered(stake, received));
    }

    function _commitAction(uint256 lobbyId, bytes calldata actionData, PvpStepResult memory result) private {
        uint32 step = _takeStep(_lobbies[lobbyId], result);
        _log(
            ActionCommitted.selector,
            lobbyId,
            abi.encode(_stamp(), step, result.nextPhase, msg.sender, actionData, result.newGameState, result.recipients)
        );
        _followStep(lobbyId, result);
    }

    function _takeStep(Lobby storage lobby, PvpStepResult memory result) private returns (uint32 step) {
        LobbyPhase next = result.nextPhase;
        require(
            next >= LobbyPhase.IN_PROGRESS && next <= LobbyPhase.RESOLVED
                && result.requestRandomnessNow == (next == LobbyPhase.WAITING_RANDOMNESS),
            InvalidStep(next, result.requestRandomnessNow)
        );
        _setGameState(lobby, result.newGameState);
        lobby.phase = next;
        return ++lobby.step;
    }

    function _followStep(uint256 lobbyId, PvpStepResult memory result) private {
        if (result.nextPhase == LobbyPhase.RESOLVED) _resolve(lobbyId, result.recipients);
        else if (result.requestRandomnessNow) _requestRandomness(lobbyId);
    }

    function _requestRandomness(uint256 lobbyId) private {
        Lobby storage lobby = _lobbies[lobbyId];
        address provider = lobby.provider;
        uint256 requestId = IRandomnessProvider(provider).requestRandomness(lobbyId);
        require(_openRequests[provider][requestId] == 0, RequestIdInUse(provider, requestId));
        _openRequests[provider][requestId] = lobbyId;
        _log(RandomnessRequested.selector, lobbyId, abi.encode(_stamp(), lobby.step, requestId));
    }

    function _setGameState(Lobby storage lobby, bytes memory gameState) private {
        require(gameState.length <= MAX_STATE_BYTES, StateTooLarge(gameState.length, MAX_STATE_BYTES));
        lobby.gameState = gameState;
    }
}
