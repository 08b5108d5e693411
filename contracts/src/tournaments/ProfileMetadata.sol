// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {Base64} from "@openzeppelin/contracts/utils/Base64.sol";
import {Strings} from "@openzeppelin/contracts/utils/Strings.sol";
import {Record} from "./TournamentTypes.sol";

// JSON and SVG are long, and full of double quotes.
// solhint-disable quotes, gas-small-strings

/// @notice A profile's JSON and picture. They hold only numbers and addresses, so nothing needs escaping.
library ProfileMetadata {
    using Strings for uint256;
    using Strings for address;

    function uri(uint256 profileId, address game, address player, Record memory record)
        internal
        pure
        returns (string memory)
    {
        string memory name = string.concat("Potkeeper profile #", profileId.toString());
        string memory json = string.concat(
            string.concat('{"name":"', name, '","description":"A record of tournaments in one game.",'),
            string.concat('"image":"', _dataUri("image/svg+xml", _picture(name, player, record)), '",'),
            string.concat('"attributes":[', _attributes(game, player, record), "]}")
        );
        return _dataUri("application/json", json);
    }

    function _attributes(address game, address player, Record memory record) private pure returns (string memory) {
        return string.concat(
            string.concat(_trait("Game", _quoted(game)), ",", _trait("Player", _quoted(player)), ","),
            string.concat(_count("Wins", record.wins), ",", _count("Draws", record.draws), ","),
            string.concat(_count("Losses", record.losses), ",", _count("Tournaments", record.tournaments))
        );
    }

    function _picture(string memory name, address player, Record memory record) private pure returns (string memory) {
        string memory results = string.concat(
            _words(record.wins, " won, "), _words(record.draws, " drawn, "), _words(record.losses, " lost")
        );
        return string.concat(
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 360 200" font-family="monospace" fill="#fff">',
            '<rect width="360" height="200" rx="12" fill="#1d2b36"/>',
            string.concat(_line("44", "18", name), _line("68", "12", player.toHexString())),
            _line("128", "18", results),
            _line("164", "14", string.concat("Tournaments: ", uint256(record.tournaments).toString())),
            "</svg>"
        );
    }

    function _line(string memory y, string memory size, string memory text) private pure returns (string memory) {
        return string.concat('<text x="24" y="', y, '" font-size="', size, '">', text, "</text>");
    }

    function _count(string memory name, uint256 count) private pure returns (string memory) {
        return _trait(name, count.toString());
    }

    function _trait(string memory name, string memory value) private pure returns (string memory) {
        return string.concat('{"trait_type":"', name, '","value":', value, "}");
    }

    function _quoted(address account) private pure returns (string memory) {
        return string.concat('"', account.toHexString(), '"');
    }

    function _words(uint256 count, string memory suffix) private pure returns (string memory) {
        return string.concat(count.toString(), suffix);
    }

    function _dataUri(string memory mediaType, string memory content) private pure returns (string memory) {
        return string.concat("data:", mediaType, ";base64,", Base64.encode(bytes(content)));
    }
}
