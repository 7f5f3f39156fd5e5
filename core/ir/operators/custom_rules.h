#pragma once

#include "core/ir/operator_rules.h"

namespace arenascope {

/// The custom operators that come with TFLite Micro, by their names in a model file.
namespace custom {
constexpr std::string_view decode = "TFLM_DECODE";
constexpr std::string_view detection = "TFLite_Detection_PostProcess";
constexpr std::string_view delay = "SignalDelay";
constexpr std::string_view energy = "SignalEnergy";
constexpr std::string_view fftAutoScale = "SignalFftAutoScale";
constexpr std::string_view filterBank = "SignalFilterBank";
constexpr std::string_view filterBankLog = "SignalFilterBankLog";
constexpr std::string_view filterBankSquareRoot = "SignalFilterBankSquareRoot";
constexpr std::string_view framer = "SignalFramer";
constexpr std::string_view inverseFft = "SignalIrfft";
constexpr std::string_view overlapAdd = "SignalOverlapAdd";
constexpr std::string_view pcan = "SignalPCAN";
constexpr std::string_view fft = "SignalRfft";
constexpr std::string_view spectralSubtraction = "SignalFilterBankSpectralSubtraction";
constexpr std::string_view stacker = "SignalStacker";
constexpr std::string_view window = "SignalWindow";
}  // namespace custom

/// These rules check only what the shapes depend on. The kernels check the other options.
const std::map<std::string_view, OperatorRule>& customRules();

}  // namespace arenascope
