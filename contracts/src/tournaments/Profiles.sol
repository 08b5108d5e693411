// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IERC4906} from "@openzeppelin/contracts/interfaces/IERC4906.sol";
import {ERC721} from "@openzeppelin/contracts/token/ERC721/ERC721.sol";
import {IERC165} from "@openzeppelin/contracts/utils/introspection/IERC165.sol";
import {ProfileMetadata} from "./ProfileMetadata.sol";
import {Record} from "./TournamentTypes.sol";

/// @notice A player's record in one game, as a token that nobody can transfer. It moves only between its player and the
/// tournaments' escrow, and changes only there.
contract Profiles is ERC721, IERC4906 {
    struct Profile {
        address player;
        address game;
        Record record;
    }

    bytes4 private constant ERC4906_ID = 0x49064906;
    bytes4 private constant ERC5192_ID = 0xb45a3c0e;

    address public immutable TOURNAMENTS = msg.sender;

    uint256 public profileCount;
    /// @notice Zero until the player first joins a tournament of that game.
    mapping(address game => mapping(address player => uint256 profileId)) public profileOf;
    mapping(uint256 profileId => Profile) private _profiles;

    /// @notice ERC-5192.
    event Locked(uint256 tokenId);

    error NotTournaments(address caller);
    error NotTransferable();
    error ProfileInEscrow(uint256 profileId);
    error ProfileNotInEscrow(uint256 profileId);

    constructor() ERC721("Potkeeper profile", "PROFILE") {}

    /// @notice Takes the player's profile into escrow, minting it first if need be.
    function escrow(address game, address player) external returns (uint256 profileId) {
        _requireTournaments();
        profileId = profileOf[game][player];
        if (profileId == 0) profileId = _create(game, player);
        require(_ownerOf(profileId) == player, ProfileInEscrow(profileId));
        _transfer(player, TOURNAMENTS, profileId);
    }

    function add(address game, address player, Record calldata change)
        external
        returns (uint256 profileId, Record memory)
    {
        profileId = _escrowed(game, player);
        Record storage record = _profiles[profileId].record;
        record.wins += change.wins;
        record.draws += change.draws;
        record.losses += change.losses;
        record.tournaments += change.tournaments;
        emit MetadataUpdate(profileId);
        return (profileId, record);
    }

    /// @dev The player's code is not called, so it cannot refuse.
    function release(address game, address player) external returns (uint256 profileId) {
        profileId = _escrowed(game, player);
        _transfer(TOURNAMENTS, player, profileId);
    }

    function getProfile(uint256 profileId) external view returns (Profile memory) {
        _requireOwned(profileId);
        return _profiles[profileId];
    }

    /// @notice ERC-5192.
    function locked(uint256 profileId) external view returns (bool) {
        _requireOwned(profileId);
        return true;
    }

    function tokenURI(uint256 profileId) public view override returns (string memory) {
        _requireOwned(profileId);
        Profile storage profile = _profiles[profileId];
        return ProfileMetadata.uri(profileId, profile.game, profile.player, profile.record);
    }

    function supportsInterface(bytes4 interfaceId) public view override(ERC721, IERC165) returns (bool) {
        return interfaceId == ERC4906_ID || interfaceId == ERC5192_ID || super.supportsInterface(interfaceId);
    }

    /// @dev Every public transfer names its caller in `auth`. Minting and escrow name nobody.
    function _update(address to, uint256 profileId, address auth) internal override returns (address) {
        require(auth == address(0) && msg.sender == TOURNAMENTS, NotTransferable());
        return super._update(to, profileId, auth);
    }

    function _approve(address to, uint256 profileId, address auth, bool emitEvent) internal override {
        require(auth == address(0) && msg.sender == TOURNAMENTS, NotTransferable());
        super._approve(to, profileId, auth, emitEvent);
    }

    function _setApprovalForAll(address, address, bool) internal pure override {
        revert NotTransferable();
    }

    function _create(address game, address player) private returns (uint256 profileId) {
        profileId = ++profileCount;
        profileOf[game][player] = profileId;
        (_profiles[profileId].player, _profiles[profileId].game) = (player, game);
        _mint(player, profileId);
        emit Locked(profileId);
    }

    function _escrowed(address game, address player) private view returns (uint256 profileId) {
        _requireTournaments();
        profileId = profileOf[game][player];
        require(_ownerOf(profileId) == TOURNAMENTS, ProfileNotInEscrow(profileId));
    }

    function _requireTournaments() private view {
        require(msg.sender == TOURNAMENTS, NotTournaments(msg.sender));
    }
}
