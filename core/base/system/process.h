#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <thread>

namespace arenascope {

/// For the start of the program. A closed standard error or a limit on file sizes then does no harm.
void prepareProcess();

/// The columns of the terminal that standard error goes to; nothing if it goes elsewhere.
std::optional<std::size_t> terminalColumns();

/// A thread that leaves all signals to the others, one of which may be holding them back.
std::jthread threadWithoutSignals(std::function<void(std::stop_token)> work);

}  // namespace arenascope
