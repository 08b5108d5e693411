// SPDX-License-Identifier: MIT
pragma solidity ^0.8.28;

import {IERC20} from "@openzeppelin/contracts/token/ERC20/IERC20.sol";
import {SafeERC20} from "@openzeppelin/contracts/token/ERC20/utils/SafeERC20.sol";
import {ReentrancyGuardTransient} from "@openzeppelin/contracts/utils/ReentrancyGuardTransient.sol";
import {Bps} from "../Bps.sol";
import {HubGovernance} from "./HubGovernance.sol";

/// @notice The fee's rate and split. Shares accrue and are withdrawn later, so no recipient can block a result.
abstract contract HubFees is HubGovernance, ReentrancyGuardTransient {
    /// @dev In basis points of the fee. The team has the rest, with the dust.
    struct FeeSplit {
        uint16 developerBps;
        uint16 reserveBps;
        uint16 operatorBps;
    }

    uint16 public constant MAX_FEE_BPS = 1000;

    uint16 public feeBps;
    address public defaultOperator;
    address public reserve;
    address public team;
    FeeSplit public feeSplit;
    mapping(address token => mapping(address party => uint256)) public accruedFees;

    error FeeTooHigh(uint256 feeBps, uint256 limit);
    error SplitExceedsFee(uint256 totalBps);
    error NoFeesAccrued(address token, address party);

    constructor(address feeRecipient) {
        _setFeeRate(200);
        _setFeeSplit(2500, 2500, 2500);
        _setFeeRecipients(feeRecipient, feeRecipient, feeRecipient);
    }

    /// @notice For lobbies opened from now on.
    function setFeeRate(uint16 newFeeBps) external onlyOwner {
        _setFeeRate(newFeeBps);
    }

    function setFeeSplit(uint16 developerBps, uint16 reserveBps, uint16 operatorBps) external onlyOwner {
        _setFeeSplit(developerBps, reserveBps, operatorBps);
    }

    function setFeeRecipients(address newReserve, address newDefaultOperator, address newTeam) external onlyOwner {
        _setFeeRecipients(newReserve, newDefaultOperator, newTeam);
    }

    /// @notice Sends `party` its accrued fees. Anyone may call.
    function withdrawFees(address token, address party) external nonReentrant {
        _withdrawFees(token, party, party);
    }

    /// @notice Sends the caller's accrued fees to another address.
    function withdrawFeesTo(address token, address to) external nonReentrant {
        require(to != address(0), ZeroAddress());
        _withdrawFees(token, msg.sender, to);
    }

    function _accrueFee(address token, address game, address operator, uint256 fee)
        internal
        returns (address[4] memory parties, uint256[4] memory shares)
    {
        address developer = games[game].developer;
        parties = [developer == address(0) ? team : developer, reserve, operator, team];
        FeeSplit memory split = feeSplit;
        shares[0] = Bps.shareDown(fee, split.developerBps);
        shares[1] = Bps.shareDown(fee, split.reserveBps);
        shares[2] = Bps.shareDown(fee, split.operatorBps);
        shares[3] = fee - shares[0] - shares[1] - shares[2];
        for (uint256 i; i < 4; ++i) {
            if (shares[i] > 0) accruedFees[token][parties[i]] += shares[i];
        }
    }

    /// @dev Some tokens refuse a transfer of nothing.
    function _send(address token, address to, uint256 amount) internal {
        if (amount > 0) SafeERC20.safeTransfer(IERC20(token), to, amount);
    }

    function _withdrawFees(address token, address party, address to) private {
        uint256 amount = accruedFees[token][party];
        require(amount > 0, NoFeesAccrued(token, party));
        delete accruedFees[token][party];
        _log(FeesWithdrawn.selector, token, abi.encode(_stamp(), party, to, amount));
        _send(token, to, amount);
    }

    function _setFeeRate(uint16 newFeeBps) private {
        require(newFeeBps <= MAX_FEE_BPS, FeeTooHigh(newFeeBps, MAX_FEE_BPS));
        feeBps = newFeeBps;
        _log(FeeRateSet.selector, msg.sender, abi.encode(_stamp(), newFeeBps));
    }

    function _setFeeSplit(uint16 developerBps, uint16 reserveBps, uint16 operatorBps) private {
        uint256 total = uint256(developerBps) + reserveBps + operatorBps;
        require(total <= Bps.WHOLE, SplitExceedsFee(total));
        feeSplit = FeeSplit(developerBps, reserveBps, operatorBps);
        _log(FeeSplitSet.selector, msg.sender, abi.encode(_stamp(), developerBps, reserveBps, operatorBps));
    }

    function _setFeeRecipients(address newReserve, address newDefaultOperator, address newTeam) private {
        require(newReserve != address(0) && newDefaultOperator != address(0) && newTeam != address(0), ZeroAddress());
        (reserve, defaultOperator, team) = (newReserve, newDefaultOperator, newTeam);
        _log(FeeRecipientsSet.selector, msg.sender, abi.encode(_stamp(), newReserve, newDefaultOperator, newTeam));
    }
}
