// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {EventLog} from "../EventLog.sol";
import {IPvpHubEvents} from "./IPvpHubEvents.sol";

/// @notice What the owner decides: which games, tokens, operators and randomness provider new lobbies may use.
/// Nothing here reaches a lobby that is already open, but for who earns the developer's share of its fee.
/// @dev OpenZeppelin's `Ownable` would emit events outside the digest chain.
abstract contract HubGovernance is EventLog, IPvpHubEvents {
    struct GameListing {
        bool allowed;
        address developer;
    }

    address public owner;
    address public pendingOwner;
    address public randomnessProvider;
    mapping(address game => GameListing) public games;
    mapping(address token => bool) public tokens;
    mapping(address operator => bool) public operators;

    error NotOwner(address caller);
    error NotPendingOwner(address caller);
    error NotAContract(address account);
    error ZeroAddress();

    modifier onlyOwner() {
        _checkOwner();
        _;
    }

    constructor(address owner_) {
        require(owner_ != address(0), ZeroAddress());
        _setOwner(owner_);
    }

    /// @param developer Earns the developer's share of this game's fees. If zero, the team does.
    function setGame(address game, bool allowed, address developer) external onlyOwner {
        require(!allowed || game.code.length > 0, NotAContract(game));
        games[game] = GameListing(allowed, developer);
        _log(GameSet.selector, game, abi.encode(_stamp(), allowed, developer));
    }

    function setToken(address token, bool allowed) external onlyOwner {
        require(!allowed || token.code.length > 0, NotAContract(token));
        tokens[token] = allowed;
        _log(TokenSet.selector, token, abi.encode(_stamp(), allowed));
    }

    function setOperator(address operator, bool allowed) external onlyOwner {
        require(operator != address(0), ZeroAddress());
        operators[operator] = allowed;
        _log(OperatorSet.selector, operator, abi.encode(_stamp(), allowed));
    }

    /// @notice A lobby keeps the provider that it opened with, so the owner cannot swap the dice in mid-match.
    function setRandomnessProvider(address provider) external onlyOwner {
        require(provider.code.length > 0, NotAContract(provider));
        randomnessProvider = provider;
        _log(RandomnessProviderSet.selector, provider, abi.encode(_stamp()));
    }

    /// @notice Offers the hub to `newOwner`, who takes it with `acceptOwnership`. Zero withdraws the offer.
    function transferOwnership(address newOwner) external onlyOwner {
        pendingOwner = newOwner;
        _log(OwnershipOffered.selector, newOwner, abi.encode(_stamp()));
    }

    function acceptOwnership() external {
        require(msg.sender == pendingOwner, NotPendingOwner(msg.sender));
        delete pendingOwner;
        _setOwner(msg.sender);
    }

    function _setOwner(address newOwner) private {
        owner = newOwner;
        _log(OwnerSet.selector, newOwner, abi.encode(_stamp()));
    }

    function _checkOwner() private view {
        require(msg.sender == owner, NotOwner(msg.sender));
    }
}
